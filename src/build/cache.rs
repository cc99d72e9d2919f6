//! Built programs, kept between runs by a hash of all that went into them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;
use tempfile::TempDir;

use crate::error::{Doing, Result};

const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);

/// The folder of the builds.
pub struct Cache(PathBuf);

/// Where the cache is, whether or not it exists yet.
pub fn location() -> Option<PathBuf> {
    let folder = match std::env::var_os("GRADER_CACHE_DIR").filter(|value| !value.is_empty()) {
        Some(chosen) => PathBuf::from(chosen),
        None => etcetera::choose_base_strategy().ok()?.cache_dir().join("grader"),
    };
    std::path::absolute(folder.join("builds")).ok()
}

impl Cache {
    /// If the user has no cache that can be written, builds last as long as `scratch`.
    pub fn open(scratch: &Path) -> Self {
        let usable = |folder: &PathBuf| {
            fs::create_dir_all(folder).is_ok() && TempDir::new_in(folder).is_ok()
        };
        let Some(folder) = location().filter(usable) else { return Self(scratch.to_owned()) };
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let age = entry
                .metadata()
                .and_then(|metadata| metadata.modified())
                .ok()
                .and_then(|time| time.elapsed().ok());
            if age > Some(KEPT_FOR) {
                // Another grader may be removing it too.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        Self(folder)
    }

    /// Builds that are kept in `folder`, and shared with no other command.
    pub fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// Removes every build.
    pub fn clear(&self) -> Result<()> {
        fs::remove_dir_all(&self.0).and_then(|()| fs::create_dir(&self.0)).on("empty", &self.0)
    }

    /// The folder of an earlier build.
    pub fn find(&self, key: &str) -> Option<PathBuf> {
        let done = Some(self.0.join(key)).filter(|done| done.is_dir())?;
        // What is in use must not grow old. Not every system can open a folder.
        let _ = fs::File::open(&done).and_then(|folder| folder.set_modified(SystemTime::now()));
        Some(done)
    }

    /// A folder to build in. Unless it is kept, it leaves nothing.
    pub fn begin(&self) -> Result<TempDir> {
        TempDir::with_prefix_in("partial-", &self.0).on("make a folder in", &self.0)
    }

    /// Stores a finished build, unless another grader was first.
    pub fn keep(&self, built: TempDir, key: &str) -> Result<PathBuf> {
        let done = self.0.join(key);
        match fs::rename(built.path(), &done) {
            Err(cause) if !done.is_dir() => Err(cause).on("store a build in", &self.0),
            _ => Ok(done),
        }
    }

    /// The folder for `key`, filled by `make` if it is new.
    pub fn find_or_make(
        &self,
        key: &str,
        make: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        if let Some(done) = self.find(key) {
            return Ok(done);
        }
        let partial = self.begin()?;
        make(partial.path())?;
        self.keep(partial, key)
    }
}

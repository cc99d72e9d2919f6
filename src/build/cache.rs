//! Built programs, kept between runs by a hash of all that went into them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use crate::error::{Doing, Result};

const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);

pub struct Cache(PathBuf);

/// Where the cache is, whether or not it exists yet.
pub fn location() -> Option<PathBuf> {
    let variable =
        |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let general = || {
        variable("XDG_CACHE_HOME")
            .or(variable("LOCALAPPDATA"))
            .or(std::env::home_dir().map(|home| home.join(".cache")))
    };
    std::path::absolute(
        variable("GRADER_CACHE_DIR").or_else(|| Some(general()?.join("grader")))?.join("builds"),
    )
    .ok()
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

    /// The folder for `key`, filled by `build` if it is new. A build that fails leaves nothing.
    pub fn get<E>(
        &self,
        key: &str,
        build: impl FnOnce(&Path) -> Result<Result<(), E>>,
    ) -> Result<Result<PathBuf, E>> {
        let done = self.0.join(key);
        if done.is_dir() {
            // What is in use must not grow old. Not every system can open a folder.
            let _ = fs::File::open(&done)
                .and_then(|folder| folder.set_modified(std::time::SystemTime::now()));
            return Ok(Ok(done));
        }
        let partial =
            TempDir::with_prefix_in("partial-", &self.0).on("make a folder in", &self.0)?;
        if let Err(failure) = build(partial.path())? {
            return Ok(Err(failure));
        }
        match fs::rename(partial.path(), &done) {
            Err(cause) if !done.is_dir() => Err(cause).on("store a build in", &self.0),
            _ => Ok(Ok(done)),
        }
    }
}

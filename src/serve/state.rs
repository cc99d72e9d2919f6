//! The folder that a server keeps over restarts: its key, and what A+ has sent.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::error::{Doing, Error, Result, bad_file};
use crate::files::{self, Blob, Fingerprint, ReadBlob};
use crate::text::pattern;

/// One server's own folder, which no other can use while this value lives.
pub struct StateFolder {
    /// The folder's real path.
    pub path: PathBuf,
    /// The secret part of the course's address.
    pub key: String,
    _lock: File,
}

/// The last part of a path as it was typed. A link keeps its own name, wherever it leads today.
pub fn typed_name(argument: &str) -> String {
    let path = std::path::absolute(argument).unwrap_or_else(|_| argument.into());
    let path = if path.ends_with("..") { path.canonicalize().unwrap_or(path) } else { path };
    path.file_name().map_or(argument.into(), |name| name.to_string_lossy().into_owned())
}

/// Two courses in folders of one name must not share a key or submissions.
fn default_folder(served: &str) -> Result<PathBuf> {
    let home = etcetera::choose_base_strategy()
        .map_err(|_| Error::Usage("there is no home folder. Name a folder with --state".into()))?;
    let whole = std::path::absolute(served).ok().filter(|path| path.exists());
    let whole: PathBuf = whole.map_or(served.into(), |path| path.components().collect());
    let hash = Fingerprint::default().add(whole.as_os_str().as_encoded_bytes()).short(8);
    Ok(home.data_dir().join(format!("grader/serve/{}-{hash}", typed_name(served))))
}

fn key_in(file: &Path) -> Result<String> {
    if !file.exists() {
        let mut random = [0u8; 32];
        getrandom::fill(&mut random).doing("make a random key")?;
        files::replace(file, Fingerprint::default().add(random).short(24) + "\n")?;
    }
    let key = Blob::at(file.to_owned()).text()?.trim().to_owned();
    if !pattern!(r"^[A-Za-z0-9_-]{12,100}$").is_match(&key) {
        let rule = "a key is one word of 12 to 100 letters, digits, `-` and `_`";
        return Err(bad_file(file, format!("{rule}. Delete the file to get a random one")));
    }
    Ok(key)
}

impl StateFolder {
    /// Opens the `chosen` folder, or else the usual one for the course `served`. It makes what is missing.
    pub fn open(chosen: Option<&Path>, served: &str) -> Result<Self> {
        let path = chosen.map_or_else(|| default_folder(served), |path| Ok(path.to_owned()))?;
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&path).on("make", &path)?;
        let path = path.canonicalize().on("use", &path)?;
        if Path::new(served).canonicalize().is_ok_and(|served| path.starts_with(served)) {
            return Err(bad_file(&path, "it is inside what is served. Name another with --state"));
        }
        let lock = File::create(path.join("serve.lock")).on("write in", &path)?;
        lock.try_lock().map_err(|_| {
            bad_file(
                &path,
                "another server uses this folder. Stop it, or name another with --state",
            )
        })?;
        let state = Self { key: key_in(&path.join("key"))?, path, _lock: lock };
        if state.copies().exists() {
            fs::remove_dir_all(state.copies()).on("remove", &state.copies())?;
        }
        fs::create_dir(state.copies()).on("make", &state.copies())?;
        Ok(state)
    }

    /// The folder of the assignments' copies, which last only as long as the server.
    pub fn copies(&self) -> PathBuf {
        self.path.join("copies-in-service")
    }

    /// Whether `given` is the key. Comparing hashes takes a time that tells nothing of it.
    pub fn is_key(&self, given: &str) -> bool {
        let hash = |text: &str| Fingerprint::default().add(text).hex();
        hash(given) == hash(&self.key)
    }
}

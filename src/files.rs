//! Sets of named files, wherever their bytes are, and safe ways to write them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::error::{Doing, Result};
use crate::text::decode::{Saved, TextLines};

/// Files by their relative path, with `/` between its parts.
pub type Tree = BTreeMap<String, Blob>;

/// A file's content, wherever it is kept.
#[derive(Clone, Debug)]
pub enum Blob {
    Bundled(&'static [u8]),
    Memory(Arc<[u8]>),
    Disk(PathBuf),
}

impl Blob {
    /// One that is held in memory.
    pub fn of(bytes: impl Into<Vec<u8>>) -> Self {
        Self::Memory(bytes.into().into())
    }

    /// Its bytes, as a stream.
    pub fn open(&self) -> Result<Box<dyn BufRead + Send>> {
        Ok(match self {
            Self::Bundled(bytes) => Box::new(*bytes),
            Self::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
            Self::Disk(path) => Box::new(BufReader::new(File::open(path).on("read", path)?)),
        })
    }

    /// All its bytes.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        match self {
            Self::Bundled(bytes) => Ok(bytes.to_vec()),
            Self::Memory(bytes) => Ok(bytes.to_vec()),
            Self::Disk(path) => fs::read(path).on("read", path),
        }
    }

    /// Its text, which is the same however it was saved.
    pub fn text(&self) -> Result<String> {
        Ok(crate::text::decode::clean(&self.bytes()?))
    }

    /// Its [`text`](Self::text), for a file of any size.
    pub fn lines(&self) -> Result<TextLines> {
        let saved = Saved::of_file(self.open()?).doing("read a file")?;
        Ok(Box::new(saved.lines(self.open()?)))
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        match self {
            Self::Bundled(bytes) => bytes.len() as u64,
            Self::Memory(bytes) => bytes.len() as u64,
            Self::Disk(path) => fs::metadata(path).map_or(0, |metadata| metadata.len()),
        }
    }

    /// Copies it to a file.
    pub fn write_to(&self, path: &Path) -> Result<()> {
        copy_to(self.open()?, path)
    }
}

/// Writes all of `source` to a file.
pub fn copy_to(mut source: impl Read, path: &Path) -> Result<()> {
    File::create(path).and_then(|mut file| io::copy(&mut source, &mut file)).on("write", path)?;
    Ok(())
}

/// The files under `folder`, by their paths inside it.
pub fn subtree(tree: &Tree, folder: &str) -> Tree {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    tree.range(prefix.clone()..)
        .map_while(|(name, blob)| Some((name.strip_prefix(&prefix)?.to_owned(), blob.clone())))
        .collect()
}

/// Writes each file under `folder`.
pub fn write_tree(tree: &Tree, folder: &Path) -> Result<()> {
    for (name, blob) in tree {
        if let Some((parent, _)) = name.rsplit_once('/') {
            fs::create_dir_all(folder.join(parent)).on("make", folder)?;
        }
        blob.write_to(&folder.join(name))?;
    }
    Ok(())
}

/// Lets the file be run, where that takes a permission.
pub fn make_executable(path: &Path) -> Result<()> {
    #[cfg(unix)]
    let permissions = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    #[cfg(not(unix))]
    let permissions = fs::metadata(path).on("read", path)?.permissions();
    fs::set_permissions(path, permissions).on("change", path)
}

/// Writes beside `path`, then renames: a reader sees the old file or the new, never a part.
pub fn replace_with(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder).on("make", folder)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let aside = folder.join(format!(".{name}.partial"));
    let written = File::create(&aside).and_then(|mut file| fill(&mut file));
    let renamed = written.and_then(|()| fs::rename(&aside, path));
    if renamed.is_err() {
        // The part may be all that still fits on a full disk.
        let _ = fs::remove_file(&aside);
    }
    renamed.on("write", path)
}

/// Leaves a file that already has these bytes alone.
pub fn replace(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let bytes = bytes.as_ref();
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    replace_with(path, |file| file.write_all(bytes))
}

/// The last part of a path in a tree.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folder of a path in a tree. It is empty at the top.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// The path of `name` in a folder of a tree.
pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// `("a/b", "py")` for `a/b.py`. The extension is empty if there is none.
pub fn split_extension(path: &str) -> (&str, &str) {
    match file_name(path).rsplit_once('.') {
        Some((stem, extension)) if !stem.is_empty() => {
            (&path[..path.len() - extension.len() - 1], extension)
        }
        _ => (path, ""),
    }
}

/// `path` relative to `root`, as a key of a [`Tree`].
pub fn key(path: &Path, root: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter();
    let parts: Vec<_> =
        parts.map(|part| crate::text::decode::name(part.as_encoded_bytes())).collect();
    parts.join("/")
}

/// SHA-256 over fields that cannot run into each other.
#[derive(Default)]
pub struct Fingerprint(Sha256);

impl Fingerprint {
    /// Takes in one more field.
    pub fn add(mut self, field: impl AsRef<[u8]>) -> Self {
        self.0.update((field.as_ref().len() as u64).to_le_bytes());
        self.0.update(field);
        self
    }

    /// Takes in a file's content.
    pub fn add_blob(mut self, blob: &Blob) -> Result<Self> {
        self.0.update(blob.size().to_le_bytes());
        let mut reader = blob.open()?;
        loop {
            let chunk = reader.fill_buf().doing("read a file")?;
            let length = chunk.len();
            if length == 0 {
                return Ok(self);
            }
            self.0.update(chunk);
            reader.consume(length);
        }
    }

    /// Takes in the names and the contents of files.
    pub fn add_tree(self, tree: &Tree) -> Result<Self> {
        let start = self.add(tree.len().to_string());
        tree.iter().try_fold(start, |print, (name, blob)| print.add(name).add_blob(blob))
    }

    /// The whole hash.
    pub fn hex(self) -> String {
        self.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// The first `digits` of the hexadecimal form.
    pub fn short(self, digits: usize) -> String {
        self.hex()[..digits].to_owned()
    }
}

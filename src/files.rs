//! Reads the core's sets of named files, and has safe ways to write them.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::path::Path;

pub use grader_core::files::*;

use crate::error::{Doing, Result};
use crate::text::decode::{Saved, TextLines};

/// Reads a [`Blob`], wherever its bytes are.
pub trait ReadBlob {
    /// The file's bytes, as a stream.
    fn open(&self) -> Result<Box<dyn BufRead + Send>>;
    /// All the file's bytes.
    fn bytes(&self) -> Result<Vec<u8>>;
    /// The file's text, which is the same however it was saved.
    fn text(&self) -> Result<String>;
    /// The file's [`text`](Self::text), for a file of any size.
    fn lines(&self) -> Result<TextLines>;
    /// The file's size in bytes.
    fn size(&self) -> u64;
    /// Copies the content to a file.
    fn write_to(&self, path: &Path) -> Result<()>;
}

impl ReadBlob for Blob {
    fn open(&self) -> Result<Box<dyn BufRead + Send>> {
        Ok(match self {
            Self::Bundled(bytes) => Box::new(*bytes),
            Self::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
            Self::Disk(path) => {
                Box::new(BufReader::new(File::open(path).on("read", path.as_ref())?))
            }
        })
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        match self {
            Self::Bundled(bytes) => Ok(bytes.to_vec()),
            Self::Memory(bytes) => Ok(bytes.to_vec()),
            Self::Disk(path) => fs::read(path).on("read", path.as_ref()),
        }
    }

    fn text(&self) -> Result<String> {
        Ok(crate::text::decode::clean(&self.bytes()?))
    }

    fn lines(&self) -> Result<TextLines> {
        let saved = Saved::of_file(self.open()?).doing("read a file")?;
        Ok(Box::new(saved.lines(self.open()?)))
    }

    fn size(&self) -> u64 {
        match self {
            Self::Bundled(bytes) => bytes.len() as u64,
            Self::Memory(bytes) => bytes.len() as u64,
            Self::Disk(path) => fs::metadata(path).map_or(0, |metadata| metadata.len()),
        }
    }

    fn write_to(&self, path: &Path) -> Result<()> {
        copy_to(self.open()?, path)
    }
}

/// Writes all of `source` to a file.
pub fn copy_to(mut source: impl Read, path: &Path) -> Result<()> {
    File::create(path).and_then(|mut file| io::copy(&mut source, &mut file)).on("write", path)?;
    Ok(())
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

/// `path` relative to `root`, as a key of a [`Tree`].
pub fn key(path: &Path, root: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter();
    let parts: Vec<_> =
        parts.map(|part| crate::text::decode::name(part.as_encoded_bytes())).collect();
    parts.join("/")
}

/// Takes files into a [`Fingerprint`].
pub trait HashFiles: Sized {
    /// Takes in a file's content.
    fn add_blob(self, blob: &Blob) -> Result<Self>;
    /// Takes in the names and the contents of files.
    fn add_tree(self, tree: &Tree) -> Result<Self>;
}

impl HashFiles for Fingerprint {
    fn add_blob(mut self, blob: &Blob) -> Result<Self> {
        self.extend(&blob.size().to_le_bytes());
        let mut reader = blob.open()?;
        loop {
            let chunk = reader.fill_buf().doing("read a file")?;
            let length = chunk.len();
            if length == 0 {
                return Ok(self);
            }
            self.extend(chunk);
            reader.consume(length);
        }
    }

    fn add_tree(self, tree: &Tree) -> Result<Self> {
        let start = self.add(tree.len().to_string());
        tree.iter().try_fold(start, |print, (name, blob)| print.add(name).add_blob(blob))
    }
}

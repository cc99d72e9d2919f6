//! Sets of named files. The core carries them, and cannot read one that is on disk.

use crate::prelude::*;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;

use sha2::{Digest, Sha256};

/// Files by their relative path, with `/` between its parts.
pub type Tree = BTreeMap<String, Blob>;

/// A file's content, wherever it is kept.
#[derive(Clone, Debug)]
pub enum Blob {
    Bundled(&'static [u8]),
    Memory(Arc<[u8]>),
    Disk(DiskPath),
}

impl Blob {
    /// One that is held in memory.
    pub fn of(bytes: impl Into<Vec<u8>>) -> Self {
        Self::Memory(bytes.into().into())
    }

    /// The file at `path`.
    pub fn at(path: impl Into<DiskPath>) -> Self {
        Self::Disk(path.into())
    }
}

/// The files under `folder`, by their paths inside it.
pub fn subtree(tree: &Tree, folder: &str) -> Tree {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    tree.range(prefix.clone()..)
        .map_while(|(name, blob)| Some((name.strip_prefix(&prefix)?.to_owned(), blob.clone())))
        .collect()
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

/// SHA-256 over fields that cannot run into each other.
#[derive(Default)]
pub struct Fingerprint(Sha256);

impl Fingerprint {
    /// Takes in one more field.
    #[expect(clippy::should_implement_trait, reason = "a field is no term of a sum")]
    pub fn add(mut self, field: impl AsRef<[u8]>) -> Self {
        self.0.update((field.as_ref().len() as u64).to_le_bytes());
        self.0.update(field);
        self
    }

    /// Takes in more bytes of a field whose length has been taken in.
    pub fn extend(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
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

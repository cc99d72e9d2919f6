//! All that the core may use of the standard library, beside `core` and `alloc`.

extern crate std;

pub use alloc::borrow::ToOwned;
pub use alloc::boxed::Box;
pub use alloc::string::{String, ToString};
pub use alloc::vec::Vec;
pub use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
pub use std::sync::{LazyLock, OnceLock};

/// Where a file is on disk. The core can carry it, and has nothing to open it with.
#[derive(Clone, Debug)]
pub struct DiskPath(PathBuf);

impl From<PathBuf> for DiskPath {
    fn from(path: PathBuf) -> Self {
        Self(path)
    }
}

impl AsRef<Path> for DiskPath {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}

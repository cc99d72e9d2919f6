//! The folders that a run may write to. Whatever it left there is treated as hostile.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::error::{Doing, Result};
use crate::files::{self, Tree};

const INPUT: &str = ".input";
const PARTS: [&str; 3] = ["work", "tmp", "shm"];
/// What each file or folder counts for at least, so that millions of empty ones are over the limit.
const BLOCK: u64 = 4096;

/// One executor's working, temporary and shared-memory folders.
pub struct Folder {
    root: TempDir,
    /// Names in `tmp` on which the sandbox has mounted something.
    mount_points: Vec<OsString>,
    /// The size of the files that were put there for the program.
    given: u64,
    is_unused: bool,
}

impl Folder {
    /// Makes them, empty, in `scratch`.
    pub fn new(scratch: &Path) -> Result<Self> {
        let root = TempDir::with_prefix_in("run-", scratch).on("make a folder in", scratch)?;
        for part in PARTS {
            fs::create_dir(root.path().join(part)).on("make a folder in", scratch)?;
        }
        Ok(Self { root, mount_points: Vec::new(), given: 0, is_unused: true })
    }

    /// The folder that holds the three.
    pub fn root(&self) -> &Path {
        self.root.path()
    }

    /// Where the program starts.
    pub fn work(&self) -> PathBuf {
        self.root().join("work")
    }

    /// The program's home and temporary folder.
    pub fn tmp(&self) -> PathBuf {
        self.root().join("tmp")
    }

    /// The program's `/dev/shm`.
    #[cfg(linux_kernel)]
    pub fn shm(&self) -> PathBuf {
        self.root().join("shm")
    }

    /// What is in `tmp` now belongs to the sandbox, and is never emptied.
    #[cfg(linux_kernel)]
    pub fn keep_mount_points(&mut self) {
        let entries = fs::read_dir(self.tmp()).into_iter().flatten().flatten();
        self.mount_points =
            entries.map(|entry| entry.file_name()).filter(|name| name != INPUT).collect();
    }

    /// Whether it has never been filled for a program.
    pub fn is_unused(&self) -> bool {
        self.is_unused
    }

    /// Leaves nothing but the files of `trees`.
    pub fn reset(&mut self, trees: &[&Tree]) -> Result<()> {
        if !std::mem::take(&mut self.is_unused) {
            self.empty().on("empty", self.root())?;
        }
        for tree in trees {
            files::write_tree(tree, &self.work())?;
        }
        self.given = 0;
        self.given = self.used(u64::MAX / 2);
        Ok(())
    }

    /// Gives the program a copy of its own of a case's input.
    pub fn copy_input(&mut self, source: &Path) -> Result<PathBuf> {
        let copy = self.tmp().join(INPUT);
        self.given += fs::copy(source, &copy).on("write", &copy)?;
        Ok(copy)
    }

    fn empty(&self) -> io::Result<()> {
        for part in PARTS {
            let kept = if part == "tmp" { &self.mount_points[..] } else { &[] };
            let folder = self.root().join(part);
            empty(&folder, kept)?;
            // A case can set the times of a folder, and the next one could read them.
            #[cfg(unix)]
            {
                let now = std::time::SystemTime::now();
                let times = fs::FileTimes::new().set_accessed(now).set_modified(now);
                fs::File::open(&folder)?.set_times(times)?;
            }
        }
        Ok(())
    }

    /// The bytes that the program has added. Counting stops once they are over `limit`.
    pub fn used(&self, limit: u64) -> u64 {
        let mut total = 0;
        let mut folders = vec![self.root().to_owned()];
        while let Some(folder) = folders.pop() {
            let entries = match fs::read_dir(&folder) {
                Ok(entries) => entries,
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                // What cannot be measured could be of any size.
                Err(_) => return u64::MAX,
            };
            for (entry, metadata) in
                entries.flatten().filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)))
            {
                total += metadata.len().max(BLOCK);
                if total > limit + self.given {
                    return total - self.given;
                }
                if metadata.is_dir() {
                    folders.push(entry);
                }
            }
        }
        total.saturating_sub(self.given)
    }

    /// A regular file that the program wrote. A link is never followed: it could name an answer.
    pub fn written(&self, name: &str) -> Option<PathBuf> {
        let mut path = self.work();
        for part in name.split('/') {
            path.push(part);
            fs::symlink_metadata(&path).ok().filter(|metadata| !metadata.is_symlink())?;
        }
        path.is_file().then_some(path)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // `TempDir` removes the rest, and there is nobody to tell if it cannot.
        let _ = self.empty();
    }
}

/// Works at any depth and with any permissions: each folder's subfolders are moved up to `top`.
fn empty(top: &Path, kept: &[OsString]) -> io::Result<()> {
    unlock(top)?;
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        let entries: Vec<_> = fs::read_dir(&folder)?.collect::<io::Result<_>>()?;
        for entry in
            entries.into_iter().filter(|entry| folder != top || !kept.contains(&entry.file_name()))
        {
            if entry.file_type()?.is_dir() {
                let moved = top.join(format!("{:016x}", crate::random::Random::fresh().next_u64()));
                unlock(&entry.path())?;
                fs::rename(entry.path(), &moved)?;
                folders.push(moved);
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        if folder != top {
            fs::remove_dir(folder)?;
        }
    }
    Ok(())
}

fn unlock(folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
    #[cfg(not(unix))]
    fs::metadata(folder).map(drop)
}

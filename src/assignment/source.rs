//! Where an assignment's files are: in this binary, or in a folder.

use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};
use walkdir::WalkDir;

use crate::error::{Error, Result, bad_file};
use crate::files::{self, Blob, Tree};
use crate::text::suggest;

/// `fixtures/`, as `build.rs` has copied it without the samples.
static BUNDLED: Dir = include_dir!("$OUT_DIR/fixtures");

/// Tools' own folders, which may be large and are no part of an assignment.
const PASSED_OVER: [&str; 9] = [
    "__MACOSX",
    "__pycache__",
    ".git",
    ".hg",
    ".svn",
    ".venv",
    ".cache",
    ".mypy_cache",
    ".ruff_cache",
];

/// An assignment's files, before any is read.
pub struct Source {
    pub name: String,
    pub folder: Option<PathBuf>,
    pub tree: Tree,
}

/// A file of a bundled assignment or course, by its path from that one's name on.
pub fn bundled_file(path: &str) -> Option<Blob> {
    BUNDLED.get_file(path).map(|file| Blob::Bundled(file.contents()))
}

/// The assignments and the courses that are in this binary.
pub fn bundled_names() -> impl Iterator<Item = &'static str> {
    BUNDLED.dirs().filter_map(|folder| folder.path().to_str())
}

/// A bundled name, or an exercise of a bundled course.
fn bundled_assignment(name: &str) -> Option<&'static Dir<'static>> {
    let exercises = BUNDLED.dirs().flat_map(Dir::dirs);
    let exercises = exercises.filter(|dir| BUNDLED.contains(dir.path().join("assignment.toml")));
    BUNDLED.dirs().chain(exercises).find(|dir| dir.path().as_os_str() == name)
}

fn bundled_files(top: &'static Dir) -> Tree {
    let mut tree = Tree::new();
    let mut entries = Vec::from_iter(top.entries());
    while let Some(entry) = entries.pop() {
        match entry {
            DirEntry::Dir(folder) => entries.extend(folder.entries()),
            DirEntry::File(file) => {
                tree.insert(files::key(file.path(), top.path()), Blob::Bundled(file.contents()));
            }
        }
    }
    tree
}

impl Source {
    /// A bundled name, or else a folder.
    pub fn open(argument: &str) -> Result<Self> {
        if let Some(top) = bundled_assignment(argument) {
            return Ok(Self {
                name: files::file_name(argument).to_owned(),
                folder: None,
                tree: bundled_files(top),
            });
        }
        let path = Path::new(argument);
        if !path.is_dir() {
            let advice = if path.exists() {
                "It is a file: name the assignment first, then the program.".to_owned()
            } else {
                suggest(argument, bundled_names())
            };
            return Err(Error::Usage(format!(
                "{argument} is neither a bundled assignment nor a folder. {advice}"
            )));
        }
        let folder = path.canonicalize().map_err(|cause| bad_file(path, cause))?;
        let mut tree = Tree::new();
        let walk = WalkDir::new(&folder).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| {
            entry.depth() == 0 || !PASSED_OVER.iter().any(|name| entry.file_name() == *name)
        }) {
            let is_hidden = |path: &Path| format!("/{}", files::key(path, &folder)).contains("/.");
            match entry {
                Ok(entry) if entry.file_type().is_file() => {
                    tree.insert(
                        files::key(entry.path(), &folder),
                        Blob::at(entry.path().to_owned()),
                    );
                }
                Ok(_) => {}
                // An editor marks an open file with a hidden link that leads nowhere.
                Err(cause) if cause.path().is_some_and(is_hidden) => {}
                Err(cause) => return Err(bad_file(path, cause)),
            }
        }
        let name = folder.file_name().map_or(argument.into(), |name| name.to_string_lossy());
        Ok(Self { name: name.into_owned(), folder: Some(folder.clone()), tree })
    }
}

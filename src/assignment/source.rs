//! Where an assignment's files are: in this binary, or in a folder.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Error, Result};
use crate::files::{self, Blob, Tree};
use crate::text::suggest;

static BUNDLED: &[(&str, usize, usize)] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));
static BUNDLED_BYTES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/bundled.bin"));

pub struct Source {
    pub name: String,
    pub folder: Option<PathBuf>,
    pub tree: Tree,
}

pub fn bundled_names() -> impl Iterator<Item = &'static str> {
    BUNDLED.iter().filter_map(|(path, ..)| path.strip_suffix("/assignment.toml"))
}

impl Source {
    pub fn open(argument: &str) -> Result<Self> {
        if bundled_names().any(|name| name == argument) {
            let files = BUNDLED.iter().filter_map(|&(path, start, end)| {
                let inner = path.strip_prefix(argument)?.strip_prefix('/')?;
                Some((inner.to_owned(), Blob::Bundled(&BUNDLED_BYTES[start..end])))
            });
            return Ok(Self { name: argument.to_owned(), folder: None, tree: files.collect() });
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
        let folder = path.canonicalize().map_err(|cause| Error::bad_file(path, cause))?;
        let mut tree = Tree::new();
        let ignored =
            |name: &str| name.starts_with('.') || ["__MACOSX", "__pycache__"].contains(&name);
        let walk = WalkDir::new(&folder).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| {
            entry.depth() == 0 || !ignored(&entry.file_name().to_string_lossy())
        }) {
            let entry = entry.map_err(|cause| Error::bad_file(path, cause))?;
            if entry.file_type().is_file() {
                tree.insert(files::key(entry.path(), &folder), Blob::Disk(entry.path().to_owned()));
            }
        }
        let name = folder.file_name().map_or(argument.into(), |name| name.to_string_lossy());
        Ok(Self { name: name.into_owned(), folder: Some(folder.clone()), tree })
    }
}

//! Reads folders and archives from strangers. Nothing is ever unpacked under a name of theirs
//! until it has been checked, and every size is capped while it is read.

mod listing;

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use zip::ZipArchive;

use self::listing::list;
pub use self::listing::{list_file, list_folder};
use crate::error::{Error, Result};
use crate::files::{Blob, ReadBlob, Tree};
use crate::limits::MEGABYTE;
use crate::text::pattern;

/// The limits on one submission, with all its archives unpacked.
const MOST_BYTES: u64 = 50 * MEGABYTE;
const MOST_FILES: usize = 2000;
const MOST_NESTED: usize = 3;
const LONGEST_PATH: usize = 600;

trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

/// A file that has been seen but not yet read.
#[derive(Clone)]
pub struct Entry {
    pub path: String,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Plain(Blob),
    Zipped(Arc<Mutex<ZipArchive<Box<dyn Source>>>>, usize),
    /// A tar file can only be read in order, so its files are copied into one that can seek.
    Spooled {
        file: Arc<Mutex<File>>,
        start: u64,
        size: u64,
    },
    /// It is listed so that a student whose folder is empty is too.
    Folder,
    Link,
    Repeated,
    TooLarge,
}

fn refuse(kind: &'static str, path: &str, cause: impl std::fmt::Display) -> Error {
    Error::review(
        kind,
        format!(
            "{}: {cause}. Look at the submission, and grade a mended copy",
            crate::text::shorten(path, 200)
        ),
    )
}

fn too_large(path: &str) -> Error {
    let megabytes = MOST_BYTES / MEGABYTE;
    refuse(
        "too-large",
        path,
        format!(
            "a submission may hold {MOST_FILES} files, {megabytes} MB and archives {MOST_NESTED} deep"
        ),
    )
}

impl Entry {
    /// A file whose bytes are at hand.
    pub fn of(path: String, blob: Blob) -> Self {
        Self { path, content: Content::Plain(blob) }
    }

    /// This file under another path.
    pub fn renamed(&self, path: &str) -> Self {
        Self { path: path.to_owned(), content: self.content.clone() }
    }

    /// Whether it is a folder, which has no content.
    pub fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder)
    }

    /// A download's own list of students, which no submission's limit applies to.
    pub fn text(&self) -> Result<String> {
        self.read(10 * MOST_BYTES)?.text()
    }

    fn read(&self, most: u64) -> Result<Blob> {
        let mut bytes = Vec::new();
        let read = match &self.content {
            Content::Link => {
                return Err(refuse(
                    "unsafe-archive",
                    &self.path,
                    "it is a link, which is never followed",
                ));
            }
            Content::Folder => Ok(0),
            Content::Repeated => {
                return Err(refuse("ambiguous", &self.path, "two files have this name"));
            }
            Content::TooLarge => return Err(too_large(&self.path)),
            Content::Plain(blob) => blob
                .open()
                .map_err(|cause| refuse("unreadable", &self.path, cause))?
                .take(most + 1)
                .read_to_end(&mut bytes),
            Content::Zipped(zip, index) => {
                let mut zip = zip.lock().expect("no thread panics while it unzips");
                zip.by_index(*index)
                    .map_err(io::Error::other)
                    .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
            }
            Content::Spooled { file, start, size } => {
                let mut file = file.lock().expect("no thread panics while it reads");
                file.seek(SeekFrom::Start(*start))
                    .and_then(|_| (&mut *file).take(*size).read_to_end(&mut bytes))
            }
        };
        match read {
            Ok(size) if size as u64 <= most => Ok(Blob::of(bytes)),
            Ok(_) => Err(too_large(&self.path)),
            Err(cause) => {
                Err(refuse("unreadable", &self.path, format!("it cannot be read ({cause})")))
            }
        }
    }
}

/// What systems, editors and package managers leave beside a program.
pub fn is_junk(name: &str) -> bool {
    let folders = [
        "__MACOSX",
        "__pycache__",
        "CMakeFiles",
        "node_modules",
        "venv",
        "site-packages",
        "target",
        "Thumbs.db",
        "desktop.ini",
    ];
    // A course system names a folder after its group, which may be called ".NET".
    let is_hand_in = name.contains("_assignsubmission_") && !name.starts_with("._");
    name.starts_with('.') && name != ".." && !is_hand_in || folders.contains(&name)
}

/// Whether a file's name is that of an archive that we can open.
pub fn is_archive(path: &str) -> bool {
    pattern!(r"(?i)\.(zip|tar|tgz|tar(-[\w-]+)?\.gz)$").is_match(path)
}

/// One submission's files. An archive among them becomes a folder of its own name.
pub fn unpack(entries: &[Entry]) -> Result<Tree> {
    let mut tree = Tree::new();
    unpack_into(&mut tree, entries, &mut MOST_BYTES.clone(), 0)?;
    match tree
        .keys()
        .find(|path| path.match_indices('/').any(|(end, _)| tree.contains_key(&path[..end])))
    {
        Some(path) => Err(refuse("unsafe-archive", path, "a file and a folder have the same name")),
        None => Ok(tree),
    }
}

fn unpack_into(tree: &mut Tree, entries: &[Entry], room: &mut u64, depth: usize) -> Result<()> {
    for entry in entries.iter().filter(|entry| !entry.is_folder()) {
        let path = &entry.path;
        let climbs = |part: &str| {
            ["", ".."].contains(&part) || part.ends_with(':') || cfg!(windows) && part.contains(':')
        };
        if path.split('/').any(climbs) {
            return Err(refuse(
                "unsafe-archive",
                path,
                "its path leads out of the submission's folder",
            ));
        }
        if path.len() > LONGEST_PATH
            || path.contains('\0')
            || path.split('/').any(|part| part.len() > 250)
        {
            return Err(refuse("unsafe-archive", path, "no file can have this name"));
        }
        if tree.len() >= MOST_FILES || is_archive(path) && depth >= MOST_NESTED {
            return Err(too_large(path));
        }
        let blob = entry.read(*room)?;
        // Even an empty file takes room, so that archives of empty archives end too.
        *room = room.checked_sub(blob.size().max(4096)).ok_or_else(|| too_large(path))?;
        if is_archive(path) {
            let damaged = |cause| {
                refuse("unreadable", path, format!("the archive is damaged or too large ({cause})"))
            };
            let inner = list(Box::new(Cursor::new(blob.bytes()?)), 2 * MOST_BYTES, &damaged)?;
            let inner: Vec<Entry> =
                inner.iter().map(|file| file.renamed(&format!("{path}/{}", file.path))).collect();
            unpack_into(tree, &inner, room, depth + 1)?;
        } else if let Some(twin) = tree.insert(path.clone(), blob.clone())
            && twin.bytes()? != blob.bytes()?
        {
            return Err(refuse("ambiguous", path, "two different files have this name"));
        }
    }
    Ok(())
}

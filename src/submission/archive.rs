//! Reads folders and archives from strangers. Nothing is ever unpacked under a name of theirs
//! until it has been checked, and every size is capped while it is read.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex};

use flate2::read::MultiGzDecoder;
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::error::{Doing, Error, Result};
use crate::files::{self, Blob, Tree};
use crate::limits::MEGABYTE;
use crate::text::{decode, pattern};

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
    pub fn of(path: String, blob: Blob) -> Self {
        Self { path, content: Content::Plain(blob) }
    }

    pub fn renamed(&self, path: &str) -> Self {
        Self { path: path.to_owned(), content: self.content.clone() }
    }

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
        "node_modules",
        "venv",
        "site-packages",
        "target",
        "Thumbs.db",
        "desktop.ini",
    ];
    name.starts_with('.') && name != ".." || folders.contains(&name)
}

pub fn is_archive(path: &str) -> bool {
    pattern!(r"(?i)\.(zip|tar|tgz|tar(-[\w-]+)?\.gz)$").is_match(path)
}

fn tidy(raw: &[u8]) -> String {
    let path = decode::name(raw).replace('\\', "/");
    let parts: Vec<&str> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, parts.join("/"))
}

pub fn list_folder(folder: &Path, leave_out: &[&Path]) -> Result<Vec<Entry>> {
    let root = folder.canonicalize().map_err(|cause| Error::bad_file(folder, cause))?;
    let walk = WalkDir::new(&root).into_iter().filter_entry(|entry| {
        entry.depth() == 0
            || !is_junk(&entry.file_name().to_string_lossy()) && !leave_out.contains(&entry.path())
    });
    let mut entries = Vec::new();
    for entry in walk {
        let (path, is_file) = match &entry {
            Ok(entry) if entry.file_type().is_dir() => {
                entries.extend((entry.depth() > 0).then(|| Entry {
                    path: files::key(entry.path(), &root),
                    content: Content::Folder,
                }));
                continue;
            }
            Ok(entry) => (entry.path(), entry.file_type().is_file()),
            // It fails again when it is read, and then for its own student alone.
            Err(cause) => (
                cause
                    .path()
                    .filter(|path| *path != root)
                    .ok_or_else(|| Error::bad_file(folder, cause))?,
                true,
            ),
        };
        let content =
            if is_file { Content::Plain(Blob::Disk(path.to_owned())) } else { Content::Link };
        entries.push(Entry { path: files::key(path, &root), content });
    }
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

/// The entries of a whole class's archive.
pub fn list_file(path: &Path) -> Result<Vec<Entry>> {
    let file = File::open(path).map_err(|cause| Error::bad_file(path, cause))?;
    let advice =
        "it is not a whole zip or tar.gz file. Download it again, or unpack it and name the folder";
    list(Box::new(BufReader::new(file)), u64::MAX)?
        .map_err(|cause| Error::bad_file(path, format!("{advice} ({cause})")))
}

/// The outer error is the machine's, the inner one the archive's.
fn list(mut source: Box<dyn Source>, most: u64) -> Result<io::Result<Vec<Entry>>> {
    let mut magic = [0; 2];
    if let Err(cause) = source.read_exact(&mut magic).and_then(|()| source.rewind()) {
        return Ok(Err(cause));
    }
    let mut entries = match &magic {
        b"PK" => list_zip(source).map_err(io::Error::other),
        b"\x1f\x8b" => list_tar(MultiGzDecoder::new(source).take(most))?,
        _ => list_tar(source)?,
    };
    if let Ok(entries) = &mut entries {
        entries.retain(|entry| {
            !entry.path.is_empty()
                && (entry.path.contains("../") || !entry.path.split('/').any(is_junk))
        });
        entries.sort_by(|a, b| a.path.cmp(&b.path));
    }
    Ok(entries)
}

/// The `zip` crate keeps the last file of a name, and does not say which names had several.
fn repeated_names(source: &mut dyn Source, directory: u64) -> io::Result<HashSet<Vec<u8>>> {
    source.seek(SeekFrom::Start(directory))?;
    let (mut seen, mut repeated, mut header) = (HashSet::new(), HashSet::new(), [0; 46]);
    while source.read_exact(&mut header).is_ok() && header.starts_with(b"PK\x01\x02") {
        let length = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        let mut name = vec![0; length(28).into()];
        source.read_exact(&mut name)?;
        source.seek(SeekFrom::Current(i64::from(length(30)) + i64::from(length(32))))?;
        repeated.extend(seen.replace(name));
    }
    Ok(repeated)
}

fn list_zip(source: Box<dyn Source>) -> zip::result::ZipResult<Vec<Entry>> {
    let mut zip = ZipArchive::new(source)?;
    let mut repeated = HashSet::new();
    if zip.has_duplicate_names() {
        let start = zip.central_directory_start();
        let mut source = zip.into_inner();
        repeated = repeated_names(&mut source, start)?;
        zip = ZipArchive::new(source)?;
    }
    let shared = Arc::new(Mutex::new(zip));
    let mut zip = shared.lock().expect("nobody else has it yet");
    let mut entries = Vec::new();
    for index in 0..zip.len() {
        let file = zip.by_index_raw(index)?;
        let content = match () {
            () if file.is_dir() => Content::Folder,
            () if file.is_symlink() => Content::Link,
            () if repeated.contains(file.name_raw()) => Content::Repeated,
            () => Content::Zipped(shared.clone(), index),
        };
        entries.push(Entry { path: tidy(file.name_raw()), content });
    }
    Ok(entries)
}

fn list_tar(source: impl Read) -> Result<io::Result<Vec<Entry>>> {
    let spool = Arc::new(Mutex::new(tempfile::tempfile().doing("make a temporary file")?));
    let mut archive = tar::Archive::new(source);
    let (mut entries, mut start) = (Vec::new(), 0);
    let members = match archive.entries() {
        Ok(members) => members,
        Err(cause) => return Ok(Err(cause)),
    };
    for member in members {
        let mut member = match member {
            Ok(member) => member,
            Err(cause) => return Ok(Err(cause)),
        };
        let (kind, size) = (member.header().entry_type(), member.size());
        let content = match () {
            () if kind.is_pax_global_extensions() => continue,
            () if kind.is_dir() => Content::Folder,
            () if size > MOST_BYTES => Content::TooLarge,
            () if !kind.is_file() => Content::Link,
            () => {
                match io::copy(&mut member, &mut *spool.lock().expect("nobody else has it yet")) {
                    Err(cause) if cause.raw_os_error().is_some() => {
                        return Err(cause).doing("unpack an archive");
                    }
                    Err(cause) => return Ok(Err(cause)),
                    Ok(copied) if copied < size => {
                        return Ok(Err(io::ErrorKind::UnexpectedEof.into()));
                    }
                    Ok(_) => start += size,
                }
                Content::Spooled { file: spool.clone(), start: start - size, size }
            }
        };
        entries.push(Entry { path: tidy(&member.path_bytes()), content });
    }
    Ok(Ok(entries))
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
            let inner = list(Box::new(Cursor::new(blob.bytes()?)), 2 * MOST_BYTES)?;
            let inner = inner.map_err(|cause| {
                refuse("unreadable", path, format!("the archive is damaged or too large ({cause})"))
            })?;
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

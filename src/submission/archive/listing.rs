//! What a folder, a zip or a tar file holds, before any of it is trusted.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex};

use flate2::read::MultiGzDecoder;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::{Content, Entry, MOST_BYTES, Source, is_junk};
use crate::error::{Doing, Error, Result, bad_file};
use crate::files::{self, Blob};
use crate::text::decode;

fn tidy(raw: &[u8]) -> String {
    let path = decode::name(raw).replace('\\', "/");
    let parts: Vec<&str> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, parts.join("/"))
}

/// What is in `folder`, but for junk and the folders in `leave_out`.
pub fn list_folder(folder: &Path, leave_out: &[&Path]) -> Result<Vec<Entry>> {
    let root = folder.canonicalize().map_err(|cause| bad_file(folder, cause))?;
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
                cause.path().filter(|path| *path != root).ok_or_else(|| bad_file(folder, cause))?,
                true,
            ),
        };
        let content =
            if is_file { Content::Plain(Blob::at(path.to_owned())) } else { Content::Link };
        entries.push(Entry { path: files::key(path, &root), content });
    }
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

/// The entries of a whole class's archive.
pub fn list_file(path: &Path) -> Result<Vec<Entry>> {
    let file = File::open(path).map_err(|cause| bad_file(path, cause))?;
    let advice =
        "it is not a whole zip or tar.gz file. Download it again, or unpack it and name the folder";
    let damaged = |cause| bad_file(path, format!("{advice} ({cause})"));
    list(Box::new(BufReader::new(file)), u64::MAX, &damaged)
}

/// Makes the error for a fault of the archive itself. Any other is the machine's.
type Damaged<'a> = &'a dyn Fn(io::Error) -> Error;

/// The entries of an archive that may unpack to `most` bytes.
pub(super) fn list(mut source: Box<dyn Source>, most: u64, damaged: Damaged) -> Result<Vec<Entry>> {
    let mut magic = [0; 2];
    source.read_exact(&mut magic).and_then(|()| source.rewind()).map_err(damaged)?;
    let mut entries = match &magic {
        b"PK" => list_zip(source).map_err(|cause| damaged(io::Error::other(cause)))?,
        b"\x1f\x8b" => list_tar(MultiGzDecoder::new(source).take(most), damaged)?,
        _ => list_tar(source, damaged)?,
    };
    entries.retain(|entry| {
        !entry.path.is_empty()
            && (entry.path.contains("../") || !entry.path.split('/').any(is_junk))
    });
    entries.sort_by(|a, b| a.path.cmp(&b.path));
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

fn list_tar(source: impl Read, damaged: Damaged) -> Result<Vec<Entry>> {
    let spool = Arc::new(Mutex::new(tempfile::tempfile().doing("make a temporary file")?));
    let mut archive = tar::Archive::new(source);
    let mut entries = Vec::new();
    let mut start = 0;
    for member in archive.entries().map_err(damaged)? {
        let mut member = member.map_err(damaged)?;
        let kind = member.header().entry_type();
        let size = member.size();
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
                    Err(cause) => return Err(damaged(cause)),
                    Ok(copied) if copied < size => {
                        return Err(damaged(io::ErrorKind::UnexpectedEof.into()));
                    }
                    Ok(_) => start += size,
                }
                Content::Spooled { file: spool.clone(), start: start - size, size }
            }
        };
        entries.push(Entry { path: tidy(&member.path_bytes()), content });
    }
    Ok(entries)
}

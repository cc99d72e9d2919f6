//! A download of no course system: a folder or a file for each student.

use super::claim::Claim;
use crate::class::identity::IdSource;
use crate::files::{ReadBlob, file_name, split_extension};
use crate::submission::archive::{Entry, is_archive, unpack};
use crate::submission::has_name;
use crate::text::pattern;

/// One student's project has no more entries than this side by side.
const LARGEST_PROJECT: usize = 30;

fn top(entry: &Entry) -> &str {
    entry.path.trim_start_matches('/').split('/').next().unwrap_or_default()
}

/// The folder that holds the whole class, with its `/`.
fn wrapper(entries: &[Entry], wanted: &[&str]) -> Option<String> {
    let safe: Vec<&Entry> =
        entries.iter().filter(|entry| !entry.path.starts_with('/') && top(entry) != "..").collect();
    let folder = format!("{}/", top(safe.first()?));
    let inside: Vec<&str> =
        safe.iter().filter_map(|entry| entry.path.strip_prefix(&folder)).collect();
    let holds_all = safe.iter().all(|entry| format!("{}/", entry.path).starts_with(&folder));
    // A round's exercise may be a folder, or a file in any language.
    let is_wanted = |path: &str| {
        let top = path.split('/').next().unwrap_or(path);
        wanted.iter().any(|&name| path == name || split_extension(top).0 == name)
    };
    let is_a_students = folder.contains("_assignsubmission_")
        || inside.iter().any(|path| is_wanted(path) || path.starts_with("src/"))
        || inside.len() == 1 && !inside[0].contains("_assignsubmission_");
    (holds_all && !inside.is_empty() && !is_a_students).then_some(folder)
}

/// Takes off the folders that hold the whole class.
pub fn without_wrappers(mut entries: Vec<Entry>, wanted: &[&str]) -> Vec<Entry> {
    while let Some(folder) = wrapper(&entries, wanted) {
        entries = entries
            .iter()
            .filter(|entry| format!("{}/", entry.path) != folder)
            .map(|entry| entry.renamed(entry.path.strip_prefix(&folder).unwrap_or(&entry.path)))
            .collect();
    }
    entries
}

/// The entry belongs to the student whom its folder, or its own name, stands for.
pub fn claim(entry: &Entry) -> Claim {
    let top = top(entry);
    let (id, path) = match entry.path.strip_prefix(&format!("{top}/")) {
        Some(inner) if top != ".." => (top, inner),
        _ if entry.is_folder() => (top, top),
        _ => {
            let mut stem = split_extension(file_name(&entry.path)).0;
            if pattern!(r"(?i)\.(tar\.gz|[a-z]{1,4}\.txt)$").is_match(&entry.path) {
                stem = split_extension(stem).0;
            }
            (stem, &*entry.path)
        }
    };
    Claim { origin: top.to_owned(), ..Claim::new(IdSource::FileName, id, id, path) }
}

/// Whether `text` has a line that brings in the module `name`.
fn imports(text: &str, name: &str) -> bool {
    let is_import = |line: &&str| pattern!(r"\b(import|include|require|mod)\b").is_match(line);
    let mut words = text.lines().filter(is_import).flat_map(|line| {
        line.split(|character: char| !character.is_alphanumeric() && character != '_')
    });
    words.any(|word| word == name)
}

/// The top-level entry that makes the download look like one student's work, and how it does.
pub fn sign_of_one_student(entries: &[Entry], wanted: &[&str]) -> Option<(String, String)> {
    let loose: Vec<&Entry> = entries
        .iter()
        .filter(|entry| !entry.is_folder() && !entry.path.contains('/') && !is_archive(&entry.path))
        .collect();
    for entry in &loose {
        if has_name(&entry.path, "main") || wanted.iter().any(|name| has_name(&entry.path, name)) {
            let sign = format!("{} is named like a program, not like a student", entry.path);
            return Some((claim(entry).who.id, sign));
        }
    }
    if entries.iter().any(|entry| entry.path.starts_with("src/")) {
        return Some(("src".to_owned(), "src is named like a project's folder".to_owned()));
    }
    if loose.len() > LARGEST_PROJECT {
        return None;
    }
    for importer in &loose {
        let files = unpack(std::slice::from_ref(importer)).unwrap_or_default();
        let text = files.values().next().and_then(|file| file.text().ok()).unwrap_or_default();
        for other in loose.iter().filter(|other| other.path != importer.path) {
            let id = claim(other).who.id;
            // Short names turn up in any line.
            if id.len() > 2 && id != claim(importer).who.id && imports(&text, &id) {
                return Some((id, format!("{} imports {}", importer.path, other.path)));
            }
        }
    }
    None
}

//! Blackboard: a receipt `TITLE_USER_attempt_TIME.txt` for each attempt, and its files beside it.

use std::collections::HashMap;

use super::claim::{Claim, Reading, read_all};
use crate::class::identity::IdSource;
use crate::submission::archive::Entry;
use crate::text::pattern;

/// `TITLE_USER`, the time, and the file's own name unless it is the receipt.
fn name_parts(entry: &Entry) -> Option<regex_lite::Captures<'_>> {
    pattern!(r"^([^/]+)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))$").captures(&entry.path)
}

#[derive(Default)]
struct Receipts {
    /// A user name and a name, by `TITLE_USER`.
    people: HashMap<String, (String, String)>,
    /// What the student called each file of the download.
    file_names: HashMap<String, String>,
}

/// The labels follow the locale, so only the shape of a receipt is read.
fn receipts(entries: &[Entry]) -> Receipts {
    let mut receipts = Receipts::default();
    for entry in entries {
        let Some(parts) = name_parts(entry).filter(|parts| parts.get(3).is_none()) else {
            continue;
        };
        let receipt = entry.text().unwrap_or_default();
        if let Some(person) = pattern!(r"\A[^:\n]+: *(.*) \((.+)\)").captures(&receipt)
            && parts[1].ends_with(&person[2])
        {
            receipts.people.insert(parts[1].into(), (person[2].into(), person[1].into()));
        }
        for file in pattern!(r"(?m)^\t[^:\n]+: *(.+)\n\t[^:\n]+: *(.+)$").captures_iter(&receipt) {
            if file[2].starts_with(entry.path.trim_end_matches(".txt")) {
                receipts.file_names.insert(file[2].into(), file[1].into());
            }
        }
    }
    receipts
}

/// Titles and user names may both hold `_`, so the title is what all the names start with.
fn title(entries: &[Entry]) -> &str {
    let stems: Vec<&str> =
        entries.iter().filter_map(|entry| Some(name_parts(entry)?.get(1)?.as_str())).collect();
    let first = stems.first().copied().unwrap_or_default();
    first
        .rmatch_indices('_')
        .map(|(at, _)| &first[..=at])
        .find(|title| stems.iter().all(|stem| stem.starts_with(title)))
        .unwrap_or_default()
}

/// Reads each file's name, with the help of the receipts.
pub fn read(entries: &[Entry]) -> Vec<Reading> {
    let receipts = receipts(entries);
    let title = title(entries);
    let claim = |entry: &Entry| {
        let parts = name_parts(entry)?;
        let username = parts[1].strip_prefix(title)?;
        let (id, name) = match receipts.people.get(&parts[1]) {
            Some((id, name)) => (id.as_str(), name.as_str()),
            None => (username, username),
        };
        let path = parts.get(3).map(|own| match receipts.file_names.get(&entry.path) {
            Some(original) => original.clone(),
            None => own.as_str().to_owned(),
        });
        Some(Claim {
            path,
            time: parts[2].parse().ok(),
            origin: parts[1].to_owned(),
            ..Claim::new(IdSource::Listed, id, name, "")
        })
    };
    read_all(entries, None, |entry| claim(entry).into())
}

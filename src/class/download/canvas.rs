//! Canvas: `NAME[_LATE]_USER_ATTACHMENT_FILE`, with no folders.

use std::collections::HashMap;

use super::claim::{Claim, Reading, read_all};
use crate::class::identity::IdSource;
use crate::submission::archive::Entry;
use crate::text::pattern;

fn claim(path: &str) -> Option<Claim> {
    let anonymous =
        pattern!(r"^(LATE_)?(anon)_([A-Za-z0-9]{5})_(?:\d+_([^/]+)|((?:text|link)\.html))$");
    let named = pattern!(r"^([^A-Z/ ]*?)(_LATE)?_(\d+)_(?:\d+_([^/]+)|((?:text|link)\.html))$");
    let (parts, name, late) = match anonymous.captures(path) {
        Some(parts) => (parts, 2, 1),
        None => (named.captures(path)?, 1, 2),
    };
    let file = parts.get(4).or(parts.get(5))?.as_str();
    let late = parts.get(late).is_some();
    let is_unclear =
        !late && pattern!(r"^(\d+_|(text|link)\.html$)").is_match(file) && parts.get(4).is_some();
    let source = if is_unclear { IdSource::CanvasUnclear } else { IdSource::Canvas };
    let mut claim = Claim::new(source, &parts[3], &parts[name], file);
    claim.who.late = late;
    Some(claim)
}

/// Nothing, if the names only look like Canvas's.
pub fn read(entries: &[Entry]) -> Vec<Reading> {
    let readings = read_all(entries, None, |entry| claim(&entry.path).into());
    // Names like ada_2031_02_lab.py fit the pattern too, but there many names share one "id".
    let mut names = HashMap::new();
    for reading in &readings {
        if let Reading::Student(claim) = reading
            && *names.entry(&claim.who.id).or_insert(&claim.who.name) != &claim.who.name
        {
            return Vec::new();
        }
    }
    readings
}

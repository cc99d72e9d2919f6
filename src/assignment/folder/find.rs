//! Finds which files make up each case.

use std::collections::{BTreeMap, BTreeSet};

use super::layouts;
use super::manifest::Manifest;
use crate::assignment::Inventory;
use crate::files::split_extension;
use crate::text::natural_key;

/// The endings of a case's own files.
pub const PARTS: [&str; 5] = ["in", "out", "ans", "transcript", "toml"];
/// The ending of a file of calls.
pub const CALLS: &str = "calls";
/// The group of the cases that are in no subfolder.
const TOP_GROUP: &str = "cases";
/// Other tools' settings, which are no case's.
const FOREIGN_SETTINGS: [&str; 3] = ["pyproject", "Cargo", "ruff"];

/// The paths of a case's files, by their part: an ending in lower case.
pub type Paths = BTreeMap<String, String>;
type PathsByCase = BTreeMap<String, Paths>;

/// The group that the case of this name is in.
pub fn group_of(case: &str) -> &str {
    case.split_once('/').map_or(TOP_GROUP, |(top, _)| top)
}

/// The case in whose folder of given or written files `path` is.
pub fn owner_of(path: &str) -> Option<&str> {
    path.split_once(".files/").or(path.split_once(".written/")).map(|(owner, _)| owner)
}

/// Each case's name with the paths of its parts, in the order that a person would count them.
pub fn cases(
    manifest: &Manifest,
    inventory: &Inventory,
    mistakes: &mut Vec<String>,
) -> Vec<(String, Paths)> {
    let files = manifest.possible_cases(inventory);
    let mut paths: BTreeSet<&str> = files.keys().map(String::as_str).collect();
    paths.retain(|path| owner_of(path).is_none());
    // Whole cases in our own layout come first, then other tools' pairs, then what is left.
    let mut found = by_ending(&paths, &PARTS);
    found.retain(|_, parts| is_case(manifest, parts));
    for path in found.values().flat_map(Paths::values) {
        paths.remove(path.as_str());
    }
    let endings = [&PARTS[..], &[CALLS]].concat();
    let others = paths.iter().copied().filter(|path| renamed(path, &endings).is_none());
    for (name, pair) in layouts::pairs(others) {
        found.entry(name).or_insert_with(|| {
            paths.remove(pair.input.as_str());
            paths.remove(pair.answer.as_str());
            [("in".to_owned(), pair.input), ("out".to_owned(), pair.answer)].into()
        });
    }
    for (name, parts) in by_ending(&paths, &endings) {
        found.entry(name).or_default().extend(parts);
    }
    for path in paths {
        if let Some(name) = renamed(path, &endings) {
            mistakes.push(format!("{path}: an editor added .txt to its name. Rename it to {name}"));
        }
    }
    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_by_cached_key(|(name, _)| natural_key(name));
    found
}

fn by_ending(paths: &BTreeSet<&str>, endings: &[&str]) -> PathsByCase {
    let mut found = PathsByCase::new();
    for &path in paths {
        let (name, ending) = split_extension(path);
        let ending = ending.to_lowercase();
        if endings.contains(&ending.as_str()) {
            found.entry(name.to_owned()).or_default().insert(ending, path.to_owned());
        }
    }
    found.retain(|name, parts| parts.len() > 1 || !FOREIGN_SETTINGS.contains(&name.as_str()));
    found
}

/// The name that a case's file had before an editor added `.txt`.
fn renamed<'a>(path: &'a str, endings: &[&str]) -> Option<&'a str> {
    let (name, ending) = split_extension(path);
    (ending.eq_ignore_ascii_case("txt") && endings.contains(&split_extension(name).1))
        .then_some(name)
}

fn is_case(manifest: &Manifest, parts: &Paths) -> bool {
    let has = |part: &str| parts.contains_key(part);
    has("transcript")
        || (has("in") || has("toml")) && (has("out") || has("ans") || manifest.has_judge())
}

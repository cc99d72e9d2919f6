//! Tells whose each file in a download is, whichever system it came from.

mod systems;

use std::collections::BTreeMap;
use std::path::Path;

use crate::error::{Error, Result};
use crate::files::{file_name, split_extension};
use crate::submission::archive::{self, Entry};
use crate::text::{natural_key, pattern};

use super::store::Identity;

/// One student's, or one group's, latest attempt.
pub struct HandIn {
    pub who: Identity,
    pub entries: Vec<Entry>,
    /// Why a person must look before anything is graded.
    pub doubt: Option<String>,
}

/// What a file's name and the download's lists say of it.
#[derive(Default)]
struct Claim {
    id: String,
    name: String,
    /// Its path inside the submission.
    path: String,
    /// Later attempts sort later.
    attempt: String,
    /// Claims of one id must agree on this, or they are two people's.
    origin: String,
    members: Vec<String>,
    feedback_prefix: Option<String>,
}

pub struct Download {
    pub system: &'static str,
    pub hand_ins: Vec<HandIn>,
}

/// `wanted` is the file that the assignment asks for. `leave_out` is the staff's own.
pub fn open(path: &Path, wanted: Option<&str>, leave_out: &[&Path]) -> Result<Download> {
    let entries = if path.is_dir() {
        archive::list_folder(path, leave_out)?
    } else {
        archive::list_file(path)?
    };
    let download = sort(unwrap(entries, wanted))?;
    if download.hand_ins.is_empty() {
        return Err(Error::bad_file(
            path,
            "it holds no submissions. Name the course system's download, or a folder with a file or folder for each student",
        ));
    }
    Ok(download)
}

fn top(entry: &Entry) -> &str {
    entry.path.trim_start_matches('/').split('/').next().unwrap_or_default()
}

/// Takes off the folders that hold the whole class.
fn unwrap(mut entries: Vec<Entry>, wanted: Option<&str>) -> Vec<Entry> {
    loop {
        let safe =
            || entries.iter().filter(|entry| !entry.path.starts_with(['/']) && top(entry) != "..");
        let Some(folder) = safe().next().map(|entry| format!("{}/", top(entry))) else {
            return entries;
        };
        let inside: Vec<&str> =
            safe().filter_map(|entry| entry.path.strip_prefix(&folder)).collect();
        let is_a_students = pattern!(r"_\d+_assignsubmission_").is_match(&folder)
            || inside.iter().any(|path| Some(*path) == wanted || path.starts_with("src/"))
            || inside.len() == 1 && !inside[0].contains("_assignsubmission_");
        if inside.is_empty()
            || is_a_students
            || safe().any(|entry| !format!("{}/", entry.path).starts_with(&folder))
        {
            return entries;
        }
        entries.retain(|entry| format!("{}/", entry.path) != folder);
        entries = entries
            .iter()
            .map(|entry| entry.renamed(entry.path.strip_prefix(&folder).unwrap_or(&entry.path)))
            .collect();
    }
}

/// A folder or a file for each student.
fn plain(entry: &Entry) -> Claim {
    let top = top(entry);
    let (id, path) = match entry.path.strip_prefix(&format!("{top}/")) {
        Some(inner) if top != ".." => (top, inner),
        _ if entry.is_folder() => (top, top),
        _ => {
            let stem = split_extension(file_name(&entry.path)).0;
            (
                if pattern!(r"(?i)\.(tar\.gz|[a-z]{1,4}\.txt)$").is_match(&entry.path) {
                    split_extension(stem).0
                } else {
                    stem
                },
                &*entry.path,
            )
        }
    };
    Claim {
        id: id.to_owned(),
        name: id.to_owned(),
        path: path.to_owned(),
        origin: top.to_owned(),
        ..Default::default()
    }
}

fn sort(entries: Vec<Entry>) -> Result<Download> {
    let (system, claims) = systems::recognise(&entries)?;
    let mut by_id: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (entry, claim) in entries.iter().zip(claims) {
        let (claim, known) = match claim {
            systems::Reading::Student(claim) => (*claim, true),
            systems::Reading::Unknown => (plain(entry), false),
            systems::Reading::List => continue,
        };
        by_id.entry(natural_key(&claim.id)).or_default().push((claim, entry, known));
    }
    let hand_in = |mut claims: Vec<(Claim, &Entry, bool)>| {
        let attempts: std::collections::BTreeSet<String> =
            claims.iter().map(|(claim, ..)| claim.attempt.clone()).collect();
        let origins: std::collections::BTreeSet<&str> =
            claims.iter().map(|(claim, ..)| claim.origin.as_str()).collect();
        let listed = origins.iter().copied().collect::<Vec<_>>().join(", ");
        let doubt = (origins.len() > 1).then(|| {
            format!("more than one submission has this id ({listed}). Rename or remove all but one")
        });
        claims.retain(|(claim, ..)| Some(&claim.attempt) == attempts.last());
        let entries = claims.iter().map(|(claim, entry, _)| entry.renamed(&claim.path)).collect();
        let (Claim { id, name, members, feedback_prefix, .. }, _, system_id) =
            claims.swap_remove(0);
        let note =
            (attempts.len() > 1).then(|| format!("the latest of {} attempts", attempts.len()));
        HandIn {
            who: Identity { id, name, system_id, members, feedback_prefix, note },
            entries,
            doubt,
        }
    };
    Ok(Download { system, hand_ins: by_id.into_values().map(hand_in).collect() })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::files::Blob;

    fn read(paths: &[String]) -> Vec<(String, String, Vec<String>)> {
        let hand_ins = sort(unwrap(
            paths.iter().map(|path| Entry::of(path.clone(), Blob::of(""))).collect(),
            None,
        ))
        .unwrap()
        .hand_ins;
        hand_ins
            .into_iter()
            .map(|hand_in| {
                (
                    hand_in.who.id,
                    hand_in.who.name,
                    hand_in.entries.into_iter().map(|entry| entry.path).collect(),
                )
            })
            .collect()
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn moodle_names_are_read_in_every_form(name in "[A-Za-zä0-9 =<.-]{0,11}[a-z]", id in 1..99999u32, file in "[a-z][a-z0-9_ ()]{0,9}\\.py", form in "(/|_/|_)") {
            let read = read(&[format!("{name}_{id}_assignsubmission_file{form}{file}")]);
            prop_assert_eq!(read, [(id.to_string(), name, vec![file])]);
        }

        #[test]
        fn canvas_names_are_read_late_or_not(name in "[a-zä][a-zä_]{0,9}[a-z]", id in 1..99999u32, late in "(_LATE)?", file in "[a-z][a-z0-9_ -]{0,9}\\.py") {
            prop_assert_eq!(read(&[format!("{name}{late}_{id}_90001_{file}")]), [(id.to_string(), name, vec![file])]);
        }

        #[test]
        fn no_file_is_ever_dropped(paths in prop::collection::btree_set("(a|ä|_1_|_assignsubmission_|file|_file1_submission1|submission_1|/|\\.\\.|\\.py|_){1,6}", 1..5)) {
            let paths: Vec<String> = paths.into_iter().map(|path| path + "x").collect();
            prop_assert_eq!(read(&paths).iter().map(|(.., files)| files.len()).sum::<usize>(), paths.len());
        }
    }
}

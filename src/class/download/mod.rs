//! Tells whose each file in a download is, whichever system it came from.

mod aplus;
mod blackboard;
mod canvas;
mod claim;
mod completing;
mod dated;
mod gradescope;
mod plain;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use self::claim::{Claim, Reading, read_all};
pub use self::dated::Dated;
use super::identity::{IdSource, Identity};
use super::moodle;
use crate::error::{Error, Result, bad_file};
use crate::files::Tree;
use crate::submission::archive::{self, Entry};
use crate::text::natural_key;
use crate::time::Time;

/// One student's, or one group's, latest attempt.
#[derive(Clone)]
pub struct HandIn {
    pub who: Identity,
    pub entries: Vec<Entry>,
    pub dated: Dated,
    /// Staff gave the time at which it was handed in.
    pub is_time_given: bool,
    /// The attempts before it that have files, the earliest first.
    pub earlier: Vec<HandIn>,
    /// Why a person must look before anything is graded.
    doubt: Option<Error>,
}

impl HandIn {
    /// This attempt as `who`'s, without the earlier ones.
    pub fn alone_as(&self, who: Identity) -> Self {
        Self {
            who,
            earlier: Vec::new(),
            entries: self.entries.clone(),
            doubt: self.doubt.clone(),
            ..*self
        }
    }

    /// The files, with their archives unpacked.
    pub fn unpack(&self) -> Result<Tree> {
        match &self.doubt {
            Some(doubt) => Err(doubt.clone()),
            None => archive::unpack(&self.entries),
        }
    }
}

/// A whole class's submissions.
pub struct Download {
    /// The name of the course system that it came from, or "plain".
    pub system: &'static str,
    pub hand_ins: Vec<HandIn>,
}

/// `wanted` are the files that students are asked for. `leave_out` is the staff's own.
/// `exercises` chooses among those of a download that holds several.
pub fn open<'a>(
    path: &Path,
    wanted: impl IntoIterator<Item = &'a str>,
    leave_out: &[&Path],
    exercises: &[String],
) -> Result<Download> {
    let entries = if path.is_dir() {
        archive::list_folder(path, leave_out)?
    } else {
        archive::list_file(path)?
    };
    let mut download = by_student(entries, &Vec::from_iter(wanted), exercises)?;
    let made = dated::made(path, leave_out);
    for hand_in in &mut download.hand_ins {
        hand_in.dated.downloaded = made;
        hand_in.earlier.iter_mut().for_each(|attempt| attempt.dated.downloaded = made);
    }
    if download.hand_ins.is_empty() {
        return Err(bad_file(
            path,
            "it holds no submissions. Name the course system's download, or a folder with a file or folder for each student",
        ));
    }
    Ok(download)
}

fn moodle_claim(entry: &Entry) -> Option<Claim> {
    let (folder, path) = moodle::Folder::of(&entry.path)?;
    Some(Claim::new(IdSource::Moodle(folder.clone()), folder.id(), &folder.label, path))
}

/// The first system whose names fit at least half of the files.
fn recognise(
    entries: &[Entry],
    exercises: &[String],
) -> Result<Option<(&'static str, Vec<Reading>)>> {
    let systems = [
        ("Moodle", read_all(entries, None, |entry| moodle_claim(entry).into())),
        ("Gradescope", gradescope::read(entries)?),
        ("A+", aplus::read(entries, exercises)?),
        ("Blackboard", blackboard::read(entries)),
        ("Canvas", canvas::read(entries)),
    ];
    Ok(systems.into_iter().find(|(_, readings)| {
        let known = readings.iter().filter(|reading| matches!(reading, Reading::Student(_)));
        let unknown = readings.iter().filter(|reading| matches!(reading, Reading::Unknown));
        known.count() >= unknown.count().max(1)
    }))
}

fn by_student(entries: Vec<Entry>, wanted: &[&str], exercises: &[String]) -> Result<Download> {
    let entries = plain::without_wrappers(entries, wanted);
    let recognised = recognise(&entries, exercises)?;
    let sign = match recognised {
        Some(_) => None,
        None => plain::sign_of_one_student(&entries, wanted),
    };
    let (system, readings) =
        recognised.unwrap_or_else(|| ("plain", read_all(&entries, None, |_| Reading::Unknown)));
    let mut by_id: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (entry, reading) in entries.iter().zip(readings) {
        let claim = match reading {
            Reading::Student(claim) => *claim,
            Reading::Unknown => plain::claim(entry),
            Reading::Skipped => continue,
        };
        by_id.entry(natural_key(&claim.who.id)).or_default().push((claim, entry));
    }
    let mut hand_ins: Vec<HandIn> = by_id.into_values().map(latest_attempt).collect();
    if let Some((id, sign)) = sign
        && let Some(hand_in) = hand_ins.iter_mut().find(|hand_in| hand_in.who.id == id)
    {
        hand_in.who.caution = Some(format!(
            "this may be one student's folder, not a class: {sign}. Name the folder above it, or use `grader check`"
        ));
    }
    Ok(Download { system, hand_ins })
}

/// `claims` are all those of one id.
fn latest_attempt(claims: Vec<(Claim, &Entry)>) -> HandIn {
    let origins: BTreeSet<String> = claims.iter().map(|(claim, _)| claim.origin.clone()).collect();
    let mut attempts: BTreeMap<_, HandIn> = BTreeMap::new();
    for (Claim { who, path, time, number, .. }, entry) in claims {
        let dated = Dated { handed_in: time, downloaded: None };
        let new = HandIn {
            who,
            entries: Vec::new(),
            dated,
            is_time_given: false,
            earlier: Vec::new(),
            doubt: None,
        };
        let attempt = attempts.entry((time.map(Time::instant), number)).or_insert(new);
        attempt.entries.extend(path.map(|path| entry.renamed(&path)));
    }
    let count = attempts.len();
    let (_, mut latest) = attempts.pop_last().expect("an id has a claim");
    latest.earlier = attempts.into_values().filter(|attempt| !attempt.entries.is_empty()).collect();
    latest.doubt = if origins.len() > 1 {
        latest.earlier.clear();
        let listed = Vec::from_iter(origins).join(", ");
        let message = format!(
            "more than one submission has this id ({listed}). Rename or remove all but one"
        );
        Some(Error::review("id-clash", message))
    } else if latest.entries.is_empty() && !latest.earlier.is_empty() {
        let message = "the latest attempt has no files, but an earlier one has. To grade that one, remove the latest attempt's receipt";
        Some(Error::review("empty-attempt", message))
    } else {
        None
    };
    latest.who.note = (count > 1).then(|| format!("the latest of {count} attempts"));
    latest
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::files::Blob;

    fn read(paths: &[String]) -> Vec<(String, String, Vec<String>)> {
        let entries = paths.iter().map(|path| Entry::of(path.clone(), Blob::of(""))).collect();
        by_student(entries, &[], &[])
            .unwrap()
            .hand_ins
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
        #![proptest_config(crate::seeded::seeded(500))]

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

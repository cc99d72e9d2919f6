//! Reads and checks `overrides.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::class::warning::WarningKind;
use crate::error::{Error, Result, bad_file};
use crate::files::{self, Blob, ReadBlob};
use crate::points::Points;
use crate::text::{decode, settings};

/// Its name in the results folder.
pub const FILE: &str = "overrides.toml";
/// Format 1 has scores alone, and names no submissions.
pub const FORMAT: u32 = 2;
const TEMPLATE: &str = "\
# The decisions of staff. They survive a regrade, and students see each reason and note.
# `grader review` writes them. By hand, add an entry like one below, without the #,
# and run `grader grade` or `grader review` again.
#
# [students.\"ID\"]
# score = 250
# reason = \"Handed in on paper\"
#
# [faults.\"KEY\"]
# cost = 0
# note = \"The handout was unclear\"
format = 2
";

/// Every decision about a class.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Overrides {
    #[serde(rename = "format")]
    _format: Option<u32>,
    /// By id.
    pub students: BTreeMap<String, Score>,
    /// By id.
    pub looked_at: BTreeMap<String, LookedAt>,
    /// By id.
    pub settled: BTreeMap<String, Settled>,
    /// By the fault's key.
    pub faults: BTreeMap<String, Cost>,
}

/// A score that takes the place of the grader's.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Score {
    pub score: Points,
    pub reason: String,
    /// The submission that it holds for. Without one, it holds for any.
    pub submission: Option<String>,
}

/// Somebody has looked at a student.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LookedAt {
    pub submission: Option<String>,
}

/// Warnings about a student that somebody has dealt with.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settled {
    pub warnings: Vec<WarningKind>,
    /// The score that the student had then. With another score, the warnings come back.
    pub score: Option<Points>,
}

/// What a fault costs everyone who has it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cost {
    pub cost: Points,
    pub note: String,
}

/// The text of a folder's file. One with examples is written if there is none.
pub fn read_source(folder: &Path) -> Result<String> {
    let path = folder.join(FILE);
    if !path.exists() {
        files::replace(&path, TEMPLATE)?;
    }
    Blob::at(path).text()
}

/// Ids are compared in the form that a download's names are given.
fn with_usual_keys<T>(entries: BTreeMap<String, T>) -> BTreeMap<String, T> {
    entries.into_iter().map(|(id, entry)| (decode::name(id.as_bytes()), entry)).collect()
}

impl Overrides {
    /// The decisions of a results folder.
    pub fn of_folder(folder: &Path, max_score: Points) -> Result<Self> {
        Self::parse(&read_source(folder)?, &folder.join(FILE), max_score)
    }

    /// `path` is for the messages.
    pub fn parse(source: &str, path: &Path, max_score: Points) -> Result<Self> {
        // A newer format may have keys that we do not know: say that, not "unknown key".
        let table = source.parse::<toml::Table>().unwrap_or_default();
        if let Some(format) = table.get("format").and_then(toml::Value::as_integer)
            && !(1..=FORMAT.into()).contains(&format)
        {
            return Err(bad_file(
                path,
                format!(
                    "it is in format {format}, and this grader reads formats 1 to {FORMAT}. Install a newer grader"
                ),
            ));
        }
        let read: Self =
            settings::parse(&path.display().to_string(), source).map_err(Error::Usage)?;
        for (id, Score { score, reason, .. }) in &read.students {
            if *score > max_score || reason.trim().is_empty() {
                let cause = format!("{id} needs a score from 0 to {max_score}, and a reason");
                return Err(bad_file(path, cause));
            }
        }
        for (key, Cost { cost, note }) in &read.faults {
            if *cost > max_score || note.trim().is_empty() {
                let cause =
                    format!("the fault {key} needs a cost from 0 to {max_score}, and a note");
                return Err(bad_file(path, cause));
            }
        }
        Ok(Self {
            students: with_usual_keys(read.students),
            looked_at: with_usual_keys(read.looked_at),
            settled: with_usual_keys(read.settled),
            ..read
        })
    }

    /// A decision of `self` about something that `other` has none about.
    pub fn one_not_in<'a>(&'a self, other: &Self) -> Option<&'a String> {
        let score = self.students.keys().find(|id| !other.students.contains_key(*id));
        let look = self.looked_at.keys().find(|id| !other.looked_at.contains_key(*id));
        let cost = self.faults.keys().find(|key| !other.faults.contains_key(*key));
        let settled = self.settled.keys().find(|id| !other.settled.contains_key(*id));
        score.or(look).or(settled).or(cost)
    }
}

//! Reads and checks `overrides.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::adjust::{Adjustment, SignedPoints};
use super::marking::{FileLine, LineComment, Marks};
use crate::class::warning::WarningKind;
use crate::error::{Error, Result, bad_file};
use crate::files::{self, Blob, ReadBlob};
use crate::points::Points;
use crate::text::{decode, settings};
use crate::time::Time;

/// Its name in the results folder.
pub const FILE: &str = "overrides.toml";
/// Each format only adds keys to the one before it.
pub const FORMAT: u32 = 3;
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
format = 3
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
    /// By id, and then by the reason that the student reads.
    pub adjustments: BTreeMap<String, IndexMap<String, Added>>,
    /// By id. Only a round of a course has them.
    pub extensions: BTreeMap<String, Extension>,
    /// By id.
    pub marks: BTreeMap<String, Marks>,
    /// By id, and then by the line.
    pub comments: BTreeMap<String, BTreeMap<FileLine, LineComment>>,
}

/// A score that takes the place of the grader's.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Score {
    pub score: Points,
    pub reason: String,
    /// The submission that it holds for. Without one, it holds for any.
    pub submission: Option<String>,
    /// Who decided it.
    pub by: Option<String>,
    /// When it was decided.
    pub at: Option<Time>,
}

/// Somebody has looked at a student.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LookedAt {
    pub submission: Option<String>,
    /// Who decided it.
    pub by: Option<String>,
    /// When it was decided.
    pub at: Option<Time>,
}

/// Warnings about a student that somebody has dealt with.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settled {
    pub warnings: Vec<WarningKind>,
    /// The score that the student had then. With another score, the warnings come back.
    pub score: Option<Points>,
    /// Who decided it.
    pub by: Option<String>,
    /// When it was decided.
    pub at: Option<Time>,
}

/// What a fault costs everyone who has it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cost {
    pub cost: Points,
    pub note: String,
    /// Who decided it.
    pub by: Option<String>,
    /// When it was decided.
    pub at: Option<Time>,
}

/// Points that are added to a student's score, whichever submission it is for.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Added {
    pub points: SignedPoints,
    /// Who decided it.
    pub by: Option<String>,
    /// When it was decided.
    pub at: Option<Time>,
}

/// A student's own deadline.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extension {
    pub until: Time,
    /// Who decided it.
    pub by: Option<String>,
    /// When it was decided.
    pub at: Option<Time>,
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
        settings::check_format(source, FORMAT).map_err(|cause| bad_file(path, cause))?;
        let read: Self =
            settings::parse(&path.display().to_string(), source).map_err(Error::Usage)?;
        for (id, Score { score, reason, .. }) in &read.students {
            if *score > max_score || reason.trim().is_empty() {
                let cause = format!("{id} needs a score from 0 to {max_score}, and a reason");
                return Err(bad_file(path, cause));
            }
        }
        for (key, Cost { cost, note, .. }) in &read.faults {
            if *cost > max_score || note.trim().is_empty() {
                let cause =
                    format!("the fault {key} needs a cost from 0 to {max_score}, and a note");
                return Err(bad_file(path, cause));
            }
        }
        for (id, reasons) in &read.adjustments {
            if reasons.keys().any(|reason| reason.trim().is_empty()) {
                return Err(bad_file(path, format!("an adjustment of {id} needs a reason")));
            }
        }
        for (id, comments) in &read.comments {
            for (place, LineComment { text, cost, .. }) in comments {
                if *cost > max_score || text.trim().is_empty() {
                    let cause = format!(
                        "the comment on {place} of {id} needs a text, and a cost from 0 to {max_score}"
                    );
                    return Err(bad_file(path, cause));
                }
            }
        }
        Ok(Self {
            marks: with_usual_keys(read.marks),
            comments: with_usual_keys(read.comments),
            adjustments: with_usual_keys(read.adjustments),
            extensions: with_usual_keys(read.extensions),
            students: with_usual_keys(read.students),
            looked_at: with_usual_keys(read.looked_at),
            settled: with_usual_keys(read.settled),
            ..read
        })
    }

    /// The points that staff have added to or taken from the student with this id.
    pub fn adjustments_of(&self, id: &str) -> Vec<Adjustment> {
        let entries = self.adjustments.get(id).into_iter().flatten();
        entries
            .map(|(reason, added)| Adjustment { points: added.points, reason: reason.clone() })
            .collect()
    }

    /// A decision of `self` about something that `other` has none about.
    pub fn one_not_in<'a>(&'a self, other: &Self) -> Option<&'a String> {
        let score = self.students.keys().find(|id| !other.students.contains_key(*id));
        let look = self.looked_at.keys().find(|id| !other.looked_at.contains_key(*id));
        let cost = self.faults.keys().find(|key| !other.faults.contains_key(*key));
        let settled = self.settled.keys().find(|id| !other.settled.contains_key(*id));
        let added = self.adjustments.keys().find(|id| !other.adjustments.contains_key(*id));
        let marks = self.marks.keys().find(|id| !other.marks.contains_key(*id));
        let comments = self.comments.keys().find(|id| !other.comments.contains_key(*id));
        score.or(marks).or(comments).or(added).or(look).or(settled).or(cost)
    }
}

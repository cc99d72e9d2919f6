//! Scores that staff set by hand, in the results folder's `overrides.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::files::{self, Blob};
use crate::points::Points;
use crate::result::{Graded, Overridden, Status};
use crate::text::settings;

const FILE: &str = "overrides.toml";
const TEMPLATE: &str = "\
# Scores set by hand. They survive a regrade, and the student sees the reason.
# Add an entry like the one below, without the #, and run the same command again.
format = 1

# [students.\"ID\"]
# score = 250
# reason = \"Handed in on paper\"
";

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Overrides {
    format: Option<u32>,
    pub students: BTreeMap<String, Override>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Override {
    pub score: Points,
    pub reason: String,
}

impl Overrides {
    /// Writes an example if the folder has no such file.
    pub fn of_folder(folder: &Path, max_score: Points) -> Result<Self> {
        let path = folder.join(FILE);
        if !path.exists() {
            files::replace(&path, TEMPLATE)?;
        }
        let mut overrides: Self =
            settings::parse(&path.display().to_string(), &Blob::Disk(path.clone()).text()?)
                .map_err(Error::Usage)?;
        if let Some(format) = overrides.format.filter(|&format| format != 1) {
            return Err(Error::bad_file(
                &path,
                format!(
                    "it is in format {format}, and this grader reads format 1. Install a newer grader"
                ),
            ));
        }
        for (id, Override { score, reason }) in &overrides.students {
            if *score > max_score || reason.trim().is_empty() {
                return Err(Error::bad_file(
                    &path,
                    format!("{id} needs a score from 0 to {max_score}, and a reason"),
                ));
            }
        }
        overrides.students = overrides
            .students
            .into_iter()
            .map(|(id, entry)| (crate::text::decode::name(id.as_bytes()), entry))
            .collect();
        Ok(overrides)
    }

    pub fn apply(&self, id: &str, result: Graded) -> Graded {
        let Some(Override { score, reason }) = self.students.get(id) else { return result };
        let overridden = Some(Overridden { reason: reason.clone(), automatic_score: result.score });
        Graded {
            status: Status::Graded,
            score: Some(*score),
            pass_mark_reached: *score >= result.pass_mark,
            error: None,
            overridden,
            ..result
        }
    }

    /// Whether a student's reports already show what this file says of them.
    pub fn is_shown(&self, student: &super::results::Student) -> bool {
        let wanted = self.students.get(&student.id).map(|entry| (Some(entry.score), &entry.reason));
        wanted == student.overridden.as_ref().map(|shown| (student.score, &shown.reason))
    }
}

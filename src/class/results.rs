//! `results.json`. The doc comments are the JSON Schema's.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::overrides::Adjustment;
use crate::points::Points;
use crate::result::{Chosen, Overridden, Problem, Repriced, Status};
use crate::run::Isolation;

/// The format of `results.json`.
pub const FORMAT: u32 = 1;

/// The results of a class. Readers must accept new fields.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Results {
    pub format: u32,
    pub assignment: String,
    pub title: String,
    pub max_score: Points,
    pub pass_mark: Points,
    pub grader_version: String,
    /// A hash of the cases, the scoring and the options that change results.
    pub grading: String,
    pub students: Vec<Student>,
    /// The commonest first.
    pub faults: Vec<ListedFault>,
    /// Sets of students whose programs differ only in comments and white space.
    pub copies: Vec<Vec<String>>,
    /// What staff should know before they upload, that is no one student's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// One student, or one group that handed in together.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Student {
    /// The course system's identifier, or else the entry's name without its extension.
    pub id: String,
    pub name: String,
    pub status: Status,
    /// Null unless the status is `graded`.
    pub score: Option<Points>,
    pub max_score: Points,
    pub pass_mark_reached: bool,
    pub program: Option<Chosen>,
    pub isolation: Isolation,
    /// A hash of the files that were handed in.
    pub submission: Option<String>,
    /// The student's whole result, relative to the results folder.
    pub details: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Problem>,
    #[serde(default, rename = "override", skip_serializing_if = "Option::is_none")]
    pub overridden: Option<Overridden>,
    /// The student's faults whose cost staff changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repriced: Vec<Repriced>,
    /// The points that staff added or took. `score` has them, and may pass `max_score` by them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub adjustments: Vec<Adjustment>,
    /// The download or the grade sheet says that it was handed in late.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// There was no submission, though staff may have given a score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub handed_in_nothing: bool,
    /// Staff marked this submission as looked at.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub looked_at: bool,
    /// What a person must settle, such as a score that is not on the grade sheet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// One cause of lost points, and who has it.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListedFault {
    /// For people. It may change.
    pub message: String,
    pub students: Vec<String>,
    /// The broken behaviours or the slip that it stands for, as `overrides.toml` names them.
    #[serde(default)]
    pub keys: Vec<String>,
    /// What it costs all of them together, without what it only kept the cases from reaching.
    #[serde(default)]
    pub cost: Points,
}

impl Student {
    /// What staff should know of the row, in a line.
    pub fn remark(&self) -> String {
        let mut remarks = Vec::new();
        if let Some(overridden) = &self.overridden {
            remarks.push(format!("override: {}", overridden.reason));
        }
        remarks.extend(self.adjustments.iter().map(Adjustment::remark));
        remarks.extend(self.error.iter().map(|error| error.message.clone()));
        remarks.extend(self.warnings.iter().cloned());
        if self.late {
            remarks.push("late".to_owned());
        }
        remarks.join("; ")
    }

    /// The name, with the id where that is something else.
    pub fn label(&self) -> String {
        label(&self.name, &self.id)
    }
}

/// A student's name, with the id where that is something else.
pub fn label(name: &str, id: &str) -> String {
    if name == id || name.is_empty() { id.to_owned() } else { format!("{name} ({id})") }
}

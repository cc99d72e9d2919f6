//! `results.json`. The doc comments are the JSON Schema's.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::points::Points;
use crate::result::{Chosen, Overridden, Problem, Status};
use crate::run::Isolation;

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
    pub faults: Vec<Fault>,
    /// Sets of students whose programs differ only in comments and white space.
    pub copies: Vec<Vec<String>>,
}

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
    /// Why the score is an earlier run's, or is not on the grade sheet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Fault {
    /// As one of the students was told it.
    pub message: String,
    pub students: Vec<String>,
}

impl Student {
    /// What staff should know of the row, in a line.
    pub fn remark(&self) -> String {
        let overridden =
            self.overridden.iter().map(|overridden| format!("override: {}", overridden.reason));
        let remarks = overridden
            .chain(self.error.iter().map(|error| error.message.clone()))
            .chain(self.warnings.iter().cloned());
        remarks.collect::<Vec<_>>().join("; ")
    }
}

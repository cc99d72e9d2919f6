//! Marking by hand: the criteria that a submission meets, and comments on its lines.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::class::MESSAGES;
use crate::points::Points;
use crate::result::{Graded, GroupResult, Problem, Status};
use crate::text::catalogue::say;
use crate::time::Time;

/// The criteria of one submission. One that is in neither list is still to be marked.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marks {
    /// The names of the criteria that it meets.
    #[serde(default)]
    pub met: Vec<String>,
    /// The names of the criteria that it does not meet.
    #[serde(default)]
    pub not_met: Vec<String>,
    /// The submission that they hold for. Without one, they hold for any.
    pub submission: Option<String>,
    /// Who marked it.
    pub by: Option<String>,
    /// When it was marked.
    pub at: Option<Time>,
}

/// What staff wrote about one line of a submission.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LineComment {
    /// What the student reads.
    pub text: String,
    /// The points that it takes.
    #[serde(default)]
    pub cost: Points,
    /// The line's own text, which the feedback quotes.
    #[serde(default)]
    pub source: String,
    /// The submission that it holds for. Without one, it holds for any.
    pub submission: Option<String>,
    /// Who wrote it.
    pub by: Option<String>,
    /// When it was written.
    pub at: Option<Time>,
}

/// A line of a submission, written `FILE:LINE`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct FileLine {
    /// The file's name. It is empty where a command leaves it out, which means the main file.
    pub file: String,
    /// The line's number. Counting starts at 1.
    pub line: usize,
}

impl FromStr for FileLine {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (file, line) = text.rsplit_once(':').unwrap_or(("", text));
        let line = line.parse().ok().filter(|line| *line > 0);
        let line = line.ok_or(format!("\"{text}\" is not a line. Write it like main.py:12"))?;
        Ok(Self { file: file.to_owned(), line })
    }
}

impl TryFrom<String> for FileLine {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for FileLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

impl From<FileLine> for String {
    fn from(place: FileLine) -> Self {
        place.to_string()
    }
}

/// In a class, a score is out of all the points. So there is none until every group is marked,
/// unless no mark could raise it from 0.
pub(super) fn withheld_if_unmarked(mut result: Graded) -> Graded {
    if !result.groups.iter().any(GroupResult::is_unmarked) {
        return result;
    }
    let earning = result.groups.iter().filter(|group| !group.only_deducts);
    result.max_score = earning.map(|group| group.max_score).sum();
    result.pass_mark_reached = false;
    if result.groups.iter().any(|group| group.takes_all) {
        return result;
    }
    let status = Status::AwaitsMarking;
    let why = Problem { kind: status.to_string(), message: say!(result.lang, "awaits-marking") };
    Graded { status, score: None, error: Some(why), ..result }
}

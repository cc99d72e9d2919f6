//! The one result that every report is drawn from. The doc comments are the JSON Schema's.

mod cause;
mod marking;
pub mod outcome;
pub mod slip;
pub mod symptom;
mod turn;
mod verdict;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::marking::{Comment, CriterionResult};
use self::outcome::{Difference, Location, Measured, Position, Turn, Typed, Verdict};
use crate::error::Error;
use crate::plan::Plan;
use crate::points::Points;
use crate::prelude::*;
use crate::run::Isolation;
use crate::text::catalogue::Lang;

/// The version of the JSON.
pub const FORMAT: u32 = 1;

/// Whether there is a score, and if not, whose turn it is.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Graded,
    NeedsReview,
    Missing,
    Error,
    /// Staff have yet to mark a group by hand.
    AwaitsMarking,
}

/// The result of one program. Readers must accept new fields and new verdicts.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Graded {
    pub format: u32,
    pub assignment: String,
    pub title: String,
    /// The language of the messages.
    pub lang: Lang,
    pub status: Status,
    /// What the groups earn, less `deductions` and the comments' costs. Null unless the status is `graded`.
    pub score: Option<Points>,
    /// While there is a score, it leaves out the groups that staff have not marked.
    pub max_score: Points,
    pub pass_mark: Points,
    pub pass_mark_reached: bool,
    /// What slips of wording cost.
    pub deductions: Points,
    /// Only some of the cases were asked for, and the score counts those alone.
    pub partial: bool,
    pub groups: Vec<GroupResult>,
    pub cases: Vec<CaseResult>,
    pub findings: Vec<Finding>,
    pub program: Option<Chosen>,
    pub isolation: Isolation,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Problem>,
    /// Staff set the score by hand.
    #[serde(default, rename = "override", skip_serializing_if = "Option::is_none")]
    pub overridden: Option<Overridden>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repriced: Vec<Repriced>,
    /// What staff wrote about lines of the program.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Comment>,
    /// What the student should know that is no fault, such as a file that staff's own replaced.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// Why there is no score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    pub kind: String,
    pub message: String,
}

/// Why staff set the score by hand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Overridden {
    pub reason: String,
    /// What the grader gave.
    pub automatic_score: Option<Points>,
}

/// Which file was graded, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Chosen {
    pub file: String,
    pub language: Option<String>,
    pub why: String,
}

/// What one group earned.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct GroupResult {
    pub name: String,
    pub title: String,
    pub score: Points,
    pub max_score: Points,
    pub hidden: bool,
    /// None of its cases failed.
    #[serde(default)]
    pub passed: bool,
    /// Only for a hidden group that lost points. Other hints are with their findings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// What staff mark by hand.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub criteria: Vec<CriterionResult>,
    /// It earns nothing: `max_score - score` is taken from what the other groups earn.
    #[serde(default, skip_serializing_if = "core::ops::Not::not")]
    pub only_deducts: bool,
    /// It must pass and did not, so the score is 0.
    #[serde(default, skip_serializing_if = "core::ops::Not::not")]
    pub takes_all: bool,
}

/// What became of one case.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CaseResult {
    pub name: String,
    pub group: String,
    pub verdict: Verdict,
    /// Students are not shown the case.
    #[serde(default, skip_serializing_if = "core::ops::Not::not")]
    pub hidden: bool,
    #[serde(flatten)]
    pub measured: Option<Measured>,
    /// With `--verbose`, and for every case that a referee judged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dialogue: Vec<Turn>,
}

/// One fault, with the shortest case that shows it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub kind: Verdict,
    /// What is wrong, in a few plain words that hold for every program with the fault.
    #[serde(default)]
    pub title: String,
    /// What happened in the case that is shown, for people. It may change.
    pub message: String,
    /// The key of its first fault, which is alike in all programs that have it.
    pub signature: String,
    pub inputs: Vec<String>,
    /// The case that is shown comes first.
    pub cases: Vec<String>,
    /// It comes from hidden cases.
    pub hidden: bool,
    pub hint: Option<String>,
    /// What was printed and typed, up to the difference.
    pub dialogue: Vec<Turn>,
    /// How many turns came before `dialogue`, and are left out.
    #[serde(default)]
    pub cut_turns: usize,
    pub difference: Option<Difference>,
    pub location: Option<Location>,
    /// More from a compiler, referee or checker.
    pub details: String,
    pub stderr: String,
    pub notes: Vec<String>,
    /// Where the difference is in the output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    /// What the program was given, where `dialogue` does not show it all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub typed: Option<Typed>,
    /// The points that it cost. Before any override, the costs add up to `max_score - score`.
    #[serde(default)]
    pub cost: Points,
    /// The part of `cost` that lies in hidden groups, which students are not shown.
    #[serde(default, skip_serializing_if = "Points::is_zero")]
    pub hidden_cost: Points,
    /// What the cost is made of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<Fault>,
    /// The lines of the program that led here, the one at `location` first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trail: Vec<SourceNote>,
    /// The points that it cost in each group.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub charges: Vec<GroupCharge>,
    /// The titles of the open groups that it kept from being tested.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocked: Vec<String>,
}

/// What a finding cost in one group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GroupCharge {
    /// The group's name.
    pub group: String,
    /// The points that the group lost to the finding.
    pub points: Points,
}

/// A fault or a slip that a finding stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fault {
    /// The name under which staff decide about it, in every program that has it.
    pub key: String,
    /// What is wrong, in plain words.
    pub title: String,
    /// The group that it is charged to first. A slip has none: it is in `deductions`.
    pub group: Option<String>,
    /// The points lost for the fault itself.
    pub broke: Points,
    /// The points lost, in any group, for what the fault kept the cases from reaching.
    pub blocked: Points,
}

/// A line of the program among its neighbours, and what happened on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SourceNote {
    pub location: Location,
    pub note: String,
    pub before: Vec<String>,
    pub after: Vec<String>,
}

/// Staff changed what one fault costs, for everyone who has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Repriced {
    /// The fault's key.
    pub fault: String,
    pub note: String,
    pub automatic_cost: Points,
    pub cost: Points,
}

impl Fault {
    /// A fault of `group`, or a slip, that has no cost yet.
    pub fn new(key: &str, title: String, group: Option<&str>) -> Self {
        Self {
            key: key.to_owned(),
            title,
            group: group.map(str::to_owned),
            broke: Points::ZERO,
            blocked: Points::ZERO,
        }
    }
}

impl Graded {
    /// The result of a program that has not been judged.
    pub fn blank(plan: &Plan, lang: Lang, isolation: Isolation) -> Self {
        Self {
            title: plan.title(lang).to_owned(),
            max_score: plan.max_score(),
            pass_mark: plan.pass_mark(),
            isolation,
            ..Self::unknown(&plan.name, lang)
        }
    }

    /// The result where not even the assignment could be read.
    pub fn unknown(plan: &str, lang: Lang) -> Self {
        let (max_score, pass_mark, deductions, groups, cases, findings) = Default::default();
        Self {
            format: FORMAT,
            assignment: plan.to_owned(),
            title: plan.to_owned(),
            lang,
            status: Status::Error,
            score: None,
            max_score,
            pass_mark,
            pass_mark_reached: false,
            deductions,
            partial: false,
            groups,
            cases,
            findings,
            program: None,
            isolation: Isolation::None,
            error: None,
            overridden: None,
            repriced: Vec::new(),
            comments: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// This result, with `error` in the place of a score.
    pub fn failed(self, error: &Error) -> Self {
        let status = match error {
            Error::Missing(_) => Status::Missing,
            Error::Review { .. } => Status::NeedsReview,
            Error::Usage(_) | Error::Author(_) | Error::Fault { .. } | Error::Interrupted => {
                Status::Error
            }
        };
        Self {
            status,
            error: Some(Problem { kind: error.kind().to_owned(), message: error.to_string() }),
            ..self
        }
    }

    /// Whether every case passed, with no slip.
    pub fn all_passed(&self) -> bool {
        self.status == Status::Graded
            && self.cases.iter().all(|case| case.verdict == Verdict::Passed)
    }

    /// Hidden detail is removed here, once, before any renderer sees it.
    pub fn for_student(mut self) -> Self {
        self.cases.retain(|case| {
            !case.hidden
                && !self.groups.iter().any(|group| group.hidden && group.name == case.group)
        });
        self.findings.retain(|finding| !finding.hidden);
        if self.groups.iter().any(|group| group.hidden) {
            for finding in &mut self.findings {
                finding.cost = finding.cost.minus(core::mem::take(&mut finding.hidden_cost));
                finding.faults.clear();
                finding.charges.retain(|charge| {
                    self.groups.iter().any(|group| !group.hidden && group.name == charge.group)
                });
            }
        }
        self
    }
}

impl core::fmt::Display for Status {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.write_str(&crate::text::json_name(self))
    }
}

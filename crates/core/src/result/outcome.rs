//! What became of one case. It holds facts and no sentences, so it can be stored and retold in
//! any language.

use alloc::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use super::cause::{Activity, Cause, TypedValue};
pub use super::slip::Slip;
pub use super::turn::{CaseLine, Difference, Turn};
pub use super::verdict::Verdict;
use crate::prelude::*;
pub use crate::run::Location;
use crate::run::{Refusal, Run};

/// All that is known of one case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    /// The first thing that went wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Box<Failure>>,
    /// The differences of presentation that are forgiven.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub slips: Vec<Slip>,
    /// The share of its weight that the case earns although it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub credit: Option<f64>,
    /// The case earns nothing and costs nothing, as a test that is skipped.
    #[serde(skip_serializing_if = "core::ops::Not::not")]
    pub is_void: bool,
    /// The whole dialogue, where it was asked for or cannot be had again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dialogue: Vec<Turn>,
    /// Only for a batch case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measured: Option<Measured>,
    /// The behaviours that a referee or a checker found right.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub held: BTreeSet<String>,
    /// Those for which it rejected.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub broken: BTreeSet<String>,
}

/// What a run used.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Measured {
    pub cpu_seconds: f64,
    pub peak_memory_mb: f64,
}

/// Where the first wrong character is in the whole output. Counting starts at 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Position {
    pub line: u64,
    pub column: u64,
    /// How many lines the program printed after that one. They were not compared.
    pub lines_after: u64,
}

/// What the program was given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Typed {
    /// The first lines.
    pub lines: Vec<String>,
    /// How many there were.
    pub total: u64,
}

/// What is wrong with the line break at the very end of the output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LastBreak {
    Missing,
    Extra,
}

/// How a case failed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    /// What the program was doing.
    pub during: Activity,
    /// What went wrong.
    pub cause: Cause,
    /// The dialogue up to the difference.
    pub before: Vec<Turn>,
    pub difference: Option<Difference>,
    /// For a batch, the line of the output where the difference is.
    pub line: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    /// Where `before` does not show all that was typed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub typed: Option<Typed>,
    /// It came in the case's last step, which is what the case is about.
    pub reached_subject: bool,
    pub location: Option<Location>,
    pub stderr: String,
    pub refusals: Vec<Refusal>,
}

impl Failure {
    /// With nothing known but its cause.
    pub fn new(cause: Cause) -> Self {
        Self {
            during: Activity::Running,
            cause,
            before: Vec::new(),
            difference: None,
            line: None,
            position: None,
            typed: None,
            reached_subject: true,
            location: None,
            stderr: String::new(),
            refusals: Vec::new(),
        }
    }

    /// A failure of a call, a test or a command, with nothing known but its cause.
    pub fn during(during: Activity, cause: Cause) -> Self {
        Self { during, ..Self::new(cause) }
    }

    /// With what `run` wrote to standard error, and what the sandbox refused it.
    pub fn in_run(cause: Cause, run: &Run) -> Self {
        Self::new(cause).seen_in(run)
    }

    /// This failure, with what `run` wrote to standard error and what the sandbox refused it.
    pub fn seen_in(mut self, run: &Run) -> Self {
        self.stderr = run.own_stderr().to_owned();
        self.refusals = run.refusals.iter().cloned().collect();
        self
    }

    /// Whether the run was cut short, and did not only end with another code than it should.
    pub fn is_crash_or_limit(&self) -> bool {
        matches!(self.cause, Cause::Crashed(_) | Cause::Signalled(_) | Cause::Exceeded(_))
    }

    /// The prompt and the answer to which it is the very first reaction.
    pub fn reaction_to(&self) -> Option<(&str, &str)> {
        match &self.before[..] {
            [.., asked, reply] if reply.output.trim().is_empty() => {
                Some((crate::text::last_line(&asked.output), asked.input.as_deref()?))
            }
            _ => None,
        }
    }

    /// Its first reaction to an input was to print that input, where other text should come.
    pub fn is_echo(&self) -> bool {
        let (Some((_, answer)), Some(Difference { expected, actual })) =
            (self.reaction_to(), &self.difference)
        else {
            return false;
        };
        matches!(self.cause, Cause::WrongText | Cause::ExtraLine)
            && actual.trim() == answer
            && (expected.is_empty() || expected.contains(char::is_alphabetic))
            && !actual.trim().eq_ignore_ascii_case(expected.trim())
    }

    /// Drops what came after the reaction to input number `turn`.
    fn end_at_turn(&mut self, turn: usize) {
        if let Some(last) = self.before.get_mut(turn) {
            last.input = None;
            self.before.truncate(turn + 1);
        }
    }

    /// Set if the only difference is a line break at the very end.
    pub fn last_break(&self) -> Option<LastBreak> {
        let Difference { expected, actual } = self.difference.as_ref()?;
        if self.position?.lines_after > 0 {
            None
        } else if expected.strip_suffix('\n') == Some(actual) && !actual.is_empty() {
            Some(LastBreak::Missing)
        } else {
            (actual.strip_suffix('\n') == Some(expected)).then_some(LastBreak::Extra)
        }
    }

    /// What was typed before the difference.
    pub fn inputs(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.before.iter().filter_map(|turn| turn.input.as_deref())
    }
}

impl Outcome {
    /// A clean pass, unless there is a failure.
    pub fn of(failure: Option<Failure>) -> Self {
        Self { failure: failure.map(Box::new), ..Default::default() }
    }

    /// Takes in the `behaviours.txt` that a referee or a checker left, after its failure is set.
    pub fn note_behaviours(&mut self, text: &str) {
        for line in text.lines() {
            let (word, rest) = line.trim().split_once(' ').unwrap_or_default();
            match word {
                "held" => drop(self.held.insert(rest.to_owned())),
                "broken" => drop(self.broken.insert(rest.to_owned())),
                "slip" => self.slips.push(Slip::named(rest)),
                "turn" => {
                    if let (Some(failure), Ok(turn)) = (&mut self.failure, rest.parse::<usize>()) {
                        failure.end_at_turn(turn);
                    }
                }
                _ => {}
            }
        }
    }

    /// What became of the case, in a word.
    pub fn verdict(&self) -> Verdict {
        match &self.failure {
            Some(failure) => failure.cause.verdict(),
            None if self.slips.is_empty() => Verdict::Passed,
            None => Verdict::Wording,
        }
    }
}

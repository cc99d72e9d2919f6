//! Records a program's side of a dialogue. While it runs, we only type the next answer when it
//! waits, and stop when the answers run out. The judge reads the record afterwards.

mod expectation;
mod pause;
mod typist;

use serde::{Deserialize, Serialize};

pub use self::expectation::Expectation;
pub use self::typist::{Delivery, Keep, Typist};
use crate::prelude::*;
use crate::result::outcome::{Activity, Cause, Difference, Failure, Outcome, Turn};
use crate::run::{Limit, Refusal};

/// What running one case gave.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Recorded {
    /// The run alone tells the outcome. That holds for every dialogue that came to the letter.
    Settled(Outcome),
    /// A dialogue that differs from its case. What that means depends on the other cases' runs.
    Dialogue(Box<RecordedRun>),
}

/// All that a program did in one dialogue.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RecordedRun {
    /// What the program printed before each answer, and after the last.
    pub turns: Vec<Turn>,
    /// Output reached us exactly when the program printed it.
    pub is_ordered: bool,
    /// The program's input was closed after the last of the turns.
    pub is_closed: bool,
    /// What the program did after its last output.
    pub end: RunEnd,
    /// The first place where the output is not the case's to the letter.
    pub mismatch: Option<Mismatch>,
    /// What is wrong beside the text: the exit code, standard error or a file.
    pub aftermath: Option<Failure>,
    /// What the program wrote to standard error.
    pub stderr: String,
    /// The last line of that, if the program asked to end with it.
    pub exit_message: Option<String>,
    /// What the sandbox refused the program.
    pub refusals: Vec<Refusal>,
    /// Whether the outcome is to have the whole dialogue.
    pub keep: Keep,
}

/// Where output first differs from a case's text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mismatch {
    /// Where the line starts in all the output.
    pub at: usize,
    /// The expected line and the printed one.
    pub difference: Option<Difference>,
}

/// What a program did after the last output that was heard.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RunEnd {
    /// It waited for input.
    Waited,
    /// It waited, and ended when it was given an empty line.
    WaitedForEnter,
    /// It ended by itself.
    Ended,
    /// It crashed or hit a limit.
    Failed(Box<Failure>),
}

impl Recorded {
    /// A case that failed for this `cause` alone.
    pub fn failed(cause: Cause) -> Self {
        Self::Settled(Outcome::of(Some(Failure::new(cause))))
    }

    /// The failure that is known before any judging: a crash, a limit, or a settled case's.
    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Settled(outcome) => outcome.failure.as_deref(),
            Self::Dialogue(run) => match &run.end {
                RunEnd::Failed(failure) => Some(failure),
                RunEnd::Waited | RunEnd::WaitedForEnter | RunEnd::Ended => None,
            },
        }
    }

    /// The cause of that [`failure`](Self::failure).
    pub fn cause(&self) -> Option<&Cause> {
        self.failure().map(|failure| &failure.cause)
    }

    /// Whether the run was all that its case asks for, to the letter.
    pub fn is_flawless(&self) -> bool {
        matches!(self, Self::Settled(outcome) if outcome.failure.is_none() && outcome.slips.is_empty())
    }

    /// The limit that ended a run of this case's own. One run of a suite or of a file of calls
    /// may fail many cases as it loads, and a test that hangs costs only itself.
    pub fn limit(&self) -> Option<Limit> {
        match self.failure()? {
            Failure { during: Activity::Loading | Activity::Test(_), .. } => None,
            Failure { cause: Cause::Exceeded(limit), .. } => Some(*limit),
            _ => None,
        }
    }

    /// Adds a `failure` that shows after the run, unless the case has failed already.
    pub fn fail_afterwards(&mut self, failure: Failure) {
        match self {
            Self::Settled(outcome) => drop(outcome.failure.get_or_insert(Box::new(failure))),
            Self::Dialogue(run) => drop(run.aftermath.get_or_insert(failure)),
        }
    }
}

impl RecordedRun {
    /// The answers that the program was given.
    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        self.turns.iter().filter_map(|turn| turn.input.as_deref())
    }
}

//! What became of one case. It holds facts and no sentences, so it can be stored and retold in
//! any language.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::assignment::Case;
use crate::run::{Limit, Refusal, Run};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    Wording,
    WrongOutput,
    WantsMoreInput,
    EndedEarly,
    Crashed,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    BuildFailed,
    NotRun,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Box<Failure>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub slips: Vec<Slip>,
    /// The whole dialogue, where it was asked for or cannot be had again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dialogue: Vec<Turn>,
    /// Only for a batch case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measured: Option<Measured>,
}

/// A case, with what became of it.
#[derive(Clone, Copy)]
pub struct Judged<'a> {
    pub case: &'a Case,
    pub outcome: &'a Outcome,
}

/// What a run used.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Measured {
    pub cpu_seconds: f64,
    pub peak_memory_mb: f64,
}

/// What the program printed, and what it was then given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Turn {
    pub output: String,
    pub input: Option<String>,
}

/// A fixed message that came out nearly right.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slip {
    pub expected: String,
    pub actual: String,
    /// How many inputs came before it.
    pub step: usize,
}

/// The line that should have come, and the one that did. An empty side is nothing at all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    pub expected: String,
    pub actual: String,
}

/// A line of the student's own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    pub file: String,
    pub line: usize,
    pub source: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub cause: Cause,
    /// The dialogue up to the difference.
    pub before: Vec<Turn>,
    pub difference: Option<Difference>,
    /// For a batch, the line of the output where the difference is.
    pub line: Option<u64>,
    /// It came in the case's last step, which is what the case is about.
    pub reached_subject: bool,
    pub location: Option<Location>,
    pub stderr: String,
    pub refusals: Vec<Refusal>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    WrongText,
    /// It went straight on to the line after the expected one.
    LeftOut,
    /// It waited for input before it had printed all that it should.
    WaitsEarly,
    /// It took an input and, without a word, waited for another.
    ReadsOn,
    /// It waited for input where it should have ended.
    WantsMore,
    EndedEarly,
    PrintedNothing,
    /// With the runtime's own message.
    Crashed(String),
    Signalled(i32),
    ExitCode {
        expected: i32,
        actual: i32,
    },
    Exceeded(Limit),
    /// With the compiler's or the interpreter's own message.
    BuildFailed(String),
    /// A referee or checker said no, for this reason.
    Rejected(String),
    /// The program and the referee each waited for the other.
    Deadlock,
    FileMissing(String),
    FileDiffers(String),
    NotRun,
}

impl Cause {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::WrongText
            | Self::LeftOut
            | Self::WaitsEarly
            | Self::Rejected(_)
            | Self::FileMissing(_)
            | Self::FileDiffers(_) => Verdict::WrongOutput,
            Self::ReadsOn | Self::WantsMore | Self::Deadlock => Verdict::WantsMoreInput,
            Self::EndedEarly | Self::PrintedNothing => Verdict::EndedEarly,
            Self::Crashed(_)
            | Self::Signalled(_)
            | Self::ExitCode { expected: 0, .. }
            | Self::Exceeded(Limit::Processes) => Verdict::Crashed,
            Self::ExitCode { .. } => Verdict::WrongOutput,
            Self::Exceeded(Limit::Cpu | Limit::Wall) => Verdict::TimeLimit,
            Self::Exceeded(Limit::Memory) => Verdict::MemoryLimit,
            Self::Exceeded(Limit::Output | Limit::Disk) => Verdict::OutputLimit,
            Self::BuildFailed(_) => Verdict::BuildFailed,
            Self::NotRun => Verdict::NotRun,
        }
    }
}

impl Failure {
    pub fn new(cause: Cause) -> Self {
        let (before, difference, line, location, stderr, refusals) = Default::default();
        Self { cause, before, difference, line, reached_subject: true, location, stderr, refusals }
    }

    pub fn in_run(cause: Cause, run: &Run) -> Self {
        let stderr =
            run.stderr.split(crate::language::BACKTRACE).next().unwrap_or_default().to_owned();
        Self { stderr, refusals: run.refusals.iter().cloned().collect(), ..Self::new(cause) }
    }

    /// With what `run` wrote to standard error, and what the sandbox refused it.
    pub fn seen_in(self, run: &Run) -> Self {
        let Self { stderr, refusals, .. } = Self::in_run(Cause::WrongText, run);
        Self { stderr, refusals, ..self }
    }

    /// Its first reaction to an input was to print that input, where other text should come.
    pub fn is_echo(&self) -> bool {
        let ([.., asked, reply], Some(Difference { expected, actual })) =
            (&self.before[..], &self.difference)
        else {
            return false;
        };
        let is_input = |text: &str| asked.input.as_deref() == Some(text.trim());
        self.cause == Cause::WrongText
            && reply.output.trim().is_empty()
            && is_input(actual)
            && expected.contains(char::is_alphabetic)
            && !actual.trim().eq_ignore_ascii_case(expected.trim())
    }

    pub fn inputs(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.before.iter().filter_map(|turn| turn.input.as_deref())
    }
}

impl Outcome {
    pub fn of(failure: Option<Failure>) -> Self {
        Self { failure: failure.map(Box::new), ..Default::default() }
    }

    pub fn verdict(&self) -> Verdict {
        match &self.failure {
            Some(failure) => failure.cause.verdict(),
            None if self.slips.is_empty() => Verdict::Passed,
            None => Verdict::Wording,
        }
    }
}

impl Verdict {
    pub fn name(self) -> String {
        crate::text::json_name(self)
    }

    pub fn keeps_points(self) -> bool {
        matches!(self, Self::Passed | Self::Wording)
    }
}

/// A line of a dialogue.
pub enum CaseLine<'a> {
    Output(&'a str),
    Input(&'a str),
}

impl Turn {
    pub fn lines(turns: &[Self]) -> impl Iterator<Item = CaseLine<'_>> {
        turns.iter().flat_map(|turn| {
            let output =
                turn.output.trim_end_matches(' ').split_terminator('\n').map(CaseLine::Output);
            output.chain(turn.input.iter().flat_map(|input| input.split('\n')).map(CaseLine::Input))
        })
    }
}

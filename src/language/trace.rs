//! What a traced program did, step by step.
//!
//! A tracer writes records to standard output in the place of the program's text. A record lies
//! between the bytes 1E and 1D, and 1F separates its fields, of which the last may be left out:
//!
//! 1. the kind, as [`StepKind::read`] spells it;
//! 2. `file:line`, and the same for its callers, a line each;
//! 3. the text that was printed or read, the condition, or what was set as `name=value` lines;
//! 4. the variables that the statement saw, as `name=value` lines;
//! 5. the first and the last line of the whole statement, and then of the branch that it skipped.
//!
//! The program can forge records, so they are as little trusted as its output.

mod code;
mod dialects;
mod probes;

use std::collections::HashMap;
use std::ops::RangeInclusive;

pub use self::dialects::Dialect;
use super::crash::Frame;

/// The byte that ends a record.
pub const RECORD_END: u8 = 0x1d;

/// What happened in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepKind {
    Printed,
    /// With no text, the input had ended.
    Read,
    /// The program read up to the end of the input.
    ReadAll,
    Decided(bool),
    /// A loop began a round, since its condition held or since it has none.
    Round,
    /// A loop over items began a round, and set its variable.
    Lap,
    /// A loop over items had no more.
    Exhausted,
    /// One of several branches was chosen by a value.
    Chose,
    /// A statement began. Its later records have seen what this one has.
    Began,
    /// A variable got a value or was changed, or a function returned a value.
    Set,
    /// A variable got a value from the input.
    Typed,
    /// A function's parameters got their values.
    Passed,
    /// A statement ran that is likely a mistake, whatever the exercise is.
    Doubtful(Doubt),
    Raised,
    /// The program ran for so long that from here on only printing and reading are told.
    Busy,
    Ended,
}

/// The classic mistakes that a tracer knows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// `answer == "a" or "A"`
    AlwaysTrue,
    /// `answer.lower`
    NotCalled,
    /// `answer.lower()`, as a statement.
    ResultIgnored,
    /// A text is compared with a number.
    TextAndNumber,
    /// `==` compares where two texts are, and not what they say.
    SameObject,
    /// `if (choice = 1)`
    Assigns,
    /// `if (done);`
    EmptyBody,
    /// `pass`
    DoesNothing,
}

impl Doubt {
    const ALL: [Self; 8] = [
        Self::AlwaysTrue,
        Self::NotCalled,
        Self::ResultIgnored,
        Self::TextAndNumber,
        Self::SameObject,
        Self::Assigns,
        Self::EmptyBody,
        Self::DoesNothing,
    ];

    /// The doubt's kind in a record.
    fn name(self) -> &'static str {
        match self {
            Self::AlwaysTrue => "always-true",
            Self::NotCalled => "not-called",
            Self::ResultIgnored => "result-ignored",
            Self::TextAndNumber => "text-and-number",
            Self::SameObject => "same-object",
            Self::Assigns => "assigns",
            Self::EmptyBody => "empty-body",
            Self::DoesNothing => "idle",
        }
    }
}

/// A variable's value as its language writes it. A function's name has `()` after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variable<'a> {
    pub name: &'a str,
    /// Empty if it cannot be shown.
    pub text: &'a str,
}

/// One record of a trace.
#[derive(Clone, Debug)]
pub struct TracedStep<'a> {
    pub event: StepKind,
    /// The innermost first.
    pub stack: Vec<Frame<'a>>,
    pub text: &'a str,
    pub seen: Vec<Variable<'a>>,
    /// The lines of a decision's or a loop's whole statement.
    pub extent: RangeInclusive<usize>,
    /// The lines of the branch that a decision did not take.
    pub skipped: RangeInclusive<usize>,
}

impl StepKind {
    fn read(kind: &str) -> Option<Self> {
        Some(match kind {
            "printed" => Self::Printed,
            "read" => Self::Read,
            "read-all" => Self::ReadAll,
            "true" => Self::Decided(true),
            "false" => Self::Decided(false),
            "round" => Self::Round,
            "set" => Self::Set,
            "lap" => Self::Lap,
            "exhausted" => Self::Exhausted,
            "chose" => Self::Chose,
            "began" => Self::Began,
            "typed" => Self::Typed,
            "passed" => Self::Passed,
            "raised" => Self::Raised,
            "busy" => Self::Busy,
            "ended" => Self::Ended,
            _ => Self::Doubtful(Doubt::ALL.into_iter().find(|doubt| doubt.name() == kind)?),
        })
    }
}

impl<'a> Variable<'a> {
    /// The variable's name without the object that it is a field of.
    pub fn own_name(&self) -> &'a str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// Whether the two can be one variable with one value.
    pub fn may_be(&self, other: &Variable) -> bool {
        let is_unknown = self.text.is_empty() || other.text.is_empty();
        self.own_name() == other.own_name() && (is_unknown || self.text == other.text)
    }
}

impl<'a> TracedStep<'a> {
    /// The steps of a run's records. Each has seen what its statement saw when it began.
    pub fn read_all(records: &'a [String]) -> Vec<Self> {
        let mut steps = Vec::new();
        let mut seen_at: HashMap<_, Vec<Variable>> = HashMap::new();
        let mut latest = None;
        for mut step in records.iter().filter_map(|record| Self::read(record)) {
            let place = step.place().map(|frame| (frame.file, frame.line));
            if step.event == StepKind::Began {
                latest = place;
                seen_at.insert(place, step.seen);
                continue;
            }
            // A parameter gets its value on the caller's line, and a long statement prints on a later line.
            let is_elsewhere = step.event == StepKind::Passed
                || step.event == StepKind::Printed && !seen_at.contains_key(&place);
            if let Some(seen) = seen_at.get(if is_elsewhere { &latest } else { &place }) {
                step.seen.clone_from(seen);
            }
            if let Some((file, line)) = latest.filter(|_| step.event == StepKind::Passed) {
                step.stack = vec![Frame { file, line }];
            }
            steps.push(step);
        }
        steps
    }

    /// The step of one record, with or without what came before it and its last byte.
    pub fn read(record: &'a str) -> Option<Self> {
        let record = record.rsplit_once('\x1e')?.1.trim_end_matches(char::from(RECORD_END));
        let mut fields = record.split('\x1f');
        let event = StepKind::read(fields.next()?)?;
        let mut field = || fields.next().unwrap_or_default();
        let frame = |place: &'a str| {
            let (file, line) = place.rsplit_once(':')?;
            Some(Frame { file, line: line.parse().ok()? })
        };
        let stack = field().lines().filter_map(frame).collect();
        let text = field();
        let seen = values(field());
        let mut numbers = field().split(' ').map(|number| number.parse().unwrap_or(0));
        let mut lines = || numbers.next().unwrap_or(0)..=numbers.next().unwrap_or(0);
        Some(Self { event, stack, text, seen, extent: lines(), skipped: lines() })
    }

    /// The line on which it happened.
    pub fn place(&self) -> Option<Frame<'a>> {
        self.stack.first().copied()
    }

    /// Whether the two happened on one line.
    pub fn is_on_line_of(&self, other: &TracedStep) -> bool {
        self.place() == other.place()
    }

    /// The variables that the step set.
    pub fn set(&self) -> Vec<Variable<'a>> {
        let sets = matches!(
            self.event,
            StepKind::Set | StepKind::Typed | StepKind::Passed | StepKind::Lap
        );
        if sets { values(self.text) } else { Vec::new() }
    }

    /// Whether the program could have gone another way here.
    pub fn is_decision(&self) -> bool {
        match self.event {
            StepKind::Decided(_) | StepKind::Round => !self.text.is_empty(),
            StepKind::Lap | StepKind::Exhausted | StepKind::Chose => true,
            _ => false,
        }
    }

    /// Whether the program read, or tried to.
    pub fn is_read(&self) -> bool {
        matches!(self.event, StepKind::Read | StepKind::ReadAll)
    }
}

fn values(lines: &str) -> Vec<Variable<'_>> {
    let pairs = lines.lines().filter_map(|line| line.split_once('='));
    pairs.map(|(name, text)| Variable { name, text }).collect()
}

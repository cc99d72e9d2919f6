//! What a traced program did, step by step.
//!
//! A tracer writes records to standard output in the place of the program's text. A record lies
//! between the bytes 1E and 1D, and 1F separates its fields, of which the last may be left out:
//!
//! 1. the kind, as [`Event::read`] spells it;
//! 2. `file:line`, and the same for its callers, a line each;
//! 3. the text that was printed or read, the condition, or what was set as `name=value` lines;
//! 4. the variables that the statement saw, as `name=value` lines;
//! 5. the first and the last line of the whole statement, and then of the branch that it skipped.
//!
//! The program can forge records, so they are as little trusted as its output.

use std::ops::RangeInclusive;

use super::crash::Frame;

/// The byte that ends a record.
pub const RECORD_END: u8 = 0x1d;

/// What happened in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Printed,
    /// With no text, the input had ended.
    Read,
    /// It read up to the end of the input.
    ReadAll,
    Decided(bool),
    /// A loop began a round, since its condition held or since it has none.
    Round,
    /// A variable got a value, or a function returned one.
    Set,
    /// A statement that does nothing ran.
    Idle,
    Raised,
    /// It ran for so long that from here on only printing and reading are told.
    Busy,
    Ended,
}

/// A variable's value as its language writes it. A function's name has `()` after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value<'a> {
    pub name: &'a str,
    /// Empty if it cannot be shown.
    pub text: &'a str,
}

/// One record of a trace.
#[derive(Clone, Debug)]
pub struct Step<'a> {
    pub event: Event,
    /// The innermost first.
    pub stack: Vec<Frame<'a>>,
    pub text: &'a str,
    pub seen: Vec<Value<'a>>,
    /// The lines of a decision's or a loop's whole statement.
    pub extent: RangeInclusive<usize>,
    /// The lines of the branch that a decision did not take.
    pub skipped: RangeInclusive<usize>,
}

impl Event {
    fn read(kind: &str) -> Option<Self> {
        Some(match kind {
            "printed" => Self::Printed,
            "read" => Self::Read,
            "read-all" => Self::ReadAll,
            "true" => Self::Decided(true),
            "false" => Self::Decided(false),
            "round" => Self::Round,
            "set" => Self::Set,
            "idle" => Self::Idle,
            "raised" => Self::Raised,
            "busy" => Self::Busy,
            "ended" => Self::Ended,
            _ => return None,
        })
    }
}

impl<'a> Step<'a> {
    /// The step of one record, with or without what came before it and its last byte.
    pub fn read(record: &'a str) -> Option<Self> {
        let record = record.rsplit_once('\x1e')?.1.trim_end_matches(char::from(RECORD_END));
        let mut fields = record.split('\x1f');
        let event = Event::read(fields.next()?)?;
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
    pub fn is_on_line_of(&self, other: &Step) -> bool {
        self.place() == other.place()
    }

    /// What an [`Event::Set`] set.
    pub fn set(&self) -> Vec<Value<'a>> {
        if self.event == Event::Set { values(self.text) } else { Vec::new() }
    }

    /// Whether the program read, or tried to.
    pub fn is_read(&self) -> bool {
        matches!(self.event, Event::Read | Event::ReadAll)
    }
}

fn values(lines: &str) -> Vec<Value<'_>> {
    let pairs = lines.lines().filter_map(|line| line.split_once('='));
    pairs.map(|(name, text)| Value { name, text }).collect()
}

//! A dialogue's text, compiled once for all submissions.

use alloc::borrow::Cow;

use crate::compare::ExpectedEnd;
use crate::compare::pattern::{Unit, compile_transcript};
use crate::plan::transcript::{Step, Transcript};
use crate::plan::{Case, Compare, Script};
use crate::prelude::*;

/// What a program must print in one dialogue, and what it is given.
pub struct Expectation {
    /// The expected lines of all the steps. A pair has one step.
    pub units: Vec<Unit>,
    /// The lines to type.
    pub inputs: Vec<String>,
    /// The places of the inputs in the output are unknown.
    pub is_pair: bool,
    /// The case ends while the program waits.
    pub stops: bool,
    /// The last of the inputs stands for closing the input.
    pub closes: bool,
    /// What the case asks of standard error and the exit code.
    pub end: ExpectedEnd,
    /// What counts as the expected text.
    pub compare: Compare,
}

impl Expectation {
    /// `None` if `case` is no dialogue.
    pub fn of(case: &Case) -> Option<Self> {
        let (whole, inputs) = match case.kind.script()? {
            Script::Transcript(transcript) => {
                let inputs = transcript.steps.iter().filter_map(|step| step.input.clone());
                (Cow::Borrowed(transcript), inputs.collect())
            }
            Script::Pair { inputs, expected } => {
                (Cow::Owned(Transcript::new(vec![Step::plain(expected, None)])), inputs.clone())
            }
        };
        Some(Self {
            units: compile_transcript(&whole, &case.compare).concat(),
            inputs,
            is_pair: case.kind.transcript().is_none(),
            stops: whole.stops,
            closes: whole.closes,
            end: ExpectedEnd::of(&whole),
            compare: case.compare,
        })
    }

    /// The expected lines of the steps from `first` to `last`.
    pub fn units_of(&self, first: usize, last: usize) -> &[Unit] {
        let start = self.units.partition_point(|unit| unit.step < first);
        &self.units[start..self.units.partition_point(|unit| unit.step <= last)]
    }
}

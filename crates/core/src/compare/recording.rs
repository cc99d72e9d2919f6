//! Both sides of a dialogue, as far as they are worth keeping.

use crate::prelude::*;
use crate::result::outcome::Turn;
use crate::run::Scribe;
use crate::text::{printed, shorten};

/// Far more than a dialogue's expected output can be.
const MOST_BYTES: usize = 1 << 20;
/// Of a long dialogue, the first and the last turns are stored, this many of each.
const STORED_TURNS: usize = 200;
const STORED_CHARACTERS: usize = 4000;

/// What a program printed, and where each input went in.
#[derive(Default)]
pub struct Recording {
    output: Vec<u8>,
    /// Each input, after so many bytes of output.
    inputs: Vec<(usize, String)>,
    /// There was more than is kept.
    pub overflowed: bool,
}

impl Scribe for Recording {
    fn output(&mut self, bytes: &[u8]) {
        let room = MOST_BYTES - self.output.len();
        self.overflowed |= bytes.len() > room;
        self.output.extend(&bytes[..bytes.len().min(room)]);
    }

    fn input(&mut self, bytes: &[u8]) {
        if !self.overflowed && self.inputs.len() < MOST_BYTES / 16 {
            let line = printed::output(bytes.strip_suffix(b"\n").unwrap_or(bytes));
            // A buffer can be flushed in the middle of a character or of a line break.
            let incomplete = self.output[self.output.len().saturating_sub(3)..]
                .utf8_chunks()
                .last()
                .map_or(0, |chunk| chunk.invalid().len());
            let held = if incomplete > 0 && self.output[self.output.len() - incomplete] >= 0xC0 {
                incomplete
            } else {
                usize::from(self.output.ends_with(b"\r"))
            };
            let at = (self.output.len() - held).max(self.inputs.last().map_or(0, |(at, _)| *at));
            self.inputs.push((at, line));
        }
    }
}

impl Recording {
    /// How many inputs were given.
    pub fn inputs(&self) -> usize {
        self.inputs.len()
    }

    /// How many bytes of output are kept.
    pub fn size(&self) -> usize {
        self.output.len()
    }

    /// What was printed after so many inputs, and before the next.
    pub fn segment(&self, step: usize) -> String {
        let start = step.checked_sub(1).map_or(0, |previous| self.inputs[previous].0);
        printed::output(
            &self.output[start..self.inputs.get(step).map_or(self.output.len(), |(end, _)| *end)],
        )
    }

    /// What was printed after the last input, of the first `size` bytes of all the output.
    pub fn last_segment_until(&self, size: usize) -> String {
        let start = self.inputs.last().map_or(0, |(at, _)| *at);
        printed::output(&self.output[start..size.max(start)])
    }

    /// The whole dialogue.
    pub fn turns(&self) -> Vec<Turn> {
        let turn = |step| Turn {
            output: self.segment(step),
            input: self.inputs.get(step).map(|(_, input)| input.clone()),
        };
        (0..=self.inputs.len()).map(turn).collect()
    }

    /// The dialogue, cut to a size that can be stored.
    pub fn excerpt(&self) -> Vec<Turn> {
        let mut turns = self.turns();
        if turns.len() > 2 * STORED_TURNS {
            turns.splice(
                STORED_TURNS..turns.len() - STORED_TURNS,
                [Turn { output: "…\n".to_owned(), input: None }],
            );
        }
        let short = |turn: Turn| Turn {
            output: shorten(&turn.output, STORED_CHARACTERS),
            input: turn.input.map(|input| shorten(&input, STORED_CHARACTERS)),
        };
        turns.into_iter().map(short).collect()
    }
}

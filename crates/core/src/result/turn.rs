//! The text of a dialogue, as results keep it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// What the program printed, and what it was then given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Turn {
    /// What the program printed.
    pub output: String,
    /// The line that was then typed, if one was.
    pub input: Option<String>,
}

/// The line that should have come, and the one that did. An empty side is nothing at all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    /// The line that should have come.
    pub expected: String,
    /// The line that the program printed.
    pub actual: String,
}

/// A line of a dialogue.
pub enum CaseLine<'a> {
    Output(&'a str),
    Input(&'a str),
}

impl Turn {
    /// The lines of both sides, in order.
    pub fn lines(turns: &[Self]) -> impl Iterator<Item = CaseLine<'_>> {
        turns.iter().flat_map(|turn| {
            let output =
                turn.output.trim_end_matches(' ').split_terminator('\n').map(CaseLine::Output);
            output.chain(turn.input.iter().flat_map(|input| input.split('\n')).map(CaseLine::Input))
        })
    }
}

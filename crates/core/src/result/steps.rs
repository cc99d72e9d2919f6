//! How far a dialogue got, and where it went wrong, for scoring by rules.

use crate::prelude::*;
use serde::{Deserialize, Serialize};

/// Step 0 is the start, and step N the reaction to the Nth input.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Steps {
    /// The steps before this one are evidence, for all that no departure in them speaks against.
    pub reached: usize,
    /// In order. Only the last can be at a step that was not got through.
    pub departures: Vec<Departure>,
    pub own_prompts: Vec<OwnPrompt>,
}

/// A fault at one step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Departure {
    pub step: usize,
    pub kind: DepartureKind,
    /// An index into the outcome's failures.
    pub failure: usize,
}

/// What a fault is about. A message is named by its template.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DepartureKind {
    /// Another reaction came than was due.
    Reaction,
    /// This message came with a wrong value.
    Value(String),
    /// This message did not come, or came out of place.
    Message(String),
    /// All the text came, and the program then did not end as it should.
    Ending,
}

/// A prompt that came in the student's own words, or in none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OwnPrompt {
    pub step: usize,
    pub due: String,
    pub text: String,
    /// This step or a later one shows that it was the question that was due.
    pub is_confirmed: bool,
}

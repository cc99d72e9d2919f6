//! The `[generate]` table. The doc comments are the JSON Schema's.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::text::catalogue::Localized;

/// What `grader generate` tries.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Generate {
    /// The most cases to write. By default, 400.
    pub max_cases: Option<usize>,
    /// The most situations to tell apart. By default, 100.
    pub max_situations: Option<usize>,
    /// The group for legal answers that end the program, and for whole runs.
    pub ending_group: Option<String>,
    pub prompts: Vec<Prompt>,
}

/// One of the reference's questions, and what to answer to it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Prompt {
    /// A part of the last line before the program waits.
    pub text: String,
    /// What the prompt asks for, in a finding's words: "who starts".
    pub asks: Option<Localized>,
    /// Numbers, ranges such as "1..3", and keywords. Traps are made from them.
    pub answers: Vec<Answer>,
    pub group: String,
    /// The group for traps. By default, `group`.
    pub trap_group: Option<String>,
    /// More traps to try.
    #[serde(default)]
    pub traps: Vec<Answer>,
    /// Traps to leave out: kinds of trap, or the answers themselves.
    #[serde(default)]
    pub skip: Vec<Answer>,
}

/// An answer as the author wrote it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a whole number within 32 bits, or a text in quotes")]
pub enum Answer {
    Number(i32),
    Text(String),
}

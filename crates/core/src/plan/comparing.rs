//! What counts as the same text, and what a near miss costs. The doc comments are the JSON Schema's.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::points::Points;

/// How one case's text is compared.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Compare {
    pub mode: Mode,
    pub ignore_case: bool,
    pub normalize_unicode: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    pub alphabet: Alphabet,
}

/// Which white space matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Ignores nothing, and gives a pair's input exactly as it is stored.
    Bytes,
    /// Ignores nothing but CRLF and a byte order mark.
    Exact,
    /// Also ignores white space at the ends of lines, and blank lines at the end.
    #[default]
    Lines,
    /// Also ignores where lines break and how much space there is.
    Words,
}

/// What a letter, a space and a number are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Alphabet {
    /// Any letter has a case, a no-break space is a space, and a number may be a part of a word.
    #[default]
    Prose,
    /// As on a contest's judge: only A to Z have a case, and only a whole word is a number.
    Contest,
}

/// What slips cost.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wording {
    /// Points for each message with a slip.
    pub cost: Points,
    /// The most that slips cost in all.
    pub max: Points,
}

/// What becomes of a program that does the right things, and shows them in its own way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Presentation {
    /// It fails the case.
    #[default]
    Strict,
    /// Its own lines and words are slips, and escape codes cost nothing.
    Lenient,
}

/// Whose words a prompt must have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Prompts {
    /// The transcript's.
    #[default]
    Exact,
    /// The student's own, at no cost.
    Any,
}

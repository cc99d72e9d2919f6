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

impl Wording {
    /// The price of slips in an assignment of `max_score` points that names none: 4% each, and 10% in all.
    pub fn usual(max_score: Points) -> Self {
        let unit = max_score.unit();
        let cost = Points::nearest(0.04 * max_score.as_f64(), unit).max(unit);
        let tenth = max_score.minus(max_score.loss_of(0.9 * max_score.as_f64(), unit));
        Self { cost, max: tenth.max(cost) }
    }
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

/// How a program's presentation differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SlipKind {
    /// A verdict came in words so different that it could not be checked.
    Unchecked,
    /// The message came in other words.
    Reworded,
    /// The message came nearly right: its spacing, punctuation or spelling differs.
    Typo,
    /// The message's numbers are right, and written in another way.
    NumberFormat,
    /// A prompt was printed only after its answer had been read.
    Late,
    /// A message that is only wording did not come.
    LeftOut,
    /// Questions or results came in another order, or on other lines.
    Order,
    /// The program printed text of its own before the subject, or at its end if there is none.
    OwnText,
    /// The program waited for Enter when all was done.
    WaitAtEnd,
    /// Only blank lines or line breaks differ.
    Spacing,
    /// A referee or a checker named it.
    Named,
}

//! A difference in presentation, which is charged once and spoils no case.

use crate::prelude::*;
use serde::{Deserialize, Serialize};

/// One place where a program showed the right thing in its own way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slip {
    /// The line that it concerns, if any.
    pub expected: String,
    /// What the program printed.
    pub actual: String,
    /// How many inputs came before it.
    pub step: usize,
    #[serde(default)]
    pub kind: SlipKind,
}

/// How a program's presentation differs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SlipKind {
    /// The message came nearly right.
    #[default]
    Typo,
    /// A prompt or a greeting came in other words, or not at all.
    Reworded,
    /// The student's own text came before the expected line.
    TextBefore,
    TextAfter,
    TextAtEnd,
    /// The program waited for Enter when all was done.
    WaitAtEnd,
    /// Only blank lines or indentation differ.
    Spacing,
    /// A referee or a checker named it: `expected` is its name, and `actual` its message.
    Named,
}

impl Slip {
    /// From a referee's `NAME: MESSAGE`.
    pub(super) fn named(text: &str) -> Self {
        let (name, message) = text.split_once(':').unwrap_or((text, text));
        Self {
            expected: name.trim().to_owned(),
            actual: message.trim().to_owned(),
            step: 0,
            kind: SlipKind::Named,
        }
    }
}

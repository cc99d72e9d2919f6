//! A difference in presentation, which is charged once and spoils no case.

use serde::{Deserialize, Serialize};

use super::turn::{Difference, Turn};
pub use crate::plan::SlipKind;
use crate::prelude::*;

/// One place where a program showed the right thing in its own way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slip {
    /// How the presentation differs.
    pub kind: SlipKind,
    /// The template of the message that it concerns, or the name of a function or of a referee's slip.
    pub subject: String,
    /// The expected line and the printed one. A named slip has its message for the printed one.
    pub difference: Option<Difference>,
    /// The dialogue up to the slip.
    pub before: Vec<Turn>,
}

impl Slip {
    /// With no lines and no dialogue yet.
    pub fn new(kind: SlipKind, subject: &str) -> Self {
        Self { kind, subject: subject.to_owned(), difference: None, before: Vec::new() }
    }

    /// From a referee's `NAME: MESSAGE`.
    pub(super) fn named(text: &str) -> Self {
        let (name, message) = text.split_once(':').unwrap_or((text, text));
        let difference = Difference { expected: String::new(), actual: message.trim().to_owned() };
        Self { difference: Some(difference), ..Self::new(SlipKind::Named, name.trim()) }
    }

    /// What the program printed.
    pub fn actual(&self) -> &str {
        self.difference.as_ref().map_or("", |both| &both.actual)
    }

    /// Whether `other` is of the same kind and about the same thing.
    pub fn is_like(&self, other: &Self) -> bool {
        self.kind == other.kind && self.subject == other.subject
    }
}

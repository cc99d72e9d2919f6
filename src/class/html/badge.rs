//! How a student stands, in a word and a colour.

use crate::class::standing::Standing;
use crate::result::Status;

/// How a student stands, in a word.
#[derive(Clone, Copy, PartialEq)]
pub enum Badge {
    Passed,
    Below,
    NeedsLook,
    Unmarked,
    Error,
    Missing,
}

impl Badge {
    /// What needs a person comes before the score.
    pub fn of(student: &Standing) -> Self {
        match student.result.status {
            Status::Error => Self::Error,
            _ if student.needs_a_look() => Self::NeedsLook,
            Status::Graded if student.result.pass_mark_reached => Self::Passed,
            Status::Graded => Self::Below,
            Status::AwaitsMarking => Self::Unmarked,
            Status::Missing | Status::NeedsReview => Self::Missing,
        }
    }

    /// The badge as the pages say it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Below => "below the mark",
            Self::NeedsLook => "needs a look",
            Self::Unmarked => "awaits marking",
            Self::Error => "error",
            Self::Missing => "missing",
        }
    }

    /// The badge's class in the style sheet.
    pub fn colour(self) -> &'static str {
        match self {
            Self::Passed => "good",
            Self::Below => "bad",
            Self::NeedsLook | Self::Unmarked | Self::Error => "look",
            Self::Missing => "faint",
        }
    }
}

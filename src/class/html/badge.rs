//! What both kinds of page say of a student, a difference and a decision.

use crate::class::standing::Standing;
use crate::report::diff;
use crate::result::Status;
use crate::result::outcome::Difference;

/// How a student stands, in a word.
#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mark {
    Passed,
    Below,
    NeedsLook,
    Error,
    Missing,
}

impl Mark {
    /// What needs a person comes before the score.
    pub fn of(student: &Standing) -> Self {
        match student.result.status {
            Status::Error => Self::Error,
            _ if student.needs_a_look() => Self::NeedsLook,
            Status::Graded if student.result.pass_mark_reached => Self::Passed,
            Status::Graded => Self::Below,
            Status::Missing | Status::NeedsReview => Self::Missing,
        }
    }

    /// As the pages say it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Below => "below the mark",
            Self::NeedsLook => "needs a look",
            Self::Error => "error",
            Self::Missing => "missing",
        }
    }

    /// The style sheet's class.
    pub fn colour(self) -> &'static str {
        match self {
            Self::Passed => "good",
            Self::Below => "bad",
            Self::NeedsLook | Self::Error => "look",
            Self::Missing => "faint",
        }
    }
}

/// Characters of a line that all differ from the other side's, or all do not.
pub struct Stretch {
    pub text: String,
    pub differs: bool,
}

/// The expected line and the actual one, each with its name.
pub fn sides(difference: &Difference) -> Vec<(&'static str, Vec<Stretch>)> {
    let stretches = |glyphs: Vec<diff::Glyph>| {
        let stretch = |run: &[diff::Glyph]| Stretch {
            text: run.iter().map(|glyph| &*glyph.text).collect(),
            differs: run[0].differs,
        };
        glyphs.chunk_by(|a, b| a.differs == b.differs).map(stretch).collect()
    };
    ["expected", "actual"].into_iter().zip(diff::glyphs(difference).map(stretches)).collect()
}

//! Why no score could be given. A student's failure is not here: it is a verdict.

use crate::prelude::*;
use core::fmt::Display;

/// A wrong answer is a value. An `Err` means that grading could not be done.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Why there is no score, and whose problem that is.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The command line, or a file that it names, is wrong.
    #[error("{0}")]
    Usage(String),
    /// The assignment is broken.
    #[error("{0}")]
    Author(String),
    /// Nothing was handed in.
    #[error("{0}")]
    Missing(String),
    /// A person must look at the submission before it can be graded.
    #[error("{message}")]
    Review { kind: &'static str, message: String },
    /// The grader or the machine could not do the job.
    #[error("{message}")]
    Fault { kind: &'static str, message: String },
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// A fault of the grader or the machine. `kind` is its name in JSON.
    pub fn fault(kind: &'static str, message: impl Display) -> Self {
        Self::Fault { kind, message: message.to_string() }
    }

    /// A submission that a person must look at. `kind` is its name in JSON.
    pub fn review(kind: &'static str, message: impl Display) -> Self {
        Self::Review { kind, message: message.to_string() }
    }

    /// The `error.kind` of the JSON reports.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Usage(_) => "usage",
            Self::Author(_) => "broken-assignment",
            Self::Missing(_) => "missing",
            Self::Review { kind, .. } | Self::Fault { kind, .. } => kind,
            Self::Interrupted => "interrupted",
        }
    }
}

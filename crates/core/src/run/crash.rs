//! What a language's runtime said of the end of a run.

use crate::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What the C prelude writes to standard error before the lines of a crash.
pub const BACKTRACE: &str = "grader-backtrace:\n";

/// A runtime's report of a crash.
#[derive(Clone, Debug)]
pub struct CrashReport {
    /// Which of the kinds that are judged differently it is.
    pub kind: CrashKind,
    /// The runtime's own words, on one short line.
    pub message: String,
}

/// What the program's language makes of its standard error and its exit code.
#[derive(Clone, Debug, Default)]
pub struct LastWords {
    /// The crash that ended the run, if the runtime reported one.
    pub crash: Option<CrashReport>,
    /// The innermost line of a trace that is the student's own.
    pub location: Option<Location>,
    /// The text that the program asked to end with, as in `sys.exit("Bye")`.
    pub exit_message: Option<String>,
}

/// The kinds of crash that are judged or explained differently.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CrashKind {
    /// The runtime complains of some source. Only a build can tell whether it is the program's own.
    Syntax,
    Memory,
    EndOfInput,
    Other,
}

/// A line of the student's own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    pub file: String,
    pub line: usize,
    pub source: Option<String>,
}

impl Location {
    /// Whether it is the same line of the same file.
    pub fn is_at(&self, other: &Self) -> bool {
        self.file == other.file && self.line == other.line
    }
}

//! What a suite's driver is asked, and what it says.
//!
//! The request is one line of JSON. Each message is a line that starts with the request's `mark`,
//! which the submission never learns, and goes on with JSON.

use serde::{Deserialize, Serialize};

use crate::compare::calls::Raised;
use crate::plan::TestName;
use crate::prelude::*;

/// What a driver is to do.
#[derive(Serialize)]
pub struct SuiteRequest<'a> {
    /// What starts each of its messages.
    pub mark: &'a str,
    /// The test file.
    pub file: &'a str,
    /// The keys of the tests to run. With none, the tests are only listed.
    pub tests: Vec<&'a str>,
    /// The files of the test file's group.
    pub given: Vec<&'a str>,
    /// The assignment's files that are beside every program.
    pub common: Vec<&'a str>,
    /// The submission's main file.
    pub main: &'a str,
    /// The name by which the main file is imported.
    pub module: &'a str,
    /// The submission is in another process, for which the driver's lines that start with `>` are.
    pub is_apart: bool,
    /// The submission is the reference, so whatever does not compile is the author's mistake.
    pub is_reference: bool,
    /// How much one test may print.
    pub most_output: u64,
    /// What a compiling driver made, for the one that runs the tests.
    pub classes: &'a str,
}

/// A message from a driver.
#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    /// The file has these tests. With `may_skip`, some may skip themselves as they run.
    Loaded {
        tests: Vec<TestName>,
        may_skip: bool,
    },
    /// The file could not be loaded.
    Unloadable {
        error: Raised,
        #[serde(default)]
        is_doubtful: bool,
    },
    /// The machine lacks something that the file is written for.
    Lacks {
        tool: String,
        advice: String,
    },
    /// The file has been compiled with the submission.
    Compiled {
        classes: String,
    },
    /// Code of the submission's is about to run that could reach into the tests, for this reason.
    Suspected {
        why: String,
    },
    /// Whatever ends the process from now on is this test's doing.
    Started {
        key: String,
    },
    Tested(Box<Tested>),
    Stopped(Stopped),
}

/// How a test ended.
#[derive(Deserialize)]
pub struct Tested {
    /// The test's key.
    pub key: String,
    /// What is wrong, unless it passed.
    pub error: Option<NotPassed>,
    /// The values or the name of the part of it that failed.
    pub values: String,
    /// The points that the test gave by itself.
    pub score: Option<f64>,
    /// What the submission printed meanwhile.
    pub printed: String,
    /// The time since the first test began.
    pub seconds: f64,
    /// A failure may have come of keeping the submission apart.
    #[serde(default)]
    pub is_doubtful: bool,
}

/// The ways for a test not to pass.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum NotPassed {
    /// An assertion said this.
    Failed {
        text: String,
    },
    Skipped {
        text: String,
    },
    /// The test does not compile with the submission.
    Uncompiled {
        text: String,
    },
    Raised(Raised),
}

/// The driver ends in the middle of a test, or of loading.
#[derive(Deserialize)]
pub struct Stopped {
    /// Why it ends.
    pub why: Stop,
    /// What the submission printed last.
    #[serde(default)]
    pub printed: String,
    /// It may have come of keeping the submission apart.
    #[serde(default)]
    pub is_doubtful: bool,
}

/// Why a driver ends early.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    /// The submission's own process has ended.
    ProgramEnded,
    /// The submission printed too much.
    Flood,
    Memory,
    /// The test does this, which cannot be done apart from the submission.
    Refused(String),
}

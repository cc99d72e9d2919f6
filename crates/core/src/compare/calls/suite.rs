//! Reads what the driver says of a test file.

use alloc::collections::BTreeMap;

use super::error;
use super::protocol::{Event, Meaning, Raised, Reader};
use crate::plan::TestName;
use crate::prelude::*;
use crate::result::outcome::{Activity, Cause, Failure};
use crate::run::Run;

/// One run of a test file.
#[derive(Default)]
pub struct SuiteRun {
    /// Set once the file has been loaded.
    tests: Option<Vec<TestName>>,
    unloadable: Option<Raised>,
    lacks: Option<String>,
    results: BTreeMap<String, Option<Raised>>,
    /// How long the tests that ended took.
    pub seconds: f64,
    /// What was printed after the last message.
    rest: String,
}

/// What loading a test file with a trusted solution gave.
pub enum Listing {
    Tests(Vec<TestName>),
    /// The machine lacks this test framework.
    LacksTool(String),
    /// With the module that it could not import, if that is why.
    Broken {
        complaint: String,
        module: Option<String>,
    },
}

impl SuiteRun {
    /// From all that the driver printed.
    pub fn read(output: &[u8]) -> Self {
        let mut reader = Reader::default();
        reader.add(output);
        let mut run = Self::default();
        while let Some((_, event)) = reader.next() {
            match event {
                Event::Loaded { tests } => run.tests = Some(tests),
                Event::Unloadable { error } => run.unloadable = run.unloadable.or(Some(error)),
                Event::Lacks { tool } => run.lacks = Some(tool),
                Event::Tested { key, error, seconds } if run.tests.is_some() => {
                    run.results.entry(key).or_insert(error);
                    run.seconds = seconds;
                }
                _ => {}
            }
        }
        run.rest = reader.rest();
        run
    }

    /// For a run that was asked for no test.
    pub fn listing(self, run: &Run) -> Listing {
        match (self.tests, self.lacks, self.unloadable) {
            (Some(tests), _, _) => Listing::Tests(tests),
            (_, Some(tool), _) => Listing::LacksTool(tool),
            (_, _, Some(error)) => Listing::Broken { complaint: error.trace, module: error.module },
            (None, None, None) => Listing::Broken {
                complaint: format!("It {}\n{}", run.complaint(), self.rest),
                module: None,
            },
        }
    }

    /// Why the file could not be loaded with the submission, if it could not.
    pub fn load_failure(&self, run: &Run) -> Option<Failure> {
        match (&self.tests, &self.unloadable) {
            (Some(_), _) => None,
            (None, Some(error)) => Some(raised(Activity::Loading, error)),
            (None, None) => Some(error::cut_short(Activity::Loading, run)),
        }
    }

    /// Whether `test` ended, or cannot have begun.
    pub fn has_result(&self, test: &TestName) -> bool {
        self.results.contains_key(&test.key) || !self.has(test)
    }

    fn has(&self, test: &TestName) -> bool {
        self.tests.iter().flatten().any(|loaded| loaded.key == test.key)
    }

    /// What is wrong with `test`. One that has no result is taken to have ended the run.
    pub fn failure(&self, test: &TestName, run: &Run) -> Option<Failure> {
        let during = Activity::Test(test.name.replace("::", "."));
        let error = match self.results.get(&test.key) {
            Some(result) => result.as_ref()?,
            None if self.has(test) => return Some(error::cut_short(during, run)),
            None => return Some(Failure::during(during, Cause::NoResult(String::new()))),
        };
        Some(if error.is("SkipTest") {
            Failure::during(during, Cause::NoResult(error.line()))
        } else if error.is("AssertionError") || error.is("Failed") {
            Failure::during(during, Cause::Failed(error.trace.clone()))
        } else {
            raised(during, error)
        })
    }
}

/// The runner of suites tells only an error's classes, and not what it means.
fn raised(during: Activity, error: &Raised) -> Failure {
    let meanings = [
        ("SystemExit", Meaning::Exit),
        ("EOFError", Meaning::EndOfInput),
        ("MemoryError", Meaning::Memory),
    ];
    let meaning = meanings.into_iter().find(|(name, _)| error.is(name)).map(|(_, meaning)| meaning);
    error::raised(during, &Raised { meaning, ..error.clone() })
}

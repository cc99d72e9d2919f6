//! Reads what a driver says of a test file.

use alloc::collections::BTreeMap;

use super::protocol::{Event, NotPassed, Stop, Stopped, Tested};
use crate::compare::calls::{Raised, error};
use crate::plan::TestName;
use crate::prelude::*;
use crate::result::outcome::{Activity, Cause, Failure, Outcome, Turn};
use crate::run::{Limit, Run};

/// One run of a test file.
#[derive(Default)]
pub struct SuiteRun {
    /// Set once the file has been loaded.
    tests: Option<Vec<TestName>>,
    /// Some tests may skip themselves as they run.
    pub may_skip: bool,
    /// Why the file could not be loaded, and whether that is in doubt.
    unloadable: Option<(Raised, bool)>,
    /// What the machine lacks, and how to get it.
    lacks: Option<(String, String)>,
    /// What a compiling driver made.
    pub classes: Option<String>,
    /// How the submission could have reached into the tests, if it could.
    pub suspicion: Option<String>,
    /// The key of the test that began last.
    started: Option<String>,
    results: BTreeMap<String, Tested>,
    stopped: Option<Stopped>,
    /// How long the tests that ended took.
    pub seconds: f64,
}

/// What came of one test.
#[derive(Clone)]
pub struct TestResult {
    /// The outcome of its case.
    pub outcome: Outcome,
    /// The test skipped itself.
    pub is_skipped: bool,
    /// Its failure may have come of keeping the submission apart.
    pub is_doubtful: bool,
}

/// What loading a test file with a trusted solution gave.
pub enum Listing {
    Tests(Vec<TestName>),
    /// The machine lacks this test framework.
    LacksTool {
        tool: String,
        advice: String,
    },
    /// With the module that it could not import, if that is why.
    Broken {
        complaint: String,
        module: Option<String>,
    },
}

impl SuiteRun {
    /// Takes in all that a driver printed, whose messages start with `mark`.
    pub fn read(&mut self, output: &[u8], mark: &str) {
        let lines = output.split(|&byte| byte == b'\n');
        let messages = lines.filter_map(|line| line.strip_prefix(mark.as_bytes()));
        for event in messages.filter_map(|message| serde_json::from_slice(message).ok()) {
            match event {
                Event::Loaded { tests, may_skip } => {
                    (self.tests, self.may_skip) = (Some(tests), may_skip);
                }
                Event::Unloadable { error, is_doubtful } => {
                    self.unloadable.get_or_insert((error, is_doubtful));
                }
                Event::Lacks { tool, advice } => self.lacks = Some((tool, advice)),
                Event::Compiled { classes } => self.classes = Some(classes),
                Event::Suspected { why } => drop(self.suspicion.get_or_insert(why)),
                Event::Started { key } => self.started = Some(key),
                Event::Tested(tested) => {
                    self.seconds = tested.seconds;
                    self.results.entry(tested.key.clone()).or_insert(*tested);
                }
                Event::Stopped(stopped) => self.stopped = Some(stopped),
            }
        }
    }

    /// Whether the driver stopped because the submission's own process had ended.
    pub fn outlived_program(&self) -> bool {
        matches!(self.stopped, Some(Stopped { why: Stop::ProgramEnded, .. }))
    }

    /// For a run that was asked for no test.
    pub fn listing(self, run: &Run) -> Listing {
        match (self.tests, self.lacks, self.unloadable) {
            (Some(tests), _, _) => Listing::Tests(tests),
            (_, Some((tool, advice)), _) => Listing::LacksTool { tool, advice },
            (_, _, Some((error, _))) => {
                Listing::Broken { complaint: error.trace, module: error.module }
            }
            (None, None, None) => {
                Listing::Broken { complaint: format!("It {}", run.complaint()), module: None }
            }
        }
    }

    /// What came of `test`, if it ended or cannot have begun.
    pub fn result(&self, test: &TestName) -> Option<TestResult> {
        if let Some(tested) = self.results.get(&test.key) {
            return Some(tested.result(test));
        }
        let is_loaded = self.tests.as_ref()?.iter().any(|loaded| loaded.key == test.key);
        let failure = Failure::during(running(test, ""), Cause::NoResult(String::new()));
        (!is_loaded).then(|| TestResult::failed(failure, true))
    }

    /// Whether the process ended in the middle of `test`.
    pub fn ended_in(&self, test: &TestName) -> bool {
        self.started.as_ref() == Some(&test.key) && !self.results.contains_key(&test.key)
    }

    /// What the end of `run` means for `test`, or for every test if none had begun.
    pub fn cut_short(&self, test: Option<&TestName>, run: &Run) -> TestResult {
        let during = test.map_or(Activity::Loading, |test| running(test, ""));
        if let Some((error, is_doubtful)) = &self.unloadable {
            return TestResult::failed(error::raised(during, error), *is_doubtful);
        }
        // Without a word from the driver, its own process was ended.
        let Some(Stopped { why, printed, is_doubtful }) = &self.stopped else {
            return TestResult::failed(error::cut_short(during, run), true);
        };
        let failure = match why {
            Stop::ProgramEnded => error::cut_short(during, run),
            Stop::Flood => Failure::during(during, Cause::Exceeded(Limit::Output)),
            Stop::Memory => Failure::during(during, Cause::Exceeded(Limit::Memory)),
            Stop::Refused(why) => Failure::during(during, Cause::NoResult(why.clone())),
        };
        TestResult::failed(Failure { before: as_turns(printed), ..failure }, *is_doubtful)
    }
}

impl TestResult {
    fn failed(failure: Failure, is_doubtful: bool) -> Self {
        Self { outcome: Outcome::of(Some(failure)), is_skipped: false, is_doubtful }
    }

    /// The share of the test's weight that it earns.
    pub fn share(&self) -> f64 {
        self.outcome.failure.as_ref().map_or(1.0, |_| self.outcome.credit.unwrap_or_default())
    }
}

impl Tested {
    fn result(&self, test: &TestName) -> TestResult {
        let during = running(test, &self.values);
        let failing = |cause| Some(Failure::during(during.clone(), cause));
        let mut failure = match &self.error {
            None => None,
            Some(NotPassed::Failed { text }) => failing(Cause::Failed(text.clone())),
            Some(NotPassed::Skipped { text }) => failing(Cause::NoResult(text.clone())),
            Some(NotPassed::Uncompiled { text }) => failing(Cause::OtherDeclaration(text.clone())),
            Some(NotPassed::Raised(error)) => Some(error::raised(during.clone(), error)),
        };
        // As on Gradescope, the points that a test gives stand whatever else it does.
        let given = self.score.zip(test.weight.filter(|weight| *weight > 0.0));
        let mut credit = None;
        match given {
            Some((score, weight)) if score < weight => {
                credit = Some(score.max(0.0) / weight);
                failure = failure.or(failing(Cause::Failed(format!("{score} / {weight}"))));
            }
            Some(_) => failure = None,
            None => {}
        }
        let is_skipped = matches!(self.error, Some(NotPassed::Skipped { .. }));
        let dialogue = as_turns(&self.printed);
        let outcome = if is_skipped && test.may_skip {
            Outcome { is_void: true, ..Outcome::default() }
        } else {
            let failure = failure.map(|failure| Failure { before: dialogue.clone(), ..failure });
            Outcome { credit, dialogue, ..Outcome::of(failure) }
        };
        TestResult {
            is_doubtful: self.is_doubtful && outcome.failure.is_some(),
            outcome,
            is_skipped,
        }
    }
}

fn running(test: &TestName, values: &str) -> Activity {
    Activity::Test(format!("{} {values}", test.name.replace("::", ".")).trim_end().to_owned())
}

/// What a submission printed during a test, as a dialogue.
fn as_turns(printed: &str) -> Vec<Turn> {
    Vec::from_iter((!printed.is_empty()).then(|| Turn { output: printed.to_owned(), input: None }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn result_of(message: &str, test: &TestName) -> Option<TestResult> {
        let mut suite = SuiteRun::default();
        suite.read(format!("noise\n{message}\n").as_bytes(), "m7");
        suite.result(test)
    }

    fn tested(mark: &str, fields: &str) -> String {
        format!(
            r#"{mark}{{"event":"tested","key":"a","values":"","printed":"","seconds":0,{fields}}}"#
        )
    }

    #[test]
    fn only_a_marked_line_is_a_result() {
        let test = TestName::plain("a");
        assert_eq!(result_of(&tested("m7", r#""error":null"#), &test).unwrap().share(), 1.0);
        assert!(result_of(&tested("m8", r#""error":null"#), &test).is_none());
    }

    #[test]
    fn the_points_that_a_test_gives_stand_within_its_weight() {
        let test = TestName { weight: Some(10.0), ..TestName::plain("a") };
        let failed = r#""error":{"kind":"failed","text":""}"#;
        for (fields, share) in [
            (r#""score":4"#.to_owned(), 0.4),
            (r#""score":-1"#.to_owned(), 0.0),
            (format!(r#""score":12,{failed}"#), 1.0),
            (failed.to_owned(), 0.0),
        ] {
            assert_eq!(result_of(&tested("m7", &fields), &test).unwrap().share(), share);
        }
    }
}

//! Runs the staff's test suites and commands.

use std::collections::BTreeMap;
use std::time::Duration;

use indexmap::IndexMap;
use serde_json::json;

use super::stand_in::Placed;
use crate::assignment::{Case, Command, Test, TestName};
use crate::compare::calls::{Feeder, SuiteRun, command_failure, junit_results, unreported};
use crate::error::Result;
use crate::files::{Blob, ReadBlob, Tree};
use crate::limits::MEGABYTE;
use crate::result::outcome::Failure;
use crate::run::{Ending, Job, Limit, Run};

const LARGEST_REPORT: u64 = 16 * MEGABYTE;

/// What is known of one run's tests, by their indexes.
pub(super) type TestResults = BTreeMap<usize, Option<Failure>>;
/// The tests of a command's report, or why there is none.
pub(super) type Report = Result<IndexMap<String, Option<Failure>>, String>;

impl Placed<'_> {
    /// Loads the test file `file`, which is among `given`, and runs `tests`.
    pub fn run_file(
        &mut self,
        file: &str,
        given: &Tree,
        tests: &[&TestName],
    ) -> Result<(Run, SuiteRun)> {
        let request = json!({
            "tests": Vec::from_iter(tests.iter().map(|test| &test.key)),
            "given": Vec::from_iter(given.keys()),
            "module": self.stand_in.module(),
        });
        let mut feeder = Feeder::new(&format!("{request}\n"));
        let args = [file.to_owned()];
        let run =
            self.executor.run(Job { args: &args, given: Some(given), input: None }, &mut feeder)?;
        Ok((run, SuiteRun::read(&feeder.output)))
    }

    /// Runs the tests that have no result yet, until the process ends, and adds to `results`.
    pub fn run_suite(
        &mut self,
        case: &Case,
        file: &str,
        test: &Test,
        results: &mut TestResults,
    ) -> Result<Run> {
        let all = &test.list.tests;
        let waiting: Vec<usize> =
            (0..all.len()).filter(|index| !results.contains_key(index)).collect();
        let tests: Vec<&TestName> = waiting.iter().map(|&index| &all[index]).collect();
        let (run, suite) = self.run_file(file, &case.files.given, &tests)?;
        if let Some(failure) = suite.load_failure(&run) {
            let failure = self.located(failure, &run);
            results.extend(waiting.into_iter().map(|index| (index, Some(failure.clone()))));
            return Ok(run);
        }
        let cut_short = tests.iter().position(|test| !suite.has_result(test));
        let is_to_blame = cut_short == Some(0) || !self.shared_a_limit(&run, &suite);
        for (position, (index, test)) in waiting.into_iter().zip(tests).enumerate() {
            if suite.has_result(test) || is_to_blame && cut_short == Some(position) {
                results.insert(
                    index,
                    suite.failure(test, &run).map(|failure| self.located(failure, &run)),
                );
            }
        }
        Ok(run)
    }

    /// Whether earlier tests may have used up much of the limit that ended `run`.
    fn shared_a_limit(&self, run: &Run, suite: &SuiteRun) -> bool {
        let little: Duration = self.stand_in.program.limits().cpu / 20;
        match run.ending {
            Ending::Exceeded(Limit::Cpu | Limit::Wall) => suite.seconds > little.as_secs_f64(),
            Ending::Exceeded(_) => true,
            _ => false,
        }
    }

    /// Runs a command that writes the JUnit XML file `path`. Also returns its output.
    pub fn run_reporting(&mut self, path: &str, given: &Tree) -> Result<(Run, Vec<u8>, Report)> {
        let (run, output) =
            self.executor.run_alone(Job { given: Some(given), ..Job::default() })?;
        let report = match self.executor.written(path).map(Blob::at) {
            None => Err("it is not there".to_owned()),
            Some(file) if file.size() > LARGEST_REPORT => Err("it is too large".to_owned()),
            Some(file) => {
                file.text().map_err(|cause| cause.to_string()).and_then(|xml| junit_results(&xml))
            }
        };
        Ok((run, output, report))
    }

    /// Runs the command of the group `name`, and adds every test of its report to `results`.
    pub fn run_junit(
        &mut self,
        case: &Case,
        name: &str,
        test: &Test,
        results: &mut TestResults,
    ) -> Result<Run> {
        let path = test.list.source.report().unwrap_or_default();
        let (run, output, report) = self.run_reporting(path, &case.files.given)?;
        let report = report.unwrap_or_default();
        for (index, test) in test.list.tests.iter().enumerate() {
            let failure = match report.get(&test.key) {
                Some(failure) => failure.clone(),
                None => Some(unreported(name, &run, &output)),
            };
            results.insert(index, failure.map(|failure| self.located(failure, &run)));
        }
        Ok(run)
    }

    /// Runs the command of the group `name`, which passes by its exit code and its output.
    pub fn run_command(
        &mut self,
        case: &Case,
        name: &str,
        command: &Command,
    ) -> Result<(Run, Option<Failure>)> {
        let mut feeder = Feeder::new(&command.input);
        let job = Job { given: Some(&case.files.given), ..Job::default() };
        let run = self.executor.run(job, &mut feeder)?;
        let failure = command_failure(name, command, &run, &feeder.output);
        let failure = failure.map(|failure| self.located(failure, &run));
        Ok((run, failure))
    }
}

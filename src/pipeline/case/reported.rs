//! The cases whose verdict a driver or a command gives. One run may give those of many.

use std::path::PathBuf;

use super::calls::CallResults;
use super::stand_in::Placed;
use super::suites::TestResults;
use crate::assignment::{Case, Check, Start};
use crate::build::{LaunchMode, Program};
use crate::error::Result;
use crate::pipeline::{Grader, Keep};
use crate::result::outcome::Outcome;
use crate::run::Run;

/// One thread's stand-in for one program, and what its runs have shown of the cases to come.
#[derive(Default)]
pub(super) struct Reporter<'a> {
    /// With the case that it was last used for.
    placed: Option<(&'a Case, Placed<'a>)>,
    calls: CallResults,
    tests: TestResults,
}

impl<'a> Reporter<'a> {
    /// The outcome of `case`, and the last run for it, unless an earlier one had told it.
    pub fn judge(
        &mut self,
        grader: &'a Grader,
        program: &Program,
        case: &'a Case,
    ) -> Result<(Option<Run>, Outcome)> {
        self.move_on(grader, program, case)?;
        let (_, placed) = self.placed.as_mut().expect("a stand-in was just placed");
        let group = &grader.assignment.groups[case.group].name;
        let mut run = None;
        // Each run settles at least one call or test.
        loop {
            run = Some(match (&case.check, &case.start) {
                (Check::Calls(calls), _) => match self.calls.outcome(calls) {
                    Some(outcome) if grader.keep == Keep::Dialogue => return Ok((run, outcome)),
                    Some(outcome) => return Ok((run, Outcome { dialogue: Vec::new(), ..outcome })),
                    None => {
                        placed.run_calls(case, calls, grader.assignment.prompts, &mut self.calls)?
                    }
                },
                (Check::Test(test), _) if self.tests.contains_key(&test.index) => {
                    return Ok((run, Outcome::of(self.tests[&test.index].clone())));
                }
                (Check::Test(test), Start::Suite { file }) => {
                    placed.run_suite(case, file, test, &mut self.tests)?
                }
                (Check::Test(test), _) => placed.run_junit(case, group, test, &mut self.tests)?,
                (Check::Exit(exchange), _) => {
                    let (run, failure) = placed.run_command(case, group, exchange)?;
                    return Ok((Some(run), Outcome::of(failure)));
                }
                _ => unreachable!("only calls, tests and commands are reported"),
            });
        }
    }

    /// A file that the last run wrote.
    pub fn written(&self, name: &str) -> Option<PathBuf> {
        self.placed.as_ref()?.1.executor.written(name)
    }

    /// Keeps what still holds for `case`. A hidden case never runs in the sandbox of an open one.
    fn move_on(&mut self, grader: &'a Grader, program: &Program, case: &'a Case) -> Result<()> {
        let last = self.placed.take();
        let shares_run = last.as_ref().is_some_and(|(last, _)| last.shares_run_with(case));
        if !shares_run {
            self.calls = CallResults::default();
            self.tests.clear();
        }
        let starts_alike = |last: &Case| {
            matches!((&last.start, &case.start), (Start::Calls, Start::Calls))
                && last.visibility == case.visibility
                && last.has_files() == case.has_files()
        };
        let placed = match last {
            Some((last, placed)) if shares_run || starts_alike(last) => placed,
            _ => {
                let report = match &case.check {
                    Check::Test(test) => test.list.report.as_deref(),
                    _ => None,
                };
                let mode = LaunchMode { files: case.has_files(), ..LaunchMode::default() };
                Placed::new(&grader.builder, program, &case.start, report, mode)?
            }
        };
        self.placed = Some((case, placed));
        Ok(())
    }
}

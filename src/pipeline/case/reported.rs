//! The cases whose verdict a driver or a command gives. One run may give those of many.

use std::path::PathBuf;

use super::calls::CallResults;
use super::stand_in::Placed;
use super::suites::TestResults;
use crate::assignment::calls::Calls;
use crate::assignment::{Case, Command, Kind, Test, TestSource};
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

/// The outcome of a case, and the last run for it, unless an earlier run had told it.
type Reported = (Option<Run>, Outcome);

impl<'a> Reporter<'a> {
    /// Judges the `calls` of `case`.
    pub fn calls(
        &mut self,
        grader: &'a Grader,
        program: &Program,
        case: &'a Case,
        calls: &Calls,
    ) -> Result<Reported> {
        self.move_on(case, |mode| Placed::for_calls(&grader.builder, program, mode))?;
        let (_, placed) = self.placed.as_mut().expect("a stand-in was just placed");
        let mut run = None;
        // Each run settles at least one call.
        loop {
            if let Some(mut outcome) = self.calls.outcome(calls) {
                if grader.keep != Keep::Dialogue {
                    outcome.dialogue.clear();
                }
                return Ok((run, outcome));
            }
            run =
                Some(placed.run_calls(case, calls, grader.assignment.prompts, &mut self.calls)?);
        }
    }

    /// Judges the `test` of `case`.
    pub fn test(
        &mut self,
        grader: &'a Grader,
        program: &Program,
        case: &'a Case,
        test: &Test,
    ) -> Result<Reported> {
        let source = &test.list.source;
        self.move_on(case, |mode| Placed::for_tests(&grader.builder, program, source, mode))?;
        let (_, placed) = self.placed.as_mut().expect("a stand-in was just placed");
        let group = &grader.assignment.groups[case.group].name;
        let mut run = None;
        // Each run settles at least one test.
        while !self.tests.contains_key(&test.index) {
            run = Some(match source {
                TestSource::Suite { file } => {
                    placed.run_suite(case, file, test, &mut self.tests)?
                }
                TestSource::Command { .. } => {
                    placed.run_junit(case, group, test, &mut self.tests)?
                }
            });
        }
        Ok((run, Outcome::of(self.tests[&test.index].clone())))
    }

    /// Judges the `command` of `case`.
    pub fn command(
        &mut self,
        grader: &'a Grader,
        program: &Program,
        case: &'a Case,
        command: &Command,
    ) -> Result<Reported> {
        let line = &command.line;
        self.move_on(case, |mode| Placed::for_command(&grader.builder, program, line, mode))?;
        let (_, placed) = self.placed.as_mut().expect("a stand-in was just placed");
        let group = &grader.assignment.groups[case.group].name;
        let (run, failure) = placed.run_command(case, group, command)?;
        Ok((Some(run), Outcome::of(failure)))
    }

    /// A file that the last run wrote.
    pub fn written(&self, name: &str) -> Option<PathBuf> {
        self.placed.as_ref()?.1.executor.written(name)
    }

    /// Keeps what still holds for `case`. A hidden case never runs in the sandbox of an open one.
    fn move_on(
        &mut self,
        case: &'a Case,
        place: impl FnOnce(LaunchMode) -> Result<Placed<'a>>,
    ) -> Result<()> {
        let last = self.placed.take();
        let shares_run = last.as_ref().is_some_and(|(last, _)| last.shares_run_with(case));
        if !shares_run {
            self.calls = CallResults::default();
            self.tests.clear();
        }
        let starts_alike = |last: &Case| {
            matches!((&last.kind, &case.kind), (Kind::Calls(_), Kind::Calls(_)))
                && last.visibility == case.visibility
                && last.has_files() == case.has_files()
        };
        let placed = match last {
            Some((last, placed)) if shares_run || starts_alike(last) => placed,
            _ => place(LaunchMode { files: case.has_files(), ..LaunchMode::default() })?,
        };
        self.placed = Some((case, placed));
        Ok(())
    }
}

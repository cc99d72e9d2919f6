//! The cases whose verdict a driver or a command gives. One run may give those of many.

use std::path::PathBuf;

use super::calls::Caller;
use super::stand_in::Placed;
use super::suites::TestResults;
use crate::assignment::calls::Calls;
use crate::assignment::{Case, Command, Test, TestSource};
use crate::build::{LaunchMode, Program};
use crate::error::Result;
use crate::pipeline::{Grader, Keep};
use crate::result::outcome::{Cause, Failure, Outcome};
use crate::run::Run;

/// One thread's stand-in for one program, and what its runs have shown of the cases to come.
#[derive(Default)]
pub(super) struct Reporter<'a> {
    /// With the case that it was last used for.
    placed: Option<(&'a Case, Placed<'a>)>,
    /// What runs calls, with the case that it was made for.
    caller: Option<(&'a Case, Caller<'a>)>,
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
        // A hidden case never runs in the sandbox of an open one.
        let starts_alike = |(last, _): &(&Case, _)| {
            last.visibility == case.visibility && last.has_files() == case.has_files()
        };
        let caller = match self.caller.take().filter(starts_alike) {
            Some((_, caller)) => Ok(caller),
            None => Caller::for_case(&grader.builder, program, case)?,
        };
        let (_, caller) = match caller {
            Ok(caller) => self.caller.insert((case, caller)),
            Err(complaint) => {
                let failure = Failure::new(Cause::BuildFailed(complaint.text));
                return Ok((
                    None,
                    Outcome::of(Some(Failure { location: complaint.location, ..failure })),
                ));
            }
        };
        let (run, mut outcome) = caller.judge(case, calls)?;
        if grader.keep != Keep::Dialogue {
            outcome.dialogue.clear();
        }
        Ok((run, outcome))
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
        match &self.caller {
            Some((_, caller)) => caller.written(name),
            None => self.placed.as_ref()?.1.executor.written(name),
        }
    }

    /// Keeps what still holds for `case`. A hidden case never runs in the sandbox of an open one.
    fn move_on(
        &mut self,
        case: &'a Case,
        place: impl FnOnce(LaunchMode) -> Result<Placed<'a>>,
    ) -> Result<()> {
        self.caller = None;
        let last = self.placed.take();
        let shares_run = last.as_ref().is_some_and(|(last, _)| last.shares_run_with(case));
        if !shares_run {
            self.tests.clear();
        }
        let placed = match last {
            Some((_, placed)) if shares_run => placed,
            _ => place(LaunchMode { files: case.has_files(), ..LaunchMode::default() })?,
        };
        self.placed = Some((case, placed));
        Ok(())
    }
}

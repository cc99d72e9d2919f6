//! The cases whose verdict a driver or a command gives. One run may give those of many.

use std::path::PathBuf;

use super::calls::Caller;
use super::commands::Commanded;
use super::suites::{Distance, TestFile};
use super::workflow;
use crate::assignment::calls::Calls;
use crate::assignment::{Case, Command, Test, TestList, TestSource};
use crate::build::{Builder, Program};
use crate::error::Result;
use crate::pipeline::{Grader, Keep};
use crate::result::outcome::{Cause, Failure, Outcome};
use crate::run::Run;

/// One thread's stand-in for one program, and what its runs have shown of the cases to come.
#[derive(Default)]
pub(super) struct Reporter<'a> {
    /// What runs calls, with the case that it was made for.
    caller: Option<(&'a Case, Caller<'a>)>,
    /// The outcomes of the tests that were run last, with one of their cases.
    tested: Option<(&'a Case, Vec<Outcome>)>,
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
        let mut run = None;
        let outcomes = match self.tested.take().filter(|(last, _)| last.shares_run_with(case)) {
            Some((_, outcomes)) => outcomes,
            None => {
                let (own, outcomes) = run_tests(&grader.builder, program, case, &test.list)?;
                run = Some(own);
                outcomes
            }
        };
        let mut outcome = self.tested.insert((case, outcomes)).1[test.index].clone();
        if grader.keep != Keep::Dialogue {
            outcome.dialogue.clear();
        }
        Ok((run, outcome))
    }

    /// Judges the `command` of `case`.
    pub fn command(
        &mut self,
        grader: &'a Grader,
        program: &Program,
        case: &'a Case,
        command: &Command,
    ) -> Result<Reported> {
        let placed =
            Commanded::new(&grader.builder, program, &command.line, &case.files.given, None)?;
        let (run, outcome) = placed.judge(&grader.assignment.groups[case.group].name, command)?;
        Ok((Some(run), outcome))
    }

    /// A file that the last calls wrote.
    pub fn written(&self, name: &str) -> Option<PathBuf> {
        self.caller.as_ref()?.1.written(name)
    }
}

/// The outcomes of all the tests of `list`, of which `case` is one.
fn run_tests(
    builder: &Builder,
    program: &Program,
    case: &Case,
    list: &TestList,
) -> Result<(Run, Vec<Outcome>)> {
    let given = &case.files.given;
    match &list.source {
        TestSource::Suite { file, same_process } => {
            let distance = if *same_process { Distance::Together } else { Distance::Apart };
            TestFile::new(builder, program, file, given)?.judge(case, &list.tests, distance)
        }
        TestSource::Command { line, report } => {
            let group = &builder.assignment.groups[case.group].name;
            Commanded::new(builder, program, line, given, Some(report))?
                .judge_report(group, &list.tests)
        }
        TestSource::Workflow(steps) => workflow::judge(builder, program, steps, &list.tests),
    }
}

//! A driver or a command that is ready to run in a program's place.

use crate::assignment::{CommandLine, TestSource};
use crate::build::{Builder, LaunchMode, Program, StandIn};
use crate::error::Result;
use crate::language::Driver;
use crate::result::outcome::Failure;
use crate::run::{Executor, Run};

/// A stand-in, with its sandbox.
pub(super) struct Placed<'a> {
    // The sandbox ends before the stand-in's script is removed.
    pub executor: Executor<'a>,
    pub stand_in: StandIn,
}

impl<'a> Placed<'a> {
    /// What runs the tests of `source` on `program`.
    pub fn for_tests(
        builder: &'a Builder,
        program: &Program,
        source: &TestSource,
        mode: LaunchMode,
    ) -> Result<Self> {
        let stand_in = match source {
            TestSource::Suite { .. } => builder.driver(Driver::Suite, program)?,
            // A report that was handed in must not pass for the command's.
            TestSource::Command { line, report } => {
                builder.staff_command(&line.started(), &line.tools(), Some(report), program)?
            }
        };
        Self::new(builder, stand_in, mode)
    }

    /// The staff's command `line`, beside the files of `program`.
    pub fn for_command(
        builder: &'a Builder,
        program: &Program,
        line: &CommandLine,
        mode: LaunchMode,
    ) -> Result<Self> {
        Self::new(
            builder,
            builder.staff_command(&line.started(), &line.tools(), None, program)?,
            mode,
        )
    }

    fn new(builder: &'a Builder, stand_in: StandIn, mode: LaunchMode) -> Result<Self> {
        let executor = Executor::new(&builder.runner, stand_in.program.launch(mode))?;
        Ok(Self { executor, stand_in })
    }

    /// `failure` with the student's line that its trace points to, and what the sandbox refused `run`.
    pub fn located(&self, failure: Failure, run: &Run) -> Failure {
        let refusals = run.refusals.iter().cloned().collect();
        Failure { location: self.stand_in.locate(&failure.stderr), refusals, ..failure }
    }
}

//! A driver or a command that is ready to run in a program's place.

use crate::assignment::{CommandLine, Start};
use crate::build::{Builder, LaunchMode, Program, StandIn};
use crate::compare::calls::Fault;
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
    /// What `start` runs in the place of `program`. A command will write `report`.
    pub fn new(
        builder: &Builder<'a>,
        program: &Program,
        start: &Start,
        report: Option<&str>,
        mode: LaunchMode,
    ) -> Result<Self> {
        let command = |line: &CommandLine| {
            // A report that was handed in must not pass for the command's.
            builder.staff_command(&line.started(), &line.tools(), report, program)
        };
        let stand_in = match start {
            Start::Command(line) => command(line)?,
            Start::Suite { .. } => builder.driver(Driver::Suite, program)?,
            Start::Calls | Start::Program { .. } => builder.driver(Driver::Calls, program)?,
        };
        let executor = Executor::new(builder.runner, stand_in.program.launch(mode))?;
        Ok(Self { executor, stand_in })
    }

    /// `fault` as a case's failure, with the student's line that its trace points to.
    pub fn failure(&self, fault: Fault, run: &Run) -> Failure {
        Failure { location: self.stand_in.locate(&fault.trace), ..fault.failure(run) }
    }
}

//! A driver or a command that is ready to run in a program's place.

use crate::build::{Builder, LaunchMode, StandIn};
use crate::error::Result;
use crate::result::outcome::Outcome;
use crate::run::{Executor, Run};

/// A stand-in, with its sandbox.
pub(super) struct Placed<'a> {
    pub executor: Executor<'a>,
    pub stand_in: StandIn,
}

impl<'a> Placed<'a> {
    /// Nothing is started before the first run.
    pub fn new(builder: &'a Builder, stand_in: StandIn) -> Result<Self> {
        let launch = stand_in.program.launch(LaunchMode { files: true, ..LaunchMode::default() });
        Ok(Self { executor: Executor::new(&builder.runner, launch)?, stand_in })
    }

    /// `outcome` with the student's line that its failure points to, and what the sandbox refused `run`.
    pub fn located(&self, mut outcome: Outcome, run: &Run) -> Outcome {
        if let Some(failure) = &mut outcome.failure {
            failure.location = self.stand_in.locate(&failure.stderr);
            failure.refusals = run.refusals.iter().cloned().collect();
        }
        outcome
    }
}

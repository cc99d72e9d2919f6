//! Judges a case while its run is recorded, or from the record of another run.

use std::sync::Arc;

use crate::error::Result;
use crate::pipeline::case::CaseRunner;
use crate::result::outcome::Outcome;
use crate::run::{Followed, Tape, Trace};

/// What came of judging a case from a trace.
pub enum Replayed {
    /// The outcome that a run of its own would have given.
    Judged(Outcome),
    /// The trace does not tell.
    Open(Followed),
}

impl CaseRunner<'_> {
    /// The machine's trouble is an error, and never a verdict.
    pub(super) fn judge_fairly(&mut self, index: usize) -> Result<Outcome> {
        self.last_usage = Default::default();
        let outcome = self.judge(index)?;
        match self.last_usage.shortage {
            Some(shortage) if outcome.failure.is_some() => Err(shortage.error()),
            _ => Ok(outcome),
        }
    }

    /// For a case that has a script. Also gives its trace, if that can serve other cases.
    pub(super) fn judge_recorded(&mut self, index: usize) -> Result<(Outcome, Option<Arc<Trace>>)> {
        Ok(match self.judge_with(index, Tape::Record)? {
            (outcome, Tape::Recorded(trace)) => (outcome, Some(trace)),
            (_, Tape::Spoilt) => self.judge_recorded(index)?,
            (outcome, _) => (outcome, None),
        })
    }

    /// For a case that has a script.
    pub(super) fn judge_replayed(&mut self, index: usize, trace: &Arc<Trace>) -> Result<Replayed> {
        let (outcome, tape) = self.judge_with(index, Tape::Replay(trace.clone()))?;
        let Tape::Replayed(followed) = tape else { return Ok(Replayed::Open(Followed::Lost)) };
        // These are shown with a failure, and must then be the case's own.
        let has_remarks = !trace.run.stderr.is_empty() || !trace.run.refusals.is_empty();
        Ok(match followed {
            Followed::Wholly => Replayed::Judged(outcome),
            Followed::Partly(_) if outcome.failure.is_none() || !has_remarks => {
                Replayed::Judged(outcome)
            }
            _ => Replayed::Open(followed),
        })
    }

    fn judge_with(&mut self, index: usize, tape: Tape) -> Result<(Outcome, Tape)> {
        self.swap_tape(index, tape)?;
        let outcome = self.judge_fairly(index);
        let tape = self.swap_tape(index, Tape::Off)?;
        Ok((outcome?, tape))
    }

    fn swap_tape(&mut self, index: usize, tape: Tape) -> Result<Tape> {
        let case = &self.grader.assignment.cases[index];
        let executor = self.executors.for_case(case, self.grader, self.program)?;
        Ok(std::mem::replace(&mut executor.tape, tape))
    }
}

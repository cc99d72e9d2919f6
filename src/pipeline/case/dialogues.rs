//! Records a dialogue: from a run of its own, or from the trace of another run that answered alike.

use super::{CaseRunner, job};
use crate::compare::Context;
use crate::error::Result;
use crate::judge::{Delivery, Recorded, Typist};
use crate::run::{Followed, Run, Trace};

/// What came of following a trace.
pub enum Replayed {
    /// What a run of the case's own would have given.
    Recorded(Recorded),
    /// The trace does not tell.
    Open(Followed),
}

impl<'a> CaseRunner<'a> {
    /// Makes a partner for the dialogue with this index.
    fn typist(&mut self, index: usize) -> Result<impl Fn() -> Typist<'a> + use<'a>> {
        let grader = self.grader;
        let executor =
            self.executors.for_case(&grader.assignment.cases[index], grader, self.program)?;
        let delivery =
            Delivery { ordered: executor.is_ordered(), reads_ahead: executor.reads_ahead() };
        Ok(move || Typist::new(&grader.assignment, &grader.judge, index, delivery))
    }

    fn finish(&self, index: usize, typist: Typist, run: &Run) -> Recorded {
        let exit_code = self.grader.assignment.cases[index].exit_code;
        typist.finish(
            run,
            Context { last_words: &self.last_words(run), exit_code },
            self.grader.keep,
        )
    }

    pub(super) fn dialogue(&mut self, index: usize) -> Result<(Run, Recorded)> {
        let case = &self.grader.assignment.cases[index];
        let mut typist = self.typist(index)?();
        let executor = self.executors.for_case(case, self.grader, self.program)?;
        let run = executor.run(job(case, None), &mut typist)?;
        let recorded = self.finish(index, typist, &run);
        Ok((run, recorded))
    }

    /// Runs the dialogue with this index. Also gives its trace, if that can serve other cases.
    pub fn record_traced(&mut self, index: usize) -> Result<(Recorded, Option<Trace>)> {
        let case = &self.grader.assignment.cases[index];
        let typist = self.typist(index)?;
        let executor = self.executors.for_case(case, self.grader, self.program)?;
        let (typist, run, trace) = executor.trace(|| job(case, None), typist)?;
        let recorded = self.finish(index, typist, &run);
        Ok((self.conclude(case, &run, recorded)?, trace))
    }

    /// Plays the dialogue with this index against `trace`, and starts no program.
    pub fn replay(&mut self, index: usize, trace: &Trace) -> Result<Replayed> {
        crate::interrupt::check()?;
        let mut typist = self.typist(index)?();
        let (run, followed) = trace.replay(&mut typist)?;
        if !matches!(followed, Followed::Wholly | Followed::Partly(_)) {
            return Ok(Replayed::Open(followed));
        }
        let recorded = self.finish(index, typist, &run);
        // These are shown with a failure, and must then be the case's own.
        let has_remarks = !run.stderr.is_empty() || !run.refusals.is_empty();
        if followed != Followed::Wholly && has_remarks && !recorded.is_flawless() {
            return Ok(Replayed::Open(followed));
        }
        self.conclude(&self.grader.assignment.cases[index], &run, recorded).map(Replayed::Recorded)
    }
}

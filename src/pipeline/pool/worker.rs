//! One thread's work on one program.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::scripts::Scripts;
use super::taped::Replayed;
use super::task::{Task, lock};
use crate::build::Program;
use crate::error::Result;
use crate::pipeline::Grader;
use crate::pipeline::case::CaseRunner;
use crate::result::outcome::Outcome;
use crate::run::{Trace, Usage};

/// Runs the cases of a task that its thread has taken.
pub struct Worker<'a, 't> {
    task: &'a Task<'t>,
    scripts: &'a Scripts,
    done: &'a AtomicUsize,
    case_runner: CaseRunner<'a>,
    /// Of the last program that it really ran.
    pub usage: Usage,
}

impl<'a, 't> Worker<'a, 't> {
    /// `program` is the task's own, or the same with a share of its memory. `done` counts cases.
    pub fn new(
        grader: &'a Grader,
        task: &'a Task<'t>,
        program: &'a Program,
        done: &'a AtomicUsize,
    ) -> Self {
        let case_runner = CaseRunner::new(grader, program);
        Self { task, scripts: &grader.scripts, done, case_runner, usage: Usage::default() }
    }

    /// Judges `cases`, from the run of the first as far as that can be done.
    pub fn judge_all(&mut self, cases: &[usize]) -> Result<()> {
        let mut shared: Option<Arc<Trace>> = None;
        for &case in cases {
            let progress = lock(&self.task.progress);
            if !progress.is_wanted(case) {
                continue;
            }
            let overrun = progress.overrun_for(case, self.scripts);
            drop(progress);
            let mut outcome = None;
            if let Some(trace) = overrun.as_ref().or(shared.as_ref())
                && let Replayed::Judged(judged) = self.case_runner.judge_replayed(case, trace)?
            {
                outcome = Some(judged);
            }
            let outcome = match outcome {
                Some(outcome) => outcome,
                None => {
                    let (outcome, trace) = self.run(case)?;
                    shared = trace.or(shared);
                    outcome
                }
            };
            lock(&self.task.progress).note(case, outcome);
            self.done.fetch_add(1, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Gives a case a run of its own.
    pub fn run(&mut self, case: usize) -> Result<(Outcome, Option<Arc<Trace>>)> {
        let grader = self.case_runner.grader;
        let (mut outcome, mut trace) =
            if self.scripts.get(case).is_some() && !grader.builder.runner.settings.cold {
                self.case_runner.judge_recorded(case)?
            } else {
                (self.case_runner.judge_fairly(case)?, None)
            };
        self.usage = self.case_runner.last_usage;
        let share = self.case_runner.program.limits().memory;
        if share < self.task.program.limits().memory && self.usage.peak_memory > share {
            let _alone = lock(&self.task.whole_memory);
            outcome = CaseRunner::new(grader, self.task.program).judge_fairly(case)?;
            trace = None;
        }
        let mut progress = lock(&self.task.progress);
        progress.spend(self.usage)?;
        if let Some(trace) = &trace {
            progress.note_trace(case, trace);
        }
        Ok((outcome, trace))
    }
}

//! One thread's work on one program.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::task::{Task, lock};
use crate::build::Program;
use crate::error::Result;
use crate::judge::{NextCase, Recorded};
use crate::pipeline::Grader;
use crate::pipeline::case::{CaseRunner, Replayed};
use crate::run::{Trace, Usage};

/// Runs the cases of a task that its thread has taken.
pub struct Worker<'a, 't> {
    task: &'a Task<'t>,
    done: &'a AtomicUsize,
    case_runner: CaseRunner<'a>,
    /// What the last program that it really ran used.
    pub usage: Usage,
}

impl<'a, 't> Worker<'a, 't> {
    /// `program` is the task's own, or that with a share of its memory. `done` counts cases.
    pub fn new(
        grader: &'a Grader,
        task: &'a Task<'t>,
        program: &'a Program,
        done: &'a AtomicUsize,
    ) -> Self {
        Self { task, done, case_runner: CaseRunner::new(grader, program), usage: Usage::default() }
    }

    /// Records `cases`, from the run of the first as far as that can be done.
    pub fn record_all(&mut self, cases: &[usize]) -> Result<()> {
        let mut shared: Option<Trace> = None;
        for &case in cases {
            if !matches!(lock(&self.task.progress).decide(case), NextCase::Run) {
                continue;
            }
            let replayed = shared.as_ref().map(|trace| self.case_runner.replay(case, trace));
            let recorded = match replayed.transpose()? {
                Some(Replayed::Recorded(recorded)) => recorded,
                Some(Replayed::Open(_)) | None => {
                    let (recorded, trace) = self.run(case)?;
                    shared = trace.or(shared);
                    recorded
                }
            };
            lock(&self.task.progress).note(case, recorded)?;
            self.done.fetch_add(1, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Gives a case a run of its own.
    pub fn run(&mut self, case: usize) -> Result<(Recorded, Option<Trace>)> {
        let grader = self.case_runner.grader;
        let mut ran = if grader.scripts.get(case).is_some() && !grader.builder.runner.settings.cold
        {
            self.case_runner.record_traced(case)?
        } else {
            (self.case_runner.record(case)?, None)
        };
        self.usage = self.case_runner.last_usage;
        let share = self.case_runner.program.limits().memory;
        if share < self.task.program.limits().memory && self.usage.peak_memory > share {
            let _alone = lock(&self.task.whole_memory);
            ran = (CaseRunner::new(grader, self.task.program).record(case)?, None);
        }
        lock(&self.task.progress).spend(self.usage)?;
        Ok(ran)
    }
}

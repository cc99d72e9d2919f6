//! Runs the cases of one program, on the caller's thread and on as many more as there are idle cores.

mod resident;
mod scripts;
mod seats;
mod taped;
mod task;
mod worker;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, Scope};
use std::time::Duration;

pub use self::scripts::Scripts;
pub use self::seats::{Jobs, Seats};
use self::task::{Task, lock};
use self::worker::Worker;
use super::grade::guarded;
use super::{Grader, Order};
use crate::assignment::Selection;
use crate::build::Program;
use crate::error::Result;
use crate::interrupt::Cancel;
use crate::limits::{Limits, MEGABYTE};
use crate::result::outcome::{Cause, Failure, Outcome, Verdict};
use crate::run::Usage;

/// The extra threads of one program share this many times its memory limit.
const EXTRA_MEMORY: u64 = 2;

/// The threads that run one program's cases.
struct Pool<'a> {
    grader: &'a Grader,
    task: Task<'a>,
    done: &'a AtomicUsize,
    cancel: &'a Cancel,
}

impl Grader {
    /// What each chosen case gives for `program`.
    pub(super) fn run_cases(
        &self,
        program: &Program,
        selection: &Selection,
        order: &mut Order,
    ) -> Result<Vec<Option<Outcome>>> {
        let uncounted = AtomicUsize::new(0);
        let done = order.done.unwrap_or(&uncounted);
        let mut outcomes = std::mem::take(&mut order.known);
        let known = outcomes.iter().flatten().count();
        resident::settle(self, program, selection, &mut outcomes)?;
        done.fetch_add(outcomes.iter().flatten().count() - known, Ordering::Relaxed);
        let task = Task::new(self, program, selection, outcomes);
        let pool = Pool { grader: self, task, done, cancel: &order.cancel };
        let mut worker = Worker::new(self, &pool.task, program, done);
        thread::scope(|scope| pool.work(&mut worker, scope));
        let outcomes = lock(&pool.task.progress).finish()?;
        let outcomes = self.in_order(selection, outcomes, |case| Ok(worker.run(case)?.0))?;
        drop(worker);
        if program.standard && outcomes.iter().flatten().all(|outcome| outcome.failure.is_some()) {
            self.builder.prove(program.language.as_deref())?;
        }
        Ok(outcomes)
    }

    /// The outcomes as they would be had the cases run one by one, in order. A case that ran only
    /// because it started early is left out, and `run` makes up for one that was wrongly skipped.
    fn in_order(
        &self,
        selection: &Selection,
        mut outcomes: Vec<Option<Outcome>>,
        mut run: impl FnMut(usize) -> Result<Outcome>,
    ) -> Result<Vec<Option<Outcome>>> {
        let is_unbuilt = |outcome: &&Outcome| outcome.verdict() == Verdict::BuildFailed;
        let unbuilt = outcomes.iter().flatten().find(is_unbuilt).cloned();
        let mut cutoff = self.cutoff();
        for case in (0..outcomes.len()).filter(|&case| selection.has(case)) {
            let outcome = match unbuilt.clone().or(outcomes[case].take()) {
                _ if cutoff.is_cut(case) => Outcome::of(Some(Failure::new(Cause::NotRun))),
                Some(outcome) if outcome.verdict() != Verdict::NotRun => outcome,
                _ => run(case)?,
            };
            cutoff.note(case, &outcome);
            outcomes[case] = Some(outcome);
        }
        Ok(outcomes)
    }
}

impl Pool<'_> {
    /// Has `worker` take cases until none is left.
    fn work<'scope>(&'scope self, worker: &mut Worker, scope: &'scope Scope<'scope, '_>) {
        loop {
            let Some(cases) = lock(&self.task.progress).take() else { return };
            while lock(&self.task.progress).wants_helper()
                && let Some(seat) = self.grader.seats.for_helper()
            {
                lock(&self.task.progress).helpers += 1;
                self.spawn(seat, self.task.program.limits(), scope);
            }
            if let Err(error) = guarded(|| worker.judge_all(&cases)) {
                lock(&self.task.progress).fail(error);
            }
            if worker.usage.asleep > Duration::from_millis(50).max(worker.usage.cpu * 3) {
                self.add_threads(worker.usage, scope);
            }
        }
    }

    /// Starts a thread that holds `seat`, and runs the program under `limits`.
    fn spawn<'scope>(
        &'scope self,
        seat: seats::Seat<'scope>,
        limits: Limits,
        scope: &'scope Scope<'scope, '_>,
    ) {
        scope.spawn(move || {
            let _seat = seat;
            let program = self.task.program.with_limits(limits);
            let mut worker = Worker::new(self.grader, &self.task, &program, self.done);
            self.cancel.within(|| self.work(&mut worker, scope));
        });
    }

    /// For a program that sleeps. Each thread gets room for twice the memory that it has used.
    fn add_threads<'scope>(&'scope self, usage: Usage, scope: &'scope Scope<'scope, '_>) {
        let mut progress = lock(&self.task.progress);
        if !self.grader.jobs.flexible || progress.has_extra_threads {
            return;
        }
        let limits = self.task.program.limits();
        let memory = (2 * usage.peak_memory).max(16 * MEGABYTE).min(limits.memory).max(1);
        let wanted = progress.left().min((EXTRA_MEMORY * limits.memory / memory) as usize);
        for seat in (0..wanted).map_while(|_| self.grader.seats.for_sleeper()) {
            progress.has_extra_threads = true;
            self.spawn(seat, Limits { memory, ..limits }, scope);
        }
    }
}

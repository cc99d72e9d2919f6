//! Runs the cases of one program, on the caller's thread and on as many more as there are idle cores.

mod resident;
mod scripts;
mod seats;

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
use crate::judge::{Cutoff, NextCase, Recorded};
use crate::limits::{Limits, MEGABYTE};
use crate::result::outcome::Cause;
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
    ) -> Result<Vec<Option<Recorded>>> {
        let uncounted = AtomicUsize::new(0);
        let done = order.done.unwrap_or(&uncounted);
        let mut recorded = std::mem::take(&mut order.known);
        let known = recorded.iter().flatten().count();
        resident::settle(self, program, selection, &mut recorded)?;
        done.fetch_add(recorded.iter().flatten().count() - known, Ordering::Relaxed);
        let task = Task::new(self, program, selection, recorded)?;
        let pool = Pool { grader: self, task, done, cancel: &order.cancel };
        let mut worker = Worker::new(self, &pool.task, program, done);
        thread::scope(|scope| pool.work(&mut worker, scope));
        let recorded = lock(&pool.task.progress).finish()?;
        let recorded =
            self.in_order(program, selection, recorded, |case| Ok(worker.run(case)?.0))?;
        drop(worker);
        if program.standard && recorded.iter().flatten().all(|run| !run.is_flawless()) {
            self.builder.prove(program.language.as_deref())?;
        }
        Ok(recorded)
    }

    /// The runs as they would be had the cases run one by one, in the judge's order. A case that
    /// ran only because it started early is left out, and `run` makes up for one that was wrongly skipped.
    fn in_order(
        &self,
        program: &Program,
        selection: &Selection,
        mut recorded: Vec<Option<Recorded>>,
        mut run: impl FnMut(usize) -> Result<Recorded>,
    ) -> Result<Vec<Option<Recorded>>> {
        let is_unbuilt = |run: &&Recorded| matches!(run.cause(), Some(Cause::BuildFailed(_)));
        let unbuilt = recorded.iter().flatten().find(is_unbuilt).cloned();
        let mut cutoff = Cutoff::new(&self.assignment, &self.judge, program.limits().cpu);
        for &case in self.judge.order().iter().filter(|&&case| selection.has(case)) {
            let own = match (cutoff.decide(case), unbuilt.clone().or(recorded[case].take())) {
                (NextCase::Skip, _) => Recorded::failed(Cause::NotRun),
                (NextCase::Repeat(stalled), _) => Recorded::Dialogue(Box::new(stalled.clone())),
                (NextCase::Run, Some(known)) => known,
                (NextCase::Run, None) => run(case)?,
            };
            cutoff.note(case, &own)?;
            recorded[case] = Some(own);
        }
        Ok(recorded)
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
            if let Err(error) = guarded(|| worker.record_all(&cases)) {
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

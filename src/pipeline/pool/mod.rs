//! Spreads cases over threads. A thread stays with one submission, whose sandbox it has set up,
//! and when no new submission is left it joins the one with the most cases to go.

mod resident;
mod scripts;
mod taped;
mod task;
mod worker;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, Scope};
use std::time::Duration;

use self::scripts::Scripts;
use self::task::{Task, lock};
use self::worker::Worker;
use super::Grader;
use crate::build::Program;
use crate::error::{Error, Result};
use crate::limits::{Limits, MEGABYTE};
use crate::result::outcome::{Cause, Failure, Outcome, Verdict};
use crate::run::Usage;

/// The most threads to add for programs that sleep, and so leave the cores idle.
const MOST_EXTRA_THREADS: usize = 30;
/// The extra threads of one program share this many times its memory limit.
const EXTRA_MEMORY: u64 = 2;

/// How many cases run at once.
#[derive(Clone, Copy, Debug)]
pub struct Jobs {
    pub threads: usize,
    /// The user did not choose the number.
    pub flexible: bool,
}

impl Jobs {
    /// What the user chose, or else one for each core.
    pub fn new(chosen: Option<std::num::NonZeroUsize>) -> Self {
        Self {
            threads: chosen.or(thread::available_parallelism().ok()).map_or(1, usize::from),
            flexible: chosen.is_none(),
        }
    }
}

/// What is left to do for a submission.
pub enum Work {
    /// With the outcomes that are known already, if any are.
    Run(Box<Program>, Vec<Option<Outcome>>),
    Done(Vec<Outcome>),
}

impl Work {
    /// The program, if any of it is left to run.
    pub fn program(&self) -> Option<&Program> {
        match self {
            Self::Run(program, _) => Some(program),
            Self::Done(_) => None,
        }
    }
}

/// The work for the submission of a number, with the caller's tag for it. `None` if it needs
/// nothing. The inner error is that submission's own, and the outer one ends the whole run.
type Prepare<'a, T> = &'a (dyn Fn(usize) -> Result<Option<(T, Result<Work>)>> + Sync);
/// Takes a submission's outcomes, or its error. An error that it returns ends the whole run.
type Finish<'a, T> = &'a (dyn Fn(T, Result<Vec<Outcome>>) -> Result<()> + Sync);

struct Tagged<'a, T> {
    task: Task<'a>,
    /// Taken by the thread that finishes the task.
    tag: Mutex<Option<T>>,
}

struct Queue<'a, T> {
    next: usize,
    preparing: usize,
    tasks: Vec<Arc<Tagged<'a, T>>>,
    error: Option<Error>,
}

struct Pool<'a, T> {
    grader: &'a Grader<'a>,
    scripts: Scripts<'a>,
    count: usize,
    done: &'a AtomicUsize,
    prepare: Prepare<'a, T>,
    finish: Finish<'a, T>,
    queue: Mutex<Queue<'a, T>>,
    changed: Condvar,
    extra_threads: AtomicUsize,
}

/// A bug of ours costs one submission its result, not the class.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Error::fault("bug", "the grader has a bug. Please report it, with the message above"))
    })
}

fn not_run() -> Outcome {
    Outcome::of(Some(Failure::new(Cause::NotRun)))
}

impl Grader<'_> {
    /// Grades `count` submissions.
    pub fn run_all<T: Send>(
        &self,
        count: usize,
        prepare: Prepare<T>,
        finish: Finish<T>,
    ) -> Result<()> {
        self.run_pool(count, &AtomicUsize::new(0), prepare, finish)
    }

    /// The outcomes of one submission.
    pub fn run_one(&self, work: Work) -> Result<Vec<Outcome>> {
        self.run_one_counting(work, &AtomicUsize::new(0))
    }

    /// The same, adding to `done` for each case that is run.
    pub fn run_one_counting(&self, work: Work, done: &AtomicUsize) -> Result<Vec<Outcome>> {
        let work = Mutex::new(Some(work));
        let outcomes = Mutex::new(Vec::new());
        let prepare = |_| Ok(lock(&work).take().map(|work| ((), Ok(work))));
        self.run_pool(1, done, &prepare, &|(), finished| {
            finished.map(|finished| *lock(&outcomes) = finished)
        })?;
        Ok(std::mem::take(&mut lock(&outcomes)))
    }

    fn run_pool<T: Send>(
        &self,
        count: usize,
        done: &AtomicUsize,
        prepare: Prepare<T>,
        finish: Finish<T>,
    ) -> Result<()> {
        let pool = Pool {
            grader: self,
            scripts: Scripts::of(self.assignment),
            count,
            done,
            prepare,
            finish,
            queue: Mutex::new(Queue { next: 0, preparing: 0, tasks: Vec::new(), error: None }),
            changed: Condvar::new(),
            extra_threads: AtomicUsize::new(0),
        };
        thread::scope(|scope| {
            for _ in 0..self.jobs.threads.min(count * self.assignment.cases.len()) {
                scope.spawn(|| pool.serve(scope));
            }
        });
        lock(&pool.queue).error.take().map_or(Ok(()), Err)
    }

    /// The outcomes as they would be had the cases run one by one, in order. A case that ran only
    /// because it started early is left out, and `run` makes up for one that was wrongly skipped.
    fn in_order(
        &self,
        outcomes: Vec<Option<Outcome>>,
        mut run: impl FnMut(usize) -> Result<Outcome>,
    ) -> Result<Vec<Outcome>> {
        let is_unbuilt = |outcome: &&Outcome| outcome.verdict() == Verdict::BuildFailed;
        if let Some(unbuilt) = outcomes.iter().flatten().find(is_unbuilt) {
            return Ok(vec![unbuilt.clone(); outcomes.len()]);
        }
        let mut cutoff = self.cutoff();
        let mut settled = Vec::with_capacity(outcomes.len());
        for (case, outcome) in outcomes.into_iter().enumerate() {
            let outcome = match outcome {
                _ if cutoff.is_cut(case) => not_run(),
                Some(outcome) if outcome.verdict() != Verdict::NotRun => outcome,
                _ => run(case)?,
            };
            cutoff.note(case, &outcome);
            settled.push(outcome);
        }
        Ok(settled)
    }
}

impl<'a, T: Send> Pool<'a, T> {
    fn serve<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        while let Some(tagged) = self.next_task() {
            self.work_on(&tagged, &tagged.task.program, scope);
        }
    }

    fn next_task(&self) -> Option<Arc<Tagged<'a, T>>> {
        let left = |tagged: &Arc<Tagged<T>>| lock(&tagged.task.progress).left();
        let mut queue = lock(&self.queue);
        while queue.error.is_none() {
            queue.tasks.retain(|tagged| left(tagged) > 0);
            if queue.next < self.count {
                let index = queue.next;
                queue.next += 1;
                queue.preparing += 1;
                drop(queue);
                let tagged = guarded(|| self.prepare_task(index));
                queue = lock(&self.queue);
                queue.preparing -= 1;
                self.changed.notify_all();
                match tagged {
                    Ok(None) => {}
                    Ok(Some(tagged)) => {
                        return Some(queue.tasks.push_mut(Arc::new(tagged)).clone());
                    }
                    Err(error) => queue.error = queue.error.take().or(Some(error)),
                }
            } else if let Some(tagged) = queue.tasks.iter().max_by_key(|tagged| left(tagged)) {
                return Some(tagged.clone());
            } else if queue.preparing > 0 {
                queue = self.changed.wait(queue).ok()?;
            } else {
                break;
            }
        }
        None
    }

    fn prepare_task(&self, index: usize) -> Result<Option<Tagged<'a, T>>> {
        crate::interrupt::check()?;
        let Some((tag, work)) = (self.prepare)(index)? else { return Ok(None) };
        let finished = match work {
            Ok(Work::Run(program, known)) => match guarded(|| self.task_for(program, known)) {
                Ok(task) => return Ok(Some(Tagged { task, tag: Mutex::new(Some(tag)) })),
                Err(error) => Err(error),
            },
            Ok(Work::Done(outcomes)) => {
                self.grader.in_order(outcomes.into_iter().map(Some).collect(), |_| Ok(not_run()))
            }
            Err(error) => Err(error),
        };
        (self.finish)(tag, finished).map(|()| None)
    }

    fn task_for(
        &self,
        program: Box<Program>,
        mut outcomes: Vec<Option<Outcome>>,
    ) -> Result<Task<'a>> {
        outcomes.resize(self.grader.assignment.cases.len(), None);
        let known = outcomes.iter().flatten().count();
        resident::settle(self.grader, &self.scripts, &program, &mut outcomes)?;
        self.done.fetch_add(outcomes.iter().flatten().count() - known, Ordering::Relaxed);
        Ok(Task::new(self.grader, &self.scripts, program, outcomes))
    }

    /// `program` is the task's own, or the same with a share of its memory.
    fn work_on<'scope>(
        &'scope self,
        tagged: &Arc<Tagged<'a, T>>,
        program: &Program,
        scope: &'scope Scope<'scope, '_>,
    ) {
        let task = &tagged.task;
        let mut worker = Worker::new(self.grader, task, program, &self.scripts, self.done);
        let mut progress = lock(&task.progress);
        while let Some(cases) = progress.take() {
            progress.busy += 1;
            drop(progress);
            let judged = guarded(|| worker.judge_all(&cases));
            if worker.usage.asleep > Duration::from_millis(50).max(worker.usage.cpu * 3) {
                self.add_threads(tagged, worker.usage, scope);
            }
            progress = lock(&task.progress);
            progress.busy -= 1;
            if let Err(error) = judged {
                progress.fail(error);
            }
        }
        if progress.busy > 0 {
            return;
        }
        let Some(tag) = lock(&tagged.tag).take() else { return };
        let outcomes = std::mem::take(&mut progress.outcomes);
        let error = progress.error.clone();
        drop(progress);
        let finished = error.map_or_else(|| guarded(|| self.conclude(task, outcomes, worker)), Err);
        if let Err(error) = guarded(|| (self.finish)(tag, finished)) {
            lock(&self.queue).error.get_or_insert(error);
        }
    }

    fn conclude(
        &self,
        task: &Task,
        outcomes: Vec<Option<Outcome>>,
        mut worker: Worker,
    ) -> Result<Vec<Outcome>> {
        let outcomes = self.grader.in_order(outcomes, |case| Ok(worker.run(case)?.0))?;
        drop(worker);
        if task.program.standard && outcomes.iter().all(|outcome| outcome.failure.is_some()) {
            self.grader.builder.prove(task.program.language.as_deref())?;
        }
        Ok(outcomes)
    }

    /// For a program that sleeps. Each thread gets room for twice the memory that it has used.
    fn add_threads<'scope>(
        &'scope self,
        tagged: &Arc<Tagged<'a, T>>,
        usage: Usage,
        scope: &'scope Scope<'scope, '_>,
    ) {
        let mut progress = lock(&tagged.task.progress);
        if !self.grader.jobs.flexible || progress.has_extra_threads {
            return;
        }
        let limits = tagged.task.program.limits();
        let memory = (2 * usage.peak_memory).max(16 * MEGABYTE).min(limits.memory).max(1);
        let wanted = progress.left().min((EXTRA_MEMORY * limits.memory / memory) as usize);
        let add = |extra: usize| (extra < MOST_EXTRA_THREADS).then_some(extra + 1);
        for _ in 0..wanted {
            if self.extra_threads.fetch_update(Ordering::SeqCst, Ordering::SeqCst, add).is_err() {
                break;
            }
            progress.has_extra_threads = true;
            let tagged = tagged.clone();
            scope.spawn(move || {
                let program = tagged.task.program.with_limits(Limits { memory, ..limits });
                self.work_on(&tagged, &program, scope);
                self.extra_threads.fetch_sub(1, Ordering::SeqCst);
            });
        }
    }
}

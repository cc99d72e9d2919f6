//! Spreads cases over threads. A thread stays with one submission, whose sandbox it has set up,
//! and when no new submission is left it joins the one with the most cases to go.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread::{self, Scope};
use std::time::Duration;

use super::Grader;
use super::case::CaseRunner;
use crate::build::Program;
use crate::error::{Error, Result};
use crate::result::outcome::{Cause, Failure, Outcome, Verdict};
use crate::score::cutoff::{is_cut, is_strike};

/// The most threads to add for programs that sleep, and so leave the cores idle.
const MOST_EXTRA_THREADS: usize = 30;

#[derive(Clone, Copy, Debug)]
pub struct Jobs {
    pub threads: usize,
    /// The user did not choose the number.
    pub flexible: bool,
}

impl Jobs {
    pub fn new(chosen: Option<std::num::NonZeroUsize>) -> Self {
        Self {
            threads: chosen.or(thread::available_parallelism().ok()).map_or(1, usize::from),
            flexible: chosen.is_none(),
        }
    }
}

pub enum Work {
    /// With the outcomes that are known already, if any are.
    Run(Box<Program>, Vec<Option<Outcome>>),
    Done(Vec<Outcome>),
}

struct Task<T> {
    program: Box<Program>,
    progress: Mutex<Progress<T>>,
}

struct Progress<T> {
    /// Taken by the thread that finishes the task.
    tag: Option<T>,
    outcomes: Vec<Option<Outcome>>,
    strikes: Vec<usize>,
    next: usize,
    running: usize,
    error: Option<Error>,
}

struct Queue<T> {
    next: usize,
    preparing: usize,
    tasks: Vec<Arc<Task<T>>>,
    error: Option<Error>,
}

struct Pool<'a, T> {
    grader: &'a Grader<'a>,
    count: usize,
    done: &'a AtomicUsize,
    prepare: &'a (dyn Fn(usize) -> Result<Option<(T, Result<Work>)>> + Sync),
    finish: &'a (dyn Fn(T, Result<Vec<Outcome>>) -> Result<()> + Sync),
    queue: Mutex<Queue<T>>,
    changed: Condvar,
    extra_threads: AtomicUsize,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// A bug of ours costs one submission its result, not the class.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Error::fault("bug", "the grader has a bug. Please report it, with the message above"))
    })
}

impl Grader<'_> {
    /// Grades `count` submissions. `prepare` gives `None` for one that needs nothing. An error
    /// that it or `finish` returns ends the whole run.
    pub fn run_all<T: Send>(
        &self,
        count: usize,
        prepare: &(dyn Fn(usize) -> Result<Option<(T, Result<Work>)>> + Sync),
        finish: &(dyn Fn(T, Result<Vec<Outcome>>) -> Result<()> + Sync),
    ) -> Result<()> {
        self.run_pool(count, &AtomicUsize::new(0), prepare, finish)
    }

    fn run_pool<T: Send>(
        &self,
        count: usize,
        done: &AtomicUsize,
        prepare: &(dyn Fn(usize) -> Result<Option<(T, Result<Work>)>> + Sync),
        finish: &(dyn Fn(T, Result<Vec<Outcome>>) -> Result<()> + Sync),
    ) -> Result<()> {
        let queue = Mutex::new(Queue { next: 0, preparing: 0, tasks: Vec::new(), error: None });
        let pool = Pool {
            grader: self,
            count,
            done,
            prepare,
            finish,
            queue,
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

    pub fn run_one(&self, work: Work) -> Result<Vec<Outcome>> {
        self.run_one_counting(work, &AtomicUsize::new(0))
    }

    /// The same, adding to `done` for each case that is run.
    pub fn run_one_counting(&self, work: Work, done: &AtomicUsize) -> Result<Vec<Outcome>> {
        let (work, outcomes) = (Mutex::new(Some(work)), Mutex::new(Vec::new()));
        let prepare = |_| Ok(lock(&work).take().map(|work| ((), Ok(work))));
        self.run_pool(1, done, &prepare, &|(), finished| {
            finished.map(|finished| *lock(&outcomes) = finished)
        })?;
        Ok(std::mem::take(&mut lock(&outcomes)))
    }
}

impl<'a, T: Send> Pool<'a, T> {
    fn serve<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        while let Some(task) = self.next_task() {
            self.work_on(&task, scope);
        }
    }

    fn stop_on_error(&self, outcome: Result<()>) {
        if let Err(error) = outcome {
            lock(&self.queue).error.get_or_insert(error);
        }
    }

    fn next_task(&self) -> Option<Arc<Task<T>>> {
        let left = |task: &Arc<Task<T>>| {
            let progress = lock(&task.progress);
            progress.outcomes.len() - progress.next
        };
        let mut queue = lock(&self.queue);
        while queue.error.is_none() {
            queue.tasks.retain(|task| left(task) > 0);
            if queue.next < self.count {
                let index = queue.next;
                (queue.next, queue.preparing) = (index + 1, queue.preparing + 1);
                drop(queue);
                let task = guarded(|| self.prepare_task(index));
                queue = lock(&self.queue);
                queue.preparing -= 1;
                self.changed.notify_all();
                match task {
                    Ok(None) => {}
                    Ok(Some(task)) => return Some(queue.tasks.push_mut(task).clone()),
                    Err(error) => queue.error = queue.error.take().or(Some(error)),
                }
            } else if let Some(task) = queue.tasks.iter().max_by_key(|task| left(task)) {
                return Some(task.clone());
            } else if queue.preparing > 0 {
                queue = self.changed.wait(queue).ok()?;
            } else {
                break;
            }
        }
        None
    }

    fn prepare_task(&self, index: usize) -> Result<Option<Arc<Task<T>>>> {
        crate::interrupt::check()?;
        let (tag, finished) = match (self.prepare)(index)? {
            None => return Ok(None),
            Some((tag, Ok(Work::Run(program, mut outcomes)))) => {
                outcomes.resize(self.grader.assignment.cases.len(), None);
                let strikes = (0..outcomes.len())
                    .filter(|&index| outcomes[index].as_ref().is_some_and(is_strike))
                    .collect();
                let progress = Mutex::new(Progress {
                    tag: Some(tag),
                    outcomes,
                    strikes,
                    next: 0,
                    running: 0,
                    error: None,
                });
                return Ok(Some(Arc::new(Task { program, progress })));
            }
            Some((tag, Ok(Work::Done(outcomes)))) => {
                (tag, Ok(self.with_cutoff(outcomes.into_iter().map(Some).collect())))
            }
            Some((tag, Err(error))) => (tag, Err(error)),
        };
        (self.finish)(tag, finished).map(|()| None)
    }

    fn work_on<'scope>(&'scope self, task: &Arc<Task<T>>, scope: &'scope Scope<'scope, '_>) {
        let cases = &self.grader.assignment.cases;
        let mut case_runner = CaseRunner::new(self.grader, &task.program);
        let mut progress = lock(&task.progress);
        while progress.next < cases.len() {
            let index = progress.next;
            progress.next += 1;
            if progress.outcomes[index].is_some() || is_cut(cases, &progress.strikes, index) {
                continue;
            }
            progress.running += 1;
            drop(progress);
            let judged = guarded(|| {
                let outcome = case_runner.judge(index)?;
                match case_runner.last_usage.shortage {
                    Some(shortage) if outcome.failure.is_some() => Err(shortage.error()),
                    _ => Ok(outcome),
                }
            });
            if judged.is_ok()
                && case_runner.last_usage.asleep
                    > Duration::from_millis(50).max(case_runner.last_usage.cpu * 3)
            {
                self.add_threads(task, scope);
            }
            progress = lock(&task.progress);
            progress.running -= 1;
            match judged {
                Ok(outcome) => {
                    if outcome.verdict() == Verdict::BuildFailed {
                        progress.next = cases.len();
                    }
                    progress.strikes.extend(is_strike(&outcome).then_some(index));
                    progress.outcomes[index] = Some(outcome);
                    self.done.fetch_add(1, Ordering::Relaxed);
                }
                Err(error) => (progress.next, progress.error) = (cases.len(), Some(error)),
            }
        }
        if progress.running == 0
            && let Some(tag) = progress.tag.take()
        {
            let finished = progress.error.take().map_or_else(
                || Ok(std::mem::replace(&mut progress.outcomes, vec![None; cases.len()])),
                Err,
            );
            drop((progress, case_runner));
            let finished =
                finished.map(|outcomes| self.with_cutoff(outcomes)).and_then(|outcomes| {
                    if task.program.standard
                        && outcomes.iter().all(|outcome| outcome.failure.is_some())
                    {
                        self.grader.builder.prove(task.program.language.as_deref())?;
                    }
                    Ok(outcomes)
                });
            self.stop_on_error(guarded(|| (self.finish)(tag, finished)));
        }
    }

    fn add_threads<'scope>(&'scope self, task: &Arc<Task<T>>, scope: &'scope Scope<'scope, '_>) {
        let add = |extra: usize| {
            (self.grader.jobs.flexible && extra < MOST_EXTRA_THREADS).then_some(extra + 1)
        };
        let left = self.grader.assignment.cases.len() - lock(&task.progress).next;
        for _ in (0..left).take_while(|_| {
            self.extra_threads.fetch_update(Ordering::SeqCst, Ordering::SeqCst, add).is_ok()
        }) {
            let task = task.clone();
            scope.spawn(move || {
                self.work_on(&task, scope);
                self.extra_threads.fetch_sub(1, Ordering::SeqCst);
            });
        }
    }

    /// Cases that ran only because they started early are left out too.
    fn with_cutoff(&self, outcomes: Vec<Option<Outcome>>) -> Vec<Outcome> {
        let cases = &self.grader.assignment.cases;
        if let Some(unbuilt) =
            outcomes.iter().flatten().find(|outcome| outcome.verdict() == Verdict::BuildFailed)
        {
            return vec![unbuilt.clone(); cases.len()];
        }
        let mut strikes = Vec::new();
        let settle = |(index, outcome): (usize, Option<Outcome>)| {
            let outcome = outcome
                .filter(|_| !is_cut(cases, &strikes, index))
                .unwrap_or_else(|| Outcome::of(Some(Failure::new(Cause::NotRun))));
            strikes.extend(is_strike(&outcome).then_some(index));
            outcome
        };
        outcomes.into_iter().enumerate().map(settle).collect()
    }
}

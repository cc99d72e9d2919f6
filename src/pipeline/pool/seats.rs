//! Shares the machine's cores among submissions, and among the cases of each.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::task::lock;
use crate::error::Result;
use crate::pipeline::Grader;
use crate::pipeline::grade::guarded;

/// The most threads to add for programs that sleep, and so leave the cores idle.
const MOST_EXTRA_THREADS: usize = 30;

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

/// Counts the threads that are at work for one grader.
pub struct Seats {
    threads: usize,
    /// Those that grade one submission after another.
    graders: AtomicUsize,
    /// Those that help with the cases of another thread's submission.
    helpers: AtomicUsize,
    /// Those that were added for a program that sleeps.
    extras: AtomicUsize,
}

/// One thread's place in a count. Dropping it gives the place up.
pub struct Seat<'a>(&'a AtomicUsize);

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::SeqCst);
    }
}

fn take(count: &AtomicUsize, most: usize) -> Option<Seat<'_>> {
    let add = |taken: usize| (taken < most).then_some(taken + 1);
    count.fetch_update(Ordering::SeqCst, Ordering::SeqCst, add).ok().map(|_| Seat(count))
}

impl Seats {
    /// With no thread at work.
    pub fn new(jobs: Jobs) -> Self {
        let (graders, helpers, extras) = Default::default();
        Self { threads: jobs.threads, graders, helpers, extras }
    }

    /// A place for a thread that helps with a submission, if a core is idle.
    pub(super) fn for_helper(&self) -> Option<Seat<'_>> {
        let graders = self.graders.load(Ordering::SeqCst).max(1);
        take(&self.helpers, self.threads.saturating_sub(graders))
    }

    /// A place for a thread whose program mostly sleeps.
    pub(super) fn for_sleeper(&self) -> Option<Seat<'_>> {
        take(&self.extras, MOST_EXTRA_THREADS)
    }
}

impl Grader {
    /// Does `work` for each number below `count`, on a thread for each core, until one fails. When
    /// no number is left, the idle cores help with the submissions that are still being graded.
    pub fn for_each(&self, count: usize, work: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
        let next = AtomicUsize::new(0);
        let failure = Mutex::new(None);
        let serve = |_seat| {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let mut numbers = numbers.take_while(|&number| number < count);
            if let Err(error) = numbers.try_for_each(|number| guarded(|| work(number))) {
                next.store(count, Ordering::Relaxed);
                lock(&failure).get_or_insert(error);
            }
        };
        let seats =
            (0..self.jobs.threads.min(count)).map(|_| take(&self.seats.graders, usize::MAX));
        thread::scope(|scope| {
            for seat in seats.collect::<Vec<_>>() {
                scope.spawn(|| serve(seat));
            }
        });
        lock(&failure).take().map_or(Ok(()), Err)
    }
}

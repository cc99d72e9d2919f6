//! One program's cases, as the threads that run them take and finish them.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use crate::assignment::{Case, Kind, Selection};
use crate::build::Program;
use crate::error::{Error, Result};
use crate::judge::{Cutoff, NextCase, Recorded};
use crate::limits::{Limits, SLEEPING_TURNS, TURNS_FOR_A_CASE};
use crate::pipeline::Grader;
use crate::result::outcome::Cause;
use crate::run::Usage;

/// A panic in one submission must not stop the others.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// A program that is being graded.
pub struct Task<'a> {
    pub program: &'a Program,
    pub progress: Mutex<Progress<'a>>,
    /// Held by an extra thread while it runs a case under the whole memory limit.
    pub whole_memory: Mutex<()>,
}

/// How far a task has come.
pub struct Progress<'a> {
    pub recorded: Vec<Option<Recorded>>,
    pub error: Option<Error>,
    /// How many threads have been started to help.
    pub helpers: usize,
    pub has_extra_threads: bool,
    cutoff: Cutoff<'a>,
    cases: &'a [Case],
    taken: Vec<bool>,
    /// The indexes of the cases, in the order in which they are taken.
    order: &'a [usize],
    /// The cases before this place in `order` are all taken.
    next: usize,
    /// Empty once a case has hit a limit: a shared run could then be one that is not needed.
    families: Vec<Vec<usize>>,
    /// For each case, its place in `families`.
    family_of: Vec<Option<usize>>,

    time_left: Duration,
}

/// The time, computing and asleep, that all the cases of one program may take together.
fn total_time(limits: Limits, cases: usize) -> Duration {
    let each = limits.cpu.saturating_add(limits.wall.saturating_mul(TURNS_FOR_A_CASE));
    each.saturating_mul(cases as u32).saturating_add(limits.wall.saturating_mul(SLEEPING_TURNS))
}

impl<'a> Task<'a> {
    /// `recorded` has those that are known.
    pub fn new(
        grader: &'a Grader,
        program: &'a Program,
        selection: &Selection,
        recorded: Vec<Option<Recorded>>,
    ) -> Result<Self> {
        let mut progress = Progress {
            recorded: vec![None; recorded.len()],
            error: None,
            helpers: 0,
            has_extra_threads: false,
            cutoff: Cutoff::new(&grader.assignment, &grader.judge, program.limits().cpu),
            order: grader.judge.order(),
            cases: &grader.assignment.cases,
            taken: (0..recorded.len())
                .map(|case| recorded[case].is_some() || !selection.has(case))
                .collect(),
            next: 0,
            families: Vec::new(),
            family_of: vec![None; recorded.len()],

            time_left: total_time(program.limits(), recorded.len()),
        };
        if !grader.builder.runner.settings.cold {
            progress.families = grader.scripts.families(|case| !progress.taken[case]);
        }
        for (number, family) in progress.families.iter().enumerate() {
            for &case in family {
                progress.family_of[case] = Some(number);
            }
        }
        for (case, known) in recorded.into_iter().enumerate() {
            if let Some(known) = known {
                progress.note(case, known)?;
            }
        }
        Ok(Self { program, progress: Mutex::new(progress), whole_memory: Mutex::new(()) })
    }
}

impl Progress<'_> {
    /// How many cases nobody has taken.
    pub fn left(&self) -> usize {
        self.order[self.next..].iter().filter(|&&case| !self.taken[case]).count()
    }

    /// Whether there are more cases left than threads that help with them.
    pub fn wants_helper(&self) -> bool {
        self.order[self.next..]
            .iter()
            .filter(|&&case| !self.taken[case])
            .nth(self.helpers)
            .is_some()
    }

    /// The runs so far, or the error that ended the task.
    pub fn finish(&mut self) -> Result<Vec<Option<Recorded>>> {
        self.error.take().map_or_else(|| Ok(std::mem::take(&mut self.recorded)), Err)
    }

    /// The next case to run, and after it those that its run may serve.
    pub fn take(&mut self) -> Option<Vec<usize>> {
        while self.next < self.taken.len() {
            let case = self.order[self.next];
            self.next += 1;
            if self.taken[case] || !matches!(self.decide(case), NextCase::Run) {
                continue;
            }
            let family = self.family_of[case].and_then(|family| self.families.get(family));
            let cases = family.cloned().unwrap_or_else(|| self.run_with(case));
            for &case in &cases {
                self.taken[case] = true;
            }
            return Some(cases);
        }
        None
    }

    /// `case`, and the other tests that are left of its suite. A second thread would only run them again.
    fn run_with(&self, case: usize) -> Vec<usize> {
        let own = &self.cases[case];
        if !matches!(own.kind, Kind::Test(_)) {
            return vec![case];
        }
        let is_with =
            |other: &usize| !self.taken[*other] && own.shares_run_with(&self.cases[*other]);
        (0..self.cases.len()).filter(is_with).collect()
    }

    /// What to do about a case, as far as is known now.
    pub fn decide(&self, case: usize) -> NextCase<'_> {
        if self.error.is_some() { NextCase::Skip } else { self.cutoff.decide(case) }
    }

    /// Stores what a case gave.
    pub fn note(&mut self, case: usize, recorded: Recorded) -> Result<()> {
        if matches!(recorded.cause(), Some(Cause::BuildFailed(_))) {
            self.next = self.taken.len();
        }
        if recorded.limit().is_some() {
            self.families.clear();
        }
        self.cutoff.note(case, &recorded)?;
        self.recorded[case] = Some(recorded);
        Ok(())
    }

    /// No more cases are run, and the program gets no result.
    pub fn fail(&mut self, error: Error) {
        self.next = self.taken.len();
        self.error.get_or_insert(error);
    }

    /// Counts a run against the time that the program has for all its cases.
    pub fn spend(&mut self, usage: Usage) -> Result<()> {
        let too_slow = || {
            let message = "its cases keep within their limits, but together they take too long. Look at why it sleeps, or raise `wall`";
            Error::review("too-slow", message)
        };
        self.time_left =
            self.time_left.checked_sub(usage.cpu + usage.asleep).ok_or_else(too_slow)?;
        Ok(())
    }
}

//! One program's cases, as the threads that run them take and finish them.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::scripts::Scripts;
use crate::assignment::Selection;
use crate::build::Program;
use crate::error::{Error, Result};
use crate::limits::{Limits, SLEEPING_TURNS, TURNS_FOR_A_CASE};
use crate::pipeline::Grader;
use crate::result::outcome::{Outcome, Verdict};
use crate::run::{Ending, Limit, Reply, Trace, Usage};
use crate::score::cutoff::{Cutoff, is_strike};

/// The traces of this many runs that ran out of time are kept.
const MOST_OVERRUNS: usize = 32;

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
    pub outcomes: Vec<Option<Outcome>>,
    pub error: Option<Error>,
    /// How many threads have been started to help.
    pub helpers: usize,
    pub has_extra_threads: bool,
    cutoff: Cutoff<'a>,
    taken: Vec<bool>,
    /// The cases before this one are all taken.
    next: usize,
    /// Empty once a case has hit a limit: a shared run could then be one that is not needed.
    families: Vec<Vec<usize>>,
    /// For each case, its place in `families`.
    family_of: Vec<Option<usize>>,
    overruns: Vec<Overrun>,
    time_left: Duration,
}

/// A run that ran out of time.
struct Overrun {
    case: usize,
    replies: Vec<Reply>,
    trace: Arc<Trace>,
}

/// The time, computing and asleep, that all the cases of one program may take together.
fn total_time(limits: Limits, cases: usize) -> Duration {
    let each = limits.cpu.saturating_add(limits.wall.saturating_mul(TURNS_FOR_A_CASE));
    each.saturating_mul(cases as u32).saturating_add(limits.wall.saturating_mul(SLEEPING_TURNS))
}

impl<'a> Task<'a> {
    /// `outcomes` has those that are known.
    pub fn new(
        grader: &'a Grader,
        program: &'a Program,
        selection: &Selection,
        outcomes: Vec<Option<Outcome>>,
    ) -> Self {
        let mut progress = Progress {
            outcomes: vec![None; outcomes.len()],
            error: None,
            helpers: 0,
            has_extra_threads: false,
            cutoff: grader.cutoff(),
            taken: (0..outcomes.len())
                .map(|case| outcomes[case].is_some() || !selection.has(case))
                .collect(),
            next: 0,
            families: Vec::new(),
            family_of: vec![None; outcomes.len()],
            overruns: Vec::new(),
            time_left: total_time(program.limits(), outcomes.len()),
        };
        if !grader.builder.runner.settings.cold {
            progress.families = grader.scripts.families(|case| !progress.taken[case]);
        }
        for (number, family) in progress.families.iter().enumerate() {
            for &case in family {
                progress.family_of[case] = Some(number);
            }
        }
        for (case, outcome) in outcomes.into_iter().enumerate() {
            if let Some(outcome) = outcome {
                progress.note(case, outcome);
            }
        }
        Self { program, progress: Mutex::new(progress), whole_memory: Mutex::new(()) }
    }
}

impl Progress<'_> {
    /// How many cases nobody has taken.
    pub fn left(&self) -> usize {
        self.taken[self.next..].iter().filter(|&&taken| !taken).count()
    }

    /// Whether there are more cases left than threads that help with them.
    pub fn wants_helper(&self) -> bool {
        self.taken[self.next..].iter().filter(|&&taken| !taken).nth(self.helpers).is_some()
    }

    /// The outcomes so far, or the error that ended the task.
    pub fn finish(&mut self) -> Result<Vec<Option<Outcome>>> {
        self.error.take().map_or_else(|| Ok(std::mem::take(&mut self.outcomes)), Err)
    }

    /// The next case to run, and after it those that its run may serve.
    pub fn take(&mut self) -> Option<Vec<usize>> {
        while self.next < self.taken.len() {
            let case = self.next;
            self.next += 1;
            if self.taken[case] || !self.is_wanted(case) {
                continue;
            }
            let family = self.family_of[case].and_then(|family| self.families.get(family));
            let cases = family.cloned().unwrap_or_else(|| vec![case]);
            for &case in &cases {
                self.taken[case] = true;
            }
            return Some(cases);
        }
        None
    }

    /// Whether a case is worth running, as far as is known now.
    pub fn is_wanted(&self, case: usize) -> bool {
        self.error.is_none() && !self.cutoff.is_cut(case)
    }

    /// Stores a case's outcome.
    pub fn note(&mut self, case: usize, outcome: Outcome) {
        if outcome.verdict() == Verdict::BuildFailed {
            self.next = self.taken.len();
        }
        if is_strike(&outcome) {
            self.families.clear();
        }
        self.cutoff.note(case, &outcome);
        self.outcomes[case] = Some(outcome);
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

    /// Keeps the trace of a case, if it ran out of time.
    pub fn note_trace(&mut self, case: usize, trace: &Arc<Trace>) {
        let ran_out = matches!(trace.run.ending, Ending::Exceeded(Limit::Cpu | Limit::Wall));
        if ran_out && self.overruns.len() < MOST_OVERRUNS {
            let replies = trace.replies().cloned().collect();
            self.overruns.push(Overrun { case, replies, trace: trace.clone() });
        }
    }

    /// A run that ran out of time on input that `case` begins with. It is trusted only if a second
    /// run did the same, and no case with that beginning has kept within its limits.
    pub fn overrun_for(&self, case: usize, scripts: &Scripts) -> Option<Arc<Trace>> {
        for overrun in &self.overruns {
            let own = scripts.get(overrun.case)?;
            let begins_so = |other: usize| {
                scripts.get(other).is_some_and(|script| script.begins(own, &overrun.replies))
            };
            let is_alike =
                |other: &&Overrun| begins_so(other.case) && other.replies == overrun.replies;
            let got_past = |other: usize| {
                begins_so(other)
                    && self.outcomes[other].as_ref().is_some_and(|outcome| !is_strike(outcome))
            };
            if begins_so(case)
                && self.overruns.iter().filter(is_alike).count() >= 2
                && !(0..self.outcomes.len()).any(got_past)
            {
                return Some(overrun.trace.clone());
            }
        }
        None
    }
}

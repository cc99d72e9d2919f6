//! Spares the time of a program that hits a limit in case after case. What counts is the answer
//! from the cases before, in the judge's order, so neither their names nor the load can move a score.

use alloc::collections::{BTreeMap, BTreeSet};
use core::time::Duration;

use super::dialogue::suite::{DueStep, Wants};
use super::{Judge, Recorded, RecordedRun};
use crate::error::{Error, Result};
use crate::plan::{Plan, Scoring};
use crate::prelude::*;
use crate::run::Limit;

/// After this many limits in one kind of step that no case got through, no more is spent on it.
const STRIKES: usize = 3;
/// The most limits to wait for in a kind of step that some cases do get through.
const STRIKES_IF_PASSED: usize = 6;
/// Where every case must be run, so many may run out of time, or as many as fit in `OVERRUN_TIME`.
const LEAST_OVERRUNS: usize = 12;
const OVERRUN_TIME: Duration = Duration::from_secs(30);

/// A step without its values: the prompt before it, its messages, and what follows.
type StepKind = (Wants, BTreeSet<usize>, Wants);

/// What to do about a case.
pub enum NextCase<'a> {
    /// Run it.
    Run,
    /// Leave it out: it could not change the score.
    Skip,
    /// Take this run for its own: the same first answers have twice led to a limit.
    Repeat(&'a RecordedRun),
}

/// Decides which cases of one program are run, from the runs that it is told of.
pub struct Cutoff<'a> {
    plan: &'a Plan,
    judge: &'a Judge,
    most_overruns: usize,
    /// The dialogues that were run, and how many of their answers were given.
    seen: Vec<(usize, usize)>,
    /// Those that ran out of time, and whether another did after the same answers.
    stalls: Vec<(usize, RecordedRun, bool)>,
    /// How many different runs have run out of time, of the cases that must all be run.
    overruns: usize,
    strikes_in_group: Vec<usize>,
    strikes_in_step: BTreeMap<StepKind, usize>,
}

impl<'a> Cutoff<'a> {
    /// Before any case has run. `cpu` is the limit of one.
    pub fn new(plan: &'a Plan, judge: &'a Judge, cpu: Duration) -> Self {
        let most_overruns = LEAST_OVERRUNS
            .max(OVERRUN_TIME.div_duration_f64(cpu.max(Duration::from_millis(100))) as usize);
        let (seen, stalls, strikes_in_step) = Default::default();
        Self {
            plan,
            judge,
            most_overruns,
            seen,
            stalls,
            overruns: 0,
            strikes_in_group: vec![0; plan.groups.len()],
            strikes_in_step,
        }
    }

    fn scoring(&self, case: usize) -> Scoring {
        self.plan.groups[self.plan.cases[case].group].scoring
    }

    fn is_by_behaviours(&self, case: usize) -> bool {
        self.scoring(case) == Scoring::Rules && self.plan.cases[case].has_behaviours()
    }

    fn steps(&self, case: usize) -> &'a [DueStep] {
        &self.judge.suite(self.plan).cases[case]
    }

    /// Takes in what the case with this index gave. A program that cannot be graded in bounded
    /// time goes to a person.
    pub fn note(&mut self, case: usize, recorded: &Recorded) -> Result<()> {
        let run = if let Recorded::Dialogue(run) = recorded { Some(run) } else { None };
        if run.is_some() || recorded.is_flawless() {
            self.seen.push((case, run.map_or(usize::MAX, |run| run.turns.len() - 1)));
        }
        let Some(limit) = recorded.limit() else { return Ok(()) };
        self.strikes_in_group[self.plan.cases[case].group] += 1;
        let is_slow = matches!(limit, Limit::Cpu | Limit::Wall);
        let mut is_new = true;
        if let Some(run) = run {
            let is_same = |(other, known, _): &&mut (usize, RecordedRun, bool)| {
                starts_alike(self.plan, case, *other)
                    && known.inputs().eq(run.inputs())
                    && known.is_closed == run.is_closed
            };
            match self.stalls.iter_mut().find(is_same) {
                Some((.., is_repeated)) => (*is_repeated, is_new) = (true, false),
                None if is_slow => self.stalls.push((case, (**run).clone(), false)),
                None => {}
            }
            if is_new && self.is_by_behaviours(case) {
                let steps = self.steps(case);
                *self
                    .strikes_in_step
                    .entry(kind_of(&steps[(run.turns.len() - 1).min(steps.len() - 1)]))
                    .or_default() += 1;
            }
        }
        let must_all_run =
            self.scoring(case) != Scoring::AllOrNothing && !self.is_by_behaviours(case);
        self.overruns += usize::from(is_slow && is_new && must_all_run);
        if self.overruns > self.most_overruns {
            let message = format!(
                "it ran out of time in more than {} cases, so the rest were not run. Look for a loop that never ends, or for a method that is too slow",
                self.most_overruns
            );
            return Err(Error::review("too-slow", message));
        }
        Ok(())
    }

    /// What to do about the case with this index.
    pub fn decide(&self, case: usize) -> NextCase<'_> {
        if let Some(run) = self.stall_for(case) {
            return NextCase::Repeat(run);
        }
        let is_skipped = match self.scoring(case) {
            Scoring::AllOrNothing => self.strikes_in_group[self.plan.cases[case].group] >= STRIKES,
            Scoring::Rules | Scoring::Share => {
                !self.strikes_in_step.is_empty()
                    && self.is_by_behaviours(case)
                    && self.is_hopeless(case)
            }
        };
        if is_skipped { NextCase::Skip } else { NextCase::Run }
    }

    /// A run that twice ran out of time on answers that `case` begins with, unless some case got past them.
    fn stall_for(&self, case: usize) -> Option<&RecordedRun> {
        let begins = |case: usize, stalled: usize, run: &RecordedRun| {
            let Some(own) = self.judge.expectation(case) else { return false };
            let count = run.turns.len() - 1;
            let closes_there = own.inputs.len() == count && (own.is_pair || own.closes);
            starts_alike(self.plan, case, stalled)
                && own.inputs.iter().take(count).eq(run.inputs())
                && (closes_there || !run.is_closed)
        };
        let (stalled, run, _) = self
            .stalls
            .iter()
            .find(|(stalled, run, is_repeated)| *is_repeated && begins(case, *stalled, run))?;
        let got_past = |&(other, given): &(usize, usize)| {
            given >= run.turns.len() && begins(other, *stalled, run)
        };
        (!self.seen.iter().any(got_past)).then_some(run)
    }

    fn is_hopeless(&self, case: usize) -> bool {
        let was_passed = |kind: &StepKind| {
            self.seen.iter().any(|&(other, given)| {
                self.steps(other).iter().take(given).any(|step| kind_of(step) == *kind)
            })
        };
        self.steps(case).iter().map(kind_of).any(|kind| match self.strikes_in_step.get(&kind) {
            Some(&strikes) => {
                strikes >= STRIKES_IF_PASSED || strikes >= STRIKES && !was_passed(&kind)
            }
            None => false,
        })
    }
}

fn kind_of(step: &DueStep) -> StepKind {
    (step.before, step.lines.iter().map(|line| line.message).collect(), step.next)
}

/// Whether a program cannot tell two cases apart before it is given an answer.
fn starts_alike(plan: &Plan, one: usize, other: usize) -> bool {
    let (one, other) = (&plan.cases[one], &plan.cases[other]);
    one.args() == other.args() && !one.has_files() && !other.has_files()
}

//! Spares the time of a program that hits a limit in case after case. The answer that counts is
//! the one from the cases before, in order, so it is the same however they happened to run.

use alloc::collections::BTreeSet;

use super::evidence::steps_of;
use super::rubric::{Route, RouteStep, Rubric};
use crate::compare::messages::Messages;
use crate::plan::{Case, Plan};
use crate::prelude::*;
use crate::result::outcome::{Activity, Cause, Outcome};

/// After this many limits in a group, or in a behaviour that never held, no more is spent on it.
const STRIKES: usize = 3;
/// The same for a behaviour that holds in some cases, once they have nothing else to show.
const STRIKES_IF_HELD: usize = 6;

/// Whether the case hit a limit.
pub fn is_strike(outcome: &Outcome) -> bool {
    // A test that hangs costs only itself.
    outcome.failures().any(|failure| {
        matches!(failure.cause, Cause::Exceeded(_)) && !matches!(failure.during, Activity::Test(_))
    })
}

/// Decides which cases of one program are not run, from the outcomes that it is told of.
pub struct Cutoff<'a> {
    cases: &'a [Case],
    messages: &'a Messages,
    rubric: &'a Rubric,
    /// The cases that hit a limit.
    strikes: Vec<usize>,
    /// Each such dialogue with the number of its steps up to the limit.
    stalled: Vec<(usize, usize)>,
    /// For each behaviour, the different outputs that were due where it hit a limit.
    stalled_at: Vec<BTreeSet<&'a [String]>>,
    held: Vec<bool>,
    /// It is held or broken.
    reached: Vec<bool>,
}

impl<'a> Cutoff<'a> {
    /// Before any case has run.
    pub fn new(plan: &'a Plan, messages: &'a Messages, rubric: &'a Rubric) -> Self {
        let count = rubric.behaviours.len();
        Self {
            cases: &plan.cases,
            messages,
            rubric,
            strikes: Vec::new(),
            stalled: Vec::new(),
            stalled_at: vec![BTreeSet::new(); count],
            held: vec![false; count],
            reached: vec![false; count],
        }
    }

    /// Takes in what became of the case with this index.
    pub fn note(&mut self, index: usize, outcome: &Outcome) {
        if is_strike(outcome) {
            self.strikes.push(index);
        }
        let Route::Steps(route) = &self.rubric.routes[index] else { return };
        let steps = steps_of(outcome, route.len());
        for behaviour in route.iter().take(steps.reached).flat_map(RouteStep::behaviours) {
            self.held[behaviour] = true;
            self.reached[behaviour] = true;
        }
        let Some(last) = steps.departures.last() else { return };
        let reaction = route[last.step].reaction;
        self.reached[reaction] = true;
        if is_strike(outcome) {
            self.stalled.push((index, last.step + 1));
            self.stalled_at[reaction].insert(&self.messages.exchanges(index)[last.step].lines);
        }
    }

    /// Whether the case with this index is not to be run.
    pub fn is_cut(&self, index: usize) -> bool {
        if self.strikes.is_empty() {
            return false;
        }
        // A program that hits a limit from the very start gets one more try in each group.
        let hopeless = index >= STRIKES && (0..STRIKES).all(|first| self.strikes.contains(&first));
        let group = self.cases[index].group;
        let earlier = self
            .strikes
            .iter()
            .filter(|&&strike| strike < index && self.cases[strike].group == group);
        match &self.rubric.routes[index] {
            Route::Unscored => earlier.count() >= if hopeless { 1 } else { STRIKES },
            Route::Reported => hopeless && earlier.count() >= 1,
            Route::Whole(_) => false,
            Route::Steps(route) => self.would_stall(index) || self.is_not_needed(index, route),
        }
    }

    /// The same start and the same answers have already led to a limit.
    fn would_stall(&self, index: usize) -> bool {
        let answers = |case: usize, count: usize| {
            self.messages.exchanges(case).iter().take(count).map(|exchange| &exchange.answer)
        };
        let is_plain = |case: usize| self.cases[case].files.given.is_empty();
        self.stalled.iter().any(|&(other, count)| {
            is_plain(index)
                && is_plain(other)
                && self.cases[index].args() == self.cases[other].args()
                && answers(index, count).eq(answers(other, count))
        })
    }

    fn is_not_needed(&self, index: usize, route: &[RouteStep]) -> bool {
        let mut unreached = route
            .iter()
            .flat_map(RouteStep::behaviours)
            .filter(|&behaviour| !self.reached[behaviour]);
        let strikes = |step: &RouteStep| self.stalled_at[step.reaction].len();
        if route.iter().any(|step| !self.held[step.reaction] && strikes(step) >= STRIKES) {
            return !unreached.any(|behaviour| self.is_probe(index, behaviour));
        }
        route.iter().any(|step| strikes(step) >= STRIKES_IF_HELD) && unreached.next().is_none()
    }

    /// The first, the middle and the last road to a behaviour are tried however poor they look.
    fn is_probe(&self, index: usize, behaviour: usize) -> bool {
        let roads = self.rubric.roads_to(behaviour);
        [0, roads.len() / 2, roads.len() - 1].iter().any(|&place| roads[place] == index)
    }
}

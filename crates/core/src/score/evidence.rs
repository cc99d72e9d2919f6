//! What the outcomes say of each behaviour: it is held, broken or never reached.

use alloc::borrow::Cow;
use alloc::collections::{BTreeMap, BTreeSet};

use super::rubric::{Route, RouteStep, Rubric};
use crate::plan::Plan;
use crate::prelude::*;
use crate::result::outcome::{Cause, Failure, Judged, Outcome, Verdict};
use crate::result::steps::{Departure, DepartureKind, Steps};
use crate::text::template;

/// One failure of one judged case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Culprit {
    /// An index into the judged cases.
    pub judged: usize,
    /// An index into that outcome's failures.
    pub failure: usize,
}

/// What is known of one behaviour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Held,
    /// With the first failure that speaks against it.
    Broken(Culprit),
    /// With the failure that stood in the way.
    Unreached(Culprit),
}

/// The state of every behaviour, and the behaviour that each failure counts against.
pub struct Evidence {
    pub states: Vec<State>,
    pub blames: BTreeMap<Culprit, usize>,
}

/// What faults that are likely to be one have in common: their kind, and how and where they crashed.
type Likeness = (DepartureKind, Option<(Verdict, Option<usize>)>);

/// A departure, with where it is.
struct Sighting<'a> {
    culprit: Culprit,
    step: &'a RouteStep,
    /// The case went on past it.
    is_passed: bool,
}

struct Tally<'a> {
    plan: &'a Plan,
    rubric: &'a Rubric,
    has_support: Vec<bool>,
    against: Vec<Option<Culprit>>,
    in_the_way: Vec<Option<Culprit>>,
    blames: BTreeMap<Culprit, usize>,
}

/// How far a case of `count` steps got. A plain match stops at its one failure.
pub fn steps_of(outcome: &Outcome, count: usize) -> Cow<'_, Steps> {
    let recorded = outcome.steps.as_ref();
    if let Some(steps) =
        recorded.filter(|steps| outcome.failure.is_none() || !steps.departures.is_empty())
    {
        return Cow::Borrowed(steps);
    }
    let Some(failure) = outcome.failure.as_deref() else {
        return Cow::Owned(Steps { reached: count, ..Default::default() });
    };
    if failure.cause == Cause::NotRun {
        return Cow::Owned(Steps::default());
    }
    let step = failure.inputs().count().min(count - 1);
    let kind = match &failure.difference {
        Some(both) if failure.cause == Cause::LeftOut => {
            DepartureKind::Message(template(&both.expected))
        }
        Some(both) if template(&both.expected) == template(&both.actual) => {
            DepartureKind::Value(template(&both.expected))
        }
        None if step == count - 1 => DepartureKind::Ending,
        _ => DepartureKind::Reaction,
    };
    let departures = vec![Departure { step, kind, failure: 0 }];
    Cow::Owned(Steps { reached: step, departures, own_prompts: Vec::new() })
}

fn trouble_site(failure: &Failure) -> Option<(Verdict, Option<usize>)> {
    let line = failure.location.as_ref().map(|location| location.line);
    failure.is_crash_or_limit().then(|| (failure.cause.verdict(), line))
}

impl Evidence {
    /// Weighs all the judged cases together.
    pub fn of(plan: &Plan, rubric: &Rubric, judged: &[Judged]) -> Self {
        let count = rubric.behaviours.len();
        let mut tally = Tally {
            plan,
            rubric,
            has_support: vec![false; count],
            against: vec![None; count],
            in_the_way: vec![None; count],
            blames: BTreeMap::new(),
        };
        let mut sightings: BTreeMap<Likeness, Vec<Sighting>> = BTreeMap::new();
        let mut first_failure = None;
        for (position, one) in judged.iter().enumerate() {
            let culprit = Culprit { judged: position, failure: 0 };
            let failure =
                one.outcome.failure.as_ref().filter(|failure| failure.cause != Cause::NotRun);
            let failed = failure.map(|_| culprit);
            match &rubric.routes[one.index] {
                Route::Unscored => continue,
                Route::Steps(route) => tally.walk(route, one.outcome, position, &mut sightings),
                Route::Whole(behaviour) => match failed {
                    Some(culprit) => tally.speak_against(*behaviour, culprit),
                    None => tally.has_support[*behaviour] = one.outcome.failure.is_none(),
                },
                Route::Reported => tally.take_report(one, failed),
            }
            first_failure = first_failure.or(failed);
        }
        for ((kind, _), alike) in &sightings {
            tally.charge_once(kind, alike);
        }
        let state = |behaviour: usize| match tally.against[behaviour] {
            Some(culprit) => State::Broken(culprit),
            None if tally.has_support[behaviour] => State::Held,
            // With no failure at all it is the suite that does not reach it, which costs nobody.
            None => {
                tally.in_the_way[behaviour].or(first_failure).map_or(State::Held, State::Unreached)
            }
        };
        Self { states: (0..count).map(state).collect(), blames: tally.blames }
    }
}

impl<'a> Tally<'a> {
    fn speak_against(&mut self, behaviour: usize, culprit: Culprit) {
        self.against[behaviour].get_or_insert(culprit);
        self.blames.entry(culprit).or_insert(behaviour);
    }

    /// A case speaks for every step that it got through, and says nothing of those after its end.
    fn walk(
        &mut self,
        route: &'a [RouteStep],
        outcome: &Outcome,
        position: usize,
        sightings: &mut BTreeMap<Likeness, Vec<Sighting<'a>>>,
    ) {
        let steps = steps_of(outcome, route.len());
        let reached = steps.reached.min(route.len());
        for behaviour in route[..reached].iter().flat_map(RouteStep::behaviours) {
            self.has_support[behaviour] = true;
        }
        let mut last = None;
        for departure in &steps.departures {
            let culprit = Culprit { judged: position, failure: departure.failure };
            let site = outcome.failures().nth(departure.failure).and_then(trouble_site);
            let step = &route[departure.step.min(route.len() - 1)];
            let sighting = Sighting { culprit, step, is_passed: departure.step < reached };
            sightings.entry((departure.kind.clone(), site)).or_default().push(sighting);
            last = Some(culprit);
        }
        for behaviour in route[reached..].iter().flat_map(RouteStep::behaviours) {
            self.in_the_way[behaviour] = self.in_the_way[behaviour].or(last);
        }
    }

    fn take_report(&mut self, one: &Judged, failed: Option<Culprit>) {
        let rubric = self.rubric;
        let named = |names: &BTreeSet<String>| -> Vec<usize> {
            names.iter().filter_map(|name| rubric.declared.get(name).copied()).collect()
        };
        for behaviour in named(&one.outcome.held) {
            self.has_support[behaviour] = true;
        }
        let mut broken = named(&one.outcome.broken);
        if one
            .outcome
            .failure
            .as_ref()
            .is_some_and(|failure| !matches!(failure.cause, Cause::Rejected(_)))
        {
            // A referee also rejects what a crash has cut short.
            broken.clear();
        }
        match rubric.runs_through {
            Some(behaviour) if one.outcome.failure.is_none() || !broken.is_empty() => {
                self.has_support[behaviour] = true
            }
            unnamed => broken.extend(unnamed),
        }
        let Some(culprit) = failed else { return };
        for behaviour in broken {
            self.speak_against(behaviour, culprit);
        }
        for behaviour in rubric.of_group(one.case.group) {
            self.in_the_way[behaviour].get_or_insert(culprit);
        }
    }

    /// Alike departures are one fault, so they count against the behaviours of one rule.
    fn charge_once(&mut self, kind: &DepartureKind, alike: &[Sighting]) {
        let group_of = |sighting: &Sighting| self.rubric.behaviours[sighting.step.reaction].group;
        let groups: BTreeSet<usize> = alike.iter().map(group_of).collect();
        let dearest = groups.iter().copied().max_by_key(|&group| self.plan.groups[group].points);
        let message = match kind {
            DepartureKind::Value(message) => Some(message),
            // A message that is missing in the steps of one rule alone is that rule's fault.
            DepartureKind::Message(message) if groups.len() > 1 => Some(message),
            DepartureKind::Message(_) | DepartureKind::Reaction | DepartureKind::Ending => None,
        };
        let values_in = |sighting: &Sighting| -> Vec<usize> {
            let values =
                sighting.step.values.iter().filter(|(template, _)| Some(template) == message);
            values.map(|&(_, behaviour)| behaviour).collect()
        };
        let mut charged: Vec<Vec<usize>> = alike.iter().map(values_in).collect();
        if charged.iter().all(Vec::is_empty) {
            for (sighting, charged) in alike.iter().zip(&mut charged) {
                if *kind == DepartureKind::Reaction || Some(group_of(sighting)) == dearest {
                    charged.push(sighting.step.reaction);
                }
            }
        }
        let main = charged.iter().flatten().next().copied();
        for (sighting, charged) in alike.iter().zip(charged) {
            // The reaction was the right one, if all that was wrong is charged elsewhere.
            let is_complete = sighting.is_passed || *kind == DepartureKind::Ending;
            self.has_support[sighting.step.reaction] |= is_complete;
            for behaviour in charged {
                self.speak_against(behaviour, sighting.culprit);
            }
            if let Some(main) = main {
                self.blames.entry(sighting.culprit).or_insert(main);
            }
        }
    }
}

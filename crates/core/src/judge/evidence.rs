//! Turns what the judge found into what the scorer needs: the share of each behaviour that each fault lost.

use alloc::collections::{BTreeMap, BTreeSet};

use super::dialogue::behaviours::Witness;
use super::dialogue::walk::Walked;
use super::{FaultCases, Judge, SlipSet};
use crate::plan::{Case, Plan, Scoring};
use crate::points::Points;
use crate::prelude::*;
use crate::result::outcome::{Cause, Outcome};
use crate::result::slip::SlipKind;
use crate::result::symptom::Symptom;
use crate::score::{ATTEMPT, Evidence, FaultTerms, GroupTerms, LEAST_LOSS, Loss, SlipTerms, Stake};

/// The outcomes of one program, and the fault behind each.
struct Facts<'a> {
    plan: &'a Plan,
    outcomes: &'a [Option<Outcome>],
    faults: &'a [FaultCases],
    /// For each case, the index of the fault that it failed by, or that kept it from being run.
    culprits: Vec<Option<usize>>,
}

/// Where only some cases were chosen, each counts for a point.
pub fn of(
    judge: &Judge,
    plan: &Plan,
    outcomes: &[Option<Outcome>],
    walked: &[Option<Walked>],
    faults: &[FaultCases],
    slips: &[SlipSet],
) -> Evidence {
    let facts = Facts::new(plan, outcomes, faults);
    let is_partial = outcomes.iter().any(Option::is_none);
    let groups: Vec<GroupTerms> =
        (0..plan.groups.len()).map(|group| facts.group_terms(group, is_partial)).collect();
    let is_rule = |group: usize| groups[group].scoring == Scoring::Rules;
    let pool: f64 = groups
        .iter()
        .filter(|group| group.scoring == Scoring::Rules)
        .map(|group| group.points.as_f64())
        .sum();
    let is_declared = plan.groups.iter().any(|group| !group.behaviours.is_empty());
    let mut stakes = Vec::new();
    if !faults.is_empty() {
        let has_dialogues =
            plan.cases.iter().any(|case| is_rule(case.group) && case.has_behaviours());
        let by_behaviours =
            has_dialogues && judge.rubric(plan).points.iter().any(|&points| points > 0.0);
        if by_behaviours {
            stakes.extend(facts.dialogue_stakes(judge, walked));
        }
        let by_names = is_declared
            && plan.cases.iter().any(|case| is_rule(case.group) && case.kind.has_validator());
        if by_names {
            stakes.extend(facts.declared_stakes());
        }
        let is_whole = |case: &Case| {
            !(is_rule(case.group)
                && (by_behaviours && case.has_behaviours()
                    || by_names && case.kind.has_validator()))
        };
        stakes.extend(facts.case_stakes(&groups, is_whole));
    }
    stakes.retain(|stake| !stake.losses.is_empty());
    let terms = |fault: &FaultCases| {
        let rule = fault
            .groups
            .iter()
            .copied()
            .find(|&group| is_rule(group))
            .map(|group| &plan.groups[group]);
        let least = rule.map_or(0.0, |group| {
            group
                .least_loss
                .map_or(LEAST_LOSS, |share| share * group.points.as_f64() / pool.max(0.01))
        });
        FaultTerms { key: fault.key.clone(), least_loss: least, groups: fault.groups.clone() }
    };
    let (cost, most_for_slips) =
        plan.wording.map_or_else(Default::default, |wording| (wording.cost, wording.max));
    let slip = |set: &SlipSet| SlipTerms {
        key: set.key.clone(),
        cost: if set.kind == SlipKind::Unchecked { most_for_slips } else { cost },
    };
    Evidence {
        faults: faults.iter().map(terms).collect(),
        groups,
        stakes,
        slips: slips.iter().map(slip).collect(),
        most_for_slips,
    }
}

impl<'a> Facts<'a> {
    fn new(plan: &'a Plan, outcomes: &'a [Option<Outcome>], faults: &'a [FaultCases]) -> Self {
        let limit = faults.iter().position(|fault| {
            outcomes[fault.cases[0]]
                .as_ref()
                .and_then(|one| one.failure.as_ref())
                .is_some_and(|failure| matches!(failure.cause, Cause::Exceeded(_)))
        });
        let is_not_run = |outcome: &Option<Outcome>| {
            outcome
                .as_ref()
                .and_then(|one| one.failure.as_ref())
                .is_some_and(|failure| failure.cause == Cause::NotRun)
        };
        let mut culprits: Vec<_> =
            outcomes.iter().map(|outcome| limit.filter(|_| is_not_run(outcome))).collect();
        for (index, fault) in faults.iter().enumerate().rev() {
            fault.cases.iter().for_each(|&case| culprits[case] = Some(index));
        }
        Self { plan, outcomes, faults, culprits }
    }

    /// The chosen cases that count, with their indexes and outcomes.
    fn counted(&self) -> impl Iterator<Item = (usize, &'a Case, &'a Outcome)> {
        let all = self.plan.cases.iter().zip(self.outcomes).enumerate();
        all.filter_map(|(index, (case, outcome))| {
            Some((index, case, outcome.as_ref().filter(|one| !one.is_void)?))
        })
    }

    fn group_terms(&self, index: usize, is_partial: bool) -> GroupTerms {
        let group = &self.plan.groups[index];
        let own = || self.counted().filter(|(_, case, _)| case.group == index);
        let (points, scoring) = match group.scoring {
            Scoring::Rules | Scoring::Share if is_partial => {
                (Points::whole(own().count()), Scoring::Share)
            }
            scoring if is_partial => (Points::whole(own().count()), scoring),
            scoring => (group.points, scoring),
        };
        let is_weighted =
            own().any(|(_, case, outcome)| case.weight.is_some() || outcome.credit.is_some());
        let unit = match scoring {
            Scoring::Share if is_weighted => Points::HUNDREDTH,
            Scoring::Share
                if points >= Points::whole(10) && points.is_multiple_of(Points::whole(1)) =>
            {
                Points::whole(1)
            }
            _ => Some(self.plan.max_score().unit())
                .filter(|&unit| points.is_multiple_of(unit))
                .unwrap_or(Points::HUNDREDTH),
        };
        // A small group that counts cases is not rounded to more than half a point.
        let unit = if scoring == Scoring::Share && points < Points::whole(10) {
            unit.min(Points::HALF)
        } else {
            unit
        };
        if is_partial {
            return GroupTerms { points, scoring, unit, ..GroupTerms::default() };
        }
        let culprits =
            own().filter(|_| group.must_pass).filter_map(|(case, ..)| self.culprits[case]);
        GroupTerms {
            points,
            scoring,
            unit,
            criteria: group.criteria.iter().map(|one| (one.name.clone(), one.points)).collect(),
            must_pass: group.must_pass,
            failed_by: Vec::from_iter(culprits.collect::<BTreeSet<usize>>()),
            only_deducts: group.only_deducts,
        }
    }

    fn dialogue_stakes(&self, judge: &Judge, walked: &[Option<Walked>]) -> Vec<Stake> {
        let (suite, rubric) = (judge.suite(self.plan), judge.rubric(self.plan));
        let mut witnesses = Vec::new();
        for &case in judge.order() {
            let own = &self.plan.cases[case];
            if own.has_behaviours() && self.plan.groups[own.group].scoring == Scoring::Rules {
                let unheard = self.culprits[case].map(|_| &[][..]);
                let steps = walked[case].as_ref().map(|own| &own.steps[..]).or(unheard);
                witnesses.push(Witness { case, steps, fault: self.culprits[case] });
            }
        }
        let standings = rubric.standings(suite, &witnesses).into_iter().zip(&rubric.points);
        let stake =
            |(standing, &points): (super::dialogue::behaviours::BehaviourStanding, &f64)| Stake {
                group: None,
                points,
                attempt: standing.follows_input.then_some(ATTEMPT),
                losses: losses(standing.losses),
            };
        standings.map(stake).collect()
    }

    /// The behaviours that a referee or a checker reports on. Running to the end is one more.
    fn declared_stakes(&self) -> Vec<Stake> {
        let judged = || self.counted().filter(|(_, case, _)| case.kind.has_validator());
        let in_the_way = judged().filter_map(|(index, ..)| self.culprits[index]).min();
        let mut stakes = Vec::new();
        let rules = || self.plan.groups.iter().filter(|group| group.scoring == Scoring::Rules);
        let count: usize = rules().map(|group| group.behaviours.len()).sum();
        let declared: f64 = rules()
            .filter(|group| !group.behaviours.is_empty())
            .map(|group| group.points.as_f64())
            .sum();
        let pool: f64 = rules().map(|group| group.points.as_f64()).sum();
        let scale = pool / declared.max(0.01) * count as f64 / (count + 1) as f64;
        for (group, name) in
            rules().flat_map(|group| group.behaviours.iter().map(move |name| (group, name)))
        {
            let held = judged()
                .filter(|(.., outcome)| {
                    outcome.held.contains(name) && !outcome.broken.contains(name)
                })
                .count();
            let fault =
                self.faults.iter().position(|fault| fault.symptom == Symptom::Breaks(name.clone()));
            let loss = match fault {
                Some(fault) => Some((
                    (fault, false),
                    1.0 - held as f64 / (held + self.faults[fault].cases.len()) as f64,
                )),
                // With no failure at all it is the suite that does not reach it, which costs nobody.
                None => in_the_way.filter(|_| held == 0).map(|fault| ((fault, true), 1.0)),
            };
            let points = scale * group.points.as_f64() / group.behaviours.len() as f64;
            stakes.push(Stake {
                group: None,
                points,
                attempt: (held > 0).then_some(ATTEMPT),
                losses: losses(loss),
            });
        }
        let mut unnamed = BTreeMap::new();
        for fault in judged().filter_map(|(index, ..)| self.culprits[index]) {
            if !matches!(self.faults[fault].symptom, Symptom::Breaks(_)) {
                *unnamed.entry((fault, false)).or_default() += 1.0 / judged().count() as f64;
            }
        }
        stakes.push(Stake {
            group: None,
            points: pool / (count + 1) as f64,
            attempt: Some(0.0),
            losses: losses(unnamed),
        });
        stakes
    }

    /// The cases that are each right or wrong as a whole, as one stake for each group.
    fn case_stakes(&self, groups: &[GroupTerms], is_whole: impl Fn(&Case) -> bool) -> Vec<Stake> {
        let mut sizes = vec![0.0; groups.len()];
        self.counted().for_each(|(_, case, _)| sizes[case.group] += case.weight());
        let mut lost = vec![BTreeMap::new(); groups.len()];
        for (index, case, outcome) in self.counted().filter(|(_, case, _)| is_whole(case)) {
            if let (Some(fault), Some(failure)) = (self.culprits[index], &outcome.failure) {
                let share = case.weight() / sizes[case.group].max(f64::MIN_POSITIVE)
                    * (1.0 - outcome.credit.unwrap_or(0.0).clamp(0.0, 1.0));
                *lost[case.group].entry((fault, failure.cause == Cause::NotRun)).or_default() +=
                    share;
            }
        }
        let stake = |(index, (group, lost)): (usize, (&GroupTerms, _))| Stake {
            group: (group.scoring != Scoring::Rules).then_some(index),
            points: group.points.as_f64(),
            attempt: Some(0.0),
            losses: losses(lost),
        };
        groups.iter().zip(lost).enumerate().map(stake).collect()
    }
}

fn losses(shares: impl IntoIterator<Item = ((usize, bool), f64)>) -> Vec<Loss> {
    shares
        .into_iter()
        .map(|((fault, is_blocked), share)| Loss { fault, share, is_blocked })
        .collect()
}

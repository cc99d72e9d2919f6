//! Outcomes become points, and each lost point is charged to a failure. Nothing here starts a
//! process, opens a file or reads a clock.

pub mod cutoff;
mod evidence;
mod rubric;
mod rules;
mod slips;

use alloc::collections::BTreeMap;

pub use self::evidence::Culprit;
use self::evidence::{Evidence, State};
pub use self::rubric::Rubric;
pub use self::rules::rule_earns;
pub use self::slips::SlipSet;
use crate::plan::{Plan, Scoring};
use crate::points::Points;
use crate::prelude::*;
use crate::result::outcome::{Judged, Verdict};

/// What the judged cases earn, and why they earn no more.
pub struct Score<'a> {
    pub groups: Vec<GroupScore>,
    /// They add up to what the groups lost.
    pub charges: Vec<Charge>,
    /// The behaviour that each failure counts against, under rules.
    pub blames: BTreeMap<Culprit, usize>,
    /// Each with its cost.
    pub slips: Vec<(SlipSet<'a>, Points)>,
}

/// What one group earns.
pub struct GroupScore {
    /// An index into the assignment's groups.
    pub group: usize,
    pub earned: Points,
    pub most: Points,
    /// Nothing was charged to it.
    pub is_clean: bool,
}

/// Points that one group lost to one failure.
pub struct Charge {
    pub culprit: Culprit,
    pub group: usize,
    pub points: Points,
    pub reason: Reason,
}

/// Why points were lost.
#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    /// The behaviour with this index is broken.
    Broken(usize),
    /// A case failed, in a group that counts cases.
    Failed,
    /// The failure kept something else from being tested.
    Blocked,
}

impl Score<'_> {
    /// What slips cost.
    pub fn deductions(&self) -> Points {
        self.slips.iter().map(|(_, cost)| *cost).sum()
    }

    /// The groups' points less the deductions.
    pub fn total(&self) -> Points {
        self.groups.iter().map(|group| group.earned).sum::<Points>().minus(self.deductions())
    }

    /// Shares what the group lost equally among the `causes`.
    fn add_group(
        &mut self,
        group: usize,
        most: Points,
        earned: Points,
        causes: Vec<(Culprit, Reason)>,
    ) {
        self.groups.push(GroupScore {
            group,
            earned,
            most,
            is_clean: earned == most && (causes.is_empty() || !most.is_zero()),
        });
        let parts = most.minus(earned).split(causes.len());
        for ((culprit, reason), points) in causes.into_iter().zip(parts) {
            self.charges.push(Charge { culprit, group, points, reason });
        }
    }
}

/// Where only some cases were judged, each counts for a point.
pub fn score<'a>(plan: &Plan, rubric: &Rubric, judged: &[Judged<'a>]) -> Score<'a> {
    let is_partial = judged.len() < plan.cases.len();
    let Evidence { states, blames } = Evidence::of(plan, rubric, judged);
    let mut score = Score { groups: Vec::new(), charges: Vec::new(), blames, slips: Vec::new() };
    for (index, group) in plan.groups.iter().enumerate() {
        if group.scoring == Scoring::Rules && !is_partial {
            let own = rubric.of_group(index);
            let is_rule = !own.is_empty();
            let counted = if is_rule { own } else { (0..states.len()).collect() };
            let mut causes = Vec::new();
            for &behaviour in &counted {
                match states[behaviour] {
                    State::Held => {}
                    State::Broken(culprit) if is_rule => {
                        causes.push((culprit, Reason::Broken(behaviour)))
                    }
                    State::Broken(culprit) | State::Unreached(culprit) => {
                        causes.push((culprit, Reason::Blocked))
                    }
                }
            }
            let earned = if is_rule {
                rule_earns(group.points, group.least_loss, causes.len(), counted.len())
            } else {
                rules::examples_earn(group.points, causes.len(), counted.len())
            };
            score.add_group(index, group.points, earned, causes);
            continue;
        }
        let count = judged.iter().filter(|one| one.case.group == index).count();
        let causes = failed_cases(judged, index);
        let most = if is_partial { Points::whole(count) } else { group.points };
        let earned = match group.scoring {
            _ if count == 0 => continue,
            Scoring::AllOrNothing if !causes.is_empty() => Points::ZERO,
            Scoring::AllOrNothing | Scoring::Share | Scoring::Rules => {
                most.share(count - causes.len(), count)
            }
        };
        score.add_group(index, most, earned, causes);
    }
    if let Some(wording) = plan.wording {
        let sets = slips::sets(judged);
        let deductions =
            sets.iter().map(|_| wording.cost).sum::<Points>().min(wording.max).min(score.total());
        let mut left = deductions;
        for set in sets {
            let cost = wording.cost.min(left);
            left = left.minus(cost);
            score.slips.push((set, cost));
        }
    }
    score
}

/// A case that was not run is charged to the last limit before it.
fn failed_cases(judged: &[Judged], group: usize) -> Vec<(Culprit, Reason)> {
    let mut causes = Vec::new();
    let mut last_strike = None;
    for (position, one) in judged.iter().enumerate() {
        let culprit = Culprit { judged: position, failure: 0 };
        if cutoff::is_strike(one.outcome) {
            last_strike = Some(culprit);
        }
        match one.outcome.verdict() {
            verdict if verdict.keeps_points() || one.case.group != group => {}
            Verdict::NotRun => causes.push((last_strike.unwrap_or(culprit), Reason::Blocked)),
            _ => causes.push((culprit, Reason::Failed)),
        }
    }
    causes
}

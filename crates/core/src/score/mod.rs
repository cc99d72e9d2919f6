//! The one scorer: the judge's evidence and staff's decisions give the points, and say which fault
//! each lost point is charged to. `docs/scoring.md` has a worked example.

mod apply;
mod evidence;
#[cfg(test)]
mod tests;

use alloc::collections::BTreeMap;

pub use self::apply::apply;
pub use self::evidence::{Evidence, FaultTerms, GroupTerms, Loss, SlipTerms, Stake};
use crate::plan::Scoring;
use crate::points::Points;
use crate::prelude::*;

/// Under rules, the share of the points that a program's first fault costs at least.
pub const LEAST_LOSS: f64 = 0.11;
/// The share of its points that a behaviour earns for following the input at all.
pub const ATTEMPT: f64 = 0.3;
/// Each further fault costs at least this part of what a first one does.
const FURTHER_FAULT: f64 = 1.0 / 3.0;
/// More further faults than this are likely to have the same causes.
const MOST_FURTHER_FAULTS: usize = 4;

/// What staff have decided, as far as it changes what a program earns.
#[derive(Default, PartialEq)]
pub struct Decisions {
    /// What each fault or slip costs in the place of its price, by its key.
    pub costs: BTreeMap<String, Points>,
    /// Whether the program meets each criterion that has been marked, by its name.
    pub criteria: BTreeMap<String, bool>,
    /// The points that comments on the program's lines take.
    pub cost_of_comments: Points,
}

/// What a program earns, and why it earns no more.
pub struct Score {
    /// For each group, what it earns.
    pub groups: Vec<Points>,
    /// They add up to what the groups lost.
    pub charges: Vec<Charge>,
    /// For each slip, what it costs.
    pub slips: Vec<Points>,
    /// The most that the program could get. A group counts only once it is marked.
    pub most: Points,
    /// The indexes of the groups that must pass and did not.
    pub failed_must_pass: Vec<usize>,
    /// What is in `groups` and not in the total: the points that no group earns, and comments' costs.
    withheld: Points,
}

/// Points that one group lost to one fault.
pub struct Charge {
    /// An index into the evidence's faults.
    pub fault: usize,
    /// An index into the evidence's groups.
    pub group: usize,
    /// What was lost.
    pub points: Points,
    /// The fault only kept something else from being tested.
    pub is_blocked: bool,
}

/// Points that are still to be charged, by fault and by whether it only stood in the way.
type Debts = BTreeMap<(bool, usize), f64>;

/// A fault that staff have decided about is taken as mended, and then charged what they decided.
/// What it kept from being tested stays lost, since nothing shows that it works.
pub fn score(evidence: &Evidence, decisions: &Decisions) -> Score {
    let decided = |fault: usize| decisions.costs.get(&evidence.faults[fault].key).copied();
    let mut score = Score::after_marking(evidence, decisions);
    let stakes =
        |group: Option<usize>| evidence.stakes.iter().filter(move |stake| stake.group == group);
    let counts = |loss: &Loss| loss.is_blocked || decided(loss.fault).is_none();
    for (index, group) in
        evidence.groups.iter().enumerate().filter(|(_, group)| group.scoring != Scoring::Rules)
    {
        let mut debts = debts_of(stakes(Some(index)), counts);
        if group.scoring == Scoring::AllOrNothing
            && debts.keys().any(|&(is_blocked, _)| !is_blocked)
        {
            debts.retain(|&(is_blocked, _), _| !is_blocked);
        }
        let lost = match group.scoring {
            Scoring::AllOrNothing if !debts.is_empty() => group.points.as_f64(),
            _ => debts.values().sum(),
        };
        for ((is_blocked, fault), points) in
            split(group.points.loss_of(lost, group.unit), group.unit, &debts)
        {
            score.charge(fault, is_blocked, points, [index]);
        }
    }
    score.charge_rules(evidence, debts_of(stakes(None), counts), |fault| decided(fault).is_none());
    for (fault, cost) in
        (0..evidence.faults.len()).filter_map(|fault| Some((fault, decided(fault)?)))
    {
        let own = &evidence.faults[fault];
        let others = if own.least_loss > 0.0 { evidence.rules() } else { Vec::new() };
        score.charge(fault, false, cost, own.groups.iter().copied().chain(others));
    }
    let mut room = score.room_for_slips(evidence);
    for slip in &evidence.slips {
        let cost = decisions.costs.get(&slip.key).copied().unwrap_or_else(|| {
            let cost = slip.cost.min(room);
            room = room.minus(cost);
            cost
        });
        score.slips.push(cost.min(score.total()));
    }
    let has_failed = |group: &GroupTerms| {
        group.failed_by.iter().any(|&fault| decided(fault) != Some(Points::ZERO))
            || group.criteria.iter().any(|(name, _)| decisions.criteria.get(name) == Some(&false))
    };
    let must_pass = (0..evidence.groups.len()).filter(|&group| evidence.groups[group].must_pass);
    score.failed_must_pass =
        must_pass.filter(|&group| has_failed(&evidence.groups[group])).collect();
    score
}

/// What `stakes` lose, shared among the losses that `count`.
fn debts_of<'a>(stakes: impl Iterator<Item = &'a Stake>, counts: impl Fn(&Loss) -> bool) -> Debts {
    let mut debts = Debts::new();
    for stake in stakes {
        let losses = || stake.losses.iter().filter(|loss| counts(loss) && loss.share > 0.0);
        let share: f64 = losses().map(|loss| loss.share).sum();
        let lost = stake.attempt.map_or(1.0, |attempt| (1.0 - attempt) * share.min(1.0));
        for loss in losses() {
            *debts.entry((loss.is_blocked, loss.fault)).or_default() +=
                stake.points * lost * loss.share / share;
        }
    }
    debts
}

/// `total` in parts that are to each other as `weights` are, in whole `unit`s as far as can be.
fn split(total: Points, unit: Points, weights: &Debts) -> Vec<((bool, usize), Points)> {
    let whole: f64 = weights.values().sum::<f64>().max(f64::MIN_POSITIVE);
    let (mut weighed, mut given) = (0.0, Points::ZERO);
    let part = |(number, (&key, weight)): (usize, (&(bool, usize), &f64))| {
        weighed += weight;
        let so_far = if number + 1 == weights.len() {
            total
        } else {
            Points::nearest(total.as_f64() * weighed / whole, unit).min(total)
        };
        (key, so_far.minus(core::mem::replace(&mut given, so_far)))
    };
    weights.iter().enumerate().map(part).collect()
}

impl Score {
    /// The score of a program that has no fault, and has lost only what staff took by hand.
    fn after_marking(evidence: &Evidence, decisions: &Decisions) -> Self {
        let (groups, charges, slips, most, failed_must_pass) = Default::default();
        let withheld = decisions.cost_of_comments;
        let mut score = Self { groups, charges, slips, most, failed_must_pass, withheld };
        for group in &evidence.groups {
            let lost = |(name, points): &(String, Points)| {
                decisions
                    .criteria
                    .get(name)
                    .map(|&is_met| if is_met { Points::ZERO } else { *points })
            };
            let lost: Option<Points> = group.criteria.iter().map(lost).sum();
            score.groups.push(group.points.minus(lost.unwrap_or_default()));
            if group.only_deducts || lost.is_none() {
                score.withheld += group.points;
            } else {
                score.most += group.points;
            }
        }
        score
    }

    /// What slips cost.
    pub fn deductions(&self) -> Points {
        self.slips.iter().copied().sum()
    }

    /// What the groups earn less all that is taken, or 0 if a group that must pass did not.
    pub fn total(&self) -> Points {
        let earned = self.groups.iter().copied().filter(|_| self.failed_must_pass.is_empty());
        earned.sum::<Points>().minus(self.withheld).minus(self.deductions())
    }

    /// Under rules, slips cost less to a program that has earned under half of the points, so that
    /// they never take the little that it has.
    fn room_for_slips(&self, evidence: &Evidence) -> Points {
        let rules = evidence.rules();
        let earned: f64 = rules.iter().map(|&group| self.groups[group].as_f64()).sum();
        let pool: Points = rules.iter().map(|&group| evidence.groups[group].points).sum();
        let most = evidence.most_for_slips;
        if 2.0 * earned >= pool.as_f64() {
            return most;
        }
        Points::nearest(most.as_f64() * 2.0 * earned / pool.as_f64(), pool.unit()).min(most)
    }

    /// The groups that are scored by rules are priced together, so that a fault costs the same
    /// however the author grouped the cases.
    fn charge_rules(
        &mut self,
        evidence: &Evidence,
        mut debts: Debts,
        counts: impl Fn(usize) -> bool,
    ) {
        let rules = evidence.rules();
        let pool: Points = rules.iter().map(|&group| evidence.groups[group].points).sum();
        let unit = rules
            .iter()
            .map(|&group| evidence.groups[group].unit)
            .min()
            .unwrap_or(Points::HUNDREDTH);
        let mut faults: Vec<usize> = (0..evidence.faults.len())
            .filter(|&fault| counts(fault) && evidence.faults[fault].least_loss > 0.0)
            .collect();
        faults.sort_by(|&one, &other| {
            evidence.faults[other].least_loss.total_cmp(&evidence.faults[one].least_loss)
        });
        let least = |fault: &usize| evidence.faults[*fault].least_loss;
        let further = faults
            .iter()
            .skip(1)
            .take(MOST_FURTHER_FAULTS)
            .map(|fault| FURTHER_FAULT * least(fault));
        let kept: f64 =
            faults.first().map(least).into_iter().chain(further).map(|share| 1.0 - share).product();
        let for_having_faults =
            (pool.as_f64() - debts.values().sum::<f64>()).max(0.0) * (1.0 - kept);
        let all_least: f64 = faults.iter().map(least).sum();
        for fault in &faults {
            *debts.entry((false, *fault)).or_default() +=
                for_having_faults * least(fault) / all_least;
        }
        for ((is_blocked, fault), points) in
            split(pool.loss_of(debts.values().sum(), unit), unit, &debts)
        {
            let own =
                evidence.faults[fault].groups.iter().copied().filter(|group| rules.contains(group));
            self.charge(fault, is_blocked, points, own.chain(rules.iter().copied()));
        }
    }

    /// Takes `points` from the first of `groups` that still have any.
    fn charge(
        &mut self,
        fault: usize,
        is_blocked: bool,
        mut points: Points,
        groups: impl IntoIterator<Item = usize>,
    ) {
        for group in groups {
            let taken = points.min(self.groups[group]);
            if !taken.is_zero() {
                self.groups[group] = self.groups[group].minus(taken);
                self.charges.push(Charge { fault, group, points: taken, is_blocked });
                points = points.minus(taken);
            }
        }
    }
}

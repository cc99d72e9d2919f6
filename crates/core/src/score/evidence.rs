//! All that a score depends on beside staff's decisions. The store keeps it, so that a decision
//! needs neither the assignment nor a new run.

use serde::{Deserialize, Serialize};

use crate::plan::Scoring;
use crate::points::Points;
use crate::prelude::*;
use crate::result::Graded;

/// What one program's runs showed, with the author's prices.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    /// Every group of the plan.
    pub groups: Vec<GroupTerms>,
    /// What earns points, and has lost some.
    pub stakes: Vec<Stake>,
    /// The program's faults.
    pub faults: Vec<FaultTerms>,
    /// The program's slips, the gravest first.
    pub slips: Vec<SlipTerms>,
    /// The most that slips cost together.
    pub most_for_slips: Points,
}

/// What a group is worth.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GroupTerms {
    /// The most that it gives.
    pub points: Points,
    /// How it is scored.
    pub scoring: Scoring,
    /// What it earns is rounded down to a multiple of this.
    pub unit: Points,
    /// The name and the points of each criterion that staff mark.
    pub criteria: Vec<(String, Points)>,
    /// A program that fails any of it scores 0.
    pub must_pass: bool,
    /// If it must pass, the indexes of the faults that its cases failed by.
    pub failed_by: Vec<usize>,
    /// It earns nothing, and what it loses is taken from the other groups' points.
    pub only_deducts: bool,
}

/// Something that earns points: a behaviour, or the cases of a group.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stake {
    /// The index of its group, unless it belongs to the groups that are scored by rules.
    pub group: Option<usize>,
    /// The points that it stands for.
    pub points: f64,
    /// The share that it earns however wrong it is. `None` if it earns nothing unless it is all right.
    pub attempt: Option<f64>,
    /// What went wrong in it.
    pub losses: Vec<Loss>,
}

/// The part of a stake that one fault spoilt.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loss {
    /// An index into the evidence's faults.
    pub fault: usize,
    /// From 0 to 1.
    pub share: f64,
    /// The fault only kept that part from being tested.
    pub is_blocked: bool,
}

/// What a fault costs, and where.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FaultTerms {
    /// The name under which staff decide about it.
    pub key: String,
    /// The share of the rules' points that it costs however narrow it is. It is 0 outside the rules.
    pub least_loss: f64,
    /// The indexes of the groups that it is charged to, in that order.
    pub groups: Vec<usize>,
}

/// What a slip costs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SlipTerms {
    /// The name under which staff decide about it.
    pub key: String,
    /// Its price, as long as the most for slips is not reached.
    pub cost: Points,
}

impl Evidence {
    /// The indexes of the groups that are scored by rules, the dearest first.
    pub(super) fn rules(&self) -> Vec<usize> {
        let mut rules: Vec<usize> = (0..self.groups.len())
            .filter(|&group| self.groups[group].scoring == Scoring::Rules)
            .collect();
        rules.sort_by_key(|&group| core::cmp::Reverse(self.groups[group].points));
        rules
    }

    /// The evidence that gives `result` just the costs that it has, for a result whose runs are not known.
    pub fn of_costs(result: &Graded) -> Self {
        let mut evidence = Self { most_for_slips: result.deductions, ..Self::default() };
        let mut unexplained: Vec<Points> =
            result.groups.iter().map(|group| group.max_score.minus(group.score)).collect();
        let mut deductions = result.deductions;
        let parts = || result.findings.iter().flat_map(|finding| &finding.faults);
        for part in parts() {
            match result.groups.iter().position(|group| Some(&group.name) == part.group.as_ref()) {
                Some(group) => {
                    evidence.add_cost(&part.key, group, part.broke, false, &mut unexplained)
                }
                None => {
                    deductions = deductions.minus(part.broke);
                    evidence.slips.push(SlipTerms { key: part.key.clone(), cost: part.broke });
                }
            }
        }
        for part in parts() {
            let mut blocked = part.blocked;
            for group in 0..unexplained.len() {
                let points = blocked.min(unexplained[group]);
                blocked = blocked.minus(points);
                if !points.is_zero() {
                    evidence.add_cost(&part.key, group, points, true, &mut unexplained);
                }
            }
        }
        for group in 0..unexplained.len() {
            if !unexplained[group].is_zero() {
                evidence.add_cost("", group, unexplained[group], true, &mut unexplained);
            }
            let points = result.groups[group].max_score;
            evidence.groups.push(GroupTerms {
                points,
                scoring: Scoring::Share,
                unit: Points::HUNDREDTH,
                ..GroupTerms::default()
            });
        }
        evidence.slips.extend(
            (!deductions.is_zero()).then(|| SlipTerms { key: String::new(), cost: deductions }),
        );
        evidence
    }

    fn add_cost(
        &mut self,
        key: &str,
        group: usize,
        points: Points,
        is_blocked: bool,
        unexplained: &mut [Points],
    ) {
        let fault = self.faults.iter().position(|known| known.key == key).unwrap_or_else(|| {
            self.faults.push(FaultTerms {
                key: key.to_owned(),
                least_loss: 0.0,
                groups: Vec::new(),
            });
            self.faults.len() - 1
        });
        self.faults[fault].groups.extend((!is_blocked).then_some(group));
        unexplained[group] = unexplained[group].minus(points);
        let losses = vec![Loss { fault, share: 1.0, is_blocked }];
        self.stakes.push(Stake {
            group: Some(group),
            points: points.as_f64(),
            attempt: Some(0.0),
            losses,
        });
    }
}

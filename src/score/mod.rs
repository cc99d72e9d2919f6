//! Outcomes become points. Nothing here starts a process, opens a file or reads a clock.

pub mod cutoff;

use std::collections::BTreeSet;

use crate::assignment::{Assignment, Scoring};
use crate::compare::messages::template;
use crate::points::Points;
use crate::result::outcome::Judged;

/// What the judged cases earn.
pub struct Score {
    pub groups: Vec<GroupScore>,
    /// What slips cost.
    pub deductions: Points,
}

/// What one group earns.
pub struct GroupScore {
    /// An index into the assignment's groups.
    pub group: usize,
    pub earned: Points,
    pub most: Points,
    pub all_passed: bool,
}

/// Where only some cases were judged, each counts for a point.
pub fn score(assignment: &Assignment, judged: &[Judged]) -> Score {
    let is_partial = judged.len() < assignment.cases.len();
    let mut groups = Vec::new();
    for (index, group) in assignment.groups.iter().enumerate() {
        let own: Vec<&Judged> = judged.iter().filter(|one| one.case.group == index).collect();
        if own.is_empty() {
            continue;
        }
        let passed = own.iter().filter(|one| one.outcome.verdict().keeps_points()).count();
        let most = if is_partial { Points::whole(own.len()) } else { group.points };
        let earned = match group.scoring {
            Scoring::AllOrNothing if passed < own.len() => Points::ZERO,
            _ => most.share(passed, own.len()),
        };
        groups.push(GroupScore { group: index, earned, most, all_passed: passed == own.len() });
    }
    let earned: Points = groups.iter().map(|group| group.earned).sum();
    let mut deductions = Points::ZERO;
    if let Some(wording) = assignment.wording {
        let slips = judged.iter().flat_map(|one| &one.outcome.slips);
        let lines: BTreeSet<&str> = slips.map(|slip| slip.expected.as_str()).collect();
        let slipped: BTreeSet<String> = lines.into_iter().map(template).collect();
        deductions =
            slipped.iter().map(|_| wording.cost).sum::<Points>().min(wording.max).min(earned);
    }
    Score { groups, deductions }
}

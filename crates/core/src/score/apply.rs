//! Writes a score into the result that shows it.

use alloc::collections::BTreeSet;

use super::{Decisions, Evidence, Score, score};
use crate::points::Points;
use crate::prelude::*;
use crate::result::{Graded, GroupCharge, Repriced};

/// Gives `result` the points that `evidence` and `decisions` come to, and each finding its cost.
/// `result` has a group for each of the evidence's that has any points or cases.
pub fn apply(
    result: &mut Graded,
    evidence: &Evidence,
    decisions: &Decisions,
    note: impl Fn(&str) -> String,
) {
    let scored = score(evidence, decisions);
    let keys = evidence
        .faults
        .iter()
        .map(|fault| &fault.key)
        .chain(evidence.slips.iter().map(|slip| &slip.key));
    let decided: BTreeSet<&String> =
        keys.filter(|key| decisions.costs.contains_key(*key)).collect();
    let automatic = (!decided.is_empty()).then(|| score(evidence, &Decisions::default()));
    let reprice = |key: &String| Repriced {
        fault: key.clone(),
        note: note(key),
        automatic_cost: automatic.as_ref().map_or(Points::ZERO, |own| own_cost(own, evidence, key)),
        cost: own_cost(&scored, evidence, key),
    };
    result.repriced = decided.into_iter().map(reprice).collect();
    for (index, (group, earned)) in result.groups.iter_mut().zip(&scored.groups).enumerate() {
        for criterion in &mut group.criteria {
            criterion.met = decisions.criteria.get(&criterion.name).copied();
        }
        group.score = if group.is_unmarked() { Points::ZERO } else { *earned };
        group.takes_all = scored.failed_must_pass.contains(&index);
    }
    result.max_score = scored.most;
    result.deductions = scored.deductions();
    result.score = Some(scored.total());
    result.pass_mark_reached = scored.total() >= result.pass_mark.min(scored.most);
    let mut charged = BTreeSet::new();
    for finding in result.findings.iter_mut().filter(|finding| !finding.faults.is_empty()) {
        (finding.cost, finding.hidden_cost, finding.charges, finding.blocked) = Default::default();
        for part in &mut finding.faults {
            (part.broke, part.blocked) = Default::default();
            if !charged.insert(part.key.clone()) {
                continue;
            }
            part.broke = own_cost(&scored, evidence, &part.key);
            for charge in
                scored.charges.iter().filter(|charge| evidence.faults[charge.fault].key == part.key)
            {
                let group = &result.groups[charge.group];
                part.blocked += if charge.is_blocked { charge.points } else { Points::ZERO };
                finding.hidden_cost += if group.hidden { charge.points } else { Points::ZERO };
                match finding.charges.iter_mut().find(|known| known.group == group.name) {
                    Some(known) => known.points += charge.points,
                    None => finding
                        .charges
                        .push(GroupCharge { group: group.name.clone(), points: charge.points }),
                }
                let is_own = part.group.as_ref() == Some(&group.name);
                if charge.is_blocked
                    && !group.hidden
                    && !is_own
                    && !finding.blocked.contains(&group.title)
                {
                    finding.blocked.push(group.title.clone());
                }
            }
            finding.cost += part.broke + part.blocked;
        }
    }
}

/// What the fault or slip with this key costs, without what it only blocks.
fn own_cost(score: &Score, evidence: &Evidence, key: &str) -> Points {
    let charges = score
        .charges
        .iter()
        .filter(|charge| !charge.is_blocked && evidence.faults[charge.fault].key == key);
    let slips = evidence.slips.iter().zip(&score.slips).filter(|(slip, _)| slip.key == key);
    charges.map(|charge| charge.points).chain(slips.map(|(_, cost)| *cost)).sum()
}

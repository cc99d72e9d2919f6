//! Keeps a fault narrow if only one class of answers brings it about, such as numbers with decimals.
//! How many of the cases type such an answer is an accident of the suite.

use alloc::collections::{BTreeMap, BTreeSet};

use super::FaultCases;
use crate::plan::Plan;
use crate::prelude::*;
use crate::result::outcome::Outcome;
use crate::score::{ATTEMPT, Evidence};

/// One class of answers weighs as if no more than this share of the cases had it.
const MOST_FOR_A_CLASS: f64 = 0.25;

/// Lowers what such `faults` lose in `evidence`, where other answers show that the program works.
pub fn narrow(
    evidence: &mut Evidence,
    plan: &Plan,
    outcomes: &[Option<Outcome>],
    faults: &[FaultCases],
) {
    let mut by_class: BTreeMap<_, BTreeSet<usize>> = BTreeMap::new();
    for fault in faults {
        if let Some(class) = &fault.trigger {
            by_class.entry(class).or_default().extend(&fault.cases);
        }
    }
    let dialogues = plan.cases.iter().filter(|case| case.has_behaviours()).count();
    by_class.retain(|_, cases| works_apart_from(cases, plan, outcomes));
    let factor = |fault: usize| {
        let cases = by_class.get(faults[fault].trigger.as_ref()?)?;
        Some(MOST_FOR_A_CLASS * dialogues as f64 / cases.len() as f64).filter(|part| *part < 1.0)
    };
    for stake in evidence.stakes.iter_mut().filter(|stake| stake.group.is_none()) {
        if stake.losses.iter().all(|loss| factor(loss.fault).is_some()) {
            stake.attempt = stake.attempt.or(Some(ATTEMPT));
        }
        // A share can be over 1, where a program is wrong whichever way a choice should go.
        let whole = stake.losses.iter().map(|loss| loss.share).sum::<f64>().max(1.0);
        for loss in &mut stake.losses {
            loss.share *= factor(loss.fault).map_or(1.0, |factor| factor / whole);
        }
    }
}

/// Whether the program passes most of the whole runs that are not among `cases`, and two at least.
fn works_apart_from(cases: &BTreeSet<usize>, plan: &Plan, outcomes: &[Option<Outcome>]) -> bool {
    let is_whole = |case: usize| plan.cases[case].kind.transcript().is_none_or(|own| !own.stops);
    let others = (0..outcomes.len()).filter(|case| !cases.contains(case) && is_whole(*case));
    let (passed, failed): (Vec<_>, Vec<_>) =
        others.filter_map(|case| outcomes[case].as_ref()).partition(|one| one.failure.is_none());
    passed.len() >= failed.len().max(2)
}

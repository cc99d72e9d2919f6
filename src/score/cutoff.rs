//! Spares the time of a program that hits a limit in case after case. The rule looks only at
//! earlier cases, so the result is the same in whatever order they happened to run.

use crate::assignment::Case;
use crate::result::outcome::{Cause, Outcome};

const STRIKES: usize = 3;

pub fn is_strike(outcome: &Outcome) -> bool {
    outcome.failure.as_ref().is_some_and(|failure| matches!(failure.cause, Cause::Exceeded(_)))
}

/// Whether case `index` is not to be run. `strikes` are the cases that are known to hit a limit.
pub fn is_cut(cases: &[Case], strikes: &[usize], index: usize) -> bool {
    // A program that hits a limit from the very start gets one more try in each group.
    let hopeless = index >= STRIKES && (0..STRIKES).all(|first| strikes.contains(&first));
    let earlier = strikes
        .iter()
        .filter(|&&strike| strike < index && cases[strike].group == cases[index].group);
    earlier.count() >= if hopeless { 1 } else { STRIKES }
}

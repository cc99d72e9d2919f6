//! A problem package may store no time limit, and have it derived from its accepted solutions.

use super::{Grader, Jobs, Submission, samples};
use crate::assignment::DerivedLimit;
use crate::build::Builder;
use crate::error::{Error, Result};

/// What an accepted solution may take while the limit is being found.
pub const GENEROUS_SECONDS: f64 = 60.0;

/// The CPU limit that `rule` makes of the accepted samples' times, if any of them passes.
pub fn derived_time_limit(builder: Builder, rule: DerivedLimit, jobs: Jobs) -> Result<Option<f64>> {
    let DerivedLimit { multiplier, resolution } = rule;
    let grader = Grader::new(builder, Default::default(), jobs)?;
    let assignment = &*grader.assignment;
    let mut slowest = None;
    for ((label, _), tree) in &samples::of(assignment) {
        if label != "accepted" || samples::is_in_another_language(assignment, tree) {
            continue;
        }
        match grader.find(tree, &[]).and_then(|found| grader.result(Submission::found(found))) {
            Ok(result) if result.all_passed() => {
                let times = result.cases.iter().filter_map(|case| Some(case.measured?.cpu_seconds));
                slowest = Some(times.fold(slowest.unwrap_or(0.0), f64::max));
            }
            // `verify` reports a sample that fails, or whose language this machine lacks.
            Ok(_) | Err(Error::Review { .. } | Error::Fault { kind: "missing-tool", .. }) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(slowest.map(|slowest| (slowest * multiplier / resolution).ceil().max(1.0) * resolution))
}

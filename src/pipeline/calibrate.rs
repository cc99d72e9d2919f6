//! A problem package may store no time limit, and have it derived from its accepted solutions.

use super::{Grader, Jobs, samples};
use crate::assignment::{Assignment, DerivedLimit};
use crate::error::{Error, Result};
use crate::run::Runner;

/// What an accepted solution may take while the limit is being found.
const GENEROUS_SECONDS: f64 = 60.0;

/// Sets the CPU limit of an assignment that stores none.
pub fn derive_time_limit(assignment: &mut Assignment, runner: &Runner, jobs: Jobs) -> Result<()> {
    let Some(DerivedLimit { multiplier, resolution }) = assignment.derived_limit else {
        return Ok(());
    };
    assignment.limit_settings.cpu = Some(GENEROUS_SECONDS);
    let grader = Grader::new(assignment, runner, Default::default(), jobs)?;
    let mut slowest = None;
    for ((label, _), tree) in &samples::of(assignment) {
        if label != "accepted" || samples::is_in_another_language(assignment, tree) {
            continue;
        }
        match grader.find(tree, &[]).and_then(|found| grader.grade(&found, &[])) {
            Ok(result) if result.all_passed() => {
                let times = result.cases.iter().filter_map(|case| Some(case.measured?.cpu_seconds));
                slowest = Some(times.fold(slowest.unwrap_or(0.0), f64::max));
            }
            // `verify` reports a sample that fails, or whose language this machine lacks.
            Ok(_) | Err(Error::Review { .. } | Error::Fault { kind: "missing-tool", .. }) => {}
            Err(error) => return Err(error),
        }
    }
    let limit =
        slowest.map(|slowest| (slowest * multiplier / resolution).ceil().max(1.0) * resolution);
    drop(grader);
    assignment.limit_settings.cpu = limit;
    Ok(())
}

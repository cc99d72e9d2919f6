//! Finishes an assignment's plan with what only a run can tell. After this it never changes.

use std::sync::Arc;

use super::Jobs;
use super::calibrate::{GENEROUS_SECONDS, derived_time_limit};
use super::case::{Listed, list_tests};
use crate::assignment::{Assignment, bundled_names};
use crate::build::{self, Builder};
use crate::error::Result;
use crate::run::{Runner, Settings};

/// Lists the tests of the assignment's suites, and derives a time limit that it does not store.
/// The sandbox hides the assignment, our own programs and `settings.hidden`.
pub fn prepare(assignment: Assignment, mut settings: Settings, jobs: Jobs) -> Result<Builder> {
    settings.hidden.extend(assignment.secret_paths().into_iter().chain(build::cache::location()));
    settings.hidden_programs = bundled_names().chain(["grader"]).map(str::to_owned).collect();
    let runner = Arc::new(Runner::new(settings)?);
    let mut assignment = Arc::new(assignment);
    let builder = |assignment: &Arc<Assignment>| Builder::new(assignment.clone(), runner.clone());
    while assignment.has_unlisted_tests() {
        let listed = list_tests(&builder(&assignment))?;
        match listed {
            Listed::All(lists) => unshared(&mut assignment).add_listed(lists)?,
            Listed::Imports(file) => unshared(&mut assignment).file = Some(file),
        }
    }
    if let Some(rule) = assignment.derived_limit {
        unshared(&mut assignment).limit_settings.cpu = Some(GENEROUS_SECONDS);
        let limit = derived_time_limit(builder(&assignment), rule, jobs)?;
        unshared(&mut assignment).limit_settings.cpu = limit;
    }
    Ok(builder(&assignment))
}

fn unshared(assignment: &mut Arc<Assignment>) -> &mut Assignment {
    Arc::get_mut(assignment).expect("no builder outlives its step")
}

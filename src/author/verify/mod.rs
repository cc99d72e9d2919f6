//! Is the assignment itself sound?

mod labels;
mod prices;
mod programs;

mod status;
mod suite;

use std::collections::BTreeSet;

use self::labels::Label;
pub use self::status::Status;
use super::progress::Progress;
use crate::assignment::{Helper, SampleRules};
use crate::error::{Error, Result};
use crate::files::ReadBlob;
use crate::pipeline::{Grader, samples};

const SAMPLE_SETTINGS: &str = "submissions/submissions.yaml";

/// Whether to try small faults in the reference too, which is slow.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Usual,
    WithMutants,
}

/// Tells `report` of each check as it is done.
pub fn verify(
    grader: &Grader,
    empty_program: &Helper,
    depth: Depth,
    report: &mut dyn FnMut(&str, Status),
) -> Result<()> {
    let assignment = &*grader.assignment;
    let mut check = |claim: &str, found: Result<Status>| {
        let status = match found {
            Ok(status) => status,
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error @ Error::Fault { .. }) => Status::Unknown(error),
            Err(error) => Status::Fails(error.to_string()),
        };
        report(claim, status);
        Ok(())
    };
    for warning in &assignment.warnings {
        check(warning, Ok(Status::Warns(String::new())))?;
    }
    for (what, price) in prices::prices(grader) {
        check(&what, Ok(price))?;
    }
    check("the reference gets full marks, twice alike", programs::reference(grader))?;
    check("an empty program does not pass", programs::empty(grader, empty_program))?;
    let mut passed_over = BTreeSet::new();
    for ((label, name), tree) in &samples::of(assignment) {
        // A contest's own tools read only the folders that they know.
        if assignment.sample_rules == SampleRules::Ours || Label::named(label).is_ok() {
            check(&format!("{label}/{name}"), programs::sample(grader, label, tree))?;
        } else if passed_over.insert(label) {
            check(
                &format!("{label}/"),
                Ok(Status::Skipped("it is not a label that we know".to_owned())),
            )?;
        }
    }
    if let Some(settings) = assignment.inventory.get(SAMPLE_SETTINGS) {
        check(SAMPLE_SETTINGS, settings.text().map(|yaml| programs::sample_settings(&yaml)))?;
    }
    if let Some(settings) = &assignment.generate {
        let found = suite::up_to_date(grader, settings, &Progress::new());
        check("the generated cases are up to date", found)?;
    }
    // A suite is no worse for our being unable to measure it.
    let coverage = match suite::coverage(grader) {
        Err(error) if !matches!(error, Error::Interrupted) => {
            Ok(Some(Status::Skipped(error.to_string())))
        }
        coverage => coverage,
    };
    if let Some(found) = coverage.transpose() {
        check("the cases run all of the reference", found)?;
    }
    if depth == Depth::WithMutants {
        let found = suite::mutants(grader, &Progress::new());
        check("the cases catch small faults in the reference", found)?;
    }
    Ok(())
}

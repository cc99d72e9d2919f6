//! Checks that the reference, an empty program and the samples get what they should.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use super::labels::Label;
use super::status::{Status, score, what_it_got};
use crate::assignment::Helper;
use crate::author::reference;
use crate::build::HelperRole;
use crate::error::Result;
use crate::files::Tree;
use crate::pipeline::{Grader, Submission, samples};

/// The reference gets full marks twice. Without one, some accepted sample must stand in for it.
pub fn reference(grader: &Grader) -> Result<Status> {
    let assignment = &*grader.assignment;
    if assignment.reference.is_none() {
        let has_accepted = samples::of(assignment).iter().any(|((label, _), tree)| {
            label == "accepted" && !samples::is_in_another_language(assignment, tree)
        });
        let nothing = "nothing shows that it can be solved. Name a `reference`, or add a program that the grader can run to submissions/accepted/";
        return Ok(if has_accepted {
            Status::Skipped("it names none".to_owned())
        } else {
            Status::Fails(nothing.to_owned())
        });
    }
    let reference = reference::program(&grader.builder)?;
    let first = grader.result(Submission::trusted(reference.clone()))?;
    let last =
        if first.all_passed() { grader.result(Submission::trusted(reference))? } else { first };
    Ok(if last.all_passed() {
        Status::Holds(score(&last))
    } else {
        Status::Fails(what_it_got(&last))
    })
}

/// A program that does nothing stays under the pass mark.
pub fn empty(grader: &Grader, empty_program: &Helper) -> Result<Status> {
    let result = grader.result(Submission::trusted(grader.builder.helper(
        HelperRole::EmptyProgram,
        empty_program,
        None,
    )?))?;
    Ok(if result.pass_mark_reached {
        Status::Fails(what_it_got(&result))
    } else {
        Status::Holds(score(&result))
    })
}

/// A sample gets what its label says.
pub fn sample(grader: &Grader, label: &str, tree: &Tree) -> Result<Status> {
    let label = Label::named(label)?;
    if samples::is_in_another_language(&grader.assignment, tree) {
        return Ok(Status::Skipped("its language is not supported".to_owned()));
    }
    let result = grader.result(Submission::found(grader.find(tree, &[])?))?;
    Ok(match label.missed_band(&result) {
        Some(band) => {
            Status::Fails(format!("it should score {band}, but {}", what_it_got(&result)))
        }
        None if label.fits_verdicts(&result, grader.assignment.sample_rules) => {
            Status::Holds(score(&result))
        }
        None => Status::Fails(what_it_got(&result)),
    })
}

/// A package may credit its samples in this file. Anything else would change what they must get.
pub fn sample_settings(yaml: &str) -> Status {
    type BySample = BTreeMap<String, Option<BTreeMap<String, IgnoredAny>>>;
    let samples = match serde_saphyr::from_str::<Option<BySample>>(yaml) {
        Ok(samples) => samples.unwrap_or_default(),
        Err(cause) => return Status::Fails(cause.to_string()),
    };
    let mut keys = samples.values().flatten().flat_map(BTreeMap::keys);
    match keys.find(|key| !["authors", "model_solution"].contains(&key.as_str())) {
        None => Status::Holds(String::new()),
        Some(key) => Status::Fails(format!(
            "`{key}` is not supported. Only the folders' names are read as labels"
        )),
    }
}

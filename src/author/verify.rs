//! Is the assignment itself sound?

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use super::generate::generate;
use super::labels::Label;
use crate::assignment::Helper;
use crate::error::{Error, Result};
use crate::files::Tree;
use crate::pipeline::{Grader, samples};
use crate::result::Graded;
use crate::text::count;

const SAMPLE_SETTINGS: &str = "submissions/submissions.yaml";

pub enum Answer {
    Holds(String),
    Fails(String),
    /// There is nothing to check.
    Skipped(String),
    /// This machine cannot check it.
    Unknown(Error),
}

fn summary(result: &Graded) -> String {
    let score = format!("{} / {}", result.score.unwrap_or_default(), result.max_score);
    match result.findings.first() {
        Some(finding) => format!(
            "{score}, {} in {}: {}",
            finding.kind.name(),
            finding.cases.first().map_or("every case", String::as_str),
            finding.message
        ),
        None => score,
    }
}

fn answer(holds: bool, result: &Graded) -> Answer {
    let score = format!("{} / {}", result.score.unwrap_or_default(), result.max_score);
    if holds { Answer::Holds(score) } else { Answer::Fails(format!("it got {}", summary(result))) }
}

fn sample(grader: &Grader, label: &str, tree: &Tree) -> Result<Answer> {
    let label = Label::named(label)?;
    if samples::is_in_another_language(grader.assignment, tree) {
        return Ok(Answer::Skipped("its language is not supported".to_owned()));
    }
    let result = grader.grade(&grader.find(tree, &[])?, &[])?;
    Ok(answer(label.fits(&result, grader.assignment.sample_rules), &result))
}

/// A package may credit its samples there. Anything else would change what they must get.
fn sample_settings(yaml: &str) -> Answer {
    type BySample = BTreeMap<String, Option<BTreeMap<String, IgnoredAny>>>;
    let samples = match serde_saphyr::from_str::<Option<BySample>>(yaml) {
        Ok(samples) => samples.unwrap_or_default(),
        Err(cause) => return Answer::Fails(cause.to_string()),
    };
    let mut keys = samples.values().flatten().flat_map(BTreeMap::keys);
    match keys.find(|key| !["authors", "model_solution"].contains(&key.as_str())) {
        None => Answer::Holds(String::new()),
        Some(key) => Answer::Fails(format!(
            "`{key}` is not supported. Only the folders' names are read as labels"
        )),
    }
}

/// Tells `report` of each check as it is done.
pub fn verify(
    grader: &Grader,
    empty_program: &Helper,
    report: &mut dyn FnMut(&str, Answer),
) -> Result<()> {
    let assignment = grader.assignment;
    let mut check = |claim: &str, test: &dyn Fn() -> Result<Answer>| {
        report(
            claim,
            match test() {
                Ok(answer) => answer,
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(error @ Error::Fault { .. }) => Answer::Unknown(error),
                Err(error) => Answer::Fails(error.to_string()),
            },
        );
        Ok(())
    };
    let samples = samples::of(assignment);
    check("the reference gets full marks, twice alike", &|| {
        if assignment.reference.is_none() {
            let has_accepted = samples.iter().any(|((label, _), tree)| {
                label == "accepted" && !samples::is_in_another_language(assignment, tree)
            });
            let nothing = "nothing shows that it can be solved. Name a `reference`, or add a program that the grader can run to submissions/accepted/";
            return Ok(if has_accepted {
                Answer::Skipped("it names none".to_owned())
            } else {
                Answer::Fails(nothing.to_owned())
            });
        }
        let reference = super::reference(&grader.builder)?;
        let first = grader.grade_trusted(reference.clone())?;
        let last = if first.all_passed() { grader.grade_trusted(reference)? } else { first };
        Ok(answer(last.all_passed(), &last))
    })?;
    check("an empty program does not pass", &|| {
        let result =
            grader.grade_trusted(grader.builder.helper("empty program", empty_program, None)?)?;
        Ok(answer(!result.pass_mark_reached, &result))
    })?;
    for ((label, name), tree) in &samples {
        check(&format!("{label}/{name}"), &|| sample(grader, label, tree))?;
    }
    if let Some(settings) = assignment.inventory.get(SAMPLE_SETTINGS) {
        check(SAMPLE_SETTINGS, &|| Ok(sample_settings(&settings.text()?)))?;
    }
    if assignment.generate.is_some() {
        check("the generated cases are up to date", &|| {
            let changes = generate(assignment, grader.builder.runner)?.changes(assignment)?;
            Ok(match [changes.written, changes.removed].concat()[..] {
                [] => Answer::Holds(String::new()),
                ref stale => Answer::Fails(format!(
                    "{} would change, {} among them. Run `grader generate`",
                    count(stale.len(), "file"),
                    stale[0]
                )),
            })
        })?;
    }
    Ok(())
}

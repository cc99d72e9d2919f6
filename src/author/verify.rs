//! Is the assignment itself sound?

use super::generate::generate;
use crate::assignment::manifest::Helper;
use crate::error::{Error, Result};
use crate::grade::{Grader, samples};
use crate::judge::outcome::Verdict::{self, *};
use crate::judge::result::Graded;
use crate::text::{count, suggest};

pub enum Answer {
    Holds(String),
    Fails(String),
    /// There is nothing to check.
    Skipped(String),
    /// This machine cannot check it.
    Unknown(Error),
}

/// The verdicts of which a sample must get one, and the others that it may get beside `passed`.
struct Label {
    name: &'static str,
    required: &'static [Verdict],
    tolerated: Option<&'static [Verdict]>,
}

const WRONG: &[Verdict] = &[WrongOutput, EndedEarly, WantsMoreInput, OutputLimit];
const CRASHES: &[Verdict] = &[Crashed, MemoryLimit];
const FAILURES: &[Verdict] = &[
    WrongOutput,
    EndedEarly,
    WantsMoreInput,
    OutputLimit,
    Crashed,
    MemoryLimit,
    TimeLimit,
    BuildFailed,
];
const BELOW_PASS_MARK: &str = "below-pass-mark";

const fn label(
    name: &'static str,
    required: &'static [Verdict],
    tolerated: Option<&'static [Verdict]>,
) -> Label {
    Label { name, required, tolerated }
}

const LABELS: [Label; 17] = [
    label("accepted", &[Passed], Some(&[])),
    label("wording", &[Wording], Some(&[])),
    label("wrong-output", &[WrongOutput], None),
    label("wants-more-input", &[WantsMoreInput], None),
    label("ended-early", &[EndedEarly], None),
    label("crashed", &[Crashed], None),
    label("time-limit", &[TimeLimit], None),
    label("memory-limit", &[MemoryLimit], None),
    label("output-limit", &[OutputLimit], None),
    label("build-failed", &[BuildFailed], None),
    label("rejected", FAILURES, None),
    label(BELOW_PASS_MARK, FAILURES, None),
    // The folders of a problem package.
    label("wrong_answer", WRONG, Some(&[NotRun])),
    label("time_limit_exceeded", &[TimeLimit], Some(&[NotRun])),
    label("run_time_error", CRASHES, Some(&[NotRun])),
    label("brute_force", &[TimeLimit, Crashed, MemoryLimit], Some(&[NotRun])),
    label("partially_accepted", FAILURES, None),
];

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
        if assignment.manifest.reference.is_none() {
            let has_accepted = samples.keys().any(|(label, _)| label == "accepted");
            let nothing = "nothing shows that it can be solved. Name a `reference`, or add submissions/accepted/";
            return Ok(if has_accepted {
                Answer::Skipped("it names none".to_owned())
            } else {
                Answer::Fails(nothing.to_owned())
            });
        }
        let reference = super::reference(&grader.workshop)?;
        let first = grader.grade_trusted(reference.clone())?;
        let last = if first.all_passed() { grader.grade_trusted(reference)? } else { first };
        Ok(answer(last.all_passed(), &last))
    })?;
    check("an empty program does not pass", &|| {
        let result = grader.grade_trusted(grader.workshop.helper(
            "empty program",
            empty_program,
            None,
        )?)?;
        Ok(answer(!result.pass_mark_reached, &result))
    })?;
    for ((name, sample), tree) in &samples {
        check(&format!("{name}/{sample}"), &|| {
            let unknown = || {
                Error::Author(format!(
                    "`{name}` is not a label. {}",
                    suggest(name, LABELS.iter().map(|label| label.name))
                ))
            };
            let label = LABELS.iter().find(|label| label.name == name).ok_or_else(unknown)?;
            let result = grader.grade(&grader.find(tree, &[])?, &[])?;
            let legacy = assignment.package.as_ref().is_some_and(|package| package.legacy);
            let is_tolerated = |verdict: &Verdict| {
                let in_legacy = legacy
                    && (label.required == CRASHES
                        || label.required == [TimeLimit] && WRONG.contains(verdict));
                *verdict == Passed
                    || in_legacy
                    || label.required.contains(verdict)
                    || label.tolerated.is_none_or(|others| others.contains(verdict))
            };
            let verdicts = || result.cases.iter().map(|case| case.verdict);
            let as_labelled = verdicts().any(|verdict| label.required.contains(&verdict))
                && verdicts().all(|verdict| is_tolerated(&verdict));
            Ok(answer(
                as_labelled && !(name == BELOW_PASS_MARK && result.pass_mark_reached),
                &result,
            ))
        })?;
    }
    if assignment.tree.contains_key("submissions/submissions.yaml") {
        check("submissions/submissions.yaml", &|| {
            Ok(Answer::Fails(
                "it is not supported. Only the folders' names are read as labels".to_owned(),
            ))
        })?;
    }
    if assignment.manifest.generate.is_some() {
        check("the generated cases are up to date", &|| {
            let changes = generate(assignment, grader.workshop.runner)?.changes(assignment)?;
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

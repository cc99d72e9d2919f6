//! Recorded runs become a result: they are judged, and then explained and scored.

use grader_core::plan::Criterion;

use crate::assignment::{Assignment, Case, Input, Kind};
use crate::feedback::{self, Runtime, group_title};
use crate::files::ReadBlob;
use crate::judge::{Judge, Judgement, Recorded};
use crate::language::{self, FailedRun};
use crate::points::Points;
use crate::result::outcome::{Cause, Failure, Outcome, Typed};
use crate::result::{CaseResult, CriterionResult, Graded, GroupResult, Status};
use crate::score::{self, Decisions, Evidence};
use crate::text::shorten;

/// How much of a batch's input a finding keeps.
const SHOWN_INPUT_LINES: usize = 30;
const SHOWN_INPUT_CHARACTERS: usize = 400;

/// Fills in `result` with the chosen cases and their findings, but with no points yet. `recorded`
/// has a run for each chosen case, and `literals` are the program's.
pub fn assess(
    assignment: &Assignment,
    judge: &Judge,
    recorded: &[Option<Recorded>],
    literals: Option<&[String]>,
    result: &mut Graded,
) -> Evidence {
    let judgement = judge.judge(assignment, recorded, literals);
    let chosen = || {
        assignment
            .cases
            .iter()
            .zip(&judgement.outcomes)
            .filter_map(|(case, outcome)| Some((case, outcome.as_ref()?)))
    };
    result.status = Status::Graded;
    result.cases = chosen().map(|(case, outcome)| case_result(assignment, case, outcome)).collect();
    for (index, (group, terms)) in
        assignment.groups.iter().zip(&judgement.evidence.groups).enumerate()
    {
        let mut own = chosen().filter(|(case, outcome)| case.group == index && !outcome.is_void);
        let passed = own.all(|(_, outcome)| outcome.failure.is_none());
        let hint = group.hint.as_ref().filter(|_| group.is_hidden() && !passed);
        let unmarked = |criterion: &Criterion| CriterionResult {
            name: criterion.name.clone(),
            title: criterion.title.get(result.lang).to_owned(),
            points: criterion.points,
            met: None,
        };
        result.groups.push(GroupResult {
            name: group.name.clone(),
            title: group_title(group, result.lang).to_owned(),
            score: Points::ZERO,
            max_score: terms.points,
            hidden: group.is_hidden(),
            passed,
            hint: hint.map(|hint| hint.get(result.lang).to_owned()),
            criteria: group.criteria.iter().map(unmarked).collect(),
            only_deducts: terms.only_deducts,
            takes_all: false,
        });
    }
    if result.cases.len() < assignment.cases.len() {
        result.partial = true;
        result.max_score = result.groups.iter().map(|group| group.max_score).sum();
        result.pass_mark = result.max_score;
    }
    explain(assignment, &judgement, result);
    judgement.evidence
}

/// Gives `result` its points, once its findings are as they will be shown.
pub fn price(result: &mut Graded, evidence: &Evidence) {
    score::apply(result, evidence, &Decisions::default(), |_| String::new());
    result.notes.extend(feedback::hidden_note(&result.findings, result.lang));
    if result.partial {
        result.groups.retain(|group| !group.max_score.is_zero());
    }
}

fn explain(assignment: &Assignment, judgement: &Judgement, result: &mut Graded) {
    let language = result.program.as_ref().and_then(|program| program.language.as_deref());
    let advice = |failure: &Failure| {
        let stays_open = failure.cause == Cause::WantsMore && failure.difference.is_none();
        let symptom = if stays_open { FailedRun::StaysOpen } else { FailedRun::Other };
        language::advice(language, symptom, &failure.stderr, result.lang)
    };
    let runtime = Runtime { limits: assignment.limits(language), advice: &advice };
    let mut findings = feedback::findings(assignment, judgement, runtime, result.lang);
    for finding in findings.iter_mut().filter(|finding| finding.typed.is_none()) {
        let shown = assignment.cases.iter().find(|case| finding.cases.first() == Some(&case.name));
        finding.typed = shown
            .filter(|_| finding.kind != crate::result::outcome::Verdict::BuildFailed)
            .and_then(batch_input);
    }
    result.findings = findings;
}

fn case_result(assignment: &Assignment, case: &Case, outcome: &Outcome) -> CaseResult {
    CaseResult {
        name: case.name.clone(),
        group: assignment.groups[case.group].name.clone(),
        verdict: outcome.verdict(),
        hidden: case.is_hidden(),
        measured: outcome.measured,
        dialogue: outcome.dialogue.clone(),
    }
}

/// The start of the file that a batch was given. A referee's input is its own secret.
fn batch_input(case: &Case) -> Option<Typed> {
    let (Kind::Batch(data) | Kind::Checked(data)) = &case.kind else { return None };
    let Input::Stored(input) = &data.input else { return None };
    let mut typed = Typed { lines: Vec::new(), total: 0 };
    for line in input.lines().ok()? {
        typed.total += 1;
        if typed.lines.len() < SHOWN_INPUT_LINES {
            typed.lines.push(shorten(line.ok()?.trim_end_matches('\n'), SHOWN_INPUT_CHARACTERS));
        }
    }
    Some(typed).filter(|typed| typed.total > 0)
}

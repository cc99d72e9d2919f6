//! Outcomes become a result: they are scored, and then explained.

use crate::assignment::{Assignment, Selection};
use crate::compare::messages::Messages;
use crate::points::Points;
use crate::result::outcome::{Judged, Outcome};
use crate::result::{CaseResult, Graded, GroupResult, Status};
use crate::score::GroupScore;
use crate::text::catalogue::Lang;
use crate::{feedback, score};

/// Fills in `blank` from the chosen cases. `outcomes` has one for each of the assignment's cases.
pub fn assess(
    assignment: &Assignment,
    messages: &Messages,
    selection: &Selection,
    outcomes: &[Outcome],
    blank: Graded,
) -> Graded {
    let mut judged = Vec::new();
    for (index, (case, outcome)) in assignment.cases.iter().zip(outcomes).enumerate() {
        if selection.has(index) {
            judged.push(Judged { case, outcome });
        }
    }
    let score = score::score(assignment, &judged);
    let earned: Points = score.groups.iter().map(|group| group.earned).sum();
    let total = earned.minus(score.deductions);
    let mut result = blank;
    if selection.is_partial() {
        result.partial = true;
        result.max_score = score.groups.iter().map(|group| group.most).sum();
        result.pass_mark = result.max_score;
    }
    result.status = Status::Graded;
    result.score = Some(total);
    result.pass_mark_reached = total >= result.pass_mark;
    result.deductions = score.deductions;
    result.groups =
        score.groups.iter().map(|group| group_result(assignment, group, result.lang)).collect();
    result.cases = judged.iter().map(|one| case_result(assignment, one)).collect();
    result.findings = feedback::gather(assignment, messages, &judged, &result);
    result
}

fn group_result(assignment: &Assignment, score: &GroupScore, lang: Lang) -> GroupResult {
    let group = &assignment.groups[score.group];
    let title = group.title.as_ref().map_or(group.name.as_str(), |title| title.get(lang));
    let hint = group.hint.as_ref().filter(|_| group.is_hidden() && !score.all_passed);
    GroupResult {
        name: group.name.clone(),
        title: title.to_owned(),
        score: score.earned,
        max_score: score.most,
        hidden: group.is_hidden(),
        hint: hint.map(|hint| hint.get(lang).to_owned()),
    }
}

fn case_result(assignment: &Assignment, judged: &Judged) -> CaseResult {
    CaseResult {
        name: judged.case.name.clone(),
        group: assignment.groups[judged.case.group].name.clone(),
        verdict: judged.outcome.verdict(),
        measured: judged.outcome.measured,
        dialogue: judged.outcome.dialogue.clone(),
    }
}

//! Outcomes become a result: they are settled against each other, scored, and then explained.

use crate::assignment::{Assignment, Case, Input};
use crate::compare::messages::Messages;
use crate::compare::settle;
use crate::feedback::{self, Runtime, group_title};
use crate::files::ReadBlob;
use crate::language::{self, Symptom};
use crate::result::outcome::{Cause, Failure, Judged, Outcome, Typed};
use crate::result::{CaseResult, Graded, GroupResult, Status};
use crate::score::{self, GroupScore, Rubric};
use crate::text::catalogue::Lang;
use crate::text::shorten;

/// How much of a batch's input a finding keeps.
const SHOWN_INPUT_LINES: usize = 30;
const SHOWN_INPUT_CHARACTERS: usize = 400;

/// An assignment, with what is worked out from it once for all submissions.
#[derive(Clone, Copy)]
pub struct Assessor<'a> {
    pub assignment: &'a Assignment,
    pub messages: &'a Messages,
    pub rubric: &'a Rubric,
}

impl Assessor<'_> {
    /// Fills in `blank` from the chosen cases. `outcomes` has one for each of the assignment's cases.
    pub fn assess(self, outcomes: &[Option<Outcome>], blank: Graded) -> Graded {
        let mut judged = Vec::new();
        for (index, (case, outcome)) in self.assignment.cases.iter().zip(outcomes).enumerate() {
            if let Some(outcome) = outcome {
                judged.push(Judged { index, case, outcome });
            }
        }
        let settled = settle(&judged, self.messages);
        let judged: Vec<Judged> =
            judged.iter().zip(&settled).map(|(one, outcome)| Judged { outcome, ..*one }).collect();
        let score = score::score(self.assignment, self.rubric, &judged);
        let mut result = blank;
        if judged.len() < outcomes.len() {
            result.partial = true;
            result.max_score = score.groups.iter().map(|group| group.most).sum();
            result.pass_mark = result.max_score;
        }
        result.status = Status::Graded;
        result.score = Some(score.total());
        result.pass_mark_reached = score.total() >= result.pass_mark;
        result.deductions = score.deductions();
        result.groups =
            score.groups.iter().map(|group| self.group_result(group, result.lang)).collect();
        result.cases = judged.iter().map(|one| self.case_result(one)).collect();
        let language = result.program.as_ref().and_then(|program| program.language.clone());
        let lang = result.lang;
        let advice = |failure: &Failure| {
            let stays_open = failure.cause == Cause::WantsMore && failure.difference.is_none();
            let symptom = if stays_open { Symptom::StaysOpen } else { Symptom::Other };
            language::advice(language.as_deref(), symptom, &failure.stderr, lang)
        };
        let runtime =
            Runtime { limits: self.assignment.limits(language.as_deref()), advice: &advice };
        feedback::explain(
            self.assignment,
            self.messages,
            self.rubric,
            &judged,
            &score,
            runtime,
            &mut result,
        );
        for finding in result.findings.iter_mut().filter(|finding| finding.typed.is_none()) {
            let shown = judged.iter().find(|one| finding.cases.first() == Some(&one.case.name));
            finding.typed = shown
                .filter(|one| one.outcome.measured.is_some())
                .and_then(|one| batch_input(one.case));
        }
        result
    }

    fn group_result(self, score: &GroupScore, lang: Lang) -> GroupResult {
        let group = &self.assignment.groups[score.group];
        let hint = group.hint.as_ref().filter(|_| group.is_hidden() && !score.is_clean);
        GroupResult {
            name: group.name.clone(),
            title: group_title(group, lang).to_owned(),
            score: score.earned,
            max_score: score.most,
            hidden: group.is_hidden(),
            hint: hint.map(|hint| hint.get(lang).to_owned()),
        }
    }

    fn case_result(self, judged: &Judged) -> CaseResult {
        CaseResult {
            name: judged.case.name.clone(),
            group: self.assignment.groups[judged.case.group].name.clone(),
            verdict: judged.outcome.verdict(),
            measured: judged.outcome.measured,
            dialogue: judged.outcome.dialogue.clone(),
        }
    }
}

/// The start of the file that a batch was given. A referee's input is its own secret.
fn batch_input(case: &Case) -> Option<Typed> {
    use crate::assignment::Kind;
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

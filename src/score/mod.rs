//! Outcomes become a result.

pub mod cutoff;

use std::collections::BTreeSet;

use crate::assignment::Assignment;
use crate::compare::messages::{Messages, template};
use crate::feedback::gather;
use crate::points::Points;
use crate::result::outcome::Outcome;
use crate::result::{CaseResult, Graded, GroupResult, Status};

/// `outcomes` has one for each of the assignment's cases.
pub fn score(
    assignment: &Assignment,
    messages: &Messages,
    outcomes: &[Outcome],
    mut result: Graded,
) -> Graded {
    let judged = || assignment.cases.iter().zip(outcomes);
    for (index, group) in assignment.groups.iter().enumerate() {
        let kept: Vec<bool> = judged()
            .filter(|(case, _)| case.group == index)
            .map(|(_, outcome)| outcome.verdict().keeps_points())
            .collect();
        let passed = kept.iter().filter(|&&kept| kept).count();
        let text = |text: &crate::text::catalogue::Localized| text.get(result.lang).to_owned();
        let settings = &group.settings;
        result.groups.push(GroupResult {
            name: group.name.clone(),
            title: settings.title.as_ref().map_or(group.name.clone(), text),
            score: group.score(passed, kept.len()),
            max_score: group.points,
            hidden: settings.hidden,
            hint: settings
                .hint
                .as_ref()
                .filter(|_| settings.hidden && passed < kept.len())
                .map(text),
        });
    }
    result.cases.extend(judged().map(|(case, outcome)| CaseResult {
        name: case.name.clone(),
        group: assignment.groups[case.group].name.clone(),
        verdict: outcome.verdict(),
        measured: outcome.measured,
        dialogue: outcome.dialogue.clone(),
    }));
    let earned: Points = result.groups.iter().map(|group| group.score).sum();
    if let Some(wording) = assignment.manifest.wording {
        let lines: BTreeSet<&str> = outcomes
            .iter()
            .flat_map(|outcome| &outcome.slips)
            .map(|slip| slip.expected.as_str())
            .collect();
        let slipped: BTreeSet<String> = lines.into_iter().map(template).collect();
        result.deductions =
            slipped.iter().map(|_| wording.cost).sum::<Points>().min(wording.max).min(earned);
    }
    let score = earned.minus(result.deductions);
    result.findings = gather(assignment, messages, outcomes, &result);
    Graded {
        status: Status::Graded,
        score: Some(score),
        pass_mark_reached: score >= result.pass_mark,
        ..result
    }
}

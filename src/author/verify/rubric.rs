//! Shows an author how the cases are priced, and where that may not be what was meant.

use super::status::Status;
use crate::assignment::{Assignment, Case, Kind, Scoring, Script};
use crate::files::ReadBlob;
use crate::pipeline::Grader;
use crate::score::rule_earns;
use crate::text::count;

/// For each group that is scored by rules, a heading and what the group is made of.
pub fn rules(grader: &Grader) -> Vec<(String, Status)> {
    let (assignment, rubric) = (&grader.assignment, &grader.rubric);
    let mut rules = Vec::new();
    for (index, group) in assignment.groups.iter().enumerate() {
        if group.scoring != Scoring::Rules {
            continue;
        }
        let own = rubric.of_group(index);
        let mut text = format!("{} points. ", group.points);
        if own.is_empty() {
            text += "Its cases only show the other rules at work, so a program keeps the points if it holds half of all the behaviours";
        } else {
            let least =
                group.points.minus(rule_earns(group.points, group.least_loss, 1, own.len()));
            text +=
                &format!("A fault costs {least} or more. It has {}", count(own.len(), "behaviour"));
        }
        for behaviour in own {
            text += &format!("\n      {}", rubric.behaviours[behaviour].title);
            match rubric.roads_to(behaviour).len() {
                0 => {}
                roads => text += &format!(" ({})", count(roads, "case")),
            }
        }
        rules.push((format!("the rule {}", group.name), Status::Holds(text)));
    }
    rules
}

/// A warning, if the tolerance would let a wrong whole number pass.
pub fn loose_tolerance(assignment: &Assignment) -> Option<String> {
    let (case, number) = assignment.cases.iter().find_map(|case| Some((case, loose_in(case)?)))?;
    Some(format!(
        "the tolerance lets {} pass where {} expects {number}. It is relative as well as absolute. If that is too much, make it smaller, or give single numbers their own with [[number VALUE TOLERANCE]] in a transcript",
        number + 1.0,
        case.name
    ))
}

fn loose_in(case: &Case) -> Option<f64> {
    let loose = |text: &str| case.compare.loose_whole_number(text);
    if !case.compare.has_tolerance() {
        return None;
    }
    let mut files: Vec<_> = case.files.written.values().collect();
    let in_text = match (&case.kind, case.kind.script()) {
        (_, Some(Script::Transcript(transcript))) => {
            transcript.steps.iter().find_map(|step| loose(&step.text()))
        }
        (_, Some(Script::Pair { expected, .. })) => loose(expected),
        (Kind::Batch(data), _) => {
            files.push(&data.answer);
            None
        }
        _ => None,
    };
    let lines = files.into_iter().filter_map(|file| file.lines().ok());
    in_text.or_else(|| {
        lines.flat_map(|lines| lines.map_while(Result::ok)).find_map(|line| loose(&line))
    })
}

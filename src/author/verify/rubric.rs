//! Shows an author how the cases are priced, and where that may not be what was meant.

use super::status::Status;
use crate::assignment::Scoring;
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

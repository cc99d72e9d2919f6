//! Shows an author what a slip, a typical fault and an empty attempt cost in an assignment.

use super::status::Status;
use crate::assignment::Scoring;
use crate::judge::Priced;
use crate::pipeline::Grader;
use crate::text::{count, visible};

/// A heading and a text for each kind of price.
pub fn prices(grader: &Grader) -> Vec<(String, Status)> {
    let (plan, judge) = (&grader.assignment.plan, &grader.judge);
    let mut prices = Vec::new();
    let mut add =
        |heading: &str, text: String| prices.push((heading.to_owned(), Status::Holds(text)));
    match plan.wording {
        Some(wording) => add(
            "the price of a slip",
            format!("{}, and at most {} for all slips together", wording.cost, wording.max),
        ),
        None if plan.cases.iter().any(|case| case.kind.script().is_some()) => {
            add("the price of a slip", "it fails every case that shows it".to_owned())
        }
        None => {}
    }
    let behaviours = judge.prices_of_behaviours(plan);
    if !behaviours.is_empty() {
        let mut text = "the first figure is for a narrow fault, and the second for one that makes it always wrong".to_owned();
        for (what, [narrow, whole]) in &behaviours {
            let what = match what {
                Priced::Values(message) => format!("the values in \"{message}\""),
                Priced::Coming(message) => format!("when \"{message}\" comes"),
                Priced::Sequel(Some(prompt)) => format!("what follows an answer to \"{prompt}\""),
                Priced::Sequel(None) => "what follows an answer".to_owned(),
            };
            text += &format!("\n      {narrow:>5} to {whole:<5} {}", visible::line(&what));
        }
        add("the price of a fault", text);
    }
    for (index, group) in plan.groups.iter().enumerate() {
        let own =
            Vec::from_iter((0..plan.cases.len()).filter(|&case| plan.cases[case].group == index));
        let is_listed = group.scoring == Scoring::Rules && !behaviours.is_empty();
        if let Some(&case) = own.first().filter(|_| !is_listed) {
            let text = format!(
                "{} of the group's {} points, in {}",
                judge.price_of_case(plan, case),
                group.points,
                count(own.len(), "case")
            );
            add(&format!("the price of one failed case in {}", visible::line(&group.name)), text);
        }
    }
    if let Some(points) = judge.points_for_only_asking(plan) {
        add(
            "a program that only asks the questions",
            format!("{points} / {}", plan.max_unmarked_score()),
        );
    }
    prices
}

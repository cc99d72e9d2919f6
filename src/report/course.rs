//! Gradescope, A+ and VPL. Where there is no score, none is written: each then shows an error.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::text::{self, View};
use crate::points::Points;
use crate::result::{Graded, GroupResult};

fn plain_report(result: &Graded, view: &View) -> String {
    text::plain(&text::report(result, view))
}

pub fn gradescope(result: &Graded, view: &View) -> Value {
    let mut report = json!({
        "output": plain_report(result, view),
        "output_format": "text",
        "stdout_visibility": "hidden",
    });
    if let Some(score) = result.score {
        let tests = result.groups.iter().zip(text::group_rows(result)).map(|(group, row)| {
            let (title, _, good) = row;
            json!({
                "name": title,
                "score": group.score,
                "max_score": group.max_score,
                "status": if good { "passed" } else { "failed" },
                "output": losses(result, group).join("\n"),
                "visibility": "visible",
            })
        });
        (report["score"], report["tests"]) = (json!(score), tests.collect());
    }
    report
}

/// The findings that cost a group points, and its hint.
fn losses(result: &Graded, group: &GroupResult) -> Vec<String> {
    let failed =
        result.cases.iter().filter(|case| case.group == group.name && !case.verdict.keeps_points());
    let failed: HashSet<&String> = failed.map(|case| &case.name).collect();
    let findings = result
        .findings
        .iter()
        .filter(|finding| finding.cases.iter().any(|case| failed.contains(case)));
    findings.map(|finding| text::heading(finding, result.lang)).chain(group.hint.clone()).collect()
}

/// A+ reads whole numbers only, and scales them itself.
pub fn aplus_points(result: &Graded) -> Option<(u64, u64)> {
    let (score, most) = (result.score?.hundredths(), result.max_score.hundredths());
    Some(if score % 100 == 0 && most % 100 == 0 {
        (score / 100, most / 100)
    } else {
        (score, most)
    })
}

pub fn aplus_page(result: &Graded, view: &View) -> String {
    let escaped =
        plain_report(result, view).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("<pre>{}</pre>\n", escaped.replace("Points:", "Points&#58;"))
}

pub fn aplus(result: &Graded, view: &View) -> String {
    let points = aplus_points(result)
        .map(|(score, most)| format!("TotalPoints: {score}\nMaxPoints: {most}\n"));
    aplus_page(result, view) + &points.unwrap_or_default()
}

pub fn vpl(result: &Graded, view: &View) -> String {
    let quoted: String = plain_report(result, view)
        .lines()
        .map(|line| format!(">{}\n", line.replace(":=>>", ": =>>")))
        .collect();
    let bound = |name| {
        std::env::var(name).ok().and_then(|value| Points::new(value.trim().parse().ok()?).ok())
    };
    let (low, high) = (
        bound("VPL_GRADEMIN").unwrap_or_default(),
        bound("VPL_GRADEMAX").unwrap_or(result.max_score),
    );
    let grade = result.score.map(|score| {
        [low, score.rescale(result.max_score, high.minus(low))].into_iter().sum::<Points>()
    });
    format!(
        "<|--\n{quoted}--|>\n{}",
        grade.map_or(String::new(), |grade| format!("Grade :=>> {grade}\n"))
    )
}

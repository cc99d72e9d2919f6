//! Gradescope, A+ and VPL. Where there is no score, none is written: each then shows an error.

use serde_json::{Value, json};

use super::view::View;
use super::{text, wording};
use crate::points::Points;
use crate::prelude::*;
use crate::result::{Graded, GroupResult};

fn plain_report(result: &Graded, view: &View) -> String {
    text::plain(&text::report(result, view))
}

/// Gradescope's `results.json`, with a test for each group.
pub fn gradescope(result: &Graded, view: &View) -> Value {
    let mut report = json!({
        "output": plain_report(result, view),
        "output_format": "text",
        "stdout_visibility": "hidden",
    });
    let Some(score) = result.score else { return report };
    let mut tests = Vec::new();
    for (group, row) in result.groups.iter().zip(wording::score_rows(result)) {
        // Staff mark by hand in Gradescope itself.
        let Some(is_full) = row.is_full else { continue };
        let (earned, most) = match group.only_deducts {
            true => (json!(0.0 - group.lost().as_f64()), Points::ZERO),
            false => (json!(group.score), group.max_score),
        };
        tests.push(json!({
            "name": row.title,
            "score": earned,
            "max_score": most,
            "status": if is_full { "passed" } else { "failed" },
            "output": if is_full { String::new() } else { losses(result, group).join("\n") },
            "visibility": "visible",
        }));
    }
    report["score"] = json!(score);
    report["tests"] = json!(tests);
    report
}

/// The findings that cost a group points, and its hint.
fn losses(result: &Graded, group: &GroupResult) -> Vec<String> {
    let mut failed = HashSet::new();
    for case in &result.cases {
        if case.group == group.name && !case.verdict.keeps_points() {
            failed.insert(&case.name);
        }
    }
    let mut lines = Vec::new();
    for finding in &result.findings {
        let breaks_it = finding.charges.iter().any(|charge| charge.group == group.name);
        if breaks_it || finding.cases.iter().any(|case| failed.contains(case)) {
            lines.extend([
                wording::priced_heading(finding, result),
                crate::text::visible::line(&finding.message),
            ]);
        }
    }
    lines.extend(group.hint.clone());
    lines
}

/// The score and the most, as the whole numbers that A+ reads. It scales them itself.
pub fn aplus_points(result: &Graded) -> Option<(u64, u64)> {
    let score = result.score?.hundredths();
    let most = result.max_score.hundredths();
    let unit = if score.is_multiple_of(100) && most.is_multiple_of(100) { 100 } else { 1 };
    Some((score / unit, most / unit))
}

/// The report as HTML that needs no style sheet.
pub fn aplus_page(result: &Graded, view: &View) -> String {
    let escaped =
        plain_report(result, view).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("<pre>{}</pre>\n", escaped.replace("Points:", "Points&#58;"))
}

/// The feedback and the points, as A+ reads them from standard output.
pub fn aplus(result: &Graded, view: &View) -> String {
    let mut out = aplus_page(result, view);
    if let Some((score, most)) = aplus_points(result) {
        out += &format!("TotalPoints: {score}\nMaxPoints: {most}\n");
    }
    out
}

/// A+'s feedback and points as the files of its feedback folder, by name.
pub fn aplus_files(result: &Graded, view: &View) -> [(&'static str, String); 2] {
    let outcome = match aplus_points(result) {
        Some((score, most)) => ("points", format!("{score}/{most}")),
        None => ("submission-set-error", "true".to_owned()),
    };
    [outcome, ("out", aplus_page(result, view))]
}

/// VPL's comments, and the grade that the view brings.
pub fn vpl(result: &Graded, view: &View) -> String {
    let mut out = "<|--\n".to_owned();
    for line in plain_report(result, view).lines() {
        out += &format!(">{}\n", line.replace(":=>>", ": =>>"));
    }
    out += "--|>\n";
    if let Some(grade) = view.host.grade {
        out += &format!("Grade :=>> {grade}\n");
    }
    out
}

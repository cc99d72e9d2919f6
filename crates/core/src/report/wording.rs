//! The lines that every kind of report has. All are safe to show, and have no colours.

use super::MESSAGES;
use crate::points::Points;
use crate::prelude::*;
use crate::result::outcome::Verdict;
use crate::result::{Finding, Graded};
use crate::text::catalogue::{Lang, say};
use crate::text::visible;

/// A line of the table of scores.
pub struct Row {
    pub title: String,
    pub score: String,
    pub is_full: bool,
}

/// A row for each group, and one for the deductions if there are any.
pub fn score_rows(result: &Graded) -> Vec<Row> {
    let lang = result.lang;
    let mut rows = Vec::new();
    for group in &result.groups {
        let is_full = group.passed && group.score == group.max_score;
        let score = format!("{} / {}", lang.number(group.score), lang.number(group.max_score));
        rows.push(Row { title: visible::line(&group.title), score, is_full });
    }
    if result.deductions > Points::ZERO {
        let score = format!("-{}", lang.number(result.deductions));
        rows.push(Row { title: say!(lang, "deductions"), score, is_full: false });
    }
    rows
}

/// The score, or why there is none.
pub fn headline(result: &Graded) -> String {
    let lang = result.lang;
    let Some(points) = result.score else {
        let reason = result.error.as_ref().map_or("", |error| &error.message);
        return say!(lang, "no-score", reason = visible::line(reason));
    };
    let [score, max, mark] = [points, result.max_score, result.pass_mark].map(|n| lang.number(n));
    if result.partial {
        let passed = result.cases.iter().filter(|case| case.verdict.keeps_points()).count();
        say!(lang, "partial", passed = passed, count = result.cases.len())
    } else if is_flawless(result) {
        say!(lang, "score-full", score = score, max = max)
    } else if result.pass_mark == result.max_score {
        say!(lang, "score", score = score, max = max)
    } else if result.pass_mark_reached {
        say!(lang, "score-reached", score = score, max = max, mark = mark)
    } else {
        say!(lang, "score-short", score = score, max = max, mark = mark)
    }
}

/// Staff may also give full marks to a program that failed, or was never run.
fn is_flawless(result: &Graded) -> bool {
    let is_adjusted = result.overridden.is_some() || !result.repriced.is_empty();
    result.score == Some(result.max_score) && result.findings.is_empty() && !is_adjusted
}

/// What a finding kept from being tested, unless that was everything.
pub fn blocked_note(finding: &Finding, lang: Lang) -> Option<String> {
    let rules = format!("\"{}\"", finding.blocked.join("\", \""));
    let can_start = finding.kind != Verdict::BuildFailed && !finding.inputs.is_empty();
    (can_start && !finding.blocked.is_empty())
        .then(|| say!(lang, "blocked", rules = visible::line(&rules)))
}

/// What the student should know beside the score: what staff decided, and the result's notes.
pub fn remarks(result: &Graded) -> Vec<String> {
    let lang = result.lang;
    let mut lines = Vec::new();
    if let Some(overridden) = &result.overridden {
        lines.push(say!(lang, "overridden", reason = visible::line(&overridden.reason)));
    }
    // One decision may be about several faults.
    for decided in result.repriced.chunk_by(|one, other| one.note == other.note) {
        let was = lang.number(decided.iter().map(|one| one.automatic_cost).sum::<Points>());
        let cost = lang.number(decided.iter().map(|one| one.cost).sum::<Points>());
        lines.push(say!(
            lang,
            "repriced",
            was = was,
            cost = cost,
            note = visible::line(&decided[0].note)
        ));
    }
    lines.extend(result.notes.iter().map(|note| visible::line(note)));
    lines
}

/// A line for each hidden group that lost points, with its hint.
pub fn hidden_losses(result: &Graded) -> Vec<String> {
    let lang = result.lang;
    let mut lines = Vec::new();
    for group in result.groups.iter().filter(|group| group.hidden && group.score < group.max_score)
    {
        let lost = lang.number(group.max_score.minus(group.score));
        let mut line = say!(lang, "hidden-group", title = visible::line(&group.title), lost = lost);
        if let Some(hint) = &group.hint {
            line += &format!(" {} {}", say!(lang, "hint"), visible::line(hint));
        }
        lines.push(line);
    }
    lines
}

/// A finding's title, and how many cases show it.
fn heading(finding: &Finding, lang: Lang) -> String {
    let message =
        visible::line(if finding.title.is_empty() { &finding.message } else { &finding.title });

    // A referee's reason, or an error's text, may have no full stop.
    let stop = if message.ends_with(['.', '?', '!']) { "" } else { "." };
    if finding.kind == Verdict::BuildFailed || finding.cases.is_empty() {
        return format!("{message}{stop}");
    }
    format!("{message}{stop} {}", say!(lang, "cases", count = finding.cases.len()))
}

/// A finding's title, how many cases show it, and what it cost. A run of some cases has no score to lose from.
pub fn priced_heading(finding: &Finding, result: &Graded) -> String {
    let lang = result.lang;
    let heading = heading(finding, lang);
    if result.partial || finding.cost == Points::ZERO {
        return heading;
    }
    let cost = lang.number(finding.cost);
    let blocked: Points = finding.faults.iter().map(|fault| fault.blocked).sum();
    let price =
        if Points::ZERO < blocked && blocked < finding.cost && finding.cost < result.max_score {
            say!(lang, "cost-with-blocked", cost = cost, blocked = lang.number(blocked))
        } else {
            say!(lang, "cost", cost = cost)
        };
    format!("{heading} {price}")
}

//! The lines that every kind of report has. All are safe to show.

use super::MESSAGES;
use crate::points::Points;
use crate::prelude::*;
use crate::result::outcome::Verdict;
use crate::result::{CriterionResult, Finding, Graded, GroupResult};
use crate::text::catalogue::{Lang, say};
use crate::text::visible;

/// A line of the table of scores.
pub struct Row {
    pub title: String,
    pub score: String,
    /// `None` for a group that staff have yet to mark.
    pub is_full: Option<bool>,
    /// A row for each criterion of the group.
    pub criteria: Vec<Row>,
}

impl Row {
    /// A tick, a cross, or a question mark for what is still to be marked.
    pub fn sign(&self) -> String {
        self.is_full.map_or("?".to_owned(), super::style::mark)
    }
}

/// What a group earned, or what it took if it only takes points away.
pub fn group_score(group: &GroupResult, lang: Lang) -> String {
    let most = lang.number(group.max_score);
    match (group.is_unmarked(), group.only_deducts) {
        (true, true) => "?".to_owned(),
        (true, false) => format!("? / {most}"),
        (false, true) if group.lost().is_zero() => "0".to_owned(),
        (false, true) => format!("-{}", lang.number(group.lost())),
        (false, false) => format!("{} / {most}", lang.number(group.score)),
    }
}

/// A row for each group, and then one each for slips and for comments if they cost anything.
pub fn score_rows(result: &Graded) -> Vec<Row> {
    let lang = result.lang;
    let row = |title: &str, score, is_full| Row {
        title: visible::line(title),
        score,
        is_full,
        criteria: Vec::new(),
    };
    let criterion = |one: &CriterionResult| {
        row(&format!("{} ({})", one.title, lang.number(one.points)), String::new(), one.met)
    };
    let mut rows = Vec::new();
    for group in &result.groups {
        let is_full = (!group.is_unmarked()).then(|| group.passed && group.lost().is_zero());
        let criteria = group.criteria.iter().map(criterion).collect();
        rows.push(Row { criteria, ..row(&group.title, group_score(group, lang), is_full) });
    }
    let taken = [
        (say!(lang, "deductions"), result.deductions),
        (say!(lang, "comments"), result.cost_of_comments()),
    ];
    for (title, points) in taken.iter().filter(|(_, points)| !points.is_zero()) {
        rows.push(row(title, format!("-{}", lang.number(points)), Some(false)));
    }
    rows
}

/// Why the score is not just the sum of the groups: one must pass, or is still to be marked.
pub fn group_remarks(result: &Graded, lang: Lang) -> Vec<String> {
    let is_void = result.groups.iter().any(|group| group.takes_all);
    let remark = |group: &GroupResult| {
        let title = visible::line(&group.title);
        if group.takes_all {
            return Some(say!(lang, "must-pass", title = title));
        }
        let is_left_out = group.is_unmarked() && result.score.is_some() && !is_void;
        is_left_out.then(|| say!(lang, "unmarked", title = title))
    };
    result.groups.iter().filter(|_| result.overridden.is_none()).filter_map(remark).collect()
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
    } else if result.pass_mark >= result.max_score {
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
    let mut lines = group_remarks(result, lang);
    if let Some(overridden) = &result.overridden {
        lines.push(say!(lang, "overridden", reason = visible::lines(&overridden.reason)));
    }
    // One decision may be about several faults.
    for decided in result.repriced.chunk_by(|one, other| one.note == other.note) {
        let was = lang.number(decided.iter().map(|one| one.automatic_cost).sum::<Points>());
        let cost = lang.number(decided.iter().map(|one| one.cost).sum::<Points>());
        if was == cost {
            continue;
        }
        lines.push(say!(
            lang,
            "repriced",
            was = was,
            cost = cost,
            note = visible::lines(&decided[0].note)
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

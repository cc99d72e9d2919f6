//! The report for people. It always has colours, and reads the same without them.

use unicode_width::UnicodeWidthStr;

use super::evidence::{USUAL_ROOM, evidence};
use super::gutter::Gutter;
pub use super::style::{BAD, BOLD, INPUT, defuse, mark, paint, plain};
use super::style::{GOOD, height, pad, paragraph};
use super::view::USUAL_ROWS;
pub use super::view::View;
use super::wording::{headline, hidden_losses, priced_heading, remarks, score_rows};
use super::{MESSAGES, comments, dialogue};
use crate::prelude::*;
use crate::result::outcome::Verdict;
use crate::result::{CaseResult, Graded};
use crate::text::catalogue::say;
use crate::text::visible;

/// A beginner mends one thing at a time. Further findings get only their headings.
const DETAILED_FINDINGS: usize = 5;
/// Of more cases than this, a list has only the first ones that failed.
const LISTED_CASES: usize = 12;

/// The whole report.
pub fn report(result: &Graded, view: &View) -> String {
    let mut out = title(result) + &table(result) + &score(result, view) + &cases(result, view);
    let mut closing = String::new();
    if !view.verbose && result.findings.len() > DETAILED_FINDINGS {
        closing += &spaced(&say!(result.lang, "more-findings"), view);
    }
    for line in hidden_losses(result) {
        closing += &spaced(&line, view);
    }
    for number in 1..=result.findings.len() {
        let heading = numbered_heading(result, number, view);
        let room = match number {
            1 => {
                USUAL_ROWS.saturating_sub(height(&format!("{out}{heading}{closing}"), view.width()))
            }
            _ => USUAL_ROOM,
        };
        out += &heading;
        if view.verbose || number <= DETAILED_FINDINGS {
            // A long table of scores must not squeeze the evidence out.
            let room = room.max(USUAL_ROOM * 2 / 3);
            out += &evidence(&result.findings[number - 1], number, result.lang, view, room);
        }
    }
    defuse(&(out + &closing + &comments::draw(result, view)))
}

/// The score, `news` and the first finding, in no more than `rows` rows.
pub fn glance(result: &Graded, news: &[String], view: &View, rows: usize) -> String {
    let lang = result.lang;
    let fits = |text: &str, rows: usize| height(text, view.width()) <= rows;
    let mut top = score(result, view);
    top.extend(news.iter().map(|line| paragraph("", line, view.columns)));
    let mut closing: String = hidden_losses(result).iter().map(|line| spaced(line, view)).collect();
    if result.findings.len() > 1 {
        closing = spaced(&say!(lang, "other-findings", count = result.findings.len() - 1), view);
    }
    if let Some(first) = result.findings.first() {
        top += &numbered_heading(result, 1, view);
        let room = rows.saturating_sub(height(&format!("{top}{closing}"), view.width()));
        top += &evidence(first, 1, lang, view, room);
    }
    for start in [title(result) + &table(result), title(result), String::new()] {
        let out = format!("{start}{top}{closing}");
        if fits(&out, rows) {
            return defuse(&out);
        }
    }
    closing.insert_str(0, &paragraph("", &say!(lang, "cut-to-screen"), view.columns));
    while !top.is_empty() && !fits(&format!("{top}{closing}"), rows) {
        top.truncate(top[..top.len() - 1].rfind('\n').map_or(0, |end| end + 1));
    }
    defuse(&format!("{top}{}{closing}", anstyle::Reset))
}

/// A paragraph after an empty line.
fn spaced(text: &str, view: &View) -> String {
    format!("\n{}", paragraph("", text, view.columns))
}

fn title(result: &Graded) -> String {
    let mut out = paint(BOLD, visible::line(&result.title));
    if let Some(program) = &result.program {
        out += &format!(": {}", visible::line(&program.file));
    }
    out + "\n\n"
}

fn table(result: &Graded) -> String {
    let rows = score_rows(result);
    if result.partial || rows.is_empty() {
        return String::new();
    }
    let width = rows.iter().map(|row| row.title.width()).max().unwrap_or(0);
    let mut out = String::new();
    for row in rows {
        out += &format!("  {} {}  {:>9}\n", row.sign(), pad(&row.title, width), row.score);
        out.extend(row.criteria.iter().map(|one| format!("      {} {}\n", one.sign(), one.title)));
    }
    out + "\n"
}

fn score(result: &Graded, view: &View) -> String {
    let style = if result.pass_mark_reached { GOOD } else { BAD };
    let mut out = paragraph("", &paint(style.bold(), headline(result)), view.columns);
    for line in remarks(result) {
        out += &paragraph("", &line, view.columns);
    }
    out
}

/// The cases that were asked for by name, or whose time and memory were measured.
fn cases(result: &Graded, view: &View) -> String {
    let is_listed = |case: &&CaseResult| view.verbose || result.partial || case.measured.is_some();
    let mut listed: Vec<&CaseResult> = result.cases.iter().filter(is_listed).collect();
    let count = listed.len();
    if !view.verbose && !result.findings.is_empty() && count > LISTED_CASES {
        listed.retain(|case| case.verdict != Verdict::Passed);
        listed.truncate(LISTED_CASES / 2);
    }
    let width = listed.iter().map(|case| visible::line(&case.name).width()).max().unwrap_or(0);
    let mut out = String::new();
    for case in &listed {
        let has_dialogue = view.verbose && !case.dialogue.is_empty();
        if out.is_empty() || has_dialogue {
            out += "\n";
        }
        let name = pad(&visible::line(&case.name), width);
        out += &format!("  {} {name}  ", mark(case.verdict == Verdict::Passed));
        if let Some(used) = case.measured {
            out += &format!("{:>8.3} s {:>8.1} MB  ", used.cpu_seconds, used.peak_memory_mb);
        }
        out += &format!("{}\n", case.verdict.name());
        if has_dialogue {
            out += &dialogue::whole(Gutter::new(view, result.lang), &case.dialogue);
        }
    }
    if listed.len() < count {
        let rest = say!(result.lang, "more-cases", count = count - listed.len());
        out += &paragraph("  ", &rest, view.columns);
    }
    out
}

/// An empty line, and the heading of the finding with this number.
fn numbered_heading(result: &Graded, number: usize, view: &View) -> String {
    let heading = priced_heading(&result.findings[number - 1], result);
    let lead = format!("{BOLD}{number}. ");
    format!("\n{}", paragraph(&lead, &format!("{heading}{BOLD:#}"), view.columns))
}

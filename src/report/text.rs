//! The report for people. It always has colours, and reads the same without them.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::MESSAGES;
use super::diff::{self, Glyph};
pub use super::view::View;
use crate::points::Points;
use crate::result::outcome::{CaseLine, Turn, Verdict};
use crate::result::{CaseResult, Finding, Graded, Repriced};
use crate::text::catalogue::{Lang, say};
use crate::text::{shell_word, visible};

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const BOLD: Style = Style::new().bold();
const INPUT: Style = AnsiColor::Cyan.on_default().bold();
const FAINT: Style = Style::new().dimmed();

const WIDTH: usize = 84;
const GUTTER: usize = 11;
/// A beginner mends one thing at a time. Further findings get a line each.
const DETAILED_FINDINGS: usize = 5;
const STDERR_LINES: usize = 8;

pub fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

pub fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn mark(good: bool) -> String {
    if good { paint(GOOD, "✓") } else { paint(BAD, "✗") }
}

fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// GitHub Actions obeys `##[` anywhere in a line of its log.
pub fn defuse(text: &str) -> String {
    text.replace("##[", "##\\[")
}

pub fn report(result: &Graded, view: &View) -> String {
    let lang = result.lang;
    let file = result.program.as_ref().map(|program| format!(": {}", visible::line(&program.file)));
    let mut out =
        format!("{}{}\n\n", paint(BOLD, visible::line(&result.title)), file.unwrap_or_default());
    let rows = score_rows(result);
    let width = rows.iter().map(|row| row.title.width()).max().unwrap_or(0);
    for Row { title, score, is_full: good } in rows.iter().filter(|_| !result.partial) {
        out += &format!("  {} {}  {score:>9}\n", mark(*good), pad(title, width));
    }
    if !rows.is_empty() && !result.partial {
        out += "\n";
    }
    let style = if result.pass_mark_reached { GOOD } else { BAD };
    out += &format!("{}\n", paint(style.bold(), headline(result)));
    for line in remarks(result) {
        out += &format!("{line}\n");
    }
    let listed: Vec<&CaseResult> = result
        .cases
        .iter()
        .filter(|case| view.verbose || result.partial || case.measured.is_some())
        .collect();
    let width = listed.iter().map(|case| visible::line(&case.name).width()).max().unwrap_or(0);
    for (number, case) in listed.iter().enumerate() {
        let usage = case
            .measured
            .map(|used| format!("{:>8.3} s {:>8.1} MB  ", used.cpu_seconds, used.peak_memory_mb));
        let (name, verdict) = (pad(&visible::line(&case.name), width), case.verdict.name());
        let gap = if number == 0 || view.verbose && !case.dialogue.is_empty() { "\n" } else { "" };
        out += &format!(
            "{gap}  {} {name}  {}{verdict}\n",
            mark(case.verdict == Verdict::Passed),
            usage.unwrap_or_default()
        );
        if view.verbose {
            out += &dialogue(&case.dialogue, lang);
        }
    }
    for (number, one) in result.findings.iter().enumerate() {
        let detailed = view.verbose || number < DETAILED_FINDINGS;
        let body = if detailed { evidence(one, lang, view) } else { String::new() };
        out += &format!(
            "\n{}\n{body}",
            paint(BOLD, format_args!("{}. {}", number + 1, heading(one, lang)))
        );
    }
    if !view.verbose && result.findings.len() > DETAILED_FINDINGS {
        out += &format!("\n{}\n", say!(lang, "more-findings"));
    }
    for line in hidden_losses(result) {
        out += &format!("\n{line}\n");
    }
    defuse(&out)
}

/// A line of the table of scores, safe to show.
pub struct Row {
    pub title: String,
    pub score: String,
    pub is_full: bool,
}

/// A row for each group, and one for the deductions if there are any.
pub fn score_rows(result: &Graded) -> Vec<Row> {
    let mut rows = Vec::new();
    for group in &result.groups {
        let all_kept =
            result.cases.iter().all(|case| case.group != group.name || case.verdict.keeps_points());
        rows.push(Row {
            title: visible::line(&group.title),
            score: format!("{} / {}", group.score, group.max_score),
            is_full: group.score == group.max_score && all_kept,
        });
    }
    if result.deductions > Points::ZERO {
        let score = format!("-{}", result.deductions);
        rows.push(Row { title: say!(result.lang, "deductions"), score, is_full: false });
    }
    rows
}

/// What the student should know beside the score: what staff decided, and the result's notes.
pub fn remarks(result: &Graded) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(overridden) = &result.overridden {
        lines.push(say!(result.lang, "overridden", reason = visible::line(&overridden.reason)));
    }
    for Repriced { note, automatic_cost, cost, .. } in &result.repriced {
        let note = visible::line(note);
        lines.push(say!(result.lang, "repriced", was = automatic_cost, cost = cost, note = note));
    }
    lines.extend(result.notes.iter().map(|note| visible::line(note)));
    lines
}

/// The score, or why there is none.
pub fn headline(result: &Graded) -> String {
    let (lang, max, mark) = (result.lang, result.max_score, result.pass_mark);
    let passed = result.cases.iter().filter(|case| case.verdict == Verdict::Passed).count();
    match (result.score, &result.error) {
        (None, error) => say!(
            lang,
            "no-score",
            reason = visible::line(error.as_ref().map_or("", |error| &error.message))
        ),
        (Some(_), _) if result.partial => {
            say!(lang, "partial", passed = passed, count = result.cases.len())
        }
        (Some(score), _) if score == max && result.findings.is_empty() => {
            say!(lang, "score-full", score = score, max = max)
        }
        (Some(score), _) if mark == max => say!(lang, "score", score = score, max = max),
        (Some(score), _) if result.pass_mark_reached => {
            say!(lang, "score-reached", score = score, max = max, mark = mark)
        }
        (Some(score), _) => say!(lang, "score-short", score = score, max = max, mark = mark),
    }
}

pub fn hidden_losses(result: &Graded) -> Vec<String> {
    let lost = result.groups.iter().filter(|group| group.hidden && group.score < group.max_score);
    let line = |group: &crate::result::GroupResult| {
        let hint = group
            .hint
            .as_ref()
            .map(|hint| format!(" {} {}", say!(result.lang, "hint"), visible::line(hint)));
        say!(result.lang, "hidden-group", title = visible::line(&group.title))
            + &hint.unwrap_or_default()
    };
    lost.map(line).collect()
}

pub fn heading(finding: &Finding, lang: Lang) -> String {
    let cases = match finding.cases.len() {
        _ if finding.kind == Verdict::BuildFailed => return visible::line(&finding.message),
        1 => say!(lang, "one-case"),
        count => say!(lang, "many-cases", count = count),
    };
    format!("{} {cases}", visible::line(&finding.message))
}

fn quoted(label: &str, text: &str) -> String {
    format!("{label:>GUTTER$} {} {text}", paint(FAINT, "│")).trim_end().to_owned() + "\n"
}

fn dialogue(turns: &[Turn], lang: Lang) -> String {
    let line = |line| match line {
        CaseLine::Output(text) => {
            wrapped(&visible::line(text)).iter().map(|row| quoted("", row)).collect()
        }
        CaseLine::Input(text) => {
            let typed = if text.is_empty() {
                paint(FAINT, say!(lang, "empty-line"))
            } else {
                paint(INPUT, visible::line(text))
            };
            format!("{:>GUTTER$} {} {typed}\n", say!(lang, "label-input"), paint(INPUT, ">"))
        }
    };
    Turn::lines(turns).map(line).collect()
}

/// Breaks a long line between words.
fn wrapped(text: &str) -> Vec<String> {
    let mut rows = vec![String::new()];
    for word in text.split_inclusive(' ') {
        match rows.last_mut() {
            Some(row) if row.is_empty() || row.width() + word.trim_end().width() <= WIDTH => {
                *row += word
            }
            _ => rows.push(word.to_owned()),
        }
    }
    rows
}

fn side(label: &str, glyphs: &[Glyph], style: Style, with_carets: bool, lang: Lang) -> String {
    if glyphs.is_empty() {
        return quoted(label, &paint(FAINT, say!(lang, "nothing")));
    }
    let mut out = String::new();
    for (number, row) in glyphs.chunks(WIDTH).enumerate() {
        let runs = row
            .chunk_by(|a, b| a.differs == b.differs)
            .map(|run| (run.iter().map(|glyph| &*glyph.text).collect::<String>(), run[0].differs));
        let (mut text, mut carets) = (String::new(), String::new());
        for (run, differs) in runs {
            carets += &(if differs { "^" } else { " " }).repeat(run.width());
            text += &if differs { paint(style.bold(), run) } else { run };
        }
        out += &quoted(if number == 0 { label } else { "" }, &text);
        if with_carets && carets.contains('^') {
            out += &format!("{:GUTTER$}   {}\n", "", paint(style, carets.trim_end()));
        }
    }
    out
}

/// All of a finding but its heading.
pub fn evidence(finding: &Finding, lang: Lang, view: &View) -> String {
    let mut parts = vec![dialogue(&finding.dialogue, lang)];
    if let Some(difference) = &finding.difference {
        let [expected, actual] = diff::glyphs(difference);
        let with_carets = expected.iter().filter(|glyph| !glyph.differs).count() * 2
            >= expected.len().max(1)
            || difference.expected.trim() == difference.actual.trim();
        parts[0] += &side(&say!(lang, "label-expected"), &expected, GOOD, with_carets, lang);
        parts[0] += &side(&say!(lang, "label-actual"), &actual, BAD, with_carets, lang);
    }
    if let Some(at) = finding.location.as_ref().filter(|_| finding.details.is_empty()) {
        let label = say!(lang, "label-line", line = at.line);
        parts.extend(
            at.source.as_ref().map(|source| quoted(&label, &paint(BOLD, visible::line(source)))),
        );
    }
    let block = |label: &str, lines: &[&str]| -> String {
        let row = |(number, line): (usize, &&str)| {
            quoted(
                if number == 0 { label } else { "" },
                &visible::line(&crate::text::shorten(&line.replace('\t', "    "), 300)),
            )
        };
        lines.iter().enumerate().map(row).collect()
    };
    parts.insert(0, block("", &finding.details.lines().collect::<Vec<_>>()));
    let mut errors: Vec<&str> = finding.stderr.trim_end().lines().collect();
    if errors.len() > STDERR_LINES && !view.verbose {
        errors.splice(STDERR_LINES / 2..errors.len() - STDERR_LINES / 2 + 1, ["…"]);
    }
    parts.push(block("stderr", &errors));
    let mut advice: Vec<String> = finding.notes.iter().map(|note| visible::line(note)).collect();
    advice.extend(
        finding
            .hint
            .as_ref()
            .map(|hint| format!("{} {}", paint(BOLD, say!(lang, "hint")), visible::line(hint))),
    );
    if let Some((super::view::Replay { before, after }, case)) = view
        .replay
        .as_ref()
        .zip(finding.cases.first())
        .filter(|_| finding.kind != Verdict::BuildFailed)
    {
        let glue = if case.starts_with('-') { "=" } else { " " };
        advice.push(format!(
            "{} {}",
            paint(BOLD, say!(lang, "replay")),
            visible::line(&format!("{before} --case{glue}{}{after}", shell_word(case)))
        ));
    }
    parts.push(advice.iter().map(|line| format!("   {line}\n")).collect());
    defuse(
        &parts
            .iter()
            .filter(|part| !part.is_empty())
            .map(|part| format!("\n{part}"))
            .collect::<String>(),
    )
}

/// The same as `score_rows`, until the class's pages have moved to it.
pub fn group_rows(result: &Graded) -> Vec<(String, String, bool)> {
    score_rows(result).into_iter().map(|row| (row.title, row.score, row.is_full)).collect()
}

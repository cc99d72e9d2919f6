//! Markdown, and the workflow commands of GitHub Actions.

use super::text;
use super::view::View;
use crate::result::outcome::Verdict;
use crate::result::{Finding, Graded};
use crate::text::{pattern, shorten, visible};

/// GitHub rejects a summary over 1 MiB whole.
const MOST_MARKDOWN: usize = 900_000;
const LONGEST_ANNOTATION: usize = 4000;

fn inline(text: &str) -> String {
    pattern!(r"[\\`*_\[\]<>|~&#$@!:]").replace_all(text, r"\$0").into_owned()
}

/// The report as Markdown.
pub fn markdown(result: &Graded, view: &View) -> String {
    let title = inline(&visible::line(&result.title));
    let mut out = format!("## {title}\n\n**{}**\n\n", inline(&text::headline(result)));
    let rows = text::score_rows(result);
    if !rows.is_empty() {
        out += "| | | |\n| --- | --- | ---: |\n";
    }
    for row in rows {
        let mark = text::plain(&text::mark(row.is_full));
        out += &format!("| {mark} | {} | {} |\n", inline(&row.title), row.score);
    }
    for line in text::remarks(result) {
        out += &format!("\n{}\n", inline(&line));
    }
    for (number, finding) in (1..).zip(&result.findings) {
        let heading = inline(&text::heading(finding, result.lang));
        let evidence = text::plain(&text::evidence(finding, result.lang, view));
        let section = format!("\n### {number}. {heading}\n{}", fenced(&evidence));
        if out.len() + section.len() < MOST_MARKDOWN {
            out += &section;
        }
    }
    for line in text::hidden_losses(result) {
        out += &format!("\n{}\n", inline(&line));
    }
    out
}

/// A code block that nothing in `lines` can close.
fn fenced(lines: &str) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let longest_run = lines.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("\n{fence}text{lines}{fence}\n")
}

fn data(text: &str) -> String {
    text::defuse(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&visible::line(text)).replace(':', "%3A").replace(',', "%2C")
}

/// The report for a job's log, and then an annotation for each finding and one for the score.
pub fn annotations(result: &Graded, view: &View) -> String {
    let token = format!("{:032x}", view.host.token);
    let report = text::plain(&text::report(result, view));
    let mut out = format!("::stop-commands::{token}\n{report}::{token}::\n");
    let title = property(&result.title);
    for finding in &result.findings {
        let level = if finding.kind == Verdict::Wording { "warning" } else { "error" };
        let heading = text::heading(finding, result.lang);
        let evidence = text::plain(&text::evidence(finding, result.lang, view));
        let message = data(&shorten(&format!("{heading}\n{evidence}"), LONGEST_ANNOTATION));
        out += &format!("::{level} {}title={title}::{message}\n", place(result, finding));
    }
    let level = if result.pass_mark_reached { "notice" } else { "error" };
    out + &format!("::{level} title={title}::{}\n", data(&text::headline(result)))
}

/// The properties that say which file and line an annotation is about.
fn place(result: &Graded, finding: &Finding) -> String {
    let main = result.program.as_ref().map(|program| program.file.as_str());
    match (&finding.location, main) {
        (Some(at), Some(main)) if main.ends_with(&at.file) => {
            format!("file={},line={},", property(main), at.line)
        }
        (Some(at), _) => format!("file={},line={},", property(&at.file), at.line),
        (None, Some(main)) => format!("file={},", property(main)),
        (None, None) => String::new(),
    }
}

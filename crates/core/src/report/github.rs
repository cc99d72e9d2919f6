//! Markdown, and the workflow commands of GitHub Actions.

use super::evidence::{USUAL_ROOM, evidence};
use super::style::{defuse, plain};
use super::view::View;
use super::{MESSAGES, text, wording};
use crate::prelude::*;
use crate::result::outcome::Verdict;
use crate::result::{Finding, Graded};
use crate::text::catalogue::say;
use crate::text::{pattern, visible};

/// GitHub rejects a summary over 1 MiB whole.
const MOST_MARKDOWN: usize = 900_000;
const LONGEST_ANNOTATION: usize = 4000;

fn inline(text: &str) -> String {
    pattern!(r"[\\`*_\[\]<>|~&#$@!:]").replace_all(text, r"\$0").into_owned()
}

/// The report as Markdown.
pub fn markdown(result: &Graded, view: &View) -> String {
    let title = inline(&visible::line(&result.title));
    let mut out = format!("## {title}\n\n**{}**\n\n", inline(&wording::headline(result)));
    let rows = wording::score_rows(result);
    if !rows.is_empty() {
        out += "| | | |\n| --- | --- | ---: |\n";
    }
    for row in rows {
        let mark = plain(&row.sign());
        out += &format!("| {mark} | {} | {} |\n", inline(&row.title), row.score);
    }
    for line in wording::remarks(result) {
        out += &format!("\n{}\n", inline(&line));
    }
    for (number, finding) in (1..).zip(&result.findings) {
        let heading = inline(&wording::priced_heading(finding, result));
        let evidence = plain(&evidence(finding, number, result.lang, view, USUAL_ROOM));
        let section = format!("\n### {number}. {heading}\n{}", fenced(&evidence));
        if out.len() + section.len() > MOST_MARKDOWN {
            let count = result.findings.len() + 1 - number;
            out += &format!("\n{}\n", say!(result.lang, "other-findings", count = count));
            break;
        }
        out += &section;
    }
    for line in wording::hidden_losses(result) {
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
    format!("\n{fence}text\n{}{fence}\n", lines.trim_start_matches('\n'))
}

fn data(text: &str) -> String {
    defuse(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&visible::line(text)).replace(':', "%3A").replace(',', "%2C")
}

/// The report for a job's log, and then an annotation for each finding and one for the score.
pub fn annotations(result: &Graded, view: &View) -> String {
    let token = format!("{:032x}", view.host.token);
    let report = plain(&text::report(result, view));
    let mut out = format!("::stop-commands::{token}\n{report}::{token}::\n");
    let title = property(&result.title);
    for (number, finding) in (1..).zip(&result.findings) {
        let level = if finding.kind == Verdict::Wording { "warning" } else { "error" };
        let heading = wording::priced_heading(finding, result);
        let evidence = plain(&evidence(finding, number, result.lang, view, USUAL_ROOM));
        let mut message = format!("{heading}\n{evidence}");
        if message.len() > LONGEST_ANNOTATION {
            message.truncate(message.floor_char_boundary(LONGEST_ANNOTATION));
            message += &format!("\n{}", say!(result.lang, "cut-annotation"));
        }
        let message = data(&message);
        out += &format!("::{level} {}title={title}::{message}\n", place(result, finding, view));
    }
    let level = if result.pass_mark_reached { "notice" } else { "error" };
    out + &format!("::{level} title={title}::{}\n", data(&wording::headline(result)))
}

/// The properties that say which file and line an annotation is about.
fn place(result: &Graded, finding: &Finding, view: &View) -> String {
    let paths = &view.host.paths;
    if let Some(at) = &finding.location
        && let Some(path) = paths.get(&at.file)
    {
        return format!("file={},line={},", property(path), at.line);
    }
    let main = result.program.as_ref().and_then(|program| paths.get(&program.file));
    main.map_or(String::new(), |path| format!("file={},", property(path)))
}

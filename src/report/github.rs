//! Markdown, and the workflow commands of GitHub Actions.

use std::io::Write;
use std::path::Path;

use super::text::{self, View};
use crate::error::{Doing, Result};
use crate::result::Graded;
use crate::result::outcome::Verdict;
use crate::text::{pattern, visible};

/// GitHub rejects a summary over 1 MiB whole.
const MOST_MARKDOWN: usize = 900_000;

fn inline(text: &str) -> String {
    pattern!(r"[\\`*_\[\]<>|~&#$@!:]").replace_all(text, r"\$0").into_owned()
}

pub fn markdown(result: &Graded, view: &View) -> String {
    let mut out = format!(
        "## {}\n\n**{}**\n\n",
        inline(&visible::line(&result.title)),
        inline(&text::headline(result))
    );
    for (number, (title, score, good)) in text::group_rows(result).into_iter().enumerate() {
        let head = if number == 0 { "| | | |\n| --- | --- | ---: |\n" } else { "" };
        out +=
            &format!("{head}| {} | {} | {score} |\n", if good { "✓" } else { "✗" }, inline(&title));
    }
    for (number, finding) in result.findings.iter().enumerate() {
        let evidence = text::plain(&text::evidence(finding, result.lang, view));
        let fence =
            "`".repeat(evidence.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
        let block = if evidence.is_empty() {
            evidence
        } else {
            format!("\n{fence}text{evidence}{fence}\n")
        };
        let section = format!(
            "\n### {}. {}\n{block}",
            number + 1,
            inline(&text::heading(finding, result.lang))
        );
        if out.len() + section.len() < MOST_MARKDOWN {
            out += &section;
        }
    }
    text::hidden_losses(result).iter().fold(out, |out, line| format!("{out}\n{}\n", inline(line)))
}

fn data(text: &str) -> String {
    text::defuse(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&visible::line(text)).replace(':', "%3A").replace(',', "%2C")
}

/// Also adds to the job's summary, if there is one.
pub fn annotations(result: &Graded, view: &View) -> Result<String> {
    if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) {
        let summary = std::fs::File::options().create(true).append(true).open(&path);
        summary
            .and_then(|mut file| file.write_all(markdown(result, view).as_bytes()))
            .on("write", Path::new(&path))?;
    }
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).doing("get random bytes")?;
    let token = format!("{:032x}", u128::from_le_bytes(secret));
    let mut out = format!(
        "::stop-commands::{token}\n{}::{token}::\n",
        text::plain(&text::report(result, view))
    );
    let title = property(&result.title);
    for finding in &result.findings {
        let main = result.program.as_ref().map(|program| program.file.as_str());
        let place = match (&finding.location, main) {
            (Some(at), Some(main)) if main.ends_with(&at.file) => {
                format!("file={},line={},", property(main), at.line)
            }
            (Some(at), _) => format!("file={},line={},", property(&at.file), at.line),
            (None, main) => main.map_or(String::new(), |main| format!("file={},", property(main))),
        };
        let level = if finding.kind == Verdict::Wording { "warning" } else { "error" };
        let message = text::heading(finding, result.lang)
            + "\n"
            + &text::plain(&text::evidence(finding, result.lang, view));
        out += &format!(
            "::{level} {place}title={title}::{}\n",
            data(&crate::text::shorten(&message, 4000))
        );
    }
    let level = if result.pass_mark_reached { "notice" } else { "error" };
    Ok(out + &format!("::{level} title={title}::{}\n", data(&text::headline(result))))
}

//! Where a check's result goes. All that a report needs of the environment is read here.

use std::fs::File;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use terminal_size::{Height, Width, terminal_size_of};

use super::repository;
use crate::cli::print;
use crate::error::{Doing, Result};
use crate::points::Points;
use crate::report::{Format, Host, Replay, View, text};
use crate::result::Graded;
use crate::text::suggest;

/// No report is laid out narrower than this.
const FEWEST_COLUMNS: usize = 40;
/// The rows that `--watch` needs under a report, with the cursor's.
const WATCH_ROWS: usize = 4;

/// The options that choose the reports.
#[derive(Args, Clone)]
pub struct Output {
    /// Show every case with its whole dialogue
    #[arg(long, short)]
    pub verbose: bool,
    /// What standard output gets
    #[arg(long, value_name = "KIND", default_value = "text")]
    format: Format,
    /// Also write a report to a file. KIND is as for --format
    #[arg(long = "report", value_name = "KIND=PATH", value_parser = parse_report)]
    reports: Vec<(Format, PathBuf)>,
}

fn parse_report(argument: &str) -> Result<(Format, PathBuf), String> {
    let Some((kind, path)) = argument.split_once('=').filter(|(_, path)| !path.is_empty()) else {
        return Err("write KIND=PATH, such as junit=report.xml".to_owned());
    };
    if let Ok(format) = Format::from_str(kind, true) {
        return Ok((format, path.into()));
    }
    let kinds: Vec<_> =
        Format::value_variants().iter().filter_map(Format::to_possible_value).collect();
    let advice = suggest(kind, kinds.iter().map(|kind| kind.get_name()));
    Err(format!("there is no kind `{kind}`. {advice}"))
}

impl Output {
    fn formats(&self) -> impl Iterator<Item = Format> {
        self.reports.iter().map(|(format, _)| *format).chain([self.format])
    }

    /// Whether the text on standard output is the only report.
    pub fn is_only_text(&self) -> bool {
        self.format == Format::Text && self.reports.is_empty()
    }

    /// Whether a person reads standard output on a screen that a report can fill.
    fn is_on_screen(&self) -> bool {
        self.format == Format::Text && std::io::stdout().is_terminal()
    }

    /// Makes room for the next report of `--watch`.
    pub fn clear_screen(&self) -> Result<()> {
        if !self.is_on_screen() {
            return Ok(());
        }
        // Not through `print`, which takes every code out where colours are not wanted.
        let mut stdout = std::io::stdout();
        stdout.write_all(b"\x1b[2J\x1b[H").and_then(|()| stdout.flush()).doing("clear the screen")
    }

    /// Prints the result of `submission` and writes its reports. `--watch` brings `news`.
    pub fn deliver(
        &self,
        result: &Graded,
        submission: Option<&Path>,
        replay: Option<Replay>,
        news: Option<&[String]>,
    ) -> Result<()> {
        let paths = repository::paths(result, submission);
        let host = Host { grade: vpl_grade(result), token: random_token()?, paths };
        let view = |format: Format| View {
            verbose: self.verbose,
            columns: None,
            replay: replay.clone().filter(|_| !format.is_for_a_course_system()),
            host: host.clone(),
        };
        if self.format != Format::Text {
            print(&self.format.render(result, &view(self.format))?)?;
        } else if result.error.is_none() {
            // Otherwise the person has had the error on standard error already.
            print(&self.for_a_person(
                result,
                &View { columns: columns(), ..view(self.format) },
                news,
            ))?;
        }
        for (format, path) in &self.reports {
            format.write(result, &view(*format), path)?;
        }
        if self.formats().any(|format| format == Format::Github) {
            add_to_job_summary(&Format::Markdown.render(result, &view(Format::Markdown))?)?;
        }
        Ok(())
    }

    fn for_a_person(&self, result: &Graded, view: &View, news: Option<&[String]>) -> String {
        let rows = terminal_size_of(std::io::stdout()).map(|(_, Height(rows))| usize::from(rows));
        if let Some((news, rows)) = news.zip(rows).filter(|_| !self.verbose) {
            return text::glance(result, news, view, rows.saturating_sub(WATCH_ROWS));
        }
        let mut out = text::report(result, view);
        for line in news.unwrap_or_default() {
            out += &format!("\n{}\n", text::defuse(line));
        }
        out
    }
}

/// The width that the user asks for in `COLUMNS`, or else that of their terminal.
fn columns() -> Option<usize> {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || terminal_size_of(std::io::stdout()).map(|(Width(columns), _)| columns.into());
    asked.or_else(measured).map(|columns: usize| columns.max(FEWEST_COLUMNS))
}

/// The score on the scale of the VPL activity, which may differ from the assignment's.
fn vpl_grade(result: &Graded) -> Option<Points> {
    let bound = |name| Points::new(std::env::var(name).ok()?.trim().parse().ok()?).ok();
    let lowest = bound("VPL_GRADEMIN").unwrap_or_default();
    let highest = bound("VPL_GRADEMAX").unwrap_or(result.max_score);
    let above_lowest = result.score?.rescale(result.max_score, highest.minus(lowest));
    Some([lowest, above_lowest].into_iter().sum())
}

fn random_token() -> Result<u128> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).doing("get random bytes")?;
    Ok(u128::from_le_bytes(bytes))
}

/// Only a job of GitHub Actions has a summary.
fn add_to_job_summary(markdown: &str) -> Result<()> {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let path = Path::new(&path);
    let mut summary = File::options().create(true).append(true).open(path).on("write", path)?;
    summary.write_all(markdown.as_bytes()).on("write", path)
}

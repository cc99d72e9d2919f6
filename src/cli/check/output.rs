//! Where a check's result goes. All that a report needs of the environment is read here.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::cli::print;
use crate::error::{Doing, Result};
use crate::points::Points;
use crate::report::{Format, Host, Replay, View};
use crate::result::Graded;
use crate::text::suggest;

/// The options that choose the reports.
#[derive(Args)]
pub struct Output {
    /// Show every case with its whole dialogue
    #[arg(long, short)]
    pub verbose: bool,
    /// What standard output gets
    #[arg(long, value_name = "KIND", default_value = "text")]
    pub format: Format,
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

    /// Whether some report goes to students who do not have the assignment's files.
    pub fn is_for_a_course_system(&self) -> bool {
        self.formats().any(Format::is_for_a_course_system)
    }

    /// Prints `result` and writes its reports.
    pub fn deliver(&self, result: &Graded, replay: Option<Replay>) -> Result<()> {
        let host = Host { grade: vpl_grade(result), token: random_token()? };
        let view = |format: Format| View {
            verbose: self.verbose,
            replay: replay.clone().filter(|_| !format.is_for_a_course_system()),
            host: host.clone(),
        };
        // A person has had the error on standard error already.
        if result.error.is_none() || self.format != Format::Text {
            print(&self.format.render(result, &view(self.format))?)?;
        }
        for (format, path) in &self.reports {
            format.write(result, &view(*format), path)?;
        }
        if self.formats().any(|format| format == Format::Github) {
            add_to_job_summary(&Format::Markdown.render(result, &view(Format::Markdown))?)?;
        }
        Ok(())
    }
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

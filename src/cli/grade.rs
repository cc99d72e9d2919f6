//! `grader grade` and `grader merge`: a class.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};

use super::options::Running;
use super::{Exit, note, print};
use crate::assignment::{Assignment, Audience};
use crate::class::grading::{Activity, Class};
use crate::class::sheet::{Columns, Sheet};
use crate::class::store::{RunInfo, Store};
use crate::class::{download, merge, publish, summary};
use crate::error::{Doing, Error, Result};
use crate::pipeline::Grader;
use crate::result::Status;
use crate::run::Isolation;
use crate::text::count;
use crate::{files, interrupt, report};

const EXAMPLES: &str = "\
Examples:
  grader grade tikkupeli submissions.zip --out results
  grader grade tikkupeli submissions.zip --out results --gradebook worksheet.csv
  grader grade ./lab3 class/ --out shard-2 --shard 2/8

Run the same command again to go on after an interruption, or to regrade what has changed.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Grade {
    /// A bundled assignment (tikkupeli, minesweeper, bidding), or a folder
    assignment: String,
    /// A course system's download, or a folder with a file or folder for each student
    submissions: PathBuf,
    /// How to start each submission. {file} stands for the program that was found
    #[arg(last = true)]
    command: Vec<String>,
    /// Grade only share K of N, for `grader merge` to join
    #[arg(long, value_name = "K/N", value_parser = parse_shard, conflicts_with = "gradebook")]
    shard: Option<(u64, u64)>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    running: Running,
}

#[derive(Args)]
#[command(
    after_help = "Example:\n  grader merge shard-1 shard-2 --out results --gradebook worksheet.csv"
)]
pub struct Merge {
    /// The results folders of all the shards
    #[arg(required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum ClassFormat {
    /// A short summary
    Text,
    /// The same as results.json
    Json,
}

#[derive(Args)]
struct Output {
    /// The results folder
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// A grade sheet from Moodle, Canvas or Blackboard, or a roster. A copy is filled in
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The heading of the sheet's column to fill in
    #[arg(long, value_name = "HEADING", requires = "gradebook")]
    grade_column: Option<String>,
    /// The heading of the sheet's column of identifiers
    #[arg(long, value_name = "HEADING", requires = "gradebook")]
    id_column: Option<String>,
    /// What standard output gets
    #[arg(long, value_name = "KIND", default_value = "text")]
    format: ClassFormat,
    /// Also write the summary (text) or the results (json) to a file
    #[arg(long = "report", value_name = "KIND=PATH", value_parser = parse_report)]
    reports: Vec<(ClassFormat, PathBuf)>,
}

fn parse_report(argument: &str) -> Result<(ClassFormat, PathBuf), &'static str> {
    let report = argument
        .split_once('=')
        .and_then(|(kind, path)| Some((ClassFormat::from_str(kind, true).ok()?, path.into())));
    report.ok_or(
        "write text=PATH or json=PATH. The other kinds are for one program: see `grader check`",
    )
}

fn parse_shard(argument: &str) -> Result<(u64, u64), &'static str> {
    let numbers = argument
        .split_once('/')
        .and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
    numbers
        .filter(|&(number, count)| (1..=count).contains(&number))
        .ok_or("write K/N with K from 1 to N, such as 2/8")
}

impl Output {
    /// Read before anything is graded, so that a wrong sheet is known at once.
    fn sheet(&self, names: &[&str]) -> Result<Option<Sheet>> {
        let Some(path) = &self.gradebook else { return Ok(None) };
        let sheet = Sheet::open(
            path,
            &Columns { grade: self.grade_column.as_deref(), id: self.id_column.as_deref() },
            names,
        )?;
        if path.canonicalize().ok() == self.out.join(&sheet.copy_name).canonicalize().ok() {
            return Err(Error::bad_file(
                path,
                "the filled-in copy goes there. Name the sheet as you downloaded it",
            ));
        }
        Ok(Some(sheet))
    }

    fn publish(
        &self,
        store: &Store,
        info: &RunInfo,
        activity: &Activity,
        sheet: Option<Sheet>,
    ) -> Result<Exit> {
        let published = publish::class(store, info, &activity.setbacks, sheet)?;
        let render = |format| match format {
            ClassFormat::Text => Ok(summary::summary(&published, &self.out)),
            ClassFormat::Json => report::json(&published.results),
        };
        print(&render(self.format)?)?;
        for (format, path) in &self.reports {
            files::replace(path, report::text::plain(&render(*format)?))?;
        }
        let students = || published.results.students.iter();
        Ok(if activity.author_mistake {
            Exit::BadRequest
        } else if !activity.setbacks.is_empty()
            || students().any(|student| student.status == Status::Error)
        {
            Exit::Fault
        } else if !published.unknown_overrides.is_empty()
            || students().any(|student| {
                student.status == Status::NeedsReview || !student.warnings.is_empty()
            })
        {
            Exit::FellShort
        } else {
            Exit::Success
        })
    }
}

impl Grade {
    pub(super) fn run(&self) -> Result<Exit> {
        interrupt::catch()?;
        let mut assignment = Assignment::open_for(&self.assignment, Audience::Students)?;
        super::warn(&assignment.warnings);
        let lang = self.running.lang(Some(&assignment));
        let sheet = self.output.sheet(&[&assignment.name, assignment.title(lang)])?;
        let staff_files =
            [Some(&self.output.out), self.output.gradebook.as_ref(), assignment.folder.as_ref()];
        let staff_files: Vec<PathBuf> =
            staff_files.into_iter().flatten().filter_map(|path| path.canonicalize().ok()).collect();
        if self
            .submissions
            .canonicalize()
            .is_ok_and(|submissions| staff_files.contains(&submissions))
        {
            return Err(Error::bad_file(
                &self.submissions,
                "the submissions need a folder of their own, apart from the results and the assignment",
            ));
        }
        let leave_out: Vec<&Path> = staff_files.iter().map(PathBuf::as_path).collect();
        let download = download::open(&self.submissions, assignment.file.as_deref(), &leave_out)?;

        let store = Store::open(&self.output.out)?;
        let hidden = [self.submissions.clone(), store.folder.clone()]
            .into_iter()
            .chain(self.output.gradebook.clone());
        let runner = self.running.runner(&mut assignment, hidden.collect())?;
        if runner.isolation == Isolation::None && !self.running.no_sandbox {
            let advice = "`grader doctor` says why. To run the submissions with your own rights, add --no-sandbox";
            return Err(Error::fault(
                "no-sandbox",
                format!("this machine offers no sandbox, so nothing was graded. {advice}"),
            ));
        }
        let grader = Grader::new(&assignment, &runner, lang, self.running.jobs())?;
        note(&format!(
            "Found {} ({} layout). Sandbox: {}.",
            count(download.hand_ins.len(), "submission"),
            download.system,
            runner.isolation
        ));
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} students, {eta} left")
            .doing("draw a progress bar")?;
        let bar = ProgressBar::new(0).with_style(style);
        let class =
            Class { grader: &grader, store: &store, command: &self.command, shard: self.shard };
        let graded = class.grade(&download.hand_ins, &|done, all| {
            bar.set_length(all as u64);
            bar.set_position(done as u64);
        });
        bar.finish_and_clear();
        let (info, activity) = graded.inspect_err(|_| {
            note("What was graded is saved. The same command goes on from there.")
        })?;
        note(&format!(
            "Ran {} for {}.",
            count(activity.cases_run, "case"),
            count(activity.graded, "submission")
        ));
        self.output.publish(&store, &info, &activity, sheet)
    }
}

impl Merge {
    pub(super) fn run(&self) -> Result<Exit> {
        interrupt::catch()?;
        let (info, shards) = merge::open_shards(&self.shards)?;
        if self
            .output
            .out
            .canonicalize()
            .is_ok_and(|out| shards.iter().any(|shard| shard.folder == out))
        {
            return Err(Error::bad_file(
                &self.output.out,
                "it is one of the shards. Choose a new folder with --out",
            ));
        }
        let sheet = self.output.sheet(&[&info.assignment, &info.title])?;
        let store = Store::open(&self.output.out)?;
        merge::merge(&info, &shards, &store)?;
        self.output.publish(&store, &info, &Activity::default(), sheet)
    }
}

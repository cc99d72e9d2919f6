//! `grader grade` and `grader merge`: a class.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};

use super::options::Running;
use super::{Exit, note, print};
use crate::assignment::{Assignment, Audience};
use crate::class::download::{self, Download};
use crate::class::grading::{Class, Regrade};
use crate::class::merge::Shards;
use crate::class::publish::{Attention, Published};
use crate::class::sheet::{Sheet, SheetSettings};
use crate::class::store::{Shard, Store};
use crate::class::{set_up, summary};
use crate::error::{Doing, Error, Result, bad_file};
use crate::pipeline::Grader;
use crate::run::Isolation;
use crate::text::{count, decode, suggest};
use crate::{files, interrupt, report};

const EXAMPLES: &str = "\
Examples:
  grader grade tikkupeli submissions.zip --out results
  grader grade tikkupeli submissions.zip --out results --gradebook worksheet.csv
  grader grade ./lab3 class/ --out shard-2 --shard 2/8

Run the same command again to go on after an interruption, or to regrade what has changed.";

/// The arguments of `grader grade`.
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
    shard: Option<Shard>,
    /// Run everything again, or the students with these ids, although nothing has changed
    #[arg(long, value_name = "ID", num_args = 0..)]
    regrade: Option<Vec<String>>,
    /// An exercise to grade, in the download of a whole A+ course
    #[arg(long = "exercise", value_name = "ID")]
    exercises: Vec<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    running: Running,
}

/// The arguments of `grader merge`.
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
    /// Let a submission replace a newer one that was graded before
    #[arg(long)]
    allow_older: bool,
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

fn parse_shard(argument: &str) -> Result<Shard, &'static str> {
    let numbers = argument
        .split_once('/')
        .and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
    numbers
        .filter(|&(number, count)| (1..=count).contains(&number))
        .map(Shard::from)
        .ok_or("write K/N with K from 1 to N, such as 2/8")
}

impl Output {
    /// Read before anything is graded, so that a wrong sheet is known at once.
    fn sheet(&self, assignment_names: [&str; 2]) -> Result<Option<Sheet>> {
        let Some(path) = &self.gradebook else { return Ok(None) };
        let extension = path.extension().map_or("csv".into(), |ending| ending.to_string_lossy());
        let settings = SheetSettings {
            copy_name: format!("gradebook.{extension}"),
            grade_column: self.grade_column.clone(),
            id_column: self.id_column.clone(),
            assignment_names: assignment_names.map(str::to_owned).into(),
        };
        let copy = self.out.join(&settings.copy_name);
        let sheet = Sheet::open(path, settings)?;
        if path.canonicalize().ok() == copy.canonicalize().ok() {
            return Err(bad_file(
                path,
                "the filled-in copy goes there. Name the sheet as you downloaded it",
            ));
        }
        Ok(Some(sheet))
    }

    fn report(&self, published: &Published) -> Result<Exit> {
        let render = |format| match format {
            ClassFormat::Text => Ok(summary::summary(published, &self.out)),
            ClassFormat::Json => report::json(&published.results),
        };
        print(&render(self.format)?)?;
        for (format, path) in &self.reports {
            files::replace(path, report::text::plain(&render(*format)?))?;
        }
        Ok(match published.attention {
            Attention::None => Exit::Success,
            Attention::Person => Exit::FellShort,
            Attention::OurFault => Exit::Fault,
        })
    }
}

impl Grade {
    fn download(&self, assignment: &Assignment) -> Result<Download> {
        let staff_files =
            [Some(&self.output.out), self.output.gradebook.as_ref(), assignment.folder.as_ref()];
        let staff_files: Vec<PathBuf> =
            staff_files.into_iter().flatten().filter_map(|path| path.canonicalize().ok()).collect();
        if self.submissions.canonicalize().is_ok_and(|folder| staff_files.contains(&folder)) {
            return Err(bad_file(
                &self.submissions,
                "the submissions need a folder of their own, apart from the results and the assignment",
            ));
        }
        let leave_out: Vec<&Path> = staff_files.iter().map(PathBuf::as_path).collect();
        let wanted = assignment.file.as_deref();
        download::open(&self.submissions, wanted, &leave_out, &self.exercises)
    }

    /// The ids after `--regrade`, each of which must be in the download.
    fn named_students(&self, download: &Download) -> Result<Vec<String>> {
        let ids = || download.hand_ins.iter().map(|hand_in| hand_in.who.id.as_str());
        let named: Vec<String> =
            self.regrade.iter().flatten().map(|id| decode::name(id.as_bytes())).collect();
        match named.iter().find(|named| ids().all(|id| id != *named)) {
            None => Ok(named),
            Some(unknown) => Err(bad_file(
                &self.submissions,
                format!("it has no student {unknown} to regrade. {}", suggest(unknown, ids())),
            )),
        }
    }

    pub(super) fn run(&self) -> Result<Exit> {
        interrupt::catch()?;
        let assignment = Assignment::open_for(&self.assignment, Audience::Students)?;
        super::warn(&assignment.warnings);
        let lang = self.running.lang(Some(&assignment));
        let sheet = self.output.sheet([&assignment.name, assignment.title(lang)])?;
        let download = self.download(&assignment)?;
        let named = self.named_students(&download)?;
        let regrade = match &self.regrade {
            None => Regrade::Nobody,
            Some(_) if named.is_empty() => Regrade::Everyone,
            Some(_) => Regrade::Only(&named),
        };

        let store = Store::open_for_run(&self.output.out)?;
        let mut hidden = vec![self.submissions.clone(), store.folder.clone()];
        hidden.extend(self.output.gradebook.clone());
        let builder = self.running.builder(assignment, hidden)?;
        let isolation = builder.runner.isolation;
        if isolation == Isolation::None && !self.running.no_sandbox {
            let advice = "`grader doctor` says why. To run the submissions with your own rights, add --no-sandbox";
            return Err(Error::fault(
                "no-sandbox",
                format!("this machine offers no sandbox, so nothing was graded. {advice}"),
            ));
        }
        let grader = Grader::new(builder, lang, self.running.jobs())?;
        note(&format!(
            "Found {} ({} layout). Sandbox: {}.",
            count(download.hand_ins.len(), "submission"),
            download.system,
            isolation
        ));
        let class = Class {
            grader: &grader,
            command: &self.command,
            shard: self.shard,
            regrade,
            allow_older: self.output.allow_older,
            share: None,
        };
        set_up::check_solutions(&grader)?;
        let mut run = class.begin(&store, &download.hand_ins)?;
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} students, {eta} left")
            .doing("draw a progress bar")?;
        let bar = ProgressBar::new(0).with_style(style);
        let graded = class.grade(&mut run, &download.hand_ins, &|done, all| {
            bar.set_length(all as u64);
            bar.set_position(done as u64);
        });
        bar.finish_and_clear();
        let activity = graded.inspect_err(|_| {
            note("What was graded is saved. The same command goes on from there.")
        })?;
        note(&format!(
            "Ran {} for {}.",
            count(activity.cases_run.into_inner(), "case"),
            count(activity.graded.into_inner(), "submission")
        ));
        let exit = self.output.report(&run.finish(sheet)?)?;
        Ok(if activity.author_mistake.into_inner() { Exit::BadRequest } else { exit })
    }
}

impl Merge {
    pub(super) fn run(&self) -> Result<Exit> {
        interrupt::catch()?;
        let shards = Shards::open(&self.shards, &self.output.out)?;
        let sheet = self.output.sheet([&shards.info.assignment, &shards.info.title])?;
        let store = Store::open_for_run(&self.output.out)?;
        self.output.report(&shards.merge_into(&store, self.output.allow_older)?.finish(sheet)?)
    }
}

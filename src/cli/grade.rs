//! `grader grade` and `grader merge`: a class.

mod round;

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};

use super::options::Running;
use super::{Exit, note, print};
use crate::assignment::Assignment;
use crate::class::download::{self, Download};
use crate::class::grading::{Class, Regrade, RunSummary};
use crate::class::merge::Shards;
use crate::class::publish::{Attention, Published};
use crate::class::sheet::{Sheet, SheetSettings, lists};
use crate::class::store::{Shard, Store};
use crate::class::{set_up, summary};
use crate::course::Course;
use crate::error::{Doing, Error, Result, bad_file};
use crate::pipeline::Grader;
use crate::run::Isolation;
use crate::text::{count, decode, suggest};
use crate::{files, interrupt, report};

const EXAMPLES: &str = "\
Examples:
  grader grade tikkupeli submissions.zip --out results
  grader grade tikkupeli submissions.zip --out results --gradebook worksheet.csv
  grader grade ./course week1.zip --round week1 --out results
  grader grade ./lab3 class/ --out shard-2 --shard 2/8

Run the same command again to go on after an interruption, or to regrade what has changed.";

/// The arguments of `grader grade`.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Grade {
    /// A bundled assignment (tikkupeli, minesweeper, bidding), or the folder of an assignment or a course
    assignment: String,
    /// A course system's download, or a folder with a file or folder for each student
    submissions: PathBuf,
    /// How to start each submission. {file} stands for the program that was found
    #[arg(last = true)]
    command: Vec<String>,
    /// For a course: the round that the download is of
    #[arg(long, value_name = "NAME")]
    round: Option<String>,
    /// For a course: when each student handed in, as a table headed id,time
    #[arg(long, value_name = "FILE")]
    times: Option<PathBuf>,
    /// Who work together, as Canvas's export of groups or a table headed id,group
    #[arg(long, value_name = "FILE")]
    groups: Option<PathBuf>,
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
    /// What results.json holds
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
    /// Read before anything is graded, so that a wrong sheet is known at once. The filled-in copy
    /// goes in `folder`.
    fn sheet(&self, assignment_names: &[&str], folder: &Path) -> Result<Option<Sheet>> {
        let Some(path) = &self.gradebook else { return Ok(None) };
        let extension = path.extension().map_or("csv".into(), |ending| ending.to_string_lossy());
        let settings = SheetSettings {
            copy_name: format!("gradebook.{extension}"),
            grade_column: self.grade_column.clone(),
            id_column: self.id_column.clone(),
            assignment_names: assignment_names.iter().map(|&name| name.to_owned()).collect(),
        };
        let copy = folder.join(&settings.copy_name);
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
        Ok(exit_for(published.attention))
    }
}

fn exit_for(attention: Attention) -> Exit {
    match attention {
        Attention::None => Exit::Success,
        Attention::Person => Exit::FellShort,
        Attention::OurFault => Exit::Fault,
    }
}

/// Draws a bar while `grade` runs, which tells how many students are done, of how many.
fn showing_progress(
    grade: impl FnOnce(&(dyn Fn(usize, usize) + Sync)) -> Result<RunSummary>,
) -> Result<RunSummary> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} students, {eta} left")
        .doing("draw a progress bar")?;
    let bar = ProgressBar::new(0).with_style(style);
    let graded = grade(&|done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    graded.inspect_err(|_| note("What was graded is saved. The same command goes on from there."))
}

/// Says how much was run, and returns whether an assignment's own program failed.
fn tell_activity(activity: RunSummary) -> bool {
    note(&format!(
        "Ran {} for {}.",
        count(activity.cases_run.into_inner(), "case"),
        count(activity.graded.into_inner(), "submission")
    ));
    activity.author_mistake.into_inner()
}

impl Grade {
    /// `wanted` are the files that students hand in, and `own` the staff's files beside the options'.
    fn download(&self, wanted: &[&str], own: &[PathBuf]) -> Result<Download> {
        let named = [&self.output.gradebook, &self.times, &self.groups].into_iter().flatten();
        let staff_files = named.chain(own).chain([&self.output.out]);
        let staff_files: Vec<PathBuf> =
            staff_files.filter_map(|path| path.canonicalize().ok()).collect();
        if self.submissions.canonicalize().is_ok_and(|folder| staff_files.contains(&folder)) {
            return Err(bad_file(
                &self.submissions,
                "the submissions need a folder of their own, apart from the results and the assignment",
            ));
        }
        let leave_out: Vec<&Path> = staff_files.iter().map(PathBuf::as_path).collect();
        let mut download =
            download::open(&self.submissions, wanted.iter().copied(), &leave_out, &self.exercises)?;
        if let Some(groups) = &self.groups {
            download.join_groups(&lists::groups(groups)?);
        }
        Ok(download)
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

    /// The grader of `assignment`, whose programs can read neither `hidden` nor the class's files.
    fn grader(&self, assignment: Assignment, mut hidden: Vec<PathBuf>) -> Result<Grader> {
        let lists = [&self.output.gradebook, &self.times, &self.groups].into_iter().flatten();
        hidden.extend(lists.chain([&self.submissions]).cloned());
        let lang = self.running.lang(Some(&assignment));
        let builder = self.running.builder(assignment, hidden)?;
        if builder.runner.isolation == Isolation::None && !self.running.no_sandbox {
            let advice = "`grader doctor` says why. To run the submissions with your own rights, add --no-sandbox";
            return Err(Error::fault(
                "no-sandbox",
                format!("this machine offers no sandbox, so nothing was graded. {advice}"),
            ));
        }
        Grader::new(builder, lang, self.running.jobs())
    }

    fn tell_found(&self, download: &Download, grader: &Grader) {
        let found = count(download.hand_ins.len(), "submission");
        note(&format!(
            "Found {found} ({} layout). Sandbox: {}.",
            download.system, grader.builder.runner.isolation
        ));
    }

    /// `named` are the ids after `--regrade`.
    fn class<'a>(&'a self, grader: &'a Grader, named: &'a [String]) -> Class<'a> {
        let regrade = match &self.regrade {
            None => Regrade::Nobody,
            Some(_) if named.is_empty() => Regrade::Everyone,
            Some(_) => Regrade::Only(named),
        };
        let allow_older = self.output.allow_older;
        Class {
            grader,
            command: &self.command,
            shard: self.shard,
            regrade,
            allow_older,
            share: None,
        }
    }

    pub(super) fn run(&self) -> Result<Exit> {
        interrupt::catch()?;
        if let Some(course) = Course::open_with(&self.assignment, self.round.as_slice())? {
            return self.run_round(&course);
        }
        let assignment = Assignment::open(&self.assignment)?;
        if self.times.is_some() {
            let advice = "Name the folder that has course.toml, or leave it out";
            return Err(Error::Usage(format!(
                "--times is for a course, which has deadlines. {advice}"
            )));
        }
        super::warn(&assignment.warnings);
        let names = [&assignment.name, assignment.title(self.running.lang(Some(&assignment)))];
        let mut sheet = self.output.sheet(&names, &self.output.out)?;
        let mut download =
            self.download(assignment.file.as_deref().as_slice(), assignment.folder.as_slice())?;
        download.add_times(sheet.as_mut(), &[]);
        let named = self.named_students(&download)?;

        let store = Store::open_for_run(&self.output.out)?;
        let grader = self.grader(assignment, vec![store.folder.clone()])?;
        self.tell_found(&download, &grader);
        set_up::check_solutions(&grader)?;
        let class = self.class(&grader, &named);
        let mut run = class.begin(&store, &download.hand_ins)?;
        let has_mistake = tell_activity(showing_progress(|progress| {
            class.grade(&mut run, &download.hand_ins, progress)
        })?);
        let exit = self.output.report(&run.finish(sheet)?)?;
        Ok(if has_mistake { Exit::BadRequest } else { exit })
    }
}

impl Merge {
    pub(super) fn run(&self) -> Result<Exit> {
        interrupt::catch()?;
        let shards = Shards::open(&self.shards, &self.output.out)?;
        let sheet =
            self.output.sheet(&[&shards.info.assignment, &shards.info.title], &self.output.out)?;
        let store = Store::open_for_run(&self.output.out)?;
        self.output.report(&shards.merge_into(&store, self.output.allow_older)?.finish(sheet)?)
    }
}

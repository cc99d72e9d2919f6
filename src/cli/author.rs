//! `grader new`, `record`, `import` and `generate`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::options::Running;
use super::{Exit, note, print};
use crate::assignment::{Assignment, bundled_names};
use crate::author::import::Markers;
use crate::author::{self, Progress, against, generate, import, record};
use crate::build::Builder;
use crate::class::download;
use crate::error::{Error, Result, bad_file};
use crate::pipeline::Grader;
use crate::run::Isolation;
use crate::text::{count, decode, shell_word, visible};

/// An assignment that may have no cases yet. Nobody waits for its reference's pauses.
fn open(argument: &str, running: &Running) -> Result<Builder> {
    let mut assignment = Assignment::open_unfinished(argument)?;
    author::own_folder(&assignment)?;
    assignment.skip_sleep = true;
    running.builder(assignment, Vec::new())
}

/// Writes an assignment's cases, and returns the account of it.
fn write_cases(argument: &str, running: &Running) -> Result<String> {
    let builder = open(argument, running)?;
    let lang = running.lang(Some(&builder.assignment));
    let grader = Grader::new(builder, lang, running.jobs())?;
    let account = generate::generate(&grader, &Progress::new())?;
    let stored = generate::messages::write(&grader)?;
    Ok(stored.map_or(account.clone(), |line| format!("{}\n{line}\n", account.trim_end())))
}

/// The arguments of `grader new`.
#[derive(Args)]
#[command(after_help = "Example:\n  grader new my-exercise")]
pub struct New {
    /// The folder to make
    folder: String,
}

impl New {
    pub(super) fn run(&self) -> Result<Exit> {
        author::write_new_folder(self.folder.as_ref(), &author::skeleton())?;
        let folder = if bundled_names().any(|name| name == self.folder) {
            format!("./{}", self.folder)
        } else {
            self.folder.clone()
        };
        write_cases(&folder, &Running::default())?;
        let folder = shell_word(&folder);
        let next = format!("  grader generate {folder}\n  grader verify {folder}\n");
        print(&format!(
            "Made a small working assignment in {folder}. Put your solution in its reference.py and your prompts in its\nassignment.toml, then run:\n{next}"
        ))?;
        Ok(Exit::Success)
    }
}

/// The arguments of `grader record`.
#[derive(Args)]
#[command(
    after_help = "Examples:\n  grader record my-exercise examples/first\n  grader record my-exercise options/loud -- --loud"
)]
pub struct Record {
    /// The assignment's folder
    assignment: String,
    /// The new case, as GROUP/NAME
    name: String,
    /// The arguments to start the reference with, which the case keeps
    #[arg(last = true)]
    args: Vec<String>,
}

impl Record {
    pub(super) fn run(&self) -> Result<Exit> {
        let builder = open(&self.assignment, &Running::default())?;
        let end_of_input = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        note(&format!(
            "Recording. Play to the end, or press {end_of_input} to stop the case at a prompt."
        ));
        for path in record::record(&builder, &self.name, &self.args)? {
            note(&format!("Saved {}.", path.display()));
        }
        Ok(Exit::Success)
    }
}

/// The arguments of `grader import`.
#[derive(Args)]
#[command(
    after_help = "Example:\n  grader import my-exercise runs.txt --start '[run starts]' --end '[run ends]'"
)]
pub struct Import {
    /// The assignment's folder
    assignment: String,
    /// A text file with the pasted runs
    file: PathBuf,
    /// The text before each run [default: a run starts with the reference's first words]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    start: Option<String>,
    /// The text after each run [default: a run ends where the reference does]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    end: Option<String>,
    /// The group for the new cases
    #[arg(long, default_value = "examples")]
    group: String,
}

impl Import {
    pub(super) fn run(&self) -> Result<Exit> {
        crate::interrupt::catch()?;
        let builder = open(&self.assignment, &Running::default())?;
        let text =
            decode::clean(&std::fs::read(&self.file).map_err(|cause| bad_file(&self.file, cause))?);
        let markers = Markers { start: self.start.as_deref(), end: self.end.as_deref() };
        let cases =
            import::import(&builder, &text, markers, &self.group).map_err(|error| match error {
                Error::Usage(cause) => bad_file(&self.file, cause),
                other => other,
            })?;
        for (name, inputs) in cases {
            print(&format!("Wrote {name}.transcript, with the inputs {inputs:?}\n"))?;
        }
        Ok(Exit::Success)
    }
}

/// The arguments of `grader generate`.
#[derive(Args)]
#[command(
    after_help = "Examples:\n  grader generate my-exercise\n  grader generate my-exercise --against submissions.zip\n  grader generate my-exercise --against submissions.zip --take"
)]
pub struct Generate {
    /// The assignment's folder
    assignment: String,
    /// Look for inputs on which programs that pass the suite differ from the reference
    #[arg(long, value_name = "SUBMISSIONS")]
    against: Option<PathBuf>,
    /// The exercise to read, where the download holds several
    #[arg(long, value_name = "NAME", requires = "against")]
    exercise: Option<String>,
    /// Add the differences to the suite: all, or those that are named
    #[arg(long, value_name = "CASE", num_args = 0.., requires = "against")]
    take: Option<Vec<String>>,
    /// How long to look, at the most
    #[arg(long, value_name = "N", default_value_t = 300, requires = "against", value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// Another number tries other inputs
    #[arg(long, value_name = "N", default_value_t = 1, requires = "against")]
    seed: u64,
    #[command(flatten)]
    running: Running,
}

impl Generate {
    pub(super) fn run(&self) -> Result<Exit> {
        crate::interrupt::catch()?;
        let account = match &self.against {
            None => write_cases(&self.assignment, &self.running)?,
            Some(submissions) => self.learn_from(submissions)?,
        };
        print(&visible::lines(&account))?;
        Ok(Exit::Success)
    }

    fn learn_from(&self, submissions: &Path) -> Result<String> {
        let assignment = Assignment::open(&self.assignment)?;
        let folder = author::own_folder(&assignment)?.to_owned();
        let download = download::open(
            submissions,
            assignment.file.as_deref(),
            &[&folder],
            self.exercise.as_slice(),
        )?;
        let grader = self.running.grader(assignment, Vec::from_iter(submissions.canonicalize()))?;
        if grader.builder.runner.isolation == Isolation::None && !self.running.no_sandbox {
            let advice =
                "`grader doctor` says why. To run them with your own rights, add --no-sandbox";
            return Err(Error::fault(
                "no-sandbox",
                format!("this machine offers no sandbox for the submissions. {advice}"),
            ));
        }
        let bounds =
            against::Bounds { seed: self.seed, time: Duration::from_secs(self.seconds.into()) };
        let lessons = against::learn(&grader, &download.hand_ins, &bounds, &Progress::new())?;
        let account = lessons.account();
        let Some(names) = &self.take else {
            let advice = "\nNothing was written. Where the rules are on the reference's side, run this again with --take, or with --take CASE...\n";
            return Ok(if lessons.differences.is_empty() { account } else { account + advice });
        };
        let taken = lessons.take(&grader.assignment, names)?;
        Ok(format!("{account}\nAdded {} to the suite.\n", count(taken, "case")))
    }
}

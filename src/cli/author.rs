//! `grader new`, `record`, `import` and `generate`.

use std::path::PathBuf;

use clap::Args;

use super::{Exit, note, print};
use crate::assignment::{Assignment, bundled_names};
use crate::author::import::Markers;
use crate::author::{self, generate, import, record};
use crate::error::{Error, Result};
use crate::run::{Runner, Sandbox, Settings};
use crate::text::{decode, shell_word};

/// The reference is the author's own, so it needs no sandbox.
fn open(argument: &str) -> Result<(Assignment, Runner)> {
    Ok((
        Assignment::open_unfinished(argument)?,
        Runner::new(Settings { sandbox: Sandbox::Off, ..Default::default() })?,
    ))
}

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
        let (assignment, runner) = open(&folder)?;
        generate::generate(&assignment, &runner)?.write(&assignment)?;
        let folder = shell_word(&folder);
        let next = format!("  grader generate {folder}\n  grader verify {folder}\n");
        print(&format!(
            "Made a small working assignment in {folder}. Put your solution in its reference.py and your prompts in its\nassignment.toml, then run:\n{next}"
        ))?;
        Ok(Exit::Success)
    }
}

#[derive(Args)]
#[command(after_help = "Example:\n  grader record my-exercise examples/first")]
pub struct Record {
    /// The assignment's folder
    assignment: String,
    /// The new case, as GROUP/NAME
    name: String,
}

impl Record {
    pub(super) fn run(&self) -> Result<Exit> {
        let (assignment, runner) = open(&self.assignment)?;
        let end_of_input = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        note(&format!(
            "Recording. Play to the end, or press {end_of_input} to stop the case at a prompt."
        ));
        let path = record::record(&assignment, &runner, &self.name)?;
        note(&format!("Saved {}.", path.display()));
        Ok(Exit::Success)
    }
}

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
        let (assignment, runner) = open(&self.assignment)?;
        let text = decode::clean(
            &std::fs::read(&self.file).map_err(|cause| Error::bad_file(&self.file, cause))?,
        );
        let markers = Markers { start: self.start.as_deref(), end: self.end.as_deref() };
        let cases =
            import::import(&assignment, &runner, &text, markers, &self.group).map_err(|error| {
                match error {
                    Error::Usage(cause) => Error::bad_file(&self.file, cause),
                    other => other,
                }
            })?;
        cases.iter().try_for_each(|(name, inputs)| {
            print(&format!("Wrote {name}.transcript, with the inputs {inputs:?}\n"))
        })?;
        Ok(Exit::Success)
    }
}

#[derive(Args)]
#[command(after_help = "Example:\n  grader generate my-exercise")]
pub struct Generate {
    /// The assignment's folder
    assignment: String,
}

impl Generate {
    pub(super) fn run(&self) -> Result<Exit> {
        crate::interrupt::catch()?;
        let (assignment, runner) = open(&self.assignment)?;
        author::own_folder(&assignment)?;
        let generated = generate::generate(&assignment, &runner)?;
        let changes = generated.write(&assignment)?;
        print(&(generated.account + &changes))?;
        Ok(Exit::Success)
    }
}

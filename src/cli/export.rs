//! `grader export`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueEnum};

use super::options::Running;
use super::{Exit, print};
use crate::assignment::{self, Assignment};
use crate::author::{self, export};
use crate::course::{self, Course};
use crate::error::{Doing, Error, Result};
use crate::files::{Blob, Tree};
use crate::text::count;

#[derive(Clone, Copy, ValueEnum)]
enum Audience {
    /// An autograder zip, with the grader and the assignment
    Gradescope,
    /// A folder without hidden cases, the reference or solutions
    Student,
}

/// The arguments of `grader export`.
#[derive(Args)]
#[command(
    after_help = "Examples:\n  grader export gradescope ./lab3 --out autograder.zip\n  grader export student ./lab3 --out lab3-public"
)]
pub struct Export {
    kind: Audience,
    /// The folder of an assignment or a course, or a bundled assignment
    assignment: String,
    /// For a course: export only this round
    #[arg(long = "round", value_name = "NAME")]
    rounds: Vec<String>,
    /// The zip file or the folder to make
    #[arg(long, short, value_name = "PATH")]
    out: PathBuf,
    /// For Gradescope: the grader for Linux to put in the zip [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

/// The assignment at `location`, with its suites' tests listed.
fn finished(location: &str) -> Result<Arc<Assignment>> {
    let assignment = Assignment::open(location)?;
    if assignment.has_unlisted_tests() {
        return Ok(Running::default().builder(assignment, Vec::new())?.assignment);
    }
    Ok(assignment.into())
}

impl Export {
    /// Writes a course whose exercises have only what students may see.
    fn course(&self, course: &Course) -> Result<()> {
        if matches!(self.kind, Audience::Gradescope) || self.binary.is_some() {
            return Err(Error::Usage(
                "a Gradescope autograder is for one exercise. Name its folder".to_owned(),
            ));
        }
        let rounds = course.chosen_rounds(&self.rounds)?;
        let mut tree =
            Tree::from([(course::FILE.to_owned(), Blob::of(course.source_for_students(&rounds)?))]);
        let exercises = Vec::from_iter(rounds.iter().flat_map(|round| &round.exercises));
        // Students have the bundled assignments in their own grader.
        for exercise in exercises.iter().filter(|exercise| exercise.location != exercise.path) {
            let named = |error| Error::Usage(format!("{}: {error}", exercise.path));
            let files = finished(&exercise.location)?.files_for_students().map_err(named)?;
            tree.extend(
                files.into_iter().map(|(name, file)| (format!("{}/{name}", exercise.path), file)),
            );
        }
        author::write_new_folder(&self.out, &tree)?;
        let (exercises, rounds) =
            (count(exercises.len(), "exercise"), count(rounds.len(), "round"));
        print(&format!("Wrote {exercises} in {rounds} to {}.\n", self.out.display()))
    }

    pub(super) fn run(&self) -> Result<Exit> {
        if let Some(course) = Course::open_with(&self.assignment, &self.rounds)? {
            return self.course(&course).map(|()| Exit::Success);
        }
        let assignment = finished(&self.assignment)?;
        let out = self.out.display();
        print(&match (self.kind, self.binary.clone()) {
            (Audience::Gradescope, binary) => {
                export::gradescope(
                    &assignment,
                    &binary
                        .map_or_else(std::env::current_exe, Ok)
                        .doing("find the grader's own binary")?,
                    &self.out,
                )?;
                format!(
                    "Wrote {out}. Upload it under Configure Autograder, and set the autograder's points to {}.\n",
                    assignment.max_score()
                )
            }
            (Audience::Student, Some(_)) => {
                return Err(Error::Usage(
                    "--binary is for a Gradescope autograder. Leave it out".to_owned(),
                ));
            }
            (Audience::Student, None) => {
                let tree = assignment.files_for_students()?;
                author::write_new_folder(&self.out, &tree)?;
                format!(
                    "Wrote {} to {out}, and left out {}.\n",
                    count(tree.len(), "file"),
                    assignment.inventory.select(|_, role| *role != assignment::Role::Dotfile).len()
                        - tree.len()
                )
            }
        })?;
        Ok(Exit::Success)
    }
}

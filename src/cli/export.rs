//! `grader export`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::options::Running;
use super::{Exit, print};
use crate::assignment::{self, Assignment};
use crate::author::{self, export};
use crate::error::{Doing, Error, Result};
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
    /// A folder, or a bundled assignment
    assignment: String,
    /// The zip file or the folder to make
    #[arg(long, short, value_name = "PATH")]
    out: PathBuf,
    /// For Gradescope: the grader for Linux to put in the zip [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

impl Export {
    pub(super) fn run(&self) -> Result<Exit> {
        let assignment = Assignment::open_for(&self.assignment, assignment::Audience::Students)?;
        let assignment = if assignment.has_unlisted_tests() {
            Running::default().builder(assignment, Vec::new())?.assignment
        } else {
            assignment.into()
        };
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

//! The one pipeline from a program to its result, which every command calls.

mod assess;
mod calibrate;
mod case;
mod grade;
mod locate;
mod pool;
mod prepare;
pub mod samples;
mod validator;
mod written;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[cfg(any(test, fuzzing))]
pub use self::assess::{assess, price};
pub use self::case::CaseRunner;
pub use self::grade::{Grading, Order, Submission};
pub use self::pool::Jobs;
use self::pool::{Scripts, Seats};
pub use self::prepare::prepare;
use crate::assignment::Assignment;
use crate::build::{Builder, HelperRole, Program};
use crate::error::Result;
use crate::files::Tree;
use crate::judge::Judge;
pub use crate::judge::Keep;
use crate::limits::Limits;
use crate::submission::{self, Accept, Found};
use crate::text::catalogue::Lang;

/// Grades programs against one assignment. It owns all that it needs, and threads may share it.
pub struct Grader {
    /// The assignment, with its finished plan.
    pub assignment: Arc<Assignment>,
    /// What builds and starts its programs.
    pub builder: Builder,
    scripts: Scripts,
    seats: Seats,
    /// What judges the runs.
    pub judge: Judge,
    /// The language of the findings.
    pub lang: Lang,
    /// How many cases run at once.
    pub jobs: Jobs,
    /// How much of each run the results keep.
    pub keep: Keep,
    referee: Option<Program>,
    checkers: Vec<Program>,

    /// For each case, its input and its answer as files, made when they are first needed.
    files: Vec<OnceLock<Result<[PathBuf; 2]>>>,
}

impl Grader {
    /// Builds the assignment's own programs, and compiles its dialogues.
    pub fn new(builder: Builder, lang: Lang, jobs: Jobs) -> Result<Self> {
        let assignment = &*builder.assignment.clone();
        // A referee waits while the submission thinks, and that is not held against it.
        let case = assignment.limits(None);
        let limits =
            Limits { cpu: case.cpu * 2 + Limits::CASE.cpu, wall: case.wall * 2, ..Limits::TOOL };
        let referee = assignment
            .referee
            .as_ref()
            .map(|referee| builder.helper(HelperRole::Referee, referee, Some(limits)))
            .transpose()?;
        let checkers = assignment
            .checkers
            .iter()
            .map(|checker| builder.helper(HelperRole::Checker, checker, Some(Limits::TOOL)))
            .collect::<Result<_>>()?;
        let files = assignment.cases.iter().map(|_| OnceLock::new()).collect();

        Ok(Self {
            assignment: builder.assignment.clone(),
            builder,
            scripts: Scripts::of(assignment),
            seats: Seats::new(jobs),
            judge: Judge::of(assignment),
            lang,
            jobs,
            keep: Keep::Failures,
            referee,
            checkers,
            files,
        })
    }

    /// The program among a submission's files.
    pub fn find(&self, tree: &Tree, command: &[String]) -> Result<Found> {
        let accept = Accept::with_command(&self.assignment, command);
        submission::find(tree, self.assignment.file.as_deref(), &self.assignment.languages, accept)
    }

    /// `found`, the program in the file `path`, with the modules that it imports from beside it.
    pub fn with_imports(&self, found: Found, path: &Path) -> Result<Found> {
        let assignment = &self.assignment;
        submission::with_imports(found, path, &assignment.languages, assignment.folder.as_deref())
    }
}

//! The one pipeline from a program to its result, which every command calls.

mod assess;
mod calibrate;
mod case;
mod locate;
mod pool;
pub mod samples;
mod validator;
mod written;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use self::assess::Assessor;
pub use self::calibrate::derive_time_limit;
pub use self::case::CaseRunner;
pub use self::pool::{Jobs, Work};
use crate::assignment::{Assignment, Selection, bundled_names};
use crate::build::{self, Builder, Built, HelperRole, Program};
use crate::compare::Dialogue;
pub use crate::compare::Keep;
use crate::compare::messages::Messages;
use crate::error::Result;
use crate::files::Tree;
use crate::limits::Limits;
use crate::result::outcome::{Cause, Failure, Outcome};
use crate::result::{Chosen, Graded};
use crate::run::{Runner, Settings};
use crate::score::Rubric;
use crate::score::cutoff::Cutoff;
use crate::submission::{self, Accept, Found};
use crate::text::catalogue::Lang;

/// A runner whose sandbox hides the assignment, our own programs and `settings.hidden`.
pub fn runner_for(assignment: &Assignment, mut settings: Settings) -> Result<Runner> {
    settings.hidden.extend(assignment.secret_paths().into_iter().chain(build::cache::location()));
    settings.hidden_programs = bundled_names().chain(["grader"]).map(str::to_owned).collect();
    Runner::new(settings)
}

/// Grades programs against one assignment.
pub struct Grader<'a> {
    pub assignment: &'a Assignment,
    pub builder: Builder<'a>,
    pub messages: Messages,
    pub rubric: Rubric,
    pub lang: Lang,
    pub jobs: Jobs,
    pub keep: Keep,
    referee: Option<Program>,
    checkers: Vec<Program>,
    /// For each case, if it is a dialogue.
    dialogues: Vec<Option<Dialogue>>,
    /// For each case, its input and its answer as files, made when they are first needed.
    files: Vec<OnceLock<Result<[PathBuf; 2]>>>,
}

impl<'a> Grader<'a> {
    /// Builds the assignment's own programs, and compiles its dialogues.
    pub fn new(
        assignment: &'a Assignment,
        runner: &'a Runner,
        lang: Lang,
        jobs: Jobs,
    ) -> Result<Self> {
        let builder = Builder::new(assignment, runner);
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
        let messages = Messages::of(assignment);
        let dialogues = assignment.cases.iter().map(|case| Dialogue::of(case, &messages)).collect();
        let files = assignment.cases.iter().map(|_| OnceLock::new()).collect();

        Ok(Self {
            assignment,
            builder,
            rubric: Rubric::of(assignment, &messages),
            messages,
            lang,
            jobs,
            keep: Keep::Failures,
            referee,
            checkers,
            dialogues,
            files,
        })
    }

    /// The program among a submission's files.
    pub fn find(&self, tree: &Tree, command: &[String]) -> Result<Found> {
        let accept = if command.is_empty() { Accept::KnownLanguages } else { Accept::AnyFile };
        submission::find(tree, self.assignment.file.as_deref(), &self.assignment.languages, accept)
    }

    /// `found`, the program in the file `path`, with the modules that it imports from beside it.
    pub fn with_imports(&self, found: Found, path: &Path) -> Result<Found> {
        let assignment = self.assignment;
        submission::with_imports(found, path, &assignment.languages, assignment.folder.as_deref())
    }

    /// Builds a submission. `known` has the outcomes of the cases that need not run again.
    pub fn work(
        &self,
        found: &Found,
        command: &[String],
        known: Vec<Option<Outcome>>,
    ) -> Result<Work> {
        if known.len() == self.assignment.cases.len() && known.iter().all(Option::is_some) {
            return Ok(Work::Done(known.into_iter().flatten().collect()));
        }
        Ok(match self.builder.build(found, command)? {
            Built::Program(program) => Work::Run(program, known),
            Built::Failed(complaint) => {
                self.builder.prove(found.language.as_deref())?;
                let outcome = Outcome::of(Some(Failure {
                    location: complaint.location,
                    ..Failure::new(Cause::BuildFailed(complaint.text))
                }));
                Work::Done(vec![outcome; self.assignment.cases.len()])
            }
        })
    }

    /// The result of a submission that is not judged yet.
    pub fn blank(&self, found: Option<&Found>) -> Graded {
        let program = found.map(|found| Chosen {
            file: found.path.clone(),
            language: found.language.clone(),
            why: found.why.to_owned(),
        });
        let notes = found.map(|found| self.builder.notes_on_replaced(found, self.lang));
        Graded {
            program,
            notes: notes.unwrap_or_default(),
            ..Graded::blank(self.assignment, self.lang, self.builder.runner.isolation)
        }
    }

    /// For `work`: the cases that are not chosen count as done, and `score_selection` drops them.
    pub fn left_out(&self, selection: &Selection) -> Vec<Option<Outcome>> {
        let indexes = 0..self.assignment.cases.len();
        indexes.map(|index| (!selection.has(index)).then(Outcome::default)).collect()
    }

    /// Fills in `blank`. `outcomes` has one for each of the assignment's cases.
    pub fn score(&self, outcomes: &[Outcome], blank: Graded) -> Graded {
        self.score_selection(&Selection::all(self.assignment), outcomes, blank)
    }

    /// The same for the chosen cases alone.
    pub fn score_selection(
        &self,
        selection: &Selection,
        outcomes: &[Outcome],
        blank: Graded,
    ) -> Graded {
        Assessor { assignment: self.assignment, messages: &self.messages, rubric: &self.rubric }
            .assess(selection, outcomes, blank)
    }

    /// For a program of which no case has run yet.
    pub fn cutoff(&self) -> Cutoff<'_> {
        Cutoff::new(self.assignment, &self.messages, &self.rubric)
    }

    /// Grades a stranger's files.
    pub fn grade(&self, found: &Found, command: &[String]) -> Result<Graded> {
        Ok(self
            .score(&self.run_one(self.work(found, command, Vec::new())?)?, self.blank(Some(found))))
    }

    /// For the user's own command, or the reference.
    pub fn blank_for_trusted(&self, program: &Program) -> Graded {
        let named = program.sources.keys().next().filter(|_| program.sources.len() == 1).cloned();
        let chosen = named.map(|file| Chosen {
            file,
            language: program.language.clone(),
            why: "the command names it".to_owned(),
        });
        Graded { program: chosen, isolation: crate::run::Isolation::None, ..self.blank(None) }
    }

    /// Grades the user's or the author's own program.
    pub fn grade_trusted(&self, program: Program) -> Result<Graded> {
        let blank = self.blank_for_trusted(&program);
        Ok(self.score(&self.run_one(Work::Run(Box::new(program), Vec::new()))?, blank))
    }
}

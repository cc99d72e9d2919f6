//! The one call that grades one submission: build, run, judge, score, explain and locate.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicUsize;

use super::Grader;
use super::assess::{assess, price};
use crate::assignment::Selection;
use crate::build::{Built, Program};
use crate::error::{Error, Result};
use crate::files::ReadBlob;
use crate::interrupt::Cancel;
use crate::judge::Recorded;
use crate::language;
use crate::result::outcome::{Cause, Failure, Outcome};
use crate::result::{Chosen, Graded};
use crate::run::Isolation;
use crate::score::Evidence;
use crate::submission::Found;

/// Of a submission's sources, this much is kept for its page and for the export.
const KEPT_SOURCE: u64 = 1 << 20;

/// What is graded.
pub enum Submission {
    /// A stranger's files, and the command that starts them if their language's does not.
    Files { found: Found, command: Vec<String> },
    /// The user's or the author's own program.
    Trusted(Box<Program>),
}

/// How one submission is to be graded. By default, every case is run.
#[derive(Default)]
pub struct Order<'a> {
    /// The cases to run and score, if not all.
    pub selection: Option<Selection>,
    /// For each case, what an earlier run of the same program gave, if it need not run again.
    pub known: Vec<Option<Recorded>>,
    /// Findings are given the lines of the program that caused them.
    pub locates: bool,
    /// Stops this submission's grading, and no other's.
    pub cancel: Cancel,
    /// Counts the cases that have been run.
    pub done: Option<&'a AtomicUsize>,
}

/// What grading a submission gave.
pub struct Grading {
    /// The result. After an `error` it has no score, and says why.
    pub result: Graded,
    /// For each chosen case, what its run gave. A later [`Order`] can take them as known.
    pub recorded: Vec<Option<Recorded>>,
    /// What the score was made from. Staff's decisions are scored with it too.
    pub evidence: Option<Evidence>,
    /// Why there is no score.
    pub error: Option<Error>,
}

impl Submission {
    /// Files that their language's own commands build and start.
    pub fn found(found: Found) -> Self {
        Self::Files { found, command: Vec::new() }
    }

    /// The user's or the author's own `program`.
    pub fn trusted(program: Program) -> Self {
        Self::Trusted(Box::new(program))
    }
}

/// A bug of ours costs one submission its result, not the class.
pub(super) fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Error::fault("bug", "the grader has a bug. Please report it, with the message above"))
    })
}

impl Grader {
    /// Grades `submission`. Any number of threads may each grade one at the same time.
    pub fn grade(&self, submission: &Submission, order: Order) -> Grading {
        let blank = self.blank(Some(submission));
        let cancel = order.cancel.clone();
        match cancel.within(|| guarded(|| self.fill_in(blank.clone(), submission, order))) {
            Ok(grading) => grading,
            Err(error) => Grading {
                result: blank.failed(&error),
                recorded: Vec::new(),
                evidence: None,
                error: Some(error),
            },
        }
    }

    /// The result of `submission` on every case, for a caller that needs no more.
    pub fn result(&self, submission: Submission) -> Result<Graded> {
        let Grading { result, error, .. } = self.grade(&submission, Order::default());
        error.map_or(Ok(result), Err)
    }

    /// The result of a submission that is not judged yet.
    pub fn blank(&self, submission: Option<&Submission>) -> Graded {
        let mut blank = Graded::blank(&self.assignment, self.lang, self.builder.runner.isolation);
        match submission {
            None => {}
            Some(Submission::Files { found, .. }) => {
                let (file, language) = (found.path.clone(), found.language.clone());
                blank.program = Some(Chosen { file, language, why: found.why.to_owned() });
                blank.notes = self.builder.notes_on_replaced(found, self.lang);
            }
            Some(Submission::Trusted(program)) => {
                let named = program.sources.keys().next().filter(|_| program.sources.len() == 1);
                blank.isolation = Isolation::None;
                blank.program = named.map(|file| Chosen {
                    file: file.clone(),
                    language: program.language.clone(),
                    why: "the command names it".to_owned(),
                });
            }
        }
        blank
    }

    /// The names and texts of a program's sources: the main file first, and then as many of the others as fit.
    pub fn sources(&self, found: &Found) -> Result<Vec<(String, String)>> {
        let languages = &self.assignment.languages;
        let main = found.files.get_key_value(&found.main);
        let others = found.files.iter().filter(|(name, _)| **name != found.main);
        let mut room = KEPT_SOURCE;
        let mut sources = Vec::new();
        for (name, blob) in main.into_iter().chain(others) {
            if languages.of_file(name).is_some() && blob.size() <= room {
                room -= blob.size();
                sources.push((name.clone(), blob.text()?));
            }
        }
        Ok(sources)
    }

    fn fill_in(&self, blank: Graded, submission: &Submission, mut order: Order) -> Result<Grading> {
        crate::interrupt::check()?;
        let selection = order.selection.take().unwrap_or_else(|| Selection::all(&self.assignment));
        order.known.resize(self.assignment.cases.len(), None);
        let built = match submission {
            Submission::Files { found, command } => self.builder.build(found, command)?,
            Submission::Trusted(program) => Built::Program(program.clone()),
        };
        let recorded = match &built {
            Built::Program(program) => self.run_cases(program, &selection, &mut order)?,
            Built::Failed(complaint) => {
                let language = blank.program.as_ref().and_then(|file| file.language.as_deref());
                self.builder.prove(language)?;
                let outcome = Outcome::of(Some(Failure {
                    location: complaint.location.clone(),
                    ..Failure::new(Cause::BuildFailed(complaint.text.clone()))
                }));
                let cases = 0..self.assignment.cases.len();
                cases
                    .map(|case| selection.has(case).then(|| Recorded::Settled(outcome.clone())))
                    .collect()
            }
        };
        let program = if let Built::Program(program) = &built { Some(&**program) } else { None };
        let literals = program.and_then(|program| literals_for(program, &recorded));
        let mut result = blank;
        let evidence =
            assess(&self.assignment, &self.judge, &recorded, literals.as_deref(), &mut result);
        if let Some(program) = program.filter(|_| order.locates) {
            self.locate(&mut result, program)?;
        }
        price(&mut result, &evidence);
        Ok(Grading { result, recorded, evidence: Some(evidence), error: None })
    }
}

/// The string literals of `program`, if some of its runs need them to be understood.
pub(super) fn literals_for(
    program: &Program,
    recorded: &[Option<Recorded>],
) -> Option<Vec<String>> {
    recorded.iter().flatten().find(|run| matches!(run, Recorded::Dialogue(_)))?;
    language::support(program.language.as_deref()).literals(&program.sources)
}

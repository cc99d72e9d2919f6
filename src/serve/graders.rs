//! Grades one upload. Each check has a grader to itself, which is then kept warm for the next.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::exercises::Edition;
use crate::assignment::Assignment;
use crate::build::Builder;
use crate::class::set_up::missing_library;
use crate::class::store::Details;
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::interrupt::{self, Cancel};
use crate::pipeline::{Grader, Jobs, Order, Submission};
use crate::run::{Isolation, Runner};
use crate::submission::archive::{self, Entry};
use crate::text::catalogue::Lang;

/// What an upload is graded against.
#[derive(Clone)]
pub struct Yardstick {
    /// The exercise, which keeps the assignment's files in place.
    pub edition: Arc<Edition>,
    /// The edition's whole assignment, or its students' copy.
    pub assignment: Arc<Assignment>,
    /// What no program may read.
    pub secrets: Vec<PathBuf>,
    /// The language of the findings.
    pub lang: Lang,
}

/// The graders that no check is using, the longest unused first.
pub struct IdleGraders {
    idle: Mutex<Vec<(Grader, Yardstick)>>,
    /// A grader may keep a compiler running, so only this many are kept.
    most: usize,
}

impl Yardstick {
    fn new_grader(&self) -> Result<Grader> {
        let mut settings = self.edition.running.clone();
        settings.hidden.extend(self.secrets.iter().cloned());
        let runner = Runner::new(settings)?;
        if runner.isolation == Isolation::None {
            return Err(Error::fault(
                "no-sandbox",
                "the sandbox no longer works. Run `grader doctor`",
            ));
        }
        let builder =
            Builder::new(self.assignment.clone(), Arc::new(runner)).with_passing_builds()?;
        // The queue shares the cores among the checks.
        let jobs = Jobs { flexible: true, ..Jobs::new(Some(NonZeroUsize::MIN)) };
        Grader::new(builder, self.lang, jobs)
    }
}

fn grade_with(grader: &Grader, files: &[(String, Vec<u8>)], cancel: Cancel) -> Result<Details> {
    let entry = |(name, bytes): &(String, Vec<u8>)| Entry::of(name.clone(), Blob::of(&bytes[..]));
    let tree = archive::unpack(&Vec::from_iter(files.iter().map(entry)))?;
    let found = grader.find(&tree, &[])?;
    let sources = grader.sources(&found)?;
    let order = Order { locates: true, cancel, ..Order::default() };
    let grading = grader.grade(&Submission::found(found), order);
    match grading.error.or_else(|| missing_library(&grading.recorded)) {
        Some(error) => Err(error),
        None => Ok(Details { result: grading.result.for_student(), sources }),
    }
}

impl IdleGraders {
    /// With none yet, and room for `most`.
    pub fn new(most: usize) -> Self {
        Self { idle: Mutex::default(), most }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(Grader, Yardstick)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self, wanted: &Yardstick) -> Option<Grader> {
        let mut idle = self.idle();
        let place = idle.iter().rposition(|(_, own)| {
            Arc::ptr_eq(&own.assignment, &wanted.assignment) && own.secrets == wanted.secrets
        })?;
        Some(idle.remove(place).0)
    }

    /// The result that a student may see of `files`, and their sources. Nothing of them is kept.
    pub fn grade(
        &self,
        yardstick: &Yardstick,
        files: &[(String, Vec<u8>)],
        cancel: Cancel,
    ) -> Result<Details> {
        let mut grader = self.take(yardstick).map_or_else(|| yardstick.new_grader(), Ok)?;
        grader.lang = yardstick.lang;
        let graded = grade_with(&grader, files, cancel.clone());
        // A grader remembers how its set-up went, so one that was stopped or failed is not used again.
        cancel.within(interrupt::check)?;
        if matches!(graded, Ok(_) | Err(Error::Review { .. } | Error::Missing(_))) {
            grader.builder.forget_passing_builds()?;
            let mut idle = self.idle();
            idle.push((grader, yardstick.clone()));
            let oldest = (idle.len() > self.most).then(|| idle.remove(0));
            drop((idle, oldest));
        }
        graded
    }
}

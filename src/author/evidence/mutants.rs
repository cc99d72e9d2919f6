//! Small faults in the reference, and which of them some cases let through.

use std::time::Duration;

use super::source::ReferenceSource;
use crate::author::progress::Progress;
use crate::author::trials::{Strictness, first_failure, in_parallel};
use crate::build::{Built, Program};
use crate::error::Result;
use crate::files::Blob;
use crate::language::mutant::Mutant;
use crate::limits::Limits;
use crate::pipeline::{CaseRunner, Grader, Jobs};
use crate::random::Random;
use crate::text::shorten;

/// Many mutants loop for ever. One is stopped at this many times the reference's slowest case.
const SLOWNESS: u32 = 10;
const LEAST_TIME: Duration = Duration::from_millis(200);

/// A mutant that no case has caught so far.
pub struct Survivor {
    pub mutant: Mutant,
    pub program: Program,
}

/// What became of the mutants.
pub enum Mutation {
    Done {
        made: usize,
        survivors: Vec<Survivor>,
    },
    /// None can be made in the reference's language.
    Unsupported,
    /// The mutants could not be tried, for this reason.
    Failed(String),
}

impl Survivor {
    /// Where the fault is, and how its line then reads.
    pub fn describe(&self) -> String {
        let Mutant { file, line, changed, .. } = &self.mutant;
        format!("{file}, line {line} as: {}", shorten(changed, 90))
    }
}

/// Makes the mutants, and keeps those that `pass`. A mutant runs in the sandbox, as a submission
/// does: nobody has read it. `slowest` times the reference as a submission, unless it fails.
pub fn survivors(
    grader: &Grader,
    source: &ReferenceSource,
    progress: &Progress,
    slowest: impl FnOnce(&Program) -> Result<Option<Duration>>,
    pass: impl FnOnce(&[Survivor]) -> Result<Vec<bool>>,
) -> Result<Mutation> {
    let folder = grader.builder.runner.private_folder()?;
    let mutants = match source.language.mutants(&source.tool, &source.found.files, folder.path()) {
        None => return Ok(Mutation::Unsupported),
        Some(Err(reason)) => return Ok(Mutation::Failed(reason)),
        Some(Ok(mutants)) => mutants,
    };
    progress.begin("Trying small faults in the reference", mutants.len());
    let slowest = match grader.builder.build(&source.found, &[])? {
        Built::Program(reference) => slowest(&reference)?,
        Built::Failed(_) => None,
    };
    let Some(slowest) = slowest else {
        return Ok(Mutation::Failed(
            "the reference fails a case when it is run as a submission".to_owned(),
        ));
    };
    let cpu = (slowest * SLOWNESS).max(LEAST_TIME);
    let made = mutants.len();
    let mut survivors = Vec::new();
    for mutant in mutants {
        let mut found = source.found.clone();
        found.files.insert(mutant.file.clone(), Blob::of(mutant.source.clone()));
        if let Built::Program(program) = grader.builder.build(&found, &[])? {
            let limits = Limits { cpu: cpu.min(program.limits().cpu), ..program.limits() };
            survivors.push(Survivor { mutant, program: program.with_limits(limits) });
        }
    }
    let mut passes = pass(&survivors)?.into_iter();
    survivors.retain(|_| passes.next() == Some(true));
    Ok(Mutation::Done { made, survivors })
}

/// Tries every mutant on the cases with these indexes.
pub fn mutate(
    grader: &Grader,
    source: &ReferenceSource,
    mut cases: Vec<usize>,
    jobs: Jobs,
    progress: &Progress,
) -> Result<Mutation> {
    // Neighbouring cases are alike, so a shuffled suite finds a fault sooner.
    Random::seeded(8).shuffle(&mut cases);
    let slowest = |reference: &Program| {
        let mut case_runner = CaseRunner::new(grader, reference);
        let mut slowest = Duration::ZERO;
        for &index in &cases {
            if case_runner.judge(index)?.failure.is_some() {
                return Ok(None);
            }
            slowest = slowest.max(case_runner.last_usage.cpu);
        }
        Ok(Some(slowest))
    };
    survivors(grader, source, progress, slowest, |mutants| {
        in_parallel(mutants, jobs, |Survivor { program, .. }| {
            progress.advance();
            let cases = cases.iter().map(|&index| ((), index));
            Ok(first_failure(grader, program, cases, Strictness::SlipsToo)?.is_none())
        })
    })
}

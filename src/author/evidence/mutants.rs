//! Small faults in the reference, and which of them some cases let through.

use std::time::Duration;

use super::source::Source;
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

/// A mutant that passes every case.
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
    /// They could not be tried, for this reason.
    Failed(String),
}

impl Survivor {
    /// Where the fault is, and how its line then reads.
    pub fn describe(&self) -> String {
        let Mutant { file, line, changed, .. } = &self.mutant;
        format!("{file}, line {line} as: {}", shorten(changed, 90))
    }
}

/// The slowest case's time, if the reference passes them all when it is run as a submission.
fn slowest(grader: &Grader, source: &Source, cases: &[usize]) -> Result<Option<Duration>> {
    let Built::Program(program) = grader.builder.build(&source.found, &[])? else {
        return Ok(None);
    };
    let mut case_runner = CaseRunner::new(grader, &program);
    let mut slowest = Duration::ZERO;
    for &index in cases {
        if case_runner.judge(index)?.failure.is_some() {
            return Ok(None);
        }
        slowest = slowest.max(case_runner.last_usage.cpu);
    }
    Ok(Some(slowest))
}

/// Tries every mutant on the cases with these indexes. A mutant runs in the sandbox, as a
/// submission does: nobody has read it.
pub fn mutate(
    grader: &Grader,
    source: &Source,
    mut cases: Vec<usize>,
    jobs: Jobs,
    progress: &Progress,
) -> Result<Mutation> {
    let runner = &*grader.builder.runner;
    let folder = runner.private_folder()?;
    let mutants = match source.language.mutants(&source.tool, &source.found.files, folder.path()) {
        None => return Ok(Mutation::Unsupported),
        Some(Err(reason)) => return Ok(Mutation::Failed(reason)),
        Some(Ok(mutants)) => mutants,
    };
    progress.begin("Trying small faults in the reference");
    let Some(slowest) = slowest(grader, source, &cases)? else {
        return Ok(Mutation::Failed(
            "the reference fails a case when it is run as a submission".to_owned(),
        ));
    };
    let cpu = (slowest * SLOWNESS).max(LEAST_TIME);
    // Neighbouring cases are alike, so a shuffled suite finds a fault sooner.
    Random::seeded(8).shuffle(&mut cases);
    let tried = in_parallel(&mutants, jobs, |mutant| {
        progress.advance();
        let mut found = source.found.clone();
        found.files.insert(mutant.file.clone(), Blob::of(mutant.source.clone()));
        let Built::Program(program) = grader.builder.build(&found, &[])? else { return Ok(None) };
        let program =
            program.with_limits(Limits { cpu: cpu.min(program.limits().cpu), ..program.limits() });
        let failure = first_failure(
            grader,
            &program,
            cases.iter().map(|&index| ((), index)),
            Strictness::SlipsToo,
        )?;
        Ok(failure.is_none().then(|| Survivor { mutant: mutant.clone(), program }))
    })?;
    Ok(Mutation::Done { made: mutants.len(), survivors: tried.into_iter().flatten().collect() })
}

//! Tries programs on roads of the reference, through the pipeline that grades them.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::case_files::{CaseOrigin, GeneratedFiles};
use super::explore::{Road, Roads};
use crate::assignment::{Assignment, Compare};
use crate::build::{Builder, Program};
use crate::error::{Error, Result};
use crate::pipeline::{CaseRunner, Grader, Jobs};
use crate::result::outcome::Outcome;
use crate::run::Runner;
use crate::text::catalogue::Lang;

/// No group of an author's has this name, which only exists in memory.
const GROUP: &str = "trials:";

/// What counts as a difference from the reference.
#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// Whatever would lose a point.
    SlipsToo,
    FailuresOnly,
}

/// The assignment with a case for each of some roads, in memory.
pub struct Trials {
    assignment: Arc<Assignment>,
    cases: HashMap<Road, usize>,
}

impl Trials {
    /// Adds the cases to a copy of the assignment.
    pub fn new(assignment: &Assignment, roads: &Roads, list: &[Road]) -> Result<Self> {
        let mut files = GeneratedFiles::default();
        let names: Vec<String> =
            list.iter().map(|&road| files.add(roads, road, GROUP, CaseOrigin::Explored)).collect();
        let assignment = assignment.with_files(files.tree())?;
        let by_name: HashMap<&str, usize> = assignment
            .cases
            .iter()
            .enumerate()
            .map(|(index, case)| (case.name.as_str(), index))
            .collect();
        let case = |(&road, name): (&Road, &String)| Some((road, *by_name.get(name.as_str())?));
        let cases = list.iter().zip(&names).filter_map(case).collect();
        Ok(Self { assignment: Arc::new(assignment), cases })
    }

    /// The pipeline for these cases.
    pub fn grader(&self, runner: &Arc<Runner>) -> Result<Grader> {
        Grader::new(
            Builder::new(self.assignment.clone(), runner.clone()),
            Lang::En,
            Jobs::new(Some(std::num::NonZeroUsize::MIN)),
        )
    }

    /// What counts as the same text in its cases.
    pub fn compare(&self) -> Compare {
        let case = self.cases.values().next().map(|&index| &self.assignment.cases[index]);
        case.map(|case| case.compare).unwrap_or_default()
    }

    /// The first of the roads on which the program differs, with what became of that case.
    pub fn first_difference(
        &self,
        grader: &Grader,
        program: &Program,
        roads: impl Iterator<Item = Road>,
        strictness: Strictness,
    ) -> Result<Option<(Road, Outcome)>> {
        let cases = roads.filter_map(|road| Some((road, *self.cases.get(&road)?)));
        first_failure(grader, program, cases, strictness)
    }
}

/// Runs cases, each given as a tag and an index, until one fails. Returns its tag and its outcome.
pub fn first_failure<T>(
    grader: &Grader,
    program: &Program,
    cases: impl Iterator<Item = (T, usize)>,
    strictness: Strictness,
) -> Result<Option<(T, Outcome)>> {
    let mut case_runner = CaseRunner::new(grader, program);
    for (tag, index) in cases {
        let outcome = case_runner.judge(index)?;
        if outcome.failure.is_some()
            || strictness == Strictness::SlipsToo && !outcome.slips.is_empty()
        {
            return Ok(Some((tag, outcome)));
        }
    }
    Ok(None)
}

/// The first of a few roads on which the program differs from the reference.
pub fn first_differing(
    grader: &Grader,
    program: &Program,
    roads: &Roads,
    list: &[Road],
    strictness: Strictness,
) -> Result<Option<Road>> {
    if list.is_empty() {
        return Ok(None);
    }
    let trials = Trials::new(&grader.assignment, roads, list)?;
    let grader = trials.grader(&grader.builder.runner)?;
    Ok(trials
        .first_difference(&grader, program, list.iter().copied(), strictness)?
        .map(|(road, _)| road))
}

/// Works on each item, on several threads. The results are in the items' order.
pub fn in_parallel<I: Sync, T: Send>(
    items: &[I],
    jobs: Jobs,
    work: impl Fn(&I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let serve = || {
        let mut done = Vec::new();
        loop {
            let at = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(at) else { return Ok(done) };
            done.push((
                at,
                work(item).inspect_err(|_| next.store(items.len(), Ordering::Relaxed))?,
            ));
        }
    };
    let mut done = Vec::new();
    std::thread::scope(|scope| {
        let threads: Vec<_> =
            (0..jobs.threads.min(items.len())).map(|_| scope.spawn(serve)).collect();
        for thread in threads {
            let joined = thread
                .join()
                .map_err(|_| Error::fault("bug", "the grader has a bug. Please report it"));
            done.extend(joined.flatten()?);
        }
        Ok(())
    })?;
    done.sort_by_key(|(at, _)| *at);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}

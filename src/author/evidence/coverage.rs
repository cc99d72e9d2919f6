//! Which of the reference's lines and branches are run.

use std::collections::BTreeSet;

use tempfile::TempDir;

use super::source::ReferenceSource;
use crate::build::{Builder, HelperRole, Program};
use crate::error::{Error, Result};
use crate::language::coverage::{Coverage, Spot, SpotKind};
use crate::text::{count, shorten};

const MOST_LISTED: usize = 20;

/// Numbers of spots.
pub type Reached = BTreeSet<usize>;

/// A copy of the reference that notes what it runs.
pub struct MeasuredReference {
    pub program: Program,
    coverage: Box<dyn Coverage>,
    _folder: TempDir,
}

/// Whether the reference can be measured.
pub enum Measuring {
    Ready(Box<MeasuredReference>),
    /// Not in its language.
    Unsupported,
    /// Not with this machine's tools, for this reason.
    Failed(String),
}

impl MeasuredReference {
    /// Makes and builds the copy.
    pub fn of(builder: &Builder, source: &ReferenceSource) -> Result<Measuring> {
        // A harness is built from the sources, so it would not run a measured program.
        if builder.assignment.has_compiled_calls() {
            return Ok(Measuring::Unsupported);
        }
        let folder = builder.runner.private_folder()?;
        let coverage =
            match source.language.coverage(&source.tool, &source.found.files, folder.path()) {
                None => return Ok(Measuring::Unsupported),
                Some(Err(reason)) => return Ok(Measuring::Failed(reason)),
                Some(Ok(coverage)) => coverage,
            };
        let program = builder.trusted(HelperRole::Reference, coverage.files())?;
        Ok(Measuring::Ready(Box::new(Self { program, coverage, _folder: folder })))
    }

    /// What its runs have reached since the last call.
    pub fn take(&self) -> Result<Reached> {
        let failure = |cause| {
            Error::fault("coverage", format!("the reference could not be measured: {cause}"))
        };
        self.coverage.take().map_err(failure)
    }

    /// Every spot, by its number.
    pub fn spots(&self) -> &[Spot] {
        self.coverage.spots()
    }

    /// "12 of 14 lines and 5 of 6 branches".
    pub fn summary(&self, reached: &Reached) -> String {
        let mut lines = BTreeSet::new();
        let mut missed_lines = BTreeSet::new();
        let mut branches = 0;
        let mut taken_branches = 0;
        for (number, spot) in self.spots().iter().enumerate() {
            if spot.kind == SpotKind::Statement {
                lines.insert((&spot.file, spot.line));
                if !reached.contains(&number) {
                    missed_lines.insert((&spot.file, spot.line));
                }
            } else {
                branches += 1;
                taken_branches += usize::from(reached.contains(&number));
            }
        }
        let run = lines.len() - missed_lines.len();
        let noun = if branches == 1 { "branch" } else { "branches" };
        format!("{run} of {} and {taken_branches} of {branches} {noun}", count(lines.len(), "line"))
    }

    /// One line for each line of the reference that has something unreached.
    pub fn gaps(&self, source: &ReferenceSource, reached: &Reached) -> Vec<String> {
        let missed =
            self.spots().iter().enumerate().filter(|(number, _)| !reached.contains(number));
        let mut missed: Vec<&Spot> = missed.map(|(_, spot)| spot).collect();
        missed.sort();
        missed.dedup_by_key(|spot| (&spot.file, spot.line));
        let mut gaps = Vec::new();
        for Spot { file, line, kind } in missed.iter().take(MOST_LISTED) {
            let what = match kind {
                SpotKind::Statement => "is never run",
                SpotKind::WhenTrue => "is never true",
                SpotKind::WhenFalse => "is never false",
                SpotKind::Branch => "has a branch that is never taken",
            };
            gaps.push(format!(
                "{file}, line {line} {what}: {}",
                shorten(&source.line(file, *line), 70)
            ));
        }
        if missed.len() > MOST_LISTED {
            gaps.push(format!("and {}", count(missed.len() - MOST_LISTED, "other line")));
        }
        gaps
    }
}

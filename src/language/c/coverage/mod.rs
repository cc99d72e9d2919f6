//! Measures a C program with GCC's counters, which `gcov` reads.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use crate::files::{self, Blob, ReadBlob, Tree};
use crate::language::coverage::{Coverage, EXEMPTION, Spot, SpotKind, output_of};

const HEADER: &str = "grader-counted.h";

struct Counted {
    sources: Tree,
    files: Tree,
    spots: Vec<Spot>,
    /// It holds the program, the compiler's notes and the counts.
    folder: PathBuf,
}

/// What `gcov --json-format` prints for one object file.
#[derive(Deserialize)]
struct Report {
    files: Vec<FileCounts>,
}

#[derive(Deserialize)]
struct FileCounts {
    file: String,
    lines: Vec<LineCounts>,
}

#[derive(Deserialize)]
struct LineCounts {
    line_number: usize,
    count: f64,
    branches: Vec<BranchCount>,
}

#[derive(Deserialize)]
struct BranchCount {
    count: f64,
}

/// `folder` is empty, and lasts as long as the result is used.
pub(super) fn instrument(
    compiler: &Path,
    sources: &Tree,
    folder: &Path,
) -> Result<Box<dyn Coverage>, String> {
    let mut copy = sources.clone();
    copy.insert(HEADER.to_owned(), Blob::of(include_str!("counted.h")));
    files::write_tree(&copy, folder).map_err(|error| error.to_string())?;
    let program = format!("counted{}", std::env::consts::EXE_SUFFIX);
    // Without built-in functions, the compiler allows for a read that never returns.
    let options = [
        "--coverage",
        "-O0",
        "-w",
        "-fno-builtin",
        "-pthread",
        "-I.",
        "-Iinclude",
        "-include",
        HEADER,
    ];
    let units = sources.keys().filter(|path| path.ends_with(".c"));
    let mut build = Command::new(compiler);
    output_of(build.args(options).args(units).args(["-o", &program, "-lm"]).current_dir(folder))?;
    let files = Tree::from([(program.clone(), Blob::at(folder.join(program)))]);
    let mut counted =
        Counted { sources: sources.clone(), files, spots: Vec::new(), folder: folder.to_owned() };
    counted.spots = counted.counts()?.into_iter().map(|(spot, _)| spot).collect();
    Ok(Box::new(counted))
}

impl Counted {
    fn with_extension(&self, extension: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|own| own == extension));
        paths.sort();
        paths
    }

    /// Each spot, always in the same order, and how often it has been run.
    fn counts(&self) -> Result<Vec<(Spot, f64)>, String> {
        let mut gcov = Command::new("gcov");
        gcov.args(["--json-format", "--stdout", "--branch-probabilities"]);
        let json = output_of(gcov.args(self.with_extension("gcno")).current_dir(&self.folder))?;
        let mut counts = Vec::new();
        for report in serde_json::Deserializer::from_slice(&json).into_iter::<Report>() {
            let report =
                report.map_err(|cause| format!("gcov's answer cannot be read: {cause}"))?;
            for FileCounts { file, lines } in report.files {
                let Some(Ok(source)) = self.sources.get(&file).map(Blob::text) else { continue };
                let is_exempt = |line: usize| {
                    source.lines().nth(line - 1).is_some_and(|text| text.contains(EXEMPTION))
                };
                for line in lines.iter().filter(|line| !is_exempt(line.line_number)) {
                    let spot = |kind| Spot { file: file.clone(), line: line.line_number, kind };
                    counts.push((spot(SpotKind::Statement), line.count));
                    counts.extend(
                        line.branches.iter().map(|branch| (spot(SpotKind::Branch), branch.count)),
                    );
                }
            }
        }
        Ok(counts)
    }
}

impl Coverage for Counted {
    fn files(&self) -> &Tree {
        &self.files
    }

    fn spots(&self) -> &[Spot] {
        &self.spots
    }

    fn take(&self) -> Result<BTreeSet<usize>, String> {
        let counts = self.counts()?;
        for path in self.with_extension("gcda") {
            fs::remove_file(path).map_err(|cause| cause.to_string())?;
        }
        Ok((0..counts.len()).filter(|&spot| counts[spot].1 > 0.0).collect())
    }
}

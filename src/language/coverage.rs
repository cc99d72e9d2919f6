//! Which lines and branches of a program have been run.

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::files::Tree;

/// A comment with these words keeps its line out of the measure.
pub const EXEMPTION: &str = "no cover";

/// A piece of a program that a run either reaches or does not.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Spot {
    pub file: String,
    pub line: usize,
    pub kind: SpotKind,
}

/// What on its line a spot is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SpotKind {
    Statement,
    WhenTrue,
    WhenFalse,
    /// One way out of a condition or a switch, where the tool does not tell which.
    Branch,
}

/// A copy of a program that notes what it runs, even if it is stopped while it waits for input.
pub trait Coverage: Sync {
    /// The copy's files, to be built and run like any program's.
    fn files(&self) -> &Tree;

    /// Every spot of the program.
    fn spots(&self) -> &[Spot];

    /// The numbers of the spots that runs have reached since the last call. An error says why not.
    fn take(&self) -> Result<BTreeSet<usize>, String>;
}

/// What a tool prints, or else its complaint.
pub(super) fn output_of(command: &mut std::process::Command) -> Result<Vec<u8>, String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.output().map_err(|cause| format!("{name} cannot be started: {cause}"))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{name} failed: {}", crate::text::last_line(&complaint)));
    }
    Ok(output.stdout)
}

//! Makes the small faults that a student might make, in a Python program.

use std::path::Path;

use super::coverage::analyse;
use crate::files::Tree;
use crate::language::coverage::EXEMPTION;
use crate::language::mutant::Mutant;

/// In the order of their lines. `folder` is empty.
pub(super) fn mutants(python: &Path, sources: &Tree, folder: &Path) -> Result<Vec<Mutant>, String> {
    analyse(python, &[include_str!("mutator.py"), EXEMPTION], sources, folder)
}

//! A program with one small fault that was put there on purpose.

use serde::Deserialize;

/// One file of a program, changed in one place.
#[derive(Clone, Debug, Deserialize)]
pub struct Mutant {
    pub file: String,
    pub line: usize,
    /// The line as it now reads.
    pub changed: String,
    /// The whole file as it now reads.
    pub source: String,
}

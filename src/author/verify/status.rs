//! What one of `verify`'s checks found.

use crate::error::Error;
use crate::result::Graded;

/// The result of one check. The texts give its details.
pub enum Status {
    Holds(String),
    /// The assignment works, but is not shown to be sound.
    Warns(String),
    Fails(String),
    /// There is nothing to check.
    Skipped(String),
    /// This machine cannot check it.
    Unknown(Error),
}

/// A result's score, as "3 / 5".
pub fn score(result: &Graded) -> String {
    format!("{} / {}", result.score.unwrap_or_default(), result.max_score)
}

/// What a program got that it should not have: its score, and its first finding.
pub fn what_it_got(result: &Graded) -> String {
    match result.findings.first() {
        Some(finding) => format!(
            "it got {}, {} in {}: {}",
            score(result),
            finding.kind.name(),
            finding.cases.first().map_or("every case", String::as_str),
            finding.message
        ),
        None => format!("it got {}", score(result)),
    }
}

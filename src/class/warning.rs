//! What a person must look at for one student, beside the result's own error.

use serde::{Deserialize, Serialize};

/// What a warning is about. `overrides.toml` names the settled ones by these words.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WarningKind {
    /// The score is not from the latest run's cases and settings.
    EarlierScore,
    /// The download leaves a doubt about the submission.
    Download,
    /// A decision is about an earlier submission.
    OutdatedDecision,
    /// No row of the grade sheet is certainly the student's.
    NotOnSheet,
    /// The course system will not take a score on the student's row.
    ClosedRow,
    /// The grade sheet still has a score that was taken back.
    WithdrawnScore,
    /// How late the submission is cannot be told for certain.
    Lateness,
}

/// Something that a person must settle.
#[derive(Clone, Serialize)]
pub struct Warning {
    pub kind: WarningKind,
    /// What is the matter, as the start of a sentence.
    pub why: String,
    /// What to do, where `why` does not say it.
    pub advice: &'static str,
}

impl Warning {
    /// A warning whose `why` also says what to do.
    pub fn plain(kind: WarningKind, why: String) -> Self {
        Self { kind, why, advice: "" }
    }

    /// Whether staff can record it as dealt with. An outdated decision is made again or undone.
    pub fn can_be_settled(&self) -> bool {
        self.kind != WarningKind::OutdatedDecision
    }
}

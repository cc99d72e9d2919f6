//! What became of a case, in a word.

use crate::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What became of a case, in a word.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    Wording,
    #[default]
    WrongOutput,
    WantsMoreInput,
    EndedEarly,
    Crashed,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    BuildFailed,
    NotRun,
}

impl Verdict {
    /// Its name in JSON.
    pub fn name(self) -> String {
        crate::text::json_name(self)
    }

    /// Whether the case counts as passed.
    pub fn keeps_points(self) -> bool {
        matches!(self, Self::Passed | Self::Wording)
    }
}

//! `store/run.json`: what a results folder is for, and whom it should hold.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::record::Basis;
use crate::class::sheet::SheetSettings;
use crate::files::Fingerprint;
use crate::points::Points;

/// The format of everything in `store/`.
pub const FORMAT: u32 = 3;

/// Share `number` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(u64, u64)", into = "(u64, u64)")]
pub struct Shard {
    pub number: u64,
    pub count: u64,
}

impl Shard {
    /// Whether the student is in this share, whoever else is in the class.
    pub fn holds(self, id: &str) -> bool {
        u64::from_str_radix(&Fingerprint::default().add(id).short(15), 16)
            .is_ok_and(|hash| hash % self.count.max(1) + 1 == self.number)
    }
}

impl From<(u64, u64)> for Shard {
    fn from((number, count): (u64, u64)) -> Self {
        Self { number, count }
    }
}

impl From<Shard> for (u64, u64) {
    fn from(shard: Shard) -> Self {
        (shard.number, shard.count)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}

/// Why the store should hold a student.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Presence {
    InDownload,
    /// The score is from an earlier download.
    Kept,
    /// The download has an older submission than the one that the score is for.
    Newer,
}

/// The grade sheet of the latest run, whose bytes are in `store/sheet`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeptSheet {
    pub settings: SheetSettings,
    pub hash: String,
}

/// The latest run of `grade` or `merge`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunInfo {
    pub format: u32,
    pub assignment: String,
    pub title: String,
    pub max_score: Points,
    pub pass_mark: Points,
    pub grader_version: String,
    /// The versions of the interpreters and compilers that this folder's runs have used.
    pub tools: BTreeSet<String>,
    /// A hash of the cases, the scoring and the options that change results.
    pub grading: String,
    pub basis: Basis,
    /// A hash of each case, by its name.
    pub cases: BTreeMap<String, String>,
    /// For a shard, a hash of the whole download.
    pub class: String,
    pub shard: Option<Shard>,
    /// When the download was made.
    pub downloaded: Option<jiff::Timestamp>,
    /// Whom the store should hold, by the names of their files.
    pub roll: BTreeMap<String, Presence>,
    pub sheet: Option<KeptSheet>,
    pub finished: bool,
}

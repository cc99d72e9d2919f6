//! What the grader tells a new keeper.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::view::View;
use crate::run::Isolation;

/// A sandbox to set up, and what to run in it.
#[derive(Serialize, Deserialize)]
pub struct SandboxPlan {
    pub isolation: Isolation,
    pub view: View,
    pub work: PathBuf,
    pub command: Vec<String>,
    pub environment: BTreeMap<String, String>,
    pub role: Role,
    pub watch_reads: bool,
    pub terminal: bool,
    /// The code is a stranger's.
    pub confined: bool,
    pub file_size: u64,
    pub stack: Option<u64>,
}

/// What a plan's command is.
#[derive(PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// It is started for each case.
    Case,
    /// It is a warm start, and takes the place of our own spawner.
    Spawner,
}

//! What is known of a run of a program. Starting one is the business of the `grader` crate.

mod crash;
mod partner;
mod shortage;

use alloc::collections::BTreeSet;
use core::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::crash::BACKTRACE;
pub use self::crash::{CrashKind, CrashReport, LastWords, Location};
pub use self::partner::{Flow, Partner, Readiness, Reply, Scribe, Wait};
pub use self::shortage::Shortage;
use crate::prelude::*;

/// The kind of sandbox that a program ran in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Isolation {
    Namespaces,
    Landlock,
    None,
}

/// A limit that a run can go over.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
    Disk,
    Processes,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    /// The partner had heard enough.
    Stopped,
    Exceeded(Limit),
}

/// Something that the sandbox did not allow.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Refusal {
    Read(String),
    Write(String),
    Network,
    OtherProcess,
}

/// What a run used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub peak_memory: u64,
    pub asleep: Duration,
    /// The bytes that it left in its folder, if it may have written there.
    pub written: Option<u64>,
    /// It may have started a thread or a process.
    pub forked: bool,
    /// What the machine lacked. If the run failed, that is an error of ours and not a verdict.
    pub shortage: Option<Shortage>,
}

/// What is left of a run, apart from what its partner heard.
#[derive(Clone, Debug)]
pub struct Run {
    pub ending: Ending,
    pub stderr: String,
    pub usage: Usage,
    pub refusals: BTreeSet<Refusal>,
    /// Some of the input that was sent was never read.
    pub input_left: bool,
}

impl core::fmt::Display for Isolation {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.write_str(&crate::text::json_name(self))
    }
}

impl core::fmt::Display for Ending {
    /// For messages about an author's programs.
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self {
            Self::Exited(code) => write!(formatter, "exited with code {code}"),
            Self::Signalled(signal) => write!(formatter, "was killed by signal {signal}"),
            Self::Stopped => write!(formatter, "waited for input that never comes"),
            Self::Exceeded(Limit::Cpu | Limit::Wall) => {
                write!(formatter, "hung or ran out of time")
            }
            Self::Exceeded(Limit::Memory) => write!(formatter, "ran out of memory"),
            Self::Exceeded(Limit::Output) => write!(formatter, "printed too much"),
            Self::Exceeded(Limit::Disk) => write!(formatter, "wrote too much to disk"),
            Self::Exceeded(Limit::Processes) => write!(formatter, "started too many processes"),
        }
    }
}

impl Run {
    /// The run's standard error, without what a prelude of ours added to it.
    pub fn own_stderr(&self) -> &str {
        self.stderr.split(BACKTRACE).next().unwrap_or_default()
    }

    /// How an author's program ended, with the end of what it complained of.
    pub fn complaint(&self) -> String {
        let lines: Vec<&str> = self.stderr.trim_end().lines().collect();
        let mut text = self.ending.to_string();
        for line in &lines[lines.len().saturating_sub(8)..] {
            text += "\n    ";
            text += line;
        }
        text
    }
}

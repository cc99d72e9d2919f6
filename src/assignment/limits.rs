//! The limits that an author sets. The doc comments are the JSON Schema's.

use std::time::Duration;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::{Limits, MEGABYTE};

/// The limits that differ from the defaults.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct LimitSettings {
    /// Seconds of CPU time for a case.
    pub cpu: Option<f64>,
    /// Seconds of computing and sleeping between two inputs.
    pub wall: Option<f64>,
    pub memory_mb: Option<f64>,
    pub output_mb: Option<f64>,
    pub disk_mb: Option<f64>,
    /// Processes and threads alive at once.
    pub processes: Option<usize>,
    /// The limits that differ for a language.
    pub language: IndexMap<String, LimitSettings>,
}

/// A CPU limit that is not stored, but measured from the accepted samples.
#[derive(Clone, Copy, Debug)]
pub struct DerivedLimit {
    /// The limit is this many times the slowest one's time.
    pub multiplier: f64,
    /// The limit is rounded up to a multiple of this many seconds.
    pub resolution: f64,
}

impl LimitSettings {
    /// The limits of a program in `language`, with `default` for those that are not set.
    pub(super) fn resolve(&self, language: Option<&str>, default: Limits) -> Limits {
        let specific = language.and_then(|language| self.language.get(language)).unwrap_or(self);
        let bytes = |megabytes: f64| (megabytes * MEGABYTE as f64) as u64;
        let cpu = specific.cpu.or(self.cpu).map_or(default.cpu, Duration::from_secs_f64);
        let wall = specific.wall.or(self.wall).map(Duration::from_secs_f64);
        let output = specific.output_mb.or(self.output_mb).map(bytes);
        Limits {
            cpu,
            wall: wall.unwrap_or(Limits::CASE.wall.max(cpu * 2)),
            memory: specific.memory_mb.or(self.memory_mb).map_or(default.memory, bytes),
            output: output.unwrap_or(default.output),
            disk: specific.disk_mb.or(self.disk_mb).map_or(default.disk, bytes),
            processes: specific.processes.or(self.processes).unwrap_or(default.processes),
        }
    }
}

//! What one run of a program may use.

use core::time::Duration;

use serde::{Deserialize, Serialize};

/// In bytes.
pub const MEGABYTE: u64 = 1 << 20;
/// Over a whole case, a program may sleep for this many times the `wall` limit.
pub const SLEEPING_TURNS: u32 = 20;
/// Over all its cases, a program may take this many times `wall` for each, beside its CPU time.
pub const TURNS_FOR_A_CASE: u32 = 5;

/// The limits of one run. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time of the whole process tree over the whole case.
    pub cpu: Duration,
    /// Time spent computing or asleep between two inputs. Waiting for a core is not counted.
    pub wall: Duration,
    pub memory: u64,
    pub output: u64,
    pub disk: u64,
    /// Processes and threads alive at once.
    pub processes: usize,
}

impl Limits {
    /// For a case, unless the assignment says otherwise.
    pub const CASE: Self = Self {
        cpu: Duration::from_secs(5),
        wall: Duration::from_secs(10),
        memory: 512 * MEGABYTE,
        output: MEGABYTE,
        disk: 64 * MEGABYTE,
        processes: 256,
    };

    /// For compilers, and for the assignment's own checkers and generators.
    pub const TOOL: Self = Self {
        cpu: Duration::from_secs(60),
        wall: Duration::from_secs(90),
        memory: 2048 * MEGABYTE,
        output: 1024 * MEGABYTE,
        disk: 512 * MEGABYTE,
        processes: 512,
    };
}

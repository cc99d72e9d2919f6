//! What the machine could not give a run, although its limits allow it. A program may catch the
//! error that it then gets, so a shortage is found by asking the machine, not the program.

use crate::error::Error;
use crate::prelude::*;

/// Why a run that failed may not have failed by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shortage {
    Disk,
    FileSize,
    AddressSpace,
    Stack,
    Cpu,
    OpenFiles,
    Processes,
    Memory,
}

impl Shortage {
    /// The fault to report in the place of a verdict.
    pub fn error(self) -> Error {
        let started_under = |limit: &str| {
            format!(
                "the grader was started under a lower limit on {limit} than the program may use. Raise it"
            )
        };
        let cause = match self {
            Self::Disk => "the temporary folder has less room than the program may use. Free some space, or set TMPDIR to another folder".to_owned(),
            Self::FileSize => started_under("file size (ulimit -f)"),
            Self::AddressSpace => started_under("memory (ulimit -v or -d)"),
            Self::Stack => started_under("the stack (ulimit -s)"),
            Self::Cpu => started_under("CPU time (ulimit -t)"),
            Self::OpenFiles => started_under("open files (ulimit -n)"),
            Self::Processes => started_under("processes (ulimit -u, or the container's)"),
            Self::Memory => "the machine ran out of memory and killed the program. Use fewer --jobs".to_owned(),
        };
        let kind = if self == Self::Disk { "disk" } else { "machine-limit" };
        Error::fault(kind, format!("a program failed, and {cause}, then run the command again"))
    }
}

//! A program talks with a [`Partner`] until an [`Ending`]. Nothing here knows of points.

mod conversation;
mod executor;
mod folder;
#[cfg(linux_kernel)]
mod linux;
#[cfg(unix)]
mod machine;
pub mod message;
mod meter;
mod portable;
pub mod referee;
mod resident;
mod runner;
#[cfg(linux_kernel)]
mod service;
mod shortage;
mod start;
mod trace;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::conversation::{Collector, Flow, Partner, Readiness, Reply, Wait};
pub use self::executor::{Executor, Job};
#[cfg(linux_kernel)]
pub use self::linux::keeper;
pub use self::resident::{Played, Resident};
pub use self::runner::{Runner, Sandbox, Settings};
#[cfg(linux_kernel)]
pub use self::service::Service;
pub use self::shortage::Shortage;
pub use self::start::SANDBOX_PATH;
pub use self::trace::{Followed, Tape, Trace};
use crate::error::Result;
use crate::files::Tree;
use crate::limits::Limits;

/// How to start a program.
#[derive(Clone, Debug)]
pub struct Launch {
    pub command: Vec<String>,
    /// Added to the fixed environment.
    pub environment: Vec<(String, String)>,
    /// Names that are not inherited from the user. `environment` can still set them.
    pub unset: Vec<String>,
    pub place: Place,
    /// Whether the code is a stranger's.
    pub confined: bool,
    pub readable: Vec<PathBuf>,
    /// How the names start of what its runtime reads in `/etc`.
    pub etc: Vec<String>,
    pub writable: Vec<PathBuf>,
    pub limits: Limits,
    /// A warm start: a command that gets ready once, and forks for each run in place of `command`.
    pub spawner: Option<Vec<String>>,
    /// A warmer one: a command that plays many dialogues in one process, or declines to.
    pub resident: Option<Vec<String>>,
    /// An option in `command` that only keeps the runtime within the memory limit. A quick start
    /// leaves it out.
    pub memory_option: Option<String>,
    /// Its standard streams are a terminal.
    pub terminal: bool,
    /// Output is never held in a buffer.
    pub unbuffered: bool,
    /// The runtime takes input before the program asks for it.
    pub reads_ahead: bool,
    /// Input is a file, and there are no turns.
    pub batch: bool,
    /// The stack may take all the memory, as contest judges allow and their solutions expect.
    pub deep_stack: bool,
}

impl Launch {
    /// A trusted program that holds a dialogue.
    pub fn new(command: Vec<String>, place: Place, limits: Limits) -> Self {
        Self {
            command,
            environment: Vec::new(),
            unset: Vec::new(),
            place,
            confined: false,
            readable: Vec::new(),
            etc: Vec::new(),
            writable: Vec::new(),
            limits,
            spawner: None,
            resident: None,
            memory_option: None,
            terminal: false,
            unbuffered: false,
            reads_ahead: false,
            batch: false,
            deep_stack: false,
        }
    }

    fn has_terminal(&self) -> bool {
        self.terminal && !self.batch
    }

    /// The size of its stack, if that is not the system's own.
    #[cfg(unix)]
    fn stack(&self) -> Option<u64> {
        self.deep_stack.then_some(self.limits.memory.min(1 << 30))
    }
}

/// The folder that a program runs in.
#[derive(Clone, Debug)]
pub enum Place {
    /// Each run gets a fresh folder with these files.
    Fresh(Tree),
    /// The user's or the author's own folder, with their environment variables.
    Own(PathBuf),
}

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
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix limits the processes of a user"))]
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

/// What a process did next.
enum Event {
    Output(Vec<u8>),
    /// The kernel says that it waits for input.
    #[cfg_attr(not(linux_kernel), expect(dead_code, reason = "only Linux can tell"))]
    Waits,
    /// It has read all its input, and has been silent for this long.
    Quiet(Duration),
    /// Nothing has happened for a moment.
    Busy,
    Ended(Ending),
}

/// A started program. Dropping it ends its whole process tree.
trait Process {
    /// When a wait is due, one thread that reads counts as a wait, whatever the others do.
    fn next(&mut self, readiness: Readiness) -> Result<Event>;
    /// Never blocks: what the program is not ready for is kept until it is.
    fn send(&mut self, bytes: &[u8]);
    fn close_input(&mut self);
    fn meter(&mut self) -> &mut meter::Meter;
    fn finish(&mut self, ending: Ending) -> Result<Run>;
}

impl From<ExitStatus> for Ending {
    fn from(status: ExitStatus) -> Self {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Self::Signalled(signal);
        }
        match status.code().unwrap_or(1) {
            // Windows reports a crash as an exit code from 0xC0000000 up.
            code if cfg!(windows) && code as u32 >> 28 == 0xC => Self::Signalled(11),
            code => Self::Exited(code),
        }
    }
}

impl std::fmt::Display for Isolation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&crate::text::json_name(self))
    }
}

impl std::fmt::Display for Ending {
    /// For messages about an author's programs.
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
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

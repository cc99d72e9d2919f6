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
mod peer;
mod portable;
pub mod referee;
mod resident;
mod rooms;
mod runner;
#[cfg(linux_kernel)]
mod service;
mod start;
mod trace;

use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

pub use grader_core::run::*;

pub use self::conversation::Collector;
pub use self::executor::{Executor, Job};
#[cfg(linux_kernel)]
pub use self::linux::keeper;
pub use self::peer::Peer;
pub use self::resident::{Played, Resident};
pub use self::runner::{Runner, Sandbox, Settings};
#[cfg(linux_kernel)]
pub use self::service::Service;
pub use self::start::SANDBOX_PATH;
pub use self::trace::{Followed, Trace};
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
    /// What forks for each run, in the place of `command`.
    pub spawner: Option<WarmStart>,
    /// What plays many dialogues in one process, or declines to.
    pub resident: Option<ResidentStart>,
    /// An option in `command` that only keeps the runtime within the memory limit. A quick start
    /// leaves it out.
    pub memory_option: Option<String>,
    /// Its runtime tries the network unasked, so a refusal counts only with this in standard error.
    pub network_complaint: Option<&'static str>,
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
            network_complaint: None,
            terminal: false,
            unbuffered: false,
            reads_ahead: false,
            batch: false,
            deep_stack: false,
        }
    }

    /// All that goes into the sandbox of a warm start, other than the program itself.
    fn without_program(&self) -> Option<Self> {
        let spawner = self.spawner.as_ref().filter(|_| matches!(self.place, Place::Fresh(_)))?;
        Some(Self {
            command: Vec::new(),
            place: Place::Fresh(Tree::new()),
            spawner: Some(WarmStart { command: spawner.command.clone(), program: Vec::new() }),
            resident: None,
            ..self.clone()
        })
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

/// A runtime that gets ready once, and forks for each run.
#[derive(Clone, Debug)]
pub struct WarmStart {
    /// What starts the runtime. With `program` after it, it gets ready for that one alone.
    pub command: Vec<String>,
    /// The program's file and arguments. A runtime that serves any program gets them for each run.
    pub program: Vec<String>,
}

/// How a resident starts.
#[derive(Clone, Debug)]
pub enum ResidentStart {
    Command(Vec<String>),
    Fork(WarmStart),
}

/// The folder that a program runs in.
#[derive(Clone, Debug)]
pub enum Place {
    /// Each run gets a fresh folder with these files.
    Fresh(Tree),
    /// The user's or the author's own folder, with their environment variables.
    Own(PathBuf),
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
    /// It is ours, and waits only in a plain read, so it need not be searched for other waits.
    fn expect_plain_reads(&mut self) {}
    fn meter(&mut self) -> &mut meter::Meter;
    fn finish(&mut self, ending: Ending) -> Result<Run>;
}

/// How a process that has ended with `status` ended.
fn ending_of(status: ExitStatus) -> Ending {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Ending::Signalled(signal);
    }
    match status.code().unwrap_or(1) {
        // Windows reports a crash as an exit code from 0xC0000000 up.
        code if cfg!(windows) && code as u32 >> 28 == 0xC => Ending::Signalled(11),
        code => Ending::Exited(code),
    }
}

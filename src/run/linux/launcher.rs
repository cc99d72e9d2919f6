//! The grader's end of a keeper and its spawner.

use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::net::{AddressFamily, Shutdown, SocketFlags, SocketType};

use super::broker::Broker;
use super::case::Case;
use super::guard::Guard;
use super::sys::Listener;
use super::view::View;
use super::{Plan, channel, keeper, tree};
use crate::error::{Doing, Error, Result};
use crate::limits::Limits;
use crate::run::executor::Start;
use crate::run::folder::Folder;
use crate::run::{Isolation, Launch, Place, Runner};

pub struct Launcher {
    pub(super) socket: OwnedFd,
    pub(super) listener: Listener,
    pub(super) guard: Guard,

    /// Do not use what the kernel knows of waits.
    pub(super) blind: bool,
    pub(super) reaped_cpu: Duration,
    pub(super) touched: bool,
    /// A case was left unfinished.
    pub(super) broken: bool,
    _keeper: Keeper,
}

struct Keeper {
    process: Child,
    socket: OwnedFd,
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // The keeper exits once everything below it has.
        let _ = rustix::net::shutdown(&self.socket, Shutdown::Both);
        let _ = self.process.wait();
    }
}

impl Launcher {
    pub(in crate::run) fn new(
        runner: &Runner,
        launch: &Launch,
        start: &Start,
        folder: &Folder,
    ) -> Result<Self> {
        let isolation = start.isolation;
        let warm = launch.warm && !runner.settings.cold;
        let mut command = launch.command.clone();
        if warm {
            command.splice(
                1..1,
                ["-c".to_owned(), include_str!("../../language/python/warm/zygote.py").to_owned()],
            );
        }
        let spawner = launch.spawner.clone().filter(|_| !runner.settings.cold);
        let warm = warm || spawner.is_some();
        let command = spawner.unwrap_or(command);
        let plan = Plan {
            isolation,
            view: if isolation == Isolation::None {
                View::default()
            } else {
                View::of(runner, launch, folder)
            },
            work: start.work.clone(),
            command,
            environment: start.environment.clone(),
            warm,
            watch_reads: !launch.batch && !runner.settings.portable,
            file_size: launch.limits.disk + 1,
            stack: launch.deep_stack.then_some(launch.limits.memory.min(1 << 30)),
        };
        let pair = rustix::net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        );
        let (socket, theirs) = pair.doing("make a socket")?;
        let mut command = Command::new("/proc/self/exe");
        command
            .arg0("keeper")
            .arg(keeper::ARGUMENT)
            .env_clear()
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let keeper = Keeper {
            socket: socket.try_clone().doing("make a socket")?,
            process: command.spawn().doing("start a helper process")?,
        };
        drop(command);
        channel::send(&socket, &serde_json::to_vec(&plan).doing("describe the sandbox")?, &[])
            .doing("reach the helper process")?;
        let mut buffer = [0; 1024];
        let (message, mut descriptors) =
            channel::receive(&socket, &mut buffer).doing("set up a process")?;
        let failure =
            || Error::fault("sandbox", String::from_utf8_lossy(message).trim_start_matches('!'));
        let listener = Listener::new(descriptors.pop().ok_or_else(failure)?);
        let keeper_pid = keeper.process.id() as i32;
        let spawner = tree::children(keeper_pid, keeper_pid)
            .pop()
            .ok_or("/proc does not list children")
            .doing("find a process")?;
        let broker = (isolation == Isolation::Landlock)
            .then(|| Broker::new(folder))
            .transpose()
            .on("open", folder.root())?;
        Ok(Self {
            socket,
            listener,
            guard: Guard {
                isolation,
                spawner,
                limits: launch.limits,
                writable: plan.view.writable,
                broker,
            },
            blind: runner.settings.portable,
            reaped_cpu: Duration::ZERO,
            touched: false,
            broken: false,
            _keeper: keeper,
        })
    }

    pub(in crate::run) fn start<'a>(
        &'a mut self,
        args: &[String],
        file: Option<std::fs::File>,
        folder: &'a Folder,
    ) -> Result<Case<'a>> {
        Case::start(self, args, file, folder)
    }

    /// Whether a case may have changed the folder since this was last asked.
    pub fn take_touched(&mut self) -> bool {
        std::mem::take(&mut self.touched) || self.broken
    }

    pub fn is_broken(&self) -> bool {
        self.broken
    }
}

/// Sets up a sandbox of one kind, with all its checks, and takes it down again.
pub fn try_out(runner: &Runner, isolation: Isolation) -> Result<()> {
    let folder = Folder::new(runner.scratch())?;
    let start = Start { isolation, work: folder.work(), environment: Default::default() };
    let launch = Launch::new(Vec::new(), Place::Fresh(Default::default()), Limits::CASE);
    Launcher::new(runner, &launch, &start, &folder).map(drop)
}

//! Sets up a keeper and its spawner for one program, and takes them down again.

use std::fs::File;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::net::{AddressFamily, Shutdown, SocketFlags, SocketType};

use super::broker::Broker;
use super::case::StartedProgram;
use super::guard::Guard;
use super::plan::{Role, SandboxPlan};
use super::spawner::Spawner;
use super::streams::Streams;
use super::sys::Listener;
use super::view::View;
use super::{channel, keeper, tree};
use crate::error::{Doing, Error, Result};
use crate::limits::Limits;
use crate::run::folder::Folder;
use crate::run::start::Start;
use crate::run::{Isolation, Launch, Place, Runner};

/// A sandbox that is set up, and starts one case at a time.
pub struct Launcher {
    spawner: Spawner,
    /// What it starts, unless each request names a program.
    command: Option<Vec<String>>,
    terminal: bool,
    _keeper: Keeper,
}

struct Keeper {
    process: Child,
    socket: OwnedFd,
}

impl Keeper {
    fn start() -> Result<Self> {
        let pair = rustix::net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        );
        let (socket, theirs) = pair.doing("make a socket")?;
        let process = Command::new("/proc/self/exe")
            .arg0("keeper")
            .arg(keeper::ARGUMENT)
            .env_clear()
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .doing("start a helper process")?;
        Ok(Self { process, socket })
    }

    /// Has it set the sandbox up.
    fn follow(&self, plan: &SandboxPlan) -> Result<Listener> {
        let plan = serde_json::to_vec(plan).doing("describe the sandbox")?;
        channel::send(&self.socket, &plan, &[]).doing("reach the helper process")?;
        let mut buffer = [0; 1024];
        let (message, mut descriptors) =
            channel::receive(&self.socket, &mut buffer).doing("set up a process")?;
        let failure =
            || Error::fault("sandbox", String::from_utf8_lossy(message).trim_start_matches('!'));
        Ok(Listener::new(descriptors.pop().ok_or_else(failure)?))
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // The keeper exits once everything below it has.
        let _ = rustix::net::shutdown(&self.socket, Shutdown::Both);
        let _ = self.process.wait();
    }
}

impl Launcher {
    /// With a warm start, if the program has one and it works.
    pub(in crate::run) fn new(
        runner: &Runner,
        launch: &Launch,
        start: &Start,
        folder: &Folder,
    ) -> Result<Self> {
        let mut plan = SandboxPlan {
            isolation: start.isolation,
            view: match start.isolation {
                Isolation::None => View::default(),
                Isolation::Namespaces | Isolation::Landlock => View::of(runner, launch, folder),
            },
            work: start.work.clone(),
            command: Vec::new(),
            environment: start.environment.clone(),
            role: Role::Spawner,
            watch_reads: !launch.batch && !runner.settings.portable,
            terminal: launch.has_terminal(),
            confined: launch.confined,
            file_size: launch.limits.disk + 1,
            stack: launch.stack(),
        };
        // A runtime that has started has made up its mind on whether it has a terminal.
        if let Some(spawner) = &launch.spawner
            && !runner.settings.cold
            && !plan.terminal
        {
            plan.command = [&spawner.command[..], &spawner.program].concat();
            if let Ok(mut warm) = Self::following(&plan, runner, launch, folder)
                && warm.spawner.warm_up().is_some()
            {
                warm.command.take_if(|_| spawner.program.is_empty());
                return Ok(warm);
            }
        }
        plan.command = launch.command.clone();
        plan.role = Role::Case;
        Self::following(&plan, runner, launch, folder)
    }

    fn following(
        plan: &SandboxPlan,
        runner: &Runner,
        launch: &Launch,
        folder: &Folder,
    ) -> Result<Self> {
        let keeper = Keeper::start()?;
        let listener = keeper.follow(plan)?;
        let below = tree::children(keeper.process.id() as i32);
        let first = below.first().ok_or("/proc does not list children").doing("find a process")?;
        let mut guard = Guard {
            isolation: plan.isolation,
            spawner: *first,
            limits: launch.limits,
            writable: plan.view.writable.clone(),
            broker: None,
        };
        if plan.isolation == Isolation::Landlock {
            guard.broker = Some(Broker::new(folder).on("open", folder.root())?);
        }
        let spawner = Spawner {
            socket: keeper.socket.try_clone().doing("make a socket")?,
            listener,
            guard,
            blind: runner.settings.portable,
            warm_up_cpu: Duration::ZERO,
            reaped_cpu: Duration::ZERO,
            touched: false,
            only_computed: true,
            broken: false,
        };
        Ok(Self {
            spawner,
            command: Some(launch.command.clone()),
            terminal: plan.terminal,
            _keeper: keeper,
        })
    }

    /// Starts a case. `file` is its input, if it holds no dialogue.
    pub(in crate::run) fn start<'a>(
        &'a mut self,
        args: &[String],
        file: Option<File>,
        folder: &'a Folder,
    ) -> Result<StartedProgram<'a>> {
        let (streams, theirs) = if self.terminal && file.is_none() {
            Streams::terminal().doing("open a terminal")?
        } else {
            Streams::pipes(file).doing("make a pipe")?
        };
        StartedProgram::start(&mut self.spawner, args, streams, theirs, folder)
    }

    /// Whether a case may have changed the folder since this was last asked.
    pub fn take_touched(&mut self) -> bool {
        std::mem::take(&mut self.spawner.touched) || self.spawner.broken
    }

    /// Whether it is for `command`, and no case was left unfinished in it.
    pub fn can_start(&self, command: &[String]) -> bool {
        let fits = match &self.command {
            Some(own) => own == command,
            // It may have waited for long.
            None => !self.spawner.has_ended(),
        };
        fits && !self.spawner.broken
    }

    /// Whether its spawner knows no program, so that each request must name one.
    pub fn serves_any_program(&self) -> bool {
        self.command.is_none()
    }

    /// Whether nothing is left in it of the programs that it has run.
    pub fn can_be_passed_on(&self) -> bool {
        self.serves_any_program() && self.spawner.only_computed && !self.spawner.broken
    }
}

/// Sets up a sandbox of one kind, with all its checks, and takes it down again.
pub fn try_out(runner: &Runner, isolation: Isolation) -> Result<()> {
    let folder = Folder::new(runner.scratch())?;
    let start = Start { isolation, work: folder.work(), environment: Default::default() };
    let launch = Launch::new(Vec::new(), Place::Fresh(Default::default()), Limits::CASE);
    Launcher::new(runner, &launch, &start, &folder).map(drop)
}

//! The helper processes: the keeper, and the spawner that it starts.

use std::ffi::CString;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{self, Pid, PidfdFlags, Resource, Rlimit};
use rustix::stdio;

use super::confine::{self, Confined};
use super::plan::{Role, SandboxPlan};
use super::sys::{self, Patience};
use super::{channel, filter, tree};
use crate::run::Isolation;
use crate::run::machine::OPEN_FILES;

/// The first argument with which the grader's binary becomes a keeper.
pub const ARGUMENT: &str = "--internal-keeper";

/// Standard input is the socket to the grader.
pub fn main() -> ! {
    let socket = stdio::stdin();
    let outcome = keep();
    if let Err(cause) = &outcome {
        // If the grader is gone too, there is nobody to tell.
        let _ = channel::send(socket, format!("!{cause}").as_bytes(), &[]);
    }
    sys::exit(outcome.is_err().into())
}

fn keep() -> Confined {
    sys::close_inherited()?;
    sys::reset_signals();
    // Neither Ctrl-C nor `pkill grader` may end the keeper before its work is done.
    process::setsid()?;
    rustix::thread::set_name(c"keeper")?;
    let plan: SandboxPlan = serde_json::from_slice(
        channel::receive(stdio::stdin(), &mut vec![0; channel::LONGEST])?.0,
    )?;
    process::set_child_subreaper(Some(process::getpid()))?;
    if plan.isolation == Isolation::Namespaces {
        confine::enter_namespaces()?;
    }
    let Some(spawner) = sys::fork()? else { return spawn_cases(&plan) };
    let watched = Pid::from_raw(spawner)
        .ok_or(rustix::io::Errno::SRCH)
        .and_then(|pid| process::pidfd_open(pid, PidfdFlags::empty()));
    if let Ok(spawner) = &watched {
        let mut either = [
            PollFd::from_borrowed_fd(stdio::stdin(), PollFlags::RDHUP),
            PollFd::new(spawner, PollFlags::IN),
        ];
        while poll(&mut either, None).is_err() {}
    }
    // In namespaces this ends them all. Otherwise the rest become our children, and go next.
    tree::kill(&[spawner]);
    while sys::reap(Patience::Wait).is_ok() && plan.isolation != Isolation::Namespaces {
        tree::kill(&tree::below(process::getpid().as_raw_pid()).processes);
    }
    Ok(watched.map(drop)?)
}

fn spawn_cases(plan: &SandboxPlan) -> Confined {
    process::set_parent_process_death_signal(Some(process::Signal::KILL))?;
    process::set_child_subreaper(Some(process::getpid()))?;
    let socket = rustix::io::fcntl_dupfd_cloexec(stdio::stdin(), 3)?;
    rustix::thread::set_no_new_privs(true)?;
    match plan.isolation {
        Isolation::Namespaces => confine::mount_view(&plan.view)?,
        Isolation::Landlock => confine::landlock_view(&plan.view)?,
        Isolation::None => {}
    }
    std::env::set_current_dir(&plan.work)
        .map_err(|cause| format!("could not enter {}: {cause}", plan.work.display()))?;
    let mut limits = vec![(Resource::Core, 0), (Resource::Fsize, plan.file_size)];
    limits.extend(plan.stack.map(|stack| (Resource::Stack, stack)));
    if plan.isolation != Isolation::None {
        limits.push((Resource::Nofile, OPEN_FILES));
        confine::drop_privileges()?;
        confine::check_view(&plan.view)?;
    }
    for (resource, wanted) in limits {
        let limit =
            Some(process::getrlimit(resource).maximum.map_or(wanted, |most| most.min(wanted)));
        process::setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
    }
    let listener = sys::install_filter(&filter::program(plan)).map_err(no_listener)?;
    if plan.isolation != Isolation::None && sys::unshare(0).is_ok() {
        return Err("the seccomp filter has no effect".into());
    }
    channel::send(&socket, b"ready", &[listener.as_fd()])?;
    drop(listener);

    let words = |words: &mut dyn Iterator<Item = String>| {
        words.map(CString::new).collect::<Result<Vec<_>, _>>()
    };
    let mut command = words(&mut plan.command.iter().cloned())?;
    let environment =
        words(&mut plan.environment.iter().map(|(name, value)| format!("{name}={value}")))?;
    if plan.role == Role::Spawner {
        // A runtime makes its streams from what 0, 1 and 2 are when it starts: they must be pipes.
        let (reader, writer) = rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC)?;
        let inherited = rustix::io::dup(&socket)?;
        command.push(CString::new(inherited.as_raw_fd().to_string())?);
        set_streams([&reader, &writer, &writer])?;
        give_up(plan, &socket, &command[0], &sys::execute(&command, &environment));
    }
    let mut buffer = vec![0; channel::LONGEST];
    while let Ok((request, streams)) = channel::receive(&socket, &mut buffer) {
        let arguments = request.split(|&byte| byte == 0).skip(1);
        let mut command = command.clone();
        command.extend(arguments.filter_map(|word| CString::new(word).ok()));
        // A batch is measured, so it gets the slower start, which adds nothing to its memory.
        let case = if plan.watch_reads {
            sys::spawn(&command, &environment, &streams)
                .unwrap_or_else(|cause| give_up(plan, &socket, &command[0], &cause))
        } else if let Some(case) = sys::fork()? {
            case
        } else {
            process::setsid()?;
            set_streams([&streams[0], &streams[1], &streams[2]])?;
            give_up(plan, &socket, &command[0], &sys::execute(&command, &environment));
        };
        drop(streams);
        report(&socket, case)?;
    }
    Ok(())
}

fn no_listener(cause: std::io::Error) -> String {
    let mut message = format!("could not install a seccomp listener: {cause}");
    if cause.raw_os_error() == Some(libc::EBUSY) {
        message += ". The kernel allows one, and whatever started the grader has it. WSL 2 does with mirrored networking: set networkingMode=nat in .wslconfig and run `wsl --shutdown`. Elsewhere, start the grader outside the container or sandbox that it is in";
    }
    message
}

fn set_streams([input, output, errors]: [&OwnedFd; 3]) -> rustix::io::Result<()> {
    stdio::dup2_stdin(input).and(stdio::dup2_stdout(output)).and(stdio::dup2_stderr(errors))
}

/// Says why `program` did not start.
fn give_up(plan: &SandboxPlan, socket: &OwnedFd, program: &CString, cause: &std::io::Error) -> ! {
    // These say that the file is no program, or that its loader or interpreter is not there.
    let is_damaged = [libc::ENOEXEC, libc::ENOENT, libc::ELIBBAD, libc::EIO, libc::ELOOP]
        .contains(&cause.raw_os_error().unwrap_or(0));
    let whose = if plan.confined && is_damaged { '?' } else { '!' };
    let message = format!("{whose}could not start {}: {cause}", program.to_string_lossy());
    let _ = channel::send(socket, message.as_bytes(), &[]);
    sys::exit(127)
}

/// A warm start's spawner has the same loop.
fn report(socket: &OwnedFd, case: i32) -> Confined {
    let mut status = None;
    let mut cpu = Duration::ZERO;
    let mut peak = 0;
    let mut told = false;
    loop {
        let patience = if status.is_none() || told { Patience::Wait } else { Patience::Return };
        let done = match sys::reap(patience) {
            Ok(Some(reaped)) => {
                cpu += reaped.cpu;
                peak = peak.max(reaped.peak_kilobytes);
                if reaped.pid == case {
                    status.get_or_insert(reaped.status);
                }
                continue;
            }
            Ok(None) => false,
            Err(_) => true,
        };
        let message =
            format!("{} {} {peak} {}", status.unwrap_or(0), cpu.as_micros(), u8::from(done));
        channel::send(socket, message.as_bytes(), &[])?;
        if done {
            return Ok(());
        }
        told = true;
    }
}

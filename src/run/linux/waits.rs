//! The general test for a wait: every thread is blocked, and one of them on our input.

use std::fs;
use std::os::unix::fs::MetadataExt;

use procfs::process::{Schedstat, Syscall};
use procfs::{FromRead, ProcError};

use super::filter::{EPOLL, OLD_POLL, SELECT};
use super::tree;

/// Which file or pipe a descriptor is open on.
#[derive(Clone, Copy)]
pub struct FileId {
    pub device: u64,
    pub inode: u64,
}

/// What a whole process tree is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    /// It computes, or sleeps without listening.
    Busy,
    /// It listens for input, but a timer may wake it first.
    MayWait,
    Waits,
}

#[derive(PartialEq)]
enum Thread {
    Running,
    Sleeping,
    Blocked,
    Listening {
        timed: bool,
    },
    /// The system does not let us look.
    Unseen,
}

/// Whether a thread's descriptor is our input.
pub fn is_input(thread: i32, descriptor: u64, input: FileId) -> bool {
    match fs::metadata(format!("/proc/{thread}/fd/{}", descriptor as i32)) {
        Ok(file) => file.dev() == input.device && file.ino() == input.inode,
        Err(cause) => cause.kind() == std::io::ErrorKind::PermissionDenied && descriptor == 0,
    }
}

/// `input` must be empty. `worker` is the thread that was last seen running.
pub fn state(spawner: i32, input: FileId, worker: &mut Option<i32>) -> State {
    // Most probes find the same thread still at work, and that is quick to see.
    if worker.is_some_and(|thread| matches!(tree::system_call(thread), Ok(Syscall::Running))) {
        return State::Busy;
    }
    let threads = tree::below(spawner).threads;
    let before = wake_ups(&threads);
    let mut seen = Vec::new();
    for &thread in &threads {
        seen.push(look_at(thread, input));
        if seen.last() == Some(&Thread::Running) {
            *worker = Some(thread);
            return State::Busy;
        }
    }
    let has = |kind| seen.contains(&kind);
    let listens = has(Thread::Listening { timed: false });
    let state = if listens && !has(Thread::Sleeping) {
        State::Waits
    } else if listens || has(Thread::Listening { timed: true }) || has(Thread::Unseen) {
        State::MayWait
    } else {
        return State::Busy;
    };
    // Threads are looked at one by one, so work may have passed from a later to an earlier one.
    let still = threads.iter().all(|&thread| is_at_rest(thread))
        && wake_ups(&threads) == before
        && tree::below(spawner).threads == threads;
    if still { state } else { State::Busy }
}

fn is_at_rest(thread: i32) -> bool {
    tree::thread_stat(thread).is_some_and(|stat| !tree::is_runnable(&stat))
}

/// For each thread, how often and for how long it has had a core.
fn wake_ups(threads: &[i32]) -> Vec<Option<(u64, u64)>> {
    let read = |thread| Schedstat::from_file(format!("/proc/{thread}/schedstat")).ok();
    threads
        .iter()
        .map(|thread| read(thread).map(|stat| (stat.pcount, stat.sum_exec_runtime)))
        .collect()
}

fn look_at(thread: i32, input: FileId) -> Thread {
    let (call, [first, second, third, fourth, fifth, _]) = match tree::system_call(thread) {
        Ok(Syscall::Blocked { syscall_number, argument_registers, .. }) => {
            (syscall_number, argument_registers)
        }
        Ok(_) => return Thread::Running,
        Err(_) if !is_at_rest(thread) => return Thread::Running,
        Err(ProcError::PermissionDenied(_) | ProcError::NotFound(_) | ProcError::Io(..)) => {
            return Thread::Unseen;
        }
        // It is stopped outside any system call.
        Err(_) => return Thread::Blocked,
    };
    let (listens, timed) = match call {
        libc::SYS_nanosleep | libc::SYS_clock_nanosleep => return Thread::Sleeping,
        libc::SYS_read | libc::SYS_readv | libc::SYS_splice => {
            (is_input(thread, first, input), false)
        }
        libc::SYS_epoll_pwait2 => (epoll_watches(thread, first, input), fourth != 0),
        libc::SYS_ppoll => (poll_watches(thread, first, second, input), third != 0),
        _ if EPOLL.contains(&call) => (epoll_watches(thread, first, input), fourth as i32 >= 0),
        _ if OLD_POLL.contains(&call) => {
            (poll_watches(thread, first, second, input), third as i32 >= 0)
        }
        // With no descriptors, `select` is an old way to sleep.
        _ if SELECT.contains(&call) && first == 0 => return Thread::Sleeping,
        _ if SELECT.contains(&call) => (select_watches(thread, second, input), fifth != 0),
        _ => (false, false),
    };
    if listens { Thread::Listening { timed } } else { Thread::Blocked }
}

fn epoll_watches(thread: i32, epoll: u64, input: FileId) -> bool {
    // `procfs` has no reader for this file.
    let watched =
        fs::read_to_string(format!("/proc/{thread}/fdinfo/{}", epoll as i32)).unwrap_or_default();
    watched
        .lines()
        .any(|line| line.starts_with("tfd:") && line.contains(&format!(" ino:{:x} ", input.inode)))
}

fn poll_watches(thread: i32, address: u64, count: u64, input: FileId) -> bool {
    let entries =
        tree::read_memory(thread, address, 8 * count.min(64) as usize).unwrap_or_default();
    entries.chunks_exact(8).any(|entry| {
        is_input(thread, u32::from_ne_bytes([entry[0], entry[1], entry[2], entry[3]]).into(), input)
    })
}

fn select_watches(thread: i32, address: u64, input: FileId) -> bool {
    let set = tree::read_memory(thread, address, 8).unwrap_or_default();
    (0..8 * set.len())
        .any(|bit| set[bit / 8] >> (bit % 8) & 1 == 1 && is_input(thread, bit as u64, input))
}

//! The general test for a wait: every thread is blocked, and one of them on our input.

use std::fs;
use std::os::unix::fs::MetadataExt;

use super::filter::{EPOLL, OLD_POLL, SELECT};
use super::tree::{self, Stat};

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

pub fn is_input(thread: i32, descriptor: u64, input: u64) -> bool {
    match fs::metadata(format!("/proc/{thread}/fd/{}", descriptor as i32)) {
        Ok(file) => file.ino() == input,
        Err(cause) => cause.kind() == std::io::ErrorKind::PermissionDenied && descriptor == 0,
    }
}

/// `input` is the inode of the pipe, which must be empty.
pub fn state(spawner: i32, input: u64) -> State {
    let all = || tree::below(spawner).into_iter().flat_map(tree::threads).collect::<Vec<_>>();
    let threads = all();
    let before = wake_ups(&threads);
    let mut seen = Vec::new();
    for &thread in &threads {
        seen.push(look_at(thread, input));
        if seen.last() == Some(&Thread::Running) {
            return State::Busy;
        }
    }
    let has = |kind| seen.contains(&kind);
    let state = match has(Thread::Listening { timed: false }) {
        true if !has(Thread::Sleeping) => State::Waits,
        listens if listens || has(Thread::Listening { timed: true }) || has(Thread::Unseen) => {
            State::MayWait
        }
        _ => return State::Busy,
    };
    // Threads are looked at one by one, so work may have passed from a later to an earlier one.
    let still = threads
        .iter()
        .all(|&thread| Stat::of_thread(thread).is_some_and(|stat| !stat.is_runnable()));
    if still && wake_ups(&threads) == before && all() == threads { state } else { State::Busy }
}

fn wake_ups(threads: &[i32]) -> Vec<String> {
    threads
        .iter()
        .map(|thread| fs::read_to_string(format!("/proc/{thread}/schedstat")).unwrap_or_default())
        .collect()
}

fn look_at(thread: i32, input: u64) -> Thread {
    let Ok(text) = fs::read_to_string(format!("/proc/{thread}/syscall")) else {
        return if Stat::of_thread(thread).is_none_or(|stat| stat.is_runnable()) {
            Thread::Running
        } else {
            Thread::Unseen
        };
    };
    let mut fields = text.split_whitespace();
    let Some(call) = fields.next().and_then(|number| number.parse::<i64>().ok()) else {
        return Thread::Running;
    };
    let arguments: Vec<u64> = fields
        .filter_map(|field| u64::from_str_radix(field.trim_start_matches("0x"), 16).ok())
        .collect();
    let &[first, second, third, fourth, fifth, ..] = &arguments[..] else { return Thread::Blocked };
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

fn epoll_watches(thread: i32, epoll: u64, input: u64) -> bool {
    let watched =
        fs::read_to_string(format!("/proc/{thread}/fdinfo/{}", epoll as i32)).unwrap_or_default();
    watched
        .lines()
        .any(|line| line.starts_with("tfd:") && line.contains(&format!(" ino:{input:x} ")))
}

fn poll_watches(thread: i32, address: u64, count: u64, input: u64) -> bool {
    let entries =
        tree::read_memory(thread, address, 8 * count.min(64) as usize).unwrap_or_default();
    entries.chunks_exact(8).any(|entry| {
        is_input(thread, u32::from_ne_bytes([entry[0], entry[1], entry[2], entry[3]]).into(), input)
    })
}

fn select_watches(thread: i32, address: u64, input: u64) -> bool {
    let set = tree::read_memory(thread, address, 8).unwrap_or_default();
    (0..8 * set.len())
        .any(|bit| set[bit / 8] >> (bit % 8) & 1 == 1 && is_input(thread, bit as u64, input))
}

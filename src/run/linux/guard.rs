//! Decides on the system calls that the filter hands over, other than reads.
//!
//! A path in a program's memory can change after we have read it. So a call proceeds only on the
//! strength of its registers, or of the kernel's own checks; paths serve for notes and the broker.

use std::collections::BTreeSet;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use libc::*;

use super::broker::Broker;
use super::filter::{
    ATTRIBUTES, FORK, HARMLESS_REQUESTS, OLD_ATTRIBUTES, OLD_LINK, OLD_UNLINK, OPEN, TARGETED,
    TERMINAL_REQUESTS, TRACING,
};
use super::ledger::Ledger;
use super::sys::{Answer, Call};
use super::tree;
use crate::limits::Limits;
use crate::run::{Isolation, Limit, Refusal};
use crate::text::shorten;

const NEW_NAMESPACES: i32 = CLONE_NEWUSER
    | CLONE_NEWNS
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_NEWIPC
    | CLONE_NEWUTS
    | CLONE_NEWCGROUP;
/// What a socket's buffers can hold.
const SOCKET_BYTES: u64 = 256 * 1024;
const MOST_REFUSALS: usize = 4;

/// The rules for the cases of one spawner.
pub struct Guard {
    pub isolation: Isolation,
    pub spawner: i32,
    pub limits: Limits,
    pub writable: BTreeSet<PathBuf>,
    pub broker: Option<Broker>,
}

/// What the guard has seen of one case.
#[derive(Default)]
pub struct Conduct {
    /// It may have changed its folder.
    pub touched: bool,
    /// At least as many as the threads and processes that it has beside the first.
    pub forks: usize,
    /// Shared mappings and sockets hold memory that no process need show as its own.
    pub reserved: u64,
    pub exceeded: Option<Limit>,
    pub refusals: BTreeSet<Refusal>,
    pub ledger: Ledger,
    /// Its children may end without being reaped, and take their CPU time with them.
    pub drops_children: bool,
    /// What it gets for `/dev/tty`.
    pub terminal: Option<OwnedFd>,
}

impl Conduct {
    fn refuse(&mut self, refusal: Refusal, errno: i32) -> Answer {
        if self.refusals.len() < MOST_REFUSALS {
            self.refusals.insert(refusal);
        }
        Answer::Fail(errno)
    }
}

impl Guard {
    /// Answers a call, and notes in `conduct` what it shows.
    pub fn decide(&self, call: &Call, conduct: &mut Conduct) -> Answer {
        let [first, second, ..] = call.arguments;
        match call.number {
            _ if call.thread == self.spawner => Answer::Proceed,
            number if FORK.contains(&number) => self.fork(call, conduct),
            number if TRACING.contains(&number) => conduct.refuse(Refusal::OtherProcess, EPERM),
            number if TARGETED.contains(&number) => self.target(first as i32, conduct),
            libc::SYS_socket if first as i32 == AF_UNIX && second as i32 & 0xf == SOCK_STREAM => {
                self.reserve(SOCKET_BYTES, conduct)
            }
            libc::SYS_socketpair => self.reserve(2 * SOCKET_BYTES, conduct),
            libc::SYS_mmap => self.map(call, conduct),
            libc::SYS_ioctl => {
                let request = second as u32;
                let is_allowed = self.isolation == Isolation::None
                    || HARMLESS_REQUESTS.contains(&request)
                    || TERMINAL_REQUESTS.contains(&request);
                if is_allowed { Answer::Proceed } else { Answer::Fail(ENOTTY) }
            }
            libc::SYS_socket => conduct.refuse(Refusal::Network, EACCES),
            libc::SYS_connect => match self.broker.as_ref().map(|broker| broker.connect(call)) {
                Some(Ok(answer)) => answer,
                // The C library asks this service about users, and does without it.
                Some(Err(path)) if path.contains("nscd") => Answer::Fail(ENOENT),
                _ => conduct.refuse(Refusal::Network, EACCES),
            },
            _ => {
                conduct.touched = true;
                self.change_files(call, conduct).unwrap_or(Answer::Proceed)
            }
        }
    }

    /// `None` leaves the call to the kernel.
    fn change_files(&self, call: &Call, conduct: &mut Conduct) -> Option<Answer> {
        let [first, second, third, fourth, ..] = call.arguments;
        let text = |address| tree::read_text(call.thread, address).unwrap_or_default();
        if call.number == SYS_openat {
            return self.open(&text(second), third as i32, conduct);
        }
        if OPEN.contains(&call.number) {
            return self.open(&text(first), second as i32, conduct);
        }
        let broker = self.broker.as_ref()?;
        match call.number {
            libc::SYS_truncate => Some(Answer::Fail(EPERM)),
            libc::SYS_linkat => broker.link(&text(second), &text(fourth)),
            libc::SYS_unlinkat => broker.unlink(&text(second)),
            number if OLD_LINK.contains(&number) => broker.link(&text(first), &text(second)),
            number if OLD_UNLINK.contains(&number) => broker.unlink(&text(first)),
            number if ATTRIBUTES.contains(&number) || OLD_ATTRIBUTES.contains(&number) => {
                Some(Answer::Pretend)
            }
            _ => None,
        }
    }

    fn map(&self, call: &Call, conduct: &mut Conduct) -> Answer {
        let [_, length, protection, flags, descriptor, _] = call.arguments;
        let path = format!("/proc/{}/fd/{}", call.thread, descriptor as i32);
        let is_file = flags as i32 & MAP_ANONYMOUS == 0
            && std::fs::metadata(path).is_ok_and(|file| file.is_file());
        if is_file && conduct.touched {
            conduct.ledger.hold_file(call.thread, descriptor as i32);
        }
        // Runtimes map their own large files, to read them.
        let is_free = is_file && protection as i32 & PROT_WRITE == 0;
        self.reserve(if is_free { 0 } else { length }, conduct)
    }

    fn fork(&self, call: &Call, conduct: &mut Conduct) -> Answer {
        if self.isolation != Isolation::None
            && call.number == SYS_clone
            && call.arguments[0] as i32 & NEW_NAMESPACES != 0
        {
            return Answer::Fail(EPERM);
        }
        conduct.forks += 1;
        if conduct.forks >= self.limits.processes {
            conduct.forks = tree::below(self.spawner).threads.len();
            if conduct.forks >= self.limits.processes {
                conduct.exceeded.get_or_insert(Limit::Processes);
            }
        }
        if conduct.exceeded.is_some() { Answer::Fail(EAGAIN) } else { Answer::Proceed }
    }

    fn reserve(&self, bytes: u64, conduct: &mut Conduct) -> Answer {
        conduct.reserved = conduct.reserved.saturating_add(bytes);
        if conduct.reserved <= self.limits.memory {
            return Answer::Proceed;
        }
        conduct.exceeded = Some(Limit::Memory);
        Answer::Fail(ENOMEM)
    }

    /// A negative target is a process group, and -1 is everyone.
    fn target(&self, target: i32, conduct: &mut Conduct) -> Answer {
        if target.unsigned_abs() == 1 {
            return conduct.refuse(Refusal::OtherProcess, EPERM);
        }
        if self.isolation == Isolation::Namespaces {
            return Answer::Proceed;
        }
        let own = tree::below(self.spawner);
        let is_in_group = |&process: &i32| {
            tree::process_stat(process).is_some_and(|stat| stat.pgrp == target.wrapping_neg())
        };
        if own.threads.contains(&target) || target < 0 && own.processes.iter().any(is_in_group) {
            Answer::Proceed
        } else if tree::process_stat(target.wrapping_abs()).is_some() {
            conduct.refuse(Refusal::OtherProcess, EPERM)
        } else {
            Answer::Fail(ESRCH)
        }
    }

    fn open(&self, path: &str, flags: i32, conduct: &mut Conduct) -> Option<Answer> {
        if path == "/dev/tty"
            && let Some(terminal) = &conduct.terminal
        {
            return Some(terminal.try_clone().map_or(Answer::Fail(EMFILE), Answer::File));
        }
        if self.isolation == Isolation::None {
            return None;
        }
        if let Some(broker) = &self.broker {
            // Landlock before Linux 6.2 lets this empty any readable file.
            if flags & O_TRUNC != 0 && ![O_WRONLY, O_RDWR].contains(&(flags & O_ACCMODE)) {
                return Some(Answer::Fail(EACCES));
            }
            if let Some(answer) = broker.open(path, flags) {
                return Some(answer);
            }
        }
        let under = |folder: &Path| Path::new(path).starts_with(folder);
        let outside =
            path.starts_with('/') || path.starts_with("../") && !path.starts_with("../tmp");
        let allowed = self.writable.iter().any(|folder| under(folder))
            || ["/dev", "/proc"].map(Path::new).into_iter().any(under);
        if outside
            && !allowed
            && !(self.broker.is_none() && Path::new(path).parent() == Some(Path::new("/tmp")))
        {
            // The kernel does the refusing.
            conduct.refuse(Refusal::Write(shorten(path, 200)), EACCES);
        }
        None
    }
}

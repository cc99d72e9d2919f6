//! The limits that the grader itself was started under, held against what a run may use.

use std::path::Path;

use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};

use super::{Ending, Launch, Run, Shortage};
use crate::limits::{Limits, MEGABYTE};

/// How many files a program may have open.
pub const OPEN_FILES: u64 = 1024;
/// What Linux gives by default. macOS gives a little less.
const STACK: u64 = if cfg!(target_os = "linux") { 8 * MEGABYTE } else { 7 * MEGABYTE };

/// What the grader, and so every program, can have at most. `u64::MAX` is no limit.
pub struct Machine {
    file_size: u64,
    address_space: u64,
    stack: u64,
    cpu_seconds: u64,
    open_files: u64,
    processes: u64,
    /// How many processes the kernel had killed for lack of memory when we started.
    killed_before: i64,
}

/// Raises a soft limit towards `wanted`, and returns the hard one.
fn raise(resource: Resource, wanted: u64) -> u64 {
    let Rlimit { current, maximum } = getrlimit(resource);
    let most = maximum.unwrap_or(u64::MAX);
    if current.is_some_and(|current| current < wanted) {
        let current = if wanted < most { Some(wanted) } else { maximum };
        if setrlimit(resource, Rlimit { current, maximum }).is_err() {
            return getrlimit(resource).current.unwrap_or(u64::MAX);
        }
    }
    most
}

impl Machine {
    /// Lifts the soft limits of this process, so that only the hard ones are left to mind.
    pub fn claim() -> Self {
        Self {
            file_size: raise(Resource::Fsize, u64::MAX),
            address_space: raise(Resource::As, u64::MAX).min(raise(Resource::Data, u64::MAX)),
            stack: raise(Resource::Stack, STACK),
            cpu_seconds: raise(Resource::Cpu, u64::MAX),
            open_files: raise(Resource::Nofile, 8 * OPEN_FILES),
            processes: raise(Resource::Nproc, u64::MAX).min(processes_in_container()),
            killed_before: killed_for_memory(),
        }
    }

    /// What may have held `run` back. It wrote in `folder`, if anywhere.
    pub fn shortage(&self, launch: &Launch, run: &Run, folder: &Path) -> Option<Shortage> {
        let limits = launch.limits;
        let ended_by = |signal: Signal| run.ending == Ending::Signalled(signal.as_raw());
        if matches!(run.ending, Ending::Exceeded(_)) {
            return None;
        }
        if let Some(written) = run.usage.written {
            let due = limits.disk.min(Limits::CASE.disk);
            if !has_room(folder, due.saturating_sub(written)) {
                return Some(Shortage::Disk);
            }
            if self.file_size < due {
                return Some(Shortage::FileSize);
            }
        }
        let found = if ended_by(Signal::KILL) && killed_for_memory() > self.killed_before {
            Shortage::Memory
        } else if (ended_by(Signal::KILL) || ended_by(Signal::XCPU))
            && self.cpu_seconds <= limits.cpu.as_secs()
        {
            Shortage::Cpu
        } else if ended_by(Signal::SEGV) && self.stack < launch.stack().unwrap_or(STACK) {
            Shortage::Stack
        } else if self.address_space / 2 < limits.memory {
            // A program reserves more than it uses.
            Shortage::AddressSpace
        } else if self.open_files < OPEN_FILES {
            Shortage::OpenFiles
        } else if run.usage.forked && self.processes / 2 < limits.processes as u64 {
            // The grader and the other cases count too.
            Shortage::Processes
        } else {
            return None;
        };
        Some(found)
    }
}

fn has_room(folder: &Path, bytes: u64) -> bool {
    let space = rustix::fs::statvfs(folder);
    if space.is_ok_and(|space| space.f_bavail.saturating_mul(space.f_frsize) < bytes) {
        return false;
    }
    // Only a write shows a quota, or that no inode is left.
    let probe = tempfile::tempfile_in(folder);
    probe.and_then(|mut file| std::io::Write::write_all(&mut file, &[0; 4096])).is_ok()
}

#[cfg(target_os = "linux")]
fn killed_for_memory() -> i64 {
    procfs::vmstat().ok().and_then(|counts| counts.get("oom_kill").copied()).unwrap_or(0)
}

/// The lowest `pids.max` of our control group and those above it.
#[cfg(target_os = "linux")]
fn processes_in_container() -> u64 {
    let groups = procfs::process::Process::myself().and_then(|process| process.cgroups());
    let mut lowest = u64::MAX;
    for group in groups.into_iter().flatten().filter(|group| group.hierarchy == 0) {
        for folder in Path::new(&group.pathname).ancestors() {
            let most =
                std::fs::read_to_string(format!("/sys/fs/cgroup{}/pids.max", folder.display()));
            lowest = lowest.min(most.unwrap_or_default().trim().parse().unwrap_or(u64::MAX));
        }
    }
    lowest
}

#[cfg(not(target_os = "linux"))]
fn killed_for_memory() -> i64 {
    0
}

#[cfg(not(target_os = "linux"))]
fn processes_in_container() -> u64 {
    u64::MAX
}

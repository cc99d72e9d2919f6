//! A process tree, as `/proc` shows it. Any process may end while it is being read.

use std::fs::File;
use std::os::unix::fs::FileExt;

use procfs::FromRead;
use procfs::process::{Process, Stat, Syscall, Task};
use rustix::process::{Pid, Signal, kill_process};

use super::filter::FORK;

fn tasks(process: i32) -> impl Iterator<Item = Task> {
    Process::new(process).and_then(|process| process.tasks()).into_iter().flatten().flatten()
}

/// The ids of a process's threads.
pub fn threads(process: i32) -> Vec<i32> {
    tasks(process).map(|task| task.tid).collect()
}

/// The processes below one, and the threads of them all.
pub struct Descendants {
    pub processes: Vec<i32>,
    pub threads: Vec<i32>,
}

fn children_of(task: &Task) -> Vec<i32> {
    task.children().into_iter().flatten().map(|child| child as i32).collect()
}

/// The children of a process that has one thread.
pub fn children(process: i32) -> Vec<i32> {
    let task = Process::new(process).and_then(|process| process.task_main_thread());
    task.as_ref().map(children_of).unwrap_or_default()
}

/// All the descendants of a process that has one thread, each after its parent.
pub fn below(top: i32) -> Descendants {
    let mut found = Descendants { processes: children(top), threads: Vec::new() };
    let mut next = 0;
    while let Some(&process) = found.processes.get(next) {
        for task in tasks(process) {
            found.threads.push(task.tid);
            found.processes.extend(children_of(&task));
        }
        next += 1;
    }
    found
}

/// Sends each process the signal that cannot be caught.
pub fn kill(processes: &[i32]) {
    for pid in processes.iter().filter_map(|&process| Pid::from_raw(process)) {
        // It may have ended by itself.
        let _ = kill_process(pid, Signal::KILL);
    }
}

/// The figures of a whole process.
pub fn process_stat(process: i32) -> Option<Stat> {
    Stat::from_file(format!("/proc/{process}/stat")).ok()
}

/// The figures of one thread.
pub fn thread_stat(thread: i32) -> Option<Stat> {
    Stat::from_file(format!("/proc/{thread}/task/{thread}/stat")).ok()
}

/// The system call that a thread is in.
pub fn system_call(thread: i32) -> procfs::ProcResult<Syscall> {
    Syscall::from_file(format!("/proc/{thread}/syscall"))
}

/// Whether a thread runs, or waits only for the machine: a core or a disk.
pub fn is_runnable(thread: &Stat) -> bool {
    match thread.state {
        'R' => true,
        // A parent in `vfork` has this state too, for as long as its child likes.
        'D' => !matches!(
            system_call(thread.pid),
            Ok(Syscall::Blocked { syscall_number, .. }) if FORK.contains(&syscall_number)
        ),
        _ => false,
    }
}

/// The bytes of a process that are in memory.
pub fn resident(stat: &Stat) -> u64 {
    stat.rss * procfs::page_size()
}

/// Up to `length` bytes of another process's memory.
pub fn read_memory(thread: i32, address: u64, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    let read = File::open(format!("/proc/{thread}/mem")).ok()?.read_at(&mut bytes, address).ok()?;
    bytes.truncate(read);
    Some(bytes)
}

/// A path or another C string in another process's memory.
pub fn read_text(thread: i32, address: u64) -> Option<String> {
    let bytes = read_memory(thread, address, 1024)?;
    Some(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).into_owned())
}

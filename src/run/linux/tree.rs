//! A process tree, as `/proc` shows it. Any process may end while it is being read.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::run::meter::Sample;

pub fn threads(process: i32) -> Vec<i32> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

pub fn children(process: i32, thread: i32) -> Vec<i32> {
    let list =
        fs::read_to_string(format!("/proc/{process}/task/{thread}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

/// All the descendants of a process that has one thread.
pub fn below(top: i32) -> Vec<i32> {
    let mut found = children(top, top);
    let mut next = 0;
    while let Some(&process) = found.get(next) {
        found.extend(threads(process).into_iter().flat_map(|thread| children(process, thread)));
        next += 1;
    }
    found
}

pub fn kill(processes: &[i32]) {
    for pid in processes.iter().filter_map(|&process| Pid::from_raw(process)) {
        // It may have ended by itself.
        let _ = kill_process(pid, Signal::KILL);
    }
}

/// The fields of a `stat` file, from the state on.
pub struct Stat(Vec<String>);

impl Stat {
    pub fn of_process(process: i32) -> Option<Self> {
        Self::read(format!("/proc/{process}/stat"))
    }

    pub fn of_thread(thread: i32) -> Option<Self> {
        Self::read(format!("/proc/{thread}/task/{thread}/stat"))
    }

    fn read(path: String) -> Option<Self> {
        // A program chooses its own name, which may hold brackets and stray bytes.
        let bytes = fs::read(path).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        Some(Self(
            text.rsplit_once(')')?.1.split_whitespace().take(22).map(str::to_owned).collect(),
        ))
    }

    /// By its number in proc(5).
    fn field(&self, number: usize) -> u64 {
        self.0.get(number - 3).and_then(|field| field.parse().ok()).unwrap_or(0)
    }

    pub fn is_runnable(&self) -> bool {
        matches!(self.0.first().map(String::as_str), Some("R" | "D"))
    }

    pub fn group(&self) -> i32 {
        self.field(5) as i32
    }

    fn time(&self, user_field: usize) -> Duration {
        let ticks = self.field(user_field) + self.field(user_field + 1);
        Duration::from_micros(ticks * 1_000_000 / rustix::param::clock_ticks_per_second())
    }
}

/// `earlier` is the CPU time of the cases that the spawner reaped before this one.
pub fn sample(spawner: i32, processes: &[i32], earlier: Duration, memory_limit: u64) -> Sample {
    let mut sample = Sample::default();
    if let Some(stat) = Stat::of_process(spawner) {
        sample.cpu = stat.time(16).saturating_sub(earlier);
        sample.runnable = stat.is_runnable() || processes.is_empty();
    }
    let mut resident = Vec::new();
    for (&process, stat) in
        processes.iter().filter_map(|process| Some((process, Stat::of_process(*process)?)))
    {
        sample.cpu += stat.time(14) + stat.time(16);
        let threads = threads(process);
        let stats: Vec<Stat> =
            threads.iter().filter_map(|&thread| Stat::of_thread(thread)).collect();
        sample.tasks += stats.len();
        sample.runnable |= stats.iter().any(Stat::is_runnable);
        // Once the first thread has exited, only the others show the memory.
        let pages = stats.iter().map(|stat| stat.field(24)).max().unwrap_or(0);
        resident.push((
            threads.last().copied().unwrap_or(process),
            pages * rustix::param::page_size() as u64,
        ));
    }
    sample.memory = resident.iter().map(|(_, bytes)| bytes).sum();
    if resident.len() > 1 {
        // Forked processes share pages. Sharing them out is slow, so it is done only near the limit.
        sample.memory = match sample.memory > memory_limit {
            true => resident
                .iter()
                .map(|&(thread, bytes)| proportional_memory(thread).unwrap_or(bytes))
                .sum(),
            false => resident.iter().map(|&(_, bytes)| bytes).max().unwrap_or(0),
        };
    }
    sample
}

fn proportional_memory(thread: i32) -> Option<u64> {
    match fs::read_to_string(format!("/proc/{thread}/smaps_rollup")) {
        Ok(text) => Some(labelled(&text, "Pss:").unwrap_or(0) * 1024),
        Err(cause) => (cause.kind() != std::io::ErrorKind::PermissionDenied).then_some(0),
    }
}

fn labelled(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

pub fn process_of(thread: i32) -> Option<i32> {
    let status = fs::read(format!("/proc/{thread}/status")).ok()?;
    Some(labelled(&String::from_utf8_lossy(&status), "Tgid:")? as i32)
}

/// The size of the files that are open but have no name, which a walk of the folder misses.
pub fn unnamed_files(processes: &[i32]) -> u64 {
    let open = processes.iter().flat_map(|process| {
        fs::read_dir(format!("/proc/{process}/fd")).into_iter().flatten().flatten()
    });
    // Descriptor 0 may be the case's input.
    let files = open
        .filter(|entry| entry.file_name() != "0")
        .filter_map(|entry| fs::metadata(entry.path()).ok());
    let unnamed: BTreeMap<u64, u64> = files
        .filter(|file| file.is_file() && file.nlink() == 0)
        .map(|file| (file.ino(), file.len()))
        .collect();
    unnamed.values().sum()
}

/// Up to `length` bytes of another process's memory.
pub fn read_memory(thread: i32, address: u64, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    let read = File::open(format!("/proc/{thread}/mem")).ok()?.read_at(&mut bytes, address).ok()?;
    bytes.truncate(read);
    Some(bytes)
}

pub fn read_text(thread: i32, address: u64) -> Option<String> {
    let bytes = read_memory(thread, address, 1024)?;
    Some(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).into_owned())
}

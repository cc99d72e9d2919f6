//! Measures a case's processes, and keeps count of what `/proc` shows only for a while.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::time::Duration;

use procfs::process::{MMapPath, MemoryMaps, SmapsRollup, Stat};
use procfs::{FromBufRead, FromRead, ProcError};

use super::{sys, tree};
use crate::run::meter::Sample;

/// Each takes one of the grader's own descriptors.
const MOST_HELD_FILES: usize = 256;
/// A file whose size cannot be known counts for one part in this many of the disk limit.
const UNKNOWN_FILES: u64 = 4;
const NOT_WRITTEN: [&str; 3] = ["/dev/zero (deleted)", "/usr/lib", "/usr/bin"];

/// What one case has used so far.
#[derive(Default)]
pub struct Ledger {
    /// Each process's own CPU time, when it was last seen.
    seen: HashMap<i32, Duration>,
    /// The time of a child that nobody reaps is in no other account.
    pub cpu: Duration,
    /// The files that it has mapped, by inode. Only a descriptor tells the size of a deleted file.
    mapped: HashMap<u64, File>,
}

impl Ledger {
    /// Adds what these processes have computed since they were last seen.
    pub fn count_cpu(&mut self, processes: &[i32]) {
        for &process in processes {
            let Some(now) = sys::cpu_time(process) else { continue };
            let before = self.seen.insert(process, now).unwrap_or_default();
            // Less than before means a new process with an old number.
            self.cpu += now.checked_sub(before).unwrap_or(now);
        }
    }

    /// Notes a file that a thread is about to map.
    pub fn hold_file(&mut self, thread: i32, descriptor: i32) {
        let path = format!("/proc/{thread}/fd/{descriptor}");
        if self.mapped.len() < MOST_HELD_FILES
            && let Ok(file) = File::options().read(true).custom_flags(libc::O_PATH).open(path)
            && let Ok(metadata) = file.metadata()
        {
            self.mapped.insert(metadata.ino(), file);
        }
    }

    /// All but the disk. `earlier` is the CPU time of the cases that the spawner reaped before.
    pub fn sample(
        &mut self,
        spawner: i32,
        processes: &[i32],
        earlier: Duration,
        memory_limit: u64,
    ) -> Sample {
        let mut sample = Sample::default();
        if let Some(stat) = tree::process_stat(spawner) {
            sample.cpu = reaped_time(&stat).saturating_sub(earlier);
            sample.runnable = tree::is_runnable(&stat) || processes.is_empty();
        }
        let mut resident = Vec::new();
        for &process in processes {
            let Some(stat) = tree::process_stat(process) else { continue };
            sample.cpu += ticks(stat.utime + stat.stime) + reaped_time(&stat);
            let threads: Vec<Stat> =
                tree::threads(process).into_iter().filter_map(tree::thread_stat).collect();
            sample.tasks += threads.len();
            sample.runnable |= threads.iter().any(tree::is_runnable);
            // Once the first thread has exited, only the others show the memory.
            resident.extend(threads.into_iter().max_by_key(|thread| thread.rss));
        }
        self.count_cpu(processes);
        sample.cpu = sample.cpu.max(self.cpu);
        sample.memory = memory(&resident, memory_limit);
        sample
    }

    /// The size of the files that are open or mapped but have no name, which a walk of the folder
    /// misses.
    pub fn unnamed_files(&mut self, processes: &[i32], limit: u64) -> u64 {
        let mut sizes = HashMap::new();
        let mut mapped = HashSet::new();
        for &process in processes {
            // Once the first thread has exited, only the others show the files.
            let Some(thread) = tree::threads(process).pop() else { continue };
            for entry in fs::read_dir(format!("/proc/{thread}/fd")).into_iter().flatten().flatten()
            {
                if let Ok(file) = fs::metadata(entry.path())
                    && file.is_file()
                    && file.nlink() == 0
                {
                    sizes.insert(file.ino(), file.len());
                }
            }
            mapped.extend(deleted_mappings(thread));
        }
        for &inode in &mapped {
            let known = self.mapped.get(&inode).and_then(|file| file.metadata().ok());
            sizes.entry(inode).or_insert(match known {
                Some(file) if file.nlink() > 0 => 0,
                Some(file) => file.len(),
                None => limit / UNKNOWN_FILES,
            });
        }
        // We must not be the ones who keep a large file on the disk.
        self.mapped.retain(|inode, file| {
            mapped.contains(inode)
                || file.metadata().is_ok_and(|file| file.nlink() > 0 || file.len() <= 4096)
        });
        sizes.values().sum()
    }
}

fn ticks(count: u64) -> Duration {
    Duration::from_micros(count * 1_000_000 / procfs::ticks_per_second())
}

fn reaped_time(stat: &Stat) -> Duration {
    ticks((stat.cutime + stat.cstime) as u64)
}

/// `threads` has one thread of each process.
fn memory(threads: &[Stat], limit: u64) -> u64 {
    let sum: u64 = threads.iter().map(tree::resident).sum();
    // Forked processes share pages. Sharing them out is slow, so it is done only near the limit.
    if threads.len() > 1 && sum > limit {
        threads.iter().map(proportional_memory).sum()
    } else {
        threads.iter().map(tree::resident).max().unwrap_or(0)
    }
}

fn proportional_memory(thread: &Stat) -> u64 {
    match SmapsRollup::from_file(format!("/proc/{}/smaps_rollup", thread.pid)) {
        Ok(all) => {
            all.memory_map_rollup.iter().filter_map(|map| map.extension.map.get("Pss")).sum()
        }
        Err(ProcError::PermissionDenied(_)) => tree::resident(thread),
        Err(_) => 0,
    }
}

/// The inodes of the deleted files that a thread has in its memory.
fn deleted_mappings(thread: i32) -> Vec<u64> {
    // A program chooses its files' names, which need not be text.
    let bytes = fs::read(format!("/proc/{thread}/maps")).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let deleted: String =
        text.split_inclusive('\n').filter(|line| line.ends_with(" (deleted)\n")).collect();
    let mut inodes = Vec::new();
    for map in MemoryMaps::from_buf_read(deleted.as_bytes()).into_iter().flatten() {
        // Shared memory shows as a deleted /dev/zero, and is counted as memory. An upgrade of the
        // system deletes libraries that are in use.
        let is_ours = |path: &Path| !NOT_WRITTEN.iter().any(|start| path.starts_with(start));
        if matches!(&map.pathname, MMapPath::Path(path) if is_ours(path)) {
            inodes.push(map.inode);
        }
    }
    inodes
}

//! Measures a process and those below it, on any system.

use std::time::Duration;

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

use crate::run::meter::Sample;

/// Listing every process is slow, so new children are looked for in one sample of this many.
const SEARCH_EVERY: usize = 10;

/// The processes of one run.
pub struct Tree {
    system: System,
    root: Pid,
    members: Vec<Pid>,
    samples: usize,
}

impl Tree {
    /// For the process `root`.
    pub fn new(system: System, root: u32) -> Self {
        let root = Pid::from_u32(root);
        Self { system, root, members: vec![root], samples: 0 }
    }

    /// All but the disk.
    pub fn sample(&mut self) -> Sample {
        let details = ProcessRefreshKind::nothing().with_cpu().with_memory().without_tasks();
        self.samples += 1;
        if self.samples.is_multiple_of(SEARCH_EVERY) {
            self.find_children();
        }
        self.system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&self.members),
            true,
            details,
        );
        let mut sample = Sample::default();
        for process in self.members.iter().filter_map(|pid| self.system.process(*pid)) {
            sample.cpu += Duration::from_millis(process.accumulated_cpu_time());
            sample.memory += process.memory();
            sample.tasks += 1;
            // Elsewhere every live process is said to run.
            sample.runnable |= cfg!(target_os = "linux") && process.status() == ProcessStatus::Run;
        }
        sample
    }

    fn find_children(&mut self) {
        self.system.refresh_processes_specifics(
            ProcessesToUpdate::All,
            true,
            ProcessRefreshKind::nothing().without_tasks(),
        );
        self.members = vec![self.root];
        let mut next = 0;
        while let Some(&parent) = self.members.get(next) {
            // Windows keeps a dead parent's number, which a younger process may have by now.
            let born = self.system.process(parent).map(sysinfo::Process::start_time);
            let children = self.system.processes().values().filter(|process| {
                process.parent() == Some(parent)
                    && born.is_some_and(|born| process.start_time() >= born)
            });
            let children: Vec<Pid> = children
                .map(sysinfo::Process::pid)
                .filter(|pid| !self.members.contains(pid))
                .collect();
            self.members.extend(children);
            next += 1;
        }
    }
}

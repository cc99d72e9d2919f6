//! Holds what a run has used against its limits.

use std::time::{Duration, Instant};

use super::{Ending, Limit, Run, Usage};
use crate::error::{Error, Result};
use crate::limits::{Limits, SLEEPING_TURNS};
use crate::text::decode;

/// How often a running program is measured.
pub const SAMPLE_EVERY: Duration = Duration::from_millis(20);
/// Of standard error, this much of the start and of the end is kept.
const STDERR_KEPT: usize = 4096;
/// Standard error costs nothing, so only an endless stream of it is stopped.
const STDERR_FLOOD: u64 = 64 << 20;

/// The whole process tree at one moment.
#[derive(Default)]
pub struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    pub disk: u64,
    pub tasks: usize,
    /// Something runs, or would if it had a core.
    pub runnable: bool,
}

/// One run's use so far, and its standard error.
pub struct Meter {
    limits: Limits,
    usage: Usage,
    /// How much of its sleep was our own wait before a guess.
    excused: Duration,
    /// How much of its CPU time went to tasks that are over.
    cpu_of_earlier_tasks: Duration,
    sampled: Instant,
    /// Computing and sleeping since the last input.
    turn: Duration,
    /// All the time since the last input that the grader was there to see.
    watched: Duration,
    output: u64,
    stderr: Vec<u8>,
    stderr_total: u64,
}

impl Meter {
    /// For a run that starts now.
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            usage: Usage::default(),
            excused: Duration::ZERO,
            cpu_of_earlier_tasks: Duration::ZERO,
            sampled: Instant::now(),
            turn: Duration::ZERO,
            watched: Duration::ZERO,
            output: 0,
            stderr: Vec::new(),
            stderr_total: 0,
        }
    }

    /// Whether it is time for a sample.
    pub fn is_due(&self) -> bool {
        self.sampled.elapsed() >= SAMPLE_EVERY
    }

    /// The program has been sent input.
    pub fn new_turn(&mut self) {
        self.turn = Duration::ZERO;
        self.watched = Duration::ZERO;
    }

    /// The time that the program has used so far no longer counts against its limits.
    pub fn renew_time(&mut self) {
        self.cpu_of_earlier_tasks = self.usage.cpu;
        self.excused = self.usage.asleep;
    }

    /// We chose to wait for this long, so it is not the program's own sleep.
    pub fn excuse(&mut self, silence: Duration) {
        self.excused = (self.excused + silence).min(self.usage.asleep);
    }

    /// Drops the standard error so far.
    #[cfg(linux_kernel)]
    pub fn forget_stderr(&mut self) {
        self.stderr.clear();
        self.stderr_total = 0;
    }

    /// Cuts `output` at the limit, so that the same bytes are judged however they were chunked.
    pub fn count_output(&mut self, output: &mut Vec<u8>) {
        let room = self.limits.output.saturating_sub(self.output);
        self.output += output.len() as u64;
        output.truncate(usize::try_from(room).unwrap_or(usize::MAX));
    }

    /// Counts standard error, and keeps its start and its end.
    pub fn keep_stderr(&mut self, bytes: &[u8]) {
        self.stderr_total += bytes.len() as u64;
        self.stderr.extend_from_slice(bytes);
        if self.stderr.len() > 2 * STDERR_KEPT {
            self.stderr.drain(STDERR_KEPT..self.stderr.len() - STDERR_KEPT);
        }
    }

    /// Whether the program has printed too much.
    pub fn flooded(&self) -> bool {
        self.output > self.limits.output || self.stderr_total > STDERR_FLOOD.max(self.limits.output)
    }

    /// Adds a sample, and returns the limit that the run is now over.
    pub fn record(&mut self, sample: &Sample) -> Result<Option<Limit>> {
        // A longer gap means that the grader itself was not running: a suspended laptop, say.
        let gap = self.sampled.elapsed().min(3 * SAMPLE_EVERY);
        self.sampled = Instant::now();
        let computed = sample.cpu.saturating_sub(self.usage.cpu);
        let asleep = if sample.runnable { Duration::ZERO } else { gap.saturating_sub(computed) };
        self.usage.cpu += computed;
        self.usage.asleep += asleep;
        self.usage.peak_memory = self.usage.peak_memory.max(sample.memory);
        self.turn += computed + asleep;
        self.watched += gap;
        if self.watched > self.limits.wall * 30 + Duration::from_secs(60) {
            let message = "the machine is too busy: a program got almost no CPU time for minutes. Try again, with fewer --jobs";
            return Err(Error::fault("overloaded", message));
        }
        let slept = self.usage.asleep - self.excused;
        Ok(if let Some(limit) = self.exceeded() {
            Some(limit)
        } else if self.turn > self.limits.wall || slept > self.limits.wall * SLEEPING_TURNS {
            Some(Limit::Wall)
        } else if sample.disk > self.limits.disk {
            Some(Limit::Disk)
        } else if sample.tasks > self.limits.processes {
            Some(Limit::Processes)
        } else {
            None
        })
    }

    fn exceeded(&self) -> Option<Limit> {
        if self.usage.peak_memory > self.limits.memory {
            Some(Limit::Memory)
        } else {
            (self.usage.cpu.saturating_sub(self.cpu_of_earlier_tasks) > self.limits.cpu)
                .then_some(Limit::Cpu)
        }
    }

    /// A run that went over a limit between two samples has still gone over it.
    /// `last` is what could be measured after its end.
    pub fn settle(&mut self, ending: Ending, last: Usage) -> Run {
        self.usage = Usage {
            cpu: if last.cpu.is_zero() { self.usage.cpu } else { last.cpu },
            peak_memory: self.usage.peak_memory.max(last.peak_memory),
            asleep: self.usage.asleep,
            ..last
        };
        let wrote_too_much = last.written.is_some_and(|bytes| bytes > self.limits.disk);
        let over = self.exceeded().or(wrote_too_much.then_some(Limit::Disk));
        let ending = match (ending, over) {
            (Ending::Exceeded(_), _) | (_, None) => ending,
            (_, Some(limit)) => Ending::Exceeded(limit),
        };
        if self.stderr_total > self.stderr.len() as u64 {
            self.stderr.splice(STDERR_KEPT..STDERR_KEPT, "\n…\n".bytes());
        }
        Run {
            ending,
            stderr: decode::output(&self.stderr),
            usage: self.usage,
            refusals: Default::default(),
            input_left: false,
        }
    }
}

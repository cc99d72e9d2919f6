//! Holds what a run has used against its limits.

use std::time::{Duration, Instant};

use super::{Ending, Limit, Usage};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::text::decode;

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

pub struct Meter {
    limits: Limits,
    usage: Usage,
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
    pub fn new(limits: Limits) -> Self {
        let (turn, watched) = Default::default();
        let usage = Usage::default();
        Self {
            limits,
            usage,
            sampled: Instant::now(),
            turn,
            watched,
            output: 0,
            stderr: Vec::new(),
            stderr_total: 0,
        }
    }

    pub fn is_due(&self) -> bool {
        self.sampled.elapsed() >= SAMPLE_EVERY
    }

    pub fn new_turn(&mut self) {
        (self.turn, self.watched) = Default::default();
    }

    /// Cuts `output` at the limit, so that the same bytes are judged however they were chunked.
    pub fn count_output(&mut self, output: &mut Vec<u8>) {
        let room = self.limits.output.saturating_sub(self.output);
        self.output += output.len() as u64;
        output.truncate(usize::try_from(room).unwrap_or(usize::MAX));
    }

    pub fn keep_stderr(&mut self, bytes: &[u8]) {
        self.stderr_total += bytes.len() as u64;
        self.stderr.extend_from_slice(bytes);
        if self.stderr.len() > 2 * STDERR_KEPT {
            self.stderr.drain(STDERR_KEPT..self.stderr.len() - STDERR_KEPT);
        }
    }

    pub fn flooded(&self) -> bool {
        self.output > self.limits.output || self.stderr_total > STDERR_FLOOD.max(self.limits.output)
    }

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
        let others = [
            (self.turn > self.limits.wall, Limit::Wall),
            (sample.disk > self.limits.disk, Limit::Disk),
            (sample.tasks > self.limits.processes, Limit::Processes),
        ];
        Ok(self.exceeded().or(others.into_iter().find_map(|(over, limit)| over.then_some(limit))))
    }

    fn exceeded(&self) -> Option<Limit> {
        if self.usage.peak_memory > self.limits.memory {
            Some(Limit::Memory)
        } else {
            (self.usage.cpu > self.limits.cpu).then_some(Limit::Cpu)
        }
    }

    /// A run that went over a limit between two samples has still gone over it.
    pub fn settle(
        &mut self,
        ending: Ending,
        exact: Option<Usage>,
        disk: u64,
    ) -> (Ending, Usage, String) {
        if let Some(exact) = exact {
            self.usage.cpu = exact.cpu;
            self.usage.peak_memory = self.usage.peak_memory.max(exact.peak_memory);
        }
        let over = self.exceeded().or((disk > self.limits.disk).then_some(Limit::Disk));
        let ending = match (ending, over) {
            (Ending::Exceeded(_), _) | (_, None) => ending,
            (_, Some(limit)) => Ending::Exceeded(limit),
        };
        if self.stderr_total > self.stderr.len() as u64 {
            self.stderr.splice(STDERR_KEPT..STDERR_KEPT, "\n…\n".bytes());
        }
        (ending, self.usage, decode::output(&self.stderr))
    }
}

//! The grader's end of a spawner, which the cases of one program use in turn.

use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use procfs::process::Process;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::guard::Guard;
use super::sys::{self, Answer, Listener};
use super::{channel, tree};
use crate::error::{Doing, Error, Result};
use crate::run::Usage;
use crate::run::meter::SAMPLE_EVERY;

/// A warm start that is not ready by then is given up, however busy the machine is.
const LONGEST_WARM_UP: Duration = Duration::from_secs(30);

/// The way to a running spawner, and what its cases have left behind.
pub struct Spawner {
    pub socket: OwnedFd,
    pub listener: Listener,
    pub guard: Guard,
    /// Do not use what the kernel knows of waits.
    pub blind: bool,
    /// What a warm start did for every case, such as compiling. Each is charged for it.
    pub warm_up_cpu: Duration,
    /// The CPU time of the cases that have ended.
    pub reaped_cpu: Duration,
    /// The last case may have changed the folder.
    pub touched: bool,
    /// No case has written a file, started a process or a thread, or been refused anything.
    pub only_computed: bool,
    /// A case was left unfinished.
    pub broken: bool,
}

/// What a spawner says when a case's first process has ended.
pub struct Report {
    pub status: ExitStatus,
    /// Once all the case's processes are reaped.
    pub total: Option<Usage>,
}

impl Spawner {
    /// Whether it has ended between two cases, when it has nothing to say.
    pub fn has_ended(&self) -> bool {
        let mut watched = [PollFd::new(&self.socket, PollFlags::IN)];
        poll(&mut watched, Some(&Timespec::default())) != Ok(0)
    }

    /// Reads the message that has come.
    pub fn report(&self) -> Result<Report> {
        let mut buffer = [0; 1024];
        let (message, _) = channel::receive(&self.socket, &mut buffer).doing("follow a program")?;
        let message = String::from_utf8_lossy(message);
        let numbers: Vec<u64> =
            message.split(' ').map_while(|number| number.parse().ok()).collect();
        let &[status, cpu, peak, done] = &numbers[..] else {
            return Err(match message.strip_prefix('?') {
                Some(cause) => Error::review("no-program", cause),
                None => Error::fault("cannot-start", message.trim_start_matches('!')),
            });
        };
        let total = (done == 1).then(|| Usage {
            cpu: Duration::from_micros(cpu),
            peak_memory: peak * 1024,
            ..Default::default()
        });
        Ok(Report { status: ExitStatus::from_raw(status as i32), total })
    }

    /// Waits for a warm start to get ready. It fails if that ends, or comes near a case's limits:
    /// a cold start then shows what the program does, under the limits themselves.
    pub fn warm_up(&mut self) -> Option<()> {
        let Guard { spawner, limits, .. } = self.guard;
        let start = Instant::now();
        let timeout = Timespec::try_from(SAMPLE_EVERY).ok()?;
        loop {
            let mut watched = [
                PollFd::new(&self.socket, PollFlags::IN),
                PollFd::new(&self.listener.0, PollFlags::IN),
            ];
            // A signal only makes it return early.
            let _ = poll(&mut watched, Some(&timeout));
            if watched[1].revents().contains(PollFlags::IN)
                && let Some(call) = self.listener.receive()
            {
                self.listener.answer(&call, Answer::Proceed);
            }
            self.warm_up_cpu = sys::cpu_time(spawner)?;
            crate::interrupt::check().ok()?;
            if self.warm_up_cpu > limits.cpu / 2
                || tree::resident(&tree::process_stat(spawner)?) > limits.memory
                || start.elapsed() > LONGEST_WARM_UP
            {
                return None;
            }
            if !watched[0].revents().is_empty() {
                break;
            }
        }
        let is_ready = channel::receive(&self.socket, &mut [0; 16]).ok()?.0 == b"warm";
        let peak = Process::new(spawner).ok()?.status().ok()?.vmhwm? * 1024;
        (is_ready && peak <= limits.memory).then_some(())
    }
}

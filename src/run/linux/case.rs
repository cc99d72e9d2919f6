//! One run under the Linux launcher: its waits, its limits and its end.

use std::os::fd::{AsFd, OwnedFd};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::children::{self, Ended};
use super::guard::Conduct;
use super::spawner::Spawner;
use super::streams::{PIPE_BYTES, Streams};
use super::sys::{Answer, Call};
use super::waits::{self, State};
use super::{channel, tree};
use crate::error::{Doing, Result};
use crate::run::folder::Folder;
use crate::run::meter::{Meter, SAMPLE_EVERY};
use crate::run::{Ending, Event, Limit, Process, Readiness, Run, Usage};

/// Most turns end in a read sooner than this, and then one look at the output is enough. A
/// program that takes longer has its output watched, and is searched for other ways to wait.
const SHORT_TURN: Duration = Duration::from_millis(2);
const FIRST_PROBE: Duration = Duration::from_micros(300);
/// How often CPU time is counted where it could vanish with a child.
const CLOSE_WATCH: Duration = Duration::from_millis(1);
/// So many reads of an empty input in a row are a program that polls it.
const POLLING_READS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Running,
    /// Its processes are being killed.
    Ending,
}

/// A program that a spawner has started.
pub struct StartedProgram<'a> {
    spawner: &'a mut Spawner,
    folder: &'a Folder,
    streams: Streams,
    meter: Meter,
    conduct: Conduct,
    /// A read of the empty input, which has not been answered.
    held: Option<Call>,
    empty_reads: usize,
    /// The thread that a probe last found running.
    worker: Option<i32>,
    /// What a probe found, to be told once the output before it has been.
    found: Option<Event>,
    /// When it last printed, got input or was seen to work.
    active: Instant,
    patience: Duration,
    watch_streams: bool,
    reads_plainly: bool,
    /// The streams may hold something.
    unread: bool,
    status: Option<ExitStatus>,
    /// Set once all its processes are reaped.
    total: Option<Usage>,
}

impl<'a> StartedProgram<'a> {
    /// `theirs` are the program's ends of `streams`.
    pub fn start(
        spawner: &'a mut Spawner,
        args: &[String],
        streams: Streams,
        theirs: [OwnedFd; 3],
        folder: &'a Folder,
    ) -> Result<Self> {
        let mut request = "run".to_owned();
        for argument in args {
            request.push('\0');
            request.push_str(argument);
        }
        let mut conduct = Conduct::default();
        let terminal = streams.their_terminal().map(OwnedFd::try_clone);
        conduct.terminal = terminal.transpose().doing("open a terminal")?;
        spawner.broken = true;
        channel::send(&spawner.socket, request.as_bytes(), &theirs.each_ref().map(AsFd::as_fd))
            .doing("start a case")?;
        Ok(Self {
            meter: Meter::new(spawner.guard.limits),
            watch_streams: streams.input.is_none() || spawner.blind,
            spawner,
            folder,
            streams,
            conduct,
            reads_plainly: false,
            held: None,
            empty_reads: 0,
            worker: None,
            found: None,
            active: Instant::now(),
            patience: SHORT_TURN,
            unread: false,
            status: None,
            total: None,
        })
    }

    fn has_terminal(&self) -> bool {
        self.conduct.terminal.is_some()
    }

    fn read_output(&mut self) -> Option<Vec<u8>> {
        let mut output = self.streams.read_output()?;
        self.unread = output.len() >= PIPE_BYTES || self.has_terminal();
        self.meter.count_output(&mut output);
        if self.has_terminal() {
            self.meter.keep_stderr(&output);
        }
        self.active = Instant::now();
        self.empty_reads = 0;
        if self.watch_streams {
            self.patience = FIRST_PROBE;
        }
        Some(output)
    }

    fn release(&mut self) {
        if let Some(call) = self.held.take() {
            self.spawner.listener.answer(&call, Answer::Proceed);
        }
    }

    /// Waits for the kernel, and acts on what it says. Returns false if it said nothing.
    fn wait_for_news(&mut self, timeout: Duration, phase: Phase) -> Result<bool> {
        let mut watched = vec![
            PollFd::new(&self.spawner.socket, PollFlags::IN),
            PollFd::new(&self.spawner.listener.0, PollFlags::IN),
        ];
        if self.watch_streams && phase == Phase::Running {
            watched.extend(self.streams.watched());
        }
        match poll(&mut watched, Timespec::try_from(timeout).ok().as_ref()) {
            Ok(0) => return Ok(false),
            Ok(_) | Err(Errno::INTR) => {}
            Err(cause) => return Err(cause).doing("wait for a program"),
        }
        let has_report = !watched[0].revents().is_empty();
        let has_call = watched[1].revents().contains(PollFlags::IN);
        if watched[2..].iter().any(|stream| !stream.revents().is_empty()) {
            self.unread = true;
            if let Some(errors) = self.streams.read_errors() {
                self.meter.keep_stderr(&errors);
            }
            self.streams.flush();
        }
        if has_call && let Some(call) = self.spawner.listener.receive() {
            self.take_call(call, phase);
        }
        if has_report {
            let report = self.spawner.report()?;
            self.status = Some(report.status);
            self.total = report.total;
            self.unread = true;
        }
        Ok(true)
    }

    fn take_call(&mut self, call: Call, phase: Phase) {
        let guard = &self.spawner.guard;
        let answer = if phase == Phase::Ending && call.thread != guard.spawner {
            Answer::Fail(libc::EAGAIN)
        } else if call.number == libc::SYS_rt_sigaction {
            let ended = children::review_handler(&call, &self.spawner.listener);
            self.conduct.drops_children |= ended == Some(Ended::Dropped);
            Answer::Proceed
        } else if ![libc::SYS_read, libc::SYS_readv].contains(&call.number) {
            guard.decide(&call, &mut self.conduct)
        } else if let Some(input) = self.streams.empty_input()
            && waits::is_input(call.thread, 0, input.id)
            && call.arguments[2] > 0
        {
            self.release();
            self.held = Some(call);
            self.unread = true;
            self.empty_reads += 1;
            return;
        } else {
            self.streams.flush();
            Answer::Proceed
        };
        self.spawner.listener.answer(&call, answer);
    }

    /// Forks are refused meanwhile, so the tree only shrinks.
    fn end_tree(&mut self) -> Result<()> {
        let mut alone = self.held.filter(|_| self.conduct.forks == 0);
        while self.total.is_none() {
            match alone.take() {
                Some(call) => tree::kill(&[call.thread]),
                None => tree::kill(&tree::below(self.spawner.guard.spawner).processes),
            }
            if !self.wait_for_news(SHORT_TURN * 5, Phase::Ending)? {
                crate::interrupt::check()?;
            }
        }
        Ok(())
    }

    fn written(&self) -> Option<u64> {
        self.conduct.touched.then(|| self.folder.used(self.spawner.guard.limits.disk))
    }

    fn exceeded(&mut self) -> Result<Option<Limit>> {
        if self.meter.flooded() {
            return Ok(Some(Limit::Output));
        }
        if self.conduct.exceeded.is_some() {
            return Ok(self.conduct.exceeded);
        }
        if !self.meter.is_due() || self.status.is_some() {
            return Ok(None);
        }
        crate::interrupt::check()?;
        let Spawner { guard, reaped_cpu, warm_up_cpu, .. } = &*self.spawner;
        let written = self.written();
        let processes = tree::below(guard.spawner).processes;
        let ledger = &mut self.conduct.ledger;
        let mut sample = ledger.sample(guard.spawner, &processes, *reaped_cpu, guard.limits.memory);
        sample.cpu += *warm_up_cpu;
        if let Some(written) = written {
            let unnamed = ledger.unnamed_files(&processes, guard.limits.disk);
            sample.disk = written.saturating_add(unnamed);
        }
        // Until its output is watched, a program may be held up by the grader.
        sample.runnable |= !self.watch_streams;
        self.meter.record(&sample)
    }

    fn probe(&mut self) -> Event {
        self.streams.flush();
        let state = match self.streams.empty_input() {
            None => State::Busy,
            Some(_) if self.reads_plainly => State::Busy,
            Some(_) if self.spawner.blind => State::MayWait,
            Some(input) => waits::state(self.spawner.guard.spawner, input.id, &mut self.worker),
        };
        match state {
            State::Waits => Event::Waits,
            State::MayWait => Event::Quiet(self.active.elapsed()),
            State::Busy => {
                self.active = Instant::now();
                Event::Busy
            }
        }
    }
}

impl Process for StartedProgram<'_> {
    fn next(&mut self, readiness: Readiness) -> Result<Event> {
        loop {
            if let Some(limit) = self.exceeded()? {
                return Ok(Event::Ended(Ending::Exceeded(limit)));
            }
            if std::mem::take(&mut self.unread)
                && let Some(output) = self.read_output()
            {
                self.found = None;
                return Ok(Event::Output(output));
            }
            match self.status {
                Some(status) if self.total.is_some() => {
                    return Ok(Event::Ended(crate::run::ending_of(status)));
                }
                Some(_) => {
                    self.end_tree()?;
                    continue;
                }
                None => {}
            }
            if let Some(event) = self.found.take() {
                return Ok(event);
            }
            if self.held.is_some() {
                if readiness == Readiness::Due
                    || self.conduct.forks == 0
                    || self.empty_reads >= POLLING_READS
                {
                    return Ok(Event::Waits);
                }
                // Another thread may be about to print the prompt.
                self.release();
                self.patience = FIRST_PROBE;
                self.watch_streams = true;
            }
            if self.conduct.drops_children {
                self.conduct.ledger.count_cpu(&tree::below(self.spawner.guard.spawner).processes);
                self.patience = self.patience.min(CLOSE_WATCH);
            }
            if !self.wait_for_news(self.patience, Phase::Running)? {
                self.patience = (self.patience * 3 / 2).min(SAMPLE_EVERY);
                self.found = Some(self.probe());
                self.unread = true;
                self.watch_streams = true;
            }
        }
    }

    fn send(&mut self, bytes: &[u8]) {
        if let Some(input) = &mut self.streams.input {
            input.send(bytes);
            // A program that reads in the plain way will do so again.
            self.watch_streams = self.held.is_none() || input.is_backed_up();
        }
        if self.has_terminal() {
            self.meter.forget_stderr();
        }
        self.patience = if self.watch_streams { FIRST_PROBE } else { SHORT_TURN };
        self.active = Instant::now();
        self.empty_reads = 0;
        self.found = None;
        self.meter.new_turn();
        self.release();
    }

    fn close_input(&mut self) {
        if let Some(input) = &mut self.streams.input {
            input.close();
        }
        self.found = None;
        self.release();
    }

    fn expect_plain_reads(&mut self) {
        self.reads_plainly = true;
    }

    fn meter(&mut self) -> &mut Meter {
        &mut self.meter
    }

    fn finish(&mut self, ending: Ending) -> Result<Run> {
        self.end_tree()?;
        while let Some(errors) = self.streams.read_errors() {
            self.meter.keep_stderr(&errors);
        }
        // On a terminal, the last turn's output stands in for standard error if it ends in a failure.
        if self.has_terminal()
            && matches!(ending, Ending::Exited(0) | Ending::Stopped | Ending::Exceeded(_))
        {
            self.meter.forget_stderr();
        }
        let mut total = self.total.unwrap_or_default();
        self.spawner.reaped_cpu += total.cpu;
        total.cpu = total.cpu.max(self.conduct.ledger.cpu) + self.spawner.warm_up_cpu;
        if self.conduct.exceeded == Some(Limit::Memory) {
            total.peak_memory = total.peak_memory.max(self.conduct.reserved);
        }
        total.written = self.written();
        total.forked = self.conduct.forks > 0;
        self.spawner.touched = self.conduct.touched;
        self.spawner.only_computed &=
            !self.conduct.touched && !total.forked && self.conduct.refusals.is_empty();
        self.spawner.broken = false;
        Ok(Run {
            refusals: std::mem::take(&mut self.conduct.refusals),
            input_left: self.streams.input.as_ref().is_some_and(|input| !input.is_used_up()),
            ..self.meter.settle(ending, total)
        })
    }
}

impl Drop for StartedProgram<'_> {
    fn drop(&mut self) {
        // If the spawner does not answer, its keeper is ending the tree.
        let _ = self.end_tree();
    }
}

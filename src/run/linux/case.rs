//! One run under the Linux launcher: its pipes, its waits and its end.

use std::collections::VecDeque;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::OFlags;
use rustix::io::{self, Errno};

use super::guard::Conduct;
use super::launcher::Launcher;
use super::sys::{Answer, Call};
use super::waits::{self, State};
use super::{channel, tree};
use crate::error::{Doing, Error, Result};
use crate::run::folder::Folder;
use crate::run::meter::{Meter, SAMPLE_EVERY};
use crate::run::portable::ending_of;
use crate::run::{Ending, Event, Limit, Process, Run, Usage};

/// Most turns end in a read sooner than this, and then one look at the output is enough. A
/// program that takes longer has its output watched, and is searched for other ways to wait.
const SHORT_TURN: Duration = Duration::from_millis(2);
const FIRST_PROBE: Duration = Duration::from_micros(300);
/// So many reads of an empty input in a row are a program that polls it.
const POLLING_READS: usize = 3;

struct Input {
    /// `None` once it is closed.
    writer: Option<OwnedFd>,
    /// Our own reading end: it tells how much is left, and a write never finds the pipe broken.
    reader: OwnedFd,
    inode: u64,
    unsent: VecDeque<u8>,
    closing: bool,
}

pub struct Case<'a> {
    launcher: &'a mut Launcher,
    folder: &'a Folder,
    input: Option<Input>,
    /// Standard output and standard error, until each ends.
    streams: [Option<OwnedFd>; 2],
    meter: Meter,
    conduct: Conduct,
    /// A read of the empty input, which has not been answered.
    held: Option<Call>,
    empty_reads: usize,
    /// What a probe found, to be told once the output before it has been.
    found: Option<Event>,
    /// When it last printed, got input or was seen to work.
    active: Instant,
    patience: Duration,
    watch_streams: bool,
    /// The streams may hold something.
    unread: bool,
    status: Option<ExitStatus>,
    /// Set once all its processes are reaped.
    total: Option<Usage>,
}

/// A pipe whose `ours` end (0 reads, 1 writes) does not block.
fn pipe(ours: usize) -> Result<[OwnedFd; 2]> {
    let ends: [OwnedFd; 2] =
        rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC).doing("make a pipe")?.into();
    rustix::fs::fcntl_setfl(&ends[ours], OFlags::NONBLOCK).doing("make a pipe")?;
    Ok(ends)
}

impl Input {
    fn new() -> Result<Self> {
        let [reader, writer] = pipe(1)?;
        let inode = rustix::fs::fstat(&reader).doing("make a pipe")?.st_ino;
        Ok(Self { writer: Some(writer), reader, inode, unsent: VecDeque::new(), closing: false })
    }

    fn flush(&mut self) {
        while let Some(writer) = self.writer.as_ref().filter(|_| !self.unsent.is_empty()) {
            let Ok(written) = io::write(writer, self.unsent.as_slices().0) else { return };
            self.unsent.drain(..written);
        }
        if self.closing {
            self.writer = None;
        }
    }

    fn is_used_up(&self) -> bool {
        self.unsent.is_empty() && io::ioctl_fionread(&self.reader) == Ok(0)
    }
}

impl<'a> Case<'a> {
    pub fn start(
        launcher: &'a mut Launcher,
        args: &[String],
        file: Option<std::fs::File>,
        folder: &'a Folder,
    ) -> Result<Self> {
        let input = file.is_none().then(Input::new).transpose()?;
        let ([output, their_output], [errors, their_errors]) = (pipe(0)?, pipe(0)?);
        let their_input =
            input.as_ref().map(|input| input.reader.as_fd()).or(file.as_ref().map(AsFd::as_fd));
        let streams: Vec<_> =
            their_input.into_iter().chain([their_output.as_fd(), their_errors.as_fd()]).collect();
        let request = args
            .iter()
            .fold("run".to_owned(), |request, argument| format!("{request}\0{argument}"));
        launcher.broken = true;
        channel::send(&launcher.socket, request.as_bytes(), &streams).doing("start a case")?;
        Ok(Self {
            meter: Meter::new(launcher.guard.limits),
            watch_streams: input.is_none() || launcher.blind,
            launcher,
            folder,
            input,
            streams: [Some(output), Some(errors)],
            conduct: Conduct::default(),
            held: None,
            empty_reads: 0,
            found: None,
            active: Instant::now(),
            patience: SHORT_TURN,
            unread: false,
            status: None,
            total: None,
        })
    }

    /// Our input, if it is open and empty.
    fn empty_input(&self) -> Option<&Input> {
        self.input.as_ref().filter(|input| input.writer.is_some() && input.is_used_up())
    }

    fn read_stream(&mut self, index: usize) -> Option<Vec<u8>> {
        let mut bytes = Vec::with_capacity(1 << 16);
        match io::read(self.streams[index].as_ref()?, rustix::buffer::spare_capacity(&mut bytes)) {
            Ok(0) => self.streams[index] = None,
            Ok(_) => return Some(bytes),
            Err(_) => {}
        }
        None
    }

    /// One read takes all that a pipe holds, unless the program has made it larger.
    fn read_output(&mut self) -> Option<Vec<u8>> {
        let mut output = self.read_stream(0)?;
        self.unread = output.len() == output.capacity();
        self.meter.count_output(&mut output);
        (self.active, self.empty_reads) = (Instant::now(), 0);
        if self.watch_streams {
            self.patience = FIRST_PROBE;
        }
        Some(output)
    }

    fn read_errors(&mut self) -> bool {
        self.read_stream(1).map(|errors| self.meter.keep_stderr(&errors)).is_some()
    }

    fn release(&mut self) {
        if let Some(call) = self.held.take() {
            self.launcher.listener.answer(&call, Answer::Proceed);
        }
    }

    /// Waits for the kernel, and acts on what it says. Returns false if it said nothing.
    fn wait_for_news(&mut self, timeout: Duration, ending: bool) -> Result<bool> {
        let socket = self.launcher.socket.as_fd();
        let mut watched = vec![
            PollFd::from_borrowed_fd(socket, PollFlags::IN),
            PollFd::new(&self.launcher.listener.0, PollFlags::IN),
        ];
        if self.watch_streams && !ending {
            watched.extend(
                self.streams.iter().flatten().map(|stream| PollFd::new(stream, PollFlags::IN)),
            );
            let unsent = self.input.as_ref().filter(|input| !input.unsent.is_empty());
            watched.extend(
                unsent
                    .and_then(|input| input.writer.as_ref())
                    .map(|writer| PollFd::new(writer, PollFlags::OUT)),
            );
        }
        match poll(&mut watched, Timespec::try_from(timeout).ok().as_ref()) {
            Ok(0) => return Ok(false),
            Ok(_) | Err(Errno::INTR) => {}
            Err(cause) => return Err(cause).doing("wait for a program"),
        }
        let (report, call) =
            (!watched[0].revents().is_empty(), watched[1].revents().contains(PollFlags::IN));
        if watched[2..].iter().any(|stream| !stream.revents().is_empty()) {
            self.unread = true;
            self.read_errors();
            self.input.iter_mut().for_each(Input::flush);
        }
        if let Some(call) = call.then(|| self.launcher.listener.receive()).flatten() {
            self.take_call(call, ending);
        }
        if report {
            self.take_report()?;
        }
        Ok(true)
    }

    fn take_call(&mut self, call: Call, ending: bool) {
        let answer = if ending && call.thread != self.launcher.guard.spawner {
            Answer::Fail(libc::EAGAIN)
        } else if ![libc::SYS_read, libc::SYS_readv].contains(&call.number) {
            self.launcher.guard.decide(&call, &mut self.conduct)
        } else if self
            .empty_input()
            .is_some_and(|input| waits::is_input(call.thread, 0, input.inode))
            && call.arguments[2] > 0
        {
            self.release();
            (self.held, self.unread) = (Some(call), true);
            self.empty_reads += 1;
            return;
        } else {
            self.input.iter_mut().for_each(Input::flush);
            Answer::Proceed
        };
        self.launcher.listener.answer(&call, answer);
    }

    fn take_report(&mut self) -> Result<()> {
        let mut buffer = [0; 1024];
        let (message, _) =
            channel::receive(&self.launcher.socket, &mut buffer).doing("follow a program")?;
        let message = String::from_utf8_lossy(message);
        let numbers: Vec<u64> =
            message.split(' ').map_while(|number| number.parse().ok()).collect();
        let &[status, cpu, peak, done] = &numbers[..] else {
            return Err(Error::fault("cannot-start", message.trim_start_matches('!')));
        };
        (self.status, self.unread) = (Some(ExitStatus::from_raw(status as i32)), true);
        self.total = (done == 1).then(|| Usage {
            cpu: Duration::from_micros(cpu),
            peak_memory: peak * 1024,
            ..Default::default()
        });
        Ok(())
    }

    /// Forks are refused meanwhile, so the tree only shrinks.
    fn end_tree(&mut self) -> Result<()> {
        let spawner = self.launcher.guard.spawner;
        let mut victims =
            self.held.filter(|_| self.conduct.forks == 0).map(|call| vec![call.thread]);
        while self.total.is_none() {
            tree::kill(&victims.take().unwrap_or_else(|| tree::below(spawner)));
            self.wait_for_news(SHORT_TURN * 5, true)?;
        }
        Ok(())
    }

    fn disk_used(&self) -> u64 {
        if self.conduct.touched { self.folder.used(self.launcher.guard.limits.disk) } else { 0 }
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
        let Launcher { guard, reaped_cpu, .. } = &*self.launcher;
        let processes = tree::below(guard.spawner);
        let mut sample = tree::sample(guard.spawner, &processes, *reaped_cpu, guard.limits.memory);
        if self.conduct.touched {
            sample.disk = self.disk_used().saturating_add(tree::unnamed_files(&processes));
        }
        // Until its output is watched, a program may be held up by the grader.
        sample.runnable |= !self.watch_streams;
        self.meter.record(&sample)
    }

    fn probe(&mut self) -> Event {
        let state = match self.empty_input() {
            None => State::Busy,
            Some(_) if self.launcher.blind => State::MayWait,
            Some(input) => waits::state(self.launcher.guard.spawner, input.inode),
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

impl Process for Case<'_> {
    fn next(&mut self, due: bool) -> Result<Event> {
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
                Some(status) if self.total.is_some() => return Ok(Event::Ended(ending_of(status))),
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
                if due || self.conduct.forks == 0 || self.empty_reads >= POLLING_READS {
                    return Ok(Event::Waits);
                }
                // Another thread may be about to print the prompt.
                self.release();
                (self.patience, self.watch_streams) = (FIRST_PROBE, true);
            }
            if !self.wait_for_news(self.patience, false)? {
                self.patience = (self.patience * 3 / 2).min(SAMPLE_EVERY);
                (self.found, self.unread, self.watch_streams) = (Some(self.probe()), true, true);
            }
        }
    }

    fn send(&mut self, bytes: &[u8]) {
        if let Some(input) = &mut self.input {
            input.unsent.extend(bytes);
            input.flush();
            // A program that reads in the plain way will do so again.
            self.watch_streams = self.held.is_none() || !input.unsent.is_empty();
        }
        self.patience = if self.watch_streams { FIRST_PROBE } else { SHORT_TURN };
        (self.active, self.empty_reads, self.found) = (Instant::now(), 0, None);
        self.meter.new_turn();
        self.release();
    }

    fn close_input(&mut self) {
        if let Some(input) = &mut self.input {
            input.closing = true;
            input.flush();
        }
        self.found = None;
        self.release();
    }

    fn finish(&mut self, ending: Ending) -> Result<Run> {
        self.end_tree()?;
        while self.read_errors() {}
        let (ending, usage, stderr) = self.meter.settle(ending, self.total, self.disk_used());
        self.launcher.reaped_cpu += usage.cpu;
        self.launcher.touched = self.conduct.touched;
        self.launcher.broken = false;
        let input_left = self.input.as_ref().is_some_and(|input| !input.is_used_up());
        Ok(Run {
            ending,
            stderr,
            usage,
            refusals: std::mem::take(&mut self.conduct.refusals),
            input_left,
        })
    }
}

impl Drop for Case<'_> {
    fn drop(&mut self) {
        // If the spawner does not answer, its keeper is ending the tree.
        let _ = self.end_tree();
    }
}

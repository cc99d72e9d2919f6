//! The launcher that works everywhere. It has no sandbox, and can only guess at waits.

use std::io::{self, PipeWriter, Read, Write};
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

use super::cell::Start;
use super::folder::Folder;
use super::meter::{Meter, Sample};
use super::{Ending, Event, Launch, Limit, Process, Run};
use crate::error::{Doing, Error, Result};
use crate::limits::Limits;

const TICK: Duration = Duration::from_millis(3);
/// Listing every process is slow, so new children are looked for in one sample of this many.
const SEARCH_EVERY: usize = 10;

enum Stream {
    Output(Vec<u8>),
    Errors(Vec<u8>),
}

pub struct Portable<'a> {
    child: Box<dyn ChildWrapper>,
    streams: Receiver<Stream>,
    input: Option<Sender<Vec<u8>>>,
    /// How many of the pieces that were sent the program has not read.
    unread: Arc<AtomicUsize>,
    /// Our own reading end of the input, which on Unix tells how much is left in the pipe.
    peek: Option<std::sync::Weak<io::PipeReader>>,
    heard: Instant,
    announced: bool,
    status: Option<ExitStatus>,
    meter: Meter,
    limits: Limits,
    folder: &'a Folder,
    system: System,
    tree: Vec<Pid>,
    samples: usize,
}

pub fn start<'a>(
    launch: &Launch,
    start: &Start,
    args: &[String],
    file: Option<std::fs::File>,
    folder: &'a Folder,
) -> Result<Portable<'a>> {
    let system = System::new().doing("watch processes")?;
    let unread = Arc::new(AtomicUsize::new(0));
    let mut kept = None;
    let (stdin, input) = match file {
        Some(file) => (Stdio::from(file), None),
        None => {
            let (reader, writer) = io::pipe().doing("make a pipe")?;
            let (sender, pieces) = mpsc::channel();
            let unread = unread.clone();
            // Only Unix can tell from the reading end how much is left.
            let peek = cfg!(unix).then(|| reader.try_clone()).transpose().doing("make a pipe")?;
            let peek = peek.map(Arc::new);
            kept = peek.as_ref().map(Arc::downgrade);
            thread::spawn(move || feed(writer, peek, &pieces, &unread));
            (Stdio::from(reader), Some(sender))
        }
    };
    let mut command = CommandWrap::with_new(&launch.command[0], |command| {
        command.args(&launch.command[1..]).args(args).current_dir(&start.work);
        command.env_clear().envs(&start.environment);
        command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    });
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessSession);
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    let cannot_start = |cause| {
        Error::fault("cannot-start", format!("could not start {}: {cause}", launch.command[0]))
    };
    let mut child = command.spawn().map_err(cannot_start)?;
    let (sender, streams) = mpsc::sync_channel(8);
    forward(child.stdout().take(), sender.clone(), Stream::Output);
    forward(child.stderr().take(), sender, Stream::Errors);
    Ok(Portable {
        tree: vec![Pid::from_u32(child.id())],
        child,
        streams,
        input,
        unread,
        peek: kept,
        heard: Instant::now(),
        announced: true,
        status: None,
        meter: Meter::new(launch.limits),
        limits: launch.limits,
        folder,
        system,
        samples: 0,
    })
}

fn forward(
    source: Option<impl Read + Send + 'static>,
    sender: SyncSender<Stream>,
    wrap: fn(Vec<u8>) -> Stream,
) {
    let Some(mut source) = source else { return };
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = source.read(&mut buffer) {
            if sender.send(wrap(buffer[..length].to_vec())).is_err() {
                return;
            }
        }
    });
}

/// Writes each piece, and counts it off once the program has read it.
fn feed(
    mut pipe: PipeWriter,
    mut peek: Option<Arc<io::PipeReader>>,
    pieces: &Receiver<Vec<u8>>,
    unread: &Arc<AtomicUsize>,
) {
    for piece in pieces {
        if piece.len() > 4096 {
            // With a reading end of our own, a write to a dead program would block for ever.
            peek = None;
        }
        if pipe.write_all(&piece).is_err() || !wait_until_read(&pipe, peek.as_deref(), unread) {
            return;
        }
        unread.fetch_sub(1, Ordering::SeqCst);
    }
}

#[cfg(unix)]
fn holds_input(pipe: &io::PipeReader) -> bool {
    rustix::io::ioctl_fionread(pipe).is_ok_and(|left| left > 0)
}

#[cfg(windows)]
fn holds_input(_: &io::PipeReader) -> bool {
    false
}

#[cfg(unix)]
fn wait_until_read(
    _: &PipeWriter,
    peek: Option<&io::PipeReader>,
    unread: &Arc<AtomicUsize>,
) -> bool {
    while peek.is_some_and(holds_input) {
        if Arc::strong_count(unread) == 1 {
            return false;
        }
        thread::sleep(Duration::from_micros(500));
    }
    true
}

/// Flushing a pipe returns when the other end has read it all, and fails if that end closes.
#[cfg(windows)]
fn wait_until_read(pipe: &PipeWriter, _: Option<&io::PipeReader>, _: &Arc<AtomicUsize>) -> bool {
    let file = pipe
        .try_clone()
        .map(|pipe| std::fs::File::from(std::os::windows::io::OwnedHandle::from(pipe)));
    file.and_then(|file| file.sync_all()).is_ok()
}

impl Portable<'_> {
    fn sample(&mut self) -> Sample {
        let details = ProcessRefreshKind::nothing().with_cpu().with_memory().without_tasks();
        self.samples += 1;
        if self.samples.is_multiple_of(SEARCH_EVERY) {
            self.find_children();
        }
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&self.tree), true, details);
        let mut sample = Sample { disk: self.folder.used(self.limits.disk), ..Default::default() };
        for process in self.tree.iter().filter_map(|pid| self.system.process(*pid)) {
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
        self.tree = vec![Pid::from_u32(self.child.id())];
        let mut next = 0;
        while let Some(&parent) = self.tree.get(next) {
            // Windows keeps a dead parent's number, which a younger process may have by now.
            let born = self.system.process(parent).map(sysinfo::Process::start_time);
            let children = self.system.processes().values().filter(|process| {
                process.parent() == Some(parent)
                    && born.is_some_and(|born| process.start_time() >= born)
            });
            let children: Vec<Pid> = children
                .map(sysinfo::Process::pid)
                .filter(|pid| !self.tree.contains(pid))
                .collect();
            self.tree.extend(children);
            next += 1;
        }
    }

    /// After the program has ended. On a busy machine the feeding thread may not yet have seen a
    /// read that came just before the end, or have written a line that came too late.
    fn input_left(&mut self) -> bool {
        let start = Instant::now();
        while self.unread.load(Ordering::SeqCst) > 0 && start.elapsed() < Duration::from_secs(2) {
            let feeder_has_ended = Arc::strong_count(&self.unread) == 1;
            let peek = self.peek.as_ref().and_then(std::sync::Weak::upgrade);
            if feeder_has_ended || peek.is_some_and(|peek| holds_input(&peek)) {
                break;
            }
            thread::sleep(TICK / 3);
        }
        self.unread.load(Ordering::SeqCst) > 0
    }

    fn end_tree(&mut self) {
        // It fails only if all of them have ended.
        let _ = self.child.start_kill();
    }
}

impl Process for Portable<'_> {
    fn next(&mut self, _: bool) -> Result<Event> {
        crate::interrupt::check()?;
        if self.meter.flooded() {
            return Ok(Event::Ended(Ending::Exceeded(Limit::Output)));
        }
        if self.status.is_none() && self.meter.is_due() {
            let sample = self.sample();
            if let Some(limit) = self.meter.record(&sample)? {
                return Ok(Event::Ended(Ending::Exceeded(limit)));
            }
        }
        let patience = match (self.status, std::mem::replace(&mut self.announced, true)) {
            // The streams end at once, unless a process that left the group still holds them.
            (Some(_), _) => Duration::from_secs(5),
            (None, false) => Duration::ZERO,
            (None, true) => TICK,
        };
        match self.streams.recv_timeout(patience) {
            Ok(Stream::Output(mut output)) => {
                (self.heard, self.announced) = (Instant::now(), false);
                self.meter.count_output(&mut output);
                return Ok(Event::Output(output));
            }
            Ok(Stream::Errors(errors)) => {
                self.meter.keep_stderr(&errors);
                return Ok(Event::Busy);
            }
            Err(RecvTimeoutError::Disconnected) if self.status.is_none() => thread::sleep(TICK / 3),
            Err(_) => {}
        }
        if let Some(status) = self.status {
            return Ok(Event::Ended(ending_of(status)));
        }
        self.status = self.child.inner_mut().try_wait().doing("wait for the program")?;
        if self.status.is_some() {
            self.end_tree();
        } else if self.unread.load(Ordering::SeqCst) > 0 {
            self.heard = Instant::now();
        } else if self.input.is_some() {
            return Ok(Event::Quiet(self.heard.elapsed()));
        }
        Ok(Event::Busy)
    }

    fn send(&mut self, bytes: &[u8]) {
        self.unread.fetch_add(1, Ordering::SeqCst);
        self.heard = Instant::now();
        self.meter.new_turn();
        // A program that has closed its input gets none.
        let _ = self.input.as_ref().map(|input| input.send(bytes.to_vec()));
    }

    fn close_input(&mut self) {
        self.input = None;
    }

    fn finish(&mut self, ending: Ending) -> Result<Run> {
        self.end_tree();
        self.child.inner_mut().wait().doing("wait for the program")?;
        let (ending, usage, stderr) =
            self.meter.settle(ending, None, self.folder.used(self.limits.disk));
        let input_left = self.input_left();
        Ok(Run { ending, stderr, usage, refusals: Default::default(), input_left })
    }
}

impl Drop for Portable<'_> {
    fn drop(&mut self) {
        if self.child.inner_mut().try_wait().is_ok_and(|status| status.is_none()) {
            self.end_tree();
            let _ = self.child.inner_mut().wait();
        }
    }
}

pub fn ending_of(status: ExitStatus) -> Ending {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Ending::Signalled(signal);
    }
    match status.code().unwrap_or(1) {
        // Windows reports a crash as an exit code from 0xC0000000 up.
        code if cfg!(windows) && code as u32 >> 28 == 0xC => Ending::Signalled(11),
        code => Ending::Exited(code),
    }
}

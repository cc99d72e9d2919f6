//! The launcher that works everywhere. It has no sandbox, and can only guess at waits.

mod feeder;
mod tree;

use std::io::Read;
use std::process::{ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use sysinfo::System;

use self::feeder::Feeder;
use self::tree::Tree;
use super::folder::Folder;
use super::meter::{Meter, Sample};
use super::start::Start;
use super::{Ending, Event, Launch, Limit, Process, Readiness, Run, Usage};
use crate::error::{Doing, Error, Result};
use crate::limits::Limits;

const TICK: Duration = Duration::from_millis(3);

enum Stream {
    Output(Vec<u8>),
    Errors(Vec<u8>),
}

/// A program that was started as an ordinary child.
pub struct Portable<'a> {
    child: Box<dyn ChildWrapper>,
    streams: Receiver<Stream>,
    input: Feeder,
    heard: Instant,
    announced: bool,
    status: Option<ExitStatus>,
    meter: Meter,
    limits: Limits,
    folder: &'a Folder,
    tree: Tree,
}

/// Starts a case. `file` is its input, if it holds no dialogue.
pub fn start<'a>(
    launch: &Launch,
    start: &Start,
    args: &[String],
    file: Option<std::fs::File>,
    folder: &'a Folder,
) -> Result<Portable<'a>> {
    if launch.has_terminal() {
        let message = "this assignment gives programs a terminal, which needs the Linux launcher. `grader doctor` shows whether the kernel tells when a program waits";
        return Err(Error::fault("no-terminal", message));
    }
    let mut input = Feeder::default();
    let stdin = match file {
        Some(file) => Stdio::from(file),
        None => Stdio::from(input.open()?),
    };
    let system = System::new().doing("watch processes")?;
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
        tree: Tree::new(system, child.id()),
        child,
        streams,
        input,
        heard: Instant::now(),
        announced: true,
        status: None,
        meter: Meter::new(launch.limits),
        limits: launch.limits,
        folder,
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

impl Portable<'_> {
    fn end_tree(&mut self) {
        // It fails only if all of them have ended.
        let _ = self.child.start_kill();
    }
}

impl Process for Portable<'_> {
    fn next(&mut self, _: Readiness) -> Result<Event> {
        crate::interrupt::check()?;
        if self.meter.flooded() {
            return Ok(Event::Ended(Ending::Exceeded(Limit::Output)));
        }
        if self.status.is_none() && self.meter.is_due() {
            let sample = Sample { disk: self.folder.used(self.limits.disk), ..self.tree.sample() };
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
                self.heard = Instant::now();
                self.announced = false;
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
            return Ok(Event::Ended(crate::run::ending_of(status)));
        }
        self.status = self.child.inner_mut().try_wait().doing("wait for the program")?;
        if self.status.is_some() {
            self.end_tree();
        } else if self.input.has_unread() {
            self.heard = Instant::now();
        } else if self.input.is_open() {
            return Ok(Event::Quiet(self.heard.elapsed()));
        }
        Ok(Event::Busy)
    }

    fn send(&mut self, bytes: &[u8]) {
        self.heard = Instant::now();
        self.meter.new_turn();
        self.input.send(bytes);
    }

    fn close_input(&mut self) {
        self.input.close();
    }

    fn meter(&mut self) -> &mut Meter {
        &mut self.meter
    }

    fn finish(&mut self, ending: Ending) -> Result<Run> {
        self.end_tree();
        self.child.inner_mut().wait().doing("wait for the program")?;
        let written = Some(self.folder.used(self.limits.disk)).filter(|&bytes| bytes > 0);
        let last = Usage { written, forked: true, ..Default::default() };
        Ok(Run { input_left: self.input.was_left(), ..self.meter.settle(ending, last) })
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

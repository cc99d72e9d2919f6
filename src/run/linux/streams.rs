//! The standard streams of one run: pipes, a file and two pipes, or a terminal.

use std::collections::VecDeque;
use std::fs::File;
use std::os::fd::OwnedFd;

use rustix::event::{PollFd, PollFlags};
use rustix::io;
use rustix::pipe::{PipeFlags, pipe_with};

use super::terminal::{self, Echo};
use super::waits::FileId;

/// One read takes all that a pipe holds, unless the program has made it larger.
pub const PIPE_BYTES: usize = 1 << 16;

/// What the program reads, unless that is a file.
pub struct Input {
    writer: Option<OwnedFd>,
    /// Our own reading end: it tells how much is left, and a write never finds the pipe broken.
    reader: OwnedFd,
    pub id: FileId,
    unsent: VecDeque<u8>,
    closing: bool,
    /// Only a terminal has one.
    echo: Option<Echo>,
}

impl Input {
    fn new(reader: &OwnedFd, writer: OwnedFd, echo: Option<Echo>) -> std::io::Result<Self> {
        let stat = rustix::fs::fstat(reader)?;
        Ok(Self {
            writer: Some(writer),
            reader: reader.try_clone()?,
            id: FileId { device: stat.st_dev, inode: stat.st_ino },
            unsent: VecDeque::new(),
            closing: false,
            echo,
        })
    }

    /// Never blocks: what does not fit is kept for [`Self::flush`].
    pub fn send(&mut self, bytes: &[u8]) {
        if let Some(echo) = &mut self.echo {
            *echo = Echo::of(&self.reader, bytes);
        }
        self.unsent.extend(bytes);
        self.flush();
    }

    /// Ends the input, after what has been sent.
    pub fn close(&mut self) {
        self.closing = true;
        self.flush();
    }

    /// Writes as much as fits.
    pub fn flush(&mut self) {
        let Some(writer) = &self.writer else { return };
        // A terminal stays open, so each read at the end needs an end of its own.
        if self.closing && self.echo.is_some() && self.is_used_up() {
            self.unsent.push_back(terminal::END_OF_INPUT);
        }
        while !self.unsent.is_empty() {
            let bytes = self.unsent.as_slices().0;
            let written = match self.echo {
                Some(_) => terminal::type_in(writer, &self.reader, bytes),
                None => io::write(writer, bytes),
            };
            let Ok(written) = written else { return };
            self.unsent.drain(..written);
        }
        if self.closing && self.echo.is_none() {
            self.writer = None;
        }
    }

    /// Whether some of what was sent is still with us.
    pub fn is_backed_up(&self) -> bool {
        !self.unsent.is_empty()
    }

    /// Whether the program has read all that was sent.
    pub fn is_used_up(&self) -> bool {
        if self.echo.is_some() && !self.closing {
            return self.unsent.is_empty() && !terminal::holds_input(&self.reader);
        }
        self.unsent.is_empty() && io::ioctl_fionread(&self.reader) == Ok(0)
    }
}

/// Our ends of the streams. None of them blocks.
pub struct Streams {
    pub input: Option<Input>,
    /// Each is `None` once it has ended.
    output: Option<OwnedFd>,
    errors: Option<OwnedFd>,
}

/// Our reading end of a new pipe, and the program's writing end.
fn outgoing_pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    let (ours, theirs) = pipe_with(PipeFlags::CLOEXEC)?;
    io::ioctl_fionbio(&ours, true)?;
    Ok((ours, theirs))
}

fn read(stream: &mut Option<OwnedFd>) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(PIPE_BYTES);
    match io::read(stream.as_ref()?, rustix::buffer::spare_capacity(&mut bytes)) {
        Ok(0) => *stream = None,
        Ok(_) => return Some(bytes),
        Err(_) => {}
    }
    None
}

impl Streams {
    /// With the program's three ends. `file` is its input, if it has one.
    pub fn pipes(file: Option<File>) -> std::io::Result<(Self, [OwnedFd; 3])> {
        let mut input = None;
        let their_input = match file {
            Some(file) => file.into(),
            None => {
                let (reader, writer) = pipe_with(PipeFlags::CLOEXEC)?;
                io::ioctl_fionbio(&writer, true)?;
                input = Some(Input::new(&reader, writer, None)?);
                reader
            }
        };
        let (output, their_output) = outgoing_pipe()?;
        let (errors, their_errors) = outgoing_pipe()?;
        let ours = Self { input, output: Some(output), errors: Some(errors) };
        Ok((ours, [their_input, their_output, their_errors]))
    }

    /// With the program's three ends, which are one terminal.
    pub fn terminal() -> std::io::Result<(Self, [OwnedFd; 3])> {
        let (ours, theirs) = terminal::open()?;
        let input = Input::new(&theirs, ours.try_clone()?, Some(Echo::default()))?;
        let ours = Self { input: Some(input), output: Some(ours), errors: None };
        Ok((ours, [theirs.try_clone()?, theirs.try_clone()?, theirs]))
    }

    /// The program's end of its terminal, if it has one.
    pub fn their_terminal(&self) -> Option<&OwnedFd> {
        self.input.as_ref().filter(|input| input.echo.is_some()).map(|input| &input.reader)
    }

    /// Our input, if it is open and empty.
    pub fn empty_input(&self) -> Option<&Input> {
        self.input.as_ref().filter(|input| !input.closing && input.is_used_up())
    }

    /// Writes as much of the waiting input as fits.
    pub fn flush(&mut self) {
        if let Some(input) = &mut self.input {
            input.flush();
        }
    }

    /// Some of the output that has come, if any has.
    pub fn read_output(&mut self) -> Option<Vec<u8>> {
        let output = read(&mut self.output)?;
        match self.input.as_mut().and_then(|input| input.echo.as_mut()) {
            Some(echo) => Some(echo.strip(output)),
            None => Some(output),
        }
    }

    /// Some of the standard error that has come, if any has.
    pub fn read_errors(&mut self) -> Option<Vec<u8>> {
        read(&mut self.errors)
    }

    /// What to poll, to know when a stream can be read or written.
    pub fn watched(&self) -> impl Iterator<Item = PollFd<'_>> {
        let readable = self.output.iter().chain(&self.errors);
        let writable =
            self.input.iter().filter(|input| input.is_backed_up()).flat_map(|input| &input.writer);
        readable
            .map(|stream| PollFd::new(stream, PollFlags::IN))
            .chain(writable.map(|stream| PollFd::new(stream, PollFlags::OUT)))
    }
}

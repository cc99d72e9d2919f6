//! Writes a program's input from a thread, and tells whether the program has read it.

use std::io::{self, PipeWriter, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::TICK;
use crate::error::{Doing, Result};

/// Our end of a program's input.
#[derive(Default)]
pub struct Feeder {
    pieces: Option<Sender<Vec<u8>>>,
    /// How many of the pieces that were sent the program has not read.
    unread: Arc<AtomicUsize>,
    /// Our own reading end of the input, which on Unix tells how much is left in the pipe.
    peek: Option<Weak<io::PipeReader>>,
}

impl Feeder {
    /// The program's end of the pipe.
    pub fn open(&mut self) -> Result<io::PipeReader> {
        let (reader, writer) = io::pipe().doing("make a pipe")?;
        let (sender, pieces) = mpsc::channel();
        let unread = self.unread.clone();
        let peek = cfg!(unix).then(|| reader.try_clone()).transpose().doing("make a pipe")?;
        let peek = peek.map(Arc::new);
        self.pieces = Some(sender);
        self.peek = peek.as_ref().map(Arc::downgrade);
        thread::spawn(move || feed(writer, peek, &pieces, &unread));
        Ok(reader)
    }

    /// Never blocks.
    pub fn send(&self, bytes: &[u8]) {
        self.unread.fetch_add(1, Ordering::SeqCst);
        // A program that has closed its input gets none.
        let _ = self.pieces.as_ref().map(|pieces| pieces.send(bytes.to_vec()));
    }

    /// Ends the input, after what has been sent.
    pub fn close(&mut self) {
        self.pieces = None;
    }

    /// Whether more can be sent.
    pub fn is_open(&self) -> bool {
        self.pieces.is_some()
    }

    /// Whether the program has yet to read something that was sent.
    pub fn has_unread(&self) -> bool {
        self.unread.load(Ordering::SeqCst) > 0
    }

    /// After the program has ended. On a busy machine the feeding thread may not yet have seen a
    /// read that came just before the end, or have written a line that came too late.
    pub fn was_left(&self) -> bool {
        let start = Instant::now();
        while self.has_unread() && start.elapsed() < Duration::from_secs(2) {
            let feeder_has_ended = Arc::strong_count(&self.unread) == 1;
            let peek = self.peek.as_ref().and_then(Weak::upgrade);
            if feeder_has_ended || peek.is_some_and(|peek| holds_input(&peek)) {
                break;
            }
            thread::sleep(TICK / 3);
        }
        self.has_unread()
    }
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

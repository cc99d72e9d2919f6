//! A pseudo-terminal whose output holds what the program printed, and nothing that was typed.

use std::os::fd::OwnedFd;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io;
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, OptionalActions, OutputModes, Winsize};

/// What a person types to end the input.
pub const END_OF_INPUT: u8 = 4;

/// Our end of a new terminal, which does not block, and the program's.
pub fn open() -> io::Result<(OwnedFd, OwnedFd)> {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let ours = pty::openpt(flags)?;
    pty::unlockpt(&ours)?;
    let theirs = pty::ioctl_tiocgptpeer(&ours, flags)?;
    io::ioctl_fionbio(&ours, true)?;
    let mut settings = termios::tcgetattr(&theirs)?;
    settings.output_modes.remove(OutputModes::OPOST);
    termios::tcsetattr(&theirs, OptionalActions::Now, &settings)?;
    termios::tcsetwinsize(&theirs, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 })?;
    Ok((ours, theirs))
}

/// Whether the program has input to read. Asking also makes the kernel pass on what was typed.
pub fn holds_input(theirs: &OwnedFd) -> bool {
    poll(&mut [PollFd::new(theirs, PollFlags::IN)], Some(&Timespec::default())) == Ok(1)
}

/// Types without an echo. The program cannot see the echo go off: its `ioctl` calls wait for us.
pub fn type_in(ours: &OwnedFd, theirs: &OwnedFd, bytes: &[u8]) -> io::Result<usize> {
    let settings = termios::tcgetattr(theirs)?;
    let mut silent = settings.clone();
    silent.local_modes.remove(LocalModes::ECHO | LocalModes::ECHONL);
    termios::tcsetattr(theirs, OptionalActions::Now, &silent)?;
    let written = io::write(ours, bytes);
    holds_input(theirs);
    termios::tcsetattr(theirs, OptionalActions::Now, &settings)?;
    written
}

/// What a program that has turned the echo off prints in its place. It is no output of its own.
#[derive(Default)]
pub struct Echo {
    expected: Vec<u8>,
    /// Output that may still turn out to be the echo.
    held: Vec<u8>,
}

impl Echo {
    /// For `typed`, which is about to be sent.
    pub fn of(theirs: &OwnedFd, typed: &[u8]) -> Self {
        let modes = termios::tcgetattr(theirs).map_or(LocalModes::ECHO, |now| now.local_modes);
        let expected = if modes.contains(LocalModes::ECHO) {
            &[]
        } else if modes.contains(LocalModes::ICANON) {
            // A password stays unseen, and the program ends the line.
            &b"\n"[..]
        } else {
            // A line editor shows each key by itself.
            typed
        };
        Self { expected: expected.to_vec(), held: Vec::new() }
    }

    /// `output` without the echo.
    pub fn strip(&mut self, output: Vec<u8>) -> Vec<u8> {
        if self.expected.is_empty() {
            return output;
        }
        self.held.extend(output);
        let mut matched = 0;
        for (at, &byte) in self.held.iter().enumerate() {
            if byte == self.expected[matched] {
                matched += 1;
                if matched == self.expected.len() {
                    return std::mem::take(self).held.split_off(at + 1);
                }
            } else if byte != b'\r' {
                return std::mem::take(self).held;
            }
        }
        Vec::new()
    }
}

//! The other side of a program's input and output.

use crate::error::Result;
use crate::prelude::*;

/// The other side of a program's input and output.
pub trait Partner {
    /// Takes the next piece of output.
    fn hear(&mut self, output: &[u8]) -> Result<Flow>;
    /// How likely the program is to wait now.
    fn readiness(&mut self) -> Readiness;
    /// Says what to do about a wait.
    fn answer(&mut self, wait: Wait) -> Result<Reply>;
    /// Whether each reply sets a task of its own, for which the program has its whole time again.
    fn times_each_reply(&self) -> bool {
        false
    }
}

/// Whether a partner wants to hear more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flow {
    Continue,
    Stop,
}

/// How likely a wait is, by what has been printed. It matters where the kernel cannot tell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Readiness {
    /// The expected prompt has come.
    Due,
    /// The partner does not know where the prompts are, or wants to hear if more comes.
    Unknown,
    /// More output, or the end of the program, should come first.
    Early,
}

/// How sure it is that the program waits for input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    Known,
    /// The program is silent, and may only be slow.
    Guessed,
}

/// A partner's answer to a wait.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reply {
    Send(Vec<u8>),
    Close,
    Stop,
    /// Only for a guessed wait: ask again.
    Later,
}

impl Reply {
    /// Sends `text` and a line break.
    pub fn line(text: &str) -> Self {
        Self::Send(format!("{text}\n").into_bytes())
    }
}

/// Is told of everything that the two sides say.
pub trait Scribe {
    /// The submission printed this.
    fn output(&mut self, bytes: &[u8]);
    /// The submission was sent this.
    fn input(&mut self, bytes: &[u8]);
}

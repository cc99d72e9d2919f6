//! What the drivers say. Their messages come among what the submission prints, each as [`MARK`]
//! and a line of JSON. A submission can forge one, so none is ever taken for an author's mistake.
//!
//! A request for a call is one line: the call's index in its file, then its source and each line of
//! its input, as UTF-8 in hexadecimal, with a space before each. Even C can read that.

use serde::Deserialize;

use crate::plan::calls::Call;
use crate::prelude::*;
use crate::text::printed;

const MARK: &[u8] = b"\0grader\0";

/// A message from a driver.
#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    /// The submission is loaded, and the first call may come.
    Ready,
    /// The call has read a line.
    Input,
    /// The call asks for a line too many, and the driver cannot go on.
    WantsInput,
    Done(Box<Done>),
}

/// How a call ended.
#[derive(Deserialize)]
pub struct Done {
    /// The submission's function that it is about, if the driver knows that better than its outline.
    pub function: Option<String>,
    /// How it ended.
    pub result: Ended,
    /// An earlier call changed a variable that this one names.
    pub change: Option<Change>,
    /// A line of the main program that was not run, and sets up something that the call uses.
    pub skipped: Option<usize>,
}

/// The ways for a call to end.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Ended {
    /// It is no expression, or one that only prints.
    Statement,
    Value(Returned),
    Error(Raised),
    WantsInput,
    /// The call itself does not compile, on this line of it.
    Syntax {
        line: usize,
        message: String,
    },
}

/// A value that a call gave.
#[derive(Deserialize)]
pub struct Returned {
    /// Set if it is made only of the built-in types, or of their subclasses.
    pub literal: Option<String>,
    /// How it shows itself, if that may differ.
    pub shown: Option<String>,
    #[serde(rename = "type")]
    pub type_name: String,
}

/// An error that a call or a test raised.
#[derive(Clone, Deserialize)]
pub struct Raised {
    /// Its class, and then those that it inherits from.
    pub types: Vec<String>,
    pub message: String,
    pub trace: String,
    /// The staff's code used a name that the submission lacks.
    pub missing: Option<Missing>,
    /// A module that could not be found.
    pub module: Option<String>,
    /// What it means, if it is no plain crash.
    pub meaning: Option<Meaning>,
}

/// The errors that every language has under some name, and that are explained in their own way.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Meaning {
    /// The program asked to end.
    Exit,
    EndOfInput,
    Memory,
    /// The function cannot take the arguments that the staff's code gave it.
    Arguments,
    Assertion,
}

/// A name that does not exist, and those that do.
#[derive(Clone, Deserialize)]
pub struct Missing {
    pub name: String,
    pub known: Vec<String>,
}

/// A variable of the calls' own, whose value a call changed in place.
#[derive(Deserialize)]
pub struct Change {
    pub variable: String,
    /// Its literal before that.
    pub was: String,
    pub source: String,
    pub function: String,
}

impl Returned {
    /// The value as a prompt shows it.
    pub fn text(&self) -> &str {
        self.shown.as_deref().or(self.literal.as_deref()).unwrap_or_default()
    }
}

/// The line that asks a driver to run `call`, which has this index in its file.
pub fn request(index: usize, call: &Call) -> String {
    let mut line = index.to_string();
    for word in [call.source.as_str()].into_iter().chain(call.expected.whole.inputs()) {
        line.push(' ');
        line.extend(word.bytes().map(|byte| format!("{byte:02x}")));
    }
    line
}

/// Splits a driver's output into its messages and what was printed before each.
#[derive(Default)]
pub struct Reader {
    unread: Vec<u8>,
    /// No mark starts before this.
    searched: usize,
}

impl Reader {
    /// Takes more output.
    pub fn add(&mut self, output: &[u8]) {
        self.unread.extend(output);
    }

    /// The next whole message, with the text before it. What only looks like one is text.
    pub fn next(&mut self) -> Option<(String, Event)> {
        loop {
            let rest = &self.unread[self.searched..];
            let Some(offset) = rest.windows(MARK.len()).position(|bytes| bytes == MARK) else {
                self.searched = self.searched.max(self.unread.len().saturating_sub(MARK.len()));
                return None;
            };
            self.searched += offset;
            let body = self.searched + MARK.len();
            let end = body + self.unread[body..].iter().position(|&byte| byte == b'\n')?;
            // A string of C need not be UTF-8.
            let Ok(event) = serde_json::from_str(&String::from_utf8_lossy(&self.unread[body..end]))
            else {
                self.searched = body;
                continue;
            };
            let printed = printed::output(&self.unread[..self.searched]);
            self.unread.drain(..=end);
            self.searched = 0;
            return Some((printed, event));
        }
    }
}

//! The partner that is the user, at their own keyboard.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::cli::print;
use crate::error::Result;
use crate::report::text::{INPUT, paint, plain};
use crate::run::{Flow, Partner, Readiness, Reply, Wait};
use crate::text::{decode, pattern, visible};

/// How often Ctrl-C and the program are looked at while the user thinks.
const GLANCE: Duration = Duration::from_millis(50);

/// Shows a program's output, and answers it with some prepared lines and then with the user's.
pub struct Person {
    prepared: VecDeque<String>,
    keyboard: Receiver<Vec<u8>>,
    /// The start of a character whose end has not come yet.
    unfinished: Vec<u8>,
    has_closed: bool,
}

impl Person {
    /// Starts to listen to standard input.
    pub fn new(prepared: Vec<String>) -> Self {
        let (sender, keyboard) = mpsc::sync_channel(0);
        // A read of the terminal cannot be called off, so the thread is left to end with us.
        std::thread::spawn(move || {
            for line in io::stdin().lock().split(b'\n').map_while(io::Result::ok) {
                if sender.send(line).is_err() {
                    break;
                }
            }
        });
        Self { prepared: prepared.into(), keyboard, unfinished: Vec::new(), has_closed: false }
    }
}

/// Colours are kept. No other code reaches the terminal.
fn harmless(output: &str) -> String {
    let text = |part: &str| visible::lines(&plain(part).replace('\t', "    ").replace('\r', ""));
    let mut shown = String::new();
    let mut done = 0;
    for colour in pattern!(r"\x1b\[[0-9;]*m").find_iter(output) {
        shown += &text(&output[done..colour.start()]);
        shown += colour.as_str();
        done = colour.end();
    }
    shown + &text(&output[done..])
}

impl Partner for Person {
    fn hear(&mut self, output: &[u8]) -> Result<Flow> {
        self.unfinished.extend(output);
        let whole = match std::str::from_utf8(&self.unfinished) {
            Err(error) if error.error_len().is_none() => error.valid_up_to(),
            _ => self.unfinished.len(),
        };
        let bytes: Vec<u8> = self.unfinished.drain(..whole).collect();
        print(&harmless(&decode::output(&bytes)))?;
        Ok(Flow::Continue)
    }

    fn readiness(&mut self) -> Readiness {
        Readiness::Unknown
    }

    fn answer(&mut self, wait: Wait) -> Result<Reply> {
        if let Some(line) = self.prepared.pop_front() {
            print(&format!("{}\n", paint(INPUT, visible::line(&line))))?;
            return Ok(Reply::line(&line));
        }
        loop {
            crate::interrupt::check()?;
            match self.keyboard.recv_timeout(GLANCE) {
                Ok(line) => return Ok(Reply::line(decode::output(&line).trim_end_matches('\r'))),
                Err(RecvTimeoutError::Disconnected) if !self.has_closed => {
                    self.has_closed = true;
                    return Ok(Reply::Close);
                }
                // The program may only be slow, and have more to show.
                Err(_) if wait == Wait::Guessed => return Ok(Reply::Later),
                Err(RecvTimeoutError::Disconnected) => return Ok(Reply::Close),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

//! A second program, which a partner talks with while the first one waits.

use super::{Ending, Event, Executor, Job, Process, Readiness, Run};
use crate::error::Result;

/// A running program that is listened to only when it has something to do.
pub struct Peer<'a> {
    process: Box<dyn Process + 'a>,
    ending: Option<Ending>,
}

impl<'a> Peer<'a> {
    /// Starts the program of `executor`.
    pub fn start(executor: &'a mut Executor, job: Job) -> Result<Self> {
        Ok(Self { process: executor.start(job)?, ending: None })
    }

    /// Gives it input.
    pub fn send(&mut self, bytes: &[u8]) {
        if self.ending.is_none() {
            self.process.send(bytes);
        }
    }

    /// Its next piece of output. There is none once it has ended, or waits without a word.
    pub fn listen(&mut self) -> Result<Option<Vec<u8>>> {
        while self.ending.is_none() {
            match self.process.next(Readiness::Unknown)? {
                Event::Output(output) => return Ok(Some(output)),
                Event::Ended(ending) => self.ending = Some(ending),
                Event::Waits => break,
                Event::Quiet(_) | Event::Busy => {}
            }
        }
        Ok(None)
    }

    /// Closes its input, and adds what it still prints to `output`.
    pub fn finish(mut self, output: &mut Vec<u8>) -> Result<Run> {
        self.process.close_input();
        while let Some(more) = self.listen()? {
            output.extend(more);
        }
        self.process.finish(self.ending.unwrap_or(Ending::Stopped))
    }
}

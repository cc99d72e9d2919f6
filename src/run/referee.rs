//! The partner that is another program. The two take turns, so both waiting is seen at once.

use std::collections::VecDeque;
use std::time::Duration;

use super::{
    Ending, Event, Executor, Flow, Job, Partner, Process, Readiness, Reply, Run, Scribe, Wait,
};
use crate::error::Result;

/// Up to this much waiting input is given a line at a time, as a person would type it.
const TYPED_BYTES: usize = 1024;
/// Where waits are guessed, a referee that is silent for this long is taken to want more.
const SETTLING: Duration = Duration::from_millis(30);
/// The exit code with which a Kattis validator accepts.
pub const ACCEPTS: i32 = 42;
/// The exit code with which a Kattis validator rejects.
pub const REJECTS: i32 = 43;

/// A running referee.
pub struct Referee<'a, S> {
    process: Box<dyn Process + 'a>,
    said: VecDeque<u8>,
    ending: Option<Ending>,
    /// The referee has read all that it was given, and wants more.
    waits: bool,
    deadlock: bool,
    scribe: &'a mut S,
}

/// How a referee's own run ended.
pub struct Ruling {
    pub run: Run,
    /// Each side waited for the other.
    pub deadlock: bool,
    /// The referee ended without needing to see the end of its input.
    pub came_first: bool,
}

impl<'a, S: Scribe> Referee<'a, S> {
    /// Starts the referee of `executor`.
    pub fn start(executor: &'a mut Executor, args: &[String], scribe: &'a mut S) -> Result<Self> {
        let process = executor.start(Job { args, ..Default::default() })?;
        Ok(Self {
            process,
            said: VecDeque::new(),
            ending: None,
            waits: false,
            deadlock: false,
            scribe,
        })
    }

    /// Lets the referee run until it waits or ends, or has been silent for `patience`.
    fn listen(&mut self, patience: Duration) -> Result<()> {
        while self.ending.is_none() && !self.waits {
            match self.process.next(Readiness::Unknown)? {
                Event::Output(output) => self.said.extend(output),
                Event::Waits => self.waits = true,
                Event::Ended(ending) => self.ending = Some(ending),
                Event::Quiet(silence) if silence >= patience => break,
                Event::Quiet(_) | Event::Busy => {}
            }
        }
        Ok(())
    }

    /// After the submission has ended.
    pub fn ruling(mut self) -> Result<Ruling> {
        // The referee may have all that it needs for a verdict of its own.
        self.listen(SETTLING)?;
        let came_first = self.ending.is_some();
        self.process.close_input();
        self.waits = false;
        self.listen(Duration::MAX)?;
        let run = self.process.finish(self.ending.unwrap_or(Ending::Stopped))?;
        Ok(Ruling { run, deadlock: self.deadlock, came_first })
    }
}

impl<S: Scribe> Partner for Referee<'_, S> {
    fn hear(&mut self, output: &[u8]) -> Result<Flow> {
        self.scribe.output(output);
        if self.ending.is_none() {
            self.process.send(output);
            self.waits = false;
        }
        Ok(Flow::Continue)
    }

    fn readiness(&mut self) -> Readiness {
        Readiness::Due
    }

    fn answer(&mut self, wait: Wait) -> Result<Reply> {
        let mut listened = false;
        while self.said.is_empty()
            && self.ending.is_none()
            && !self.waits
            && !(listened && wait == Wait::Guessed)
        {
            self.listen(Duration::ZERO)?;
            listened = true;
        }
        if self.ending.is_some_and(|ending| ending != Ending::Exited(ACCEPTS)) {
            return Ok(Reply::Stop);
        }
        if !self.said.is_empty() {
            let line_end = self
                .said
                .iter()
                .position(|&byte| byte == b'\n')
                .filter(|_| self.said.len() <= TYPED_BYTES);
            let input: Vec<u8> =
                self.said.drain(..line_end.map_or(self.said.len(), |end| end + 1)).collect();
            self.scribe.input(&input);
            return Ok(Reply::Send(input));
        }
        self.deadlock = self.ending.is_none() && wait == Wait::Known;
        Ok(match (self.ending, wait) {
            (Some(_), _) => Reply::Close,
            (None, Wait::Known) => Reply::Stop,
            (None, Wait::Guessed) => Reply::Later,
        })
    }
}

//! A resident: one process of a program's runtime that plays case after case, and reports each
//! as a [`Trace`]. It takes only a program that cannot tell, and that does the same for the same
//! input, so a case of which it is unsure can be run again in the plain way.
//!
//! | From | Letter of the [message] | |
//! | --- | --- | --- |
//! | resident | `R` | It takes the program. Otherwise it exits. |
//! | grader | `I`, `C`, `G` | A case: its lines of input, perhaps the end of input, and go. |
//! | grader | `P`, `G` | Another source for the main file, where the language has mutants. `R` answers it. |
//! | resident | `O`, `W`, `E` | Output, a wait, standard error. |
//! | resident | `X`, `S`, `U` | The end: an exit code, stopped at the last wait, or unsure. |

use std::time::Duration;

use grader_core::plan::Visibility;

use super::message;
use super::trace::{Step, Trace};
use super::{
    Ending, Event, Executor, Job, Launch, Limit, Process, Readiness, Reply, ResidentStart, Run,
    Runner,
};
use crate::error::Result;
use crate::limits::Limits;
use crate::text::decode;

/// A case may take one part in this many of its time. The rest covers a start, and warm caches.
const TIME_PARTS: u32 = 3;
/// Time is sampled, so less than this could not be held.
const LEAST_TIME: Duration = Duration::from_millis(60);
/// A pipe passes a line of this size whole, and this much standard error is kept whole.
const LONGEST_TEXT: usize = 4096;

/// A running resident.
pub struct Resident<'a> {
    process: Box<dyn Process + 'a>,
    heard: Vec<u8>,
    ending: Option<Ending>,
    output_limit: u64,
}

/// What came of a case.
pub enum Played {
    Trace(Trace),
    /// The case must be run in the plain way.
    Unsure,
    /// So must this one, and the resident has ended.
    Gone,
}

impl<'a> Resident<'a> {
    /// The executor for the resident of `launch`, if it has one that may be used.
    pub fn executor(
        runner: &'a Runner,
        launch: &Launch,
        visibility: Visibility,
    ) -> Result<Option<Executor<'a>>> {
        let time = launch.limits.cpu.min(launch.limits.wall) / TIME_PARTS;
        let (command, spawner) = match launch.resident.clone() {
            None => return Ok(None),
            Some(ResidentStart::Command(command)) => (command, None),
            // Started as a plain command, a spawner has no socket, and so declines.
            Some(ResidentStart::Fork(spawner)) => (spawner.command.clone(), Some(spawner)),
        };
        if runner.settings.cold || !runner.knows_waits() || launch.terminal || time < LEAST_TIME {
            return Ok(None);
        }
        // Each case is one turn.
        let limits = Limits {
            cpu: Duration::MAX,
            wall: time,
            memory: launch.limits.memory / 2,
            output: u64::MAX,
            ..launch.limits
        };
        Executor::borrowed(
            runner,
            Launch { command, limits, spawner, ..launch.clone() },
            visibility,
        )
        .map(Some)
    }

    /// `None` if it does not take the program. `limits` are those of a case.
    pub fn start(executor: &'a mut Executor, limits: Limits) -> Result<Option<Self>> {
        let mut process = executor.start(Job::default())?;
        process.expect_plain_reads();
        let mut resident =
            Self { process, heard: Vec::new(), ending: None, output_limit: limits.output };
        let is_ready = resident.receive()?.is_some_and(|(kind, _)| kind == b'R');
        if !is_ready {
            // Its sandbox can then serve the next program.
            resident.process.finish(Ending::Stopped)?;
        }
        Ok(is_ready.then_some(resident))
    }

    /// Plays `source` from now on, in the place of the program's main file. If the resident does not
    /// take it, this gives false, and the resident has ended.
    pub fn switch_to(&mut self, source: &[u8]) -> Result<bool> {
        let mut request = Vec::new();
        message::put(&mut request, b'P', source);
        message::put(&mut request, b'G', &[]);
        self.process.send(&request);
        Ok(self.receive()?.is_some_and(|(kind, _)| kind == b'R'))
    }

    /// The program gets `replies` at its waits, and is stopped at the next one.
    pub fn play(&mut self, replies: &[Reply]) -> Result<Played> {
        let Some(request) = request(replies) else { return Ok(Played::Unsure) };
        self.process.send(&request);
        let mut replies = replies.iter().cloned();
        let mut steps = Vec::new();
        let mut printed = 0;
        let mut errors = Vec::new();
        let ending = loop {
            let Some((kind, body)) = self.receive()? else { return Ok(Played::Gone) };
            match (kind, &body[..]) {
                (b'O', []) => {}
                (b'O', _) => {
                    printed += body.len() as u64;
                    steps.push(Step::Output(body));
                }
                (b'W', _) => steps.push(Step::Wait(replies.next().unwrap_or(Reply::Stop))),
                (b'E', _) => errors = body,
                (b'X', &[code]) => break Ending::Exited(code.into()),
                (b'S', _) => break Ending::Stopped,
                _ => return Ok(Played::Unsure),
            }
        };
        if printed > self.output_limit || errors.len() > LONGEST_TEXT {
            return Ok(Played::Unsure);
        }
        let run = Run {
            ending,
            stderr: decode::output(&errors),
            usage: Default::default(),
            refusals: Default::default(),
            input_left: false,
        };
        Ok(Played::Trace(Trace { steps, run }))
    }

    /// Ends it. Its traces count only if this is true: the peak of its memory is known only now.
    pub fn kept_within_memory(mut self) -> Result<bool> {
        // The limit that ended it must not hide that one.
        Ok(self.process.finish(Ending::Stopped)?.ending != Ending::Exceeded(Limit::Memory))
    }

    /// The next message, or `None` if the resident has ended.
    fn receive(&mut self) -> Result<Option<(u8, Vec<u8>)>> {
        while self.ending.is_none() {
            if let Some(message) = message::take(&mut self.heard) {
                return Ok(Some(message));
            }
            match self.process.next(Readiness::Due)? {
                Event::Output(output) => self.heard.extend(output),
                Event::Ended(ending) => self.ending = Some(ending),
                // It owes us a message, and waits for one of ours.
                Event::Waits => self.ending = Some(Ending::Stopped),
                Event::Quiet(_) | Event::Busy => {}
            }
        }
        Ok(None)
    }
}

fn request(replies: &[Reply]) -> Option<Vec<u8>> {
    let mut request = Vec::new();
    let mut add = |kind: u8, body: &[u8]| message::put(&mut request, kind, body);
    for reply in replies {
        match reply {
            Reply::Send(line) if (1..=LONGEST_TEXT).contains(&line.len()) => add(b'I', line),
            Reply::Close => {
                add(b'C', &[]);
                break;
            }
            Reply::Send(_) | Reply::Stop | Reply::Later => return None,
        }
    }
    add(b'G', &[]);
    Some(request)
}

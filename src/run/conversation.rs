//! The loop between a process and its partner. It is the same for every way of starting one.

use std::io::Write;
use std::time::Duration;

use super::{Ending, Event, Flow, Launch, Partner, Process, Readiness, Reply, Run, Wait};
use crate::error::{Doing, Result};

/// The silences after which a wait is guessed.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    unknown: Duration,
    early: Duration,
}

impl Patience {
    /// A wrong guess only sends a line early, except to a runtime that reads ahead, which may
    /// then drop it. Where waits are known, a guess is needed only while a timer is running.
    pub fn new(launch: &Launch, waits: Wait) -> Self {
        let most = launch.limits.wall * 4 / 5;
        let spell = |millis| Duration::from_millis(millis).min(most);
        match waits {
            _ if !launch.reads_ahead => Self { unknown: spell(15), early: spell(200) },
            Wait::Guessed => Self { unknown: spell(200), early: spell(3000) },
            Wait::Known => Self { unknown: spell(1500), early: most },
        }
    }

    fn spell(self, readiness: Readiness) -> Duration {
        match readiness {
            Readiness::Due => Duration::ZERO,
            Readiness::Unknown => self.unknown,
            Readiness::Early => self.early,
        }
    }
}

/// Passes output and input between the two, until the process ends or the partner stops it.
pub(super) fn converse(
    process: &mut dyn Process,
    partner: &mut dyn Partner,
    patience: Patience,
) -> Result<Run> {
    let ending = loop {
        let readiness = partner.readiness();
        let wait = match process.next(readiness)? {
            Event::Ended(ending) => break ending,
            Event::Output(output) => match partner.hear(&output)? {
                Flow::Continue => continue,
                Flow::Stop => break Ending::Stopped,
            },
            Event::Waits => Wait::Known,
            Event::Quiet(silence) if silence >= patience.spell(readiness) => {
                process.meter().excuse(patience.spell(readiness));
                Wait::Guessed
            }
            Event::Quiet(_) | Event::Busy => continue,
        };
        match partner.answer(wait)? {
            Reply::Send(bytes) => {
                if partner.times_each_reply() {
                    process.meter().renew_time();
                }
                process.send(&bytes);
            }
            Reply::Close => process.close_input(),
            Reply::Stop => break Ending::Stopped,
            Reply::Later => {}
        }
    };
    process.finish(ending)
}

/// The partner that gives no input and keeps the output.
pub struct Collector<W>(pub W);

impl<W: Write> Partner for Collector<W> {
    fn hear(&mut self, output: &[u8]) -> Result<Flow> {
        self.0.write_all(output).doing("store a program's output")?;
        Ok(Flow::Continue)
    }

    fn readiness(&mut self) -> Readiness {
        Readiness::Due
    }

    fn answer(&mut self, _: Wait) -> Result<Reply> {
        Ok(Reply::Close)
    }
}

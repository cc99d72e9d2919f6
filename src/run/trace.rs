//! The record of a run, which another partner can follow for as long as it answers alike.

use super::{Ending, Run};
use super::{Flow, Partner, Readiness, Reply, Wait};
use crate::error::Result;

/// A run that prints more is not recorded.
const MOST_OUTPUT: usize = 1 << 16;

/// One thing that a program did.
pub(super) enum Step {
    Output(Vec<u8>),
    /// It waited, and got this.
    Wait(Reply),
}

/// All that a program did in one run.
pub struct Trace {
    pub(super) steps: Vec<Step>,
    pub run: Run,
}

/// How far a partner followed a trace.
#[derive(Debug, PartialEq)]
pub enum Followed {
    /// To its end.
    Wholly,
    /// Until the partner stopped at the wait of this number. The run's standard error and refusals may be of later.
    Partly(usize),
    /// Until it gave this other reply to the wait of this number. Its verdict means nothing.
    Departed(usize, Reply),
    /// The trace does not show how its run would have ended. Its verdict means nothing.
    Lost,
}

impl Trace {
    /// What the program printed before each wait, and after the last unless it was stopped there.
    pub fn outputs(&self) -> Vec<String> {
        let between_waits = self.steps.split(|step| matches!(step, Step::Wait(_)));
        let text = |steps: &[Step]| {
            let mut bytes = Vec::new();
            for step in steps {
                if let Step::Output(output) = step {
                    bytes.extend(output);
                }
            }
            crate::text::decode::output(&bytes)
        };
        let mut outputs: Vec<String> = between_waits.map(text).collect();
        if self.run.ending == Ending::Stopped {
            outputs.pop();
        }
        outputs
    }

    /// Lets `partner` hear the run again. It gets the run that it would have had by itself.
    pub fn replay(&self, partner: &mut dyn Partner) -> Result<(Run, Followed)> {
        let followed = self.lead(partner)?;
        let mut run = self.run.clone();
        if followed != Followed::Wholly {
            run.ending = Ending::Stopped;
            run.input_left = false;
        }
        Ok((run, followed))
    }

    fn lead(&self, partner: &mut dyn Partner) -> Result<Followed> {
        let mut waits = 0;
        for step in &self.steps {
            match step {
                Step::Output(output) => {
                    if partner.hear(output)? == Flow::Stop {
                        return Ok(Followed::Lost);
                    }
                }
                Step::Wait(recorded) => match partner.answer(Wait::Known)? {
                    Reply::Stop if *recorded == Reply::Stop => return Ok(Followed::Wholly),
                    // It is not known how much of the limit had been used by then.
                    Reply::Stop if matches!(self.run.ending, Ending::Exceeded(_)) => {
                        return Ok(Followed::Lost);
                    }
                    Reply::Stop => return Ok(Followed::Partly(waits)),
                    reply if reply == *recorded => waits += 1,
                    reply => return Ok(Followed::Departed(waits, reply)),
                },
            }
        }
        Ok(if self.run.ending == Ending::Stopped { Followed::Lost } else { Followed::Wholly })
    }
}

/// Stands between a program and its partner, and notes what they do.
pub(super) struct Recorder<'a> {
    partner: &'a mut dyn Partner,
    /// `None` once the run cannot serve another partner.
    steps: Option<Vec<Step>>,
    heard: usize,
}

impl<'a> Recorder<'a> {
    /// Records what passes between a program and `partner`.
    pub fn new(partner: &'a mut dyn Partner) -> Self {
        Self { partner, steps: Some(Vec::new()), heard: 0 }
    }

    /// The trace of `run`, unless it printed too much or a wait was guessed.
    pub fn finish(self, run: &Run) -> Option<Trace> {
        Some(Trace { steps: self.steps?, run: run.clone() })
    }
}

impl Partner for Recorder<'_> {
    fn hear(&mut self, output: &[u8]) -> Result<Flow> {
        self.heard += output.len();
        match &mut self.steps {
            Some(steps) if self.heard <= MOST_OUTPUT => steps.push(Step::Output(output.to_vec())),
            _ => self.steps = None,
        }
        self.partner.hear(output)
    }

    fn readiness(&mut self) -> Readiness {
        self.partner.readiness()
    }

    fn answer(&mut self, wait: Wait) -> Result<Reply> {
        let reply = self.partner.answer(wait)?;
        match &mut self.steps {
            Some(steps) if wait == Wait::Known => steps.push(Step::Wait(reply.clone())),
            // Another partner would have guessed at another moment.
            _ => self.steps = None,
        }
        Ok(reply)
    }
}

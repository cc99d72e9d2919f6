//! Hands what a follower heard to the lenient review, where the plain match was not enough.

use super::{Afterwards, Follower};
use crate::compare::ending::{Context, trouble};
use crate::compare::lenient::{self, Heard, Review};
use crate::compare::matcher::Inputs;
use crate::plan::Presentation;
use crate::prelude::*;
use crate::result::outcome::{Outcome, Typed};
use crate::run::CrashKind;
use crate::run::{Ending, Run, Wait};

/// An outcome is better if it gets further, and then if less is wrong on the way.
fn merit(outcome: &Outcome) -> (usize, core::cmp::Reverse<usize>) {
    let steps = outcome.steps.clone().unwrap_or_default();
    (steps.reached, core::cmp::Reverse(steps.departures.len()))
}

impl Follower<'_> {
    /// What `sys.exit("text")` and its like showed, on a lenient screen.
    pub(super) fn exit_message(&self, run: &Run, context: Context) -> Option<String> {
        match (run.ending, self.messages.presentation) {
            (Ending::Exited(_), Presentation::Lenient) if self.dialogue.farewell.is_free() => {
                let message = context.last_words.exit_message.clone()?;
                Some(anstream::adapter::strip_str(&message).to_string())
            }
            _ => None,
        }
    }

    /// The best reading of the run.
    pub(super) fn reviewed(&self, review: &Review, run: &Run, context: Context) -> Outcome {
        let afterwards = self.what_followed(run, context);
        let all: Vec<String> =
            (0..=self.recording.inputs()).map(|step| self.segment(step)).collect();
        let mut outputs = all.clone();
        if let Afterwards::Closed { at, .. } | Afterwards::Offered { at, wait: Wait::Known } =
            self.afterwards
            && !self.dialogue.is_pair
        {
            let last = self.recording.inputs();
            outputs[last] = self.dialogue.compare.normalized(self.recording.last_segment_until(at));
        }
        let mut marks = Vec::new();
        if review.plan.len() <= self.dialogue.inputs.len() {
            for output in &all[..all.len() - 1] {
                marks.push(marks.last().unwrap_or(&0) + output.len());
            }
            outputs = vec![all.concat()];
        }
        let places =
            if self.ordered || marks.is_empty() { Inputs::At(&marks) } else { Inputs::Anywhere };
        let mut readings = vec![outputs];
        if marks.is_empty() && (!self.ordered || self.dialogue.is_pair) {
            let count = if self.dialogue.is_pair { review.plan.len() } else { all.len() };
            readings.extend(review.cut_at_prompts(&all.concat(), count));
        }
        if let Some(message) = self.exit_message(run, context) {
            let mut shown = readings[0].clone();
            shown
                .last_mut()
                .into_iter()
                .for_each(|last| *last += message.lines().last().unwrap_or_default());
            // More lines than one are the student's own debugging, which costs nothing.
            readings.insert(if message.lines().count() == 1 { 0 } else { readings.len() }, shown);
        }
        let mut best: Option<Outcome> = None;
        for outputs in readings {
            let heard = Heard {
                outputs,
                inputs: &self.dialogue.inputs,
                marks: places,
                afterwards: afterwards.clone(),
            };
            let outcome = review.outcome(&heard);
            if best.as_ref().is_none_or(|best| merit(&outcome) > merit(best)) {
                best = Some(outcome);
            }
            if best.as_ref().is_some_and(|best| best.failure.is_none()) {
                break;
            }
        }
        let mut outcome = best.unwrap_or_default();
        for failure in outcome.failures_mut() {
            failure.take_remarks_of(run);
            if matches!(self.afterwards, Afterwards::Offered { .. }) && !run.input_left {
                // It would be about our empty line, which is no part of the case.
                failure.stderr.clear();
            }
            if !marks.is_empty() {
                let lines = self.dialogue.inputs[..marks.len()].to_vec();
                failure.typed = Some(Typed { total: lines.len() as u64, lines });
            }
            failure.reached_subject &= !self.dialogue.is_pair;
        }
        outcome
    }

    fn what_followed(&self, run: &Run, context: Context) -> lenient::Afterwards {
        use lenient::Afterwards::{Ended, Failed, Waited, WaitedForEnter};
        let trouble = trouble(run, context);
        let ran_out_of_input = context
            .last_words
            .crash
            .as_ref()
            .is_some_and(|crash| crash.kind == CrashKind::EndOfInput);
        match (self.afterwards, trouble) {
            _ if run.ending == Ending::Stopped => Waited,
            (Afterwards::Closed { .. }, _) if self.dialogue.stops => Waited,
            // In a pair, the end of input comes where a person would press Enter.
            (Afterwards::Closed { .. }, Some(_)) if ran_out_of_input => WaitedForEnter,
            (Afterwards::Offered { .. }, None) if !run.input_left => WaitedForEnter,
            (Afterwards::Offered { .. }, Some(_)) if !run.input_left => Waited,
            (Afterwards::Closed { wait: Wait::Known, .. }, Some(trouble))
                if trouble.is_crash_or_limit() =>
            {
                Waited
            }
            (_, Some(trouble)) => Failed(Box::new(trouble)),
            (_, None) => Ended,
        }
    }
}

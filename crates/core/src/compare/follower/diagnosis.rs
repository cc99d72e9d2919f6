//! Judges what a follower heard: whether it was right, and if not, why and where.

use super::{Afterwards, Dialogue, Follower, Keep, View};
use crate::compare::difference::{Spot, position_on_screen};
use crate::compare::ending::{Context, trouble};
use crate::compare::matcher::{Fit, Match};
use crate::compare::messages::template;
use crate::compare::pattern::{Unit, is_space};
use crate::prelude::*;
use crate::result::outcome::{Cause, Failure, Outcome, Turn, Typed};
use crate::run::CrashKind;
use crate::run::{Ending, Limit, Run, Wait};
use crate::text::shorten;

impl Follower<'_> {
    /// What became of the case, once `run` has ended.
    pub fn outcome(self, run: &Run, context: Context, keep: Keep) -> Outcome {
        let view = self.view();
        let Match { slips, fit } = self.latest.clone().unwrap_or_else(|| self.matched(&view));
        let mut outcome = Outcome::of(self.failure(&view, fit, run, context));
        outcome.slips = [&self.slips[..], &slips].concat();
        let is_to_the_letter = outcome.failure.is_none() && !self.strayed;
        let is_clean = is_to_the_letter
            && outcome.slips.is_empty()
            && self.exit_message(run, context).is_none();
        if let Some(review) = self.review().filter(|_| !is_clean) {
            let reviewed = self.reviewed(&review, run, context);
            // Leniency never fails what passes without it.
            if reviewed.failure.is_none() || !is_to_the_letter {
                outcome = reviewed;
            }
        }
        let mut seen = alloc::collections::BTreeSet::new();
        outcome.slips.retain(|slip| seen.insert((slip.kind, template(&slip.expected))));
        if outcome.failure.is_none()
            && let Some(cause) = self.dialogue.farewell.fault_in(run, &self.dialogue.compare)
        {
            let before = self.recording.excerpt();
            outcome.add_failure(Failure { before, ..Failure::in_run(cause, run) });
        }
        if keep == Keep::Dialogue {
            outcome.dialogue = self.recording.excerpt();
        }
        outcome
    }

    fn failure(&self, view: &View, fit: Fit, run: &Run, context: Context) -> Option<Failure> {
        let Dialogue { stops, is_pair, .. } = *self.dialogue;
        let closed = matches!(self.afterwards, Afterwards::Closed { .. });
        let text_is_right = fit == Fit::Whole && !self.recording.overflowed;
        if stops
            && self.all_sent()
            && (run.ending == Ending::Stopped && text_is_right
                || closed && matches!(fit, Fit::Whole | Fit::Extra { .. }))
        {
            return None;
        }
        let trouble = trouble(run, context);
        let (unit, at) = fit.place(view.units, &view.text);
        // Something wrong was printed before the last input, or before the input ran out.
        let later_bytes = match self.afterwards {
            Afterwards::Closed { at, .. } | Afterwards::Offered { at, .. } => {
                self.recording.size() - at
            }
            Afterwards::Nothing => {
                view.marks.last().map_or(view.text.len(), |mark| view.text.len() - mark)
            }
        };
        let is_wrong = matches!(fit, Fit::Wrong { .. } | Fit::Extra { .. });
        let wrong_earlier = is_wrong && at + later_bytes < view.text.len();
        let took_more = match self.afterwards {
            Afterwards::Nothing => run.ending == Ending::Stopped && self.all_sent() && !stops,
            Afterwards::Offered { .. } => !run.input_left,
            Afterwards::Closed { wait, .. } => {
                let failed = trouble.as_ref().is_some_and(Failure::is_crash_or_limit);
                let wanted_input = || {
                    context
                        .last_words
                        .crash
                        .as_ref()
                        .is_some_and(|crash| crash.kind == CrashKind::EndOfInput)
                };
                is_pair && failed && (wait == Wait::Known || wanted_input())
            }
        };
        let silent = view.text[view.marks.last().copied().unwrap_or(0)..].chars().all(is_space);
        let cause = match (trouble, fit) {
            (_, Fit::Extra { .. }) if took_more && !silent && self.asks_at_the_end(view, at) => {
                Cause::WantsMore
            }
            _ if wrong_earlier => Cause::WrongText,
            (_, Fit::Short { .. }) if silent && (took_more || run.ending == Ending::Stopped) => {
                Cause::ReadsOn
            }
            _ if took_more => Cause::WantsMore,
            (Some(trouble), _)
                if text_is_right && self.all_sent() || trouble.is_crash_or_limit() =>
            {
                return Some(self.describe(trouble, view, unit, at));
            }
            _ if is_wrong => Cause::WrongText,
            _ if self.recording.overflowed => Cause::Exceeded(Limit::Output),
            (_, Fit::Short { .. }) if run.ending == Ending::Stopped => Cause::WaitsEarly,
            _ if text_is_right
                && (is_pair
                    || self.all_sent()
                        && !stops
                        && !(run.input_left && self.afterwards == Afterwards::Nothing)) =>
            {
                return None;
            }
            _ if self.recording.size() == 0 => Cause::PrintedNothing,
            _ => Cause::EndedEarly,
        };
        Some(self.describe(Failure::in_run(cause, run), view, unit, at))
    }

    /// Whether the extra output from `at` on came after the last input: it is then a prompt.
    fn asks_at_the_end(&self, view: &View, at: usize) -> bool {
        view.marks.last().is_none_or(|&mark| at >= mark)
    }

    /// Adds the dialogue up to `at`, and the difference there.
    fn describe(&self, mut failure: Failure, view: &View, unit: usize, at: usize) -> Failure {
        let mut spot = Spot { text: &view.text, marks: &view.marks, units: view.units, unit, at };
        let described = spot.describe(&self.dialogue.compare);
        let at = spot.at;
        let mut turns = self.recording.turns();
        let step = if self.by_step() {
            self.recording.inputs()
        } else {
            view.marks.partition_point(|&mark| mark <= at)
        };
        let step = match view.units.get(unit) {
            Some(unit) if !self.dialogue.is_pair => step.min(unit.step),
            _ => step,
        };
        turns.truncate(step);
        let start = step
            .checked_sub(1)
            .and_then(|previous| view.marks.get(previous))
            .map_or(0, |&mark| mark.min(at));
        turns.push(Turn { output: view.text[start..at].to_owned(), input: None });
        // Only white space and wildcards can make right output much longer than the expected.
        for turn in turns.iter_mut().filter(|turn| turn.output.len() > 1000) {
            let mut run = 0;
            turn.output.retain(|character| {
                run = if is_space(character) { run + 1 } else { 0 };
                run <= 200
            });
            turn.output = shorten(&turn.output, 70_000);
        }
        // A wildcard takes a whole wrong line, after which the rest only seems to be missing.
        let is_other_text = view.units.get(spot.unit).is_some_and(Unit::has_wildcard)
            && described.difference.as_ref().is_some_and(|difference| {
                !difference.expected.starts_with(difference.actual.trim_end())
            });
        if is_other_text && matches!(failure.cause, Cause::EndedEarly | Cause::WaitsEarly) {
            failure.cause = Cause::WrongText;
        }
        if failure.cause == Cause::WrongText && spot.is_left_out(described.difference.as_ref()) {
            failure.cause = Cause::LeftOut;
        }
        let typed = if self.dialogue.is_pair {
            view.marks.partition_point(|&mark| mark <= described.offset)
        } else {
            step
        };
        if typed > step {
            failure.typed =
                Some(Typed { lines: self.dialogue.inputs[..typed].to_vec(), total: typed as u64 });
        }
        let first = if self.by_step() { step } else { 0 };
        let earlier = &self.recording.turns()[..first];
        failure.position = Some(position_on_screen(earlier, &view.text, described.offset));
        failure.reached_subject = !self.dialogue.is_pair && step == self.dialogue.inputs.len();
        failure.difference = described.difference;
        failure.before = turns;
        failure
    }
}

//! The partner that types a dialogue's answers, and records what the program prints.

use serde::{Deserialize, Serialize};

use super::pause::asks_for_enter;
use super::{Expectation, Mismatch, Recorded, RecordedRun, RunEnd};
use crate::compare::matcher::{Fit, Inputs, Matcher};
use crate::compare::pattern::Unit;
use crate::compare::{Context, EscapeFilter, Recording, Spot, trouble};
use crate::error::Result;
use crate::judge::Judge;
use crate::plan::{Plan, Presentation};
use crate::prelude::*;
use crate::result::outcome::{Cause, Failure, Outcome, Turn};
use crate::run::{CrashKind, Ending, Flow, Limit, Partner, Readiness, Reply, Run, Scribe, Wait};
use crate::text::last_line;

/// Beyond this much, output is looked at when the program waits or ends, not as it comes.
const WATCHED_BYTES: usize = 16 * 1024;
const MOST_PAUSES: usize = 100;

/// What we did when the program waited after the last answer, and how much it had printed by then.
#[derive(Clone, Copy, PartialEq)]
enum LastReply {
    Nothing,
    Closed {
        at: usize,
        wait: Wait,
    },
    /// We offered an empty line, to see if it would take it and end.
    Offered {
        at: usize,
        wait: Wait,
    },
}

/// How a program's output and its reading of input reach us.
#[derive(Clone, Copy, Default)]
pub struct Delivery {
    /// Output comes exactly when the program prints it.
    pub ordered: bool,
    /// The runtime takes input before the program asks for it.
    pub reads_ahead: bool,
}

/// How much of a run its outcome keeps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Keep {
    /// What came before a failure.
    Failures,
    /// The whole dialogue.
    Dialogue,
}

/// Gives a program the answers of one dialogue.
pub struct Typist<'a> {
    plan: &'a Plan,
    judge: &'a Judge,
    case: usize,
    expectation: &'a Expectation,
    escapes: EscapeFilter,
    delivery: Delivery,
    recording: Recording,
    /// The indexes of the answers, in the order in which they are typed.
    order: Vec<usize>,
    /// How the output so far fits, if that has been worked out.
    fit: Option<Fit>,
    /// Set once a step that is behind us was not to the letter.
    mismatch: Option<Mismatch>,
    last_reply: LastReply,
    /// How often the program has waited for a mere Enter, and how much it had printed by the last time.
    pauses: usize,
    paused_at: usize,
}

/// The output that is being matched, and the lines that it should match.
struct Window<'a> {
    text: String,
    /// Where inputs went in.
    marks: Vec<usize>,
    units: &'a [Unit],
    /// The first step in it.
    first: usize,
}

impl<'a> Typist<'a> {
    /// For one run of the dialogue with the index `case`.
    pub fn new(plan: &'a Plan, judge: &'a Judge, case: usize, delivery: Delivery) -> Self {
        let expectation = judge.expectation(case).expect("only a dialogue is typed");
        Self {
            plan,
            judge,
            case,
            expectation,
            escapes: EscapeFilter::new(plan.presentation),
            delivery,
            recording: Recording::default(),
            order: (0..expectation.inputs.len()).collect(),
            fit: None,
            mismatch: None,
            last_reply: LastReply::Nothing,
            pauses: 0,
            paused_at: 0,
        }
    }

    fn is_by_step(&self) -> bool {
        self.delivery.ordered && !self.expectation.is_pair
    }

    fn has_sent_all(&self) -> bool {
        self.recording.inputs() == self.expectation.inputs.len()
    }

    fn is_closed(&self) -> bool {
        matches!(self.last_reply, LastReply::Closed { .. })
    }

    fn segment(&self, step: usize) -> String {
        self.expectation.compare.normalized(self.recording.segment(step))
    }

    fn latest(&self) -> String {
        self.segment(self.recording.inputs())
    }

    fn window(&self) -> Window<'a> {
        let step = self.recording.inputs();
        let first = if self.is_by_step() { step } else { 0 };
        let (mut text, mut marks) = (String::new(), Vec::new());
        for segment in first..=step {
            marks.extend((segment > first).then_some(text.len()));
            text += &self.segment(segment);
        }
        Window { text, marks, units: self.expectation.units_of(first, step), first }
    }

    fn fit(&mut self) -> Fit {
        if let Some(fit) = self.fit {
            return fit;
        }
        let Window { text, marks, units, .. } = self.window();
        let inputs = match self.expectation.is_pair && !marks.is_empty() {
            true if self.delivery.ordered => Inputs::At(&marks),
            true => Inputs::Anywhere,
            false => Inputs::At(&[]),
        };

        let matcher = Matcher { text: &text, compare: &self.expectation.compare, inputs };
        *self.fit.insert(matcher.run(units))
    }

    /// Notes where the output differs, unless an earlier place is known.
    fn note_mismatch(&mut self) {
        let fit = self.fit();
        if fit == Fit::Whole || self.mismatch.is_some() {
            return;
        }
        let Window { text, marks, units, first } = self.window();
        let (unit, at) = fit.place(units, &text);
        let mut spot = Spot { text: &text, marks: &marks, units, unit, at };
        let difference = spot.describe(&self.expectation.compare).difference;
        let earlier: usize = (0..first).map(|step| self.segment(step).len()).sum();
        self.mismatch = Some(Mismatch { at: earlier + spot.at, difference });
    }

    /// Whether the latest output ends like a question.
    fn has_prompted(&self) -> bool {
        let latest = self.latest();
        latest.trim_end().ends_with(['?', ':', '>']) || self.judge.ends_in_prompt(&latest)
    }

    /// Whether the program waits for Enter of its own accord, before all that is due has come.
    fn is_pausing(&mut self) -> bool {
        let has_new_output = (self.paused_at + 1..=WATCHED_BYTES).contains(&self.recording.size());
        let may_pause = self.plan.presentation == Presentation::Lenient
            && self.last_reply == LastReply::Nothing
            && self.pauses < MOST_PAUSES;
        if !may_pause || !has_new_output || self.fit() == Fit::Whole {
            return false;
        }
        let is_due = || self.expectation.units.iter().any(|unit| asks_for_enter(&unit.text));
        asks_for_enter(&self.latest()) && !is_due()
    }

    /// Whether more answers could tell nothing. The program would take them for other questions' answers.
    fn is_lost(&mut self) -> bool {
        if !self.is_by_step() || self.fit() == Fit::Whole {
            return false;
        }
        let step = self.recording.inputs();
        !self.plan.goes_on_past_differences(self.case)
            || self.judge.asks_a_rival(self.plan, self.case, step, last_line(&self.latest()))
    }

    /// A program that asks the questions of a form in its own order gets the answer that it asks for.
    fn choose_answer(&mut self) -> usize {
        let step = self.recording.inputs();
        if self.is_by_step() && (self.mismatch.is_some() || self.fit() != Fit::Whole) {
            let (latest, left) = (self.latest(), &self.order[step..]);
            let asked = self.judge.asked_in_form(self.plan, self.case, left, last_line(&latest));
            self.order[step..=step + asked].rotate_right(1);
        }
        self.order[step]
    }

    fn reply_after_last_answer(&mut self, wait: Wait) -> Reply {
        let is_certain = wait == Wait::Known;
        let at = self.recording.size();
        let Expectation { stops, is_pair, .. } = *self.expectation;
        // Closing the input makes a buffer, or a program that was only slow, show the rest.
        let may_hold_back =
            stops && !(is_certain && self.delivery.ordered) && self.fit() != Fit::Whole;
        if is_pair || may_hold_back {
            self.last_reply = LastReply::Closed { at, wait };
            self.fit = None;
            return Reply::Close;
        }
        let may_only_want_enter = match wait {
            Wait::Known => self.plan.presentation == Presentation::Lenient,
            Wait::Guessed => !self.delivery.reads_ahead,
        };
        if stops || !may_only_want_enter || self.last_reply != LastReply::Nothing {
            return Reply::Stop;
        }
        self.last_reply = LastReply::Offered { at, wait };
        Reply::line("")
    }

    /// What the program did in `run`, which has ended.
    pub fn finish(mut self, run: &Run, context: Context, keep: Keep) -> Recorded {
        let trouble = trouble(run, context);
        let (cut_short, wrong_code) = match trouble {
            Some(failure) if !failure.is_crash_or_limit() => (None, Some(failure)),
            trouble => (trouble, None),
        };
        let end = self.end_of(run, context, cut_short);
        let is_past_last_prompt = self.expectation.stops && self.is_closed();
        if !(is_past_last_prompt && matches!(self.fit(), Fit::Extra { .. })) {
            self.note_mismatch();
        }
        let aftermath = wrong_code.filter(|_| !self.expectation.stops).or_else(|| {
            let cause = self.expectation.end.cause_in(run, &self.expectation.compare);
            let has_ended = matches!(end, RunEnd::Ended) && self.last_reply == LastReply::Nothing;
            let left_input = has_ended && run.input_left && !self.expectation.is_pair;
            Some(Failure::in_run(cause.or(left_input.then_some(Cause::EndedEarly))?, run))
        });
        let ends_right = match end {
            RunEnd::Waited => self.expectation.stops && self.has_sent_all(),
            RunEnd::Ended => {
                self.expectation.is_pair || !self.expectation.stops && self.has_sent_all()
            }
            RunEnd::WaitedForEnter | RunEnd::Failed(_) => false,
        };
        let exit_message = context.last_words.exit_message.as_ref().filter(|_| {
            self.plan.presentation == Presentation::Lenient && self.expectation.end.is_free()
        });
        let exit_message =
            exit_message.map(|text| anstream::adapter::strip_str(last_line(text)).to_string());
        if ends_right && self.mismatch.is_none() && aftermath.is_none() && exit_message.is_none() {
            let dialogue =
                if keep == Keep::Dialogue { self.recording.excerpt() } else { Vec::new() };
            return Recorded::Settled(Outcome { dialogue, ..Outcome::default() });
        }
        let took_our_line = matches!(self.last_reply, LastReply::Offered { .. }) && !run.input_left;
        Recorded::Dialogue(Box::new(RecordedRun {
            turns: self.turns(),
            is_ordered: self.delivery.ordered,
            is_closed: self.is_closed(),
            end,
            mismatch: self.mismatch,
            aftermath,
            // It would be about our empty line, which is no part of the case.
            stderr: if took_our_line { String::new() } else { run.own_stderr().to_owned() },
            exit_message,
            refusals: run.refusals.iter().cloned().collect(),
            keep,
        }))
    }

    fn end_of(&self, run: &Run, context: Context, cut_short: Option<Failure>) -> RunEnd {
        let crash = context.last_words.crash.as_ref();
        let ran_out_of_input = crash.is_some_and(|crash| crash.kind == CrashKind::EndOfInput);
        match (self.last_reply, cut_short) {
            _ if run.ending == Ending::Stopped => RunEnd::Waited,
            (LastReply::Closed { .. }, _) if self.expectation.stops => RunEnd::Waited,
            // In a pair, the end of input comes where a person would press Enter.
            (LastReply::Closed { .. }, Some(_)) if ran_out_of_input => RunEnd::WaitedForEnter,
            (LastReply::Offered { .. }, None) if !run.input_left => RunEnd::WaitedForEnter,
            (LastReply::Offered { .. }, Some(_)) if !run.input_left => RunEnd::Waited,
            (LastReply::Closed { wait: Wait::Known, .. }, Some(_)) => RunEnd::Waited,
            (_, Some(failure)) => RunEnd::Failed(Box::new(failure)),
            (_, None) if self.recording.overflowed => {
                RunEnd::Failed(Box::new(Failure::in_run(Cause::Exceeded(Limit::Output), run)))
            }
            (_, None) => RunEnd::Ended,
        }
    }

    /// The dialogue, without a flood, and without the reaction to what is no part of the case.
    fn turns(&self) -> Vec<Turn> {
        let mut turns = self.recording.turns();
        let end = match self.last_reply {
            LastReply::Offered { at, wait: Wait::Known } => Some(at),
            LastReply::Closed { at, .. } if self.is_by_step() => Some(at),
            _ => None,
        };
        if let (Some(last), Some(end)) = (turns.last_mut(), end) {
            last.output = self.recording.last_segment_until(end);
        }
        let due: usize = self.expectation.units.iter().map(|unit| unit.text.len() + 1).sum();
        for turn in &mut turns {
            turn.output.truncate(turn.output.floor_char_boundary(2 * due + WATCHED_BYTES));
            turn.output = self.expectation.compare.normalized(core::mem::take(&mut turn.output));
        }
        turns
    }
}

impl Partner for Typist<'_> {
    fn hear(&mut self, output: &[u8]) -> Result<Flow> {
        self.recording.output(&self.escapes.shown(output));
        self.fit = None;
        let has_flushed = self.expectation.stops
            && self.is_closed()
            && (self.recording.size() > 16 * WATCHED_BYTES
                || matches!(self.fit(), Fit::Extra { .. }));
        Ok(if has_flushed { Flow::Stop } else { Flow::Continue })
    }

    fn readiness(&mut self) -> Readiness {
        let is_mid_pair = self.expectation.is_pair && !self.has_sent_all();
        if self.recording.size() > WATCHED_BYTES {
            return if is_mid_pair { Readiness::Unknown } else { Readiness::Early };
        }
        if is_mid_pair {
            let has_begun = self.recording.inputs() > 0 || self.recording.size() > 0;
            let shows_prompts = self.judge.shows_prompts(self.case);
            let may_ask = if shows_prompts { self.has_prompted() } else { has_begun };
            return if may_ask { Readiness::Unknown } else { Readiness::Early };
        }
        let goes_on = self.plan.goes_on_past_differences(self.case);
        match self.fit() {
            Fit::Whole if !self.has_sent_all() => Readiness::Due,
            Fit::Whole if self.expectation.stops => Readiness::Unknown,
            Fit::Whole | Fit::Short { .. } => Readiness::Early,
            // The student's own text may come before all that is due.
            Fit::Wrong { .. } | Fit::Extra { .. } if goes_on && !self.has_prompted() => {
                Readiness::Early
            }
            Fit::Wrong { .. } | Fit::Extra { .. } => Readiness::Unknown,
        }
    }

    fn answer(&mut self, wait: Wait) -> Result<Reply> {
        if self.is_pausing() {
            // The screen shows the line break, and the step goes on after it.
            self.recording.output(b"\n");
            self.paused_at = self.recording.size();
            self.pauses += 1;
            self.fit = None;
            return Ok(Reply::line(""));
        }
        if self.has_sent_all() {
            return Ok(self.reply_after_last_answer(wait));
        }
        if wait == Wait::Guessed && (self.expectation.is_pair || self.fit() != Fit::Whole) {
            // The program may only be slow, so from here on the text alone is judged.
            self.delivery.ordered = false;
            self.fit = None;
        }
        if self.is_lost() {
            return Ok(Reply::Stop);
        }
        let input = &self.expectation.inputs[self.choose_answer()];
        if self.is_by_step() {
            self.note_mismatch();
        }
        self.recording.input(format!("{input}\n").as_bytes());
        self.fit = None;
        let closes = self.expectation.closes && self.has_sent_all();
        Ok(if closes { Reply::Close } else { Reply::line(input) })
    }
}

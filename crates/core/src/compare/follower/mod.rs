//! The partner that follows a transcript or a pair.

mod diagnosis;
mod leniency;
#[cfg(test)]
mod tests;

use alloc::borrow::Cow;

use super::ending::Farewell;
use super::lenient::{Plan, Review, asks_for_enter};
use super::matcher::{Fit, Inputs, Match, Matcher};
use super::messages::{Messages, template};
use super::pattern::{Unit, compile_transcript};
use super::recording::Recording;
use super::screen::EscapeFilter;
use crate::error::Result;
use crate::plan::transcript::{Step, Transcript};
use crate::plan::{Case, Compare, Presentation, Script};
use crate::prelude::*;
use crate::result::slip::Slip;
use crate::run::Scribe;
use crate::run::{Flow, Partner, Readiness, Reply, Wait};

/// Beyond this much, output is judged when the program waits or ends, not as it comes.
const WATCHED_BYTES: usize = 16 * 1024;
/// The same beyond this many slips, which would all be looked for again each time.
const WATCHED_SLIPS: usize = 40;
const MOST_PAUSES: usize = 100;

/// A case's text, compiled once for all submissions.
pub struct Dialogue {
    units: Vec<Unit>,
    /// Set if output may differ from the units by more than typos.
    plan: Option<Plan>,
    inputs: Vec<String>,
    is_pair: bool,
    /// For a pair: its lines that the assignment's transcripts show to be prompts.
    prompts: Vec<String>,
    stops: bool,
    /// The last of the inputs stands for closing the input.
    closes: bool,
    farewell: Farewell,
    compare: Compare,
}

impl Dialogue {
    /// `None` if the case is no stored dialogue.
    pub fn of(case: &Case, messages: &Messages) -> Option<Self> {
        Some(Self::new(case.kind.script()?, case.compare, messages))
    }

    fn new(script: &Script, compare: Compare, messages: &Messages) -> Self {
        let (whole, inputs, prompts) = match script {
            Script::Transcript(transcript) => (
                Cow::Borrowed(transcript),
                transcript.steps.iter().filter_map(|step| step.input.clone()).collect(),
                Vec::new(),
            ),
            Script::Pair { inputs, expected } => {
                let text = template(expected);
                let prompts = messages.prompt_templates().filter(|prompt| text.contains(prompt));
                let whole = Transcript::new(vec![Step::plain(expected, None)]);
                (Cow::Owned(whole), inputs.to_vec(), prompts.map(str::to_owned).collect())
            }
        };
        let plan = messages
            .is_lenient()
            .then(|| Plan::of(messages.as_transcript(script).as_ref().unwrap_or(&whole), compare));
        Self {
            units: compile_transcript(&whole, &compare).concat(),
            plan,
            inputs,
            is_pair: matches!(script, Script::Pair { .. }),
            prompts,
            stops: whole.stops,
            closes: whole.closes,
            farewell: Farewell::of(&whole),
            compare,
        }
    }
}

/// What we did when the program waited after the last input.
#[derive(Clone, Copy, PartialEq)]
enum Afterwards {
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
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    /// What came before a failure.
    Failures,
    Dialogue,
}

/// Gives a program a dialogue's inputs, and then says what became of it.
pub struct Follower<'a> {
    dialogue: &'a Dialogue,
    messages: &'a Messages,
    escapes: EscapeFilter,
    /// Output came exactly when the program printed it.
    ordered: bool,
    reads_ahead: bool,
    recording: Recording,
    /// The slips of the steps that are behind us, when steps are judged one by one.
    slips: Vec<Slip>,
    latest: Option<Match>,
    /// How many slips the last match had.
    slips_seen: usize,
    afterwards: Afterwards,
    /// A step that is behind us was not as expected, and leniency let it pass.
    strayed: bool,
    /// How often the program has waited for a mere Enter, and how much it had printed by the last time.
    pauses: usize,
    paused_at: usize,
}

/// The output that is being judged, and the units that it should match.
struct View<'a> {
    text: String,
    marks: Vec<usize>,
    units: &'a [Unit],
}

impl<'a> Follower<'a> {
    /// For one run of a program.
    pub fn new(dialogue: &'a Dialogue, messages: &'a Messages, delivery: Delivery) -> Self {
        Self {
            dialogue,
            messages,
            ordered: delivery.ordered,
            reads_ahead: delivery.reads_ahead,
            escapes: EscapeFilter::new(messages.presentation),
            recording: Recording::default(),
            slips: Vec::new(),
            latest: None,
            slips_seen: 0,
            afterwards: Afterwards::Nothing,
            strayed: false,
            pauses: 0,
            paused_at: 0,
        }
    }

    fn by_step(&self) -> bool {
        self.ordered && !self.dialogue.is_pair
    }

    fn all_sent(&self) -> bool {
        self.recording.inputs() == self.dialogue.inputs.len()
    }

    fn review(&self) -> Option<Review<'a>> {
        Some(Review { plan: self.dialogue.plan.as_ref()?, messages: self.messages })
    }

    fn segment(&self, step: usize) -> String {
        self.dialogue.compare.normalized(self.recording.segment(step))
    }

    fn view(&self) -> View<'a> {
        let step = self.recording.inputs();
        let first = if self.by_step() { step } else { 0 };
        let (mut text, mut marks) = (String::new(), Vec::new());
        for segment in first..=step {
            marks.extend((segment > first).then_some(text.len()));
            text += &self.segment(segment);
        }
        let units = &self.dialogue.units;
        View {
            text,
            marks,
            units: &units[units.partition_point(|unit| unit.step < first)
                ..units.partition_point(|unit| unit.step <= step)],
        }
    }

    fn matched(&self, view: &View) -> Match {
        let inputs = match self.dialogue.is_pair && !view.marks.is_empty() {
            true if self.ordered => Inputs::At(&view.marks),
            true => Inputs::Anywhere,
            false => Inputs::At(&[]),
        };
        Matcher {
            text: &view.text,
            compare: &self.dialogue.compare,
            inputs,
            messages: Some(self.messages).filter(|messages| messages.forgives_slips),
            open_ended: self.dialogue.stops && matches!(self.afterwards, Afterwards::Closed { .. }),
        }
        .run(view.units)
    }

    fn fit(&mut self) -> Fit {
        let latest = self.latest.take().unwrap_or_else(|| self.matched(&self.view()));
        self.slips_seen = latest.slips.len();
        self.latest.insert(latest).fit
    }

    /// Whether the latest output ends like a question.
    fn has_prompted(&self) -> bool {
        let latest = template(&self.segment(self.recording.inputs()));
        latest.ends_with(['?', ':', '>'])
            || self.messages.prompt_templates().any(|prompt| latest.ends_with(prompt))
    }

    /// Whether the latest step has printed all that it should, but for presentation.
    fn is_complete(&self) -> bool {
        let step = self.recording.inputs();
        self.review().is_some_and(|review| review.is_complete(step, &self.segment(step)))
    }

    /// Whether the program waits for Enter of its own accord, before all that is due has come.
    fn is_pausing(&mut self) -> bool {
        self.messages.presentation == Presentation::Lenient
            && self.afterwards == Afterwards::Nothing
            && self.pauses < MOST_PAUSES
            && (self.paused_at + 1..=WATCHED_BYTES).contains(&self.recording.size())
            && self.fit() != Fit::Whole
            && asks_for_enter(&self.segment(self.recording.inputs()))
            && !self.dialogue.units.iter().any(|unit| asks_for_enter(&unit.text))
            && !self.has_said_all()
    }

    /// Whether nothing is left but to end.
    fn has_said_all(&mut self) -> bool {
        self.all_sent()
            && !self.dialogue.stops
            && (matches!(self.fit(), Fit::Extra { .. }) || self.by_step() && self.is_complete())
    }

    /// No later output can mend what has come.
    fn is_lost(&mut self) -> bool {
        let enough_follows = |follower: &Self, unit: usize, at: usize| {
            let view = follower.view();
            view.text.len() - at > 2 * view.units[unit].text.len() + 20
        };
        let fit = self.fit();
        if let Some(review) = self.review().filter(|_| fit != Fit::Whole) {
            let step = self.recording.inputs();
            self.strayed |= self.by_step();
            return self.by_step() && review.is_lost(step, &self.segment(step));
        }
        match fit {
            Fit::Whole => false,
            _ if self.by_step() => true,
            Fit::Wrong { unit, at } => enough_follows(self, unit, at),
            Fit::Short { .. } | Fit::Extra { .. } => false,
        }
    }
}

impl Partner for Follower<'_> {
    fn hear(&mut self, output: &[u8]) -> Result<Flow> {
        self.recording.output(&self.escapes.shown(output));
        self.latest = None;
        let flushed = self.dialogue.stops && matches!(self.afterwards, Afterwards::Closed { .. });
        let enough = flushed
            && (self.recording.size() > 16 * WATCHED_BYTES
                || matches!(self.fit(), Fit::Extra { .. }));
        Ok(if enough { Flow::Stop } else { Flow::Continue })
    }

    fn readiness(&mut self) -> Readiness {
        if self.recording.size() > WATCHED_BYTES || self.slips_seen > WATCHED_SLIPS {
            return if self.dialogue.is_pair && !self.all_sent() {
                Readiness::Unknown
            } else {
                Readiness::Early
            };
        }
        if self.dialogue.is_pair && !self.all_sent() {
            let (prompts, step) = (&self.dialogue.prompts, self.recording.inputs());
            let latest = || template(&self.recording.segment(step));
            let has_begun = step > 0 || self.recording.size() > 0;
            let may_ask = if prompts.is_empty() {
                has_begun
            } else {
                prompts.iter().any(|prompt| latest().ends_with(prompt))
            };
            return if may_ask { Readiness::Unknown } else { Readiness::Early };
        }
        match self.fit() {
            // A slip at the very end may be a message that is still on its way.
            Fit::Whole
                if !self.all_sent()
                    && self.latest.as_ref().is_some_and(|latest| latest.slips.is_empty()) =>
            {
                Readiness::Due
            }
            Fit::Whole if !self.all_sent() || self.dialogue.stops => Readiness::Unknown,
            Fit::Whole | Fit::Short { .. } => Readiness::Early,
            // The student's own text may come before all that is due.
            Fit::Wrong { .. } | Fit::Extra { .. }
                if self.dialogue.plan.is_some() && !self.has_prompted() =>
            {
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
            self.latest = None;
            return Ok(Reply::line(""));
        }
        let certain = wait == Wait::Known;
        if !certain && self.by_step() && self.fit() != Fit::Whole && !self.all_sent() {
            // It may only be slow, so from here on the text alone is judged.
            self.ordered = false;
            self.latest = None;
            self.slips.clear();
        }
        self.ordered &= certain || !self.dialogue.is_pair;
        if (self.by_step() || self.recording.size() <= WATCHED_BYTES)
            && !self.all_sent()
            && self.is_lost()
        {
            return Ok(Reply::Stop);
        }
        if let Some(input) = self.dialogue.inputs.get(self.recording.inputs()) {
            let latest = self.latest.take().filter(|_| self.by_step());
            self.slips.extend(latest.into_iter().flat_map(|latest| latest.slips));
            self.recording.input(format!("{input}\n").as_bytes());
            let closes = self.dialogue.closes && self.all_sent();
            return Ok(if closes { Reply::Close } else { Reply::line(input) });
        }
        let at = self.recording.size();
        let unfinished = match self.fit() {
            Fit::Whole => {
                self.latest.as_ref().is_some_and(|latest| !latest.slips.is_empty()) && !certain
            }
            Fit::Short { .. } => true,
            Fit::Wrong { .. } | Fit::Extra { .. } => false,
        };
        // Closing the input makes a buffer, or a program that was only slow, show the rest.
        let may_hold_back = self.dialogue.stops && unfinished && !(certain && self.ordered);
        Ok(if self.dialogue.is_pair || may_hold_back {
            self.afterwards = Afterwards::Closed { at, wait };
            Reply::Close
        } else if self.dialogue.stops
            || certain && self.messages.presentation == Presentation::Strict
            || certain && self.by_step() && !self.is_complete()
            || !certain && self.reads_ahead
            || self.afterwards != Afterwards::Nothing
        {
            Reply::Stop
        } else {
            self.afterwards = Afterwards::Offered { at, wait };
            Reply::line("")
        })
    }
}

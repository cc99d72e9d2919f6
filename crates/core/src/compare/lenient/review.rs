//! Goes through the steps of a case, past every difference after which the rest still means something.

use super::alignment::{Aligner, Alignment, Deviation, DeviationKind};
use super::search::{Likeness, Preference, Search};
use crate::compare::difference::{Spot, position_on_screen};
use crate::compare::matcher::{Inputs, Matcher};
use crate::compare::messages::Messages;
use crate::compare::pattern::{LineEnd, Unit, compile_transcript};
use crate::compare::reactions::Shape;
use crate::compare::steps::{Exchange, exchanges};
use crate::plan::transcript::Transcript;
use crate::plan::{Compare, Presentation};
use crate::prelude::*;
use crate::result::outcome::{Cause, Failure, Outcome, Turn};
use crate::result::slip::{Slip, SlipKind};
use crate::result::steps::{Departure, DepartureKind, OwnPrompt, Steps};
use crate::text::shorten;

/// So much more output than is due is looked through in a step. The rest is a flood.
const MOST_OWN_BYTES: usize = 16 * 1024;
const LONGEST_SHOWN_TURN: usize = 4000;

/// A dialogue's expected output, step by step.
pub struct Plan {
    /// For each step, the prompt and the answer before it, and its units.
    steps: Vec<(Exchange, Vec<Unit>)>,
    compare: Compare,
}

/// What the program did after the last output that was heard.
#[derive(Clone)]
pub enum Afterwards {
    Waited,
    /// It waited, and ended when it was given an empty line.
    WaitedForEnter,
    Ended,
    /// It crashed, hit a limit or ended with the wrong code.
    Failed(Box<Failure>),
}

/// A whole run.
pub struct Heard<'a> {
    /// The output of each step that the program came to.
    pub outputs: Vec<String>,
    pub inputs: &'a [String],
    /// Where inputs went in, if the plan has only one step for them all.
    pub marks: Inputs<'a>,
    pub afterwards: Afterwards,
}

/// Judges runs of one dialogue.
pub struct Review<'a> {
    pub plan: &'a Plan,
    pub messages: &'a Messages,
}

/// What is wrong with one step.
struct Flaw {
    kind: DepartureKind,
    /// The first difference in its text.
    deviation: Option<Deviation>,
    /// The steps after it still mean something.
    goes_on: bool,
}

impl Plan {
    /// Compiles each step of `transcript`.
    pub fn of(transcript: &Transcript, compare: Compare) -> Self {
        let before = exchanges(transcript).into_iter();
        Self { steps: before.zip(compile_transcript(transcript, &compare)).collect(), compare }
    }

    /// How many steps it has.
    pub fn len(&self) -> usize {
        self.steps.len()
    }
}

impl<'a> Review<'a> {
    fn aligner<'t>(&'t self, step: usize, output: &'t str, inputs: Inputs<'t>) -> Aligner<'t> {
        let (Exchange { asked, answer, .. }, units) = &self.plan.steps[step];
        let due: usize = units.iter().map(|unit| unit.text.len()).sum();
        let text = &output[..output.floor_char_boundary(2 * due + MOST_OWN_BYTES)];
        let typos = Some(self.messages).filter(|messages| messages.forgives_slips);
        let matcher = Matcher {
            text,
            compare: &self.plan.compare,
            inputs,
            messages: typos,
            open_ended: false,
        };
        Aligner {
            search: Search { matcher, messages: self.messages },
            units,
            asked,
            answer: answer.as_deref(),
        }
    }

    /// Whether a step that printed `output` and then waited has ended the case.
    pub fn is_lost(&self, step: usize, output: &str) -> bool {
        let alignment = self.aligner(step, output, Inputs::At(&[])).align();
        self.flaw(step, output, &alignment, &Afterwards::Waited).is_some_and(|flaw| !flaw.goes_on)
    }

    /// Whether `output` is all that a step should print, but for presentation.
    pub fn is_complete(&self, step: usize, output: &str) -> bool {
        self.aligner(step, output, Inputs::At(&[])).align().deviations.is_empty()
    }

    /// Cuts `text` after each of the first `count` prompts, for output that came later than it was printed.
    pub fn cut_at_prompts(&self, mut text: &str, count: usize) -> Option<Vec<String>> {
        let mut outputs = Vec::new();
        for step in 0..count {
            let aligner = self.aligner(step, text, Inputs::At(&[]));
            let Some(prompt) = aligner.units.iter().rfind(|unit| !unit.text.trim().is_empty())
            else {
                outputs.push(String::new());
                continue;
            };
            if aligner.units.last()?.end == LineEnd::Exit {
                outputs.push(text.to_owned());
                break;
            }
            let hit = aligner.search.find(prompt, 0, Preference::First)?;
            let after = text[hit.range.end..].trim_start_matches(' ');
            let (output, rest) =
                text.split_at(text.len() - after.strip_prefix('\n').unwrap_or(after).len());
            outputs.push(output.to_owned());
            text = Some(rest).filter(|_| hit.likeness != Likeness::WrongValue)?;
        }
        Some(outputs)
    }

    /// The outcome, with its [`Steps`].
    pub fn outcome(&self, heard: &Heard) -> Outcome {
        let mut outcome = Outcome::default();
        let mut steps = Steps::default();
        // After a wrong value, another fault may only be its echo.
        let mut may_be_astray = false;
        for (step, output) in heard.outputs.iter().enumerate() {
            let is_last = step + 1 == heard.outputs.len();
            let afterwards = if is_last { &heard.afterwards } else { &Afterwards::Waited };
            let aligner = self.aligner(step, output, heard.marks);
            let mut alignment = aligner.align();
            let mut flaw = self.flaw(step, output, &alignment, afterwards);
            let is_clear =
                alignment.is_recognised || flaw.is_none() && alignment.own_prompt.is_none();
            if is_clear {
                steps.own_prompts.iter_mut().for_each(|prompt| prompt.is_confirmed = true);
            } else if let Some(flaw) = &mut flaw {
                flaw.goes_on &= steps.own_prompts.iter().all(|prompt| prompt.is_confirmed);
            }
            let goes_on = flaw.as_ref().is_none_or(|flaw| flaw.goes_on);
            if let Some(flaw) = flaw {
                let is_news = |earlier: &Departure| !flaw.is_like(earlier);
                if may_be_astray && steps.departures.iter().all(is_news) {
                    break;
                }
                may_be_astray |= alignment.ends_on_wrong_value;
                self.note(&flaw, step, heard, &mut steps, &mut outcome);
            }
            if !goes_on {
                alignment.slips.retain(|slip| slip.kind == SlipKind::Typo);
                outcome.slips.append(&mut alignment.slips);
                break;
            }
            outcome.slips.append(&mut alignment.slips);
            steps.reached = step + 1;
            if let (Some(text), Some(prompt)) = (alignment.own_prompt, aligner.prompt()) {
                let due = aligner.units[prompt].text.trim().to_owned();
                steps.own_prompts.push(OwnPrompt { step, due, text, is_confirmed: is_clear });
            }
            if matches!(afterwards, Afterwards::WaitedForEnter) {
                let kind = SlipKind::WaitAtEnd;
                outcome.slips.push(Slip {
                    expected: String::new(),
                    actual: String::new(),
                    step,
                    kind,
                });
            }
        }
        outcome.steps = Some(steps);
        outcome
    }

    fn flaw(
        &self,
        step: usize,
        output: &str,
        alignment: &Alignment,
        afterwards: &Afterwards,
    ) -> Option<Flaw> {
        let (Exchange { asked, .. }, units) = &self.plan.steps[step];
        let should_wait = units.last().is_some_and(|unit| unit.end == LineEnd::Wait);
        let is_lenient = self.messages.presentation == Presentation::Lenient;
        let first = alignment.deviations.first();
        let ends_right = match afterwards {
            Afterwards::Waited => should_wait,
            Afterwards::WaitedForEnter => is_lenient && first.is_none(),
            Afterwards::Ended => !should_wait,
            Afterwards::Failed(_) => false,
        };
        let Some(first) = first else {
            let kind = if should_wait { DepartureKind::Reaction } else { DepartureKind::Ending };
            return (!ends_right).then_some(Flaw { kind, deviation: None, goes_on: false });
        };
        let reactions = &self.messages.reactions;
        let all = || alignment.deviations.iter();
        let waited = matches!(afterwards, Afterwards::Waited | Afterwards::WaitedForEnter);
        let mut shape = Shape { messages: alignment.told.clone(), waits: waited };
        shape.messages.dedup();
        let is_another_reaction = all()
            .any(|one| one.kind == DeviationKind::Stray && reactions.is_rewordable(&one.message))
            || !matches!(afterwards, Afterwards::Failed(_))
                && all().any(|one| {
                    !alignment.told.contains(&one.message) || !self.is_due(step, &one.message)
                })
                && reactions.is_possible(asked, &shape);
        let goes_on = is_lenient
            && ends_right
            && !is_another_reaction
            && !(waited && output.trim().is_empty())
            && all().all(|one| one.message == first.message);
        let kind = match first.kind {
            _ if is_another_reaction => DepartureKind::Reaction,
            DeviationKind::WrongValue => DepartureKind::Value(first.message.clone()),
            DeviationKind::Missing => DepartureKind::Message(first.message.clone()),
            DeviationKind::Stray if goes_on => DepartureKind::Message(first.message.clone()),
            DeviationKind::Stray | DeviationKind::Unaligned => DepartureKind::Reaction,
        };
        Some(Flaw { kind, deviation: Some(first.clone()), goes_on })
    }

    fn is_due(&self, step: usize, message: &str) -> bool {
        self.plan.steps[step].1.iter().any(|unit| crate::text::template(&unit.text) == message)
    }

    /// A flaw that came before in the case needs no second account.
    fn note(
        &self,
        flaw: &Flaw,
        step: usize,
        heard: &Heard,
        steps: &mut Steps,
        outcome: &mut Outcome,
    ) {
        let earlier = steps.departures.iter().find(|earlier| flaw.goes_on && flaw.is_like(earlier));
        let failure = match earlier {
            Some(earlier) => earlier.failure,
            None => outcome.add_failure(self.failure(flaw, step, heard)),
        };
        steps.departures.push(Departure { step, kind: flaw.kind.clone(), failure });
    }

    fn failure(&self, flaw: &Flaw, step: usize, heard: &Heard) -> Failure {
        let units = &self.plan.steps[step].1;
        let output = &heard.outputs[step];
        let aligner = self.aligner(step, output, heard.marks);
        let (unit, at) = match &flaw.deviation {
            Some(deviation) => (deviation.unit, deviation.at),
            None if aligner.align().own_prompt.is_some() => {
                (aligner.prompt().unwrap_or(0), output.len())
            }
            None => (units.len(), output.len()),
        };
        let mut spot = Spot { text: output, marks: &[], units, unit, at };
        let described = spot.describe(&self.plan.compare);
        let is_last = step + 1 == heard.outputs.len();
        let afterwards = if is_last { &heard.afterwards } else { &Afterwards::Waited };
        let nothing_follows = output[at..].trim().is_empty();
        let is_complete = flaw.deviation.is_none();
        let mut failure = match afterwards {
            Afterwards::Failed(trouble) if is_complete || trouble.is_crash_or_limit() => {
                (**trouble).clone()
            }
            _ => Failure::new(match afterwards {
                Afterwards::Waited | Afterwards::WaitedForEnter if is_complete => Cause::WantsMore,
                Afterwards::Waited if output.trim().is_empty() => Cause::ReadsOn,
                Afterwards::Waited | Afterwards::WaitedForEnter
                    if unit == units.len()
                        && step + 1 == self.plan.len()
                        && units[unit - 1].end == LineEnd::Exit =>
                {
                    Cause::WantsMore
                }
                _ if spot.is_left_out(described.difference.as_ref()) => Cause::LeftOut,
                _ if !nothing_follows => Cause::WrongText,
                Afterwards::Waited | Afterwards::WaitedForEnter => Cause::WaitsEarly,
                _ if heard.outputs.iter().all(String::is_empty) => Cause::PrintedNothing,
                _ => Cause::EndedEarly,
            }),
        };
        let turn = |output: &str, input: Option<&String>| Turn {
            output: shorten(output, LONGEST_SHOWN_TURN),
            input: input.cloned(),
        };
        let earlier = heard.outputs[..step].iter().zip(heard.inputs);
        failure.before = earlier.map(|(output, input)| turn(output, Some(input))).collect();
        failure.position = Some(position_on_screen(&failure.before, output, described.offset));
        failure.before.push(turn(&output[..spot.at], None));
        failure.difference = described.difference;
        failure.reached_subject = step + 1 == self.plan.len();
        failure
    }
}

impl Flaw {
    fn is_like(&self, earlier: &Departure) -> bool {
        self.kind == earlier.kind
    }
}

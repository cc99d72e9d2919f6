//! Chooses the earlier steps that best explain the one at which a finding shows.

use super::spot::{Spot, squeezed};
use crate::files::{ReadBlob, Tree};
use crate::language::trace::{Event, Step, Value};
use crate::result::outcome::Difference;

/// Shorter words of the expected text could be in any line of a program.
const SHORTEST_PHRASE: usize = 6;
/// A long message may be written over several lines.
const LONGEST_PHRASE: usize = 24;

/// Indexes of steps, the best first.
#[derive(Default)]
pub(super) struct Clues {
    /// Where the program most likely went wrong.
    pub suspects: Vec<usize>,
    pub further: Vec<usize>,
}

/// A replay up to the step at which a finding shows.
pub(super) struct History<'a> {
    steps: &'a [Step<'a>],
    /// The index of that step.
    end: usize,
    /// The first step after the latest input.
    turn: usize,
    has_crashed: bool,
}

impl<'a> History<'a> {
    /// The steps that led to `spot`.
    pub fn new(steps: &'a [Step<'a>], spot: Spot) -> Self {
        let end = spot.index();
        let turn = steps[..end].iter().rposition(Step::is_read).map_or(0, |read| read + 1);
        Self { steps, end, turn, has_crashed: matches!(spot, Spot::Crashed(_)) }
    }

    /// The steps that may explain it.
    pub fn clues(&self, spot: Spot, difference: &Difference, sources: &Tree) -> Clues {
        let decision = self.last_decision();
        let skipping = self.skipping(&difference.expected, sources);
        let idle = self.last(self.turn, self.end, |step| step.event == Event::Idle);
        let is_about_values = match spot {
            Spot::PrintedOften(_) => return Clues::default(),
            Spot::Printed(_) => differ_in_numbers(difference),
            Spot::Crashed(_) | Spot::Looped(_) => true,
            Spot::Waited(_) | Spot::Ended(_) => false,
        };
        let origin = |step: Option<usize>| self.origin(step?);
        let mut further = Vec::new();
        let suspects = if is_about_values && let Some(set) = self.origin(self.end) {
            // A decision from before the value was set has nothing to do with it.
            let bears_on_it = |&index: &usize| index > set || self.encloses(index, set);
            further.extend([decision.filter(bears_on_it), self.origin(set)]);
            vec![Some(set), idle]
        } else {
            let choice = skipping.or(decision);
            vec![choice, idle, origin(choice).filter(|_| skipping.is_some())]
        };
        further.extend([decision, skipping, origin(decision)]);
        further.push(decision.and_then(|index| self.last(self.turn, index, is_decision)));
        Clues {
            suspects: suspects.into_iter().flatten().collect(),
            further: further.into_iter().flatten().collect(),
        }
    }

    fn last(&self, from: usize, before: usize, test: impl Fn(&Step) -> bool) -> Option<usize> {
        (from..before).rev().find(|&index| test(&self.steps[index]))
    }

    /// The latest one since the input, or else one that the program is still inside.
    fn last_decision(&self) -> Option<usize> {
        let index = self.last(0, self.end, is_decision)?;
        (index >= self.turn || self.encloses(index, self.end)).then_some(index)
    }

    fn encloses(&self, decision: usize, inner: usize) -> bool {
        let decision = &self.steps[decision];
        let file = decision.place().map(|frame| frame.file);
        let mut frames = self.steps[inner].stack.iter();
        frames.any(|frame| Some(frame.file) == file && decision.extent.contains(&frame.line))
    }

    /// The latest step that set a value which the step `user` saw. A value that was printed
    /// without fault is no clue, nor is one that was typed, unless the program crashed on it.
    fn origin(&self, user: usize) -> Option<usize> {
        let origin_of = |value: &Value| {
            let sets_name = |step: &Step| step.set().iter().any(|set| set.name == value.name);
            let index = self.last(0, user, sets_name)?;
            let step = &self.steps[index];
            let is_call = value.name.ends_with("()");
            let is_typed = index > 0
                && !self.has_crashed
                && self.steps[index - 1].is_read()
                && step.is_on_line_of(&self.steps[index - 1]);
            let was_printed = self.steps[index..self.end].iter().any(|later| {
                let is_earlier_print =
                    later.event == Event::Printed && !later.is_on_line_of(&self.steps[self.end]);
                is_earlier_print && later.seen.contains(value)
            });
            ((is_call || step.set().contains(value)) && !is_typed && !was_printed).then_some(index)
        };
        self.steps[user].seen.iter().filter_map(origin_of).max()
    }

    /// The decision whose other branch has the expected text in it, and least else.
    fn skipping(&self, expected: &str, sources: &Tree) -> Option<usize> {
        let parts = expected.split(|character: char| character.is_numeric() || character == '…');
        let longest = parts.map(squeezed).max_by_key(String::len)?;
        let phrase: String = longest.chars().take(LONGEST_PHRASE).collect();
        if phrase.len() < SHORTEST_PHRASE {
            return None;
        }
        let mut places = Vec::new();
        for (name, blob) in sources {
            let text = blob.text().unwrap_or_default();
            let lines =
                (1..).zip(text.lines()).filter(|(_, line)| squeezed(line).contains(&phrase));
            places.extend(lines.map(|(number, _)| (name.as_str(), number)));
        }
        let skips_it = |&index: &usize| {
            let step = &self.steps[index];
            let file = step.place().map(|frame| frame.file);
            places.iter().any(|(name, line)| Some(*name) == file && step.skipped.contains(line))
        };
        let decisions = (self.turn..self.end).rev().filter(skips_it);
        decisions.min_by_key(|&index| self.steps[index].skipped.clone().count())
    }
}

fn is_decision(step: &Step) -> bool {
    matches!(step.event, Event::Decided(_) | Event::Round) && !step.text.is_empty()
}

/// Whether it is the right message with a wrong number in it.
fn differ_in_numbers(difference: &Difference) -> bool {
    let words =
        |text: &str| squeezed(text).replace(|c: char| c.is_numeric() || ".,-".contains(c), "");
    words(&difference.actual).starts_with(&words(&difference.expected))
        && difference.expected.contains(char::is_numeric)
}

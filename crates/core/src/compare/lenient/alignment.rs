//! Lays the output of one step beside the lines that were due, and sorts what is left over.

use core::ops::Range;

use super::search::{Likeness, Preference, Search};
use crate::compare::matcher::{Fit, Matcher};
use crate::compare::messages::{letters, numbers};
use crate::compare::pattern::{LineEnd, Unit};
use crate::compare::wildcards;
use crate::plan::transcript::Piece;
use crate::plan::{Presentation, Prompts};
use crate::prelude::*;
use crate::result::slip::{Slip, SlipKind};
use crate::text::{shorten, template};

/// After this many deviations in a step, the rest of its output changes nothing.
const MOST_DEVIATIONS: usize = 50;
const LONGEST_OWN_TEXT: usize = 300;

/// A difference that is no matter of presentation.
#[derive(Clone)]
pub struct Deviation {
    pub kind: DeviationKind,
    /// The template of the message that it concerns.
    pub message: String,
    /// The unit that was due.
    pub unit: usize,
    /// Where in the output.
    pub at: usize,
}

/// How the messages differ from those that were due.
#[derive(Clone, Copy, PartialEq)]
pub enum DeviationKind {
    Missing,
    Stray,
    WrongValue,
    /// Presentation is strict, so the text was not taken apart.
    Unaligned,
}

/// One step's output, sorted.
#[derive(Default)]
pub struct Alignment {
    pub slips: Vec<Slip>,
    /// In the order of the output.
    pub deviations: Vec<Deviation>,
    /// The templates of the messages that came and that tell something.
    pub told: Vec<String>,
    /// The prompt that was due did not come. This did, if anything.
    pub own_prompt: Option<String>,
    /// Some line that tells which reaction this is was right.
    pub is_recognised: bool,
    /// The last value that came was wrong, so the program may have lost its place.
    pub ends_on_wrong_value: bool,
}

/// Aligns one step.
pub struct Aligner<'a> {
    pub search: Search<'a>,
    pub units: &'a [Unit],
    /// The template of the prompt that was answered.
    pub asked: &'a str,
    pub answer: Option<&'a str>,
}

impl Aligner<'_> {
    /// The reading of the step with the fewest deviations.
    pub fn align(&self) -> Alignment {
        let literal = self.to_the_letter();
        let is_strict = self.search.messages.presentation == Presentation::Strict;
        if is_strict || literal.deviations.is_empty() && literal.slips.is_empty() {
            return literal;
        }
        let mut alignment = self.searched(Preference::Best);
        if !alignment.deviations.is_empty() {
            let in_order = self.searched(Preference::First);
            if in_order.deviations.len() <= alignment.deviations.len() {
                alignment = in_order;
            }
        }
        if alignment.deviations.is_empty() && alignment.slips.is_empty() {
            let unit = literal.deviations.first().and_then(|first| self.units.get(first.unit));
            let expected = unit.or(self.units.last()).map_or("", |unit| &unit.text);
            alignment.slips.push(self.slip(SlipKind::Spacing, expected, ""));
        }
        alignment
    }

    /// The index of the unit that is a prompt which may come in other words.
    pub fn prompt(&self) -> Option<usize> {
        let index = self.units.iter().rposition(|unit| !unit.text.trim().is_empty())?;
        let waits = self.units.last()?.end == LineEnd::Wait;
        let reactions = &self.search.messages.reactions;
        (waits && reactions.is_rewordable(&template(&self.units[index].text))).then_some(index)
    }

    fn prompts_are_free(&self) -> bool {
        self.search.messages.prompts == Prompts::Any
    }

    fn tells_something(&self, message: &str) -> bool {
        let reactions = &self.search.messages.reactions;
        !reactions.is_rewordable(message) && !reactions.is_dispensable(self.asked, message)
    }

    /// Whether `line` tells the answer back, in words that merely come near those of `message`.
    fn only_confirms_answer(&self, line: &str, message: &str) -> bool {
        self.answer.is_some_and(|answer| numbers(line) == [answer])
            && !letters(line).contains(&letters(message))
    }

    fn slip(&self, kind: SlipKind, expected: &str, actual: &str) -> Slip {
        let step = self.units.first().map_or(0, |unit| unit.step);
        Slip {
            expected: expected.to_owned(),
            actual: shorten(actual, LONGEST_OWN_TEXT),
            step,
            kind,
        }
    }

    /// The plain match, but for a prompt that is free.
    fn to_the_letter(&self) -> Alignment {
        let text = self.search.matcher.text;
        let free_prompt = self.prompt().filter(|_| self.prompts_are_free());
        let units = &self.units[..free_prompt.unwrap_or(self.units.len())];
        let matched =
            Matcher { open_ended: free_prompt.is_some(), ..self.search.matcher }.run(units);
        let (unit, at) = matched.fit.place(units, text);
        let mut alignment = Alignment { slips: matched.slips, ..Default::default() };
        alignment.is_recognised = units[..unit].iter().any(|unit| {
            !unit.text.trim().is_empty() && self.tells_something(&template(&unit.text))
        });
        match (matched.fit, free_prompt) {
            (Fit::Whole | Fit::Extra { .. }, Some(prompt)) => {
                self.sort_gap(&mut alignment, at..text.len(), &[prompt], self.units.len());
            }
            (Fit::Whole, None) => {}
            _ => {
                let message =
                    self.units.get(unit).map_or(String::new(), |unit| template(&unit.text));
                let is_short = matches!(matched.fit, Fit::Short { .. });
                let kind = if is_short { DeviationKind::Missing } else { DeviationKind::Unaligned };
                alignment.deviations.push(Deviation { kind, message, unit, at });
            }
        }
        alignment
    }

    fn searched(&self, preference: Preference) -> Alignment {
        let text = self.search.matcher.text;
        let mut alignment = Alignment::default();
        let mut at = 0;
        let mut skipped = Vec::new();
        for (index, unit) in self.units.iter().enumerate() {
            if unit.text.trim().is_empty() {
                continue;
            }
            let is_sought = unit.pieces != [Piece::AnyLines] && skipped.len() < MOST_DEVIATIONS;
            let Some(hit) = is_sought.then(|| self.search.find(unit, at, preference)).flatten()
            else {
                skipped.push(index);
                continue;
            };
            self.sort_gap(
                &mut alignment,
                at..hit.range.start,
                &core::mem::take(&mut skipped),
                index,
            );
            let message = template(&unit.text);
            let tells = self.tells_something(&message);
            if self.search.messages.varies(&message) {
                alignment.ends_on_wrong_value = hit.likeness == Likeness::WrongValue;
            }
            let found = text[hit.range.clone()].trim();
            match hit.likeness {
                Likeness::Right => {}
                _ if Some(index) == self.prompt() && self.prompts_are_free() => {}
                Likeness::Typo => {
                    alignment.slips.push(self.slip(SlipKind::Typo, &unit.text, found))
                }
                Likeness::WrongValue => alignment.deviations.push(Deviation {
                    kind: DeviationKind::WrongValue,
                    message: message.clone(),
                    unit: index,
                    at: hit.range.start,
                }),
            }
            alignment.is_recognised |= tells && hit.likeness != Likeness::WrongValue;
            if tells {
                alignment.told.push(message);
            }
            at = hit.range.end;
            if alignment.deviations.len() >= MOST_DEVIATIONS {
                return alignment;
            }
        }
        self.sort_gap(&mut alignment, at..text.len(), &skipped, self.units.len());
        for slip in alignment.slips.iter_mut().filter(|slip| slip.kind == SlipKind::Typo) {
            let unit =
                self.units.iter().find(|unit| unit.text == slip.expected && unit.has_wildcard());
            if let Some(unit) = unit {
                slip.expected = wildcards::fill(&unit.pieces, "").text;
            }
        }
        alignment
    }

    /// Sorts the text in `gap`, where the `skipped` units should have been, before the unit `next`.
    fn sort_gap(
        &self,
        alignment: &mut Alignment,
        gap: Range<usize>,
        skipped: &[usize],
        next: usize,
    ) {
        let text = self.search.matcher.text;
        let takes_any_lines =
            skipped.iter().any(|&unit| self.units[unit].pieces == [Piece::AnyLines]);
        let (mut excused, mut missing) = (Vec::new(), Vec::new());
        for &unit in skipped.iter().filter(|&&unit| self.units[unit].pieces != [Piece::AnyLines]) {
            let message = template(&self.units[unit].text);
            let is_dispensable =
                self.search.messages.reactions.is_dispensable(self.asked, &message);
            if Some(unit) == self.prompt() || is_dispensable {
                excused.push((unit, message));
            } else {
                missing.push((unit, message));
            }
        }
        let first_text = gap.end - text[gap.clone()].trim_start().len();
        for (unit, message) in &missing {
            let message = message.clone();
            alignment.deviations.push(Deviation {
                kind: DeviationKind::Missing,
                message,
                unit: *unit,
                at: first_text,
            });
        }

        let mut own: Vec<&str> = Vec::new();
        let mut start = gap.start;
        for line in text[gap.clone()].split('\n').filter(|_| !takes_any_lines) {
            let range = start..start + line.len();
            start = range.end + 1;
            if line.trim().is_empty() || alignment.deviations.len() >= MOST_DEVIATIONS {
                continue;
            }
            let mut strays = self.search.messages_in(range);
            strays.retain(|(_, message)| !excused.iter().any(|(_, excused)| excused == message));
            strays.retain(|(_, message)| !self.only_confirms_answer(line, message));
            if strays.is_empty() {
                own.push(line.trim());
            }
            for (at, message) in strays {
                let unit = skipped.first().copied().unwrap_or(next);
                alignment.deviations.push(Deviation {
                    kind: DeviationKind::Stray,
                    message: message.to_owned(),
                    unit,
                    at,
                });
                if self.tells_something(message) {
                    alignment.told.push(message.to_owned());
                }
            }
        }
        // Text in the place of a missing message is a part of that fault.
        if !missing.is_empty() && excused.is_empty() {
            return;
        }
        let excused: Vec<usize> = excused.into_iter().map(|(unit, _)| unit).collect();
        let ends_a_line = gap.start > 0 && !text[gap.start..first_text].contains('\n');
        let place = match self.units.get(next) {
            _ if ends_a_line => Place::Beside,
            Some(unit) => Place::Before(unit),
            None => Place::Last,
        };
        self.note_own_text(alignment, own, excused, place, next);
    }

    /// `own` lines stand where the `excused` units should have been.
    fn note_own_text(
        &self,
        alignment: &mut Alignment,
        mut own: Vec<&str>,
        mut excused: Vec<usize>,
        place: Place,
        next: usize,
    ) {
        let is_free = self.prompts_are_free();
        if let Some(prompt) = excused.pop_if(|unit| Some(*unit) == self.prompt()) {
            let words = own.pop().unwrap_or_default();
            alignment.own_prompt = Some(shorten(words, LONGEST_OWN_TEXT));
            if !is_free {
                alignment.slips.push(self.slip(
                    SlipKind::Reworded,
                    &self.units[prompt].text,
                    words,
                ));
            }
            if excused.is_empty() {
                return;
            }
        }
        let own = own.join("\n");
        if let Some(&first) = excused.first() {
            alignment.slips.push(self.slip(SlipKind::Reworded, &self.units[first].text, &own));
            return;
        }
        let is_at_prompt = self.prompt().is_some_and(|prompt| next >= prompt);
        if own.is_empty() || is_free && is_at_prompt {
            return;
        }
        let ends = self.units.last().is_some_and(|unit| unit.end == LineEnd::Exit);
        let previous = self.units[..next].iter().rfind(|unit| !unit.text.trim().is_empty());
        alignment.slips.push(match place {
            Place::Before(unit) => self.slip(SlipKind::TextBefore, &unit.text, &own),
            Place::Last if ends => self.slip(SlipKind::TextAtEnd, "", &own),
            Place::Last | Place::Beside => {
                self.slip(SlipKind::TextAfter, previous.map_or("", |unit| &unit.text), &own)
            }
        });
    }
}

/// Where a student's own text stands.
enum Place<'a> {
    /// It starts on the line of the message before it.
    Beside,
    Before(&'a Unit),
    /// After all that was due in the step.
    Last,
}

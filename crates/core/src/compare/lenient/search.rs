//! Finds one expected line among whatever else a program printed.

use core::ops::Range;

use crate::compare::matcher::Matcher;
use crate::compare::messages::{Messages, allowed_distance, numbers};
use crate::compare::pattern::{Unit, is_space};
use crate::compare::wildcards;
use crate::plan::Mode;
use crate::plan::transcript::Piece;
use crate::prelude::*;
use crate::text::template;

/// How a line was found.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    Right,
    Typo,
    /// The right message, with another value in it.
    WrongValue,
}

/// Where and how a line was found.
pub struct Hit {
    pub range: Range<usize>,
    pub likeness: Likeness,
}

/// Which of several hits is taken.
#[derive(Clone, Copy)]
pub enum Preference {
    Best,
    First,
}

/// The output of one step.
pub struct Search<'a> {
    pub matcher: Matcher<'a>,
    pub messages: &'a Messages,
}

impl<'a> Search<'a> {
    /// Looks for `unit` from `from` on.
    pub fn find(&self, unit: &Unit, from: usize, preference: Preference) -> Option<Hit> {
        let text = self.matcher.text;
        let mut starts = starts(text, from..text.len());
        if !unit.has_wildcard() && !unit.text.contains(char::is_alphabetic) {
            // A drawing or a bare number means something else in the middle of a line.
            let by_words = self.matcher.compare.mode == Mode::Words;
            starts.retain(|&at| {
                let own_line = text[from..at].rsplit('\n').next().unwrap_or_default();
                own_line.is_empty() || by_words && own_line.trim().is_empty()
            });
        }
        let hit = |at: usize, likeness: Likeness| {
            let end = match likeness {
                Likeness::Right => self.right_end(unit, at),
                _ if text[at..].starts_with(is_space) => None,
                Likeness::Typo => self.typo_end(unit, at),
                Likeness::WrongValue => self.wrong_value_end(unit, at),
            };
            Some(Hit { range: at..end?, likeness })
        };
        let ways = [Likeness::Right, Likeness::Typo, Likeness::WrongValue];
        match preference {
            Preference::Best => {
                ways.into_iter().find_map(|way| starts.iter().find_map(|&at| hit(at, way)))
            }
            Preference::First => {
                starts.iter().find_map(|&at| ways.into_iter().find_map(|way| hit(at, way)))
            }
        }
    }

    /// The messages of the assignment that start in `range`, which is within one line.
    pub fn messages_in(&self, range: Range<usize>) -> Vec<(usize, &'a str)> {
        let text = self.matcher.text;
        let mut found: Vec<(usize, &str)> = Vec::new();
        for at in starts(text, range.clone()) {
            let is_first = text[range.start..at].trim().is_empty();
            let is_inside_last = found
                .last()
                .is_some_and(|(start, last)| template(&text[*start..at]).len() + 1 < last.len());
            if is_inside_last || text[at..].starts_with(is_space) {
                continue;
            }
            let message = self.messages.identify(&text[at..range.end]);
            let message =
                message.filter(|message| is_first || message.contains(char::is_alphabetic));
            found.extend(message.map(|message| (at, message)));
        }
        found
    }

    fn line_from(&self, at: usize) -> &'a str {
        self.matcher.text[at..].split('\n').next().unwrap_or_default()
    }

    fn right_end(&self, unit: &Unit, at: usize) -> Option<usize> {
        self.matcher.ends(unit, at).into_iter().rev().find(|&end| self.stands_apart(unit, at, end))
    }

    /// Whether what follows a match on its line leaves its meaning alone.
    fn stands_apart(&self, unit: &Unit, at: usize, end: usize) -> bool {
        let rest = self.line_from(end);
        if rest.trim().is_empty() {
            return true;
        }
        let found = &self.matcher.text[at..end];
        let own = template(&unit.text);
        let longer = self.messages.identify(self.line_from(at));
        if longer.is_some_and(|other| other.len() > own.len() && other.starts_with(&own)) {
            return false;
        }
        if !found.contains(char::is_alphabetic) {
            return self.matcher.compare.mode == Mode::Words && rest.starts_with(is_space);
        }
        if found.ends_with(['.', '!', '?', ':']) {
            return true;
        }
        let word_goes_on =
            found.ends_with(char::is_alphanumeric) && rest.starts_with(char::is_alphanumeric);
        let next_message = self.messages_in(end..end + rest.len()).first().map(|&(at, _)| at - end);
        let own_text = &rest[..next_message.unwrap_or(rest.len())];
        let offers_more_values = self.messages.varies(&own) && !numbers(own_text).is_empty();
        !word_goes_on && !offers_more_values
    }

    fn typo_end(&self, unit: &Unit, at: usize) -> Option<usize> {
        if !unit.has_wildcard() {
            return Some(at + self.messages.slip(&unit.text, &self.matcher.text[at..], 0)?.0);
        }
        if unit.pieces.iter().any(|piece| matches!(piece, Piece::Like(_))) {
            // To be near the example is not to be near the rule.
            return None;
        }
        let line = self.line_from(at).trim_end();
        let filled = wildcards::fill(&unit.pieces, line);
        let is_near = filled.distance <= allowed_distance(wildcards::fixed_length(&unit.pieces));
        let is_another =
            self.messages.identify(line).is_some_and(|other| other != template(&unit.text));
        (is_near && !is_another && numbers(line) == numbers(&filled.text))
            .then_some(at + line.len())
    }

    fn wrong_value_end(&self, unit: &Unit, at: usize) -> Option<usize> {
        let own = template(&unit.text);
        let line = at..at + self.line_from(at).len();
        match &self.messages_in(line.clone())[..] {
            [(start, message), later @ ..]
                if *start == at && *message == own && self.messages.varies(&own) =>
            {
                Some(later.first().map_or(line.end, |&(next, _)| next))
            }
            _ => None,
        }
    }
}

/// Where a message may start: at the start of a line or of its text, or after punctuation.
fn starts(text: &str, range: Range<usize>) -> Vec<usize> {
    let mut starts = vec![range.start];
    let mut previous = '\n';
    let mut is_open = true;
    for (offset, character) in text[range.clone()].char_indices() {
        let in_a_number = character.is_ascii_digit() && "-+.,".contains(previous);
        if offset > 0 && (previous == '\n' || is_open && !is_space(character) && !in_a_number) {
            starts.push(range.start + offset);
        }
        if character == '\n' || !is_space(character) {
            // A row of decoration offers one start, after its end.
            let next = text[range.start + offset + character.len_utf8()..].chars().next();
            is_open =
                !character.is_alphanumeric() && (character == '\n' || next != Some(character));
        }
        previous = character;
    }
    starts
}

//! Shows where output and expectation part: the two lines, and the place in the output.

use super::pattern::{LineEnd, Unit, is_space};
use super::wildcards;
use crate::plan::{Compare, Mode};
use crate::prelude::*;
use crate::result::outcome::{Difference, Position, Turn};
use crate::text::shorten;

/// How many more characters of the actual line are kept than the expected one has.
const MORE_CHARACTERS: usize = 200;

/// A place where `text` stops following `units`.
pub struct Spot<'a> {
    pub text: &'a str,
    /// Where inputs went in.
    pub marks: &'a [usize],
    pub units: &'a [Unit],
    /// The unit that was due. It is past the last one if there is too much text.
    pub unit: usize,
    /// Where that unit should have started.
    pub at: usize,
}

/// What a [`Spot`] looks like to a reader.
pub struct Described {
    pub difference: Option<Difference>,

    pub position: Position,
}

impl Spot<'_> {
    /// Moves the spot back to the start of its line, if text was added to a right one.
    pub fn describe(&mut self, compare: &Compare) -> Described {
        self.back_to_lengthened_line();
        let unit = self.units.get(self.unit);
        let by_words = compare.mode == Mode::Words;
        let next_input = self.marks.iter().find(|&&mark| mark > self.at && by_words);
        let rest = &self.text[self.at..next_input.map_or(self.text.len(), |&mark| mark)];
        let written = unit.map_or("", |unit| &unit.text);
        let mut agreed = if by_words { agreed_words(rest, written) } else { Agreed::default() };
        // A line that stops short is not shown with the next message glued to it.
        let right_part = rest[..agreed.actual].trim_end();
        let next = self.units.get(self.unit + 1).map_or("", |next| next.text.trim());
        if !right_part.is_empty()
            && rest[right_part.len()..agreed.actual].contains('\n')
            && !next.is_empty()
            && rest[agreed.actual..].starts_with(next)
        {
            agreed.actual = right_part.len();
        }
        let line_end =
            rest[agreed.actual..].find('\n').map_or(rest.len(), |end| agreed.actual + end);
        let line = &rest[..line_end];

        // By words a line may have come as several, or several as one. The one that differs is shown whole.
        let step_start = self.marks.iter().rfind(|&&mark| mark <= self.at).copied().unwrap_or(0);
        let own_start = self.text[step_start..self.at + agreed.actual]
            .rfind('\n')
            .map_or(step_start, |end| step_start + end + 1);
        let shown_from = if by_words { own_start } else { self.at };
        let mut actual = shorten(
            &self.text[shown_from..self.at + line_end],
            written.chars().count() + MORE_CHARACTERS,
        );
        let mut expected =
            unit.map_or(String::new(), |unit| wildcards::fill(&unit.pieces, &actual));
        let unmatched = expected.get(agreed.expected..).unwrap_or_default();
        let common = line[agreed.actual..].chars().zip(unmatched.chars());
        let common = common.take_while(|&(found, wanted)| compare.takes(wanted, found));
        let offset = self.at + agreed.actual + common.map(|(c, _)| c.len_utf8()).sum::<usize>();
        if by_words {
            self.at = shown_from;
            expected = expected.trim_matches(is_space).to_owned();
        } else if actual.trim_end() == expected.trim_end() || line.is_empty() || expected.is_empty()
        {
            if line_end < rest.len() {
                actual.push('\n');
            }
            if unit.is_some_and(|unit| unit.end == LineEnd::Break) {
                expected.push('\n');
            }
        }
        let difference = (expected != actual).then_some(Difference { expected, actual });
        Described { difference, position: position(self.text, offset) }
    }

    fn back_to_lengthened_line(&mut self) {
        let nothing_was_due = self.units.get(self.unit).is_none_or(|unit| unit.text.is_empty());
        let goes_on = 0 < self.at
            && self.at < self.text.len()
            && !self.text[..self.at].ends_with(is_space)
            && !self.marks.contains(&self.at);
        if nothing_was_due && goes_on {
            self.at = self.text[..self.at].rfind('\n').map_or(0, |end| end + 1);
            let last_text = self.units.iter().rposition(|unit| !unit.text.is_empty());
            self.unit = last_text.unwrap_or(self.unit);
        }
    }
}

/// Where the first word that differs starts, on each side.
#[derive(Default)]
struct Agreed {
    actual: usize,
    expected: usize,
}

/// By words, one expected line may have come as several.
fn agreed_words(actual: &str, expected: &str) -> Agreed {
    let first_word = |text: &str| text.find(is_space).unwrap_or(text.len());
    let mut actual_rest = actual.trim_start_matches(is_space);
    let mut expected_rest = expected.trim_start_matches(is_space);
    while !expected_rest.is_empty() {
        let word = &expected_rest[..first_word(expected_rest)];
        if word != &actual_rest[..first_word(actual_rest)] {
            break;
        }
        actual_rest = actual_rest[word.len()..].trim_start_matches(is_space);
        expected_rest = expected_rest[word.len()..].trim_start_matches(is_space);
    }
    Agreed {
        actual: actual.len() - actual_rest.len(),
        expected: expected.len() - expected_rest.len(),
    }
}

/// Where `offset` is in `text`, as a reader counts.
pub fn position(text: &str, offset: usize) -> Position {
    let (before, after) = text.split_at(offset);
    let own_line = before.rsplit('\n').next().unwrap_or_default();
    Position {
        line: before.matches('\n').count() as u64 + 1,
        column: own_line.chars().count() as u64 + 1,
        lines_after: after.lines().count().saturating_sub(1) as u64,
    }
}

/// Where `offset` is in `text`, if that follows the `earlier` turns on a screen, which shows what was typed too.
pub fn position_on_screen(earlier: &[Turn], text: &str, offset: usize) -> Position {
    let mut position = position(text, offset);
    position.line +=
        earlier.iter().map(|turn| turn.output.matches('\n').count() as u64 + 1).sum::<u64>();
    position
}

//! Lays the lines of one step beside those that were due.

use super::heard::{Heard, HeardLine};
use super::pairing::{Worth, pairs};
use super::suite::{DueLine, DueStep, Message, SlotRole, Suite};
use super::values::{Sameness, is_copy_of};
use super::wording::{Meaning, Phrasing, ValueSource};
use crate::compare::matcher::fits;
use crate::judge::messages::reader::PrintedValue;
use crate::judge::messages::tokens::TokenClass;
use crate::plan::transcript::Piece;
use crate::plan::{Compare, Mode};
use crate::prelude::*;

/// An expected line, a printed one, or both.
pub enum Row<'a> {
    /// The `line` stands for the `due` one. It has other values in the `wrong` slots.
    Paired { due: &'a DueLine, line: &'a HeardLine, meaning: &'a Meaning, wrong: Vec<usize> },
    /// The `line` stands for the `due` one, but has come elsewhere in its step, or in other lines.
    Moved { due: &'a DueLine, line: &'a HeardLine },
    /// No line stands for this one.
    Missing(&'a DueLine),
    /// This line was not due. It stands for a message, or for none.
    Extra(&'a HeardLine, Option<usize>),
}

/// Aligns the steps of one run.
pub struct Aligner<'a> {
    /// What is due.
    pub suite: &'a Suite,
    /// What the program's texts mean.
    pub phrasing: &'a Phrasing,
    /// The run.
    pub heard: &'a Heard<'a>,
    /// How the run's case compares text.
    pub compare: &'a Compare,
}

/// A printed line as one of the messages that it may stand for.
type Entry<'a> = (&'a HeardLine, &'a Meaning);

impl Row<'_> {
    /// Whether the row shows a fault of logic, and no mere slip.
    pub fn is_departure(&self, suite: &Suite) -> bool {
        match self {
            Self::Paired { wrong, .. } => !wrong.is_empty(),
            Self::Moved { .. } => false,
            Self::Missing(due) => suite.messages[due.message].is_news,
            Self::Extra(_, message) => message.is_some_and(|own| suite.messages[own].is_news),
        }
    }
}

impl<'a> Aligner<'a> {
    /// The rows of one step, in order. They pair the most messages, and then the most right values.
    pub fn rows(&self, due: &'a DueStep, lines: &'a [HeardLine]) -> Vec<Row<'a>> {
        let mut entries: Vec<(usize, Entry)> = Vec::new();
        for (number, line) in lines.iter().enumerate() {
            let mut meanings: Vec<&Meaning> =
                self.phrasing.meanings(&line.reading.key).iter().collect();
            meanings.sort_by_key(|meaning| {
                due.lines.iter().position(|own| own.message == meaning.message)
            });
            entries.extend(meanings.into_iter().map(|meaning| (number, (line, meaning))));
        }
        let mut rows = Vec::new();
        let (mut next_due, mut next_line) = (0, 0);
        let extra = |line: &'a HeardLine| {
            Row::Extra(
                line,
                self.phrasing.meanings(&line.reading.key).first().map(|one| one.message),
            )
        };
        let worth = |row: usize, column: usize| self.worth(due, &due.lines[row], entries[column].1);
        for (at_due, at_entry) in pairs(due.lines.len(), entries.len(), worth) {
            let (number, (line, meaning)) = entries[at_entry];
            rows.extend(due.lines[next_due..at_due].iter().map(Row::Missing));
            rows.extend(lines[next_line.min(number)..number].iter().map(extra));
            let own = &due.lines[at_due];
            rows.push(Row::Paired {
                due: own,
                line,
                meaning,
                wrong: self.wrong_slots(due, own, line, meaning),
            });
            (next_due, next_line) = (at_due + 1, number + 1);
        }
        rows.extend(due.lines[next_due..].iter().map(Row::Missing));
        rows.extend(lines[next_line..].iter().map(extra));
        if due.takes_any_lines() {
            rows.retain(|row| !matches!(row, Row::Extra(..)));
        }
        self.excuse_order(due, &mut rows);
        self.excuse_line_breaks(due, lines, &mut rows);
        rows
    }

    fn worth(&self, step: &DueStep, due: &DueLine, (line, meaning): Entry) -> Worth {
        match meaning.message == due.message {
            false => Worth::OtherMessage,
            true if self.wrong_slots(step, due, line, meaning).is_empty() => Worth::Right,
            true => Worth::WrongValues,
        }
    }

    fn sameness(&self, decimals: Option<usize>) -> Sameness<'_> {
        Sameness { compare: self.compare, decimals, has_layout: self.suite.has_layout }
    }

    /// The slots of `due` in which `line` has another value.
    fn wrong_slots(
        &self,
        step: &DueStep,
        due: &DueLine,
        line: &HeardLine,
        meaning: &Meaning,
    ) -> Vec<usize> {
        if alloc::sync::Arc::ptr_eq(&due.reading, &line.reading) {
            return Vec::new();
        }
        let message = &self.suite.messages[due.message];
        let (text, printed) = (self.heard.line(line), &line.reading.values);
        let mut wrong = Vec::new();
        for (slot, source) in meaning.sources.iter().enumerate() {
            let wanted = message.values_at(&due.reading.values, slot, slot);
            let is_right = match source {
                _ if message.slots[slot].role == SlotRole::Wording => true,
                ValueSource::Spared => true,
                ValueSource::Told(told) => self.sameness(None).holds(wanted, told),
                ValueSource::At { position, decimals } => {
                    self.sameness(*decimals)
                        .holds(wanted, message.values_at(printed, slot, *position))
                        && self.keeps_typed_marks(step, due, wanted, text)
                }
            };
            wrong.extend((!is_right).then_some(slot));
        }
        if due.has_wildcard() {
            return self.wrong_beside_wildcards(due, text, printed);
        }
        if wrong.is_empty() && has_unexplained_value(step, message, line, meaning) {
            wrong.push(message.slots.len() - 1);
        }
        wrong
    }

    /// A mark or a double space that was typed is a part of the text that the program works on.
    fn keeps_typed_marks(
        &self,
        step: &DueStep,
        due: &DueLine,
        wanted: &[PrintedValue],
        printed: &str,
    ) -> bool {
        let is_typed = |part: &str| step.echoes.iter().any(|echo| echo.contains(part));
        let keeps = |value: &PrintedValue| {
            let text = &due.text[value.range.clone()];
            let has_marks = text
                .split(|c: char| c.is_alphabetic() || c == ' ')
                .any(|marks| !marks.is_empty() && is_typed(marks));
            let has_spaces =
                self.compare.mode != Mode::Words && is_typed("  ") && text.contains(' ');
            !(has_marks || has_spaces) || printed.contains(text)
        };
        wanted.iter().filter(|value| value.class == TokenClass::Word).all(keeps)
    }

    /// What a wildcard takes has no slot, so the line need only have each value that is written out.
    fn wrong_beside_wildcards(
        &self,
        due: &DueLine,
        text: &str,
        printed: &[PrintedValue],
    ) -> Vec<usize> {
        let likes = || due.pieces.iter().filter(|piece| matches!(piece, Piece::Like(_)));
        let is_shown = |like: &Piece| {
            fits(&[Piece::AnyText, like.clone(), Piece::AnyText], text, self.compare)
        };
        let mut rest = printed.iter();
        let is_found = |value: &PrintedValue| {
            likes().any(|like| is_copy_of(value, like.text()))
                || rest.any(|own| {
                    self.sameness(None)
                        .holds(core::slice::from_ref(value), core::slice::from_ref(own))
                })
        };
        let is_right = likes().all(is_shown) && due.reading.values.iter().all(is_found);
        Vec::from_iter((!is_right).then_some(0))
    }

    /// Results that each come once, and are right, may come in any order.
    fn excuse_order(&self, step: &'a DueStep, rows: &mut Vec<Row<'a>>) {
        if !rows.iter().any(|row| matches!(row, Row::Missing(_))) {
            return;
        }
        let counts = super::roles::counted(step);
        let is_repeated =
            |line: &DueLine| self.suite.messages[line.message].is_news && counts[&line.message] > 1;
        if step.lines.iter().any(is_repeated) {
            return;
        }
        let mut index = 0;
        while index < rows.len() {
            if let Row::Missing(due) = rows[index]
                && counts[&due.message] == 1
            {
                let is_partner = |row: &Row| {
                    let Row::Extra(line, _) = row else { return false };
                    let mut meanings = self.phrasing.meanings(&line.reading.key).iter();
                    meanings.any(|meaning| {
                        meaning.message == due.message
                            && self.wrong_slots(step, due, line, meaning).is_empty()
                    })
                };
                if let Some(partner) = rows.iter().position(is_partner)
                    && let Row::Extra(line, _) = rows[partner]
                {
                    rows[index] = Row::Moved { due, line };
                    rows.remove(partner);
                    index -= usize::from(partner < index);
                }
            }
            index += 1;
        }
    }

    /// The right values in the right order are right, however they are spread over lines.
    fn excuse_line_breaks(
        &self,
        step: &'a DueStep,
        lines: &'a [HeardLine],
        rows: &mut Vec<Row<'a>>,
    ) {
        let messages = &self.suite.messages;
        let is_about_values = |row: &Row| match row {
            Row::Missing(due) | Row::Paired { due, .. } => messages[due.message].computes(),
            Row::Extra(line, _) => !line.reading.values.is_empty(),
            Row::Moved { .. } => true,
        };
        let mut departures = rows.iter().filter(|row| row.is_departure(self.suite)).peekable();
        if departures.peek().is_none() || !departures.all(is_about_values) {
            return;
        }
        let is_data = |value: &&PrintedValue| value.class != TokenClass::Mark;
        let due =
            Vec::from_iter(step.lines.iter().filter(|line| messages[line.message].has_values()));
        let is_wording = |line: &HeardLine| {
            self.phrasing
                .meanings(&line.reading.key)
                .iter()
                .any(|one| !messages[one.message].has_values())
        };
        let own = Vec::from_iter(
            lines.iter().filter(|line| !line.reading.values.is_empty() && !is_wording(line)),
        );
        let wanted =
            Vec::from_iter(due.iter().flat_map(|line| line.reading.values.iter()).cloned());
        let found = Vec::from_iter(
            own.iter().flat_map(|line| line.reading.values.iter().filter(is_data)).cloned(),
        );
        // With a label on each line and as many lines, the values stand under the wrong labels.
        let is_mislabelled =
            due.len() == own.len() && own.iter().all(|line| !line.reading.key.is_empty());
        if is_mislabelled || own.is_empty() || !self.sameness(None).holds(&wanted, &found) {
            return;
        }
        rows.retain(|row| !matches!(row, Row::Extra(line, _) if !line.reading.values.is_empty()));
        for row in rows.iter_mut().filter(|row| row.is_departure(self.suite)) {
            if let Row::Missing(due) | Row::Paired { due, .. } = *row {
                *row = Row::Moved { due, line: own[0] };
            }
        }
    }
}

/// Under a message's own words, one more value that was neither typed nor written is a wrong value.
fn has_unexplained_value(
    step: &DueStep,
    message: &Message,
    line: &HeardLine,
    meaning: &Meaning,
) -> bool {
    let is_picked = |at: usize| {
        meaning
            .sources
            .iter()
            .any(|source| matches!(source, ValueSource::At { position, .. } if *position == at))
    };
    let is_typed =
        |value| step.answers.iter().chain(&*step.echoes).any(|answer| is_copy_of(value, answer));
    let mut values = line.reading.values.iter().enumerate();
    let is_closed = line.reading.key == message.key && message.computes() && !message.has_list;
    let last = meaning
        .sources
        .iter()
        .filter_map(|source| match source {
            ValueSource::At { position, .. } => Some(*position),
            _ => None,
        })
        .max();
    is_closed
        && values.any(|(at, value)| {
            Some(at) > last && !is_picked(at) && !value.is_literal && !is_typed(value)
        })
}

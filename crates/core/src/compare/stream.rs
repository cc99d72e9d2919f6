//! Feeds the matcher with output and an answer of any size, a line at a time.

use alloc::collections::VecDeque;

use super::difference::Spot;
use super::matcher::{Fit, Inputs, Matcher};
use super::pattern::{Line, LineEnd, Lines, Unit, is_space};
use crate::error::Result;
use crate::plan::transcript::Piece;
use crate::plan::{Compare, Mode};
use crate::prelude::*;
use crate::result::outcome::{Cause, Failure, Turn};
use crate::run::{Flow, Partner, Readiness, Reply, Wait};
use crate::text::printed;

/// A longer line is matched in parts of about this many bytes.
const LONGEST_PART: usize = 1024;
/// How many bytes are kept on each side of a difference.
const CONTEXT: usize = 4096;
const LINES_BEFORE: usize = 5;

/// The expected output, a line at a time, each with its line break.
pub type AnswerLines = Box<dyn Iterator<Item = Result<String>>>;

/// The partner that holds what it hears against an answer.
pub struct Comparison {
    compare: Compare,
    /// `None` once it has been read to its end.
    answer: Option<AnswerLines>,
    lines: Lines,
    /// The expected lines that are next, cut to size.
    due: VecDeque<Line>,
    /// The last word so far, which may go on.
    undecoded: Vec<u8>,
    /// The output that is not matched yet, from `at` on, and a little of what was.
    text: String,
    at: usize,
    /// The matcher is not asked again until `text` is this long, so that time grows in step with it.
    awaited: usize,
    dropped_lines: u64,
    /// The characters of the first line of `text` that were dropped.
    dropped_columns: u64,
    /// Set at the first difference.
    mismatch: Option<(Unit, Fit)>,
    /// The line breaks that came too late to be kept.
    later_lines: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Output {
    GoesOn,
    Ended,
}

impl Partner for Comparison {
    fn hear(&mut self, bytes: &[u8]) -> Result<Flow> {
        if self.mismatch.is_some() && self.text.len() > self.at + CONTEXT {
            self.later_lines += bytes.iter().filter(|&&byte| byte == b'\n').count() as u64;
            return Ok(Flow::Continue);
        }
        // Only whole words are decoded, so no character, number or line break is ever split.
        let whole = bytes.iter().rposition(|byte| b" \t\n".contains(byte)).map_or(0, |at| at + 1);
        if whole > 0 {
            self.undecoded.extend(&bytes[..whole]);
            self.decode();
            self.advance(Output::GoesOn)?;
        }
        self.undecoded.extend(&bytes[whole..]);
        Ok(Flow::Continue)
    }

    fn readiness(&mut self) -> Readiness {
        Readiness::Due
    }

    fn answer(&mut self, _: Wait) -> Result<Reply> {
        Ok(Reply::Close)
    }
}

impl Comparison {
    /// Before any output has come.
    pub fn of(answer: AnswerLines, compare: Compare) -> Self {
        Self {
            compare,
            answer: Some(answer),
            lines: Lines::new(compare),
            due: VecDeque::new(),
            undecoded: Vec::new(),
            text: String::new(),
            at: 0,
            awaited: 0,
            dropped_lines: 0,
            dropped_columns: 0,
            mismatch: None,
            later_lines: 0,
        }
    }

    /// After the last of the output: the first difference, if there was one.
    pub fn finish(mut self) -> Result<Option<Failure>> {
        self.decode();
        self.advance(Output::Ended)?;
        Ok(self.mismatch.as_ref().map(|(unit, fit)| self.failure(unit, *fit)))
    }

    /// The last lines so far, to show what a program printed before it was cut short.
    pub fn printed(&self) -> Vec<Turn> {
        let text = self.text.clone() + &printed::verbatim(&self.undecoded);
        self.last_lines(&text[text.floor_char_boundary(text.len().saturating_sub(CONTEXT))..])
    }

    fn decode(&mut self) {
        let bytes = core::mem::take(&mut self.undecoded);
        let text = match self.compare.mode {
            Mode::Bytes => printed::verbatim(&bytes),
            _ if self.text.is_empty() => printed::output(&bytes),
            _ => printed::verbatim(&bytes).replace("\r\n", "\n"),
        };
        self.text += &self.compare.normalized(text);
    }

    fn next_line(&mut self) -> Result<Option<Line>> {
        while self.due.is_empty() {
            if let Some(line) = self.lines.pop() {
                cut(line, &mut self.due);
            } else if let Some(answer) = &mut self.answer {
                if let Some(text) = answer.next().transpose()? {
                    self.lines.push(Piece::Text(text));
                } else {
                    self.answer = None;
                    self.lines.finish(LineEnd::Exit);
                }
            } else {
                break;
            }
        }
        Ok(self.due.pop_front())
    }

    /// Matches as many lines as the output so far decides.
    fn advance(&mut self, output: Output) -> Result<()> {
        if output == Output::GoesOn && self.text.len() < self.awaited {
            return Ok(());
        }
        while self.mismatch.is_none()
            && let Some(line) = self.next_line()?
        {
            if let Some(length) = self.identical_length(&line) {
                self.at += length;
                continue;
            }
            let unit = Unit::new(line, &self.compare, 0);
            let fit = self.fit(&unit);
            let is_last = unit.end == LineEnd::Exit;
            match fit {
                Fit::Extra { at } if !is_last => self.at += at,
                Fit::Whole if !is_last || output == Output::Ended => self.at = self.text.len(),
                Fit::Whole | Fit::Short { .. } if output == Output::GoesOn => {
                    self.due.push_front(Line { pieces: unit.pieces, end: unit.end });
                    self.forget_matched();
                    self.awaited = 2 * self.text.len() - self.at;
                    break;
                }
                _ => self.mismatch = Some((unit, fit)),
            }
        }
        Ok(())
    }

    /// Most lines are right to the letter, and need no atoms.
    fn identical_length(&self, line: &Line) -> Option<usize> {
        let [Piece::Text(expected)] = &line.pieces[..] else { return None };
        let after = self.text[self.at..].strip_prefix(expected.as_str())?;
        (line.end == LineEnd::Break && after.starts_with('\n')).then_some(expected.len() + 1)
    }

    fn fit(&self, unit: &Unit) -> Fit {
        let matcher = Matcher {
            text: &self.text[self.at..],
            compare: &self.compare,
            inputs: Inputs::At(&[]),
        };
        matcher.run(core::slice::from_ref(unit))
    }

    fn forget_matched(&mut self) {
        let dropped = &self.text[..self.text.floor_char_boundary(self.at.saturating_sub(CONTEXT))];
        let last_line = dropped.rsplit('\n').next().unwrap_or_default();
        if last_line.len() < dropped.len() {
            self.dropped_columns = 0;
        }
        self.dropped_columns += last_line.chars().count() as u64;
        self.dropped_lines += dropped.matches('\n').count() as u64;
        let length = dropped.len();
        self.text.drain(..length);
        self.at -= length;
    }

    fn last_lines(&self, text: &str) -> Vec<Turn> {
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let is_cut = self.dropped_lines + self.dropped_columns > 0 || lines.len() > LINES_BEFORE;
        let mark = if is_cut { "…\n" } else { "" };
        let shown = lines[lines.len().saturating_sub(LINES_BEFORE)..].concat();
        vec![Turn { output: format!("{mark}{shown}"), input: None }]
    }

    fn failure(&self, unit: &Unit, fit: Fit) -> Failure {
        let units = core::slice::from_ref(unit);
        let (index, offset) = fit.place(units, &self.text[self.at..]);
        let mut spot =
            Spot { text: &self.text, marks: &[], units, unit: index, at: self.at + offset };
        let described = spot.describe(&self.compare);
        let only_space_is_missing = self.text[spot.at..].trim() == unit.text.trim();
        let ends_in_a_word = described.difference.as_ref().is_some_and(|both| {
            let rest = both.expected.strip_prefix(both.actual.trim_end()).unwrap_or_default();
            !both.actual.trim().is_empty() && rest.starts_with(|next| !is_space(next))
        });
        let cause = match fit {
            Fit::Short { .. } if self.text.is_empty() => Cause::PrintedNothing,
            Fit::Short { .. } if ends_in_a_word => Cause::WrongText,
            Fit::Short { .. } if !only_space_is_missing || self.answer.is_some() => {
                Cause::EndedEarly
            }
            _ => Cause::WrongText,
        };
        let mut position = described.position;
        if position.line == 1 {
            position.column += self.dropped_columns;
        }
        position.line += self.dropped_lines;
        position.lines_after += self.later_lines;
        let line_start = self.text[..spot.at].rfind('\n').map_or(0, |end| end + 1);
        let context_start = self.text.floor_char_boundary(line_start.saturating_sub(CONTEXT));
        Failure {
            before: self.last_lines(&self.text[context_start..line_start]),
            difference: described.difference,
            line: Some(position.line),
            position: Some(position),
            ..Failure::new(cause)
        }
    }
}

/// Cuts a long line after whole words.
fn cut(line: Line, parts: &mut VecDeque<Line>) {
    let text = match &line.pieces[..] {
        [Piece::Text(text)] if text.len() > LONGEST_PART => text,
        _ => return parts.push_back(line),
    };
    let part = |text: &str, end| Line { pieces: vec![Piece::Text(text.to_owned())], end };
    let mut start = 0;
    let mut in_a_word = false;
    for (at, character) in text.trim_end_matches(is_space).char_indices() {
        if in_a_word && is_space(character) && at - start >= LONGEST_PART {
            parts.push_back(part(&text[start..at], LineEnd::Cut));
            start = at;
        }
        in_a_word = !is_space(character);
    }
    parts.push_back(part(&text[start..], line.end));
}

//! Compares output of any size with an answer, a word at a time, in constant memory.

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufRead};

use super::pattern::is_space;
use crate::assignment::Compare;
use crate::assignment::Mode;
use crate::result::outcome::{Cause, Difference, Failure, Turn};
use crate::text::decode;

/// A longer word is compared in pieces.
const LONGEST_WORD: usize = 1024;
/// How much of what came before a difference is kept.
const CONTEXT: usize = 2048;
const AFTER: usize = 120;
const LINES_BEFORE: usize = 5;

/// A word, and the white space before it.
#[derive(Default)]
struct Token {
    word: Vec<u8>,
    breaks: u64,
    /// Spaces and tabs since the last break, and how many there were before it.
    indent: Vec<u8>,
    spaces: u64,
    /// A hash of all the white space.
    exact: DefaultHasher,
}

#[derive(Default)]
struct Side {
    token: Token,
    recent: Vec<u8>,
    /// Where the token's white space starts in `recent`.
    start: usize,
    line: u64,
    words: u64,
    held_return: bool,
}

impl Side {
    /// Takes bytes until a token is whole, and returns how many if it is.
    fn take(&mut self, bytes: &[u8]) -> Option<usize> {
        let token = &mut self.token;
        let end = bytes.iter().position(|&byte| {
            let space = is_space(char::from(byte));
            if !token.word.is_empty()
                && (space || token.word.len() >= LONGEST_WORD && byte.is_ascii())
                || token.word.len() >= 4 * LONGEST_WORD
            {
                return true;
            }
            if std::mem::replace(&mut self.held_return, byte == b'\r') && byte != b'\n' {
                token.add_space(b'\r');
            }
            match byte {
                b'\r' => {}
                _ if space => token.add_space(byte),
                _ => token.word.push(byte),
            }
            if self.words == 0 && token.word == b"\xef\xbb\xbf" {
                token.word.clear();
            }
            false
        });
        self.recent.extend(&bytes[..end.unwrap_or(bytes.len())]);
        if self.recent.len() > 8 * CONTEXT {
            let dropped = self.recent.len() - 4 * CONTEXT;
            self.recent.drain(..dropped);
            self.start = self.start.saturating_sub(dropped);
        }
        end
    }

    fn next_token(&mut self) {
        let Token { mut word, mut indent, breaks, .. } = std::mem::take(&mut self.token);
        word.clear();
        indent.clear();
        (self.token.word, self.token.indent) = (word, indent);
        (self.line, self.words, self.start) =
            (self.line + breaks, self.words + 1, self.recent.len());
    }

    /// The text before the line that differs, and that line.
    fn split(&self, breaks: u64, after: &[u8]) -> (String, String) {
        let skipped = self.recent[self.start..]
            .iter()
            .enumerate()
            .filter(|(_, byte)| **byte == b'\n')
            .take(breaks as usize)
            .last();
        let at = skipped.map_or(self.start, |(offset, _)| self.start + offset + 1);
        let from =
            self.recent[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let rest = [&self.recent[at..], after].concat();
        let end = rest.iter().position(|&byte| byte == b'\n').map_or(rest.len(), |end| end + 1);
        let cut = from.max(at.saturating_sub(CONTEXT));
        let line = decode::output(
            &[&self.recent[cut..at], &rest[..end.min(LONGEST_WORD + AFTER)]].concat(),
        );
        (decode::output(&self.recent[..from]), if cut > from { format!("…{line}") } else { line })
    }
}

impl Token {
    fn add_space(&mut self, byte: u8) {
        self.exact.write_u8(byte);
        self.spaces += 1;
        if byte == b'\n' {
            self.breaks += 1;
            self.indent.clear();
        } else if self.indent.len() < 64 * LONGEST_WORD {
            self.indent.push(byte);
        }
    }
}

pub struct Comparison<R> {
    answer: R,
    compare: Compare,
    expected: Side,
    actual: Side,
    /// Once they differ: what the program printed next.
    after: Option<Vec<u8>>,
}

impl<R: BufRead> Comparison<R> {
    pub fn new(answer: R, compare: Compare) -> Self {
        Self { answer, compare, expected: Side::default(), actual: Side::default(), after: None }
    }

    pub fn feed(&mut self, mut output: &[u8]) -> io::Result<()> {
        while self.after.is_none() {
            let Some(used) = self.actual.take(output) else { return Ok(()) };
            output = &output[used..];
            self.compare_token()?;
        }
        self.after
            .iter_mut()
            .for_each(|after| after.extend(&output[..output.len().min(AFTER - after.len())]));
        Ok(())
    }

    fn compare_token(&mut self) -> io::Result<()> {
        loop {
            let bytes = self.answer.fill_buf()?;
            let (length, whole) = (bytes.len(), self.expected.take(bytes));
            self.answer.consume(whole.unwrap_or(length));
            if whole.is_some() || length == 0 {
                break;
            }
        }
        if self.same_space() && self.same_word() {
            self.expected.next_token();
            self.actual.next_token();
        } else {
            self.after = Some(Vec::new());
        }
        Ok(())
    }

    fn same_space(&self) -> bool {
        let (expected, actual) = (&self.expected.token, &self.actual.token);
        let at_the_end = expected.word.is_empty() && actual.word.is_empty();
        match self.compare.mode {
            Mode::Words => {
                at_the_end
                    || self.expected.words == 0
                    || (expected.spaces == 0) == (actual.spaces == 0)
            }
            Mode::Lines => {
                at_the_end || expected.breaks == actual.breaks && expected.indent == actual.indent
            }
            Mode::Exact | Mode::Bytes => {
                let mut with_break = expected.exact.clone();
                with_break.write_u8(b'\n');
                let unfinished_line =
                    !expected.indent.is_empty() || expected.breaks == 0 && self.expected.words > 0;
                expected.exact.finish() == actual.exact.finish()
                    || at_the_end && unfinished_line && with_break.finish() == actual.exact.finish()
            }
        }
    }

    fn same_word(&self) -> bool {
        let (expected, actual) = (&self.expected.token.word, &self.actual.token.word);
        if expected == actual || self.compare.ignore_case && expected.eq_ignore_ascii_case(actual) {
            return true;
        }
        let text = |word: &[u8]| {
            let text = self.compare.normalized(decode::output(word));
            if self.compare.ignore_case
                && self.compare.alphabet == crate::assignment::Alphabet::Prose
            {
                text.to_lowercase()
            } else {
                text
            }
        };
        let (expected, actual) = (text(expected), text(actual));
        // A full stop after `1.5` ends a sentence, but `1.` may be a number.
        let number = |word: &str| match word.parse::<f64>() {
            Ok(number) => number.is_finite().then_some((number, false)),
            Err(_) => Some((
                word.strip_suffix('.')?.parse().ok().filter(|number: &f64| number.is_finite())?,
                true,
            )),
        };
        let close = || match (number(&expected), number(&actual)) {
            (Some((wanted, wants_stop)), Some((found, has_stop))) => {
                let same_stop = expected.ends_with('.') == actual.ends_with('.');
                (same_stop || !wants_stop && !has_stop) && self.compare.is_close(wanted, found)
            }
            _ => false,
        };
        expected == actual || self.compare.has_tolerance() && close()
    }

    /// After the last of the output.
    pub fn finish(mut self) -> io::Result<Option<Failure>> {
        let printed_nothing = self.actual.recent.is_empty();
        if self.after.is_none() && !self.actual.token.word.is_empty() {
            self.compare_token()?;
        }
        if self.after.is_none() {
            self.compare_token()?;
        }
        let Some(after) = &self.after else { return Ok(None) };
        let (expected, actual) = (&self.expected.token, &self.actual.token);
        let cause = match actual.word.is_empty() && !expected.word.is_empty() {
            true if printed_nothing => Cause::PrintedNothing,
            true => Cause::EndedEarly,
            false => Cause::WrongText,
        };
        let breaks = match self.compare.mode {
            _ if expected.word.is_empty() != actual.word.is_empty()
                && expected.breaks.min(actual.breaks) > 0 =>
            {
                [expected.breaks, actual.breaks]
            }
            Mode::Words => [expected.breaks, actual.breaks],
            Mode::Exact
                if expected.breaks == actual.breaks
                    && !self.same_space()
                    && expected.indent == actual.indent =>
            {
                [0; 2]
            }
            Mode::Lines | Mode::Exact | Mode::Bytes => [expected.breaks.min(actual.breaks); 2],
        };
        let upcoming = self.answer.fill_buf()?;
        let (_, mut expected) =
            self.expected.split(breaks[0], &upcoming[..upcoming.len().min(AFTER)]);
        let (before, mut actual) = self.actual.split(breaks[1], after);
        if expected.trim_end() != actual.trim_end() {
            for line in [&mut expected, &mut actual].into_iter().filter(|line| line.len() > 1) {
                line.truncate(line.trim_end_matches('\n').len());
            }
        }
        let line = self.actual.line + breaks[1] + 1;
        let lines: Vec<&str> = before.split_inclusive('\n').collect();
        let shown = &lines[lines.len().saturating_sub(LINES_BEFORE)..];
        let output =
            if (shown.len() as u64) + 1 < line { "…\n".to_owned() } else { String::new() }
                + &shown.concat();
        let before = vec![Turn { output, input: None }];
        Ok(Some(Failure {
            before,
            difference: Some(Difference { expected, actual }),
            line: Some(line),
            ..Failure::new(cause)
        }))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::matcher::{Fit, Inputs, Matcher};
    use super::super::pattern::compile;
    use super::*;
    use crate::assignment::transcript::Piece;

    const TEXT: &str = "(a|ä|1|2| |\t|\n|\r\n){0,6}";

    proptest! {
        #![proptest_config(crate::seeded(20_000))]

        #[test]
        fn both_comparers_agree_with_the_definition(expected in TEXT, actual in TEXT, mode in 0..3usize, chunk in 1..4usize) {
            let compare = Compare { mode: [Mode::Exact, Mode::Lines, Mode::Words][mode], ..Default::default() };
            let (expected, text) = (expected.replace('\r', ""), actual.replace('\r', ""));
            let lines = |text: &str| text.trim_end().lines().map(|line| line.trim_end().to_owned()).collect::<Vec<_>>();
            let same = match compare.mode {
                Mode::Exact | Mode::Bytes => expected == text || !expected.is_empty() && !expected.ends_with('\n') && format!("{expected}\n") == text,
                Mode::Lines => lines(&expected) == lines(&text),
                Mode::Words => expected.split_whitespace().eq(text.split_whitespace()),
            };
            let mut comparison = Comparison::new(expected.as_bytes(), compare);
            actual.as_bytes().chunks(chunk).for_each(|chunk| comparison.feed(chunk).unwrap());
            prop_assert_eq!(comparison.finish().unwrap().is_none(), same);

            let units = compile(&[Piece::Text(expected.clone())], &compare, 0, true);
            let matcher = Matcher { text: &text, compare: &compare, inputs: Inputs::At(&[]), messages: None, open_ended: false };
            prop_assert_eq!(matcher.run(&units).fit == Fit::Whole, same);
        }
    }
}

//! Holds output against units. It follows every way that a wildcard could match at once, so it
//! never backtracks and never takes a first hit for the only one.

use super::pattern::{Atom, LineEnd, Unit, compile, is_space, is_within, number_at};
use crate::plan::Compare;
use crate::plan::Mode;
use crate::plan::transcript::Piece;
use crate::prelude::*;

/// The most characters that a regular expression takes.
const LONGEST_REGEX_MATCH: usize = 200;

/// Where inputs went in, for a pair: white space is optional there.
#[derive(Clone, Copy)]
pub enum Inputs<'a> {
    At(&'a [usize]),
    /// The output was buffered, so any place that looks like the end of a prompt may be one.
    Anywhere,
}

/// Output, and the rules for matching it.
#[derive(Clone, Copy)]
pub struct Matcher<'a> {
    pub text: &'a str,
    pub compare: &'a Compare,
    pub inputs: Inputs<'a>,
}

/// How output ends against the expected.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    Whole,
    /// All that was expected came, and then more, from `at` on.
    Extra {
        at: usize,
    },
    /// The text is right as far as it goes, but ends in or before `unit`, which starts at `at`.
    Short {
        unit: usize,
        at: usize,
    },
    Wrong {
        unit: usize,
        at: usize,
    },
}

/// Whether `text` is all that `expected` asks for, and no more.
pub fn fits(expected: &[Piece], text: &str, compare: &Compare) -> bool {
    let text = &compare.normalized(text.to_owned());
    let matcher = Matcher { text, compare, inputs: Inputs::At(&[]) };
    matcher.run(&compile(expected, compare, 0, LineEnd::Exit)) == Fit::Whole
}

impl Fit {
    /// The unit that was due where the fit ends, and where in `text` that is.
    pub fn place(self, units: &[Unit], text: &str) -> (usize, usize) {
        match self {
            Self::Whole => (units.len(), text.len()),
            Self::Extra { at } => (units.len(), at),
            Self::Short { unit, at } | Self::Wrong { unit, at } => (unit, at),
        }
    }
}

impl Matcher<'_> {
    /// How far the text follows `units`.
    pub fn run(&self, units: &[Unit]) -> Fit {
        let mut places = vec![0];
        for (index, unit) in units.iter().enumerate() {
            let mut ran_out = false;
            let next =
                self.follow(unit.body.iter().chain(&unit.after), places.clone(), &mut ran_out);
            if next.is_empty() {
                let at = self.likeliest_start(unit, &places);
                return if ran_out {
                    Fit::Short { unit: index, at }
                } else {
                    Fit::Wrong { unit: index, at }
                };
            }
            places = next;
        }
        let at = places.last().copied().unwrap_or(0);
        if at == self.text.len() { Fit::Whole } else { Fit::Extra { at } }
    }

    /// After a wildcard, the place from which most of the unit is right.
    fn likeliest_start(&self, unit: &Unit, places: &[usize]) -> usize {
        let start = |&at: &usize| {
            if self.compare.mode == Mode::Words { self.skip(at, is_space) } else { at }
        };
        let likeness = |&at: &usize| {
            self.text[at..].chars().zip(unit.text.chars()).take_while(|(a, b)| a == b).count()
        };
        places.iter().rev().map(start).max_by_key(likeness).unwrap_or(0)
    }

    fn skip(&self, at: usize, test: impl Fn(char) -> bool) -> usize {
        self.text.len() - self.text[at..].trim_start_matches(test).len()
    }

    fn follow<'a>(
        &self,
        atoms: impl Iterator<Item = &'a Atom>,
        mut places: Vec<usize>,
        ran_out: &mut bool,
    ) -> Vec<usize> {
        for atom in atoms {
            match (atom, &mut places[..]) {
                (_, []) => break,
                (Atom::AnyLines, &mut [first, ..]) => {
                    places.extend(
                        self.text[first..].match_indices('\n').map(|(at, _)| first + at + 1),
                    );
                    places.push(self.text.len());
                }
                (Atom::Regex(regexes), _) => {
                    *ran_out |= places.last() == Some(&self.text.len());
                    places = places.iter().flat_map(|&at| self.regex_ends(regexes, at)).collect();
                }
                (Atom::AnyText | Atom::Blanks | Atom::AnyBreak, _) => {
                    let passes = |c: char| match atom {
                        Atom::AnyText => c != '\n',
                        Atom::Blanks => c != '\n' && is_space(c),
                        _ => c == '\n',
                    };
                    let most = if matches!(atom, Atom::AnyBreak) { 1 } else { usize::MAX };
                    let mut reached = 0;
                    for at in places.clone() {
                        let from = at.max(reached);
                        let ends = self.text[from..]
                            .char_indices()
                            .take_while(|&(_, c)| passes(c))
                            .take(most);
                        places.extend(
                            ends.map(|(offset, c)| from + offset + c.len_utf8())
                                .inspect(|&end| reached = end),
                        );
                    }
                }
                _ => places
                    .retain_mut(|at| self.step(atom, *at, ran_out).map(|end| *at = end).is_some()),
            }
            if places.len() > 1 {
                places.sort_unstable();
                places.dedup();
            }
        }
        places
    }

    /// Every place within its line where a match that starts at `at` can end.
    fn regex_ends(&self, [start, whole]: &[regex_lite::Regex; 2], at: usize) -> Vec<usize> {
        let line = self.text[at..].chars().take_while(|&c| c != '\n').take(LONGEST_REGEX_MATCH);
        let mut ends = vec![at];
        for character in line {
            ends.push(ends[ends.len() - 1] + character.len_utf8());
        }
        if !start.is_match(&self.text[at..ends[ends.len() - 1]]) {
            return Vec::new();
        }
        ends.retain(|&end| whole.is_match(&self.text[at..end]));
        ends
    }

    /// An atom that can match in one way at most.
    fn step(&self, atom: &Atom, mut at: usize, ran_out: &mut bool) -> Option<usize> {
        match atom {
            Atom::Text(expected) => {
                for wanted in expected.chars() {
                    if self.compare.mode == Mode::Words
                        && self.text[at..].starts_with(is_space)
                        && self.is_at_input(at)
                    {
                        at = self.skip(at, is_space);
                    }
                    match self.text[at..].chars().next() {
                        Some(found) if self.compare.takes(wanted, found) => at += found.len_utf8(),
                        _ => {
                            *ran_out |= self.may_go_on(at, wanted);
                            return None;
                        }
                    }
                }
                Some(at)
            }
            Atom::Number(expected) => {
                *ran_out |= at == self.text.len();
                number_at(&self.text[at..], self.compare.alphabet)
                    .filter(|(actual, _)| self.compare.is_close(*expected, *actual))
                    .map(|(_, length)| at + length)
            }
            Atom::Near { value, allowed } => {
                *ran_out |= at == self.text.len();
                number_at(&self.text[at..], self.compare.alphabet)
                    .filter(|(actual, _)| is_within(*value, *actual, *allowed))
                    .map(|(_, length)| at + length)
            }
            _ => {
                let end = self.skip(at, is_space);
                let spaced = end > at
                    || at == 0
                    || at == self.text.len()
                    || self.text[..at].ends_with(is_space);
                (spaced
                    || matches!(atom, Atom::AnySpace)
                    || self.is_at_input(at)
                    || self.may_start_a_reply(at))
                .then_some(end)
            }
        }
    }

    /// Whether the text only stops short of `wanted`. A word that ends too soon is another word.
    fn may_go_on(&self, at: usize, wanted: char) -> bool {
        let in_a_word =
            wanted.is_alphanumeric() && self.text[..at].ends_with(char::is_alphanumeric);
        at == self.text.len()
            || !self.compare.is_exact() && !in_a_word && self.skip(at, is_space) == self.text.len()
    }

    /// Whether buffered output has a new sentence at `at`, before which an input may have gone in.
    fn may_start_a_reply(&self, at: usize) -> bool {
        matches!(self.inputs, Inputs::Anywhere) && self.text[at..].starts_with(char::is_uppercase)
    }

    /// Whether an input went in at `at`, or in the white space that starts there.
    fn is_at_input(&self, at: usize) -> bool {
        match self.inputs {
            Inputs::At(marks) => {
                marks.iter().any(|mark| (at..=self.skip(at, is_space)).contains(mark))
            }
            Inputs::Anywhere => {
                let before = &self.text[..at];
                let in_a_number =
                    before.trim_end_matches('.').ends_with(|c: char| c.is_ascii_digit())
                        && self.text[at..].trim_start().starts_with(|c: char| c.is_ascii_digit());
                before.ends_with([':', '?', '>', '.', ')', '!', '=']) && !in_a_number
            }
        }
    }
}

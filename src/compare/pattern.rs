//! Expected text, compiled for a way of comparing.

use crate::assignment::Compare;
use crate::assignment::Mode;
use crate::assignment::transcript::Piece;
use crate::text::pattern;

#[derive(Clone, Debug, PartialEq)]
pub enum Atom {
    Text(String),
    Number(f64),
    /// Some white space.
    Gap,
    /// Any white space, or none.
    AnySpace,
    /// Any spaces and tabs, or none.
    Blanks,
    /// A line break, or none.
    AnyBreak,
    AnyText,
    AnyLines,
}

/// A line of the expected output, or the part of one before an input.
#[derive(Clone, Debug, Default)]
pub struct Unit {
    /// For people to read.
    pub text: String,
    pub body: Vec<Atom>,
    /// What separates it from the next.
    pub after: Vec<Atom>,
    pub has_wildcard: bool,
    pub step: usize,
}

pub fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t'..='\r')
}

pub fn number_at(text: &str) -> Option<(f64, usize)> {
    let found = pattern!(r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
        .find(text)?
        .as_str()
        .trim_end_matches('.');
    Some((found.parse().ok()?, found.len()))
}

impl Compare {
    pub(super) fn has_tolerance(&self) -> bool {
        self.absolute_tolerance.or(self.relative_tolerance).is_some()
    }

    pub(super) fn is_close(&self, expected: f64, actual: f64) -> bool {
        let allowed = self
            .absolute_tolerance
            .unwrap_or(0.0)
            .max(self.relative_tolerance.unwrap_or(0.0) * expected.abs());
        // The slack keeps a difference of exactly the tolerance from failing by a rounding error.
        expected == actual
            || (expected - actual).abs() <= allowed * (1.0 + 1e-9) && expected.is_finite()
    }

    pub(super) fn normalized(&self, text: String) -> String {
        if self.normalize_unicode {
            unicode_normalization::UnicodeNormalization::nfc(&*text).collect()
        } else {
            text
        }
    }
}

/// The units of one step. With `exits`, the program ends after it; otherwise it waits.
pub fn compile(pieces: &[Piece], compare: &Compare, step: usize, exits: bool) -> Vec<Unit> {
    let mut lines: Vec<Vec<Piece>> = vec![Vec::new()];
    for piece in pieces {
        match piece {
            Piece::Text(text) => {
                for (number, line) in compare.normalized(text.clone()).split('\n').enumerate() {
                    lines.extend((number > 0).then(Vec::new));
                    lines
                        .last_mut()
                        .into_iter()
                        .filter(|_| !line.is_empty())
                        .for_each(|last| last.push(Piece::Text(line.to_owned())));
                }
            }
            Piece::AnyText => {
                lines.last_mut().into_iter().for_each(|last| last.push(Piece::AnyText))
            }
            Piece::AnyLines => lines.insert(lines.len() - 1, vec![Piece::AnyLines]),
        }
    }
    let is_blank = |line: &Vec<Piece>| line.iter().all(|piece| piece.text().chars().all(is_space));
    match compare.mode {
        Mode::Words => lines.retain(|line| !is_blank(line)),
        Mode::Lines if exits => lines
            .truncate(lines.iter().rposition(|line| !is_blank(line)).map_or(0, |last| last + 1)),
        Mode::Lines | Mode::Exact | Mode::Bytes => {}
    }
    if lines.is_empty() {
        lines.push(Vec::new());
    }
    let count = lines.len();
    let unit = |(number, line): (usize, Vec<Piece>)| {
        let last = number + 1 == count;
        let text: String = line.iter().map(Piece::text).collect();
        let after = match (compare.mode, last) {
            (Mode::Words, true) => vec![Atom::AnySpace],
            (Mode::Lines, true) if exits => vec![Atom::AnySpace],
            _ if line == [Piece::AnyLines] => Vec::new(),
            (Mode::Words, false) => vec![Atom::Gap],
            (Mode::Lines, false) => vec![Atom::Blanks, Atom::Text("\n".to_owned())],
            (Mode::Lines, true) => vec![Atom::Blanks],
            (Mode::Exact | Mode::Bytes, false) => vec![Atom::Text("\n".to_owned())],
            (Mode::Bytes, true) => Vec::new(),
            // An editor may have dropped the file's last line break.
            (Mode::Exact, true) => {
                Vec::from_iter((exits && !line.is_empty()).then_some(Atom::AnyBreak))
            }
        };
        let has_wildcard = line.iter().any(|piece| !matches!(piece, Piece::Text(_)));
        Unit {
            text: text.trim_end_matches('\n').to_owned(),
            body: atoms(&line, compare),
            after,
            has_wildcard,
            step,
        }
    };
    lines.into_iter().enumerate().map(unit).collect()
}

fn atoms(line: &[Piece], compare: &Compare) -> Vec<Atom> {
    let mut atoms = Vec::from_iter((compare.mode == Mode::Words).then_some(Atom::AnySpace));
    for (number, piece) in line.iter().enumerate() {
        let mut rest = match piece {
            Piece::Text(text) if number + 1 == line.len() && compare.mode != Mode::Exact => {
                text.trim_end_matches(is_space)
            }
            Piece::Text(text) => text,
            Piece::AnyText | Piece::AnyLines => {
                atoms.push(if *piece == Piece::AnyText { Atom::AnyText } else { Atom::AnyLines });
                continue;
            }
        };
        let mut in_word = false;
        while let Some(first) = rest.chars().next() {
            let mut length = first.len_utf8();
            match (
                atoms.last_mut(),
                (compare.has_tolerance() && !in_word).then(|| number_at(rest)).flatten(),
            ) {
                (_, Some((number, digits))) => {
                    atoms.push(Atom::Number(number));
                    length = digits;
                }
                (Some(Atom::Gap | Atom::AnySpace), _) if is_space(first) => {}
                _ if is_space(first) && compare.mode == Mode::Words => atoms.push(Atom::Gap),
                (Some(Atom::Text(text)), _) => text.push(first),
                _ => atoms.push(Atom::Text(first.to_string())),
            }
            in_word = first.is_alphanumeric();
            rest = &rest[length..];
        }
    }
    atoms
}

//! The one tokeniser: expected text becomes lines, and a line the atoms that output must match.

use alloc::collections::VecDeque;

use regex_lite::Regex;

use crate::plan::directives::Rule;
use crate::plan::transcript::{Piece, Transcript};
use crate::plan::{Alphabet, Compare, Mode};
use crate::prelude::*;

/// A number with so many decimals has not been rounded for show.
const UNROUNDED_DECIMALS: usize = 6;

/// The least part of an expected line.
#[derive(Clone, Debug)]
pub enum Atom {
    Text(String),
    /// A number within the case's tolerance of this one.
    Number(f64),
    /// A number with a tolerance of its own.
    Near {
        value: f64,
        allowed: f64,
    },
    /// The first matches the start of a text that may fit, and the second a whole text that does.
    Regex(Box<[Regex; 2]>),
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

/// A line of the expected output, or the part of one before an input, ready to be matched.
#[derive(Clone, Debug, Default)]
pub struct Unit {
    /// As the author wrote it.
    pub text: String,
    pub pieces: Vec<Piece>,
    pub body: Vec<Atom>,
    /// What separates it from the next.
    pub after: Vec<Atom>,
    pub end: LineEnd,
    /// How many inputs come before it.
    pub step: usize,
}

/// What follows a line of the expected output.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum LineEnd {
    /// The line goes on: it is too long to be matched at once.
    Cut,
    #[default]
    Break,
    /// The program waits for input.
    Wait,
    /// The program ends.
    Exit,
}

/// A line of the expected output.
pub struct Line {
    pub pieces: Vec<Piece>,
    pub end: LineEnd,
}

/// Cuts expected text into the lines that matter. It holds a line back until it knows what follows.
pub struct Lines {
    compare: Compare,
    unfinished: Vec<Piece>,
    held: Vec<Vec<Piece>>,
    ready: VecDeque<Line>,
}

/// The white space that a comparison may pass over.
pub fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t'..='\r')
}

/// The number that `text` starts with, and its length.
pub fn number_at(text: &str, alphabet: Alphabet) -> Option<(f64, usize)> {
    let length = match alphabet {
        Alphabet::Prose => numeral_length(text.as_bytes()),
        Alphabet::Contest => text.find(is_space).unwrap_or(text.len()),
    };
    let number: f64 = text[..length].parse().ok()?;
    number.is_finite().then_some((number, length))
}

/// A full stop after the digits ends a sentence, and is no part of the numeral.
fn numeral_length(bytes: &[u8]) -> usize {
    let after = |at: usize, any_of: &[u8]| {
        at + usize::from(bytes.get(at).is_some_and(|byte| any_of.contains(byte)))
    };
    let after_digits =
        |at: usize| at + bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let whole = after_digits(after(0, b"+-"));
    let point = after(whole, b".");
    let decimals = after_digits(point);
    let exponent = after(decimals, b"eE");
    let exponent_digits = after(exponent, b"+-");
    if exponent > decimals && after_digits(exponent_digits) > exponent_digits {
        after_digits(exponent_digits)
    } else if decimals > point {
        decimals
    } else {
        whole
    }
}

impl Compare {
    /// Whether a number may differ from the expected one.
    pub fn has_tolerance(&self) -> bool {
        self.absolute_tolerance.or(self.relative_tolerance).is_some()
    }

    /// Whether `actual` will do for `expected`: it is within the tolerance, and rounded as that is.
    pub(crate) fn is_close(&self, expected: f64, actual: f64) -> bool {
        self.is_within_tolerance(expected, actual) && !self.lacks_rounding(expected, actual)
    }

    /// In a course, an absolute tolerance is for decimals, and lets no other whole number pass.
    pub(crate) fn is_within_tolerance(&self, expected: f64, actual: f64) -> bool {
        let are_whole =
            self.alphabet == Alphabet::Prose && expected.fract() == 0.0 && actual.fract() == 0.0;
        let absolute = self.absolute_tolerance.filter(|_| !are_whole).unwrap_or(0.0);
        is_within(
            expected,
            actual,
            absolute.max(self.relative_tolerance.unwrap_or(0.0) * expected.abs()),
        )
    }

    /// Whether `actual` has at least two more decimals than both `expected` and the absolute tolerance.
    fn lacks_rounding(&self, expected: f64, actual: f64) -> bool {
        let decimals =
            |number: f64| number.to_string().split_once('.').map_or(0, |(_, all)| all.len());
        let is_for_rounding = self.alphabet == Alphabet::Prose && self.relative_tolerance.is_none();
        let Some(tolerance) = self.absolute_tolerance.filter(|_| is_for_rounding) else {
            return false;
        };
        let rounded_to = decimals(expected).max(decimals(tolerance));
        let is_float_noise = is_within(expected, actual, 1e-12 * expected.abs().max(1.0));
        rounded_to < UNROUNDED_DECIMALS && decimals(actual) > rounded_to + 1 && !is_float_noise
    }

    pub(crate) fn normalized(&self, text: String) -> String {
        if self.normalize_unicode {
            unicode_normalization::UnicodeNormalization::nfc(&*text).collect()
        } else {
            text
        }
    }

    /// Whether all white space must be as expected.
    pub(crate) fn is_exact(&self) -> bool {
        matches!(self.mode, Mode::Exact | Mode::Bytes)
    }

    /// Whether `found` will do where `wanted` is expected.
    pub(crate) fn takes(&self, wanted: char, found: char) -> bool {
        if wanted == found {
            return true;
        }
        if self.alphabet == Alphabet::Contest {
            return self.ignore_case && wanted.eq_ignore_ascii_case(&found);
        }
        // Text that is copied from a web page has these where the program has spaces.
        let pasted = matches!(wanted, '\u{a0}' | '\u{202f}') && !self.is_exact();
        // Greek has two small forms of one capital.
        let small = |letter: char| letter.to_lowercase().map(|c| if c == 'ς' { 'σ' } else { c });
        pasted && is_space(found) || self.ignore_case && small(wanted).eq(small(found))
    }
}

/// The slack keeps a difference of exactly `allowed` from failing by a rounding error.
pub fn is_within(expected: f64, actual: f64, allowed: f64) -> bool {
    (expected - actual).abs() <= allowed * (1.0 + 1e-9)
}

fn is_blank(line: &[Piece]) -> bool {
    line.iter().all(|piece| matches!(piece, Piece::Text(text) if text.chars().all(is_space)))
}

impl Lines {
    /// With no text yet.
    pub fn new(compare: Compare) -> Self {
        Self { compare, unfinished: Vec::new(), held: Vec::new(), ready: VecDeque::new() }
    }

    /// Adds the next part of the expected text.
    pub fn push(&mut self, piece: Piece) {
        match piece {
            Piece::Text(text) => {
                for (number, part) in self.compare.normalized(text).split('\n').enumerate() {
                    if number > 0 {
                        self.end_line();
                    }
                    if !part.is_empty() {
                        self.unfinished.push(Piece::Text(part.to_owned()));
                    }
                }
            }
            Piece::AnyLines => {
                self.unfinished.push(piece);
                self.end_line();
            }
            _ => self.unfinished.push(piece),
        }
    }

    fn end_line(&mut self) {
        let line = core::mem::take(&mut self.unfinished);
        if !is_blank(&line) || self.compare.is_exact() {
            self.release_held();
        } else if self.compare.mode == Mode::Words {
            return;
        }
        self.held.push(line);
    }

    fn release_held(&mut self) {
        self.ready.extend(self.held.drain(..).map(|pieces| Line { pieces, end: LineEnd::Break }));
    }

    /// After the last part: the program then waits or exits, as `end` says.
    pub fn finish(&mut self, end: LineEnd) {
        self.end_line();
        if self.compare.mode == Mode::Lines && end == LineEnd::Exit {
            self.held.retain(|line| !is_blank(line));
        }
        let pieces = self.held.pop().unwrap_or_default();
        self.release_held();
        self.ready.push_back(Line { pieces, end });
    }

    /// The next line of which it is known what follows it.
    pub fn pop(&mut self) -> Option<Line> {
        self.ready.pop_front()
    }
}

/// The units of one step, after which the program waits or exits, as `end` says.
pub fn compile(pieces: &[Piece], compare: &Compare, step: usize, end: LineEnd) -> Vec<Unit> {
    let mut lines = Lines::new(*compare);
    for piece in pieces {
        lines.push(piece.clone());
    }
    lines.finish(end);
    core::iter::from_fn(|| lines.pop()).map(|line| Unit::new(line, compare, step)).collect()
}

/// The units of each step of `transcript`.
pub fn compile_transcript(transcript: &Transcript, compare: &Compare) -> Vec<Vec<Unit>> {
    let mut steps = Vec::new();
    for (number, step) in transcript.steps.iter().enumerate() {
        let waits = step.input.is_some() || transcript.stops;
        steps.push(compile(
            &step.output,
            compare,
            number,
            if waits { LineEnd::Wait } else { LineEnd::Exit },
        ));
    }
    // A terminal stays on the prompt's line at Ctrl-D, so many programs end that line themselves.
    if transcript.closes
        && let Some(first) = steps.last_mut().and_then(|units| units.first_mut())
    {
        first.body.insert(0, Atom::AnyBreak);
    }
    steps
}

impl Unit {
    /// `line`, which comes after `step` inputs.
    pub fn new(line: Line, compare: &Compare, step: usize) -> Self {
        let Line { pieces, end } = line;
        let line_break = || Atom::Text("\n".to_owned());
        let after = match (compare.mode, end) {
            (Mode::Words, LineEnd::Wait | LineEnd::Exit) | (Mode::Lines, LineEnd::Exit) => {
                vec![Atom::AnySpace]
            }
            _ if pieces == [Piece::AnyLines] => Vec::new(),
            (Mode::Words, _) => vec![Atom::Gap],
            (Mode::Lines, LineEnd::Break) => vec![Atom::Blanks, line_break()],
            (Mode::Lines, LineEnd::Wait) => vec![Atom::Blanks],
            (Mode::Exact | Mode::Bytes, LineEnd::Break) => vec![line_break()],
            // An editor may have dropped the file's last line break.
            (Mode::Exact, LineEnd::Exit) if !pieces.is_empty() => vec![Atom::AnyBreak],
            _ => Vec::new(),
        };
        let text: String = pieces.iter().map(Piece::text).collect();
        Self {
            text: text.trim_end_matches('\n').to_owned(),
            body: atoms(&pieces, compare),
            pieces,
            after,
            end,
            step,
        }
    }
}

fn atoms(line: &[Piece], compare: &Compare) -> Vec<Atom> {
    let mut atoms = Vec::new();
    if compare.mode == Mode::Words {
        atoms.push(Atom::AnySpace);
    }
    for (number, piece) in line.iter().enumerate() {
        match piece {
            Piece::Text(text) if number + 1 == line.len() && !compare.is_exact() => {
                push_text(&mut atoms, text.trim_end_matches(is_space), compare);
            }
            Piece::Text(text) => push_text(&mut atoms, text, compare),
            Piece::AnyText => atoms.push(Atom::AnyText),
            Piece::AnyLines => atoms.push(Atom::AnyLines),
            Piece::Like(like) => atoms.push(atom_of(&like.rule)),
        }
    }
    atoms
}

fn atom_of(rule: &Rule) -> Atom {
    match rule {
        &Rule::Near { value, allowed } => Atom::Near { value, allowed },
        Rule::Regex(start) => {
            let compiled = |source: &str| Regex::new(source).expect("the loader checked it");
            Atom::Regex(Box::new([compiled(start), compiled(&format!("{start}$"))]))
        }
    }
}

fn push_text(atoms: &mut Vec<Atom>, mut rest: &str, compare: &Compare) {
    let mut number_may_start = compare.has_tolerance();
    while let Some(first) = rest.chars().next() {
        let number = if number_may_start { number_at(rest, compare.alphabet) } else { None };
        match (atoms.last_mut(), number) {
            (_, Some((number, _))) => atoms.push(Atom::Number(number)),
            (Some(Atom::Gap | Atom::AnySpace), _) if is_space(first) => {}
            _ if is_space(first) && compare.mode == Mode::Words => atoms.push(Atom::Gap),
            (Some(Atom::Text(text)), _) => text.push(first),
            _ => atoms.push(Atom::Text(first.to_string())),
        }
        number_may_start = compare.has_tolerance()
            && match compare.alphabet {
                Alphabet::Prose => !first.is_alphanumeric(),
                Alphabet::Contest => is_space(first),
            };
        rest = &rest[number.map_or(first.len_utf8(), |(_, length)| length)..];
    }
}

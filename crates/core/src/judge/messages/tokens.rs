//! Cuts a printed line into numbers, words and marks.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::prelude::*;
use crate::text::pattern;

/// A number, a word or one mark of a line.
pub struct Token<'a> {
    /// The token as it was printed.
    pub text: &'a str,
    /// Where the token starts in its line.
    pub at: usize,
    /// Which of the three it is.
    pub class: TokenClass,
}

/// The kinds of token.
#[derive(Clone, Copy, PartialEq)]
pub enum TokenClass {
    Number,
    Word,
    Mark,
}

/// What stands between the whole part and the decimals of a program's numbers.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum DecimalMark {
    #[default]
    Point,
    Comma,
    /// Nothing does: `22.5` is two numbers, as `22,5` is in the text that it is held against.
    None,
}

impl DecimalMark {
    /// How to read the `printed` lines, so that their numbers can be held against the `due` ones.
    pub fn of<'a>(
        printed: impl Iterator<Item = &'a str>,
        due: impl Iterator<Item = &'a str>,
    ) -> Self {
        match (marks_between_digits(printed), marks_between_digits(due)) {
            ([false, true], [true, false]) => Self::Comma,
            ([true, false], [false, true]) => Self::None,
            _ => Self::Point,
        }
    }
}

/// Whether some line has a point between two digits, and whether one has a comma.
fn marks_between_digits<'a>(lines: impl Iterator<Item = &'a str>) -> [bool; 2] {
    let mut found = [false; 2];
    for three in lines.flat_map(|line| line.as_bytes().windows(3)) {
        if three[0].is_ascii_digit() && three[2].is_ascii_digit() {
            found[0] |= three[1] == b'.';
            found[1] |= three[1] == b',';
        }
    }
    found
}

/// `text` without letter case and accents.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
}

/// The words of `text`, folded.
pub fn folded_words(text: &str) -> Vec<String> {
    let all = tokens(text, DecimalMark::Point);
    all.iter()
        .filter(|token| token.class == TokenClass::Word)
        .map(|word| folded(word.text))
        .collect()
}

/// How alike two texts are, from 0 to 1. Of a long text, its start is enough to tell.
pub fn likeness(one: &str, other: &str) -> f64 {
    const LONGEST: usize = 200;
    let [one, other] = [one, other].map(|text| &text[..text.floor_char_boundary(LONGEST)]);
    let edits = strsim::osa_distance(one, other);
    1.0 - edits as f64 / one.chars().count().max(other.chars().count()).max(1) as f64
}

/// The tokens of `line`. `12,000` is one number, and `29.2.2024` is three.
pub fn tokens(line: &str, decimal_mark: DecimalMark) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = line[at..].chars().next() {
        let (before, rest) = line.split_at(at);
        let (length, class) = match number_length(before, rest, decimal_mark) {
            0 if first.is_alphabetic() => {
                let is_letter = |c: char| c.is_alphabetic() || is_combining_mark(c);
                (rest.find(|c| !is_letter(c)).unwrap_or(rest.len()), TokenClass::Word)
            }
            0 => (first.len_utf8(), TokenClass::Mark),
            length => (length, TokenClass::Number),
        };
        if !first.is_whitespace() {
            tokens.push(Token { text: &rest[..length], at, class });
        }
        at += length;
    }
    tokens
}

/// The length of the number that `rest` starts with, or 0.
fn number_length(before: &str, rest: &str, decimal_mark: DecimalMark) -> usize {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let may_be_signed = !before.ends_with(|c: char| c.is_alphanumeric() || c == ')' || c == '-');
    let sign = usize::from(may_be_signed && rest.starts_with('-'));
    let mut end = sign + digits(&rest[sign..]);
    if end == sign {
        return 0;
    }
    let mark = match decimal_mark {
        DecimalMark::Point => '.',
        DecimalMark::Comma => ',',
        DecimalMark::None => return end,
    };
    if mark == '.' && rest[end..].starts_with(',') {
        let grouped = pattern!(r"^-?[1-9]\d{0,2}(,\d{3})+\b").find(rest);
        end = grouped.map_or(end, |number| number.end());
    }
    let decimals = |end: usize| rest[end..].strip_prefix(mark).map_or(0, digits);
    let continues_a_date =
        before.strip_suffix(mark).is_some_and(|text| text.ends_with(|c: char| c.is_ascii_digit()));
    match decimals(end) {
        count if count > 0 && !continues_a_date && decimals(end + 1 + count) == 0 => {
            end + 1 + count
        }
        _ => end,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_cut_as_people_read_them() {
        let numbers = |line, mark| {
            let all = tokens(line, mark).into_iter();
            Vec::from_iter(all.filter(|one| one.class == TokenClass::Number).map(|one| one.text))
        };
        assert_eq!(
            numbers("12,000.5 on 29.2.2024.", DecimalMark::Point),
            ["12,000.5", "29", "2", "2024"]
        );
        assert_eq!(numbers("(20-40) -3, 1,2", DecimalMark::Point), ["20", "40", "-3", "1", "2"]);
        assert_eq!(numbers("22,5 and 7, 8", DecimalMark::Comma), ["22,5", "7", "8"]);
    }
}

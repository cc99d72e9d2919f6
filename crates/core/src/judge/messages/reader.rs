//! Splits a printed line into a message and values. Fixed text is what stands in the program's
//! string literals or in the assignment's messages, and all the rest is values.

use alloc::sync::Arc;
use core::cmp::Reverse;
use core::ops::Range;

use super::drawing::Pens;
use super::tokens::{DecimalMark, Token, TokenClass, folded, folded_words, tokens};
use crate::prelude::*;
use crate::text::pattern;

/// The key of every row of a picture.
pub const PICTURE: &str = "{picture}";
/// Of a longer line, the rest is not looked at.
const LONGEST_LINE: usize = 1 << 16;
/// Only so many of the latest answers are looked for in a line.
const MOST_ECHOES: usize = 64;

/// A line, taken apart.
#[derive(Clone)]
pub struct Reading {
    /// The line's fixed words, folded. A line with no words and no values has its marks here.
    pub key: String,
    /// The line's values, in order.
    pub values: Vec<PrintedValue>,
}

/// A part of a line that is no fixed text.
#[derive(Clone, PartialEq)]
pub struct PrintedValue {
    /// A number with a decimal point and no grouping, words with one space between them, or a drawing.
    pub text: String,
    /// Which of those it is.
    pub class: TokenClass,
    /// Where the value stands in its line.
    pub range: Range<usize>,
    /// The program has the value in a string literal.
    pub is_literal: bool,
}

/// Fixed text between two holes.
#[derive(Clone)]
struct FixedText {
    /// From its first word on.
    written: String,
    words: Vec<String>,
    /// It has marks, spaces or holes around its words, so it is made to be printed.
    is_framed: bool,
    is_own: bool,
}

/// Reads the lines of one program.
#[derive(Clone, Default)]
pub struct Reader {
    /// By the first of their words.
    texts: HashMap<String, Vec<FixedText>>,
    /// The words and numbers of the program's own literals, as they are written.
    literal_tokens: HashSet<String>,
    /// The few words that the reference computes, which are values wherever a program has them.
    pub vocabulary: HashSet<String>,
    /// What the program draws pictures with.
    pub pens: Pens,
    /// How the program writes decimals.
    pub decimal_mark: DecimalMark,
}

/// Remembers readings, since most lines come again and again.
#[derive(Default)]
pub struct Readings<'a>(HashMap<(&'a str, Vec<String>), Arc<Reading>>);

/// What a word of a line has been taken for.
#[derive(Clone, Copy, PartialEq)]
enum Cover {
    Nothing,
    Echo,
    Fixed { is_own: bool },
}

/// How a word is looked up in a vocabulary. The grade "A" is not the article "a".
pub fn vocabulary_form(word: &str) -> String {
    if word.chars().nth(1).is_some() { folded(word) } else { word.to_owned() }
}

impl Reader {
    /// Takes the text of one of the assignment's messages for fixed.
    pub fn add_message(&mut self, template: &str) {
        for part in template.split("{}") {
            self.add_text(part, true, false);
        }
    }

    /// Takes the text of one of the program's string literals for fixed.
    pub fn add_literal(&mut self, literal: &str) {
        let hole = pattern!(r"\$?\{[^{}]*\}|%[-+0#,]*\d*(\.\d+)?l*[sdifucgxn]|\n");
        for part in hole.split(literal) {
            let all = tokens(part, DecimalMark::Point);
            self.literal_tokens.extend(all.iter().map(|token| token.text.to_owned()));
            self.add_text(part, part != literal || all.len() > 1 || part.trim() != part, true);
        }
    }

    /// Forgets the literals that are `word` and nothing more, so that it is read as a value.
    pub fn forget_word(&mut self, word: &str) {
        if let Some(texts) = self.texts.get_mut(word) {
            texts.retain(|text| text.is_framed);
        }
    }

    /// Whether `word`, which is folded, is a literal by itself and in no text that is made to be printed.
    pub fn is_bare_word(&self, word: &str) -> bool {
        let alone =
            || self.texts.get(word).into_iter().flatten().filter(|text| text.words.len() == 1);
        alone().next().is_some() && alone().all(|text| !text.is_framed)
    }

    /// Whether the program has this word or number in a string literal.
    pub fn has_literal(&self, token: &str) -> bool {
        self.literal_tokens.contains(token)
    }

    fn add_text(&mut self, text: &str, is_framed: bool, is_own: bool) {
        let words = folded_words(text);
        let Some(first) = words.first() else { return };
        let written = text.trim_start_matches(|c: char| !c.is_alphabetic()).to_owned();
        let alike = self.texts.entry(first.clone()).or_default();
        if !alike.iter().any(|known| known.written == written && known.is_framed >= is_framed) {
            alike.push(FixedText { written, words, is_framed, is_own });
        }
    }

    /// [`read`](Self::read), unless `known` has the same line with the same echoes.
    pub fn read_once<'a>(
        &self,
        line: &'a str,
        echoes: &[String],
        known: &mut Readings<'a>,
    ) -> Arc<Reading> {
        let mut present = Vec::new();
        if !echoes.is_empty() {
            let plain = folded(line);
            let is_present = |echo: &&String| {
                let mut words = echo.split(|c: char| !c.is_alphabetic());
                words
                    .find(|word| !word.is_empty())
                    .is_some_and(|word| plain.contains(&folded(word)))
            };
            present.extend(echoes.iter().rev().take(MOST_ECHOES).filter(is_present).cloned());
        }
        let entry = known.0.entry((line, present));
        entry.or_insert_with_key(|(_, present)| Arc::new(self.read(line, present))).clone()
    }

    /// Takes `line` apart. `echoes` are texts that are values where the line has them, such as answers.
    pub fn read(&self, line: &str, echoes: &[String]) -> Reading {
        self.read_with(line, |line, words| {
            let covers = self.cover(line, words, echoes);
            words.iter().zip(covers).map(|(word, cover)| self.is_fixed(word, cover)).collect()
        })
    }

    /// Takes `line` apart so that just these `fixed` words, which it has in this order, are its key.
    pub fn read_as(&self, line: &str, fixed: &[String]) -> Reading {
        let mut left = fixed.iter().peekable();
        self.read_with(line, |_, words| {
            words
                .iter()
                .map(|word| left.next_if(|own| **own == folded(word.text)).is_some())
                .collect()
        })
    }

    /// `are_fixed` tells which of the line's words are fixed text.
    fn read_with(
        &self,
        line: &str,
        are_fixed: impl FnOnce(&str, &[&Token]) -> Vec<bool>,
    ) -> Reading {
        let line = &line[..line.floor_char_boundary(LONGEST_LINE)];
        if let Some(text) = self.pens.row(line) {
            let row = PrintedValue {
                text,
                class: TokenClass::Mark,
                range: 0..line.len(),
                is_literal: false,
            };
            return Reading { key: PICTURE.to_owned(), values: vec![row] };
        }
        let all = tokens(line, self.decimal_mark);
        let words: Vec<&Token> =
            all.iter().filter(|token| token.class == TokenClass::Word).collect();
        let mut are_fixed = are_fixed(line, &words).into_iter();
        let (mut key, mut values) = (Vec::new(), Vec::<PrintedValue>::new());
        let mut follows_a_value_word = false;
        for token in all.iter().filter(|token| token.class != TokenClass::Mark) {
            let is_word = token.class == TokenClass::Word;
            if is_word && are_fixed.next() == Some(true) {
                key.push(folded(token.text));
                follows_a_value_word = false;
                continue;
            }
            let value = self.value_of(token);
            match values.last_mut() {
                Some(last) if is_word && follows_a_value_word => {
                    last.text += &format!(" {}", value.text);
                    last.range.end = value.range.end;
                    last.is_literal &= value.is_literal;
                }
                _ => values.push(value),
            }
            follows_a_value_word = is_word;
        }
        if key.is_empty() && values.is_empty() {
            key.extend(all.iter().map(|mark| mark.text.to_owned()));
            key.dedup();
        }
        Reading { key: key.join(" "), values }
    }

    fn is_fixed(&self, word: &Token, cover: Cover) -> bool {
        match cover {
            Cover::Fixed { is_own } => {
                !is_own || !self.vocabulary.contains(&vocabulary_form(word.text))
            }
            Cover::Nothing | Cover::Echo => false,
        }
    }

    fn value_of(&self, token: &Token) -> PrintedValue {
        let text = match (token.class, self.decimal_mark) {
            (TokenClass::Number, DecimalMark::Comma) => token.text.replace(',', "."),
            _ => token.text.replace(',', ""),
        };
        let range = token.at..token.at + token.text.len();
        PrintedValue { text, class: token.class, range, is_literal: self.has_literal(token.text) }
    }

    /// The longest texts take their words first. Of two as long, the one that is there to the
    /// letter wins, and then an echo, unless the fixed text is made to be printed.
    fn cover(&self, line: &str, words: &[&Token], echoes: &[String]) -> Vec<Cover> {
        let plain: Vec<String> = words.iter().map(|word| folded(word.text)).collect();
        let echoes: Vec<_> = echoes.iter().map(|echo| (echo, folded_words(echo))).collect();
        let mut offers = Vec::new();
        for (start, word) in words.iter().enumerate() {
            let rest = &line[word.at..];
            for text in self.texts.get(&plain[start]).into_iter().flatten() {
                if plain[start..].starts_with(&text.words) {
                    let is_exact =
                        rest.starts_with(&text.written) || rest == text.written.trim_end();
                    let rank = [0, 2, 4][usize::from(is_exact) * (1 + usize::from(text.is_framed))];
                    offers.push((
                        text.words.len(),
                        rank,
                        start,
                        Cover::Fixed { is_own: text.is_own },
                    ));
                }
            }
            for (echo, own) in &echoes {
                if !own.is_empty() && plain[start..].starts_with(own) {
                    let rank = if rest.starts_with(echo.as_str()) { 3 } else { 1 };
                    offers.push((own.len(), rank, start, Cover::Echo));
                }
            }
        }
        offers.sort_by_key(|&(length, rank, start, _)| (Reverse((length, rank)), start));
        let mut covers = vec![Cover::Nothing; words.len()];
        for (length, _, start, cover) in offers {
            let taken = &mut covers[start..start + length];
            if taken.iter().all(|&own| own == Cover::Nothing) {
                taken.fill(cover);
            }
        }
        covers
    }
}

/// Adds `answer` and its words to the texts that a program may print back.
pub fn add_echoes(echoes: &mut Vec<String>, answer: &str) {
    for echo in answer.split_whitespace().chain([answer.trim()]) {
        if echo.contains(char::is_alphabetic) && !echoes.iter().any(|known| known == echo) {
            echoes.push(echo.to_owned());
        }
    }
}

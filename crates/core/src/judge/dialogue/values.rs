//! Tells whether two printed values are the same value.

use crate::judge::messages::reader::PrintedValue;
use crate::judge::messages::tokens::{DecimalMark, TokenClass, folded, tokens};
use crate::plan::Compare;
use crate::prelude::*;

/// Two numbers that differ by less than this share of their size differ only by how floats round.
const FLOAT_NOISE: f64 = 1e-12;

/// How two values are held against each other.
#[derive(Clone, Copy)]
pub struct Sameness<'a> {
    /// The case's own tolerance and letter case.
    pub compare: &'a Compare,
    /// Numbers need agree to so many decimals only, since one side shows no more.
    pub decimals: Option<usize>,
    /// The spaces in a row of a picture matter.
    pub has_layout: bool,
}

/// How many decimals `value` shows.
pub fn decimals(value: &PrintedValue) -> usize {
    let fraction = value.text.split_once('.').filter(|_| value.class == TokenClass::Number);
    fraction.map_or(0, |(_, decimals)| decimals.len())
}

/// Whether `value` stands in `answer`.
pub fn is_copy_of(value: &PrintedValue, answer: &str) -> bool {
    let typed = tokens(answer, DecimalMark::Point);
    match value.class {
        TokenClass::Number => typed.iter().any(|token| is_same_number(token.text, &value.text)),
        TokenClass::Word => {
            let words = typed.iter().filter(|token| token.class == TokenClass::Word);
            let words = Vec::from_iter(words.map(|token| token.text)).join(" ");
            format!(" {words} ").contains(&format!(" {} ", value.text))
        }
        TokenClass::Mark => false,
    }
}

fn is_same_number(one: &str, other: &str) -> bool {
    if !one.contains('.') && !other.contains('.') {
        // Long whole numbers do not fit a float.
        let digits = |text: &'_ str| text.trim_start_matches(['-', '0']).to_owned();
        return digits(one) == digits(other)
            && (one.starts_with('-') == other.starts_with('-') || digits(one).is_empty());
    }
    let numbers = one.parse::<f64>().ok().zip(other.parse::<f64>().ok());
    numbers.is_some_and(|(one, other)| (one - other).abs() <= FLOAT_NOISE * one.abs())
}

impl Sameness<'_> {
    /// Whether the `printed` values are the `due` ones, in whatever format.
    pub fn holds(self, due: &[PrintedValue], printed: &[PrintedValue]) -> bool {
        due.len() == printed.len()
            && due.iter().zip(printed).all(|(due, printed)| self.is_same(due, printed))
    }

    fn is_same(self, due: &PrintedValue, printed: &PrintedValue) -> bool {
        match (due.class, printed.class) {
            _ if due.text == printed.text => true,
            (TokenClass::Number, TokenClass::Number) => {
                is_same_number(&due.text, &printed.text) || self.is_near(due, printed)
            }
            // The letter case of a computed word is the answer, but for how a language spells truth.
            (TokenClass::Word, TokenClass::Word) => {
                let plain = folded(&due.text);
                let is_wording = printed.is_literal || ["true", "false"].contains(&plain.as_str());
                (is_wording || self.compare.ignore_case) && plain == folded(&printed.text)
            }
            (TokenClass::Mark, TokenClass::Mark) => {
                !self.has_layout && due.text.replace(' ', "") == printed.text.replace(' ', "")
            }
            _ => false,
        }
    }

    fn is_near(self, due: &PrintedValue, printed: &PrintedValue) -> bool {
        let (Ok(wanted), Ok(found)) = (due.text.parse::<f64>(), printed.text.parse::<f64>()) else {
            return false;
        };
        let half_a_digit =
            self.decimals.filter(|&shown| shown > 0).map(|shown| 0.5 * 0.1f64.powi(shown as i32));
        half_a_digit.is_some_and(|allowed| (wanted - found).abs() <= allowed * (1.0 + 1e-9))
            || self.compare.is_within_tolerance(wanted, found)
    }
}

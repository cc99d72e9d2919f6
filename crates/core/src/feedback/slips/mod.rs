//! The sentence of a slip, which quotes the part that differs.

use super::explain::quote;
use crate::prelude::*;
use crate::result::outcome::Slip;
use crate::result::slip::SlipKind;
use crate::text::catalogue::{Lang, catalogue, say};

catalogue!("messages.toml");

const QUOTED_TEXT: usize = 45;

/// What the program did in `slip`.
pub fn sentence(slip: &Slip, lang: Lang) -> String {
    let both = slip.difference.clone().unwrap_or_default();
    let quoted = |text: &str| quote(text.trim(), QUOTED_TEXT, lang);
    match slip.kind {
        SlipKind::Unchecked => say!(
            lang,
            "unchecked",
            actual = quoted(&both.actual),
            expected = quoted(&both.expected)
        ),
        SlipKind::Reworded | SlipKind::Typo | SlipKind::NumberFormat => {
            match differing_words(&both.expected, &both.actual) {
                ("", "") => say!(lang, "spacing"),
                (expected, "") => say!(lang, "lacks-part", expected = quoted(expected)),
                ("", actual) => say!(lang, "adds-part", actual = quoted(actual)),
                (expected, actual) => {
                    say!(lang, "differs", actual = quoted(actual), expected = quoted(expected))
                }
            }
        }
        SlipKind::Late => say!(lang, "late", text = quoted(&both.expected)),
        SlipKind::LeftOut => say!(lang, "left-out", text = quoted(&both.expected)),
        SlipKind::Order => say!(lang, "order", text = quoted(&both.expected)),
        SlipKind::OwnText => say!(lang, "own-text", text = quoted(&both.actual)),
        SlipKind::WaitAtEnd => say!(lang, "wait-at-end"),
        SlipKind::Spacing => say!(lang, "spacing"),
        SlipKind::Named => both.actual,
    }
}

/// Both lines without the words that they start and end with alike.
fn differing_words<'a>(mut expected: &'a str, mut actual: &'a str) -> (&'a str, &'a str) {
    let first = |line: &'a str| line.split_whitespace().next();
    let last = |line: &'a str| line.split_whitespace().next_back();
    while let Some(word) = first(expected).filter(|word| Some(*word) == first(actual)) {
        (expected, actual) =
            (&expected.trim_start()[word.len()..], &actual.trim_start()[word.len()..]);
    }
    let without = |line: &'a str, word: &str| &line[..line.trim_end().len() - word.len()];
    while let Some(word) = last(expected).filter(|word| Some(*word) == last(actual)) {
        (expected, actual) = (without(expected, word), without(actual, word));
    }
    (expected.trim(), actual.trim())
}

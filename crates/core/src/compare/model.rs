//! Holds the comparer against a plain statement of what each way of comparing means.

use proptest::prelude::*;

use super::Comparison;
use super::matcher::fits;
use crate::plan::transcript::Piece;
use crate::plan::{Compare, Mode};
use crate::prelude::*;
use crate::run::Partner;

const WILDCARD: char = '*';
/// A word in each group may stand for another of it, under some settings.
const WORDS: [&[&str]; 5] = [
    &["a", "A", "b"],
    &["ä", "Ä", "ς", "Σ", "σ"],
    &["1.5", "1.51", "1.7", "+1.5", "15e-1"],
    &["x=2", "x=2.01", "X=2.0", "x=3"],
    &["7,", "7.001,", "7"],
];
const SPACES: [&str; 7] = [" ", " ", "\n", "\n", "  ", " \n", "\n\n"];

/// A word with its number set apart, which is all that the model needs for the words above.
fn parts(word: &str) -> (&str, Option<f64>, &str) {
    let start = word.find(|c: char| c.is_ascii_digit() || c == '+').unwrap_or(word.len());
    let (before, rest) = word.split_at(start);
    let digits = rest.trim_end_matches(',');
    (before, digits.parse().ok(), &rest[digits.len()..])
}

fn same_word(expected: &str, actual: &str, compare: &Compare) -> bool {
    let same =
        |a: &str, b: &str| a == b || compare.ignore_case && a.to_uppercase() == b.to_uppercase();
    match (parts(expected), parts(actual), compare.absolute_tolerance) {
        ((a, Some(x), b), (c, Some(y), d), Some(allowed)) => {
            same(a, c) && b == d && (x - y).abs() <= allowed
        }
        _ => same(expected, actual),
    }
}

/// Word for word, with the same white space between.
fn same_text(expected: &str, actual: &str, compare: &Compare) -> bool {
    let spaces = |text: &str| text.replace(|c: char| !c.is_whitespace(), "");
    let words = |text| str::split(text, char::is_whitespace);
    spaces(expected) == spaces(actual)
        && words(expected).zip(words(actual)).all(|(a, b)| same_word(a, b, compare))
}

fn is_same(expected: &str, actual: &str, compare: &Compare) -> bool {
    let tidy = |text: &str| match compare.mode {
        Mode::Words => text.split_whitespace().collect::<Vec<_>>().join(" "),
        Mode::Lines => text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n"),
        Mode::Exact | Mode::Bytes => text.to_owned(),
    };
    let may_lack_break = compare.mode == Mode::Exact && expected.ends_with(|c| c != '\n');
    same_text(&tidy(expected), &tidy(actual), compare)
        || may_lack_break && same_text(&format!("{expected}\n"), actual, compare)
}

fn streams(expected: &str, actual: &str, chunks: &[usize], compare: Compare) -> bool {
    let lines: Vec<_> = expected.split_inclusive('\n').map(|line| Ok(line.to_owned())).collect();
    let answer = Box::new(lines.into_iter());
    let mut comparison = Comparison::of(answer, compare);
    let mut rest = actual.as_bytes();
    for &size in chunks.iter().cycle() {
        let Some(chunk) = rest.split_off(..size.min(rest.len())).filter(|chunk| !chunk.is_empty())
        else {
            break;
        };
        comparison.hear(chunk).unwrap();
    }
    comparison.finish().unwrap().is_none()
}

fn settings() -> impl Strategy<Value = Compare> {
    let modes = prop::sample::select(&[Mode::Bytes, Mode::Exact, Mode::Lines, Mode::Words][..]);
    (modes, any::<(bool, bool)>()).prop_map(|(mode, (ignore_case, tolerant))| Compare {
        mode,
        ignore_case,
        absolute_tolerance: tolerant.then_some(0.05),
        ..Default::default()
    })
}

/// Two texts that differ here and there, in a word or in the space before it.
fn texts() -> impl Strategy<Value = (String, String)> {
    let change = || prop_oneof![5 => Just(0), 1 => 1..7usize];
    let place = (0..WORDS.len(), 0..5usize, change(), 0..SPACES.len(), change());
    (prop::collection::vec(place, 0..6), any::<[bool; 2]>(), any::<bool>()).prop_map(
        |(places, ends, starts)| {
            let text = |changed: usize| {
                let mut text = String::new();
                for &(group, word, word_change, space, space_change) in &places {
                    if starts || !text.is_empty() {
                        text += SPACES[(space + changed * space_change) % SPACES.len()];
                    }
                    text += WORDS[group][(word + changed * word_change) % WORDS[group].len()];
                }
                text + if ends[changed] { "\n" } else { "" }
            };
            (text(0), text(1))
        },
    )
}

/// Tries every way to share `actual` among the wildcards.
fn fits_somehow(expected: &str, actual: &str) -> bool {
    let Some((start, rest)) = expected.split_once(WILDCARD) else { return expected == actual };
    let Some(actual) = actual.strip_prefix(start) else { return false };
    let line = actual.find('\n').unwrap_or(actual.len());
    (0..=line).any(|taken| fits_somehow(rest, &actual[taken..]))
}

proptest! {
    #![proptest_config(crate::seeded::seeded(6000))]

    #[test]
    fn whole_or_in_any_chunks_the_verdict_is_the_models(
        (expected, actual) in texts(),
        compare in settings(),
        chunks in prop::collection::vec(1..6usize, 1..4),
        windows: bool,
    ) {
        let same = is_same(&expected, &actual, &compare);
        prop_assert_eq!(fits(&[Piece::Text(expected.clone())], &actual, &compare), same);
        let printed = if windows && compare.mode != Mode::Bytes { actual.replace('\n', "\r\n") } else { actual };
        prop_assert_eq!(streams(&expected, &printed, &chunks, compare), same);
    }

    #[test]
    fn wildcards_fit_if_any_way_of_filling_them_does(
        expected in "[ab*\n]{0,6}",
        actual in "[abB\n]{0,7}",
        ignore_case: bool,
    ) {
        let compare = Compare { mode: Mode::Bytes, ignore_case, ..Default::default() };
        let parts = expected.split(WILDCARD).flat_map(|text| [Piece::AnyText, Piece::Text(text.to_owned())]);
        let folded = if ignore_case { actual.to_lowercase() } else { actual.clone() };
        let pieces: Vec<Piece> = parts.skip(1).collect();
        prop_assert_eq!(fits(&pieces, &actual, &compare), fits_somehow(&expected, &folded));
    }
}

proptest! {
    #![proptest_config(crate::seeded::seeded(40))]

    #[test]
    fn a_line_too_long_to_match_at_once_gets_the_same_verdict(
        (expected, actual) in texts(),
        compare in settings(),
        words in 1500..2500usize,
    ) {
        let start = "1.5 ".repeat(words);
        let (expected, actual) = (format!("{start}{expected}"), format!("{start}{actual}"));
        prop_assert_eq!(streams(&expected, &actual, &[700], compare), is_same(&expected, &actual, &compare));
    }
}

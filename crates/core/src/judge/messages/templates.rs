//! Works out a suite's messages, as templates with `{}` for each value: from the reference's
//! string literals, or else by a guess from the cases alone.

use alloc::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::drawing::{Pens, bar_mark};
use super::reader::{PICTURE, Reader, Reading, Readings};
use super::tokens::folded_words;
use crate::prelude::*;

/// So many different words in one place of a message are its values.
const LEAST_ALTERNATIVES: usize = 3;
/// The least number of different words that are values although they make a line by themselves.
const LEAST_LONE_ALTERNATIVES: usize = 6;
/// A line that is the same in all of so many cases does not depend on the input.
const MANY_CASES: usize = 3;
/// More different lines than this, each of one case alone, are computed whatever they look like.
const MOST_RARE_MESSAGES: usize = 12;

/// One line that the suite expects.
pub struct SuiteLine<'a> {
    /// The line, without its wildcards.
    pub text: &'a str,
    /// The index of its case.
    pub case: usize,
    /// The words that had been typed by then.
    pub echoes: &'a [String],
    /// It is a question, or comes before any answer, so its numbers may be only wording.
    pub is_preamble: bool,
}

/// Lines by their key, in the order in which the suite first has them.
type ByKey<'a> = IndexMap<String, Vec<(&'a SuiteLine<'a>, Reading)>>;

fn by_key<'a>(lines: &'a [SuiteLine<'a>], reader: &Reader) -> ByKey<'a> {
    let mut known = Readings::default();
    let mut groups = ByKey::new();
    for line in lines {
        let reading = reader.read_once(line.text, line.echoes, &mut known);
        groups.entry(reading.key.clone()).or_default().push((line, (*reading).clone()));
    }
    groups
}

/// The messages of a reference that has these string `literals`.
pub fn from_literals(lines: &[SuiteLine], literals: &[String]) -> Vec<String> {
    let mut reader = Reader::default();
    reader.pens = Pens::of(lines.iter().map(|line| line.text), None);
    for literal in literals {
        reader.add_literal(literal);
    }
    for word in value_words(&by_key(lines, &reader), &reader) {
        reader.forget_word(&word);
    }
    let is_fixed = |_: &[(&SuiteLine, Reading)], text: &str| reader.has_literal(text);
    by_key(lines, &reader).iter().map(|(key, group)| template(key, group, &is_fixed)).collect()
}

/// The literals that are values: a letter, a word that is repeated, or one of several words that
/// take turns in one place, such as the names of the days.
fn value_words(groups: &ByKey, reader: &Reader) -> BTreeSet<String> {
    let mut values = BTreeSet::new();
    let mut alternatives: BTreeMap<Vec<&str>, BTreeSet<&str>> = BTreeMap::new();
    for key in groups.keys() {
        let words: Vec<&str> = key.split(' ').collect();
        for (place, &word) in words.iter().enumerate().filter(|(_, word)| reader.is_bare_word(word))
        {
            if word.chars().count() == 1 || words[..place].contains(&word) {
                values.insert(word.to_owned());
            }
            let mut context = words.clone();
            context[place] = "";
            alternatives.entry(context).or_default().insert(word);
        }
    }
    for (context, words) in alternatives {
        let least = if context.len() > 1 { LEAST_ALTERNATIVES } else { LEAST_LONE_ALTERNATIVES };
        if words.len() >= least {
            values.extend(words.into_iter().map(str::to_owned));
        }
    }
    values
}

/// Whether a value that is the same in all the lines of a message is a part of its text.
type IsFixed<'a> = &'a dyn Fn(&[(&SuiteLine, Reading)], &str) -> bool;

fn template(key: &str, group: &[(&SuiteLine, Reading)], is_fixed: IsFixed) -> String {
    if key == PICTURE {
        return PICTURE.to_owned();
    }
    if key.is_empty() {
        return "{}".to_owned();
    }
    // A line with few marks is likely to have none that were typed.
    let marks =
        |line: &SuiteLine| line.text.matches(|c: char| !c.is_alphanumeric() && c != ' ').count();
    let fullest = group.iter().min_by_key(|(line, reading)| {
        (reading.values.is_empty(), marks(line), line.text.len(), line.text)
    });
    let Some((line, reading)) = fullest else { return String::new() };
    let bar = bar_mark(group.iter().map(|(line, _)| (line.text, line.echoes)));
    let mut template = String::new();
    let mut end = 0;
    for (slot, value) in reading.values.iter().enumerate() {
        let is_constant = group
            .iter()
            .all(|(_, other)| other.values.get(slot).is_some_and(|own| own.text == value.text));
        if is_constant && is_fixed(group, &value.text) {
            continue;
        }
        let between = &line.text[end..value.range.start];
        // The values of a list share a hole.
        if end == 0 || between.contains(char::is_alphanumeric) {
            template += &format!("{between}{{}}");
        }
        end = value.range.end;
    }
    template += &line.text[end..];
    if let Some(mark) = bar {
        template = template.replace(mark, "") + "{}";
    }
    template.trim().to_owned()
}

/// The best guess at the messages of a suite of `case_count` cases whose reference is not known.
pub fn guess(lines: &[SuiteLine], case_count: usize) -> Vec<String> {
    let mut reader = Reader::default();
    reader.pens = Pens::of(lines.iter().map(|line| line.text), None);
    let wordings = without_echoes(lines);

    let is_fixed = |group: &[(&SuiteLine, Reading)], _: &str| {
        let cases: BTreeSet<usize> = group.iter().map(|(line, _)| line.case).collect();
        group.iter().all(|(line, _)| line.is_preamble) || cases.len() >= case_count.max(MANY_CASES)
    };
    let mut groups = ByKey::new();
    for (line, fixed) in lines.iter().zip(generalised(lines, wordings, case_count)) {
        let reading = reader.read_as(line.text, &fixed);
        groups.entry(reading.key.clone()).or_default().push((line, reading));
    }
    groups.iter().map(|(key, group)| template(key, group, &is_fixed)).collect()
}

/// The words of each line, but for those that are there only because they were typed.
fn without_echoes(lines: &[SuiteLine]) -> Vec<Vec<String>> {
    let mut words_of: HashMap<&str, Vec<String>> = HashMap::new();
    let mut untyped = HashSet::new();
    let mut fillings: HashMap<Vec<String>, BTreeSet<Vec<String>>> = HashMap::new();
    let mut split = Vec::new();
    for line in lines {
        let words = words_of.entry(line.text).or_insert_with(|| folded_words(line.text)).clone();
        for echo in line.echoes {
            words_of.entry(echo).or_insert_with(|| folded_words(echo));
        }
        let typed = Vec::from_iter(line.echoes.iter().flat_map(|echo| &words_of[echo.as_str()]));
        let rest: Vec<String> =
            words.iter().filter(|word| !typed.contains(word)).cloned().collect();
        if rest.len() == words.len() {
            untyped.insert(words.clone());
        } else {
            fillings.entry(rest.clone()).or_default().insert(words.clone());
        }
        split.push((words, rest));
    }
    let choose = |(line, (words, rest)): (&SuiteLine, (Vec<String>, Vec<String>))| {
        let is_verbatim = || line.echoes.iter().any(|echo| line.text.contains(echo.as_str()));
        let has_echo = !untyped.contains(&words)
            && (fillings[&rest].iter().filter(|other| !untyped.contains(*other)).nth(1).is_some()
                && !(rest.is_empty() && line.is_preamble)
                || !line.is_preamble && is_verbatim());
        if has_echo { rest } else { words }
    };
    lines.iter().zip(split).map(choose).collect()
}

/// Lines that differ from case to case in a few words keep the words that they share.
fn generalised(
    lines: &[SuiteLine],
    wordings: Vec<Vec<String>>,
    case_count: usize,
) -> Vec<Vec<String>> {
    let mut seen: BTreeMap<&[String], (BTreeSet<usize>, &SuiteLine)> = BTreeMap::new();
    for (line, words) in lines.iter().zip(&wordings).filter(|(line, _)| !line.is_preamble) {
        seen.entry(words).or_insert((BTreeSet::new(), line)).0.insert(line.case);
    }
    seen.retain(|words, (cases, _)| !words.is_empty() && cases.len() < case_count);
    let is_rare = |cases: &BTreeSet<usize>| cases.len() <= (case_count / 10).max(1);
    let label = |line: &SuiteLine| Some(folded_words(line.text.split_once([':', '='])?.0));
    let mut shared: HashMap<&[String], Vec<String>> = HashMap::new();
    // By a label such as "Result:", then by the first word, and then by the last.
    for (way, least) in [2, LEAST_ALTERNATIVES, LEAST_ALTERNATIVES].into_iter().enumerate() {
        let mut families: BTreeMap<Vec<String>, Vec<&[String]>> = BTreeMap::new();
        for (&words, (cases, line)) in seen.iter().filter(|(words, _)| !shared.contains_key(*words))
        {
            let family = match way {
                0 => label(line).filter(|label| !label.is_empty() && words.starts_with(label)),
                1 => is_rare(cases).then(|| words[..1].to_vec()),
                _ => is_rare(cases).then(|| words[words.len() - 1..].to_vec()),
            };
            families.entry(family.unwrap_or_default()).or_default().push(words);
        }
        for (_, family) in
            families.iter().filter(|(name, all)| !name.is_empty() && all.len() >= least)
        {
            let common = common_ends(family);
            shared.extend(family.iter().map(|&words| (words, common.clone())));
        }
    }
    let left =
        seen.iter().filter(|(words, (cases, _))| cases.len() == 1 && !shared.contains_key(*words));
    let mut lone: Vec<&[String]> = left.map(|(words, _)| *words).collect();
    if lone.len() <= MOST_RARE_MESSAGES {
        lone.retain(|words| words.len() <= 2);
    }
    if lone.len() >= LEAST_ALTERNATIVES && 2 * lone.len() >= case_count.min(2 * MOST_RARE_MESSAGES)
    {
        shared.extend(lone.into_iter().map(|words| (words, Vec::new())));
    }
    wordings.iter().map(|words| shared.get(&words[..]).unwrap_or(words).clone()).collect()
}

/// The words with which all of `family` start, and then those with which they all end.
fn common_ends(family: &[&[String]]) -> Vec<String> {
    let first = family[0];
    let shortest = family.iter().map(|words| words.len()).min().unwrap_or(0);
    let start =
        (0..shortest).take_while(|&at| family.iter().all(|words| words[at] == first[at])).count();
    let is_shared = |back: &usize| {
        family.iter().all(|words| words[words.len() - 1 - back] == first[first.len() - 1 - back])
    };
    let end = (0..shortest - start).take_while(is_shared).count();
    [&first[..start], &first[first.len() - end..]].concat()
}

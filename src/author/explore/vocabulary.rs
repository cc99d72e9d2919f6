//! Tells the reference's messages from the values in them, by what it has been seen to print.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::roads::{Reaction, Road, Roads};
use crate::author::answers::{PromptKinds, numbers_in};
use crate::text::pattern;

/// A message with no more forms than this is a message in each: "X wins", "O wins".
const FEW_FORMS: usize = 8;
/// So many words with one length and one set of characters are drawings, such as a board's rows.
const MANY_ANAGRAMS: usize = 6;

/// The number of a message.
pub type MessageNumber = usize;

/// What one reaction says.
#[derive(Default)]
pub struct Said {
    /// The reaction's messages in order, each once.
    pub messages: Vec<MessageNumber>,
    /// The reaction's messages, with the few forms of one counting as the same.
    pub outline: Vec<MessageNumber>,
    /// The numbers in its lines that differ from time to time, each with its line's outline.
    pub values: Vec<(MessageNumber, i64)>,
}

/// What each known reaction says.
pub struct Vocabulary {
    said: HashMap<Arc<Reaction>, Said>,
    /// The lines that are messages with their numbers and all.
    fixed: HashSet<String>,
}

fn lines(reaction: &Reaction) -> impl Iterator<Item = &str> {
    reaction
        .outputs
        .iter()
        .flat_map(|output| output.lines())
        .map(str::trim)
        .filter(|line| !line.is_empty())
}

fn without_numbers(line: &str) -> String {
    pattern!(r"-?\d+(\.\d+)?").replace_all(line, "#").into_owned()
}

/// The words of the lines that are drawings.
fn drawings<'a>(lines: impl Iterator<Item = &'a String>) -> HashSet<&'a str> {
    let words: HashSet<&str> = lines.flat_map(|line| line.split_whitespace()).collect();
    let alphabet = |word: &str| (word.chars().count(), word.chars().collect::<BTreeSet<char>>());
    let mut counts = HashMap::new();
    for word in &words {
        *counts.entry(alphabet(word)).or_insert(0) += 1;
    }
    counts.retain(|_, count| *count >= MANY_ANAGRAMS);
    let is_drawing = |word: &&str| {
        let (length, own) = alphabet(word);
        counts.keys().any(|(other, characters)| *other == length && own.is_subset(characters))
    };
    words.into_iter().filter(is_drawing).collect()
}

/// The line's own words: no numbers, drawings or single characters, and nothing that was typed.
fn outline(line: &str, drawings: &HashSet<&str>, typed: &HashSet<String>) -> String {
    let words = line.split_whitespace().filter(|word| !drawings.contains(word));
    let words = words.flat_map(|word| word.split(|c: char| !c.is_alphabetic()));
    let own =
        words.filter(|word| word.chars().count() > 1 && !typed.contains(&word.to_lowercase()));
    own.collect::<Vec<_>>().join(" ")
}

/// What follows a label is a value, if that takes many forms: "Reversed: tac".
fn shorten_to_labels(outlines: &mut [String], plain: &[String]) {
    let label = |line: usize| plain[line].split_once(": ").map(|(label, _)| label);
    let mut forms: HashMap<&str, HashSet<String>> = HashMap::new();
    for (line, outline) in outlines.iter().enumerate() {
        if let Some(label) = label(line) {
            forms.entry(label).or_default().insert(outline.clone());
        }
    }
    for (line, outline) in outlines.iter_mut().enumerate() {
        if let Some(label) = label(line).filter(|label| forms[label].len() > FEW_FORMS * 2) {
            *outline = format!("{label}:");
        }
    }
}

impl Vocabulary {
    /// Reads every reaction on the roads.
    pub fn of(roads: &Roads, prompts: &PromptKinds) -> Self {
        let reactions = || roads.shortest_by_reaction().keys();
        let exact: IndexSet<&str> = reactions().flat_map(|reaction| lines(reaction)).collect();
        let plain: Vec<String> = exact.iter().map(|line| without_numbers(line)).collect();
        let drawings = drawings(plain.iter());
        let typed = prompts.words().map(str::to_lowercase).collect();
        let mut outlines: Vec<String> =
            plain.iter().map(|line| outline(line, &drawings, &typed)).collect();
        shorten_to_labels(&mut outlines, &plain);

        let mut by_outline: IndexMap<&str, Vec<usize>> = IndexMap::new();
        let mut by_plain: HashMap<&str, usize> = HashMap::new();
        for line in 0..exact.len() {
            by_outline.entry(&outlines[line]).or_default().push(line);
            *by_plain.entry(&plain[line]).or_default() += 1;
        }
        let mut messages = IndexSet::new();
        let mut meanings = vec![(0, 0); exact.len()];
        for (outline, members) in by_outline.values().enumerate() {
            let plain_forms =
                members.iter().map(|&line| &plain[line]).collect::<HashSet<_>>().len();
            for &line in members {
                let form = match plain_forms {
                    _ if members.len() <= FEW_FORMS => exact[line],
                    ..=FEW_FORMS => &plain[line],
                    _ => "",
                };
                meanings[line] = (messages.insert_full((outline, form)).0, outline);
            }
        }

        let mut said_by_reaction = HashMap::new();
        for reaction in reactions() {
            let mut said = Said::default();
            for line in lines(reaction).filter_map(|line| exact.get_index_of(line)) {
                let (message, outline) = meanings[line];
                if !said.messages.contains(&message) {
                    said.messages.push(message);
                }
                if !said.outline.contains(&outline) {
                    said.outline.push(outline);
                }
                if by_plain[plain[line].as_str()] > 1 {
                    said.values.extend(numbers_in(exact[line]).map(|value| (outline, value)));
                }
            }
            said_by_reaction.insert(reaction.clone(), said);
        }
        let few = by_outline.values().filter(|members| members.len() <= FEW_FORMS).flatten();
        Self { said: said_by_reaction, fixed: few.map(|&line| exact[line].to_owned()).collect() }
    }

    /// What is said at the road's end. Nothing, if the reaction was found after `of`.
    pub fn said(&self, roads: &Roads, road: Road) -> &Said {
        static NOTHING: Said =
            Said { messages: Vec::new(), outline: Vec::new(), values: Vec::new() };
        self.said.get(roads.reaction(road)).unwrap_or(&NOTHING)
    }

    /// How the road's last answer is treated, whatever the values.
    pub fn treatment(&self, roads: &Roads, road: Road) -> (&[MessageNumber], Option<usize>) {
        (&self.said(roads, road).outline, roads.prompt(road))
    }

    /// The lines at the road's end, less the numbers that vary. It may have been found after `of`.
    pub fn wording(&self, roads: &Roads, road: Road) -> Vec<String> {
        let mask = |line: &str| {
            if self.fixed.contains(line) { line.to_owned() } else { without_numbers(line) }
        };
        lines(roads.reaction(road)).map(mask).collect::<IndexSet<_>>().into_iter().collect()
    }

    /// The last few values that the reference has shown on the road, the latest first.
    pub fn shown(&self, roads: &Roads, road: Road) -> Vec<i64> {
        let mut latest: IndexMap<MessageNumber, Vec<i64>> = IndexMap::new();
        for stage in roads.stages(road).into_iter().rev().take(6) {
            let values = &self.said(roads, stage).values;
            for run in values.chunk_by(|one, next| one.0 == next.0).rev() {
                latest
                    .entry(run[0].0)
                    .or_insert_with(|| run.iter().rev().map(|(_, value)| *value).collect());
            }
        }
        let values: IndexSet<i64> = latest.into_values().flatten().collect();
        values.into_iter().take(3).collect()
    }
}

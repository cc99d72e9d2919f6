//! The fixed messages of an assignment, and what counts as a slip in one.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::pattern::is_space;
use crate::assignment::{Assignment, Presentation, Script};
use crate::text::{last_line, pattern};

/// Every expected line, with its numbers left out.
#[derive(Default)]
pub struct Messages {
    known: BTreeMap<String, Message>,
    pub(super) forgives_slips: bool,
    pub(super) presentation: Presentation,
}

struct Message {
    example: String,
    /// Its numbers differ from case to case.
    varies: bool,
    /// A transcript gives an input after it.
    is_prompt: bool,
}

/// What lines that differ only in numbers and spacing have in common.
pub fn template(line: &str) -> String {
    let mut template = String::with_capacity(line.len());
    for character in words(line).chars() {
        match character.is_ascii_digit() {
            true if template.ends_with('#') => {}
            true => {
                if template == "-" || template.ends_with(" -") {
                    template.pop();
                }
                template.push('#');
            }
            false => template.push(character),
        }
    }
    template
}

fn words(text: &str) -> String {
    text.split(is_space).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Letter case and accents cost no distance: they are slips however many there are.
fn folded(text: &str) -> String {
    words(text).nfd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
}

fn numbers(text: &str) -> Vec<&str> {
    pattern!(r"-?\d+([.,]\d+)?").find_iter(text).map(|number| number.as_str()).collect()
}

/// One edit for ten characters, from 2 to 8, and never more than a quarter of the message.
fn allowed_distance(length: usize) -> usize {
    (length / 10).clamp(2, 8).min(length / 4)
}

impl Messages {
    pub fn of(assignment: &Assignment) -> Self {
        let (mut lines, mut prompts) = (BTreeSet::new(), BTreeSet::new());
        for script in assignment.cases.iter().filter_map(|case| case.check.script()) {
            match script {
                Script::Transcript(transcript) => {
                    for step in &transcript.steps {
                        let text = step.text();
                        lines.extend(text.lines().map(str::to_owned));
                        prompts.extend(step.input.as_ref().map(|_| last_line(&text).to_owned()));
                    }
                }
                Script::Pair { expected, .. } => lines.extend(expected.lines().map(str::to_owned)),
            }
        }
        let mut messages = Self::from_lines(lines.iter().map(String::as_str));
        messages.forgives_slips = assignment.wording.is_some();
        messages.presentation = assignment.presentation;
        for prompt in prompts {
            messages.known.entry(template(&prompt)).and_modify(|message| message.is_prompt = true);
        }
        messages
    }

    pub fn prompts(&self) -> impl Iterator<Item = &str> {
        self.known
            .iter()
            .filter(|(_, message)| message.is_prompt)
            .map(|(template, _)| template.as_str())
    }

    pub(super) fn from_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut messages = Self { forgives_slips: true, ..Self::default() };
        for line in lines.map(words).filter(|line| !line.is_empty()) {
            let message = messages.known.entry(template(&line)).or_insert(Message {
                example: line.clone(),
                varies: false,
                is_prompt: false,
            });
            message.varies |= message.example != line;
        }
        messages
    }

    /// Changes when a slip could be judged differently.
    pub fn fingerprint(&self) -> String {
        let add = |print: crate::files::Fingerprint, (template, message): (&String, &Message)| {
            print.add(template).add([message.varies.into()])
        };
        self.known.iter().fold(Default::default(), add).short(16)
    }

    /// The message that `text` starts with, slips or not.
    pub fn identify(&self, text: &str) -> Option<&str> {
        let start = folded(&template(text));
        let near = self.known.keys().filter_map(|known| {
            let (plain, length) = (folded(known), known.chars().count());
            let distance =
                strsim::osa_distance(&plain, &start.chars().take(length).collect::<String>());
            (distance <= allowed_distance(length)).then_some((
                distance,
                std::cmp::Reverse(length),
                known,
            ))
        });
        near.min().map(|(.., known)| known.as_str())
    }

    /// If `output` starts with a slip of `expected`, of `shortest` bytes or more: its length and text.
    pub fn slip(&self, expected: &str, output: &str, shortest: usize) -> Option<(usize, String)> {
        let wanted = folded(expected);
        let length = wanted.chars().count();
        let most = allowed_distance(length);
        if !wanted.contains(char::is_alphabetic) || length > 1000 {
            return None;
        }
        let ends = output
            .char_indices()
            .map(|(at, c)| (at + c.len_utf8(), c))
            .filter(|&(_, c)| !is_space(c) && !is_combining_mark(c));
        let letters = wanted.chars().filter(|&c| c != ' ').count();
        let candidates = ends
            .take(letters + most)
            .skip(letters.saturating_sub(most + 1))
            .filter_map(|(end, _)| {
                let end = output.len() - output[end..].trim_start_matches(is_combining_mark).len();
                let rest = &output[end..];
                let distance = strsim::osa_distance(&wanted, &folded(&output[..end]));
                let in_a_word = !rest.is_empty() && !rest.starts_with(is_space);
                // A message may run into the next one, but a word that goes on is another word.
                let runs_on = in_a_word && !rest.starts_with(char::is_uppercase);
                let ends_line =
                    rest.trim_start_matches(' ').chars().next().is_none_or(|next| next == '\n');
                (distance <= most && !runs_on && end >= shortest)
                    .then_some(((in_a_word, distance, !ends_line), end))
            });
        let ((in_a_word, ..), end) = candidates.min()?;
        let actual = &output[..end];
        let own = template(expected);
        if self.known.get(&own).is_none_or(|message| message.varies)
            && numbers(actual) != numbers(expected)
        {
            return None;
        }
        let shape = template(actual);
        let distance = |other: &str| {
            (
                strsim::osa_distance(&folded(other), &folded(&shape)),
                strsim::osa_distance(other, &shape),
            )
        };
        let to_own = distance(&own);
        let could_be_near = |other: &&String| {
            **other != own && other.chars().count().abs_diff(shape.chars().count()) <= most
        };
        if self.known.keys().filter(could_be_near).any(|other| distance(other) <= to_own) {
            return None;
        }
        let next_word = output[end..]
            .split(is_space)
            .next()
            .filter(|_| in_a_word && words(actual) == words(expected));
        Some((end, words(actual) + next_word.unwrap_or_default()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slip(expected: &str, output: &str) -> Option<String> {
        let lines = [
            "There are 5 left.",
            "There are 6 left.",
            "Choose from 1-3 now.",
            "You took the hat.",
            "You took the cat.",
        ];
        Messages::from_lines(lines.into_iter()).slip(expected, output, 0).map(|(_, actual)| actual)
    }

    #[test]
    fn typos_accents_and_punctuation_are_slips() {
        for typed in [
            "Theer are 5 left.",
            "Thére äre 5 LEFT.",
            "There are 5 left",
            "There are 5 left .",
            "There are 5 left..",
            "There are5 left.",
        ] {
            assert_eq!(
                slip("There are 5 left.", &format!("{typed}\nNext line")).as_deref(),
                Some(typed)
            );
        }
        assert!(
            slip("Choose from 1-3 now.", "Choose from 1-4 now.").is_some(),
            "this number never varies"
        );
    }

    #[test]
    fn a_wrong_value_or_another_message_is_never_a_slip() {
        for typed in [
            "There are 6 left.",
            "There are -5 left.",
            "There are 5.0 left.",
            "There are left.",
            "Only 5 remain.",
        ] {
            assert_eq!(slip("There are 5 left.", typed), None, "{typed}");
        }
        assert_eq!(slip("You took the hat.", "You took the cat."), None);
        assert_eq!(slip("You took the hat.", "You took the bat."), None);
    }
}

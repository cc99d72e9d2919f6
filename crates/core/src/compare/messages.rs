//! The fixed messages of an assignment, and what counts as a slip in one.

use alloc::borrow::Cow;
use alloc::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::lexicon::Lexicon;
use super::pattern::is_space;
use super::reactions::Reactions;
use super::steps::{self, Exchange};
use crate::files::Fingerprint;
use crate::plan::transcript::Transcript;
use crate::plan::{Plan, Presentation, Prompts, Scoring, Script};
use crate::prelude::*;
pub use crate::text::template;
use crate::text::{last_line, pattern, words};

/// The most edits that any slip may have.
const MOST_EDITS: usize = 8;
/// A line that is the same in all of so many cases does not depend on the input.
const MANY_CASES: usize = 3;

/// What an assignment's dialogues say, and how far a program may stray from it.
#[derive(Default)]
pub struct Messages {
    /// Every expected line, by its template.
    known: BTreeMap<String, Message>,
    /// The same, for finding those that are near a text.
    lexicon: Lexicon,
    /// For each case, its steps. They are worked out only where rules or leniency need them.
    exchanges: Vec<Vec<Exchange>>,
    pub(super) reactions: Reactions,
    pub(super) forgives_slips: bool,
    pub(super) presentation: Presentation,
    pub(super) prompts: Prompts,
}

struct Message {
    example: String,
    /// Its numbers differ from case to case.
    varies: bool,
    /// A transcript gives an input after it.
    is_prompt: bool,
}

/// Letter case and accents cost no distance: they are slips however many there are.
fn folded(text: &str) -> String {
    words(text).nfd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
}

/// The letters of `text`, without their case and accents.
pub(super) fn letters(text: &str) -> String {
    folded(text).chars().filter(|character| character.is_alphabetic()).collect()
}

/// The numbers in `text`, as they are written.
pub(super) fn numbers(text: &str) -> Vec<&str> {
    pattern!(r"-?\d+([.,]\d+)?").find_iter(text).map(|number| number.as_str()).collect()
}

/// One edit for ten characters, from 2 to 8, and never more than a quarter of the message.
pub(super) fn allowed_distance(length: usize) -> usize {
    (length / 10).clamp(2, MOST_EDITS).min(length / 4)
}

impl Messages {
    /// Those of `assignment`'s transcripts and pairs.
    pub fn of(plan: &Plan) -> Self {
        let mut lines = BTreeSet::new();
        let mut prompts = BTreeSet::new();
        let mut with_values = BTreeSet::new();
        for script in plan.cases.iter().filter_map(|case| case.kind.script()) {
            match script {
                Script::Transcript(transcript) => {
                    for step in &transcript.steps {
                        let text = step.text();
                        lines.extend(text.lines().map(str::to_owned));
                        with_values.extend(step.lines_with_likes());
                        prompts.extend(step.input.as_ref().map(|_| last_line(&text).to_owned()));
                    }
                }
                Script::Pair { expected, .. } => lines.extend(expected.lines().map(str::to_owned)),
            }
        }
        let mut messages = Self::from_lines(lines.iter().map(String::as_str));
        messages.forgives_slips = plan.wording.is_some();
        messages.presentation = plan.presentation;
        for prompt in prompts {
            messages.known.entry(template(&prompt)).and_modify(|message| message.is_prompt = true);
        }
        for line in with_values {
            messages.known.entry(template(&line)).and_modify(|message| message.varies = true);
        }
        if plan.presentation == Presentation::Lenient {
            messages.take_numbers_for_values(plan);
        }
        messages.prompts = plan.prompts;
        if messages.is_lenient() || plan.groups.iter().any(|group| group.scoring == Scoring::Rules)
        {
            let steps_of = |script| Some(steps::exchanges(&*messages.as_transcript(script)?));
            let exchanges = plan.cases.iter().map(|case| case.kind.script().and_then(steps_of));
            messages.exchanges = exchanges.map(Option::unwrap_or_default).collect();
            let all = messages.exchanges.iter().flatten();
            messages.reactions = Reactions::of(plan, all, |message| messages.varies(message));
        }
        messages
    }

    /// A small suite may have one case for a result, whose number then never varies. A number is
    /// only wording in a prompt, before a transcript's first input, or in every one of many cases.
    fn take_numbers_for_values(&mut self, plan: &Plan) {
        let scripts: Vec<&Script> =
            plan.cases.iter().filter_map(|case| case.kind.script()).collect();
        let mut greetings = BTreeSet::new();
        let mut cases_with: BTreeMap<String, usize> = BTreeMap::new();
        for script in &scripts {
            match script {
                Script::Transcript(transcript) if transcript.steps.len() > 1 => {
                    greetings.extend(transcript.steps[0].text().lines().map(template));
                }
                Script::Transcript(_) => {}
                Script::Pair { expected, .. } => {
                    for line in BTreeSet::from_iter(expected.lines().map(template)) {
                        *cases_with.entry(line).or_default() += 1;
                    }
                }
            }
        }
        for (known, message) in &mut self.known {
            let is_everywhere = cases_with.get(known) >= Some(&scripts.len().max(MANY_CASES));
            let is_wording = message.is_prompt || is_everywhere || greetings.contains(known);
            message.varies |= !is_wording && !numbers(&message.example).is_empty();
        }
    }

    /// Whether output may differ from a dialogue by more than typos.
    pub(super) fn is_lenient(&self) -> bool {
        self.presentation == Presentation::Lenient || self.prompts == Prompts::Any
    }

    /// `script` in steps. A pair has them only where the transcripts show what its prompts are.
    pub(super) fn as_transcript<'a>(&self, script: &'a Script) -> Option<Cow<'a, Transcript>> {
        let mut prompts = Vec::new();
        if matches!(script, Script::Pair { .. }) {
            let fixed = self.known.values().filter(|message| message.is_prompt && !message.varies);
            prompts.extend(fixed.map(|message| message.example.as_str()));
        }
        steps::as_transcript(script, &prompts)
    }

    /// The steps of the case with this index. There are none unless it is a dialogue that shows them.
    pub fn exchanges(&self, case: usize) -> &[Exchange] {
        self.exchanges.get(case).map_or(&[], Vec::as_slice)
    }

    /// Whether the message with this template has different numbers in different places.
    pub fn varies(&self, template: &str) -> bool {
        self.known.get(template).is_some_and(|message| message.varies)
    }

    /// The templates of the lines after which a transcript gives an input.
    pub(super) fn prompt_templates(&self) -> impl Iterator<Item = &str> {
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
        messages.lexicon =
            Lexicon::new(messages.known.keys().map(|known| (folded(known), known.clone())));
        messages
    }

    /// Changes when a slip could be judged differently.
    pub fn fingerprint(&self) -> String {
        let mut print = Fingerprint::default();
        for (template, message) in &self.known {
            print = print.add(template).add([message.varies.into()]);
        }
        if self.is_lenient() {
            print = print.add(format!("{:?}", self.reactions));
        }
        print.short(16)
    }

    /// The template of the message that `line` starts with, slips or not.
    pub fn identify(&self, line: &str) -> Option<&str> {
        let text: Vec<char> = folded(&template(line)).chars().collect();
        let mut nearest = None;
        self.lexicon.near(&text, allowed_distance(text.len() + MOST_EDITS), |known, band| {
            let length = known.chars().count();
            let has_letters = known.contains(char::is_alphabetic);
            for end in band.lengths().filter(|&end| 0 < end && end <= text.len()) {
                let in_a_word = text[end - 1].is_alphanumeric()
                    && text.get(end).is_some_and(|next| next.is_alphanumeric());
                // A bare number or a drawing is that message only as a whole line.
                let is_whole = end == text.len() || has_letters && !in_a_word;
                let candidate = (band.distance(end), core::cmp::Reverse(length), known);
                if is_whole
                    && candidate.0 <= allowed_distance(length)
                    && nearest.is_none_or(|best| candidate < best)
                {
                    nearest = Some(candidate);
                }
            }
        });
        nearest.map(|(.., known)| known)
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
        if self.has_rival(&own, &template(actual), most) {
            return None;
        }
        let next_word = output[end..]
            .split(is_space)
            .next()
            .filter(|_| in_a_word && words(actual) == words(expected));
        Some((end, words(actual) + next_word.unwrap_or_default()))
    }

    /// Whether another message is as near to the template `actual` as `own` is.
    fn has_rival(&self, own: &str, actual: &str, most: usize) -> bool {
        let plain = folded(actual);
        let to_own =
            (strsim::osa_distance(&folded(own), &plain), strsim::osa_distance(own, actual));
        let plain: Vec<char> = plain.chars().collect();
        let mut has_rival = false;
        self.lexicon.near(&plain, to_own.0, |other, band| {
            has_rival |= other != own
                && other.chars().count().abs_diff(actual.chars().count()) <= most
                && (band.distance(plain.len()), strsim::osa_distance(other, actual)) <= to_own;
        });
        has_rival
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

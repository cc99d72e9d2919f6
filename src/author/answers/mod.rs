//! The answers to try at each kind of prompt: the author's, and the traps made from them.

mod arguments;
mod entry;
mod field;
mod form;
mod free_text;
mod range;
mod rows;
mod traps;

use std::sync::Arc;

pub use self::arguments::calls;
pub use self::entry::{ARGUMENT_BREAK, command_line};
use self::entry::{AnswerTable, Destination};
use self::form::AnswerForm;
pub use self::range::{number, numbers_in};
use crate::assignment::generate::{Generate, Prompt};
use crate::error::{Error, Result};
use crate::random::Random;

/// The kind of prompt that stands for the command line, which is answered before the start.
pub const COMMAND_LINE: usize = 0;
/// The kind of prompt that stands for all those that the manifest does not describe.
pub const UNDESCRIBED: usize = 1;

/// Whether the author's rules allow an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Legality {
    Legal,
    Trap,
}

/// Something to type at one kind of prompt. It may be several lines.
#[derive(Clone, Debug)]
pub struct Choice {
    pub prompt: usize,
    pub text: Arc<str>,
    pub role: Legality,
    /// Which of the prompt's entries it comes from.
    entry: usize,
}

/// The tables of the manifest that share a text.
#[derive(Default)]
pub struct PromptKind {
    pub text: String,
    /// What is tried in every situation, the legal answers first.
    pub choices: Vec<Choice>,
    /// Further legal answers, which are tried once each.
    pub samples: Vec<Choice>,
    entries: Vec<AnswerTable>,
}

/// Every kind of prompt, by its number.
pub struct PromptKinds(Vec<PromptKind>);

impl std::ops::Deref for PromptKinds {
    type Target = [PromptKind];

    fn deref(&self) -> &[PromptKind] {
        &self.0
    }
}

impl Choice {
    /// This choice with another text, if one is given.
    fn retyped(&self, text: Option<String>) -> Self {
        Self { text: text.map_or_else(|| self.text.clone(), Into::into), ..self.clone() }
    }
}

impl PromptKind {
    /// A text that two entries give belongs to the first, and is a trap only if it is legal in none.
    fn gather_choices(&mut self, prompt: usize) {
        let mut seen = std::collections::HashSet::new();
        let mut gather = |role: Legality, texts_of: fn(&AnswerTable) -> Vec<String>| {
            let mut choices = Vec::new();
            for (entry, texts) in self.entries.iter().map(texts_of).enumerate() {
                for text in texts.into_iter().filter(|text| seen.insert(text.clone())) {
                    choices.push(Choice { prompt, text: text.into(), role, entry });
                }
            }
            choices
        };
        self.choices = gather(Legality::Legal, |entry| entry.answers.clone());
        self.samples = gather(Legality::Legal, |entry| entry.samples.clone());
        self.choices.extend(gather(Legality::Trap, |entry| {
            [&entry.listed_traps[..], &entry.made_traps].concat()
        }));
    }

    /// How many of the prompt's samples a suite should have.
    pub fn telling_samples(&self) -> usize {
        let sampled = self.entries.iter().filter(|entry| !entry.samples.is_empty());
        sampled.map(|entry| entry.form.telling()).sum()
    }

    /// The prompt's choices of one role.
    pub fn with_role(&self, role: Legality) -> impl Iterator<Item = &Choice> {
        self.choices.iter().filter(move |choice| choice.role == role)
    }
}

impl PromptKinds {
    /// Checks the manifest's tables, and makes their answers.
    pub fn of(settings: &Generate) -> Result<Self> {
        let entry = |prompt: &Prompt, destination: Destination| {
            let place = match destination {
                Destination::Input => format!("at the prompt \"{}\"", prompt.text),
                Destination::CommandLine => "in generate.arguments".to_owned(),
            };
            AnswerTable::new(prompt, destination)
                .map_err(|what| Error::Author(format!("assignment.toml: {place}, {what}")))
        };
        let mut kinds = vec![PromptKind::default(), PromptKind::default()];
        if let Some(arguments) = &settings.arguments {
            kinds[COMMAND_LINE].entries.push(entry(arguments, Destination::CommandLine)?);
        }
        for prompt in &settings.prompts {
            let known =
                (UNDESCRIBED + 1..kinds.len()).find(|&kind| kinds[kind].text == prompt.text);
            let kind = known.unwrap_or(kinds.len());
            if known.is_none() {
                kinds.push(PromptKind { text: prompt.text.clone(), ..PromptKind::default() });
            }
            kinds[kind].entries.push(entry(prompt, Destination::Input)?);
        }
        for (prompt, kind) in kinds.iter_mut().enumerate() {
            kind.gather_choices(prompt);
        }
        Ok(Self(kinds))
    }

    /// The numbers of the kinds that `generate.prompts` describes.
    pub fn described(&self) -> std::ops::Range<usize> {
        UNDESCRIBED + 1..self.len()
    }

    /// The described kind that fits a line best.
    pub fn of_line(&self, line: &str) -> Option<usize> {
        let fitting = self.described().filter(|&kind| line.contains(&self[kind].text));
        fitting.max_by_key(|&kind| self[kind].text.len())
    }

    fn entry(&self, choice: &Choice) -> Option<&AnswerTable> {
        self[choice.prompt].entries.get(choice.entry)
    }

    /// The group for a case that ends on this choice in this role, if a table names one.
    pub fn group(&self, choice: &Choice, role: Legality) -> Option<&str> {
        let entry = self.entry(choice)?;
        Some(if role == Legality::Trap { &entry.trap_group } else { &entry.group })
    }

    /// The choice that types this text: a known one, or else one that is taken to be legal.
    pub fn choice(&self, prompt: usize, text: &str) -> Choice {
        let mut known = self[prompt].choices.iter().chain(&self[prompt].samples);
        let known = known.find(|choice| &*choice.text == text).cloned();
        known.unwrap_or_else(|| Choice {
            prompt,
            text: text.into(),
            role: Legality::Legal,
            entry: 0,
        })
    }

    /// Whether the choice is a trap that we made, and that the author did not list.
    pub fn is_made_trap(&self, choice: &Choice) -> bool {
        let lists_it =
            |entry: &AnswerTable| entry.listed_traps.iter().any(|trap| *trap == *choice.text);
        choice.role == Legality::Trap && !self.entry(choice).is_some_and(lists_it)
    }

    /// If the legal choice is a sample of a wide form: any answer of that form. Otherwise itself.
    pub fn redrawn(&self, choice: &Choice, random: &mut Random, hints: &[i64]) -> Choice {
        choice.retyped(self.wide_form(choice).map(|form| form.draw(random, hints)))
    }

    /// If the legal choice is a sample of a wide form: itself with round numbers. Otherwise itself.
    pub fn roundest(&self, choice: &Choice) -> Choice {
        choice.retyped(self.wide_form(choice).and_then(|form| form.roundest(&choice.text)))
    }

    /// For each range in a sample of a wide form: the choice at the two ends of that range.
    pub fn extremes(&self, choice: &Choice) -> Vec<[Choice; 2]> {
        let ends = self.wide_form(choice).into_iter().flat_map(|form| form.extremes(&choice.text));
        ends.map(|ends| ends.map(|text| choice.retyped(Some(text)))).collect()
    }

    fn wide_form(&self, choice: &Choice) -> Option<&AnswerForm> {
        let entry = self.entry(choice).filter(|entry| !entry.samples.is_empty())?;
        (choice.role == Legality::Legal).then_some(&entry.form)
    }

    /// A legal answer on the way from one legal answer to another, unless they are neighbours.
    pub fn between(&self, one: &Choice, other: &Choice) -> Option<Choice> {
        let entry = self.entry(one).filter(|_| one.entry == other.entry)?;
        Some(one.retyped(Some(entry.form.between(&one.text, &other.text)?)))
    }

    /// Legal answers that are a little plainer than this one.
    pub fn plainer(&self, choice: &Choice) -> Vec<Choice> {
        let entry = self.entry(choice).filter(|_| choice.role == Legality::Legal);
        let texts = entry.map(|entry| entry.form.plainer(&choice.text)).unwrap_or_default();
        texts.into_iter().map(|text| choice.retyped(Some(text))).collect()
    }

    /// The answers that type a number which the program has shown, and one more than that.
    pub fn shown_traps(&self, prompt: usize, shown: i64) -> Vec<Choice> {
        for (entry, table) in self[prompt].entries.iter().enumerate() {
            let trap = |text: String| {
                let known =
                    self[prompt].choices.iter().find(|choice| *choice.text == text).cloned();
                let role = if table.is_in_range(&text) { Legality::Legal } else { Legality::Trap };
                known.unwrap_or(Choice { prompt, text: text.into(), role, entry })
            };
            let traps: Vec<Choice> = table.shown_traps(shown).into_iter().map(trap).collect();
            if !traps.is_empty() {
                return traps;
            }
        }
        Vec::new()
    }

    /// Every keyword, and every word of free text, that is tried.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let choices = self.iter().flat_map(|kind| kind.choices.iter().chain(&kind.samples));
        choices.flat_map(|choice| choice.text.split(|c: char| !c.is_alphanumeric()))
    }
}

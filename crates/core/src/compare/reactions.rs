//! The reactions that the suite shows to each prompt, and which of their lines tell nothing.

use alloc::collections::{BTreeMap, BTreeSet};

use super::steps::Exchange;
use crate::plan::{Plan, Prompts};
use crate::prelude::*;
use crate::text::template;

/// A reaction without its values.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    /// The templates of its lines. A row of alike lines counts as one.
    pub messages: Vec<String>,
    pub waits: bool,
}

impl Shape {
    /// That of the reaction which is due in `exchange`.
    pub fn of(exchange: &Exchange) -> Self {
        let mut messages: Vec<String> = exchange.lines.iter().map(|line| template(line)).collect();
        messages.dedup();
        Self { messages, waits: exchange.waits }
    }

    /// Its last message and those before it, if the program then waits.
    fn split_at_prompt(&self) -> Option<(&String, &[String])> {
        self.messages.split_last().filter(|_| self.waits)
    }
}

/// All the reactions of a suite, by the template of the prompt that they follow.
#[derive(Debug, Default)]
pub struct Reactions {
    after: BTreeMap<String, BTreeSet<Shape>>,
    /// The prompts that a student may word otherwise.
    rewordable: BTreeSet<String>,
    /// Each prompt with a message that follows it whatever the answer is.
    dispensable: BTreeSet<(String, String)>,
}

impl Reactions {
    /// `varies` says whether a message has different values in different cases.
    pub fn of<'a>(
        plan: &Plan,
        exchanges: impl Iterator<Item = &'a Exchange>,
        varies: impl Fn(&str) -> bool,
    ) -> Self {
        let mut reactions = Self::default();
        let mut questions = BTreeSet::new();
        for exchange in exchanges {
            reactions.after.entry(exchange.asked.clone()).or_default().insert(Shape::of(exchange));
            if is_question(exchange, plan) {
                questions.extend(exchange.lines.last().map(|line| template(line)));
            }
        }
        if plan.prompts == Prompts::Exact {
            let telling = reactions.telling_prompts();
            questions.retain(|prompt| !varies(prompt) && !telling.contains(prompt));
        }
        reactions.rewordable = questions;
        reactions.dispensable = reactions.find_dispensable(&varies);
        reactions
    }

    /// "Too high. Guess:" is a result as well as a prompt: nothing after it shows that it was not
    /// "Too low. Guess:".
    fn telling_prompts(&self) -> BTreeSet<String> {
        let mut telling = BTreeSet::new();
        for shapes in self.after.values() {
            let mut rivals: BTreeMap<(&[String], &Shape), Vec<&String>> = BTreeMap::new();
            for (prompt, before) in shapes.iter().filter_map(Shape::split_at_prompt) {
                for next in self.after.get(prompt).into_iter().flatten() {
                    rivals.entry((before, next)).or_default().push(prompt);
                }
            }
            telling.extend(
                rivals.into_values().filter(|prompts| prompts.len() > 1).flatten().cloned(),
            );
        }
        telling
    }

    /// A greeting, or a heading over results. Where it is all that is due, it is the result.
    fn find_dispensable(&self, varies: &impl Fn(&str) -> bool) -> BTreeSet<(String, String)> {
        let mut dispensable = BTreeSet::new();
        for (asked, shapes) in &self.after {
            let is_fixed = |message: &String| {
                !varies(message) && shapes.iter().all(|shape| shape.messages.contains(message))
            };
            let has_more = |shape: &Shape| {
                asked.is_empty() && shape.waits || !shape.messages.iter().all(is_fixed)
            };
            if let Some(first) = shapes.first().filter(|_| shapes.iter().all(has_more)) {
                let fixed = first.messages.iter().filter(|message| is_fixed(message));
                dispensable.extend(fixed.map(|message| (asked.clone(), message.clone())));
            }
        }
        dispensable
    }

    /// Whether `message` is a prompt that may come in other words.
    pub fn is_rewordable(&self, message: &str) -> bool {
        self.rewordable.contains(message)
    }

    /// Whether `message` tells nothing after the prompt `asked`.
    pub fn is_dispensable(&self, asked: &str, message: &str) -> bool {
        self.dispensable.contains(&(asked.to_owned(), message.to_owned()))
    }

    /// Whether `shape`, which has only messages that tell something, is right for some answer.
    pub fn is_possible(&self, asked: &str, shape: &Shape) -> bool {
        let tells = |message: &&String| {
            !self.is_rewordable(message) && !self.is_dispensable(asked, message)
        };
        self.after.get(asked).into_iter().flatten().any(|known| {
            known.waits == shape.waits && known.messages.iter().filter(tells).eq(&shape.messages)
        })
    }
}

/// The last line before an input may also be only the result of the input before it.
fn is_question(exchange: &Exchange, plan: &Plan) -> bool {
    let Some(line) = exchange.lines.last().filter(|_| exchange.waits) else { return false };
    let mut declared = plan.questions.iter();
    exchange.prompts_on_its_line
        || line.trim_end().ends_with(['?', ':', '>'])
        || declared.any(|prompt| !prompt.text.is_empty() && line.contains(&prompt.text))
}

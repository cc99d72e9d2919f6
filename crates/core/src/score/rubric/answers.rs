//! Sorts the answers that get one reaction into the classes that a program may treat differently.

use crate::prelude::*;
use alloc::collections::{BTreeMap, BTreeSet};

/// Numbers that lie in more stretches than this follow some other rule than their size.
const MOST_STRETCHES: usize = 3;

/// Answers that a program is likely to get all right or all wrong.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AnswerClass {
    /// The start of a run, before any answer.
    Nothing,
    /// Numbers with so many of those that get other reactions below them.
    Stretch(usize),
    /// Numbers that get another reaction in another situation.
    Situational,
    /// The most usual word.
    Word(String),
    /// That word in other letters: capital for small, or the other way.
    OtherCase(String),
    OtherText,
}

/// The answers that get one reaction to one prompt.
pub struct Answers {
    /// The numbers that get other reactions to the prompt, in order.
    others: Vec<f64>,
    is_scattered: bool,
    usual_word: Option<String>,
}

fn number(answer: &str) -> Option<f64> {
    answer.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

impl Answers {
    /// `own` has an answer as often as the suite gives it. `others` get other reactions.
    pub fn new<'a>(own: &[&str], others: impl Iterator<Item = &'a str>) -> Self {
        let mut others: Vec<f64> = others.filter_map(number).collect();
        others.sort_by(f64::total_cmp);
        others.dedup();
        let mut words: BTreeMap<&str, usize> = BTreeMap::new();
        for word in own.iter().filter(|answer| number(answer).is_none()) {
            *words.entry(word).or_default() += 1;
        }
        let usual_word =
            words.into_iter().max_by_key(|&(_, count)| count).map(|(word, _)| word.to_owned());
        let mut answers = Self { others, is_scattered: false, usual_word };
        let classes: BTreeSet<AnswerClass> =
            own.iter().map(|answer| answers.class(answer)).collect();
        let stretches = classes.iter().filter(|class| matches!(class, AnswerClass::Stretch(_)));
        answers.is_scattered = stretches.count() > MOST_STRETCHES;
        answers
    }

    /// The class of one of its own answers.
    pub fn class(&self, answer: &str) -> AnswerClass {
        match (number(answer), &self.usual_word) {
            (Some(_), _) if self.is_scattered => AnswerClass::Stretch(0),
            (Some(number), _) => {
                match self.others.binary_search_by(|other| other.total_cmp(&number)) {
                    Ok(_) => AnswerClass::Situational,
                    Err(below) => AnswerClass::Stretch(below),
                }
            }
            (None, Some(word)) if word == answer => AnswerClass::Word(word.clone()),
            (None, Some(word)) if word.to_lowercase() == answer.to_lowercase() => {
                AnswerClass::OtherCase(word.clone())
            }
            (None, _) => AnswerClass::OtherText,
        }
    }

    /// A class for people, from the answers that the suite has of it.
    pub fn describe(class: &AnswerClass, answers: &[&str]) -> String {
        let numbers = || answers.iter().filter_map(|answer| number(answer));
        let range = match (numbers().reduce(f64::min), numbers().reduce(f64::max)) {
            (Some(low), Some(high)) if low < high => format!("{low} to {high}"),
            (low, _) => low.unwrap_or_default().to_string(),
        };
        match class {
            AnswerClass::Nothing => "at the start".to_owned(),
            AnswerClass::Stretch(_) | AnswerClass::Situational => range,
            AnswerClass::Word(word) => format!("\"{word}\""),
            AnswerClass::OtherCase(word) => format!("\"{word}\" in another letter case"),
            AnswerClass::OtherText => "other text".to_owned(),
        }
    }

    /// A name for the class that stays when the suite gains more answers of it.
    pub fn label(&self, class: &AnswerClass) -> String {
        match class {
            AnswerClass::Stretch(0) => "low".to_owned(),
            AnswerClass::Stretch(below) if *below == self.others.len() => "high".to_owned(),
            AnswerClass::Stretch(below) => format!("above {}", self.others[below - 1]),
            other => format!("{other:?}"),
        }
    }
}

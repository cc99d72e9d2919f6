//! One table of `[generate]`, checked and spelled out.

use std::collections::BTreeSet;

use super::field::{Field, FieldPart, SKIPPABLE};
use super::form::{AnswerForm, ListEnd};
use super::range::number;
use super::traps::{self, DIGITS, SHOWN, Trap};
use crate::assignment::generate::{Answer, Prompt};
use crate::random::Random;
use crate::text::suggest;

/// Stands between the arguments of a command line, where they are one answer.
pub const ARGUMENT_BREAK: &str = "\u{1f}";
const LONGEST_RANGE: i64 = 1000;
/// How many of the answers that only sample a wide choice are tried in every situation.
const EVERYWHERE: usize = 4;

/// Where an answer goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    Input,
    CommandLine,
}

/// The answers and traps of one table, and the groups that they count for.
pub struct AnswerTable {
    pub form: AnswerForm,
    pub group: String,
    pub trap_group: String,
    /// The legal answers to try in every situation.
    pub answers: Vec<String>,
    /// Further legal answers, to try once each.
    pub samples: Vec<String>,
    /// The author's own traps.
    pub listed_traps: Vec<String>,
    pub made_traps: Vec<String>,
    skipped: Vec<String>,
    /// The table has `answers`, from which traps are made, and no `fields` or `until`.
    is_plain: bool,
}

/// Every value of a list in which nothing is left to choose.
fn spell_out(parts: &[FieldPart]) -> Result<Vec<String>, String> {
    let mut spelled = Vec::new();
    for part in parts {
        let FieldPart::Numbers(range) = *part else {
            spelled.extend(part.notable());
            continue;
        };
        let ends = [range.low, range.high].map(|end| range.spell(end));
        if range.count() > LONGEST_RANGE || !ends.iter().all(|end| traps::fits_32_bits(end)) {
            return Err(format!(
                "{} must hold 1 to {LONGEST_RANGE} numbers within 32 bits. List a few values of a wide range, with its edges, or put it in `fields`",
                ends.join("..")
            ));
        }
        spelled.extend((0..range.count()).map(|at| range.spell(range.low + at * range.step())));
    }
    Ok(spelled)
}

/// The values of `traps` or `skip`.
pub fn listed(answers: &[Answer]) -> Result<Vec<String>, String> {
    spell_out(&answers.iter().map(FieldPart::parse).collect::<Result<Vec<_>, _>>()?)
}

fn form(
    prompt: &Prompt,
    skipped: &[String],
    destination: Destination,
) -> Result<AnswerForm, String> {
    let sentinel = prompt.until.as_ref().map(Answer::to_string);
    let is_plain = prompt.fields.is_empty() && sentinel.is_none();
    let mut left_out = skipped.to_vec();
    left_out.extend(sentinel.clone());
    // Beside plain answers, `skip` is about the traps: a number that is listed stays.
    left_out.retain(|skip| !is_plain || ["empty", "non-ascii", "spaces"].contains(&skip.as_str()));
    let fields = match (&prompt.answers[..], &prompt.fields[..]) {
        ([], []) => return Err("`answers` or `fields` is needed".to_owned()),
        (answers, []) => vec![Field::new(answers, &left_out)?],
        ([], fields) => {
            let fields = fields.iter().map(|field| Field::new(field.answers(), &left_out));
            fields.collect::<Result<_, _>>()?
        }
        _ => {
            return Err(
                "give `answers` or `fields`, not both. Two tables may share a `text`".to_owned()
            );
        }
    };
    let usual = if destination == Destination::Input { " " } else { ARGUMENT_BREAK };
    let separator = prompt.separator.as_deref().unwrap_or(usual).to_owned();
    let list = sentinel.map(|sentinel| ListEnd {
        separator: match &prompt.separator {
            _ if destination == Destination::CommandLine => ARGUMENT_BREAK.to_owned(),
            Some(separator) if fields.len() == 1 => separator.clone(),
            _ => "\n".to_owned(),
        },
        sentinel,
        may_be_empty: !skipped.iter().any(|skip| skip == "empty"),
    });
    Ok(AnswerForm { fields, separator, list })
}

/// The traps that `skip` leaves. It may name nothing that could not have come.
fn unskipped(made: &[Trap], skipped: &[String]) -> Result<Vec<String>, String> {
    let kinds: BTreeSet<&str> =
        made.iter().map(|trap| trap.kind).chain(SKIPPABLE).chain([SHOWN, DIGITS]).collect();
    for skip in skipped {
        let is_value = number(skip).is_some() || made.iter().any(|trap| trap.text == *skip);
        if !is_value && !kinds.contains(skip.as_str()) {
            return Err(format!("there is no trap `{skip}` to skip. {}", suggest(skip, kinds)));
        }
    }
    let is_skipped = |trap: &Trap| {
        let names_it = |skip: &String| {
            *skip == trap.kind
                || *skip == trap.text
                || number(skip).is_some_and(|value| number(&trap.text) == Some(value))
        };
        skipped.iter().any(names_it)
    };
    let ruled_out: Vec<&String> =
        made.iter().filter(|trap| is_skipped(trap)).map(|trap| &trap.text).collect();
    Ok(made
        .iter()
        .map(|trap| &trap.text)
        .filter(|text| !ruled_out.contains(text))
        .cloned()
        .collect())
}

/// A command line as one answer.
pub fn command_line(line: &str) -> Result<String, String> {
    let words = shlex::split(line).ok_or(format!("the quotes in {line:?} do not match"))?;
    Ok(words.join(ARGUMENT_BREAK))
}

impl AnswerTable {
    /// An error says what is wrong with the table.
    pub fn new(prompt: &Prompt, destination: Destination) -> Result<Self, String> {
        let skipped = listed(&prompt.skip)?;
        let form = form(prompt, &skipped, destination)?;
        let is_plain = prompt.fields.is_empty() && form.list.is_none();
        let is_finite = |part: &FieldPart| match part {
            FieldPart::Numbers(range) => range.places == 0,
            FieldPart::Keyword(_) => true,
            FieldPart::AnyWord | FieldPart::AnyText => false,
        };
        let mut answers = Vec::new();
        let mut samples = Vec::new();
        let parts = &form.fields[0].parts;
        if is_plain {
            answers = spell_out(
                &parts.iter().filter(|part| is_finite(part)).cloned().collect::<Vec<_>>(),
            )?;
        }
        if !is_plain || !parts.iter().all(is_finite) {
            samples = form.answers(&mut Random::seeded(3));
            samples.retain(|sample| !answers.contains(sample));
            answers.extend(samples.drain(..samples.len().min(EVERYWHERE)));
        }
        let made = if is_plain { traps::of(&form.fields[0]) } else { Vec::new() };
        let mut listed_traps = listed(&prompt.traps)?;
        if destination == Destination::CommandLine {
            for trap in &mut listed_traps {
                *trap = command_line(trap)?;
            }
        }
        Ok(Self {
            group: prompt.group.clone(),
            trap_group: prompt.trap_group.as_ref().unwrap_or(&prompt.group).clone(),
            answers,
            samples,
            listed_traps,
            made_traps: unskipped(&made, &skipped)?,
            skipped,
            is_plain,
            form,
        })
    }

    /// Whether the text is a number within one of the ranges of an entry that takes one value.
    pub fn is_in_range(&self, text: &str) -> bool {
        let holds = |value| self.form.fields[0].ranges().any(|range| range.holds(value));
        self.form.fields.len() == 1 && self.form.list.is_none() && number(text).is_some_and(holds)
    }

    /// A number that the program has shown and the next one above, where `skip` allows them.
    pub fn shown_traps(&self, shown: i64) -> Vec<String> {
        let Some(span) = traps::span(&self.form.fields[0]) else { return Vec::new() };
        let mut texts = Vec::new();
        for value in [shown, shown + span.step()] {
            let text = span.spell(value);
            let rules_out = |skip: &String| match skip.as_str() {
                SHOWN => true,
                "above" => value > span.high,
                "below" => value < span.low,
                "zero" => value == 0,
                "negative" => value < 0,
                _ => number(skip) == Some(value),
            };
            let can_be_typed = value % span.step() == 0 && traps::fits_32_bits(&text);
            if can_be_typed
                && (self.is_plain || self.is_in_range(&text))
                && !self.skipped.iter().any(rules_out)
            {
                texts.push(text);
            }
        }
        texts
    }
}

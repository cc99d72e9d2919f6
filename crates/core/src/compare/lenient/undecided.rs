//! Where a prompt is the student's own, a step may not show which question was asked. The other
//! cases can: they show what the student's words mean, and which answers are handled right.

use alloc::borrow::Cow;
use alloc::collections::{BTreeMap, BTreeSet};

use crate::compare::messages::Messages;
use crate::compare::steps::Exchange;
use crate::prelude::*;
use crate::result::outcome::{Cause, Difference, Failure, Judged, Outcome, Turn};
use crate::result::steps::{Departure, DepartureKind, OwnPrompt};
use crate::text::template;

/// A prompt's template, and what was answered to it.
type Answered<'a> = (&'a str, Option<&'a str>);

fn answered(exchange: &Exchange) -> Answered<'_> {
    (&exchange.asked, exchange.answer.as_deref())
}

fn own_prompts(outcome: &Outcome) -> &[OwnPrompt] {
    outcome.steps.as_ref().map_or(&[], |steps| &steps.own_prompts)
}

/// What all the cases together show of a program's own prompts.
struct Learnt<'a> {
    /// For each prompt that was due, the template of the student's words where it is first due.
    words: BTreeMap<String, String>,
    /// The answers after which a later step showed that the right question had been asked.
    confirmed: BTreeSet<Answered<'a>>,
}

impl<'a> Learnt<'a> {
    fn of(judged: &[Judged], messages: &'a Messages) -> Self {
        let mut seen: BTreeMap<(String, usize, String), usize> = BTreeMap::new();
        let mut confirmed = BTreeSet::new();
        for one in judged {
            for prompt in own_prompts(one.outcome) {
                *seen
                    .entry((template(&prompt.due), prompt.step, template(&prompt.text)))
                    .or_default() += 1;
                if prompt.is_confirmed {
                    confirmed.extend(messages.exchanges(one.index).get(prompt.step).map(answered));
                }
            }
        }
        let mut seen = Vec::from_iter(seen);
        seen.sort_by_key(|((_, step, _), count)| (*step, core::cmp::Reverse(*count)));
        let mut words = BTreeMap::new();
        for ((due, _, text), _) in seen {
            words.entry(due).or_insert(text);
        }
        Self { words, confirmed }
    }

    /// Whether `prompt`'s words are those of another prompt, and whether they are its own.
    fn meanings(&self, prompt: &OwnPrompt) -> (bool, bool) {
        let (due, text) = (template(&prompt.due), template(&prompt.text));
        let mut meant = self.words.iter().filter(|(_, words)| **words == text);
        (meant.any(|(other, _)| *other != due), self.words.get(&due) == Some(&text))
    }

    fn is_plainly_right(&self, prompt: &OwnPrompt) -> bool {
        self.meanings(prompt) == (false, true) && !prompt.text.is_empty()
    }

    fn is_plainly_wrong(&self, prompt: &OwnPrompt) -> bool {
        self.meanings(prompt) == (true, false) && !prompt.text.is_empty()
    }
}

/// The outcomes, with each fault at the step where it was made.
pub fn settle<'a>(judged: &[Judged<'a>], messages: &Messages) -> Vec<Cow<'a, Outcome>> {
    let learnt = Learnt::of(judged, messages);
    let mut outcomes: Vec<Cow<Outcome>> =
        judged.iter().map(|one| Cow::Borrowed(one.outcome)).collect();
    let mut blamed = BTreeSet::new();
    for (one, outcome) in judged.iter().zip(&mut outcomes) {
        let exchanges = messages.exchanges(one.index);
        let mut open = own_prompts(one.outcome).iter().filter(|prompt| {
            !prompt.is_confirmed && !learnt.confirmed.contains(&answered(&exchanges[prompt.step]))
        });
        if let Some(prompt) = open.clone().find(|prompt| learnt.is_plainly_wrong(prompt)) {
            fail_at(prompt, exchanges, outcome.to_mut());
        } else if let Some(prompt) = open.find(|prompt| !learnt.is_plainly_right(prompt))
            && let Some(failure) = fatal_failure(one.outcome)
        {
            let outcome = outcome.to_mut();
            end_before(prompt.step, outcome);
            blame(prompt.step, failure, outcome);
            blamed.insert(answered(&exchanges[prompt.step]));
        }
    }
    // A case that stops before the same fault could show has shown nothing either.
    for (one, outcome) in
        judged.iter().zip(&mut outcomes).filter(|(one, _)| one.outcome.failure.is_none())
    {
        let exchanges = messages.exchanges(one.index);
        let is_blamed = |prompt: &&OwnPrompt| blamed.contains(&answered(&exchanges[prompt.step]));
        if let Some(prompt) =
            own_prompts(one.outcome).iter().find(is_blamed).filter(|_| outcome.failure.is_none())
        {
            end_before(prompt.step, outcome.to_mut());
        }
    }
    outcomes
}

/// The index of the failure that ended the case.
fn fatal_failure(outcome: &Outcome) -> Option<usize> {
    let steps = outcome.steps.as_ref()?;
    steps.departures.last().filter(|last| last.step >= steps.reached).map(|last| last.failure)
}

/// Forgets the slips and the evidence from `step` on.
fn end_before(step: usize, outcome: &mut Outcome) {
    outcome.slips.retain(|slip| slip.step < step);
    let steps = outcome.steps.get_or_insert_default();
    steps.reached = step;
    steps.departures.retain(|departure| departure.step < step);
}

fn blame(step: usize, failure: usize, outcome: &mut Outcome) {
    let departure = Departure { step, kind: DepartureKind::Reaction, failure };
    outcome.steps.get_or_insert_default().departures.push(departure);
}

/// The program asked another question than was due, in its own words for that one.
fn fail_at(prompt: &OwnPrompt, exchanges: &[Exchange], outcome: &mut Outcome) {
    let mut before = Vec::new();
    for (step, pair) in exchanges[..=prompt.step].windows(2).enumerate() {
        let own = own_prompts(outcome).iter().find(|own| own.step == step).map(|own| &own.text);
        let output = own.or(pair[0].lines.last()).map_or(String::new(), |line| format!("{line}\n"));
        before.push(Turn { output, input: pair[1].answer.clone() });
    }
    before.push(Turn::default());
    end_before(prompt.step, outcome);
    let departures = outcome.steps.iter().flat_map(|steps| &steps.departures);
    outcome.keep_failures(departures.map(|departure| departure.failure + 1).max().unwrap_or(0));
    let difference = Some(Difference { expected: prompt.due.clone(), actual: prompt.text.clone() });
    let failure =
        outcome.add_failure(Failure { before, difference, ..Failure::new(Cause::WrongText) });
    blame(prompt.step, failure, outcome);
}

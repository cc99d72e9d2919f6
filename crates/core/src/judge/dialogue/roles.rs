//! Works out what each message is for: a prompt, a verdict, a carrier of values, or only wording.

use alloc::collections::{BTreeMap, BTreeSet};

use super::answers::allowed_range;
use super::suite::{DueLine, DueStep, Slot, SlotRole, Suite, Wants};
use super::values::{decimals, is_copy_of};
use crate::judge::messages::tokens::{DecimalMark, TokenClass, tokens};
use crate::plan::Plan;
use crate::prelude::*;

/// A value is looked for among so many of the latest answers.
const ECHO_DEPTH: usize = 6;
/// The values of a longer row are one list.
const MOST_SLOTS: usize = 6;

/// One line of a message, with the answers before it, the latest first.
type Sighting<'a> = (&'a DueLine, Vec<&'a str>);

impl Suite {
    /// The dialogues of `plan`, with the role of each message and the situation of each step.
    pub fn with_roles(plan: &Plan) -> Self {
        let mut suite = Self::of(plan);
        suite.find_slots();
        suite.find_prompts(plan);
        suite.find_news();
        suite.find_rivals();
        suite.find_forms();
        let range = |&prompt: &Wants| Some((prompt, allowed_range(&suite, prompt)?));
        suite.ranges = suite.successors.keys().filter_map(range).collect();
        suite.number_situations();
        suite
    }

    fn find_slots(&mut self) {
        let mut sightings: Vec<Vec<Sighting>> = vec![Vec::new(); self.messages.len()];
        for steps in &self.cases {
            let mut answers: Vec<&str> = Vec::new();
            for step in steps {
                answers.extend(step.answers.iter().map(String::as_str));
                for line in &step.lines {
                    let latest = answers.iter().rev().take(ECHO_DEPTH).copied().collect();
                    sightings[line.message].push((line, latest));
                }
            }
        }
        for (message, seen) in self.messages.iter_mut().zip(&sightings) {
            message.count = seen.len();
            let counts = || seen.iter().map(|(line, _)| line.reading.values.len());
            let least = counts().min().unwrap_or(0).min(MOST_SLOTS);
            message.has_list = counts().any(|count| count > least);
            let unknown = Slot { role: SlotRole::Computed, decimals: 0 };
            message.slots = vec![unknown; least + usize::from(message.has_list)];
            let written = tokens(&message.template, DecimalMark::Point);
            for slot in 0..message.slots.len() {
                let of =
                    |line: &DueLine| message.values_at(&line.reading.values, slot, slot).to_vec();
                let texts =
                    |line: &DueLine| Vec::from_iter(of(line).into_iter().map(|value| value.text));
                let first = texts(seen[0].0);
                let is_constant = seen.iter().all(|(line, _)| texts(line) == first);
                let is_written = |text: &String| {
                    written.iter().any(|own| {
                        own.class == TokenClass::Number && own.text.replace(',', "") == *text
                    })
                };
                let copies = |back: usize| {
                    seen.iter().all(|(line, answers)| {
                        answers.get(back).is_some_and(|answer| {
                            of(line).iter().all(|value| is_copy_of(value, answer))
                        })
                    })
                };
                let role = if is_constant && first.iter().all(is_written) {
                    SlotRole::Wording
                } else if is_constant && seen.len() > 1 {
                    SlotRole::Constant
                } else if (0..ECHO_DEPTH).any(copies) {
                    SlotRole::Echo
                } else {
                    SlotRole::Computed
                };
                let shown =
                    seen.iter().flat_map(|(line, _)| of(line)).map(|value| decimals(&value));
                message.slots[slot] = Slot { role, decimals: shown.max().unwrap_or(0) };
            }
        }
    }

    /// A line that comes before a read may also be only the result of the answer before it.
    fn find_prompts(&mut self, plan: &Plan) {
        let mut is_always_last = vec![true; self.messages.len()];
        let mut is_question = vec![false; self.messages.len()];
        for step in self.steps() {
            let inner = step.lines.len().saturating_sub(usize::from(step.next != Wants::End));
            step.lines[..inner].iter().for_each(|line| is_always_last[line.message] = false);
            if let Some(last) = step.lines.last().filter(|_| step.ends_in_question(plan)) {
                is_question[last.message] = true;
            }
        }
        for (index, message) in self.messages.iter_mut().enumerate() {
            message.is_prompt =
                is_always_last[index] && (is_question[index] || !message.has_values());
        }
        self.link_steps();
        let is_result = |index: usize| {
            !is_question[index] && self.are_rivals(Wants::Answer(index), Wants::Input)
        };
        let results: Vec<usize> =
            (0..self.messages.len()).filter(|&index| is_result(index)).collect();
        for index in results {
            self.messages[index].is_prompt = false;
        }
        self.link_steps();
    }

    fn link_steps(&mut self) {
        self.successors.clear();
        for steps in &mut self.cases {
            let mut before = Wants::Start;
            for step in steps {
                let prompt = step
                    .lines
                    .last()
                    .map(|line| line.message)
                    .filter(|&last| self.messages[last].is_prompt);
                if step.next != Wants::End {
                    step.next = prompt.map_or(Wants::Input, Wants::Answer);
                }
                step.before = core::mem::replace(&mut before, step.next);
                *self.successors.entry(step.before).or_default().entry(step.next).or_default() += 1;
            }
        }
    }

    /// "Too high. Guess:" is a result as well as a prompt: nothing after it shows that it was not
    /// "Too low. Guess:".
    fn is_telling(&self, prompt: usize) -> bool {
        let own = Wants::Answer(prompt);
        let leads_to = |from: Wants, to: Wants| {
            self.successors.get(&from).is_some_and(|all| all.contains_key(&to))
        };
        let mut next = self.successors.get(&own).into_iter().flat_map(BTreeMap::keys);
        next.any(|&other| {
            let takes_turns = other != own && leads_to(other, own);
            takes_turns
                && leads_to(own, own)
                && leads_to(other, other)
                && self.successors[&own].keys().eq(self.successors[&other].keys())
        })
    }

    fn find_news(&mut self) {
        let mut counts: BTreeMap<(usize, Wants), (BTreeSet<usize>, usize)> = BTreeMap::new();
        let mut due: Vec<Vec<usize>> = vec![Vec::new(); self.messages.len()];
        let mut ends = Vec::new();
        for (number, step) in self.steps().enumerate() {
            for (message, count) in counted(step) {
                let (seen, steps) = counts.entry((message, step.before)).or_default();
                seen.insert(count);
                *steps += 1;
                due[message].push(number);
            }
            ends.extend((step.next == Wants::End).then_some(number));
        }
        let mut varies = vec![false; self.messages.len()];
        for ((message, before), (seen, steps)) in counts {
            varies[message] |= seen.len() > 1 || steps < self.successors[&before].values().sum();
        }
        // A message that always comes with a prompt, the end or another message tells nothing new.
        let prompts = (0..self.messages.len()).filter(|&index| self.messages[index].is_prompt);
        let mut told: HashSet<&[usize]> =
            prompts.map(|index| &due[index][..]).chain([&ends[..]]).collect();
        let mut order: Vec<usize> = (0..self.messages.len()).collect();
        order.sort_by_key(|&index| {
            (!self.messages[index].has_values(), self.messages[index].key.clone())
        });
        for index in order {
            let is_first = told.insert(&due[index]);
            let is_verdict = match self.messages[index].is_prompt {
                true => self.is_telling(index),
                false => {
                    varies[index] && (is_first || self.messages[index].count > due[index].len())
                }
            };
            let message = &mut self.messages[index];
            message.is_verdict = is_verdict;
            message.is_news = is_verdict || message.has_values() && !message.is_prompt;
        }
        // An exercise whose output never changes, such as a fixed poem, has all its lines for its answer.
        if !self.messages.iter().any(|message| message.is_news) {
            self.messages.iter_mut().for_each(|message| message.is_news = !message.is_prompt);
        }
    }

    fn find_rivals(&mut self) {
        let mut verdicts: BTreeMap<(Wants, Wants), BTreeSet<usize>> = BTreeMap::new();
        for (step, line) in self.lines() {
            let message = &self.messages[line.message];
            if message.is_verdict && !message.computes() {
                let next = if message.is_prompt { Wants::Input } else { step.next };
                verdicts.entry((step.before, next)).or_default().insert(line.message);
            }
        }
        for index in verdicts.into_values().filter(|all| all.len() > 1).flatten() {
            self.messages[index].has_rival = true;
        }
    }

    /// Questions that follow each other whatever is answered may be asked in any order.
    fn find_forms(&mut self) {
        let mut links = BTreeMap::new();
        for (before, all) in &self.successors {
            if let (Wants::Answer(first), [Wants::Answer(second)]) =
                (*before, &Vec::from_iter(all.keys().copied())[..])
            {
                let is_plain = |step: &DueStep| {
                    (step.before == *before) == (step.next == Wants::Answer(*second))
                        && (step.before != *before || step.lines.len() == 1)
                };
                links.extend(self.steps().all(is_plain).then_some((first, *second)));
            }
        }
        for &first in links.keys().filter(|first| !links.values().any(|second| second == *first)) {
            for prompt in core::iter::successors(Some(first), |prompt| links.get(prompt).copied())
                .take(links.len() + 1)
            {
                self.messages[prompt].form = Some(first);
            }
        }
    }

    fn number_situations(&mut self) {
        let mut numbers = HashMap::new();
        for steps in &mut self.cases {
            let mut answers = Vec::new();
            for step in steps {
                answers.extend(step.answers.iter().cloned());
                let count = numbers.len();
                step.situation = *numbers
                    .entry((step.before, answers.clone(), step.text.clone(), step.next))
                    .or_insert(count);
                if step.lines.iter().any(|line| self.messages[line.message].is_news) {
                    answers.clear();
                }
            }
        }
    }
}

/// How many lines of each message `step` has.
pub fn counted(step: &DueStep) -> BTreeMap<usize, usize> {
    let mut counts = BTreeMap::new();
    for line in &step.lines {
        *counts.entry(line.message).or_default() += 1;
    }
    counts
}

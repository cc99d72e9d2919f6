//! Learns, once over all the cases, which message each of a program's own texts stands for, and
//! where it has the message's values.

use alloc::collections::{BTreeMap, BTreeSet};

use super::heard::{Heard, HeardLine};
use super::suite::{DueLine, DueStep, Message, SlotRole, Suite, Wants};
use super::values::{Sameness, decimals};
use crate::judge::messages::reader::{PICTURE, PrintedValue};
use crate::judge::messages::tokens::{TokenClass, folded, likeness};
use crate::plan::{Compare, Plan};
use crate::prelude::*;

/// A text that is this much like a message is that message with a typo, and can stand for no other.
const NEAR: f64 = 0.8;
/// A verdict that is less like its message than this could as well mean the opposite.
const FAR: f64 = 0.45;
/// A text must come in this share of the places where a second message is due, to stand for that too.
const NEARLY_ALWAYS: f64 = 0.8;
/// So many of a step's unknown texts and missing messages are held against each other.
const MOST_OFFERS: usize = 24;
/// So many pairs of lines are enough to tell where a text has its values.
const MOST_PAIRS: usize = 400;
const LAST_POSITION: usize = 8;

/// What a program's texts mean, by their keys.
#[derive(Default)]
pub struct Phrasing(HashMap<String, Vec<Meaning>>);

/// One message that a text stands for.
#[derive(Clone)]
pub struct Meaning {
    /// The index of the message.
    pub message: usize,
    /// For each slot of the message, where the text has its value.
    pub sources: Vec<ValueSource>,
    /// The text has the message's words, or nearly.
    pub is_near: bool,
    /// The text gives a verdict in words so different that nothing shows it to be the right one.
    pub is_unchecked: bool,
}

/// Where a program's text has one value of a message.
#[derive(Clone)]
pub enum ValueSource {
    /// At this position among its values, with `decimals` if it shows another number of them than the reference.
    At { position: usize, decimals: Option<usize> },
    /// In its words, which always tell this value.
    Told(Vec<PrintedValue>),
    /// Nowhere, and that loses no information.
    Spared,
}

/// The lines of one step that have no partner of the same key.
struct Leftover<'a> {
    due: &'a DueStep,
    missing: BTreeMap<usize, Vec<&'a DueLine>>,
    /// Every line, by its key.
    printed: BTreeMap<&'a str, Vec<&'a HeardLine>>,
    last: Option<&'a str>,
}

type Pair<'a> = (&'a DueLine, &'a HeardLine);

struct Learner<'a> {
    suite: &'a Suite,
    compare: &'a Compare,
    steps: Vec<Leftover<'a>>,
    /// For each key, the steps that have it.
    places: BTreeMap<&'a str, Vec<usize>>,
    /// For each message, in how many of the steps that were reached it is due.
    wanted: Vec<usize>,
    phrasing: Phrasing,
}

impl Phrasing {
    /// What the texts of the `heard` runs mean. The other cases came to the letter.
    pub fn learn(plan: &Plan, suite: &Suite, heard: &[Heard], flawless: &[usize]) -> Self {
        // A second look goes on past the prompts that the first has learnt.
        (0..2).fold(Self::default(), |known, _| {
            Learner::new(plan, suite, heard, flawless, &known).learn()
        })
    }

    /// The messages that a line with this key stands for.
    pub fn meanings(&self, key: &str) -> &[Meaning] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    /// The prompts that the last of `lines` which is one stands for.
    pub fn prompts_in(&self, suite: &Suite, lines: &[HeardLine]) -> Vec<usize> {
        let prompts = |line: &HeardLine| -> Vec<usize> {
            let own = self.meanings(&line.reading.key).iter().map(|meaning| meaning.message);
            let mut all: Vec<usize> =
                own.chain(suite.by_key.get(&line.reading.key).copied()).collect();
            all.retain(|&message| suite.messages[message].is_prompt);
            all
        };
        lines.iter().rev().map(prompts).find(|all| !all.is_empty()).unwrap_or_default()
    }

    /// Whether a program that printed `lines` and then waited may be asking what `due` asks.
    pub fn asks_as_due(&self, suite: &Suite, due: &DueStep, lines: &[HeardLine]) -> bool {
        let asked = self.prompts_in(suite, lines);
        match due.next {
            Wants::Answer(prompt) => {
                let form = suite.messages[prompt].form;
                let is_right = |&own: &usize| {
                    own == prompt || form.is_some() && suite.messages[own].form == form
                };
                asked.is_empty() || asked.iter().any(is_right)
            }
            Wants::Input => asked.is_empty(),
            Wants::Start | Wants::End => false,
        }
    }
}

impl<'a> Learner<'a> {
    fn new(
        plan: &'a Plan,
        suite: &'a Suite,
        all: &'a [Heard],
        flawless: &[usize],
        known: &Phrasing,
    ) -> Self {
        let mut wanted = vec![0; suite.messages.len()];
        let mut want = |due: &DueStep| {
            super::roles::counted(due).into_keys().for_each(|message| wanted[message] += 1)
        };
        flawless.iter().flat_map(|&case| &suite.cases[case]).for_each(&mut want);
        let (mut steps, mut places) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for heard in all {
            for (step, due) in heard.steps.iter().zip(&suite.cases[heard.case]) {
                want(due);
                if step.is_as_due {
                    continue;
                }
                let leftover = Leftover::of(due, &step.lines);
                leftover
                    .printed
                    .keys()
                    .for_each(|&key| places.entry(key).or_default().push(steps.len()));
                steps.push(leftover);
                if !known.asks_as_due(suite, due, &step.lines) {
                    break;
                }
            }
        }
        let compare = &plan.cases[all.first().map_or(0, |heard| heard.case)].compare;
        Self { suite, compare, steps, places, wanted, phrasing: Phrasing::default() }
    }

    fn learn(mut self) -> Phrasing {
        for (index, message) in self.suite.messages.iter().enumerate() {
            let mut pairs = Vec::new();
            for step in self
                .places
                .get(message.key.as_str())
                .into_iter()
                .flatten()
                .map(|&at| &self.steps[at])
            {
                let due = step.due.lines.iter().filter(|line| line.message == index);
                pairs.extend(due.zip(step.printed[message.key.as_str()].iter().copied()));
            }
            let meaning = self.meaning(&message.key, index, &pairs).0;
            self.phrasing.0.insert(message.key.clone(), vec![meaning]);
        }
        for (key, message) in self.ranked_offers() {
            let (hits, pairs) = self.coincidences(key, message);
            let (meaning, agreement) = self.meaning(key, message, &pairs);
            if hits.is_empty() || !self.stands_for(key, &meaning, &hits, &pairs, agreement) {
                continue;
            }
            for at in hits {
                let count = self.steps[at].printed[key].len();
                let missing = self.steps[at].missing.entry(message).or_default();
                missing.drain(..count.min(missing.len()));
            }
            self.phrasing.0.entry(key.to_owned()).or_default().push(meaning);
        }
        self.phrasing
    }

    /// Each text with each message that is missing where it comes: those that coincide most, whose
    /// values agree most and whose words are most alike come first.
    fn ranked_offers(&self) -> Vec<(&'a str, usize)> {
        let mut offers = BTreeSet::new();
        let mut missed = vec![0usize; self.wanted.len()];
        for step in &self.steps {
            for &message in step.missing.keys().take(MOST_OFFERS) {
                missed[message] += 1;
                offers.extend(step.printed.keys().take(MOST_OFFERS).map(|&key| (key, message)));
            }
        }
        offers.retain(|&(key, message)| key != self.suite.messages[message].key);
        let merit = |(key, message): (&'a str, usize)| {
            let (hits, pairs) = self.coincidences(key, message);
            let overlap = hits.len() as f64
                * (1.0 / self.places[key].len() as f64 + 1.0 / missed[message] as f64);
            let is_own = !self.suite.by_key.contains_key(key);
            let merit = overlap
                + self.meaning(key, message, &pairs).1
                + resemblance(key, &self.suite.messages[message].key);
            ((is_own, merit), key, message)
        };
        let mut ranked: Vec<_> = offers.into_iter().map(merit).collect();
        ranked.sort_by(|(a, a_key, a_own), (b, b_key, b_own)| {
            let keys = |own: &usize| &self.suite.messages[*own].key;
            b.0.cmp(&a.0)
                .then(b.1.total_cmp(&a.1))
                .then((a_key, keys(a_own)).cmp(&(b_key, keys(b_own))))
        });
        ranked.into_iter().map(|(_, key, message)| (key, message)).collect()
    }

    /// The steps in which `key` comes and `message` is still missing, and the lines of both.
    fn coincidences(&self, key: &str, message: usize) -> (Vec<usize>, Vec<Pair<'a>>) {
        let (mut hits, mut pairs) = (Vec::new(), Vec::new());
        for &at in &self.places[key] {
            let step = &self.steps[at];
            let is_placed = !self.suite.messages[message].is_prompt
                || step.last == Some(key)
                || step.missing.len() == 1;
            if let Some(missing) =
                step.missing.get(&message).filter(|lines| is_placed && !lines.is_empty())
            {
                hits.push(at);
                pairs.extend(missing.iter().copied().zip(step.printed[key].iter().copied()));
            }
        }
        (hits, pairs)
    }

    /// Whether `key` has the very words of a verdict that is not due in the steps `hits`, and not
    /// those of the verdict `message`. It is then that other verdict, with its value spelt out.
    fn tells_other_verdict(&self, key: &str, message: &Message, hits: &[usize]) -> bool {
        let is_due = |index: usize| {
            let mut lines = hits.iter().flat_map(|&at| &self.steps[at].due.lines);
            lines.any(|line| line.message == index)
        };
        let mut others =
            self.suite.messages.iter().enumerate().filter(|(_, other)| {
                other.is_verdict && other.has_values() && other.key.contains(' ')
            });
        message.is_verdict
            && !has_words_of(key, message)
            && others.any(|(index, other)| has_words_of(key, other) && !is_due(index))
    }

    fn stands_for(
        &self,
        key: &str,
        meaning: &Meaning,
        hits: &[usize],
        pairs: &[Pair],
        agreement: f64,
    ) -> bool {
        let message = &self.suite.messages[meaning.message];
        if self.tells_other_verdict(key, message, hits) {
            return false;
        }
        let stands = hits.len() as f64 / self.places[key].len() as f64;
        let covers = hits.len() as f64 / self.wanted[meaning.message] as f64;
        let earlier = self.phrasing.meanings(key);
        let is_worded = key.contains(char::is_alphabetic);
        let is_own = !self.suite.by_key.contains_key(key) && earlier.iter().all(|one| !one.is_near);
        let is_computed = |(_, line): &Pair| {
            line.reading
                .values
                .iter()
                .any(|value| value.class == TokenClass::Word && !value.is_literal)
        };
        // Where the words are the news, it takes the program's own words to tell it.
        let needs_words =
            message.is_news && !message.computes() && message.key.contains(char::is_alphabetic);
        if needs_words && (!is_worded || !message.has_values() && pairs.iter().all(is_computed))
            || message.is_prompt && !is_worded
        {
            return false;
        }
        // Where the output never changes, its very words are the answer.
        if message.is_news
            && !message.is_verdict
            && !message.has_values()
            && resemblance(key, &message.key) < 0.6
        {
            return false;
        }
        let likest =
            self.suite.messages.iter().map(|other| likeness(key, &other.key)).fold(0.0, f64::max);
        if earlier.is_empty() && likest >= NEAR {
            return likeness(key, &message.key) >= likest - 0.05;
        }
        if message.is_prompt && !message.is_news && covers >= NEARLY_ALWAYS {
            let is_rival = |one: &Meaning| {
                self.suite.are_rivals(Wants::Answer(one.message), Wants::Answer(meaning.message))
            };
            let is_prompt = |one: &Meaning| self.suite.messages[one.message].is_prompt;
            if earlier.iter().all(is_prompt) && (is_own || !earlier.iter().any(is_rival)) {
                return true;
            }
        }
        if earlier.is_empty() {
            return stands >= 0.5 || message.computes() && agreement >= NEARLY_ALWAYS;
        }
        // One line may hold two messages, and one text may be the label of two values.
        let has_its_values =
            message.computes() && agreement > 0.5 && (stands > 0.5 || covers >= NEARLY_ALWAYS);
        let is_its_verdict = is_own
            && message.is_verdict
            && stands >= 0.9
            && earlier
                .iter()
                .map(|one| &self.suite.messages[one.message])
                .all(|other| other.computes() || !other.is_verdict);
        has_words_of(key, message) && stands > 0.5 || has_its_values || is_its_verdict
    }

    /// What `key` would mean as `message`, and the share of the values in `pairs` that then agree.
    fn meaning(&self, key: &str, index: usize, pairs: &[Pair]) -> (Meaning, f64) {
        let message = &self.suite.messages[index];
        let stride = pairs.len().div_ceil(MOST_PAIRS).max(1);
        let pairs = &Vec::from_iter(pairs.iter().copied().step_by(stride));
        let is_near = likeness(key, &message.key) >= NEAR;
        let is_far = resemblance(key, &message.key) < FAR;
        let mut meaning =
            Meaning { message: index, sources: Vec::new(), is_near, is_unchecked: false };
        let (mut next, mut agreements) = (0, Vec::new());
        for (slot, own) in message.slots.iter().enumerate() {
            let is_list = message.has_list && slot + 1 == message.slots.len();
            // Under the message's own words, values in another order are wrong values.
            let first = if is_near { next } else { 0 };
            let last = if is_near && is_list { next } else { LAST_POSITION.max(next) };
            let agreeing = |position: usize| {
                pairs.iter().filter(|pair| self.agrees(message, slot, position, pair)).count()
            };
            let best = (first..=last)
                .map(|at| (agreeing(at), core::cmp::Reverse(at.abs_diff(next)), at))
                .max();
            let (count, _, position) = best.unwrap_or_default();
            let is_absent = 2 * count <= pairs.len()
                && key != PICTURE
                && pairs.iter().all(|(due, line)| {
                    line.reading.values.len() + slot < next + due.reading.values.len()
                        && !due.reading.values.is_empty()
                });
            let may_be_spared = message.is_prompt
                || matches!(own.role, SlotRole::Echo | SlotRole::Constant) && key != message.key;
            let source = match own.role {
                SlotRole::Wording if is_absent => ValueSource::Spared,
                _ if is_absent && may_be_spared => ValueSource::Spared,
                _ => match self
                    .told(key, message, slot, pairs)
                    .filter(|_| is_absent && key != message.key)
                {
                    Some((values, is_guess)) => {
                        meaning.is_unchecked |= is_guess;
                        ValueSource::Told(values)
                    }
                    None => {
                        // A few that agree by chance do not move a value from its place.
                        let position = if 2 * count > pairs.len() { position } else { next };
                        next = position + 1;
                        let shown = pairs.iter().flat_map(|(_, line)| {
                            message.values_at(&line.reading.values, slot, position)
                        });
                        let shown =
                            shown.map(decimals).max().filter(|&shown| shown != own.decimals);
                        ValueSource::At {
                            position,
                            decimals: shown.map(|shown| shown.min(own.decimals)),
                        }
                    }
                },
            };
            if own.role != SlotRole::Wording {
                let is_shown = matches!(source, ValueSource::At { .. });
                agreements.push(if is_shown {
                    count as f64 / pairs.len().max(1) as f64
                } else {
                    0.5
                });
            }
            meaning.sources.push(source);
        }
        meaning.is_unchecked |= is_far && message.has_rival;
        let agreement = if agreements.is_empty() {
            0.5
        } else {
            agreements.iter().sum::<f64>() / agreements.len() as f64
        };
        (meaning, agreement)
    }

    fn agrees(&self, message: &Message, slot: usize, position: usize, (due, line): &Pair) -> bool {
        let wanted = message.values_at(&due.reading.values, slot, slot);
        let found = message.values_at(&line.reading.values, slot, position);
        let shown = wanted.iter().chain(found).map(decimals).min();
        Sameness { compare: self.compare, decimals: shown, has_layout: false }.holds(wanted, found)
    }

    /// The value that the words of `key` tell, as "It is Mon" tells Monday, and whether that is only a guess.
    fn told(
        &self,
        key: &str,
        message: &Message,
        slot: usize,
        pairs: &[Pair],
    ) -> Option<(Vec<PrintedValue>, bool)> {
        let mut counts: BTreeMap<Vec<&str>, (usize, &[PrintedValue])> = BTreeMap::new();
        for (due, _) in pairs {
            let values = message.values_at(&due.reading.values, slot, slot);
            counts
                .entry(values.iter().map(|value| value.text.as_str()).collect())
                .or_insert((0, values))
                .0 += 1;
        }
        let &(count, values) = counts.values().max_by_key(|(count, _)| *count)?;
        let [value @ PrintedValue { class: TokenClass::Word, .. }] = values else {
            return (count == pairs.len()
                && count > 1
                && count < self.wanted[self.suite.by_key[&message.key]])
                .then(|| (values.to_vec(), false));
        };
        let is_named = |text: &str| {
            let text = folded(text);
            let is_like = |word: &str| {
                word.len() >= 3 && text.starts_with(word) || likeness(word, &text) >= NEAR
            };
            key.split(' ')
                .filter(|word| !message.key.split(' ').any(|own| own == *word))
                .chain([key])
                .any(is_like)
                || key.contains(&text)
        };
        let named = self
            .suite
            .reader
            .vocabulary
            .iter()
            .filter(|word| word.len() > 1 && is_named(word))
            .min();
        match named {
            _ if is_named(&value.text) => Some((values.to_vec(), false)),
            Some(other) => {
                Some((vec![PrintedValue { text: other.clone(), ..value.clone() }], false))
            }
            None => (2 * count >= pairs.len() && count > 1).then(|| (values.to_vec(), true)),
        }
    }
}

impl<'a> Leftover<'a> {
    fn of(due: &'a DueStep, lines: &'a [HeardLine]) -> Self {
        let mut printed: BTreeMap<&str, Vec<&HeardLine>> = BTreeMap::new();
        lines.iter().for_each(|line| printed.entry(&line.reading.key).or_default().push(line));
        let mut unpaired: BTreeMap<&str, usize> =
            printed.iter().map(|(key, all)| (*key, all.len())).collect();
        let mut missing: BTreeMap<usize, Vec<&DueLine>> = BTreeMap::new();
        for line in &due.lines {
            match unpaired.get_mut(line.reading.key.as_str()) {
                Some(left) if *left > 0 => *left -= 1,
                _ => missing.entry(line.message).or_default().push(line),
            }
        }
        Self { due, missing, printed, last: lines.last().map(|line| line.reading.key.as_str()) }
    }
}

/// How much two keys have in common, by their letters or else by their longer words.
fn resemblance(one: &str, other: &str) -> f64 {
    let words = |key: &'_ str| {
        BTreeSet::from_iter(key.split(' ').filter(|word| word.len() > 3).map(str::to_owned))
    };
    let (own, theirs) = (words(one), words(other));
    let shared =
        own.intersection(&theirs).count() as f64 / own.len().min(theirs.len()).max(1) as f64;
    likeness(one, other).max(0.75 * shared)
}

/// Whether the text `key` has all the words of `message`, in a row.
fn has_words_of(key: &str, message: &Message) -> bool {
    !message.key.is_empty() && format!(" {key} ").contains(&format!(" {} ", message.key))
}

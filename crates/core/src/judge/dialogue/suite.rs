//! What is due in each step of each dialogue, as messages and values.

use alloc::borrow::Cow;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;

use crate::judge::messages::drawing::{Pens, bar_mark, has_layout};
use crate::judge::messages::reader::{
    PICTURE, PrintedValue, Reader, Reading, Readings, add_echoes, vocabulary_form,
};
use crate::judge::messages::templates::{self, SuiteLine};
use crate::judge::messages::tokens::{TokenClass, folded, folded_words};
use crate::plan::transcript::{Piece, Step, Transcript};
use crate::plan::{Mode, Plan, Script, StoredMessage};
use crate::prelude::*;
use crate::text::last_line;

/// Of the words that were typed in earlier steps, a program is taken to print back only the latest.
const KEPT_ECHOES: usize = 200;

/// The computed words of a message are a vocabulary if there are no more of them than this.
const LARGEST_VOCABULARY: usize = 24;

/// An assignment's dialogues, taken apart.
pub struct Suite {
    /// The exercise's messages, in the order in which the cases first have them.
    pub messages: Vec<Message>,
    /// For each case, its steps. A case that is no dialogue has none.
    pub cases: Vec<Vec<DueStep>>,
    /// The index of the message with each key.
    pub by_key: HashMap<String, usize>,
    /// What can come after each prompt, and in how many steps it does.
    pub successors: BTreeMap<Wants, BTreeMap<Wants, usize>>,
    /// Reads the expected lines. A program's own reader starts from it.
    pub reader: Reader,
    /// The spaces in the rows of pictures are a part of the answer.
    pub has_layout: bool,
    /// For each prompt that turns some numbers down, which answers it takes.
    pub ranges: BTreeMap<Wants, AllowedRange>,
}

/// The numbers that a prompt takes, and what becomes of other answers.
pub struct AllowedRange {
    /// The lowest number that the suite shows it to take.
    pub low: f64,
    /// The highest such number.
    pub high: f64,
    /// The suite shows that the lower limit is above zero, and no mere demand for a positive number.
    pub refuses_above_zero: bool,
    /// The prompt is asked again after some answer that is turned down.
    pub asks_again: bool,
    /// The messages that come only after an answer that is turned down.
    pub refusals: BTreeSet<usize>,
    /// What is wanted after the answers that are taken.
    pub next: BTreeSet<Wants>,
}

/// One thing that the reference prints, whatever the values in it.
#[derive(Default)]
pub struct Message {
    /// Its fixed words, folded.
    pub key: String,
    /// Its text, with `{}` for the values.
    pub template: String,
    /// How much the author says that it matters, beside 1.
    pub weight: f64,
    /// It always comes last before the program waits.
    pub is_prompt: bool,
    /// Whether it comes, or how often, depends on the input.
    pub is_verdict: bool,
    /// Another verdict can come in its place, with the same prompt after it.
    pub has_rival: bool,
    /// How many lines of it the suite has.
    pub count: usize,
    /// To leave it out is a fault. Any other message is only wording.
    pub is_news: bool,
    /// Its values. The last slot takes all the rest, if `has_list`.
    pub slots: Vec<Slot>,
    /// It has more values in some lines than in others.
    pub has_list: bool,
    /// The first prompt of the questions that are always asked in a row with this one.
    pub form: Option<usize>,
}

/// One place for a value in a message.
#[derive(Clone, Copy)]
pub struct Slot {
    /// Where the value comes from.
    pub role: SlotRole,
    /// The most decimals that the reference shows there.
    pub decimals: usize,
}

/// Where the value of a slot comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum SlotRole {
    /// It is a number in the message's fixed text.
    Wording,
    /// It is the same in every line of the suite.
    Constant,
    /// It is always a copy of an answer.
    Echo,
    /// The reference works it out.
    Computed,
}

/// What a program does at the end of a step. A step also comes after one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wants {
    /// Nothing yet: the program has not started.
    Start,
    /// It waits after the prompt with this index.
    Answer(usize),
    /// It waits, with no prompt.
    Input,
    /// It ends.
    End,
}

/// The output that is due before one answer, or after the last.
pub struct DueStep {
    /// The output as the case has it.
    pub pieces: Vec<Piece>,
    /// That output, with wildcards as they were written.
    pub text: String,
    /// Its lines, but for blank ones.
    pub lines: Vec<DueLine>,
    /// What was typed just before it. A pair whose prompts are not known has all its answers here.
    pub answers: Vec<String>,
    /// The words that had been typed by then.
    pub echoes: Arc<[String]>,
    /// What the answer was given to.
    pub before: Wants,
    /// What the program must do next.
    pub next: Wants,
    /// Steps with one number test the same thing: they have the same latest answers and output.
    pub situation: usize,
}

/// One expected line.
pub struct DueLine {
    /// The line, without its wildcards.
    pub text: String,
    /// The line as the case has it.
    pub pieces: Vec<Piece>,
    /// The index of its message.
    pub message: usize,
    /// Its key and its values.
    pub reading: Arc<Reading>,
}

impl Message {
    /// The values of a line of this message that are in `slot`, if that starts at `position`.
    pub fn values_at<'v>(
        &self,
        values: &'v [PrintedValue],
        slot: usize,
        position: usize,
    ) -> &'v [PrintedValue] {
        let rest = values.get(position..).unwrap_or_default();
        if self.has_list && slot + 1 == self.slots.len() {
            rest
        } else {
            &rest[..rest.len().min(1)]
        }
    }

    /// Whether it has a value that is no part of its wording.
    pub fn has_values(&self) -> bool {
        self.slots.iter().any(|slot| slot.role != SlotRole::Wording)
    }

    /// Whether it has a value that the reference works out.
    pub fn computes(&self) -> bool {
        self.slots.iter().any(|slot| slot.role == SlotRole::Computed)
    }
}

impl DueLine {
    /// Whether more than one text fits it.
    pub fn has_wildcard(&self) -> bool {
        self.pieces.iter().any(|piece| !matches!(piece, Piece::Text(_)))
    }
}

impl DueStep {
    /// Whether the program may print any lines somewhere in it.
    pub fn takes_any_lines(&self) -> bool {
        self.pieces.contains(&Piece::AnyLines)
    }

    /// Whether its last line is put as a question.
    pub(super) fn ends_in_question(&self, plan: &Plan) -> bool {
        let Some(line) = self.lines.last().filter(|_| self.next != Wants::End) else {
            return false;
        };
        let is_described = |text: &str| !text.is_empty() && line.text.contains(text);
        !self.text.trim_end_matches(' ').ends_with('\n')
            || line.text.trim_end().ends_with(['?', ':', '>'])
            || plan.questions.iter().any(|question| is_described(&question.text))
    }
}

/// The lines after which some transcript of `plan` gives an answer.
pub fn prompt_lines(plan: &Plan) -> BTreeSet<String> {
    let steps =
        plan.cases.iter().filter_map(|case| case.kind.transcript()).flat_map(|all| &all.steps);
    let asking = steps.filter(|step| step.input.is_some());
    asking.map(|step| last_line(&step.text()).to_owned()).filter(|line| !line.is_empty()).collect()
}

/// A pair has steps too, if it shows one of `prompts` for each of its inputs.
fn in_steps(inputs: &[String], mut rest: &str, prompts: &BTreeSet<String>) -> Option<Transcript> {
    let end_of_next_prompt = |text: &str| {
        let places = prompts.iter().filter_map(|prompt| Some((text.find(prompt)?, prompt.len())));
        let (at, length) = places.min_by_key(|&(at, length)| (at, core::cmp::Reverse(length)))?;
        let after = text[at + length..].trim_start_matches(' ');
        Some(text.len() - after.strip_prefix('\n').unwrap_or(after).len())
    };
    let mut steps = Vec::new();
    for input in inputs {
        let (output, later) = rest.split_at(end_of_next_prompt(rest)?);
        steps.push(Step::plain(output, Some(input)));
        rest = later;
    }
    steps.push(Step::plain(rest, None));
    end_of_next_prompt(rest).is_none().then(|| Transcript::new(steps))
}

/// The steps of a case, with their lines not read yet.
fn steps_of(script: &Script, prompts: &BTreeSet<String>) -> Vec<DueStep> {
    let mut answers = Vec::new();
    let transcript = match script {
        Script::Transcript(transcript) => Cow::Borrowed(transcript),
        Script::Pair { inputs, expected } => {
            Cow::Owned(in_steps(inputs, expected, prompts).unwrap_or_else(|| {
                answers.clone_from(inputs);
                Transcript::new(vec![Step::plain(expected, None)])
            }))
        }
    };
    let unread = Arc::new(Reading { key: String::new(), values: Vec::new() });
    let mut echoes = Vec::new();
    let mut steps = Vec::new();
    for step in &transcript.steps {
        let known = echoes.len();
        answers.iter().for_each(|answer| add_echoes(&mut echoes, answer));
        echoes.drain(..known.saturating_sub(KEPT_ECHOES));
        let line = |(text, pieces)| DueLine { text, pieces, message: 0, reading: unread.clone() };
        steps.push(DueStep {
            pieces: step.output.clone(),
            text: step.text(),
            lines: lines_of(&step.output).into_iter().map(line).collect(),
            answers: core::mem::replace(&mut answers, Vec::from_iter(step.input.clone())),
            echoes: echoes.as_slice().into(),
            before: Wants::Start,
            next: if step.input.is_some() || transcript.stops { Wants::Input } else { Wants::End },
            situation: 0,
        });
    }
    steps
}

/// Each line that is not blank: its text without wildcards, and its pieces.
fn lines_of(output: &[Piece]) -> Vec<(String, Vec<Piece>)> {
    let mut lines = Vec::new();
    let mut line = (String::new(), Vec::new());
    for piece in output {
        match piece {
            Piece::Text(text) => {
                for (number, part) in text.split('\n').enumerate() {
                    lines.extend((number > 0).then(|| core::mem::take(&mut line)));
                    line.0 += part;
                    line.1.push(Piece::Text(part.to_owned()));
                }
            }
            Piece::AnyLines => {}
            Piece::AnyText | Piece::Like(_) => {
                line.0 += if *piece == Piece::AnyText { " " } else { piece.text() };
                line.1.push(piece.clone());
            }
        }
    }
    lines.push(line);
    lines.retain(|(text, pieces)| !text.trim().is_empty() || pieces.contains(&Piece::AnyText));
    lines
}

fn all_steps(plan: &Plan) -> Vec<Vec<DueStep>> {
    let prompts = prompt_lines(plan);
    let steps = |script| steps_of(script, &prompts);
    plan.cases.iter().map(|case| case.kind.script().map(steps).unwrap_or_default()).collect()
}

fn suite_lines<'a>(plan: &Plan, cases: &'a [Vec<DueStep>]) -> Vec<SuiteLine<'a>> {
    let mut lines = Vec::new();
    for (case, steps) in cases.iter().enumerate() {
        for (number, step) in steps.iter().enumerate() {
            let is_greeting = number == 0 && steps.len() > 1;
            for (place, line) in step.lines.iter().enumerate() {
                let is_question = place + 1 == step.lines.len() && step.ends_in_question(plan);
                let is_preamble = is_greeting || is_question;
                lines.push(SuiteLine { text: &line.text, case, echoes: &step.echoes, is_preamble });
            }
        }
    }
    lines
}

fn dialogue_count(cases: &[Vec<DueStep>]) -> usize {
    cases.iter().filter(|steps| !steps.is_empty()).count()
}

/// The templates of the messages of `plan`, from its reference's string `literals` if those are known.
pub fn derive_messages(plan: &Plan, literals: Option<&[String]>) -> Vec<String> {
    let cases = all_steps(plan);
    let lines = suite_lines(plan, &cases);
    match literals {
        Some(literals) => templates::from_literals(&lines, literals),
        None => templates::guess(&lines, dialogue_count(&cases)),
    }
}

/// The stored messages, and a guess for the lines that they do not explain.
fn templates_for(plan: &Plan, cases: &[Vec<DueStep>], reader: &mut Reader) -> Vec<StoredMessage> {
    let mut lines = suite_lines(plan, cases);
    reader.pens = Pens::of(lines.iter().map(|line| line.text), None);
    let mut stored = plan.messages.clone();
    stored
        .iter()
        .filter(|one| one.template != PICTURE)
        .for_each(|one| reader.add_message(&one.template));
    if !stored.is_empty() {
        let keys: HashMap<_, _> =
            stored.iter().map(|one| (key_of(&one.template), one.clone())).collect();
        let mut known = Readings::default();
        lines.retain(|line| {
            let reading = reader.read_once(line.text, line.echoes, &mut known);
            let has_computed_words =
                reading.values.iter().any(|value| value.class == TokenClass::Word);
            let reading = as_known(reader, line.text, reading, &keys);
            keys.get(&reading.key)
                .is_none_or(|one| has_computed_words && !one.template.contains("{}"))
        });
    }
    for template in templates::guess(&lines, dialogue_count(cases)) {
        if template != PICTURE {
            reader.add_message(&template);
        }
        stored.push(StoredMessage { template, weight: 1.0 });
    }
    stored
}

/// The key of the lines that `template` stands for.
fn key_of(template: &str) -> String {
    match folded_words(template).join(" ") {
        _ if template == PICTURE => PICTURE.to_owned(),
        words if words.is_empty() && !template.contains("{}") => {
            Reader::default().read(template, &[]).key
        }
        words => words,
    }
}

impl Suite {
    /// Takes the dialogues of `plan` apart.
    pub fn of(plan: &Plan) -> Self {
        let mut cases = all_steps(plan);
        let mut reader = Reader::default();
        let mut templates = HashMap::new();
        for stored in templates_for(plan, &cases, &mut reader) {
            templates.entry(key_of(&stored.template)).or_insert(stored);
        }
        let mut known = Readings::default();
        let mut readings = Vec::new();
        for step in cases.iter().flatten() {
            for line in &step.lines {
                let reading = reader.read_once(&line.text, &step.echoes, &mut known);
                readings.push((
                    line.text.as_str(),
                    &*step.echoes,
                    as_known(&reader, &line.text, reading, &templates),
                ));
            }
        }
        let mut readings = with_bars(readings).into_iter();
        let (mut messages, mut by_key) = (Vec::new(), HashMap::new());
        for line in cases.iter_mut().flatten().flat_map(|step| &mut step.lines) {
            line.reading = readings.next().expect("each line was read");
            let key = &line.reading.key;
            line.message = *by_key.entry(key.clone()).or_insert_with(|| {
                let plain = StoredMessage { template: line.text.trim().to_owned(), weight: 1.0 };
                let StoredMessage { template, weight } =
                    templates.get(key).cloned().unwrap_or(plain);
                messages.push(Message { key: key.clone(), template, weight, ..Message::default() });
                messages.len() - 1
            });
        }
        let mut suite = Self {
            messages,
            cases,
            by_key,
            successors: BTreeMap::new(),
            reader,
            has_layout: false,
            ranges: BTreeMap::new(),
        };
        suite.reader.vocabulary = suite.vocabulary();
        let keeps_spaces = plan.cases.iter().any(|case| case.compare.mode != Mode::Words);
        let rows = suite.lines().filter(|(_, line)| line.reading.key == PICTURE);
        let has_layout =
            rows.map(|(_, line)| &line.reading.values[0].text).any(|row| has_layout(row));
        suite.has_layout = keeps_spaces && has_layout;
        suite
    }

    /// Every step of every case.
    pub fn steps(&self) -> impl Iterator<Item = &DueStep> {
        self.cases.iter().flatten()
    }

    /// Every expected line, with its step.
    pub fn lines(&self) -> impl Iterator<Item = (&DueStep, &DueLine)> {
        self.steps().flat_map(|step| step.lines.iter().map(move |line| (step, line)))
    }

    /// Whether `one` and `other` are different things that can each come after the same prompt.
    pub fn are_rivals(&self, one: Wants, other: Wants) -> bool {
        one != other
            && self
                .successors
                .values()
                .any(|all| all.contains_key(&one) && all.contains_key(&other))
    }

    /// The words that messages compute from a small set, such as the names of the days.
    fn vocabulary(&self) -> HashSet<String> {
        let mut by_message: BTreeMap<usize, BTreeSet<&str>> = BTreeMap::new();
        for (step, line) in self.lines() {
            for value in line.reading.values.iter().filter(|value| value.class == TokenClass::Word)
            {
                let is_typed =
                    |word: &&str| step.echoes.iter().any(|echo| folded(echo) == folded(word));
                let computed = value.text.split(' ').filter(|word| !is_typed(word));
                by_message.entry(line.message).or_default().extend(computed);
            }
        }
        let fixed: HashSet<&str> =
            self.messages.iter().flat_map(|one| one.key.split(' ')).collect();
        let few =
            by_message.into_values().filter(|words| words.len() <= LARGEST_VOCABULARY).flatten();
        few.map(vocabulary_form).filter(|word| !fixed.contains(word.as_str())).collect()
    }
}

/// A computed text may hold a word of some other message. The line is then read as the longest
/// message whose words it has in order.
fn as_known(
    reader: &Reader,
    line: &str,
    reading: Arc<Reading>,
    templates: &HashMap<String, StoredMessage>,
) -> Arc<Reading> {
    if templates.contains_key(&reading.key) {
        return reading;
    }
    let words = folded_words(line);
    let is_in_line = |key: &&String| {
        let mut rest = words.iter();
        key.split_whitespace().all(|word| rest.any(|own| own == word))
    };
    match templates.keys().filter(is_in_line).max_by_key(|key| (key.len(), *key)) {
        Some(key) => Arc::new(reader.read_as(line, &folded_words(key))),
        None => reading,
    }
}

/// Gives the lines of each message that has a bar its length, as one more value.
pub(super) fn with_bars(lines: Vec<(&str, &[String], Arc<Reading>)>) -> Vec<Arc<Reading>> {
    let mut by_key: HashMap<&str, Vec<(&str, &[String])>> = HashMap::new();
    for (text, echoes, reading) in lines.iter().filter(|(.., reading)| reading.key != PICTURE) {
        by_key.entry(&reading.key).or_default().push((text, echoes));
    }
    let marks: HashMap<&str, char> = by_key
        .iter()
        .filter_map(|(key, all)| Some((*key, bar_mark(all.iter().copied())?)))
        .collect();
    let with_bar = |(text, _, reading): &(&str, &[String], Arc<Reading>)| {
        let Some(&mark) = marks.get(reading.key.as_str()) else { return reading.clone() };
        let mut reading = (**reading).clone();
        let at = text.rfind(mark).unwrap_or(text.len());
        let place = reading.values.partition_point(|value| value.range.start < at);
        let text = "*".repeat(text.matches(mark).count());
        reading.values.insert(
            place,
            PrintedValue { text, class: TokenClass::Mark, range: at..at, is_literal: false },
        );
        Arc::new(reading)
    };
    lines.iter().map(with_bar).collect()
}

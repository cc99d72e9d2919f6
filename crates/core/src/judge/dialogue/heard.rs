//! Cuts recorded runs into the steps of their cases, and reads each line.

use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use core::ops::Range;

use super::due_lines::DueLines;
use super::suite::{DueStep, Suite, Wants, with_bars};
use crate::compare::matcher::fits;
use crate::judge::messages::drawing::Pens;
use crate::judge::messages::reader::{PICTURE, Reader, Reading, Readings, add_echoes};
use crate::judge::messages::tokens::{DecimalMark, TokenClass, folded, folded_words, tokens};
use crate::judge::record::RecordedRun;
use crate::plan::SlipKind;
use crate::plan::{Case, Plan};
use crate::prelude::*;
use crate::result::outcome::Turn;
use crate::text::shorten;

/// So many more lines than are due are looked through in a step. The rest is a flood.
const MOST_OWN_LINES: usize = 200;
const LONGEST_SHOWN_TURN: usize = 4000;
const SHORTEST_WRAPPED_LINE: usize = 40;

/// One run that was not to the letter, in the steps of its case.
pub struct Heard<'a> {
    /// The index of the case.
    pub case: usize,
    /// The run as it was recorded.
    pub run: &'a RecordedRun,
    /// All that the program printed.
    pub text: String,
    /// Where each answer went in, and the answer.
    pub marks: Vec<(usize, &'a str)>,
    /// The steps that the program came to.
    pub steps: Vec<HeardStep>,
}

/// What a program printed in one step.
pub struct HeardStep {
    /// Where the step is in all the output.
    pub range: Range<usize>,
    /// The output is the expected one, as the case compares. It then has no `lines`.
    pub is_as_due: bool,
    /// Its lines, but for blank ones.
    pub lines: Vec<HeardLine>,
}

/// One line that a program printed.
pub struct HeardLine {
    /// Where the line is in all the output.
    pub range: Range<usize>,
    /// Its key and its values.
    pub reading: Arc<Reading>,
    /// How it came, if not in its place and on a line of its own.
    pub displaced: Option<SlipKind>,
}

impl Heard<'_> {
    /// The text of `line`, as it was printed.
    pub fn line(&self, line: &HeardLine) -> &str {
        &self.text[line.range.clone()]
    }

    /// The dialogue up to the byte `end` of the output, with the answers that had gone in by `step`.
    pub fn dialogue_until(&self, end: usize, step: usize, is_whole_pair: bool) -> Vec<Turn> {
        let mut turns = Vec::new();
        let mut start = 0;
        let given = self.marks.iter().take(if is_whole_pair { usize::MAX } else { step });
        for &(mark, answer) in given.take_while(|(mark, _)| *mark <= end) {
            let output = shorten(&self.text[start..mark], LONGEST_SHOWN_TURN);
            turns.push(Turn { output, input: Some(answer.to_owned()) });
            start = mark;
        }
        turns.push(Turn {
            output: shorten(&self.text[start..end], LONGEST_SHOWN_TURN),
            input: None,
        });
        turns
    }
}

/// Reads the `runs` of one program, by their cases' indexes, with its string `literals` if it has a source.
pub fn hear<'a>(
    plan: &Plan,
    suite: &Suite,
    runs: &[(usize, &'a RecordedRun)],
    literals: Option<&[String]>,
) -> Vec<Heard<'a>> {
    let mut all: Vec<Heard> = runs
        .iter()
        .map(|&(case, run)| cut(&plan.cases[case], case, &suite.cases[case], run))
        .collect();
    let reader = reader_for(suite, &all, literals);
    let mut known = Readings::default();
    let (mut own, mut places) = (Vec::new(), Vec::new());
    for (number, heard) in all.iter().enumerate() {
        for (index, (step, due)) in heard.steps.iter().zip(&suite.cases[heard.case]).enumerate() {
            let echoes = if step.is_as_due { continue } else { echoes_of(due) };
            let due_lines = DueLines::of(due);
            let lines = lines_in(&heard.text, step.range.clone());
            let lines = lines.take(due.lines.len() * 2 + MOST_OWN_LINES).collect();
            for range in unwrapped(&heard.text, lines, due) {
                let text = &heard.text[range.clone()];
                let reading = due_lines.readings(&plan.cases[heard.case].compare, text);
                places.push((number, index, range, reading));
                own.push((text, &*due.echoes, reader.read_once(text, &echoes, &mut known)));
            }
        }
    }
    let own = with_bars(own);
    for ((number, index, range, as_due), own) in places.into_iter().zip(own) {
        let lines = &mut all[number].steps[index].lines;
        let displaced = (as_due.len() > 1).then_some(SlipKind::Order);
        let readings = if as_due.is_empty() { vec![own] } else { as_due };
        lines.extend(readings.into_iter().map(|reading| HeardLine {
            range: range.clone(),
            reading,
            displaced,
        }));
    }
    for heard in &mut all {
        take_back_late_prompts(suite, heard);
    }
    all
}

/// The texts that are values in this step: the answers so far, and the words that are due as values.
fn echoes_of(due: &DueStep) -> Vec<String> {
    let mut echoes = due.echoes.to_vec();
    let values = due.lines.iter().flat_map(|line| &line.reading.values);
    for value in values.filter(|value| value.class == TokenClass::Word).take(MOST_OWN_LINES) {
        add_echoes(&mut echoes, &value.text);
    }
    echoes
}

fn lines_in(text: &str, step: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = step.start;
    text[step].split('\n').filter_map(move |line| {
        let range = start..start + line.len();
        start = range.end + 1;
        (!line.trim().is_empty()).then_some(range)
    })
}

/// Makes one line of several that together have the words of a long line that is `due`.
fn unwrapped(text: &str, mut lines: Vec<Range<usize>>, due: &DueStep) -> Vec<Range<usize>> {
    if lines.len() <= due.lines.len() {
        return lines;
    }
    let mut own = Vec::from_iter(lines.iter().map(|line| folded_words(&text[line.clone()])));
    let long = due.lines.iter().filter(|line| line.text.len() >= SHORTEST_WRAPPED_LINE);
    for wanted in long.map(|line| folded_words(&line.text)) {
        if lines.len() <= due.lines.len() {
            break;
        }
        let last_from = |first: usize| {
            let mut rest = wanted.as_slice();
            let mut parts = own[first..].iter().map_while(|words| {
                rest = rest.strip_prefix(words.as_slice()).filter(|_| !words.is_empty())?;
                Some(rest.is_empty())
            });
            parts.position(|is_last| is_last).filter(|&more| more > 0).map(|more| first + more)
        };
        if let Some((first, last)) = (0..own.len()).find_map(|at| Some((at, last_from(at)?))) {
            lines[first].end = lines[last].end;
            lines.drain(first + 1..=last);
            own.splice(first..=last, [wanted]);
        }
    }
    lines
}

fn reader_for(suite: &Suite, all: &[Heard], literals: Option<&[String]>) -> Reader {
    let mut reader = suite.reader.clone();
    let printed = || {
        let steps = all
            .iter()
            .flat_map(|heard| heard.steps.iter().map(move |step| &heard.text[step.range.clone()]));
        steps.flat_map(str::lines)
    };
    reader.decimal_mark =
        DecimalMark::of(printed(), suite.lines().map(|(_, line)| line.text.as_str()));
    if suite.by_key.contains_key(PICTURE) {
        reader.pens = Pens::of(printed(), Some(&suite.reader.pens));
    }
    match literals {
        Some(literals) => literals.iter().for_each(|literal| reader.add_literal(literal)),
        None => recurring_words(suite, all).iter().for_each(|word| reader.add_literal(word)),
    }
    reader
}

/// Without a source, the best guess at a program's own words is those that it prints in several
/// cases, where they were neither typed nor due.
fn recurring_words<'h>(suite: &Suite, all: &'h [Heard]) -> BTreeSet<&'h str> {
    let mut first_seen = HashMap::new();
    let mut recurring = BTreeSet::new();
    for heard in all {
        for (step, due) in
            heard.steps.iter().zip(&suite.cases[heard.case]).filter(|(step, _)| !step.is_as_due)
        {
            let values: HashSet<String> =
                echoes_of(due).iter().flat_map(|echo| folded_words(echo)).collect();
            let words = tokens(&heard.text[step.range.clone()], DecimalMark::Point);
            for word in words.iter().filter(|word| {
                word.class == TokenClass::Word && !values.contains(&folded(word.text))
            }) {
                if *first_seen.entry(word.text).or_insert(heard.case) != heard.case
                    || all.len() == 1
                {
                    recurring.insert(word.text);
                }
            }
        }
    }
    recurring
}

fn cut<'a>(case: &Case, index: usize, due: &[DueStep], run: &'a RecordedRun) -> Heard<'a> {
    let mut text = String::new();
    let mut marks = Vec::new();
    for turn in &run.turns {
        text += &turn.output;
        marks.extend(turn.input.as_deref().map(|answer| (text.len(), answer)));
    }
    text.extend(run.exit_message.as_deref());
    let mut end = text.len();
    let is_whole_pair = due.len() == 1;
    // Output that waited in a buffer all comes after the answers, and is cut at the prompts.
    if !run.is_ordered && !is_whole_pair {
        let ends = ends_of_prompts(&text, due);
        let is_buffered = marks.first().is_some_and(|(at, _)| *at == 0) && !due[0].lines.is_empty();
        if ends.len() >= marks.len() || is_buffered {
            marks.truncate(ends.len());
            marks.iter_mut().zip(&ends).for_each(|((at, _), &found)| *at = found);
            end = ends.get(marks.len()).copied().filter(|_| run.is_closed).unwrap_or(end);
        }
    }
    let cuts = marks.iter().map(|(at, _)| *at).take(due.len() - 1);
    let mut start = 0;
    let mut steps = Vec::new();
    for (end, due) in cuts.chain([end]).zip(due) {
        let output = &text[start..end];
        let is_as_due = output == due.text || fits(&due.pieces, output, &case.compare);
        steps.push(HeardStep { range: start..end, is_as_due, lines: Vec::new() });
        start = end;
    }
    Heard { case: index, run, text, marks, steps }
}

/// Where the prompt of each step ends in `text`, as far as they can be found by their words.
fn ends_of_prompts(text: &str, due: &[DueStep]) -> Vec<usize> {
    let mut all = tokens(text, DecimalMark::Point);
    all.retain(|token| token.class != TokenClass::Mark);
    let plain: Vec<String> = all.iter().map(|token| folded(token.text)).collect();
    let (mut ends, mut next) = (Vec::new(), 0);
    for step in due.iter().take_while(|step| step.next != Wants::End) {
        let line = step.lines.last().map_or("", |line| &line.text);
        let own = tokens(line, DecimalMark::Point)
            .into_iter()
            .filter(|token| token.class != TokenClass::Mark);
        let wanted: Vec<String> = own.map(|token| folded(token.text)).collect();
        if wanted.is_empty() {
            ends.push(ends.last().copied().unwrap_or(0));
            continue;
        }
        let Some(found) = plain[next..].windows(wanted.len()).position(|window| window == wanted)
        else {
            break;
        };
        next += found + wanted.len();
        let last = &all[next - 1];
        let rest = text[last.at + last.text.len()..]
            .trim_start_matches(|c: char| c != '\n' && !c.is_alphanumeric() && c != '-');
        ends.push(text.len() - rest.strip_prefix('\n').unwrap_or(rest).len());
    }
    ends
}

/// A prompt that starts the step after its own was printed after `input()`, and is no extra line there.
fn take_back_late_prompts(suite: &Suite, heard: &mut Heard) {
    let due = &suite.cases[heard.case];
    for index in 1..heard.steps.len() {
        let Wants::Answer(prompt) = due[index - 1].next else { continue };
        let is_a_prompt = |line: &HeardLine| {
            suite.by_key.get(&line.reading.key).is_some_and(|&own| suite.messages[own].is_prompt)
        };
        let [earlier, step] = &mut heard.steps[index - 1..=index] else { continue };
        let was_left_out = !earlier.is_as_due && !earlier.lines.last().is_some_and(is_a_prompt);
        let is_due_again = due[index].lines.first().is_some_and(|line| line.message == prompt)
            && step.lines.len() == 1;
        if was_left_out
            && !is_due_again
            && step.lines.first().is_some_and(|line| line.reading.key == suite.messages[prompt].key)
        {
            earlier
                .lines
                .push(HeardLine { displaced: Some(SlipKind::Late), ..step.lines.remove(0) });
        }
    }
}

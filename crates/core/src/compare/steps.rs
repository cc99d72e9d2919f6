//! A stored dialogue as a row of steps: an answer to a prompt, and the reaction that is due.

use alloc::borrow::Cow;

use crate::plan::Script;
use crate::plan::transcript::{Step, Transcript};
use crate::prelude::*;
use crate::text::template;

/// What is due after one answer, or at the start.
pub struct Exchange {
    /// The template of the last line before the answer. It is empty at the start.
    pub asked: String,
    pub answer: Option<String>,
    /// The lines that are due, but for blank ones.
    pub lines: Vec<String>,
    /// The program then waits. Otherwise it ends.
    pub waits: bool,
    /// The next input is typed on the last of the lines.
    pub prompts_on_its_line: bool,
}

/// The steps of `transcript`.
pub fn exchanges(transcript: &Transcript) -> Vec<Exchange> {
    let mut exchanges = Vec::new();
    let mut asked = String::new();
    let mut answer = None;
    for step in &transcript.steps {
        let text = step.text();
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        let lines: Vec<String> = lines.map(str::to_owned).collect();
        let next_asked = match lines.last() {
            Some(line) => template(line),
            // A second answer in a row is not an answer to the same question.
            None => format!("{}…", asked.trim_end_matches('…')),
        };
        exchanges.push(Exchange {
            asked: core::mem::replace(&mut asked, next_asked),
            answer: core::mem::replace(&mut answer, step.input.clone()),
            lines,
            waits: step.input.is_some() || transcript.stops,
            prompts_on_its_line: !text.rsplit('\n').next().unwrap_or_default().trim().is_empty(),
        });
    }
    exchanges
}

/// A pair has steps too, if it shows one of `prompts` for each of its inputs.
pub fn as_transcript<'a>(script: &'a Script, prompts: &[&str]) -> Option<Cow<'a, Transcript>> {
    let (inputs, mut rest) = match script {
        Script::Transcript(transcript) => return Some(Cow::Borrowed(transcript)),
        Script::Pair { inputs, expected } => (inputs, expected.as_str()),
    };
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
    if inputs.is_empty() || end_of_next_prompt(rest).is_some() {
        return None;
    }
    steps.push(Step::plain(rest, None));
    Some(Cow::Owned(Transcript::new(steps)))
}

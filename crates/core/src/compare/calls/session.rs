//! The partner that sends a file's calls to the driver, one at a time.

use alloc::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::call::{self, Answer, Standard};
use super::error;
use super::protocol::{Ended, Event, Reader};
use crate::error::Result;
use crate::plan::calls::{Call, CallsFile};
use crate::plan::{Compare, Prompts};
use crate::prelude::*;
use crate::result::outcome::{Activity, Cause, Failure, Turn};
use crate::run::{Flow, Partner, Readiness, Reply, Run, Wait};
use crate::text::shorten;

/// How many of the calls that led to a failure are shown.
const SHOWN_CALLS: usize = 12;
const SHOWN_CHARACTERS: usize = 1000;

/// How far a session goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    ToFirstFailure,
    ToLastCall,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Loading,
    Idle,
    /// The call with this index is being run.
    Calling(usize),
}

/// One run of a file of calls.
pub struct Session<'a> {
    file: &'a CallsFile,
    standard: Standard,
    extent: Extent,
    /// The calls that are still to be sent, the next one last.
    waiting: Vec<usize>,
    stage: Stage,
    reader: Reader,
    printed: Vec<String>,
    pub(super) answers: BTreeMap<usize, Answer>,
    failures: BTreeMap<usize, Failure>,
}

impl<'a> Session<'a> {
    /// It sends every call but those `left_out`.
    pub fn new(
        file: &'a CallsFile,
        compare: Compare,
        prompts: Prompts,
        extent: Extent,
        left_out: &BTreeSet<usize>,
    ) -> Self {
        Self {
            file,
            standard: Standard { compare, prompts },
            extent,
            waiting: (0..file.calls.len())
                .rev()
                .filter(|index| !left_out.contains(index))
                .collect(),
            stage: Stage::Loading,
            reader: Reader::default(),
            printed: Vec::new(),
            answers: BTreeMap::new(),
            failures: BTreeMap::new(),
        }
    }

    /// The first call that does not compile: its line in the file, and the complaint.
    pub fn syntax_error(&self) -> Option<(usize, &str)> {
        self.answers.iter().find_map(|(&index, answer)| match &answer.done.result {
            Ended::Syntax { line, message } => {
                Some((self.file.calls[index].line + line.saturating_sub(1), message.as_str()))
            }
            _ => None,
        })
    }

    /// Why the submission could not be loaded, if it could not.
    pub fn load_failure(&self, run: &Run) -> Option<Failure> {
        (self.stage == Stage::Loading).then(|| error::cut_short(Activity::Loading, run))
    }

    /// The call that the process did not outlive, and its failure.
    pub fn fatal_call(&self, run: &Run) -> Option<(usize, Failure)> {
        let index = match self.stage {
            Stage::Calling(index) => index,
            Stage::Idle => *self.waiting.last()?,
            Stage::Loading => return None,
        };
        let source = self.file.calls[index].source.clone();
        let failure = error::cut_short(Activity::Call { source, function: String::new() }, run);
        Some((index, Failure { before: self.leading_to(index), ..failure }))
    }

    /// For each call that ended, its failure if it has one.
    pub fn verdicts(&self) -> impl Iterator<Item = (usize, Option<Failure>)> {
        self.answers.keys().map(|index| (*index, self.failures.get(index).cloned()))
    }

    /// The call with this index and what came of it, as they would stand at the prompt.
    pub fn turn(&self, index: usize) -> Turn {
        let call = &self.file.calls[index];
        let result = self.answers.get(&index).map(|answer| answer.as_shown(call));
        let text = call.at_prompt() + &result.unwrap_or_default();
        Turn { output: shorten(text.trim_end(), SHOWN_CHARACTERS) + "\n", input: None }
    }

    /// The call with this index, after the earlier ones that used the same variables.
    fn leading_to(&self, index: usize) -> Vec<Turn> {
        self.shown_after(&self.related_to(index), index)
    }

    /// The call with this index, after the calls `earlier`.
    pub fn shown_after(&self, earlier: &[usize], index: usize) -> Vec<Turn> {
        let cut = earlier.len().saturating_sub(SHOWN_CALLS);
        let mut turns =
            Vec::from_iter((cut > 0).then(|| Turn { output: "…\n".to_owned(), input: None }));
        turns.extend(earlier[cut..].iter().map(|&earlier| self.turn(earlier)));
        let source = shorten(self.file.calls[index].at_prompt().trim_end(), SHOWN_CHARACTERS);
        turns.push(Turn { output: source + "\n", input: None });
        turns
    }

    /// The earlier calls that used the same variables as the one with this index.
    pub fn related_to(&self, index: usize) -> Vec<usize> {
        let calls = &self.file.calls;
        let variables: BTreeSet<&str> = calls[..index].iter().flat_map(Call::assigned).collect();
        let variables_of =
            |index: usize| calls[index].names().filter(|name| variables.contains(name));
        let mut used: BTreeSet<&str> = variables_of(index).collect();
        let mut related = Vec::new();
        for earlier in (0..index).rev() {
            if variables_of(earlier).any(|name| used.contains(name)) {
                used.extend(variables_of(earlier));
                related.push(earlier);
            }
        }
        related.reverse();
        related
    }

    fn judge(&mut self, index: usize, answer: Answer) {
        let call = &self.file.calls[index];
        if let Some(mut failure) = call::failure(call, &answer, self.standard) {
            failure.before = self.leading_to(index);
            if matches!(failure.cause, Cause::WantsMore | Cause::LeftInput)
                || answer.printed.len() > 1
            {
                let output = shorten(&answer.dialogue(call), SHOWN_CHARACTERS);
                failure.before.push(Turn { output, input: None });
            }
            self.failures.insert(index, self.root_of(failure));
            if self.extent == Extent::ToFirstFailure {
                self.waiting.clear();
            }
        }
        self.answers.insert(index, answer);
    }

    /// A variable is missing because the call that should have made it failed.
    fn root_of(&self, failure: Failure) -> Failure {
        let Cause::Missing { name, .. } = &failure.cause else { return failure };
        let made = |index: &usize| self.file.calls[*index].assigned().any(|own| own == name);
        let earlier = self.failures.iter().rev().find(|(index, _)| made(index));
        earlier.map_or(failure.clone(), |(_, earlier)| earlier.clone())
    }
}

impl Partner for Session<'_> {
    fn hear(&mut self, output: &[u8]) -> Result<Flow> {
        self.reader.add(output);
        while let Some((printed, event)) = self.reader.next() {
            match (event, self.stage) {
                (Event::Ready, Stage::Loading) => self.stage = Stage::Idle,
                (Event::Input, Stage::Calling(_)) => self.printed.push(printed),
                (Event::Done(done), Stage::Calling(index)) => {
                    self.printed.push(printed);
                    let printed = core::mem::take(&mut self.printed);
                    self.judge(index, Answer { printed, done: *done });
                    self.stage = Stage::Idle;
                }
                _ => {}
            }
        }
        Ok(Flow::Continue)
    }

    fn readiness(&mut self) -> Readiness {
        if self.stage == Stage::Idle { Readiness::Due } else { Readiness::Early }
    }

    fn answer(&mut self, wait: Wait) -> Result<Reply> {
        if self.stage != Stage::Idle {
            return Ok(if wait == Wait::Known { Reply::Stop } else { Reply::Later });
        }
        let Some(index) = self.waiting.pop() else { return Ok(Reply::Close) };
        self.stage = Stage::Calling(index);
        let call = &self.file.calls[index];
        let inputs = Vec::from_iter(call.expected.whole.inputs());
        Ok(Reply::line(&json!({ "source": call.source, "inputs": inputs }).to_string()))
    }
}

impl Answer {
    /// What it printed, with the inputs where they were typed.
    fn dialogue(&self, call: &Call) -> String {
        let mut inputs = call.expected.whole.inputs();
        let mut text = String::new();
        for (number, printed) in self.printed.iter().enumerate() {
            text += printed;
            if number + 1 < self.printed.len() {
                text += inputs.next().unwrap_or_default();
                text += "\n";
            }
        }
        text
    }

    fn as_shown(&self, call: &Call) -> String {
        let last = match &self.done.result {
            Ended::Value(value) if value.text() != "None" => value.text().to_owned(),
            Ended::Error(error) => error.line(),
            _ => String::new(),
        };
        self.dialogue(call) + &last
    }
}

//! The partner that sends a file's calls to the driver, one at a time.

use alloc::collections::{BTreeMap, BTreeSet};

use super::call::{self, Answer, Standard};
use super::error;
use super::protocol::{self, Ended, Event, Reader};
use crate::error::Result;
use crate::plan::calls::{Call, CallsFile, Notation};
use crate::plan::{Compare, Prompts};
use crate::prelude::*;
use crate::result::outcome::{Activity, Cause, Failure, Slip, Turn};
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
    /// The slips of the calls that have one, by their indexes.
    pub slips: BTreeMap<usize, Slip>,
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
            slips: BTreeMap::new(),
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
        let failure = error::cut_short(self.during(index), run);
        Some((index, Failure { before: self.leading_to(index), ..failure }))
    }

    /// The failure of the call with this index, which `cause` keeps from being run at all.
    pub fn unrunnable(&self, index: usize, cause: Cause) -> Failure {
        Failure { before: self.leading_to(index), ..Failure::during(self.during(index), cause) }
    }

    fn during(&self, index: usize) -> Activity {
        let Call { source, outline, .. } = &self.file.calls[index];
        Activity::Call { source: source.clone(), function: outline.function.clone(), skipped: None }
    }

    /// For each call that ended, its failure if it has one.
    pub fn verdicts(&self) -> impl Iterator<Item = (usize, Option<Failure>)> {
        self.answers.keys().map(|index| (*index, self.failures.get(index).cloned()))
    }

    /// The call with this index and what came of it, as they would stand at the prompt.
    pub fn turn(&self, index: usize) -> Turn {
        let call = &self.file.calls[index];
        let result =
            self.answers.get(&index).map(|answer| answer.as_shown(call, self.file.notation));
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
        let variables: BTreeSet<&String> =
            calls[..index].iter().flat_map(|call| &call.outline.makes).collect();
        let variables_of = |index: usize| {
            let outline = &calls[index].outline;
            outline.makes.iter().chain(&outline.uses).filter(|name| variables.contains(name))
        };
        let mut used: BTreeSet<&String> = calls[index].outline.uses.iter().collect();
        let mut related = Vec::new();
        for earlier in (0..index).rev() {
            let gives_last_value = calls[earlier + 1].outline.uses_last_value
                && earlier + 1 == related.last().copied().unwrap_or(index);
            if gives_last_value || variables_of(earlier).any(|name| used.contains(name)) {
                used.extend(variables_of(earlier));
                related.push(earlier);
            }
        }
        related.reverse();
        related
    }

    fn judge(&mut self, index: usize, answer: Answer) {
        let call = &self.file.calls[index];
        let failure = call::failure(call, &answer, self.standard, self.file.notation);
        if failure.is_some()
            && let Some(slip) = call::debug_print(call, &answer, self.standard, self.file.notation)
        {
            self.slips.insert(index, Slip { before: self.leading_to(index), ..slip });
        } else if let Some(mut failure) = failure {
            failure.before = self.leading_to(index);
            if matches!(failure.cause, Cause::WantsMore | Cause::LeftInput)
                || answer.printed.len() > 1
            {
                let output = shorten(&answer.dialogue(call), SHOWN_CHARACTERS);
                failure.before.push(Turn { output, input: None });
            }
            self.failures.insert(index, self.root_of(index).unwrap_or(failure));
            if self.extent == Extent::ToFirstFailure {
                self.waiting.clear();
            }
        }
        self.answers.insert(index, answer);
    }

    /// The failure of an earlier call that was cut short before it had made what this one uses.
    fn root_of(&self, index: usize) -> Option<Failure> {
        let was_cut_short = |earlier: &usize| {
            let result = self.answers.get(earlier).map(|answer| &answer.done.result);
            matches!(result, Some(Ended::Error(_) | Ended::WantsInput))
        };
        let mut cut_short = self.file.needed_by(index).filter(was_cut_short);
        cut_short.find_map(|earlier| self.failures.get(&earlier)).cloned()
    }
}

impl Partner for Session<'_> {
    fn hear(&mut self, output: &[u8]) -> Result<Flow> {
        self.reader.add(output);
        while let Some((printed, event)) = self.reader.next() {
            match (event, self.stage) {
                (Event::Ready, Stage::Loading) => self.stage = Stage::Idle,
                (Event::Input, Stage::Calling(_)) => self.printed.push(printed),
                (Event::WantsInput, Stage::Calling(_)) => return Ok(Flow::Stop),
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
        Ok(Reply::line(&protocol::request(index, &self.file.calls[index])))
    }

    fn times_each_reply(&self) -> bool {
        true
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

    fn as_shown(&self, call: &Call, notation: &dyn Notation) -> String {
        let last = match &self.done.result {
            Ended::Value(value) if value.text() != notation.nothing() => value.text().to_owned(),
            Ended::Error(error) => error.line(),
            _ => String::new(),
        };
        self.dialogue(call) + &last
    }
}

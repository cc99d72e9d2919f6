//! The sentence that heads a finding: when it happened, what happened, and what should have.

use super::quote::quote;
use crate::feedback::{MESSAGES, calls};
use crate::limits::{Limits, MEGABYTE};
use crate::plan::{Conditions, Plan, Prompts};
use crate::prelude::*;
use crate::result::outcome::{Cause, Difference, Failure, LastBreak};
use crate::run::Limit;
use crate::text::catalogue::{Lang, say};
use crate::text::last_line;

const QUOTED_LINE: usize = 50;
const QUOTED_INPUT: usize = 20;
/// Of more inputs than this, the sentence has the last ones. The evidence has them all.
const NAMED_INPUTS: usize = 4;

/// A failure, and all that its sentence depends on.
pub struct Sentence<'a> {
    pub plan: &'a Plan,
    pub lang: Lang,
    pub limits: Limits,
    pub failure: &'a Failure,
}

impl Sentence<'_> {
    /// The sentence.
    pub fn text(&self) -> String {
        let (lang, failure) = (self.lang, self.failure);
        let when = self.when();
        let should = self.should();
        let place = match &failure.location {
            Some(at) => say!(lang, "at-line", file = at.file, line = at.line),
            None => String::new(),
        };
        if let Some(sentence) = calls::message(failure, lang).or_else(|| self.last_break()) {
            return sentence;
        }
        match &failure.cause {
            Cause::WrongText => self.wrong_text(),
            Cause::ExtraLine => {
                say!(lang, "extra-line", when = when, text = self.quote(self.actual()))
            }
            Cause::LeftOut => {
                say!(lang, "left-out", when = when, text = self.quote(self.expected()))
            }
            Cause::WaitsEarly if self.only_spacing_differs() => {
                say!(lang, "wrong-spacing", when = when)
            }
            Cause::WaitsEarly => say!(lang, "waits-early", when = when, should = should),
            Cause::ReadsOn => match failure.inputs().next_back() {
                None => say!(lang, "reads-first", should = should),
                Some("") => say!(lang, "skips-empty", when = when),
                Some(_) => say!(lang, "reads-on", when = when, should = should),
            },
            Cause::WantsMore if self.expected().is_empty() => say!(lang, "wants-more", when = when),
            Cause::WantsMore => say!(lang, "wants-more-instead", when = when, should = should),
            Cause::EndedEarly => say!(lang, "ended-early", when = when, should = should),
            Cause::PrintedNothing => say!(lang, "printed-nothing"),
            Cause::Crashed(error) => {
                let error = error.trim_end_matches(['.', '?']);
                say!(lang, "crashed", when = when, place = place, error = error)
            }
            Cause::Signalled(signal) => {
                say!(lang, "crashed", when = when, place = place, error = self.signal(*signal))
            }
            Cause::ExitCode { expected, actual } => {
                say!(lang, "exit-code", expected = expected, actual = actual)
            }
            Cause::DidNotFail => say!(lang, "did-not-fail", when = when),
            Cause::StderrLacks(text) => {
                say!(lang, "stderr-lacks", when = when, text = self.quote(text))
            }
            Cause::Exceeded(limit) => self.limit(*limit),
            // A compiler speaks in the build, and an interpreter in a run.
            Cause::BuildFailed(_) if failure.stderr.is_empty() => {
                say!(lang, "build-failed", place = place)
            }
            Cause::BuildFailed(_) => say!(lang, "syntax-error", place = place),
            Cause::Rejected(reason) => {
                reason.lines().next().map_or(say!(lang, "rejected"), str::to_owned)
            }
            Cause::Deadlock => say!(lang, "deadlock", when = when),
            Cause::FileMissing(name) => say!(lang, "file-missing", name = name),
            Cause::FileDiffers(name) => {
                say!(lang, "file-differs", name = name, line = failure.line.unwrap_or(1))
            }
            _ => String::new(),
        }
    }

    fn expected(&self) -> &str {
        self.failure.difference.as_ref().map_or("", |both| both.expected.trim())
    }

    fn actual(&self) -> &str {
        self.failure.difference.as_ref().map_or("", |both| both.actual.trim())
    }

    fn quote(&self, line: &str) -> String {
        quote(line, QUOTED_LINE, self.lang)
    }

    fn only_spacing_differs(&self) -> bool {
        let letters = |text: &str| text.split_whitespace().collect::<String>();
        letters(self.expected()) == letters(self.actual())
    }

    /// What a prompt asks for, in the author's words.
    fn asks(&self, line: &str) -> Option<&str> {
        let prompts = &self.plan.questions;
        let mut matching = prompts.iter().filter(|prompt| line.contains(&prompt.text));
        Some(matching.find_map(|prompt| prompt.asks.as_ref())?.get(self.lang))
    }

    fn when(&self) -> String {
        let (lang, failure) = (self.lang, self.failure);
        if let Some(line) = failure.line {
            return say!(lang, "when-line", line = line);
        }
        let inputs: Vec<&str> = match &failure.typed {
            None => failure.inputs().collect(),
            Some(typed) if typed.total == typed.lines.len() as u64 => {
                typed.lines.iter().map(String::as_str).collect()
            }
            Some(_) => return say!(lang, "when-running"),
        };
        let named = |inputs: &[&str]| {
            let name = |input: &&str| match input.parse::<f64>() {
                Ok(_) if input.len() <= QUOTED_INPUT => (*input).to_owned(),
                _ => quote(input, QUOTED_INPUT, lang),
            };
            inputs.iter().map(name).collect::<Vec<_>>().join(", ")
        };
        match inputs[..] {
            [] if failure.before.is_empty() => say!(lang, "when-running"),
            [] => say!(lang, "when-start"),
            [""] => say!(lang, "when-empty"),
            [_] => say!(lang, "when-after", input = named(&inputs)),
            _ if inputs.len() <= NAMED_INPUTS => {
                say!(lang, "when-after-many", inputs = named(&inputs))
            }
            _ => {
                let last = named(&inputs[inputs.len() + 1 - NAMED_INPUTS..]);
                say!(lang, "when-after-many", inputs = format!("… {last}"))
            }
        }
    }

    fn should(&self) -> String {
        let lang = self.lang;
        match self.asks(self.expected()) {
            Some(what) => say!(lang, "should-ask", what = what),
            None if self.plan.prompts == Prompts::Any
                && self.expected().ends_with(['?', ':', '>']) =>
            {
                say!(lang, "should-ask-anything")
            }
            None if !self.expected().is_empty() => {
                say!(lang, "should-print", text = self.quote(self.expected()))
            }
            None if self.failure.cause == Cause::EndedEarly => say!(lang, "should-wait"),
            None => say!(lang, "should-nothing"),
        }
    }

    fn did(&self) -> String {
        let lang = self.lang;
        let Some(what) = self.asks(self.actual()) else {
            return say!(lang, "did-print", text = self.quote(self.actual()));
        };
        let answered = self.failure.before.iter().rev().nth(1);
        if answered.and_then(|turn| self.asks(last_line(&turn.output))) == Some(what) {
            say!(lang, "did-ask-again", what = what)
        } else {
            say!(lang, "did-ask", what = what)
        }
    }

    fn wrong_text(&self) -> String {
        let (lang, when) = (self.lang, self.when());
        if self.only_spacing_differs() || self.actual().is_empty() {
            return say!(lang, "wrong-spacing", when = when);
        }
        // Two quotes that read the same would explain nothing.
        let start = |line: &str| line.chars().take(QUOTED_LINE * 2 / 3).collect::<String>();
        let is_long = self.expected().chars().count() > QUOTED_LINE;
        let asks = self.asks(self.actual());
        if is_long && start(self.expected()) == start(self.actual())
            || asks.is_some() && asks == self.asks(self.expected())
        {
            return say!(lang, "wrong-detail", when = when);
        }
        say!(lang, "wrong-text", when = when, did = self.did(), should = self.should())
    }

    /// The sentence, if all that is wrong is the line break at the end.
    fn last_break(&self) -> Option<String> {
        let failure = self.failure;
        let Difference { expected, .. } = failure.difference.as_ref()?;
        let is_of_output = matches!(failure.cause, Cause::WrongText | Cause::EndedEarly);
        Some(match failure.last_break().filter(|_| is_of_output)? {
            LastBreak::Missing => say!(self.lang, "last-break-missing"),
            LastBreak::Extra if expected.is_empty() => say!(self.lang, "last-line-empty"),
            LastBreak::Extra => say!(self.lang, "last-break-extra"),
        })
    }

    fn signal(&self, signal: i32) -> String {
        match signal {
            7 | 11 => say!(self.lang, "signal-memory"),
            4 | 8 => say!(self.lang, "signal-arithmetic"),
            6 => say!(self.lang, "signal-abort"),
            _ => say!(self.lang, "signal-other", signal = signal),
        }
    }

    fn limit(&self, limit: Limit) -> String {
        let (lang, when) = (self.lang, self.when());
        let Limits { cpu, wall, memory, disk, processes, .. } = self.limits;
        let megabytes =
            |bytes: u64| lang.number((bytes as f64 / MEGABYTE as f64 * 10.0).round() / 10.0);
        let cpu = lang.number(cpu.as_secs_f64());
        let wall = lang.number(wall.as_secs_f64());
        let is_contest =
            self.plan.cases.iter().all(|case| case.conditions() == Conditions::Contest);
        match limit {
            Limit::Cpu if is_contest => say!(lang, "limit-slow", seconds = cpu),
            Limit::Cpu => say!(lang, "limit-cpu", when = when, seconds = cpu),
            Limit::Wall => say!(lang, "limit-wall", when = when, seconds = wall),
            Limit::Memory => say!(lang, "limit-memory", when = when, megabytes = megabytes(memory)),
            Limit::Output => say!(lang, "limit-output", when = when),
            Limit::Disk => say!(lang, "limit-disk", when = when, megabytes = megabytes(disk)),
            Limit::Processes => say!(lang, "limit-processes", when = when, count = processes),
        }
    }
}

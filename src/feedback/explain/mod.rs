//! Puts a failure into plain words.

use super::MESSAGES;
use crate::assignment::{Assignment, Conditions};
use crate::language::{self, Symptom};
use crate::limits::{Limits, MEGABYTE};
use crate::result::outcome::{Cause, Difference, Failure, Slip, Verdict};
use crate::result::{Finding, Graded};
use crate::run::{Limit, Refusal};
use crate::text::catalogue::{Lang, say};
use crate::text::{last_line, shorten};

/// How much of a referee's dialogue a finding shows. The whole of it is with the case.
const REFEREED_TURNS: usize = 2;
const COMPLAINT_LINES: usize = 14;

pub struct Explainer<'a> {
    assignment: &'a Assignment,
    lang: Lang,
    limits: Limits,
    language: Option<String>,
}

impl<'a> Explainer<'a> {
    pub fn new(assignment: &'a Assignment, result: &Graded) -> Self {
        let language = result.program.as_ref().and_then(|program| program.language.as_deref());
        let limits = assignment.limits(language);
        Self { assignment, lang: result.lang, limits, language: language.map(str::to_owned) }
    }

    pub fn slip(&self, slip: &Slip, inputs: Vec<String>) -> Finding {
        let cost = self.assignment.wording.map(|wording| wording.cost).unwrap_or_default();
        let difference = Some(Difference {
            expected: slip.expected.trim().to_owned(),
            actual: slip.actual.clone(),
        });
        let message =
            say!(self.lang, "slip", text = shorten(slip.expected.trim(), 40), cost = cost);
        let echoed = inputs.last().map(|input| format!("{input} {}", slip.expected.trim()));
        let is_echo = echoed.is_some_and(|echoed| echoed == slip.actual);
        Finding {
            kind: Verdict::Wording,
            message,
            inputs,
            notes: is_echo.then(|| say!(self.lang, "note-echo")).into_iter().collect(),
            difference,
            ..self.finding(&Failure::new(Cause::WrongText))
        }
    }

    pub fn finding(&self, failure: &Failure) -> Finding {
        let lang = self.lang;
        let mut finding = Finding {
            kind: failure.cause.verdict(),
            message: self.message(failure),
            signature: String::new(),
            inputs: failure.inputs().map(str::to_owned).collect(),
            cases: Vec::new(),
            hidden: false,
            hint: None,
            dialogue: failure.before.clone(),
            difference: failure.difference.clone(),
            location: failure.location.clone(),
            details: String::new(),
            stderr: failure.stderr.clone(),
            notes: Vec::new(),
            cost: Default::default(),
            hidden_cost: Default::default(),
            faults: Vec::new(),
            trail: Vec::new(),
            position: failure.position,
            typed: failure.typed.clone(),
        };
        match &failure.cause {
            Cause::BuildFailed(complaint) => {
                let complaint = if failure.stderr.is_empty() { complaint } else { &failure.stderr };
                let lines = complaint.lines().filter(|line| {
                    !line.trim_start().starts_with("at ") && !line.trim().is_empty()
                });
                finding.details = lines.take(COMPLAINT_LINES).collect::<Vec<_>>().join("\n");
                (finding.stderr, finding.dialogue, finding.difference, finding.inputs) =
                    Default::default();
            }
            Cause::Reported(reported) => super::calls::add_detail(&mut finding, reported, lang),
            Cause::Rejected(reason) => {
                finding.details = reason.lines().skip(1).collect::<Vec<_>>().join("\n")
            }
            Cause::Crashed(_) | Cause::Signalled(_)
                if failure.difference.as_ref().is_some_and(|both| both.actual.is_empty()) =>
            {
                finding.difference = None
            }
            _ => {}
        }
        if self.assignment.referee.is_some() && finding.dialogue.len() > REFEREED_TURNS {
            let left_out =
                finding.dialogue.drain(..finding.dialogue.len() - REFEREED_TURNS).count();
            finding.notes.push(say!(lang, "note-earlier-turns", count = left_out));
        }
        finding.notes.extend(self.likely_mistake(failure));
        finding.notes.extend(failure.refusals.iter().map(|refusal| match refusal {
            Refusal::Read(path) => say!(lang, "refused-read", path = path),
            Refusal::Write(path) => say!(lang, "refused-write", path = path),
            Refusal::Network => say!(lang, "refused-network"),
            Refusal::OtherProcess => say!(lang, "refused-process"),
        }));
        finding
    }

    /// Mistakes that look right in a student's own terminal.
    fn likely_mistake(&self, failure: &Failure) -> Option<String> {
        let stays_open = failure.cause == Cause::WantsMore && failure.difference.is_none();
        let symptom = if stays_open { Symptom::StaysOpen } else { Symptom::Other };
        let advice =
            language::advice(self.language.as_deref(), symptom, &failure.stderr, self.lang);
        if advice.is_some() {
            return advice;
        }
        let Difference { expected, actual } = failure.difference.as_ref()?;
        // A crash's trace may quote the line that prints the text.
        let in_stderr = failure.location.is_none()
            && expected.trim().len() > 3
            && failure.stderr.contains(expected.trim());
        match () {
            () if in_stderr => Some(say!(self.lang, "note-in-stderr")),
            () if failure.is_echo() => Some(say!(self.lang, "note-echo")),
            () if actual.contains('\x1b') && !expected.contains('\x1b') => {
                Some(say!(self.lang, "note-escape-codes"))
            }
            () => None,
        }
    }

    /// What a prompt asks for, in the author's words.
    fn asks(&self, line: &str) -> Option<&str> {
        let prompts = self.assignment.generate.iter().flat_map(|generate| &generate.prompts);
        prompts
            .filter(|prompt| line.contains(&prompt.text))
            .find_map(|prompt| prompt.asks.as_ref())
            .map(|asks| asks.get(self.lang))
    }

    fn when(&self, failure: &Failure) -> String {
        let lang = self.lang;
        let shown = |input: &str| match input.parse::<f64>() {
            Ok(_) => input.to_owned(),
            Err(_) => format!("\"{}\"", shorten(input, 30)),
        };
        let inputs: Vec<String> = failure.inputs().map(shown).collect();
        match (&inputs[..], failure.line) {
            (_, Some(line)) => say!(lang, "when-line", line = line),
            ([], None) if failure.before.is_empty() => say!(lang, "when-running"),
            ([], None) => say!(lang, "when-start"),
            ([empty], None) if empty == "\"\"" => say!(lang, "when-empty"),
            ([_, _, _, _, _, ..], None) => say!(
                lang,
                "when-after",
                inputs = format!("… {}", inputs[inputs.len() - 3..].join(", "))
            ),
            _ => say!(lang, "when-after", inputs = inputs.join(", ")),
        }
    }

    fn message(&self, failure: &Failure) -> String {
        let lang = self.lang;
        let when = self.when(failure);
        let Difference { expected, actual } = failure.difference.clone().unwrap_or_default();
        let quoted = |text: &str| shorten(text.trim(), 60);
        let should = match self.asks(&expected) {
            Some(what) => say!(lang, "should-ask", what = what),
            None if expected.trim().is_empty() && failure.cause == Cause::EndedEarly => {
                say!(lang, "should-wait")
            }
            None if expected.trim().is_empty() => say!(lang, "should-nothing"),
            None => say!(lang, "should-print", text = quoted(&expected)),
        };
        let place = failure
            .location
            .as_ref()
            .map_or(String::new(), |at| say!(lang, "at-line", file = at.file, line = at.line));
        let asked_before =
            failure.before.iter().rev().nth(1).and_then(|turn| self.asks(last_line(&turn.output)));
        let did = match self.asks(&actual) {
            Some(what) if asked_before == Some(what) => say!(lang, "did-ask-again", what = what),
            Some(what) => say!(lang, "did-ask", what = what),
            None => say!(lang, "did-print", text = quoted(&actual)),
        };
        let only_spacing = expected.split_whitespace().collect::<String>()
            == actual.split_whitespace().collect::<String>();
        match &failure.cause {
            Cause::WrongText | Cause::WaitsEarly
                if only_spacing
                    || failure.cause == Cause::WrongText && actual.trim().is_empty() =>
            {
                say!(lang, "wrong-spacing", when = when)
            }
            Cause::WrongText
                if quoted(&expected) == quoted(&actual)
                    || self
                        .asks(&actual)
                        .is_some_and(|what| Some(what) == self.asks(&expected)) =>
            {
                say!(lang, "wrong-detail", when = when)
            }
            Cause::WrongText => say!(lang, "wrong-text", when = when, did = did, should = should),
            Cause::LeftOut => say!(lang, "left-out", when = when, text = quoted(&expected)),
            Cause::WaitsEarly => say!(lang, "waits-early", when = when, should = should),
            Cause::ReadsOn if failure.inputs().next_back() == Some("") => {
                say!(lang, "skips-empty", when = when)
            }
            Cause::ReadsOn if failure.inputs().next().is_none() => {
                say!(lang, "reads-first", should = should)
            }
            Cause::ReadsOn => say!(lang, "reads-on", when = when, should = should),
            Cause::WantsMore if expected.trim().is_empty() => say!(lang, "wants-more", when = when),
            Cause::WantsMore => say!(lang, "wants-more-instead", when = when, should = should),
            Cause::EndedEarly => say!(lang, "ended-early", when = when, should = should),
            Cause::PrintedNothing => say!(lang, "printed-nothing"),
            Cause::Crashed(error) => {
                say!(lang, "crashed", when = when, place = place, error = error)
            }
            Cause::Signalled(signal) => {
                say!(lang, "crashed", when = when, place = place, error = self.signal(*signal))
            }
            Cause::ExitCode { expected, actual } => {
                say!(lang, "exit-code", expected = expected, actual = actual)
            }
            Cause::Exceeded(limit) => self.limit(*limit, &when),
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
            Cause::Reported(reported) => super::calls::message(reported, lang),
            Cause::NotRun => String::new(),
        }
    }

    fn signal(&self, signal: i32) -> String {
        match signal {
            7 | 11 => say!(self.lang, "signal-memory"),
            4 | 8 => say!(self.lang, "signal-arithmetic"),
            6 => say!(self.lang, "signal-abort"),
            _ => say!(self.lang, "signal-other", signal = signal),
        }
    }

    fn limit(&self, limit: Limit, when: &str) -> String {
        let (lang, limits) = (self.lang, self.limits);
        let megabytes = |bytes: u64| (bytes as f64 / MEGABYTE as f64 * 10.0).round() / 10.0;
        match limit {
            Limit::Cpu
                if self
                    .assignment
                    .cases
                    .iter()
                    .all(|case| case.conditions() == Conditions::Contest) =>
            {
                say!(lang, "limit-slow", seconds = limits.cpu.as_secs_f64())
            }
            Limit::Cpu => say!(lang, "limit-cpu", when = when, seconds = limits.cpu.as_secs_f64()),
            Limit::Wall => {
                say!(lang, "limit-wall", when = when, seconds = limits.wall.as_secs_f64())
            }
            Limit::Memory => {
                say!(lang, "limit-memory", when = when, megabytes = megabytes(limits.memory))
            }
            Limit::Output => say!(lang, "limit-output", when = when),
            Limit::Disk => {
                say!(lang, "limit-disk", when = when, megabytes = megabytes(limits.disk))
            }
            Limit::Processes => {
                say!(lang, "limit-processes", when = when, count = limits.processes)
            }
        }
    }
}

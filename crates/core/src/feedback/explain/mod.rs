//! Puts a failure or a slip into plain words.

mod quote;
mod sentence;

pub use self::quote::quote;
use self::sentence::Sentence;
use super::{MESSAGES, calls};
use crate::plan::{Case, Plan, Script};
use crate::prelude::*;

use crate::limits::Limits;
use crate::result::Finding;
use crate::result::outcome::{Cause, Difference, Failure, Position, Typed, Verdict};
use crate::run::Refusal;
use crate::text::catalogue::{Lang, say};
use crate::text::shell_word;

/// How much of a referee's dialogue a finding shows. The whole of it is with the case.
const REFEREED_TURNS: usize = 2;
const COMPLAINT_LINES: usize = 14;
/// That a few lines follow a difference goes without saying.
const LINES_WORTH_TELLING: u64 = 10;

/// What depends on a program's language.
#[derive(Clone, Copy)]
pub struct Runtime<'a> {
    /// What one case of the program may use.
    pub limits: Limits,
    /// The language's advice on a failure that looks right in a student's own terminal.
    pub advice: &'a dyn Fn(&Failure) -> Option<String>,
}

/// Words the findings of one program.
pub struct Explainer<'a> {
    plan: &'a Plan,
    lang: Lang,
    runtime: Runtime<'a>,
}

impl<'a> Explainer<'a> {
    /// For the program of `result`, in its language of feedback.
    pub fn new(plan: &'a Plan, runtime: Runtime<'a>, lang: Lang) -> Self {
        Self { plan, lang, runtime }
    }

    /// The finding of a failure. The caller adds its cases and its hint.
    pub fn finding(&self, failure: &Failure) -> Finding {
        let sentence =
            Sentence { plan: self.plan, lang: self.lang, limits: self.runtime.limits, failure };
        let mut finding = Finding {
            kind: failure.cause.verdict(),
            message: sentence.text(),
            location: failure.location.clone(),
            ..Finding::default()
        };
        if let Cause::BuildFailed(complaint) = &failure.cause {
            let complaint = if failure.stderr.is_empty() { complaint } else { &failure.stderr };
            finding.details = self.start_of(complaint);
        } else {
            self.add_run(&mut finding, failure);
        }
        calls::add_detail(&mut finding, failure, self.lang);
        finding.notes.extend(self.likely_mistake(failure));
        finding.notes.extend(failure.refusals.iter().map(|refusal| self.refused(refusal)));
        finding
    }

    /// Adds what `case` gave the program, where its failure does not show that.
    pub fn add_start(&self, finding: &mut Finding, case: &Case, cause: &Cause) {
        if finding.kind == Verdict::BuildFailed || !case.kind.runs_program() {
            return;
        }
        let arguments: Vec<String> = case.args().iter().map(|word| shell_word(word)).collect();
        if !arguments.is_empty() {
            finding
                .notes
                .insert(0, say!(self.lang, "note-arguments", arguments = arguments.join(" ")));
        } else if self.plan.cases.iter().any(|other| !other.args().is_empty()) {
            finding.notes.insert(0, say!(self.lang, "note-no-arguments"));
        }
        let is_after_the_run = matches!(cause, Cause::FileMissing(_) | Cause::FileDiffers(_));
        let lines: Vec<String> = match case.kind.script() {
            Some(Script::Transcript(transcript)) => {
                transcript.inputs().map(str::to_owned).collect()
            }
            Some(Script::Pair { inputs, .. }) => inputs.to_vec(),
            None => Vec::new(),
        };
        if is_after_the_run && finding.typed.is_none() && !lines.is_empty() {
            finding.typed = Some(Typed { total: lines.len() as u64, lines });
        }
    }

    /// The first lines of a compiler's complaint. Its later errors mostly follow from the first.
    fn start_of(&self, complaint: &str) -> String {
        let is_telling = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with("at ");
        let lines: Vec<&str> = complaint.lines().filter(is_telling).collect();
        if lines.len() <= COMPLAINT_LINES {
            return lines.join("\n");
        }
        let cut = say!(self.lang, "more-lines", count = lines.len() - COMPLAINT_LINES);
        format!("{}\n{cut}", lines[..COMPLAINT_LINES].join("\n"))
    }

    /// Adds what was typed and printed.
    fn add_run(&self, finding: &mut Finding, failure: &Failure) {
        finding.inputs = failure.inputs().map(str::to_owned).collect();
        finding.typed = failure.typed.clone();
        finding.dialogue = failure.before.clone();
        finding.stderr = failure.stderr.clone();
        // After a crash, what should have come next is beside the point.
        let has_crashed = matches!(failure.cause, Cause::Crashed(_) | Cause::Signalled(_));
        finding.difference =
            failure.difference.clone().filter(|both| !has_crashed || !both.actual.is_empty());
        if let Some(difference) = &finding.difference {
            finding.position = failure.position;
            if !difference.actual.is_empty() {
                finding
                    .notes
                    .extend(failure.position.map(|position| self.place(position, failure)));
            }
        }
        if let Cause::Rejected(reason) = &failure.cause {
            finding.details = reason.lines().skip(1).collect::<Vec<_>>().join("\n");
        }
        if self.plan.has_referee() {
            let earlier = finding.dialogue.len().saturating_sub(REFEREED_TURNS);
            finding.dialogue.drain(..earlier);
            finding.cut_turns = earlier;
        }
    }

    fn place(&self, position: Position, failure: &Failure) -> String {
        let lang = self.lang;
        let Position { line, column, lines_after } = position;
        let place = match &failure.cause {
            Cause::FileDiffers(_) => say!(lang, "note-place-in-file", line = line, column = column),
            _ => say!(lang, "note-place", line = line, column = column),
        };
        if lines_after < LINES_WORTH_TELLING {
            return place;
        }
        format!("{place} {}", say!(lang, "note-lines-after", count = lines_after))
    }

    /// Mistakes that look right in a student's own terminal.
    fn likely_mistake(&self, failure: &Failure) -> Option<String> {
        let lang = self.lang;
        let advice = (self.runtime.advice)(failure);
        if advice.is_some() {
            return advice;
        }
        let Difference { expected, actual } = failure.difference.as_ref()?;
        // A crash's trace may quote the line that prints the text.
        let is_in_stderr = failure.location.is_none()
            && expected.trim().len() > 3
            && failure.stderr.contains(expected.trim());
        if is_in_stderr {
            Some(say!(lang, "note-in-stderr"))
        } else if failure.is_echo() {
            Some(say!(lang, "note-echo"))
        } else if actual.contains('\x1b') && !expected.contains('\x1b') {
            Some(say!(lang, "note-escape-codes"))
        } else {
            None
        }
    }

    fn refused(&self, refusal: &Refusal) -> String {
        match refusal {
            Refusal::Read(path) => say!(self.lang, "refused-read", path = path),
            Refusal::Write(path) => say!(self.lang, "refused-write", path = path),
            Refusal::Network => say!(self.lang, "refused-network"),
            Refusal::OtherProcess => say!(self.lang, "refused-process"),
        }
    }
}

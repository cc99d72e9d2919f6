//! Puts a failed call, test or command into a beginner's words.

use crate::prelude::*;
use crate::result::Finding;
use crate::result::outcome::{Activity, Cause, Failure};
use crate::run::Limit;
use crate::text::catalogue::{Lang, catalogue, say};
use crate::text::shorten;

catalogue!("messages.toml");

/// How much of a call or a value fits into a sentence.
const QUOTED: usize = 60;
/// How much of what a test or a command said is shown.
const SAID_LINES: usize = 20;

/// The finding's sentence, if the failure is one of a call, a test or a command.
pub fn message(failure: &Failure, lang: Lang) -> Option<String> {
    let subject = subject(&failure.during, lang)?;
    let short = |text: &str| shorten(text, QUOTED);
    Some(match &failure.cause {
        Cause::Missing { name, similar: None } => say!(lang, "missing", name = name),
        Cause::Missing { name, similar: Some(similar) } => {
            say!(lang, "misspelt", name = name, similar = short(similar))
        }
        Cause::OtherArguments(_) => say!(lang, "other-arguments", subject = subject),
        Cause::OtherDeclaration(_) => say!(lang, "other-declaration", subject = subject),
        Cause::PrintedInstead => say!(lang, "printed-instead", subject = subject),
        Cause::ReturnedInstead => say!(lang, "returned-instead", subject = subject),
        Cause::ReturnedNothing { expected } => {
            say!(lang, "returned-nothing", subject = subject, expected = short(expected))
        }
        Cause::WrongType { expected, actual } => say!(
            lang,
            "wrong-type",
            subject = subject,
            actual = short(&actual.value),
            actual_type = short(&actual.kind),
            expected = short(&expected.value),
            expected_type = expected.kind,
        ),
        Cause::WrongValue { expected, actual } if short(expected) == short(actual) => {
            say!(lang, "wrong-detail", subject = subject)
        }
        Cause::WrongValue { expected, actual } => say!(
            lang,
            "wrong-value",
            subject = subject,
            actual = short(actual),
            expected = short(expected),
        ),
        Cause::WrongText => say!(lang, "wrong-print", subject = subject),
        Cause::ChangedArgument(name) => {
            say!(lang, "changed-argument", subject = subject, name = name)
        }
        Cause::Crashed(error) => {
            say!(lang, "raised", subject = subject, error = shorten(error, 200))
        }
        Cause::WrongError { expected, actual: None } => {
            say!(lang, "not-raised", subject = subject, expected = short(expected))
        }
        Cause::WrongError { expected, actual: Some(actual) } => say!(
            lang,
            "wrong-error",
            subject = subject,
            actual = short(actual),
            expected = short(expected),
        ),
        Cause::WantsMore => say!(lang, "wants-input", subject = subject),
        Cause::LeftInput => say!(lang, "left-input", subject = subject),
        Cause::EndedEarly => say!(lang, "exited", subject = subject),
        Cause::Signalled(signal) => say!(lang, "signalled", subject = subject, signal = signal),
        Cause::Exceeded(Limit::Cpu | Limit::Wall) => say!(lang, "limit-time", subject = subject),
        Cause::Exceeded(Limit::Memory) => say!(lang, "limit-memory", subject = subject),
        Cause::Exceeded(Limit::Output | Limit::Disk) => {
            say!(lang, "limit-output", subject = subject)
        }
        Cause::Exceeded(Limit::Processes) => say!(lang, "limit-processes", subject = subject),
        Cause::Failed(_) => say!(lang, "failed", subject = subject),
        Cause::NoResult(_) => say!(lang, "no-result", subject = subject),
        _ => return None,
    })
}

/// Adds what the test or the command said, and advice on the mistake.
pub fn add_detail(finding: &mut Finding, failure: &Failure, lang: Lang) {
    if let Activity::Call { skipped: Some(line), .. } = failure.during {
        finding.notes.push(say!(lang, "note-skipped", line = line));
    }
    match (&failure.cause, &failure.during) {
        (
            Cause::Failed(said)
            | Cause::NoResult(said)
            | Cause::OtherArguments(said)
            | Cause::OtherDeclaration(said),
            _,
        ) => {
            let mut lines: Vec<&str> = said.trim_end().lines().collect();
            if lines.len() > SAID_LINES {
                lines.splice(SAID_LINES.., ["…"]);
            }
            finding.details = lines.join("\n");
        }
        (Cause::PrintedInstead, _) => finding.notes.push(say!(lang, "note-return")),
        (Cause::ReturnedNothing { .. }, _) => finding.notes.push(say!(lang, "note-no-return")),
        (Cause::ChangedArgument(_), _) => finding.notes.push(say!(lang, "note-copy")),
        (Cause::WantsMore | Cause::EndedEarly, Activity::Loading) => {
            finding.notes.push(say!(lang, "note-guard"));
        }
        (Cause::EndedEarly, Activity::Test(_) | Activity::Command(_)) => {
            finding.notes.push(say!(lang, "note-exit"));
        }
        (Cause::WantsMore, Activity::Call { .. } | Activity::Test(_)) => {
            finding.notes.push(say!(lang, "note-parameters"))
        }
        _ => {}
    }
}

fn subject(subject: &Activity, lang: Lang) -> Option<String> {
    Some(match subject {
        Activity::Running => return None,
        Activity::Loading => say!(lang, "subject-loading"),
        Activity::Call { source, .. } => {
            let mut lines = source.lines();
            let first = shorten(lines.next().unwrap_or_default(), QUOTED);
            let more = if lines.next().is_some() { " …" } else { "" };
            format!("`{first}{more}`")
        }
        Activity::Test(name) => say!(lang, "subject-test", name = shorten(name, 100)),
        Activity::Command(name) => say!(lang, "subject-command", name = shorten(name, QUOTED)),
    })
}

//! Puts a failed call, test or command into a beginner's words.

use crate::result::Finding;
use crate::result::calls::{Flaw, Reported, Subject};
use crate::run::Limit;
use crate::text::catalogue::{Lang, catalogue, say};
use crate::text::shorten;

catalogue!("messages.toml");

/// How much of a call or a value fits into a sentence.
const QUOTED: usize = 60;
/// How much of what a test or a command said is shown.
const SAID_LINES: usize = 20;

/// The finding's sentence.
pub fn message(reported: &Reported, lang: Lang) -> String {
    let subject = subject(&reported.subject, lang);
    let short = |text: &str| shorten(text, QUOTED);
    match &reported.flaw {
        Flaw::Missing { name, similar: None } => say!(lang, "missing", name = name),
        Flaw::Missing { name, similar: Some(similar) } => {
            say!(lang, "misspelt", name = name, similar = short(similar))
        }
        Flaw::OtherArguments(_) => say!(lang, "other-arguments", subject = subject),
        Flaw::PrintedInstead => say!(lang, "printed-instead", subject = subject),
        Flaw::ReturnedInstead => say!(lang, "returned-instead", subject = subject),
        Flaw::ReturnedNothing { expected } => {
            say!(lang, "returned-nothing", subject = subject, expected = short(expected))
        }
        Flaw::WrongType { expected, actual } => say!(
            lang,
            "wrong-type",
            subject = subject,
            actual = short(&actual.value),
            actual_type = short(&actual.kind),
            expected = short(&expected.value),
            expected_type = expected.kind,
        ),
        Flaw::WrongValue { expected, actual } if short(expected) == short(actual) => {
            say!(lang, "wrong-detail", subject = subject)
        }
        Flaw::WrongValue { expected, actual } => say!(
            lang,
            "wrong-value",
            subject = subject,
            actual = short(actual),
            expected = short(expected),
        ),
        Flaw::WrongPrint => say!(lang, "wrong-print", subject = subject),
        Flaw::ChangedArgument(name) => {
            say!(lang, "changed-argument", subject = subject, name = name)
        }
        Flaw::Raised(error) => say!(lang, "raised", subject = subject, error = shorten(error, 200)),
        Flaw::WrongError { expected, actual: None } => {
            say!(lang, "not-raised", subject = subject, expected = short(expected))
        }
        Flaw::WrongError { expected, actual: Some(actual) } => say!(
            lang,
            "wrong-error",
            subject = subject,
            actual = short(actual),
            expected = short(expected),
        ),
        Flaw::WantsInput => say!(lang, "wants-input", subject = subject),
        Flaw::LeftInput => say!(lang, "left-input", subject = subject),
        Flaw::Exited => say!(lang, "exited", subject = subject),
        Flaw::Signalled(signal) => say!(lang, "signalled", subject = subject, signal = signal),
        Flaw::Exceeded(Limit::Cpu | Limit::Wall) => say!(lang, "limit-time", subject = subject),
        Flaw::Exceeded(Limit::Memory) => say!(lang, "limit-memory", subject = subject),
        Flaw::Exceeded(Limit::Output | Limit::Disk) => {
            say!(lang, "limit-output", subject = subject)
        }
        Flaw::Exceeded(Limit::Processes) => say!(lang, "limit-processes", subject = subject),
        Flaw::Failed(_) => say!(lang, "failed", subject = subject),
        Flaw::NoResult(_) => say!(lang, "no-result", subject = subject),
    }
}

/// Adds what the test or the command said, and advice on the mistake.
pub fn add_detail(finding: &mut Finding, reported: &Reported, lang: Lang) {
    match (&reported.flaw, &reported.subject) {
        (Flaw::Failed(said) | Flaw::NoResult(said) | Flaw::OtherArguments(said), _) => {
            let mut lines: Vec<&str> = said.trim_end().lines().collect();
            if lines.len() > SAID_LINES {
                lines.splice(SAID_LINES.., ["…"]);
            }
            finding.details = lines.join("\n");
        }
        (Flaw::PrintedInstead, _) => finding.notes.push(say!(lang, "note-return")),
        (Flaw::ReturnedNothing { .. }, _) => finding.notes.push(say!(lang, "note-no-return")),
        (Flaw::ChangedArgument(_), _) => finding.notes.push(say!(lang, "note-copy")),
        (Flaw::WantsInput | Flaw::Exited, Subject::Loading) => {
            finding.notes.push(say!(lang, "note-guard"));
        }
        (Flaw::WantsInput, _) => finding.notes.push(say!(lang, "note-parameters")),
        _ => {}
    }
}

fn subject(subject: &Subject, lang: Lang) -> String {
    match subject {
        Subject::Loading => say!(lang, "subject-loading"),
        Subject::Call { source, .. } => {
            let mut lines = source.lines();
            let first = shorten(lines.next().unwrap_or_default(), QUOTED);
            let more = if lines.next().is_some() { " …" } else { "" };
            format!("`{first}{more}`")
        }
        Subject::Test(name) => say!(lang, "subject-test", name = shorten(name, 100)),
        Subject::Command(name) => say!(lang, "subject-command", name = shorten(name, QUOTED)),
    }
}

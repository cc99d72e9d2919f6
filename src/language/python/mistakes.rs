//! The classic mistakes in Python.

use crate::language::support::{Clues, Mistake};
use crate::text::catalogue::{Lang, catalogue, say};
use crate::text::pattern;

catalogue!("messages.toml");

/// Why the line that is at fault printed a None.
pub(super) fn printed_none<'a>(evidence: &Clues<'a>, lang: Lang) -> Option<Mistake<'a>> {
    let line = evidence.line.filter(|_| !evidence.expected.contains("None"))?;
    let shows_none = evidence.actual.contains("None") && !line.contains("None");
    let note = if pattern!(r"\binput\s*\(\s*print\s*\(").is_match(line) {
        say!(lang, "input-print")
    } else if pattern!(r"\bprint\s*\(.*\w\(").is_match(line) && shows_none {
        say!(lang, "prints-none")
    } else {
        return None;
    };
    Some(Mistake { frame: None, note })
}

/// Why a program that reads a password behaves otherwise here than on the student's screen.
pub(super) fn needs_terminal(stderr: &str, lang: Lang) -> Option<String> {
    stderr.contains("GetPassWarning").then(|| say!(lang, "getpass"))
}

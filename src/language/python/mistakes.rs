//! The classic mistakes in Python.

use crate::language::support::{Evidence, Mistake};
use crate::text::catalogue::{Lang, catalogue, say};
use crate::text::pattern;

catalogue!("messages.toml");

/// Why the line that is at fault printed a None.
pub(super) fn printed_none<'a>(evidence: &Evidence<'a>, lang: Lang) -> Option<Mistake<'a>> {
    if !evidence.actual.contains("None") || evidence.expected.contains("None") {
        return None;
    }
    let line = evidence.line?;
    let note = if pattern!(r"\binput\s*\(\s*print\s*\(").is_match(line) {
        say!(lang, "input-print")
    } else if pattern!(r"\bprint\s*\(.*\w\(").is_match(line) && !line.contains("None") {
        say!(lang, "prints-none")
    } else {
        return None;
    };
    Some(Mistake { frame: None, note })
}

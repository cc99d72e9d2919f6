//! Reads what the interpreter writes to stderr as a program ends.

use crate::language::crash::{Crash, CrashKind, Frame, captured, frames_by};
use crate::text::pattern;

/// The exception that ends the last traceback.
pub(super) fn crash(stderr: &str) -> Option<Crash<'_>> {
    let last_frame = pattern!(r#"(?m)^  File ".*", line \d+.*\n(?:[ \t].*\n|…\n|\n)*(\S.*)"#);
    let text = match last_frame.captures_iter(stderr).last() {
        Some(found) => found.get(1)?.as_str(),
        // A file that cannot be decoded has no line to point at.
        None => captured(pattern!(r"\A(SyntaxError: .*)"), stderr)?,
    };
    let kind = if pattern!(r"^(Syntax|Indentation|Tab)Error\b").is_match(text) {
        CrashKind::Syntax
    } else if text.contains("MemoryError") {
        CrashKind::Memory
    } else if text.contains("EOFError") {
        CrashKind::EndOfInput
    } else {
        CrashKind::Other
    };
    Some(Crash { kind, text })
}

/// The frames outside the standard library, whose files a student's may be named after.
pub(super) fn frames(trace: &str) -> Vec<Frame<'_>> {
    let mut frames = frames_by(pattern!(r#"File "(.*)", line (\d+)"#), trace);
    frames.retain(|frame| !pattern!(r"[/\\]lib[/\\]python\d").is_match(frame.file));
    frames.reverse();
    frames
}

/// `sys.exit("text")` writes the text to stderr and exits with 1. Warnings are not part of it.
pub(super) fn exit_message(stderr: &str, code: i32) -> Option<String> {
    if code != 1 || crash(stderr).is_some() {
        return None;
    }
    let warning = pattern!(r"(?m)^.*:\d+: \w*Warning: .*\n(?:  .*\n)?");
    let message = warning.replace_all(stderr, "");
    (!message.is_empty()).then(|| message.into_owned())
}

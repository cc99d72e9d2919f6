//! Reads Java's source without a parser.

use crate::language::braces::code;
use crate::text::pattern;

/// The line of a `nextLine()` whose text is used, straight after a read that leaves the rest of a
/// line, with the name of that read.
pub(super) fn rest_of_line_read(text: &str) -> Option<(usize, String)> {
    let code = code(text);
    let read = pattern!(r"\.\s*(next(?:Line|Int|Long|Double|Float|Boolean|))\s*\(\s*\)(\s*;)?");
    let mut word_read: Option<&str> = None;
    for found in read.captures_iter(&code) {
        let method = found.get(1)?;
        if method.as_str() != "nextLine" {
            word_read = Some(method.as_str());
            continue;
        }
        let before = code[..method.start()]
            .trim_end_matches(|c: char| c.is_alphanumeric() || " \t\r\n._".contains(c));
        let is_discarded = before.ends_with([';', '{', '}', ')']) && found.get(2).is_some();
        if let Some(earlier) = word_read.take().filter(|_| !is_discarded) {
            return Some((code[..method.start()].matches('\n').count() + 1, earlier.to_owned()));
        }
    }
    None
}

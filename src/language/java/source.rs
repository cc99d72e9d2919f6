//! Reads Java's source without a parser.

use crate::text::pattern;

/// The text without its comments and literals, in one pass whatever is left open. Each
/// line keeps its number.
pub(super) fn code(text: &str) -> String {
    let mut code = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(['/', '"', '\'']) {
        code += &rest[..start];
        code.push(' ');
        rest = &rest[start..];
        let enclosures = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\"")];
        rest = match enclosures.into_iter().find(|(opening, _)| rest.starts_with(opening)) {
            Some((opening, closing)) => {
                let inside = &rest[opening.len()..];
                let end = inside.find(closing).map_or(inside.len(), |end| end + closing.len());
                code.extend(inside[..end].matches('\n'));
                &inside[end..]
            }
            None if rest.starts_with('/') => &rest[1..],
            None => after_literal(rest),
        };
    }
    code + rest
}

/// What follows the string or character that `text` starts with.
fn after_literal(text: &str) -> &str {
    let mut characters = text.chars();
    let quote = characters.next();
    while let Some(character) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if Some(character) == quote || character == '\n' {
            break;
        }
    }
    characters.as_str()
}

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

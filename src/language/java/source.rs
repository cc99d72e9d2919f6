//! Reads Java's source without a parser.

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

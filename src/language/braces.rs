//! Reads the source of a language with braces and C's comments, without a parser.

/// `text` with spaces in the place of its comments, and of what is inside its strings and
/// characters. Every byte keeps its offset and every line its number, whatever is left open.
pub(super) fn code(text: &str) -> String {
    let mut code = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(['/', '"', '\'']) {
        code += &rest[..start];
        rest = &rest[start..];
        let enclosures = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\"")];
        let length = match enclosures.into_iter().find(|(opening, _)| rest.starts_with(opening)) {
            Some((opening, closing)) => rest[opening.len()..]
                .find(closing)
                .map_or(rest.len(), |end| opening.len() + end + closing.len()),
            None if rest.starts_with('/') => 1,
            None => literal_length(rest),
        };
        let is_comment = length > 1 && rest.starts_with('/');
        for (at, byte) in rest[..length].bytes().enumerate() {
            let is_edge = !is_comment && (at == 0 || at + 1 == length) && b"/\"'".contains(&byte);
            code.push(if is_edge || byte == b'\n' { byte.into() } else { ' ' });
        }
        rest = &rest[length..];
    }
    code + rest
}

/// The length of the string or character that `text` starts with.
fn literal_length(text: &str) -> usize {
    let mut characters = text.chars();
    let quote = characters.next();
    while let Some(character) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if Some(character) == quote || character == '\n' {
            break;
        }
    }
    text.len() - characters.as_str().len()
}

/// `code` with spaces in the place of all that is inside brackets of any kind.
pub(super) fn outermost(code: &str) -> String {
    let mut depth = 0usize;
    let mut outer = String::new();
    for character in code.chars() {
        depth = depth.saturating_sub(usize::from(")]}".contains(character)));
        if depth == 0 || character == '\n' {
            outer.push(character);
        } else {
            outer.extend(std::iter::repeat_n(' ', character.len_utf8()));
        }
        depth += usize::from("([{".contains(character));
    }
    outer
}

/// The line that the byte `at` of `text` is on, from 1.
pub(super) fn line_at(text: &str, at: usize) -> usize {
    text[..at].matches('\n').count() + 1
}

/// Whether a character can be a part of a name.
pub(super) fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || "_$".contains(character)
}

/// Each name in `code`, with its offset.
pub(super) fn names(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = code.split(|character| !is_in_name(character));
    let names = words.filter(|word| word.starts_with(|first: char| !first.is_numeric()));
    names.map(move |name| (name.as_ptr().addr() - code.as_ptr().addr(), name))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded::seeded(500))]

        #[test]
        fn blanking_moves_nothing(text in r#"(/|\*|"|'|\\|ä|\n|\(|\}|a){0,16}"#) {
            let breaks = |text: &str| Vec::from_iter(text.match_indices('\n').map(|(at, _)| at));
            let blanked = outermost(&code(&text));
            prop_assert_eq!((blanked.len(), breaks(&blanked)), (text.len(), breaks(&text)));
        }
    }
}

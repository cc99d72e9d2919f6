//! Finds a program's string literals, which tell its fixed text from the values that it prints.

use super::Support;
use crate::files::{ReadBlob, Tree};
use crate::limits::MEGABYTE;
use crate::text::pattern;

/// The string literals of those `sources` that are in the language of `support`.
pub fn literals(support: &(impl Support + ?Sized), sources: &Tree) -> Option<Vec<String>> {
    let comment = support.line_comment()?;
    let endings = support.settings().extensions.unwrap_or_default();
    let is_source = |path: &str| {
        support.is_included(path)
            || endings.iter().any(|ending| path.ends_with(&format!(".{ending}")))
    };
    let mut found = Vec::new();
    for (_, blob) in sources.iter().filter(|(path, blob)| is_source(path) && blob.size() < MEGABYTE)
    {
        scan(&blob.text().ok()?, comment, &mut found);
    }
    Some(found).filter(|all| !all.is_empty())
}

/// Adds the literals of `source`, and those that stand in their holes, to `found`.
fn scan(mut source: &str, comment: &str, found: &mut Vec<String>) {
    let after = |text: &str, end: &str| text.find(end).map_or(text.len(), |at| at + end.len());
    while let Some(first) = source.chars().next() {
        let quote =
            ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|quote| source.starts_with(quote));
        let length = match quote.and_then(|quote| literal(source, quote)) {
            Some((text, length)) => {
                for hole in pattern!(r"\{[^{}]*\}").find_iter(&text) {
                    scan(hole.as_str(), "\n", found);
                }
                found.push(text);
                length
            }
            None if source.starts_with(comment) => after(source, "\n"),
            None if comment == "//" && source.starts_with("/*") => after(source, "*/"),
            None => first.len_utf8(),
        };
        source = &source[length..];
    }
}

/// The text and the length of the literal that `source` starts with, if it is closed.
fn literal(source: &str, quote: &str) -> Option<(String, usize)> {
    let mut text = String::new();
    let mut characters = source.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        match character {
            _ if source[at..].starts_with(quote) => {
                let shown = anstream::adapter::strip_str(&text).to_string();
                return Some((shown, at + quote.len()));
            }
            '\n' if quote == "\"" || quote == "'" => return None,
            '\\' => {
                let escape = pattern!(r"^(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|033|e\b|(?s).)")
                    .find(&source[at + 1..])?
                    .as_str();
                characters.nth(escape.chars().count() - 1);
                text.extend(unescaped(escape));
            }
            _ => text.push(character),
        }
    }
    None
}

fn unescaped(escape: &str) -> Option<char> {
    match escape {
        "n" | "r" => Some('\n'),
        "t" => Some('\t'),
        "033" | "e" => Some('\x1b'),
        "\n" => None,
        _ if escape.len() > 2 && escape.is_ascii() => {
            char::from_u32(u32::from_str_radix(&escape[1..], 16).ok()?)
        }
        _ => escape.chars().next(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scanned(source: &str, comment: &str) -> Vec<String> {
        let mut found = Vec::new();
        scan(source, comment, &mut found);
        found
    }

    #[test]
    fn literals_are_found_past_comments_and_inside_holes() {
        let python = "# it's \"no\"\nprint(f\"You {'win' if a // 2 else 'lose'}\\n\", '\\033[1mp\\u00e4\\'')";
        assert_eq!(
            scanned(python, "#"),
            ["win", "lose", "You {'win' if a // 2 else 'lose'}\n", "pä'"]
        );
        assert_eq!(
            scanned("/* \"no\" */ puts(\"a // b\"); // 'no'\nc = '#';", "//"),
            ["a // b", "#"]
        );
    }
}

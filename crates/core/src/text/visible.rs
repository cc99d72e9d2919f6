//! Makes untrusted text safe to show: nothing in it moves a cursor, hides or reorders.

use unicode_width::UnicodeWidthChar;

use super::printed::stray_byte;
use crate::prelude::*;

/// The visible spelling of a character that would not show as itself.
pub fn stand_in(character: char) -> Option<String> {
    if let Some(byte) = stray_byte(character) {
        return Some(format!("\\x{byte:02X}"));
    }
    let code = u32::from(character);
    let format_control = matches!(
        code,
        0xAD | 0x34F | 0x61C | 0x180E | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x206F
            | 0xFEFF | 0xFFF9..=0xFFFB | 0xFFFE | 0xFFFF | 0xE0000..=0xE007F
    );
    match character {
        ' ' => None,
        '\n' => Some("\\n".to_owned()),
        '\t' => Some("\\t".to_owned()),
        '\r' => Some("\\r".to_owned()),
        '\x1b' => Some("\\e".to_owned()),
        _ if character.is_control() || character.is_whitespace() || format_control => {
            Some(format!("<U+{code:04X}>"))
        }
        _ => None,
    }
}

/// Safe text that stays on one line.
pub fn line(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match stand_in(character) {
            Some(spelling) => shown.push_str(&spelling),
            None => shown.push(character),
        }
    }
    shown
}

/// Safe text that keeps its line breaks.
pub fn lines(text: &str) -> String {
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

/// A character at a point of difference, where even spaces and accents must show.
pub fn spelled_out(character: char) -> String {
    match character {
        ' ' => "·".to_owned(),
        '\n' => "↵".to_owned(),
        _ => stand_in(character).unwrap_or_else(|| match character.width() {
            Some(0) => format!("<U+{:04X}>", u32::from(character)),
            _ => character.to_string(),
        }),
    }
}

/// A spreadsheet cell that is never taken for a formula.
pub fn cell(text: &str) -> String {
    let text = line(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

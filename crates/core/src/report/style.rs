//! Colours, and fitting text to a width.

use crate::prelude::*;
use core::fmt::Display;

use anstyle::{AnsiColor, Style};
use textwrap::{Options, WordSplitter};
use unicode_width::UnicodeWidthStr;

/// For what passed, and what was expected.
pub const GOOD: Style = AnsiColor::Green.on_default();
/// For what failed.
pub const BAD: Style = AnsiColor::Red.on_default();
/// For headings and labels.
pub const BOLD: Style = Style::new().bold();
/// For what was typed.
pub const INPUT: Style = AnsiColor::Cyan.on_default().bold();
/// For our own marks among the program's text.
pub const FAINT: Style = Style::new().dimmed();

/// `styled` without its colours.
pub fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

/// `text` in `style`.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// A tick or a cross.
pub fn mark(is_good: bool) -> String {
    if is_good { paint(GOOD, "✓") } else { paint(BAD, "✗") }
}

/// `text` with spaces after it up to `width` columns.
pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Breaks up `##[`, which GitHub Actions obeys anywhere in a line of its log.
pub fn defuse(text: &str) -> String {
    text.replace("##[", "##\\[")
}

/// Breaks a line between words, or in a word that is longer than a row.
pub fn wrap(line: &str, width: usize) -> Vec<String> {
    let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(line, options).into_iter().map(String::from).collect()
}

/// A paragraph, after `lead` and then under it. Without `columns`, it stays on one line.
pub fn paragraph(lead: &str, text: &str, columns: Option<usize>) -> String {
    let Some(columns) = columns else { return format!("{lead}{text}\n") };
    let indent = plain(lead).width();
    let rows = wrap(text, columns.saturating_sub(indent));
    let joined = rows.join(&format!("\n{:indent$}", ""));
    // A row that starts with two colons would be a command in a CI log.
    let safe = crate::text::pattern!(r"(\n *):(:)").replace_all(&joined, "$1: $2");
    format!("{lead}{safe}\n")
}

/// How many rows `text` fills on a screen of `columns`.
pub fn height(text: &str, columns: usize) -> usize {
    text.lines().map(|line| wrap(line, columns).len()).sum()
}

//! Quotes text in a sentence. What stands between the quotes is always the text itself.

use crate::feedback::MESSAGES;
use crate::prelude::*;
use crate::text::catalogue::{Lang, say};

/// To leave out fewer characters than this would not make the sentence shorter.
const LEAST_CUT: usize = 20;

/// `text` in quotes. If it is much longer than `most` characters, its start, and a word on the cut.
pub fn quote(text: &str, most: usize, lang: Lang) -> String {
    let length = text.chars().count();
    if length < most + LEAST_CUT {
        return format!("\"{text}\"");
    }
    let mut start: String = text.chars().take(most).collect();
    if let Some(last_space) = start.rfind(' ').filter(|at| *at > start.len() / 2) {
        start.truncate(last_space);
    }
    say!(lang, "quote-cut", text = start, count = length - start.chars().count())
}

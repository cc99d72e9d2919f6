//! Draws staff's comments, each under its line of the program.

use super::MESSAGES;
use super::gutter::Gutter;
use super::style::{BOLD, paint};
use super::view::View;
use crate::prelude::*;
use crate::result::Graded;
use crate::text::catalogue::say;
use crate::text::visible;

/// All the comments under a heading, or nothing if there are none.
pub fn draw(result: &Graded, view: &View) -> String {
    let (lang, gutter) = (result.lang, Gutter::new(view, result.lang));
    if result.comments.is_empty() {
        return String::new();
    }
    let mut out = format!("\n{}\n", paint(BOLD, say!(lang, "comments")));
    for comment in &result.comments {
        out += "\n";
        out += &gutter.heading(&format!("{}:{}", visible::line(&comment.file), comment.line));
        out += &gutter.styled(
            &comment.line.to_string(),
            &comment.source.trim().replace('\t', " "),
            BOLD,
        );
        out.extend(visible::lines(&comment.text).lines().map(|line| gutter.aside(line)));
        if !comment.cost.is_zero() {
            out += &gutter.aside(&say!(lang, "cost", cost = lang.number(comment.cost)));
        }
    }
    out
}

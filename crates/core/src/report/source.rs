//! Draws the lines of the student's program that a finding points at, as a compiler would.

use alloc::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::gutter::Gutter;
use super::style::{BAD, BOLD, FAINT, paint, wrap};
use crate::prelude::*;
use crate::result::Finding;
use crate::result::outcome::Location;
use crate::text::visible;

/// Whether the neighbours of each line are drawn too.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Neighbours,
    LinesAlone,
}

#[derive(Default)]
struct Line<'a> {
    text: String,
    is_pointed_at: bool,
    notes: Vec<&'a str>,
}

/// The lines to draw of each file, by their numbers.
#[derive(Default)]
struct Excerpts<'a>(BTreeMap<&'a str, BTreeMap<usize, Line<'a>>>);

impl<'a> Excerpts<'a> {
    fn line(&mut self, file: &'a str, number: usize, text: &str) -> &mut Line<'a> {
        let line = self.0.entry(file).or_default().entry(number).or_default();
        // A line may also have come without its indentation.
        let text = visible::line(text.replace('\t', "    ").trim_end());
        if text.len() > line.text.len() {
            line.text = text;
        }
        line
    }

    fn point_at(&mut self, at: &'a Location, note: &'a str) {
        let Some(source) = &at.source else { return };
        let line = self.line(&at.file, at.line, source);
        line.is_pointed_at = true;
        if !note.is_empty() {
            line.notes.push(note);
        }
    }
}

/// The finding's lines in the order of their file, each with what happened on it.
pub fn excerpt(gutter: Gutter, finding: &Finding, context: Context) -> String {
    let mut excerpts = Excerpts::default();
    for step in &finding.trail {
        let at = &step.location;
        excerpts.point_at(at, &step.note);
        if context == Context::Neighbours {
            let before = (1..at.line).rev().zip(step.before.iter().rev());
            for (number, text) in before.chain((at.line + 1..).zip(&step.after)) {
                excerpts.line(&at.file, number, text);
            }
        }
    }
    // A compiler's complaint has quoted the line already.
    if let Some(at) = finding.location.as_ref().filter(|_| finding.details.is_empty()) {
        excerpts.point_at(at, "");
    }
    excerpts.0.iter().map(|(file, lines)| draw_file(gutter, file, lines)).collect()
}

fn indentation(text: &str) -> usize {
    text.len() - text.trim_start_matches(' ').len()
}

fn draw_file(gutter: Gutter, file: &str, lines: &BTreeMap<usize, Line>) -> String {
    let written = || lines.iter().filter(|(_, line)| !line.text.is_empty());
    let shared_indentation = written().map(|(_, line)| indentation(&line.text)).min().unwrap_or(0);
    let first = lines.iter().find(|(_, line)| line.is_pointed_at).map_or(1, |(number, _)| *number);
    let mut out = gutter.heading(&format!("{}:{first}", visible::line(file)));
    for (number, line) in written() {
        let text = &line.text[shared_indentation..];
        let style = if line.is_pointed_at { BOLD } else { FAINT };
        out += &gutter.styled(&number.to_string(), text, style);
        if line.is_pointed_at {
            out += &pointer(gutter, text, &line.notes);
        }
    }
    out
}

/// A caret under the start of `text`, and the notes beside it.
fn pointer(gutter: Gutter, text: &str, notes: &[&str]) -> String {
    let indent = indentation(text).min(gutter.width / 3);
    if notes.is_empty() {
        let carets = "^".repeat(text.trim_start().width().min(gutter.width - indent));
        return gutter.row("", &format!("{:indent$}{}", "", paint(BAD, carets)));
    }
    let mut out = String::new();
    for note in notes {
        let mut caret = '^';
        for row in wrap(&visible::line(note), gutter.width - indent - 2) {
            out +=
                &gutter.row("", &format!("{:indent$}{}", "", paint(BAD, format!("{caret} {row}"))));
            caret = ' ';
        }
    }
    out
}

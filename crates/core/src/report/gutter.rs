//! Rows of a program's own text, beside a column of labels.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::MESSAGES;
use super::diff::{self, Glyph};
use super::style::{BAD, FAINT, GOOD, INPUT, paint, wrap};
use super::view::View;
use crate::prelude::*;
use crate::result::outcome::Difference;
use crate::text::catalogue::{Lang, say};
use crate::text::visible;

const LABEL_WIDTH: usize = 11;
/// The label, and the bar between its spaces.
const MARGIN: usize = LABEL_WIDTH + 3;
/// Of a line that fills more rows than this, only so many are shown.
const MOST_ROWS: usize = 4;

/// Draws rows for one view. Each method returns whole rows.
#[derive(Clone, Copy)]
pub struct Gutter {
    pub lang: Lang,
    /// The columns that are left for the text.
    pub width: usize,
    /// The most rows that one line may fill.
    most_rows: usize,
}

impl Gutter {
    /// For the width of `view`.
    pub fn new(view: &View, lang: Lang) -> Self {
        let most_rows = if view.verbose { usize::MAX } else { MOST_ROWS };
        Self { lang, width: view.width().saturating_sub(MARGIN).max(20), most_rows }
    }

    /// One row of text that is safe and fits already.
    pub fn row(self, label: &str, text: &str) -> String {
        let row = format!("{label:>LABEL_WIDTH$} {} {text}", paint(FAINT, "│"));
        format!("{}\n", row.trim_end())
    }

    /// One row under another, which points at a part of it.
    fn underline(self, marks: &str) -> String {
        format!("{:MARGIN$}{marks}\n", "")
    }

    /// Our own words among the program's, such as what was left out.
    pub fn aside(self, text: &str) -> String {
        let row = |row| format!("{:LABEL_WIDTH$} {}\n", "", paint(FAINT, format_args!("┆ {row}")));
        wrap(text, self.width).iter().map(row).collect()
    }

    /// A line that a program or a compiler printed.
    pub fn printed(self, label: &str, line: &str) -> String {
        self.broken(line, |number, row| self.row(if number == 0 { label } else { "" }, row))
    }

    /// A line of a program or its output, in `style`.
    pub fn styled(self, label: &str, line: &str, style: Style) -> String {
        self.broken(line, |number, row| {
            self.row(if number == 0 { label } else { "" }, &paint(style, row))
        })
    }

    /// The name of the file whose lines follow.
    pub fn heading(self, text: &str) -> String {
        format!("{:LABEL_WIDTH$} {} {text}\n", "", paint(FAINT, "┌"))
    }

    /// A line that was typed.
    pub fn typed(self, label: &str, line: &str) -> String {
        let row = |label, text| format!("{label:>LABEL_WIDTH$} {} {text}\n", paint(INPUT, ">"));
        if line.is_empty() {
            return row(label, paint(FAINT, say!(self.lang, "empty-line")));
        }
        self.broken(line, |number, text| match number {
            0 => row(label, paint(INPUT, text)),
            _ => self.underline(&paint(INPUT, text)),
        })
    }

    fn broken(self, line: &str, draw: impl Fn(usize, &str) -> String) -> String {
        let rows = wrap(&visible::line(line), self.width);
        let shown = rows.iter().take(self.most_rows).enumerate();
        let mut out: String = shown.map(|(number, row)| draw(number, row)).collect();
        if rows.len() > self.most_rows {
            let count: usize = rows[self.most_rows..].iter().map(|row| row.chars().count()).sum();
            out += &self.aside(&say!(self.lang, "cut-characters", count = count));
        }
        out
    }

    /// The expected line over the actual one, with carets where they are alike enough for those.
    pub fn difference(self, difference: &Difference) -> String {
        let [expected, actual] = diff::glyphs(difference);
        let same = expected.iter().filter(|glyph| !glyph.differs).count();
        let is_alike = same * 2 >= expected.len().max(1)
            || difference.expected.trim() == difference.actual.trim();
        let marking = if is_alike { Marking::Carets } else { Marking::ColourAlone };
        self.side(&say!(self.lang, "label-expected"), &expected, GOOD, marking)
            + &self.side(&say!(self.lang, "label-actual"), &actual, BAD, marking)
    }

    fn side(self, label: &str, glyphs: &[Glyph], style: Style, marking: Marking) -> String {
        if glyphs.is_empty() {
            return self.row(label, &paint(FAINT, say!(self.lang, "nothing")));
        }
        let rows = self.rows_of(glyphs);
        let first_marked = rows.iter().position(|row| row.iter().any(|glyph| glyph.differs));
        let latest_start = rows.len().saturating_sub(self.most_rows);
        let (earlier, rest) = rows.split_at(first_marked.unwrap_or(latest_start).min(latest_start));
        let (shown, later) = rest.split_at(rest.len().min(self.most_rows));
        let cut = |rows: &[&[Glyph]]| match rows.iter().map(|row| row.len()).sum::<usize>() {
            0 => String::new(),
            count => self.aside(&say!(self.lang, "cut-characters", count = count)),
        };
        let mut out = cut(earlier);
        for (number, row) in shown.iter().enumerate() {
            let mut text = String::new();
            let mut carets = String::new();
            for (run, differs) in diff::runs(row) {
                carets += &(if differs { "^" } else { " " }).repeat(run.width());
                text += &if differs { paint(style.bold(), run) } else { run };
            }
            out += &self.row(if number == 0 { label } else { "" }, &text);
            if marking == Marking::Carets && carets.contains('^') {
                out += &self.underline(&paint(style, carets.trim_end()));
            }
        }
        out + &cut(later)
    }

    /// Breaks a line after a space where it can. Unlike `wrap`, it drops no character.
    fn rows_of(self, mut glyphs: &[Glyph]) -> Vec<&[Glyph]> {
        let mut rows = Vec::new();
        while !glyphs.is_empty() {
            let mut used = 0;
            let overflow = glyphs.iter().position(|glyph| {
                used += glyph.text.width();
                used > self.width
            });
            let end = overflow.map_or(glyphs.len(), |overflow| {
                let space = glyphs[..overflow].iter().rposition(|glyph| glyph.is_space());
                space.map_or(overflow.max(1), |space| space + 1)
            });
            rows.push(&glyphs[..end]);
            glyphs = &glyphs[end..];
        }
        rows
    }
}

/// How the characters that differ are picked out.
#[derive(Clone, Copy, PartialEq)]
enum Marking {
    Carets,
    ColourAlone,
}

//! The lines of the student's program, and the findings that point at them.

use askama::filters::{Html, Safe, escape};

use super::{MESSAGES, ResultView, code};
use crate::files::file_name;
use crate::result::Comment;
use crate::result::outcome::Location;
use crate::text::catalogue::say;
use crate::text::visible;

/// A line of the student's program.
pub struct MarkedLine<'a> {
    /// The line, safe to show.
    pub text: String,
    /// The numbers of the findings that point at it.
    pub findings: Vec<usize>,
    /// What staff wrote about it.
    pub comment: Option<&'a Comment>,
}

impl ResultView<'_> {
    /// The place among the sources of the file that a location is in.
    fn source_of(&self, location: &Location) -> Option<usize> {
        let exact = self.sources.iter().position(|(name, _)| *name == location.file);
        // The report may name the main file as it was handed in.
        let handed_in = self.result.program.as_ref().map(|program| file_name(&program.file));
        let is_main = !self.sources.is_empty() && handed_in == Some(file_name(&location.file));
        exact.or(is_main.then_some(0))
    }

    /// A location in words, as a link if the page has its line.
    pub(super) fn place(&self, at: &Location) -> Safe<String> {
        let words = say!(self.lang, "place", file = visible::line(&at.file), line = at.line);
        let Ok(words) = escape(words, Html);
        Safe(match self.source_of(at) {
            Some(source) => format!("<a href=\"#line-{source}-{}\">{words}</a>", at.line),
            None => words.to_string(),
        })
    }

    /// Where a comment is, in words and as a link.
    pub(super) fn comment_place(&self, comment: &Comment) -> Safe<String> {
        self.place(&Location { file: comment.file.clone(), line: comment.line, source: None })
    }

    /// The lines of the source at this place.
    pub(super) fn lines(&self, source: usize) -> Vec<MarkedLine<'_>> {
        let line =
            |text: &str| MarkedLine { text: code(text), findings: Vec::new(), comment: None };
        let mut lines: Vec<MarkedLine> = self.sources[source].1.lines().map(line).collect();
        for (number, finding) in (1..).zip(&self.result.findings) {
            let trail = finding.trail.iter().map(|step| &step.location);
            for location in finding.location.iter().chain(trail) {
                if self.source_of(location) == Some(source)
                    && let Some(line) = lines.get_mut(location.line.wrapping_sub(1))
                    && !line.findings.contains(&number)
                {
                    line.findings.push(number);
                }
            }
        }
        for comment in self.result.comments.iter().filter(|one| one.file == self.sources[source].0)
        {
            if let Some(line) = lines.get_mut(comment.line - 1) {
                line.comment = Some(comment);
            }
        }
        lines
    }
}

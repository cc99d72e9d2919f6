//! What runtimes and compilers say when a program fails, in a form that is the same for all.

use regex_lite::Regex;

use crate::files::{ReadBlob, Tree, file_name};
pub use crate::run::{CrashKind, Location};
use crate::text::{pattern, shorten};

const LONGEST_MESSAGE: usize = 300;
const LONGEST_SOURCE_LINE: usize = 200;

/// A runtime's report of a crash.
#[derive(Clone, Copy, Debug)]
pub struct Crash<'a> {
    pub kind: CrashKind,
    pub(super) text: &'a str,
}

impl Crash<'_> {
    /// The runtime's own words, on one short line.
    pub fn message(&self) -> String {
        shorten(self.text.trim(), LONGEST_MESSAGE)
    }
}

/// A place that a trace or a compiler names, which may be anybody's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame<'a> {
    pub file: &'a str,
    pub line: usize,
}

impl Frame<'_> {
    /// The place as a line of `sources`, if it is in one of them.
    pub fn location(&self, sources: &Tree) -> Option<Location> {
        let named = self.file.replace('\\', "/");
        let is_whole = |file: &&String| {
            let folder = named.strip_suffix(file.as_str());
            folder.is_some_and(|folder| folder.is_empty() || folder.ends_with(['/', ' ']))
        };
        let longest = sources.keys().filter(is_whole).max_by_key(|file| file.len());
        let file = longest.or_else(|| sources.keys().find(|file| file_name(file) == named))?;
        let text = sources[file].text().unwrap_or_default();
        let source = self.line.checked_sub(1).and_then(|index| text.lines().nth(index));
        Some(Location {
            file: file.clone(),
            line: self.line,
            source: source.map(|source| shorten(source.trim(), LONGEST_SOURCE_LINE)),
        })
    }
}

/// Every `file.ext:line` in `text`, which is how most tools name a place.
pub(super) fn frames_in(text: &str) -> Vec<Frame<'_>> {
    frames_by(pattern!(r"([^\n(:]+\.[\w+]+):(\d+)"), text)
}

/// The matches of a pattern whose groups are a file and a line.
pub(super) fn frames_by<'a>(pattern: &Regex, text: &'a str) -> Vec<Frame<'a>> {
    let frame = |found: regex_lite::Captures<'a>| {
        Some(Frame { file: found.get(1)?.as_str(), line: found[2].parse().ok()? })
    };
    pattern.captures_iter(text).filter_map(frame).collect()
}

/// The text of the first group that takes part in the first match.
pub(super) fn captured<'a>(pattern: &Regex, text: &'a str) -> Option<&'a str> {
    Some(pattern.captures(text)?.iter().skip(1).flatten().next()?.as_str())
}

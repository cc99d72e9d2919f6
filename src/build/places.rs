//! Fills the places in braces in a language's commands.

use std::path::Path;

use crate::files::split_extension;
use crate::limits::{Limits, MEGABYTE};
use crate::text::pattern;

/// The name of a built program.
pub(super) const EXE: &str = if cfg!(windows) { "program.exe" } else { "program" };

/// What the places in a command stand for.
pub(super) struct Places<'a> {
    pub main: &'a str,
    pub sources: &'a [&'a str],
    pub out: &'a Path,
    pub libraries: &'a str,
    pub limits: Limits,
}

/// A file's name in a form that does not start like an option.
pub(super) fn as_path(name: &str) -> String {
    if name.starts_with(['-', '@']) { format!("./{name}") } else { name.to_owned() }
}

/// Whether a word of `command` has one of `places`.
pub(super) fn mentions(command: &[String], places: &[&str]) -> bool {
    command.iter().any(|word| places.iter().any(|place| word.contains(place)))
}

impl Places<'_> {
    /// A file's name is never searched for places.
    pub fn fill(&self, command: &[String]) -> Vec<String> {
        let value = |place: &regex_lite::Captures| match &place[1] {
            "file" => as_path(self.main),
            "class" => split_extension(self.main)
                .0
                .replace('/', ".")
                .trim_start_matches(['-', '@'])
                .to_owned(),
            "out" => self.out.to_string_lossy().into_owned(),
            "exe" => EXE.to_owned(),
            "libraries" => self.libraries.to_owned(),
            "prelude" => crate::language::PRELUDE_NAME.to_owned(),
            "tmp" => "../tmp".to_owned(),
            "memory_mb" => (self.limits.memory / MEGABYTE).max(16).to_string(),
            "stack_mb" => (self.limits.memory / MEGABYTE / 8).clamp(1, 512).to_string(),
            _ => place[0].to_owned(),
        };
        let mut words = Vec::new();
        for word in command {
            if word == "{sources}" {
                words.extend(self.sources.iter().map(|source| as_path(source)));
            } else {
                words.push(pattern!(r"\{(\w+)\}").replace_all(word, value).into_owned());
            }
        }
        words
    }
}

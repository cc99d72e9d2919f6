//! The languages of one assignment: the built-in ones, with what its author changed or added.

use std::collections::HashMap;

use indexmap::IndexMap;
use regex_lite::Regex;
use serde::Serialize;

use super::executable::EXECUTABLE;
use super::header::Header;
use super::list::{BUILT_IN, is_other_dialect, support};
use super::settings::Language;
use super::suites::SuiteSupport;
use crate::files::split_extension;

/// The settings of each language, by its name.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Languages {
    rows: IndexMap<String, Language>,
    /// Each row's `main`, compiled once.
    #[serde(skip)]
    mains: HashMap<String, Regex>,
}

impl Languages {
    /// The languages that every assignment knows.
    pub fn built_in() -> Self {
        let mut languages = Self { rows: IndexMap::new(), mains: HashMap::new() };
        for language in BUILT_IN {
            languages.extend(language.name(), language.settings());
        }
        languages
    }

    /// Adds a language, or changes the keys that `row` has.
    pub fn extend(&mut self, name: &str, row: Language) {
        // The loader reports a pattern that does not compile.
        if let Some(Ok(main)) = row.main.as_deref().map(Regex::new) {
            self.mains.insert(name.to_owned(), main);
        }
        let old = self.rows.get(name).cloned().unwrap_or_default();
        self.rows.insert(name.to_owned(), row.or(old));
    }

    /// The settings of the language `name`.
    pub fn get(&self, name: &str) -> Option<&Language> {
        self.rows.get(name)
    }

    /// Every language, with its name.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &Language)> {
        self.rows.iter().map(|(name, language)| (name.as_str(), language))
    }

    /// The name of every language.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(name, _)| name)
    }

    /// The language that a file's name tells. An assignment's own rows come last and win.
    pub fn of_file(&self, path: &str) -> Option<&str> {
        let extension = split_extension(path).1;
        let found = self.iter().rev().find(|(_, language)| language.has_extension(extension));
        found.map(|(name, _)| name)
    }

    /// The language of the test file `path` and what runs it, if we run that language's test files.
    pub fn suites_of(&self, path: &str) -> Option<(&str, &'static dyn SuiteSupport)> {
        let language = self.of_file(path)?;
        Some((language, support(Some(language)).suites()?))
    }

    /// Whether a file is a program's source, or a part of its build.
    pub fn is_source(&self, path: &str) -> bool {
        self.of_file(path).is_some() || BUILT_IN.iter().any(|language| language.is_included(path))
    }

    /// Whether `text` has a main function. `None` in a language whose programs need none.
    pub fn has_main(&self, language: &str, text: &str) -> Option<bool> {
        Some(self.mains.get(language)?.is_match(text))
    }

    /// The language whose interpreter a command such as `python3.12` or `node` names.
    pub fn of_interpreter(&self, command: &str) -> Option<&str> {
        let name = command.rsplit(['/', '\\']).next()?.trim_end_matches(".exe");
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let runs = |language: &Language| {
            let tools = language.run.as_ref().and_then(|run| run.first());
            tools.is_some_and(|tools| tools.split('|').any(|tool| tool == name))
        };
        self.iter().find(|(_, language)| runs(language)).map(|(name, _)| name)
    }

    /// The language of a file whose name tells none.
    pub fn of_header(&self, header: &Header) -> &str {
        let named = match header {
            Header::Script(command) if !is_other_dialect(header) => self.of_interpreter(command),
            _ => None,
        };
        named.filter(|name| self.rows[*name].build.is_none()).unwrap_or(EXECUTABLE)
    }

    /// The first file name ending of each language, for people to read.
    pub fn endings(&self) -> String {
        let first = |row: &Language| Some(format!(".{}", row.extensions.as_ref()?.first()?));
        self.rows.values().filter_map(first).collect::<Vec<_>>().join(", ")
    }
}

//! The table of languages: how to tell, build and run a program.

mod header;
pub mod toolchain;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::header::Header;
use crate::files::split_extension;

/// What `prelude.c` writes before the lines of a crash.
pub const BACKTRACE: &str = "grader-backtrace:\n";

pub const EXECUTABLE: &str = "executable";

/// What may stand in braces in a `build` or `run` command.
pub const PLACEHOLDERS: [&str; 9] =
    ["file", "sources", "class", "out", "exe", "prelude", "tmp", "memory_mb", "stack_mb"];

/// One row of the table. In an assignment, a key that is left out keeps its built-in value.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Language {
    /// File name endings, without the dot.
    pub extensions: Option<Vec<String>>,
    /// A regular expression that only a program's main file matches.
    pub main: Option<String>,
    /// The command that builds the program into `{out}`.
    pub build: Option<Vec<String>>,
    /// The command that starts the program.
    pub run: Option<Vec<String>>,
    /// Output is never held in a buffer, so its order against the input can be judged.
    pub unbuffered: Option<bool>,
    /// The runtime takes input before the program asks for it.
    pub reads_ahead: Option<bool>,
    /// A program that does nothing. If it fails too, the machine is at fault, not the student.
    pub minimal: Option<String>,
    /// What to tell a user who lacks the language.
    pub install: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Languages(IndexMap<String, Language>);

impl Languages {
    pub fn built_in() -> Self {
        Self(toml::from_str(include_str!("languages.toml")).expect("a valid table of languages"))
    }

    pub fn extend(&mut self, name: &str, row: Language) {
        let old = self.0.get(name).cloned().unwrap_or_default();
        let merged = Language {
            extensions: row.extensions.or(old.extensions),
            main: row.main.or(old.main),
            build: row.build.or(old.build),
            run: row.run.or(old.run),
            unbuffered: row.unbuffered.or(old.unbuffered),
            reads_ahead: row.reads_ahead.or(old.reads_ahead),
            minimal: row.minimal.or(old.minimal),
            install: row.install.or(old.install),
        };
        self.0.insert(name.to_owned(), merged);
    }

    pub fn get(&self, name: &str) -> Option<&Language> {
        self.0.get(name)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &Language)> {
        self.0.iter().map(|(name, language)| (name.as_str(), language))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(name, _)| name)
    }

    /// The language that a file's name tells. An assignment's own rows come last and win.
    pub fn of_file(&self, path: &str) -> Option<&str> {
        let extension = split_extension(path).1;
        let has = |language: &Language| {
            language.extensions.iter().flatten().any(|known| known.eq_ignore_ascii_case(extension))
        };
        self.iter().rev().find(|(_, language)| has(language)).map(|(name, _)| name)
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
            Header::Script(interpreter) if !header.is_python_2() => {
                self.of_interpreter(interpreter)
            }
            _ => None,
        };
        named.filter(|name| self.0[*name].build.is_none()).unwrap_or(EXECUTABLE)
    }

    /// The first file name ending of each language, for people to read.
    pub fn endings(&self) -> String {
        let first = |row: &Language| Some(format!(".{}", row.extensions.as_ref()?.first()?));
        self.0.values().filter_map(first).collect::<Vec<_>>().join(", ")
    }
}

//! What an assignment can say about a language, in `[languages.NAME]`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What may stand in braces in a `build` or `run` command.
pub const PLACEHOLDERS: [&str; 10] = [
    "file",
    "sources",
    "class",
    "out",
    "exe",
    "libraries",
    "prelude",
    "tmp",
    "memory_mb",
    "stack_mb",
];

/// One row of the table. In an assignment, a key that is left out keeps its built-in value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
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

impl Language {
    /// These settings, with those of `other` for the keys that are left out.
    pub(super) fn or(self, other: Self) -> Self {
        Self {
            extensions: self.extensions.or(other.extensions),
            main: self.main.or(other.main),
            build: self.build.or(other.build),
            run: self.run.or(other.run),
            unbuffered: self.unbuffered.or(other.unbuffered),
            reads_ahead: self.reads_ahead.or(other.reads_ahead),
            minimal: self.minimal.or(other.minimal),
            install: self.install.or(other.install),
        }
    }

    /// Whether a file name ending is one of this language's.
    pub fn has_extension(&self, extension: &str) -> bool {
        self.extensions.iter().flatten().any(|known| known.eq_ignore_ascii_case(extension))
    }
}

/// A list of a built-in language's settings, from its words with spaces between them.
pub(super) fn words(text: &str) -> Option<Vec<String>> {
    Some(text.split_whitespace().map(str::to_owned).collect())
}

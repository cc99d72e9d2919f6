//! The `[generate]` table. The doc comments are the JSON Schema's.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::text::catalogue::Localized;

/// What `grader generate` tries.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Generate {
    /// The most cases to write. By default, as many as the reference calls for, up to 400.
    pub max_cases: Option<usize>,
    /// The most situations to tell apart. By default, 100, or 25 if the reference has more than that.
    pub max_situations: Option<usize>,
    /// The group for legal answers that end the program, and for whole runs.
    pub ending_group: Option<String>,
    /// The cases demand the reference's exit codes.
    #[serde(default)]
    pub exit_codes: bool,
    #[serde(default)]
    pub prompts: Vec<Prompt>,
    /// What to give on the command line, written like the answers to a prompt.
    pub arguments: Option<Prompt>,
    /// Whole runs that become cases, and from which the search goes on. Each lists its inputs.
    #[serde(default)]
    pub seeds: Vec<Vec<Answer>>,
    /// The functions to call, and with what.
    #[serde(default)]
    pub calls: Vec<CallPattern>,
}

/// A call with places for its arguments.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CallPattern {
    /// Such as `count([{...}], "{}")`. `{}` takes a value of its field, and `{...}` any number of them.
    pub call: String,
    /// What may stand in each place.
    pub fields: Vec<Values>,
    /// The group that the cases count for. By default, `cases`.
    #[serde(default = "default_group")]
    pub group: String,
    /// Values to leave out, and the kinds "zero", "negative", "empty" and "non-ascii".
    #[serde(default)]
    pub skip: Vec<Answer>,
}

/// One of the reference's questions, and what to answer to it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Prompt {
    /// A part of the last line before the program waits. Without it, any line fits.
    #[serde(default)]
    pub text: String,
    /// What the prompt asks for, in a finding's words: "who starts".
    pub asks: Option<Localized>,
    /// Numbers, ranges such as "1..3" or "0.0..9.9", keywords, "<word>" and "<text>".
    /// Traps are made from them.
    #[serde(default)]
    pub answers: Vec<Answer>,
    /// In place of `answers`: what each of the values on one line may be.
    #[serde(default)]
    pub fields: Vec<Values>,
    /// What stands between the values. By default, a space.
    pub separator: Option<String>,
    /// The answer is a list of any length, which ends with this.
    pub until: Option<Answer>,
    /// The group that the cases count for. By default, `cases`.
    #[serde(default = "default_group")]
    pub group: String,
    /// The group for traps. By default, `group`.
    pub trap_group: Option<String>,
    /// More traps to try.
    #[serde(default)]
    pub traps: Vec<Answer>,
    /// Traps to leave out: kinds of trap, or the answers themselves.
    #[serde(default)]
    pub skip: Vec<Answer>,
}

/// An answer as the author wrote it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a whole number within 32 bits, or a text in quotes")]
pub enum Answer {
    Number(i32),
    Text(String),
}

/// What one field may be.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a range or a word in quotes, a whole number, or a list of them"
)]
pub enum Values {
    One(Answer),
    Any(Vec<Answer>),
}

fn default_group() -> String {
    "cases".to_owned()
}

impl Generate {
    /// The number of cases that no suite goes over.
    pub fn most_cases(&self) -> usize {
        self.max_cases.unwrap_or(400)
    }

    /// Every group that the table names.
    pub fn groups(&self) -> Vec<&str> {
        let mut groups = Vec::from_iter(self.ending_group.as_deref());
        for prompt in self.prompts.iter().chain(&self.arguments) {
            groups.push(&prompt.group);
            groups.extend(prompt.trap_group.as_deref());
        }
        groups.extend(self.calls.iter().map(|pattern| pattern.group.as_str()));
        groups
    }

    /// Whether the table describes calls, and no way to run the reference as a program.
    pub fn has_only_calls(&self) -> bool {
        !self.calls.is_empty()
            && self.prompts.is_empty()
            && self.arguments.is_none()
            && self.seeds.is_empty()
    }
}

impl Values {
    /// The alternatives.
    pub fn answers(&self) -> &[Answer] {
        match self {
            Self::One(answer) => std::slice::from_ref(answer),
            Self::Any(answers) => answers,
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

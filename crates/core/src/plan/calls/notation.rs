//! What a file of calls needs to know of the language that it is written in.

use super::value::Value;
use crate::prelude::*;

/// How one language writes statements, values and errors.
pub trait Notation: Sync {
    /// What starts a comment.
    fn comment(&self) -> &'static str;

    /// The literal of [`Value::Nothing`].
    fn nothing(&self) -> &'static str;

    /// The value, if all of `text` is one literal.
    fn literal(&self, text: &str) -> Option<Value>;

    /// The name of a value's type, as students know it.
    fn type_name(&self, value: &Value) -> &'static str;

    /// What the statement `source` has to do with other statements.
    fn outline(&self, source: &str) -> Outline;

    /// Whether a statement's first line needs more lines after it.
    fn opens_block(&self, _line: &str) -> bool {
        false
    }

    /// Whether a line can only be an error's name, with or without its message.
    fn is_error(&self, _line: &str) -> bool {
        false
    }

    /// The line that stands above the places and the name of any error, if the language has one.
    fn trace_heading(&self) -> Option<&'static str> {
        None
    }

    /// How an object shows itself, with `[..]` for what differs from run to run.
    fn with_wildcards(&self, shown: &str) -> String;
}

/// What can be told of a statement without running it.
#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    /// The variables that it brings into being.
    pub makes: Vec<String>,
    /// The other names in it that stand by themselves, and are no member of something.
    pub uses: Vec<String>,
    /// It uses the value of the statement before it.
    pub uses_last_value: bool,
    /// It has an assertion, so it checks something though it has no result.
    pub asserts: bool,
    /// The function or member that it seems to be about, if any.
    pub function: String,
}

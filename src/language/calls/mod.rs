//! What a language provides so that its functions can be called from a `.calls` file.

mod harness;
pub(super) mod literal;
pub(super) mod statement;

use grader_core::plan::calls::Notation;

pub use self::harness::{CallId, Harness, Harnessing, Listing, Objection, Statement};
pub use self::statement::{last_arguments, last_list};

/// Calls in one language.
pub trait CallSupport: Notation {
    /// What runs the statements.
    fn driver(&self) -> CallDriver;

    /// The functions and types that a source defines.
    fn definitions(&self, text: &str) -> Vec<Definition>;

    /// A statement that gives `argument` the `name`, if a function could change it in place.
    fn naming(&self, argument: &str, name: &str) -> Option<String>;

    /// A statement that makes `call`, and does not show what it gives.
    fn for_effect(&self, call: &str) -> String {
        call.to_owned()
    }
}

/// How a language's statements come to be run.
#[derive(Clone, Copy)]
pub enum CallDriver {
    /// The interpreter runs the first of these files, which is sent each statement. Its arguments are the main
    /// file, its module's name, and the called names that the reference defines if there is one.
    /// Without any, it only compiles the statements.
    Script(&'static [(&'static str, &'static str)]),
    /// The statements are compiled with the submission. The program's argument is a file's number.
    Compiled(&'static dyn Harnessing),
}

/// A name that a source defines.
pub struct Definition {
    /// The name.
    pub name: String,
    /// The line that defines it, from 1.
    pub line: usize,
    /// A statement can use it by that name alone: it is no member of something.
    pub is_global: bool,
}

impl Definition {
    /// A source with more definitions than this is no exercise, and the rest are not read.
    pub(super) const MOST: usize = 2000;
}

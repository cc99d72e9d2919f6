//! The file of ours that is linked into every program.

use crate::files::{Blob, Tree};
use crate::language::support::Pauses;

/// What `{prelude}` stands for.
pub const PRELUDE_NAME: &str = "grader-prelude.c";
/// What it writes before the lines of a crash.
const BACKTRACE: &str = "grader-backtrace:\n";

/// The prelude, by its name.
pub fn files(pauses: Pauses) -> Tree {
    let source = match pauses {
        Pauses::Real => include_str!("prelude.c"),
        Pauses::Skipped => concat!(include_str!("prelude.c"), include_str!("pauses.c")),
    };
    Tree::from([(PRELUDE_NAME.to_owned(), Blob::Bundled(source.as_bytes()))])
}

/// A run's stderr without what the prelude added to it.
pub fn without_backtrace(stderr: &str) -> &str {
    stderr.split(BACKTRACE).next().unwrap_or_default()
}

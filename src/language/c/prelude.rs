//! The file of ours that is linked into every program.

use crate::files::{Blob, Tree};
use crate::language::support::Pauses;

/// What `{prelude}` stands for.
pub const PRELUDE_NAME: &str = "grader-prelude.c";
/// The prelude once it is compiled.
pub const PRELUDE_OBJECT: &str = "grader-prelude.o";

/// The prelude, by its name.
pub fn files(pauses: Pauses) -> Tree {
    let source = match pauses {
        Pauses::Real => include_str!("prelude.c"),
        Pauses::Skipped => concat!(include_str!("prelude.c"), include_str!("pauses.c")),
    };
    Tree::from([(PRELUDE_NAME.to_owned(), Blob::Bundled(source.as_bytes()))])
}

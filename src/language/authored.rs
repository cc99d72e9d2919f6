//! A language that an assignment defines. All that is known of it is its row in the table.

use super::c;
use super::settings::Language;
use super::support::{Pauses, Support};
use crate::files::Tree;

/// Stands for every language that is not built in.
pub(super) struct Authored;

impl Support for Authored {
    fn name(&self) -> &'static str {
        "authored"
    }

    fn line_comment(&self) -> Option<&'static str> {
        None
    }

    fn settings(&self) -> Language {
        Language::default()
    }

    /// It may be a dialect of C, whose command asks for `{prelude}`.
    fn build_files(&self, pauses: Pauses) -> Tree {
        c::prelude::files(pauses)
    }
}

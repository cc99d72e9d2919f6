//! A language that an assignment defines. All that is known of it is its row in the table.

use super::c::PRELUDE;
use super::recipe::{Recipe, Sources};
use super::settings::Language;
use super::support::Support;

/// Stands for every language that is not built in.
pub(super) struct Authored;

impl Support for Authored {
    fn name(&self) -> &'static str {
        "authored"
    }

    fn settings(&self) -> Language {
        Language::default()
    }

    /// It may be a dialect of C, whose command asks for `{prelude}`.
    fn recipes<'a>(&self, own: &'a Sources, _: Option<&'a Sources>) -> Vec<Recipe<'a>> {
        let recipes = [Recipe::alone(own), Recipe::with_modules(own, |_| true)];
        recipes.map(|recipe| Recipe { extra_files: PRELUDE, ..recipe }).into()
    }
}

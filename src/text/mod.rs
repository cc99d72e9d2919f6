//! The core's text, and reading what people saved.

pub mod decode;
pub mod settings;

pub use grader_core::text::*;

use self::catalogue::Lang;

/// The language of feedback that the user's environment asks for.
pub fn locale_lang() -> Lang {
    let variables = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter();
    let locale =
        variables.filter_map(|name| std::env::var(name).ok()).find(|value| !value.is_empty());
    match locale.as_deref().and_then(|locale| locale.split(['_', '.', '-']).next()) {
        Some("fi") => Lang::Fi,
        _ => Lang::En,
    }
}

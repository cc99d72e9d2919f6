//! The core's reports, the choice among them, and saving one.

mod format;
pub mod news;
mod save;

pub use grader_core::report::*;

pub use self::format::Format;

crate::text::catalogue::catalogue!("messages.toml");

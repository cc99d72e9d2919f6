//! The core's reports, the choice among them, and saving one.

mod format;
mod save;

pub use grader_core::report::*;

pub use self::format::Format;

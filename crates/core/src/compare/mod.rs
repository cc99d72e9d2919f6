//! Holds text against expected text to the letter, and calls against what they should give.

pub mod calls;
mod difference;
mod ending;
pub(crate) mod matcher;
#[cfg(test)]
mod model;
pub(crate) mod pattern;
mod recording;
mod screen;
mod stream;
pub mod suites;
pub(crate) mod wildcards;

pub(crate) use self::difference::{Spot, position_on_screen};
pub(crate) use self::ending::ExpectedEnd;
pub use self::ending::{Context, trouble};
pub use self::recording::Recording;
pub(crate) use self::screen::EscapeFilter;
pub use self::screen::Screen;
pub use self::stream::{AnswerLines, Comparison};

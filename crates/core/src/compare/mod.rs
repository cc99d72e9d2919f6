//! Holds what a program did against what was expected. Nothing here starts a process, opens a
//! file or reads a clock.

pub mod calls;
mod difference;
mod ending;
mod follower;
mod lenient;
mod lexicon;
mod matcher;
pub mod messages;
#[cfg(test)]
mod model;
mod pattern;
mod reactions;
mod recording;
mod screen;
mod steps;
mod stream;
mod wildcards;

pub use self::ending::{Context, trouble};
pub use self::follower::{Delivery, Dialogue, Follower, Keep};
pub use self::lenient::settle;
pub use self::reactions::Shape;
pub use self::recording::Recording;
pub use self::screen::Screen;
pub use self::steps::Exchange;
pub use self::stream::{AnswerLines, Comparison};

//! Holds what a program did against what was expected. Nothing here starts a process, opens a
//! file or reads a clock.

mod difference;
mod ending;
mod follower;
mod matcher;
pub mod messages;
#[cfg(test)]
mod model;
mod pattern;
mod recording;
mod screen;
mod stream;
mod wildcards;

pub use self::ending::{Context, trouble};
pub use self::follower::{Delivery, Dialogue, Follower};
pub use self::matcher::fits;
pub use self::recording::Recording;
pub use self::screen::Screen;
pub use self::stream::Comparison;

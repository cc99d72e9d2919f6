//! Holds what a program did against what was expected. Nothing here starts a process, opens a
//! file or reads a clock.

mod crash;
mod ending;
mod follower;
mod matcher;
pub mod messages;
mod pattern;
mod recording;
mod stream;

pub use self::crash::locate_build_error;
pub use self::ending::{Context, trouble};
pub use self::follower::{Dialogue, Follower};
pub use self::recording::Recording;
pub use self::stream::Comparison;

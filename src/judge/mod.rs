//! Verdicts, findings and the score. Nothing here starts a process, opens a file or reads a clock.

mod crash;
pub mod cutoff;
mod ending;
mod explain;
mod findings;
mod follower;
mod matcher;
pub mod messages;
pub mod outcome;
mod pattern;
mod recording;
pub mod result;
mod score;
mod stream;

pub use self::crash::locate_build_error;
pub use self::ending::{Context, trouble};
pub use self::follower::{Dialogue, Follower};
pub use self::recording::Recording;
pub use self::score::score;
pub use self::stream::Comparison;

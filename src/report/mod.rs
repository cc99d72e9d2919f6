//! A result becomes text. A renderer computes no score, asks the machine nothing and writes no
//! file, and each keeps a student's words text.

mod course;
pub mod diff;
mod format;
mod github;
mod json;
mod junit;
mod save;
pub mod text;
mod view;

pub use self::format::Format;
pub use self::json::json;
pub use self::view::{Host, Replay, View};

crate::text::catalogue::catalogue!("messages.toml");

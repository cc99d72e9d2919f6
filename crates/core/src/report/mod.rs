//! A result becomes text. A renderer computes no score, asks the machine nothing and writes no
//! file, and each keeps a student's words text.

mod comments;
pub mod course;
mod dialogue;
pub mod diff;
mod evidence;
pub mod github;
mod gutter;
mod json;
pub mod junit;
mod source;
mod style;
pub mod text;
mod view;
mod wording;

pub use self::json::json;
pub use self::view::{Host, Replay, View};
pub use self::wording::{blocked_note, group_remarks, group_score};

crate::text::catalogue::catalogue!("messages.toml");

//! Many submissions: from a course system's download to its grade sheet.

mod copies;
pub mod download;
pub mod grading;
mod html;
pub mod merge;
mod overrides;
pub mod publish;
pub mod results;
pub mod sheet;
pub mod store;
pub mod summary;

crate::text::catalogue::catalogue!("messages.toml");

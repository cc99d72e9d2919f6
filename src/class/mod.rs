//! Many submissions: from a course system's download to its grade sheet.

mod carry;
mod common_faults;
mod copies;
pub mod download;
mod exports;
pub mod grading;
pub mod html;
pub mod identity;
pub mod merge;
pub mod moodle;
mod moves;
pub mod overrides;
pub mod publish;
pub mod results;
pub mod review;
pub mod rounds;
pub mod run;
pub mod set_up;
pub mod sheet;
mod standing;
pub mod store;
mod student_files;
pub mod summary;
mod warning;

crate::text::catalogue::catalogue!("messages.toml");

//! The decisions of staff, in the results folder's `overrides.toml`.

mod apply;
mod edit;
mod entries;

pub use self::edit::{Decision, Subject, edited};
pub use self::entries::{FILE, Overrides, read_source};

//! The decisions of staff, in the results folder's `overrides.toml`.

mod adjust;
mod apply;
mod edit;
mod entries;
mod marking;

pub use self::adjust::{Adjustment, SignedPoints, with_score};
pub use self::edit::{Decision, Subject, edited, user_name};
pub use self::entries::{FILE, Overrides, read_source};
pub use self::marking::{FileLine, LineComment};

//! Settling a class after the run: by command, or in the browser.

mod decide;
mod guard;
pub mod server;

pub use self::decide::{Change, Review, Saved};

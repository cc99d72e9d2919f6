//! Settling a class after the run: by command, or in the browser.

mod decide;
mod guard;
mod launch;
mod preview;
pub mod server;

pub use self::decide::{Change, Review, Saved};
pub use self::launch::open_in_browser;
pub use self::preview::Preview;

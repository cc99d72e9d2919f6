//! Settling a class after the run: by command, or in the browser.

mod claims;
mod complete;
mod decide;
mod guard;
mod launch;
mod preview;
pub mod server;
mod site;

pub use self::decide::{Proposal, ReviewedClass, SaveOutcome};
pub use self::launch::open_in_browser;
pub use self::preview::Preview;

//! Holds what a driver or a command tells of calls and tests against what was expected.

mod call;
mod command;
mod error;
mod protocol;
mod session;
mod suite;
mod transcribe;
mod values;

pub use self::command::{Feeder, command_failure, junit_results, unreported};

pub use self::error::missing;
pub use self::session::{Extent, Session};
pub use self::suite::{Listing, SuiteRun};
pub use self::transcribe::with_results;

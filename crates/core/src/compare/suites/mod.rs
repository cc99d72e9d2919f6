//! Reads what came of the staff's test files and commands.

mod command;
mod protocol;
mod run;

pub use self::command::{Feeder, command_failure, junit_results, unreported};
pub use self::protocol::SuiteRequest;
pub use self::run::{Listing, SuiteRun, TestResult};

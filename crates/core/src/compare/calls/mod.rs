//! Holds what a driver tells of calls against what was expected.

mod call;
pub(super) mod error;
mod protocol;
mod session;
mod transcribe;
mod values;

pub use self::error::missing;
pub(super) use self::protocol::Raised;
pub use self::session::{Extent, Session};
pub use self::transcribe::with_results;

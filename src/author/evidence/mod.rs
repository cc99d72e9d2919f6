//! Evidence of what a suite is worth: how much of the reference it runs, and which faults it finds.

pub mod coverage;
pub mod mutants;
mod source;

pub use self::source::ReferenceSource;

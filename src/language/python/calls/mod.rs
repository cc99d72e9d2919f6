//! The programs of ours that load a submission and use it, in the place of running it.

/// A program that is started in the place of a submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Driver {
    /// It runs one statement at a time, with the submission's names in scope.
    Calls,
    /// It runs the staff's own test files.
    Suite,
}

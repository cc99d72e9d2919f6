//! The core's errors, and the ways to make one from the machine's.

use std::fmt::Display;
use std::path::Path;

pub use grader_core::error::{Error, Result};

/// The error for a file that the user named and that cannot be used.
pub fn bad_file(path: &Path, cause: impl Display) -> Error {
    Error::Usage(format!("{}: {cause}", path.display()))
}

/// Turns a failed system call into a fault of the grader that says what it was doing.
pub trait Doing<T> {
    fn doing(self, what: &str) -> Result<T>;
    fn on(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T, E: Display> Doing<T> for Result<T, E> {
    fn doing(self, what: &str) -> Result<T> {
        self.map_err(|cause| Error::fault("system", format!("could not {what}: {cause}")))
    }

    fn on(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| {
            let path = path.display();
            let advice =
                "Check the folder's permissions and free space, then run the command again.";
            Error::fault("disk", format!("could not {verb} {path}: {cause}. {advice}"))
        })
    }
}

//! The programs of ours that load a submission and use it, in the place of running it.

mod notation;

use super::Python;
use crate::language::support::Support;

/// A program that is started in the place of a submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Driver {
    /// It runs the staff's own test files.
    Suite,
}

impl Driver {
    /// The language of the drivers, and of the submissions that they can load.
    pub fn language() -> &'static str {
        Python.name()
    }

    /// A module that has every name. It stands for a solution while tests are listed.
    pub fn stub() -> &'static str {
        include_str!("../suites/stub.py")
    }

    /// The file that an import of `module` reads.
    pub fn file_of(module: &str) -> String {
        format!("{}.py", module.replace('.', "/"))
    }

    /// The files that go with a test file, if they are in its folder or above it.
    pub fn companions() -> [&'static str; 2] {
        ["conftest.py", "__init__.py"]
    }

    /// Its own source.
    pub fn source(self) -> &'static str {
        match self {
            Self::Suite => include_str!("../suites/runner.py"),
        }
    }
}

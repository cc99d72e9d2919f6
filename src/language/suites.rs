//! What a language provides so that the staff's test files and drivers in it can be run.

use std::path::PathBuf;
use std::time::Duration;

/// Test files in one language.
pub trait SuiteSupport {
    /// The framework that must be installed beside the language, if one must.
    fn framework(&self) -> Option<Framework> {
        None
    }

    /// The programs of ours that run a test file. `runtime` is the language's interpreter.
    fn drivers(&self, runtime: &str) -> SuiteDrivers;

    /// A source that stands for a solution while tests are listed.
    fn stub(&self) -> &'static str;

    /// The file that an import of `module` reads.
    fn file_of(&self, module: &str) -> String;

    /// The files that go with a test file, if they are in its folder or above it.
    fn companions(&self) -> &'static [&'static str] {
        &[]
    }
}

/// A test framework.
pub struct Framework {
    /// Its name for people.
    pub name: &'static str,
    /// Where it is, if it is installed.
    pub path: Option<PathBuf>,
    /// How to get it.
    pub advice: &'static str,
}

/// The commands that run a test file. In them, `{out}` is the folder of `files`.
pub struct SuiteDrivers {
    /// The drivers' sources, by their paths.
    pub files: Vec<(String, &'static str)>,
    /// It is run once, in the folder of `files`.
    pub build: Vec<String>,
    /// It compiles the test file with the submission, if the language needs that.
    pub compiler: Option<Vec<String>>,
    /// It runs the tests.
    pub tester: Vec<String>,
    /// It holds the submission, if that can be kept apart from the tests.
    pub subject: Option<Vec<String>>,
    /// The CPU time that the tester needs before the first test.
    pub start_up: Duration,
}

/// How a staff's driver tells that it came to its own end, and was not ended by the submission.
pub struct Watch<'a> {
    /// The driver's file.
    pub file: &'a str,
    /// The words of the command that runs it.
    pub command: &'a [String],
    /// The file to which it adds [`Self::BEGAN`] and [`Self::ENDED`].
    pub log: &'a str,
    /// The names of the submission's files, without their folders.
    pub theirs: &'a [&'a str],
}

impl Watch<'_> {
    /// A driver has started.
    pub const BEGAN: char = '(';
    /// A driver has come to its own end.
    pub const ENDED: char = ')';

    /// `template` with the log and the submission's files, as string literals, in their places.
    pub(super) fn fill(&self, template: &str) -> String {
        let theirs = format!("/{}/", self.theirs.join("/"));
        template.replace("\"@log\"", &quoted(self.log)).replace("\"@theirs\"", &quoted(&theirs))
    }
}

/// A string literal that C, Java and Python all read.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The driver files in the folder of the module that names them.
macro_rules! driver_files {
    ($folder:literal: $($name:literal),+) => {
        vec![$((format!("{}/{}", $folder, $name), include_str!($name))),+]
    };
}
pub(super) use driver_files;

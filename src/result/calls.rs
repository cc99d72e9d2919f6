//! What went wrong in a call, in a test of the staff's suite, or in a command.

use serde::{Deserialize, Serialize};

use crate::run::Limit;

/// A failure that is told by a driver or a command, not read from the program's output.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Reported {
    pub subject: Subject,
    pub flaw: Flaw,
}

/// What was being done.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Subject {
    /// The submission was being loaded, before any call or test.
    Loading,
    /// With its source, and the name of the submission's function that it is about.
    Call {
        source: String,
        function: String,
    },
    Test(String),
    Command(String),
}

/// What was wrong with it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Flaw {
    /// A function, a class or a member does not exist. `similar` does.
    Missing {
        name: String,
        similar: Option<String>,
    },
    /// The function cannot take these arguments, in the runtime's words.
    OtherArguments(String),
    PrintedInstead,
    ReturnedInstead,
    ReturnedNothing {
        expected: String,
    },
    /// With the values as they are written.
    WrongType {
        expected: Typed,
        actual: Typed,
    },
    WrongValue {
        expected: String,
        actual: String,
    },
    WrongPrint,
    /// The subject's function changed what this variable holds.
    ChangedArgument(String),
    /// With the error's last line.
    Raised(String),
    /// The `expected` error did not come. `actual` came in its place.
    WrongError {
        expected: String,
        actual: Option<String>,
    },
    WantsInput,
    LeftInput,
    /// The process ended.
    Exited,
    Signalled(i32),
    Exceeded(Limit),
    /// A test's assertion, or a command, said no. With what it said.
    Failed(String),
    /// The test was skipped, or its result never came. With what was said instead.
    NoResult(String),
}

/// A value with the name of its type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Typed {
    pub value: String,
    pub kind: String,
}

/// The family of failures that one belongs to, which decides its verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Wrong,
    WantsInput,
    EndedEarly,
    Crashed,
    Exceeded(Limit),
}

impl Reported {
    /// What kind of failure it is.
    pub fn family(&self) -> Family {
        match self.flaw {
            Flaw::Missing { .. }
            | Flaw::OtherArguments(_)
            | Flaw::PrintedInstead
            | Flaw::ReturnedInstead
            | Flaw::ReturnedNothing { .. }
            | Flaw::WrongType { .. }
            | Flaw::WrongValue { .. }
            | Flaw::WrongPrint
            | Flaw::ChangedArgument(_)
            | Flaw::WrongError { .. }
            | Flaw::Failed(_)
            | Flaw::NoResult(_) => Family::Wrong,
            Flaw::WantsInput => Family::WantsInput,
            Flaw::LeftInput | Flaw::Exited => Family::EndedEarly,
            Flaw::Raised(_) | Flaw::Signalled(_) => Family::Crashed,
            Flaw::Exceeded(limit) => Family::Exceeded(limit),
        }
    }

    /// Whether it counts towards leaving later cases out. A test that hangs costs only itself.
    pub fn is_strike(&self) -> bool {
        matches!(self.flaw, Flaw::Exceeded(_)) && !matches!(self.subject, Subject::Test(_))
    }

    /// The same for failures that are one finding, in any program.
    pub fn key(&self) -> String {
        let subject = match &self.subject {
            Subject::Loading => "",
            Subject::Call { function, .. } => function,
            // The rounds of one test with different parameters fail for one reason.
            Subject::Test(name) => name.split('[').next().unwrap_or(name),
            Subject::Command(command) => command,
        };
        match &self.flaw {
            Flaw::Missing { name, .. } => format!("missing {name}"),
            Flaw::OtherArguments(_) => format!("arguments {subject}"),
            Flaw::PrintedInstead => format!("printed {subject}"),
            Flaw::ReturnedInstead => format!("returned {subject}"),
            Flaw::ReturnedNothing { .. } => format!("nothing {subject}"),
            Flaw::WrongType { .. } => format!("type {subject}"),
            Flaw::WrongValue { .. } => format!("value {subject}"),
            Flaw::WrongPrint => format!("print {subject}"),
            Flaw::ChangedArgument(_) => format!("changed {subject}"),
            Flaw::Raised(error) => {
                format!("raised {subject} {}", error.split(':').next().unwrap_or_default())
            }
            Flaw::WrongError { .. } => format!("error {subject}"),
            Flaw::WantsInput => format!("wants input {subject}"),
            Flaw::LeftInput => format!("left input {subject}"),
            Flaw::Exited => format!("exited {subject}"),
            Flaw::Signalled(signal) => format!("signal {signal} {subject}"),
            Flaw::Exceeded(limit) => format!("{limit:?} {subject}"),
            Flaw::Failed(_) => format!("failed {subject}"),
            Flaw::NoResult(_) => "no result".to_owned(),
        }
    }
}

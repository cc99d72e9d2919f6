//! What a program was doing when it failed, and what went wrong.

use serde::{Deserialize, Serialize};

use super::verdict::Verdict;
use crate::prelude::*;
use crate::run::Limit;

/// What a program was doing when it failed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Activity {
    /// It was run as a program, or built for that.
    Running,
    /// It was being loaded, before any call or test.
    Loading,
    /// The statement `source` was run, which is about the submission's `function`. It uses
    /// something that the `skipped` line of the main program would have set up.
    Call { source: String, function: String, skipped: Option<usize> },
    /// The test of this name was run.
    Test(String),
    /// The command of the group of this name was run.
    Command(String),
}

/// What went wrong in a failure.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// It printed other text than was expected.
    WrongText,
    /// It went straight on to the line after the expected one.
    LeftOut,
    /// It printed a line where none was expected.
    ExtraLine,
    /// It waited for input before it had printed all that it should.
    WaitsEarly,
    /// It took an input and, without a word, waited for another.
    ReadsOn,
    /// It waited for input where there was none left to give.
    WantsMore,
    /// A call left some of its input unread.
    LeftInput,
    /// The process ended before it had done all that it should.
    EndedEarly,
    /// It ended without printing anything.
    PrintedNothing,
    /// It crashed or raised an error, with the runtime's own message.
    Crashed(String),
    /// This signal ended it.
    Signalled(i32),
    /// It ended with the `actual` exit code.
    ExitCode { expected: i32, actual: i32 },
    /// It ended with 0, where any other code would do.
    DidNotFail,
    /// It did not write this text to standard error.
    StderrLacks(String),
    /// It went over a limit.
    Exceeded(Limit),
    /// It does not compile, with the compiler's or the interpreter's own message.
    BuildFailed(String),
    /// A referee or checker said no, for this reason.
    Rejected(String),
    /// The program and the referee each waited for the other.
    Deadlock,
    /// It did not write the file of this name.
    FileMissing(String),
    /// The file of this name has other content than was expected.
    FileDiffers(String),
    /// The function, class or member `name` does not exist. `similar` does.
    Missing { name: String, similar: Option<String> },
    /// The function cannot take these arguments, in the runtime's words.
    OtherArguments(String),
    /// The function is declared otherwise than the call needs, in the compiler's words.
    OtherDeclaration(String),
    /// The function printed what it should have returned.
    PrintedInstead,
    /// The function returned what it should have printed.
    ReturnedInstead,
    /// The function returned nothing, where the `expected` value was due.
    ReturnedNothing { expected: String },
    /// The function returned a value of another type.
    WrongType { expected: TypedValue, actual: TypedValue },
    /// The function returned another value. Both are as the language writes them.
    WrongValue { expected: String, actual: String },
    /// The function changed what this variable holds.
    ChangedArgument(String),
    /// The `expected` error did not come. `actual` came in its place.
    WrongError { expected: String, actual: Option<String> },
    /// A test's assertion, or a command, said no. With what it said.
    Failed(String),
    /// The test's result never came. With what was said instead.
    NoResult(String),
    /// The case was left out, after limits in other cases.
    NotRun,
}

/// A value with the name of its type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TypedValue {
    /// The value, as the language writes it.
    pub value: String,
    /// The name of the value's type.
    pub kind: String,
}

impl Cause {
    /// The name of its kind, as the store spells it.
    pub fn name(&self) -> String {
        match serde_json::json!(self) {
            serde_json::Value::Object(fields) => fields.into_iter().map(|(name, _)| name).collect(),
            name => name.as_str().unwrap_or_default().to_owned(),
        }
    }

    /// The verdict of a case that fails so.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Crashed(_)
            | Self::Signalled(_)
            | Self::ExitCode { expected: 0, .. }
            | Self::Exceeded(Limit::Processes) => Verdict::Crashed,
            Self::WrongText
            | Self::LeftOut
            | Self::ExtraLine
            | Self::WaitsEarly
            | Self::Rejected(_)
            | Self::FileMissing(_)
            | Self::FileDiffers(_)
            | Self::ExitCode { .. }
            | Self::DidNotFail
            | Self::StderrLacks(_)
            | Self::Missing { .. }
            | Self::OtherArguments(_)
            | Self::OtherDeclaration(_)
            | Self::PrintedInstead
            | Self::ReturnedInstead
            | Self::ReturnedNothing { .. }
            | Self::WrongType { .. }
            | Self::WrongValue { .. }
            | Self::ChangedArgument(_)
            | Self::WrongError { .. }
            | Self::Failed(_)
            | Self::NoResult(_) => Verdict::WrongOutput,
            Self::ReadsOn | Self::WantsMore | Self::Deadlock => Verdict::WantsMoreInput,
            Self::EndedEarly | Self::PrintedNothing | Self::LeftInput => Verdict::EndedEarly,
            Self::Exceeded(Limit::Cpu | Limit::Wall) => Verdict::TimeLimit,
            Self::Exceeded(Limit::Memory) => Verdict::MemoryLimit,
            Self::Exceeded(Limit::Output | Limit::Disk) => Verdict::OutputLimit,
            Self::BuildFailed(_) => Verdict::BuildFailed,
            Self::NotRun => Verdict::NotRun,
        }
    }
}

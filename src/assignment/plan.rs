//! The cases and groups that every loader makes. Later stages never ask where they came from.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::calls::Calls;
use super::comparing::Compare;
use super::staff_checks::{CommandLine, Exchange, Test};
use super::transcript::Transcript;
use crate::files::{Blob, Tree};
use crate::points::Points;
use crate::text::catalogue::Localized;

/// One run of a submission, and what is expected of it.
pub struct Case {
    pub name: String,
    /// An index into the assignment's groups.
    pub group: usize,
    pub start: Start,
    pub check: Check,
    pub compare: Compare,
    /// The code that the program must exit with, if that matters.
    pub exit_code: Option<i32>,
    pub files: CaseFiles,
    pub visibility: Visibility,
}

/// How a case starts.
#[derive(Clone, Serialize)]
pub enum Start {
    /// The submission is run as a program.
    Program { args: Vec<String>, conditions: Conditions },
    /// It is loaded, and statements are run with its names in scope.
    Calls,
    /// This test file is run beside it.
    Suite { file: String },
    /// This command is run beside it.
    Command(CommandLine),
}

/// What a program may count on while it runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Conditions {
    /// As in a student's terminal: what it prints shows at once.
    Classroom,
    /// As on a contest's judge: it flushes its own output, may recurse deeply, and is measured.
    Contest,
}

/// How a case's run is judged.
pub enum Check {
    /// A dialogue, in which the order of output and input is tested too.
    Transcript(Transcript),
    /// A dialogue in which the places of the inputs are unknown.
    Pair { inputs: Vec<String>, expected: String },
    /// All the input is one file, and the output is compared as it streams.
    Output(Data),
    /// All the input is one file, and the assignment's checkers must all accept the output.
    Checkers(Data),
    /// The assignment's referee talks with the program.
    Referee(Data),
    /// Each call must print, return or raise what its file says.
    Calls(Calls),
    /// The suite or the command must report this test as passed.
    Test(Test),
    /// The command must exit with 0.
    Exit(Exchange),
}

/// The input and the answer of a case that is no stored dialogue.
pub struct Data {
    pub input: Input,
    pub answer: Blob,
    pub form: Form,
    /// More arguments for the referee or the checkers.
    pub flags: Vec<String>,
}

/// Where a case's input comes from.
pub enum Input {
    Stored(Blob),
    /// This command prints it.
    Printed(Vec<String>),
}

/// How a case's stored files are read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Form {
    /// As text, which means the same however it was saved.
    Text,
    /// Byte for byte.
    Verbatim,
}

/// The files of one case, by their names in the program's folder.
#[derive(Clone, Default)]
pub struct CaseFiles {
    /// They are put beside the program.
    pub given: Tree,
    /// The program must write them.
    pub written: Tree,
}

/// Who may see a group's cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Visibility {
    #[default]
    Everyone,
    Staff,
}

/// Cases that are scored together.
pub struct Group {
    pub name: String,
    pub title: Option<Localized>,
    pub points: Points,
    pub scoring: Scoring,
    /// Under [`Scoring::Rules`], the share of its points that any fault loses.
    pub least_loss: f64,
    /// Under [`Scoring::Rules`], the behaviours that a referee or a checker reports on.
    pub behaviours: Vec<String>,
    pub hint: Option<Localized>,
    pub visibility: Visibility,
}

/// How a group's outcomes become points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scoring {
    /// The share of passed cases, rounded down.
    #[default]
    Share,
    AllOrNothing,
    /// The group is a rule, and loses points by how many of its behaviours are broken.
    Rules,
}

/// One of the assignment's own programs.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a file or folder of the assignment, or a command as a list of words"
)]
pub enum Helper {
    /// A source file or a folder, built like a submission.
    Source(String),
    /// A command, run in the assignment's folder. `{grader}` is the grader itself.
    Command(Vec<String>),
}

impl Case {
    /// An open case of the first group, with no files and the default way to compare.
    pub(super) fn new(name: String, start: Start, check: Check) -> Self {
        Self {
            name,
            group: 0,
            start,
            check,
            compare: Compare::default(),
            exit_code: None,
            files: CaseFiles::default(),
            visibility: Visibility::default(),
        }
    }

    /// Whether one run gives the outcomes of both.
    pub fn shares_run_with(&self, other: &Self) -> bool {
        match (&self.check, &other.check) {
            (Check::Calls(own), Check::Calls(other)) => Arc::ptr_eq(&own.file, &other.file),
            (Check::Test(own), Check::Test(other)) => Arc::ptr_eq(&own.list, &other.list),
            _ => false,
        }
    }

    /// The name of its files, which the cases of one file of calls share.
    pub(super) fn name_of_files(&self) -> &str {
        match &self.check {
            Check::Calls(calls) => &calls.file.name,
            _ => &self.name,
        }
    }

    /// Its test's name, if a command reports on that in JUnit XML.
    pub(super) fn reported_test(&self) -> Option<&str> {
        match &self.check {
            Check::Test(test) if test.list.report.is_some() => Some(&test.name().key),
            _ => None,
        }
    }

    /// The program's arguments.
    pub fn args(&self) -> &[String] {
        match &self.start {
            Start::Program { args, .. } => args,
            Start::Calls | Start::Suite { .. } | Start::Command(_) => &[],
        }
    }

    /// What the program may count on while it runs.
    pub fn conditions(&self) -> Conditions {
        match &self.start {
            Start::Program { conditions, .. } => *conditions,
            Start::Calls | Start::Suite { .. } | Start::Command(_) => Conditions::Classroom,
        }
    }

    /// Whether it gives the program files, or expects some.
    pub fn has_files(&self) -> bool {
        !self.files.given.is_empty() || !self.files.written.is_empty()
    }

    /// Whether students must learn nothing of it.
    pub fn is_hidden(&self) -> bool {
        self.visibility == Visibility::Staff
    }
}

/// A stored dialogue, for the code that reads cases' text and cares for no other kind.
#[derive(Clone, Copy)]
pub enum Script<'a> {
    Transcript(&'a Transcript),
    Pair { inputs: &'a [String], expected: &'a str },
}

impl Check {
    /// Its dialogue, if it is a stored one.
    pub fn script(&self) -> Option<Script<'_>> {
        match self {
            Self::Transcript(transcript) => Some(Script::Transcript(transcript)),
            Self::Pair { inputs, expected } => Some(Script::Pair { inputs, expected }),
            Self::Output(_) | Self::Checkers(_) | Self::Referee(_) => None,
            Self::Calls(_) | Self::Test(_) | Self::Exit(_) => None,
        }
    }

    /// Its input and answer, if they are files.
    pub fn data(&self) -> Option<&Data> {
        match self {
            Self::Transcript(_) | Self::Pair { .. } => None,
            Self::Calls(_) | Self::Test(_) | Self::Exit(_) => None,
            Self::Output(data) | Self::Checkers(data) | Self::Referee(data) => Some(data),
        }
    }

    /// Whether one of the assignment's own programs gives the verdict.
    pub fn has_judge(&self) -> bool {
        matches!(self, Self::Checkers(_) | Self::Referee(_))
    }

    /// The command that prints its input, if one does.
    pub fn input_command(&self) -> Option<Helper> {
        match &self.data()?.input {
            Input::Printed(command) => Some(Helper::Command(command.clone())),
            Input::Stored(_) => None,
        }
    }
}

impl Group {
    /// An open group that is scored by its share of cases.
    pub fn new(name: &str, points: Points) -> Self {
        Self {
            name: name.to_owned(),
            title: None,
            points,
            scoring: Scoring::default(),
            least_loss: 1.0 / 3.0,
            behaviours: Vec::new(),
            hint: None,
            visibility: Visibility::default(),
        }
    }

    /// Whether students see only its name, score and hint.
    pub fn is_hidden(&self) -> bool {
        self.visibility == Visibility::Staff
    }
}

impl Helper {
    /// The words that may name files of the assignment.
    pub fn words(&self) -> &[String] {
        match self {
            Self::Source(path) => std::slice::from_ref(path),
            Self::Command(words) => words,
        }
    }
}

//! The cases and groups that every loader makes. Later stages never ask where they came from.

use alloc::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::calls::Calls;
use super::comparing::Compare;
use super::staff_checks::{Command, Test, TestSource};
use super::transcript::Transcript;
use crate::files::{Blob, Tree};
use crate::points::Points;
use crate::prelude::*;
use crate::text::catalogue::Localized;

/// One run of a submission, and what is expected of it.
pub struct Case {
    /// Its path in the assignment, without an ending: `pile/40`.
    pub name: String,
    /// An index into the plan's groups.
    pub group: usize,
    /// How it starts, and how its run is judged.
    pub kind: Kind,
    /// What counts as the expected text.
    pub compare: Compare,
    /// The code that the program must exit with, if that matters.
    pub exit_code: Option<i32>,
    /// The files that the program is given, and those that it must write.
    pub files: CaseFiles,
    /// What the case weighs within its group, if that is not 1.
    pub weight: Option<Points>,
    /// Who may see the case.
    pub visibility: Visibility,
}

/// What a program may count on while it runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Conditions {
    /// As in a student's terminal: what it prints shows at once.
    Classroom,
    /// As on a contest's judge: it flushes its own output, may recurse deeply, and is measured.
    Contest,
}

/// The kinds of case. Each holds all that is particular to starting and judging it.
pub enum Kind {
    /// The program is answered a line at a time, and its output is held against stored text.
    Dialogue(Dialogue),
    /// All the input is one file, and the output is compared as it streams.
    Batch(Data),
    /// All the input is one file, and the assignment's checkers must all accept the output.
    Checked(Data),
    /// The assignment's referee talks with the program.
    Refereed(Data),
    /// The submission is loaded, and each call must print, return or raise what its file says.
    Calls(Calls),
    /// A suite or a command must report this test as passed.
    Test(Test),
    /// A command of the staff's must exit with 0.
    Command(Command),
}

/// A stored conversation with a program.
pub struct Dialogue {
    /// The program's arguments.
    pub args: Vec<String>,
    /// What is typed, and what must be printed.
    pub script: Script,
}

/// The text of a dialogue.
pub enum Script {
    /// The order of output and input is tested too.
    Transcript(Transcript),
    /// The places of the inputs in the output are unknown.
    Pair { inputs: Vec<String>, expected: String },
}

/// The input and the answer of a case that is no stored dialogue.
pub struct Data {
    /// The program's arguments.
    pub args: Vec<String>,
    /// What the program may count on while it runs.
    pub conditions: Conditions,
    /// The program's input, or the referee's.
    pub input: Input,
    /// The expected output, or what a checker or a referee is given as such.
    pub answer: Blob,
    /// How the input and the answer are read.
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
    /// Under [`Scoring::Rules`], the share of its points that a fault in it costs at least, if the author says.
    pub least_loss: Option<f64>,
    /// Under [`Scoring::Rules`], the behaviours that a referee or a checker reports on.
    pub behaviours: Vec<String>,
    pub hint: Option<Localized>,
    pub visibility: Visibility,
    /// What staff mark by hand. A group that has any has no cases.
    pub criteria: Vec<Criterion>,
    /// A program that fails any of it scores 0.
    pub must_pass: bool,
    /// It earns nothing, and what it loses is taken from the other groups' points.
    pub only_deducts: bool,
}

/// One thing that staff look for in a program.
pub struct Criterion {
    /// The name under which staff mark it. No other criterion of the assignment has it.
    pub name: String,
    /// What the program should be like, for people.
    pub title: Localized,
    /// What meeting it is worth.
    pub points: Points,
}

/// How a group's outcomes become points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scoring {
    /// The share of passed cases, rounded down.
    #[default]
    Share,
    AllOrNothing,
    /// The groups that are scored so lose points together, by how much of what follows the input is wrong.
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
    pub fn new(name: String, kind: Kind) -> Self {
        Self {
            name,
            group: 0,
            kind,
            compare: Compare::default(),
            exit_code: None,
            files: CaseFiles::default(),
            weight: None,
            visibility: Visibility::default(),
        }
    }

    /// What the case weighs within its group.
    pub fn weight(&self) -> f64 {
        self.weight.map_or(1.0, Points::as_f64)
    }

    /// Whether its steps are scored by the behaviours that they show, where its group is scored by rules.
    pub fn has_behaviours(&self) -> bool {
        self.kind.script().is_some() && self.files.written.is_empty()
    }

    /// Whether one run gives the outcomes of both.
    pub fn shares_run_with(&self, other: &Self) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::Calls(own), Kind::Calls(other)) => Arc::ptr_eq(&own.file, &other.file),
            (Kind::Test(own), Kind::Test(other)) => Arc::ptr_eq(&own.list, &other.list),
            _ => false,
        }
    }

    /// The name of its files, which the cases of one file of calls share.
    pub fn name_of_files(&self) -> &str {
        match &self.kind {
            Kind::Calls(calls) => &calls.file.name,
            _ => &self.name,
        }
    }

    /// Its test's name, if a command reports on that in JUnit XML.
    pub fn reported_test(&self) -> Option<&str> {
        match &self.kind {
            Kind::Test(test) if test.list.source.report().is_some() => Some(&test.name().key),
            _ => None,
        }
    }

    /// The program's arguments.
    pub fn args(&self) -> &[String] {
        match &self.kind {
            Kind::Dialogue(dialogue) => &dialogue.args,
            Kind::Batch(data) | Kind::Checked(data) | Kind::Refereed(data) => &data.args,
            Kind::Calls(_) | Kind::Test(_) | Kind::Command(_) => &[],
        }
    }

    /// What the program may count on while it runs.
    pub fn conditions(&self) -> Conditions {
        self.kind.data().map_or(Conditions::Classroom, |data| data.conditions)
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

impl Script {
    /// The lines that are typed.
    pub fn inputs(&self) -> Vec<&str> {
        match self {
            Self::Transcript(transcript) => transcript.inputs().collect(),
            Self::Pair { inputs, .. } => inputs.iter().map(String::as_str).collect(),
        }
    }
}

impl Kind {
    /// The case's text, if it is a dialogue.
    pub fn script(&self) -> Option<&Script> {
        match self {
            Self::Dialogue(dialogue) => Some(&dialogue.script),
            Self::Batch(_) | Self::Checked(_) | Self::Refereed(_) => None,
            Self::Calls(_) | Self::Test(_) | Self::Command(_) => None,
        }
    }

    /// The case's transcript, if it is a dialogue that was written as one.
    pub fn transcript(&self) -> Option<&Transcript> {
        match self.script()? {
            Script::Transcript(transcript) => Some(transcript),
            Script::Pair { .. } => None,
        }
    }

    /// The case's input and answer, if they are files.
    pub fn data(&self) -> Option<&Data> {
        match self {
            Self::Batch(data) | Self::Checked(data) | Self::Refereed(data) => Some(data),
            Self::Dialogue(_) | Self::Calls(_) | Self::Test(_) | Self::Command(_) => None,
        }
    }

    /// Whether the submission is started as a program, with no driver or command in its place.
    pub fn runs_program(&self) -> bool {
        self.script().is_some() || self.data().is_some()
    }

    /// Whether the submission must be built. A command of the staff's needs only its files.
    pub fn needs_build(&self) -> bool {
        match self {
            Self::Dialogue(_) | Self::Batch(_) | Self::Checked(_) | Self::Refereed(_) => true,
            Self::Calls(_) => true,
            Self::Test(test) => matches!(test.list.source, TestSource::Suite { .. }),
            Self::Command(_) => false,
        }
    }

    /// Whether a checker or a referee gives the verdict.
    pub fn has_validator(&self) -> bool {
        matches!(self, Self::Checked(_) | Self::Refereed(_))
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
            least_loss: None,
            behaviours: Vec::new(),
            hint: None,
            visibility: Visibility::default(),
            criteria: Vec::new(),
            must_pass: false,
            only_deducts: false,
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
            Self::Source(path) => core::slice::from_ref(path),
            Self::Command(words) => words,
        }
    }
}

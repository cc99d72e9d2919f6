//! The checks that staff wrote as code: test suites and commands.

use alloc::sync::Arc;
use core::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::files::Tree;
use crate::prelude::*;
use crate::text::pattern;

/// What a shell does by itself, so that no program of the name need exist.
const SHELL_WORDS: &str = "cd export set unset exit exec eval test echo printf true false read \
    source umask ulimit trap wait command if then else elif fi for while until do done case esac time";

/// A command of the staff's, run on a submission.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a command as a list of words, or a line for the shell")]
pub enum CommandLine {
    Words(Vec<String>),
    /// A line for `sh`.
    Shell(String),
}

/// What runs some tests and tells their results.
#[derive(Clone, Serialize)]
pub enum TestSource {
    /// This test file is run against the submission. With `same_process` the two are not kept apart.
    Suite { file: String, same_process: bool },
    /// This command is run beside the submission, and writes the JUnit XML file `report`.
    Command { line: CommandLine, report: String },
    /// The steps are run in order, in one folder.
    Workflow(Box<Workflow>),
}

/// Commands that are run one after another on a whole repository, as GitHub Classroom runs them.
#[derive(Clone, Serialize)]
pub struct Workflow {
    /// The commands. A test's key is the index of its step.
    pub steps: Vec<WorkflowStep>,
    /// The files that students start from. They fill in for those that a submission lacks.
    #[serde(skip)]
    pub repository: Tree,
    /// Those of the repository's files that may be the staff's checks, and not the student's work.
    pub checks: Vec<String>,
}

/// One command of a workflow.
#[derive(Clone, Serialize)]
pub struct WorkflowStep {
    /// Its name in reports.
    pub name: String,
    /// What is run, and what it must print.
    pub command: Command,
    /// How long it may take.
    pub time: Duration,
    /// If it fails, no later step is run.
    pub is_required: bool,
}

/// The tests that one run gives results for.
pub struct TestList {
    /// What runs them.
    pub source: TestSource,
    /// The tests, in the order of their source.
    pub tests: Vec<TestName>,
}

/// How a test is known, and what its file says of it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct TestName {
    /// To the run.
    pub key: String,
    /// To people.
    pub name: String,
    /// The points that its file gives it, if any.
    pub weight: Option<f64>,
    /// Its file hides it from students.
    pub is_hidden: bool,
    /// It can skip itself whatever the submission is, so a skip costs nothing.
    pub may_skip: bool,
}

/// One test of a run.
pub struct Test {
    pub list: Arc<TestList>,
    pub index: usize,
}

/// A command that passes by its exit code and its output.
#[derive(Clone, Serialize)]
pub struct Command {
    /// What is run beside the submission.
    pub line: CommandLine,
    /// The command's standard input.
    pub input: String,
    /// What the command must print, if that matters.
    pub output: Option<Wanted>,
}

/// A demand on a command's output, without the white space around it.
#[derive(Clone, Serialize)]
pub enum Wanted {
    Exactly(String),
    Including(String),
    /// A regular expression of JavaScript's that is found in it.
    Matching(String),
}

impl CommandLine {
    /// The command that is started.
    pub fn started(&self) -> Vec<String> {
        match self {
            Self::Words(words) => words.clone(),
            Self::Shell(line) => vec!["sh".to_owned(), "-c".to_owned(), line.clone()],
        }
    }

    /// Its words, among which are the names of the files that it needs.
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::Words(words) => words.clone(),
            Self::Shell(line) => shlex::split(&line.replace('\n', " ; ")).unwrap_or_default(),
        }
    }

    /// The installed programs that it starts by their names.
    pub fn tools(&self) -> Vec<String> {
        let mut tools = Vec::new();
        let mut starts = true;
        for word in self.words() {
            let is_name = pattern!(r"^[A-Za-z][\w.+-]*$").is_match(&word);
            if starts && is_name && !SHELL_WORDS.split(' ').any(|own| own == word) {
                tools.push(word.clone());
            }
            let is_joint =
                ["&&", "||", "|", ";", "!", "("].contains(&word.as_str()) || word.ends_with(';');
            starts = matches!(self, Self::Shell(_)) && (is_joint || starts && word.contains('='));
        }
        tools
    }

    /// Whether it can pass only if each program that it starts exits with 0.
    pub fn needs_every_success(&self) -> bool {
        match self {
            Self::Words(_) => true,
            Self::Shell(line) => {
                !line.replace("&&\n", "&& ").trim().contains([';', '|', '!', '\n'])
            }
        }
    }
}

impl TestSource {
    /// The JUnit XML file that has the results. A suite tells its results itself.
    pub fn report(&self) -> Option<&str> {
        match self {
            Self::Suite { .. } | Self::Workflow(_) => None,
            Self::Command { report, .. } => Some(report),
        }
    }
}

impl Wanted {
    /// A demand for the regular expression `pattern`, or why it is none.
    pub fn matching(pattern: &str) -> Result<Self, String> {
        regress::Regex::new(pattern).map_err(|cause| cause.to_string())?;
        Ok(Self::Matching(pattern.to_owned()))
    }
}

impl TestName {
    /// A test of which nothing is known but its name.
    pub fn plain(name: &str) -> Self {
        Self { key: name.to_owned(), name: name.to_owned(), ..Self::default() }
    }
}

impl Test {
    /// How it is known.
    pub fn name(&self) -> &TestName {
        &self.list.tests[self.index]
    }
}

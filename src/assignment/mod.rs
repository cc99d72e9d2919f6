//! A folder or a problem package becomes an [`Assignment`]: a checked plan of cases, and an
//! inventory of files. What was written stays in the loaders, `folder`, `kattis` and
//! `classroom`.

mod called;
mod classroom;
mod fingerprint;
mod folder;
pub mod generate;
mod inventory;
mod kattis;
mod limits;
mod public;
mod source;
mod unlisted;

use std::path::PathBuf;
use std::time::Duration;

pub use grader_core::plan::*;

use self::calls::CallsFile;
pub use self::folder::manifest_schema;
use self::generate::Generate;
pub use self::inventory::{Inventory, Role, SAMPLES};
pub use self::limits::{DerivedLimit, LimitSettings};
use self::source::Source;
pub use self::source::{bundled_file, bundled_names};
pub use self::unlisted::Unlisted;
use crate::error::{Error, Result};
use crate::files::{ReadBlob, Tree};
use crate::language::Languages;
use crate::limits::{Limits, MEGABYTE};
use crate::text::catalogue::Lang;

/// A command may start a compiler and a test framework, so it has more time than a program.
const COMMAND_CPU: Duration = Duration::from_secs(30);

/// All that grading needs to know of an exercise.
pub struct Assignment {
    /// Its cases and groups.
    pub plan: Plan,

    /// `None` if it is bundled.
    pub folder: Option<PathBuf>,
    pub inventory: Inventory,
    /// The name of the file that students hand in.
    pub file: Option<String>,
    /// The language of the feedback, unless the user chooses another.
    pub lang: Option<Lang>,

    /// The tests that are not among the cases yet.
    pub unlisted: Vec<Unlisted>,
    /// The files that are put beside the program in every case.
    pub given: Tree,
    pub languages: Languages,
    pub limit_settings: LimitSettings,
    pub derived_limit: Option<DerivedLimit>,

    /// A program's pauses take no real time.
    pub skip_sleep: bool,
    /// What a program's random numbers follow from, if they are fixed.
    pub seed: Option<u32>,
    /// A program's input and output are a terminal.
    pub terminal: bool,
    pub reference: Option<Helper>,
    pub referee: Option<Helper>,
    pub checkers: Vec<Helper>,
    pub generate: Option<Generate>,
    pub sample_rules: SampleRules,
    /// The pairs that have no answer yet. Until then they expect no output.
    pub unanswered: Vec<String>,
    /// What the author probably did not mean, though it does not stop grading.
    pub warnings: Vec<String>,
}

/// Whose rules say what a sample program must get.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SampleRules {
    Ours,
    /// A contest's, whose samples may be in any language.
    Contest,
    /// A contest's, with the looser labels of the older package format.
    LegacyContest,
}

impl std::ops::Deref for Assignment {
    type Target = Plan;

    fn deref(&self) -> &Plan {
        &self.plan
    }
}

impl Assignment {
    /// A bundled name, or else a folder.
    pub fn open(argument: &str) -> Result<Self> {
        let assignment = Self::load(argument, Source::open(argument)?)?;
        refuse(argument, &folder::checks::gaps(&assignment))?;
        Ok(assignment)
    }

    /// For the commands that write cases: it may have none yet, and pairs without answers.
    pub fn open_unfinished(argument: &str) -> Result<Self> {
        Self::load(argument, Source::open(argument)?)
    }

    /// This assignment as it would be with `more` files, which may replace its own.
    pub fn with_files(&self, more: Tree) -> Result<Self> {
        let mut tree = self.inventory.select(|_, role| *role != Role::Results);
        tree.extend(more);
        let source = Source { name: self.name.clone(), folder: self.folder.clone(), tree };
        Self::load(&self.name, source)
    }

    fn load(argument: &str, source: Source) -> Result<Self> {
        let has_manifest = source.tree.contains_key(folder::manifest::FILE);
        let is_package = source.tree.contains_key(kattis::FILE) && !has_manifest;
        let mut assignment = Self::empty(source);
        let mut mistakes = if is_package {
            kattis::load(&mut assignment)?
        } else {
            folder::load(&mut assignment)?
        };
        if let Some(path) = classroom::file(&assignment.inventory).filter(|_| !is_package) {
            let is_whole = mistakes.is_empty() && folder::checks::gaps(&assignment).is_empty();
            if has_manifest || is_whole {
                let warning = format!(
                    "{path} is not read, since the folder has cases or settings of its own"
                );
                assignment.warnings.push(warning);
            } else {
                let tree = assignment.inventory.select(|_, _| true);
                assignment = Self::empty(Source {
                    name: assignment.plan.name,
                    folder: assignment.folder,
                    tree,
                });
                mistakes = classroom::load(&mut assignment, path)?;
            }
        }
        refuse(argument, &mistakes)?;
        Ok(assignment)
    }

    /// What a loader starts from.
    fn empty(source: Source) -> Self {
        Self {
            plan: Plan { name: source.name, ..Plan::default() },
            folder: source.folder,
            inventory: Inventory::new(source.tree),
            file: None,
            lang: None,

            unlisted: Vec::new(),
            given: Tree::new(),
            languages: Languages::built_in(),
            limit_settings: LimitSettings::default(),
            derived_limit: None,

            skip_sleep: false,
            seed: None,
            terminal: false,
            reference: None,
            referee: None,
            checkers: Vec::new(),
            generate: None,
            sample_rules: SampleRules::Ours,
            unanswered: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Adds a group after the others, with its cases.
    fn add_group(&mut self, group: Group, cases: Vec<Case>) {
        for mut case in cases {
            case.group = self.groups.len();
            case.visibility = group.visibility;
            self.plan.cases.push(case);
        }
        self.plan.groups.push(group);
    }

    /// Whether some case needs the submission built, and not only its files.
    pub fn needs_build(&self) -> bool {
        let is_suite = |tests: &Unlisted| matches!(tests.source, TestSource::Suite { .. });
        // `generate` builds the reference of an assignment that has no cases yet.
        self.cases.is_empty() && self.unlisted.is_empty()
            || self.cases.iter().any(|case| case.kind.needs_build())
            || self.unlisted.iter().any(is_suite)
    }

    /// Its files of calls, each once.
    pub fn calls_files(&self) -> Vec<&CallsFile> {
        let mut files = Vec::new();
        for case in &self.cases {
            if let Kind::Calls(calls) = &case.kind
                && calls.judged.start == 0
            {
                files.push(&*calls.file);
            }
        }
        files
    }

    /// Whether any case is given files, or must write them.
    pub fn has_files(&self) -> bool {
        !self.given.is_empty() || self.cases.iter().any(Case::has_files)
    }

    /// What one case of a program in `language` may use.
    pub fn limits(&self, language: Option<&str>) -> Limits {
        let mut answer_size = 0;
        for case in &self.cases {
            if let Kind::Batch(data) | Kind::Checked(data) = &case.kind {
                answer_size = answer_size.max(data.answer.size());
            } else if let Kind::Calls(calls) = &case.kind {
                answer_size = answer_size.max(calls.file.source.len() as u64);
            }
        }
        let output = Limits::CASE.output + 2 * answer_size;
        self.limit_settings.resolve(language, Limits { output, ..Limits::CASE })
    }

    /// What one of the staff's commands may use, on a program in `language`.
    pub fn command_limits(&self, language: Option<&str>) -> Limits {
        self.limit_settings
            .resolve(language, Limits { cpu: COMMAND_CPU, output: 16 * MEGABYTE, ..Limits::TOOL })
    }

    /// What no submission may read: the folder, and what its links lead to.
    pub fn secret_paths(&self) -> Vec<PathBuf> {
        let Some(folder) = &self.folder else { return Vec::new() };
        let mut paths = self.inventory.linked_secrets(folder);
        paths.push(folder.clone());
        paths
    }
}

/// The author's error, if there are `mistakes`.
fn refuse(argument: &str, mistakes: &[String]) -> Result<()> {
    if mistakes.is_empty() {
        return Ok(());
    }
    let mistakes = mistakes.join("\n  ");
    Err(Error::Author(format!("the assignment {argument} cannot be used:\n  {mistakes}")))
}

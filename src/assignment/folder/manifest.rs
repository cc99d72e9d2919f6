//! `assignment.toml` and a case's `NAME.toml`, as written. The doc comments are the JSON Schema's.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use regex_lite::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::upgrade;
use crate::assignment::generate::Generate;
use crate::assignment::{
    Assignment, Case, CommandLine, Group, Helper, Inventory, LimitSettings, Mode, Prompts, Role,
    Scoring, Wording,
};
use crate::files::Tree;
use crate::language::Language;
use crate::points::Points;
use crate::text::catalogue::{Lang, Localized};
use crate::text::settings;

/// The manifest's name, at the top of the assignment.
pub const FILE: &str = "assignment.toml";

/// The settings of an assignment. Every key is optional.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Manifest {
    /// The version of this format and of the transcripts: 1 or 2. By default, 1.
    pub format: Option<u32>,
    /// The name in reports. By default, the folder's.
    pub name: Option<String>,
    pub title: Option<Localized>,
    /// The file that students hand in. The same name in another language is found too.
    pub file: Option<String>,
    /// The language of the feedback, unless `--lang` is given.
    pub lang: Option<Lang>,
    /// The score that passes. By default, full marks.
    pub pass_mark: Option<Points>,
    /// How the groups that name no other way are scored. By default, by the share of cases.
    pub scoring: Option<Scoring>,
    /// Under `rules`, the share of its group's points that a fault costs at least. By default, a fault costs 11% of the exercise at least.
    pub least_loss: Option<f64>,
    /// By default, by lines.
    pub compare: Option<Mode>,
    pub ignore_case: bool,
    /// Take composed and decomposed accents as the same.
    pub normalize_unicode: bool,
    /// How far a number may be from the expected one.
    pub tolerance: Option<f64>,
    /// How far a number may be from the expected one, as a share of it: 0.01 is one per cent.
    pub relative_tolerance: Option<f64>,
    /// Files and folders that are not cases, though they are named like them. `*` is any text.
    pub ignore: Vec<String>,
    /// Charge for slips in fixed messages once, and grade the logic behind them.
    pub wording: Option<Wording>,
    /// Take the student's own lines and prompts as slips too. By default, where rules are scored.
    pub presentation: Option<bool>,
    pub prompts: Prompts,
    /// A program's pauses take no real time.
    pub skip_sleep: bool,
    /// Fixes a program's random numbers, so that it does the same in every run.
    pub seed: Option<u32>,
    /// The program's input and output are a terminal.
    pub terminal: bool,
    /// Give every pair's input as a file, with no turns.
    pub batch: bool,
    /// Each call of a `.calls` file is a case of its own.
    pub each_call: Option<bool>,
    /// The exit code that every case must end with. By default, any.
    pub exit_code: Option<i32>,
    /// A right solution, for `generate`, `record`, `import` and `verify`.
    pub reference: Option<Helper>,
    /// A program that talks with the submission and gives the verdict.
    pub referee: Option<Helper>,
    /// A program that judges the output, where several answers are right.
    pub checker: Option<Helper>,
    pub limits: LimitSettings,
    /// By the name of the group's folder, in the order of the report.
    pub groups: IndexMap<String, GroupSettings>,
    /// Your own titles for faults and slips, by the keys that the reports give.
    pub titles: BTreeMap<String, Localized>,
    /// New languages, or changes to the built-in ones.
    pub languages: IndexMap<String, Language>,
    pub generate: Option<Generate>,
}

/// The settings of one group.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct GroupSettings {
    pub title: Option<Localized>,
    /// By default, one point a case.
    pub points: Option<Points>,
    /// By default, the assignment's.
    pub scoring: Option<Scoring>,
    /// By default, the assignment's.
    pub least_loss: Option<f64>,
    /// Shown with a fault in this group's subject.
    pub hint: Option<Localized>,
    /// Students see only the group's name, score and hint.
    pub hidden: bool,
    /// With a referee or checker under `rules`: the behaviours that it reports on.
    pub behaviours: Vec<String>,
    /// Test files, each of whose tests is a case. `FILE::NAME` takes one class or test.
    pub tests: Vec<String>,
    /// The tests run in the submission's process, where it can read them and forge their results.
    pub same_process: bool,
    /// It is run on the submission, and passes by exiting with 0. `{file}` is the main file.
    pub command: Option<CommandLine>,
    /// The JUnit XML file that `command` writes. Each of its tests is a case.
    pub junit: Option<String>,
    /// Its tests, as `CLASS.NAME`. By default, those that it has for the reference.
    pub junit_tests: Vec<String>,
    /// What staff mark by hand, by name. The group then has no cases, and is worth their sum.
    pub criteria: IndexMap<String, CriterionSettings>,
    /// A program that fails any case or criterion of this group scores 0.
    pub must_pass: bool,
    /// The group earns nothing, and what it loses is taken from the other groups' points.
    pub only_deducts: bool,
}

/// One thing that staff look for in a program.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a criterion: { title = \"...\", points = 1 }")]
pub struct CriterionSettings {
    /// What the program should be like. Students read it.
    pub title: Localized,
    /// What meeting it is worth.
    pub points: Points,
}

/// A case's `NAME.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct CaseSettings {
    pub args: Vec<String>,
    pub exit_code: Option<i32>,
    /// A command that prints the input, in place of a large `NAME.in`.
    pub input_from: Option<Vec<String>>,
    pub each_call: Option<bool>,
}

impl Manifest {
    /// On failure, the mistake with its line.
    pub fn parse(source: &str) -> Result<Self, String> {
        upgrade::check_format(source)?;
        settings::parse(FILE, source)
    }

    /// The files of no known use that may be cases, since `ignore` does not name them.
    pub fn possible_cases(&self, inventory: &Inventory) -> Tree {
        let pattern = |entry: &String| {
            let entry = entry.replace('\\', "/");
            let parts = entry.trim_start_matches("./").trim_end_matches('/').split('*');
            let parts: Vec<String> = parts.map(regex_lite::escape).collect();
            Regex::new(&format!("^{}(/|$)", parts.join(".*"))).ok()
        };
        let ignored: Vec<Regex> = self.ignore.iter().filter_map(pattern).collect();
        inventory.select(|path, role| {
            *role == Role::Unknown && !ignored.iter().any(|entry| entry.is_match(path))
        })
    }

    /// Whether a checker or a referee judges the pairs.
    pub fn has_judge(&self) -> bool {
        self.referee.is_some() || self.checker.is_some()
    }
}

impl GroupSettings {
    /// Whether a test suite or a command gives it cases.
    pub fn has_staff_checks(&self) -> bool {
        !self.tests.is_empty() || self.command.is_some()
    }
}

/// The manifest in `source`, without what would give the reference or the hidden groups away.
pub fn for_students(source: &str, assignment: &Assignment) -> Result<String, String> {
    let mut table: toml::Table = settings::parse(FILE, source)?;
    table.remove("reference");
    table.insert("name".to_owned(), assignment.name.as_str().into());
    if let Some(file) = &assignment.file {
        table.insert("file".to_owned(), file.as_str().into());
    }
    if assignment.groups.iter().any(Group::is_hidden) {
        // The answers to try would give the hidden cases away, and the pass mark counts their points.
        table.remove("generate");
        table.remove("pass_mark");
    }
    if let Some(toml::Value::Table(groups)) = table.get_mut("groups") {
        for (index, group) in assignment.groups.iter().enumerate() {
            if group.is_hidden() {
                groups.remove(&group.name);
            }
            // Students have no solution to list a command's tests with.
            let cases = assignment.cases.iter().filter(|case| case.group == index);
            let tests: Vec<&str> = cases.filter_map(Case::reported_test).collect();
            if let Some(toml::Value::Table(settings)) = groups.get_mut(&group.name)
                && !tests.is_empty()
            {
                settings.insert("junit_tests".to_owned(), tests.into());
            }
        }
    }
    toml::to_string(&table).map_err(|cause| cause.to_string())
}

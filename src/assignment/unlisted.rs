//! The tests that become cases only once their suite or command has been asked for their names.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Assignment, folder, refuse};
use super::{Case, CaseFiles, Kind, Visibility};
use super::{Test, TestList, TestName, TestSource};
use crate::error::{Error, Result};
use crate::files::{Tree, file_name, split_extension};
use crate::points::Points;
use crate::text::suggest;

/// A test file or a command whose tests are not known yet.
#[derive(Clone)]
pub struct Unlisted {
    pub group: String,
    /// What runs the tests.
    pub source: TestSource,
    /// They are put beside the program.
    pub files: Tree,

    /// The class or the test of the file that is meant, if not all.
    pub(super) only: Option<String>,
    /// Its group has tests from other files too, whose names may be the same.
    pub(super) has_neighbours: bool,
    /// Its group is worth a point a case.
    pub(super) adds_points: bool,
}

impl Unlisted {
    /// Its name in messages to the author.
    pub fn title(&self) -> String {
        match &self.source {
            TestSource::Suite { file, .. } => file.clone(),
            _ => format!("the command of the group `{}`", self.group),
        }
    }

    fn choose(&self, mut tests: Vec<TestName>) -> Result<Vec<TestName>> {
        let title = self.title();
        if tests.is_empty() {
            let advice = "Check their names, and that they are not all skipped";
            return Err(Error::Author(format!("{title} has no tests. {advice}")));
        }
        let Some(only) = &self.only else { return Ok(tests) };
        let is_meant = |test: &TestName| {
            let rest = test.name.strip_prefix(only.as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '[']))
        };
        if !tests.iter().any(is_meant) {
            let advice = suggest(only, tests.iter().map(|test| test.name.as_str()));
            return Err(Error::Author(format!("{title} has no `{only}`. {advice}")));
        }
        tests.retain(is_meant);
        Ok(tests)
    }

    /// As on Gradescope, a test without a weight earns nothing in a file that has weights.
    fn weight_of(&self, test: &TestName) -> Result<Points> {
        let rounded = (test.weight.unwrap_or_default() * 100.0).round() / 100.0;
        let mistake = |why| format!("{}: the weight of {}: {why}", self.title(), test.name);
        Points::new(rounded).map_err(|why| Error::Author(mistake(why)))
    }

    fn case_name(&self, test: &TestName) -> String {
        let name = test.name.replace("::", ".");
        match &self.source {
            TestSource::Suite { file, .. } if self.has_neighbours => {
                format!("{}/{}.{name}", self.group, split_extension(file_name(file)).0)
            }
            _ => format!("{}/{name}", self.group),
        }
    }
}

impl Assignment {
    /// Whether it lacks cases until `pipeline::list_tests` has been called.
    pub fn has_unlisted_tests(&self) -> bool {
        !self.unlisted.is_empty()
    }

    /// Makes cases of the tests, which `lists` names for each of `unlisted`.
    pub fn add_listed(&mut self, lists: Vec<Vec<TestName>>) -> Result<()> {
        for (unlisted, tests) in std::mem::take(&mut self.unlisted).iter().zip(lists) {
            self.add_tests(unlisted, tests)?;
        }
        refuse(&self.name, &folder::checks::points(self))
    }

    pub(super) fn add_tests(&mut self, unlisted: &Unlisted, tests: Vec<TestName>) -> Result<()> {
        let has_weights = tests.iter().any(|test| test.weight.is_some());
        let tests = unlisted.choose(tests)?;
        let group = self.groups.iter().position(|group| group.name == unlisted.group);
        let group = group.expect("tests are named by a group");
        // A submission could keep what a hidden test gave it, and show that in an open one.
        let lists = [false, true].map(|is_hidden| {
            let tests = tests.iter().filter(|test| test.is_hidden == is_hidden).cloned().collect();
            Arc::new(TestList { source: unlisted.source.clone(), tests })
        });
        let mut counts = [0, 0];
        for test in &tests {
            let mut name = unlisted.case_name(test);
            while self.cases.iter().any(|case| case.name == name) {
                name.push('+');
            }
            let list = usize::from(test.is_hidden);
            let kind = Kind::Test(Test { list: lists[list].clone(), index: counts[list] });
            counts[list] += 1;
            let weight = has_weights.then(|| unlisted.weight_of(test)).transpose()?;
            let of_group = self.groups[group].visibility;
            self.plan.cases.push(Case {
                group,
                files: CaseFiles { given: unlisted.files.clone(), written: Tree::new() },
                visibility: if test.is_hidden { Visibility::Staff } else { of_group },
                weight,
                ..Case::new(name, kind)
            });
            if unlisted.adds_points {
                self.plan.groups[group].points += weight.unwrap_or(Points::whole(1));
            }
        }
        self.plan.cases.sort_by_key(|case| case.group);
        refuse(&self.name, &Vec::from_iter(self.exposed_tests()))
    }

    /// The mistake, if a submission could read hidden tests in a file while an open test runs.
    fn exposed_tests(&self) -> Option<String> {
        let readable = |case: &Case| match &case.kind {
            Kind::Test(test) => match &test.list.source {
                TestSource::Suite { file, same_process: true } => vec![file.clone()],
                TestSource::Command { .. } => case.files.given.keys().cloned().collect(),
                TestSource::Suite { .. } | TestSource::Workflow(_) => Vec::new(),
            },
            _ => Vec::new(),
        };
        let open = self.cases.iter().filter(|case| !case.is_hidden());
        let exposed: BTreeSet<String> = open.flat_map(readable).collect();
        let mut hidden = self.cases.iter().filter(|case| case.is_hidden()).map(files_of_test);
        let files = hidden
            .find(|files| !files.is_empty() && files.iter().all(|file| exposed.contains(*file)))?;
        Some(format!(
            "the hidden tests in {} run beside open ones, where a submission can read and show them. Move them to a file of their own",
            files.join(", ")
        ))
    }
}

/// The files of which one holds the test of `case`, if it is a test.
pub(super) fn files_of_test(case: &Case) -> Vec<&str> {
    let Kind::Test(test) = &case.kind else { return Vec::new() };
    match &test.list.source {
        TestSource::Suite { file, .. } => vec![file],
        _ => case.files.given.keys().map(String::as_str).collect(),
    }
}

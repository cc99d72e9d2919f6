//! The tests that become cases only once their suite or command has been asked for their names.

use std::sync::Arc;

use super::{Assignment, folder, refuse};
use super::{Case, CaseFiles, Kind};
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
            TestSource::Suite { file } => file.clone(),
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

    fn case_name(&self, test: &TestName) -> String {
        let name = test.name.replace("::", ".");
        match &self.source {
            TestSource::Suite { file } if self.has_neighbours => {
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
        let tests = unlisted.choose(tests)?;
        let list = Arc::new(TestList { source: unlisted.source.clone(), tests });
        let group = self.groups.iter().position(|group| group.name == unlisted.group);
        let group = group.expect("tests are named by a group");
        for (index, test) in list.tests.iter().enumerate() {
            let mut name = unlisted.case_name(test);
            while self.cases.iter().any(|case| case.name == name) {
                name.push('+');
            }
            let kind = Kind::Test(Test { list: list.clone(), index });
            self.plan.cases.push(Case {
                group,
                files: CaseFiles { given: unlisted.files.clone(), written: Tree::new() },
                visibility: self.groups[group].visibility,
                ..Case::new(name, kind)
            });
        }
        if unlisted.adds_points {
            let points = &mut self.plan.groups[group].points;
            *points = [*points, Points::whole(list.tests.len())].into_iter().sum();
        }
        self.plan.cases.sort_by_key(|case| case.group);
        Ok(())
    }
}

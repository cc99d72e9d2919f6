//! JUnit XML: a suite for each group.

use core::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::evidence::{USUAL_ROOM, evidence};
use super::style::plain;
use super::view::View;
use super::wording::{headline, priced_heading, remarks};
use crate::error::{Error, Result};
use crate::prelude::*;
use crate::result::outcome::Verdict;
use crate::result::{CaseResult, Graded, GroupResult};
use crate::text::visible;

/// The report as JUnit XML.
pub fn report(result: &Graded, view: &View) -> Result<String> {
    let mut report = Report::new(visible::line(&result.assignment));
    if let Some(error) = &result.error {
        let body = visible::lines(&error.message);
        let status = failure(NonSuccessKind::Error, &error.kind, &headline(result), &body);
        report.add_test_suite(suite(result, "grader", vec![TestCase::new("grading", status)]));
    }
    let told = Told::of(result, view);
    for group in &result.groups {
        let mut tests = Vec::new();
        for case in result.cases.iter().filter(|case| case.group == group.name) {
            let mut test = TestCase::new(visible::line(&case.name), told.status(case));
            test.time = case.measured.map(|used| Duration::from_secs_f64(used.cpu_seconds));
            tests.push(test);
        }
        if tests.is_empty() {
            tests.push(TestCase::new(visible::line(&group.name), hidden_status(group)));
        }
        report.add_test_suite(suite(result, &group.name, tests));
    }
    report
        .to_string()
        .map_err(|cause| Error::fault("system", format!("could not write JUnit XML: {cause}")))
}

fn suite(result: &Graded, name: &str, tests: Vec<TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(visible::line(name));
    if !remarks(result).is_empty() {
        suite.set_system_out(remarks(result).join("\n"));
    }
    for mut test in tests {
        test.set_classname(visible::line(&format!("{}.{name}", result.assignment)));
        suite.add_test_case(test);
    }
    suite
}

fn failure(kind: NonSuccessKind, name: &str, message: &str, body: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(name).set_message(message).set_description(body);
    status
}

/// A hidden group is one test.
fn hidden_status(group: &GroupResult) -> TestCaseStatus {
    if group.score == group.max_score {
        return TestCaseStatus::success();
    }
    let score = format!("{} / {}", group.score, group.max_score);
    let body = visible::line(group.hint.as_ref().unwrap_or(&score));
    failure(NonSuccessKind::Failure, "hidden", &score, &body)
}

/// The findings as text.
struct Told<'a> {
    /// The heading and the evidence of each.
    texts: Vec<[String; 2]>,
    /// For each case, the indexes of those that it shows.
    by_case: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Told<'a> {
    fn of(result: &'a Graded, view: &View) -> Self {
        let mut told = Self { texts: Vec::new(), by_case: HashMap::new() };
        for (index, finding) in result.findings.iter().enumerate() {
            let evidence = plain(&evidence(finding, index + 1, result.lang, view, USUAL_ROOM));
            told.texts.push([priced_heading(finding, result), evidence]);
            for case in &finding.cases {
                told.by_case.entry(case).or_default().push(index);
            }
        }
        told
    }

    fn status(&self, case: &CaseResult) -> TestCaseStatus {
        let verdict = case.verdict.name();
        match (case.verdict, self.by_case.get(case.name.as_str())) {
            (Verdict::Passed, _) => TestCaseStatus::success(),
            (Verdict::NotRun, _) => TestCaseStatus::skipped(),
            (_, None) => failure(NonSuccessKind::Failure, &verdict, &verdict, &verdict),
            (_, Some(indexes)) => {
                let texts: Vec<String> =
                    indexes.iter().map(|&at| self.texts[at].join("\n")).collect();
                let [heading, _] = &self.texts[indexes[0]];
                failure(NonSuccessKind::Failure, &verdict, heading, &texts.join("\n"))
            }
        }
    }
}

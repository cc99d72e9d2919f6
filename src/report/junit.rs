//! JUnit XML: a suite for each group.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::text;
use super::view::View;
use crate::error::{Doing, Result};
use crate::result::outcome::Verdict;
use crate::result::{CaseResult, Graded, GroupResult};
use crate::text::visible;

/// The report as JUnit XML.
pub fn report(result: &Graded, view: &View) -> Result<String> {
    let mut report = Report::new(visible::line(&result.assignment));
    if let Some(error) = &result.error {
        let body = visible::lines(&error.message);
        let status = failure(NonSuccessKind::Error, &error.kind, &text::headline(result), &body);
        report.add_test_suite(suite(result, "grader", vec![TestCase::new("grading", status)]));
    }
    for group in &result.groups {
        let mut tests = Vec::new();
        for case in result.cases.iter().filter(|case| case.group == group.name) {
            let mut test = TestCase::new(visible::line(&case.name), status(result, case, view));
            test.time = case.measured.map(|used| Duration::from_secs_f64(used.cpu_seconds));
            tests.push(test);
        }
        if tests.is_empty() {
            tests.push(TestCase::new(visible::line(&group.name), hidden_status(group)));
        }
        report.add_test_suite(suite(result, &group.name, tests));
    }
    report.to_string().doing("write JUnit XML")
}

fn suite(result: &Graded, name: &str, tests: Vec<TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(visible::line(name));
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

fn status(result: &Graded, case: &CaseResult, view: &View) -> TestCaseStatus {
    let verdict = case.verdict.name();
    let finding = result.findings.iter().find(|finding| finding.cases.contains(&case.name));
    match (case.verdict, finding) {
        (Verdict::Passed, _) => TestCaseStatus::success(),
        (Verdict::NotRun, _) => TestCaseStatus::skipped(),
        (_, None) => failure(NonSuccessKind::Failure, &verdict, &verdict, &verdict),
        (_, Some(finding)) => {
            let heading = text::heading(finding, result.lang);
            let evidence = text::plain(&text::evidence(finding, result.lang, view));
            failure(NonSuccessKind::Failure, &verdict, &heading, &format!("{heading}\n{evidence}"))
        }
    }
}

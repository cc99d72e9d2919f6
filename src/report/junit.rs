//! JUnit XML: a suite for each group.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::text::{self, View};
use crate::error::{Doing, Result};
use crate::result::Graded;
use crate::result::outcome::Verdict;
use crate::text::visible;

pub fn report(result: &Graded, view: &View) -> Result<String> {
    let mut report = Report::new(visible::line(&result.assignment));
    let mut add_suite = |name: &str, tests: Vec<(&str, TestCaseStatus, Option<f64>)>| {
        let mut suite = TestSuite::new(visible::line(name));
        for (test, status, seconds) in tests {
            let mut test = TestCase::new(visible::line(test), status);
            test.set_classname(visible::line(&format!("{}.{name}", result.assignment)));
            test.time = seconds.map(std::time::Duration::from_secs_f64);
            suite.add_test_case(test);
        }
        report.add_test_suite(suite);
    };
    if let Some(error) = &result.error {
        let status = failure(
            NonSuccessKind::Error,
            &error.kind,
            &text::headline(result),
            visible::lines(&error.message),
        );
        add_suite("grader", vec![("grading", status, None)]);
    }
    for group in &result.groups {
        let cases = result.cases.iter().filter(|case| case.group == group.name);
        let mut tests: Vec<_> = cases
            .map(|case| {
                (
                    &*case.name,
                    status(result, &case.name, case.verdict, view),
                    case.measured.map(|used| used.cpu_seconds),
                )
            })
            .collect();
        if tests.is_empty() {
            let score = format!("{} / {}", group.score, group.max_score);
            let lost = || {
                failure(
                    NonSuccessKind::Failure,
                    "hidden",
                    &score,
                    visible::line(group.hint.as_ref().unwrap_or(&score)),
                )
            };
            tests.push((
                &group.name,
                if group.score == group.max_score { TestCaseStatus::success() } else { lost() },
                None,
            ));
        }
        add_suite(&group.name, tests);
    }
    report.to_string().doing("write JUnit XML")
}

fn failure(kind: NonSuccessKind, name: &str, message: &str, body: String) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(name).set_message(message).set_description(body);
    status
}

fn status(result: &Graded, case: &String, verdict: Verdict, view: &View) -> TestCaseStatus {
    match (verdict, result.findings.iter().find(|finding| finding.cases.contains(case))) {
        (Verdict::Passed, _) => TestCaseStatus::success(),
        (Verdict::NotRun, _) => TestCaseStatus::skipped(),
        (_, None) => {
            failure(NonSuccessKind::Failure, &verdict.name(), &verdict.name(), verdict.name())
        }
        (_, Some(finding)) => {
            let heading = text::heading(finding, result.lang);
            let body =
                format!("{heading}\n{}", text::plain(&text::evidence(finding, result.lang, view)));
            failure(NonSuccessKind::Failure, &verdict.name(), &heading, body)
        }
    }
}

//! A student's page: all that is needed to answer an appeal.

use std::collections::HashMap;

use askama::Template;
use serde_json::{Value, json};

use super::prose::prose;
use super::result::{ResultView, Talk};
use super::{decisions, marking};
use crate::class::overrides::{Overrides, Subject};
use crate::class::standing::Standing;
use crate::class::store::Origin;
use crate::class::warning::Warning;
use crate::error::{Doing, Result};
use crate::result::outcome::Verdict;
use crate::result::{CaseResult, Graded, Status};
use crate::text::catalogue::Lang;
use crate::text::visible;

#[derive(Template)]
#[template(path = "student.html")]
struct StudentPage<'a> {
    standing: &'a Standing,
    /// The whole result, after the decisions.
    result: &'a Graded,
    view: ResultView<'a>,
    /// The program's file names and texts.
    sources: &'a [(String, String)],
    overrides: &'a Overrides,
}

/// One of the things about a student that staff decide, as the page's forms need it.
struct Decidable {
    /// The changes that decide it.
    decide: Value,
    /// The changes that take the decision back, if there is one.
    undo: Option<Value>,
}

impl StudentPage<'_> {
    const ROOT: &'static str = "../";
    const SCRIPTS: [&'static str; 5] = ["class", "page", "view", "student", "controls"];

    /// Each thing that needs a look, and what to do about it.
    fn concerns(&self) -> Vec<(&str, &str)> {
        let advice = match (self.result.status, self.standing.origin) {
            (Status::Graded | Status::Missing | Status::AwaitsMarking, _) => None,
            (_, Origin::Lost | Origin::Sheet) => Some(""),
            (Status::NeedsReview, _) => Some(
                "Mend the submission in the unpacked download and grade again, or set the score by hand.",
            ),
            (Status::Error, _) => {
                Some("This is not the student's doing. Mend the cause, and grade again.")
            }
        };
        let own = self.result.error.as_ref().map(|error| &*error.message).zip(advice);
        own.into_iter()
            .chain(self.standing.warnings.iter().map(|one| (&*one.why, one.advice)))
            .collect()
    }

    /// A group's program is marked on the group's page, and not on a member's.
    fn can_be_marked(&self) -> bool {
        self.standing.origin == Origin::Stored && !self.result.groups.is_empty()
    }

    fn can_settle(&self) -> bool {
        self.standing.warnings.iter().any(Warning::can_be_settled)
    }

    /// Why no program was run, unless a concern says it.
    fn why_not_run(&self) -> Option<&str> {
        let error = self.standing.record.result.error.as_ref()?;
        let is_a_concern = matches!(self.result.status, Status::NeedsReview | Status::Error);
        (!is_a_concern).then_some(&error.message)
    }

    /// The cases with something to tell beside "passed", and the numbers of their findings.
    fn notable_cases(&self) -> Vec<(&CaseResult, Vec<usize>)> {
        let mut findings: HashMap<&String, Vec<usize>> = HashMap::new();
        for (number, finding) in (1..).zip(&self.result.findings) {
            for case in &finding.cases {
                findings.entry(case).or_default().push(number);
            }
        }
        let is_notable = |case: &&CaseResult| {
            case.verdict != Verdict::Passed || case.measured.is_some() || !case.dialogue.is_empty()
        };
        let cases = self.result.cases.iter().filter(is_notable);
        cases.map(|case| (case, findings.remove(&case.name).unwrap_or_default())).collect()
    }

    fn passed_cases(&self) -> usize {
        self.result.cases.iter().filter(|case| case.verdict == Verdict::Passed).count()
    }

    fn decidable(&self, action: &str, subject: fn(String) -> Subject) -> Decidable {
        let record = &self.standing.record;
        let (subject, tag) = (subject(record.who.id.clone()), record.submission_tag());
        let seen = self.overrides.version(&subject, &tag);
        Decidable {
            decide: json!([{ "action": action, "student": record.who.id, "seen": seen }]),
            undo: self
                .overrides
                .has(&subject)
                .then(|| json!([decisions::undo(subject, &tag, self.overrides)])),
        }
    }
}

/// A student's page. `result` is the whole one, after the decisions.
pub fn student(
    standing: &Standing,
    result: &Graded,
    sources: &[(String, String)],
    overrides: &Overrides,
) -> Result<String> {
    let view = ResultView::for_staff(result, sources);
    StudentPage { standing, result, view, sources, overrides }
        .render()
        .doing("draw a student's page")
}

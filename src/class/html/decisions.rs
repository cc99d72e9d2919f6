//! The decisions of staff on the pages. A form's `data-changes` holds what it sends to the server,
//! but for the fields that a person fills in.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::class::common_faults::CommonFault;
use crate::class::overrides::{Overrides, Subject};
use crate::class::results::label;
use crate::class::standing::Standing;
use crate::points::Points;
use crate::text::visible;
use crate::time::Time;

/// One decision, in the overview's list of them.
pub struct ListedDecision {
    /// The changes that take it back.
    pub undo: Value,
    /// The key of the student's page, if it is about one.
    pub page: Option<String>,
    /// Whom or what it is about.
    pub subject: String,
    /// What was decided.
    pub what: String,
    /// Who decided it and when, as far as that is known.
    pub signature: String,
}

/// What the form of a common fault starts with.
pub struct CostForm<'a> {
    /// A change for each part, with the share of the whole cost that the part gets.
    pub changes: Value,
    /// The whole cost and the note, if staff have set them.
    pub decided: Option<(Points, &'a str)>,
}

/// Who made a decision and when, safe to show.
pub fn signature(by: &Option<String>, at: &Option<Time>) -> String {
    let minute = at.map(|at| at.to_string().replace('T', " ").chars().take(16).collect());
    Vec::from_iter(by.as_deref().map(visible::line).into_iter().chain(minute)).join(", ")
}

/// The change that takes back the decision about `subject`.
pub fn undo(subject: Subject, submission_tag: &str, overrides: &Overrides) -> Value {
    let seen = overrides.version(&subject, submission_tag);
    json!({ "action": "undo", "subject": subject, "seen": seen })
}

/// The parts of a fault share a new cost as they shared the grader's own.
pub fn cost_form<'a>(
    fault: &CommonFault,
    class: &[Standing],
    overrides: &'a Overrides,
) -> CostForm<'a> {
    let change = |key: &str| {
        let findings = fault.losses.keys().flat_map(|&at| &class[at].record.result.findings);
        let own = findings.flat_map(|finding| &finding.faults).filter(|fault| fault.key == key);
        let share: Points = own.map(|fault| fault.broke).sum();
        let seen = overrides.version(&Subject::Fault(key.to_owned()), "");
        json!({ "action": "cost", "fault": key, "seen": seen, "share": share })
    };
    let entries = || fault.parts.iter().filter_map(|part| overrides.faults.get(part.key));
    CostForm {
        changes: fault.parts.iter().map(|part| change(part.key)).collect(),
        decided: entries().next().map(|first| (entries().map(|one| one.cost).sum(), &*first.note)),
    }
}

/// The parts of one fault that have one note are one decision.
fn about_faults(faults: &[CommonFault], overrides: &Overrides) -> Vec<ListedDecision> {
    let mut together: IndexMap<_, Vec<&String>> = IndexMap::new();
    for (key, entry) in &overrides.faults {
        let fault = faults.iter().position(|fault| fault.parts.iter().any(|part| part.key == key));
        together.entry((fault.ok_or(key), &entry.note)).or_default().push(key);
    }
    let listed = |((fault, note), keys): ((Result<usize, _>, _), Vec<&String>)| {
        let cost: Points = keys.iter().map(|key| overrides.faults[*key].cost).sum();
        let subject = match fault.map(|at| &faults[at]) {
            Ok(fault) if fault.parts.len() == keys.len() => fault.title(),
            Ok(fault) => {
                let parts =
                    fault.parts.iter().filter(|part| keys.iter().any(|key| *key == part.key));
                Vec::from_iter(parts.map(|part| part.title)).join("; ")
            }
            Err(key) => format!("{key} (nobody has it)"),
        };
        let undo = |key: &&String| undo(Subject::Fault((*key).clone()), "", overrides);
        let what = format!("costs {cost}. {note}");
        let first = &overrides.faults[keys[0]];
        let signature = signature(&first.by, &first.at);
        ListedDecision {
            undo: keys.iter().map(undo).collect(),
            page: None,
            subject,
            what,
            signature,
        }
    };
    together.into_iter().map(listed).collect()
}

/// The overview's list. The lesser decisions about a student are on the student's own page, and
/// are listed only if there is no such student.
pub fn list(
    by_id: &HashMap<&str, &Standing>,
    faults: &[CommonFault],
    overrides: &Overrides,
) -> Vec<ListedDecision> {
    let about_student = |subject: Subject, what: String, signature: String| {
        let student = by_id.get(subject.name());
        let tag = student.map(|student| student.record.submission_tag()).unwrap_or_default();
        ListedDecision {
            page: student.map(|student| student.key()),
            subject: match student {
                Some(student) => label(&student.record.who.name, &student.record.who.id),
                None => format!("{} (matches nobody)", subject.name()),
            },
            undo: json!([undo(subject, &tag, overrides)]),
            what,
            signature,
        }
    };
    let mut decisions = about_faults(faults, overrides);
    for (id, entry) in &overrides.students {
        let is_outdated = by_id.get(id.as_str()).is_some_and(|one| one.result.overridden.is_none());
        let state = if is_outdated { " (outdated, not applied)" } else { "" };
        let what = format!("score {}{state}. {}", entry.score, entry.reason);
        decisions.push(about_student(
            Subject::Score(id.clone()),
            what,
            signature(&entry.by, &entry.at),
        ));
    }
    for (id, reasons) in &overrides.adjustments {
        for (reason, added) in reasons {
            let what = format!("{} points. {reason}", added.points);
            let listed = about_student(
                Subject::Adjustments(id.clone()),
                what,
                signature(&added.by, &added.at),
            );
            // No points take back the one adjustment that has this reason.
            let undo =
                json!([{ "action": "adjust", "student": id, "points": 0, "reason": reason }]);
            decisions.push(ListedDecision { undo, ..listed });
        }
    }
    let looks = overrides.looked_at.keys().map(|id| (Subject::LookedAt(id.clone()), "looked at"));
    let settled = overrides.settled.keys().map(|id| (Subject::Settled(id.clone()), "dealt with"));
    let marks = overrides.marks.keys().map(|id| (Subject::Marks(id.clone()), "marked"));
    let comments = overrides.comments.iter().flat_map(|(id, comments)| {
        comments.keys().map(|place| (Subject::Comment(id.clone(), place.clone()), "a comment"))
    });
    for (subject, what) in looks.chain(settled).chain(marks).chain(comments) {
        if !by_id.contains_key(subject.name()) {
            decisions.push(about_student(subject, what.to_owned(), String::new()));
        }
    }
    decisions
}

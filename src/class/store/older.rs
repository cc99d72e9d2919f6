//! Reads the files of the store's older formats as today's types. Only `migrate` uses this.
//!
//! A record of format 1 is a line of JSON, and then the details, gzipped. Format 2 put a line with
//! a checksum first. The runs that either kept were judged in another way, and are never reused.

use serde::Deserialize;
use serde_json::{Value, json};

use super::earlier::Earlier;
use super::file::{split_line, unzip, verified};
use super::info::{FORMAT, RunInfo};
use super::record::{Basis, Details, Record};
use crate::class::identity::{IdSource, Identity};
use crate::class::moodle::Folder;
use crate::result::{Graded, GroupCharge};
use crate::score::Evidence;

#[derive(Deserialize)]
struct Header1 {
    who: Who1,
    student: Student1,
    grading: String,
}

#[derive(Deserialize)]
struct Who1 {
    id: String,
    name: String,
    system_id: bool,
    members: Vec<String>,
    feedback_prefix: Option<String>,
    note: Option<String>,
}

#[derive(Deserialize)]
struct Student1 {
    submission: Option<String>,
}

#[derive(Deserialize)]
struct Header2 {
    who: Identity,
    submission: Option<String>,
    grading: String,
    basis: Basis,
    setback: Option<String>,
    try_again: bool,
}

impl From<Header1> for Header2 {
    fn from(Header1 { who, student, grading }: Header1) -> Self {
        let feedback = who.feedback_prefix.map(|prefix| prefix + "feedback.txt");
        let source = match feedback.as_deref().and_then(Folder::of) {
            Some((folder, _)) => IdSource::Moodle(folder),
            None if who.system_id => IdSource::Listed,
            None => IdSource::FileName,
        };
        let Who1 { id, name, members, note, .. } = who;
        let who = Identity { id, name, source, members, note, ..Default::default() };
        Self {
            who,
            submission: student.submission,
            grading,
            basis: Basis::default(),
            setback: None,
            try_again: false,
        }
    }
}

/// Gives `object` those fields of `defaults` that it lacks.
fn fill(object: &mut Value, defaults: Value) -> Option<()> {
    let (object, Value::Object(defaults)) = (object.as_object_mut()?, defaults) else {
        return None;
    };
    for (name, value) in defaults {
        object.entry(name).or_insert(value);
    }
    Some(())
}

/// Both formats stored a result as its JSON report, which left empty fields out.
fn details(mut stored: Value) -> Option<Details> {
    let result = stored.get_mut("result")?;
    fill(result, json!({ "notes": [] }))?;
    for group in result["groups"].as_array_mut()? {
        fill(group, json!({ "passed": true }))?;
    }
    for case in result["cases"].as_array_mut()? {
        let measured = case.get("cpu_seconds").map(|_| case.clone());
        fill(case, json!({ "hidden": false, "dialogue": [], "measured": measured }))?;
    }
    for finding in result["findings"].as_array_mut()? {
        fill(finding, json!({ "title": "", "cut_turns": 0, "cost": 0, "hidden_cost": 0 }))?;
        fill(finding, json!({ "faults": [], "trail": [], "charges": [], "blocked": [] }))?;
    }
    let mut details: Details = serde_json::from_value(stored).ok()?;
    derive_new_fields(&mut details.result);
    Some(details)
}

fn derive_new_fields(result: &mut Graded) {
    for group in &mut result.groups {
        group.passed =
            result.cases.iter().all(|case| case.group != group.name || case.verdict.keeps_points());
        result
            .cases
            .iter_mut()
            .filter(|case| case.group == group.name)
            .for_each(|case| case.hidden = group.hidden);
    }
    for finding in &mut result.findings {
        finding.title = finding.message.clone();
        for fault in &finding.faults {
            let Some(group) = fault.group.clone() else { continue };
            match finding.charges.iter_mut().find(|charge| charge.group == group) {
                Some(charge) => charge.points += fault.broke,
                None => finding.charges.push(GroupCharge { group, points: fault.broke }),
            }
        }
    }
}

/// What an older record's file holds. `None` if it is damaged, or is of today's format.
pub fn record(bytes: &[u8]) -> Option<(Record, Details)> {
    let is_format_1 = bytes.starts_with(b"{");
    let (header, mut zipped) = split_line(if is_format_1 { bytes } else { verified(bytes)? })?;
    let header: Value = serde_json::from_slice(header)
        .ok()
        .filter(|header: &Value| header.get("format").is_none())?;
    let Header2 { who, submission, grading, basis, setback, try_again } = match is_format_1 {
        true => serde_json::from_value::<Header1>(header).ok()?.into(),
        false => serde_json::from_value(header).ok()?,
    };
    let details = details(unzip(&mut zipped)?)?;
    let evidence = details.result.score.map(|_| Evidence::of_costs(&details.result));
    let record = Record {
        submission,
        grading,
        basis,
        setback,
        try_again,
        evidence,
        ..Record::new(who, &details)
    };
    Some((record, details))
}

/// An older `run.json`. Format 1 kept no roll and no sheet.
pub fn info(mut stored: Value) -> Option<RunInfo> {
    fill(&mut stored, json!({ "basis": Basis::default(), "roll": {} }))?;
    Some(RunInfo { format: FORMAT, ..serde_json::from_value(stored).ok()? })
}

/// Format 2's `published`.
pub fn published(mut stored: Value) -> Option<Earlier> {
    fill(&mut stored, json!({ "concerns": [] }))?;
    for student in stored["students"].as_object_mut()?.values_mut() {
        fill(
            student,
            json!({ "superseded": [], "adjustments": [], "concerns": [], "is_our_fault": false }),
        )?;
    }
    Some(Earlier { format: FORMAT, ..serde_json::from_value(stored).ok()? })
}

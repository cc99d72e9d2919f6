//! Reads a record of format 1: a line of JSON, then the details and the outcomes, gzipped together.
//! Its outcomes were judged in another way, and are never reused.

use serde::Deserialize;

use super::record::{Details, Record};
use crate::class::identity::{IdSource, Identity};
use crate::class::moodle::Folder;

#[derive(Deserialize)]
struct Header {
    who: Who,
    student: Student,
    grading: String,
}

#[derive(Deserialize)]
struct Who {
    id: String,
    name: String,
    system_id: bool,
    members: Vec<String>,
    feedback_prefix: Option<String>,
    note: Option<String>,
}

#[derive(Deserialize)]
struct Student {
    submission: Option<String>,
}

/// The record that a header and its details stand for.
pub fn record(header: &[u8], details: &Details) -> Option<Record> {
    let Header { who, student, grading } = serde_json::from_slice(header).ok()?;
    let feedback = who.feedback_prefix.map(|prefix| prefix + "feedback.txt");
    let source = match feedback.as_deref().and_then(Folder::of) {
        Some((folder, _)) => IdSource::Moodle(folder),
        None if who.system_id => IdSource::Listed,
        None => IdSource::FileName,
    };
    let Who { id, name, members, note, .. } = who;
    let who = Identity { id, name, source, members, note, ..Default::default() };
    Some(Record { submission: student.submission, grading, ..Record::new(who, details) })
}

//! One student's files: the page, the whole result, the feedback and the sources.

use std::collections::BTreeMap;

use super::overrides::{Overrides, Subject};
use super::standing::Standing;
use super::store::{Details, Origin, Store};
use super::{MESSAGES, copies, html};
use crate::error::Result;
use crate::files::{self, Fingerprint};
use crate::report::text::{self, View};
use crate::report::{self, Format};
use crate::result::{Graded, Status};
use crate::text::catalogue::say;

/// A hash of all that each student's files were drawn from, by the name of those files.
pub type Drawn = BTreeMap<String, String>;

/// Changes whenever the student's files would.
pub fn stamp(standing: &Standing, overrides: &Overrides) -> String {
    let Standing { record, result, warnings, settled, looked_at, .. } = standing;
    let id = &record.who.id;
    let versions =
        [Subject::Score, Subject::LookedAt, Subject::Settled, Subject::Adjustments, Subject::Marks]
            .map(|subject| overrides.version(&subject(id.clone()), ""));
    let shown = (
        (&record.who, &record.submission, &record.grading, standing.origin),
        (result, warnings, settled, looked_at, standing.is_late(), versions),
        overrides.comments.get(id),
    );
    Fingerprint::default().add(serde_json::to_vec(&shown).unwrap_or_default()).short(16)
}

/// The feedback's path in the results folder.
pub fn feedback_path(key: &str) -> String {
    format!("feedback/{key}.txt")
}

/// What a student may see.
fn feedback(result: Graded) -> Result<String> {
    let mut own = result.for_student();
    // These messages are for staff, and may name their files or another student's.
    if let Some(error) = &mut own.error
        && (own.status == Status::Error || ["id-clash", "empty-attempt"].contains(&&*error.kind))
    {
        error.message = say!(own.lang, "staff-will-look");
    }
    Ok(text::plain(&Format::Text.render(&own, &View::default())?))
}

/// Writes the student's files from `details`.
pub fn write_from(
    store: &Store,
    standing: &Standing,
    details: &Details,
    overrides: &Overrides,
) -> Result<()> {
    let key = standing.key();
    let result = standing.decide(details.result.clone(), overrides);
    let page = html::student(standing, &result, &details.sources, overrides)?;
    files::replace(&store.folder.join(format!("students/{key}.html")), page)?;
    let whole = format!("students/{key}.json");
    if standing.origin == Origin::Stored {
        files::replace(&store.folder.join(whole), report::json(&result)?)?;
    } else {
        store.remove(&whole)?;
    }
    if standing.has_feedback() {
        files::replace(&store.folder.join(feedback_path(&key)), feedback(result)?)?;
    } else {
        store.remove(&feedback_path(&key))?;
    }
    let sources = if standing.group.is_some() { &[][..] } else { &details.sources };
    copies::export(&store.folder, &key, sources)
}

/// Writes the student's files from the store.
pub fn write(store: &Store, standing: &Standing, overrides: &Overrides) -> Result<()> {
    let details = match (&standing.group, standing.origin) {
        (Some(group), _) if !group.grading.is_empty() => store.details(&group.who.key())?,
        (_, Origin::Stored) => store.details(&standing.key())?,
        (_, Origin::Lost | Origin::Sheet) => {
            Details { result: standing.record.result.clone(), sources: Vec::new() }
        }
    };
    write_from(store, standing, &details, overrides)
}

/// Removes the student's files.
pub fn withdraw(store: &Store, key: &str) -> Result<()> {
    store.remove(&feedback_path(key))?;
    store.remove(&format!("students/{key}.html"))?;
    store.remove(&format!("students/{key}.json"))?;
    store.remove(&format!("similarity/jplag/{key}"))
}

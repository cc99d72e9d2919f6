//! What the pages need for marking by hand: a student's criteria and comments, and those to reuse.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::decisions;
use crate::class::overrides::{FileLine, LineComment, Overrides, Subject};
use crate::class::store::Record;
use crate::points::Points;

/// The most comments that are offered for reuse.
const MOST_REUSABLE: usize = 500;

/// Each text and cost that some comment has, the most used first.
pub fn reusable_comments(overrides: &Overrides) -> Vec<Value> {
    let mut uses: BTreeMap<(&str, Points), usize> = BTreeMap::new();
    for comment in overrides.comments.values().flat_map(BTreeMap::values) {
        *uses.entry((&comment.text, comment.cost)).or_default() += 1;
    }
    let mut uses = Vec::from_iter(uses);
    uses.sort_by_key(|(_, count)| Reverse(*count));
    let reusable = |((text, cost), _)| json!({ "text": text, "cost": cost });
    uses.into_iter().take(MOST_REUSABLE).map(reusable).collect()
}

/// What the script needs to comment on any line of `sources`.
pub fn comment_data(record: &Record, sources: &[(String, String)], overrides: &Overrides) -> Value {
    let id = &record.who.id;
    let version = |place: &FileLine| {
        overrides.version(&Subject::Comment(id.clone(), place.clone()), &record.submission_tag())
    };
    let written = |(place, comment): (&FileLine, &LineComment)| {
        let shown = comment
            .is_current(record)
            .then(|| json!({ "text": comment.text, "cost": comment.cost }));
        let signature = decisions::signature(&comment.by, &comment.at);
        (
            place.to_string(),
            json!({ "seen": version(place), "shown": shown, "signature": signature }),
        )
    };
    json!({
        "student": id,
        "files": Vec::from_iter(sources.iter().map(|(name, _)| name)),
        "written": Map::from_iter(overrides.comments_about(id).map(written)),
        // No comment is on line 0, and all lines without one have this version.
        "unwritten": version(&FileLine { file: String::new(), line: 0 }),
    })
}

/// The comments on a student's earlier submissions, each with the changes that take it back.
pub fn outdated_comments<'a>(
    record: &Record,
    overrides: &'a Overrides,
) -> Vec<(&'a FileLine, &'a LineComment, Value)> {
    let id = &record.who.id;
    let outdated = overrides.comments_about(id).filter(|(_, comment)| !comment.is_current(record));
    let undo = |place: &FileLine| {
        json!([decisions::undo(
            Subject::Comment(id.clone(), place.clone()),
            &record.submission_tag(),
            overrides
        )])
    };
    outdated.map(|(place, comment)| (place, comment, undo(place))).collect()
}

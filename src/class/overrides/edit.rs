//! Writes one decision into `overrides.toml`, and keeps what people wrote there.

use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use super::adjust::SignedPoints;
use super::entries::{FORMAT, Overrides, Settled};
use super::marking::FileLine;
use crate::files::Fingerprint;
use crate::points::Points;
use crate::text::{decode, json_name};
use crate::time::Time;

/// What a decision is about. There is at most one decision about each.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "about", content = "name", rename_all = "kebab-case")]
pub enum Subject {
    /// A student's score, by id.
    Score(String),
    /// Whether a student has been looked at, by id.
    LookedAt(String),
    /// Which of a student's warnings have been dealt with, by id.
    Settled(String),
    /// A fault's cost, by key.
    Fault(String),
    /// All the points that are added to a student's score, by id.
    Adjustments(String),
    /// A student's own deadline, by id.
    Extension(String),
    /// The criteria that a student meets, by id.
    Marks(String),
    /// The comment on one line, by the student's id and the line.
    Comment(String, FileLine),
}

/// One change to the decisions.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Decision {
    Score {
        student: String,
        score: Points,
        reason: String,
    },
    LookedAt {
        student: String,
    },
    /// `settled` is filled in from the student's warnings when the decision is saved.
    Settle {
        student: String,
        #[serde(skip)]
        settled: Settled,
    },
    Cost {
        fault: String,
        cost: Points,
        note: String,
    },
    /// It replaces one with the same reason, and no points take that one back.
    Adjust {
        student: String,
        points: SignedPoints,
        reason: String,
    },
    Extend {
        student: String,
        until: Time,
    },
    /// `not_met` is filled in with the assignment's other criteria when the decision is saved.
    Mark {
        student: String,
        met: Vec<String>,
        #[serde(skip)]
        not_met: Vec<String>,
    },
    /// `source` is filled in with the line's text when the decision is saved.
    Comment {
        student: String,
        place: FileLine,
        text: String,
        cost: Points,
        #[serde(skip)]
        source: String,
    },
    Undo {
        subject: Subject,
    },
}

impl Decision {
    /// What it is about.
    pub fn subject(&self) -> Subject {
        match self {
            Self::Score { student, .. } => Subject::Score(student.clone()),
            Self::LookedAt { student } => Subject::LookedAt(student.clone()),
            Self::Settle { student, .. } => Subject::Settled(student.clone()),
            Self::Cost { fault, .. } => Subject::Fault(fault.clone()),
            Self::Adjust { student, .. } => Subject::Adjustments(student.clone()),
            Self::Extend { student, .. } => Subject::Extension(student.clone()),
            Self::Mark { student, .. } => Subject::Marks(student.clone()),
            Self::Comment { student, place, .. } => {
                Subject::Comment(student.clone(), place.clone())
            }
            Self::Undo { subject } => subject.clone(),
        }
    }
}

impl Subject {
    /// The student's id, or the fault's key.
    pub fn name(&self) -> &str {
        let (Self::Score(name)
        | Self::LookedAt(name)
        | Self::Settled(name)
        | Self::Fault(name)
        | Self::Adjustments(name)
        | Self::Extension(name)
        | Self::Marks(name)
        | Self::Comment(name, _)) = self;
        name
    }

    fn table(&self) -> &'static str {
        match self {
            Self::Score(_) => "students",
            Self::LookedAt(_) => "looked_at",
            Self::Settled(_) => "settled",
            Self::Fault(_) => "faults",
            Self::Adjustments(_) => "adjustments",
            Self::Extension(_) => "extensions",
            Self::Marks(_) => "marks",
            Self::Comment(..) => "comments",
        }
    }
}

impl Overrides {
    fn entry(&self, subject: &Subject) -> serde_json::Value {
        match subject {
            Subject::Score(id) => serde_json::json!(self.students.get(id)),
            Subject::LookedAt(id) => serde_json::json!(self.looked_at.get(id)),
            Subject::Settled(id) => serde_json::json!(self.settled.get(id)),
            Subject::Fault(key) => serde_json::json!(self.faults.get(key)),
            Subject::Adjustments(id) => serde_json::json!(self.adjustments.get(id)),
            Subject::Extension(id) => serde_json::json!(self.extensions.get(id)),
            Subject::Marks(id) => serde_json::json!(self.marks.get(id)),
            Subject::Comment(id, place) => {
                serde_json::json!(self.comments.get(id).and_then(|own| own.get(place)))
            }
        }
    }

    /// Whether there is a decision about it.
    pub fn has(&self, subject: &Subject) -> bool {
        !self.entry(subject).is_null()
    }

    /// Changes with the decision about `subject` and with the student's submission, so that a
    /// page can say what it was showing. A fault has an empty `submission_tag`.
    pub fn version(&self, subject: &Subject, submission_tag: &str) -> String {
        Fingerprint::default().add(self.entry(subject).to_string()).add(submission_tag).short(12)
    }
}

fn number(points: Points) -> Value {
    match points.hundredths() {
        whole if whole.is_multiple_of(100) => Value::from((whole / 100) as i64),
        _ => Value::from(points.as_f64()),
    }
}

/// Who makes the decisions that name nobody: the user of this machine.
pub fn user_name() -> String {
    let names = ["GRADER_BY", "USER", "USERNAME", "LOGNAME"].map(std::env::var);
    names.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or("staff".to_owned())
}

/// The file's text with the decision in it, made now and `by` this person.
/// The error is why the text is no TOML.
pub fn edited(
    source: &str,
    decision: &Decision,
    submission_tag: &str,
    by: &str,
) -> Result<String, String> {
    let mut document: DocumentMut = source.parse().map_err(|error| format!("{error}"))?;
    let submission = ("submission", Value::from(submission_tag));
    let mut fields = match decision {
        Decision::Score { score, reason, .. } => {
            vec![("score", number(*score)), ("reason", reason.trim().into()), submission]
        }
        Decision::LookedAt { .. } => vec![submission],
        Decision::Settle { settled, .. } => {
            let warnings = ("warnings", settled.warnings.iter().map(json_name).collect());
            [warnings]
                .into_iter()
                .chain(settled.score.map(|score| ("score", number(score))))
                .collect()
        }
        Decision::Cost { cost, note, .. } => {
            vec![("cost", number(*cost)), ("note", note.trim().into())]
        }
        Decision::Adjust { points, .. } if points.is_zero() => Vec::new(),
        Decision::Adjust { points, .. } => vec![("points", f64::from(*points).into())],
        Decision::Extend { until, .. } => vec![("until", until.to_string().into())],
        Decision::Mark { met, not_met, .. } => {
            vec![("met", met.iter().collect()), ("not_met", not_met.iter().collect()), submission]
        }
        Decision::Comment { text, cost, source, .. } => {
            vec![
                ("text", text.trim().into()),
                ("cost", number(*cost)),
                ("source", source.into()),
                submission,
            ]
        }
        Decision::Undo { .. } => Vec::new(),
    };
    let subject = decision.subject();
    let table = table_in(document.as_table_mut(), subject.table())?;
    let written =
        table.iter().map(|(key, _)| key).find(|key| decode::name(key.as_bytes()) == subject.name());
    let key = written.unwrap_or(subject.name()).to_owned();
    // A student may have several adjustments and comments, each under a key of its own.
    let inner_key = match (decision, &subject) {
        (Decision::Adjust { reason, .. }, _) => Some(reason.trim().to_owned()),
        (_, Subject::Comment(_, place)) => Some(place.to_string()),
        _ => None,
    };
    let inner_key = inner_key.as_deref();
    if fields.is_empty() {
        let entry = table_in(table, &key)?;
        if inner_key.is_some_and(|inner| entry.remove(inner).is_none()) {
            return Err(format!("{key} has no adjustment with this reason to take back"));
        }
        if inner_key.is_none() || entry.is_empty() {
            table.remove(&key);
        }
        return Ok(document.to_string());
    }
    let entry = [&*key].into_iter().chain(inner_key).try_fold(table, table_in)?;
    fields.extend([("by", by.into()), ("at", Time::now().to_string().into())]);
    if let Decision::Settle { .. } = decision {
        entry.remove("score");
    }
    for (name, value) in fields {
        set(entry.entry(name).or_insert(Item::None), value);
    }
    set(&mut document["format"], Value::from(i64::from(FORMAT)));
    Ok(document.to_string())
}

/// The table under `key`, which is made if it is not there.
fn table_in<'a>(parent: &'a mut dyn TableLike, key: &str) -> Result<&'a mut dyn TableLike, String> {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(key, Item::Table(table));
    }
    let table = parent.get_mut(key).and_then(Item::as_table_like_mut);
    table.ok_or(format!("`{key}` is not a table"))
}

/// Keeps a comment that stands beside the old value.
fn set(item: &mut Item, mut value: Value) {
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}

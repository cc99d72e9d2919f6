//! What the name of one file in a download says of it.

use crate::class::identity::{IdSource, Identity};
use crate::submission::archive::Entry;
use crate::time::Time;

/// Whose a file is, and which attempt it belongs to.
#[derive(Default)]
pub struct Claim {
    pub who: Identity,
    /// Its path inside the submission. A course system's receipt has none.
    pub path: Option<String>,
    /// When it was handed in, if the download tells.
    pub time: Option<Time>,
    /// The attempt's number, for attempts that their times do not tell apart.
    pub number: u64,
    /// Claims of one id must agree on this, or they are two people's.
    pub origin: String,
}

impl Claim {
    /// For a file of a student's only attempt.
    pub fn new(source: IdSource, id: &str, name: &str, path: &str) -> Self {
        Self {
            who: Identity {
                id: id.to_owned(),
                name: name.to_owned(),
                source,
                ..Default::default()
            },
            path: Some(path.to_owned()),
            time: None,
            number: 0,
            origin: name.to_owned(),
        }
    }
}

/// What one course system makes of a file's name.
pub enum Reading {
    Student(Box<Claim>),
    /// The download's own list of submissions, or another exercise's file.
    Skipped,
    Unknown,
}

impl From<Option<Claim>> for Reading {
    fn from(claim: Option<Claim>) -> Self {
        claim.map_or(Self::Unknown, |claim| Self::Student(Box::new(claim)))
    }
}

/// Reads every entry, but the download's own list.
pub fn read_all(
    entries: &[Entry],
    list: Option<&str>,
    read: impl Fn(&Entry) -> Reading,
) -> Vec<Reading> {
    let reading =
        |entry: &Entry| if Some(&*entry.path) == list { Reading::Skipped } else { read(entry) };
    entries.iter().map(reading).collect()
}

//! Whose a submission is, as far as its download tells.

use serde::{Deserialize, Serialize};

use super::moodle;
use crate::files::Fingerprint;
use crate::text::pattern;

/// A student, or a group that handed in together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub id: String,
    pub name: String,
    pub source: IdSource,
    /// The ids of a group's members, where the download lists them.
    pub members: Vec<String>,
    /// Which attempt was graded, if there were several.
    pub note: Option<String>,
    pub late: bool,
    /// Why this may be no student at all.
    pub caution: Option<String>,
}

/// What an id is, and so how far it can be trusted to find a row of a grade sheet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum IdSource {
    /// The name of a file or a folder.
    #[default]
    FileName,
    /// A student number or a user name, from the download's own list.
    Listed,
    /// A Canvas user, who may stand for a whole group.
    Canvas,
    /// A Canvas user whose id may be the end of the name: `team_1_4001_9001_a.py`.
    CanvasUnclear,
    /// A number that only Moodle's worksheet can tell to be a participant's or a group's.
    Moodle(moodle::Folder),
}

impl Identity {
    /// The name of this student's files in the results folder.
    pub fn key(&self) -> String {
        key(&self.id)
    }
}

/// A name for a student's files that is safe everywhere, and is theirs alone.
pub fn key(id: &str) -> String {
    let plain: String = id
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() || c == '-' { c.to_ascii_lowercase() } else { '_' })
        .take(40)
        .collect();
    let reserved = pattern!(r"^(-|(con|prn|aux|nul|com\d|lpt\d)?$)").is_match(&plain);
    if plain == id && !reserved {
        return plain;
    }
    let hash = Fingerprint::default().add(id).short(10);
    format!("{}_{hash}", plain.trim_start_matches(['-', '_']))
}

/// Whether [`key`] could have given this name.
pub fn is_key(name: &str) -> bool {
    pattern!(r"^[a-z0-9_-]+$").is_match(name)
}

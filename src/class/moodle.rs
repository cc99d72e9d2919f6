//! Moodle's folder names, and the names under which it takes feedback back.
//!
//! A folder is `LABEL_NUMBER_assignsubmission_PLUGIN`. The number is a participant's, or from
//! Moodle 4.1 on a group's. The two are counted apart, so they are different types here.

use serde::{Deserialize, Serialize};

use crate::text::{pattern, visible};

/// The number in a worksheet's "Participant 701".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ParticipantId(pub String);

/// A group's number, which the worksheet does not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupId(String);

impl GroupId {
    /// The participant whom an importer would find, if it took this for a participant's number.
    pub fn mistaken(&self) -> ParticipantId {
        ParticipantId(self.0.clone())
    }
}

/// What follows the plugin's name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// `_file/main.py`, from 4.1 on.
    Folder,
    /// `_file_/main.py`, before 4.1.
    OldFolder,
    /// `_file_main.py`, in any release.
    Flat,
}

/// A submission's folder in a download.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Folder {
    /// A person's name, a group's, `Group-Person` or "Participant".
    pub label: String,
    /// The default group, of those who are in no group, has none.
    number: Option<String>,
    form: Form,
}

/// Whom the worksheet shows a folder to belong to.
#[derive(Clone, Debug)]
pub enum Owner {
    Participant(ParticipantId),
    Group { id: Option<GroupId>, members: Vec<ParticipantId> },
}

/// Which kind of number a Moodle's importer looks a group's feedback up by.
#[derive(Clone, Copy, PartialEq)]
pub enum Lookup {
    ByGroup,
    ByParticipant,
}

impl Folder {
    /// The folder that `path` is in, and the path inside it.
    pub fn of(path: &str) -> Option<(Self, &str)> {
        let parts = pattern!(r"(?s)^([^/]*?)(?:_(\d+))?_assignsubmission_[a-z]+(_/|_$|/|_|$)(.*)")
            .captures(path)?;
        let form = match (&parts[3], &parts[4]) {
            ("_/", _) | ("_", "") => Form::OldFolder,
            ("_", _) => Form::Flat,
            _ => Form::Folder,
        };
        let number = parts.get(2).map(|number| number.as_str().to_owned());
        Some((Self { label: parts[1].to_owned(), number, form }, parts.get(4)?.as_str()))
    }

    /// The folder that a participant who handed in nothing would have had.
    pub fn of_participant(id: &ParticipantId) -> Self {
        Self { label: "Participant".to_owned(), number: Some(id.0.clone()), form: Form::OldFolder }
    }

    /// The submission's id in the results.
    pub fn id(&self) -> &str {
        self.number.as_deref().unwrap_or(&self.label)
    }

    /// The number, if the folder is a participant's.
    pub fn as_participant(&self) -> Option<ParticipantId> {
        self.number.clone().map(ParticipantId)
    }

    /// The number, if the folder is a group's.
    pub fn as_group(&self) -> Option<GroupId> {
        self.number.clone().map(GroupId)
    }

    /// How the Moodle that wrote this folder is taken to read feedback.
    pub fn lookup(&self) -> Lookup {
        match self.form {
            Form::OldFolder => Lookup::ByParticipant,
            Form::Folder | Form::Flat => Lookup::ByGroup,
        }
    }

    fn feedback_file(&self, number: &str) -> String {
        // The importer takes the second field between underscores for the number.
        let label = visible::line(&self.label).replace(['_', '\\'], " ");
        let separator = match self.form {
            Form::Folder => "/",
            Form::OldFolder => "_/",
            Form::Flat => "_",
        };
        format!("{label}_{number}_assignsubmission_file{separator}feedback.txt")
    }

    /// Feedback under the folder's own number, which the Moodle that wrote it reads the same way.
    pub fn own_feedback_files(&self) -> Vec<String> {
        self.number.iter().map(|number| self.feedback_file(number)).collect()
    }

    /// The names in `feedback.zip` that bring this folder's feedback to `owner`, if any do.
    pub fn feedback_files(&self, owner: &Owner) -> Vec<String> {
        match (owner, self.lookup()) {
            (Owner::Participant(id), _) => vec![self.feedback_file(&id.0)],
            (Owner::Group { id, .. }, Lookup::ByGroup) => {
                id.iter().map(|id| self.feedback_file(&id.0)).collect()
            }
            (Owner::Group { members, .. }, Lookup::ByParticipant) => {
                members.iter().map(|id| self.feedback_file(&id.0)).collect()
            }
        }
    }
}

/// A name as it stands in a folder's label, with its white space evened out.
pub fn as_label(name: &str) -> String {
    let kept =
        name.replace('_', " ").replace(['&', '<', '>', '"', '`', '|', '\'', ':', '\\', '/'], "");
    kept.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The labels that a group may get. Its name passes through Moodle's HTML filter in some releases.
pub fn group_labels(name: &str) -> [String; 2] {
    let untagged = pattern!(r"</?[a-zA-Z][^>]*>").replace_all(name, "");
    let escaped = untagged.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    [as_label(name), as_label(&escaped)]
}

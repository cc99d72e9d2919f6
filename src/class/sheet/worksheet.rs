//! Matches Moodle's folders with its worksheet. A folder's number alone proves nothing, since a
//! group's may equal a stranger's: the label must agree too.

use std::collections::{BTreeSet, HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::names::{words, words_agree};
use super::rows::{Index, Placement, Rows};
use crate::class::moodle::{self, Folder, Lookup, Owner, ParticipantId};
use crate::text::pattern;
use crate::time::Time;

const NOT_ON_SHEET: &str = "not on the grade sheet";

/// A worksheet, with its columns found.
pub struct Worksheet<'a> {
    rows: Rows<'a>,
    id_column: usize,
    name_columns: Vec<usize>,
    /// Only the worksheet of a group assignment has one.
    group_column: Option<usize>,
    status_column: Option<usize>,
    by_participant: HashMap<ParticipantId, BTreeSet<usize>>,
    by_group: Index,
    /// What stands for every name, where identities are hidden.
    anonymous: BTreeSet<String>,
}

/// A label in the form of the sheet's cells.
fn label(folder: &Folder) -> String {
    moodle::as_label(&folder.label.nfkc().collect::<String>())
}

impl<'a> Worksheet<'a> {
    /// `id_column` holds "Participant 701".
    pub fn new(rows: Rows<'a>, id_column: usize, folders: &[&Folder]) -> Self {
        let by_id = rows.index(|row| [rows.identifier(row, id_column).to_owned()]);
        let first = rows.shape.people.first().map_or("", |&row| rows.table.cell(row, id_column));
        let word = first.trim_end_matches(|character: char| character.is_ascii_digit());
        let mut sheet = Self {
            rows,
            id_column,
            name_columns: rows.headed_names(),
            group_column: None,
            status_column: None,
            by_participant: by_id.into_iter().map(|(id, rows)| (ParticipantId(id), rows)).collect(),
            by_group: Index::new(),
            anonymous: BTreeSet::from([moodle::as_label(word), "Participant".to_owned()]),
        };
        // With hidden identities, the status follows the identifier at once.
        let is_status = pattern!(r"(?i)^(status|tila|statut|estado|stato)$")
            .is_match(rows.table.cell(0, id_column + 1));
        let is_blind = is_status
            || !folders.is_empty()
                && folders.iter().all(|folder| sheet.anonymous.contains(&label(folder)));
        if sheet.name_columns.is_empty() && !is_blind {
            sheet.name_columns.push(id_column + 1);
        }
        sheet.group_column = sheet.find_group_column(folders);
        if let Some(column) = sheet.group_column {
            sheet.name_columns.retain(|&name| name != column);
            sheet.by_group = sheet.groups_in(column);
        }
        sheet.status_column = sheet.find_status_column();
        sheet
    }

    fn groups_in(&self, column: usize) -> Index {
        self.rows.index(|row| moodle::group_labels(self.rows.table.cell(row, column)))
    }

    /// By its heading, or else as the column that explains the most folders that are nobody's own.
    fn find_group_column(&self, folders: &[&Folder]) -> Option<usize> {
        let headed =
            self.rows.columns_headed(pattern!(r"(?i)^(group|ryhmä|gruppe|grupp|groupe|grupo)$"));
        let strangers: Vec<String> = folders
            .iter()
            .filter(|folder| self.participant_row(folder).is_none())
            .map(|folder| label(folder))
            .collect();
        let explained = |&column: &usize| {
            let groups = self.groups_in(column);
            strangers.iter().filter(|label| groups.contains_key(*label)).count()
        };
        let between = self.id_column + 1..self.rows.shape.grade_column;
        let best =
            between.filter(|column| !self.name_columns.contains(column)).max_by_key(explained);
        headed.last().copied().or(best.filter(|column| explained(column) > 0))
    }

    fn participant(&self, row: usize) -> ParticipantId {
        ParticipantId(self.rows.identifier(row, self.id_column).to_owned())
    }

    fn numbered_rows(&self, folder: &Folder) -> BTreeSet<usize> {
        let rows = folder.as_participant().and_then(|id| self.by_participant.get(&id));
        rows.cloned().unwrap_or_default()
    }

    /// The one row that has both the folder's number and its name.
    fn participant_row(&self, folder: &Folder) -> Option<usize> {
        let rows = self.numbered_rows(folder);
        let row = *rows.first().filter(|_| rows.len() == 1)?;
        let label = label(folder);
        let name = self.rows.joined(row, &self.name_columns);
        let fits = match self.group_column {
            None => self.anonymous.contains(&label) || words_agree(&label, &name),
            Some(column) => {
                self.anonymous.contains(&label)
                    || !name.is_empty() && words(&label) == words(&name)
                    || self.is_members_copy(&label, row, column)
            }
        };
        fits.then_some(row)
    }

    /// Before 4.1, each member of a group has a copy, labelled `Group-Name`.
    fn is_members_copy(&self, label: &str, row: usize, group_column: usize) -> bool {
        let name = self.rows.joined(row, &self.name_columns);
        moodle::group_labels(self.rows.table.cell(row, group_column)).iter().any(|group| {
            let rest = label.strip_prefix(group).and_then(|rest| rest.trim().strip_prefix('-'));
            rest.is_some_and(|rest| {
                self.anonymous.contains(rest.trim()) || !name.is_empty() && words_agree(rest, &name)
            })
        })
    }

    /// Whose a folder is. The error is what to tell a person instead.
    fn owner(&self, folder: &Folder) -> Result<(Owner, BTreeSet<usize>), Box<Placement>> {
        let doubtful = |rows, warning: &str| Err(Box::new(Placement::doubtful(rows, warning)));
        let label = label(folder);
        let own_row = self.participant_row(folder);
        if let (Some(members), Some(column)) = (self.by_group.get(&label), self.group_column) {
            let names: HashSet<&str> =
                members.iter().map(|&row| self.rows.table.cell(row, column)).collect();
            let copy = own_row.filter(|&row| self.is_members_copy(&label, row, column));
            if names.len() > 1 || copy.is_some() {
                return doubtful(
                    members.iter().copied().chain(copy).collect(),
                    "more than one group of the grade sheet fits this folder, so none was filled in",
                );
            }
            let ids = members.iter().map(|&row| self.participant(row)).collect();
            return Ok((Owner::Group { id: folder.as_group(), members: ids }, members.clone()));
        }
        if let Some(row) = own_row {
            return Ok((Owner::Participant(self.participant(row)), BTreeSet::from([row])));
        }
        let rows = self.numbered_rows(folder);
        match rows.len() {
            _ if self.group_column.is_some() => doubtful(BTreeSet::new(), NOT_ON_SHEET),
            0 => doubtful(rows, NOT_ON_SHEET),
            1 => doubtful(
                rows,
                "the grade sheet has another name for this number, so nothing was filled in",
            ),
            _ => doubtful(rows, "more than one row of the grade sheet fits, so none was filled in"),
        }
    }

    /// The column of the submission's status, which is the last before the grade to have words
    /// where its heading is in an unknown language.
    fn find_status_column(&self) -> Option<usize> {
        let headed = self.rows.columns_headed(pattern!(r"(?i)^(status|tila|statut|estado|stato)$"));
        let before_grade = self.rows.shape.grade_column.checked_sub(1).filter(|column| {
            *column > self.id_column + 1
                && !self.name_columns.contains(column)
                && Some(*column) != self.group_column
        });
        let has_parts = |column: &usize| {
            self.rows
                .shape
                .people
                .iter()
                .any(|&row| self.rows.table.cell(row, *column).contains(" - "))
        };
        headed.first().copied().or(before_grade.filter(has_parts))
    }

    /// Whether a row's status tells of lateness, and whether of an extension. In every language,
    /// the one is an amount of time and the other a date.
    fn status(&self, row: usize) -> (bool, bool) {
        let status = self.status_column.map_or("", |column| self.rows.table.cell(row, column));
        let has_date = |part: &str| pattern!(r"\b\d{4}\b").is_match(part);
        let is_late = |part: &str| {
            part.contains(|character: char| character.is_ascii_digit())
                && !has_date(part)
                && !pattern!(r"(?i)early|overdue|etuajassa|früher|avance").is_match(part)
        };
        (status.split(" - ").any(is_late), has_date(status))
    }

    /// When the submission on a row was last changed. Of the two columns that are headed like
    /// "Last modified (submission)" in any language, the second is for the grade.
    fn time(&self, row: usize) -> Option<Time> {
        let columns = self.rows.columns_headed(pattern!(r"\(.+\)$"));
        let named = self.rows.columns_headed(pattern!(r"(?i)\(submission\)$"));
        let column = match columns[..] {
            [.., submission, _] => named.first().copied().or(Some(submission)),
            _ => named.first().copied(),
        };
        self.rows.table.cell(row, column?).parse().ok()
    }

    /// Where the score and the feedback of one folder go.
    pub fn place(&self, folder: &Folder) -> Placement {
        match self.owner(folder) {
            Ok((owner, rows)) => Placement {
                feedback_files: folder.feedback_files(&owner),
                late: rows.iter().any(|&row| self.status(row).0),
                has_extension: rows.iter().any(|&row| self.status(row).1),
                time: rows
                    .iter()
                    .filter_map(|&row| self.time(row))
                    .max_by_key(|time| time.instant()),
                rows,
                ..Placement::default()
            },
            Err(doubtful) => *doubtful,
        }
    }

    /// The name under which one who handed in nothing can get feedback. In a group assignment,
    /// the number might be read as a group's.
    pub fn feedback_of_absent(&self, row: usize) -> Vec<String> {
        match self.group_column {
            Some(_) => Vec::new(),
            None => Folder::of_participant(&self.participant(row)).own_feedback_files(),
        }
    }

    /// What may go wrong when the groups' feedback is uploaded.
    pub fn notices(&self, folders: &[&Folder]) -> Vec<String> {
        let mut notices = Vec::new();
        let mut colliding = Vec::new();
        let mut lookup = Lookup::ByGroup;
        for folder in folders {
            let Ok((Owner::Group { id, members }, _)) = self.owner(folder) else { continue };
            match id.map(|id| id.mistaken()) {
                None if folder.lookup() == Lookup::ByGroup => notices.push(format!(
                    "Moodle takes no feedback file for \"{}\", whose students are in no group. Give them theirs by hand",
                    folder.label
                )),
                Some(id) if self.by_participant.contains_key(&id) && members != [id.clone()] => {
                    colliding.push(id.0);
                    lookup = folder.lookup();
                }
                _ => {}
            }
        }
        if !colliding.is_empty() {
            let (written, other) = match lookup {
                Lookup::ByGroup => ("groups' ids", "an older Moodle"),
                Lookup::ByParticipant => ("participants' ids", "a newer Moodle"),
            };
            notices.push(format!(
                "The ids of groups and of participants collide ({}). feedback.zip is named by the {written}, which {other} would misread. Check the names on Moodle's confirmation page",
                crate::text::shorten(&colliding.join(", "), 60)
            ));
        }
        notices
    }

    /// The columns that hold names. None do where identities are hidden.
    pub fn name_columns(&self) -> &[usize] {
        &self.name_columns
    }
}

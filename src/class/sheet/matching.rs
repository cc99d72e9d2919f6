//! Finds each submission's rows, never by guess, and the people whom no submission claims.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::columns::{Columns, find_names};
use super::rows::{FoundBy, Member, Placement, Rows};
use super::shape::SheetKind;
use super::worksheet::Worksheet;
use crate::class::identity::{IdSource, Identity};
use crate::class::moodle::Folder;
use crate::error::Error;
use crate::text::pattern;

/// A class, laid against a sheet.
#[derive(Default)]
pub struct Matched {
    /// For each submission, in order.
    pub placements: Vec<Placement>,
    pub absent: Vec<Absent>,
    /// What staff should know before they upload.
    pub notices: Vec<String>,
    /// Everyone on the sheet, by row.
    pub listed: BTreeMap<usize, Listed>,
}

/// The person on one row of a sheet.
#[derive(Clone)]
pub struct Listed {
    /// What the sheet's column of identifiers says.
    pub id: String,
    /// Empty if the sheet has no names.
    pub name: String,
    /// The row's ids that another assignment's sheet would have too, and that no other row has.
    pub lasting_ids: Vec<String>,
}

/// One who is on the sheet, and has no submission.
pub struct Absent {
    /// Its id is nobody else's.
    pub who: Identity,
    pub why: Error,
    pub placement: Placement,
}

fn folder(who: &Identity) -> Option<&Folder> {
    match &who.source {
        IdSource::Moodle(folder) => Some(folder),
        _ => None,
    }
}

/// `id_column` is the one that staff named.
pub fn match_rows(rows: Rows, id_column: Option<usize>, class: &[&Identity]) -> Matched {
    let folders: Vec<&Folder> = class.iter().filter_map(|who| folder(who)).collect();
    let worksheet = match rows.shape.kind {
        SheetKind::Moodle { participants } => Some(Worksheet::new(rows, participants, &folders)),
        SheetKind::Gradebook { .. } | SheetKind::Roster => None,
    };
    let name_columns = match &worksheet {
        Some(worksheet) => worksheet.name_columns().to_vec(),
        None => find_names(rows, class),
    };
    let id_column = match rows.shape.kind {
        SheetKind::Moodle { participants } if !folders.is_empty() => {
            id_column.or(Some(participants))
        }
        _ => id_column,
    };
    let columns = Columns::new(rows, class, id_column, name_columns);
    let place = |who: &&Identity| match (&worksheet, folder(who)) {
        (Some(worksheet), Some(folder)) => worksheet.place(folder),
        _ => columns.place(who),
    };
    let mut placements: Vec<Placement> = class.iter().map(place).collect();
    settle_rivals(&mut placements);
    let mut taken: HashSet<String> = class.iter().map(|who| who.id.clone()).collect();
    let mut person = |row| person(rows, &columns, row, &mut taken);
    let mut absent = absent(rows, &placements, &mut person);
    for placement in placements.iter_mut().filter(|placement| placement.rows.len() > 1) {
        placement.members = placement.rows.iter().map(|&row| person(row)).collect();
    }
    let mut notices = Vec::new();
    if let Some(worksheet) = worksheet.filter(|_| !folders.is_empty()) {
        notices = worksheet.notices(&folders);
        for Absent { placement, .. } in &mut absent {
            let files = placement.rows.iter().flat_map(|&row| worksheet.feedback_of_absent(row));
            placement.feedback_files = files.collect();
        }
    }
    Matched { placements, absent, notices, listed: listed(rows, &columns) }
}

fn listed(rows: Rows, columns: &Columns) -> BTreeMap<usize, Listed> {
    let headed = rows.columns_headed(pattern!(
        r"(?i)^(id ?number|id-nummer|sis (user|login) id|user ?name|student ?(id|number)|(opiskelija|tunniste)numero|käyttäjätunnus|matrikelnummer|anmeldename)$"
    ));
    let is_email =
        |row, column| pattern!(r"^[^@\s]+@[^@\s]+$").is_match(rows.table.cell(row, column));
    let is_passing = |column| rows.shape.kind == SheetKind::Moodle { participants: column };
    let ids = |row| {
        let emails = (0..rows.table.width()).filter(move |&column| is_email(row, column));
        let lasting = [columns.id_column]
            .into_iter()
            .chain(headed.clone())
            .chain(emails)
            .filter(|&column| !is_passing(column));
        lasting
            .map(move |column| rows.identifier(row, column).to_owned())
            .filter(|id| !id.is_empty())
    };
    let holders = rows.index(ids);
    let person = |&row: &usize| {
        let mut lasting_ids: Vec<String> = ids(row).filter(|id| holders[id].len() == 1).collect();
        lasting_ids.dedup();
        let name = rows.joined(row, &columns.name_columns).trim().to_owned();
        (row, Listed { id: rows.identifier(row, columns.id_column).to_owned(), name, lasting_ids })
    };
    rows.shape.people.iter().map(person).collect()
}

/// A row that several submissions claim goes to the only one that has its identifier, or to none.
fn settle_rivals(placements: &mut [Placement]) {
    let mut claimants: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (claimant, placement) in placements.iter().enumerate() {
        for &row in &placement.rows {
            claimants.entry(row).or_default().push(claimant);
        }
    }
    for (row, mut losers) in claimants.into_iter().filter(|(_, rivals)| rivals.len() > 1) {
        let is_certain = |claimant: &usize| placements[*claimant].evidence == FoundBy::Identifier;
        if losers.iter().filter(|claimant| is_certain(claimant)).count() == 1 {
            losers.retain(|claimant| !is_certain(claimant));
        }
        for loser in losers {
            let placement = &mut placements[loser];
            placement.rows.remove(&row);
            placement.doubtful_rows.insert(row);
            placement.feedback_files.clear();
            let warning = "another submission fits the same row of the grade sheet, so this score is not in it";
            if !placement.warnings.iter().any(|known| known == warning) {
                placement.warnings.push(warning.to_owned());
            }
        }
    }
}

/// The person on a row, with an id that is not among those `taken`.
fn person(rows: Rows, columns: &Columns, row: usize, taken: &mut HashSet<String>) -> Member {
    let mut name = rows.joined(row, &columns.name_columns).trim().to_owned();
    if name.is_empty() {
        name = rows.table.cell(row, columns.id_column).to_owned();
    }
    let mut id = rows.identifier(row, columns.id_column).to_owned();
    if id.is_empty() {
        id = name.clone();
    }
    // A score that is set by hand must not reach a group or a stranger with an equal id.
    while !taken.insert(id.clone()) {
        id += " (sheet)";
    }
    Member { id, name, row: Some(row) }
}

fn absent(
    rows: Rows,
    placements: &[Placement],
    mut person: impl FnMut(usize) -> Member,
) -> Vec<Absent> {
    let claimed: HashSet<&usize> = placements
        .iter()
        .flat_map(|placement| placement.rows.union(&placement.doubtful_rows))
        .collect();
    let why = if placements.iter().any(|placement| placement.has_unnamed_members) {
        Error::review(
            "maybe-in-a-group",
            "Canvas names only one member of each group, so this student may be in one. Name the groups with --groups, or set the score by hand",
        )
    } else {
        Error::Missing("nothing was handed in".to_owned())
    };
    let mut absent = Vec::new();
    for &row in rows.shape.people.iter().filter(|row| !claimed.contains(row)) {
        let Member { id, name, .. } = person(row);
        absent.push(Absent {
            who: Identity { id, name, ..Default::default() },
            why: why.clone(),
            placement: Placement { rows: BTreeSet::from([row]), ..Default::default() },
        });
    }
    absent
}

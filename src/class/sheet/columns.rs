//! Matches by the sheet's columns: by identifier, else by a name that nobody else has.

use std::collections::BTreeSet;

use super::names::{letters_agree, lookup_keys, words_agree};
use super::rows::{FoundBy, Index, Placement, Rows};
use super::shape::SheetKind;
use crate::class::identity::{IdSource, Identity};
use crate::text::pattern;

/// A sheet, with the columns found that hold a class's ids and names.
pub struct Columns<'a> {
    rows: Rows<'a>,
    pub id_column: usize,
    /// None, if the sheet has no names.
    pub name_columns: Vec<usize>,
    /// The id column is known to hold the ids of this class's download.
    holds_ids: bool,
    /// The sheet is Canvas's, and the id column its own.
    holds_canvas_ids: bool,
    by_id: Index,
    by_name: Index,
}

fn ids(who: &Identity) -> Vec<String> {
    let ids = if who.members.is_empty() { std::slice::from_ref(&who.id) } else { &who.members };
    ids.iter().map(|id| id.to_lowercase()).collect()
}

fn index_of_ids(rows: Rows, column: usize) -> Index {
    rows.index(|row| {
        [rows.identifier(row, column), rows.table.cell(row, column)].map(str::to_lowercase)
    })
}

/// A course system's own numbers may equal a stranger's student number, so the name must agree.
fn name_agrees(who: &Identity, name: &str) -> bool {
    match &who.source {
        _ if name.trim().is_empty() || !who.members.is_empty() => true,
        IdSource::FileName | IdSource::Listed => true,
        IdSource::Canvas | IdSource::CanvasUnclear => letters_agree(&who.name, name),
        IdSource::Moodle(folder) => words_agree(&folder.label, name),
    }
}

/// The column, or the two side by side, that hold the most of the students' names.
pub fn find_names(rows: Rows, class: &[&Identity]) -> Vec<usize> {
    let headed = rows.headed_names();
    if !headed.is_empty() {
        return headed;
    }
    let names: BTreeSet<String> = class.iter().flat_map(|who| lookup_keys(&who.name)).collect();
    let hits = |columns: &Vec<usize>| {
        let found: BTreeSet<_> =
            rows.shape.people.iter().map(|&row| lookup_keys(&rows.joined(row, columns))).collect();
        found.iter().filter(|keys| keys.iter().any(|key| names.contains(key))).count()
    };
    let width = rows.table.width();
    let singles = (0..width).map(|column| vec![column]);
    let pairs = (1..width).map(|column| vec![column - 1, column]);
    let best = singles.chain(pairs).rev().max_by_key(hits);
    best.filter(|columns| hits(columns) > 0).unwrap_or_default()
}

/// The column that a sheet of this kind keeps its ids in.
fn usual_id_column(rows: Rows) -> Option<usize> {
    if let SheetKind::Moodle { participants } = rows.shape.kind {
        return Some(participants);
    }
    let heading =
        pattern!(r"(?i)^(id|identifier|user ?name|student ?(id|number)|opiskelijanumero)$");
    rows.columns_headed(heading).first().copied()
}

/// The column in which the most of the class's ids stand, if any do.
fn best_id_column(rows: Rows, class: &[&Identity], name_columns: &[usize]) -> Option<usize> {
    let hits = |column: usize| {
        let index = index_of_ids(rows, column);
        let mut hits = 0;
        for who in class {
            for found in ids(who).iter().filter_map(|id| index.get(id)) {
                let agrees = |&row| name_agrees(who, &rows.joined(row, name_columns));
                hits += usize::from(found.len() == 1 && found.iter().all(agrees));
            }
        }
        hits
    };
    // A gradebook's later columns are grades, which may look like short ids.
    let is_a_grade = |column: usize| {
        column == rows.shape.grade_column
            || matches!(rows.shape.kind, SheetKind::Gradebook { .. })
                && pattern!(r"\d\)?$|(?i)score|points").is_match(rows.table.cell(0, column))
    };
    let usual = usual_id_column(rows);
    let candidates = (0..rows.table.width()).filter(|&column| !is_a_grade(column)).rev();
    let best = candidates.max_by_key(|&column| (hits(column), Some(column) == usual));
    best.filter(|&column| hits(column) > 0)
}

impl<'a> Columns<'a> {
    /// `chosen` is the column of ids, if staff named it.
    pub fn new(
        rows: Rows<'a>,
        class: &[&Identity],
        chosen: Option<usize>,
        name_columns: Vec<usize>,
    ) -> Self {
        let is_from_canvas = class
            .iter()
            .any(|who| matches!(who.source, IdSource::Canvas | IdSource::CanvasUnclear));
        let canvas = match rows.shape.kind {
            SheetKind::Gradebook { ids } if is_from_canvas => Some(ids),
            _ => None,
        };
        let found = canvas.or_else(|| best_id_column(rows, class, &name_columns));
        let id_column = chosen.or(found).or(usual_id_column(rows)).unwrap_or(0);
        let names = if name_columns.is_empty() { &[id_column][..] } else { &name_columns };
        Self {
            rows,
            id_column,
            holds_ids: found.is_some(),
            holds_canvas_ids: canvas == Some(id_column),
            by_id: index_of_ids(rows, id_column),
            by_name: rows.index(|row| lookup_keys(&rows.joined(row, names))),
            name_columns,
        }
    }

    fn name_agrees(&self, who: &Identity, row: usize) -> bool {
        name_agrees(who, &self.rows.joined(row, &self.name_columns))
    }

    /// Canvas gives a group's work under the group's name and one member's id.
    fn place_canvas_group(&self, who: &Identity) -> Option<Placement> {
        let rows =
            self.by_id.get(&who.id).filter(|rows| self.holds_canvas_ids && rows.len() == 1)?;
        if rows.iter().all(|&row| self.name_agrees(who, row)) {
            return None;
        }
        let placement = if who.source == IdSource::CanvasUnclear {
            let warning = "the file's name does not tell a Canvas id from a group's name, so nothing was filled in";
            Placement::doubtful(BTreeSet::new(), warning)
        } else {
            let warning = "Canvas names only one member of a group, and only that row was filled in. Name the groups with --groups, or give the others the same grade";
            Placement {
                rows: rows.clone(),
                warnings: vec![warning.to_owned()],
                ..Default::default()
            }
        };
        Some(Placement { has_unnamed_members: true, ..placement })
    }

    /// Where one submission's score goes.
    pub fn place(&self, who: &Identity) -> Placement {
        if let Some(placement) = self.place_canvas_group(who) {
            return placement;
        }
        let mut placement = Placement::of_download(who);
        // The rows that fit each member.
        let mut fitting: Vec<BTreeSet<usize>> = Vec::new();
        for id in ids(who) {
            let rows = self.by_id.get(&id).into_iter().flatten().copied();
            fitting.push(rows.filter(|&row| self.name_agrees(who, row)).collect());
        }
        // Where the sheet has the system's ids, an equal name with another id is another person.
        let may_use_name = who.source == IdSource::FileName || !self.holds_ids;
        if may_use_name && fitting.iter().all(BTreeSet::is_empty) {
            let keys = lookup_keys(&who.name);
            let named = keys.iter().filter_map(|key| self.by_name.get(key)).flatten();
            fitting[0] = named.copied().collect();
            placement.evidence = FoundBy::Name;
        }
        let rows: BTreeSet<usize> = fitting.iter().flatten().copied().collect();
        if fitting.iter().any(|rows| rows.len() > 1) {
            placement.doubtful_rows = rows;
            let warning = "more than one row of the grade sheet fits, so none was filled in";
            placement.warnings.push(warning.to_owned());
            return placement;
        }
        if rows.is_empty() {
            placement.warnings.push("not on the grade sheet".to_owned());
        } else if rows.len() < fitting.len() {
            placement.warnings.push("a member of the group is not on the grade sheet".to_owned());
        }
        Placement { rows, ..placement }
    }
}

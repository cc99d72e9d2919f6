//! The people of a sheet, and what a submission can claim of them.

use std::collections::{BTreeSet, HashMap};

use super::shape::{Shape, SheetKind};
use super::table::Table;
use crate::class::identity::{IdSource, Identity};
use crate::time::Time;

/// The rows that hold each value.
pub type Index = HashMap<String, BTreeSet<usize>>;

/// How a row was found.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum FoundBy {
    #[default]
    Identifier,
    Name,
}

/// One of the students who handed in together.
#[derive(Clone)]
pub struct Member {
    /// What names the member in a decision. No submission has the same id.
    pub id: String,
    pub name: String,
    /// The member's row, if there is a sheet.
    pub row: Option<usize>,
}

/// Where one submission's score and feedback go.
#[derive(Default)]
pub struct Placement {
    pub rows: BTreeSet<usize>,
    pub evidence: FoundBy,
    /// Rows that may be the submission's, and so are neither filled nor called missing.
    pub doubtful_rows: BTreeSet<usize>,
    /// What a person must settle.
    pub warnings: Vec<String>,
    /// The names under which a course system takes the feedback.
    pub feedback_files: Vec<String>,
    /// The submission is a group's, and its other members are not known.
    pub has_unnamed_members: bool,
    /// The sheet says that the submission is late.
    pub late: bool,
    /// When the sheet says that it was handed in.
    pub time: Option<Time>,
    /// The sheet says that the student has an extension.
    pub has_extension: bool,
    /// Who share the submission, if it is a group's.
    pub members: Vec<Member>,
}

impl Placement {
    /// Where no sheet says more than the download does.
    pub fn of_download(who: &Identity) -> Self {
        match &who.source {
            IdSource::Moodle(folder) => {
                Self { feedback_files: folder.own_feedback_files(), ..Self::default() }
            }
            _ => {
                let member = |id: &String| {
                    let own = if *id == who.id { format!("{id} (member)") } else { id.clone() };
                    Member { id: own, name: id.clone(), row: None }
                };
                Self { members: who.members.iter().map(member).collect(), ..Self::default() }
            }
        }
    }

    /// Nothing is filled in or sent, and a person is told why.
    pub fn doubtful(rows: BTreeSet<usize>, warning: impl Into<String>) -> Self {
        Self { doubtful_rows: rows, warnings: vec![warning.into()], ..Self::default() }
    }
}

/// A table, with what its shape tells of its rows.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub table: &'a Table,
    pub shape: &'a Shape,
}

impl<'a> Rows<'a> {
    /// A cell, as the id that it stands for.
    pub fn identifier(&self, row: usize, column: usize) -> &'a str {
        let cell = self.table.cell(row, column);
        match self.shape.kind {
            SheetKind::Moodle { participants } if column == participants => {
                &cell[cell.trim_end_matches(|c: char| c.is_ascii_digit()).len()..]
            }
            // A spreadsheet program may have taken it for a number.
            _ => cell.strip_suffix(".0").unwrap_or(cell),
        }
    }

    /// The people's rows, under each key that is not empty.
    pub fn index<Keys>(&self, keys: impl Fn(usize) -> Keys) -> Index
    where
        Keys: IntoIterator<Item = String>,
    {
        let mut index = Index::new();
        for &row in &self.shape.people {
            for key in keys(row).into_iter().filter(|key| !key.is_empty()) {
                index.entry(key).or_default().insert(row);
            }
        }
        index
    }

    /// None, in a bare list.
    pub fn columns_headed(&self, heading: &regex_lite::Regex) -> Vec<usize> {
        if self.shape.has_header { self.table.columns_headed(heading) } else { Vec::new() }
    }

    /// The columns whose headings say that they hold names.
    pub fn headed_names(&self) -> Vec<usize> {
        self.columns_headed(crate::text::pattern!(
            r"(?i)^(student|((full|first|last|sur) ?)?name|(koko |etu|suku)?nimi)$"
        ))
    }

    /// Some of a row's cells, as one text.
    pub fn joined(&self, row: usize, columns: &[usize]) -> String {
        columns.iter().map(|&column| self.table.cell(row, column)).collect::<Vec<_>>().join(" ")
    }
}

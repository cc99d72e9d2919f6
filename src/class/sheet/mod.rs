//! Fills in the grade sheet that staff downloaded.

mod matching;
mod shape;
mod table;

use std::path::Path;

use self::shape::{Kind, Shape};
use self::table::{Edits, Table};
use super::store::{Identity, Record};
use crate::error::{Error, Result};
use crate::points::Points;
use crate::text::pattern;

/// The columns that staff named, where the sheet does not make them plain.
#[derive(Default)]
pub struct Columns<'a> {
    pub grade: Option<&'a str>,
    pub id: Option<&'a str>,
}

pub struct Sheet {
    table: Table,
    kind: Kind,
    /// The rows that are people.
    people: Vec<usize>,
    has_header: bool,
    /// Past the last column if the sheet has none for grades.
    grade_column: usize,
    id_column: Option<usize>,
    maximum: Option<Points>,
    pub copy_name: String,
}

impl Sheet {
    /// `names` are what the assignment may be called in a heading.
    pub fn open(path: &Path, columns: &Columns, names: &[&str]) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|cause| Error::bad_file(path, cause))?;
        let mut sheet = Table::parse(&bytes)
            .and_then(|table| Self::of(table, columns, names))
            .map_err(|cause| Error::bad_file(path, cause))?;
        let extension =
            path.extension().map_or("csv".into(), |extension| extension.to_string_lossy());
        sheet.copy_name = format!("gradebook.{extension}");
        Ok(sheet)
    }

    fn of(table: Table, columns: &Columns, names: &[&str]) -> Result<Self, String> {
        let Shape { kind, people, grade_column, maximum } = shape::of(&table, columns, names)?;
        let id_column = columns.id.map(|name| shape::column_named(&table, name)).transpose()?;
        Ok(Self {
            table,
            kind,
            people,
            has_header: true,
            grade_column,
            id_column,
            maximum,
            copy_name: String::new(),
        })
    }

    /// A roster may be a bare list.
    fn notice_missing_header(&mut self, records: &[Record]) {
        let is_a_person = |text: &str| {
            let is_own = |record: &Record| {
                [&record.who.id, &record.who.name].iter().any(|own| own.eq_ignore_ascii_case(text))
            };
            pattern!(r"^[a-zA-Z]?\d{3,}\w?$|\w@\w").is_match(text) || records.iter().any(is_own)
        };
        let first = &self.table.rows[0];
        if self.kind == Kind::Roster
            && self.grade_column == first.len()
            && first.iter().any(|cell| is_a_person(&cell.text))
        {
            self.has_header = false;
            self.people.insert(0, 0);
        }
    }

    /// The filled-in copy, and how many rows got a grade. Those who are on the sheet alone are
    /// added to `records`, as `absent` makes them. Those who are not on it get a warning.
    pub fn fill(
        &mut self,
        records: &mut Vec<Record>,
        absent: impl Fn(&Identity) -> Record,
    ) -> (Vec<u8>, usize) {
        self.notice_missing_header(records);
        let mut matched = matching::match_rows(self, records);
        for (row, who) in std::mem::take(&mut matched.unclaimed) {
            matched.owners.insert(row, records.len());
            records.push(absent(&who));
        }
        let mut edits = Edits::new();
        for (row, cells) in self.table.rows.iter().enumerate() {
            // A spreadsheet program would run these. The systems match rows by id, which stays.
            let is_formula = |text: &str| pattern!(r"^(=.|[-+@].*[A-Za-z(])").is_match(text);
            let formulas = cells.iter().enumerate().filter(|(_, cell)| is_formula(&cell.text));
            edits.extend(formulas.map(|(column, cell)| ((row, column), format!("'{}", cell.text))));
        }
        if self.grade_column == self.table.rows[0].len() {
            edits.extend(self.people.iter().copied().chain([0]).map(|row| {
                (
                    (row, self.grade_column),
                    if row == 0 && self.has_header { "Score" } else { "" }.to_owned(),
                )
            }));
        }
        let mut filled = 0;
        for (&row, &owner) in &matched.owners {
            let student = &mut records[owner].student;
            let Some(score) = student.score else { continue };
            if ["EX", "N/A"].contains(&self.table.cell(row, self.grade_column)) {
                student.warnings.push(format!(
                    "the grade sheet says {}, which was left as it is",
                    self.table.cell(row, self.grade_column)
                ));
                continue;
            }
            let grade = self
                .maximum
                .map_or(score, |maximum| score.rescale(student.max_score, maximum))
                .to_string();
            // The systems read a point in any language. A spreadsheet that saves with `;` does not.
            let wants_comma = self.kind == Kind::Roster && self.table.separator == ';';
            edits.insert(
                (row, self.grade_column),
                if wants_comma { grade.replace('.', ",") } else { grade },
            );
            filled += 1;
        }
        (self.table.edited(&edits), filled)
    }
}

/// Fills the sheet at `path` for two made-up students, and says how many rows got a grade.
#[cfg(any(test, fuzzing))]
#[allow(dead_code)]
pub fn fill_sample(path: &Path) -> Result<usize> {
    let result = crate::result::Graded {
        score: Some(Points::whole(1)),
        max_score: Points::whole(3),
        ..crate::result::Graded::unknown("", Default::default())
    };
    let record = |who: &Identity| Record::new(who.clone(), None, String::new(), &result);
    let mut records = Vec::from([("101", "Student A", true), ("b", "Student B", false)].map(
        |(id, name, system_id)| {
            record(&Identity { id: id.into(), name: name.into(), system_id, ..Default::default() })
        },
    ));
    Ok(Sheet::open(path, &Columns::default(), &["Sticks"])?.fill(&mut records, record).1)
}

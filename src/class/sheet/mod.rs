//! Fills in the grade sheet that staff downloaded.

mod columns;
pub mod lists;
mod matching;
mod names;
mod rows;
mod shape;
mod table;
mod worksheet;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use self::matching::{Absent, Listed, Matched};
pub use self::names::{letters_agree, name_key};
use self::rows::Rows;
pub use self::rows::{Member, Placement};
use self::shape::{Shape, SheetKind};
use self::table::{Edits, Table};
use super::identity::Identity;
use crate::error::{Result, bad_file};
use crate::points::Points;
use crate::text::pattern;

/// All that is needed beside its bytes to fill a sheet again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SheetSettings {
    /// The name of the filled-in copy in the results folder.
    pub copy_name: String,
    /// The headings that staff named, where the sheet does not make them plain.
    pub grade_column: Option<String>,
    pub id_column: Option<String>,
    /// What the assignment may be called in a heading.
    pub assignment_names: Vec<String>,
}

/// A grade sheet or a roster, as it was downloaded.
pub struct Sheet {
    pub settings: SheetSettings,
    pub bytes: Vec<u8>,
    table: Table,
    shape: Shape,
    id_column: Option<usize>,
}

/// A score for one row.
pub struct Mark {
    pub row: usize,
    pub score: Points,
    pub max_score: Points,
}

impl Sheet {
    /// Refuses a sheet that cannot be filled in, and says why.
    pub fn open(path: &Path, settings: SheetSettings) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|cause| bad_file(path, cause))?;
        Self::parse(bytes, settings).map_err(|cause| bad_file(path, cause))
    }

    /// Everyone on the list of students at `path`.
    pub fn roster(path: &Path) -> Result<Vec<Listed>> {
        Ok(Self::open(path, SheetSettings::default())?.place(&[]).listed.into_values().collect())
    }

    /// Whether it is Canvas's gradebook, whose headings end in a number in brackets.
    pub fn is_canvas(&self) -> bool {
        matches!(self.shape.kind, SheetKind::Gradebook { .. })
            && self.table.cell(0, self.shape.grade_column).ends_with(')')
    }

    fn parse(bytes: Vec<u8>, settings: SheetSettings) -> Result<Self, String> {
        let table = Table::parse(&bytes)?;
        let column =
            |name: &Option<String>| name.as_ref().map(|name| shape::column_named(&table, name));
        let grade_column = column(&settings.grade_column).transpose()?;
        let id_column = column(&settings.id_column).transpose()?;
        let shape = shape::of(&table, grade_column, &settings.assignment_names)?;
        Ok(Self { settings, bytes, table, shape, id_column })
    }

    fn needs_a_grade_column(&self) -> bool {
        self.shape.grade_column == self.table.width()
    }

    /// A roster may be a bare list.
    fn notice_missing_header(&mut self, class: &[&Identity]) {
        let is_a_person = |text: &str| {
            let is_own = |who: &&Identity| {
                who.id.eq_ignore_ascii_case(text) || who.name.eq_ignore_ascii_case(text)
            };
            pattern!(r"^[a-zA-Z]?\d{3,}\w?$|\w@\w").is_match(text) || class.iter().any(is_own)
        };
        if self.shape.kind == SheetKind::Roster
            && self.shape.has_header
            && self.needs_a_grade_column()
            && self.table.rows[0].iter().any(|cell| is_a_person(&cell.text))
        {
            self.shape.has_header = false;
            self.shape.people.insert(0, 0);
        }
    }

    /// Finds the rows of each submission, and those who have none.
    pub fn place(&mut self, class: &[&Identity]) -> Matched {
        self.notice_missing_header(class);
        matching::match_rows(Rows { table: &self.table, shape: &self.shape }, self.id_column, class)
    }

    /// What a row had for a grade when the sheet was downloaded.
    pub fn grade(&self, row: usize) -> &str {
        self.table.cell(row, self.shape.grade_column)
    }

    /// What a row says in place of a grade, if that must stay.
    pub fn excuse(&self, row: usize) -> Option<&str> {
        Some(self.grade(row)).filter(|cell| ["EX", "N/A"].contains(cell))
    }

    /// Whether Moodle's "Grade can be changed" says no. Its heading is in the user's language, so it
    /// is known as the first answer of yes or no in the three columns after the grade.
    pub fn is_locked(&self, row: usize) -> bool {
        let answers = pattern!(r"(?i)^(?:(no|ei|nein|nej|non|nee)|yes|kyllä|ja|oui|sí|sì)$");
        let mut after_grade =
            (1..=3).map(|step| self.table.cell(row, self.shape.grade_column + step));
        matches!(self.shape.kind, SheetKind::Moodle { .. })
            && after_grade
                .find_map(|cell| answers.captures(cell))
                .is_some_and(|answer| answer.get(1).is_some())
    }

    /// A spreadsheet program would run a cell that starts like a formula. A course system
    /// would import the guard as it stands, so only a roster gets it.
    fn formula_guards(&self) -> Edits {
        let mut edits = Edits::new();
        if self.shape.kind != SheetKind::Roster {
            return edits;
        }
        for (row, cells) in self.table.rows.iter().enumerate() {
            for (column, cell) in cells.iter().enumerate() {
                if pattern!(r"^(=.|[-+@].*[A-Za-z(])").is_match(&cell.text) {
                    edits.insert((row, column), format!("'{}", cell.text));
                }
            }
        }
        edits
    }

    /// Moodle skips a grade above the maximum without a word.
    fn takes_extra_points(&self) -> bool {
        !matches!(self.shape.kind, SheetKind::Moodle { .. })
    }

    /// Tells staff if some of these marks do not fit on the sheet.
    pub fn notice_of_extra_points(&self, marks: &[Mark]) -> Option<String> {
        let over = marks.iter().filter(|mark| mark.score > mark.max_score).count();
        (over > 0 && !self.takes_extra_points()).then(|| {
            let rows = crate::text::count(over, "row");
            format!("Moodle takes no grade above the maximum, so the sheet has the maximum in {rows}. grades.csv has the whole scores")
        })
    }

    /// The sheet with these marks in it, scaled to its maximum.
    pub fn filled(&self, marks: &[Mark]) -> Vec<u8> {
        let column = self.shape.grade_column;
        let mut edits = self.formula_guards();
        if self.needs_a_grade_column() {
            edits.insert((0, column), "Score".to_owned());
            for &row in &self.shape.people {
                edits.insert((row, column), String::new());
            }
        }
        // The systems read a point in any language. A spreadsheet that saves with `;` does not.
        let wants_comma = self.shape.kind == SheetKind::Roster && self.table.separator == ';';
        for &Mark { row, score, max_score } in marks {
            let score = if self.takes_extra_points() { score } else { score.min(max_score) };
            let grade = match self.shape.maximum {
                Some(maximum) => score.rescale(max_score, maximum).to_string(),
                None => score.to_string(),
            };
            edits.insert((row, column), if wants_comma { grade.replace('.', ",") } else { grade });
        }
        self.table.edited(&edits)
    }
}

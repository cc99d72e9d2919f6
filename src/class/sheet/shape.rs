//! Tells what kind of grade sheet a table is. Headings are in the language of whoever downloaded
//! it, so its shape decides where they are not known.

use std::collections::HashMap;

use super::table::Table;
use crate::points::Points;
use crate::text::{pattern, suggest};

/// Whose sheet it is.
#[derive(Clone, Copy, PartialEq)]
pub enum SheetKind {
    /// With the column of "Participant 701".
    Moodle {
        participants: usize,
    },
    /// Canvas or Blackboard: a column for each assignment, and one of the system's own ids.
    Gradebook {
        ids: usize,
    },
    Roster,
}

/// Where things are in a table.
pub struct Shape {
    pub kind: SheetKind,
    pub has_header: bool,
    /// The rows that are people.
    pub people: Vec<usize>,
    /// Past the last column if the sheet has none for grades.
    pub grade_column: usize,
    pub maximum: Option<Points>,
}

fn number(text: &str) -> Option<Points> {
    let without_thousands = pattern!(r"[ .,](\d{3}[.,])").replace(text, "$1");
    Points::new(without_thousands.replace(',', ".").parse().ok()?).ok()
}

fn choose_one(table: &Table, columns: &[usize]) -> String {
    let headings = columns.iter().map(|&column| table.cell(0, column));
    format!("name the column to fill with --grade-column. {}", suggest("", headings))
}

/// The column with this heading, in any letter case.
pub fn column_named(table: &Table, name: &str) -> Result<usize, String> {
    let headings = || table.rows[0].iter().map(|cell| cell.text.as_str());
    let position = headings().position(|heading| heading.to_lowercase() == name.to_lowercase());
    position.ok_or_else(|| format!("it has no column `{name}`. {}", suggest(name, headings())))
}

/// `chosen` is the grade column that staff named, and `names` what the assignment may be called.
pub fn of(table: &Table, chosen: Option<usize>, names: &[String]) -> Result<Shape, String> {
    let width = table.width();
    let overflows =
        |row: &usize| table.rows[*row].iter().skip(width).any(|cell| !cell.text.is_empty());
    if let Some(row) = (1..table.rows.len()).find(overflows) {
        let first = table.cell(row, 0);
        let separator = table.separator;
        return Err(format!(
            "the row \"{first}\" has more cells than the headings. Put quotes around a cell that holds a `{separator}`"
        ));
    }
    let shape = match moodle(table, chosen)? {
        Some(shape) => shape,
        None => gradebook(table, chosen, names)?.map_or_else(|| roster(table, chosen), Ok)?,
    };
    if shape.maximum == Some(Points::ZERO) {
        let heading = table.cell(0, shape.grade_column);
        return Err(format!(
            "`{heading}` is worth 0 points. Set its points in the course system, and download it again"
        ));
    }
    Ok(shape)
}

fn moodle(table: &Table, chosen: Option<usize>) -> Result<Option<Shape>, String> {
    let width = table.width();
    let participants = |column: usize| {
        let mut by_word: HashMap<&str, Vec<usize>> = HashMap::new();
        for row in 1..table.rows.len() {
            let parts = pattern!(r"^(\D{4,})\d+$").captures(table.cell(row, column));
            if let Some(word) = parts.and_then(|parts| parts.get(1)) {
                by_word.entry(word.as_str()).or_default().push(row);
            }
        }
        by_word
            .into_values()
            .find(|rows| rows.len() * 2 >= table.rows.len() - 1)
            .map(|rows| (column, rows))
    };
    let headed = table.columns_headed(pattern!(r"(?i)^(identifier|tunniste)$"));
    let Some((column, people)) = participants(headed.first().copied().unwrap_or(0)) else {
        return Ok(None);
    };
    let cells = |column: usize| people.iter().map(move |&row| table.cell(row, column));
    let constant = |column: usize| {
        let numbers: Vec<Points> = cells(column).filter_map(number).collect();
        numbers.first().copied().filter(|first| {
            numbers.len() * 2 > people.len() && numbers.iter().all(|other| other == first)
        })
    };
    let holds_grades =
        |column: usize| cells(column).all(|cell| cell.is_empty() || number(cell).is_some());
    // The maximum follows the grade, and is the same in every row.
    let by_shape = (1..width.saturating_sub(2))
        .rfind(|&column| holds_grades(column) && constant(column + 1).is_some());
    let grade = chosen
        .or(table.columns_headed(pattern!(r"(?i)^(grade|arvosana|bewertung)$")).first().copied())
        .or(by_shape);
    let maximum = table
        .columns_headed(pattern!(r"(?i)^maximum grade$"))
        .first()
        .copied()
        .or(grade.map(|grade| grade + 1));
    match grade.zip(maximum.and_then(constant)) {
        Some((grade_column, maximum)) => Ok(Some(Shape {
            kind: SheetKind::Moodle { participants: column },
            has_header: true,
            people,
            grade_column,
            maximum: Some(maximum),
        })),
        None if table.cell(people[0], column).starts_with("Participant ") => {
            let advice = "A scale cannot be filled in: set the assignment's grade type to Point";
            Err(format!("it has no grade column with one maximum for everyone. {advice}"))
        }
        None => Ok(None),
    }
}

fn gradebook(
    table: &Table,
    chosen: Option<usize>,
    names: &[String],
) -> Result<Option<Shape>, String> {
    let assignments = table.columns_headed(pattern!(r" ?\(\d+\)$|\] ?\|\d+$"));
    if assignments.is_empty() || table.width() < 3 {
        return Ok(None);
    }
    let is_ours = |column: &usize| {
        names
            .iter()
            .any(|name| table.cell(0, *column).to_lowercase().contains(&name.to_lowercase()))
    };
    let ours: Vec<usize> = assignments.iter().copied().filter(is_ours).collect();
    let grade_column = match (chosen, &assignments[..], &ours[..]) {
        (Some(column), ..) | (_, &[column], _) | (_, _, &[column]) => column,
        _ => return Err(choose_one(table, &assignments)),
    };
    let heading = table.cell(0, grade_column);
    let in_heading = pattern!(r"\[[^\]]*?: *(?:up to )?([\d.,]+)[^\]]*\] ?\|\d+$")
        .captures(heading)
        .and_then(|parts| number(&parts[1]));
    let headed = table.columns_headed(pattern!("(?i)^(ID|Username)$"));
    let identifier = headed.first().copied().unwrap_or(if in_heading.is_some() { 2 } else { 1 });
    // Canvas has rows of its own before the students, the points possible among them.
    let (own_rows, people): (Vec<usize>, Vec<usize>) =
        (1..table.rows.len()).partition(|&row| table.cell(row, identifier).is_empty());
    let possible = own_rows
        .iter()
        .filter(|row| people.first().is_none_or(|first| *row < first))
        .find_map(|&row| number(table.cell(row, grade_column)));
    let maximum = in_heading.or(possible).ok_or(format!(
        "it does not say how many points `{heading}` is worth. Download it again, whole"
    ))?;
    Ok(Some(Shape {
        kind: SheetKind::Gradebook { ids: identifier },
        has_header: true,
        people,
        grade_column,
        maximum: Some(maximum),
    }))
}

fn roster(table: &Table, chosen: Option<usize>) -> Result<Shape, String> {
    let width = table.width();
    let known = table.columns_headed(pattern!(r"(?i)^(score|grade|points|arvosana|pisteet)$"));
    if known.len() > 1 && chosen.is_none() {
        return Err(choose_one(table, &known));
    }
    let is_person =
        |row: &usize| table.rows[*row].iter().any(|cell| cell.text.contains(char::is_alphanumeric));
    let people = (1..table.rows.len()).filter(is_person).collect();
    Ok(Shape {
        kind: SheetKind::Roster,
        has_header: true,
        people,
        grade_column: chosen.or(known.first().copied()).unwrap_or(width),
        maximum: None,
    })
}

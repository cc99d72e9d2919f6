//! Finds each student's row: by identifier, else by a name that nobody else has, never by guess.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Sheet;
use super::shape::Kind;
use crate::class::store::{Identity, Record};
use crate::text::pattern;

pub struct Matched {
    /// The record that each row belongs to.
    pub owners: BTreeMap<usize, usize>,
    /// The people on the sheet who handed in nothing.
    pub unclaimed: Vec<(usize, Identity)>,
}

/// The rows that hold each value.
type Index = HashMap<String, BTreeSet<usize>>;

/// A name with its words in any order, and as Canvas runs them together.
fn name_keys(name: &str) -> [String; 2] {
    let name = name.to_lowercase();
    let mut words: Vec<&str> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let joined = words.concat();
    words.sort_unstable();
    [words.join(" "), joined]
}

impl Sheet {
    fn identifier(&self, row: usize, column: usize) -> &str {
        let cell = self.table.cell(row, column);
        match self.kind {
            Kind::Moodle { participants } if column == participants => {
                &cell[cell.trim_end_matches(|c: char| c.is_ascii_digit()).len()..]
            }
            // A spreadsheet program may have taken it for a number.
            _ => cell.strip_suffix(".0").unwrap_or(cell),
        }
    }

    fn index(&self, keys: impl Fn(usize) -> Vec<String>) -> Index {
        let mut index = Index::new();
        for &row in &self.people {
            for key in keys(row).into_iter().filter(|key| !key.is_empty()) {
                index.entry(key).or_default().insert(row);
            }
        }
        index
    }

    fn columns_headed(&self, heading: &regex_lite::Regex) -> Vec<usize> {
        if self.has_header { self.table.columns_headed(heading) } else { Vec::new() }
    }

    fn name(&self, row: usize, name_columns: &[usize]) -> String {
        name_columns
            .iter()
            .map(|&column| self.table.cell(row, column))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The column, or the two side by side, that hold the most of the students' names.
    fn name_columns(&self, records: &[Record], id_column: usize) -> Vec<usize> {
        let names: BTreeSet<String> =
            records.iter().flat_map(|record| name_keys(&record.who.name)).collect();
        let headed = self.columns_headed(pattern!(
            r"(?i)^(student|((full|first|last|sur) ?)?name|(koko |etu|suku)?nimi)$"
        ));
        let width = self.table.rows[0].len();
        let candidates = (0..width)
            .map(|column| vec![column])
            .chain((1..width).map(|column| vec![column - 1, column]));
        let hits = |columns: &Vec<usize>| {
            let found: BTreeSet<_> =
                self.people.iter().map(|&row| name_keys(&self.name(row, columns))).collect();
            found.iter().filter(|keys| keys.iter().any(|key| names.contains(key))).count()
        };
        match self.kind {
            _ if !headed.is_empty() => headed,
            Kind::Moodle { participants } => vec![participants + 1],
            Kind::Gradebook | Kind::Roster => candidates
                .rev()
                .max_by_key(hits)
                .filter(|columns| hits(columns) > 0)
                .unwrap_or(vec![id_column]),
        }
    }
}

pub fn match_rows(sheet: &Sheet, records: &mut [Record]) -> Matched {
    let ids = |who: &Identity| -> Vec<String> {
        if who.members.is_empty() { std::slice::from_ref(&who.id) } else { &who.members }
            .iter()
            .map(|id| id.to_lowercase())
            .collect()
    };
    let by_column = |column: usize| {
        sheet.index(|row| {
            [sheet.identifier(row, column), sheet.table.cell(row, column)]
                .map(str::to_lowercase)
                .into()
        })
    };
    let hits = |column: usize| {
        let index = by_column(column);
        records
            .iter()
            .flat_map(|record| ids(&record.who))
            .filter(|id| index.get(id).is_some_and(|rows| rows.len() == 1))
            .count()
    };
    // A gradebook's later columns are grades, which may look like short ids.
    let is_a_grade = |column: usize| {
        column == sheet.grade_column
            || sheet.kind == Kind::Gradebook
                && pattern!(r"\d\)?$|(?i)score|points").is_match(sheet.table.cell(0, column))
    };
    let usual = match sheet.kind {
        Kind::Moodle { participants } => Some(participants),
        _ => sheet
            .columns_headed(pattern!(
                r"(?i)^(id|identifier|user ?name|student ?(id|number)|opiskelijanumero)$"
            ))
            .first()
            .copied(),
    };
    let candidates = (0..sheet.table.rows[0].len()).filter(|&column| !is_a_grade(column)).rev();
    let best = candidates
        .max_by_key(|&column| (hits(column), Some(column) == usual))
        .filter(|&column| hits(column) > 0);
    let id_column = sheet.id_column.or(best).or(usual).unwrap_or(0);
    let (by_id, name_columns) = (by_column(id_column), sheet.name_columns(records, id_column));
    let by_name = sheet.index(|row| name_keys(&sheet.name(row, &name_columns)).into());
    let group_columns =
        (2..sheet.grade_column).filter(|_| matches!(sheet.kind, Kind::Moodle { .. }));
    let by_group = sheet.index(|row| {
        group_columns
            .clone()
            .map(|column| sheet.table.cell(row, column).replace('_', " "))
            .collect()
    });

    // For each row, who claims it, and whether by identifier.
    let mut claims: BTreeMap<usize, Vec<(usize, bool)>> = BTreeMap::new();
    let mut doubtful = BTreeSet::new();
    for (owner, Record { who, student, .. }) in records.iter_mut().enumerate() {
        let found = |index: &Index, keys: &[String]| {
            keys.iter()
                .filter_map(|key| index.get(key))
                .flatten()
                .copied()
                .collect::<BTreeSet<usize>>()
        };
        let (with_id, with_name) =
            (found(&by_id, &ids(who)), found(&by_name, &name_keys(&who.name)));
        // A Moodle group's id looks like a participant's, and may equal a stranger's.
        let group = by_group
            .get(&who.name)
            .filter(|_| who.feedback_prefix.is_some() && with_name.is_empty());
        let (rows, by_identifier) = match group {
            Some(members) => {
                who.members = members
                    .iter()
                    .map(|&row| sheet.identifier(row, id_column).to_owned())
                    .collect();
                (members.clone(), true)
            }
            // Where the sheet has the system's ids, an equal name with another id is another person.
            None if !with_id.is_empty() || who.system_id && best.is_some() => (with_id, true),
            None => (with_name, false),
        };
        if group.is_none() && rows.len() > ids(who).len() {
            student.warnings.push(
                "more than one row of the grade sheet fits, so none was filled in".to_owned(),
            );
            doubtful.extend(rows);
            continue;
        }
        if rows.len() < ids(who).len() {
            student.warnings.push(
                if rows.is_empty() {
                    "not on the grade sheet"
                } else {
                    "a member of the group is not on the grade sheet"
                }
                .to_owned(),
            );
        }
        rows.into_iter()
            .for_each(|row| claims.entry(row).or_default().push((owner, by_identifier)));
    }
    let mut owners = BTreeMap::new();
    for (&row, claimants) in &claims {
        let certain: Vec<_> = claimants
            .iter()
            .filter(|(_, by_identifier)| *by_identifier || claimants.len() == 1)
            .collect();
        owners
            .extend(certain.first().filter(|_| certain.len() == 1).map(|(owner, _)| (row, *owner)));
        for (loser, _) in
            claimants.iter().filter(|(claimant, _)| owners.get(&row) != Some(claimant))
        {
            records[*loser].student.warnings.push("another submission fits the same row of the grade sheet, so this score is not in it".to_owned());
        }
    }
    let unclaimed =
        sheet.people.iter().filter(|row| !claims.contains_key(row) && !doubtful.contains(row)).map(
            |&row| {
                let (id, name) = (sheet.identifier(row, id_column), sheet.name(row, &name_columns));
                (
                    row,
                    Identity {
                        id: if id.is_empty() { name.clone() } else { id.to_owned() },
                        name,
                        ..Default::default()
                    },
                )
            },
        );
    Matched { owners, unclaimed: unclaimed.collect() }
}

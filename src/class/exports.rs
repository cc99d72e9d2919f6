//! The files of a class that other programs read.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use super::common_faults::CommonFault;
use super::copies;
use super::results::{self, Fault, Results, Student};
use super::standing::{Standing, Standings};
use super::store::{RunInfo, Store};
use super::student_files::feedback_path;
use crate::error::{Doing, Result};
use crate::files;
use crate::text::visible;

/// Sets of ids whose programs differ only in comments and white space.
fn copy_sets(class: &[Standing]) -> Vec<Vec<String>> {
    let mut alike: HashMap<&str, Vec<String>> = HashMap::new();
    for Standing { record, .. } in class {
        if let Some(likeness) = &record.likeness {
            alike.entry(likeness).or_default().push(record.who.id.clone());
        }
    }
    let mut sets: Vec<Vec<String>> = alike.into_values().filter(|ids| ids.len() > 1).collect();
    sets.sort();
    sets
}

/// What `results.json` holds.
pub fn results(info: &RunInfo, class: &Standings, faults: &[CommonFault]) -> Results {
    let fault = |fault: &CommonFault| Fault {
        message: fault.title(),
        students: fault.losses.keys().map(|&at| class.students[at].record.who.id.clone()).collect(),
        keys: fault.parts.iter().map(|part| part.key.to_owned()).collect(),
        cost: fault.cost(),
    };
    Results {
        format: results::FORMAT,
        assignment: info.assignment.clone(),
        title: info.title.clone(),
        max_score: info.max_score,
        pass_mark: info.pass_mark,
        grader_version: info.grader_version.clone(),
        grading: info.grading.clone(),
        students: class.students.iter().map(Standing::student).collect(),
        faults: faults.iter().map(fault).collect(),
        copies: copy_sets(&class.students),
        warnings: class.notices.clone(),
    }
}

fn table<const COLUMNS: usize>(
    header: [&str; COLUMNS],
    rows: impl Iterator<Item = [String; COLUMNS]>,
) -> io::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(header)?;
    for row in rows {
        table.write_record(row.map(|cell| visible::cell(&cell)))?;
    }
    table.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// Writes `grades.csv`.
pub fn write_grades(store: &Store, students: &[Student]) -> Result<()> {
    let row = |student: &Student| {
        [
            student.id.clone(),
            student.name.clone(),
            student.status.to_string(),
            student.score.map_or(String::new(), |score| score.to_string()),
            student.max_score.to_string(),
            student.pass_mark_reached.to_string(),
            student.program.as_ref().map_or(String::new(), |program| program.file.clone()),
            student.remark(),
        ]
    };
    let header =
        ["id", "name", "status", "score", "max_score", "pass_mark_reached", "file", "note"];
    let grades = table(header, students.iter().map(row)).doing("write the grades")?;
    files::replace(&store.folder.join("grades.csv"), grades)
}

/// Writes Dolos's list of the sources, and removes those that are no longer anybody's.
pub fn write_dolos_list(store: &Store, class: &[Standing]) -> Result<()> {
    const LIST: &str = "info.csv";
    let row = |Standing { record, .. }: &Standing| {
        Some([record.joined_source.clone()?, record.who.id.clone(), record.who.name.clone()])
    };
    let list = table(["filename", "id", "full_name"], class.iter().filter_map(row));
    let folder = store.folder.join("similarity/dolos");
    files::replace(&folder.join(LIST), list.doing("list the sources")?)?;
    let current: HashSet<&str> =
        class.iter().filter_map(|student| student.record.joined_source.as_deref()).collect();
    copies::keep_only(&folder, |name| name == LIST || current.contains(name))
}

/// Writes `feedback.zip` from the students' own files.
pub fn write_feedback_zip(store: &Store, class: &[Standing]) -> Result<()> {
    files::replace_with(&store.folder.join("feedback.zip"), |file| {
        let mut zip = zip::ZipWriter::new(io::BufWriter::new(file));
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        for student in class.iter().filter(|student| student.has_feedback()) {
            let key = student.key();
            let text = std::fs::read(store.folder.join(feedback_path(&key)))?;
            // No course system takes this name for anybody's.
            let unaddressed = [format!("{key}.txt")];
            let addressed = &student.placement.feedback_files;
            for name in if addressed.is_empty() { &unaddressed[..] } else { addressed } {
                zip.start_file(name.as_str(), stored)?;
                zip.write_all(&text)?;
            }
        }
        zip.finish()?.flush()
    })
}

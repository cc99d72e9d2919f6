//! The files of a class that other programs read.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Write};
use std::path::Path;

use super::common_faults::CommonFault;
use super::copies;
use super::results::{self, ListedFault, Results, Student};
use super::standing::{Standing, Standings};
use super::store::{RunInfo, Store};
use super::student_files::feedback_path;
use crate::error::{Doing, Result};
use crate::files;
use crate::points::Points;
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
    let fault = |fault: &CommonFault| ListedFault {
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

/// Writes a CSV file, in which no cell can be taken for a formula.
pub fn write_table<'h>(
    path: &Path,
    header: impl IntoIterator<Item = &'h str>,
    rows: impl Iterator<Item = impl IntoIterator<Item = String>>,
) -> Result<()> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(header.into_iter().map(visible::cell)).on("write", path)?;
    for row in rows {
        table.write_record(row.into_iter().map(|cell| visible::cell(&cell))).on("write", path)?;
    }
    files::replace(path, table.into_inner().on("write", path)?)
}

/// A table's cell for points, which is empty if there are none.
pub fn points_cell(points: Option<Points>) -> String {
    points.map_or(String::new(), |points| points.to_string())
}

/// Writes `grades.csv`.
pub fn write_grades(store: &Store, students: &[Student]) -> Result<()> {
    let row = |student: &Student| {
        [
            student.id.clone(),
            student.name.clone(),
            student.status.to_string(),
            points_cell(student.score),
            student.max_score.to_string(),
            student.pass_mark_reached.to_string(),
            student.program.as_ref().map_or(String::new(), |program| program.file.clone()),
            student.remark(),
        ]
    };
    let header =
        ["id", "name", "status", "score", "max_score", "pass_mark_reached", "file", "note"];
    write_table(&store.folder.join("grades.csv"), header, students.iter().map(row))
}

/// Writes Dolos's list of the sources, and removes those that are no longer anybody's.
pub fn write_dolos_list(store: &Store, class: &[Standing]) -> Result<()> {
    const LIST: &str = "info.csv";
    let row = |Standing { record, .. }: &Standing| {
        Some([record.joined_source.clone()?, record.who.id.clone(), record.who.name.clone()])
    };
    let folder = store.folder.join("similarity/dolos");
    write_table(&folder.join(LIST), ["filename", "id", "full_name"], class.iter().filter_map(row))?;
    let current: HashSet<&str> =
        class.iter().filter_map(|student| student.record.joined_source.as_deref()).collect();
    copies::keep_only(&folder, |name| name == LIST || current.contains(name))
}

/// `feedback.zip`, as it is put together.
pub struct FeedbackZip(zip::ZipWriter<Cursor<Vec<u8>>>);

impl Default for FeedbackZip {
    fn default() -> Self {
        Self(zip::ZipWriter::new(Cursor::default()))
    }
}

impl FeedbackZip {
    /// Adds one student's `text` under each of the names that a course system takes it by.
    pub fn add(&mut self, key: &str, addressed: &[String], text: &[u8]) -> Result<()> {
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        // No course system takes this name for anybody's.
        let unaddressed = [format!("{key}.txt")];
        for name in if addressed.is_empty() { &unaddressed[..] } else { addressed } {
            self.0.start_file(name.as_str(), stored).doing("pack the feedback")?;
            self.0.write_all(text).doing("pack the feedback")?;
        }
        Ok(())
    }

    /// Puts the file in `folder`.
    pub fn write(self, folder: &Path) -> Result<()> {
        files::replace(
            &folder.join("feedback.zip"),
            self.0.finish().doing("pack the feedback")?.into_inner(),
        )
    }
}

/// Writes `feedback.zip` from the students' own files.
pub fn write_feedback_zip(store: &Store, class: &[Standing]) -> Result<()> {
    let mut zip = FeedbackZip::default();
    for student in class.iter().filter(|student| student.has_feedback()) {
        let key = student.key();
        let path = store.folder.join(feedback_path(&key));
        zip.add(&key, &student.placement.feedback_files, &std::fs::read(&path).on("read", &path)?)?;
    }
    zip.write(&store.folder)
}

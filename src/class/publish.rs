//! Writes the reports of a results folder from its store. It needs no assignment.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use super::MESSAGES;
use super::overrides::Overrides;
use super::results::{Fault, Results, Student};
use super::sheet::Sheet;
use super::store::{Details, Identity, Record, RunInfo, Store, key, reports};
use super::{copies, html};
use crate::error::{Doing, Error, Result};
use crate::files;
use crate::report::text::View;
use crate::report::{self, Format};
use crate::result::{Graded, Status};
use crate::text::{natural_key, visible};

impl Student {
    fn of(who: &Identity, submission: Option<String>, result: &Graded) -> Self {
        Self {
            id: who.id.clone(),
            name: who.name.clone(),
            status: result.status,
            score: result.score,
            max_score: result.max_score,
            pass_mark_reached: result.pass_mark_reached,
            program: result.program.clone(),
            isolation: result.isolation,
            submission,
            details: Some(format!("students/{}.json", key(&who.id))),
            error: result.error.clone(),
            overridden: result.overridden.clone(),
            warnings: Vec::new(),
        }
    }
}

impl Record {
    pub fn new(
        who: Identity,
        submission: Option<String>,
        grading: String,
        result: &Graded,
    ) -> Self {
        let faults = result
            .findings
            .iter()
            .map(|finding| (finding.signature.clone(), finding.message.clone()))
            .take(30)
            .collect();
        Self {
            student: Student::of(&who, submission, result),
            who,
            grading,
            likeness: None,
            faults,
            joined_source: None,
        }
    }
}

/// One student's files, and then the record that says that they are done.
pub fn student(
    store: &Store,
    mut record: Record,
    details: &Details,
    overrides: &Overrides,
) -> Result<Record> {
    let [page, whole, feedback] = reports(&record.who.id).map(|name| store.folder.join(name));
    let result = overrides.apply(&record.who.id, details.result.clone());
    record.student = Student::of(&record.who, record.student.submission, &result);
    record.likeness = copies::likeness(&details.sources);
    record.joined_source = copies::export(&store.folder, &key(&record.who.id), &details.sources)?;
    files::replace(&page, html::student(&record, &result, &details.sources)?)?;
    Format::Json.write(&result, &View::default(), &whole)?;
    let mut own = result.for_student();
    // These messages are for staff, and may name their files or another student's.
    for error in
        own.error.iter_mut().filter(|error| own.status == Status::Error || error.kind == "id-clash")
    {
        error.message = crate::text::catalogue::say!(own.lang, "staff-will-look");
    }
    Format::Text.write(&own, &View::default(), &feedback)?;
    store.save(&record, details)?;
    Ok(record)
}

pub struct Published {
    pub results: Results,
    /// The students of the folder's last `results.json`.
    pub before: Vec<Student>,
    /// The name of the filled-in grade sheet, and how many rows got a grade.
    pub sheet: Option<(String, usize)>,
    /// Ids in the overrides that are nobody's.
    pub unknown_overrides: Vec<String>,
}

pub fn class(
    store: &Store,
    info: &RunInfo,
    setbacks: &BTreeMap<String, Error>,
    sheet: Option<Sheet>,
) -> Result<Published> {
    let folder = &store.folder;
    let overrides = Overrides::of_folder(folder, info.max_score)?;
    let mut records = current_records(store, &overrides)?;
    for record in &mut records {
        let setback = setbacks
            .get(&record.who.id)
            .map(|error| format!("the score is an earlier run's: {error}"));
        let outdated = (record.grading != info.grading).then(|| {
            "the score is from other cases or settings, and this download lacks the submission"
                .to_owned()
        });
        record.student.warnings.extend(setback.or(outdated));
    }
    let mut filled = None;
    if let Some(mut sheet) = sheet {
        let absent = |who: &Identity| {
            let blank = Graded {
                max_score: info.max_score,
                pass_mark: info.pass_mark,
                ..Graded::unknown(&info.assignment, Default::default())
            };
            let result = overrides
                .apply(&who.id, blank.failed(&Error::Missing("nothing was handed in".to_owned())));
            let mut record = Record::new(who.clone(), None, info.grading.clone(), &result);
            record.student.details = None;
            record
        };
        let (bytes, rows) = sheet.fill(&mut records, absent);
        files::replace(&folder.join(&sheet.copy_name), bytes)?;
        filled = Some((sheet.copy_name.clone(), rows));
    }
    records.sort_by_cached_key(|record| natural_key(&record.who.id));
    let results = results(info, &records);
    files::replace(
        &folder.join("grades.csv"),
        grades(&results.students).doing("write the grades")?,
    )?;
    files::replace(
        &folder.join("similarity/dolos/info.csv"),
        dolos_list(&records).doing("list the sources")?,
    )?;
    feedback_zip(store, &records)?;
    files::replace(&folder.join("index.html"), html::index(&results)?)?;
    let path = folder.join("results.json");
    let before =
        std::fs::read(&path).ok().and_then(|json| serde_json::from_slice::<Results>(&json).ok());
    files::replace(&path, report::json(&results)?)?;
    let is_known =
        |id: &&String| info.shard.is_some() || records.iter().any(|record| record.who.id == **id);
    let unknown_overrides = overrides.students.keys().filter(|id| !is_known(id)).cloned().collect();
    Ok(Published {
        results,
        before: before.map(|before| before.students).unwrap_or_default(),
        sheet: filled,
        unknown_overrides,
    })
}

/// Writes a student's files again if an override has changed, or if somebody removed them.
fn current_records(store: &Store, overrides: &Overrides) -> Result<Vec<Record>> {
    let refresh = |record: Record| {
        let exists = reports(&record.who.id).iter().all(|name| store.folder.join(name).exists());
        if exists && overrides.is_shown(&record.student) {
            return Ok(record);
        }
        let key = key(&record.who.id);
        let damaged = || {
            Error::fault(
                "disk",
                format!(
                    "the record store/{key}.record is damaged. Remove it, and run the command again"
                ),
            )
        };
        let details = store.details(&record.who.id).ok_or_else(damaged)?;
        student(store, record, &details, overrides)
    };
    store.records()?.into_values().map(refresh).collect()
}

fn results(info: &RunInfo, records: &[Record]) -> Results {
    let mut faults: indexmap::IndexMap<&str, Fault> = Default::default();
    let mut alike: HashMap<&str, Vec<String>> = HashMap::new();
    for record in records {
        for (signature, message) in record
            .faults
            .iter()
            .map(|(signature, message)| (signature, message))
            .collect::<BTreeMap<_, _>>()
        {
            faults
                .entry(signature)
                .or_insert_with(|| Fault { message: message.clone(), students: Vec::new() })
                .students
                .push(record.who.id.clone());
        }
        record
            .likeness
            .iter()
            .for_each(|likeness| alike.entry(likeness).or_default().push(record.who.id.clone()));
    }
    faults.sort_by(|_, a, _, b| b.students.len().cmp(&a.students.len()));
    let mut copies: Vec<Vec<String>> =
        alike.into_values().filter(|students| students.len() > 1).collect();
    copies.sort();
    let RunInfo {
        format, assignment, title, max_score, pass_mark, grader_version, grading, ..
    } = info.clone();
    let students = records.iter().map(|record| record.student.clone()).collect();
    Results {
        format,
        assignment,
        title,
        max_score,
        pass_mark,
        grader_version,
        grading,
        students,
        faults: faults.into_values().collect(),
        copies,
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

fn grades(students: &[Student]) -> io::Result<Vec<u8>> {
    let row = |student: &Student| {
        let score = student.score.map_or(String::new(), |score| score.to_string());
        let file = student.program.as_ref().map_or(String::new(), |program| program.file.clone());
        let (max, passed) = (student.max_score.to_string(), student.pass_mark_reached.to_string());
        [
            student.id.clone(),
            student.name.clone(),
            student.status.to_string(),
            score,
            max,
            passed,
            file,
            student.remark(),
        ]
    };
    table(
        ["id", "name", "status", "score", "max_score", "pass_mark_reached", "file", "note"],
        students.iter().map(row),
    )
}

fn dolos_list(records: &[Record]) -> io::Result<Vec<u8>> {
    let row = |record: &Record| {
        Some([record.joined_source.clone()?, record.who.id.clone(), record.who.name.clone()])
    };
    table(["filename", "id", "full_name"], records.iter().filter_map(row))
}

fn feedback_zip(store: &Store, records: &[Record]) -> Result<()> {
    files::replace_with(&store.folder.join("feedback.zip"), |file| {
        let mut zip = zip::ZipWriter::new(io::BufWriter::new(file));
        let mut written = std::collections::HashSet::new();
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        for record in records.iter().filter(|record| record.student.details.is_some()) {
            let own = format!("{}.txt", key(&record.who.id));
            let names = match (&record.who.feedback_prefix, &record.who.members[..]) {
                (None, _) => vec![own.clone()],
                (Some(prefix), []) => {
                    vec![format!("{}feedback.txt", visible::line(prefix).replace('\\', "_"))]
                }
                // Moodle would take a group's number for a participant's.
                (Some(_), members) => members
                    .iter()
                    .map(|id| format!("Participant_{}_assignsubmission_file/feedback.txt", key(id)))
                    .collect(),
            };
            let text = std::fs::read(store.folder.join("feedback").join(own))?;
            for name in names.iter().filter(|name| written.insert(name.to_string())) {
                zip.start_file(name.as_str(), stored)?;
                zip.write_all(&text)?;
            }
        }
        zip.finish()?.flush()
    })
}

//! The results folder's own memory, in `store/`. Every report is drawn from it.
//!
//! `run.json` says what the folder is for. `KEY.record` is one student: a line of JSON (a
//! [`Record`]), then gzipped JSON ([`Details`]). A record is replaced whole, and after the
//! student's other files, so whatever stops a run, each student is either done or not.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use serde::{Deserialize, Serialize};

use super::results::Student;
use crate::error::{Doing, Error, Result};
use crate::files::{self, Fingerprint};
use crate::points::Points;
use crate::result::Graded;
use crate::result::outcome::Outcome;

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunInfo {
    pub format: u32,
    pub assignment: String,
    pub title: String,
    pub max_score: Points,
    pub pass_mark: Points,
    pub grader_version: String,
    /// The versions of the interpreters and compilers that this folder's runs have used.
    pub tools: BTreeSet<String>,
    /// A hash of the cases, the scoring and the options that change results.
    pub grading: String,
    /// A hash of each case, by its name.
    pub cases: BTreeMap<String, String>,
    /// A hash of the ids in the whole download.
    pub class: String,
    pub shard: Option<(u64, u64)>,
    pub finished: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub id: String,
    pub name: String,
    /// The id is a course system's, not just a file's name.
    pub system_id: bool,
    /// The ids of a group's members.
    pub members: Vec<String>,
    /// How the names of feedback files must start, for Moodle.
    pub feedback_prefix: Option<String>,
    pub note: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub who: Identity,
    pub student: Student,
    /// The `grading` of the run that gave it.
    pub grading: String,
    /// The same for programs that differ only in comments and white space.
    pub likeness: Option<String>,
    /// The signature and the message of each finding.
    pub faults: Vec<(String, String)>,
    /// Its file in `similarity/dolos`.
    pub joined_source: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Details {
    /// Before any override.
    pub result: Graded,
    /// By a hash of the case and of all else that the outcome depends on.
    pub outcomes: BTreeMap<String, Outcome>,
    /// The main file first.
    pub sources: Vec<(String, String)>,
}

/// A name for a student's files that is safe everywhere, and is theirs alone.
pub fn key(id: &str) -> String {
    let plain: String = id
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() || c == '-' { c.to_ascii_lowercase() } else { '_' })
        .take(40)
        .collect();
    let reserved = crate::text::pattern!(r"^(-|(con|prn|aux|nul|com\d|lpt\d)?$)").is_match(&plain);
    if plain == id && !reserved {
        plain
    } else {
        format!(
            "{}_{}",
            plain.trim_start_matches(['-', '_']),
            Fingerprint::default().add(id).short(10)
        )
    }
}

/// A student's page, whole result and feedback, relative to the results folder.
pub fn reports(id: &str) -> [String; 3] {
    let key = key(id);
    [format!("students/{key}.html"), format!("students/{key}.json"), format!("feedback/{key}.txt")]
}

pub struct Store {
    pub folder: PathBuf,
    _lock: File,
}

impl Store {
    /// Makes the folder if it is new. No other grader can open it until this one is dropped.
    pub fn open(folder: &Path) -> Result<Self> {
        let store = folder.join("store");
        let ours =
            ["index.html", "results.json", "grades.csv", "students", "feedback", "similarity"];
        if let Some(name) = ours.iter().find(|name| !store.exists() && folder.join(name).exists()) {
            return Err(Error::bad_file(
                folder,
                format!(
                    "it is not a results folder, and its {name} would be overwritten. Choose another with --out"
                ),
            ));
        }
        fs::create_dir_all(&store).on("make", &store)?;
        let lock = File::create(store.join("lock")).on("write in", &store)?;
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::fault(
                "busy",
                format!(
                    "another grader is using {}. Wait for it to end, or choose another folder with --out",
                    folder.display()
                ),
            ));
        }
        Ok(Self { folder: folder.canonicalize().on("open", folder)?, _lock: lock })
    }

    pub fn info(&self) -> Result<Option<RunInfo>> {
        let path = self.folder.join("store/run.json");
        let Some(text) = fs::read(&path).ok().filter(|text| !text.is_empty()) else {
            return Ok(None);
        };
        let damaged = |cause| {
            Error::bad_file(
                &path,
                format!("it is damaged ({cause}). Remove this file, and run the command again"),
            )
        };
        let value: serde_json::Value = serde_json::from_slice(&text).map_err(damaged)?;
        match value["format"].as_u64() {
            Some(format) if format > FORMAT.into() => Err(Error::bad_file(
                &path,
                format!(
                    "it is in format {format}, and this grader reads {FORMAT}. Install a newer grader"
                ),
            )),
            _ => serde_json::from_value(value).map(Some).map_err(damaged),
        }
    }

    /// Refuses a folder that holds another assignment's results.
    pub fn begin(&self, info: &RunInfo) -> Result<()> {
        if let Some(old) = self.info()?.filter(|old| old.assignment != info.assignment) {
            return Err(Error::bad_file(
                &self.folder,
                format!(
                    "it holds the results of {}, not of {}. Choose another folder with --out",
                    old.assignment, info.assignment
                ),
            ));
        }
        files::replace(&self.folder.join("store/run.json"), crate::report::json(info)?)
    }

    fn path(&self, id: &str) -> PathBuf {
        self.folder.join("store").join(format!("{}.record", key(id)))
    }

    fn read(path: &Path) -> Option<(Record, BufReader<File>)> {
        let mut file = BufReader::new(File::open(path).ok()?);
        let mut line = String::new();
        file.read_line(&mut line).ok()?;
        Some((serde_json::from_str(&line).ok()?, file))
    }

    /// By id. A record that a power cut has damaged is left out, so its student is graded again.
    pub fn records(&self) -> Result<BTreeMap<String, Record>> {
        let folder = self.folder.join("store");
        let paths = fs::read_dir(&folder).on("read", &folder)?.flatten().map(|entry| entry.path());
        let records = paths
            .filter(|path| path.extension().is_some_and(|extension| extension == "record"))
            .filter_map(|path| Self::read(&path));
        Ok(records.map(|(record, _)| (record.who.id.clone(), record)).collect())
    }

    pub fn details(&self, id: &str) -> Option<Details> {
        let json =
            io::read_to_string(flate2::bufread::GzDecoder::new(Self::read(&self.path(id))?.1))
                .ok()?;
        serde_json::from_str(&json).ok()
    }

    pub fn save(&self, record: &Record, details: &Details) -> Result<()> {
        files::replace_with(&self.path(&record.who.id), |file| {
            file.write_all((serde_json::to_string(record)? + "\n").as_bytes())?;
            let mut zipped = flate2::write::GzEncoder::new(file, Compression::fast());
            zipped.write_all(&serde_json::to_vec(details)?)?;
            zipped.finish().map(drop)
        })
    }

    pub fn forget(&self, id: &str) -> Result<()> {
        for report in reports(id) {
            // It may never have been written.
            let _ = fs::remove_file(self.folder.join(report));
        }
        fs::remove_file(self.path(id)).on("remove", &self.path(id))
    }
}

//! The results folder's own memory, in `store/`. Every report is drawn from it.
//! A student's record is replaced whole, so whatever stops a run, each is either done or not.

mod attempts;
mod earlier;
mod file;
mod filled;
mod info;
mod migrate;
mod older;
mod record;
mod shapes;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::earlier::{Earlier, Origin, Snapshot};
use self::file::{RecordFile, checksum};
pub use self::info::{FORMAT, KeptSheet, Presence, RunInfo, Shard};
pub use self::record::{Basis, Details, Outcomes, Record, tag_of};
use super::identity::is_key;
use super::sheet::Sheet;
use crate::error::{Doing, Error, Result, bad_file};
use crate::files;

/// The name in the store of what makes a results folder a course's.
pub const COURSE: &str = "course";

const RUN: &str = "run.json";
const PUBLISHED: &str = "published";

/// A results folder.
pub struct Store {
    pub folder: PathBuf,
    run_lock: Option<File>,
}

/// While it is held, nobody else changes the decisions or publishes.
pub struct Turn {
    _lock: File,
}

/// Every record of a store, by the name of its file.
#[derive(Default)]
pub struct Records {
    pub whole: BTreeMap<String, Record>,
    pub damaged: BTreeSet<String>,
}

impl Records {
    /// The keys of all who have a record, or had one when `earlier` was published.
    pub fn known(&self, earlier: &Earlier) -> BTreeSet<String> {
        let published = earlier.students.iter().filter(|(_, one)| one.origin == Origin::Stored);
        self.whole
            .keys()
            .chain(&self.damaged)
            .chain(published.map(|(key, _)| key))
            .cloned()
            .collect()
    }
}

fn refuse_newer(path: &Path, format: u64) -> Result<()> {
    if format <= FORMAT.into() {
        return Ok(());
    }
    Err(bad_file(
        path,
        format!("it is in format {format}, and this grader reads {FORMAT}. Install a newer grader"),
    ))
}

impl Store {
    /// Makes the folder if it is new. No other run can open it until this one is dropped.
    pub fn open_for_run(folder: &Path) -> Result<Self> {
        if Self::with(folder, COURSE).is_some() {
            let advice = "it holds the results of a course. Name the course and --round, or choose another folder with --out";
            return Err(bad_file(folder, advice));
        }
        let store = Self::lock(
            folder,
            &["index.html", "results.json", "grades.csv", "students", "feedback", "similarity"],
        )?;
        store.migrate().map(|()| store)
    }

    /// Makes a course's folder if it is new. No other run can open it until this one is dropped.
    pub fn open_for_course(folder: &Path) -> Result<Self> {
        if Self::with(folder, RUN).is_some() {
            let advice = "it holds the results of one assignment, not of a course. Choose another folder with --out";
            return Err(bad_file(folder, advice));
        }
        Self::lock(folder, &["index.html", "totals.csv"])
    }

    /// Refuses a folder with no store that has one of `ours`, which a run would overwrite.
    fn lock(folder: &Path, ours: &[&str]) -> Result<Self> {
        let store = folder.join("store");
        if let Some(name) = ours.iter().find(|name| !store.exists() && folder.join(name).exists()) {
            return Err(bad_file(
                folder,
                format!(
                    "it is not a results folder, and its {name} would be overwritten. Choose another with --out"
                ),
            ));
        }
        fs::create_dir_all(&store).on("make", &store)?;
        let run_lock = Some(Self::take_run_lock(folder)?);
        Ok(Self { folder: folder.canonicalize().on("open", folder)?, run_lock })
    }

    fn take_run_lock(folder: &Path) -> Result<File> {
        let store = folder.join("store");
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
        Ok(lock)
    }

    /// A folder that a run has made, and may be using now. `None` if it is no such folder.
    pub fn existing(folder: &Path) -> Result<Option<Self>> {
        Self::with(folder, RUN).map(|store| store.migrate().map(|()| store)).transpose()
    }

    /// `folder`, if its store has the file `name`.
    pub fn with(folder: &Path, name: &str) -> Option<Self> {
        let store = Self { folder: folder.canonicalize().ok()?, run_lock: None };
        store.path(name).is_file().then_some(store)
    }

    /// The folder `name` in this one, which this one's locks cover.
    pub fn within(&self, name: &str) -> Self {
        Self { folder: self.folder.join(name), run_lock: None }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join("store").join(name)
    }

    /// Waits until nobody else is deciding or publishing.
    pub fn take_turn(&self) -> Result<Turn> {
        let path = self.path("turn.lock");
        let lock = File::create(&path).on("write", &path)?;
        match lock.lock() {
            // Some network file systems have no locks, and a cluster's shards are on those.
            Err(cause) if cause.kind() != io::ErrorKind::Unsupported => {
                Err(cause).on("lock", &path)
            }
            _ => Ok(Turn { _lock: lock }),
        }
    }

    /// The latest run, if there has been one.
    pub fn info(&self) -> Result<Option<RunInfo>> {
        let path = self.path(RUN);
        let Some(text) = fs::read(&path).ok().filter(|text| !text.is_empty()) else {
            return Ok(None);
        };
        let damaged = |cause| {
            bad_file(
                &path,
                format!("it is damaged ({cause}). Remove this file, and grade the class again"),
            )
        };
        let value: serde_json::Value = serde_json::from_slice(&text).map_err(damaged)?;
        refuse_newer(&path, value["format"].as_u64().unwrap_or(0))?;
        let mut info: RunInfo = serde_json::from_value(value).map_err(damaged)?;
        // Files are removed by these names.
        info.roll.retain(|key, _| is_key(key));
        Ok(Some(info))
    }

    /// Writes `run.json`.
    pub fn save_info(&self, info: &RunInfo) -> Result<()> {
        files::replace(&self.path(RUN), crate::report::json(info)?)
    }

    fn read<T>(&self, key: &str, part: impl Fn(&RecordFile) -> Option<T>) -> Option<T> {
        part(&RecordFile::of(&fs::read(self.path(&format!("{key}.record"))).ok()?)?)
    }

    /// The first part of the record with this name, if it is there and whole.
    pub fn record(&self, name: &str) -> Option<Record> {
        self.read(name, |file| file.record())
    }

    /// Whether there is a record with this name, whole or damaged.
    pub fn holds(&self, name: &str) -> bool {
        self.path(&format!("{name}.record")).exists()
    }

    /// Reads every record's first part.
    pub fn records(&self) -> Result<Records> {
        let folder = self.path("");
        let mut records = Records::default();
        for entry in fs::read_dir(&folder).on("read", &folder)? {
            let name = entry.on("read", &folder)?.file_name();
            let Some(key) = name.to_str().and_then(|name| name.strip_suffix(".record")) else {
                continue;
            };
            match self.record(key) {
                Some(record) if record.who.key() == key => {
                    records.whole.insert(key.to_owned(), record);
                }
                // A copy that a file manager or a sync tool made is nobody's record.
                _ if !is_key(key) => {}
                _ => {
                    records.damaged.insert(key.to_owned());
                }
            }
        }
        Ok(records)
    }

    /// The whole result and the sources of a record that was whole a moment ago.
    pub fn details(&self, key: &str) -> Result<Details> {
        self.read(key, |file| file.details()).ok_or_else(|| {
            let message =
                format!("store/{key}.record was damaged meanwhile. Grade the class again");
            Error::fault("disk", message)
        })
    }

    /// The outcomes of a record that can be reused.
    pub fn outcomes(&self, key: &str) -> Outcomes {
        self.read(key, |file| file.outcomes()).unwrap_or_default()
    }

    /// Replaces a student's record.
    pub fn save(&self, record: &Record, details: &Details, outcomes: &Outcomes) -> Result<()> {
        files::replace_with(&self.path(&format!("{}.record", record.who.key())), |file| {
            file.write_all(&file::encode(record, details, outcomes)?)
        })
    }

    /// Replaces the first part of a student's record alone.
    pub fn amend(&self, record: &Record) -> Result<()> {
        let key = record.who.key();
        self.save(record, &self.details(&key)?, &self.outcomes(&key))
    }

    /// Keeps an earlier score, with why a later run gave none.
    pub fn save_setback(&self, record: &Record, why: &str) -> Result<()> {
        self.amend(&Record { setback: Some(why.to_owned()), ..record.clone() })
    }

    /// Removes a file or a folder of ours, by its path in the results folder, if it is there.
    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.folder.join(name);
        let removed =
            if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
        match removed {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.on("remove", &path),
        }
    }

    /// A file of the store that only helps, so that its loss or damage is no error.
    pub fn aid<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(file::verified(&fs::read(self.path(name)).ok()?)?).ok()
    }

    /// Writes such a file.
    pub fn save_aid(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_vec(value).doing("write JSON")?;
        files::replace(&self.path(name), file::with_checksum(&json))
    }

    /// The checksum that a file of the store begins with. It is empty if there is no such file.
    pub fn checksum_of(&self, name: &str) -> String {
        let first_line = File::open(self.path(name))
            .ok()
            .and_then(|file| io::BufReader::new(file).lines().next()?.ok());
        first_line.unwrap_or_default()
    }

    /// A file of the store that nothing else can stand in for. `None` if it was never written.
    pub fn essential<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let path = self.path(name);
        if !path.exists() {
            return Ok(None);
        }
        let damaged = || {
            bad_file(
                &path,
                "it is damaged. Remove this file, and grade the downloads again, the oldest first",
            )
        };
        let (format, value): (u32, serde_json::Value) = self.aid(name).ok_or_else(damaged)?;
        refuse_newer(&path, format.into())?;
        serde_json::from_value(value).map(Some).map_err(|_| damaged())
    }

    /// Writes an [`essential`](Self::essential) file.
    pub fn save_essential(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.save_aid(name, &(FORMAT, value))
    }

    /// What was last published, unless that is lost.
    pub fn published(&self) -> Option<Earlier> {
        self.aid(PUBLISHED)
    }

    /// What was last published, as far as the reports tell if the store's own copy is lost.
    pub fn earlier(&self, records: &Records) -> Earlier {
        if let Some(earlier) = self.published() {
            return earlier;
        }
        let json = fs::read(self.folder.join("results.json")).unwrap_or_default();
        let results = serde_json::from_slice(&json).ok();
        let recovered = results.map(|results| Earlier::recovered(results, &records.whole));
        let sheet_copy = ["csv", "tsv", "txt", "xls"]
            .map(|extension| format!("gradebook.{extension}"))
            .into_iter()
            .find(|name| self.folder.join(name).is_file());
        Earlier { sheet_copy, ..recovered.unwrap_or_default() }
    }

    /// Replaces what was last published.
    pub fn save_earlier(&self, earlier: &Earlier) -> Result<()> {
        self.save_aid(PUBLISHED, earlier)
    }

    /// Keeps the grade sheet of a run, so that a decision can fill it again.
    pub fn keep_sheet(&self, sheet: Option<&Sheet>) -> Result<Option<KeptSheet>> {
        let Some(sheet) = sheet else {
            self.remove("store/sheet")?;
            return Ok(None);
        };
        files::replace(&self.path("sheet"), &sheet.bytes)?;
        Ok(Some(KeptSheet { settings: sheet.settings.clone(), hash: checksum(&sheet.bytes) }))
    }

    /// The grade sheet that a run kept.
    pub fn sheet(&self, kept: &KeptSheet) -> Result<Sheet> {
        let path = self.path("sheet");
        let sheet = Sheet::open(&path, kept.settings.clone()).ok();
        sheet.filter(|sheet| checksum(&sheet.bytes) == kept.hash).ok_or_else(|| {
            let advice = "this copy of the grade sheet is missing or damaged. Grade the class again, with --gradebook";
            bad_file(&path, advice)
        })
    }
}

//! Brings a store of an older format up to date, once, when it is opened.
//!
//! The new files are written in a folder aside, and one rename marks that folder as whole. Until
//! then the old store is untouched. After that, whoever opens the store moves the rest into place.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::earlier::{Earlier, Origin};
use super::file::checksum;
use super::filled::FILLED;
use super::info::{FORMAT, KeptSheet, Presence, RunInfo};
use super::record::Outcomes;
use super::{PUBLISHED, RUN, Records, Store, older};
use crate::class::identity::{Identity, key};
use crate::class::sheet::{Mark, Matched, Sheet, SheetSettings};
use crate::error::{Doing, Result};

/// A results folder in the store, in whose own store the new files are being written.
const UNFINISHED: &str = "migrating";
/// The folder of the new files, once all of them are there.
const FINISHED: &str = "migrated";

/// The files in `folder`.
fn listed(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).on("read", folder)?;
    entries.map(|entry| entry.map(|entry| entry.path()).on("read", folder)).collect()
}

/// The sheet as it was filled in when `earlier` was published.
fn as_filled(sheet: &mut Sheet, earlier: &Earlier, info: &RunInfo) -> Vec<u8> {
    let handed_in = earlier.students.values().filter(|one| one.origin != Origin::Sheet);
    let class: Vec<&Identity> = handed_in.map(|one| &one.who).collect();
    let Matched { placements, absent, .. } = sheet.place(&class);
    let absent = absent.iter().map(|one| (&one.who, &one.placement));
    let mut marks = Vec::new();
    for (who, placement) in class.into_iter().zip(&placements).chain(absent) {
        let Some(score) = earlier.students.get(&key(&who.id)).and_then(|one| one.score) else {
            continue;
        };
        let rows = placement.rows.iter().filter(|&&row| sheet.excuse(row).is_none());
        marks.extend(rows.map(|&row| Mark { row, score, max_score: info.max_score }));
    }
    sheet.filled(&marks)
}

impl Store {
    /// `run.json`, if it can be read as JSON.
    fn stored_info(&self) -> Option<Value> {
        serde_json::from_slice(&fs::read(self.path(RUN)).ok()?).ok()
    }

    /// A store whose `run.json` is lost may be of any format, which its records then tell.
    fn may_be_older(&self) -> bool {
        let format = self.stored_info().and_then(|info| info["format"].as_u64());
        self.path(FINISHED).exists() || format.is_none_or(|format| format < FORMAT.into())
    }

    /// Migrates the store, if it is of an older format.
    pub(super) fn migrate(&self) -> Result<()> {
        if !self.may_be_older() {
            return Ok(());
        }
        let _turn = self.take_turn()?;
        if !self.may_be_older() {
            return Ok(());
        }
        // An older grader may be grading here.
        let _run =
            self.run_lock.is_none().then(|| Self::take_run_lock(&self.folder)).transpose()?;
        let finished = self.path(FINISHED);
        if !finished.exists() {
            self.remove(&format!("store/{UNFINISHED}"))?;
            let aside = self.within(&format!("store/{UNFINISHED}"));
            fs::create_dir_all(aside.path("")).on("make", &aside.folder)?;
            self.write_migrated(&aside)?;
            // The old files go, so the new ones must outlast a loss of power too.
            for file in listed(&aside.path(""))? {
                fs::File::options()
                    .write(true)
                    .open(&file)
                    .and_then(|file| file.sync_all())
                    .on("write", &file)?;
            }
            fs::rename(aside.folder.join("store"), &finished).on("write", &finished)?;
        }
        // The pages were drawn by an older grader.
        self.remove("store/drawn")?;
        for file in listed(&finished)? {
            let place = self.path("").join(file.file_name().unwrap_or_default());
            fs::rename(&file, &place).on("write", &place)?;
        }
        self.remove(&format!("store/{UNFINISHED}"))?;
        self.remove(&format!("store/{FINISHED}"))
    }

    /// Writes in `aside` each file that changes. What is damaged stays as it is.
    fn write_migrated(&self, aside: &Store) -> Result<()> {
        for path in listed(&self.path(""))?
            .iter()
            .filter(|path| path.extension().is_some_and(|end| end == "record"))
        {
            crate::interrupt::check()?;
            let old = older::record(&fs::read(path).on("read", path)?);
            // A copy that a file manager or a sync tool made is nobody's record.
            if let Some((record, details)) = old
                .filter(|(record, _)| *path == self.path(&format!("{}.record", record.who.key())))
            {
                aside.save(&record, &details, &Outcomes::new())?;
            }
        }
        let whole = aside.records()?.whole;
        let damaged =
            self.records()?.damaged.into_iter().filter(|key| !whole.contains_key(key)).collect();
        let records = Records { whole, damaged };
        let info = self
            .stored_info()
            .filter(|info| info["format"].as_u64().is_some())
            .and_then(older::info);
        if info.is_none() && records.whole.is_empty() {
            return Ok(());
        }
        let mut earlier = self
            .aid(PUBLISHED)
            .and_then(older::published)
            .unwrap_or_else(|| self.earlier(&records));
        for (key, snapshot) in &mut earlier.students {
            snapshot.verdicts =
                records.whole.get(key).map_or(String::new(), |record| record.verdicts.clone());
        }
        aside.save_earlier(&earlier)?;
        let Some(mut info) = info else { return Ok(()) };
        if info.roll.is_empty() {
            info.roll = BTreeMap::from_iter(
                records.known(&earlier).into_iter().map(|key| (key, Presence::InDownload)),
            );
        }
        let mut sheet = info.sheet.as_ref().and_then(|kept: &KeptSheet| self.sheet(kept).ok());
        if info.sheet.is_none() {
            sheet = self.filled_copy(&earlier, &info);
            info.sheet = aside.keep_sheet(sheet.as_ref())?;
        }
        if let Some(sheet) = &mut sheet {
            aside.save_aid(FILLED, &checksum(&as_filled(sheet, &earlier, &info)))?;
        }
        aside.save_info(&info)
    }

    /// Format 1 kept no sheet, so the filled-in copy stands in for it.
    fn filled_copy(&self, earlier: &Earlier, info: &RunInfo) -> Option<Sheet> {
        let copy_name = earlier.sheet_copy.clone()?;
        let path = self.folder.join(crate::files::file_name(&copy_name));
        let assignment_names = vec![info.assignment.clone(), info.title.clone()];
        Sheet::open(&path, SheetSettings { copy_name, assignment_names, ..Default::default() }).ok()
    }
}

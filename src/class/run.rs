//! The start and the end of a run of `grade` or `merge`, between which the records change.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::download::Dated;
use super::identity::IdSource;
use super::overrides::Overrides;
use super::publish::{self, Contents, Published};
use super::sheet::Sheet;
use super::standing::Standing;
use super::store::{Details, Earlier, Origin, Outcomes, Presence, Record, Records, RunInfo, Store};
use super::student_files::{self, Drawn};
use super::{carry, html};
use crate::error::{Error, Result, bad_file};
use crate::result::Status;

/// A run that has begun. Until it finishes, the folder has no files that speak for the class.
pub struct Run<'a> {
    pub store: &'a Store,
    pub info: RunInfo,
    /// The whole records from before the run, by the names of their files.
    pub before: BTreeMap<String, Record>,
    overrides: Overrides,
    drawn: Mutex<Drawn>,
}

/// Refuses a folder whose records would be taken for this run's, and are not.
fn check_fit(store: &Store, old: &RunInfo, info: &RunInfo) -> Result<()> {
    let held = if old.assignment != info.assignment {
        format!("the results of {}, not of {}", old.assignment, info.assignment)
    } else if let Some(shard) = info.shard.filter(|&shard| old.shard != Some(shard)) {
        let held = old.shard.map_or("a whole class".to_owned(), |held| format!("shard {held}"));
        format!("{held}, not shard {shard}")
    } else {
        return Ok(());
    };
    let advice = format!("it holds {held}. Choose another folder with --out");
    Err(bad_file(&store.folder, advice))
}

/// Whether one who is not in the download has a score, had one, or is a student who waits for one.
/// The flag on a mere file goes with the file.
fn stays(
    key: &str,
    records: &Records,
    earlier: &Earlier,
    old: Option<&RunInfo>,
    overrides: &Overrides,
) -> bool {
    if let Some(record) = records.whole.get(key) {
        let is_unsettled = matches!(record.result.status, Status::NeedsReview | Status::Error);
        return record.result.score.is_some()
            || overrides.students.contains_key(&record.who.id)
            || is_unsettled && record.who.source != IdSource::FileName;
    }
    match earlier.students.get(key) {
        Some(before) if before.origin == Origin::Lost => true,
        Some(before) if before.origin == Origin::Stored => before.automatic_score.is_some(),
        _ => {
            records.damaged.contains(key)
                || old.is_some_and(|old| {
                    old.roll.get(key).is_some_and(|was| *was != Presence::InDownload)
                })
        }
    }
}

impl<'a> Run<'a> {
    /// `info.roll` has those whom the run brings. Those who keep an earlier score are added.
    pub fn begin(store: &'a Store, mut info: RunInfo) -> Result<Self> {
        let _turn = store.take_turn()?;
        let old = store.info()?;
        if let Some(old) = &old {
            check_fit(store, old, &info)?;
            info.tools.extend(old.tools.iter().cloned());
            info.sheet = old.sheet.clone();
        }
        let overrides = Overrides::of_folder(&store.folder, info.max_score)?;
        let mut records = store.records()?;
        let mut earlier = store.earlier(&records);
        let mut known = records.known(&earlier);
        known.extend(old.iter().flat_map(|old| old.roll.keys().cloned()));
        known.retain(|key| !info.roll.contains_key(key));
        let (kept, gone): (Vec<String>, Vec<String>) = known
            .into_iter()
            .partition(|key| stays(key, &records, &earlier, old.as_ref(), &overrides));
        info.roll.extend(kept.into_iter().map(|key| (key, Presence::Kept)));
        // They may yet come back on the grade sheet, with a score that was set by hand.
        for key in &gone {
            if let Some(before) = earlier.students.get_mut(key) {
                before.origin = Origin::Sheet;
            }
        }

        carry::note_faults(store, &records.whole, &info)?;
        store.save_earlier(&earlier)?;
        publish::withdraw(store, &earlier)?;
        html::write_unfinished(&store.folder, &info.title)?;
        for key in &gone {
            student_files::withdraw(store, key)?;
            store.remove_student(key)?;
            records.whole.remove(key);
        }
        for (key, _) in records.whole.iter().filter(|(_, record)| record.grading != info.grading) {
            student_files::withdraw(store, key)?;
        }
        info.finished = false;
        store.save_info(&info)?;
        Ok(Self { store, info, before: records.whole, overrides, drawn: Mutex::default() })
    }

    /// Stores one student, whose own files can be read at once.
    pub fn save(&self, record: Record, details: &Details, outcomes: &Outcomes) -> Result<()> {
        let replaced = self.store.record(&record.who.key());
        if let Some(replaced) = replaced.filter(|replaced| replaced.submission != record.submission)
        {
            self.store.put_aside(&replaced)?;
        }
        self.store.save(&record, details, outcomes)?;
        let standing = Standing::new(record, Origin::Stored, &self.info, &self.overrides);
        student_files::write_from(self.store, &standing, details, &self.overrides)?;
        let stamp = student_files::stamp(&standing, &self.overrides);
        if let Ok(mut drawn) = self.drawn.lock() {
            drawn.insert(standing.key(), stamp);
        }
        Ok(())
    }

    /// The record of an earlier score, which a fault of ours must not replace.
    pub fn earlier_score(&self, key: &str) -> Option<&Record> {
        self.before.get(key).filter(|record| record.result.score.is_some())
    }

    /// Whether the store has newer work of this student's than `submission`, which is `dated`.
    pub fn has_newer(&self, key: &str, submission: Option<&str>, dated: &Dated) -> bool {
        self.before.get(key).is_some_and(|stored| {
            stored.submission.is_some()
                && stored.submission.as_deref() != submission
                && dated.is_older_than(&stored.dated)
        })
    }

    /// Publishes the class, with every decision that was made meanwhile.
    pub fn finish(self, sheet: Option<Sheet>) -> Result<Published> {
        let Self { store, mut info, drawn, .. } = self;
        if store.info()?.is_none() {
            let folder = store.folder.display();
            let message =
                format!("{folder} was removed or emptied during the run. Run the command again");
            return Err(Error::fault("disk", message));
        }
        let turn = store.take_turn()?;
        info.sheet = store.keep_sheet(sheet.as_ref())?;
        info.finished = true;
        let records = store.records()?;
        let earlier = store.earlier(&records);
        let carried = carry::carry_costs(store, &records.whole, &info)?;
        let contents = Contents { info: info.clone(), records, earlier, sheet };
        let published =
            publish::class(store, &turn, contents, &drawn.into_inner().unwrap_or_default())?;
        store.save_info(&info)?;
        Ok(Published { carried, ..published })
    }
}

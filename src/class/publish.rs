//! Writes the reports of a results folder from its store. It needs no assignment, and runs no
//! program. Each file is of the latest run and the latest decisions, or is not there.

use std::thread;

use super::moves::ScoreMove;
use super::overrides::{self, Overrides};
use super::results::Results;
use super::sheet::{Mark, Sheet};
use super::standing::{Standing, Standings};
use super::store::{Earlier, Records, RunInfo, Store, Turn};
use super::student_files::{self, Drawn};
use super::{carry, common_faults, exports, html, set_up};
use crate::error::{Result, bad_file};
use crate::{files, report};

/// The name in the store of the [`Drawn`] that holds while nothing is being written.
const DRAWN: &str = "drawn";

/// The name in the store of a hash of the decisions that the reports were made with.
const DECIDED: &str = "decided";

/// All that the reports are made from, but the decisions.
pub struct Contents {
    pub info: RunInfo,
    pub records: Records,
    pub earlier: Earlier,
    pub sheet: Option<Sheet>,
}

impl Contents {
    /// What `store` holds now.
    pub fn of(store: &Store, _: &Turn) -> Result<Self> {
        let gone = || bad_file(&store.folder, "store/run.json is gone. Grade the class again");
        let info = store.info()?.ok_or_else(gone)?;
        let records = store.records()?;
        let earlier = store.earlier(&records);
        let sheet = info.sheet.as_ref().map(|kept| store.sheet(kept)).transpose()?;
        Ok(Self { info, records, earlier, sheet })
    }

    /// Where the class stands after these decisions.
    pub fn standings(&mut self, overrides: &Overrides) -> Standings {
        Standings::new(&self.records, &self.info, &self.earlier, overrides, self.sheet.as_mut())
    }
}

/// What became of the filled-in grade sheet.
pub enum SheetCopy {
    None,
    Filled {
        name: String,
        rows: usize,
    },
    /// An earlier run's, which would have been out of date.
    Removed {
        name: String,
    },
}

/// The worst that is unsettled in a class.
#[derive(Clone, Copy, PartialEq)]
pub enum Attention {
    None,
    /// A person must look at something.
    Person,
    /// The grader could not do its job for somebody.
    OurFault,
}

/// What was written, for the summary and the exit code.
pub struct Published {
    pub results: Results,
    pub moves: Vec<ScoreMove>,
    pub sheet: SheetCopy,
    /// The ids and the faults in the overrides that are nobody's.
    pub unknown_overrides: Vec<String>,
    /// A line about each cost that has followed its fault to a new key.
    pub carried: Vec<String>,
    pub attention: Attention,
}

/// The stamps of the students' files as the last publishing left them.
pub fn drawn(store: &Store) -> Drawn {
    store.aid(DRAWN).unwrap_or_default()
}

/// Changes whenever the students' files do, and while they are being written.
pub fn drawn_hash(store: &Store) -> String {
    store.checksum_of(DRAWN)
}

fn hash_of(decisions: &str) -> String {
    files::Fingerprint::default().add(decisions).short(16)
}

/// A hash of the folder's overrides file, as it is now.
pub fn decisions_hash(store: &Store) -> Result<String> {
    Ok(hash_of(&overrides::read_source(&store.folder)?))
}

/// Whether the reports are whole, and of the overrides file as it is now.
pub fn is_current(store: &Store) -> Result<bool> {
    Ok(!drawn_hash(store).is_empty() && store.aid(DECIDED) == Some(decisions_hash(store)?))
}

/// Removes the files that speak for the whole class, the one to upload first.
pub fn withdraw(store: &Store, earlier: &Earlier) -> Result<()> {
    if let Some(name) = &earlier.sheet_copy {
        store.withdraw_filled(name)?;
    }
    let drawn = format!("store/{DRAWN}");
    for name in ["feedback.zip", "grades.csv", "results.json", "similarity/dolos/info.csv", &drawn]
    {
        store.remove(name)?;
    }
    Ok(())
}

/// Writes the files of those whose stamps have changed, on every core.
fn write_students(
    store: &Store,
    class: &[Standing],
    overrides: &Overrides,
    drawn: &Drawn,
) -> Result<Drawn> {
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let write_share = |first: usize| -> Result<Drawn> {
        let mut stamps = Drawn::new();
        for student in class.iter().skip(first).step_by(threads) {
            let key = student.key();
            let stamp = student_files::stamp(student, overrides);
            if drawn.get(&key) != Some(&stamp) {
                student_files::write(store, student, overrides)?;
            }
            stamps.insert(key, stamp);
        }
        Ok(stamps)
    };
    thread::scope(|scope| {
        let shares: Vec<_> =
            (0..threads).map(|first| scope.spawn(move || write_share(first))).collect();
        let mut stamps = Drawn::new();
        for share in shares {
            stamps.extend(share.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(stamps)
    })
}

/// A grade sheet with its marks in it. It is written last, since it is what staff upload.
pub struct Filled {
    name: String,
    bytes: Vec<u8>,
    rows: usize,
}

impl Filled {
    /// Fills in `sheet`, and tells `store` what to expect of the file.
    pub fn expect(store: &Store, sheet: &Sheet, marks: &[Mark]) -> Result<Self> {
        let bytes = sheet.filled(marks);
        store.withdraw_filled(&sheet.settings.copy_name)?;
        store.expect_filled(&bytes)?;
        Ok(Self { name: sheet.settings.copy_name.clone(), bytes, rows: marks.len() })
    }

    /// Puts the sheet in the results folder.
    pub fn write(self, store: &Store) -> Result<SheetCopy> {
        files::replace(&store.folder.join(files::file_name(&self.name)), self.bytes)?;
        Ok(SheetCopy::Filled { name: self.name, rows: self.rows })
    }
}

/// Writes every report. The files of students that are as `drawn` says are left alone.
pub fn class(store: &Store, _: &Turn, mut contents: Contents, drawn: &Drawn) -> Result<Published> {
    let decisions = overrides::read_source(&store.folder)?;
    let overrides =
        Overrides::parse(&decisions, &store.folder.join(overrides::FILE), contents.info.max_score)?;
    let mut class = contents.standings(&overrides);
    let Contents { info, earlier, .. } = &contents;
    withdraw(store, earlier)?;
    let marks = contents.sheet.as_ref().map(|sheet| (sheet, class.marks(sheet)));
    let filled = marks.map(|(sheet, marks)| Filled::expect(store, sheet, &marks)).transpose()?;
    let faults = common_faults::of(&class.students);
    let mut alarms = store.edit_warnings();
    alarms.extend(set_up::shared_failure(&class.students, &faults, &overrides));
    alarms.extend(carry::warnings(store, &overrides)?);
    class.notices.extend(alarms.iter().cloned());
    let unknown_overrides = match info.shard {
        Some(_) => Vec::new(),
        None => class.unknown_in(&overrides),
    };
    alarms.extend(
        unknown_overrides.iter().map(|name| format!("a decision about {name} matches nobody")),
    );
    let now = Earlier {
        sheet_copy: contents.sheet.as_ref().map(|sheet| sheet.settings.copy_name.clone()),
        students: class
            .students
            .iter()
            .map(|student| {
                (student.key(), student.snapshot().after(earlier.students.get(&student.key())))
            })
            .collect(),
        concerns: alarms,
        ..Earlier::default()
    };
    for key in earlier.students.keys().filter(|key| !now.students.contains_key(*key)) {
        student_files::withdraw(store, key)?;
    }
    // Before the files that it names, so that a later run can remove them whatever stops this one.
    store.save_earlier(&now)?;
    let stamps = write_students(store, &class.students, &overrides, drawn)?;

    let results = exports::results(info, &class, &faults);
    html::write_overview(&store.folder, &results, &class.students, &faults, &overrides)?;
    exports::write_dolos_list(store, &class.students)?;
    exports::write_feedback_zip(store, &class.students)?;
    exports::write_grades(store, &results.students)?;
    files::replace(&store.folder.join("results.json"), report::json(&results)?)?;
    let sheet = match (filled, earlier.sheet_copy.clone()) {
        (Some(filled), _) => filled.write(store)?,
        (None, removed) => removed.map_or(SheetCopy::None, |name| SheetCopy::Removed { name }),
    };
    store.save_aid(DECIDED, &hash_of(&decisions))?;
    store.save_aid(DRAWN, &stamps)?;

    let mut moves = Vec::new();
    if !earlier.students.is_empty() {
        for key in class.students.iter().map(Standing::key) {
            moves.extend(ScoreMove::between(
                earlier.students.get(&key),
                &now.students[&key],
                info.pass_mark,
            ));
        }
    }
    let attention = if class.students.iter().any(Standing::is_our_fault) {
        Attention::OurFault
    } else if class.students.iter().any(|one| one.needs_a_look() || one.awaits_marking())
        || !now.concerns.is_empty()
    {
        Attention::Person
    } else {
        Attention::None
    };
    Ok(Published { results, moves, sheet, unknown_overrides, carried: Vec::new(), attention })
}

//! Grades the students of a download, running only what has changed since the last time.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::download::HandIn;
use super::run::Run;
use super::store::{self, Basis, Details, Outcomes, Presence, Record, RunInfo, Shard, Store};
use super::student_files;
use crate::error::{Error, Result};
use crate::files::{Fingerprint, HashFiles, ReadBlob, Tree};
use crate::language::missing_from_machine;
use crate::pipeline::{Grader, Grading, Order, Submission};
use crate::result::Status;
use crate::result::outcome::{Cause, Outcome, Verdict};
use crate::submission::Found;

/// Raised whenever the same program may get another outcome or score than before, so that
/// nothing is reused across the change, even under one version number.
const JUDGING_REVISION: u32 = 3;
/// Of a submission's sources, this much is kept for its page and for the export.
const KEPT_SOURCE: u64 = 1 << 20;

/// Who is run again although nothing has changed.
#[derive(Clone, Copy)]
pub enum Regrade<'a> {
    Nobody,
    Everyone,
    Only(&'a [String]),
}

impl Regrade<'_> {
    fn includes(self, id: &str) -> bool {
        match self {
            Self::Nobody => false,
            Self::Everyone => true,
            Self::Only(ids) => ids.iter().any(|named| named == id),
        }
    }
}

/// What to grade a class with.
pub struct Class<'a> {
    pub grader: &'a Grader,
    pub command: &'a [String],
    pub shard: Option<Shard>,
    pub regrade: Regrade<'a>,
}

/// What a run did, beside what it stored.
#[derive(Default)]
pub struct Activity {
    pub graded: AtomicUsize,
    pub cases_run: AtomicUsize,
    /// The assignment's own referee or checker failed.
    pub author_mistake: AtomicBool,
}

/// The keys that one case's outcome is stored under. How a wrong line is read depends on the other
/// cases' messages too, which a clean pass does not.
struct OutcomeKeys {
    pass: String,
    other: String,
}

/// One pass over a download.
struct Pass<'a> {
    class: &'a Class<'a>,
    run: &'a Run<'a>,
    keys: Vec<OutcomeKeys>,
    activity: Activity,
}

fn hash_of(files: &Result<Tree>) -> Result<Option<String>> {
    match files {
        Ok(files) => Ok(Some(Fingerprint::default().add_tree(files)?.hex())),
        Err(_) => Ok(None),
    }
}

/// Whether a case failed on a module, a header or a library that was not found.
fn lacks_something(outcome: &Outcome) -> bool {
    let Some(failure) = &outcome.failure else { return false };
    let complaint = match &failure.cause {
        Cause::BuildFailed(text) | Cause::Crashed(text) => text,
        _ => "",
    };
    missing_from_machine(complaint).or(missing_from_machine(&failure.stderr)).is_some()
}

/// Tells whether two shards were of the same download.
fn hash_of_download(hand_ins: &[HandIn]) -> Result<String> {
    let mut hash = Fingerprint::default();
    for hand_in in hand_ins {
        crate::interrupt::check()?;
        hash = hash.add(&hand_in.who.id).add(hash_of(&hand_in.unpack())?.unwrap_or_default());
    }
    Ok(hash.short(16))
}

impl Class<'_> {
    fn basis(&self, cases: &BTreeMap<String, String>) -> Result<Basis> {
        let Grader { assignment, lang, builder, .. } = self.grader;
        let options = format!("{:?} {lang:?} {}", self.command, builder.runner.settings.portable);
        let hash = |text: String| Fingerprint::default().add(text).short(16);
        Ok(Basis {
            grader: format!("{} {JUDGING_REVISION}", env!("CARGO_PKG_VERSION")),
            cases: hash(format!("{cases:?} {}", self.grader.messages.fingerprint())),
            scoring: hash(assignment.settings_fingerprint()?),
            options: hash(options),
        })
    }

    fn info(&self, download: &[HandIn]) -> Result<RunInfo> {
        let assignment = &*self.grader.assignment;
        let names = assignment.cases.iter().map(|case| case.name.clone());
        let cases = names.zip(assignment.case_fingerprints()?).collect();
        let basis = self.basis(&cases)?;
        Ok(RunInfo {
            format: store::FORMAT,
            assignment: assignment.name.clone(),
            title: assignment.title(self.grader.lang).to_owned(),
            max_score: assignment.max_score(),
            pass_mark: assignment.pass_mark(),
            grader_version: env!("CARGO_PKG_VERSION").to_owned(),
            tools: Default::default(),
            grading: Fingerprint::default().add(format!("{basis:?}")).short(16),
            basis,
            cases,
            class: if self.shard.is_some() { hash_of_download(download)? } else { String::new() },
            shard: self.shard,
            roll: self
                .share(download)
                .iter()
                .map(|hand_in| (hand_in.who.key(), Presence::InDownload))
                .collect(),
            sheet: None,
            finished: false,
        })
    }

    fn outcome_keys(&self, info: &RunInfo) -> Vec<OutcomeKeys> {
        let Grader { assignment, messages, .. } = self.grader;
        let Basis { grader, options, .. } = &info.basis;
        let messages = messages.fingerprint();
        let mut keys = Vec::new();
        for case in &assignment.cases {
            let hash = Fingerprint::default().add(&info.cases[&case.name]).add(grader).add(options);
            let pass = format!("{} {}", case.name, hash.short(16));
            keys.push(OutcomeKeys { other: format!("{pass} {messages}"), pass });
        }
        keys
    }

    fn share<'h>(&self, download: &'h [HandIn]) -> Vec<&'h HandIn> {
        let is_own =
            |hand_in: &&HandIn| self.shard.is_none_or(|shard| shard.holds(&hand_in.who.id));
        download.iter().filter(is_own).collect()
    }

    /// Readies a results folder for this download.
    pub fn begin<'s>(&self, store: &'s Store, download: &[HandIn]) -> Result<Run<'s>> {
        Run::begin(store, self.info(download)?)
    }

    /// `progress` is told how many students are done, of how many. The run is left to finish.
    pub fn grade(
        &self,
        run: &mut Run,
        download: &[HandIn],
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Activity> {
        let own = self.share(download);
        let keys = self.outcome_keys(&run.info);
        let pass = Pass { class: self, run, keys, activity: Activity::default() };
        let done = AtomicUsize::new(0);
        progress(0, own.len());
        self.grader.for_each(own.len(), |index| {
            pass.grade(own[index])?;
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, own.len());
            Ok(())
        })?;
        let activity = pass.activity;
        run.info.tools.extend(self.grader.builder.toolchain.versions());
        Ok(activity)
    }
}

impl Pass<'_> {
    /// Whether a fresh run would give the same record.
    fn is_current(&self, record: &Record, hand_in: &HandIn) -> bool {
        record.grading == self.run.info.grading
            && record.who == hand_in.who
            && record.result.status == Status::Graded
            && record.setback.is_none()
            && !record.try_again
    }

    /// Grades and stores one student, unless the record holds as it is.
    fn grade(&self, hand_in: &HandIn) -> Result<()> {
        crate::interrupt::check()?;
        let Class { grader, command, regrade, .. } = self.class;
        let key = hand_in.who.key();
        let files = hand_in.unpack();
        let submission = hash_of(&files)?;
        let before = self.run.before.get(&key);
        let same_files = before.filter(|record| {
            record.submission == submission
                && record.result.program.is_some()
                && record.result.isolation == grader.builder.runner.isolation
                && !regrade.includes(&hand_in.who.id)
        });
        if same_files.is_some_and(|record| self.is_current(record, hand_in)) {
            return Ok(());
        }
        if before.is_some() {
            student_files::withdraw(self.run.store, &key)?;
        }
        let found = match files.and_then(|files| grader.find(&files, command)) {
            Ok(found) => found,
            Err(error) => {
                let result = grader.blank(None).failed(&error);
                let grading = Grading { result, outcomes: Vec::new(), error: Some(error) };
                return self.finish(hand_in, submission, Vec::new(), grading);
            }
        };
        let sources = self.sources(&found)?;
        let files = Submission::Files { found, command: command.to_vec() };
        let known = self.known_outcomes(&files, same_files);
        let grading = grader.grade(&files, Order { known, locates: true, ..Order::default() });
        self.finish(hand_in, submission, sources, grading)
    }

    /// For each case, the outcome that an earlier run of the same program gave.
    fn known_outcomes(
        &self,
        files: &Submission,
        same_files: Option<&Record>,
    ) -> Vec<Option<Outcome>> {
        let program = self.class.grader.blank(Some(files)).program;
        let stored = match same_files {
            Some(record) if record.result.program == program => {
                self.run.store.outcomes(&record.who.key())
            }
            _ => Outcomes::new(),
        };
        let known: Vec<Option<Outcome>> = self
            .keys
            .iter()
            .map(|keys| stored.get(&keys.pass).or(stored.get(&keys.other)).cloned())
            .collect();
        let unknown = known.iter().filter(|outcome| outcome.is_none()).count();
        self.activity.cases_run.fetch_add(unknown, Ordering::Relaxed);
        known
    }

    /// Stores what grading gave. A fault of ours or of the author's never replaces a score.
    fn finish(
        &self,
        hand_in: &HandIn,
        submission: Option<String>,
        sources: Vec<(String, String)>,
        grading: Grading,
    ) -> Result<()> {
        let Grading { result, outcomes, error } = grading;
        if let Some(Error::Author(_)) = error {
            self.activity.author_mistake.store(true, Ordering::Relaxed);
        }
        match (error, self.run.earlier_score(&hand_in.who.key())) {
            (Some(error @ (Error::Interrupted | Error::Usage(_))), _) => return Err(error),
            (Some(error @ (Error::Fault { .. } | Error::Author(_))), Some(earlier)) => {
                return self.run.store.save_setback(earlier, &error.to_string());
            }
            (Some(_), _) => {}
            (None, _) => drop(self.activity.graded.fetch_add(1, Ordering::Relaxed)),
        }
        let try_again = outcomes.iter().flatten().any(lacks_something);
        let mut reusable = Outcomes::new();
        for (outcome, keys) in outcomes.into_iter().flatten().zip(&self.keys) {
            let key = match outcome.verdict() {
                Verdict::Passed => &keys.pass,
                Verdict::NotRun | Verdict::BuildFailed => continue,
                _ if try_again => continue,
                _ => &keys.other,
            };
            reusable.insert(key.clone(), outcome);
        }
        let details = Details { result, sources };
        let record = Record {
            submission,
            grading: self.run.info.grading.clone(),
            basis: self.run.info.basis.clone(),
            try_again,
            ..Record::new(hand_in.who.clone(), &details)
        };
        self.run.save(record, &details, &reusable)
    }

    /// The main file first, and then as many of the others as fit.
    fn sources(&self, found: &Found) -> Result<Vec<(String, String)>> {
        let languages = &self.class.grader.assignment.languages;
        let main = found.files.get_key_value(&found.main);
        let others = found.files.iter().filter(|(name, _)| **name != found.main);
        let mut room = KEPT_SOURCE;
        let mut sources = Vec::new();
        for (name, blob) in main.into_iter().chain(others) {
            if languages.of_file(name).is_some() && blob.size() <= room {
                room -= blob.size();
                sources.push((name.clone(), blob.text()?));
            }
        }
        Ok(sources)
    }
}

//! Grades the students of a download, running only what has changed since the last time.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use serde_json::json;

use super::download::HandIn;
use super::run::Run;
use super::store::{
    self, Basis, Details, Outcomes, Presence, Record, RunInfo, Shard, Store, tag_of,
};
use super::{set_up, student_files};
use crate::assignment::Case;
use crate::course::Share;
use crate::error::{Error, Result};
use crate::files::{Fingerprint, HashFiles, Tree};
use crate::judge::Recorded;
use crate::pipeline::{Grader, Grading, Order, Submission};
use crate::points::Points;
use crate::result::outcome::Cause;
use crate::result::{Graded, Status};
use crate::submission::{self, Found};

/// Raised whenever the same program may get another outcome or score than before, so that
/// nothing is reused across the change, even under one version number.
const JUDGING_REVISION: u32 = 4;

/// No more programs than this are tried for one that a student may have misnamed.
const MOST_TRIED: usize = 8;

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
    /// A submission replaces the stored one even if it is older.
    pub allow_older: bool,
    /// The assignment's place in a round, if each hand-in is for a whole round.
    pub share: Option<Share<'a>>,
}

/// What a run did, beside what it stored.
#[derive(Default)]
pub struct RunSummary {
    pub graded: AtomicUsize,
    pub cases_run: AtomicUsize,
    /// The assignment's own referee or checker failed.
    pub author_mistake: AtomicBool,
}

impl RunSummary {
    /// Counts what `more` did too.
    pub fn add(&mut self, more: Self) {
        *self.graded.get_mut() += more.graded.into_inner();
        *self.cases_run.get_mut() += more.cases_run.into_inner();
        *self.author_mistake.get_mut() |= more.author_mistake.into_inner();
    }
}

/// One pass over a download.
struct Pass<'a> {
    class: &'a Class<'a>,
    run: &'a Run<'a>,
    /// For each case, the key that its run is stored under.
    keys: Vec<String>,
    activity: RunSummary,
    /// The keys of those whose stored submission is newer than the download's.
    newer: Mutex<Vec<String>>,
}

/// A hash of a submission's files, if they could be read.
fn hash_of(files: &Result<Tree>) -> Result<Option<String>> {
    match files {
        Ok(files) => Ok(Some(Fingerprint::default().add_tree(files)?.hex())),
        Err(_) => Ok(None),
    }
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
        let options = json!([self.command, lang, builder.runner.settings.portable]).to_string();
        let hash = |text: String| Fingerprint::default().add(text).short(16);
        Ok(Basis {
            grader: format!("{} {JUDGING_REVISION}", env!("CARGO_PKG_VERSION")),
            cases: hash(json!(cases).to_string()),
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
            grading: Fingerprint::default().add(json!(basis).to_string()).short(16),
            basis,
            cases,
            class: if self.shard.is_some() { hash_of_download(download)? } else { String::new() },
            shard: self.shard,
            downloaded: download.first().and_then(|hand_in| hand_in.dated.downloaded),
            roll: self
                .own(download)
                .iter()
                .map(|hand_in| (hand_in.who.key(), Presence::InDownload))
                .collect(),
            sheet: None,
            finished: false,
        })
    }

    fn run_keys(&self, info: &RunInfo) -> Vec<String> {
        let Basis { grader, options, .. } = &info.basis;
        let key = |case: &Case| {
            let hash = Fingerprint::default().add(&info.cases[&case.name]).add(grader).add(options);
            format!("{} {}", case.name, hash.short(16))
        };
        self.grader.assignment.cases.iter().map(key).collect()
    }

    fn own<'h>(&self, download: &'h [HandIn]) -> Vec<&'h HandIn> {
        let is_own =
            |hand_in: &&HandIn| self.shard.is_none_or(|shard| shard.holds(&hand_in.who.id));
        download.iter().filter(is_own).collect()
    }

    /// The files of `hand_in` that are this assignment's.
    fn files(&self, hand_in: &HandIn) -> Result<Tree> {
        let all = hand_in.unpack()?;
        self.share.map_or(Ok(all.clone()), |share| share.files(&all))
    }

    /// Whether none of the programs among `files` earns a point, so that none can be this one.
    fn are_of_other_exercises(&self, files: &Tree) -> Result<bool> {
        let programs = submission::every_program(files, &self.grader.assignment.languages);
        let programs: Vec<Found> = programs.take(MOST_TRIED + 1).collect::<Result<_>>()?;
        if !(1..=MOST_TRIED).contains(&programs.len()) {
            return Ok(false);
        }
        for found in programs {
            let program = Submission::Files { found, command: self.command.to_vec() };
            let grading = self.grader.grade(&program, Order::default());
            crate::interrupt::check()?;
            let lacks_something =
                grading.recorded.iter().flatten().any(|one| set_up::lacking(one).is_some());
            if grading.result.score != Some(Points::ZERO) || lacks_something {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The program among `files`. A student who skipped the exercise needs nobody's look.
    fn find(&self, files: &Tree) -> Result<Found> {
        let (found, wanted) = match self.share {
            Some(share) => {
                let accept =
                    submission::Accept::with_command(&self.grader.assignment, self.command);
                (share.find(files, accept), Some(&share.exercise.file))
            }
            None => (self.grader.find(files, self.command), self.grader.assignment.file.as_ref()),
        };
        let absent =
            wanted.filter(|wanted| !files.keys().any(|path| submission::is_wanted(path, wanted)));
        match (&found, absent) {
            (Err(Error::Review { .. }), Some(wanted)) if self.are_of_other_exercises(files)? => {
                Err(submission::not_handed_in(wanted))
            }
            _ => found,
        }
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
    ) -> Result<RunSummary> {
        let own = self.own(download);
        let keys = self.run_keys(&run.info);
        let pass = Pass {
            class: self,
            run,
            keys,
            activity: RunSummary::default(),
            newer: Mutex::default(),
        };
        let done = AtomicUsize::new(0);
        progress(0, own.len());
        self.grader.builder.expect_submissions(own.len());
        self.grader.for_each(own.len(), |index| {
            pass.grade(own[index])?;
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, own.len());
            Ok(())
        })?;
        let Pass { activity, newer, .. } = pass;
        let newer = newer.into_inner().unwrap_or_default();
        run.info.roll.extend(newer.into_iter().map(|key| (key, Presence::Newer)));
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
        let Class { grader, command, regrade, allow_older, .. } = self.class;
        let key = hand_in.who.key();
        let files = self.class.files(hand_in);
        let submission = match self.class.share {
            Some(_) => files.as_ref().ok().map(Share::hash).transpose()?,
            None => hash_of(&files)?,
        };
        if !allow_older && self.run.has_newer(&key, submission.as_deref(), &hand_in.dated) {
            self.newer.lock().expect("no thread panics with it").push(key);
            return Ok(());
        }
        let before = self.run.store.bring_forward(&key, &tag_of(submission.as_deref()))?;
        let same_files = before.as_ref().filter(|record| {
            record.submission == submission
                && record.result.program.is_some()
                && record.result.isolation == grader.builder.runner.isolation
                && !regrade.includes(&hand_in.who.id)
        });
        if let Some(record) = same_files.filter(|record| self.is_current(record, hand_in)) {
            // Work that is handed in anew is newer than what came between.
            let has_come_back =
                self.run.before.get(&key).is_none_or(|was| was.submission != submission);
            if has_come_back && self.class.share.is_none() {
                self.run.store.amend(&Record { dated: hand_in.dated, ..record.clone() })?;
            }
            return Ok(());
        }
        if before.is_some() {
            student_files::withdraw(self.run.store, &key)?;
        }
        let found = match files.and_then(|files| self.class.find(&files)) {
            Ok(found) => found,
            Err(error) => {
                let result = grader.blank(None).failed(&error);
                let grading =
                    Grading { result, recorded: Vec::new(), evidence: None, error: Some(error) };
                return self.finish(hand_in, submission, Vec::new(), grading);
            }
        };
        let sources = self.class.grader.sources(&found)?;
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
    ) -> Vec<Option<Recorded>> {
        let program = self.class.grader.blank(Some(files)).program;
        let stored = match same_files {
            Some(record) if record.result.program == program => {
                self.run.store.outcomes(&record.who.key())
            }
            _ => Outcomes::new(),
        };
        let known: Vec<Option<Recorded>> =
            self.keys.iter().map(|key| stored.get(key).cloned()).collect();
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
        let Grading { mut result, recorded, mut evidence, mut error } = grading;
        let earlier = self
            .run
            .store
            .record(&hand_in.who.key())
            .filter(|record| record.result.score.is_some());
        if let Some(lack) = set_up::missing_library(&recorded) {
            if let Some(earlier) =
                earlier.as_ref().filter(|earlier| earlier.submission == submission)
            {
                return self.run.store.save_setback(earlier, &lack.to_string());
            }
            let blank = self.class.grader.blank(None);
            result = Graded { program: result.program, ..blank }.failed(&lack);
            (evidence, error) = (None, Some(lack));
        }
        if let Some(Error::Author(_)) = error {
            self.activity.author_mistake.store(true, Ordering::Relaxed);
        }
        match (error, &earlier) {
            (Some(error @ (Error::Interrupted | Error::Usage(_))), _) => return Err(error),
            (Some(error @ (Error::Fault { .. } | Error::Author(_))), Some(earlier)) => {
                return self.run.store.save_setback(earlier, &error.to_string());
            }
            (Some(_), _) => {}
            (None, _) => drop(self.activity.graded.fetch_add(1, Ordering::Relaxed)),
        }
        let try_again = recorded.iter().flatten().any(|one| set_up::lacking(one).is_some());
        let mut reusable = Outcomes::new();
        for (run, key) in recorded.into_iter().flatten().zip(&self.keys) {
            let is_no_run = matches!(run.cause(), Some(Cause::NotRun | Cause::BuildFailed(_)));
            if run.is_flawless() || !is_no_run && !try_again {
                reusable.insert(key.clone(), run);
            }
        }
        let details = Details { result, sources };
        let record = Record {
            submission,
            dated: hand_in.dated,
            grading: self.run.info.grading.clone(),
            basis: self.run.info.basis.clone(),
            try_again,
            evidence,
            ..Record::new(hand_in.who.clone(), &details)
        };
        self.run.save(record, &details, &reusable)
    }
}

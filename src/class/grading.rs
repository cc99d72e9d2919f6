//! Grades the students of a download, running only what has changed since the last time.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::download::HandIn;
use super::overrides::Overrides;
use super::publish;
use super::store::{self, Details, Record, RunInfo, Store};
use crate::error::{Error, Result};
use crate::files::{Blob, Fingerprint};
use crate::pipeline::{Grader, Work};
use crate::result::outcome::{Outcome, Verdict};
use crate::result::{Graded, Status};
use crate::submission::{Found, archive};

/// Of a submission's sources, this much is kept for its page and for the export.
const KEPT_SOURCE: u64 = 1 << 20;

pub struct Class<'a> {
    pub grader: &'a Grader<'a>,
    pub store: &'a Store,
    pub command: &'a [String],
    pub shard: Option<(u64, u64)>,
}

/// What a run did, beside what it stored.
#[derive(Default)]
pub struct Activity {
    pub graded: usize,
    pub cases_run: usize,
    /// For students who keep an earlier score: why they have no new one.
    pub setbacks: BTreeMap<String, Error>,
    /// The assignment's own referee or checker failed.
    pub author_mistake: bool,
}

/// A student between the build and the last case.
struct Pending<'a> {
    hand_in: &'a HandIn,
    submission: Option<String>,
    found: Option<Found>,
}

fn in_shard(id: &str, (number, shards): (u64, u64)) -> bool {
    u64::from_str_radix(&Fingerprint::default().add(id).short(15), 16)
        .is_ok_and(|hash| hash % shards + 1 == number)
}

impl Class<'_> {
    fn info(&self, hand_ins: &[HandIn]) -> Result<RunInfo> {
        let Grader { assignment, lang, builder, messages, .. } = self.grader;
        let version = env!("CARGO_PKG_VERSION");
        let options =
            format!("{version} {:?} {lang:?} {}", self.command, builder.runner.settings.portable);
        let hashes = assignment
            .case_fingerprints()?
            .into_iter()
            .map(|case| Fingerprint::default().add(case).add(&options).short(16));
        let cases: BTreeMap<String, String> =
            assignment.cases.iter().map(|case| case.name.clone()).zip(hashes).collect();
        let manifest = assignment.settings_fingerprint()?;
        Ok(RunInfo {
            format: store::FORMAT,
            assignment: assignment.name.clone(),
            title: assignment.title(*lang).to_owned(),
            max_score: assignment.max_score(),
            pass_mark: assignment.pass_mark(),
            grader_version: version.to_owned(),
            tools: self.store.info()?.map(|earlier| earlier.tools).unwrap_or_default(),
            grading: Fingerprint::default()
                .add(format!("{cases:?}"))
                .add(manifest)
                .add(messages.fingerprint())
                .short(16),
            cases,
            class: hand_ins
                .iter()
                .fold(Fingerprint::default(), |print, hand_in| print.add(&hand_in.who.id))
                .short(16),
            shard: self.shard,
            finished: false,
        })
    }

    /// `progress` is told how many students are done, of how many.
    pub fn grade(
        &self,
        hand_ins: &[HandIn],
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<(RunInfo, Activity)> {
        let mut info = self.info(hand_ins)?;
        self.store.begin(&info)?;
        let overrides = Overrides::of_folder(&self.store.folder, info.max_score)?;
        let hand_ins: Vec<&HandIn> = hand_ins
            .iter()
            .filter(|hand_in| self.shard.is_none_or(|shard| in_shard(&hand_in.who.id, shard)))
            .collect();
        let mut earlier = self.store.records()?;
        let present: std::collections::HashSet<&String> =
            hand_ins.iter().map(|hand_in| &hand_in.who.id).collect();
        // A score stays when a later download holds only the late submissions. A flag does not.
        for (id, _) in earlier
            .extract_if(.., |id, record| !present.contains(id) && record.student.score.is_none())
        {
            self.store.forget(&id)?;
        }
        let (activity, done) = (Mutex::new(Activity::default()), AtomicUsize::new(0));
        let tally = |change: &dyn Fn(&mut Activity)| {
            activity.lock().iter_mut().for_each(|activity| change(activity))
        };
        let advance = || progress(done.fetch_add(1, Ordering::Relaxed) + 1, hand_ins.len());
        let keys = self.outcome_keys(&info);

        let prepare = |index: usize| {
            let hand_in = hand_ins[index];
            let tree = hand_in.doubt.as_ref().map_or_else(
                || archive::unpack(&hand_in.entries),
                |doubt| Err(Error::review("id-clash", doubt)),
            );
            let submission = tree
                .as_ref()
                .ok()
                .map(|tree| Fingerprint::default().add_tree(tree).map(Fingerprint::hex))
                .transpose()?;
            let old = earlier.get(&hand_in.who.id).filter(|old| {
                old.student.submission == submission && old.student.program.is_some()
            });
            if old.is_some_and(|old| {
                old.grading == info.grading
                    && old.who == hand_in.who
                    && old.student.status != Status::Error
            }) {
                advance();
                return Ok(None);
            }
            let found = tree.and_then(|tree| self.grader.find(&tree, self.command));
            let work = found.as_ref().map_err(Error::clone).and_then(|found| {
                let blank = self.grader.blank(Some(found));
                let details = old.and_then(|_| self.store.details(&hand_in.who.id)).filter(|old| {
                    (&old.result.program, old.result.isolation) == (&blank.program, blank.isolation)
                });
                let stored = details.map(|details| details.outcomes).unwrap_or_default();
                let known: Vec<Option<Outcome>> = keys
                    .iter()
                    .map(|keys| keys.iter().find_map(|key| stored.get(key)).cloned())
                    .collect();
                tally(&|activity| {
                    activity.cases_run += known.iter().filter(|known| known.is_none()).count()
                });
                self.grader.work(found, self.command, known)
            });
            Ok(Some((Pending { hand_in, submission, found: found.ok() }, work as Result<Work>)))
        };
        let finish = |pending: Pending, outcomes: Result<Vec<Outcome>>| {
            let id = &pending.hand_in.who.id;
            tally(&|activity| activity.author_mistake |= matches!(outcomes, Err(Error::Author(_))));
            match &outcomes {
                Err(error @ (Error::Interrupted | Error::Usage(_))) => return Err(error.clone()),
                Err(error @ (Error::Fault { .. } | Error::Author(_)))
                    if earlier.get(id).is_some_and(|old| old.student.score.is_some()) =>
                {
                    tally(&|activity| drop(activity.setbacks.insert(id.clone(), error.clone())));
                }
                _ => {
                    tally(&|activity| activity.graded += usize::from(outcomes.is_ok()));
                    self.save(pending, outcomes, &keys, &info, &overrides)?;
                }
            }
            advance();
            Ok(())
        };
        progress(0, hand_ins.len());
        self.grader.run_all(hand_ins.len(), &prepare, &finish)?;
        info.finished = true;
        info.tools.extend(self.grader.builder.toolchain.versions());
        self.store.begin(&info)?;
        Ok((info, activity.into_inner().unwrap_or_default()))
    }

    /// For each case, the key of a pass, and that of anything else. What counts as a slip depends
    /// on the other cases' messages too, which a clean pass does not.
    fn outcome_keys(&self, info: &RunInfo) -> Vec<[String; 2]> {
        let assignment = self.grader.assignment;
        let messages =
            assignment.wording.map(|_| self.grader.messages.fingerprint()).unwrap_or_default();
        assignment
            .cases
            .iter()
            .map(|case| {
                [
                    format!("{} {}", case.name, info.cases[&case.name]),
                    format!("{} {} {messages}", case.name, info.cases[&case.name]),
                ]
            })
            .collect()
    }

    fn save(
        &self,
        pending: Pending,
        outcomes: Result<Vec<Outcome>>,
        keys: &[[String; 2]],
        info: &RunInfo,
        overrides: &Overrides,
    ) -> Result<()> {
        let Pending { hand_in, submission, found } = pending;
        let blank = self.grader.blank(found.as_ref());
        let (result, outcomes): (Graded, _) = match outcomes {
            Ok(outcomes) => (self.grader.score(&outcomes, blank), outcomes),
            Err(error) => (blank.failed(&error), Vec::new()),
        };
        let reusable = outcomes.into_iter().zip(keys).filter(|(outcome, _)| {
            ![Verdict::NotRun, Verdict::BuildFailed].contains(&outcome.verdict())
        });
        let outcomes = reusable
            .map(|(outcome, keys)| {
                (keys[usize::from(outcome.verdict() != Verdict::Passed)].clone(), outcome)
            })
            .collect();
        let sources = found.map(|found| self.sources(&found)).transpose()?.unwrap_or_default();
        let record = Record::new(hand_in.who.clone(), submission, info.grading.clone(), &result);
        publish::student(self.store, record, &Details { result, outcomes, sources }, overrides)
            .map(drop)
    }

    fn sources(&self, found: &Found) -> Result<Vec<(String, String)>> {
        let languages = &self.grader.assignment.languages;
        let others = found.files.iter().filter(|(name, _)| **name != found.main);
        let mut room = KEPT_SOURCE;
        let fits = |(name, blob): &(&String, &Blob)| {
            languages.of_file(name).is_some()
                && room.checked_sub(blob.size()).map(|left| room = left).is_some()
        };
        found
            .files
            .get_key_value(&found.main)
            .into_iter()
            .chain(others)
            .filter(fits)
            .map(|(name, blob)| Ok((name.clone(), blob.text()?)))
            .collect()
    }
}

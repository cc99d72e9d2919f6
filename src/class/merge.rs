//! Joins the results folders of a class that was graded in shards.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::download::Dated;
use super::overrides::Overrides;
use super::run::Run;
use super::store::{Presence, Record, RunInfo, Shard, Store};
use crate::error::{Error, Result, bad_file};
use crate::result::Status;

/// One shard's folder, checked to be finished and whole.
struct Part {
    store: Store,
    info: RunInfo,
    shard: Shard,
    records: BTreeMap<String, Record>,
}

impl Part {
    fn open(folder: &Path) -> Result<Self> {
        let refuse = |cause: &str| bad_file(folder, cause);
        let not_results = || {
            refuse("it is not a results folder. Name the --out folders of `grader grade --shard`")
        };
        Store::existing(folder)?.ok_or_else(not_results)?;
        let store = Store::open_for_run(folder)?;
        let mut info = store.info()?.ok_or_else(not_results)?;
        let shard = info
            .shard
            .ok_or_else(|| refuse("it holds a whole class, not a shard. Leave it out"))?;
        if !info.finished {
            return Err(refuse(&format!("shard {shard} has not finished. Run its command again")));
        }
        let mut records = store.records()?;
        if let Some(key) = info.roll.keys().find(|key| !records.whole.contains_key(*key)) {
            return Err(refuse(&format!(
                "store/{key}.record is missing or damaged. Grade shard {shard} again"
            )));
        }
        // A student outside the share is another shard's to bring.
        records.whole.retain(|_, record| shard.holds(&record.who.id));
        info.roll.retain(|key, _| records.whole.contains_key(key));
        Ok(Self { store, info, shard, records: records.whole })
    }

    /// What the two were graded with, if they are not of one run.
    fn difference(&self, other: &Self) -> Option<&'static str> {
        if self.info.assignment != other.info.assignment {
            Some("a different assignment")
        } else if self.info.grading != other.info.grading {
            Some("different cases, options or versions of the grader")
        } else if self.shard.count != other.shard.count {
            Some("a different number of shards")
        } else if self.info.class != other.info.class {
            Some("a different download")
        } else {
            None
        }
    }
}

/// All the shards of one run.
pub struct Shards {
    /// Of the whole class.
    pub info: RunInfo,
    parts: Vec<Part>,
}

impl Shards {
    /// Refuses folders that are not exactly the shards of one run. `out` is where they will go.
    pub fn open(folders: &[PathBuf], out: &Path) -> Result<Self> {
        let mut parts: Vec<Part> = Vec::new();
        for folder in folders {
            let real = folder.canonicalize().ok();
            if real.is_some() && real == out.canonicalize().ok() {
                let advice = "it is one of the shards. Choose a new folder with --out";
                return Err(bad_file(out, advice));
            }
            if parts.iter().any(|part| Some(&part.store.folder) == real.as_ref()) {
                return Err(bad_file(folder, "it is named twice. Name each shard once"));
            }
            let part = Part::open(folder)?;
            if let Some(what) = parts.first().and_then(|first| first.difference(&part)) {
                let first = folders[0].display();
                let cause = format!(
                    "it and {first} were graded with {what}. Grade every shard with the same command"
                );
                return Err(bad_file(folder, cause));
            }
            if parts.iter().any(|other| other.shard == part.shard) {
                let cause = format!("shard {} is given twice. Leave one out", part.shard);
                return Err(bad_file(folder, cause));
            }
            parts.push(part);
        }
        let first =
            parts.first().ok_or_else(|| Error::Usage("name the folders to merge".to_owned()))?;
        let count = first.shard.count;
        let missing: Vec<String> = (1..=count)
            .map(|number| Shard { number, count })
            .filter(|&shard| parts.iter().all(|part| part.shard != shard))
            .take(20)
            .map(|shard| shard.to_string())
            .collect();
        if !missing.is_empty() {
            return Err(Error::Usage(format!(
                "a shard is missing: {}. Grade it with --shard, and name its folder too",
                missing.join(", ")
            )));
        }
        let info = RunInfo {
            shard: None,
            class: String::new(),
            tools: parts.iter().flat_map(|part| part.info.tools.clone()).collect(),
            roll: parts.iter().flat_map(|part| part.info.roll.clone()).collect(),
            ..first.info.clone()
        };
        Ok(Self { info, parts })
    }

    fn check_decisions(&self, out: &Store) -> Result<()> {
        let joined = Overrides::of_folder(&out.folder, self.info.max_score)?;
        for Part { store, .. } in &self.parts {
            let own = Overrides::of_folder(&store.folder, self.info.max_score)?;
            if let Some(name) = own.one_not_in(&joined) {
                let out = out.folder.display();
                let cause = format!(
                    "its override of {name} would be lost. Copy it to the overrides.toml of {out}"
                );
                return Err(bad_file(&store.folder, cause));
            }
        }
        Ok(())
    }

    /// Copies the shards' records into `out`, over newer work only if staff `allow_older`.
    pub fn merge_into<'a>(&self, out: &'a Store, allow_older: bool) -> Result<Run<'a>> {
        self.check_decisions(out)?;
        let mut run = Run::begin(out, self.info.clone())?;
        for Part { store, info, records, .. } in &self.parts {
            for (key, record) in records {
                crate::interrupt::check()?;
                let dated = Dated { downloaded: info.downloaded, ..record.dated };
                let is_brought = info.roll.get(key) == Some(&Presence::InDownload);
                if is_brought
                    && !allow_older
                    && run.has_newer(key, record.submission.as_deref(), &dated)
                {
                    run.info.roll.insert(key.clone(), Presence::Newer);
                    continue;
                }
                let failure =
                    record.result.error.as_ref().filter(|_| record.result.status == Status::Error);
                let setback = record.setback.as_ref().or(failure.map(|error| &error.message));
                match (run.earlier_score(key), setback) {
                    (Some(earlier), Some(why)) => out.save_setback(earlier, why)?,
                    // Neither is of this download, and `out` may have seen a later one than the shard.
                    (Some(_), None) if !is_brought => {}
                    _ => run.save(
                        Record {
                            dated: if is_brought { dated } else { record.dated },
                            ..record.clone()
                        },
                        &store.details(key)?,
                        &store.outcomes(key),
                    )?,
                }
            }
        }
        Ok(run)
    }
}

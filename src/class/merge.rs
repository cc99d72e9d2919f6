//! Joins the results folders of a class that was graded in shards.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::overrides::Overrides;
use super::publish;
use super::store::{RunInfo, Store};
use crate::error::{Error, Result};

/// Checks that the folders are all the shards of one run, and opens them.
pub fn open_shards(folders: &[PathBuf]) -> Result<(RunInfo, Vec<Store>)> {
    let mut shards = BTreeMap::new();
    let mut first: Option<(RunInfo, &PathBuf)> = None;
    for folder in folders {
        let not_results = || {
            Error::bad_file(
                folder,
                "it is not a results folder. Name the --out folders of `grader grade --shard`",
            )
        };
        let store = if folder.join("store/run.json").exists() {
            Store::open(folder)?
        } else {
            return Err(not_results());
        };
        let info = store.info()?.ok_or_else(not_results)?;
        let (number, count) = info.shard.ok_or_else(|| {
            Error::bad_file(folder, "it holds a whole class, not a shard. Leave it out")
        })?;
        let (model, model_folder) = first.get_or_insert((info.clone(), folder));
        let differences = [
            (info.assignment != model.assignment, "a different assignment"),
            (info.grading != model.grading, "different cases, options or versions of the grader"),
            (info.class != model.class, "a different download"),
            (model.shard.is_none_or(|(_, shards)| shards != count), "a different number of shards"),
        ];
        if let Some((_, what)) = differences.into_iter().find(|(differs, _)| *differs) {
            return Err(Error::bad_file(
                folder,
                format!(
                    "it and {} were graded with {what}. Grade every shard with the same command",
                    model_folder.display()
                ),
            ));
        }
        model.tools.extend(info.tools.iter().cloned());
        if !info.finished {
            return Err(Error::bad_file(
                folder,
                format!("shard {number}/{count} has not finished. Run its command again"),
            ));
        }
        if shards.insert(number, store).is_some() {
            return Err(Error::bad_file(
                folder,
                format!("shard {number}/{count} is given twice. Leave one out"),
            ));
        }
    }
    let (info, _) = first.ok_or_else(|| Error::Usage("name the folders to merge".to_owned()))?;
    let count = info.shard.map_or(0, |(_, count)| count);
    let missing: Vec<String> = (1..=count)
        .filter(|number| !shards.contains_key(number))
        .take(20)
        .map(|number| format!("{number}/{count}"))
        .collect();
    if !missing.is_empty() {
        return Err(Error::Usage(format!(
            "a shard is missing: {}. Grade it with --shard, and name its folder too",
            missing.join(", ")
        )));
    }
    Ok((RunInfo { shard: None, ..info }, shards.into_values().collect()))
}

pub fn merge(info: &RunInfo, shards: &[Store], out: &Store) -> Result<()> {
    out.begin(info)?;
    let overrides = Overrides::of_folder(&out.folder, info.max_score)?;
    let earlier = out.records()?;
    for shard in shards {
        if let Some(id) = Overrides::of_folder(&shard.folder, info.max_score)?
            .students
            .keys()
            .find(|id| !overrides.students.contains_key(*id))
        {
            return Err(Error::bad_file(
                &shard.folder,
                format!(
                    "its override of {id} would be lost. Copy it to the overrides.toml of {}",
                    out.folder.display()
                ),
            ));
        }
        for (id, record) in shard.records()? {
            crate::interrupt::check()?;
            let details = shard.details(&id).ok_or_else(|| {
                Error::bad_file(
                    &shard.folder,
                    format!("the record of {id} is damaged. Remove it, and grade the shard again"),
                )
            })?;
            let is_fault = record.student.status == crate::result::Status::Error;
            if !(is_fault && earlier.get(&id).is_some_and(|old| old.student.score.is_some())) {
                publish::student(out, record, &details, &overrides)?;
            }
        }
    }
    Ok(())
}

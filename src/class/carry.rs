//! Another version of the grader may give a fault another key. A cost that staff set then follows
//! the fault where that is certain, and staff are told where it is not.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::overrides::{self, Decision, Overrides, Subject};
use super::store::{Record, RunInfo, Store};
use crate::error::{Result, bad_file};
use crate::files::{self, Fingerprint};
use crate::text::{shell_word, shorten};

/// The name of the [`Carrying`] in the store.
const CARRYING: &str = "carrying";

/// How one student has one fault.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Showing {
    /// A hash of the names of the cases that show it.
    cases: String,
    is_slip: bool,
    /// It keeps something from being tested, so a cost is for only a part of what it loses.
    blocks: bool,
}

/// One student's faults, as one version of the grader found them.
#[derive(Serialize, Deserialize)]
struct FaultsFound {
    submission: Option<String>,
    by_key: BTreeMap<String, Showing>,
}

/// The costs that have yet to follow their faults.
#[derive(Default, Serialize, Deserialize)]
struct Carrying {
    /// Those whom this version has not graded yet, by the names of their files.
    waiting: BTreeMap<String, FaultsFound>,
    /// The faults that were not found again, each with the ids of those who had it.
    lost: BTreeMap<String, BTreeSet<String>>,
}

/// Who has a fault, by id, and how.
type Spread<'a> = BTreeMap<&'a str, &'a Showing>;

fn faults_found(store: &Store, record: &Record) -> Result<FaultsFound> {
    let mut by_key = BTreeMap::new();
    for finding in store.details(&record.who.key())?.result.findings {
        let cases = BTreeSet::from_iter(&finding.cases)
            .into_iter()
            .fold(Fingerprint::default(), Fingerprint::add)
            .short(16);
        for fault in finding.faults {
            let showing = Showing {
                cases: cases.clone(),
                is_slip: fault.group.is_none(),
                blocks: !fault.blocked.is_zero(),
            };
            by_key.insert(fault.key, showing);
        }
    }
    Ok(FaultsFound { submission: record.submission.clone(), by_key })
}

/// Before a run replaces the `records` of another version of the grader, notes their faults.
pub fn note_faults(
    store: &Store,
    records: &BTreeMap<String, Record>,
    info: &RunInfo,
) -> Result<()> {
    let mut others =
        records.iter().filter(|(_, record)| record.basis.grader != info.basis.grader).peekable();
    if others.peek().is_none() {
        return Ok(());
    }
    let mut carrying: Carrying = store.essential(CARRYING)?.unwrap_or_default();
    for (key, record) in others {
        carrying.waiting.insert(key.clone(), faults_found(store, record)?);
    }
    store.save_essential(CARRYING, &carrying)
}

fn spreads<'a>(
    students: impl Iterator<Item = (&'a str, &'a FaultsFound)>,
) -> BTreeMap<&'a str, Spread<'a>> {
    let mut spreads: BTreeMap<&str, Spread> = BTreeMap::new();
    for (id, found) in students {
        for (key, showing) in &found.by_key {
            spreads.entry(key).or_default().insert(id, showing);
        }
    }
    spreads
}

/// The new faults that are certainly the `old` one. Faults that always come together cannot be
/// told apart, so those carry a decision only if all of them are forgiven.
fn successors<'a>(
    old: &str,
    then: &BTreeMap<&str, Spread>,
    now: &BTreeMap<&'a str, Spread>,
    overrides: &Overrides,
) -> Vec<&'a str> {
    let olds: Vec<&str> =
        then.iter().filter(|(_, spread)| **spread == then[old]).map(|(key, _)| *key).collect();
    let news: Vec<&str> =
        now.iter().filter(|(_, spread)| **spread == then[old]).map(|(key, _)| *key).collect();
    let is_forgiven =
        |key: &&str| overrides.faults.get(*key).is_some_and(|entry| entry.cost.is_zero());
    if olds.len() == 1 && news.len() == 1 || olds.iter().all(is_forgiven) {
        news
    } else {
        Vec::new()
    }
}

/// After a run, moves each cost to its fault's new key. Returns a line about each that it moved.
pub fn carry_costs(
    store: &Store,
    records: &BTreeMap<String, Record>,
    info: &RunInfo,
) -> Result<Vec<String>> {
    let Some(mut carrying) = store.essential::<Carrying>(CARRYING)? else { return Ok(Vec::new()) };
    let is_regraded = |key: &String| {
        records.get(key).is_none_or(|record| record.basis.grader == info.basis.grader)
    };
    let mut compared = Vec::new();
    for (key, then) in carrying.waiting.extract_if(.., |key, _| is_regraded(key)) {
        if let Some(record) =
            records.get(&key).filter(|record| record.submission == then.submission)
        {
            compared.push((&*record.who.id, then, faults_found(store, record)?));
        }
    }
    let then = spreads(compared.iter().map(|(id, then, _)| (*id, then)));
    let now = spreads(compared.iter().map(|(id, _, now)| (*id, now)));
    let path = store.folder.join(overrides::FILE);
    let mut source = overrides::read_source(&store.folder)?;
    let overrides = Overrides::parse(&source, &path, info.max_score)?;
    let mut moved = Vec::new();
    for (old, entry) in overrides
        .faults
        .iter()
        .filter(|(key, _)| then.contains_key(&***key) && !now.contains_key(&***key))
    {
        let news = successors(old, &then, &now, &overrides);
        if news.is_empty() {
            carrying
                .lost
                .entry(old.clone())
                .or_default()
                .extend(then[&**old].keys().map(|&id| id.to_owned()));
            continue;
        }
        let undecided = news.iter().filter(|new| !overrides.faults.contains_key(**new));
        let costs = undecided.map(|&new| Decision::Cost {
            fault: new.to_owned(),
            cost: entry.cost,
            note: entry.note.clone(),
        });
        let is_still_had = carrying.waiting.values().any(|found| found.by_key.contains_key(old));
        let undo = (!is_still_had).then(|| Decision::Undo { subject: Subject::Fault(old.clone()) });
        for decision in costs.chain(undo) {
            let by = entry.by.as_deref().unwrap_or("staff");
            source = overrides::edited(&source, &decision, "", by)
                .map_err(|cause| bad_file(&path, cause))?;
        }
        moved.push(format!("{old} is now {}, and still costs {}", news.join(", "), entry.cost));
    }
    files::replace(&path, source)?;
    carrying.lost.retain(|key, _| overrides.faults.contains_key(key));
    match carrying.waiting.is_empty() && carrying.lost.is_empty() {
        true => store.remove(&format!("store/{CARRYING}"))?,
        false => store.save_essential(CARRYING, &carrying)?,
    }
    Ok(moved)
}

/// A warning about each cost that could not follow its fault, until staff undo it.
pub fn warnings(store: &Store, overrides: &Overrides) -> Result<Vec<String>> {
    let Carrying { lost, .. } = store.essential(CARRYING)?.unwrap_or_default();
    let warning = |(key, students): (String, BTreeSet<String>)| {
        let entry = overrides.faults.get(&key)?;
        Some(format!(
            "the cost {} (\"{}\") no longer reaches {}, since this version of the grader finds no fault that is certainly the same. Set it again, then `undo fault {}`",
            entry.cost,
            shorten(&entry.note, 40),
            shorten(&Vec::from_iter(students).join(", "), 40),
            shell_word(&key)
        ))
    };
    Ok(lost.into_iter().filter_map(warning).collect())
}

//! `store/published`: what the folder last said of each student, to tell what has moved since.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::info::FORMAT;
use super::record::{Basis, Record};
use crate::class::identity::{Identity, key};
use crate::class::overrides::Adjustment;
use crate::class::results::Results;
use crate::points::Points;
use crate::result::{Graded, Status};

/// Where a student's row comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Stored,
    /// The store should hold a record, and it is missing or damaged.
    Lost,
    /// The student is only on the grade sheet.
    Sheet,
}

/// A score that staff set, and the submission that it was first applied to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ByHand {
    pub score: Points,
    pub reason: String,
    pub submission_tag: String,
}

/// What was published of one student, and what it came from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    pub who: Identity,
    pub origin: Origin,
    pub status: Status,
    pub score: Option<Points>,
    /// Before any decision.
    pub automatic_score: Option<Points>,
    /// The title and the automatic score of each group.
    pub groups: Vec<(String, Points)>,
    /// The key and the cost of each fault whose cost staff changed.
    pub repriced: Vec<(String, Points)>,
    pub by_hand: Option<ByHand>,
    pub adjustments: Vec<Adjustment>,
    /// What a person must settle.
    pub concerns: Vec<String>,
    /// The grader or the machine failed this student.
    pub is_our_fault: bool,
    pub submission: Option<String>,
    /// The submissions that later ones have replaced.
    pub superseded: Vec<String>,
    pub basis: Basis,
    pub case_names: String,
    pub verdicts: String,
}

impl Snapshot {
    /// `decided` is the record's result after staff's decisions.
    pub fn new(record: &Record, origin: Origin, decided: &Graded) -> Self {
        let by_hand =
            decided.overridden.as_ref().zip(decided.score).map(|(overridden, score)| ByHand {
                score,
                reason: overridden.reason.clone(),
                submission_tag: record.submission_tag(),
            });
        let groups = record.result.groups.iter().map(|group| (group.title.clone(), group.score));
        Self {
            who: record.who.clone(),
            origin,
            status: decided.status,
            score: decided.score,
            automatic_score: record.result.score,
            groups: groups.collect(),
            repriced: decided.repriced.iter().map(|one| (one.fault.clone(), one.cost)).collect(),
            by_hand,
            adjustments: Vec::new(),
            concerns: Vec::new(),
            is_our_fault: false,
            submission: record.submission.clone(),
            superseded: Vec::new(),
            basis: record.basis.clone(),
            case_names: record.case_names.clone(),
            verdicts: record.verdicts.clone(),
        }
    }

    /// This snapshot, remembering the submissions of the one that it follows.
    pub fn after(mut self, before: Option<&Self>) -> Self {
        if let Some(before) = before {
            self.superseded = before.superseded.iter().chain(&before.submission).cloned().collect();
            self.superseded.retain(|old| Some(old) != self.submission.as_ref());
        }
        self
    }
}

/// The whole class, as it was last published.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Earlier {
    pub format: u32,
    /// The name of the filled-in grade sheet.
    pub sheet_copy: Option<String>,
    /// What a person must settle that is no one student's.
    pub concerns: Vec<String>,
    /// By the names of their files.
    pub students: BTreeMap<String, Snapshot>,
}

impl Default for Earlier {
    fn default() -> Self {
        Self { format: FORMAT, sheet_copy: None, concerns: Vec::new(), students: BTreeMap::new() }
    }
}

impl Earlier {
    /// From `results.json`, for a store that has no whole copy of its own.
    pub fn recovered(results: Results, records: &BTreeMap<String, Record>) -> Self {
        let mut earlier = Self::default();
        for student in results.students {
            let key = key(&student.id);
            let published = Graded {
                status: student.status,
                score: student.score,
                overridden: student.overridden.clone(),
                ..Graded::unknown(&results.assignment, Default::default())
            };
            let was_handed_in = student.details.is_some();
            let origin = if was_handed_in { Origin::Stored } else { Origin::Sheet };
            let snapshot = match records.get(&key) {
                Some(record) => Snapshot::new(record, origin, &published),
                None => {
                    let who = Identity { id: student.id, name: student.name, ..Default::default() };
                    let mut record = Record::without_submission(who, published.clone());
                    record.submission = student.submission;
                    if let Some(overridden) = student.overridden {
                        record.result.score = overridden.automatic_score;
                    }
                    Snapshot::new(&record, origin, &published)
                }
            };
            earlier.students.insert(key, snapshot);
        }
        earlier
    }
}

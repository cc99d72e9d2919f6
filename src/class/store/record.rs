//! What the store holds of one student: the grader's own result, before any decision of staff.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::class::copies;
use crate::class::download::Dated;
use crate::class::identity::Identity;
use crate::files::Fingerprint;
use crate::judge::Recorded;
use crate::result::Graded;
use crate::score::Evidence;
use crate::text::shorten;

/// The runs that a regrade may reuse, by a hash of all that each depends on.
pub type Outcomes = BTreeMap<String, Recorded>;

/// What a result depends on beside the submission, as hashes that tell what has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Basis {
    /// The grader's version and its way of judging. Empty if that is not known.
    pub grader: String,
    pub cases: String,
    pub scoring: String,
    pub options: String,
}

/// The part of a student's record that the class's reports are drawn from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub who: Identity,
    /// A hash of the files that were handed in, if they could be read.
    pub submission: Option<String>,
    /// The age of the submission.
    pub dated: Dated,
    /// The `grading` of the run that gave it.
    pub grading: String,
    pub basis: Basis,
    /// Without its cases and dialogues.
    #[serde(with = "super::shapes")]
    pub result: Graded,
    /// A hash of the cases' names, and one of their verdicts.
    pub case_names: String,
    pub verdicts: String,
    /// A hash that is alike for programs that differ only in comments and white space.
    pub likeness: Option<String>,
    /// Its file in `similarity/dolos`.
    pub joined_source: Option<String>,
    /// Why a later run gave no score, so that this one stayed.
    pub setback: Option<String>,
    /// It failed on something that the machine may have by the next run.
    pub try_again: bool,
    /// What the score was made from, if there is one.
    pub evidence: Option<Evidence>,
}

/// The part of a student's record that only the student's own files need.
#[derive(Serialize, Deserialize)]
pub struct Details {
    #[serde(with = "super::shapes")]
    pub result: Graded,
    /// Names and texts, the main file first.
    pub sources: Vec<(String, String)>,
}

fn brief(result: &Graded) -> Graded {
    let mut brief = result.clone();
    brief.cases = Vec::new();
    for finding in &mut brief.findings {
        finding.inputs = Vec::new();
        finding.cases = Vec::new();
        finding.dialogue = Vec::new();
        finding.notes = Vec::new();
        finding.trail = Vec::new();
        finding.details = String::new();
        finding.stderr = String::new();
        finding.hint = None;
        finding.typed = None;
        if let Some(difference) = &mut finding.difference {
            difference.expected = shorten(&difference.expected, 200);
            difference.actual = shorten(&difference.actual, 200);
        }
    }
    brief
}

impl Record {
    /// A record that says nothing yet of the submission or the run.
    pub fn new(who: Identity, details: &Details) -> Self {
        let cases = &details.result.cases;
        let verdicts = cases.iter().map(|case| case.verdict.name());
        Self {
            submission: None,
            dated: Dated::default(),
            grading: String::new(),
            basis: Basis::default(),
            result: brief(&details.result),
            case_names: Self::hash_of_names(cases.iter().map(|case| &case.name)),
            verdicts: verdicts.fold(Fingerprint::default(), Fingerprint::add).short(16),
            likeness: copies::likeness(&details.sources),
            joined_source: copies::joined_name(&who.key(), &details.sources),
            setback: None,
            try_again: false,
            evidence: None,
            who,
        }
    }

    /// A hash of the cases' names, whatever their order.
    fn hash_of_names<'a>(names: impl Iterator<Item = &'a String>) -> String {
        let sorted: BTreeSet<&String> = names.collect();
        sorted.into_iter().fold(Fingerprint::default(), Fingerprint::add).short(16)
    }

    /// For one who has no submission in the store.
    pub fn without_submission(who: Identity, result: Graded) -> Self {
        Self::new(who, &Details { result, sources: Vec::new() })
    }

    /// What a decision of staff names to say which submission it is about.
    pub fn submission_tag(&self) -> String {
        match &self.submission {
            None if self.grading.is_empty() => "none".to_owned(),
            hash => tag_of(hash.as_deref()),
        }
    }
}

/// The tag of a submission with this hash. One that could not be unpacked has no hash.
pub fn tag_of(submission: Option<&str>) -> String {
    submission.map_or("unread".to_owned(), |hash| hash.chars().take(12).collect())
}

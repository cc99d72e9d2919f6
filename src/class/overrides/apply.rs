//! What the decisions make of a result. The scorer is asked again, and no program runs.

use super::entries::Overrides;
use super::marking::{FileLine, LineComment, Marks, withheld_if_unmarked};
use crate::class::store::Record;
use crate::result::{Comment, Graded, Overridden, Status};
use crate::score::{self, Decisions, Evidence};

/// Whether a decision that names `submission` is about the one in the record.
fn is_current(submission: Option<&str>, record: &Record) -> bool {
    submission.is_none_or(|named| {
        named == record.submission_tag() || Some(named) == record.submission.as_deref()
    })
}

impl LineComment {
    /// Whether it is about the submission that the record is of.
    pub fn is_current(&self, record: &Record) -> bool {
        is_current(self.submission.as_deref(), record)
    }
}

impl Overrides {
    /// The marks of the submission that the record is of.
    pub fn marks_of(&self, record: &Record) -> Option<&Marks> {
        self.marks
            .get(&record.who.id)
            .filter(|marks| is_current(marks.submission.as_deref(), record))
    }

    /// Whether that submission meets each criterion that has been marked.
    fn criteria_of(&self, record: &Record) -> impl Iterator<Item = (String, bool)> {
        self.marks_of(record).into_iter().flat_map(|Marks { met, not_met, .. }| {
            not_met.iter().chain(met).map(|name| (name.clone(), met.contains(name)))
        })
    }

    /// Every comment about the student with this id, also on earlier submissions.
    pub fn comments_about(&self, id: &str) -> impl Iterator<Item = (&FileLine, &LineComment)> {
        self.comments.get(id).into_iter().flatten()
    }

    /// The comments on the submission that the record is of, in the order of their lines.
    fn comments_of(&self, record: &Record) -> Vec<Comment> {
        let current = self.comments_about(&record.who.id).filter(|(_, one)| one.is_current(record));
        let comment = |(place, entry): (&FileLine, &LineComment)| Comment {
            file: place.file.clone(),
            line: place.line,
            source: entry.source.clone(),
            text: entry.text.clone(),
            cost: entry.cost,
        };
        current.map(comment).collect()
    }

    /// `result` is the record's, brief or whole.
    pub fn apply(&self, record: &Record, mut result: Graded) -> Graded {
        result.comments = self.comments_of(record);
        let decisions = Decisions {
            costs: self.faults.iter().map(|(key, decision)| (key.clone(), decision.cost)).collect(),
            criteria: self.criteria_of(record).collect(),
            cost_of_comments: result.cost_of_comments(),
        };
        if decisions != Decisions::default() && result.score.is_some() {
            let evidence = &record.evidence.clone().unwrap_or_else(|| Evidence::of_costs(&result));
            score::apply(&mut result, evidence, &decisions, |key| self.faults[key].note.clone());
        }
        let result = withheld_if_unmarked(result);
        let entry = self.students.get(&record.who.id);
        let Some(entry) = entry.filter(|entry| is_current(entry.submission.as_deref(), record))
        else {
            return result;
        };
        let overridden = Overridden { reason: entry.reason.clone(), automatic_score: result.score };
        Graded {
            status: Status::Graded,
            score: Some(entry.score),
            pass_mark_reached: entry.score >= result.pass_mark,
            error: None,
            overridden: Some(overridden),
            ..result
        }
    }

    /// Whether somebody has looked at the submission that the record is of.
    pub fn is_looked_at(&self, record: &Record) -> bool {
        let entry = self.looked_at.get(&record.who.id);
        entry.is_some_and(|entry| is_current(entry.submission.as_deref(), record))
    }

    /// Tells of each decision about this student that a later submission has outdated.
    pub fn outdated(&self, record: &Record) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(entry) = self.students.get(&record.who.id)
            && !is_current(entry.submission.as_deref(), record)
        {
            warnings.push(format!(
                "the override ({}: {}) is outdated by a later submission, and was not applied. Set the score again, or undo it",
                entry.score, entry.reason
            ));
        }
        if self.looked_at.contains_key(&record.who.id) && !self.is_looked_at(record) {
            let warning = "only an earlier submission was looked at. Look again, or undo the mark";
            warnings.push(warning.to_owned());
        }
        for (place, comment) in self.comments_about(&record.who.id) {
            if !comment.cost.is_zero() && !comment.is_current(record) {
                warnings.push(format!(
                    "the comment on {place}, which costs {}, is about an earlier submission and was not applied. Undo it, and comment again if it still holds",
                    comment.cost
                ));
            }
        }
        warnings
    }
}

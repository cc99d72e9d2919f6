//! What the decisions make of a result. It is arithmetic alone: no program runs.

use super::entries::{Cost, Overrides};
use crate::class::store::Record;
use crate::points::Points;
use crate::result::{Graded, Overridden, Repriced, Status};

fn plus(mut first: Points, second: Points) -> Points {
    first += second;
    first
}

/// Sets what one fault itself costs. What it only kept the cases from reaching stays lost.
fn reprice(result: &mut Graded, key: &str, decision: &Cost) {
    let Some(mut score) = result.score else { return };
    let own = result.findings.iter().flat_map(|finding| &finding.faults);
    let parts: Vec<Points> =
        own.filter(|fault| fault.key == key).map(|fault| fault.broke).collect();
    if parts.is_empty() {
        return;
    }
    let automatic_cost: Points = parts.into_iter().sum();
    let mut to_give = automatic_cost.minus(decision.cost);
    let mut to_take = decision.cost.minus(automatic_cost);
    let mut cost = Points::ZERO;
    for finding in &mut result.findings {
        for fault in finding.faults.iter_mut().filter(|fault| fault.key == key) {
            let group =
                result.groups.iter_mut().find(|group| Some(&group.name) == fault.group.as_ref());
            let given = to_give.min(fault.broke);
            // Neither the score nor a group's goes below zero.
            let taken = to_take.min(score).min(group.as_ref().map_or(score, |group| group.score));
            let charge = |points: Points| plus(points, taken).minus(given);
            match group {
                Some(group) => {
                    group.score = plus(group.score, given).minus(taken);
                    if group.hidden {
                        finding.hidden_cost = charge(finding.hidden_cost);
                    }
                }
                None => result.deductions = charge(result.deductions),
            }
            score = plus(score, given).minus(taken);
            finding.cost = charge(finding.cost);
            fault.broke = charge(fault.broke);
            cost += fault.broke;
            to_give = to_give.minus(given);
            to_take = to_take.minus(taken);
        }
    }
    result.score = Some(score);
    result.pass_mark_reached = score >= result.pass_mark;
    let note = decision.note.clone();
    result.repriced.push(Repriced { fault: key.to_owned(), note, automatic_cost, cost });
}

/// Whether a decision that names `submission` is about the one in the record.
fn is_current(submission: Option<&str>, record: &Record) -> bool {
    submission.is_none_or(|named| {
        named == record.submission_tag() || Some(named) == record.submission.as_deref()
    })
}

impl Overrides {
    /// `result` is the record's, brief or whole.
    pub fn apply(&self, record: &Record, mut result: Graded) -> Graded {
        for (key, decision) in &self.faults {
            reprice(&mut result, key, decision);
        }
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
        warnings
    }
}

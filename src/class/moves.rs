//! Whose score has moved since the folder was last published, and why.

use serde::Serialize;

use super::results::label;
use super::store::{Origin, Snapshot};
use crate::points::Points;
use crate::result::Status;

/// At most this many groups are named in a reason.
const MOST_GROUPS: usize = 3;

/// Which way a score went over the pass mark.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Crossing {
    Up,
    Down,
}

/// One student's score, before and after.
#[derive(Serialize)]
pub struct ScoreMove {
    /// The name and the id.
    pub student: String,
    /// The earlier score, or why there was none.
    pub from: String,
    /// The new score, or why there is none.
    pub to: String,
    /// `None` if the score stays on its side of the pass mark.
    pub crossing: Option<Crossing>,
    /// What changed. It is empty for a student who is new.
    pub why: String,
}

impl ScoreMove {
    /// `None` if the score is as it was. `before` is `None` for a student who is new.
    pub fn between(before: Option<&Snapshot>, now: &Snapshot, pass_mark: Points) -> Option<Self> {
        let earlier_score = before.and_then(|before| before.score);
        if earlier_score == now.score {
            return None;
        }
        Some(Self {
            student: label(&now.who.name, &now.who.id),
            from: before.map_or("new".to_owned(), shown),
            to: shown(now),
            crossing: Self::crossing(earlier_score, now.score, pass_mark),
            why: before.map(|before| why(before, now)).unwrap_or_default(),
        })
    }

    /// Which way a score goes over `pass_mark`, if it does.
    pub fn crossing(
        from: Option<Points>,
        to: Option<Points>,
        pass_mark: Points,
    ) -> Option<Crossing> {
        match (from >= Some(pass_mark), to >= Some(pass_mark)) {
            (false, true) => Some(Crossing::Up),
            (true, false) => Some(Crossing::Down),
            _ => None,
        }
    }

    /// The move as the terminal shows it.
    pub fn line(&self) -> String {
        let why = if self.why.is_empty() { String::new() } else { format!(" ({})", self.why) };
        format!("{}: {} -> {}{why}", self.student, self.from, self.to)
    }
}

/// The score, or in plain words why there is none.
fn shown(student: &Snapshot) -> String {
    match (student.score, student.status) {
        (Some(score), _) => score.to_string(),
        (None, Status::Missing) => "nothing handed in".to_owned(),
        (None, Status::AwaitsMarking) => "unmarked".to_owned(),
        (None, _) => "no score".to_owned(),
    }
}

fn why(before: &Snapshot, now: &Snapshot) -> String {
    let is_adjusted = before.adjustments != now.adjustments;
    if now.by_hand.is_some() && !is_adjusted {
        return "override".to_owned();
    }
    let mut reasons = Vec::new();
    if is_adjusted {
        reasons.push("adjustment");
    }
    if before.by_hand.is_some() && now.by_hand.is_none() {
        reasons.push("no override any more");
    }
    let mut groups = String::new();
    if before.automatic_score != now.automatic_score {
        reasons.extend(what_changed(before, now));
        groups = moved_groups(before, now);
    }
    if before.repriced != now.repriced
        && (before.automatic_score == now.automatic_score || !now.repriced.is_empty())
    {
        reasons.push("changed cost of a fault");
    }
    reasons.join(", ") + &groups
}

/// Why the grader itself gave another score.
fn what_changed(before: &Snapshot, now: &Snapshot) -> Vec<&'static str> {
    if now.basis.grader.is_empty() && now.automatic_score.is_none() {
        return vec!["the record is lost"];
    }
    if now.submission.as_ref().is_some_and(|own| before.superseded.contains(own)) {
        return vec!["changed submission, back to an older one: is this the latest download?"];
    }
    if before.submission != now.submission {
        return vec!["changed submission"];
    }
    if before.origin == Origin::Lost {
        return vec!["the lost record was made again"];
    }
    let mut reasons = Vec::new();
    // The hashes of two graders cannot be compared, but what they found can.
    let is_comparable = before.basis.grader == now.basis.grader;
    let both_ran = before.automatic_score.is_some() && now.automatic_score.is_some();
    let same_names = before.case_names == now.case_names;
    if both_ran && !same_names || is_comparable && before.basis.cases != now.basis.cases {
        reasons.push("changed cases");
    }
    if is_comparable && before.basis.scoring != now.basis.scoring
        || !is_comparable && both_ran && same_names && before.verdicts == now.verdicts
    {
        reasons.push("changed scoring");
    }
    if is_comparable && before.basis.options != now.basis.options {
        reasons.push("changed options");
    }
    if !is_comparable && before.verdicts != now.verdicts {
        reasons.push("judged and scored by another version of the grader");
    }
    if reasons.is_empty() {
        reasons.push("run again");
    }
    reasons
}

/// Where the points moved, for an assignment of several groups.
fn moved_groups(before: &Snapshot, now: &Snapshot) -> String {
    let mut moved = Vec::new();
    for (title, score) in &now.groups {
        if let Some((_, old)) = before.groups.iter().find(|(other, _)| other == title)
            && old != score
        {
            moved.push(format!("{title} {old} -> {score}"));
        }
    }
    if moved.is_empty() || now.groups.len() < 2 {
        return String::new();
    }
    if moved.len() > MOST_GROUPS {
        let more = moved.split_off(MOST_GROUPS).len();
        moved.push(format!("and {more} more"));
    }
    format!(": {}", moved.join(", "))
}

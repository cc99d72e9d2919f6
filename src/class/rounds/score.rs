//! A student's points in one round: the exercises, less late penalties, with staff's decisions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::choice::Counted;
use super::history::{Attempt, RoundInfo};
use super::people::{Known, Person};
use crate::class::identity::key;
use crate::class::overrides::{Adjustment, Overrides};
use crate::class::store::{Origin, Snapshot, tag_of};
use crate::class::warning::{Warning, WarningKind};
use crate::course::{Deadline, Exercise, Round, weighted};
use crate::files::Fingerprint;
use crate::points::Points;
use crate::result::Status;

/// What one exercise gives one student.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExerciseScore {
    pub name: String,
    /// The name of the student's files in the exercise's folder, if there are any.
    pub key: Option<String>,
    pub status: Status,
    /// The score times the exercise's weight, before any penalty. `None` while it waits for a person.
    pub points: Option<Points>,
    /// The days begun after the student's deadline.
    pub days_late: u32,
    /// What lateness takes from `points`.
    pub penalty: Points,
    /// When a late attempt was handed in, on the deadline's clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handed_in: Option<String>,
}

/// What one round gives one student.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoundScore {
    pub student: Known,
    /// The student handed something in, or staff gave points all the same.
    pub has_work: bool,
    /// The round's points. `None` while something waits for a person.
    pub points: Option<Points>,
    /// The points as they would be with no late penalty.
    pub without_penalty: Option<Points>,
    pub exercises: Vec<ExerciseScore>,
    /// Why staff set the points by hand, and to what.
    pub set_by_hand: Option<(Points, String)>,
    pub adjustments: Vec<Adjustment>,
    /// The student's own deadline, if they have an extension.
    pub extended_to: Option<String>,
    /// What a person must look at.
    pub warnings: Vec<String>,
    /// The kinds of the round's own warnings about the student, settled or not.
    pub warning_kinds: Vec<WarningKind>,
    /// The grader or the machine failed this student.
    pub is_our_fault: bool,
    /// The other ids by which a decision in this round may name the student.
    pub aliases: Vec<String>,
    /// The ids of the groups that the student handed in with.
    pub group_ids: Vec<String>,
    /// Changes with the submissions that count.
    pub submission_tag: String,
}

/// All that a round's scores are worked out from.
pub struct Scorer<'a> {
    pub round: &'a Round,
    pub info: &'a RoundInfo,
    pub overrides: &'a Overrides,
    /// Each hand-in's deadline, by its key.
    pub deadlines: &'a BTreeMap<&'a str, Deadline>,
    /// For each of the round's exercises, in order.
    pub counted: &'a [Counted],
}

/// One hand-in's result in one exercise.
struct Entry<'a> {
    score: ExerciseScore,
    snapshot: Option<&'a Snapshot>,
    /// The attempt whose time is needed and not known.
    undated: Option<&'a Attempt>,
    is_ungraded: bool,
}

/// The latest extension that any of `ids` has.
pub fn extension<'a>(
    round: &Round,
    overrides: &Overrides,
    ids: impl Iterator<Item = &'a String>,
) -> Option<Deadline> {
    let deadline = round.deadline.as_ref()?;
    ids.filter_map(|id| Some(deadline.extended(overrides.extensions.get(id)?.until))).max()
}

impl ExerciseScore {
    fn after_penalty(&self) -> Option<Points> {
        self.points.map(|points| points.minus(self.penalty))
    }
}

impl Scorer<'_> {
    fn entry<'a>(
        &'a self,
        exercise: &Exercise,
        counted: &'a Counted,
        hand_in: Option<&str>,
        own_ids: &[String],
    ) -> Entry<'a> {
        let published = &counted.published.students;
        let of_member = own_ids
            .iter()
            .find_map(|id| published.get(&key(id)).filter(|own| own.origin == Origin::Sheet));
        let snapshot = hand_in.and_then(|hand_in| of_member.or(published.get(hand_in)));
        let is_ungraded = hand_in.is_some_and(|hand_in| counted.ungraded.contains(hand_in));
        let status = snapshot
            .map_or(if is_ungraded { Status::NeedsReview } else { Status::Missing }, |one| {
                one.status
            });
        let score = snapshot
            .and_then(|one| one.score)
            .or((status == Status::Missing).then_some(Points::ZERO));
        let points = score.map(|score| weighted(score, exercise.weight));
        let deadline = hand_in.and_then(|hand_in| self.deadlines.get(hand_in));
        let attempt = hand_in.zip(snapshot).filter(|_| status != Status::Missing).and_then(
            |(hand_in, one)| {
                self.info.students[hand_in].first_with(
                    &exercise.name,
                    &tag_of(one.submission.as_deref()),
                    deadline,
                )
            },
        );
        let days_late = attempt.and_then(|attempt| attempt.days_late(deadline)).unwrap_or(0);
        let time = attempt.and_then(|attempt| attempt.dated.handed_in).filter(|_| days_late > 0);
        let score = ExerciseScore {
            name: exercise.name.clone(),
            key: snapshot.map(|one| one.who.key()),
            status,
            points,
            days_late,
            penalty: self.round.late.penalty(points.unwrap_or_default(), days_late),
            handed_in: deadline.zip(time).map(|(deadline, time)| deadline.show(time)),
        };
        let undated = attempt.filter(|attempt| attempt.days_late(deadline).is_none());
        Entry { score, snapshot, undated, is_ungraded }
    }

    /// One who is in several hand-ins gets the best of them, unless one still waits for a person.
    fn best_entry<'a>(
        &'a self,
        person: &Person,
        exercise: &Exercise,
        counted: &'a Counted,
    ) -> Entry<'a> {
        let entries = person
            .hand_ins
            .iter()
            .map(|hand_in| self.entry(exercise, counted, Some(hand_in), &person.own_ids));
        let rank = |Entry { score, .. }: &Entry| {
            (score.points.is_none(), score.after_penalty(), score.status != Status::Missing)
        };
        entries.max_by_key(rank).unwrap_or_else(|| self.entry(exercise, counted, None, &[]))
    }

    /// The round's own warnings, beside those of its exercises.
    fn warnings(&self, person: &Person, entries: &[Entry], has_extension: bool) -> Vec<Warning> {
        let mut warnings = person.warnings.clone();
        let mut warn = |kind, why: &str| warnings.push(Warning::plain(kind, why.to_owned()));
        match entries.iter().find_map(|entry| entry.undated).map(|attempt| attempt.called_late) {
            Some(Some(true)) => warn(
                WarningKind::Lateness,
                "it is late, but the download does not tell by how much, so the totals have no penalty. Give the time with --times",
            ),
            Some(_) => warn(
                WarningKind::Lateness,
                "the time of handing in is not known, so no late penalty was taken. Give the worksheet with --gradebook, or the times with --times",
            ),
            None => {}
        }
        let is_late = entries.iter().any(|entry| entry.score.days_late > 0);
        if is_late && person.has_extension_on_sheet && !has_extension {
            warn(
                WarningKind::Lateness,
                "it is late, but the worksheet tells of an extension. Give it here too, with `grader review RESULTS extend`",
            );
        }
        if person.hand_ins.iter().any(|hand_in| self.info.students[hand_in].went_back) {
            warn(
                WarningKind::Download,
                "the download has an older submission than one graded before, which it does not replace. To go back to the older, add --allow-older",
            );
        }
        if entries.iter().any(|entry| entry.is_ungraded) {
            warn(
                WarningKind::EarlierScore,
                "an attempt that may count has not been graded. Grade the download that has it again",
            );
        }
        warnings
    }

    /// The points of `person`.
    pub fn score(&self, person: &Person) -> RoundScore {
        let exercises = self.round.exercises.iter().zip(self.counted);
        let entries: Vec<Entry> = exercises
            .map(|(exercise, counted)| self.best_entry(person, exercise, counted))
            .collect();
        let snapshots = || entries.iter().filter_map(|entry| entry.snapshot);
        let submissions = snapshots().filter_map(|one| one.submission.as_ref());
        let submission_tag = submissions.fold(Fingerprint::default(), Fingerprint::add).short(12);
        let ids = || person.own_ids.iter().chain(&person.group_ids);
        let extended_to = extension(self.round, self.overrides, ids());
        let mut warnings = self.warnings(person, &entries, extended_to.is_some());

        let entry = ids().find_map(|id| self.overrides.students.get(id));
        let by_hand = entry
            .filter(|entry| entry.submission.as_ref().is_none_or(|tag| *tag == submission_tag));
        if let Some(outdated) = entry.filter(|_| by_hand.is_none()) {
            let why = format!(
                "the points set by hand ({}: {}) are outdated by a later submission, and were not applied. Set them again, or undo them",
                outdated.score, outdated.reason
            );
            warnings.push(Warning::plain(WarningKind::OutdatedDecision, why));
        }
        let adjustments: Vec<Adjustment> =
            ids().flat_map(|id| self.overrides.adjustments_of(id)).collect();
        let has_work = !person.hand_ins.is_empty() || by_hand.is_some() || !adjustments.is_empty();
        let is_unplaced = person.may_be_in_a_group && by_hand.is_none();
        if is_unplaced {
            let why = "Canvas names only one member of each group, so this student may be in one. Name the groups with --groups";
            warnings.push(Warning::plain(WarningKind::Download, why.to_owned()));
        }
        let sum = |part: fn(&ExerciseScore) -> Option<Points>| {
            let earned = entries.iter().map(|entry| part(&entry.score)).sum::<Option<Points>>();
            let points = by_hand.map(|entry| entry.score).or(earned.filter(|_| !is_unplaced))?;
            Some(Adjustment::applied(&adjustments, points))
        };
        let points = sum(ExerciseScore::after_penalty);

        let warning_kinds =
            warnings.iter().filter(|one| one.can_be_settled()).map(|one| one.kind).collect();
        for settled in ids()
            .filter_map(|id| self.overrides.settled.get(id))
            .filter(|entry| entry.score == points)
        {
            warnings.retain(|warning| {
                !warning.can_be_settled() || !settled.warnings.contains(&warning.kind)
            });
        }
        let of_exercises = entries.iter().filter(|_| by_hand.is_none()).flat_map(
            |Entry { score, snapshot, .. }| {
                snapshot
                    .iter()
                    .flat_map(|one| &one.concerns)
                    .map(|why| format!("{}: {why}", score.name))
            },
        );
        RoundScore {
            student: person.known.clone(),
            has_work,
            points,
            without_penalty: sum(|score| score.points),
            set_by_hand: by_hand.map(|entry| (entry.score, entry.reason.clone())),
            extended_to: extended_to.map(|deadline| deadline.to_string()),
            warnings: of_exercises.chain(warnings.into_iter().map(|warning| warning.why)).collect(),
            warning_kinds,
            is_our_fault: by_hand.is_none() && snapshots().any(|one| one.is_our_fault),
            aliases: person.own_ids.iter().skip(person.known.ids.len()).cloned().collect(),
            group_ids: person.group_ids.clone(),
            exercises: entries.iter().map(|entry| entry.score.clone()).collect(),
            adjustments,
            submission_tag,
        }
    }
}

//! Staff's decisions about a student's whole round: extensions, adjustments and points set by hand.

use std::path::Path;

use super::folder::CourseResults;
use super::history::ROUND;
use super::publish::NO_MAXIMUM;
use super::score::RoundScore;
use super::totals::Totals;
use crate::class::identity::key;
use crate::class::overrides::{self, Decision, Overrides, Subject};
use crate::class::review::ReviewedClass;
use crate::error::{Error, Result, bad_file};
use crate::files;
use crate::text::suggest;

/// Whom a decision names.
struct Named<'a> {
    /// The ids under which such a decision may stand in the round's file, the one to write first.
    ids: Vec<&'a String>,
    /// The student's score in the round, or that of a member of the group.
    score: Option<&'a RoundScore>,
}

/// A student's lasting id comes before a number that is for one round alone.
fn named<'a>(totals: &'a Totals, round: usize, id: &str) -> Option<Named<'a>> {
    let has = |ids: &[String]| ids.iter().any(|own| own.to_lowercase() == id.to_lowercase());
    let students = || totals.students.iter();
    let by_alias = || {
        students().find(|one| one.rounds[round].as_ref().is_some_and(|score| has(&score.aliases)))
    };
    if let Some(student) = students().find(|one| has(&one.student.ids)).or_else(by_alias) {
        let score = student.rounds[round].as_ref();
        let in_round =
            score.into_iter().flat_map(|score| score.student.ids.iter().chain(&score.aliases));
        return Some(Named { ids: in_round.chain(&student.student.ids).collect(), score });
    }
    totals.scores(round).find_map(|score| {
        let group = score.group_ids.iter().find(|group| *group == id)?;
        Some(Named { ids: vec![group], score: Some(score) })
    })
}

/// `decision` as it is written, and the tag of the submissions that it is about.
fn completed(
    mut decision: Decision,
    totals: &Totals,
    round: usize,
    overrides: &Overrides,
) -> Result<(Decision, String)> {
    let subject = decision.subject();
    let about = match subject {
        Subject::Score(_) => Subject::Score,
        Subject::Settled(_) => Subject::Settled,
        Subject::Adjustments(_) => Subject::Adjustments,
        Subject::Extension(_) => Subject::Extension,
        _ => {
            return Err(Error::Usage(
                "this decision is about one exercise. Name its folder: RESULTS/ROUND/EXERCISE"
                    .to_owned(),
            ));
        }
    };
    let typed = subject.name().to_owned();
    let named = named(totals, round, &typed);
    let ids = named.iter().flat_map(|named| named.ids.iter().copied());
    let written = ids.clone().chain([&typed]).find(|id| overrides.has(&about((*id).clone())));
    let is_undo = matches!(decision, Decision::Undo { .. });
    let Some(id) = written.or(ids.clone().next().filter(|_| !is_undo)) else {
        let advice = suggest(&typed, totals.students.iter().map(|one| one.student.id()));
        return Err(Error::Usage(match is_undo {
            true => format!("there is no such decision about {typed} to undo"),
            false => format!("there is no student {typed}. {advice}"),
        }));
    };
    let score = named.as_ref().and_then(|named| named.score);
    match &mut decision {
        Decision::Score { score: points, .. } if *points > totals.rounds[round].max_points => {
            let most = totals.rounds[round].max_points;
            return Err(Error::Usage(format!(
                "the round gives {most} points at most. To give more, use `adjust`"
            )));
        }
        Decision::Settle { settled, .. } => {
            let warned =
                score.filter(|score| score.points.is_some() && !score.warning_kinds.is_empty());
            let advice = "One that names an exercise is settled in that exercise's folder";
            let score = warned.ok_or_else(|| {
                Error::Usage(format!("{typed} has no warning to settle. {advice}"))
            })?;
            (settled.warnings, settled.score) = (score.warning_kinds.clone(), score.points);
        }
        _ => {}
    }
    if let Decision::Score { student, .. }
    | Decision::Settle { student, .. }
    | Decision::Adjust { student, .. }
    | Decision::Extend { student, .. } = &mut decision
    {
        student.clone_from(id);
    } else if let Decision::Undo { subject } = &mut decision {
        *subject = about(id.clone());
    }
    let nothing = || files::Fingerprint::default().short(12);
    Ok((decision, score.map_or_else(nothing, |score| score.submission_tag.clone())))
}

impl CourseResults {
    /// Writes all of `decisions` about `round` or none, and then the files that they touch.
    pub fn decide(&self, round: &str, decisions: Vec<Decision>, by: &str) -> Result<Totals> {
        let turn = self.store.take_turn()?;
        let kept = self.kept(&turn)?;
        let (place, round) = (kept.course.place_of(round)?, kept.course.round(round)?);
        let totals = self.publish(&kept, &turn)?;
        let folder = self.round(&kept, round);
        let (path, current) = (folder.store.folder.join(overrides::FILE), folder.overrides()?);
        let mut source = overrides::read_source(&folder.store.folder)?;
        for decision in decisions {
            if matches!(decision, Decision::Extend { .. }) && round.deadline.is_none() {
                return Err(Error::Usage(format!("{} has no deadline to extend", round.name)));
            }
            let (decision, tag) = completed(decision, &totals, place, &current)?;
            source = overrides::edited(&source, &decision, &tag, by)
                .map_err(|cause| bad_file(&path, cause))?;
        }
        drop(totals);
        Overrides::parse(&source, Path::new("not saved"), NO_MAXIMUM)?;
        self.withdraw(&folder)?;
        files::replace(&path, source)?;
        self.publish(&kept, &turn)
    }

    /// Drops what was handed in under this id from `round`, with every attempt and score.
    pub fn forget(&self, round: &str, id: &str) -> Result<Totals> {
        let turn = self.store.take_turn()?;
        let kept = self.kept(&turn)?;
        let folder = self.round(&kept, kept.course.round(round)?);
        let mut info = folder.info()?.filter(|info| info.finished).unwrap_or_default();
        if info.students.remove(&key(id)).is_none() {
            let advice =
                "Name it as an exercise's grades.csv does, once the round is graded to its end";
            return Err(Error::Usage(format!("{round} holds no submission of {id}. {advice}")));
        }
        self.withdraw(&folder)?;
        for exercise in &folder.round.exercises {
            if let Some(store) = folder.exercise(&exercise.name)?
                && store.record(&key(id)).is_some()
            {
                ReviewedClass::open(&store.folder)?.forget(id)?;
            }
        }
        folder.store.save_essential(ROUND, &info)?;
        self.publish(&kept, &turn)
    }
}

//! Opens a course's results folder, and keeps its rounds and its totals up to date.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::history::ROUND;
use super::people::Known;
use super::publish::{RoundFolder, RoundResult};
use super::totals::{self, Progress, RoundHeading, Totals};
use crate::class::html;
use crate::class::moves::ScoreMove;
use crate::class::results::label;
use crate::class::sheet::Sheet;
use crate::class::store::{COURSE, Store, Turn};
use crate::course::{Course, Round};
use crate::error::{Result, bad_file};
use crate::points::Points;

/// The course as its latest run read it, so that a decision needs no `course.toml`.
#[derive(Serialize, Deserialize)]
pub(super) struct KeptCourse {
    pub course: Course,
    pub roster: Vec<Known>,
}

/// The results folder of a course. Others may have it open too.
pub struct CourseResults {
    pub(super) store: Store,
}

fn moves(before: &RoundResult, now: &RoundResult) -> Vec<ScoreMove> {
    let before: HashMap<&str, Option<Points>> =
        before.students.iter().map(|one| (one.student.id(), one.points)).collect();
    let shown =
        |points: Option<Points>| points.map_or("no score".to_owned(), |points| points.to_string());
    let mut moves = Vec::new();
    for score in &now.students {
        let from = before.get(score.student.id()).copied();
        if from.unwrap_or(Some(Points::ZERO)) != score.points {
            moves.push(ScoreMove {
                student: label(&score.student.name, score.student.id()),
                from: from.map_or("new".to_owned(), shown),
                to: shown(score.points),
                crossing: ScoreMove::crossing(from.flatten(), score.points, now.pass_mark),
                why: String::new(),
            });
        }
    }
    moves
}

impl CourseResults {
    /// `None` if no run of a course has made `folder`.
    pub fn existing(folder: &Path) -> Option<Self> {
        Store::with(folder, COURSE).map(|store| Self { store })
    }

    /// Makes the folder if it is new. No other run can open it until this one is dropped.
    pub fn open_for_run(folder: &Path, course: &Course) -> Result<Self> {
        let results = Self { store: Store::open_for_course(folder)? };
        // Another version of the same course replaces a copy that is damaged.
        let kept: Option<KeptCourse> = results.store.aid(COURSE);
        match kept.map(|kept| kept.course.name).filter(|name| *name != course.name) {
            Some(other) => Err(bad_file(
                folder,
                format!(
                    "it holds the results of {other}, not of {}. Choose another folder with --out",
                    course.name
                ),
            )),
            None => Ok(results),
        }
    }

    /// The results folder.
    pub fn folder(&self) -> &Path {
        &self.store.folder
    }

    /// Keeps `course` and its roster for the decisions to come.
    pub(super) fn keep(&self, course: &Course, _: &Turn) -> Result<KeptCourse> {
        let roster = course.roster.as_deref().map(Sheet::roster).transpose()?;
        let roster =
            roster.into_iter().flatten().map(Known::from).filter(|known| !known.ids.is_empty());
        let kept = KeptCourse { course: course.clone(), roster: roster.collect() };
        self.store.remove(totals::FILE)?;
        self.store.save_essential(COURSE, &kept)?;
        Ok(kept)
    }

    pub(super) fn kept(&self, _: &Turn) -> Result<KeptCourse> {
        let gone = || bad_file(self.folder(), "store/course is gone. Grade any round again");
        self.store.essential(COURSE)?.ok_or_else(gone)
    }

    pub(super) fn round<'a>(&self, kept: &'a KeptCourse, round: &'a Round) -> RoundFolder<'a> {
        RoundFolder { store: self.store.within(&round.name), round, roster: &kept.roster }
    }

    /// Removes the totals and the files of `round`, before something that they rest on changes.
    pub(super) fn withdraw(&self, round: &RoundFolder) -> Result<()> {
        self.store.remove(totals::FILE)?;
        round.withdraw()
    }

    fn heading(&self, folder: &RoundFolder) -> Result<(RoundHeading, Option<RoundResult>)> {
        let without_result = |progress| RoundHeading::without_result(&folder.round.name, progress);
        if Store::with(&folder.store.folder, ROUND).is_none() {
            return Ok((without_result(Progress::NotGraded), None));
        }
        let mut heading = without_result(Progress::Unfinished);
        let mut result = folder.current_result()?;
        if result.is_none() {
            self.store.remove(totals::FILE)?;
            let before = folder.last_result();
            result = folder.publish()?;
            heading.moves =
                before.zip(result.as_ref()).map_or(Vec::new(), |(before, now)| moves(&before, now));
        }
        if let Some(RoundResult { max_points, pass_mark, concerns, notices, sheet, .. }) = &result {
            let concerns = [folder.store.edit_warnings(), concerns.clone()].concat();
            let (max_points, pass_mark, notices, sheet) =
                (*max_points, *pass_mark, notices.clone(), sheet.clone());
            heading = RoundHeading {
                progress: Progress::Graded,
                max_points,
                pass_mark,
                concerns,
                notices,
                sheet,
                ..heading
            };
        }
        Ok((heading, result))
    }

    /// The rounds that were graded here, and that the course no longer has.
    fn dropped_rounds(&self, course: &Course) -> Vec<String> {
        let entries = self.folder().read_dir().into_iter().flatten().flatten();
        let rounds = entries.filter(|entry| Store::with(&entry.path(), ROUND).is_some());
        let names = rounds.map(|entry| entry.file_name().to_string_lossy().into_owned());
        names.filter(|name| course.round(name).is_err()).collect()
    }

    pub(super) fn publish(&self, kept: &KeptCourse, _: &Turn) -> Result<Totals> {
        let headings =
            kept.course.rounds.iter().map(|round| self.heading(&self.round(kept, round)));
        let (rounds, results) = headings.collect::<Result<_>>()?;
        let mut totals = Totals::new(&kept.course, rounds, results);
        for RoundHeading { name, .. } in
            totals.rounds.iter().filter(|round| round.progress == Progress::Unfinished)
        {
            totals.warnings.push(format!(
                "{name} is not graded to its end, so nobody has a total. Grade it again"
            ));
        }
        for name in self.dropped_rounds(&kept.course) {
            totals.warnings.push(format!("the course has no round {name} any more, so its points are not in the totals. Rename or remove its folder here"));
        }
        html::write_course(self.folder(), &kept.course, &totals)?;
        totals.write(self.folder())?;
        Ok(totals)
    }

    /// Brings every round and the totals up to date, with what was edited by hand.
    pub fn refresh(&self) -> Result<Totals> {
        let turn = self.store.take_turn()?;
        self.publish(&self.kept(&turn)?, &turn)
    }

    /// Does `change` to the results folder `exercise`. If that is a part of a course's, its round
    /// and the totals follow, and never show the state from before.
    pub fn changing<T>(exercise: &Path, change: impl FnOnce() -> Result<T>) -> Result<T> {
        let exercise = exercise.canonicalize().unwrap_or_default();
        let round = exercise.parent().unwrap_or(&exercise);
        let Some(results) = round.parent().and_then(Self::existing) else { return change() };
        let turn = results.store.take_turn()?;
        let kept = results.kept(&turn)?;
        if let Some(round) = kept.course.rounds.iter().find(|one| round.ends_with(&one.name)) {
            results.withdraw(&results.round(&kept, round))?;
        }
        let changed = change();
        let published = results.publish(&kept, &turn);
        changed.and_then(|changed| published.map(|_| changed))
    }
}

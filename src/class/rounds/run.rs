//! One run of a round: notes the download's attempts, grades each exercise, and publishes.

use std::collections::BTreeMap;

use super::choice::CHOSEN;
use super::folder::{CourseResults, KeptCourse};
use super::history::{Attempt, ExerciseInfo, ROUND, RoundInfo};
use super::publish::RoundFolder;
use super::totals::Totals;
use crate::class::download::{Download, HandIn};
use crate::class::grading::{Class, RunSummary};
use crate::class::identity::{IdSource, Identity};
use crate::class::sheet::Sheet;
use crate::class::store::{Store, tag_of};
use crate::course::{Counting, Course, Round, Share};
use crate::error::Result;
use crate::files::Tree;

/// A run that has begun. Until it finishes, the round has no files that speak for the class.
pub struct RoundRun<'a> {
    results: &'a CourseResults,
    kept: KeptCourse,
    round: &'a Round,
    info: RoundInfo,
    /// Each student's attempts in this download, the latest last, each with its exercises' tags.
    brought: Vec<Vec<(HandIn, BTreeMap<String, String>)>>,
}

fn tag(files: &Result<Tree>) -> Result<String> {
    Ok(tag_of(files.as_ref().ok().map(Share::hash).transpose()?.as_deref()))
}

/// What `hand_in` has of each exercise. One that cannot be read may have any of them.
fn attempt(hand_in: &HandIn, shares: &[Share]) -> Result<Attempt> {
    crate::interrupt::check()?;
    let all = hand_in.unpack();
    let mut programs = BTreeMap::new();
    for share in shares {
        let files = all.clone().and_then(|all| share.files(&all));
        if all.is_err() || files.as_ref().is_ok_and(|files| share.is_among(files)) {
            programs.insert(share.exercise.name.clone(), tag(&files)?);
        }
    }
    let Identity { source, late, .. } = &hand_in.who;
    Ok(Attempt {
        files: tag(&all)?,
        dated: hand_in.dated,
        is_time_given: hand_in.is_time_given,
        called_late: matches!(source, IdSource::Canvas | IdSource::CanvasUnclear).then_some(*late),
        programs,
    })
}

impl<'a> RoundRun<'a> {
    /// Notes the attempts of `download`. `classes` has one for each of the round's exercises.
    /// A round keeps its last sheet unless there is a new one.
    pub fn begin(
        results: &'a CourseResults,
        (course, round): (&Course, &'a Round),
        classes: &[Class],
        download: &Download,
        sheet: Option<&Sheet>,
    ) -> Result<Self> {
        let shares: Vec<Share> = classes.iter().filter_map(|class| class.share).collect();
        let store = results.store.within(&round.name);
        let mut info: RoundInfo = store.essential(ROUND)?.unwrap_or_default();
        info.students.values_mut().for_each(|history| history.went_back = false);
        let mut brought = Vec::new();
        for latest in &download.hand_ins {
            // Which attempt counts, and how late it is, is the round's to say.
            let who = Identity { note: None, late: false, ..latest.who.clone() };
            let history = info.students.entry(who.key()).or_default();
            let (mut own, mut place) = (Vec::new(), 0);
            for hand_in in latest.earlier.iter().chain([latest]) {
                let attempt = attempt(hand_in, &shares)?;
                own.push((hand_in.alone_as(who.clone()), attempt.programs.clone()));
                place = history.add(attempt);
            }
            if classes.iter().any(|class| class.allow_older) {
                history.attempts.truncate(place + 1);
            }
            history.went_back = history.attempts[place..]
                .iter()
                .any(|newer| newer.files != history.attempts[place].files);
            // One who has any exercise is no stray file, so a doubt about another must outlast
            // a download that lacks them.
            if who.source == IdSource::FileName
                && history.attempts.iter().any(|one| !one.programs.is_empty())
            {
                own.iter_mut().for_each(|(hand_in, _)| hand_in.who.source = IdSource::Listed);
            }
            history.who = who;
            brought.push(own);
        }
        for (Class { grader, .. }, share) in classes.iter().zip(shares) {
            let (assignment, lang) = (&grader.assignment, grader.lang);
            let about = ExerciseInfo {
                title: assignment.title(lang).to_owned(),
                max_score: assignment.max_score(),
                pass_mark: assignment.pass_mark(),
            };
            info.exercises.insert(share.exercise.name.clone(), about);
            info.lang = lang;
        }
        info.penalising_system = download.takes_penalties().then(|| download.system.to_owned());
        info.finished = false;

        let turn = results.store.take_turn()?;
        let kept = results.keep(course, &turn)?;
        results.round(&kept, round).withdraw()?;
        results.store.remove(&format!("{}/feedback", round.name))?;
        if sheet.is_some() {
            info.sheet = store.keep_sheet(sheet)?;
        }
        store.save_essential(ROUND, &info)?;
        Ok(Self { results, kept, round, info, brought })
    }

    fn folder(&self) -> RoundFolder<'_> {
        self.results.round(&self.kept, self.round)
    }

    /// For each student, the attempts of this download that may count in `exercise`.
    fn to_grade(&self, exercise: &str) -> Vec<Vec<&HandIn>> {
        let mut students = Vec::new();
        for attempts in &self.brought {
            let Some((latest, _)) = attempts.last() else { continue };
            let counting =
                self.info.students[&latest.who.key()].at(exercise).next_back().map(|(_, tag)| tag);
            let mut tags = Vec::new();
            let mut own: Vec<&HandIn> = Vec::new();
            for (hand_in, programs) in attempts.iter().rev() {
                let may_count = |tag: &&String| {
                    self.round.counting != Counting::Latest || counting == Some(tag)
                };
                if let Some(tag) =
                    programs.get(exercise).filter(may_count).filter(|tag| !tags.contains(tag))
                {
                    tags.push(tag);
                    own.push(hand_in);
                }
            }
            // The record then says that the exercise was skipped, or that it may be misnamed.
            own.extend(counting.is_none().then_some(latest));
            students.push(own);
        }
        students
    }

    /// Grades one exercise. `progress` is told how many students are done, of how many.
    pub fn grade(
        &self,
        class: &Class,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<RunSummary> {
        let exercise = class.share.map_or("", |share| &share.exercise.name);
        let store = Store::open_for_run(&self.folder().store.folder.join(exercise))?;
        store.remove(&format!("store/{CHOSEN}"))?;
        let students = self.to_grade(exercise);
        let nth = |nth: usize| {
            Vec::from_iter(students.iter().filter_map(|own| own.get(nth).copied().cloned()))
        };
        // The round has put the attempts in order, so no age matters to an exercise.
        let class = Class { allow_older: true, ..*class };
        let mut run = class.begin(&store, &nth(0))?;
        let mut activity = RunSummary::default();
        for back in (0..students.iter().map(Vec::len).max().unwrap_or(0)).rev() {
            activity.add(class.grade(&mut run, &nth(back), progress)?);
        }
        run.finish(None)?;
        Ok(activity)
    }

    /// Publishes the round and the totals, with every decision that was made meanwhile.
    pub fn finish(mut self) -> Result<Totals> {
        let turn = self.results.store.take_turn()?;
        let folder = self.results.round(&self.kept, self.round);
        let stores = self.round.exercises.iter().map(|exercise| folder.exercise(&exercise.name));
        let stores: Vec<Store> = stores.filter_map(Result::transpose).collect::<Result<_>>()?;
        // A stray file that earned nothing goes when the download no longer has it.
        self.info.students.retain(|key, history| {
            history.who.source != IdSource::FileName || stores.iter().any(|store| store.holds(key))
        });
        self.info.finished = true;
        folder.store.save_essential(ROUND, &self.info)?;
        self.results.publish(&self.kept, &turn)
    }
}

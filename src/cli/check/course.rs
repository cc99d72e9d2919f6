//! `grader check COURSE`: each exercise that the student has, and the sum of each round.

use std::path::Path;

use super::Check;
use crate::cli::{Exit, MESSAGES, complain, print};
use crate::course::{Course, Exercise, Round, Share, weighted};
use crate::error::{Error, Result};
use crate::files::Tree;
use crate::language::Languages;
use crate::points::Points;
use crate::report::text::{BOLD, mark, paint};
use crate::submission::{self, Accept};
use crate::text::catalogue::{Lang, say};
use crate::text::visible;

/// One exercise's line in the sum.
struct Line {
    text: String,
    points: Points,
    max_points: Points,
    exit: Exit,
}

impl Check {
    /// What the student has, without the course's own files.
    fn files_for(&self, course: &Course) -> Result<Tree> {
        let here = self.submission.as_deref().unwrap_or(Path::new(".")).canonicalize().ok();
        let is_in_course = here.is_some() && here == course.folder;
        let leave_out = course.folder.as_deref().filter(|_| !is_in_course);
        let mut files = match &self.submission {
            Some(path) => submission::open(path, leave_out)?,
            None => submission::nearby(&Languages::built_in(), leave_out)?,
        };
        // A student may write each program beside its exercise's cases.
        files.retain(|path, _| {
            let exercise =
                course.exercises().find(|one| path.starts_with(&format!("{}/", one.path)));
            exercise.filter(|_| is_in_course).is_none_or(|one| {
                *path == format!("{}/{}", one.path, crate::files::file_name(path))
                    && submission::has_name(path, &one.file)
            })
        });
        Ok(files)
    }

    /// Checks one exercise, if it is among `all`, and shows its report.
    fn exercise(
        &self,
        course: &Course,
        round: &Round,
        exercise: &Exercise,
        all: &Tree,
        lang: Lang,
    ) -> Result<Line> {
        let assignment = exercise.open()?;
        let share = Share { course, round, exercise, languages: &assignment.languages };
        let (title, max_points) = (
            visible::line(assignment.title(lang)),
            weighted(assignment.max_score(), exercise.weight),
        );
        if !share.has_own(all) {
            let text = format!(
                "  - {}",
                say!(lang, "exercise-not-here", title = title, file = exercise.file)
            );
            return Ok(Line { text, points: Points::ZERO, max_points, exit: Exit::Success });
        }
        let (score, max_score, exit) =
            match share.files(all).and_then(|files| share.find(&files, Accept::by(&assignment))) {
                Ok(found) => {
                    let path = match &self.submission {
                        Some(named) if !named.is_dir() => named.clone(),
                        named => named.clone().unwrap_or_default().join(&found.path),
                    };
                    let one = Check {
                        assignment: exercise.location.clone(),
                        submission: Some(path),
                        found: Some(found),
                        rounds: Vec::new(),
                        ..self.clone()
                    };
                    let checked = one.once()?;
                    one.deliver(&checked, None)?;
                    print("\n")?;
                    (checked.result.score, checked.result.max_score, checked.exit)
                }
                Err(error) => (None, assignment.max_score(), complain(&error)),
            };
        let [points, max_points] =
            [score.unwrap_or_default(), max_score].map(|points| weighted(points, exercise.weight));
        let shown = score.map_or("?".to_owned(), |_| lang.number(points));
        let text = format!(
            "  {} {title}: {shown} / {}",
            mark(exit == Exit::Success),
            lang.number(max_points)
        );
        Ok(Line { text, points, max_points, exit })
    }

    /// Checks the exercises of every round that the student has begun.
    pub(super) fn run_course(&self, course: &Course) -> Result<Exit> {
        let is_for_one = self.watch || self.fail_under.is_some() || !self.cases.is_empty();
        if is_for_one || !self.command.is_empty() || !self.output.is_only_text() {
            let example = course.exercises().next().map_or("", |exercise| &exercise.location);
            return Err(Error::Usage(format!(
                "these options are for one exercise. Name its folder, such as {example}"
            )));
        }
        let (all, languages, lang) =
            (self.files_for(course)?, Languages::built_in(), self.running.lang(None));
        let (mut sum, mut exit) = (String::new(), Exit::Success);
        for round in course.chosen_rounds(&self.rounds)? {
            let is_here =
                |exercise| Share { course, round, exercise, languages: &languages }.has_own(&all);
            if !round.exercises.iter().any(is_here) {
                continue;
            }
            let lines = round
                .exercises
                .iter()
                .map(|exercise| self.exercise(course, round, exercise, &all, lang));
            let lines: Vec<Line> = lines.collect::<Result<_>>()?;
            let points = lang.number(lines.iter().map(|line| line.points).sum::<Points>());
            let max_points = lang.number(lines.iter().map(|line| line.max_points).sum::<Points>());
            sum +=
                &format!("{}\n", paint(BOLD, format!("{}: {points} / {max_points}", round.name)));
            for line in lines {
                sum += &format!("{}\n", line.text);
                exit = exit.max(line.exit);
            }
        }
        if sum.is_empty() {
            let files = submission::listing(course.exercises().map(|exercise| &*exercise.file));
            return Err(Error::Missing(say!(lang, "no-exercise-here", files = files)));
        }
        print(&sum).map(|()| exit)
    }
}

//! `grader grade COURSE`: every exercise of one round, from one download.

use std::path::PathBuf;

use super::{ClassFormat, Grade, exit_for, showing_progress, tell_activity};
use crate::assignment::Assignment;
use crate::class::download::Download;
use crate::class::grading::{Class, RunSummary};
use crate::class::rounds::{self, CourseResults, RoundRun};
use crate::class::set_up;
use crate::class::sheet::{Sheet, lists};
use crate::cli::{Exit, note, print, warn};
use crate::course::{Course, Round, Share};
use crate::error::{Error, Result};
use crate::pipeline::Grader;
use crate::text::{shorten, suggest};
use crate::{files, report};

impl Grade {
    /// The round that was named, once the other options are known to fit a course.
    fn chosen_round<'c>(&self, course: &'c Course) -> Result<&'c Round> {
        let mut formats =
            self.output.reports.iter().map(|(format, _)| format).chain([&self.output.format]);
        if formats.any(|format| matches!(format, ClassFormat::Json)) {
            let advice = "Read totals.csv, or each exercise's results.json";
            return Err(Error::Usage(format!("a course's results have no JSON. {advice}")));
        }
        if self.shard.is_some() {
            return Err(Error::Usage(
                "--shard is for one assignment. Grade a round without it".to_owned(),
            ));
        }
        match (&self.round, &course.rounds[..]) {
            (Some(name), _) => course.round(name),
            (None, [only]) => Ok(only),
            (None, rounds) => {
                let advice = suggest("", rounds.iter().map(|round| round.name.as_str()));
                Err(Error::Usage(format!("name the download's round with --round. {advice}")))
            }
        }
    }

    fn add_times(&self, download: &mut Download, sheet: Option<&mut Sheet>) -> Result<()> {
        let given = self.times.as_deref().map(lists::times).transpose()?.unwrap_or_default();
        let unused = download.add_times(sheet, &given);
        if !unused.is_empty() {
            warn(&[format!(
                "--times has ids that this download lacks: {}",
                shorten(&unused.join(", "), 200)
            )]);
        }
        Ok(())
    }

    pub(super) fn run_round(&self, course: &Course) -> Result<Exit> {
        let round = self.chosen_round(course)?;
        let assignments = round.exercises.iter().map(|exercise| exercise.open());
        let assignments: Vec<Assignment> = assignments.collect::<Result<_>>()?;
        assignments.iter().for_each(|assignment| warn(&assignment.warnings));
        let mut sheet = self.output.sheet(&[&round.name], &self.output.out.join(&round.name))?;
        let wanted: Vec<&str> =
            round.exercises.iter().flat_map(|one| [&*one.file, &*one.name]).collect();
        let own: Vec<PathBuf> = course.folder.iter().chain(&course.roster).cloned().collect();
        let mut download = self.download(&wanted, &own)?;
        self.add_times(&mut download, sheet.as_mut())?;
        let named = self.named_students(&download)?;
        course.roster.as_deref().map(Sheet::roster).transpose()?;

        let results = CourseResults::open_for_run(&self.output.out, course)?;
        let mut hidden = [&own[..], &[results.folder().to_owned()]].concat();
        // An exercise may be a link to a folder elsewhere.
        hidden.extend(
            course
                .exercises()
                .filter_map(|exercise| std::fs::canonicalize(&exercise.location).ok()),
        );
        let graders =
            assignments.into_iter().map(|assignment| self.grader(assignment, hidden.clone()));
        let graders: Vec<Grader> = graders.collect::<Result<_>>()?;
        self.tell_found(&download, &graders[0]);
        graders.iter().try_for_each(set_up::check_solutions)?;
        let shares = round.exercises.iter().zip(&graders).map(|(exercise, grader)| {
            let share = Share { course, round, exercise, languages: &grader.assignment.languages };
            Class { share: Some(share), ..self.class(grader, &named) }
        });
        let classes: Vec<Class> = shares.collect();

        let run = RoundRun::begin(&results, (course, round), &classes, &download, sheet.as_ref())?;
        let mut activity = RunSummary::default();
        for (exercise, class) in round.exercises.iter().zip(&classes) {
            note(&format!("Grading {}.", exercise.name));
            activity.add(showing_progress(|progress| run.grade(class, progress))?);
        }
        let has_mistake = tell_activity(activity);
        let totals = run.finish()?;
        let summary = rounds::summary(&totals, Some(&round.name), &self.output.out);
        print(&summary)?;
        for (_, path) in &self.output.reports {
            files::replace(path, report::text::plain(&summary))?;
        }
        let exit = exit_for(totals.attention(course.place_of(&round.name)?));
        Ok(if has_mistake { Exit::BadRequest } else { exit })
    }
}

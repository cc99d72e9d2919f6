//! A course's `index.html`: the students by rounds, and who is falling behind.

use std::path::Path;

use askama::Template;
use serde::Serialize;

use super::prose::prose;
use super::{in_address, write_index};
use crate::class::rounds::{ExerciseScore, Progress, RoundScore, StudentTotal, Totals};
use crate::course::Course;
use crate::error::Result;
use crate::points::Points;
use crate::result::Status;
use crate::text::{count, visible};

/// Falling behind is judged by this many of the latest graded rounds.
const RECENT_ROUNDS: usize = 2;

#[derive(Template)]
#[template(path = "course.html")]
struct CoursePage<'a> {
    course: &'a Course,
    totals: &'a Totals,
}

/// What opens from one cell of the table. The texts are safe to show.
#[derive(Serialize)]
struct CellDetails {
    /// For each exercise, the key of the student's page if there is one, and the points in words.
    exercises: Vec<(Option<String>, String)>,
    /// The student's own deadline.
    extension: Option<String>,
    /// Each adjustment's points and its reason.
    adjustments: Vec<(String, String)>,
    /// What else staff should know.
    remarks: Vec<String>,
}

fn exercise_in_words(exercise: &ExerciseScore) -> String {
    let points = match (exercise.status, exercise.points) {
        (Status::Missing, _) => return "nothing handed in".to_owned(),
        (Status::AwaitsMarking, _) => return "awaits marking".to_owned(),
        (_, None) => return "needs a look".to_owned(),
        (_, Some(points)) => points,
    };
    match exercise.days_late {
        0 => points.to_string(),
        days => {
            format!("{points}, less {} for {} late", exercise.penalty, count(days as usize, "day"))
        }
    }
}

fn details(score: &RoundScore) -> CellDetails {
    let by_hand =
        score.set_by_hand.iter().map(|(points, why)| format!("set to {points} by hand: {why}"));
    CellDetails {
        exercises: score
            .exercises
            .iter()
            .map(|one| (one.key.clone(), exercise_in_words(one)))
            .collect(),
        extension: score.extended_to.clone(),
        adjustments: score
            .adjustments
            .iter()
            .map(|one| (one.points.to_string(), one.reason.clone()))
            .collect(),
        remarks: by_hand
            .chain(score.warnings.clone())
            .map(|remark| visible::line(&remark))
            .collect(),
    }
}

fn waits(score: &RoundScore) -> bool {
    score.points.is_none() || !score.warnings.is_empty()
}

impl CoursePage<'_> {
    const ROOT: &'static str = "";
    const SCRIPTS: [&'static str; 4] = ["class", "page", "course", "controls"];

    /// The places of the rounds that are graded.
    fn graded(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.totals.rounds.len())
            .filter(|&round| self.totals.rounds[round].progress == Progress::Graded)
    }

    /// Why a student is falling behind, if so. A round that waits for staff counts against nobody.
    fn behind(&self, student: &StudentTotal) -> Option<String> {
        let Self { course, totals } = self;
        let names = |rounds: &[usize]| {
            Vec::from_iter(rounds.iter().map(|&at| &*totals.rounds[at].name)).join(" and ")
        };
        let settled = self.graded().filter(|&round| totals.points(student, round).is_some());
        let is_missed =
            |round: &usize| course.rounds[*round].must_pass && !totals.has_passed(student, *round);
        let missed: Vec<usize> = settled.clone().filter(is_missed).collect();
        if !missed.is_empty() {
            return Some(format!("has not passed {}, which must be passed", names(&missed)));
        }
        let mut recent: Vec<usize> = settled.rev().take(RECENT_ROUNDS).collect();
        recent.reverse();
        let earned: Points = recent.iter().filter_map(|&round| totals.points(student, round)).sum();
        let most: Points = recent.iter().map(|&round| totals.rounds[round].max_points).sum();
        (earned < most.rescale(Points::whole(2), Points::whole(1)))
            .then(|| format!("has {earned} of {most} in {}", names(&recent)))
    }

    fn is_waiting(&self, student: &StudentTotal) -> bool {
        student.rounds.iter().flatten().any(waits)
    }

    /// Each figure, its label, and the filter of the table that shows those students.
    fn figures(&self) -> [(usize, &'static str, &'static str); 3] {
        let students = || self.totals.students.iter();
        [
            (students().count(), "students", "all"),
            (students().filter_map(|one| self.behind(one)).count(), "falling behind", "behind"),
            (students().filter(|one| self.is_waiting(one)).count(), "wait for staff", "waiting"),
        ]
    }

    /// The text of a student's cell in the round at this place, and its class in the style sheet.
    fn cell(&self, student: &StudentTotal, round: usize) -> (String, &'static str) {
        let Some(score) =
            student.rounds[round].as_ref().filter(|score| score.has_work || waits(score))
        else {
            return ("–".to_owned(), "faint");
        };
        match score.points {
            None => ("waits".to_owned(), "look"),
            Some(points) if waits(score) => (format!("{points} !"), "look"),
            Some(points) if self.totals.has_passed(student, round) => (points.to_string(), "good"),
            Some(points) => (points.to_string(), ""),
        }
    }

    fn passed(&self, round: usize) -> usize {
        self.totals.students.iter().filter(|one| self.totals.has_passed(one, round)).count()
    }

    fn awaiting_marking(&self, round: usize, exercise: &str) -> usize {
        let own = self.totals.scores(round).flat_map(|score| &score.exercises);
        own.filter(|one| one.name == exercise && one.status == Status::AwaitsMarking).count()
    }

    /// `report/class.js`, which has what the cells open.
    fn script(&self) -> String {
        let round = |round: &crate::course::Round| {
            let exercises = round.exercises.iter().map(|one| {
                [
                    visible::line(&one.name),
                    format!("{}/{}", in_address(&round.name), in_address(&one.name)),
                ]
            });
            let deadline = round.deadline.as_ref().map(ToString::to_string);
            serde_json::json!({ "name": round.name, "deadline": deadline, "exercises": Vec::from_iter(exercises) })
        };
        let student = |one: &'_ StudentTotal| {
            (
                one.student.id().to_owned(),
                Vec::from_iter(one.rounds.iter().map(|score| score.as_ref().map(details))),
            )
        };
        let data = (
            Vec::from_iter(self.course.rounds.iter().map(round)),
            Vec::from_iter(self.totals.students.iter().map(student)),
        );
        format!(
            "const [ROUNDS, STUDENTS] = {};\n",
            serde_json::to_string(&data).unwrap_or_default()
        )
    }
}

/// Writes the course's page in its results folder.
pub fn write_course(folder: &Path, course: &Course, totals: &Totals) -> Result<()> {
    let page = CoursePage { course, totals };
    write_index(folder, &page, &page.script())
}

//! Each student's rounds, joined into a total and a final grade.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::people::Known;
use super::publish::RoundResult;
use super::score::RoundScore;
use crate::class::exports;
use crate::class::moves::ScoreMove;
use crate::class::publish::Attention;
use crate::class::sheet::name_key;
use crate::course::{Course, weighted};
use crate::error::Result;
use crate::points::Points;
use crate::text::natural_key;

/// The name of the totals in the results folder.
pub const FILE: &str = "totals.csv";

/// How far a round has got.
#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    NotGraded,
    /// A run is under way or was stopped, or an exercise was added since.
    Unfinished,
    Graded,
}

/// One round, without its students.
pub struct RoundHeading {
    pub name: String,
    pub progress: Progress,
    /// The most that its exercises give. Zero until it is graded.
    pub max_points: Points,
    pub pass_mark: Points,
    /// What a person must settle that is no one student's.
    pub concerns: Vec<String>,
    /// What staff should know before they upload.
    pub notices: Vec<String>,
    /// The name of the filled-in sheet, and how many rows were filled in.
    pub sheet: Option<(String, usize)>,
    /// The points that moved when the totals were last brought up to date.
    pub moves: Vec<ScoreMove>,
}

/// One student in the whole course.
pub struct StudentTotal {
    pub student: Known,
    /// For each round. `None` where it is not graded, or knows nothing of the student.
    pub rounds: Vec<Option<RoundScore>>,
    /// The rounds' points times their weights. `None` while one of them waits.
    pub total: Option<Points>,
    /// The grade earned so far. It is the failing one only once every round is graded.
    pub grade: Option<String>,
}

/// The whole course.
pub struct Totals {
    pub title: String,
    pub rounds: Vec<RoundHeading>,
    /// In the order of their ids.
    pub students: Vec<StudentTotal>,
    /// What a person must settle that is no one round's.
    pub warnings: Vec<String>,
}

impl RoundHeading {
    /// The heading of a round that has no result.
    pub fn without_result(name: &str, progress: Progress) -> Self {
        let (max_points, pass_mark, concerns, notices, sheet, moves) = Default::default();
        Self {
            name: name.to_owned(),
            progress,
            max_points,
            pass_mark,
            concerns,
            notices,
            sheet,
            moves,
        }
    }
}

/// Joins the rounds' scores by the ids that they share, and by nothing else.
fn join(mut scores: Vec<(usize, RoundScore)>, rounds: usize) -> Vec<StudentTotal> {
    // One who has more ids ties together those who have only one of them.
    scores.sort_by_key(|(_, score)| Reverse(score.student.ids.len()));
    let mut students: Vec<StudentTotal> = Vec::new();
    let mut by_id: HashMap<String, usize> = HashMap::new();
    for (round, score) in scores {
        let ids: Vec<String> = score.student.ids.iter().map(|id| id.to_lowercase()).collect();
        let mut same = ids.iter().filter_map(|id| by_id.get(id).copied());
        let place =
            same.find(|&place| students[place].rounds[round].is_none()).unwrap_or_else(|| {
                students.push(StudentTotal {
                    student: Known::default(),
                    rounds: vec![None; rounds],
                    total: None,
                    grade: None,
                });
                students.len() - 1
            });
        for id in ids {
            by_id.entry(id).or_insert(place);
        }
        let known = &mut students[place].student;
        known.add_ids(&score.student.ids);
        if known.name.is_empty()
            || known.ids.contains(&known.name) && !score.student.name.is_empty()
        {
            known.name = score.student.name.clone();
        }
        students[place].rounds[round] = Some(score);
    }
    students.sort_by_cached_key(|one| natural_key(one.student.id()));
    students
}

impl Totals {
    /// `results` has the result of each round that `rounds` calls graded.
    pub fn new(
        course: &Course,
        rounds: Vec<RoundHeading>,
        results: Vec<Option<RoundResult>>,
    ) -> Self {
        let (mut scores, mut strangers) = (Vec::new(), Vec::new());
        for (place, result) in results.into_iter().enumerate() {
            let Some(result) = result else { continue };
            scores.extend(result.students.into_iter().map(|score| (place, score)));
            strangers.extend(result.strangers.into_iter().map(|id| (place, id)));
        }
        let mut students = join(scores, rounds.len());
        let is_stranger = |(place, score): (usize, &Option<RoundScore>)| {
            score.as_ref().is_none_or(|score| {
                strangers.iter().any(|(round, id)| *round == place && id == score.student.id())
            })
        };
        let nobodies =
            students.extract_if(.., |one| one.rounds.iter().enumerate().all(is_stranger));
        let warnings = nobodies
            .map(|one| format!("a decision about {} matches nobody", one.student.id()))
            .collect();
        let mut totals =
            Self { title: course.title.clone(), rounds, students: Vec::new(), warnings };
        for student in &mut students {
            let points = (0..totals.rounds.len())
                .filter(|&round| totals.rounds[round].progress != Progress::NotGraded);
            student.total = points
                .map(|round| {
                    Some(weighted(totals.points(student, round)?, course.rounds[round].weight))
                })
                .sum();
            student.grade = totals.grade(course, student);
        }
        totals.students = students;
        totals.warn_of_namesakes();
        totals
    }

    /// A student's points in the round at this place. Nothing handed in is 0.
    pub fn points(&self, student: &StudentTotal, round: usize) -> Option<Points> {
        let points =
            student.rounds[round].as_ref().map_or(Some(Points::ZERO), |score| score.points);
        points.filter(|_| self.rounds[round].progress == Progress::Graded)
    }

    /// Whether a student has reached the pass mark of the round at this place.
    pub fn has_passed(&self, student: &StudentTotal, round: usize) -> bool {
        self.points(student, round).is_some_and(|points| points >= self.rounds[round].pass_mark)
    }

    fn grade(&self, course: &Course, student: &StudentTotal) -> Option<String> {
        let total = student.total.filter(|_| !course.grades.is_empty())?;
        let mut required = (0..self.rounds.len()).filter(|&round| course.rounds[round].must_pass);
        let reached = course.grades.iter().rfind(|(_, limit)| total >= *limit);
        let earned = reached.filter(|_| required.all(|round| self.has_passed(student, round)));
        let is_over = self.rounds.iter().all(|round| round.progress == Progress::Graded);
        earned.map(|(grade, _)| grade).or(is_over.then_some(&course.failing_grade)).cloned()
    }

    /// Two rows with one name and no round in common may be one student under two ids.
    fn warn_of_namesakes(&mut self) {
        let mut by_name: BTreeMap<String, Vec<&StudentTotal>> = BTreeMap::new();
        for student in self.students.iter().filter(|one| !one.student.name.is_empty()) {
            by_name.entry(name_key(&student.student.name)).or_default().push(student);
        }
        for namesakes in by_name.values() {
            let [first, second, ..] = namesakes[..] else { continue };
            if !first
                .rounds
                .iter()
                .zip(&second.rounds)
                .any(|(one, other)| one.is_some() && other.is_some())
            {
                self.warnings.push(format!(
                    "{} has two rows in the totals, {} and {}, which share no id. If they are one student, give the course a roster that has both ids",
                    first.student.name, first.student.id(), second.student.id()
                ));
            }
        }
    }

    /// The scores of the round at this place.
    pub fn scores(&self, round: usize) -> impl Iterator<Item = &RoundScore> + Clone {
        self.students.iter().filter_map(move |student| student.rounds[round].as_ref())
    }

    /// The worst that is unsettled in the round at this place, or in the course as a whole.
    pub fn attention(&self, round: usize) -> Attention {
        let needs_a_look =
            |score: &RoundScore| score.points.is_none() || !score.warnings.is_empty();
        let has_warnings = !self.warnings.is_empty() || !self.rounds[round].concerns.is_empty();
        if self.scores(round).any(|score| score.is_our_fault) {
            Attention::OurFault
        } else if has_warnings || self.scores(round).any(needs_a_look) {
            Attention::Person
        } else {
            Attention::None
        }
    }

    /// Writes `totals.csv` in `folder`.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let names = self.rounds.iter().map(|round| &*round.name);
        let header = ["id", "name"].into_iter().chain(names).chain(["total", "grade"]);
        let rows = self.students.iter().map(|one| {
            let points =
                (0..self.rounds.len()).map(|round| self.points(one, round)).chain([one.total]);
            let person = [one.student.id().to_owned(), one.student.name.clone()];
            person
                .into_iter()
                .chain(points.map(exports::points_cell))
                .chain([one.grade.clone().unwrap_or_default()])
        });
        exports::write_table(&folder.join(FILE), header, rows)
    }
}

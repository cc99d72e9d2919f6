//! A course: rounds of exercises, with the rules for lateness and for the final grade.

mod deadline;
mod load;
mod share;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use self::deadline::{Counting, Deadline, Late};
pub use self::load::FILE;
pub use self::share::Share;
use crate::assignment::Assignment;
use crate::error::{Error, Result};
use crate::points::Points;
use crate::text::suggest;

/// What a `course.toml` says, once it is checked. A results folder keeps a copy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Course {
    /// The name of the course's folder.
    pub name: String,
    pub title: String,
    /// The course's folder, unless it is bundled.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
    /// The text of `course.toml`.
    #[serde(skip)]
    pub source: String,
    /// The file that lists the course's students.
    #[serde(skip)]
    pub roster: Option<PathBuf>,
    /// In the order in which they were written.
    pub rounds: Vec<Round>,
    /// Each final grade with the least total that earns it, the lowest first.
    pub grades: Vec<(String, Points)>,
    /// The grade of one who reaches no limit, or misses a round that must be passed.
    pub failing_grade: String,
}

/// Exercises that are handed in together.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Round {
    pub name: String,
    pub exercises: Vec<Exercise>,
    pub deadline: Option<Deadline>,
    /// What work after the deadline loses.
    pub late: Late,
    /// Which of a student's attempts counts.
    pub counting: Counting,
    /// What the round's points are multiplied by in the total.
    pub weight: Points,
    /// A student under the round's pass mark fails the course.
    pub must_pass: bool,
    /// The points that pass the round, if not the sum of its exercises' pass marks.
    pub pass_mark: Option<Points>,
}

/// One assignment, as a part of a round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exercise {
    /// The name of its folder.
    pub name: String,
    /// Its folder in the course's, as `course.toml` writes it.
    pub path: String,
    /// What opens it as an [`Assignment`].
    #[serde(skip)]
    pub location: String,
    /// The file that students hand in for it: the assignment's `file`, or else its own name.
    pub file: String,
    /// What its points are multiplied by in the round.
    pub weight: Points,
}

impl Course {
    /// The place among the rounds of the one with this name.
    pub fn place_of(&self, name: &str) -> Result<usize> {
        self.rounds.iter().position(|round| round.name == name).ok_or_else(|| {
            let advice = suggest(name, self.rounds.iter().map(|round| round.name.as_str()));
            Error::Usage(format!("the course has no round {name}. {advice}"))
        })
    }

    /// The round with this name.
    pub fn round(&self, name: &str) -> Result<&Round> {
        Ok(&self.rounds[self.place_of(name)?])
    }

    /// The rounds with these names, or all if none is named.
    pub fn chosen_rounds(&self, names: &[String]) -> Result<Vec<&Round>> {
        names.iter().try_for_each(|name| self.place_of(name).map(drop))?;
        Ok(self
            .rounds
            .iter()
            .filter(|round| names.is_empty() || names.contains(&round.name))
            .collect())
    }

    /// Every exercise, round by round.
    pub fn exercises(&self) -> impl Iterator<Item = &Exercise> {
        self.rounds.iter().flat_map(|round| &round.exercises)
    }
}

impl Exercise {
    /// Loads the exercise's assignment.
    pub fn open(&self) -> Result<Assignment> {
        Assignment::open(&self.location)
    }
}

/// `points` times `weight`, rounded down to hundredths.
pub fn weighted(points: Points, weight: Points) -> Points {
    points.rescale(Points::whole(1), weight)
}

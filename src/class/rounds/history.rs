//! `ROUND/store/round`: every attempt that any download of a round has brought, with its time.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::class::download::Dated;
use crate::class::identity::Identity;
use crate::class::store::KeptSheet;
use crate::course::Deadline;
use crate::points::Points;
use crate::text::catalogue::Lang;

/// The name of a [`RoundInfo`] in its round's store.
pub const ROUND: &str = "round";

/// What the runs of one round have stored, beside their exercises' records.
#[derive(Default, Serialize, Deserialize)]
pub struct RoundInfo {
    /// The latest run has ended.
    pub finished: bool,
    /// The language of the feedback.
    pub lang: Lang,
    /// The course system's name, if it takes late penalties of its own.
    pub penalising_system: Option<String>,
    /// By the exercises' names.
    pub exercises: BTreeMap<String, ExerciseInfo>,
    pub sheet: Option<KeptSheet>,
    /// By the names of the students' files in the exercises' folders.
    pub students: BTreeMap<String, History>,
}

/// What a round needs to know of an assignment.
#[derive(Serialize, Deserialize)]
pub struct ExerciseInfo {
    pub title: String,
    pub max_score: Points,
    pub pass_mark: Points,
}

/// The attempts of one student, or of one group.
#[derive(Default, Serialize, Deserialize)]
pub struct History {
    pub who: Identity,
    /// The earliest first.
    pub attempts: Vec<Attempt>,
    /// The latest download had older work of this student's than an earlier download.
    pub went_back: bool,
}

/// All that a student handed in at one time.
#[derive(Clone, Serialize, Deserialize)]
pub struct Attempt {
    /// The tag of all its files together.
    pub files: String,
    pub dated: Dated,
    /// Staff gave its time, so no download changes that.
    pub is_time_given: bool,
    /// Whether it is late, by a course system that tells that and no time.
    pub called_late: Option<bool>,
    /// For each exercise that it has, the tag of that exercise's files.
    pub programs: BTreeMap<String, String>,
}

impl Attempt {
    /// How many days after `deadline` it was handed in. `None` if that is not known.
    pub fn days_late(&self, deadline: Option<&Deadline>) -> Option<u32> {
        let Some(deadline) = deadline else { return Some(0) };
        let by_system = (self.called_late == Some(false)).then_some(0);
        self.dated.handed_in.map(|time| deadline.days_late(time)).or(by_system)
    }

    /// Whether this is `known` again, with perhaps more told of it.
    fn is_same_as(&self, known: &Self) -> bool {
        let times = self.dated.handed_in.zip(known.dated.handed_in);
        let is_corrected = self.is_time_given || known.is_time_given;
        self.files == known.files && (is_corrected || times.is_none_or(|(new, old)| new == old))
    }

    /// Takes in what was known of this attempt before.
    fn learn_from(&mut self, known: Self) {
        if !self.is_time_given && (known.is_time_given || self.dated.handed_in.is_none()) {
            (self.dated.handed_in, self.is_time_given) =
                (known.dated.handed_in, known.is_time_given);
        }
        self.dated.downloaded = self.dated.downloaded.max(known.dated.downloaded);
        self.called_late = self.called_late.into_iter().chain(known.called_late).min();
    }
}

impl History {
    /// Puts `attempt` in its place by age, and returns that place.
    pub fn add(&mut self, mut attempt: Attempt) -> usize {
        if let Some(at) = self.attempts.iter().rposition(|known| attempt.is_same_as(known)) {
            attempt.learn_from(self.attempts.remove(at));
        }
        let before =
            self.attempts.iter().rposition(|known| !attempt.dated.is_older_than(&known.dated));
        let place = before.map_or(0, |before| before + 1);
        self.attempts.insert(place, attempt);
        place
    }

    /// The attempts that have `exercise`, each with the tag of that exercise's files.
    pub fn at<'a>(
        &'a self,
        exercise: &'a str,
    ) -> impl DoubleEndedIterator<Item = (&'a Attempt, &'a str)> {
        self.attempts
            .iter()
            .filter_map(move |attempt| Some((attempt, &**attempt.programs.get(exercise)?)))
    }

    /// The attempt that tells how late the files with this tag are. Files that were handed in
    /// again unchanged are as early as they first were. Files that no attempt is known to have,
    /// such as misnamed ones, are the latest attempt's.
    pub fn first_with(
        &self,
        exercise: &str,
        tag: &str,
        deadline: Option<&Deadline>,
    ) -> Option<&Attempt> {
        let same = self
            .attempts
            .iter()
            .filter(|one| one.programs.get(exercise).is_some_and(|own| own == tag));
        let rank = |attempt: &&Attempt| {
            let days = attempt.days_late(deadline);
            (days != Some(0), days)
        };
        same.min_by_key(rank).or(self.attempts.last())
    }
}

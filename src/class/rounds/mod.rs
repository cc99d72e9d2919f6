//! A course's results folder. It has a folder for each round, and in that an ordinary results
//! folder for each exercise. A round's points and the totals are worked out from those, the
//! course's rules and staff's decisions, and no program runs for that.

mod choice;
mod decide;
mod feedback;
mod folder;
mod history;
mod people;
mod publish;
mod run;
mod score;
mod summary;
mod totals;

pub use self::folder::CourseResults;
pub use self::run::RoundRun;
pub use self::score::{ExerciseScore, RoundScore};
pub use self::summary::summary;
pub use self::totals::{Progress, StudentTotal, Totals};

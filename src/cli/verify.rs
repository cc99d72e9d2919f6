//! `grader verify`.

use clap::Args;

use super::options::Running;
use super::{Exit, complain, print};
use crate::assignment::Assignment;
use crate::assignment::Helper;
use crate::author::verify::{Depth, Status, verify};
use crate::class::sheet::Sheet;
use crate::course::{Course, weighted};
use crate::error::{Error, Result};
use crate::points::Points;
use crate::report::text::mark;
use crate::text::{count, visible};

/// The arguments of `grader verify`.
#[derive(Args)]
#[command(
    after_help = "Examples:\n  grader verify ./my-exercise\n  grader verify ./my-exercise --mutants"
)]
pub struct Verify {
    /// The folder of an assignment or a course, or a bundled assignment
    assignment: String,
    /// For a course: verify only this round
    #[arg(long = "round", value_name = "NAME")]
    rounds: Vec<String>,
    /// Also make small faults in the reference, and list those that the cases let through
    #[arg(long)]
    mutants: bool,
    #[command(flatten)]
    running: Running,
}

impl Verify {
    pub(super) fn run(&self) -> Result<Exit> {
        crate::interrupt::catch()?;
        match Course::open_with(&self.assignment, &self.rounds)? {
            Some(course) => self.course(&course),
            None => self.assignment(&self.assignment).map(|(exit, _)| exit),
        }
    }

    /// Verifies each exercise, and that the course's limits can be reached.
    fn course(&self, course: &Course) -> Result<Exit> {
        course.roster.as_deref().map(Sheet::roster).transpose()?;
        let (mut exit, mut total, mut unsound) = (Exit::Success, Points::ZERO, Vec::new());
        for round in course.chosen_rounds(&self.rounds)? {
            let mut max_points = Points::ZERO;
            for exercise in &round.exercises {
                let (own, max_score) = match self.assignment(&exercise.location) {
                    Err(Error::Interrupted) => return Err(Error::Interrupted),
                    verified => verified.unwrap_or_else(|error| (complain(&error), Points::ZERO)),
                };
                print("\n")?;
                unsound.extend(
                    (own != Exit::Success)
                        .then(|| format!("{} is not shown to be sound", exercise.path)),
                );
                exit = exit.max(own);
                max_points += weighted(max_score, exercise.weight);
            }
            if let Some(pass_mark) =
                round.pass_mark.filter(|mark| *mark > max_points && exit == Exit::Success)
            {
                unsound.push(format!(
                    "{} needs {pass_mark} points to pass, and gives {max_points}",
                    round.name
                ));
            }
            total += weighted(max_points, round.weight);
        }
        let is_whole = self.rounds.is_empty() && exit == Exit::Success;
        for (grade, limit) in course.grades.iter().filter(|(_, limit)| *limit > total && is_whole) {
            unsound.push(format!(
                "the grade {grade} needs {limit} points, and the course gives {total}"
            ));
        }
        if unsound.is_empty() {
            return print(&format!("The course is sound. It gives {total} points.\n"))
                .map(|()| exit);
        }
        print(&format!("The course is not sound:\n  {}\n", visible::lines(&unsound.join("\n  "))))?;
        Ok(exit.max(Exit::FellShort))
    }

    /// Verifies the assignment at `location`, and tells its full score.
    fn assignment(&self, location: &str) -> Result<(Exit, Points)> {
        let grader = self.running.grader(Assignment::open(location)?, Vec::new())?;
        let assignment = &*grader.assignment;
        let cases = count(assignment.cases.len(), "case");
        let groups = count(assignment.groups.len(), "group");
        let seconds = assignment.limits(None).cpu.as_secs_f64();
        let mut printed = print(&format!(
            "{}: {cases} in {groups}, a full score of {}, {seconds} s of CPU time a case.\n",
            assignment.name,
            assignment.max_score()
        ));
        let mut exit = Exit::Success;
        let empty =
            Helper::Command(["{grader}", "play", crate::games::EMPTY].map(str::to_owned).into());
        let depth = if self.mutants { Depth::WithMutants } else { Depth::Usual };
        let mut warnings = 0;
        verify(&grader, &empty, depth, &mut |claim, status| {
            warnings += usize::from(matches!(status, Status::Warns(_)));
            exit = exit.max(match status {
                Status::Holds(_) | Status::Warns(_) | Status::Skipped(_) => Exit::Success,
                Status::Fails(_) => Exit::FellShort,
                Status::Unknown(_) => Exit::Fault,
            });
            printed = printed.clone().and(print(&line(claim, status)));
        })?;
        printed.and(print(&match exit {
            Exit::Success if warnings == 0 => "The assignment is sound.\n".to_owned(),
            Exit::Success => {
                format!("Nothing failed, but see the {} above.\n", count(warnings, "warning"))
            }
            Exit::FellShort => {
                "The assignment is not sound: mend what is marked above.\n".to_owned()
            }
            _ => "Not everything could be checked on this machine.\n".to_owned(),
        }))?;
        Ok((exit, assignment.max_score()))
    }
}

fn line(claim: &str, status: Status) -> String {
    let (sign, detail) = match status {
        Status::Holds(detail) => (mark(true), detail),
        Status::Warns(detail) => ("!".to_owned(), detail),
        Status::Fails(detail) => (mark(false), detail),
        Status::Skipped(why) => ("-".to_owned(), format!("skipped, {why}")),
        Status::Unknown(error) => ("?".to_owned(), format!("not checked, {error}")),
    };
    format!("  {sign} {}\n", visible::lines(format!("{claim}: {detail}").trim_end_matches(": ")))
}

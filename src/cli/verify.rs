//! `grader verify`.

use clap::Args;

use super::options::Running;
use super::{Exit, print};
use crate::assignment::Assignment;
use crate::assignment::Helper;
use crate::author::verify::{Depth, Status, verify};
use crate::error::Result;
use crate::report::text::mark;
use crate::text::{count, visible};

/// The arguments of `grader verify`.
#[derive(Args)]
#[command(
    after_help = "Examples:\n  grader verify ./my-exercise\n  grader verify ./my-exercise --mutants"
)]
pub struct Verify {
    /// A folder, or a bundled assignment
    assignment: String,
    /// Also make small faults in the reference, and list those that the cases let through
    #[arg(long)]
    mutants: bool,
    #[command(flatten)]
    running: Running,
}

impl Verify {
    pub(super) fn run(&self) -> Result<Exit> {
        crate::interrupt::catch()?;
        let grader = self.running.grader(Assignment::open(&self.assignment)?, Vec::new())?;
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
        Ok(exit)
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

//! `grader verify`.

use clap::Args;

use super::options::Running;
use super::{Exit, print};
use crate::assignment::Assignment;
use crate::assignment::Helper;
use crate::author::verify::{Answer, verify};
use crate::error::Result;
use crate::pipeline::Grader;
use crate::report::text::mark;
use crate::text::{count, visible};

#[derive(Args)]
#[command(after_help = "Example:\n  grader verify ./my-exercise")]
pub struct Verify {
    /// A folder, or a bundled assignment
    assignment: String,
    #[command(flatten)]
    running: Running,
}

impl Verify {
    pub(super) fn run(&self) -> Result<Exit> {
        crate::interrupt::catch()?;
        let mut assignment = Assignment::open(&self.assignment)?;
        super::warn(&assignment.warnings);
        let runner = self.running.runner(&mut assignment, Vec::new())?;
        let grader = Grader::new(
            &assignment,
            &runner,
            self.running.lang(Some(&assignment)),
            self.running.jobs(),
        )?;
        let (cases, groups) =
            (count(assignment.cases.len(), "case"), count(assignment.groups.len(), "group"));
        let seconds = assignment.limits(None).cpu.as_secs_f64();
        let mut printed = print(&format!(
            "{}: {cases} in {groups}, a full score of {}, {seconds} s of CPU time a case.\n",
            assignment.name,
            assignment.max_score()
        ));
        let mut exit = Exit::Success;
        let empty =
            Helper::Command(["{grader}", "play", crate::games::EMPTY].map(str::to_owned).into());
        verify(&grader, &empty, &mut |claim, answer| {
            let (sign, detail, outcome) = match answer {
                Answer::Holds(detail) => (mark(true), detail, Exit::Success),
                Answer::Fails(detail) => (mark(false), detail, Exit::FellShort),
                Answer::Skipped(why) => ("-".to_owned(), format!("skipped, {why}"), Exit::Success),
                Answer::Unknown(error) => {
                    ("?".to_owned(), format!("not checked, {error}"), Exit::Fault)
                }
            };
            exit = exit.max(outcome);
            let line = format!(
                "  {sign} {}\n",
                visible::lines(format!("{claim}: {detail}").trim_end_matches(": "))
            );
            printed = printed.clone().and(print(&line));
        })?;
        printed.and(print(match exit {
            Exit::Success => "The assignment is sound.\n",
            Exit::FellShort => "The assignment is not sound: mend what is marked above.\n",
            _ => "Not everything could be checked on this machine.\n",
        }))?;
        Ok(exit)
    }
}

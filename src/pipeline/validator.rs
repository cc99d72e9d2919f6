//! Checkers and referees, by the Kattis protocol: `VALIDATOR INPUT ANSWER FEEDBACK_FOLDER/ FLAGS`.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path};

use super::case::{CaseRunner, job};
use crate::build::{Kind, Program};
use crate::compare::{Recording, trouble};
use crate::error::{Doing, Error, Result};
use crate::result::outcome::{Cause, Failure, Outcome};
use crate::run::referee::{ACCEPTS, REJECTS, Referee};
use crate::run::{Ending, Executor, Job, Run};
use crate::text::{decode, json_name, shorten};

const MOST_PASSES: usize = 20;

impl<'a> CaseRunner<'a> {
    fn start_validators(&mut self, programs: &[Program], kind: Kind) -> Result<()> {
        for program in &programs[self.validators.len()..] {
            let mut launch = program.launch(kind);
            launch.environment.push(("GRADER_LANG".to_owned(), json_name(self.grader.lang)));
            self.validators.push(Executor::new(self.grader.builder.runner, launch)?);
        }
        Ok(())
    }

    fn arguments(&self, index: usize, input: &Path, feedback: &Path) -> Result<Vec<String>> {
        let [_, answer] = self.grader.case_files(index)?;
        let paths = [
            input.display().to_string(),
            answer.display().to_string(),
            format!("{}{MAIN_SEPARATOR}", feedback.display()),
        ];
        let data = self.grader.assignment.cases[index].check.data();
        Ok(paths.into_iter().chain(data.into_iter().flat_map(|data| data.flags.clone())).collect())
    }

    /// The reason, if it rejected. Any exit but the two of the protocol is the assignment's fault.
    fn rejection(
        &self,
        role: &str,
        index: usize,
        run: &Run,
        feedback: &Path,
    ) -> Result<Option<Cause>> {
        match run.ending {
            Ending::Exited(ACCEPTS) => Ok(None),
            Ending::Exited(REJECTS) => {
                let said = |name| {
                    fs::read(feedback.join(name))
                        .ok()
                        .map(|bytes| decode::output(&bytes))
                        .filter(|text| !text.trim().is_empty())
                };
                let reason =
                    said("teammessage.txt").or(said("judgemessage.txt")).unwrap_or_default();
                Ok(Some(Cause::Rejected(shorten(reason.trim(), 4000))))
            }
            _ => {
                let case = &self.grader.assignment.cases[index];
                let what = if case.is_hidden() {
                    format!("a hidden case, it {}", run.ending)
                } else {
                    format!("{}, it {}", case.name, run.complaint())
                };
                Err(Error::Author(format!(
                    "the assignment's {role} must exit with {ACCEPTS} (accept) or {REJECTS} (reject). In {what}"
                )))
            }
        }
    }

    pub(super) fn check(&mut self, index: usize, output: &Path) -> Result<Option<Failure>> {
        self.start_validators(&self.grader.checkers, Kind::BATCH)?;
        for checker in 0..self.validators.len() {
            let feedback = self.grader.builder.runner.private_folder()?;
            let args =
                self.arguments(index, &self.grader.case_files(index)?[0], feedback.path())?;
            let (run, _) = self.validators[checker].run_alone(Job {
                args: &args,
                given: None,
                input: Some(output),
            })?;
            if let Some(cause) = self.rejection("checker", index, &run, feedback.path())? {
                return Ok(Some(Failure::new(cause)));
            }
        }
        Ok(None)
    }

    /// A referee that accepts and leaves `nextpass.in` gets a new run of the program with it.
    pub(super) fn refereed(&mut self, index: usize) -> Result<(Run, Outcome)> {
        let grader = self.grader;
        let case = &grader.assignment.cases[index];
        self.start_validators(grader.referee.as_slice(), Kind::default())?;
        let feedback = grader.builder.runner.private_folder()?;
        let mut input = grader.case_files(index)?[0].clone();
        let mut dialogue = Vec::new();
        for _ in 0..MOST_PASSES {
            let args = self.arguments(index, &input, feedback.path())?;
            let mut recording = Recording::default();
            let mut referee = Referee::start(&mut self.validators[0], &args, &mut recording)?;
            let run = self
                .executors
                .for_case(case, grader, self.program)?
                .run(job(case, None), &mut referee)?;
            let ruling = referee.ruling()?;
            let trouble = trouble(&run, self.context(case));
            let rejection = self.rejection("referee", index, &ruling.run, feedback.path());
            let failure = match (trouble, rejection) {
                // Many referees crash when their input ends early, which the program then caused.
                (_, _) if ruling.deadlock => Some(Failure::in_run(Cause::Deadlock, &run)),
                (Some(_), Err(error)) if ruling.came_first => return Err(error),
                // As in Kattis, a wrong answer counts before what the program did after it.
                (Some(_), Ok(Some(cause))) if ruling.came_first => {
                    Some(Failure::in_run(cause, &run))
                }
                (Some(trouble), _) => Some(trouble),
                (None, rejection) => rejection?.map(|cause| Failure::in_run(cause, &run)),
            };
            let next = feedback.path().join("nextpass.in");
            dialogue.extend(recording.excerpt());
            if failure.is_some() || !next.is_file() {
                let failure =
                    failure.map(|failure| Failure { before: recording.excerpt(), ..failure });
                return Ok((run, Outcome { dialogue, ..Outcome::of(failure) }));
            }
            input = feedback.path().join("thispass.in");
            fs::rename(&next, &input).on("rename", &next)?;
        }
        Err(Error::Author(format!(
            "the assignment's referee asked for more than {MOST_PASSES} passes"
        )))
    }
}

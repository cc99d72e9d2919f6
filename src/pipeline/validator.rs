//! Checkers and referees, by the Kattis protocol: `VALIDATOR INPUT ANSWER FEEDBACK_FOLDER/ FLAGS`.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path};

use super::case::{CaseRunner, job};
use crate::build::{LaunchMode, Program};
use crate::compare::{Recording, Screen};
use crate::error::{Doing, Error, Result};
use crate::result::outcome::{Cause, Failure, Outcome};
use crate::run::referee::{ACCEPTS, REJECTS, Referee};
use crate::run::{Ending, Executor, Job, Partner, Run};
use crate::text::{decode, json_name, shorten};

const MOST_PASSES: usize = 20;

/// Takes in the behaviours that a validator reported on, and clears them for its next pass.
fn note_behaviours(outcome: &mut Outcome, feedback: &Path) {
    let path = feedback.join("behaviours.txt");
    if let Ok(bytes) = fs::read(&path) {
        outcome.note_behaviours(&decode::output(&bytes));
        // A list that stays is only taken in again.
        let _ = fs::remove_file(&path);
    }
}

impl<'a> CaseRunner<'a> {
    fn start_validators(&mut self, programs: &[Program], mode: LaunchMode) -> Result<()> {
        for program in &programs[self.validators.len()..] {
            let mut launch = program.launch(mode);
            launch.environment.push(("GRADER_LANG".to_owned(), json_name(self.grader.lang)));
            self.validators.push(Executor::new(&self.grader.builder.runner, launch)?);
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
        let data = self.grader.assignment.cases[index].kind.data();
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

    /// Has each checker in turn judge the output of `run`, which is in the file `output`.
    pub(super) fn check(&mut self, index: usize, run: &Run, output: &Path) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        self.start_validators(&self.grader.checkers, LaunchMode::BATCH)?;
        for checker in 0..self.validators.len() {
            let feedback = self.grader.builder.runner.private_folder()?;
            let args =
                self.arguments(index, &self.grader.case_files(index)?[0], feedback.path())?;
            let (ruling, _) = self.validators[checker].run_alone(Job {
                args: &args,
                given: None,
                input: Some(output),
            })?;
            let rejection = self.rejection("checker", index, &ruling, feedback.path())?;
            outcome.failure = rejection.map(|cause| Box::new(Failure::in_run(cause, run)));
            note_behaviours(&mut outcome, feedback.path());
            if outcome.failure.is_some() {
                break;
            }
        }
        Ok(outcome)
    }

    /// Has the referee judge a game that `play` holds with it, and gives its reason if it rejects.
    pub(super) fn another_game(
        &mut self,
        index: usize,
        play: impl FnOnce(&mut dyn Partner) -> Result<Run>,
    ) -> Result<Option<Cause>> {
        let grader = self.grader;
        self.start_validators(grader.referee.as_slice(), LaunchMode::default())?;
        let feedback = grader.builder.runner.private_folder()?;
        let args = self.arguments(index, &grader.case_files(index)?[0], feedback.path())?;
        let mut recording = Recording::default();
        let mut referee = Referee::start(&mut self.validators[0], &args, &mut recording)?;
        play(&mut Screen::new(&mut referee, grader.assignment.presentation))?;
        let ruling = referee.ruling()?;
        self.rejection("referee", index, &ruling.run, feedback.path())
    }

    /// A referee that accepts and leaves `nextpass.in` gets a new run of the program with it.
    pub(super) fn refereed(&mut self, index: usize) -> Result<(Run, Outcome)> {
        let grader = self.grader;
        let case = &grader.assignment.cases[index];
        self.start_validators(grader.referee.as_slice(), LaunchMode::default())?;
        let feedback = grader.builder.runner.private_folder()?;
        let mut input = grader.case_files(index)?[0].clone();
        let mut outcome = Outcome::default();
        for _ in 0..MOST_PASSES {
            let args = self.arguments(index, &input, feedback.path())?;
            let mut recording = Recording::default();
            let mut referee = Referee::start(&mut self.validators[0], &args, &mut recording)?;
            let run = self.executors.for_case(case, grader, self.program)?.run(
                job(case, None),
                &mut Screen::new(&mut referee, grader.assignment.presentation),
            )?;
            let ruling = referee.ruling()?;
            let trouble = self.trouble(case, &run);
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
            outcome.dialogue.extend(recording.excerpt());
            outcome.failure =
                failure.map(|failure| Box::new(Failure { before: recording.excerpt(), ..failure }));
            note_behaviours(&mut outcome, feedback.path());
            if outcome.failure.is_some() || !next.is_file() {
                return Ok((run, outcome));
            }
            input = feedback.path().join("thispass.in");
            fs::rename(&next, &input).on("rename", &next)?;
        }
        Err(Error::Author(format!(
            "the assignment's referee asked for more than {MOST_PASSES} passes"
        )))
    }
}

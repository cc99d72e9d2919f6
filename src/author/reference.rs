//! Starts the assignment's reference, and talks with it.

use crate::assignment::transcript::{Step, Transcript};
use crate::build::{Builder, HelperRole, LaunchMode, Program};
use crate::compare::{Context, trouble};
use crate::error::{Error, Result};
use crate::run::{Ending, Executor, Flow, Job, Partner, Readiness, Reply, Run, Wait};
use crate::text::decode;

/// The reference, built.
pub fn program(builder: &Builder) -> Result<Program> {
    let missing =
        "assignment.toml names no reference. Add one, such as: reference = \"reference.py\"";
    let reference = builder.assignment.reference.as_ref();
    builder.helper(HelperRole::Reference, reference.ok_or(Error::Author(missing.to_owned()))?, None)
}

/// A place to hold dialogues with one of the author's programs.
pub fn executor<'a>(builder: &'a Builder, program: &Program) -> Result<Executor<'a>> {
    Executor::new(&builder.runner, program.launch(LaunchMode::default()))
}

/// The partner that asks a function for each input.
struct Questioner<F> {
    /// What was printed before each input, and after the last.
    outputs: Vec<Vec<u8>>,
    choose: F,
}

/// Runs a program, and returns what it printed before each input and after the last. `choose` gets
/// the number of inputs so far and the latest output, and stops the program by giving no line.
pub fn converse(
    executor: &mut Executor,
    job: Job,
    choose: impl FnMut(usize, &str) -> Result<Option<String>>,
) -> Result<(Vec<String>, Run)> {
    let mut partner = Questioner { outputs: vec![Vec::new()], choose };
    let run = executor.run(job, &mut partner)?;
    Ok((partner.outputs.iter().map(|output| decode::output(output)).collect(), run))
}

/// Whether a run of the reference neither crashed nor hit a limit.
pub fn went_well(run: &Run) -> bool {
    trouble(
        run,
        Context {
            last_words: &crate::language::last_words(None, run, &Default::default()),
            exit_code: None,
        },
    )
    .is_none()
        && !matches!(run.ending, Ending::Exited(1..) if !run.stderr.is_empty())
}

impl<F: FnMut(usize, &str) -> Result<Option<String>>> Partner for Questioner<F> {
    fn hear(&mut self, output: &[u8]) -> Result<Flow> {
        if let Some(last) = self.outputs.last_mut() {
            last.extend(output);
        }
        Ok(Flow::Continue)
    }

    fn readiness(&mut self) -> Readiness {
        if self.outputs.last().is_some_and(Vec::is_empty) {
            Readiness::Early
        } else {
            Readiness::Unknown
        }
    }

    fn answer(&mut self, wait: Wait) -> Result<Reply> {
        if wait == Wait::Guessed && self.outputs.len() == 1 && self.outputs[0].is_empty() {
            return Ok(Reply::Later);
        }
        let step = self.outputs.len() - 1;
        let Some(input) = (self.choose)(step, &decode::output(&self.outputs[step]))? else {
            return Ok(Reply::Stop);
        };
        self.outputs.push(Vec::new());
        Ok(Reply::line(&input))
    }
}

/// The case that expects a dialogue which `converse` has held.
pub fn transcript(outputs: &[String], inputs: &[String], run: &Run) -> Transcript {
    Transcript {
        stops: run.ending == Ending::Stopped,
        ..Transcript::new(steps(outputs.iter(), inputs))
    }
}

/// Each output with the input that follows it.
pub fn steps<'a>(outputs: impl Iterator<Item = &'a String>, inputs: &[String]) -> Vec<Step> {
    let step = |(number, output): (usize, &String)| {
        Step::plain(output, inputs.get(number).map(String::as_str))
    };
    outputs.enumerate().map(step).collect()
}

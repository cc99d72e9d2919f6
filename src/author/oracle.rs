//! Asks the reference what it does after given inputs, and remembers.

use std::collections::HashMap;

use super::answers::PromptKind;
use crate::compare::{Context, trouble};
use crate::error::{Error, Result};
use crate::run::{Ending, Executor, Flow, Job, Partner, Readiness, Reply, Run, Wait};
use crate::text::{decode, shorten};

/// The partner that asks a function for each input. `None` stops the program.
pub struct Explorer<F> {
    /// What was printed before each input, and after the last.
    outputs: Vec<Vec<u8>>,
    choose: F,
}

/// Runs a program, and returns what it printed in each step.
pub fn explore(
    executor: &mut Executor,
    choose: impl FnMut(usize, &str) -> Result<Option<String>>,
) -> Result<(Vec<String>, Run)> {
    let mut explorer = Explorer { outputs: vec![Vec::new()], choose };
    let run = executor.run(Job::default(), &mut explorer)?;
    Ok((explorer.outputs.iter().map(|output| decode::output(output)).collect(), run))
}

/// Whether a run of the reference neither crashed nor hit a limit.
pub fn went_well(run: &Run) -> bool {
    trouble(run, Context { sources: &Default::default(), language: None, exit_code: None })
        .is_none()
        && !matches!(run.ending, Ending::Exited(1..) if !run.stderr.is_empty())
}

impl<F: FnMut(usize, &str) -> Result<Option<String>>> Partner for Explorer<F> {
    fn hear(&mut self, output: &[u8]) -> Result<Flow> {
        self.outputs.last_mut().into_iter().for_each(|last| last.extend(output));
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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reaction {
    pub output: String,
    /// The kind of prompt that it then waits at. `None` if it has ended.
    pub prompt: Option<usize>,
}

pub struct Oracle<'a> {
    executor: Executor<'a>,
    pub kinds: &'a [PromptKind],
    known: HashMap<Vec<String>, Reaction>,
    pub runs: usize,
}

fn after(inputs: &[String]) -> String {
    if inputs.is_empty() {
        "at the start".to_owned()
    } else {
        format!("after the inputs {inputs:?}")
    }
}

impl<'a> Oracle<'a> {
    pub fn new(executor: Executor<'a>, kinds: &'a [PromptKind]) -> Self {
        Self { executor, kinds, known: HashMap::new(), runs: 0 }
    }

    fn accepts(kinds: &[PromptKind], prompt: Option<usize>, input: &str) -> bool {
        prompt.is_some_and(|prompt| kinds[prompt].choices.iter().any(|choice| choice.text == input))
    }

    /// The reactions to the start and to each input. They stop where the program ends, or waits
    /// at a prompt for which the next input is not meant.
    pub fn ask(&mut self, inputs: &[String]) -> Result<Vec<Reaction>> {
        let mut reactions = Vec::new();
        for length in 0..=inputs.len() {
            let Some(reaction) = self.known.get(&inputs[..length]) else { return self.run(inputs) };
            reactions.push(reaction.clone());
            if !inputs
                .get(length)
                .is_some_and(|input| Self::accepts(self.kinds, reaction.prompt, input))
            {
                break;
            }
        }
        Ok(reactions)
    }

    fn run(&mut self, inputs: &[String]) -> Result<Vec<Reaction>> {
        self.runs += 1;
        let kinds = self.kinds;
        let mut prompts: Vec<usize> = Vec::new();
        let (outputs, run) = explore(&mut self.executor, |step, output| {
            let line = output.trim_end().lines().last().unwrap_or_default();
            let matching = (0..kinds.len())
                .filter(|&kind| line.contains(&kinds[kind].text))
                .max_by_key(|&kind| kinds[kind].text.len());
            let unknown = || {
                let advice = "Add a [[generate.prompts]] whose `text` is a part of that line. If the line is missing, flush the reference's output";
                Error::Author(format!(
                    "{}, the reference waits at \"{}\", which no prompt describes. {advice}",
                    after(&inputs[..step]),
                    shorten(line, 200)
                ))
            };
            prompts.push(
                matching
                    .or(prompts.last().copied().filter(|_| line.is_empty()))
                    .ok_or_else(unknown)?,
            );
            Ok(inputs
                .get(step)
                .filter(|input| Self::accepts(kinds, prompts.last().copied(), input))
                .cloned())
        })?;
        if !went_well(&run) {
            let advice = "Mend the reference, or leave the answer out with `skip` at its prompt";
            return Err(Error::Author(format!(
                "{}, the reference {}\n{advice}",
                after(&inputs[..outputs.len() - 1]),
                run.complaint()
            )));
        }
        let reactions: Vec<Reaction> = outputs
            .into_iter()
            .enumerate()
            .map(|(step, output)| Reaction { output, prompt: prompts.get(step).copied() })
            .collect();
        for (step, reaction) in reactions.iter().enumerate() {
            let first =
                self.known.entry(inputs[..step].to_vec()).or_insert_with(|| reaction.clone());
            if first != reaction {
                let [once, again] =
                    [&first.output, &reaction.output].map(|output| shorten(output, 200));
                let advice = "Cases cannot be generated from a random reference: give it a fixed seed, or write a referee";
                return Err(Error::Author(format!(
                    "{}, the reference printed {once:?} in one run and {again:?} in another. {advice}",
                    after(&inputs[..step])
                )));
            }
        }
        Ok(reactions)
    }
}

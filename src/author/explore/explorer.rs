//! Asks the reference what it does after given answers, and runs it only for what is not known.

use std::collections::VecDeque;

use super::roads::{Reaction, Road, Roads, arguments, describe};
use crate::author::answers::{COMMAND_LINE, Choice, PromptKinds, UNDESCRIBED};
use crate::author::player::{QuickRunner, ResidentHome};
use crate::author::progress::Progress;
use crate::author::reference::{self, went_well};
use crate::build::Builder;
use crate::error::{Error, Result};
use crate::run::Ending;
use crate::text::{last_line, shorten};

/// The reference, and the roads that it has been led along.
pub struct Explorer<'a> {
    player: QuickRunner<'a>,
    pub progress: &'a Progress,
    pub prompts: &'a PromptKinds,
    pub roads: Roads,
    /// How often the reference has been started.
    pub runs: usize,
    demands_exit_codes: bool,
    /// The first road on which it ended with a code other than 0.
    pub failing_exit: Option<Road>,
}

/// One run of the reference, while it goes on.
struct Visit<'a> {
    prompts: &'a PromptKinds,
    roads: &'a mut Roads,
    road: Road,
    /// The answer that is being typed, what is left of it, and the output after its lines so far.
    choice: Choice,
    lines: VecDeque<String>,
    outputs: Vec<String>,
    typed: Vec<String>,
}

impl Visit<'_> {
    /// A reference that prints nothing is still at the prompt that it was at.
    fn prompt_after(&self, output: &str) -> usize {
        let line = last_line(output);
        let stays = line.is_empty() && self.choice.prompt != COMMAND_LINE;
        self.prompts.of_line(line).unwrap_or(if stays { self.choice.prompt } else { UNDESCRIBED })
    }

    fn finish_answer(&mut self, prompt: Option<usize>, exit_code: Option<i32>) -> Result<()> {
        let reaction = Reaction { outputs: std::mem::take(&mut self.outputs), prompt, exit_code };
        self.road = match self.roads.after(self.road, &self.choice) {
            None => self.roads.add(self.road, self.choice.clone(), reaction),
            Some(known) if **self.roads.reaction(known) == reaction => known,
            Some(known) => {
                let once = shorten(&self.roads.reaction(known).outputs.concat(), 200);
                let again = shorten(&reaction.outputs.concat(), 200);
                let advice = "Cases cannot be generated from a random reference: give it a fixed seed, or write a referee";
                return Err(Error::Author(format!(
                    "{}, the reference printed {once:?} in one run and {again:?} in another. {advice}",
                    self.roads.describe(known)
                )));
            }
        };
        Ok(())
    }

    fn next_line(
        &mut self,
        output: &str,
        choose: &mut dyn FnMut(&Roads, Road) -> Option<Choice>,
    ) -> Result<Option<String>> {
        self.outputs.push(output.to_owned());
        let prompt = self.prompt_after(output);
        if self.lines.is_empty() || ![self.choice.prompt, UNDESCRIBED].contains(&prompt) {
            self.finish_answer(Some(prompt), None)?;
            let Some(choice) = choose(self.roads, self.road) else { return Ok(None) };
            self.lines = choice.text.split('\n').map(str::to_owned).collect();
            self.choice = choice;
        }
        let line = self.lines.pop_front();
        self.typed.extend(line.clone());
        Ok(line)
    }
}

impl<'a> Explorer<'a> {
    /// Builds the assignment's reference, and knows nothing of it yet.
    pub fn of_reference<'r: 'a>(
        builder: &'r Builder,
        home: &'a mut ResidentHome<'r>,
        prompts: &'a PromptKinds,
        progress: &'a Progress,
    ) -> Result<Self> {
        let player = QuickRunner::new(builder, &reference::program(builder)?, home)?;
        let demands_exit_codes =
            builder.assignment.generate.as_ref().is_some_and(|table| table.exit_codes);
        Ok(Self {
            player,
            progress,
            prompts,
            roads: Roads::new(),
            runs: 0,
            demands_exit_codes,
            failing_exit: None,
        })
    }

    /// Where the first declared answer is due: on the command line, or else at the first prompt.
    pub fn start(&mut self) -> Result<Road> {
        if self.prompts[COMMAND_LINE].choices.is_empty() {
            self.follow(Road::EMPTY, &[self.prompts.choice(COMMAND_LINE, "")])
        } else {
            Ok(Road::EMPTY)
        }
    }

    /// Goes on from a road, until the reference ends or waits at a prompt for which the next
    /// choice is not meant.
    pub fn follow(&mut self, from: Road, choices: &[Choice]) -> Result<Road> {
        let mut left = choices.iter();
        self.walk_foreseeing(from, choices, &mut |roads, road| {
            left.next().filter(|choice| Some(choice.prompt) == roads.prompt(road)).cloned()
        })
    }

    /// Goes on from a road, until the reference ends or `choose` gives no answer.
    pub fn walk(
        &mut self,
        road: Road,
        choose: &mut dyn FnMut(&Roads, Road) -> Option<Choice>,
    ) -> Result<Road> {
        self.walk_foreseeing(road, &[], choose)
    }

    /// Whether the reference has been quick and sound enough to run in a resident so far.
    pub fn is_quick(&self) -> bool {
        self.player.is_quick()
    }

    /// A [`walk`](Self::walk) on which `choose` is likely to give the `foreseen` answers.
    fn walk_foreseeing(
        &mut self,
        mut road: Road,
        mut foreseen: &[Choice],
        choose: &mut dyn FnMut(&Roads, Road) -> Option<Choice>,
    ) -> Result<Road> {
        while self.roads.prompt(road).is_some()
            && let Some(choice) = choose(&self.roads, road)
        {
            foreseen = foreseen.get(1..).unwrap_or_default();
            match self.roads.after(road, &choice) {
                Some(known) => road = known,
                None => return self.run(road, choice, foreseen, choose),
            }
        }
        Ok(road)
    }

    fn run(
        &mut self,
        known: Road,
        new: Choice,
        foreseen: &[Choice],
        choose: &mut dyn FnMut(&Roads, Road) -> Option<Choice>,
    ) -> Result<Road> {
        self.runs += 1;
        self.progress.note_runs(self.runs);
        let mut planned = VecDeque::from(self.roads.choices(known));
        let command_line = planned.front().unwrap_or(&new).clone();
        planned.push_back(new);
        planned.pop_front();
        let args = arguments(&command_line.text);
        let lines = planned.iter().chain(foreseen).flat_map(|choice| choice.text.split('\n'));
        let lines = lines.map(str::to_owned).collect();
        let mut visit = Visit {
            prompts: self.prompts,
            roads: &mut self.roads,
            road: Road::EMPTY,
            choice: command_line,
            lines: VecDeque::new(),
            outputs: Vec::new(),
            typed: Vec::new(),
        };
        let mut choose = |roads: &Roads, road| planned.pop_front().or_else(|| choose(roads, road));
        let (mut outputs, run) =
            self.player.converse(&args, lines, |output| visit.next_line(output, &mut choose))?;
        if !went_well(&run) {
            let advice = "Mend the reference, or leave the answer out with `skip` at its prompt";
            let place = describe(&args, &visit.typed);
            return Err(Error::Author(format!(
                "{place}, the reference {}\n{advice}",
                run.complaint()
            )));
        }
        if let Ending::Exited(code) = run.ending {
            visit.outputs.extend(outputs.pop());
            visit.finish_answer(None, self.demands_exit_codes.then_some(code))?;
            if code != 0 {
                self.failing_exit.get_or_insert(visit.road);
            }
        }
        Ok(visit.road)
    }

    /// What is wrong if the road ends at a prompt that the manifest does not describe.
    pub fn undescribed(&self, road: Road) -> Option<String> {
        let reaction = self.roads.reaction(road);
        let output = reaction.outputs.last().filter(|_| reaction.prompt == Some(UNDESCRIBED))?;
        let advice = "Add a [[generate.prompts]] whose `text` is a part of that line. If the line is missing, flush the reference's output";
        Some(format!(
            "{}, the reference waits at \"{}\", which no prompt describes. {advice}",
            self.roads.describe(road),
            shorten(last_line(output), 200)
        ))
    }
}

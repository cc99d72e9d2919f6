//! Holds many short dialogues with one program: in its language's resident where that takes the
//! program, and otherwise in a process for each.

use super::evidence::mutants::Survivor;
use super::reference::converse;
use crate::assignment::Visibility;
use crate::build::{Builder, LaunchMode, Program};
use crate::error::Result;
use crate::run::{Ending, Executor, Job, Played, Reply, Resident, Run};

/// A resident is given all its lines at once, so each line that was not foreseen costs a new
/// play. After this many, a fork is quicker.
const PLAYS_PER_FORK: usize = 6;

/// What a program printed before each input and after the last, and how the run ended.
pub type Conversation = (Vec<String>, Run);

/// The place that a [`QuickRunner`]'s resident runs in, which must outlive the player.
#[derive(Default)]
pub struct ResidentHome<'r>(Option<Executor<'r>>);

/// One program, ready for dialogues.
pub struct QuickRunner<'a> {
    executor: Executor<'a>,
    resident: Option<Resident<'a>>,
    /// The program starts by a fork of its interpreter.
    forks: bool,
    /// Some dialogue was more than the resident could play.
    has_declined: bool,
}

/// Has `work` play each of the mutants. One resident serves mutant after mutant, since starting it
/// takes longer than playing a suite.
pub fn play_each<'m, T>(
    builder: &Builder,
    mutants: impl IntoIterator<Item = &'m Survivor>,
    mut work: impl FnMut(&mut QuickRunner) -> Result<T>,
) -> Result<Vec<T>> {
    let mut results = Vec::new();
    let mut left = mutants.into_iter().peekable();
    while let Some(first) = left.next() {
        let mut home = ResidentHome::default();
        let mut player = QuickRunner::new(builder, &first.program, &mut home)?;
        results.push(work(&mut player)?);
        while let Some(Survivor { mutant, program }) = left.peek()
            && program.main.as_ref() == Some(&mutant.file)
            && let Some(resident) = &mut player.resident
            && resident.switch_to(mutant.source.as_bytes())?
        {
            player.executor =
                Executor::new(&builder.runner, program.launch(LaunchMode::default()))?;
            results.push(work(&mut player)?);
            left.next();
        }
    }
    Ok(results)
}

impl<'a> QuickRunner<'a> {
    /// Starts the resident of `program`, if it has one.
    pub fn new<'r: 'a>(
        builder: &'r Builder,
        program: &Program,
        home: &'a mut ResidentHome<'r>,
    ) -> Result<Self> {
        let launch = builder.with_resident(program)?.launch(LaunchMode::default());
        home.0 = Resident::executor(&builder.runner, &launch, Visibility::Staff)?;
        let resident = home.0.as_mut().map(|executor| Resident::start(executor, launch.limits));
        Ok(Self {
            resident: resident.transpose()?.flatten(),
            forks: launch.spawner.is_some(),
            has_declined: false,
            executor: Executor::new(&builder.runner, launch)?,
        })
    }

    /// Whether a resident has played every dialogue that it was offered: none crashed or was slow.
    pub fn is_quick(&self) -> bool {
        self.resident.is_some() && !self.has_declined
    }

    /// The dialogue in which `lines` are typed, if the resident can play it.
    fn in_resident(&mut self, lines: &[String]) -> Result<Option<Conversation>> {
        let Some(resident) = &mut self.resident else { return Ok(None) };
        let replies: Vec<Reply> = lines.iter().map(|line| Reply::line(line)).collect();
        match resident.play(&replies)? {
            Played::Trace(trace) => return Ok(Some((trace.outputs(), trace.run))),
            Played::Unsure => {}
            Played::Gone => self.resident = None,
        }
        self.has_declined = true;
        Ok(None)
    }

    /// Types `lines`, and stops the program at its next wait. With `must_be_quick`, it gives `None`
    /// where the resident declines, and spares the process that would show why.
    pub fn play(
        &mut self,
        args: &[String],
        lines: &[String],
        must_be_quick: bool,
    ) -> Result<Option<Conversation>> {
        if args.is_empty() && self.resident.is_some() {
            let heard = self.in_resident(lines)?;
            if heard.is_some() || must_be_quick {
                return Ok(heard);
            }
        }
        let job = Job { args, ..Job::default() };
        converse(&mut self.executor, job, |step, _| Ok(lines.get(step).cloned())).map(Some)
    }

    /// Lets `choose` answer each output, until it gives no line. `foreseen` are the lines that it
    /// is likely to give.
    pub fn converse(
        &mut self,
        args: &[String],
        mut foreseen: Vec<String>,
        mut choose: impl FnMut(&str) -> Result<Option<String>>,
    ) -> Result<Conversation> {
        let mut typed: Vec<String> = Vec::new();
        let most_plays = if self.forks { PLAYS_PER_FORK } else { usize::MAX };
        'plays: for _ in (0..most_plays).take_while(|_| args.is_empty()) {
            let Some((mut outputs, run)) = self.in_resident(&foreseen)? else { break };
            let waits = outputs.len() - usize::from(run.ending != Ending::Stopped);
            for step in typed.len()..waits {
                let Some(line) = choose(&outputs[step])? else {
                    outputs.truncate(step + 1);
                    return Ok((outputs, Run { ending: Ending::Stopped, ..run }));
                };
                typed.push(line);
                if foreseen.get(step) != typed.last() {
                    foreseen.clone_from(&typed);
                    continue 'plays;
                }
            }
            return Ok((outputs, run));
        }
        converse(&mut self.executor, Job { args, ..Job::default() }, |step, output| {
            typed.get(step).map_or_else(|| choose(output), |line| Ok(Some(line.clone())))
        })
    }
}

//! Learns the reference's situations as a Mealy machine, after Angluin's L* with Rivest and
//! Schapire's handling of counterexamples. Two situations are the same until some inputs, tried
//! in both, get different reactions.

use std::collections::HashMap;
use std::sync::Arc;

use super::explorer::Explorer;
use super::roads::{Reaction, Road};
use crate::author::answers::Choice;
use crate::error::{Error, Result};
use crate::random::Random;

const WALKS_PER_SITUATION: usize = 6;
const FEWEST_WALKS: usize = 150;
const LONGEST_WALK: u64 = 24;
/// How many situations are told apart, unless the author says.
const MOST_SITUATIONS: usize = 100;
/// A reference with more than that, such as a board or a list, has no end of them. The nearest few
/// then tell as much as a hundred, and walks find the rest.
const NEAREST_SITUATIONS: usize = 25;
const MOST_ROUNDS: usize = 40;

/// A state in which the reference waits.
pub struct Situation {
    /// The shortest road that leads here.
    pub road: Road,
    pub prompt: usize,
    /// One for each of the prompt's choices.
    pub moves: Vec<Transition>,
}

/// One choice in one situation.
pub struct Transition {
    pub choice: Choice,
    /// The situation's road, and then the choice.
    pub road: Road,
    /// `None` if the program ends, or if the situation is beyond the budget.
    pub target: Option<usize>,
}

/// The situations that were told apart.
#[derive(Default)]
pub struct SituationMap {
    /// The first is the start. There are none if the program asks nothing.
    pub situations: Vec<Situation>,
    /// Every situation was reached, and no test found another.
    pub complete: bool,
}

/// Answers that tell the situations of one kind of prompt apart.
type Probe = Vec<Choice>;

/// How many situations to tell apart.
#[derive(Clone, Copy)]
enum Budget {
    /// All of them, or none if there are more than this.
    All(usize),
    /// Up to this many, those nearest to the start.
    Nearest(usize),
}

/// Finds up to `most_situations`, those nearest to the start.
pub fn learn(explorer: &mut Explorer, most_situations: Option<usize>) -> Result<SituationMap> {
    if most_situations.is_none() {
        let machine = learn_within(explorer, Budget::All(MOST_SITUATIONS))?;
        if machine.complete {
            return Ok(machine);
        }
    }
    learn_within(explorer, Budget::Nearest(most_situations.unwrap_or(NEAREST_SITUATIONS).max(1)))
}

fn learn_within(explorer: &mut Explorer, budget: Budget) -> Result<SituationMap> {
    let mut probes: Vec<Vec<Probe>> = Vec::new();
    for kind in explorer.prompts.iter() {
        probes.push(vec![kind.choices.iter().take(1).cloned().collect()]);
    }
    let mut machine = hypothesis(explorer, &probes, budget)?;
    for _ in 0..MOST_ROUNDS {
        let Some(probe) = refute(explorer, &machine)? else { return Ok(machine) };
        probes[probe[0].prompt].push(probe);
        machine = hypothesis(explorer, &probes, budget)?;
    }
    Ok(SituationMap { complete: false, ..machine })
}

/// The reactions to the choices, given after a road.
fn reactions(
    explorer: &mut Explorer,
    from: Road,
    choices: &[Choice],
) -> Result<Vec<Arc<Reaction>>> {
    let mut road = explorer.follow(from, choices)?;
    let mut reactions = Vec::new();
    while let Some((before, _)) = explorer.roads.last(road).filter(|_| road != from) {
        reactions.push(explorer.roads.reaction(road).clone());
        road = before;
    }
    reactions.reverse();
    Ok(reactions)
}

fn hypothesis(
    explorer: &mut Explorer,
    probes: &[Vec<Probe>],
    budget: Budget,
) -> Result<SituationMap> {
    let (Budget::All(most_situations) | Budget::Nearest(most_situations)) = budget;
    explorer.progress.begin("Finding the reference's situations", most_situations);
    let mut machine = SituationMap { situations: Vec::new(), complete: true };
    let mut by_behaviour = HashMap::new();
    let mut situation_at = |explorer: &mut Explorer, machine: &mut SituationMap, road: Road| {
        let Some(prompt) = explorer.roads.prompt(road) else { return Ok(None) };
        if let Some(mistake) = explorer.undescribed(road) {
            return Err(Error::Author(mistake));
        }
        let probed = probes[prompt].iter().map(|probe| reactions(explorer, road, probe));
        let behaviour = (prompt, probed.collect::<Result<Vec<_>>>()?);
        if !by_behaviour.contains_key(&behaviour) && machine.situations.len() < most_situations {
            by_behaviour.insert(behaviour.clone(), machine.situations.len());
            machine.situations.push(Situation { road, prompt, moves: Vec::new() });
        }
        let target = by_behaviour.get(&behaviour).copied();
        machine.complete &= target.is_some();
        Ok(target)
    };
    let start = explorer.start()?;
    situation_at(explorer, &mut machine, start)?;
    let mut next = 0;
    while let Some(&Situation { road: from, prompt, .. }) = machine.situations.get(next) {
        for choice in &explorer.prompts[prompt].choices {
            // Going straight on to the first probe saves a run.
            let mut planned = Some(choice.clone());
            let mut answers = 0;
            explorer.walk(from, &mut |roads, road| {
                answers += 1;
                let probe = || probes[roads.prompt(road)?][0].first().cloned();
                planned.take().or_else(probe).filter(|_| answers <= 2)
            })?;
            let road = explorer.follow(from, std::slice::from_ref(choice))?;
            let target = situation_at(explorer, &mut machine, road)?;
            machine.situations[next].moves.push(Transition {
                choice: choice.clone(),
                road,
                target,
            });
        }
        if !machine.complete && matches!(budget, Budget::All(_)) {
            return Ok(SituationMap::default());
        }
        explorer.progress.advance();
        next += 1;
    }
    Ok(machine)
}

/// A walk through the machine. Every third repeats its answers where it can, to find a counter.
fn random_walk<'a>(
    machine: &'a SituationMap,
    number: usize,
    random: &mut Random,
) -> Vec<(&'a Situation, &'a Transition)> {
    let mut situation = &machine.situations[number % machine.situations.len()];
    let mut steps: Vec<(&Situation, &Transition)> = Vec::new();
    for _ in 0..random.between(2, LONGEST_WALK) {
        let going_on: Vec<&Transition> =
            situation.moves.iter().filter(|made| made.target.is_some()).collect();
        let last = steps.last().map(|(_, made)| &made.choice).filter(|_| number.is_multiple_of(3));
        let again = going_on.iter().find(|made| {
            last.is_some_and(|last| {
                last.prompt == situation.prompt && last.text == made.choice.text
            })
        });
        let onward = random.pick(&going_on).filter(|_| random.between(0, 9) > 0);
        let Some(made) = again.or(onward).copied().or_else(|| random.pick(&situation.moves)) else {
            break;
        };
        steps.push((situation, made));
        let Some(target) = made.target else { break };
        situation = &machine.situations[target];
    }
    steps
}

/// Tests the machine on seeded walks. Returns a probe that splits one of its situations.
fn refute(explorer: &mut Explorer, machine: &SituationMap) -> Result<Option<Probe>> {
    if machine.situations.is_empty() {
        return Ok(None);
    }
    let mut random = Random::seeded(1);
    let walks = (machine.situations.len() * WALKS_PER_SITUATION).max(FEWEST_WALKS);
    explorer.progress.begin("Testing the reference's situations", walks);
    for number in 0..walks {
        explorer.progress.advance();
        let steps = random_walk(machine, number, &mut random);
        let choices: Vec<Choice> = steps.iter().map(|(_, made)| made.choice.clone()).collect();
        // The first step at which the reference, led to step `from` by the shortest road, disagrees.
        let mut disagreement = |from: usize| -> Result<Option<usize>> {
            let actual = reactions(explorer, steps[from].0.road, &choices[from..])?;
            let predicted = |step: usize| explorer.roads.reaction(steps[step].1.road);
            Ok((from..steps.len()).find(|&step| actual.get(step - from) != Some(predicted(step))))
        };
        let mut wrong = disagreement(0)?;
        for from in 1..steps.len() {
            let Some(step) = wrong else { break };
            wrong = disagreement(from)?;
            if wrong.is_none() {
                return Ok(Some(choices[from..=step].to_vec()));
            }
        }
    }
    Ok(None)
}

//! Learns the reference's situations as a Mealy machine, after Angluin's L* with Rivest and
//! Schapire's handling of counterexamples. Two situations are the same until some inputs, tried
//! in both, get different reactions.

use std::collections::HashMap;

use super::oracle::{Oracle, Reaction};
use crate::error::Result;
use crate::random::Random;

const WALKS_PER_SITUATION: usize = 6;
const FEWEST_WALKS: usize = 150;
const LONGEST_WALK: u64 = 24;
const MOST_ROUNDS: usize = 40;

pub struct Situation {
    /// The shortest inputs that lead here.
    pub road: Vec<String>,
    pub prompt: usize,
    /// One for each of the prompt's choices.
    pub moves: Vec<Move>,
}

pub struct Move {
    pub reaction: Reaction,
    /// `None` if the program ends, or if the situation is beyond the budget.
    pub target: Option<usize>,
}

pub struct Machine {
    /// The first is the start. There are none if the program asks nothing.
    pub situations: Vec<Situation>,
    /// Every situation was reached, and no test found another.
    pub complete: bool,
}

/// For each kind of prompt, the inputs that tell its situations apart.
type Probes = Vec<Vec<Vec<String>>>;

pub fn learn(oracle: &mut Oracle, most_situations: usize) -> Result<Machine> {
    let mut probes: Probes =
        oracle.kinds.iter().map(|kind| vec![vec![kind.choices[0].text.clone()]]).collect();
    let mut machine = hypothesis(oracle, &probes, most_situations)?;
    for _ in 0..MOST_ROUNDS {
        let Some((prompt, probe)) = refute(oracle, &machine)? else { return Ok(machine) };
        probes[prompt].push(probe);
        machine = hypothesis(oracle, &probes, most_situations)?;
    }
    Ok(Machine { complete: false, ..machine })
}

fn hypothesis(oracle: &mut Oracle, probes: &Probes, most_situations: usize) -> Result<Machine> {
    let mut machine = Machine { situations: Vec::new(), complete: true };
    let mut by_behaviour = HashMap::new();
    let mut place =
        |oracle: &mut Oracle, machine: &mut Machine, road: Vec<String>| -> Result<Move> {
            let reaction = oracle.ask(&road)?.swap_remove(road.len());
            let Some(prompt) = reaction.prompt else { return Ok(Move { reaction, target: None }) };
            let react = |probe: &Vec<String>| {
                Ok(oracle.ask(&[&road[..], probe].concat())?.split_off(road.len() + 1))
            };
            let behaviour = (prompt, probes[prompt].iter().map(react).collect::<Result<Vec<_>>>()?);
            if !by_behaviour.contains_key(&behaviour) && machine.situations.len() < most_situations
            {
                by_behaviour.insert(behaviour.clone(), machine.situations.len());
                machine.situations.push(Situation { road, prompt, moves: Vec::new() });
            }
            let target = by_behaviour.get(&behaviour).copied();
            machine.complete &= target.is_some();
            Ok(Move { reaction, target })
        };
    place(oracle, &mut machine, Vec::new())?;
    let mut next = 0;
    while let Some(Situation { road, prompt, .. }) = machine.situations.get(next) {
        let road = road.clone();
        for choice in &oracle.kinds[*prompt].choices {
            let made = place(
                oracle,
                &mut machine,
                [&road[..], std::slice::from_ref(&choice.text)].concat(),
            )?;
            machine.situations[next].moves.push(made);
        }
        next += 1;
    }
    Ok(machine)
}

/// Tests the machine on seeded walks. Returns a probe that splits one of its situations.
fn refute(oracle: &mut Oracle, machine: &Machine) -> Result<Option<(usize, Vec<String>)>> {
    let mut random = Random::seeded(1);
    let walks = (machine.situations.len() * WALKS_PER_SITUATION).max(FEWEST_WALKS);
    for walk in (0..walks).filter(|_| !machine.situations.is_empty()) {
        // Every situation is a starting point. Some walks repeat an answer, to find a counter.
        let start = walk % machine.situations.len();
        let (mut at, mut steps, mut last) = (start, Vec::new(), None);
        for _ in 0..random.between(2, LONGEST_WALK) {
            let situation = &machine.situations[at];
            let going_on: Vec<usize> = (0..situation.moves.len())
                .filter(|&choice| situation.moves[choice].target.is_some())
                .collect();
            let again = last
                .filter(|&(prompt, choice)| {
                    prompt == situation.prompt && walk % 3 == 0 && going_on.contains(&choice)
                })
                .map(|(_, choice)| choice);
            let choice =
                again.or(random.pick(&going_on).copied().filter(|_| random.between(0, 9) > 0));
            let choice = choice
                .unwrap_or_else(|| random.between(0, situation.moves.len() as u64 - 1) as usize);
            steps.push((at, choice));
            last = Some((situation.prompt, choice));
            let Some(target) = situation.moves[choice].target else { break };
            at = target;
        }
        let inputs: Vec<String> = steps
            .iter()
            .map(|&(at, choice)| {
                oracle.kinds[machine.situations[at].prompt].choices[choice].text.clone()
            })
            .collect();
        // The first step at which the reference, led to step `from` by the shortest road, disagrees.
        let mut disagreement = |from: usize| -> Result<Option<usize>> {
            let road = &machine.situations[steps[from].0].road;
            let reactions = oracle.ask(&[&road[..], &inputs[from..]].concat())?;
            let predicted =
                |step: usize| &machine.situations[steps[step].0].moves[steps[step].1].reaction;
            Ok((from..steps.len())
                .find(|&step| reactions.get(road.len() + 1 + step - from) != Some(predicted(step))))
        };
        let mut wrong = disagreement(0)?;
        for from in 1..steps.len() {
            let Some(step) = wrong else { break };
            wrong = disagreement(from)?;
            if wrong.is_none() {
                return Ok(Some((
                    machine.situations[steps[from].0].prompt,
                    inputs[from..=step].to_vec(),
                )));
            }
        }
    }
    Ok(None)
}

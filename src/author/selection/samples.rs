//! The cases for answers that are too many to try everywhere: samples and random runs.

use super::situations::by_prompt;
use crate::author::answers::{Choice, Legality};
use crate::author::explore::learner::SituationMap;
use crate::author::explore::{Explorer, LONGEST_WALK, RandomWalker, Road};
use crate::error::Result;

/// What an answer has changed may show only a few steps later.
const STEPS_AFTER_A_SAMPLE: u64 = 5;

/// Each sample once, in its prompt's situations by turns, with the choice whose group it is for.
pub fn samples(
    explorer: &mut Explorer,
    machine: &SituationMap,
    most: usize,
) -> Result<Vec<(Road, Choice)>> {
    let mut walker = RandomWalker::seeded(6);
    let mut ranked = Vec::new();
    for (prompt, situations) in by_prompt(machine) {
        let samples = explorer.prompts[prompt].samples.iter().take(most);
        explorer.progress.begin("Trying samples of the answers", samples.len());
        for (rank, (sample, situation)) in samples.zip(situations.iter().cycle()).enumerate() {
            explorer.progress.advance();
            let road = explorer.follow(situation.road, std::slice::from_ref(sample))?;
            ranked.push((rank, walker.walk(explorer, road, STEPS_AFTER_A_SAMPLE)?, sample.clone()));
        }
    }
    ranked.sort_by_key(|(rank, ..)| *rank);
    Ok(ranked.into_iter().map(|(_, road, sample)| (road, sample)).collect())
}

/// Random runs: a student's program may remember what the reference does not. A third of them are
/// cut short by a trap.
pub fn random_runs(explorer: &mut Explorer, machine: &SituationMap) -> Result<Vec<Road>> {
    let mut walker = RandomWalker::seeded(7);
    let start = explorer.start()?;
    let mut runs = Vec::new();
    for run in 0..(machine.situations.len() * 3 / 2).clamp(12, 90) {
        if run % 3 < 2 {
            runs.push(walker.walk(explorer, start, LONGEST_WALK)?);
            continue;
        }
        let length = walker.random.between(2, 9);
        let road = walker.walk(explorer, start, length)?;
        let kind = explorer.roads.prompt(road).map(|prompt| &explorer.prompts[prompt]);
        let traps: Vec<Choice> =
            kind.iter().flat_map(|kind| kind.with_role(Legality::Trap)).cloned().collect();
        let trap = walker.random.pick(&traps).cloned();
        runs.push(explorer.follow(road, trap.as_slice())?);
    }
    Ok(runs)
}

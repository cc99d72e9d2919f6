//! The cases for answers that are too many to try everywhere: samples, thresholds, random runs.

use indexmap::IndexMap;

use super::situations::by_prompt;
use crate::author::answers::{Choice, Role};
use crate::author::explore::learner::Machine;
use crate::author::explore::{Explorer, LONGEST_WALK, Road, Vocabulary, Walker};
use crate::error::Result;

/// With more wordings than this, the differences between them are values and not thresholds.
const MOST_WORDINGS: usize = 12;
/// What an answer has changed may show only a few steps later.
const STEPS_AFTER_A_SAMPLE: u64 = 5;

/// Each sample once, in its prompt's situations by turns, with the choice whose group it is for.
pub fn samples(
    explorer: &mut Explorer,
    machine: &Machine,
    most: usize,
) -> Result<Vec<(Road, Choice)>> {
    let mut walker = Walker::seeded(6);
    let mut ranked = Vec::new();
    for (prompt, situations) in by_prompt(machine) {
        let samples = explorer.prompts[prompt].samples.iter().take(most);
        for (rank, (sample, situation)) in samples.zip(situations.iter().cycle()).enumerate() {
            let road = explorer.follow(situation.road, std::slice::from_ref(sample))?;
            ranked.push((rank, walker.walk(explorer, road, STEPS_AFTER_A_SAMPLE)?, sample.clone()));
        }
    }
    ranked.sort_by_key(|(rank, ..)| *rank);
    Ok(ranked.into_iter().map(|(_, road, sample)| (road, sample)).collect())
}

/// Halves the way from a road's last answer to another, until two neighbours are worded differently.
fn bisect(
    explorer: &mut Explorer,
    vocabulary: &Vocabulary,
    mut near: Road,
    other: &Choice,
) -> Result<Vec<Road>> {
    let Some((from, _)) = explorer.roads.last(near) else { return Ok(Vec::new()) };
    let wording = vocabulary.wording(&explorer.roads, near);
    let mut far = explorer.follow(from, std::slice::from_ref(other))?;
    if vocabulary.wording(&explorer.roads, far) == wording {
        return Ok(Vec::new());
    }
    while let Some(((_, one), (_, other))) = explorer.roads.last(near).zip(explorer.roads.last(far))
        && let Some(middle) = explorer.prompts.between(one, other)
    {
        let road = explorer.follow(from, &[middle])?;
        if vocabulary.wording(&explorer.roads, road) == wording {
            near = road;
        } else {
            far = road;
        }
    }
    Ok(vec![near, far])
}

/// The answers on both sides of each place in a wide range where the reference's wording changes.
pub fn thresholds(explorer: &mut Explorer, vocabulary: &Vocabulary) -> Result<Vec<Road>> {
    let mut by_prompt: IndexMap<usize, IndexMap<Vec<String>, (Road, Choice)>> = IndexMap::new();
    for road in explorer.roads.all() {
        if let Some((_, choice)) = explorer.roads.last(road)
            && choice.role == Role::Legal
            && !explorer.prompts[choice.prompt].samples.is_empty()
        {
            let wording = vocabulary.wording(&explorer.roads, road);
            by_prompt
                .entry(choice.prompt)
                .or_default()
                .entry(wording)
                .or_insert((road, choice.clone()));
        }
    }
    let mut found = IndexMap::new();
    for examples in by_prompt.values().filter(|examples| examples.len() <= MOST_WORDINGS) {
        for (road, _) in examples.values() {
            for (_, other) in examples.values() {
                let sides = bisect(explorer, vocabulary, *road, other)?;
                let wordings: Vec<_> =
                    sides.iter().map(|&side| vocabulary.wording(&explorer.roads, side)).collect();
                found.entry(wordings).or_insert(sides);
            }
        }
    }
    Ok(found.into_values().flatten().collect())
}

/// Random runs: a student's program may remember what the reference does not. A third of them are
/// cut short by a trap.
pub fn random_runs(explorer: &mut Explorer, machine: &Machine) -> Result<Vec<Road>> {
    let mut walker = Walker::seeded(7);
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
            kind.iter().flat_map(|kind| kind.with_role(Role::Trap)).cloned().collect();
        let trap = walker.random.pick(&traps).cloned();
        runs.push(explorer.follow(road, trap.as_slice())?);
    }
    Ok(runs)
}

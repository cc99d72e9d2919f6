//! Looks for the messages and endings that lie beyond the situations that were learnt.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::explorer::Explorer;
use super::learner::SituationMap;
use super::roads::{Road, Roads};
use super::vocabulary::{MessageNumber, Vocabulary};
use super::walker::{LONGEST_WALK, RandomWalker};
use crate::error::Result;
use crate::random::Random;

const MOST_WALKS: usize = 300;
/// Long roads are slow to replay, so the lines typed in all are limited too.
const MOST_LINES: usize = 4_000;
const ROADS_PER_ENDING: usize = 24;
const MOST_RARE: usize = 12;
const VARIATIONS: usize = 25;

/// Something that the suite must show.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Sight {
    /// The outline of a last reaction, and its last message.
    Ending(Vec<MessageNumber>, Option<MessageNumber>),
    Message(MessageNumber),
}

/// The roads that end on each sight, the endings first.
pub fn sights(roads: &Roads, vocabulary: &Vocabulary) -> IndexMap<Sight, Vec<Road>> {
    let mut sights: IndexMap<Sight, Vec<Road>> = IndexMap::new();
    for road in roads.all() {
        let said = vocabulary.said(roads, road);
        if roads.prompt(road).is_none() {
            let ending = Sight::Ending(said.outline.clone(), said.messages.last().copied());
            sights.entry(ending).or_default().push(road);
        }
        for &message in &said.messages {
            sights.entry(Sight::Message(message)).or_default().push(road);
        }
    }
    sights.sort_by_cached_key(|sight, _| matches!(sight, Sight::Message(_)));
    sights
}

/// Walks on from the author's seeds, and from the reactions that are new, the latest above all.
pub fn beyond(explorer: &mut Explorer, seeds: &[Road]) -> Result<()> {
    let mut walker = RandomWalker::seeded(4);
    let start = explorer.start()?;
    let seeds: Vec<Road> = seeds.iter().flat_map(|&seed| explorer.roads.stages(seed)).collect();
    let mut lines = 0;
    explorer.progress.begin("Looking for more messages", MOST_WALKS);
    for number in 0..MOST_WALKS {
        explorer.progress.advance();
        let known = explorer.roads.shortest_by_reaction();
        let newest = known.len().saturating_sub(1) as u64;
        let oldest = if number % 4 == 3 { newest.saturating_sub(20) } else { 0 };
        let novel =
            known.get_index(walker.random.between(oldest, newest) as usize).map(|(_, road)| *road);
        let from = match number % 4 {
            0 => Some(start),
            1 if !seeds.is_empty() => walker.random.pick(&seeds).copied(),
            _ => novel,
        };
        let end = walker.walk(explorer, from.unwrap_or(start), LONGEST_WALK)?;
        lines += explorer.roads.length(end);
        if lines > MOST_LINES {
            break;
        }
    }
    Ok(())
}

/// For each situation, how many moves it is from `goal`.
fn distances(machine: &SituationMap, goal: &HashSet<usize>) -> Vec<Option<usize>> {
    let mut distances: Vec<Option<usize>> =
        (0..machine.situations.len()).map(|at| goal.contains(&at).then_some(0)).collect();
    for distance in 0..machine.situations.len() {
        for (at, situation) in machine.situations.iter().enumerate() {
            let mut targets = situation.moves.iter().filter_map(|made| made.target);
            if distances[at].is_none() && targets.any(|target| distances[target] == Some(distance))
            {
                distances[at] = Some(distance + 1);
            }
        }
    }
    distances
}

/// Steers through the machine to a move among `ends`, by a random road with few traps.
fn steer(
    explorer: &mut Explorer,
    machine: &SituationMap,
    ends: &HashSet<Road>,
    random: &mut Random,
) -> Result<()> {
    let has_end =
        |at: &usize| machine.situations[*at].moves.iter().any(|made| ends.contains(&made.road));
    let distances = distances(machine, &(0..machine.situations.len()).filter(has_end).collect());
    let Some(nearest) = distances.first().copied().flatten() else { return Ok(()) };
    for _ in 0..ROADS_PER_ENDING {
        let mut choices = Vec::new();
        let mut at = Some(0);
        let mut left = nearest + random.between(0, 8) as usize;
        while let Some(situation) = at.map(|at| &machine.situations[at]) {
            let in_reach =
                |target: usize| distances[target].is_some_and(|distance| distance < left);
            let mut moves: Vec<_> = situation.moves.iter().collect();
            moves.retain(|made| ends.contains(&made.road) || made.target.is_some_and(in_reach));
            random.shuffle(&mut moves);
            let traps = |road: Road| explorer.roads.traps(road);
            let Some(made) = moves.into_iter().min_by_key(|made| traps(made.road)) else { break };
            choices.push(made.choice.clone());
            at = made.target;
            left = left.saturating_sub(1);
        }
        explorer.follow(machine.situations[0].road, &choices)?;
    }
    Ok(())
}

/// Finds more roads to each ending, and to the messages that have few.
pub fn more_roads(explorer: &mut Explorer, machine: &SituationMap) -> Result<()> {
    let sights = sights(&explorer.roads, &Vocabulary::of(&explorer.roads, explorer.prompts));
    let mut walker = RandomWalker::seeded(5);
    let endings = sights.iter().filter(|(sight, _)| matches!(sight, Sight::Ending(..)));
    let endings: Vec<_> = endings.take(MOST_RARE).collect();
    explorer.progress.begin("Looking for more ways to each ending", endings.len());
    for (_, roads) in endings {
        steer(explorer, machine, &roads.iter().copied().collect(), &mut walker.random)?;
        explorer.progress.advance();
    }
    let rare = sights.values().filter(|roads| roads.len() < ROADS_PER_ENDING / 3).take(MOST_RARE);
    let models: Vec<Road> =
        rare.flat_map(|roads| roads.iter().copied().cycle().take(VARIATIONS)).collect();
    explorer.progress.begin("Looking for more ways to the rare messages", models.len());
    for road in models {
        explorer.progress.advance();
        walker.vary(explorer, road)?;
    }
    Ok(())
}

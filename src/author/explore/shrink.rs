//! Makes a road as short and as plain as it can be while it still shows something.

use indexmap::IndexSet;

use super::explorer::Explorer;
use super::roads::{Road, Roads};
use crate::author::answers::{Choice, numbers_in};
use crate::error::Result;

const MOST_ROUNDS: usize = 40;
const MOST_CANDIDATES: usize = 200;

/// Orders roads from the plainest: by lines, traps, characters and the size of their numbers.
pub fn size(roads: &Roads, road: Road) -> (usize, usize, usize, i64) {
    let typed = [roads.arguments(road), roads.inputs(road)].concat().join(" ");
    let numbers = numbers_in(&typed).fold(0_i64, |sum, value| sum.saturating_add(value.abs()));
    (roads.length(road), roads.traps(road), typed.len(), numbers)
}

/// The road's answers with some left out, with a short cut, or with one made plainer.
fn variants(explorer: &Explorer, road: Road) -> Vec<Vec<Choice>> {
    let roads = &explorer.roads;
    let choices = roads.choices(road);
    let mut variants = Vec::new();
    for (at, stage) in roads.stages(road).into_iter().enumerate().rev() {
        let short_cut = roads.shortest_by_reaction()[roads.reaction(stage)];
        variants.push([&roads.choices(short_cut), &choices[at + 1..]].concat());
    }
    for length in [choices.len() / 2, choices.len() / 4, 4, 3, 2, 1] {
        for start in (1..choices.len().saturating_sub(length)).step_by((length / 4).max(1)) {
            variants.push([&choices[..start], &choices[start + length..]].concat());
        }
    }
    for at in 0..choices.len() {
        for plainer in explorer.prompts.plainer(&choices[at]) {
            variants.push([&choices[..at], &[plainer], &choices[at + 1..]].concat());
        }
    }
    variants
}

/// `first_showing` is given roads, the plainest first, and returns the first that still shows it.
pub fn shrink(
    explorer: &mut Explorer,
    mut road: Road,
    first_showing: &mut impl FnMut(&Roads, &[Road]) -> Result<Option<Road>>,
) -> Result<Road> {
    for _ in 0..MOST_ROUNDS {
        // Cutting the end off takes no run of the reference, and spares the other variants many.
        let stages = explorer.roads.stages(road);
        road = first_showing(&explorer.roads, &stages[..stages.len() - 1])?.unwrap_or(road);
        let mut candidates = IndexSet::new();
        for variant in variants(explorer, road).into_iter().take(MOST_CANDIDATES) {
            candidates.insert(explorer.follow(Road::EMPTY, &variant)?);
        }
        let roads = &explorer.roads;
        let present = size(roads, road);
        let mut smaller: Vec<Road> =
            candidates.into_iter().filter(|&other| size(roads, other) < present).collect();
        smaller.sort_by_cached_key(|&other| size(roads, other));
        match first_showing(roads, &smaller)? {
            Some(smaller) => road = smaller,
            None => break,
        }
    }
    Ok(road)
}

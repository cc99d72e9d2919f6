//! The cases that come from the learnt situations: legal answers, traps and loops.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use crate::author::answers::{Choice, Legality};
use crate::author::explore::learner::{Situation, SituationMap, Transition};
use crate::author::explore::{Explorer, Road, Roads, Vocabulary};
use crate::error::{Error, Result};
use crate::random::Random;

/// How often a loop is gone round, in as many different orders as `ORDERS`.
const LAPS: [usize; 5] = [1, 2, 3, 5, 12];
const ORDERS: usize = 3;
/// Of the situations that treat a shown number alike, how many of the smallest are tried.
const SMALLEST_SHOWN: usize = 4;

/// How much a legal answer tells, the most first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Interest {
    /// The answer is a keyword, a number that is listed alone, or an end of a range.
    Listed,
    /// The number next to it is worded differently.
    AtThreshold,
    Inner,
}

/// Every legal answer in every situation, by the shortest road, the most telling first.
pub fn legal_answers(machine: &SituationMap, roads: &Roads, vocabulary: &Vocabulary) -> Vec<Road> {
    let mut ranked = Vec::new();
    for situation in &machine.situations {
        let legal = situation.moves.iter().filter(|made| made.choice.role == Legality::Legal);
        let whole = |made: &Transition| made.choice.text.parse::<i64>().ok();
        let wordings: HashMap<i64, Vec<String>> = (legal.clone())
            .filter_map(|made| Some((whole(made)?, vocabulary.wording(roads, made.road))))
            .collect();
        for made in legal {
            let near = |offset| wordings.get(&(whole(made)? + offset));
            let interest = match [-1, 0, 1].map(near) {
                [Some(below), Some(own), Some(above)] if below == own && own == above => {
                    Interest::Inner
                }
                [Some(_), Some(_), Some(_)] => Interest::AtThreshold,
                _ => Interest::Listed,
            };
            ranked.push((interest, made.road));
        }
    }
    // A budget that holds only some then gets them from all over the range.
    Random::seeded(10).shuffle(&mut ranked);
    ranked.sort_by(|one, other| one.0.cmp(&other.0));
    ranked.into_iter().map(|(_, road)| road).collect()
}

/// Each way to end, from the furthest situation that has it: a right guess at the last try.
pub fn last_moves(machine: &SituationMap, roads: &Roads, vocabulary: &Vocabulary) -> Vec<Road> {
    let mut endings = IndexMap::new();
    for made in machine.situations.iter().flat_map(|situation| &situation.moves) {
        if made.choice.role == Legality::Legal && roads.prompt(made.road).is_none() {
            endings.insert(vocabulary.treatment(roads, made.road), made.road);
        }
    }
    endings.into_values().collect()
}

/// The situations of each kind of prompt.
pub fn by_prompt(machine: &SituationMap) -> IndexMap<usize, Vec<&Situation>> {
    let mut by_prompt: IndexMap<usize, Vec<&Situation>> = IndexMap::new();
    for situation in &machine.situations {
        by_prompt.entry(situation.prompt).or_default().push(situation);
    }
    by_prompt
}

/// The number that a situation is known by: the last one shown, or else the last one typed.
fn magnitude(roads: &Roads, vocabulary: &Vocabulary, situation: &Situation) -> Option<i64> {
    let typed = || roads.inputs(situation.road).iter().rev().find_map(|input| input.parse().ok());
    vocabulary.shown(roads, situation.road).first().copied().or_else(typed)
}

/// Each trap first in the first situation of its prompt, and then in the others worth trying.
pub fn traps(machine: &SituationMap, roads: &Roads, vocabulary: &Vocabulary) -> Vec<Road> {
    let mut ranked = Vec::new();
    for situations in by_prompt(machine).values() {
        let size = |at: usize| Some((magnitude(roads, vocabulary, situations[at])?, at));
        let sized: Vec<(i64, usize)> = (0..situations.len()).filter_map(size).collect();
        let mut extremes: Vec<usize> = [sized.iter().min(), sized.iter().max()]
            .into_iter()
            .flatten()
            .map(|(_, at)| *at)
            .collect();
        extremes.push(situations.len() - 1);
        for (trap, made) in situations[0].moves.iter().enumerate() {
            if made.choice.role == Legality::Legal {
                continue;
            }
            let road = |at: usize| situations[at].moves[trap].road;
            let mut seen = HashSet::new();
            let different = (0..situations.len())
                .filter(|&at| seen.insert(vocabulary.treatment(roads, road(at))));
            ranked.extend(different.chain(extremes.iter().copied()).map(road).enumerate());
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, road)| road).collect()
}

/// A number that the reference has shown, typed back to it, and the next one above.
pub struct Coincidence {
    prompt: usize,
    shown: i64,
    roads: Vec<Road>,
}

/// Types the numbers in view in each situation. The author has not asked for these traps, so if
/// the reference fails on one, the rest are left out and the failure is returned too.
pub fn coincidences(
    explorer: &mut Explorer,
    machine: &SituationMap,
    vocabulary: &Vocabulary,
) -> Result<(Vec<Coincidence>, Option<String>)> {
    let mut found = Vec::new();
    for &Situation { road: from, prompt, .. } in &machine.situations {
        for shown in vocabulary.shown(&explorer.roads, from) {
            let mut roads = Vec::new();
            for choice in explorer.prompts.shown_traps(prompt, shown) {
                match explorer.follow(from, &[choice]) {
                    Ok(road) => roads.push(road),
                    Err(Error::Author(mistake)) => return Ok((found, Some(mistake))),
                    Err(error) => return Err(error),
                }
            }
            found.push(Coincidence { prompt, shown, roads });
        }
    }
    Ok((found, None))
}

/// Of the coincidences that are treated alike: the smallest, the largest and one between.
pub fn telling_coincidences(
    found: &[Coincidence],
    roads: &Roads,
    vocabulary: &Vocabulary,
) -> Vec<Road> {
    let mut alike: IndexMap<_, Vec<&Coincidence>> = IndexMap::new();
    for coincidence in found {
        let treatments: Vec<_> =
            coincidence.roads.iter().map(|&road| vocabulary.treatment(roads, road)).collect();
        alike.entry((coincidence.prompt, treatments)).or_default().push(coincidence);
    }
    let mut ranked = Vec::new();
    for mut coincidences in alike.into_values() {
        coincidences.sort_by_key(|coincidence| coincidence.shown.abs());
        coincidences.dedup_by_key(|coincidence| coincidence.shown);
        let last = coincidences.len() - 1;
        let places: IndexSet<usize> =
            (0..SMALLEST_SHOWN.min(last)).chain([last, last / 2]).collect();
        for (rank, place) in places.into_iter().enumerate() {
            ranked.extend(coincidences[place].roads.iter().map(|&road| (rank, road)));
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, road)| road).collect()
}

/// Goes round the answers that lead back to the same situation, then on. Each road comes with
/// one of those answers, whose group it counts for.
pub fn loops(explorer: &mut Explorer, machine: &SituationMap) -> Result<Vec<(Road, Choice)>> {
    let mut random = Random::seeded(2);
    let mut loops = Vec::new();
    let mut seen = HashSet::new();
    for (at, situation) in machine.situations.iter().enumerate() {
        let (mut staying, mut leaving): (Vec<&Transition>, Vec<&Transition>) =
            situation.moves.iter().partition(|made| made.target == Some(at));
        leaving.retain(|made| made.choice.role == Legality::Legal);
        if staying.is_empty() || !seen.insert(situation.prompt) {
            continue;
        }
        for laps in LAPS.into_iter().flat_map(|laps| [laps; ORDERS]) {
            random.shuffle(&mut staying);
            let mut moves: Vec<&Transition> = staying.iter().copied().cycle().take(laps).collect();
            let way_out = random.pick(&leaving).copied().unwrap_or(staying[0]);
            moves.push(way_out);
            // What a loop has spoilt may show only a step after it.
            if let Some(next) = way_out.target.filter(|_| laps % 2 == 1) {
                moves.push(&machine.situations[next].moves[0]);
            }
            let choices: Vec<Choice> = moves.iter().map(|made| made.choice.clone()).collect();
            loops.push((explorer.follow(situation.road, &choices)?, staying[0].choice.clone()));
        }
    }
    Ok(loops)
}

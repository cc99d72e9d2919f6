//! The cases that reach each ending, message and reaction by roads that have little in common.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use crate::author::answers::Legality;
use crate::author::explore::search::{Sight, sights};
use crate::author::explore::{Road, Roads, Vocabulary};

/// By how many roads everything is reached, so that one fault does not hide it.
pub const ROADS: usize = 3;
const ROADS_TO_AN_ENDING: usize = 10;
const MOST_CANDIDATES: usize = 150;

/// Up to `wanted` of the candidates: the shortest, and then each time the one least like the rest.
fn unlike(roads: &Roads, candidates: &[Road], wanted: usize) -> Vec<Road> {
    let mut candidates = candidates.to_vec();
    candidates.sort_by_key(|&road| (roads.traps(road), roads.length(road)));
    let rest = candidates.split_off(candidates.len().min(MOST_CANDIDATES));
    candidates.extend(rest.iter().step_by(rest.len() / MOST_CANDIDATES + 1));
    let mut candidates: Vec<_> =
        candidates.into_iter().map(|road| (road, roads.choices(road))).collect();

    let mut chosen = Vec::new();
    let mut used_at = HashMap::new();
    let mut used_last = HashMap::new();
    while chosen.len() < wanted {
        // A fault at the first answers blocks the most, so those count the most.
        let likeness = |at: &usize| {
            let (road, choices) = &candidates[*at];
            let mut likeness = roads.length(*road) + roads.traps(*road) * 12;
            for (place, choice) in choices.iter().enumerate() {
                let uses = used_at.get(&(place, choice.text.clone())).unwrap_or(&0);
                likeness += uses * [12, 12, 6].get(place).unwrap_or(&1);
            }
            likeness + choices.last().and_then(|last| used_last.get(&last.text)).unwrap_or(&0) * 6
        };
        let Some(best) = (0..candidates.len()).min_by_key(likeness) else { break };
        let (road, choices) = candidates.remove(best);
        for (place, choice) in choices.iter().enumerate() {
            *used_at.entry((place, choice.text.clone())).or_insert(0) += 1;
        }
        if let Some(last) = choices.last() {
            *used_last.entry(last.text.clone()).or_insert(0) += 1;
        }
        chosen.push(road);
    }
    chosen
}

/// The first of each list, then the second of each, and so on.
fn by_turns(lists: &[Vec<Road>]) -> Vec<Road> {
    let turns = lists.iter().map(Vec::len).max().unwrap_or(0);
    (0..turns)
        .flat_map(|turn| lists.iter().filter_map(move |list| list.get(turn).copied()))
        .collect()
}

/// The roads to each way to end, and to each message.
pub struct Essentials {
    /// For each ending, its roads.
    pub endings: Vec<Vec<Road>>,
    /// For each message, by its number, its roads.
    pub messages: IndexMap<usize, Vec<Road>>,
}

impl Essentials {
    /// Chooses among the known roads. What is said at `start` needs no case of its own.
    pub fn of(roads: &Roads, vocabulary: &Vocabulary, start: Road) -> Self {
        let mut essentials = Self { endings: Vec::new(), messages: IndexMap::new() };
        for (sight, candidates) in sights(roads, vocabulary) {
            match sight {
                Sight::Ending(..) => {
                    essentials.endings.push(unlike(roads, &candidates, ROADS_TO_AN_ENDING))
                }
                Sight::Message(_) if candidates.contains(&start) => {}
                Sight::Message(message) => {
                    essentials.messages.insert(message, unlike(roads, &candidates, ROADS));
                }
            }
        }
        essentials
    }

    /// For each of [`ROADS`] turns, one more case for everything that the cases so far show too seldom.
    pub fn by_turn(&self, roads: &Roads, vocabulary: &Vocabulary) -> Vec<Vec<Road>> {
        let mut showings: HashMap<usize, HashSet<Road>> = HashMap::new();
        let mut turns = Vec::new();
        for turn in 0..ROADS {
            let endings = self.endings.iter().map(|ways| (None, ways));
            let messages = self.messages.iter().map(|(message, ways)| (Some(message), ways));
            let mut cases = Vec::new();
            for (message, ways) in endings.chain(messages) {
                let shown =
                    message.and_then(|message| showings.get(message)).map_or(0, HashSet::len);
                let Some(&road) = ways.get(turn).filter(|_| shown <= turn) else { continue };
                cases.push(road);
                for stage in roads.stages(road) {
                    for &message in &vocabulary.said(roads, stage).messages {
                        showings.entry(message).or_default().insert(road);
                    }
                }
            }
            turns.push(cases);
        }
        turns
    }

    /// The roads to the endings that `by_turn` leaves.
    pub fn more_endings(&self) -> Vec<Road> {
        let rest: Vec<Vec<Road>> =
            self.endings.iter().map(|ways| ways.iter().skip(ROADS).copied().collect()).collect();
        by_turns(&rest)
    }

    /// How many of the endings, and how many of the messages, the cases show.
    pub fn shown_by(
        &self,
        cases: &IndexSet<Road>,
        roads: &Roads,
        vocabulary: &Vocabulary,
    ) -> [usize; 2] {
        let stages = cases.iter().flat_map(|&road| roads.stages(road));
        let said: HashSet<&usize> =
            stages.flat_map(|stage| &vocabulary.said(roads, stage).messages).collect();
        [
            self.endings.iter().filter(|ways| ways.iter().any(|way| cases.contains(way))).count(),
            self.messages.keys().filter(|message| said.contains(message)).count(),
        ]
    }
}

/// Each ending by the road with the most different answers: a win on the last move of a full board.
pub fn fullest_endings(roads: &Roads, vocabulary: &Vocabulary) -> Vec<Road> {
    let fullness = |road: &&Road| {
        let mut choices = roads.choices(**road);
        choices.retain(|choice| choice.role == Legality::Legal);
        let different: HashSet<_> = choices.iter().map(|choice| &choice.text).collect();
        (different.len(), Reverse(roads.length(**road)))
    };
    let mut sights = sights(roads, vocabulary);
    sights.retain(|sight, _| matches!(sight, Sight::Ending(..)));
    sights.values().filter_map(|ways| ways.iter().max_by_key(fullness).copied()).collect()
}

/// Cases that end on each different reaction to the legal answers, and to the traps, of each prompt.
pub fn reactions(roads: &Roads, vocabulary: &Vocabulary, start: Road) -> Vec<Road> {
    let mut by_reaction: IndexMap<_, Vec<Road>> = IndexMap::new();
    for road in roads.all().filter(|&road| road != start) {
        if let Some((_, choice)) = roads.last(road) {
            let said = &vocabulary.said(roads, road).messages;
            let reaction = (choice.prompt, choice.role == Legality::Trap, said, roads.prompt(road));
            by_reaction.entry(reaction).or_default().push(road);
        }
    }
    let lists: Vec<Vec<Road>> =
        by_reaction.values().map(|candidates| unlike(roads, candidates, ROADS)).collect();
    by_turns(&lists)
}

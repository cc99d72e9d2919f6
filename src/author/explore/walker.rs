//! Random runs of the reference, within the declared answers.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::explorer::Explorer;
use super::roads::{Road, Roads};
use crate::author::answers::{Choice, Legality, PromptKinds, numbers_in};
use crate::error::Result;
use crate::random::Random;

/// The most answers that one walk adds.
pub const LONGEST_WALK: u64 = 30;
/// The most lines that any road types.
const LONGEST_ROAD: usize = 200;

/// Chooses answers by chance. The same seed gives the same walks.
pub struct RandomWalker {
    pub random: Random,
    /// Numbers worth typing where a wide range allows them.
    hints: Vec<i64>,
    /// If set, a trap that we made is typed only if it is one of these.
    pub allowed_traps: Option<HashSet<String>>,
}

/// The habits of one walk. A walk that favours a few answers gets further than an even one.
struct Habits {
    is_even: bool,
    takes_traps: bool,
    weights: HashMap<Arc<str>, u64>,
}

impl RandomWalker {
    /// With no hints, and every trap allowed.
    pub fn seeded(seed: u64) -> Self {
        Self { random: Random::seeded(seed), hints: Vec::new(), allowed_traps: None }
    }

    /// Makes these numbers likely, and their negatives: a source may have a minus sign apart.
    pub fn hint_at(&mut self, numbers: impl Iterator<Item = i64>) {
        self.hints.extend(numbers.flat_map(|number| [number, -number]));
        self.hints.sort_unstable();
        self.hints.dedup();
    }

    fn habits(&mut self) -> Habits {
        Habits {
            is_even: self.random.between(0, 2) == 0,
            takes_traps: self.random.between(0, 2) == 0,
            weights: HashMap::new(),
        }
    }

    /// Whether the choice may be typed.
    pub fn allows(&self, prompts: &PromptKinds, choice: &Choice) -> bool {
        let is_allowed = |traps: &HashSet<String>| traps.contains(&*choice.text);
        !prompts.is_made_trap(choice) || self.allowed_traps.as_ref().is_none_or(is_allowed)
    }

    fn choose(
        &mut self,
        habits: &mut Habits,
        prompts: &PromptKinds,
        roads: &Roads,
        road: Road,
    ) -> Option<Choice> {
        let kind = &prompts[roads.prompt(road)?];
        if habits.takes_traps && self.random.between(0, 5) == 0 {
            let traps: Vec<&Choice> =
                kind.with_role(Legality::Trap).filter(|trap| self.allows(prompts, trap)).collect();
            if let Some(&trap) = self.random.pick(&traps) {
                return Some(trap.clone());
            }
        }
        let mut lots = Vec::new();
        for choice in kind.with_role(Legality::Legal) {
            let fresh = if habits.is_even { 1 } else { *self.random.pick(&[1, 6, 36])? };
            let weight = *habits.weights.entry(choice.text.clone()).or_insert(fresh);
            lots.extend(std::iter::repeat_n(choice, weight as usize));
        }
        let choice = *self.random.pick(&lots)?;
        // In a longer dialogue a few values must recur: a name is added, and then looked up.
        if kind.samples.is_empty() || roads.length(road) > 1 && self.random.between(0, 2) > 0 {
            return Some(choice.clone());
        }
        let mut hints = self.hints.clone();
        for stage in roads.stages(road).into_iter().rev().take(3) {
            hints
                .extend(roads.reaction(stage).outputs.iter().flat_map(|output| numbers_in(output)));
        }
        Some(prompts.redrawn(choice, &mut self.random, &hints))
    }

    /// Goes on from a road by up to `most` answers.
    pub fn walk(&mut self, explorer: &mut Explorer, from: Road, most: u64) -> Result<Road> {
        let mut habits = self.habits();
        let prompts = explorer.prompts;
        let mut given = 0;
        explorer.walk(from, &mut |roads, road| {
            given += 1;
            if given > most || roads.length(road) >= LONGEST_ROAD {
                return None;
            }
            self.choose(&mut habits, prompts, roads, road)
        })
    }

    /// A road much like this one: from some point, other answers go before or in place of its own.
    pub fn vary(&mut self, explorer: &mut Explorer, road: Road) -> Result<Road> {
        let start = explorer.start()?;
        let choices = explorer.roads.choices(road);
        let first = explorer.roads.stages(start).len();
        if choices.len() <= first {
            return self.walk(explorer, start, LONGEST_WALK);
        }
        let at = self.random.between(first as u64, choices.len() as u64 - 1) as usize;
        let mut kept = choices[at + self.random.between(0, 1) as usize..].iter().peekable();
        let from = explorer.follow(Road::EMPTY, &choices[..at])?;
        let mut habits = self.habits();
        let prompts = explorer.prompts;
        let mut new_first = self.random.between(1, 2);
        let mut spare = self.random.between(2, 6);
        explorer.walk(from, &mut |roads, road| {
            if new_first == 0
                && let Some(old) = kept.next_if(|old| Some(old.prompt) == roads.prompt(road))
            {
                return Some(old.clone());
            }
            new_first = new_first.saturating_sub(1);
            spare = spare.checked_sub(1).filter(|_| roads.length(road) < LONGEST_ROAD)?;
            self.choose(&mut habits, prompts, roads, road)
        })
    }
}

//! Chooses the cases: which inputs to give, and the group that each counts for.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::answers::{Choice, PromptKind};
use super::learner::{Machine, Situation};
use crate::compare::messages::template;
use crate::random::Random;
use crate::text::pattern;

/// How often a loop is gone round, in as many different orders as `ORDERS`.
const LAPS: [usize; 5] = [1, 2, 3, 5, 12];
const ORDERS: usize = 3;
const LONGEST_RUN: usize = 30;

/// The group of each case, by its inputs.
pub type Cases = IndexMap<Vec<String>, String>;

pub struct Selection {
    pub cases: Cases,
    /// For legal answers, traps, loops and other roads: how many cases were taken, of how many.
    pub coverage: [(usize, usize); 4],
}

struct Selector<'a> {
    situations: &'a [Situation],
    kinds: &'a [PromptKind],
    ending_group: Option<&'a str>,
    random: Random,
}

pub fn select(
    machine: &Machine,
    kinds: &[PromptKind],
    ending_group: Option<&str>,
    most: usize,
) -> Selection {
    let mut selector = Selector {
        situations: &machine.situations,
        kinds,
        ending_group,
        random: Random::seeded(2),
    };
    let wanted =
        [selector.legal_answers(), selector.traps(), selector.loops(), selector.other_roads()];
    // Each kind is sure of its share of the budget, and what one leaves goes to the others.
    let mut taken = [50, 25, 10, 15].map(|percent| most * percent / 100);
    taken.iter_mut().zip(&wanted).for_each(|(taken, wanted)| *taken = wanted.len().min(*taken));
    for kind in 0..wanted.len() {
        taken[kind] = wanted[kind].len().min(taken[kind] + most - taken.iter().sum::<usize>());
    }
    let coverage = [0, 1, 2, 3].map(|kind| (taken[kind], wanted[kind].len()));
    let mut cases = Cases::new();
    for (inputs, group) in
        wanted.into_iter().zip(taken).flat_map(|(cases, taken)| cases.into_iter().take(taken))
    {
        cases.entry(inputs).or_insert(group);
    }
    Selection { cases, coverage }
}

impl<'a> Selector<'a> {
    fn choices(&self, at: usize) -> &'a [Choice] {
        &self.kinds[self.situations[at].prompt].choices
    }

    fn choices_where(
        &self,
        at: usize,
        test: impl Fn(&Choice, Option<usize>) -> bool,
    ) -> Vec<usize> {
        (0..self.choices(at).len())
            .filter(|&choice| {
                test(&self.choices(at)[choice], self.situations[at].moves[choice].target)
            })
            .collect()
    }

    /// The reaction with its numbers left out: how an answer is treated.
    fn treatment(&self, at: usize, choice: usize) -> (String, Option<usize>) {
        let reaction = &self.situations[at].moves[choice].reaction;
        (template(&reaction.output), reaction.prompt)
    }

    /// The case that gives `choice` in situation `at`, after `road`.
    fn case(&self, road: &[String], at: usize, choice: usize) -> (Vec<String>, String) {
        let chosen = &self.choices(at)[choice];
        let ends = self.situations[at].moves[choice].reaction.prompt.is_none();
        // Taking 3 is legal, but not where 1 is left.
        let like_a_trap = || {
            self.choices_where(at, |other, _| other.is_trap)
                .iter()
                .any(|&trap| self.treatment(at, trap) == self.treatment(at, choice))
        };
        let group = match self.ending_group {
            _ if chosen.is_trap || ends && like_a_trap() => &chosen.trap_group,
            Some(ending) if ends => ending,
            _ => &chosen.group,
        };
        ([road, std::slice::from_ref(&chosen.text)].concat(), group.to_owned())
    }

    fn shortest_case(&self, at: usize, choice: usize) -> (Vec<String>, String) {
        self.case(&self.situations[at].road, at, choice)
    }

    fn legal_answers(&self) -> Cases {
        let of = |at| {
            self.choices_where(at, |choice, _| !choice.is_trap)
                .into_iter()
                .map(move |choice| self.shortest_case(at, choice))
        };
        (0..self.situations.len()).flat_map(of).collect()
    }

    /// The number that a situation is known by: the last one printed or typed on the way to it.
    fn magnitude(&self, at: usize) -> Option<i64> {
        let arrival = self
            .situations
            .iter()
            .flat_map(|from| &from.moves)
            .find(|made| made.target == Some(at))?;
        let printed = arrival
            .reaction
            .output
            .trim_end()
            .rsplit_once('\n')
            .map_or("", |(before_prompt, _)| before_prompt);
        let last = |text: &str| pattern!(r"-?\d+").find_iter(text).last()?.as_str().parse().ok();
        last(printed).or(self.situations[at].road.iter().rev().find_map(|input| last(input)))
    }

    /// Each trap first in the first situation of its prompt, and then in the others worth trying.
    fn traps(&self) -> Cases {
        let mut ranked = Vec::new();
        for prompt in 0..self.kinds.len() {
            let places: Vec<usize> = (0..self.situations.len())
                .filter(|&at| self.situations[at].prompt == prompt)
                .collect();
            let Some(&first) = places.first() else { continue };
            let sized = || places.iter().filter_map(|&at| Some((self.magnitude(at)?, at)));
            let extremes = [sized().min(), sized().max()]
                .into_iter()
                .flatten()
                .map(|(_, at)| at)
                .chain(places.last().copied());
            let extremes: Vec<usize> = extremes.collect();
            for trap in self.choices_where(first, |choice, _| choice.is_trap) {
                let mut seen = BTreeSet::new();
                let different =
                    places.iter().copied().filter(|&at| seen.insert(self.treatment(at, trap)));
                ranked.extend(
                    different
                        .chain(extremes.iter().copied())
                        .enumerate()
                        .map(|(rank, at)| (rank, self.shortest_case(at, trap))),
                );
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, case)| case).collect()
    }

    /// Goes round the answers that lead back to the same prompt's first situation, then on.
    fn loops(&mut self) -> Cases {
        let mut cases = Cases::new();
        let mut seen = BTreeSet::new();
        for (at, situation) in self.situations.iter().enumerate() {
            let mut staying = self.choices_where(at, |_, target| target == Some(at));
            let leaving =
                self.choices_where(at, |choice, target| target != Some(at) && !choice.is_trap);
            if staying.is_empty() || !seen.insert(situation.prompt) {
                continue;
            }
            for laps in LAPS.into_iter().flat_map(|laps| [laps; ORDERS]) {
                self.random.shuffle(&mut staying);
                let round = staying
                    .iter()
                    .cycle()
                    .take(laps)
                    .map(|&choice| self.choices(at)[choice].text.clone());
                let mut road: Vec<String> = situation.road.iter().cloned().chain(round).collect();
                let mut place = at;
                // What a loop has spoilt may show only a step after it.
                let mut choice = self.random.pick(&leaving).copied().unwrap_or(staying[0]);
                if let Some(next) = situation.moves[choice].target.filter(|_| laps % 2 == 1) {
                    road.push(self.choices(at)[choice].text.clone());
                    (place, choice) = (next, 0);
                }
                cases.insert(
                    self.case(&road, place, choice).0,
                    self.choices(at)[staying[0]].trap_group.clone(),
                );
            }
        }
        cases
    }

    /// Random runs: a student's program may remember what the reference does not. A third of
    /// them are cut short by a trap.
    fn other_roads(&mut self) -> Cases {
        let mut cases = Cases::new();
        for run in 0..(self.situations.len() * 3 / 2).clamp(12, 90) {
            let (mut at, mut road) = (0, Vec::new());
            let trap_after = (run % 3 == 2).then(|| self.random.between(2, 9) as usize);
            loop {
                let wants_trap = trap_after == Some(road.len());
                let detour = self.random.between(0, 5) == 0;
                let mut options = self.choices_where(at, |choice, target| {
                    if wants_trap {
                        choice.is_trap
                    } else {
                        (detour || !choice.is_trap) && target.is_some()
                    }
                });
                if options.is_empty() || !wants_trap && self.random.between(0, 3) == 0 {
                    options = self.choices_where(at, |choice, _| !choice.is_trap);
                }
                let choice = self.random.pick(&options).copied().unwrap_or(0);
                let (inputs, group) = self.case(&road, at, choice);
                match self.situations[at].moves[choice]
                    .target
                    .filter(|_| !wants_trap && inputs.len() < LONGEST_RUN)
                {
                    Some(next) => (at, road) = (next, inputs),
                    None => break drop(cases.insert(inputs, group)),
                }
            }
        }
        cases
    }
}

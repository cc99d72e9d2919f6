//! The group that a case counts for.

use std::collections::{HashMap, HashSet};

use crate::author::answers::{Choice, Legality, PromptKinds, number};
use crate::author::explore::{Explorer, Road, Roads, Vocabulary};

/// For a seed that ends at a prompt which no table describes.
const SEEDS: &str = "seeds";

/// Decides by a case's last answer, and by how the reference treats it.
pub struct Groups<'a> {
    roads: &'a Roads,
    prompts: &'a PromptKinds,
    vocabulary: &'a Vocabulary,
    ending_group: Option<&'a str>,
    /// How the reference treats the answers at each kind of prompt.
    treatments: HashMap<usize, Treatments<'a>>,
}

/// The outline of a reaction, and the prompt that follows it.
type Treatment<'a> = (&'a [usize], Option<usize>);

/// What has been seen at one kind of prompt.
#[derive(Default)]
struct Treatments<'a> {
    of_traps: HashSet<Treatment<'a>>,
    of_legal_answers: HashSet<Treatment<'a>>,
    /// The legal answers after which the program has somewhere gone on.
    going_on: HashSet<&'a str>,
}

impl Treatments<'_> {
    /// Whether an answer that is legal elsewhere ends the program as every trap does: taking 3
    /// sticks where 1 is left.
    fn is_refused_here(&self, choice: &Choice, treatment: Treatment) -> bool {
        let as_every_trap = self.of_traps.len() == 1 && self.of_traps.contains(&treatment);
        as_every_trap && treatment.1.is_none() && self.going_on.contains(&*choice.text)
    }

    /// Whether a number beyond the declared range is simply taken, where other traps are refused.
    fn is_taken_anyway(&self, choice: &Choice, treatment: Treatment) -> bool {
        number(&choice.text).is_some()
            && self.of_legal_answers.contains(&treatment)
            && !self.of_traps.is_subset(&self.of_legal_answers)
    }
}

impl<'a> Groups<'a> {
    /// For the roads that the explorer knows.
    pub fn new(
        explorer: &'a Explorer,
        vocabulary: &'a Vocabulary,
        ending_group: Option<&'a str>,
    ) -> Self {
        let roads = &explorer.roads;
        let mut treatments: HashMap<usize, Treatments> = HashMap::new();
        for road in roads.all() {
            let Some((_, choice)) = roads.last(road) else { continue };
            let seen = treatments.entry(choice.prompt).or_default();
            let treatment = vocabulary.treatment(roads, road);
            if choice.role == Legality::Trap {
                seen.of_traps.insert(treatment);
            } else {
                seen.of_legal_answers.insert(treatment);
                seen.going_on.extend(treatment.1.map(|_| &*choice.text));
            }
        }
        Self { roads, prompts: explorer.prompts, vocabulary, ending_group, treatments }
    }

    /// The group of the case that follows this road.
    pub fn of(&self, road: Road) -> &'a str {
        let Some((_, choice)) = self.roads.last(road) else { return SEEDS };
        let treatment = self.vocabulary.treatment(self.roads, road);
        let seen = &self.treatments[&choice.prompt];
        let role = match choice.role {
            Legality::Legal if seen.is_refused_here(choice, treatment) => Legality::Trap,
            Legality::Trap if seen.is_taken_anyway(choice, treatment) => Legality::Legal,
            role => role,
        };
        match self.ending_group {
            Some(ending) if role == Legality::Legal && treatment.1.is_none() => ending,
            _ => self.named_for(choice, role),
        }
    }

    /// The group that the choice's table names for answers of this role.
    pub fn named_for(&self, choice: &Choice, role: Legality) -> &'a str {
        self.prompts.group(choice, role).unwrap_or(SEEDS)
    }
}

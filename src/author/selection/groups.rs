//! The group that a case counts for.

use std::collections::HashSet;

use crate::author::answers::{Choice, Prompts, Role};
use crate::author::explore::{Explorer, Road, Roads, Vocabulary};

/// For a seed that ends at a prompt which no table describes.
const SEEDS: &str = "seeds";

/// Decides by a case's last answer, and by how the reference treats it.
pub struct Groups<'a> {
    roads: &'a Roads,
    prompts: &'a Prompts,
    vocabulary: &'a Vocabulary,
    ending_group: Option<&'a str>,
    /// Each prompt, with the outline of each way in which a trap ends the program there.
    ended_by_traps: HashSet<(usize, &'a [usize])>,
}

impl<'a> Groups<'a> {
    /// For the roads that the explorer knows.
    pub fn new(
        explorer: &'a Explorer,
        vocabulary: &'a Vocabulary,
        ending_group: Option<&'a str>,
    ) -> Self {
        let roads = &explorer.roads;
        let mut ended_by_traps = HashSet::new();
        for road in roads.all().filter(|&road| roads.prompt(road).is_none()) {
            if let Some((_, choice)) =
                roads.last(road).filter(|(_, choice)| choice.role == Role::Trap)
            {
                ended_by_traps.insert((choice.prompt, vocabulary.treatment(roads, road).0));
            }
        }
        Self { roads, prompts: explorer.prompts, vocabulary, ending_group, ended_by_traps }
    }

    /// The group of the case that follows this road.
    pub fn of(&self, road: Road) -> &'a str {
        let Some((_, choice)) = self.roads.last(road) else { return SEEDS };
        let (outline, prompt) = self.vocabulary.treatment(self.roads, road);
        // Taking 3 is legal, but not where 1 is left.
        let ends_like_a_trap =
            prompt.is_none() && self.ended_by_traps.contains(&(choice.prompt, outline));
        match self.ending_group {
            _ if choice.role == Role::Trap || ends_like_a_trap => {
                self.named_for(choice, Role::Trap)
            }
            Some(ending) if prompt.is_none() => ending,
            _ => self.named_for(choice, Role::Legal),
        }
    }

    /// The group that the choice's table names for answers of this role.
    pub fn named_for(&self, choice: &Choice, role: Role) -> &'a str {
        self.prompts.group(choice, role).unwrap_or(SEEDS)
    }
}

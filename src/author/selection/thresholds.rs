//! The cases on both sides of each place in a wide range where the reference's wording changes.

use indexmap::IndexMap;

use crate::author::answers::{Choice, Legality};
use crate::author::explore::{Explorer, Road, Vocabulary};
use crate::error::Result;

/// With more wordings than this, the differences between them are values and not thresholds.
const MOST_WORDINGS: usize = 12;

/// A run in which one answer varies.
struct Sweep<'a> {
    vocabulary: &'a Vocabulary,
    /// The road before that answer.
    from: Road,
    /// The answers after it.
    later: &'a [Choice],
}

/// One value of the answer that varies, with the road that it gives and what is said on the way.
#[derive(Clone)]
struct Sounding {
    choice: Choice,
    road: Road,
    wording: Vec<String>,
}

/// Neighbouring answers that are worded differently, by their wordings.
type Thresholds = IndexMap<[Vec<String>; 2], [Road; 2]>;

impl Sweep<'_> {
    fn sound(&self, explorer: &mut Explorer, choice: &Choice) -> Result<Sounding> {
        let road =
            explorer.follow(self.from, &[std::slice::from_ref(choice), self.later].concat())?;
        let roads = &explorer.roads;
        let stages = roads.stages(road).split_off(roads.stages(self.from).len());
        let wording = stages.into_iter().flat_map(|stage| self.vocabulary.wording(roads, stage));
        Ok(Sounding { choice: choice.clone(), road, wording: wording.collect() })
    }

    /// Halves the way between two answers, again and again, wherever its ends are worded differently.
    fn thresholds(&self, explorer: &mut Explorer, ends: [&Choice; 2]) -> Result<Thresholds> {
        let mut found = Thresholds::new();
        let mut stretches = vec![(self.sound(explorer, ends[0])?, self.sound(explorer, ends[1])?)];
        let mut met = 0;
        while let Some((one, other)) = stretches.pop().filter(|_| met < MOST_WORDINGS) {
            if one.wording == other.wording {
                continue;
            }
            if let Some(middle) = explorer.prompts.between(&one.choice, &other.choice) {
                let middle = self.sound(explorer, &middle)?;
                stretches.extend([(middle.clone(), other), (one, middle)]);
            } else {
                met += 1;
                found.entry([one.wording, other.wording]).or_insert([one.road, other.road]);
            }
        }
        Ok(found)
    }
}

/// The thresholds of a value that is computed from several numbers. While one number varies, the
/// others are round, which makes it likely that some input gives the threshold exactly.
fn among_round_numbers(explorer: &mut Explorer, vocabulary: &Vocabulary) -> Result<Thresholds> {
    let (roads, prompts) = (&explorer.roads, explorer.prompts);
    let whole_runs = roads.all().filter(|&road| roads.prompt(road).is_none());
    let shortest = whole_runs.min_by_key(|&road| (roads.traps(road), roads.length(road)));
    let choices = shortest.map(|road| roads.choices(road)).unwrap_or_default();
    let round: Vec<Choice> = choices.iter().map(|choice| prompts.roundest(choice)).collect();
    let sweeps: Vec<(usize, [Choice; 2])> = (round.iter().enumerate())
        .flat_map(|(at, choice)| prompts.extremes(choice).into_iter().map(move |ends| (at, ends)))
        .collect();
    let mut found = Thresholds::new();
    for (at, [low, high]) in sweeps.iter().filter(|_| sweeps.len() > 1) {
        let from = explorer.follow(Road::EMPTY, &round[..*at])?;
        if explorer.roads.prompt(from) == Some(low.prompt) {
            let sweep = Sweep { vocabulary, from, later: &round[at + 1..] };
            for (wordings, sides) in sweep.thresholds(explorer, [low, high])? {
                found.entry(wordings).or_insert(sides);
            }
        }
    }
    Ok(found)
}

/// The answers on both sides of each threshold, those among round numbers first.
pub fn thresholds(explorer: &mut Explorer, vocabulary: &Vocabulary) -> Result<Vec<Road>> {
    let mut by_prompt: IndexMap<usize, IndexMap<Vec<String>, (Road, Choice)>> = IndexMap::new();
    for road in explorer.roads.all() {
        if let Some((from, choice)) = explorer.roads.last(road)
            && choice.role == Legality::Legal
            && !explorer.prompts[choice.prompt].samples.is_empty()
        {
            let examples = by_prompt.entry(choice.prompt).or_default();
            let wording = vocabulary.wording(&explorer.roads, road);
            examples.entry(wording).or_insert((from, choice.clone()));
        }
    }
    let mut found = among_round_numbers(explorer, vocabulary)?;
    for examples in by_prompt.values().filter(|examples| examples.len() <= MOST_WORDINGS) {
        for (from, one) in examples.values() {
            let sweep = Sweep { vocabulary, from: *from, later: &[] };
            for (_, other) in examples.values() {
                for (wordings, sides) in sweep.thresholds(explorer, [one, other])? {
                    found.entry(wordings).or_insert(sides);
                }
            }
        }
    }
    Ok(found.into_values().flatten().collect())
}

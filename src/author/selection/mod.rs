//! Chooses the cases: which roads to follow, and the group that each counts for.

mod groups;
mod samples;
mod several_roads;
mod situations;
mod thresholds;

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

pub use self::groups::Groups;
use self::several_roads::Essentials;
use super::answers::Legality;
use super::explore::learner::SituationMap;
use super::explore::{Explorer, Road, Vocabulary, search};
use crate::error::Result;

/// How many cases the second and third roads to endings and messages may take, at the least.
const ROOM_FOR_MORE_ROADS: usize = 40;
/// A suite that fits its exercise has room for this many of one prompt's listed answers.
const LISTED_ANSWERS: usize = 40;
/// A suite that fits its exercise has room for this many different reactions, and as many thresholds.
const OF_ONE_KIND: usize = 24;
const CASES_PER_SITUATION: usize = 4;

/// What the selection is to keep to.
pub struct Request<'a> {
    pub seeds: &'a [Road],
    pub ending_group: Option<&'a str>,
    pub most_cases: usize,
    /// The author has set no budget, so a small exercise gets a small suite.
    pub fits_the_exercise: bool,
}

/// How many things of one kind the suite holds, of how many that were found.
pub struct Tally {
    pub subject: &'static str,
    pub taken: usize,
    pub wanted: usize,
    /// The suite is as good with fewer.
    pub is_optional: bool,
}

/// The cases, and what they cover.
pub struct ChosenCases {
    /// The group of each case.
    pub cases: IndexMap<Road, String>,
    pub tallies: Vec<Tally>,
    /// How many cases there was room for.
    pub budget: usize,
    /// How the reference failed on a number that it had shown.
    pub failure_on_shown: Option<String>,
}

/// Cases of one kind, the most telling first.
struct Wish {
    subject: &'static str,
    /// Where not all fit, the kinds get room in these proportions.
    share: usize,
    roads: Vec<Road>,
}

/// How many cases an exercise calls for: some for each thing that its reference tells apart.
fn fitting_budget(explorer: &Explorer, machine: &SituationMap, kinds_of_case: usize) -> usize {
    let answers = explorer.prompts.iter().map(|kind| {
        kind.with_role(Legality::Legal).count().min(LISTED_ANSWERS)
            + kind.with_role(Legality::Trap).count()
            + kind.telling_samples()
    });
    answers.sum::<usize>() + machine.situations.len() * CASES_PER_SITUATION + kinds_of_case
}

/// The seeds, the endings and the messages.
fn first_cases(seeds: &[Road], turns: Vec<Vec<Road>>, budget: usize) -> IndexSet<Road> {
    let mut cases: IndexSet<Road> = seeds.iter().copied().collect();
    let mut room = budget;
    for turn in turns {
        for road in turn {
            if cases.len() < room {
                cases.insert(road);
            }
        }
        room = budget.min(cases.len().max(budget / 2).max(ROOM_FOR_MORE_ROADS));
    }
    cases
}

/// Takes from every wish at the pace of its share, so that what one leaves goes to the others.
fn share_out(cases: &mut IndexSet<Road>, wishes: &[Wish], room: usize) {
    let mut queue = Vec::new();
    for wish in wishes {
        queue.extend(
            wish.roads.iter().enumerate().map(|(rank, &road)| (rank * 1000 / wish.share, road)),
        );
    }
    queue.sort_by_key(|(turn, _)| *turn);
    for (_, road) in queue {
        if cases.len() < room {
            cases.insert(road);
        }
    }
}

/// Runs the reference on what is still to be tried, and fills the budget.
pub fn select(
    explorer: &mut Explorer,
    machine: &SituationMap,
    request: &Request,
) -> Result<ChosenCases> {
    let start = explorer.start()?;
    let samples = samples::samples(explorer, machine, request.most_cases)?;
    let loops = situations::loops(explorer, machine)?;
    let random_runs = samples::random_runs(explorer, machine)?;
    let so_far = Vocabulary::of(&explorer.roads, explorer.prompts);
    let (coincidences, failure_on_shown) = situations::coincidences(explorer, machine, &so_far)?;
    let thresholds = thresholds::thresholds(explorer, &so_far)?;
    search::more_roads(explorer, machine)?;

    let roads = &explorer.roads;
    let vocabulary = Vocabulary::of(roads, explorer.prompts);
    let essentials = Essentials::of(roads, &vocabulary, start);
    let wish = |subject, share, mut roads: Vec<Road>| {
        roads.retain(|&road| road != start);
        Wish {
            subject,
            share,
            roads: roads.into_iter().collect::<IndexSet<_>>().into_iter().collect(),
        }
    };
    let last_moves = if machine.complete {
        situations::last_moves(machine, roads, &vocabulary)
    } else {
        several_roads::fullest_endings(roads, &vocabulary)
    };
    let reactions = several_roads::reactions(roads, &vocabulary, start);
    let kinds_of_case =
        request.seeds.len() + reactions.len().min(OF_ONE_KIND) + thresholds.len().min(OF_ONE_KIND);
    let mut budget = request.most_cases;
    if request.fits_the_exercise {
        budget = budget.min(fitting_budget(explorer, machine, kinds_of_case));
    }
    let needed = [
        wish("endings at the last move", 45, last_moves.clone()),
        wish(
            "legal answers, in every situation found",
            45,
            situations::legal_answers(machine, roads, &vocabulary),
        ),
        wish(
            "samples of fields, lists, decimals and text",
            45,
            samples.iter().map(|(road, _)| *road).collect(),
        ),
        wish("answers at a threshold", 45, thresholds),
        wish(
            "traps, in first, extreme and differently treated situations",
            20,
            situations::traps(machine, roads, &vocabulary),
        ),
        wish(
            "answers that meet a number in view",
            8,
            situations::telling_coincidences(&coincidences, roads, &vocabulary),
        ),
        wish("loops", 5, loops.iter().map(|(road, _)| *road).collect()),
        wish("ways to each kind of reaction", 12, reactions),
    ];
    let optional = [
        wish("more ways to the endings", 1, essentials.more_endings()),
        wish("random runs", 1, random_runs),
    ];
    let mut turns = essentials.by_turn(roads, &vocabulary);
    turns.insert(1, last_moves);
    let mut cases = first_cases(request.seeds, turns, budget);
    // A tenth of the most is left for what measuring the reference adds.
    let room = budget.min(request.most_cases - request.most_cases / 10);
    let for_optional = (budget / 10).min(optional.iter().map(|wish| wish.roads.len()).sum());
    share_out(&mut cases, &needed, room - for_optional);
    share_out(&mut cases, &optional, room);
    cases.shift_remove(&start);

    let [endings, messages] = essentials.shown_by(&cases, roads, &vocabulary);
    let mut tallies = vec![
        Tally {
            subject: "ways to end",
            taken: endings,
            wanted: essentials.endings.len(),
            is_optional: false,
        },
        Tally {
            subject: "messages",
            taken: messages,
            wanted: essentials.messages.len(),
            is_optional: false,
        },
    ];
    for (at, wish) in needed.iter().chain(&optional).enumerate() {
        let taken = wish.roads.iter().filter(|road| cases.contains(*road)).count();
        let is_optional = at >= needed.len();
        tallies.push(Tally { subject: wish.subject, taken, wanted: wish.roads.len(), is_optional });
    }

    let groups = Groups::new(explorer, &vocabulary, request.ending_group);
    // These go on past the answer that they are about.
    let mut about = HashMap::new();
    for (road, sample) in samples.iter().filter(|(road, _)| roads.prompt(*road).is_some()) {
        about.insert(*road, groups.named_for(sample, Legality::Legal));
    }
    about.extend(loops.iter().map(|(road, answer)| (*road, groups.named_for(answer, answer.role))));
    let group = |road| about.get(&road).copied().unwrap_or_else(|| groups.of(road)).to_owned();
    let cases = cases.into_iter().map(|road| (road, group(road))).collect();
    Ok(ChosenCases { cases, tallies, budget, failure_on_shown })
}

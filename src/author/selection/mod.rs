//! Chooses the cases: which roads to follow, and the group that each counts for.

mod groups;
mod samples;
mod several_roads;
mod situations;

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

pub use self::groups::Groups;
use self::several_roads::Essentials;
use super::answers::Role;
use super::explore::learner::Machine;
use super::explore::{Explorer, Road, Vocabulary, search};
use crate::error::Result;

/// How many cases the second and third roads to endings and messages may take, at the least.
const ROOM_FOR_MORE_ROADS: usize = 40;

/// What the selection is to keep to.
pub struct Request<'a> {
    pub seeds: &'a [Road],
    pub ending_group: Option<&'a str>,
    pub most_cases: usize,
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
pub struct Selection {
    /// The group of each case.
    pub cases: IndexMap<Road, String>,
    pub tallies: Vec<Tally>,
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

/// The seeds, the endings and the messages.
fn first_cases(request: &Request, turns: Vec<Vec<Road>>) -> IndexSet<Road> {
    let mut cases: IndexSet<Road> = request.seeds.iter().copied().collect();
    let mut room = request.most_cases;
    for turn in turns {
        for road in turn {
            if cases.len() < room {
                cases.insert(road);
            }
        }
        room = request
            .most_cases
            .min(cases.len().max(request.most_cases / 2).max(ROOM_FOR_MORE_ROADS));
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
pub fn select(explorer: &mut Explorer, machine: &Machine, request: &Request) -> Result<Selection> {
    let start = explorer.start()?;
    let samples = samples::samples(explorer, machine, request.most_cases)?;
    let loops = situations::loops(explorer, machine)?;
    let random_runs = samples::random_runs(explorer, machine)?;
    let so_far = Vocabulary::of(&explorer.roads, explorer.prompts);
    let (coincidences, failure_on_shown) = situations::coincidences(explorer, machine, &so_far)?;
    let thresholds = samples::thresholds(explorer, &so_far)?;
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
    let needed = [
        wish("legal answers, in every situation found", 45, situations::legal_answers(machine)),
        wish(
            "samples of fields, lists, decimals and text",
            45,
            samples.iter().map(|(road, _)| *road).collect(),
        ),
        wish("answers at a threshold", 15, thresholds),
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
        wish(
            "roads to each kind of reaction",
            12,
            several_roads::reactions(roads, &vocabulary, start),
        ),
    ];
    let optional = [
        wish("more roads to the endings", 1, essentials.more_endings()),
        wish("random runs", 1, random_runs),
    ];
    let mut cases = first_cases(request, essentials.by_turn(roads, &vocabulary));
    // A tenth is left for what measuring the reference adds, and the optional are sure of as much.
    let tenth = request.most_cases / 10;
    let for_optional = tenth.min(optional.iter().map(|wish| wish.roads.len()).sum());
    share_out(&mut cases, &needed, request.most_cases - tenth - for_optional);
    share_out(&mut cases, &optional, request.most_cases - tenth);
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
        about.insert(*road, groups.named_for(sample, Role::Legal));
    }
    about.extend(loops.iter().map(|(road, answer)| (*road, groups.named_for(answer, Role::Trap))));
    let group = |road| about.get(&road).copied().unwrap_or_else(|| groups.of(road)).to_owned();
    let cases = cases.into_iter().map(|road| (road, group(road))).collect();
    Ok(Selection { cases, tallies, failure_on_shown })
}

//! Adds cases for the reference's lines that are never run, and for the faults that get through.

use std::time::Duration;

use indexmap::IndexSet;

use super::imitation::Imitation;
use crate::author::answers::numbers_in;
use crate::author::evidence::ReferenceSource;
use crate::author::evidence::coverage::{MeasuredReference, Measuring, Reached};
use crate::author::evidence::mutants::{Mutation, Survivor, survivors};
use crate::author::explore::shrink::shrink;
use crate::author::explore::{Explorer, LONGEST_WALK, RandomWalker, Road, Roads};
use crate::author::player::{QuickRunner, ResidentHome, play_each};
use crate::author::progress::Progress;
use crate::author::reference::{self, converse};
use crate::author::trials::{Trials, in_parallel};
use crate::build::Program;
use crate::error::Result;
use crate::files::ReadBlob;
use crate::pipeline::Grader;
use crate::random::Random;
use crate::run::{Executor, Job};
use crate::text::count;

/// How many roads a search tries, at the most.
const SEARCHED_ROADS: usize = 900;
/// A fault that gets through is tried on known roads of this many lines in all, and then on new
/// ones, up to twice as many.
const LINES_FOR_FAULTS: usize = 2000;

/// A resident does not time its cases. They are taken to need this long, which covers its start.
const TIME_IN_A_RESIDENT: Duration = Duration::from_millis(100);

/// The cases so far, and the means to find more.
pub struct Strengthening<'a, 'e> {
    pub grader: &'a Grader,
    pub explorer: &'a mut Explorer<'e>,
    pub progress: &'a Progress,
    pub suite: Vec<Road>,
    pub most_cases: usize,
    /// Each new case with its purpose.
    pub added: Vec<(Road, String)>,
}

/// The measured reference, ready to be led along roads.
struct Gauge<'a> {
    measured: &'a MeasuredReference,
    executor: Executor<'a>,
}

impl Gauge<'_> {
    fn reached_by(&mut self, roads: &Roads, list: &[Road]) -> Result<Reached> {
        for &road in list {
            let (args, inputs) = (roads.arguments(road), roads.inputs(road));
            let job = Job { args: &args, ..Job::default() };
            converse(&mut self.executor, job, |step, _| Ok(inputs.get(step).cloned()))?;
        }
        self.measured.take()
    }
}

impl Strengthening<'_, '_> {
    fn add(&mut self, road: Road, purpose: String) {
        self.suite.push(road);
        self.added.push((road, purpose));
    }

    fn has_room(&self) -> bool {
        self.suite.len() < self.most_cases
    }

    /// A new road, or one much like `model`.
    fn next_road(&mut self, walker: &mut RandomWalker, model: Option<Road>) -> Result<Road> {
        self.progress.advance();
        let start = self.explorer.start()?;
        match model {
            Some(model) => walker.vary(self.explorer, model),
            None => walker.walk(self.explorer, start, LONGEST_WALK),
        }
    }

    /// Searches until every spot is reached. The roads that reach rare spots are varied the most.
    fn cover(
        &mut self,
        gauge: &mut Gauge,
        walker: &mut RandomWalker,
        covered: &mut Reached,
    ) -> Result<()> {
        self.progress.begin("Searching for the lines that the suite misses", SEARCHED_ROADS);
        let known: Vec<Road> =
            self.explorer.roads.shortest_by_reaction().values().copied().collect();
        let mut by_spot: Vec<Vec<Road>> = vec![Vec::new(); gauge.measured.spots().len()];
        let mut tried: IndexSet<Road> = self.suite.iter().copied().collect();
        for number in 0..SEARCHED_ROADS {
            if covered.len() == by_spot.len() || !self.has_room() {
                break;
            }
            let drawn = [(); 6].map(|()| walker.random.pick(&by_spot));
            let rarest = drawn
                .into_iter()
                .flatten()
                .filter(|roads| !roads.is_empty())
                .min_by_key(|roads| roads.len());
            let model = match number % 6 {
                0 | 1 => None,
                2 => walker.random.pick(&self.suite),
                3 => walker.random.pick(&known),
                _ => rarest.and_then(|roads| walker.random.pick(roads)),
            };
            let model = model.copied();
            let road = self.next_road(walker, model)?;
            if !tried.insert(road) {
                continue;
            }
            for spot in gauge.reached_by(&self.explorer.roads, &[road])? {
                by_spot[spot].push(road);
                if self.has_room() && covered.insert(spot) {
                    covered.extend(self.add_for_spot(gauge, road, spot)?);
                }
            }
        }
        Ok(())
    }

    /// Adds the plainest form of a road that still reaches `spot`, and returns all that it reaches.
    fn add_for_spot(&mut self, gauge: &mut Gauge, road: Road, spot: usize) -> Result<Reached> {
        let shortest = shrink(self.explorer, road, &mut |roads, list| {
            for &road in list {
                if gauge.reached_by(roads, &[road])?.contains(&spot) {
                    return Ok(Some(road));
                }
            }
            Ok(None)
        })?;
        self.add(shortest, "to run more of the reference".to_owned());
        gauge.reached_by(&self.explorer.roads, &[shortest])
    }

    fn imitation(&self) -> Result<Imitation> {
        let trials = Trials::new(&self.grader.assignment, &self.explorer.roads, &self.suite[..1])?;
        Ok(Imitation { compare: trials.compare(), must_be_quick: self.explorer.is_quick() })
    }

    fn mutation(&self, source: &ReferenceSource, imitation: Imitation) -> Result<Mutation> {
        let (builder, roads) = (&self.grader.builder, &self.explorer.roads);
        // Neighbouring cases are alike, so a shuffled suite finds a fault sooner.
        let mut suite = self.suite.clone();
        Random::seeded(8).shuffle(&mut suite);
        let slowest = |reference: &Program| {
            let mut home = ResidentHome::default();
            let mut player = QuickRunner::new(builder, reference, &mut home)?;
            let times = suite.iter().map(|&road| imitation.time_if_alike(&mut player, roads, road));
            let times = times.collect::<Result<Option<Vec<Duration>>>>()?;
            let untimed = if imitation.must_be_quick { TIME_IN_A_RESIDENT } else { Duration::ZERO };
            Ok(times.map(|times| times.into_iter().fold(untimed, Duration::max)))
        };
        survivors(self.grader, source, self.progress, slowest, |mutants| {
            Ok(self.differences(mutants, &suite, imitation)?.iter().map(Option::is_none).collect())
        })
    }

    /// For each mutant, the first road of `list` on which it differs from the reference.
    fn differences(
        &self,
        mutants: &[Survivor],
        list: &[Road],
        imitation: Imitation,
    ) -> Result<Vec<Option<Road>>> {
        let (grader, roads, progress) = (self.grader, &self.explorer.roads, self.progress);
        let share = mutants.len().div_ceil(grader.jobs.threads).max(1);
        let shares: Vec<&[Survivor]> = mutants.chunks(share).collect();
        let found = in_parallel(&shares, grader.jobs, |&share| {
            play_each(&grader.builder, share, |player| {
                progress.advance();
                imitation.first_difference(player, roads, list)
            })
        })?;
        Ok(found.concat())
    }

    /// Roads outside the suite: some that exploring has found, and new ones.
    fn other_roads(&mut self, walker: &mut RandomWalker) -> Result<Vec<Road>> {
        self.progress.begin("Searching for the faults that get through", SEARCHED_ROADS);
        let mut known = self.explorer.roads.leaves();
        walker.random.shuffle(&mut known);
        let mut others: IndexSet<Road> = self.suite.iter().copied().collect();
        let mut lines = 0;
        for road in known {
            if lines < LINES_FOR_FAULTS && others.insert(road) {
                lines += self.explorer.roads.length(road);
            }
        }
        for number in 0..SEARCHED_ROADS {
            if lines >= 2 * LINES_FOR_FAULTS {
                break;
            }
            let model = walker.random.pick(&self.suite).copied().filter(|_| number % 2 == 1);
            let road = self.next_road(walker, model)?;
            if others.insert(road) {
                lines += self.explorer.roads.length(road);
            }
        }
        Ok(others.into_iter().filter(|road| !self.suite.contains(road)).collect())
    }

    /// Returns how many of the survivors still get through.
    fn catch(
        &mut self,
        survivors: &[Survivor],
        walker: &mut RandomWalker,
        imitation: Imitation,
    ) -> Result<usize> {
        let others = self.other_roads(walker)?;
        self.progress.begin("Telling faults from the reference", survivors.len());
        let differences = self.differences(survivors, &others, imitation)?;
        let (told, roads): (Vec<&Survivor>, Vec<Road>) = (survivors.iter().zip(differences))
            .filter_map(|(survivor, road)| Some((survivor, road?)))
            .unzip();
        let mut roads = roads.into_iter();
        let grader = self.grader;
        let caught = play_each(&grader.builder, told, |player| {
            let road = roads.next().filter(|_| self.has_room());
            let mut differing =
                |roads: &Roads, list: &[Road]| imitation.first_difference(player, roads, list);
            let added: Vec<Road> = self.added.iter().map(|(road, _)| *road).collect();
            if differing(&self.explorer.roads, &added)?.is_some() {
                return Ok(true);
            }
            let Some(road) = road else { return Ok(false) };
            let shortest = shrink(self.explorer, road, &mut differing)?;
            self.add(shortest, "to catch a small fault in the reference".to_owned());
            Ok(true)
        })?;
        Ok(survivors.len() - caught.into_iter().filter(|&is_caught| is_caught).count())
    }

    /// Returns the lines of the account. There are none if the reference cannot be looked into.
    pub fn run(&mut self) -> Result<Vec<String>> {
        let builder = &self.grader.builder;
        let Some(source) = ReferenceSource::of(builder) else { return Ok(Vec::new()) };
        let measured = match MeasuredReference::of(builder, &source)? {
            Measuring::Ready(measured) => measured,
            Measuring::Unsupported => return Ok(Vec::new()),
            Measuring::Failed(reason) => {
                return Ok(vec![format!("The reference was not measured: {reason}")]);
            }
        };
        let mut gauge = Gauge {
            measured: &measured,
            executor: reference::executor(builder, &measured.program)?,
        };
        let mut covered = gauge.reached_by(&self.explorer.roads, &self.suite)?;
        let mut walker = RandomWalker::seeded(9);
        for blob in source.found.files.values() {
            walker.hint_at(numbers_in(&blob.text()?));
        }
        self.cover(&mut gauge, &mut walker, &mut covered)?;
        let imitation = self.imitation()?;
        let mutation = self.mutation(&source, imitation)?;
        let left = match &mutation {
            Mutation::Done { survivors, .. } if !survivors.is_empty() => {
                self.catch(survivors, &mut walker, imitation)?
            }
            _ => 0,
        };
        let mut lines = vec![format!(
            "The generated cases run {} of the reference.",
            measured.summary(&covered)
        )];
        lines.extend(
            measured.gaps(&source, &covered).iter().map(|gap| format!("Not covered: {gap}")),
        );
        match mutation {
            Mutation::Done { made, .. } => {
                let rest = match left {
                    0 => "",
                    _ if self.has_room() => {
                        " No input was found that tells the rest from it: `grader verify --mutants` lists them."
                    }
                    _ => " `generate.max_cases` may make room for more.",
                };
                lines.push(format!(
                    "They catch {} of {} in it.{rest}",
                    made - left,
                    count(made, "small fault")
                ));
            }
            Mutation::Failed(reason) => {
                lines.push(format!("Small faults were not tried: {reason}"))
            }
            Mutation::Unsupported => {}
        }
        Ok(lines)
    }
}

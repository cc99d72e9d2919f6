//! Adds cases for the reference's lines that are never run, and for the faults that get through.

use indexmap::IndexMap;

use crate::author::answers::numbers_in;
use crate::author::evidence::Source;
use crate::author::evidence::coverage::{Measured, Measuring, Reached};
use crate::author::evidence::mutants::{Mutation, Survivor, mutate};
use crate::author::explore::shrink::shrink;
use crate::author::explore::{Explorer, LONGEST_WALK, Road, Roads, Walker};
use crate::author::progress::Progress;
use crate::author::reference::{self, converse};
use crate::author::trials::{Strictness, Trials, first_differing, in_parallel};
use crate::error::Result;
use crate::files::ReadBlob;
use crate::pipeline::Grader;
use crate::run::{Executor, Job};
use crate::text::count;

const SEARCHED_ROADS: usize = 900;
const ROADS_PER_MUTANT: usize = 450;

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
    measured: &'a Measured,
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

    /// More roads, with what each reaches. Those that reach rare spots are varied the most.
    fn search(&mut self, gauge: &mut Gauge, source: &Source) -> Result<IndexMap<Road, Reached>> {
        self.progress.begin("Searching for what the suite misses");
        let mut walker = Walker::seeded(9);
        for blob in source.found.files.values() {
            walker.hint_at(numbers_in(&blob.text()?));
        }
        let start = self.explorer.start()?;
        let known: Vec<Road> =
            self.explorer.roads.shortest_by_reaction().values().copied().collect();
        let mut by_spot: Vec<Vec<Road>> = vec![Vec::new(); gauge.measured.spots().len()];
        let mut found = IndexMap::new();
        for number in 0..SEARCHED_ROADS {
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
            let road = match model.copied() {
                Some(model) => walker.vary(self.explorer, model)?,
                None => walker.walk(self.explorer, start, LONGEST_WALK)?,
            };
            if !found.contains_key(&road) && !self.suite.contains(&road) {
                let reached = gauge.reached_by(&self.explorer.roads, &[road])?;
                for &spot in &reached {
                    by_spot[spot].push(road);
                }
                found.insert(road, reached);
            }
        }
        Ok(found)
    }

    fn cover(
        &mut self,
        gauge: &mut Gauge,
        found: &IndexMap<Road, Reached>,
        covered: &mut Reached,
    ) -> Result<()> {
        for (&road, reached) in found {
            while let Some(&spot) = reached.difference(covered).next().filter(|_| self.has_room()) {
                let shortest = shrink(self.explorer, road, &mut |roads, list| {
                    for &road in list {
                        if gauge.reached_by(roads, &[road])?.contains(&spot) {
                            return Ok(Some(road));
                        }
                    }
                    Ok(None)
                })?;
                covered.insert(spot);
                covered.extend(gauge.reached_by(&self.explorer.roads, &[shortest])?);
                self.add(shortest, "to run more of the reference".to_owned());
            }
        }
        Ok(())
    }

    fn mutation(&self, source: &Source) -> Result<Mutation> {
        let trials = Trials::new(&self.grader.assignment, &self.explorer.roads, &self.suite)?;
        let grader = trials.grader(&self.grader.builder.runner)?;
        mutate(&grader, source, trials.indexes(&self.suite), self.grader.jobs, self.progress)
    }

    /// Returns how many of the survivors still get through.
    fn catch(
        &mut self,
        survivors: &[Survivor],
        measured: &Measured,
        found: &IndexMap<Road, Reached>,
    ) -> Result<usize> {
        self.progress.begin("Telling faults from the reference");
        let list: Vec<Road> = found.keys().copied().collect();
        let trials = Trials::new(&self.grader.assignment, &self.explorer.roads, &list)?;
        let grader = trials.grader(&self.grader.builder.runner)?;
        let progress = self.progress;
        let differences =
            in_parallel(survivors, self.grader.jobs, |Survivor { mutant, program }| {
                progress.advance();
                // The line may be a later one of a long statement.
                let spots = measured.spots().iter().enumerate();
                let before =
                    spots.filter(|(_, spot)| spot.file == mutant.file && spot.line <= mutant.line);
                let nearest = before.min_by_key(|(_, spot)| (mutant.line - spot.line, spot.kind));
                let passing = found
                    .iter()
                    .filter(|(_, reached)| nearest.is_none_or(|(spot, _)| reached.contains(&spot)));
                let roads = passing.map(|(&road, _)| road).take(ROADS_PER_MUTANT);
                trials.first_difference(&grader, program, roads, Strictness::SlipsToo)
            })?;
        let mut left = 0;
        for (survivor, difference) in survivors.iter().zip(differences) {
            let grader = self.grader;
            let mut differing = |roads: &Roads, list: &[Road]| {
                first_differing(grader, &survivor.program, roads, list, Strictness::SlipsToo)
            };
            let added: Vec<Road> = self.added.iter().map(|(road, _)| *road).collect();
            if difference.is_some() && differing(&self.explorer.roads, &added)?.is_some() {
                continue;
            }
            match difference.filter(|_| self.has_room()) {
                Some((road, _)) => {
                    let shortest = shrink(self.explorer, road, &mut differing)?;
                    self.add(shortest, "to catch a small fault in the reference".to_owned());
                }
                None => left += 1,
            }
        }
        Ok(left)
    }

    /// Returns the lines of the account. There are none if the reference cannot be looked into.
    pub fn run(&mut self) -> Result<Vec<String>> {
        let builder = &self.grader.builder;
        let Some(source) = Source::of(builder) else { return Ok(Vec::new()) };
        let measured = match Measured::of(builder, &source)? {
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
        let mutation = self.mutation(&source)?;
        let survivors = match &mutation {
            Mutation::Done { survivors, .. } => &survivors[..],
            Mutation::Unsupported | Mutation::Failed(_) => &[],
        };
        let mut left = 0;
        if covered.len() < measured.spots().len() || !survivors.is_empty() {
            let found = self.search(&mut gauge, &source)?;
            self.cover(&mut gauge, &found, &mut covered)?;
            left = self.catch(survivors, &measured, &found)?;
        }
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

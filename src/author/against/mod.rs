//! Looks for declared answers on which programs that pass the suite differ from the reference.

mod lessons;

use std::time::{Duration, Instant};

use indexmap::IndexSet;

use self::lessons::{Lesson, Lessons};
use super::answers::numbers_in;
use super::case_files::{CaseOrigin, GeneratedFiles};
use super::explore::shrink::{shrink, size};
use super::explore::{Explorer, LONGEST_WALK, RandomWalker, Road, Roads, Vocabulary};
use super::generate::{checked_prompts, follow_seeds};
use super::player::ResidentHome;
use super::progress::Progress;
use super::selection::Groups;
use super::trials::{Strictness, Trials, first_differing, first_failure, in_parallel};
use crate::assignment::Script;
use crate::build::{Built, Program};
use crate::class::download::HandIn;
use crate::error::{Error, Result};
use crate::files::ReadBlob;
use crate::pipeline::Grader;
use crate::result::outcome::Outcome;

/// The roads come in rounds, so that every program has had some when the time runs out.
const ROUNDS: [usize; 4] = [100, 300, 500, 600];
const COMMENT: &str = "Found by `grader generate --against`.";

/// How the search is seeded and bounded.
pub struct Bounds {
    pub seed: u64,
    pub time: Duration,
}

struct PassingProgram {
    id: String,
    program: Program,
    /// The first road on which the program was seen to differ.
    difference: Option<(Road, Outcome)>,
}

/// The student's program, if it passes every case before the deadline. Slips do not count.
fn passing(grader: &Grader, hand_in: &HandIn, deadline: Instant) -> Result<Option<PassingProgram>> {
    if Instant::now() > deadline {
        return Ok(None);
    }
    let built = hand_in
        .unpack()
        .and_then(|tree| grader.find(&tree, &[]))
        .and_then(|found| grader.builder.build(&found, &[]));
    let program = match built {
        Ok(Built::Program(program)) => *program,
        Ok(Built::Failed(_)) | Err(Error::Missing(_) | Error::Review { .. }) => return Ok(None),
        Err(error) => return Err(error),
    };
    let cases = (0..grader.assignment.cases.len()).take_while(|_| Instant::now() < deadline);
    let failure =
        first_failure(grader, &program, cases.map(|index| ((), index)), Strictness::FailuresOnly)?;
    let passes = failure.is_none() && Instant::now() < deadline;
    Ok(passes.then(|| PassingProgram { id: hand_in.who.id.clone(), program, difference: None }))
}

/// Prefers the numbers that the programs hold, and types no trap that the suite does not.
fn walker(grader: &Grader, students: &[PassingProgram], seed: u64) -> RandomWalker {
    let mut walker = RandomWalker::seeded(seed);
    for blob in students.iter().flat_map(|student| student.program.sources.values()) {
        walker.hint_at(numbers_in(&blob.text().unwrap_or_default()));
    }
    let typed = walker.allowed_traps.insert(Default::default());
    for case in &grader.assignment.cases {
        match case.kind.script() {
            Some(Script::Transcript(transcript)) => {
                typed.extend(transcript.inputs().map(str::to_owned))
            }
            Some(Script::Pair { inputs, .. }) => typed.extend(inputs.iter().cloned()),
            None => {}
        }
    }
    walker
}

/// One search of one class.
struct ClassSearch<'a, 'e> {
    grader: &'a Grader,
    explorer: Explorer<'e>,
    progress: &'a Progress,
    students: Vec<PassingProgram>,
}

impl ClassSearch<'_, '_> {
    /// Gives each student the first difference that is found. Returns how many roads there were.
    fn try_roads(
        &mut self,
        mut walker: RandomWalker,
        seeds: &[Road],
        deadline: Instant,
    ) -> Result<usize> {
        let in_time = || Instant::now() < deadline;
        let start = self.explorer.start()?;
        let mut tried: IndexSet<Road> = seeds.iter().copied().collect();
        let mut done = 0;
        for round in ROUNDS {
            self.progress.begin("Running the reference", round);
            for number in (0..round).take_while(|_| in_time()) {
                self.progress.advance();
                let model =
                    tried.get_index(walker.random.between(0, tried.len() as u64) as usize).copied();
                tried.insert(match model.filter(|_| number % 3 == 2) {
                    Some(model) => walker.vary(&mut self.explorer, model)?,
                    None => walker.walk(&mut self.explorer, start, LONGEST_WALK)?,
                });
            }
            let list: Vec<Road> = tried.iter().skip(done).copied().collect();
            if list.is_empty() || !in_time() {
                break;
            }
            done = tried.len();
            self.progress.begin("Comparing programs with the reference", self.students.len());
            let trials = Trials::new(&self.grader.assignment, &self.explorer.roads, &list)?;
            let grader = trials.grader(&self.grader.builder.runner)?;
            let progress = self.progress;
            let found = in_parallel(&self.students, self.grader.jobs, |student| {
                progress.advance();
                let roads =
                    list.iter().copied().take_while(|_| student.difference.is_none() && in_time());
                trials.first_difference(&grader, &student.program, roads, Strictness::FailuresOnly)
            })?;
            for (student, found) in self.students.iter_mut().zip(found) {
                student.difference = student.difference.take().or(found);
            }
        }
        Ok(done)
    }

    /// Shrinks one student's difference, and takes out of `others` those that it concerns too.
    fn condense(
        &mut self,
        others: &mut Vec<PassingProgram>,
        deadline: Instant,
    ) -> Result<Option<(Road, Outcome, Vec<String>)>> {
        let Some(PassingProgram { id, program, difference: Some((road, first_outcome)) }) =
            others.pop()
        else {
            return Ok(None);
        };
        let in_time = || Instant::now() < deadline;
        let grader = self.grader;
        let road = shrink(&mut self.explorer, road, &mut |roads: &Roads, list: &[Road]| {
            first_differing(
                grader,
                &program,
                roads,
                if in_time() { list } else { &[] },
                Strictness::FailuresOnly,
            )
        })?;
        let trials = Trials::new(&grader.assignment, &self.explorer.roads, &[road])?;
        let with_case = trials.grader(&grader.builder.runner)?;
        let outcome_of = |program: &Program| {
            let roads = std::iter::once(road).filter(|_| in_time());
            let difference =
                trials.first_difference(&with_case, program, roads, Strictness::FailuresOnly)?;
            Ok(difference.map(|(_, outcome)| outcome))
        };
        let outcome = outcome_of(&program)?.unwrap_or(first_outcome);
        let mut outcomes =
            in_parallel(others, grader.jobs, |other| outcome_of(&other.program))?.into_iter();
        let concerned = others.extract_if(.., |_| outcomes.next().flatten().is_some());
        let mut students: Vec<String> = concerned.map(|student| student.id).chain([id]).collect();
        students.sort();
        Ok(Some((road, outcome, students)))
    }
}

/// Runs the programs in the sandbox, and writes nothing.
pub fn learn(
    grader: &Grader,
    hand_ins: &[HandIn],
    bounds: &Bounds,
    progress: &Progress,
) -> Result<Lessons> {
    let no_table = "--against keeps to the answers in [generate], and assignment.toml has no such table. Describe the prompts there";
    let settings = grader.assignment.generate.as_ref().ok_or(Error::Author(no_table.to_owned()))?;
    if settings.has_only_calls() {
        let only_calls = "--against searches dialogues, and [generate] describes only calls. To try more of them, raise `generate.max_cases` or widen the fields";
        return Err(Error::Author(only_calls.to_owned()));
    }
    let prompts = checked_prompts(settings)?;
    let mut home = ResidentHome::default();
    let mut explorer = Explorer::of_reference(&grader.builder, &mut home, &prompts, progress)?;
    let began = Instant::now();
    // The last quarter is for shrinking what was found.
    let search_deadline = began + bounds.time / 4 * 3;
    let seeds = follow_seeds(&mut explorer, settings)?;
    progress.begin("Finding the programs that pass the suite", hand_ins.len());
    let students = in_parallel(hand_ins, grader.jobs, |hand_in| {
        progress.advance();
        passing(grader, hand_in, search_deadline)
    })?;
    let students: Vec<PassingProgram> = students.into_iter().flatten().collect();
    let passing = students.len();
    let walker = walker(grader, &students, bounds.seed);
    let mut search = ClassSearch { grader, explorer, progress, students };
    let roads = if passing > 0 { search.try_roads(walker, &seeds, search_deadline)? } else { 0 };
    let ran_out_of_time = Instant::now() > search_deadline;

    progress.begin("Shortening the differences", passing);
    // The plainest difference is taken first, from the end. Those with none may yet share one.
    let mut others = std::mem::take(&mut search.students);
    others.sort_by_cached_key(|student| {
        student
            .difference
            .as_ref()
            .map(|(road, _)| std::cmp::Reverse(size(&search.explorer.roads, *road)))
    });
    let mut condensed = Vec::new();
    while let Some(difference) = search.condense(&mut others, began + bounds.time)? {
        progress.advance();
        condensed.push(difference);
    }
    let known = &search.explorer.roads;
    let vocabulary = Vocabulary::of(known, &prompts);
    let groups = Groups::new(&search.explorer, &vocabulary, settings.ending_group.as_deref());
    let mut differences = Vec::new();
    for (road, outcome, students) in condensed {
        let mut case = GeneratedFiles::default();
        let name = case.add(known, road, groups.of(road), CaseOrigin::Adopted(COMMENT));
        let arguments = known.arguments(road);
        let mut dialogue = known.transcript(road).source(None);
        if !arguments.is_empty() {
            dialogue = format!("With the arguments {arguments:?}:\n{dialogue}");
        }
        differences.push(Lesson { name, case, dialogue, outcome, students });
    }
    differences.sort_by_key(|difference| std::cmp::Reverse(difference.students.len()));
    Ok(Lessons { submissions: hand_ins.len(), passing, roads, ran_out_of_time, differences })
}

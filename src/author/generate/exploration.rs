//! From the `[generate]` table to cases, by what the reference prints alone.

use crate::assignment::generate::Generate;
use crate::author::answers::{COMMAND_LINE, command_line};
use crate::author::case_files::{CaseOrigin, GeneratedFiles};
use crate::author::explore::learner::{self, SituationMap};
use crate::author::explore::{Explorer, Road, search};
use crate::author::selection::{ChosenCases, Request, select};
use crate::error::{Error, Result};
use crate::text::count;

/// The cases that exploring gives.
pub struct Explored {
    pub roads: Vec<Road>,
    pub files: GeneratedFiles,
    /// Lines that say what was covered and what was not.
    pub account: Vec<String>,
}

/// Follows the author's whole runs.
pub fn follow_seeds(explorer: &mut Explorer, settings: &Generate) -> Result<Vec<Road>> {
    let mut seeds = Vec::new();
    for (number, seed) in (1..).zip(&settings.seeds) {
        let mistake = |what: &str| Error::Author(format!("assignment.toml: seed {number} {what}"));
        let mut lines: Vec<String> = seed.iter().map(ToString::to_string).collect();
        if lines.is_empty() || lines.iter().any(|line| line.contains(['\n', '\r'])) {
            return Err(mistake("must list the lines to type, each as an item of its own"));
        }
        if settings.arguments.is_some() {
            lines[0] =
                command_line(&lines[0]).map_err(|what| mistake(&format!("is wrong: {what}")))?;
        }
        let mut lines = lines.iter();
        let prompts = explorer.prompts;
        let start = explorer.start()?;
        let road = explorer.walk(start, &mut |roads, road| {
            Some(prompts.choice(roads.prompt(road)?, lines.next()?))
        })?;
        if let Some(unread) = lines.next() {
            return Err(mistake(&format!(
                "is too long: the reference ends before it reads {unread:?}"
            )));
        }
        seeds.push(road);
    }
    Ok(seeds)
}

fn account(
    explorer: &Explorer,
    settings: &Generate,
    machine: &SituationMap,
    selection: &ChosenCases,
) -> Vec<String> {
    let situations = count(machine.situations.len(), "situation");
    let mut lines =
        vec![format!("Found {situations} in {} of the reference.", count(explorer.runs, "run"))];
    for tally in selection.tallies.iter().filter(|tally| tally.wanted > 0) {
        lines.push(format!("  {:>4} of {:<4} {}", tally.taken, tally.wanted, tally.subject));
    }
    let mut gaps = Vec::new();
    if !machine.complete {
        gaps.push(format!(
            "the reference has more situations than the {} nearest to the start. `generate.max_situations` raises that.",
            machine.situations.len()
        ));
    }
    if selection.tallies.iter().any(|tally| tally.taken < tally.wanted && !tally.is_optional) {
        let most = selection.budget;
        gaps.push(format!("what did not fit in {most} cases. `generate.max_cases` raises that."));
    }
    let roads = &explorer.roads;
    for prompt in explorer.prompts.described() {
        if !roads.all().any(|road| roads.prompt(road) == Some(prompt)) {
            gaps.push(format!("the prompt \"{}\" never came.", explorer.prompts[prompt].text));
        }
    }
    if !machine.situations.is_empty() {
        gaps.extend(roads.all().find_map(|road| explorer.undescribed(road)));
    }
    if let Some(road) = explorer.failing_exit.filter(|_| !settings.exit_codes) {
        gaps.push(format!(
            "exit codes, though {} the reference's is not 0. If students are told them, set `generate.exit_codes = true`.",
            roads.describe(road)
        ));
    }
    if let Some(failure) = &selection.failure_on_shown {
        gaps.push(format!("traps of the kind `shown`, since {failure}"));
    }
    lines.extend(gaps.iter().map(|gap| format!("Not covered: {gap}")));
    lines
}

/// Explores the reference and chooses cases. One reference and table give one suite on any machine.
pub fn explore(explorer: &mut Explorer, settings: &Generate) -> Result<Explored> {
    let seeds = follow_seeds(explorer, settings)?;
    let mut machine = SituationMap { situations: Vec::new(), complete: true };
    if !explorer.prompts.described().is_empty()
        || !explorer.prompts[COMMAND_LINE].choices.is_empty()
    {
        machine = learner::learn(explorer, settings.max_situations)?;
        if machine.situations.is_empty() {
            let mistake = "the reference ends without asking for input, so there is nothing to explore. Use `grader record`";
            return Err(Error::Author(mistake.to_owned()));
        }
        let has_samples = explorer.prompts.iter().any(|kind| !kind.samples.is_empty());
        if !machine.complete || has_samples || !seeds.is_empty() {
            search::beyond(explorer, &seeds)?;
        }
    }
    let request = Request {
        seeds: &seeds,
        ending_group: settings.ending_group.as_deref(),
        most_cases: settings.most_cases(),
        fits_the_exercise: settings.max_cases.is_none(),
    };
    let selection = select(explorer, &machine, &request)?;
    let mut files = GeneratedFiles::default();
    for (&road, group) in &selection.cases {
        files.add(&explorer.roads, road, group, CaseOrigin::Explored);
    }
    let account = account(explorer, settings, &machine, &selection);
    Ok(Explored { roads: selection.cases.into_keys().collect(), files, account })
}

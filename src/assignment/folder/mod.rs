//! Loads our own format: `assignment.toml`, and cases in a folder for each group.

mod cases;
pub mod checks;
mod find;
mod layouts;
pub mod manifest;
mod staff_checks;
mod upgrade;
mod warnings;

use grader_core::plan::Criterion;
use indexmap::IndexMap;

use self::manifest::{CriterionSettings, Manifest};
use super::inventory::names;
use super::{
    Assignment, Case, Group, Helper, MESSAGES_FILE, Presentation, Question, Role, Scoring,
    StoredMessage, Visibility, Wording,
};
use crate::error::Result;
use crate::files::ReadBlob;
use crate::points::Points;

/// The folder of the files that every case is given.
const GIVEN: &str = "files";
/// How the names of the files and folders for students to read start.
const HANDOUTS: [&str; 3] = ["handout", "statement", "readme"];

/// The JSON Schema of `assignment.toml`.
pub fn manifest_schema() -> schemars::Schema {
    schemars::schema_for!(Manifest)
}

/// Fills in `assignment`, and returns the author's mistakes.
pub fn load(assignment: &mut Assignment) -> Result<Vec<String>> {
    let source = match assignment.inventory.claim_file(Role::Settings, manifest::FILE) {
        Some(blob) => blob.text()?,
        None => String::new(),
    };
    let manifest = match Manifest::parse(&source) {
        Ok(manifest) => manifest,
        Err(mistake) => return Ok(vec![mistake]),
    };
    apply(&manifest, assignment);
    let mut mistakes = checks::settings(&manifest, assignment);

    // The order of the claims decides whose a file is that two could have.
    assignment.given = assignment.inventory.claim_folder(Role::Given, GIVEN);
    claim_programs(&manifest, assignment);
    let commands = staff_checks::read(&manifest, assignment, &mut mistakes);
    let mut cases = cases::read(&manifest, assignment, &mut mistakes)?;
    cases.extend(commands);
    add_groups(&manifest, cases, assignment);
    staff_checks::add_named_tests(&manifest, assignment)?;
    claim_the_rest(assignment);

    read_messages(assignment, &mut mistakes)?;
    choose_leniency(&manifest, assignment);
    let warnings = warnings::of(&manifest, assignment);
    assignment.warnings.extend(warnings);
    Ok(mistakes)
}

/// The messages are the reference's secret where some of them may come in hidden cases alone.
fn read_messages(assignment: &mut Assignment, mistakes: &mut Vec<String>) -> Result<()> {
    let role =
        if assignment.cases.iter().any(Case::is_hidden) { Role::Reference } else { Role::Settings };
    if let Some(file) = assignment.inventory.claim_file(role, MESSAGES_FILE) {
        match StoredMessage::parse_all(&file.text()?) {
            Ok(messages) => assignment.plan.messages = messages,
            Err(mistake) => mistakes.push(mistake),
        }
    }
    Ok(())
}

/// The settings that mean what they say, whatever the cases are.
fn apply(manifest: &Manifest, assignment: &mut Assignment) {
    if let Some(name) = &manifest.name {
        assignment.plan.name = name.clone();
    }
    for (name, row) in &manifest.languages {
        assignment.languages.extend(name, row.clone());
    }
    assignment.plan.title = manifest.title.clone();
    assignment.plan.fault_titles = manifest.titles.clone();
    assignment.file = manifest.file.clone();
    assignment.lang = manifest.lang;
    assignment.plan.pass_mark = manifest.pass_mark;
    assignment.limit_settings = manifest.limits.clone();
    assignment.plan.prompts = manifest.prompts;
    assignment.skip_sleep = manifest.skip_sleep;
    assignment.seed = manifest.seed;
    assignment.terminal = manifest.terminal;
    assignment.reference = manifest.reference.clone();
    assignment.referee = manifest.referee.clone();
    assignment.checkers = Vec::from_iter(manifest.checker.clone());
    let prompts = manifest.generate.iter().flat_map(|generate| &generate.prompts);
    assignment.plan.questions = prompts
        .map(|prompt| Question { text: prompt.text.clone(), asks: prompt.asks.clone() })
        .collect();
    assignment.generate = manifest.generate.clone();
}

/// Whether a word of `helper` names `path`, and not only by being the name of one of `groups`.
fn is_part_of(helper: &Helper, path: &str, groups: &[&str]) -> bool {
    helper
        .words()
        .iter()
        .any(|word| names(word, path) && !groups.iter().any(|group| names(word, group)))
}

fn claim_programs(manifest: &Manifest, assignment: &mut Assignment) {
    let groups: Vec<&str> = manifest.groups.keys().map(String::as_str).collect();
    let programs = [
        (&manifest.reference, Role::Reference),
        (&manifest.referee, Role::Judge),
        (&manifest.checker, Role::Judge),
    ];
    for (helper, role) in programs {
        if let Some(helper) = helper {
            assignment.inventory.claim(role, |path| is_part_of(helper, path, &groups));
        }
    }
}

/// Nothing in a group's folder is a handout, whatever the group is called.
fn claim_the_rest(assignment: &mut Assignment) {
    let groups: Vec<&str> =
        assignment.plan.groups.iter().map(|group| group.name.as_str()).collect();
    for command in assignment.plan.cases.iter().filter_map(|case| case.kind.input_command()) {
        assignment.inventory.claim(Role::InputMaker, |path| is_part_of(&command, path, &groups));
    }
    assignment.inventory.claim(Role::Handout, |path| {
        HANDOUTS.iter().any(|start| path.to_lowercase().starts_with(start))
            && !groups.iter().any(|group| names(group, path))
    });
}

/// First the groups that the manifest names, in its order.
fn add_groups(manifest: &Manifest, cases: Vec<Case>, assignment: &mut Assignment) {
    let mut grouped: IndexMap<String, Vec<Case>> =
        manifest.groups.keys().map(|name| (name.clone(), Vec::new())).collect();
    for case in cases {
        let group = find::group_of(&case.name);
        grouped.entry(group.to_owned()).or_default().push(case);
    }
    for (name, cases) in grouped {
        let settings = manifest.groups.get(&name).cloned().unwrap_or_default();
        let criterion =
            |(name, CriterionSettings { title, points })| Criterion { name, title, points };
        let criteria: Vec<Criterion> = settings.criteria.into_iter().map(criterion).collect();
        let usual = criteria.iter().map(|one| one.points).chain([Points::whole(cases.len())]).sum();
        let plain = Group::new(&name, settings.points.unwrap_or(usual));
        // The rules share their points, and these groups have none to share.
        let can_be_a_rule = criteria.is_empty() && !settings.only_deducts;
        let inherited =
            manifest.scoring.filter(|&scoring| can_be_a_rule || scoring != Scoring::Rules);
        let group = Group {
            title: settings.title,
            scoring: settings.scoring.or(inherited).unwrap_or(plain.scoring),
            least_loss: settings.least_loss.or(manifest.least_loss),
            behaviours: settings.behaviours,
            hint: settings.hint,
            visibility: if settings.hidden { Visibility::Staff } else { Visibility::Everyone },
            criteria,
            must_pass: settings.must_pass,
            only_deducts: settings.only_deducts,
            ..plain
        };
        assignment.add_group(group, cases);
    }
}

/// Scoring by rules looks past presentation, at the usual price.
fn choose_leniency(manifest: &Manifest, assignment: &mut Assignment) {
    assignment.plan.wording = manifest.wording;
    let by_rules = assignment.groups.iter().any(|group| group.scoring == Scoring::Rules);
    if manifest.presentation.unwrap_or(by_rules) {
        let max_score = assignment.max_score();
        assignment.plan.presentation = Presentation::Lenient;
        assignment.plan.wording.get_or_insert(Wording::usual(max_score));
    }
}

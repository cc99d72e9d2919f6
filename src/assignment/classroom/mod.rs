//! Loads GitHub Classroom's `autograding.json`. Each of its tests is a command, in a group of its own.

use serde::Deserialize;

use super::{
    Assignment, Case, CaseFiles, Command, CommandLine, Group, Inventory, Kind, Role, Wanted,
};
use crate::error::Result;
use crate::files::{ReadBlob, Tree, file_name};
use crate::points::Points;
use crate::text::pattern;

/// Where the file may be.
const PLACES: [&str; 2] = [".github/classroom/autograding.json", "autograding.json"];

#[derive(Deserialize)]
struct Tests {
    tests: Vec<Test>,
}

/// Classroom writes an unset field as `""` or `null`. Its `timeout` gives way to our limits.
#[derive(Deserialize)]
struct Test {
    name: String,
    setup: Option<String>,
    run: String,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<String>,
    points: Option<f64>,
}

/// The path of the file, if the assignment has one.
pub fn file(inventory: &Inventory) -> Option<&'static str> {
    PLACES.into_iter().find(|path| inventory.get(path).is_some())
}

/// Fills in `assignment` from the file at `path`, and returns the author's mistakes.
pub fn load(assignment: &mut Assignment, path: &str) -> Result<Vec<String>> {
    let source = assignment.inventory.reclaim(Role::Settings, path).map(|blob| blob.text());
    let tests = match serde_json::from_str::<Tests>(&source.transpose()?.unwrap_or_default()) {
        Ok(Tests { tests }) if tests.is_empty() => {
            return Ok(vec![format!("{path}: it has no tests")]);
        }
        Ok(Tests { tests }) => tests,
        Err(cause) => return Ok(vec![format!("{path}:{}: {cause}", cause.line())]),
    };
    assignment.inventory.claim(Role::Handout, |path| path.to_lowercase().starts_with("readme"));
    let files = claim_staff_files(assignment);
    assignment.file = students_file(assignment, &tests, &files);
    let has_points = tests.iter().any(|test| test.points.is_some_and(|points| points != 0.0));
    let mut mistakes = Vec::new();
    for test in &tests {
        let points = if has_points { test.points.unwrap_or_default() } else { 1.0 };
        if let Err(mistake) = add(assignment, test, points, &files) {
            mistakes.push(format!("{path}: in the test `{}`, {mistake}", test.name));
        }
    }
    Ok(mistakes)
}

/// The repository's tests and data replace the student's. Its other sources are starters.
fn claim_staff_files(assignment: &mut Assignment) -> Tree {
    let languages = &assignment.languages;
    let is_test = pattern!(r"(^|[/_.-])([Tt]est|spec)|Tests?\.|conftest");
    assignment
        .inventory
        .claim(Role::Given, |path| is_test.is_match(path) || !languages.is_source(path))
}

/// The first source that a command names and that is not the staff's.
fn students_file(assignment: &Assignment, tests: &[Test], staff_files: &Tree) -> Option<String> {
    let lines = tests.iter().flat_map(|test| test.setup.iter().chain([&test.run]));
    let words = lines.flat_map(|line| CommandLine::Shell(line.clone()).words());
    let mut named = words.map(|word| word.trim_start_matches("./").to_owned());
    let is_students = |path: &String| {
        assignment.languages.of_file(path).is_some()
            && !staff_files.contains_key(path)
            && !file_name(path).contains('*')
    };
    let starters = assignment.inventory.select(|_, role| *role == Role::Unknown);
    let starters: Vec<String> = starters.into_keys().filter(is_students).collect();
    named.find(is_students).or(starters.first().filter(|_| starters.len() == 1).cloned())
}

fn add(assignment: &mut Assignment, test: &Test, points: f64, files: &Tree) -> Result<(), String> {
    if test.run.trim().is_empty() {
        return Err("`run` is empty".to_owned());
    }
    let mut name = test.name.trim().to_owned();
    while name.is_empty() || assignment.groups.iter().any(|group| group.name == name) {
        name.push('+');
    }
    let installs = pattern!(
        r"\b(pip3?|apt|apt-get|npm|yarn|gem|conda|brew)\s+(-\S+\s+)*(install|update|ci|i)\b"
    );
    let setup = test.setup.as_deref().unwrap_or_default();
    let mut steps: Vec<&str> = setup.split("&&").map(str::trim).collect();
    for step in steps.iter().filter(|step| installs.is_match(step)) {
        let warning = format!(
            "`{step}` is not run, since the sandbox has no network. Install that beforehand"
        );
        if !assignment.warnings.contains(&warning) {
            assignment.warnings.push(warning);
        }
    }
    steps.retain(|step| !step.is_empty() && !installs.is_match(step));
    // What the setup prints or reads is no part of the test.
    let line = match steps.join(" && ") {
        setup if setup.is_empty() => test.run.clone(),
        setup => format!("( {setup} ) >&2 </dev/null || exit\n{}", test.run),
    };
    let case = Case {
        files: CaseFiles { given: files.clone(), written: Tree::new() },
        ..Case::new(name.clone(), Kind::Command(command(test, line)?))
    };
    assignment.add_group(Group::new(&name, Points::new(points)?), vec![case]);
    Ok(())
}

/// As in Classroom, the output does not matter where there is neither input nor output.
fn command(test: &Test, line: String) -> Result<Command, String> {
    let input = test.input.clone().unwrap_or_default();
    let written = test.output.clone().unwrap_or_default();
    let text = written.replace("\r\n", "\n").trim().to_owned();
    let output = match test.comparison.as_deref().unwrap_or_default() {
        _ if input.is_empty() && written.is_empty() => None,
        "exact" => Some(Wanted::Exactly(text)),
        "included" | "" => Some(Wanted::Including(text)),
        "regex" => {
            regex_lite::Regex::new(&written).map_err(|cause| {
                format!("`output` is no regular expression that we read: {cause}")
            })?;
            Some(Wanted::Matching(written))
        }
        other => {
            return Err(format!("`comparison` is `{other}`. Write exact, included or regex"));
        }
    };
    Ok(Command { line: CommandLine::Shell(line), input, output })
}

//! Loads GitHub Classroom's tests. Each is a step of one workflow, in a group of its own.

mod json;
mod shell;
mod yaml;

use std::sync::Arc;
use std::time::Duration;

use super::{
    Assignment, Case, Command, CommandLine, Group, Inventory, Kind, Role, Test, TestList, TestName,
    TestSource, Wanted, Workflow, WorkflowStep,
};
use crate::error::Result;
use crate::files::{ReadBlob, Tree};
use crate::points::Points;
use crate::text::pattern;

const WORKFLOW: &str = ".github/workflows/classroom.yml";
const OLDER: [&str; 2] = [".github/classroom/autograding.json", "autograding.json"];
/// In minutes. GitHub stops a job then.
const LONGEST_TIMEOUT: f64 = 360.0;

/// A test or a step of set-up, as either kind of file gives it.
struct Written {
    name: String,
    setup: String,
    run: String,
    input: String,
    output: Option<Wanted>,
    minutes: f64,
    /// `None` for a step of set-up.
    points: Option<f64>,
}

/// The path of the file that has the tests, if the assignment has one.
pub fn file(inventory: &Inventory) -> Option<&'static str> {
    let workflow = inventory.get(WORKFLOW).map(|blob| blob.text().unwrap_or_default());
    let older = OLDER.into_iter().find(|path| inventory.get(path).is_some());
    // The older file comes with a workflow that only names it.
    let has_tests = |text: &String| text.contains("-grader@") || older.is_none();
    workflow.filter(has_tests).map(|_| WORKFLOW).or(older)
}

/// Fills in `assignment` from the file at `path`, and returns the author's mistakes.
pub fn load(assignment: &mut Assignment, path: &str) -> Result<Vec<String>> {
    let source = assignment.inventory.reclaim(Role::Settings, path).map(|blob| blob.text());
    let source = source.transpose()?.unwrap_or_default();
    let written = match if path == WORKFLOW { yaml::read(&source) } else { json::read(&source) } {
        Ok(written) if written.iter().any(|step| step.points.is_some()) => written,
        Ok(_) => return Ok(vec![format!("{path}: it has no tests")]),
        Err(mistake) => return Ok(vec![format!("{path}{mistake}")]),
    };
    let is_solution = pattern!(r"(?i)(^|/)(solutions?|reference)[./]");
    let repository = assignment.inventory.select(|path, role| {
        matches!(role, Role::Unknown | Role::Dotfile) && !is_solution.is_match(path)
    });
    let has_points = written.iter().any(|step| step.points.is_some_and(|points| points != 0.0));
    let (mut steps, mut groups, mut mistakes) = (Vec::new(), Vec::new(), Vec::new());
    for step in written {
        let name = step.name.trim().to_owned();
        let points = step.points.map(|points| Points::new(if has_points { points } else { 1.0 }));
        match points
            .transpose()
            .and_then(|points| Ok((points, runnable(step, &repository, &mut assignment.warnings)?)))
        {
            Ok((points, step)) => {
                groups.extend(points.map(|points| (steps.len(), name, points)));
                steps.push(step);
            }
            Err(mistake) => mistakes.push(format!("{path}: in `{name}`, {mistake}")),
        }
    }
    let words = Vec::from_iter(steps.iter().flat_map(|step| step.command.line.words()));
    let named = Vec::from_iter(
        words.iter().map(|word| word.trim_start_matches("./").trim_end_matches(';')),
    );
    let checks = checks(assignment, &repository, &named)?;
    assignment.file = students_file(assignment, &repository, &named, &checks);
    assignment.inventory.claim(Role::Handout, |path| repository.contains_key(path));
    let longest = steps.iter().map(|step| step.time).max().unwrap_or_default();
    assignment.limit_settings.cpu = Some(longest.as_secs_f64());
    add_groups(assignment, Workflow { steps, repository, checks }, groups);
    Ok(mistakes)
}

fn runnable(
    step: Written,
    repository: &Tree,
    warnings: &mut Vec<String>,
) -> Result<WorkflowStep, String> {
    if step.run.trim().is_empty() {
        return Err("the command is empty".to_owned());
    }
    if !(step.minutes > 0.0 && step.minutes <= LONGEST_TIMEOUT) {
        return Err(format!("`timeout` must be more than 0 and at most {LONGEST_TIMEOUT} minutes"));
    }
    let setup = shell::offline(&step.setup, repository, warnings)?;
    let run = shell::offline(&step.run, repository, warnings)?;
    // What the setup prints or reads is no part of the test.
    let line = match setup.trim() {
        "" => run,
        setup => format!("( {setup}\n) >&2 </dev/null || exit\n{run}"),
    };
    Ok(WorkflowStep {
        name: step.name.trim().to_owned(),
        command: Command { line: CommandLine::Shell(line), input: step.input, output: step.output },
        time: Duration::from_secs_f64(step.minutes * 60.0),
        is_required: step.points.is_none(),
    })
}

/// The files that may be the staff's: test files, and the scripts and data that the commands name
/// in a repository whose exercise is in source files.
fn checks(assignment: &Assignment, repository: &Tree, named: &[&str]) -> Result<Vec<String>> {
    let is_source = |path: &str| assignment.languages.is_source(path);
    let has_sources = repository.keys().any(|path| is_source(path));
    let has_test_name =
        pattern!(r"(^|[/_.-])(tests?|specs?|conftest)([/_.-]|\d)|Tests?\.|(^|/)Test[A-Z]");
    let uses_framework = pattern!(
        r"\b(import|from|include|require)\b.*\b(unittest|pytest|junit|gtest|catch2?|doctest)\b"
    );
    let mut checks = Vec::new();
    for (path, blob) in repository {
        let is_check = if is_source(path) {
            uses_framework.is_match(&blob.text()?)
        } else {
            has_sources && named.contains(&path.as_str())
        };
        if is_check || has_test_name.is_match(path) {
            checks.push(path.clone());
        }
    }
    Ok(checks)
}

/// The name for a lone file that is handed in: the first source that a command names, or the only one.
fn students_file(
    assignment: &Assignment,
    repository: &Tree,
    named: &[&str],
    checks: &[String],
) -> Option<String> {
    let is_students = |path: &&str| {
        assignment.languages.of_file(path).is_some()
            && !checks.iter().any(|check| check == path)
            && !path.contains('*')
    };
    let starters = Vec::from_iter(repository.keys().map(String::as_str).filter(is_students));
    let only = starters.first().copied().filter(|_| starters.len() == 1);
    named.iter().copied().find(is_students).or(only).map(str::to_owned)
}

/// `groups` has each test's step, name and points.
fn add_groups(
    assignment: &mut Assignment,
    workflow: Workflow,
    groups: Vec<(usize, String, Points)>,
) {
    let test = |(step, name, _): &(usize, String, _)| TestName {
        key: step.to_string(),
        ..TestName::plain(name)
    };
    let source = TestSource::Workflow(Box::new(workflow));
    let list = Arc::new(TestList { source, tests: groups.iter().map(test).collect() });
    for (index, (_, mut name, points)) in groups.into_iter().enumerate() {
        while name.is_empty() || assignment.groups.iter().any(|group| group.name == name) {
            name.push('+');
        }
        let case = Case::new(name.clone(), Kind::Test(Test { list: list.clone(), index }));
        assignment.add_group(Group::new(&name, points), vec![case]);
    }
}

/// The demand that `comparison` makes. The two kinds of file have different words for `including`.
fn wanted(comparison: &str, including: &str, output: &str) -> Result<Wanted, String> {
    let text = output.replace("\r\n", "\n").trim().to_owned();
    match comparison {
        "exact" => Ok(Wanted::Exactly(text)),
        "regex" => Wanted::matching(output)
            .map_err(|cause| format!("the expected output is no regular expression: {cause}")),
        _ if comparison == including => Ok(Wanted::Including(text)),
        other => Err(format!("the comparison is `{other}`. Write exact, {including} or regex")),
    }
}

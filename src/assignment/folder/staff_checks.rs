//! Reads the groups whose cases are a test suite or a command.

use super::manifest::{FILE, GroupSettings, Manifest};
use crate::assignment::inventory::names;
use crate::assignment::{
    Assignment, Case, CaseFiles, Command, CommandLine, Kind, Role, TestName, TestSource, Unlisted,
};
use crate::error::Result;
use crate::files::{self, Tree};
use crate::text::suggest;

/// Claims their files and notes what is to be listed. Returns the cases that are known already.
pub fn read(
    manifest: &Manifest,
    assignment: &mut Assignment,
    mistakes: &mut Vec<String>,
) -> Vec<Case> {
    let mut cases = Vec::new();
    for (name, settings) in &manifest.groups {
        if let Some(mistake) = contradiction(name, settings) {
            mistakes.push(format!("{FILE}: in `groups.{name}`, {mistake}"));
            continue;
        }
        if !settings.has_staff_checks() {
            continue;
        }
        let own_folder = format!("{name}.files");
        let own = assignment.inventory.share_among_checks(name, |path| names(&own_folder, path));
        let own = files::subtree(&own, &own_folder);
        let unlisted = |source, mut files: Tree, only| {
            files.extend(own.clone());
            Unlisted {
                group: name.clone(),
                source,
                files,
                only,
                has_neighbours: settings.tests.len() > 1,
                adds_points: settings.points.is_none(),
            }
        };
        for entry in &settings.tests {
            let (file, only) = match entry.split_once("::") {
                Some((file, only)) => (file, Some(only.to_owned())),
                None => (entry.as_str(), None),
            };
            let file = file.trim_start_matches("./");
            let Some((_, suites)) = assignment.languages.suites_of(file) else {
                mistakes.push(format!(
                    "{FILE}: `groups.{name}.tests` names {file}, which is in no language whose test files the grader runs. Run it with a `command`"
                ));
                continue;
            };
            let goes_with = |path: &str| {
                let folder = files::parent(path);
                suites.companions().contains(&files::file_name(path))
                    && (folder.is_empty() || names(folder, file))
            };
            let files = assignment
                .inventory
                .share_among_checks(name, |path| path == file || goes_with(path));
            if files.contains_key(file) || own.contains_key(file) {
                assignment.unlisted.push(unlisted(
                    TestSource::Suite { file: file.into(), same_process: settings.same_process },
                    files,
                    only,
                ));
            } else {
                mistakes.push(missing_file(assignment, name, file));
            }
        }
        let Some(command) = &settings.command else { continue };
        let words = command.words();
        let mut files = assignment
            .inventory
            .share_among_checks(name, |path| words.iter().any(|word| names(word, path)));
        let line = command.clone();
        if let Some(report) = settings.junit.clone() {
            assignment.unlisted.push(unlisted(TestSource::Command { line, report }, files, None));
            continue;
        }
        files.extend(own.clone());
        let kind = Kind::Command(Command { line, input: String::new(), output: None });
        cases.push(Case {
            files: CaseFiles { given: files, written: Tree::new() },
            ..Case::new(format!("{name}/command"), kind)
        });
    }
    cases
}

/// Makes cases of the commands' tests that the manifest names, which then need no listing.
pub fn add_named_tests(manifest: &Manifest, assignment: &mut Assignment) -> Result<()> {
    for unlisted in std::mem::take(&mut assignment.unlisted) {
        let named = &manifest.groups[&unlisted.group].junit_tests;
        if named.is_empty() {
            assignment.unlisted.push(unlisted);
        } else {
            assignment
                .add_tests(&unlisted, named.iter().map(|name| TestName::plain(name)).collect())?;
        }
    }
    Ok(())
}

fn contradiction(name: &str, settings: &GroupSettings) -> Option<&'static str> {
    let leaves_folder =
        |path: &str| path.starts_with('/') || path.split('/').any(|part| part == "..");
    match &settings.command {
        Some(_) if name.contains('/') => Some("the name has a `/`. Choose one without"),
        Some(_) if !settings.tests.is_empty() => {
            Some("there are both `tests` and a `command`. Give each a group of its own")
        }
        Some(CommandLine::Shell(line)) if shlex::split(line).is_none() => {
            Some("`command` has a quotation mark that is not closed")
        }
        Some(command) if command.words().is_empty() => Some("`command` is empty"),
        _ if settings.same_process && settings.tests.is_empty() => {
            Some("`same_process` is for a group that has `tests`")
        }
        None if settings.junit.is_some() => Some("`junit` needs the `command` that writes it"),
        _ if settings.junit.is_none() && !settings.junit_tests.is_empty() => {
            Some("`junit_tests` needs `junit`, the file that has their results")
        }
        _ if settings.junit.as_deref().is_some_and(leaves_folder) => {
            Some("`junit` must be a path inside the folder that the command runs in")
        }
        _ => None,
    }
}

fn missing_file(assignment: &Assignment, group: &str, file: &str) -> String {
    let start = format!("{FILE}: `groups.{group}.tests` names {file}");
    if assignment.inventory.get(file).is_some() || assignment.given.contains_key(file) {
        return format!("{start}, which has another use. Put the test file beside {FILE}");
    }
    let others = assignment.inventory.with_role(&Role::Unknown);
    let advice = suggest(file, others.keys().map(String::as_str));
    format!("{start}, and there is no such file. {advice}")
}

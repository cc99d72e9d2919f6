//! Finds the cases in an assignment's files: pairs, transcripts, and what belongs to each.

use std::collections::BTreeMap;

use super::manifest::{self, CaseSettings};
use super::transcript::Transcript;
use super::{Assignment, Case, Compare, GIVEN, Input, SAMPLES, Script};
use crate::error::Result;
use crate::files::{Blob, Tree, split_extension, subtree};
use crate::text::natural_key;

/// The group of the cases that are in no subfolder.
pub const TOP_GROUP: &str = "cases";

/// A larger pair is no dialogue: it runs as a batch, with its input as a file.
const DIALOGUE_LINES: usize = 200;
const DIALOGUE_BYTES: u64 = 64 * 1024;

/// A case's files by their extension.
type Parts<'a> = BTreeMap<String, &'a Blob>;

/// Each case with the name of its group.
pub fn read(assignment: &Assignment, mistakes: &mut Vec<String>) -> Result<Vec<(String, Case)>> {
    let manifest = &assignment.manifest;
    let helpers = [&manifest.reference, &manifest.referee, &manifest.checker].into_iter().flatten();
    let helper_files: Tree = helpers.flat_map(|helper| assignment.files_of(helper)).collect();
    let mut found: BTreeMap<&str, Parts> = BTreeMap::new();
    for (path, blob) in &assignment.tree {
        let reserved = path.split_once('/').is_some_and(|(top, _)| [SAMPLES, GIVEN].contains(&top));
        let belongs_to_a_case = path.contains(".files/") || path.contains(".written/");
        if reserved || belongs_to_a_case || helper_files.contains_key(path) {
            continue;
        }
        let (name, extension) = split_extension(path);
        let extension = extension.to_lowercase();
        let is_part =
            |extension: &str| ["in", "out", "ans", "transcript", "toml"].contains(&extension);
        if extension == "txt" && is_part(split_extension(name).1) {
            mistakes.push(format!("{path}: an editor added .txt to its name. Rename it to {name}"));
        } else if is_part(&extension) && path != manifest::FILE {
            found.entry(name).or_default().insert(extension, blob);
        }
    }
    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_by_cached_key(|(name, _)| natural_key(name));
    let mut cases = Vec::new();
    for (name, parts) in found {
        let another_tools_settings =
            parts.len() == 1 && ["pyproject", "Cargo", "ruff"].contains(&name);
        if another_tools_settings {
            continue;
        }
        match read_case(assignment, name, &parts)? {
            Ok(case) => cases
                .push((name.split_once('/').map_or(TOP_GROUP, |(top, _)| top).to_owned(), case)),
            Err(mistake) => mistakes.push(mistake),
        }
    }
    for path in assignment.tree.keys().filter(|path| !path.starts_with(&format!("{SAMPLES}/"))) {
        let owner =
            path.split_once(".files/").or(path.split_once(".written/")).map(|(owner, _)| owner);
        if let Some(owner) = owner.filter(|owner| {
            mistakes.is_empty() && !cases.iter().any(|(_, case)| case.name == *owner)
        }) {
            mistakes.push(format!("{path}: there is no case {owner}. Add {owner}.in and {owner}.out, or {owner}.transcript"));
        }
    }
    Ok(cases)
}

fn read_case(assignment: &Assignment, name: &str, parts: &Parts) -> Result<Result<Case, String>> {
    let source = parts.get("toml").map(|blob| blob.text()).transpose()?.unwrap_or_default();
    let settings: CaseSettings = match manifest::parse(&format!("{name}.toml"), &source) {
        Ok(settings) => settings,
        Err(mistake) => return Ok(Err(mistake)),
    };
    Ok(read_script(assignment, name, parts, settings.input_from)?.map(|script| Case {
        name: name.to_owned(),
        group: 0,
        script,
        compare: Compare::of(&assignment.manifest),
        args: settings.args,
        exit_code: settings.exit_code.or(assignment.manifest.exit_code),
        given: subtree(&assignment.tree, &format!("{name}.files")),
        written: subtree(&assignment.tree, &format!("{name}.written")),
        judge_flags: Vec::new(),
    }))
}

fn read_script(
    assignment: &Assignment,
    name: &str,
    parts: &Parts,
    input_from: Option<Vec<String>>,
) -> Result<Result<Script, String>> {
    let manifest = &assignment.manifest;
    let answer = parts.get("out").or(parts.get("ans")).map(|&blob| blob.clone());
    let input = match (parts.get("in"), input_from) {
        (Some(_), Some(_)) => {
            return Ok(Err(format!(
                "{name}.toml: it has `input_from`, and {name}.in exists. Keep one"
            )));
        }
        (_, Some(command)) if command.is_empty() => {
            return Ok(Err(format!("{name}.toml: `input_from` needs a command")));
        }
        (_, Some(command)) => Some(Input::Printed(command)),
        (stored, None) => stored.map(|&blob| Input::Stored(blob.clone())),
    };
    if parts.contains_key("out") && parts.contains_key("ans") {
        return Ok(Err(format!("{name}.out: {name}.ans exists too. Keep one")));
    }
    if let Some(transcript) = parts.get("transcript") {
        if input.is_some() || answer.is_some() {
            return Ok(Err(format!(
                "{name}.transcript: a pair has the same name. Rename one of them"
            )));
        }
        return Ok(read_transcript(name, &transcript.text()?));
    }
    // A case that is told what to do by its arguments needs no input.
    let no_input =
        || (parts.contains_key("toml") && answer.is_some()).then(|| Input::Stored(Blob::of("")));
    let Some(input) = input.or_else(no_input) else {
        return Ok(Err(match answer {
            Some(_) => format!("{name}.in is missing. Add it, empty if the program reads nothing"),
            None => format!(
                "{name}.toml: there is no such case. Add {name}.out or {name}.transcript, or rename it to {}",
                manifest::FILE
            ),
        }));
    };
    let judged = manifest.referee.is_some() || manifest.checker.is_some();
    let Some(answer) = answer.or(judged.then(|| Blob::of(""))) else {
        return Ok(Err(format!(
            "{name}.out is missing. Add it, with what the program should print"
        )));
    };
    if manifest.referee.is_some() {
        return Ok(Ok(Script::Refereed { input, answer }));
    }
    if let Input::Stored(stored) = &input
        && !(manifest.batch || judged)
        && stored.size().max(answer.size()) <= DIALOGUE_BYTES
    {
        let inputs: Vec<String> = stored.text()?.lines().map(str::to_owned).collect();
        if inputs.len() <= DIALOGUE_LINES {
            return Ok(Ok(Script::Pair { inputs, expected: answer.text()? }));
        }
    }
    Ok(Ok(Script::Batch { input, answer }))
}

fn read_transcript(name: &str, source: &str) -> Result<Script, String> {
    if source.trim().is_empty() {
        return Err(format!(
            "{name}.transcript: it is empty. Write the dialogue into it, or remove it"
        ));
    }
    Transcript::parse(source).map(Script::Transcript).map_err(|mistakes| {
        let located =
            mistakes.iter().map(|(line, mistake)| format!("{name}.transcript:{line}: {mistake}"));
        located.collect::<Vec<_>>().join("\n  ")
    })
}

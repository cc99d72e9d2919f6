//! Finds the cases in an assignment's files: pairs, transcripts, and what belongs to each.

use std::collections::BTreeMap;

use super::manifest::{self, CaseSettings, Manifest};
use crate::assignment::transcript::Transcript;
use crate::assignment::{
    Alphabet, Assignment, Case, CaseFiles, Check, Compare, Conditions, Data, Form, Input,
    Inventory, Mode, Role, Start, Visibility,
};
use crate::error::{Error, Result};
use crate::files::{Blob, split_extension};
use crate::text::{natural_key, settings};

/// The endings of a case's own files.
pub const PARTS: [&str; 5] = ["in", "out", "ans", "transcript", "toml"];
/// Other tools' settings, which are no case's.
const FOREIGN_SETTINGS: [&str; 3] = ["pyproject", "Cargo", "ruff"];

/// A larger pair is no dialogue: it runs as a batch, with its input as a file.
const DIALOGUE_LINES: usize = 200;
const DIALOGUE_BYTES: u64 = 64 * 1024;

/// A case's files, by their extension in lower case.
type Parts = BTreeMap<String, Blob>;

/// Claims the cases' files. A case with a mistake is left out.
pub fn read(
    manifest: &Manifest,
    assignment: &mut Assignment,
    mistakes: &mut Vec<String>,
) -> Result<Vec<Case>> {
    let inventory = &mut assignment.inventory;
    let mut cases = Vec::new();
    for (name, paths) in find(inventory, mistakes) {
        let role = || Role::Case(name.clone());
        let mut parts = Parts::new();
        for (extension, path) in paths {
            parts.extend(inventory.claim_file(role(), &path).map(|blob| (extension, blob)));
        }
        let files = CaseFiles {
            given: inventory.claim_folder(role(), &format!("{name}.files")),
            written: inventory.claim_folder(role(), &format!("{name}.written")),
        };
        let has_answer = ["out", "ans", "transcript"].iter().any(|part| parts.contains_key(*part));
        if !has_answer && !manifest.has_judge() {
            assignment.unanswered.push(name.clone());
        }
        match read_case(manifest, &name, &parts, files) {
            Ok(case) => cases.push(case),
            Err(Error::Author(mistake)) => mistakes.push(mistake),
            Err(error) => return Err(error),
        }
    }
    let unclaimed = inventory.with_role(&Role::Unknown);
    if let Some((path, owner)) = unclaimed.keys().find_map(|path| Some((path, owner_of(path)?))) {
        mistakes.push(format!(
            "{path}: there is no case {owner}. Add {owner}.in and {owner}.out, or {owner}.transcript"
        ));
    }
    Ok(cases)
}

/// The case in whose folder of given or written files `path` is.
fn owner_of(path: &str) -> Option<&str> {
    path.split_once(".files/").or(path.split_once(".written/")).map(|(owner, _)| owner)
}

/// Each case's name with the paths of its parts, in the order that a person would count them.
fn find(
    inventory: &Inventory,
    mistakes: &mut Vec<String>,
) -> Vec<(String, BTreeMap<String, String>)> {
    let mut found: BTreeMap<String, BTreeMap<String, String>> = BTreeMap::new();
    for (path, _, role) in inventory.iter() {
        if *role != Role::Unknown || owner_of(path).is_some() {
            continue;
        }
        let (name, extension) = split_extension(path);
        let extension = extension.to_lowercase();
        if extension == "txt" && PARTS.contains(&split_extension(name).1) {
            mistakes.push(format!("{path}: an editor added .txt to its name. Rename it to {name}"));
        } else if PARTS.contains(&extension.as_str()) {
            found.entry(name.to_owned()).or_default().insert(extension, path.to_owned());
        }
    }
    found.retain(|name, parts| parts.len() > 1 || !FOREIGN_SETTINGS.contains(&name.as_str()));
    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_by_cached_key(|(name, _)| natural_key(name));
    found
}

fn read_case(manifest: &Manifest, name: &str, parts: &Parts, files: CaseFiles) -> Result<Case> {
    let source = parts.get("toml").map(Blob::text).transpose()?.unwrap_or_default();
    let settings: CaseSettings =
        settings::parse(&format!("{name}.toml"), &source).map_err(Error::Author)?;
    let check = read_check(manifest, name, parts, settings.input_from)?;
    let conditions = match check {
        Check::Output(_) | Check::Checkers(_) => Conditions::Contest,
        Check::Transcript(_) | Check::Pair { .. } | Check::Referee(_) => Conditions::Classroom,
    };
    let mode = match manifest.compare.unwrap_or_default() {
        // A transcript is text, however it was saved.
        Mode::Bytes if check.script().is_some() => Mode::Exact,
        mode => mode,
    };
    Ok(Case {
        name: name.to_owned(),
        group: 0,
        start: Start::Program { args: settings.args, conditions },
        check,
        compare: Compare {
            mode,
            ignore_case: manifest.ignore_case,
            normalize_unicode: manifest.normalize_unicode,
            absolute_tolerance: manifest.tolerance,
            relative_tolerance: manifest.tolerance,
            alphabet: Alphabet::Prose,
        },
        exit_code: settings.exit_code.or(manifest.exit_code),
        files,
        visibility: Visibility::default(),
    })
}

fn mistake<T>(message: String) -> Result<T> {
    Err(Error::Author(message))
}

fn read_check(
    manifest: &Manifest,
    name: &str,
    parts: &Parts,
    input_from: Option<Vec<String>>,
) -> Result<Check> {
    let input = match (parts.get("in"), input_from) {
        (Some(_), Some(_)) => {
            return mistake(format!(
                "{name}.toml: it has `input_from`, and {name}.in exists. Keep one"
            ));
        }
        (None, Some(command)) if command.is_empty() => {
            return mistake(format!("{name}.toml: `input_from` needs a command"));
        }
        (None, Some(command)) => Some(Input::Printed(command)),
        (stored, None) => stored.cloned().map(Input::Stored),
    };
    if parts.contains_key("out") && parts.contains_key("ans") {
        return mistake(format!("{name}.out: {name}.ans exists too. Keep one"));
    }
    let answer = parts.get("out").or(parts.get("ans")).cloned();
    if let Some(transcript) = parts.get("transcript") {
        if input.is_some() || answer.is_some() {
            return mistake(format!(
                "{name}.transcript: a pair has the same name. Rename one of them"
            ));
        }
        return read_transcript(name, &transcript.text()?).map(Check::Transcript);
    }
    match (input, answer) {
        (Some(input), Some(answer)) => read_pair(manifest, input, answer),
        (Some(input), None) => read_pair(manifest, input, Blob::of("")),

        // A case that is told what to do by its arguments needs no input.
        (None, Some(answer)) if parts.contains_key("toml") => {
            read_pair(manifest, Input::Stored(Blob::of("")), answer)
        }
        (None, Some(_)) => {
            mistake(format!("{name}.in is missing. Add it, empty if the program reads nothing"))
        }
        (None, None) => mistake(format!(
            "{name}.toml: there is no such case. Add {name}.out or {name}.transcript, or rename it to {}",
            manifest::FILE
        )),
    }
}

fn read_pair(manifest: &Manifest, input: Input, answer: Blob) -> Result<Check> {
    let form = if manifest.compare == Some(Mode::Bytes) { Form::Verbatim } else { Form::Text };
    let data = Data { input, answer, form, flags: Vec::new() };
    if manifest.referee.is_some() {
        return Ok(Check::Referee(data));
    }
    if manifest.checker.is_some() {
        return Ok(Check::Checkers(data));
    }
    if let Input::Stored(stored) = &data.input
        && !manifest.batch
        && form == Form::Text
        && stored.size().max(data.answer.size()) <= DIALOGUE_BYTES
    {
        let inputs: Vec<String> = stored.text()?.lines().map(str::to_owned).collect();
        if inputs.len() <= DIALOGUE_LINES {
            return Ok(Check::Pair { inputs, expected: data.answer.text()? });
        }
    }
    Ok(Check::Output(data))
}

fn read_transcript(name: &str, source: &str) -> Result<Transcript> {
    if source.trim().is_empty() {
        return mistake(format!(
            "{name}.transcript: it is empty. Write the dialogue into it, or remove it"
        ));
    }
    Transcript::parse(source).map_err(|mistakes| {
        let located =
            mistakes.iter().map(|(line, mistake)| format!("{name}.transcript:{line}: {mistake}"));
        Error::Author(located.collect::<Vec<_>>().join("\n  "))
    })
}

//! Reads the cases that are files: pairs, transcripts and calls, and what belongs to each.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::sync::Arc;

use super::find::{self, CALLS, owner_of};
use super::manifest::{self, CaseSettings, Manifest};
use super::upgrade;
use crate::assignment::calls::{Calls, CallsFile, Notation};
use crate::assignment::directives::Exit;
use crate::assignment::transcript::Transcript;
use crate::assignment::{
    Alphabet, Assignment, Case, CaseFiles, Compare, Conditions, Data, Dialogue, Form, Input, Kind,
    Mode, Role, Script,
};
use crate::error::{Doing, Error, Result};
use crate::files::{Blob, ReadBlob};
use crate::text::settings;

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
    let notation = assignment.calls_language().1;
    let inventory = &mut assignment.inventory;
    let mut cases = Vec::new();
    for (name, paths) in find::cases(manifest, inventory, mistakes) {
        let role = || Role::Case(name.clone());
        let mut parts = Parts::new();
        for (extension, path) in paths {
            let Some(blob) = inventory.claim_file(role(), &path) else { continue };
            let is_text = manifest.compare != Some(Mode::Bytes) || extension == "transcript";
            if is_text && let Some(how) = unreadable_saving(&blob)? {
                mistakes.push(format!("{path}: {how}"));
            }
            parts.insert(extension, blob);
        }
        let files = CaseFiles {
            given: inventory.claim_folder(role(), &format!("{name}.files")),
            written: inventory.claim_folder(role(), &format!("{name}.written")),
        };
        let has_answer =
            ["out", "ans", "transcript", CALLS].iter().any(|part| parts.contains_key(*part));
        if !has_answer && !manifest.has_judge() {
            assignment.unanswered.push(name.clone());
        }
        if let Some(transcript) = parts.get_mut("transcript") {
            let warnings = &mut assignment.warnings;
            *transcript =
                Blob::of(upgrade::transcript(manifest, &name, transcript.text()?, warnings));
        }
        match read_cases(manifest, &name, &parts, notation) {
            Ok(read) if read.len() > 1 && !files.written.is_empty() => mistakes.push(format!(
                "{name}.written: it is checked after all the calls, so they must be one case. Put `each_call = false` in {name}.toml"
            )),
            Ok(read) => cases.extend(read.into_iter().map(|case| Case { files: files.clone(), ..case })),
            Err(Error::Author(mistake)) => mistakes.push(mistake),
            Err(error) => return Err(error),
        }
    }
    let unclaimed = manifest.possible_cases(inventory);
    if let Some((path, owner)) = unclaimed.keys().find_map(|path| Some((path, owner_of(path)?))) {
        mistakes.push(format!(
            "{path}: there is no case {owner}. Add {owner}.in and {owner}.out, or {owner}.transcript"
        ));
    }
    Ok(cases)
}

/// Why a case's file cannot be read as text, if so. Read anyway, it would fail every program.
fn unreadable_saving(file: &Blob) -> Result<Option<&'static str>> {
    let mut file = file.open()?;
    Ok(match file.fill_buf().doing("read a case")? {
        [0, 1..=127, 0, ..] | [1..=127, 0, _, 0, ..] | [1..=127, 0] => {
            Some("it looks like UTF-16 without a byte order mark. Save it as UTF-8")
        }
        start if start.contains(&b'\r') && !start.contains(&b'\n') => {
            Some("its lines end with a carriage return alone. Save it with LF or CRLF line ends")
        }
        _ => None,
    })
}

/// A file of calls may give many cases, and any other files give one.
fn read_cases(
    manifest: &Manifest,
    name: &str,
    parts: &Parts,
    notation: &'static dyn Notation,
) -> Result<Vec<Case>> {
    let source = parts.get("toml").map(Blob::text).transpose()?.unwrap_or_default();
    let settings: CaseSettings =
        settings::parse(&format!("{name}.toml"), &source).map_err(Error::Author)?;
    let mut cases = match parts.get(CALLS) {
        Some(blob) => read_calls(manifest, name, parts, &settings, &blob.text()?, notation)?,
        None if settings.each_call.is_some() => {
            return mistake(format!("{name}.toml: `each_call` needs {name}.calls. Remove it"));
        }
        None => {
            let kind = read_kind(manifest, name, parts, &settings)?;
            let exit_code = match kind.transcript().and_then(|transcript| transcript.exit) {
                Some(Exit::Code(code)) => Some(code),
                Some(Exit::Failing) => None,
                None => settings.exit_code.or(manifest.exit_code),
            };
            vec![Case { exit_code, ..Case::new(name.to_owned(), kind) }]
        }
    };
    for case in &mut cases {
        case.compare = compare(manifest, &case.kind);
    }
    Ok(cases)
}

fn compare(manifest: &Manifest, kind: &Kind) -> Compare {
    let mode = match manifest.compare.unwrap_or_default() {
        // A transcript is text, however it was saved.
        Mode::Bytes if kind.data().is_none() => Mode::Exact,
        mode => mode,
    };
    Compare {
        mode,
        ignore_case: manifest.ignore_case,
        normalize_unicode: manifest.normalize_unicode,
        absolute_tolerance: manifest.tolerance,
        relative_tolerance: manifest.relative_tolerance,
        alphabet: Alphabet::Prose,
    }
}

fn read_calls(
    manifest: &Manifest,
    name: &str,
    parts: &Parts,
    settings: &CaseSettings,
    source: &str,
    notation: &'static dyn Notation,
) -> Result<Vec<Case>> {
    if parts.keys().any(|part| part != CALLS && part != "toml") {
        return mistake(format!(
            "{name}.calls: another case has the same name. Rename one of them"
        ));
    }
    if !settings.args.is_empty() || settings.exit_code.is_some() || settings.input_from.is_some() {
        return mistake(format!("{name}.toml: calls take no other key than `each_call`"));
    }
    let file =
        CallsFile::parse(name, source, notation).map_err(|found| located(name, CALLS, &found))?;
    let file = Arc::new(file);
    let case = |name, judged| Case::new(name, Kind::Calls(Calls { file: file.clone(), judged }));
    if settings.each_call.or(manifest.each_call) != Some(true) {
        return Ok(vec![case(name.to_owned(), 0..file.calls.len())]);
    }
    let numbered = (1..).zip(file.stretches());
    Ok(numbered.map(|(number, judged)| case(format!("{name}.{number}"), judged)).collect())
}

fn located(name: &str, ending: &str, mistakes: &[(usize, String)]) -> Error {
    let lines = mistakes.iter().map(|(line, mistake)| format!("{name}.{ending}:{line}: {mistake}"));
    Error::Author(lines.collect::<Vec<_>>().join("\n  "))
}

fn mistake<T>(message: String) -> Result<T> {
    Err(Error::Author(message))
}

fn read_kind(
    manifest: &Manifest,
    name: &str,
    parts: &Parts,
    settings: &CaseSettings,
) -> Result<Kind> {
    let args = settings.args.clone();
    let input = match (parts.get("in"), settings.input_from.clone()) {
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
        let script = Script::Transcript(read_transcript(name, &transcript.text()?)?);
        return Ok(Kind::Dialogue(Dialogue { args, script }));
    }
    match (input, answer) {
        (Some(input), Some(answer)) => read_pair(manifest, args, input, answer),
        (Some(input), None) => read_pair(manifest, args, input, Blob::of("")),

        // A case that is told what to do by its arguments needs no input.
        (None, Some(answer)) if parts.contains_key("toml") => {
            read_pair(manifest, args, Input::Stored(Blob::of("")), answer)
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

fn read_pair(manifest: &Manifest, args: Vec<String>, input: Input, answer: Blob) -> Result<Kind> {
    let form = if manifest.compare == Some(Mode::Bytes) { Form::Verbatim } else { Form::Text };
    let conditions = Conditions::Contest;
    let data = Data { args, conditions, input, answer, form, flags: Vec::new() };
    if manifest.referee.is_some() {
        return Ok(Kind::Refereed(Data { conditions: Conditions::Classroom, ..data }));
    }
    if manifest.checker.is_some() {
        return Ok(Kind::Checked(data));
    }
    if let Input::Stored(stored) = &data.input
        && !manifest.batch
        && form == Form::Text
        && stored.size().max(data.answer.size()) <= DIALOGUE_BYTES
    {
        let inputs: Vec<String> = stored.text()?.lines().map(str::to_owned).collect();
        if inputs.len() <= DIALOGUE_LINES {
            let script = Script::Pair { inputs, expected: data.answer.text()? };
            return Ok(Kind::Dialogue(Dialogue { args: data.args, script }));
        }
    }
    Ok(Kind::Batch(data))
}

fn read_transcript(name: &str, source: &str) -> Result<Transcript> {
    if source.trim().is_empty() {
        return mistake(format!(
            "{name}.transcript: it is empty. Write the dialogue into it, or remove it"
        ));
    }
    Transcript::from_source(source).map_err(|mistakes| located(name, "transcript", &mistakes))
}

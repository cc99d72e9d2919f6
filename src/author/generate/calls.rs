//! Writes the reference's results under calls: those of the author's files, and those that
//! `generate.calls` describes.

use indexmap::IndexSet;

use crate::assignment::Kind;
use crate::assignment::calls::CallsFile;
use crate::assignment::generate::Generate;
use crate::author::answers;
use crate::author::case_files::CaseFiles;
use crate::author::evidence::Source;
use crate::author::folder::own_folder;
use crate::error::{Error, Result};
use crate::files::{self, ReadBlob, Tree};
use crate::pipeline::Grader;
use crate::text::{count, pattern};

/// Fills in the results that the author's files lack. `None` if there is no such file.
pub fn fill_in(grader: &Grader) -> Result<Option<String>> {
    let assignment = &*grader.assignment;
    let generated = CaseFiles::marked_in(assignment)?.tree();
    let mut own = Vec::new();
    for case in &assignment.cases {
        if let Kind::Calls(calls) = &case.kind
            && calls.judged.start == 0
            && !generated.contains_key(&format!("{}.calls", calls.file.name))
        {
            own.push((&*calls.file, &case.files.given));
        }
    }
    if own.is_empty() {
        return Ok(None);
    }
    let mut account = String::new();
    let mut written = 0;
    for ((file, _), source) in own.iter().zip(Grader::fill_in_calls(&grader.builder, &own)?) {
        if !source.lines().eq(file.source.lines()) {
            let path = format!("{}.calls", file.name);
            files::replace(&own_folder(assignment)?.join(&path), source)?;
            account += &format!("Filled in {path}\n");
            written += 1;
        }
    }
    let files = count(own.len(), "file");
    Ok(Some(format!("{account}Calls answered by the reference in {files}: {written} changed.\n")))
}

/// The numbers in the reference's source, and their negatives: a minus sign may stand apart.
fn numbers_of_reference(grader: &Grader) -> Result<Vec<i64>> {
    let mut numbers = IndexSet::new();
    for blob in Source::of(&grader.builder).iter().flat_map(|source| source.found.files.values()) {
        numbers.extend(answers::numbers_in(&blob.text()?).flat_map(|number| [number, -number]));
    }
    Ok(numbers.into_iter().collect())
}

/// Adds a file for each pattern, in which each call is a case, and says how many they are.
pub fn add(grader: &Grader, settings: &Generate, files: &mut CaseFiles) -> Result<Vec<String>> {
    if settings.calls.is_empty() {
        return Ok(Vec::new());
    }
    let thresholds = numbers_of_reference(grader)?;
    let mut made: Vec<CallsFile> = Vec::new();
    for pattern in &settings.calls {
        let mistake = |what: String| {
            Error::Author(format!("assignment.toml: in the call `{}`, {what}", pattern.call))
        };
        let mut calls = answers::calls(pattern, &thresholds).map_err(mistake)?;
        calls.truncate((settings.most_cases() / settings.calls.len()).max(1));
        let source: String = calls.iter().map(|call| format!(">>> {call}\n")).collect();
        let function = pattern!(r"\w+").find(&pattern.call).map_or("call", |name| name.as_str());
        let mut name = format!("{}/{function}-generated", pattern.group);
        while made.iter().any(|file| file.name == name) {
            name.push('+');
        }
        made.push(CallsFile::parse(&name, &source).map_err(|found| mistake(found[0].1.clone()))?);
    }
    let none = Tree::new();
    let asked: Vec<_> = made.iter().map(|file| (file, &none)).collect();
    let mut account = Vec::new();
    for (file, source) in made.iter().zip(Grader::fill_in_calls(&grader.builder, &asked)?) {
        files.add_commented(format!("{}.calls", file.name), &source);
        files.add_commented(format!("{}.toml", file.name), "each_call = true\n");
        account.push(format!("{}.calls has {}.", file.name, count(file.calls.len(), "call")));
    }
    Ok(account)
}

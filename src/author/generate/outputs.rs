//! Writes the answers of pairs, `NAME.out`, from the reference.

use std::fs;
use std::path::PathBuf;

use crate::assignment::{Case, Form, Kind, Role};
use crate::author::folder::own_folder;
use crate::author::progress::Progress;
use crate::author::reference::went_well;
use crate::build::{LaunchMode, Program};
use crate::error::{Doing, Error, Result};
use crate::files::{self, ReadBlob, split_extension};
use crate::pipeline::Grader;
use crate::run::{Ending, Executor, Job};
use crate::text::{count, decode};

/// Which answers to write.
#[derive(Clone, Copy, PartialEq)]
pub enum Refresh {
    All,
    Missing,
}

/// The files that the reference gives for a case, by their paths in the assignment.
fn answer_files(
    grader: &Grader,
    reference: &Program,
    index: usize,
) -> Result<Vec<(String, Vec<u8>)>> {
    let case = &grader.assignment.cases[index];
    let input = grader.input_file(index)?;
    let mut executor = Executor::new(&grader.builder.runner, reference.launch(LaunchMode::BATCH))?;
    let (run, output) = executor.run_alone(Job {
        args: case.args(),
        given: Some(&case.files.given),
        input: Some(input),
    })?;
    let as_meant =
        case.exit_code.map_or(went_well(&run), |code| run.ending == Ending::Exited(code));
    if !as_meant {
        let advice = "Nothing was written. Mend the reference or the input";
        return Err(Error::Author(format!(
            "on {}, the reference {}\n{advice}",
            case.name,
            run.complaint()
        )));
    }
    let own = grader.assignment.inventory.with_role(&Role::Case(case.name.clone())).into_keys();
    let is_answer = |path: &String| {
        let (name, extension) = split_extension(path);
        name == case.name && ["out", "ans"].contains(&extension.to_lowercase().as_str())
    };
    let mut answers =
        vec![(own.into_iter().find(is_answer).unwrap_or(format!("{}.out", case.name)), output)];
    for name in case.files.written.keys() {
        let missing =
            || Error::Author(format!("on {}, the reference does not write {name}", case.name));
        let path = executor.written(name).ok_or_else(missing)?;
        answers.push((format!("{}.written/{name}", case.name), fs::read(&path).on("read", &path)?));
    }
    Ok(answers)
}

/// A text means the same with other line ends or in another encoding, and is then left alone.
fn is_same(case: &Case, old: &[u8], new: &[u8]) -> bool {
    let is_verbatim = case.kind.data().is_some_and(|data| data.form == Form::Verbatim);
    let is_text = !is_verbatim && str::from_utf8(new).is_ok();
    old == new || is_text && decode::clean(old).lines().eq(decode::clean(new).lines())
}

/// Says which files changed, or gives `None` if there was nothing to answer.
pub fn write(
    grader: &Grader,
    reference: &Program,
    refresh: Refresh,
    progress: &Progress,
) -> Result<Option<String>> {
    let assignment = &*grader.assignment;
    let folder = own_folder(assignment)?;
    progress.begin("Answering the inputs", assignment.cases.len());
    let mut answered = 0;
    let mut changes: Vec<(PathBuf, Vec<u8>)> = Vec::new();
    let mut account = String::new();
    for (index, case) in assignment.cases.iter().enumerate() {
        let is_pair = case.kind.runs_program()
            && case.kind.transcript().is_none()
            && !matches!(case.kind, Kind::Refereed(_));
        if !is_pair || refresh == Refresh::Missing && !assignment.unanswered.contains(&case.name) {
            continue;
        }
        progress.advance();
        answered += 1;
        for (path, bytes) in answer_files(grader, reference, index)? {
            match assignment.inventory.get(&path) {
                Some(old) if is_same(case, &old.bytes()?, &bytes) => continue,
                Some(_) => account += &format!("Changed {path}\n"),
                None => account += &format!("Wrote {path}\n"),
            }
            changes.push((folder.join(path), bytes));
        }
    }
    for (path, bytes) in &changes {
        files::replace(path, bytes)?;
    }
    account += &format!(
        "{} answered by the reference: {} written.\n",
        count(answered, "input"),
        count(changes.len(), "file")
    );
    Ok((answered > 0).then_some(account))
}

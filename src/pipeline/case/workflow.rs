//! Runs GitHub Classroom's tests: in order, in one folder that holds the student's repository.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::stand_in::Placed;
use crate::assignment::{TestName, Wanted, Workflow, WorkflowStep};
use crate::build::{Builder, Program};
use crate::compare::suites::{Feeder, command_failure};
use crate::error::{Error, Result};
use crate::files::{self, ReadBlob, Tree, file_name};
use crate::language::{Header, Sources};
use crate::limits::Limits;
use crate::result::outcome::Outcome;
use crate::run::{Ending, Job, Run};

/// A regular expression can take time by the square of its text, so longer output is not searched.
const LONGEST_SEARCHED: usize = 30_000;

/// The outcome of each of `tests`, and the last run.
pub(super) fn judge(
    builder: &Builder,
    program: &Program,
    workflow: &Workflow,
    tests: &[TestName],
) -> Result<(Run, Vec<Outcome>)> {
    let mut files = workflow.repository.clone();
    files.extend(aligned(&own_files(builder, program, workflow)?, &workflow.repository));
    let (run, outcomes) = run_steps(builder, program, &workflow.steps, files.clone())?;
    // Which files are checks is a guess, so it decides no score.
    let mut changed = Vec::new();
    for path in &workflow.checks {
        let original = workflow.repository[path].clone();
        if files.insert(path.clone(), original.clone()).map(|own| own.text()).transpose()?
            != Some(original.text()?)
        {
            changed.push(path.as_str());
        }
    }
    if !changed.is_empty() {
        let (_, unchanged) = run_steps(builder, program, &workflow.steps, files)?;
        let differs =
            |(own, other): (&Outcome, &Outcome)| own.failure.is_none() != other.failure.is_none();
        if outcomes.iter().zip(&unchanged).any(differs) {
            let message = format!(
                "its score depends on changes that it has made to what may be the tests ({}). Read the changes, and give the score yourself",
                changed.join(", ")
            );
            return Err(Error::review("untrusted", message));
        }
    }
    let of_test = |test: &TestName| {
        outcomes[test.key.parse::<usize>().expect("a key is a step's index")].clone()
    };
    Ok((run, tests.iter().map(of_test).collect()))
}

/// The student's files. Where none has a name that the repository knows, the main one is the exercise.
fn own_files(builder: &Builder, program: &Program, workflow: &Workflow) -> Result<Tree> {
    let Sources { mut files, main } = builder.sources_of(program)?;
    let is_known =
        |path: &String| workflow.repository.keys().any(|known| file_name(known) == file_name(path));
    let languages = &builder.assignment.languages;
    if let Some(wanted) = &builder.assignment.file
        && languages.of_file(wanted) == languages.of_file(&main)
        && !files.keys().any(|path| is_known(path) && languages.is_source(path))
    {
        files.insert(wanted.clone(), files[&main].clone());
    }
    Ok(files)
}

fn run_steps(
    builder: &Builder,
    program: &Program,
    steps: &[WorkflowStep],
    files: Tree,
) -> Result<(Run, Vec<Outcome>)> {
    let tools = Vec::from_iter(steps.iter().flat_map(|step| step.command.line.tools()));
    let shell = steps[0].command.line.started();
    let (start, _) = shell.split_at(shell.len() - 1);
    let stand_in = builder.staff_command(start, &tools, None, program)?.among(files.clone());
    let limits = stand_in.program.limits();
    let mut placed = Placed::new(builder, stand_in)?;
    // A run that does nothing lays out the folder. Git would have kept the scripts' permissions.
    let (mut run, _) =
        placed.executor.run_alone(Job { args: &[String::new()], ..Job::default() })?;
    for (path, blob) in &files {
        if path.ends_with(".sh") || Header::of(blob).is_some() {
            files::make_executable(&placed.executor.work().join(path))?;
        }
    }
    let mut outcomes: Vec<Outcome> = Vec::new();
    placed.executor.keep_folder();
    for step in steps {
        placed.executor.set_limits(Limits { cpu: step.time, wall: step.time, ..limits });
        let mut feeder = Feeder::new(&step.command.input);
        let args = &step.command.line.started()[start.len()..];
        run = placed.executor.run(Job { args, ..Job::default() }, &mut feeder)?;
        let is_searched = matches!(step.command.output, Some(Wanted::Matching(_)));
        if is_searched && run.ending == Ending::Exited(0) && feeder.output.len() > LONGEST_SEARCHED
        {
            let message = format!(
                "in the test `{}` it prints too much to be searched with a regular expression. Run it yourself, and give the score",
                step.name
            );
            return Err(Error::review("untrusted", message));
        }
        let failure = command_failure(&step.name, &step.command, &run, &feeder.output);
        let outcome = placed.located(Outcome::of(failure), &run);
        let is_fatal = step.is_required && outcome.failure.is_some();
        outcomes.resize(if is_fatal { steps.len() } else { outcomes.len() + 1 }, outcome);
        if is_fatal {
            break;
        }
    }
    Ok((run, outcomes))
}

/// The student's files where they stand in the repository. A download may have added a folder
/// around them, and unpacking drops one that holds them all.
fn aligned(own: &Tree, repository: &Tree) -> Tree {
    let mut votes: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    for path in own.keys() {
        for known in repository.keys().filter(|known| file_name(known) == file_name(path)) {
            let (mut from, mut to) = (path.as_str(), known.as_str());
            while !from.is_empty() && file_name(from) == file_name(to) {
                (from, to) = (files::parent(from), files::parent(to));
            }
            *votes.entry((from, to)).or_default() += 1;
        }
    }
    let best = votes
        .into_iter()
        .max_by_key(|((from, to), count)| (*count, Reverse(from.len() + to.len())));
    let (from, to) = best.map(|(folders, _)| folders).unwrap_or_default();
    let moved = files::subtree(own, from).into_iter();
    moved.map(|(path, blob)| (files::join(to, &path), blob)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Blob;

    #[test]
    fn a_submission_is_put_where_the_repository_has_its_files() {
        let tree = |paths: &[&str]| {
            Tree::from_iter(paths.iter().map(|path| (path.to_string(), Blob::of(""))))
        };
        let repository = tree(&["README.md", "src/a.c", "src/b.c"]);
        for (own, placed) in [
            (&["a.c", "new.c"][..], &["src/a.c", "src/new.c"][..]),
            (&["lab/README.md", "lab/src/a.c", "notes.txt"], &["README.md", "src/a.c"]),
            (&["old/src/a.c", "src/a.c"], &["old/src/a.c", "src/a.c"]),
            (&["other.c"], &["other.c"]),
        ] {
            assert_eq!(Vec::from_iter(aligned(&tree(own), &repository).into_keys()), placed);
        }
    }
}

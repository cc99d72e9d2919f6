//! What the assignment's own solution is asked: which tests there are, and what calls give.

use super::stand_in::Placed;
use crate::assignment::{Assignment, TestName, TestSource, Unlisted};
use crate::build::{Builder, Built, HelperRole, LaunchMode, Program};
use crate::compare::calls::Listing;
use crate::error::{Error, Result};
use crate::language::Driver;
use crate::pipeline::samples;
use crate::result::outcome::Cause;
use crate::submission::{self, Accept};
use crate::text::{decode, shorten};

const WITH_FILES: LaunchMode = LaunchMode { batch: false, contest: false, files: true };

/// What asking for an assignment's tests gave.
pub enum Listed {
    All(Vec<Vec<TestName>>),
    /// The manifest names no `file`, and the tests import this one, which must be it.
    Imports(String),
}

fn reference(builder: &Builder) -> Result<Option<Program>> {
    let helper = builder.assignment.reference.as_ref();
    helper.map(|helper| builder.helper(HelperRole::Reference, helper, None)).transpose()
}

/// Asks each of the assignment's suites and commands which tests it has.
pub fn list_tests(builder: &Builder) -> Result<Listed> {
    let assignment = &*builder.assignment;
    let reference = reference(builder)?;
    let mut lists = Vec::new();
    for tests in &assignment.unlisted {
        let TestSource::Suite { file } = &tests.source else {
            lists.push(list_report(builder, tests, reference.as_ref())?);
            continue;
        };
        if let Some(reference) = reference.as_ref().filter(|_| assignment.file.is_none())
            && let Listing::Broken { module: Some(module), .. } =
                listing(builder, &builder.stub()?, tests, file)?
            && reference.sources.contains_key(&Driver::file_of(&module))
        {
            return Ok(Listed::Imports(Driver::file_of(&module)));
        }
        let solution = reference.clone().map_or_else(|| builder.stub(), Ok)?;
        match listing(builder, &solution, tests, file)? {
            Listing::Tests(listed) => lists.push(listed),
            Listing::LacksTool(tool) => {
                let message = format!(
                    "{file} needs `{tool}`, which is not installed. Install it: python3 -m pip install {tool}"
                );
                return Err(Error::fault("missing-tool", message));
            }
            Listing::Broken { module: Some(module), .. } if assignment.file.is_none() => {
                return Ok(Listed::Imports(Driver::file_of(&module)));
            }
            Listing::Broken { complaint, .. } => {
                return Err(unloadable(assignment, file, &complaint));
            }
        }
    }
    Ok(Listed::All(lists))
}

fn listing(builder: &Builder, solution: &Program, tests: &Unlisted, file: &str) -> Result<Listing> {
    let mut placed = Placed::for_tests(builder, solution, &tests.source, WITH_FILES)?;
    let (run, suite) = placed.run_file(file, &tests.files, &[])?;
    Ok(suite.listing(&run))
}

fn unloadable(assignment: &Assignment, file: &str, complaint: &str) -> Error {
    let frames = crate::language::support(Some(Driver::language())).frames(complaint);
    let own = frames.iter().find(|frame| frame.file.ends_with(file));
    let line = own.map(|frame| format!(":{}", frame.line)).unwrap_or_default();
    let student = assignment.file.as_deref().unwrap_or("the student's file");
    let against = match assignment.reference {
        Some(_) => format!("with the reference as {student}"),
        None => {
            format!("with a stub as {student}. If it needs a real solution, name a `reference`")
        }
    };
    let complaint = complaint.trim_end().replace('\n', "\n    ");
    Error::Author(format!("{file}{line}: it does not load {against}:\n    {complaint}"))
}

/// The tests that a command reports on for a right solution, but for those that it skips.
fn list_report(
    builder: &Builder,
    tests: &Unlisted,
    reference: Option<&Program>,
) -> Result<Vec<TestName>> {
    let title = tests.title();
    let solution = match reference {
        Some(reference) => reference.clone(),
        None => accepted_sample(builder)?.ok_or_else(|| {
            let advice = "Name a `reference`, or list the tests in `junit_tests`";
            Error::Author(format!("the tests of {title} are not known. {advice}"))
        })?,
    };
    let path = tests.source.report().unwrap_or_default();
    let mut placed = Placed::for_tests(builder, &solution, &tests.source, WITH_FILES)?;
    let (run, output, report) = placed.run_reporting(path, &tests.files)?;
    let report = report.map_err(|why| {
        let output = shorten(decode::output(&output).trim(), 2000);
        Error::Author(format!(
            "{title} must write JUnit XML to {path}, and with a right solution {why}. It {}\n{output}",
            run.complaint()
        ))
    })?;
    let mut listed = Vec::new();
    for (name, failure) in report {
        if !failure.is_some_and(|failure| matches!(failure.cause, Cause::NoResult(_))) {
            listed.push(TestName { key: name.clone(), name });
        }
    }
    Ok(listed)
}

fn accepted_sample(builder: &Builder) -> Result<Option<Program>> {
    let assignment = &*builder.assignment;
    let samples = samples::of(assignment);
    let Some((_, tree)) = samples.iter().find(|((label, _), _)| label == "accepted") else {
        return Ok(None);
    };
    let wanted = assignment.file.as_deref();
    let found = submission::find(tree, wanted, &assignment.languages, Accept::by(assignment))?;
    Ok(match builder.build(&found, &[])? {
        Built::Program(program) => Some(*program),
        Built::Failed(_) => None,
    })
}

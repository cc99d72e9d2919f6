//! What the assignment's own solution is asked: which tests there are, and what calls give.

use super::commands::Commanded;
use super::suites::{Distance, TestFile};
use crate::assignment::{Assignment, TestName, TestSource, Unlisted};
use crate::build::{Builder, Built, HelperRole, Program, lacks};
use crate::compare::suites::Listing;
use crate::error::{Error, Result};
use crate::language::support;
use crate::pipeline::samples;
use crate::result::outcome::Cause;
use crate::submission::{self, Accept};
use crate::text::{decode, shorten};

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
        let TestSource::Suite { file, .. } = &tests.source else {
            lists.push(list_report(builder, tests, reference.as_ref())?);
            continue;
        };
        let file_of = |module: &str| builder.suites_of(file).1.file_of(module);
        if let Some(reference) = reference.as_ref().filter(|_| assignment.file.is_none())
            && let Listing::Broken { module: Some(module), .. } =
                listing(builder, None, tests, file)?
            && reference.sources.contains_key(&file_of(&module))
        {
            return Ok(Listed::Imports(file_of(&module)));
        }
        match listing(builder, reference.as_ref(), tests, file)? {
            Listing::Tests(listed) => lists.push(listed),
            Listing::LacksTool { tool, advice } => return Err(lacks(file, &tool, &advice)),
            Listing::Broken { module: Some(module), .. } if assignment.file.is_none() => {
                return Ok(Listed::Imports(file_of(&module)));
            }
            Listing::Broken { complaint, .. } => {
                return Err(unloadable(assignment, file, &complaint));
            }
        }
    }
    Ok(Listed::All(lists))
}

/// The tests of `file` with the `reference`, or else with a stub. What the reference skips is left out.
fn listing(
    builder: &Builder,
    reference: Option<&Program>,
    tests: &Unlisted,
    file: &str,
) -> Result<Listing> {
    let solution = reference.cloned().map_or_else(|| builder.stub(file), Ok)?;
    let mut suite = TestFile::new(builder, &solution, file, &tests.files)?;
    suite.is_reference = reference.is_some();
    let (run, loaded) = suite.run(&[], Distance::Together)?;
    let may_skip = loaded.may_skip;
    let mut listing = loaded.listing(&run);
    if let Listing::Tests(listed) = &mut listing
        && may_skip
    {
        let (_, results) = suite.run_all(&Vec::from_iter(listed.iter()), Distance::Together)?;
        for (test, result) in listed.iter_mut().zip(results) {
            test.may_skip = result.is_skipped;
        }
        listed.retain(|test| !test.may_skip || reference.is_none());
    }
    Ok(listing)
}

fn unloadable(assignment: &Assignment, file: &str, complaint: &str) -> Error {
    let frames = support(assignment.languages.of_file(file)).frames(complaint);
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
    let TestSource::Command { line, report: path } = &tests.source else {
        unreachable!("a workflow's tests need no listing")
    };
    let (run, output, report) =
        Commanded::new(builder, &solution, line, &tests.files, Some(path))?.run_reporting()?;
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
            listed.push(TestName::plain(&name));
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

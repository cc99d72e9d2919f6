//! Checks the cases themselves: whether they are up to date, and what they are worth.

use super::status::Status;
use crate::assignment::generate::Generate;
use crate::author::case_files::GeneratedFiles;
use crate::author::evidence::ReferenceSource;
use crate::author::evidence::coverage::{MeasuredReference, Measuring};
use crate::author::evidence::mutants::{Mutation, Survivor, mutate};
use crate::author::generate::{checked_prompts, explored_cases};
use crate::author::progress::Progress;
use crate::error::Result;
use crate::language::coverage::EXEMPTION;
use crate::pipeline::Grader;
use crate::pipeline::Submission;
use crate::text::count;

fn listed(heading: String, items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().fold(heading, |text, item| format!("{text}\n      {item}"))
}

/// Exploring the reference gives the cases that are there. Those that another version of the grader
/// wrote are as good as they were, so they get a warning alone.
pub fn up_to_date(grader: &Grader, settings: &Generate, progress: &Progress) -> Result<Status> {
    let present = GeneratedFiles::marked_in(&grader.assignment)?;
    if !present.is_by_this_method() {
        checked_prompts(settings)?;
        let advice = "none was written by this version of the grader. Run `grader generate`";
        return Ok(Status::Warns(advice.to_owned()));
    }
    let changes = explored_cases(grader, settings, progress)?
        .changes(&grader.assignment, present.explored_only());
    Ok(match [changes.written, changes.removed].concat()[..] {
        [] => Status::Holds(String::new()),
        ref stale => Status::Fails(format!(
            "{} would change, {} among them. Run `grader generate`",
            count(stale.len(), "file"),
            stale[0]
        )),
    })
}

/// The cases run all of the reference. `None` if its language cannot be measured.
pub fn coverage(grader: &Grader) -> Result<Option<Status>> {
    let Some(source) = ReferenceSource::of(&grader.builder) else { return Ok(None) };
    let measured = match MeasuredReference::of(&grader.builder, &source)? {
        Measuring::Ready(measured) => measured,
        Measuring::Unsupported => return Ok(None),
        Measuring::Failed(reason) => return Ok(Some(Status::Skipped(reason))),
    };
    let result = grader.result(Submission::trusted(measured.program.clone()))?;
    let reached = measured.take()?;
    let gaps = measured.gaps(&source, &reached);
    Ok(Some(if gaps.is_empty() {
        Status::Holds(measured.summary(&reached))
    } else if !result.all_passed() {
        Status::Skipped("the measured reference does not pass every case".to_owned())
    } else {
        let advice = format!(
            "Add cases, or end a line that no input can reach with the comment `{EXEMPTION}`"
        );
        Status::Warns(listed(format!("only {}. {advice}", measured.summary(&reached)), gaps))
    }))
}

/// The cases catch every small fault in the reference.
pub fn mutants(grader: &Grader, progress: &Progress) -> Result<Status> {
    let cases = (0..grader.assignment.cases.len()).collect();
    let mutation = match ReferenceSource::of(&grader.builder) {
        Some(source) => mutate(grader, &source, cases, grader.jobs, progress)?,
        None => Mutation::Unsupported,
    };
    Ok(match mutation {
        Mutation::Unsupported => Status::Skipped(
            "the reference is no source in a language that we can make them in".to_owned(),
        ),
        Mutation::Failed(reason) => Status::Skipped(reason),
        Mutation::Done { made, survivors } if survivors.is_empty() => {
            Status::Holds(format!("{made} of {made}"))
        }
        Mutation::Done { made, survivors } => {
            let explores =
                grader.assignment.generate.as_ref().is_some_and(|table| !table.has_only_calls());
            let advice = if explores {
                "These get through. Some may change nothing; `grader generate` adds a case for each that it can tell from the reference"
            } else {
                "These get through. Some may change nothing; write a case for each of the others"
            };
            let heading = format!("{} of {made}. {advice}", made - survivors.len());
            Status::Warns(listed(heading, survivors.iter().map(Survivor::describe)))
        }
    })
}

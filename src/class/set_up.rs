//! Tells a fault of the machine or of the assignment from a class that did badly.

use std::collections::HashSet;

use super::common_faults::CommonFault;
use super::overrides::Overrides;
use super::standing::Standing;
use crate::build::HelperRole;
use crate::error::{Error, Result};
use crate::judge::Recorded;
use crate::language::{is_well_known, missing_from_machine};
use crate::pipeline::{Grader, Submission, samples};
use crate::result::Graded;
use crate::result::outcome::{Cause, Verdict};

/// A class smaller than this may all fail in one way by chance.
const FEWEST_ALIKE: usize = 3;

/// What a case failed on that was not found: a module, a header or a library.
pub fn lacking(recorded: &Recorded) -> Option<&str> {
    let failure = recorded.failure()?;
    let complaint = match &failure.cause {
        Cause::BuildFailed(text) | Cause::Crashed(text) => text,
        _ => "",
    };
    missing_from_machine(complaint).or(missing_from_machine(&failure.stderr))
}

/// Sends a program to a person if it failed on a well-known library that the machine lacks.
pub fn missing_library(recorded: &[Option<Recorded>]) -> Option<Error> {
    let library = recorded.iter().flatten().filter_map(lacking).find(|name| is_well_known(name))?;
    let advice = "Install it and grade again, or set the score by hand if the exercise forbids it";
    let message = format!("the program needs {library}, which this machine lacks. {advice}");
    Some(Error::review("missing-library", message))
}

/// Refuses to score anyone if `solution`, which is known to be right, has failed.
fn accept(grader: &Grader, solution: &str, result: Result<Graded>) -> Result<()> {
    let result = match result {
        // Whoever writes in a language that the machine lacks gets the same error, and no score.
        Err(Error::Fault { kind: "missing-tool", .. }) => return Ok(()),
        // A sample in which no one program is found says nothing of the machine.
        Err(Error::Review { .. }) => return Ok(()),
        result => result?,
    };
    let is_right = |verdict| matches!(verdict, Verdict::Passed | Verdict::Wording);
    let Some(case) = result.cases.iter().find(|case| !is_right(case.verdict)) else {
        return Ok(());
    };
    let how = result
        .findings
        .first()
        .map_or(case.verdict.name().to_string(), |first| first.message.clone());
    Err(Error::fault(
        "set-up",
        format!(
            "{solution} of {} fails on this machine, so nobody was scored. In the case {}: {how}\nInstall what is missing, or mend the assignment. `grader verify` shows more",
            grader.assignment.name, case.name
        ),
    ))
}

/// Runs the reference and the accepted samples, before any student is scored.
pub fn check_solutions(grader: &Grader) -> Result<()> {
    let assignment = &*grader.assignment;
    if let Some(reference) = &assignment.reference {
        let program = grader.builder.helper(HelperRole::Reference, reference, None);
        let result = program.and_then(|program| grader.result(Submission::trusted(program)));
        accept(grader, "the reference", result)?;
    }
    for ((label, name), tree) in samples::of(assignment) {
        if label == "accepted" && !samples::is_in_another_language(assignment, &tree) {
            let result =
                grader.find(&tree, &[]).and_then(|found| grader.result(Submission::found(found)));
            accept(grader, &format!("the accepted sample {name}"), result)?;
        }
    }
    Ok(())
}

/// Tells of a fault by which four students in five are under half marks, unless staff have seen to it.
pub fn shared_failure(
    class: &[Standing],
    faults: &[CommonFault],
    overrides: &Overrides,
) -> Option<String> {
    let ran =
        class.iter().filter(|one| one.group.is_none() && one.record.result.score.is_some()).count();
    let has_failed = |student: &Standing| {
        let Graded { score, max_score, .. } = &student.result;
        !student.looked_at
            && score.is_some_and(|score| score.hundredths() * 2 < max_score.hundredths())
    };
    let failed: HashSet<usize> = (0..class.len()).filter(|&at| has_failed(&class[at])).collect();
    faults.iter().find_map(|fault| {
        let alike = fault.losses.keys().filter(|at| failed.contains(at)).count();
        let is_decided = fault.parts.iter().any(|part| overrides.faults.contains_key(part.key));
        (alike >= FEWEST_ALIKE && alike * 5 >= ran * 4 && !is_decided).then(|| {
            format!(
                "{alike} of {ran} programs fail in the same way, so the assignment or this machine may be at fault. If it is not, mark those students as looked at. They read: {}",
                fault.finding.message
            )
        })
    })
}

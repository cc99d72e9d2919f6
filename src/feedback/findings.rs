//! Failures with one cause become one finding.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::MESSAGES;
use super::explain::Explainer;
use crate::assignment::{Assignment, Case, Script};
use crate::compare::messages::{Messages, template};
use crate::files::Fingerprint;
use crate::result::outcome::{Cause, Difference, Failure, Judged, Slip, Verdict};
use crate::result::{Finding, Graded};
use crate::text::catalogue::say;
use crate::text::last_line;

type Failed<'a> = (&'a Case, &'a Failure);

/// Starts the kind of a line that is no message of the assignment.
const FOREIGN: &str = "foreign ";

/// The prompt and the answer to which a failure is the very first reaction.
fn reaction(failure: &Failure) -> Option<(&str, &str)> {
    match &failure.before[..] {
        [.., asked, reply] if reply.output.trim().is_empty() => {
            Some((last_line(&asked.output), asked.input.as_deref()?))
        }
        _ => None,
    }
}

/// What failures of one cause have in common. `kind_of` names the message that a line is.
fn signature<'a>(failure: &'a Failure, kind_of: &mut impl FnMut(&'a str) -> String) -> String {
    let Difference { expected, actual } = match &failure.difference {
        Some(difference) if failure.line.is_none() => difference,
        _ => const { &Difference { expected: String::new(), actual: String::new() } },
    };
    let line = failure.location.as_ref().map(|location| location.line);
    match &failure.cause {
        Cause::Crashed(message) => {
            format!("crashed {} {line:?}", message.split(':').next().unwrap_or_default())
        }
        Cause::Rejected(reason) => {
            format!("rejected {}", template(reason.lines().next().unwrap_or_default()))
        }
        Cause::BuildFailed(_) => "build-failed".to_owned(),
        Cause::LeftOut => format!("left out {}", kind_of(expected)),
        Cause::WrongText if failure.is_echo() => format!("{FOREIGN}echo"),
        // Text that is none of the assignment's, such as debug output, is one fault wherever it is.
        Cause::WrongText if kind_of(actual).starts_with(FOREIGN) => kind_of(actual),
        Cause::WrongText | Cause::WaitsEarly | Cause::WantsMore | Cause::EndedEarly => {
            // Where one message stands in the place of another, it is the same fault whether the
            // program then waits or ends, and whether the case goes on or not.
            let cause = if actual.is_empty() || expected.is_empty() {
                format!("{:?}", failure.cause)
            } else {
                String::new()
            };
            let (expected, actual) = (kind_of(expected), kind_of(actual));
            let prompt = reaction(failure)
                .filter(|_| expected != actual && !actual.is_empty())
                .map(|(prompt, _)| kind_of(prompt));
            format!("{cause}\n{expected}\n{actual}\n{}", prompt.unwrap_or_default())
        }
        other => format!("{other:?} {line:?}"),
    }
}

pub fn gather(
    assignment: &Assignment,
    messages: &Messages,
    judged: &[Judged],
    result: &Graded,
) -> Vec<Finding> {
    let mut known: HashMap<&str, String> = HashMap::new();
    let mut kind_of = |line| {
        let identify = || {
            if str::is_empty(line) {
                String::new()
            } else {
                messages
                    .identify(line)
                    .map_or(format!("{FOREIGN}{}", template(line)), str::to_owned)
            }
        };
        known.entry(line).or_insert_with(identify).clone()
    };
    let mut alike: BTreeMap<(bool, String), Vec<Failed>> = BTreeMap::new();
    let mut not_run = 0;
    for (case, failure) in judged
        .iter()
        .filter_map(|&Judged { case, outcome }| Some((case, outcome.failure.as_deref()?)))
    {
        match failure.cause {
            Cause::NotRun => not_run += usize::from(!case.is_hidden()),
            _ => alike
                .entry((case.is_hidden(), signature(failure, &mut kind_of)))
                .or_default()
                .push((case, failure)),
        }
    }
    let explainer = Explainer::new(assignment, result);
    let mut findings = Vec::new();
    for ((hidden, signature), failed) in &alike {
        let classes = if signature.starts_with(FOREIGN) {
            vec![failed.clone()]
        } else {
            split_by_answer(failed, judged)
        };
        for mut failed in classes {
            // Among equally short cases, one from the group whose subject fails most is shown.
            let mut subjects = vec![0; assignment.groups.len()];
            failed
                .iter()
                .filter(|(_, failure)| failure.reached_subject)
                .for_each(|(case, _)| subjects[case.group] += 1);
            failed.sort_by_key(|(case, failure)| {
                (
                    failure.inputs().count(),
                    !failure.reached_subject,
                    std::cmp::Reverse(subjects[case.group]),
                )
            });
            let mut finding = explainer.finding(failed[0].1);
            finding.hint = hint(assignment, &failed).map(|hint| hint.get(result.lang).to_owned());
            finding.cases = failed.iter().map(|(case, _)| case.name.clone()).collect();
            let answer = reaction(failed[0].1).map_or("", |(_, answer)| answer);
            (finding.hidden, finding.signature) =
                (*hidden, Fingerprint::default().add(signature).add(answer).short(12));
            // A program that cannot start fails the same way for everyone, and shows no case.
            if *hidden && finding.kind == Verdict::BuildFailed {
                if alike.len() > 1 {
                    continue;
                }
                (finding.hidden, finding.cases) = (false, Vec::new());
            }
            findings.push(finding);
        }
    }
    findings.sort_by_key(|finding| {
        (finding.hidden, finding.inputs.len(), std::cmp::Reverse(finding.cases.len()))
    });
    let is_limit = |finding: &&mut Finding| {
        !finding.hidden
            && [Verdict::TimeLimit, Verdict::MemoryLimit, Verdict::OutputLimit, Verdict::Crashed]
                .contains(&finding.kind)
    };
    if let Some(finding) = findings.iter_mut().find(is_limit).filter(|_| not_run > 0) {
        finding.notes.push(say!(result.lang, "note-not-run", count = not_run));
    }
    findings.extend(slips(judged, &explainer));
    findings
}

/// Too small a number and too large a one are two faults, if those between them are handled right.
fn split_by_answer<'a>(failed: &[Failed<'a>], judged: &[Judged]) -> Vec<Vec<Failed<'a>>> {
    let number = |(_, failure): &Failed| reaction(failure)?.1.trim().parse::<i64>().ok();
    let (Some(numbers), Some((prompt, _))) =
        (failed.iter().map(number).collect::<Option<BTreeSet<i64>>>(), reaction(failed[0].1))
    else {
        return vec![failed.to_vec()];
    };
    let prompt = template(prompt);
    let passed = judged.iter().filter(|one| one.outcome.failure.is_none());
    let steps = passed.flat_map(|one| match one.case.check.script() {
        Some(Script::Transcript(transcript)) => &transcript.steps[..],
        _ => &[],
    });
    let answers = steps.filter_map(|step| Some((step, step.input.as_ref()?.parse().ok()?)));
    let right: BTreeSet<i64> = answers
        .filter(|(step, _)| template(last_line(&step.text())) == prompt)
        .map(|(_, answer)| answer)
        .collect();
    let mut between = right
        .difference(&numbers)
        .filter(|&answer| numbers.first() < Some(answer) && Some(answer) < numbers.last());
    let Some(&low) = between.next() else { return vec![failed.to_vec()] };
    // An answer that is handled right elsewhere fails for its situation, not for its size.
    if numbers.is_subset(&right)
        || numbers.range(low..=*between.last().unwrap_or(&low)).next().is_some()
    {
        return vec![failed.to_vec()];
    }
    let (below, above) = failed.iter().partition(|failed| number(failed) < Some(low));
    vec![below, above]
}

/// A case that fails on its way to its subject does not show its own group's hint.
fn hint<'a>(
    assignment: &'a Assignment,
    failed: &[Failed],
) -> Option<&'a crate::text::catalogue::Localized> {
    let (first, shown) = failed[0];
    if matches!(shown.cause, Cause::BuildFailed(_) | Cause::PrintedNothing) {
        return None;
    }
    let one_group = failed.iter().all(|(case, _)| {
        case.group == first.group && !matches!(case.check.script(), Some(Script::Transcript(_)))
    });
    let as_short = |failure: &Failure| failure.inputs().count() == shown.inputs().count();
    let subject = failed
        .iter()
        .find(|(_, failure)| failure.reached_subject && as_short(failure))
        .map(|(case, _)| *case);
    assignment.groups[subject.or(one_group.then_some(first))?.group].hint.as_ref()
}

fn slips(judged: &[Judged], explainer: &Explainer) -> Vec<Finding> {
    let mut alike: indexmap::IndexMap<String, Vec<(&Case, &Slip)>> = Default::default();
    for &Judged { case, outcome } in judged {
        for slip in &outcome.slips {
            alike.entry(template(&slip.expected)).or_default().push((case, slip));
        }
    }
    let finding = |(message, mut slipped): (String, Vec<(&Case, &Slip)>)| {
        let hidden = slipped.iter().all(|(case, _)| case.is_hidden());
        slipped.retain(|(case, _)| case.is_hidden() == hidden);
        slipped.sort_by_key(|(case, slip)| {
            (matches!(case.check.script(), Some(Script::Pair { .. })), slip.step)
        });
        let (case, slip) = slipped[0];
        let inputs = match case.check.script() {
            Some(Script::Transcript(transcript)) => {
                transcript.inputs().take(slip.step).map(str::to_owned).collect()
            }
            Some(Script::Pair { inputs, .. }) => inputs.to_vec(),
            None => Vec::new(),
        };
        let cases = slipped.iter().map(|(case, _)| case.name.clone()).collect();
        Finding {
            cases,
            hidden,
            signature: Fingerprint::default().add("wording").add(message).short(12),
            ..explainer.slip(slip, inputs)
        }
    };
    alike.into_iter().map(finding).collect()
}

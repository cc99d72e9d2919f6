//! One wrong line can show in several ways. Its findings become one, which tells of them all.

use super::MESSAGES;

use crate::prelude::*;
use crate::result::outcome::{Location, Verdict};
use crate::result::{Finding, Graded};
use crate::text::catalogue::{Lang, say};

/// `suspects` has, for each finding of `result`, the lines that are most likely at fault.
pub fn join_by_line(result: &mut Graded, suspects: Vec<Vec<Location>>) {
    let mut kept: Vec<(Finding, Vec<Location>)> = Vec::new();
    for (finding, lines) in core::mem::take(&mut result.findings).into_iter().zip(suspects) {
        let earlier = kept.iter_mut().find_map(|(earlier, own)| {
            // The student must see the line that the note speaks of.
            let is_shown =
                |line: &&Location| earlier.trail.iter().any(|at| at.location.is_at(line));
            let is_shared = |line: &&Location| lines.iter().any(|other| other.is_at(line));
            let line = if own.is_empty() && lines.is_empty() {
                printing_the_same(earlier, &finding)?
            } else {
                own.iter().filter(is_shared).find(is_shown)?.line
            };
            Some((earlier, line))
        });
        match earlier {
            Some((earlier, line)) => {
                earlier.notes.push(say!(
                    result.lang,
                    "same-line",
                    line = line,
                    message = finding.message
                ));
                absorb(earlier, finding);
            }
            None => kept.push((finding, lines)),
        }
    }
    result.findings = kept.into_iter().map(|(finding, _)| finding).collect();
}

/// The line that printed the very same wrong text in both findings.
fn printing_the_same(one: &Finding, other: &Finding) -> Option<usize> {
    let (here, there) = (one.location.as_ref()?, other.location.as_ref()?);
    let is_same = [one.kind, other.kind] == [Verdict::WrongOutput; 2]
        && one.hidden == other.hidden
        && one.difference.as_ref()?.actual == other.difference.as_ref()?.actual;
    (is_same && here.is_at(there)).then_some(here.line)
}

/// Makes `finding` stand for the faults and the cases of `other` too.
pub(super) fn absorb(finding: &mut Finding, other: Finding) {
    let known: HashSet<String> = finding.cases.iter().cloned().collect();
    finding.cases.extend(other.cases.into_iter().filter(|case| !known.contains(case)));
    finding.faults.extend(other.faults);
}

/// Leaves `most` open findings. The last of them names the rest, and stands for them.
pub(super) fn fold(findings: &mut Vec<Finding>, most: usize, lang: Lang) {
    let open = findings.partition_point(|finding| !finding.hidden);
    for other in Vec::from_iter(findings.drain(most.min(open)..open)) {
        findings[most - 1].notes.push(say!(lang, "also", title = other.title));
        absorb(&mut findings[most - 1], other);
    }
}

//! What a student is told of the change from one result to the next.

use super::MESSAGES;
use crate::result::outcome::Verdict;
use crate::result::{Finding, Graded};
use crate::text::catalogue::say;
use crate::text::visible;

/// More mended faults than this are only counted.
const NAMED: usize = 2;

/// Whether the program got far enough for its result to be compared with another.
pub fn has_run(result: &Graded) -> bool {
    result.score.is_some() && !result.cases.iter().any(|case| case.verdict == Verdict::BuildFailed)
}

/// A line for the score if it has changed, and lines for the faults that are gone.
pub fn since(before: &Graded, now: &Graded) -> Vec<String> {
    let lang = now.lang;
    let mut lines = Vec::new();
    if let Some(was) = before.score.filter(|_| before.score != now.score && !now.partial) {
        lines.push(say!(lang, "score-was", score = lang.number(was)));
    }
    let mended: Vec<&Finding> = before.findings.iter().filter(|old| is_mended(old, now)).collect();
    if mended.len() > NAMED {
        lines.push(say!(lang, "mended-many", count = mended.len()));
    } else {
        for old in mended {
            lines.push(say!(lang, "mended", fault = visible::line(&old.message)));
        }
    }
    lines
}

/// A finding also goes away when a new fault stops its case sooner, which mends nothing.
fn is_mended(old: &Finding, now: &Graded) -> bool {
    if now.findings.iter().any(|new| new.signature == old.signature) {
        return false;
    }
    if old.kind == Verdict::BuildFailed {
        return true;
    }
    let Some(shown) = old.cases.first() else { return false };
    let passes = now.cases.iter().any(|case| case.name == *shown && case.verdict.keeps_points());
    let mut failures =
        now.findings.iter().filter(|new| new.kind != Verdict::Wording && new.cases.contains(shown));
    let is_later = |new: &Finding| new.inputs.len() > old.inputs.len();
    passes || failures.next().is_some_and(is_later) && failures.all(is_later)
}

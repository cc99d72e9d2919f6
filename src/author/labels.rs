//! What a sample program must get, by the name of its folder.

use crate::assignment::SampleRules;
use crate::error::{Error, Result};
use crate::result::Graded;
use crate::result::outcome::Verdict::{self, *};
use crate::text::suggest;

/// The verdicts of which a sample must get one, and the others that it may get beside `passed`.
pub struct Label {
    name: &'static str,
    required: &'static [Verdict],
    tolerated: Option<&'static [Verdict]>,
}

const WRONG: &[Verdict] = &[WrongOutput, EndedEarly, WantsMoreInput, OutputLimit];
const CRASHES: &[Verdict] = &[Crashed, MemoryLimit];
const FAILURES: &[Verdict] = &[
    WrongOutput,
    EndedEarly,
    WantsMoreInput,
    OutputLimit,
    Crashed,
    MemoryLimit,
    TimeLimit,
    BuildFailed,
];
const BELOW_PASS_MARK: &str = "below-pass-mark";

const fn label(
    name: &'static str,
    required: &'static [Verdict],
    tolerated: Option<&'static [Verdict]>,
) -> Label {
    Label { name, required, tolerated }
}

const LABELS: [Label; 17] = [
    label("accepted", &[Passed], Some(&[])),
    label("wording", &[Wording], Some(&[])),
    label("wrong-output", &[WrongOutput], None),
    label("wants-more-input", &[WantsMoreInput], None),
    label("ended-early", &[EndedEarly], None),
    label("crashed", &[Crashed], None),
    label("time-limit", &[TimeLimit], None),
    label("memory-limit", &[MemoryLimit], None),
    label("output-limit", &[OutputLimit], None),
    label("build-failed", &[BuildFailed], None),
    label("rejected", FAILURES, None),
    label(BELOW_PASS_MARK, FAILURES, None),
    // The folders of a problem package.
    label("wrong_answer", WRONG, Some(&[NotRun])),
    label("time_limit_exceeded", &[TimeLimit], Some(&[NotRun])),
    label("run_time_error", CRASHES, Some(&[NotRun])),
    label("brute_force", &[TimeLimit, Crashed, MemoryLimit], Some(&[NotRun])),
    label("partially_accepted", FAILURES, None),
];

impl Label {
    pub fn named(name: &str) -> Result<&'static Self> {
        LABELS.iter().find(|label| label.name == name).ok_or_else(|| {
            let advice = suggest(name, LABELS.iter().map(|label| label.name));
            Error::Author(format!("`{name}` is not a label. {advice}"))
        })
    }

    pub fn fits(&self, result: &Graded, rules: SampleRules) -> bool {
        let legacy = rules == SampleRules::LegacyContest;
        let is_tolerated = |verdict: Verdict| {
            let in_legacy = self.required == CRASHES
                || self.required == [TimeLimit] && WRONG.contains(&verdict);
            verdict == Passed
                || legacy && in_legacy
                || self.required.contains(&verdict)
                || self.tolerated.is_none_or(|others| others.contains(&verdict))
        };
        // Where we see two sides wait for each other, a contest's judge lets the time run out.
        let verdicts = || {
            result.cases.iter().map(|case| match case.verdict {
                WantsMoreInput
                    if rules != SampleRules::Ours && self.required.contains(&TimeLimit) =>
                {
                    TimeLimit
                }
                verdict => verdict,
            })
        };
        verdicts().any(|verdict| self.required.contains(&verdict))
            && verdicts().all(is_tolerated)
            && !(self.name == BELOW_PASS_MARK && result.pass_mark_reached)
    }
}

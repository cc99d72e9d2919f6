//! What a sample program must get, by the name of its folder.

use std::ops::RangeInclusive;

use crate::assignment::SampleRules;
use crate::error::{Error, Result};
use crate::points::Points;
use crate::result::Graded;
use crate::result::outcome::Verdict::{self, *};
use crate::text::suggest;

/// What a sample's verdicts and score must be.
pub struct Label {
    name: &'static str,
    /// It must get one of these in some case.
    required: &'static [Verdict],
    /// The others that it may get beside `passed`. `None` allows any.
    tolerated: Option<&'static [Verdict]>,
    band: Band,
}

/// Where a score must lie.
enum Band {
    Anywhere,
    BelowPassMark,
    /// In thirtieths of the full score.
    Keeping(RangeInclusive<u32>),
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

const fn label(
    name: &'static str,
    required: &'static [Verdict],
    tolerated: Option<&'static [Verdict]>,
) -> Label {
    Label { name, required, tolerated, band: Band::Anywhere }
}

const LABELS: [Label; 20] = [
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
    // The bands of a score.
    Label { band: Band::Keeping(27..=30), ..label("presentation", &[Wording], Some(&[])) },
    Label { band: Band::Keeping(0..=29), ..label("breaks-a-rule", FAILURES, None) },
    Label { band: Band::Keeping(18..=29), ..label("one-fault", FAILURES, None) },
    Label { band: Band::BelowPassMark, ..label("below-pass-mark", FAILURES, None) },
    // The folders of a problem package.
    label("wrong_answer", WRONG, Some(&[NotRun])),
    label("time_limit_exceeded", &[TimeLimit], Some(&[NotRun])),
    label("run_time_error", CRASHES, Some(&[NotRun])),
    label("brute_force", &[TimeLimit, Crashed, MemoryLimit], Some(&[NotRun])),
    label("partially_accepted", FAILURES, None),
];

impl Label {
    /// The label of this name. An unknown one is the author's mistake.
    pub fn named(name: &str) -> Result<&'static Self> {
        LABELS.iter().find(|label| label.name == name).ok_or_else(|| {
            let advice = suggest(name, LABELS.iter().map(|label| label.name));
            Error::Author(format!("`{name}` is not a label. {advice}"))
        })
    }

    /// The band that the result's score should lie in, if it does not.
    pub fn missed_band(&self, result: &Graded) -> Option<String> {
        match &self.band {
            Band::Anywhere => None,
            Band::BelowPassMark => {
                result.pass_mark_reached.then(|| "under the pass mark".to_owned())
            }
            Band::Keeping(band) => {
                let end = |thirtieths: u32| {
                    result.max_score.rescale(Points::whole(30), Points::whole(thirtieths as usize))
                };
                let points = end(*band.start())..=end(*band.end());
                let is_inside = result.score.is_some_and(|score| points.contains(&score));
                (!is_inside).then(|| format!("from {} to {}", points.start(), points.end()))
            }
        }
    }

    /// Whether the result has the verdicts that the label asks for.
    pub fn fits_verdicts(&self, result: &Graded, rules: SampleRules) -> bool {
        let is_tolerated = |verdict: &Verdict| {
            let in_legacy =
                self.required == CRASHES || self.required == [TimeLimit] && WRONG.contains(verdict);
            *verdict == Passed
                || rules == SampleRules::LegacyContest && in_legacy
                || self.required.contains(verdict)
                || self.tolerated.is_none_or(|others| others.contains(verdict))
        };
        // Where we see two sides wait for each other, a contest's judge lets the time run out.
        let waiting_is_slow = rules != SampleRules::Ours && self.required.contains(&TimeLimit);
        let mut verdicts = Vec::new();
        for case in &result.cases {
            let is_slow = waiting_is_slow && case.verdict == WantsMoreInput;
            verdicts.push(if is_slow { TimeLimit } else { case.verdict });
        }
        verdicts.iter().any(|verdict| self.required.contains(verdict))
            && verdicts.iter().all(is_tolerated)
    }
}

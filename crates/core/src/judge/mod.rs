//! The one judge: the recorded runs of one program become outcomes, faults, and the evidence that
//! the scorer prices. `docs/architecture.md` describes the method.

mod cutoff;
mod dialogue;
mod evidence;
mod faults;
mod messages;
mod prices;
mod record;
#[cfg(test)]
mod tests;
mod triggers;

use alloc::collections::BTreeSet;

pub use self::cutoff::{Cutoff, NextCase};
use self::dialogue::behaviours::Rubric;
pub use self::dialogue::suite::derive_messages;
use self::dialogue::suite::{Suite, Wants, prompt_lines};
use self::dialogue::walk::{Walked, Walker};
use self::dialogue::{Phrasing, hear};
pub use self::faults::{FaultCases, SlipSet};
use self::messages::tokens::folded_words;
pub use self::prices::Priced;
use self::record::Expectation;
pub use self::record::{Delivery, Keep, Recorded, RecordedRun, RunEnd, Typist};
use crate::plan::{Plan, Script};
use crate::prelude::*;
use crate::result::outcome::{Cause, Failure, Outcome};
use crate::result::slip::SlipKind;
use crate::score::Evidence;
use crate::text::template;

/// Judges the programs of one plan. What it works out from the plan is shared by them all, and
/// the messages only once some program needs them.
pub struct Judge {
    expectations: Vec<Option<Expectation>>,
    /// The indexes of the cases, in an order that depends on what they hold and not on their names.
    order: Vec<usize>,
    /// The templates of the lines after which a transcript gives an answer.
    prompts: BTreeSet<String>,
    suite: OnceLock<Suite>,
    rubric: OnceLock<Rubric>,
}

/// All that the runs of one program show.
pub struct Judgement {
    /// For each case that was chosen, what became of it.
    pub outcomes: Vec<Option<Outcome>>,
    /// The program's faults, in the order of `evidence`'s.
    pub faults: Vec<FaultCases>,
    /// The program's slips, in the order of `evidence`'s.
    pub slips: Vec<SlipSet>,
    /// What the scorer needs of all this.
    pub evidence: Evidence,
}

impl Judge {
    /// For the programs of `plan`, which every other method must be given too.
    pub fn of(plan: &Plan) -> Self {
        let mut order: Vec<usize> = (0..plan.cases.len()).collect();
        order.sort_by_cached_key(|&index| {
            let case = &plan.cases[index];
            let inputs = case.kind.script().map(Script::inputs);
            inputs.map(|inputs| {
                (inputs.len(), inputs, case.args(), case.kind.transcript().map(|all| all.stops))
            })
        });
        let prompts = prompt_lines(plan).iter().map(|line| template(line)).collect();
        let (suite, rubric) = Default::default();
        Self {
            expectations: plan.cases.iter().map(Expectation::of).collect(),
            order,
            prompts,
            suite,
            rubric,
        }
    }

    /// The indexes of the cases, in the order in which they are to be run.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    fn expectation(&self, case: usize) -> Option<&Expectation> {
        self.expectations[case].as_ref()
    }

    fn suite(&self, plan: &Plan) -> &Suite {
        self.suite.get_or_init(|| Suite::with_roles(plan))
    }

    fn rubric(&self, plan: &Plan) -> &Rubric {
        self.rubric.get_or_init(|| Rubric::of(plan, self.suite(plan)))
    }

    /// Whether `output` ends as one of the transcripts' prompts does.
    fn ends_in_prompt(&self, output: &str) -> bool {
        let text = template(output);
        self.prompts.iter().any(|prompt| text.ends_with(prompt))
    }

    /// Whether the pair with this index has a prompt that the transcripts have too.
    fn shows_prompts(&self, case: usize) -> bool {
        let units = self.expectation(case).map_or(&[][..], |own| &own.units);
        self.prompts
            .iter()
            .any(|prompt| units.iter().any(|unit| template(&unit.text).contains(prompt)))
    }

    /// Whether `line` is, to the word, a prompt that belongs to another answer than the case gave.
    fn asks_a_rival(&self, plan: &Plan, case: usize, step: usize, line: &str) -> bool {
        let suite = self.suite(plan);
        let asked = suite
            .by_key
            .get(&folded_words(line).join(" "))
            .filter(|&&own| suite.messages[own].is_prompt);
        let due = &suite.cases[case][step];
        asked.is_some_and(|&own| {
            Wants::Answer(own) != due.next
                && suite.successors[&due.before].contains_key(&Wants::Answer(own))
        })
    }

    /// Which of the case's steps that are `left` the prompt `line` asks for, by its place among them.
    fn asked_in_form(&self, plan: &Plan, case: usize, left: &[usize], line: &str) -> usize {
        let suite = self.suite(plan);
        let prompt = |&step: &usize| match suite.cases[case][step].next {
            Wants::Answer(own) => Some(&suite.messages[own]),
            Wants::Start | Wants::Input | Wants::End => None,
        };
        let Some(form) = prompt(&left[0]).and_then(|first| first.form) else { return 0 };
        let size = suite.messages.iter().filter(|message| message.form == Some(form)).count();
        let open = left
            .iter()
            .take(size)
            .map_while(|step| prompt(step).filter(|own| own.form == Some(form)));
        let printed = folded_words(line);
        let is_named = |key: &str| {
            let others = || {
                suite.messages.iter().filter(|other| other.form == Some(form) && other.key != key)
            };
            let is_telling = |word: &&str| {
                word.len() > 2
                    && !others().any(|other| other.key.split(' ').any(|own| own == *word))
            };
            key.split(' ').filter(is_telling).any(|word| printed.iter().any(|own| own == word))
        };
        open.map(|message| message.key.as_str()).position(is_named).unwrap_or(0)
    }

    /// Judges one program. `recorded` has a run for each chosen case, and `literals` are the
    /// program's string literals, if it has a source that can be read.
    pub fn judge(
        &self,
        plan: &Plan,
        recorded: &[Option<Recorded>],
        literals: Option<&[String]>,
    ) -> Judgement {
        let mut walked: Vec<Option<Walked>> = recorded.iter().map(|_| None).collect();
        let mut runs = Vec::new();
        let mut flawless = Vec::new();
        for &case in &self.order {
            match &recorded[case] {
                Some(Recorded::Dialogue(run)) => runs.push((case, &**run)),
                Some(one) if one.is_flawless() => flawless.push(case),
                _ => {}
            }
        }
        if !runs.is_empty() {
            let suite = self.suite(plan);
            let heard = hear(plan, suite, &runs, literals);
            let phrasing = Phrasing::learn(plan, suite, &heard, &flawless);
            let walker = Walker { plan, suite, rubric: self.rubric(plan), phrasing: &phrasing };
            heard.iter().for_each(|one| walked[one.case] = Some(walker.walk(one)));
        }
        let outcome = |(recorded, walked): (&Option<Recorded>, &mut Option<Walked>)| match recorded
            .as_ref()?
        {
            Recorded::Settled(outcome) => Some(unforgiven(plan, outcome.clone())),
            Recorded::Dialogue(_) => walked.as_mut().map(|own| core::mem::take(&mut own.outcome)),
        };
        let outcomes: Vec<Option<Outcome>> =
            recorded.iter().zip(&mut walked).map(outcome).collect();
        let faults = faults::faults(self, plan, &outcomes, &walked);
        let slips = faults::slip_sets(&self.order, &outcomes);
        let mut evidence = evidence::of(self, plan, &outcomes, &walked, &faults, &slips);
        triggers::narrow(&mut evidence, plan, &outcomes, &faults);
        Judgement { outcomes, faults, slips, evidence }
    }
}

/// A slip of a call that the plan does not forgive fails its case.
fn unforgiven(plan: &Plan, mut outcome: Outcome) -> Outcome {
    let strict = outcome
        .slips
        .iter()
        .position(|slip| slip.kind != SlipKind::Named && !plan.forgives(slip.kind));
    if let Some(slip) = strict.map(|index| outcome.slips.swap_remove(index)) {
        let failure = Failure {
            before: slip.before,
            difference: slip.difference,
            ..Failure::new(Cause::ExtraLine)
        };
        outcome.failure.get_or_insert(Box::new(failure));
        outcome.slips.clear();
    }
    outcome
}

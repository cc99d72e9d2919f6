//! What typical programs would get in an assignment, worked out with no program at all.

use super::dialogue::behaviours::Behaviour;
use super::dialogue::suite::Wants;
use super::{Judge, Keep, Recorded, RecordedRun, RunEnd};
use crate::plan::{Plan, Scoring};
use crate::points::Points;
use crate::prelude::*;
use crate::result::outcome::{Cause, Outcome, Turn};
use crate::score::{ATTEMPT, Decisions, Evidence, FaultTerms, LEAST_LOSS, Loss, Stake, score};

/// The share of a behaviour's situations that a narrow fault gets wrong.
const NARROW: f64 = 0.1;
/// A behaviour that stands for less than this share of the points is not worth listing.
const LEAST_LISTED: f64 = 0.005;

/// Something that can be wrong in a program, with a message or a prompt given by its template.
pub enum Priced<'a> {
    /// The values in this message.
    Values(&'a str),
    /// Whether this message comes when it is due.
    Coming(&'a str),
    /// What the program does after an answer to this prompt, or after one that has none.
    Sequel(Option<&'a str>),
}

impl Judge {
    /// What a program gets whose cases give these runs, or else come to the letter.
    fn points_of(
        &self,
        plan: &Plan,
        run: impl Fn(usize) -> Option<Recorded>,
    ) -> (Points, Evidence) {
        let recorded = (0..plan.cases.len())
            .map(|case| run(case).or(Some(Recorded::Settled(Outcome::default()))));
        let evidence = self.judge(plan, &Vec::from_iter(recorded), None).evidence;
        (score(&evidence, &Decisions::default()).total(), evidence)
    }

    /// What it costs to fail the case with this index, and no other.
    pub fn price_of_case(&self, plan: &Plan, case: usize) -> Points {
        plan.max_unmarked_score().minus(
            self.points_of(plan, |own| (own == case).then(|| Recorded::failed(Cause::WrongText))).0,
        )
    }

    /// Each behaviour of the dialogues that are scored by rules, with what a narrow fault in it
    /// costs, and one that makes it always wrong.
    pub fn prices_of_behaviours(&self, plan: &Plan) -> Vec<(Priced<'_>, [Points; 2])> {
        let (suite, rubric) = (self.suite(plan), self.rubric(plan));
        let flawless = self.points_of(plan, |_| None).1;
        let groups = Vec::from_iter(
            (0..plan.groups.len()).filter(|&group| plan.groups[group].scoring == Scoring::Rules),
        );
        let price = |points: f64, share: f64| {
            let losses = vec![Loss { fault: 0, share, is_blocked: false }];
            let evidence = Evidence {
                stakes: vec![Stake { group: None, points, attempt: Some(ATTEMPT), losses }],
                faults: vec![FaultTerms {
                    key: String::new(),
                    least_loss: LEAST_LOSS,
                    groups: groups.clone(),
                }],
                ..flawless.clone()
            };
            plan.max_unmarked_score().minus(score(&evidence, &Decisions::default()).total())
        };
        let template = |message: usize| suite.messages[message].template.as_str();
        let mut listed: Vec<(Behaviour, f64)> = Vec::new();
        for (&behaviour, &points) in rubric.behaviours.iter().zip(&rubric.points) {
            match (listed.last_mut(), behaviour) {
                (Some((Behaviour::Value(earlier, _), sum)), Behaviour::Value(message, _))
                    if *earlier == message =>
                {
                    *sum += points
                }
                _ => listed.push((behaviour, points)),
            }
        }
        listed.retain(|(_, points)| *points > LEAST_LISTED * plan.max_unmarked_score().as_f64());
        let priced = |behaviour| match behaviour {
            Behaviour::Value(message, _) => Priced::Values(template(message)),
            Behaviour::Comes(message) => Priced::Coming(template(message)),
            Behaviour::Follows(Wants::Answer(prompt)) => Priced::Sequel(Some(template(prompt))),
            Behaviour::Follows(_) => Priced::Sequel(None),
        };
        listed
            .into_iter()
            .map(|(behaviour, points)| {
                (priced(behaviour), [NARROW, 1.0].map(|share| price(points, share)))
            })
            .collect()
    }

    /// What a program gets that asks the questions of the shortest whole run, and prints nothing else.
    pub fn points_for_only_asking(&self, plan: &Plan) -> Option<Points> {
        let cases = &self.suite(plan).cases;
        let whole = cases
            .iter()
            .filter(|steps| steps.len() > 1 && steps[steps.len() - 1].next == Wants::End);
        let prompts = whole.min_by_key(|steps| steps.len())?.iter().map(|step| {
            match (step.next, step.lines.last()) {
                (Wants::Answer(_), Some(line)) => line.text.clone(),
                _ => String::new(),
            }
        });
        let prompts = Vec::from_iter(prompts);
        let run = |case: usize| {
            let Some(own) = self.expectation(case) else {
                return Some(Recorded::failed(Cause::PrintedNothing));
            };
            let mut turns = Vec::from_iter(
                prompts
                    .iter()
                    .take(own.inputs.len() + 1)
                    .map(|output| Turn { output: output.clone(), input: None }),
            );
            let given = turns.len() - 1;
            turns
                .iter_mut()
                .zip(&own.inputs[..given])
                .for_each(|(turn, input)| turn.input = Some(input.clone()));
            let end = if turns.len() == prompts.len() { RunEnd::Ended } else { RunEnd::Waited };
            let (mismatch, aftermath, stderr, exit_message, refusals) = Default::default();
            let run = RecordedRun {
                turns,
                is_ordered: true,
                is_closed: false,
                end,
                mismatch,
                aftermath,
                stderr,
                exit_message,
                refusals,
                keep: Keep::Failures,
            };
            Some(Recorded::Dialogue(Box::new(run)))
        };
        Some(self.points_of(plan, run).0)
    }
}

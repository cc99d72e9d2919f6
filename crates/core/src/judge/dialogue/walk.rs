//! Goes through the steps of one run, for as long as the program asks what the case answers.

use super::behaviours::{Observation, Rubric};
use super::departure::Scene;
use super::heard::Heard;
use super::rows::{Aligner, Row};
use super::slips;
use super::suite::{Suite, Wants};
use super::wording::Phrasing;
use crate::judge::record::{Keep, RunEnd};
use crate::plan::{Mode, Plan};
use crate::prelude::*;
use crate::result::outcome::{Cause, Failure, Outcome, Slip};
use crate::result::slip::SlipKind;
use crate::result::symptom::Symptom;

/// More slips than this in one case cost no more.
const MOST_SLIPS: usize = 40;

/// What one run shows.
pub struct Walked {
    /// The first departure, and the slips that are forgiven.
    pub outcome: Outcome,
    /// What kind of fault the departure is, and how many steps of the case come after it.
    pub symptom: Option<(Symptom, usize)>,
    /// For each step that was reached, what it shows of the behaviours.
    pub steps: Vec<Vec<Observation>>,
}

/// Judges the runs of one program.
pub struct Walker<'a> {
    /// The cases, and what is forgiven.
    pub plan: &'a Plan,
    /// What is due.
    pub suite: &'a Suite,
    /// What earns points.
    pub rubric: &'a Rubric,
    /// What the program's texts mean.
    pub phrasing: &'a Phrasing,
}

impl Walker<'_> {
    /// Only the first departure of a case is its failure, since later ones may follow from it.
    pub fn walk(&self, heard: &Heard) -> Walked {
        let (suite, case) = (self.suite, &self.plan.cases[heard.case]);
        let aligner = Aligner { suite, phrasing: self.phrasing, heard, compare: &case.compare };
        let mut walked = Walked { outcome: Outcome::default(), symptom: None, steps: Vec::new() };
        let mut is_excused = false;
        for (number, (step, due)) in heard.steps.iter().zip(&suite.cases[heard.case]).enumerate() {
            let end =
                if number + 1 == heard.steps.len() { &heard.run.end } else { &RunEnd::Waited };
            let rows = if step.is_as_due { Vec::new() } else { aligner.rows(due, &step.lines) };
            let scene = Scene {
                plan: self.plan,
                suite,
                phrasing: self.phrasing,
                heard,
                number,
                step,
                due,
                rows: &rows,
                end,
            };
            let goes_as_due = scene.goes_as_due();
            let departs = !goes_as_due || rows.iter().any(|row| row.is_departure(suite));
            let is_clean = walked.symptom.is_none();
            let (found, has_free_prompt) = slips::in_step(&scene, departs || !is_clean);
            is_excused |= has_free_prompt;
            let symptom = (departs && is_clean).then(|| scene.symptom());
            if let Some(symptom) = symptom.clone() {
                walked.fail(scene.failure(), symptom, scene.steps_left());
            }
            self.take_slips(&scene, found, &mut walked);
            // Output that waited in a buffer may lack the prompts by which it is cut into steps.
            if number + 1 == heard.steps.len() && scene.steps_left() > 0 && walked.symptom.is_none()
            {
                walked.outcome.slips.clear();
                walked.fail(scene.failure(), scene.symptom(), scene.steps_left());
            }
            walked.steps.push(self.rubric.observe(&scene, symptom.as_ref(), is_clean));
            if !goes_as_due {
                break;
            }
        }
        let is_explained =
            is_excused || heard.run.exit_message.is_some() || !walked.outcome.slips.is_empty();
        if walked.symptom.is_none() && !is_explained {
            self.take_mismatch(heard, &mut walked);
        }
        if let Some(failure) = heard.run.aftermath.clone().filter(|_| walked.symptom.is_none()) {
            let before = heard.dialogue_until(heard.text.len(), usize::MAX, true);
            let symptom = Symptom::of(&failure);
            let is_of_a_file =
                matches!(failure.cause, Cause::FileMissing(_) | Cause::FileDiffers(_));
            walked.fail(
                if is_of_a_file { failure } else { Failure { before, ..failure } },
                symptom,
                0,
            );
        }
        if heard.run.keep == Keep::Dialogue {
            walked.outcome.dialogue = heard.dialogue_until(heard.text.len(), usize::MAX, true);
        }
        walked
    }

    /// Strict comparison is this same judge, forgiving nothing: a slip is then a failure.
    fn take_slips(&self, scene: &Scene, found: Vec<Slip>, walked: &mut Walked) {
        for slip in found {
            if !self.forgives(scene.heard.case, slip.kind) {
                if walked.symptom.is_none() {
                    let symptom = Symptom::Slip { kind: slip.kind, subject: slip.subject.clone() };
                    walked.fail(scene.failure_of(slip), symptom, scene.steps_left());
                }
            } else if walked.outcome.slips.len() < MOST_SLIPS
                && !walked.outcome.slips.iter().any(|known| known.is_like(&slip))
            {
                walked.outcome.slips.push(slip);
            }
        }
    }

    fn forgives(&self, case: usize, kind: SlipKind) -> bool {
        let is_exact = matches!(self.plan.cases[case].compare.mode, Mode::Exact | Mode::Bytes);
        let is_the_answer = kind == SlipKind::Spacing && is_exact && self.suite.has_layout;
        self.plan.forgives(kind) && !is_the_answer
    }

    /// Every line is right, and yet the text is not: only blank lines or line breaks can differ.
    fn take_mismatch(&self, heard: &Heard, walked: &mut Walked) {
        let Some(mismatch) = &heard.run.mismatch else { return };
        let at = heard.text.floor_char_boundary(mismatch.at);
        let number = heard.steps.iter().rposition(|step| step.range.start <= at).unwrap_or(0);
        let due = &self.suite.cases[heard.case][number];
        let step = &heard.steps[number];
        let end = if due.next == Wants::End { &RunEnd::Ended } else { &RunEnd::Waited };
        let rows: &[Row] = &[];
        let scene = Scene {
            plan: self.plan,
            suite: self.suite,
            phrasing: self.phrasing,
            heard,
            number,
            step,
            due,
            rows,
            end,
        };
        let slip = Slip {
            difference: mismatch.difference.clone(),
            before: scene.dialogue_until(at),
            ..Slip::new(SlipKind::Spacing, "")
        };
        self.take_slips(&scene, vec![slip], walked);
    }
}

impl Walked {
    fn fail(&mut self, failure: Failure, symptom: Symptom, steps_left: usize) {
        self.outcome.failure = Some(Box::new(failure));
        self.symptom = Some((symptom, steps_left));
    }
}

//! The behaviours of an exercise, which are what follows its input, and how much of each works.

use alloc::collections::{BTreeMap, BTreeSet};

use super::departure::Scene;
use super::roles::counted;
use super::rows::Row;
use super::suite::{DueLine, DueStep, SlotRole, Suite, Wants};
use crate::plan::{Plan, Scoring};
use crate::prelude::*;
use crate::result::symptom::Symptom;

/// What the kinds of behaviour weigh beside each other, before the author's weights.
const VALUE_WEIGHT: f64 = 2.0;
const VERDICT_WEIGHT: f64 = 1.0;
/// A message with values earns mostly by them.
const CARRIER_WEIGHT: f64 = 0.3;
const FLOW_WEIGHT: f64 = 1.0;
/// An exercise that computes nothing earns by what it merely repeats, and any other hardly does.
const COPY_WEIGHT: f64 = 1e-3;

/// An outcome that was tested in so many situations is taken to go alike in those that were not reached.
const ENOUGH_SITUATIONS: usize = 3;

/// One thing that a program must get right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Behaviour {
    /// The message with this index comes when it is due, and only then.
    Comes(usize),
    /// The right thing is wanted after an answer to this.
    Follows(Wants),
    /// The message with this index has the right value in this slot.
    Value(usize, usize),
}

/// What one step shows of one behaviour.
#[derive(Clone)]
pub struct Observation {
    /// The index of the behaviour.
    pub behaviour: usize,
    /// Which of the behaviour's outcomes was due: that a message comes or not, or a prompt.
    due: Wants,
    /// The share of the step's lines that were wrong in it.
    wrong: f64,
    /// What the program did, to tell whether that follows the input.
    shown: String,
    /// No earlier departure of the case may have caused what went wrong.
    is_first_hand: bool,
}

/// The behaviours of the groups that are scored by rules.
pub struct Rubric {
    /// Every behaviour of the suite.
    pub behaviours: Vec<Behaviour>,
    /// For each behaviour, the points that it stands for.
    pub points: Vec<f64>,
    indexes: HashMap<Behaviour, usize>,
    /// The verdicts that can come after each prompt.
    verdicts: BTreeMap<Wants, BTreeSet<usize>>,
    /// For each situation, what a right program shows in it.
    expected: HashMap<usize, Vec<Observation>>,
    /// For each behaviour, whether the reference shows different things at one place of two cases.
    varies: Vec<bool>,
}

/// What the runs of one program show of one behaviour.
pub struct BehaviourStanding {
    /// What the program does there depends on the input.
    pub follows_input: bool,
    /// The share that is lost to each fault, and whether the fault only stood in the way.
    pub losses: BTreeMap<(usize, bool), f64>,
}

/// One case's part in [`Rubric::standings`].
pub struct Witness<'a> {
    /// The index of the case.
    pub case: usize,
    /// What its steps showed. `None` if it came to the letter.
    pub steps: Option<&'a [Vec<Observation>]>,
    /// The index of the fault that it failed by, or that kept it from being run.
    pub fault: Option<usize>,
}

/// The stand-ins for the outcomes of a behaviour that has only "comes" and "does not come".
const COMES: Wants = Wants::Input;
const STAYS_AWAY: Wants = Wants::End;

/// Tells whether what is shown at one place of a dialogue differs between cases.
struct Variety<'a> {
    first: HashMap<(usize, usize, Wants), &'a str>,
    varies: Vec<bool>,
}

impl<'a> Variety<'a> {
    fn new(behaviours: usize) -> Self {
        Self { first: HashMap::new(), varies: vec![false; behaviours] }
    }

    fn note(&mut self, number: usize, step: &DueStep, seen: &'a Observation) {
        let first = self.first.entry((seen.behaviour, number, step.before)).or_insert(&seen.shown);
        self.varies[seen.behaviour] |= *first != seen.shown;
    }
}

impl Rubric {
    /// The behaviours that the dialogues of `plan` test.
    pub fn of(plan: &Plan, suite: &Suite) -> Self {
        let mut behaviours = Vec::new();
        for (index, message) in suite.messages.iter().enumerate() {
            let is_whole_answer = message.is_news && !message.has_values();
            behaviours
                .extend((message.is_verdict || is_whole_answer).then_some(Behaviour::Comes(index)));
            let judged = (0..message.slots.len())
                .filter(|&slot| message.slots[slot].role != SlotRole::Wording);
            behaviours.extend(judged.map(|slot| Behaviour::Value(index, slot)));
        }
        behaviours.extend(
            suite
                .successors
                .iter()
                .filter(|(_, next)| next.len() > 1)
                .map(|(&before, _)| Behaviour::Follows(before)),
        );
        let indexes: HashMap<_, _> = behaviours.iter().copied().zip(0..).collect();
        let mut verdicts: BTreeMap<Wants, BTreeSet<usize>> = BTreeMap::new();
        for (step, line) in
            suite.lines().filter(|(_, line)| indexes.contains_key(&Behaviour::Comes(line.message)))
        {
            verdicts.entry(step.before).or_default().insert(line.message);
        }
        let (points, expected, varies) = Default::default();
        let mut rubric = Self { behaviours, points, indexes, verdicts, expected, varies };
        for step in suite.steps() {
            if !rubric.expected.contains_key(&step.situation) {
                let seen = rubric.observations(suite, step, None, Some(step.next));
                rubric.expected.insert(step.situation, seen);
            }
        }
        let mut variety = Variety::new(rubric.behaviours.len());
        for (number, step) in suite.cases.iter().flat_map(|steps| steps.iter().enumerate()) {
            rubric.expected[&step.situation]
                .iter()
                .for_each(|seen| variety.note(number, step, seen));
        }
        rubric.varies = variety.varies;
        rubric.points = rubric.share_points(plan, suite);
        rubric
    }

    fn weight(&self, suite: &Suite, index: usize) -> f64 {
        let (weight, message) = match self.behaviours[index] {
            Behaviour::Follows(_) => {
                return if self.varies[index] { FLOW_WEIGHT } else { COPY_WEIGHT };
            }
            Behaviour::Comes(message) if suite.messages[message].is_verdict => (
                if suite.messages[message].computes() { CARRIER_WEIGHT } else { VERDICT_WEIGHT },
                message,
            ),
            Behaviour::Comes(message) => (COPY_WEIGHT, message),
            Behaviour::Value(message, slot) => {
                let own = &suite.messages[message];
                let computed =
                    own.slots.iter().filter(|slot| slot.role == SlotRole::Computed).count();
                let is_result = own.slots[slot].role == SlotRole::Computed && !own.is_prompt;
                let follows_input = self.varies[index]
                    || !self.varies.contains(&true)
                    || own.is_verdict
                    || own.count == 1;
                (
                    if is_result && follows_input {
                        VALUE_WEIGHT / (computed as f64).sqrt()
                    } else {
                        COPY_WEIGHT
                    },
                    message,
                )
            }
        };
        weight * suite.messages[message].weight
    }

    /// Each group's points go to the behaviours that its cases test, and most to those that the
    /// other groups test least. Where a case happens to end makes no difference.
    fn share_points(&self, plan: &Plan, suite: &Suite) -> Vec<f64> {
        let count = self.behaviours.len();
        let mut tested = vec![vec![0.0; count]; plan.groups.len()];
        let mut points = vec![0.0; plan.groups.len()];
        let sizes = plan.group_weights();
        for (case, steps) in
            plan.cases.iter().zip(&suite.cases).filter(|(case, _)| case.has_behaviours())
        {
            if plan.groups[case.group].scoring == Scoring::Rules {
                let share = case.weight() / sizes[case.group];
                points[case.group] += share * plan.groups[case.group].points.as_f64();
                let seen = steps.iter().flat_map(|step| &self.expected[&step.situation]);
                let shown = seen.filter(|seen| {
                    seen.due != STAYS_AWAY
                        || !matches!(self.behaviours[seen.behaviour], Behaviour::Comes(_))
                });
                for behaviour in shown.map(|seen| seen.behaviour).collect::<BTreeSet<_>>() {
                    tested[case.group][behaviour] += share;
                }
            }
        }
        let weights: Vec<f64> = (0..count).map(|index| self.weight(suite, index)).collect();
        let everywhere: Vec<f64> =
            (0..count).map(|index| tested.iter().map(|group| group[index]).sum()).collect();
        let mut shared = vec![0.0; count];
        for (group, points) in tested.iter().zip(points).filter(|(_, points)| *points > 0.0) {
            let part = |index: usize| {
                if group[index] > 0.0 {
                    weights[index] * group[index] / everywhere[index]
                } else {
                    0.0
                }
            };
            // A group that tests only what earns nothing, such as the prompts, passes its points on.
            let has_own =
                (0..count).any(|index| group[index] > 0.0 && weights[index] > 2.0 * COPY_WEIGHT);
            let parts: Vec<f64> = (0..count)
                .map(|index| if has_own { part(index) } else { weights[index] })
                .collect();
            let whole: f64 = parts.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            shared.iter_mut().zip(parts).for_each(|(own, part)| *own += points * part / whole);
        }
        shared
    }

    /// What `scene` shows. `symptom` is set if it is its case's first departure.
    pub fn observe(
        &self,
        scene: &Scene,
        symptom: Option<&Symptom>,
        is_clean: bool,
    ) -> Vec<Observation> {
        let rows = Some(scene.rows).filter(|_| !scene.step.is_as_due);
        let mut all = self.observations(scene.suite, scene.due, rows, scene.wants());
        for seen in &mut all {
            // All that goes wrong beside a wrong value may follow from it.
            seen.is_first_hand = is_clean
                && match (symptom, self.behaviours[seen.behaviour]) {
                    (Some(Symptom::WrongValue { message, .. }), Behaviour::Value(own, _)) => {
                        *message == scene.suite.messages[own].template
                    }
                    (Some(Symptom::WrongValue { .. }), _) => seen.wrong == 0.0,
                    _ => true,
                };
        }
        all
    }

    fn observations(
        &self,
        suite: &Suite,
        step: &DueStep,
        rows: Option<&[Row]>,
        wants: Option<Wants>,
    ) -> Vec<Observation> {
        let due = counted(step);
        let mut all = Vec::new();
        let mut add = |behaviour, due, wrong, shown| {
            let index = self.indexes.get(&behaviour);
            all.extend(index.map(|&behaviour| Observation {
                behaviour,
                due,
                wrong,
                shown,
                is_first_hand: true,
            }));
        };
        add(
            Behaviour::Follows(step.before),
            step.next,
            f64::from(wants != Some(step.next)),
            format!("{wants:?}"),
        );
        let extras = rows
            .into_iter()
            .flatten()
            .filter_map(|row| if let Row::Extra(_, message) = row { *message } else { None });
        let possible = self.verdicts.get(&step.before).into_iter().flatten().copied();
        for message in
            due.keys().copied().chain(possible).chain(extras.clone()).collect::<BTreeSet<_>>()
        {
            let count = due.get(&message).copied().unwrap_or(0);
            let missing = rows
                .into_iter()
                .flatten()
                .filter(|row| matches!(row, Row::Missing(line) if line.message == message))
                .count();
            let extra = extras.clone().filter(|&own| own == message).count();
            let share =
                |wrong: usize| (wrong + missing + extra) as f64 / (count + extra).max(1) as f64;
            // A crash shows nothing of what would not have come.
            if count > 0 || wants.is_some() {
                add(
                    Behaviour::Comes(message),
                    if count > 0 { COMES } else { STAYS_AWAY },
                    share(0),
                    (count - missing + extra).to_string(),
                );
            }
            for slot in (0..suite.messages[message].slots.len()).filter(|_| count > 0) {
                let (wrong, shown) = values_shown(suite, step, rows, message, slot);
                add(Behaviour::Value(message, slot), COMES, share(wrong), shown);
            }
        }
        all
    }

    /// For each behaviour, how the program that `witnesses` tell of stands in it.
    pub fn standings(&self, suite: &Suite, witnesses: &[Witness]) -> Vec<BehaviourStanding> {
        let mut cells: Vec<BTreeMap<(Wants, usize), Cell>> =
            vec![BTreeMap::new(); self.behaviours.len()];
        let mut variety = Variety::new(self.behaviours.len());
        for witness in witnesses {
            for (number, step) in suite.cases[witness.case].iter().enumerate() {
                let expected = &self.expected[&step.situation];
                for seen in expected {
                    let cell = cells[seen.behaviour].entry((seen.due, step.situation)).or_default();
                    cell.in_the_way = cell.in_the_way.into_iter().chain(witness.fault).min();
                }
                let shown = witness.steps.map_or(Some(expected), |steps| steps.get(number));
                for seen in shown.into_iter().flatten() {
                    variety.note(number, step, seen);
                    cells[seen.behaviour]
                        .entry((seen.due, step.situation))
                        .or_default()
                        .note(seen, witness.fault);
                }
            }
        }
        let standing = |(index, cells): (usize, &BTreeMap<(Wants, usize), Cell>)| {
            let is_ever_right =
                cells.values().any(|cell| cell.wrong().is_some_and(|(wrong, _)| wrong < 1.0));
            BehaviourStanding {
                follows_input: variety.varies[index] || !self.varies[index] && is_ever_right,
                losses: losses(cells),
            }
        };
        cells.iter().enumerate().map(standing).collect()
    }
}

/// How many lines of `message` have a wrong value in `slot`, and all the values that came there.
fn values_shown(
    suite: &Suite,
    step: &DueStep,
    rows: Option<&[Row]>,
    message: usize,
    slot: usize,
) -> (usize, String) {
    let text_of = |line: &DueLine| {
        String::from_iter(
            suite.messages[message]
                .values_at(&line.reading.values, slot, slot)
                .iter()
                .map(|value| format!("{} ", value.text)),
        )
    };
    let Some(rows) = rows else {
        return (
            0,
            step.lines.iter().filter(|line| line.message == message).map(text_of).collect(),
        );
    };
    let (mut count, mut shown) = (0, String::new());
    for row in rows {
        match row {
            Row::Paired { due, line, wrong, .. }
                if due.message == message && wrong.contains(&slot) =>
            {
                count += 1;
                shown.extend(
                    suite.messages[message]
                        .values_at(&line.reading.values, slot, slot)
                        .iter()
                        .map(|value| format!("{} ", value.text)),
                );
            }
            Row::Paired { due, .. } | Row::Moved { due, .. } if due.message == message => {
                shown += &text_of(due)
            }
            Row::Extra(line, Some(own)) if *own == message => {
                shown.extend(
                    suite.messages[message]
                        .values_at(&line.reading.values, slot, slot)
                        .iter()
                        .map(|value| format!("{} ", value.text)),
                );
            }
            _ => {}
        }
    }
    (count, shown)
}

/// What is known of one behaviour in one situation. Each share comes with the fault of its case.
#[derive(Clone, Default)]
struct Cell {
    /// The worst that it went before any departure.
    first_hand: Option<(f64, Option<usize>)>,
    /// The best that it went after one.
    second_hand: Option<(f64, Option<usize>)>,
    /// A fault of a case that should have come here.
    in_the_way: Option<usize>,
}

impl Cell {
    fn note(&mut self, seen: &Observation, fault: Option<usize>) {
        let own = (seen.wrong, fault);
        if seen.is_first_hand && self.first_hand.is_none_or(|known| own > known) {
            self.first_hand = Some(own);
        } else if !seen.is_first_hand && self.second_hand.is_none_or(|known| own < known) {
            self.second_hand = Some(own);
        }
    }

    fn wrong(&self) -> Option<(f64, Option<usize>)> {
        self.first_hand.or(self.second_hand)
    }
}

/// Each outcome of a behaviour counts alike however few cases have it, so that a program which
/// always does the same loses all. Situations that were not reached count only if too few were.
fn losses(cells: &BTreeMap<(Wants, usize), Cell>) -> BTreeMap<(usize, bool), f64> {
    let mut by_outcome: BTreeMap<Wants, Vec<&Cell>> = BTreeMap::new();
    cells.iter().for_each(|((due, _), cell)| by_outcome.entry(*due).or_default().push(cell));
    let breaker = cells
        .values()
        .filter_map(|cell| cell.first_hand.filter(|(wrong, _)| *wrong > 0.0)?.1)
        .min();
    let mut losses = BTreeMap::new();
    for all in by_outcome.values() {
        let reached = all.iter().filter(|cell| cell.wrong().is_some()).count();
        let is_tested = 2 * reached >= all.len() || reached >= ENOUGH_SITUATIONS;
        let part = 1.0
            / (if is_tested { reached } else { all.len() } * (by_outcome.len() - 1).max(1)) as f64;
        for cell in all {
            let (wrong, fault, is_blocked) = match (cell.first_hand, cell.second_hand) {
                (Some((wrong, fault)), _) => (wrong, fault, false),
                (None, Some((wrong, fault))) => (wrong, breaker.or(fault), breaker.is_none()),
                (None, None) => (f64::from(!is_tested), cell.in_the_way, true),
            };
            if let Some(fault) = fault.filter(|_| wrong > 0.0) {
                *losses.entry((fault, is_blocked)).or_default() += wrong * part;
            }
        }
    }
    losses
}

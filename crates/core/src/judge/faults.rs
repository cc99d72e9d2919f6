//! Tells which failures are one fault, and which slips are one slip.

use alloc::collections::BTreeMap;

use super::Judge;
use super::dialogue::trigger_of;
use super::dialogue::walk::Walked;
use crate::files::Fingerprint;
use crate::plan::Plan;
use crate::prelude::*;
use crate::result::outcome::{Cause, Outcome, Slip};
use crate::result::slip::SlipKind;
use crate::result::symptom::{Answers, Symptom, letters};
use crate::sets::Partition;
use crate::text::template;

/// A whole pair shows little of what it is about.
const FAR_FROM_THE_END: usize = 1000;

/// One fault of a program, and the cases that show it.
pub struct FaultCases {
    /// The name under which staff decide about it.
    pub key: String,
    /// What kind of fault it is.
    pub symptom: Symptom,
    /// The class of the answers that bring it about, if they have one.
    pub trigger: Option<Answers>,
    /// The indexes of the cases that fail by it.
    pub cases: Vec<usize>,
    /// The indexes of the groups in which it shows, the one that is most about it first.
    pub groups: Vec<usize>,
}

/// Slips that are charged as one.
pub struct SlipSet {
    /// The name under which staff decide about it. It is the same in every program that has it.
    pub key: String,
    /// The gravest of the slips' kinds.
    pub kind: SlipKind,
    /// The index of each one's case, and its index among that case's slips.
    pub members: Vec<(usize, usize)>,
}

/// The faults that `outcomes` show, in an order that depends on nothing but the faults.
pub fn faults(
    judge: &Judge,
    plan: &Plan,
    outcomes: &[Option<Outcome>],
    walked: &[Option<Walked>],
) -> Vec<FaultCases> {
    let mut by_symptom: BTreeMap<Symptom, Vec<(usize, usize)>> = BTreeMap::new();
    for &case in judge.order() {
        let Some((outcome, failure)) =
            outcomes[case].as_ref().and_then(|one| Some((one, one.failure.as_ref()?)))
        else {
            continue;
        };
        let is_pair = plan.cases[case].kind.script().is_some()
            && plan.cases[case].kind.transcript().is_none();
        let declared = outcome
            .broken
            .iter()
            .filter(|name| plan.groups.iter().any(|group| group.behaviours.contains(name)));
        let symptoms: Vec<(Symptom, usize)> =
            match (&failure.cause, walked[case].as_ref().and_then(|own| own.symptom.clone())) {
                (_, Some((symptom, left))) => {
                    vec![(symptom, if is_pair { FAR_FROM_THE_END } else { left })]
                }
                (Cause::NotRun, _) => Vec::new(),
                // A referee also rejects what a crash has cut short.
                (Cause::Rejected(_), _) if declared.clone().next().is_some() => {
                    declared.map(|name| (Symptom::Breaks(name.clone()), 0)).collect()
                }
                _ if outcome.is_void => Vec::new(),
                _ => vec![(Symptom::of(failure), 0)],
            };
        for (symptom, left) in symptoms {
            by_symptom.entry(symptom).or_default().push((case, left));
        }
    }
    join_edges(&mut by_symptom);
    let mut faults: Vec<FaultCases> = Vec::new();
    for (symptom, seen) in by_symptom {
        let step_of = |&(case, _): &(usize, usize)| {
            let (_, left) = walked[case].as_ref()?.symptom.as_ref()?;
            judge.suite(plan).cases[case].iter().rev().nth(*left)
        };
        let steps: Option<Vec<_>> = seen.iter().map(step_of).collect();
        let trigger = steps
            .filter(|_| symptom.may_have_trigger())
            .and_then(|steps| trigger_of(judge.suite(plan), &steps));
        let key = symptom.key(trigger.as_ref());
        let cases = seen.iter().map(|&(case, _)| case);
        match faults.iter_mut().find(|known| known.key == key) {
            Some(known) => known.cases.extend(cases),
            None => faults.push(FaultCases {
                key,
                groups: groups_of(plan, &symptom, &seen),
                cases: cases.collect(),
                symptom,
                trigger,
            }),
        }
    }
    faults
}

/// A program that turns down ordinary answers has no faults of its own at the ends of their range.
fn join_edges(by_symptom: &mut BTreeMap<Symptom, Vec<(usize, usize)>>) {
    for symptom in Vec::from_iter(by_symptom.keys().cloned()) {
        if let Symptom::Refuses { prompt, answers: Answers::Lowest(_) | Answers::Highest(_) } =
            &symptom
        {
            let wider = Symptom::Refuses { prompt: prompt.clone(), answers: Answers::Any };
            if by_symptom.contains_key(&wider) {
                let edge = by_symptom.remove(&symptom).unwrap_or_default();
                by_symptom.entry(wider).or_default().extend(edge);
            }
        }
    }
}

/// First the group whose cases end soonest after the fault, and of those the one with the most.
/// Of equals the last is taken, since the first group is often only examples.
fn groups_of(plan: &Plan, symptom: &Symptom, seen: &[(usize, usize)]) -> Vec<usize> {
    let mut votes: BTreeMap<(usize, usize), usize> = BTreeMap::new();
    for &(case, left) in seen {
        *votes.entry((left, plan.cases[case].group)).or_default() += 1;
    }
    let mut votes = Vec::from_iter(votes);
    votes.sort_by_key(|&((left, group), count)| (left, core::cmp::Reverse((count, group))));
    let declares = |group: &usize| matches!(symptom, Symptom::Breaks(name) if plan.groups[*group].behaviours.contains(name));
    let mut groups: Vec<usize> = (0..plan.groups.len()).filter(declares).collect();
    for ((_, group), _) in votes {
        if !groups.contains(&group) {
            groups.push(group);
        }
    }
    groups
}

/// Slips are one if they are in one message or one place, or are the same text of the program's own.
pub fn slip_sets(order: &[usize], outcomes: &[Option<Outcome>]) -> Vec<SlipSet> {
    let mut slips: Vec<((usize, usize), &Slip)> = Vec::new();
    for &case in order {
        let own = outcomes[case].iter().flat_map(|outcome| outcome.slips.iter().enumerate());
        slips.extend(own.map(|(index, slip)| ((case, index), slip)));
    }
    let mut partition = Partition::new(slips.len());
    let mut first_with = HashMap::new();
    for (index, (_, slip)) in slips.iter().enumerate() {
        for shared in own_text(slip).into_iter().chain([place(slip)]) {
            partition.join(index, *first_with.entry(shared).or_insert(index));
        }
    }
    let set = |indexes: Vec<usize>| {
        let members = || indexes.iter().map(|&index| slips[index]);
        let place = members().map(|(_, slip)| place(slip)).min().unwrap_or_default();
        SlipSet {
            key: format!("slip-{}", Fingerprint::default().add(place).short(8)),
            kind: members().map(|(_, slip)| slip.kind).min().unwrap_or(SlipKind::Spacing),
            members: members().map(|(member, _)| member).collect(),
        }
    };
    let mut sets: Vec<SlipSet> = partition.sets().into_iter().map(set).collect();
    sets.sort_by(|one, other| (one.kind, &one.key).cmp(&(other.kind, &other.key)));
    sets
}

fn place(slip: &Slip) -> String {
    let message = letters(&slip.subject);
    match slip.kind {
        SlipKind::Unchecked
        | SlipKind::Reworded
        | SlipKind::Typo
        | SlipKind::NumberFormat
        | SlipKind::Late
        | SlipKind::LeftOut => message,
        SlipKind::OwnText if !slip.subject.is_empty() => format!("before\n{message}"),
        SlipKind::OwnText | SlipKind::WaitAtEnd => "\nend".to_owned(),
        SlipKind::Order => "\norder".to_owned(),
        SlipKind::Spacing => "\nspacing".to_owned(),
        SlipKind::Named => format!("named\n{}", slip.subject),
    }
}

/// The text without values, and with a row of one mark as one, so that drawings are alike.
fn own_text(slip: &Slip) -> Option<String> {
    let mut marks: Vec<char> = template(slip.actual()).chars().filter(|&c| c != ' ').collect();
    marks.dedup();
    (slip.kind == SlipKind::OwnText).then(|| format!("text\n{}", String::from_iter(marks)))
}

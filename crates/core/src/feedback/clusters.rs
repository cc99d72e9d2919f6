//! Sorts failures into those that are likely to have one cause, and chooses the one to show.

use alloc::collections::{BTreeMap, BTreeSet};
use core::cmp::Reverse;

use super::symptom::{Symptom, SymptomReader};
use crate::compare::messages::Messages;
use crate::plan::{Case, Script};
use crate::prelude::*;
use crate::result::outcome::{Cause, Failure, Judged};
use crate::score::Culprit;
use crate::sets::Partition;
use crate::text::{last_line, template};

/// An answer is usual if one case in so many gives it.
const USUAL_ONE_IN: usize = 10;

/// One failure of one case.
pub struct Failed<'a> {
    pub culprit: Culprit,
    pub case: &'a Case,
    pub failure: &'a Failure,
    pub symptom: Symptom,
}

/// For each prompt's template, the answers that were given to it in cases that passed.
type RightAnswers<'a> = HashMap<String, BTreeSet<&'a str>>;

/// In each cluster, the failure that is best to show comes first.
pub fn clusters<'a>(
    judged: &[Judged<'a>],
    messages: &'a Messages,
    blames: &BTreeMap<Culprit, usize>,
) -> Vec<Vec<Failed<'a>>> {
    let mut reader = SymptomReader::new(messages);
    let mut all = Vec::new();
    for (position, one) in judged.iter().enumerate() {
        for (index, failure) in
            one.outcome.failures().enumerate().filter(|(_, failure)| failure.cause != Cause::NotRun)
        {
            let culprit = Culprit { judged: position, failure: index };
            all.push(Failed { culprit, case: one.case, failure, symptom: reader.read(failure) });
        }
    }
    if all.is_empty() {
        return Vec::new();
    }
    let right = right_answers(judged);
    let usual = usual_answers(judged);
    let mut partition = Partition::new(all.len());
    let mut by_symptom: BTreeMap<(bool, &Symptom), Vec<usize>> = BTreeMap::new();
    let mut by_behaviour = BTreeMap::new();
    for (index, failed) in all.iter().enumerate() {
        by_symptom.entry((failed.case.is_hidden(), &failed.symptom)).or_default().push(index);
        if let Some(behaviour) = blames.get(&failed.culprit) {
            partition.join(
                index,
                *by_behaviour.entry((failed.case.is_hidden(), behaviour)).or_insert(index),
            );
        }
    }
    for alike in by_symptom.into_values() {
        for part in split_by_answer(alike, &all, &right) {
            part.iter().for_each(|&index| partition.join(index, part[0]));
        }
    }
    let mut all: Vec<Option<Failed>> = all.into_iter().map(Some).collect();
    let mut clusters = Vec::new();
    for set in partition.sets() {
        let mut cluster: Vec<Failed> =
            set.into_iter().filter_map(|index| all[index].take()).collect();
        sort_for_showing(&mut cluster, &right, &usual);
        clusters.push(cluster);
    }
    clusters.sort_by(|one, other| one[0].symptom.cmp(&other[0].symptom));
    clusters
}

fn right_answers<'a>(judged: &[Judged<'a>]) -> RightAnswers<'a> {
    let mut right = RightAnswers::new();
    for one in judged.iter().filter(|one| one.outcome.failure.is_none()) {
        let Some(Script::Transcript(transcript)) = one.case.kind.script() else { continue };
        for step in &transcript.steps {
            right
                .entry(template(last_line(&step.text())))
                .or_default()
                .extend(step.input.as_deref());
        }
    }
    right
}

/// The answers that a good share of the cases give, as against the traps that few do.
fn usual_answers<'a>(judged: &[Judged<'a>]) -> BTreeSet<&'a str> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for one in judged {
        if let Some(Script::Transcript(transcript)) = one.case.kind.script() {
            for answer in transcript.inputs() {
                *counts.entry(answer).or_default() += 1;
            }
        }
    }
    counts.retain(|_, count| *count > 1 && *count * USUAL_ONE_IN >= judged.len());
    counts.into_keys().collect()
}

/// Too small a number and too large a one are two faults, if those between them are handled right.
fn split_by_answer(alike: Vec<usize>, all: &[Failed], right: &RightAnswers) -> Vec<Vec<usize>> {
    let first = &all[alike[0]];
    let number = |index: &usize| all[*index].failure.reaction_to()?.1.trim().parse::<i64>().ok();
    let numbers: Option<BTreeSet<i64>> = alike.iter().map(number).collect();
    let is_anywhere = matches!(first.symptom, Symptom::Echo | Symptom::OwnText(_));
    let (Some(numbers), Some((prompt, _)), false) =
        (numbers, first.failure.reaction_to(), is_anywhere)
    else {
        return vec![alike];
    };
    let right = right.get(&template(prompt)).into_iter().flatten();
    let right: BTreeSet<i64> = right.filter_map(|answer| answer.parse().ok()).collect();
    let mut between = right
        .difference(&numbers)
        .filter(|&answer| numbers.first() < Some(answer) && Some(answer) < numbers.last());
    let Some(&low) = between.next() else { return vec![alike] };
    let high = *between.last().unwrap_or(&low);
    // An answer that is handled right elsewhere fails for its situation, not for its size.
    if numbers.is_subset(&right) || numbers.range(low..=high).next().is_some() {
        return vec![alike];
    }
    let (below, above) = alike.iter().partition(|index| number(index) < Some(low));
    vec![below, above]
}

/// The shortest case first. Of those, one with no odd words in it, one from the group whose subject
/// fails most, and then the answer that is most like one which a person would try.
fn sort_for_showing(cluster: &mut [Failed], right: &RightAnswers, usual: &BTreeSet<&str>) {
    let mut subjects: BTreeMap<usize, usize> = BTreeMap::new();
    for failed in cluster.iter().filter(|failed| failed.failure.reached_subject) {
        *subjects.entry(failed.case.group).or_default() += 1;
    }
    cluster.sort_by_cached_key(|Failed { case, failure, .. }| {
        let subject = (!failure.reached_subject, Reverse(subjects.get(&case.group).copied()));
        let is_odd_word = |answer: &str| answer.parse::<f64>().is_err() && !usual.contains(answer);
        let has_odd_word = failure.inputs().any(is_odd_word);
        (failure.inputs().count(), has_odd_word, subject, oddness(failure, right))
    });
}

/// How far the last answer is from the nearest that was handled right, and whether its capitals
/// are in odd places.
fn oddness(failure: &Failure, right: &RightAnswers) -> (u64, bool) {
    let [.., asked, _] = &failure.before[..] else { return (0, false) };
    let answer = asked.input.as_deref().unwrap_or_default();
    let distance = |other: &&str| match (answer.parse::<i64>(), other.parse::<i64>()) {
        (Ok(one), Ok(other)) => one.abs_diff(other),
        _ => strsim::osa_distance(&answer.to_lowercase(), &other.to_lowercase()) as u64,
    };
    let nearest = right
        .get(&template(last_line(&asked.output)))
        .and_then(|right| right.iter().map(distance).min());
    let is_mixed =
        answer.chars().skip(1).any(char::is_uppercase) && answer.chars().any(char::is_lowercase);
    (nearest.unwrap_or(0), is_mixed)
}

//! Chooses the case that shows a fault or a slip best: the shortest, and the most ordinary.

use alloc::collections::BTreeMap;

use crate::plan::Plan;
use crate::prelude::*;
use crate::result::outcome::Turn;

/// How often the suite gives each answer.
pub struct Ordinariness<'a> {
    counts: HashMap<&'a str, usize>,
    /// The numbers that it gives more than once, in thousandths.
    usual_numbers: BTreeMap<i64, usize>,
}

fn thousandths(answer: &str) -> Option<i64> {
    answer.trim().parse::<f64>().ok().map(|number| (number * 1000.0) as i64)
}

impl<'a> Ordinariness<'a> {
    /// For the dialogues of `plan`.
    pub fn of(plan: &'a Plan) -> Self {
        let mut counts = HashMap::new();
        for answer in plan
            .cases
            .iter()
            .filter_map(|case| case.kind.script())
            .flat_map(|script| script.inputs())
        {
            *counts.entry(answer).or_default() += 1;
        }
        let usual = counts.iter().filter(|(_, count)| **count > 2);
        let usual_numbers =
            usual.filter_map(|(answer, count)| Some((thousandths(answer)?, *count))).collect();
        Self { counts, usual_numbers }
    }

    /// The least is the best to show: the fewest answers, no odd words, and a last answer that is
    /// near one which a person would try.
    pub fn oddness(&self, dialogue: &[Turn]) -> (usize, usize, u64, usize) {
        let answers = || dialogue.iter().filter_map(|turn| turn.input.as_deref());
        let is_odd = |answer: &&str| match thousandths(answer) {
            Some(number) => number <= 0,
            None => {
                self.counts.get(answer).is_none_or(|&count| count < 3) || answer.trim().is_empty()
            }
        };
        let distance = answers().next_back().and_then(thousandths).map_or(0, |last| {
            let (below, above) = (
                self.usual_numbers.range(..=last).next_back(),
                self.usual_numbers.range(last..).next(),
            );
            below.into_iter().chain(above).map(|(usual, _)| usual.abs_diff(last)).min().unwrap_or(0)
        });
        let is_mixed = |answer: &str| {
            answer.chars().skip(1).any(char::is_uppercase) && answer.contains(char::is_lowercase)
        };
        let length = answers().map(|answer| answer.len() + usize::from(is_mixed(answer))).sum();
        (answers().count(), answers().filter(is_odd).count(), distance, length)
    }
}

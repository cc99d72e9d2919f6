//! Names the answers that a fault is about, such as those below a limit.

use alloc::collections::BTreeSet;

use super::suite::{AllowedRange, DueStep, Suite, Wants};
use crate::prelude::*;
use crate::result::symptom::{Answers, Symptom};

fn number(answer: &str) -> Option<f64> {
    answer.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn answer_of(step: &DueStep) -> Option<&str> {
    if let [answer] = &step.answers[..] { Some(answer) } else { None }
}

/// Whether `step` turns its answer down: it computes nothing, and asks again or ends. After a prompt
/// that `asks_again` for some answers, an ending is a result.
fn is_refusal(suite: &Suite, step: &DueStep, asks_again: bool) -> bool {
    let computes = step.lines.iter().any(|line| {
        suite.messages[line.message].computes() && !suite.messages[line.message].is_prompt
    });
    !computes && (step.next == step.before || step.next == Wants::End && !asks_again)
}

/// The numbers that `prompt` takes, if it is one that turns some answers down.
pub fn allowed_range(suite: &Suite, prompt: Wants) -> Option<AllowedRange> {
    let steps = || suite.steps().filter(|step| step.before == prompt);
    let asks_again = steps().any(|step| is_refusal(suite, step, true));
    let (refusals, others): (Vec<&DueStep>, Vec<&DueStep>) =
        steps().partition(|step| is_refusal(suite, step, asks_again));
    let numbers = |steps: &[&DueStep]| {
        Vec::from_iter(steps.iter().filter_map(|step| number(answer_of(step)?)))
    };
    let messages = |steps: &[&DueStep]| {
        BTreeSet::from_iter(steps.iter().flat_map(|step| &step.lines).map(|line| line.message))
    };
    let accepted = numbers(&others);
    let (low, high) =
        (accepted.iter().copied().reduce(f64::min)?, accepted.iter().copied().reduce(f64::max)?);
    // In a menu or a list, asking again is how the program goes on.
    let is_a_check =
        refusals.len() <= 2 * others.len() && 2 * accepted.len() >= others.len() && low < high;
    // A verdict such as "is prime" also ends the program, but for numbers all over the range.
    let refused = numbers(&refusals);
    let inside = refused.iter().filter(|own| (low..=high).contains(*own)).count();
    (is_a_check && 2 * inside <= refused.len()).then(|| AllowedRange {
        low,
        high,
        refuses_above_zero: refused.iter().any(|&own| 0.0 < own && own < low),
        asks_again,
        refusals: &messages(&refusals) - &messages(&others),
        next: others.iter().map(|step| step.next).collect(),
    })
}

/// The symptom, if the program took an answer that is to be turned down, or the other way round.
/// It then `wants` this, and has `printed` the message with this index though it was not due.
pub fn misjudged(
    suite: &Suite,
    due: &DueStep,
    wants: Wants,
    printed: Option<usize>,
) -> Option<Symptom> {
    let (Wants::Answer(prompt), Some(answer)) = (due.before, answer_of(due)) else { return None };
    let range @ &AllowedRange { low, high, .. } = suite.ranges.get(&due.before)?;
    let prompt = suite.messages[prompt].template.clone();
    let is_refusal_text = printed.map(|message| range.refusals.contains(&message));
    if !is_refusal(suite, due, range.asks_again) {
        let asks_again = wants == due.before && due.next != due.before && range.asks_again;
        let answers = match number(answer) {
            Some(own) if own == low => Answers::Lowest(low.to_string()),
            Some(own) if own == high => Answers::Highest(high.to_string()),
            _ => Answers::Any,
        };
        return (asks_again || is_refusal_text == Some(true))
            .then_some(Symptom::Refuses { prompt, answers });
    }
    let answers = match number(answer) {
        Some(own) if own < low && range.refuses_above_zero => Answers::Below(low.to_string()),
        Some(own) if own < low && own == 0.0 => Answers::Zero,
        Some(own) if own < 0.0 && low >= 0.0 => Answers::Negative,
        Some(own) if own < low => Answers::Below(low.to_string()),
        Some(own) if own > high => Answers::Above(high.to_string()),
        Some(_) => return None,
        None if answer.trim().is_empty() => Answers::Empty,
        None => Answers::Text,
    };
    let goes_on = wants != due.next && range.next.contains(&wants);
    (goes_on || is_refusal_text == Some(false)).then_some(Symptom::Accepts { prompt, answers })
}

/// What sets the answers of the `failing` steps apart from the others that their prompts get.
pub fn trigger_of(suite: &Suite, failing: &[&DueStep]) -> Option<Answers> {
    let prompts: BTreeSet<Wants> = failing.iter().map(|step| step.before).collect();
    let all: BTreeSet<&str> =
        suite.steps().filter(|step| prompts.contains(&step.before)).filter_map(answer_of).collect();
    let is_in = |class: &Answers, answer: &str| match (class, number(answer)) {
        (Answers::Empty, _) => answer.trim().is_empty(),
        (Answers::Zero, Some(own)) => own == 0.0,
        (Answers::Negative, Some(own)) => own < 0.0,
        (Answers::Decimal, Some(_)) => answer.contains('.'),
        (Answers::Capitals, None) => {
            answer != answer.to_lowercase() && all.contains(answer.to_lowercase().as_str())
        }
        (Answers::Text, None) => {
            all.iter().filter(|other| number(other).is_some()).count() * 2 > all.len()
        }
        _ => false,
    };
    let classes = [
        Answers::Empty,
        Answers::Zero,
        Answers::Negative,
        Answers::Decimal,
        Answers::Capitals,
        Answers::Text,
    ];
    // The value that ends every list is no cause, if the program gets past it in most lists.
    let typed = BTreeSet::from_iter(failing.iter().map(|step| answer_of(step)));
    let alike = suite
        .steps()
        .filter(|step| prompts.contains(&step.before) && typed.contains(&answer_of(step)));
    if typed.len() == 1
        && failing.iter().all(|step| step.next == Wants::End)
        && alike.count() > 2 * failing.len()
    {
        return None;
    }
    classes.into_iter().find(|class| {
        failing.iter().all(|step| answer_of(step).is_some_and(|answer| is_in(class, answer)))
            && !all.iter().all(|answer| is_in(class, answer))
    })
}

//! Derives behaviours from the steps of the dialogues, and gives each to one group.

use alloc::collections::{BTreeMap, BTreeSet};
use core::cmp::Reverse;

use super::answers::{AnswerClass, Answers};
use super::{Behaviour, RouteStep};
use crate::compare::messages::Messages;
use crate::compare::{Exchange, Shape};
use crate::prelude::*;
use crate::text::{shorten, template, words};

/// A message with at most this many values has a behaviour for each.
const FEW_VALUES: usize = 4;
const LONGEST_QUOTE: usize = 34;

/// One step of one case.
struct Use<'a> {
    case: usize,
    group: usize,
    step: usize,
    /// How many steps of the case come after it.
    distance: usize,
    exchange: &'a Exchange,
}

/// The routes of `cases`, which are indexes with their groups. Their behaviours join `behaviours`.
pub fn routes(
    cases: &[(usize, usize)],
    messages: &Messages,
    behaviours: &mut Vec<Behaviour>,
) -> BTreeMap<usize, Vec<RouteStep>> {
    let mut uses = Vec::new();
    let mut routes = BTreeMap::new();
    for &(case, group) in cases {
        let exchanges = messages.exchanges(case);
        routes.insert(case, vec![RouteStep::default(); exchanges.len()]);
        for (step, exchange) in exchanges.iter().enumerate() {
            uses.push(Use { case, group, step, distance: exchanges.len() - step - 1, exchange });
        }
    }
    add_reactions(&uses, behaviours, &mut routes);
    add_messages(&uses, messages, behaviours, &mut routes);
    routes
}

/// The group with the most cases that end on these steps, or else the soonest after them. Of
/// equals the last is taken, since the first group is often only examples.
fn owner<'a>(uses: impl Iterator<Item = &'a Use<'a>>) -> usize {
    let mut votes: BTreeMap<(usize, usize), usize> = BTreeMap::new();
    for one in uses {
        *votes.entry((one.distance, one.group)).or_default() += 1;
    }
    let best = votes
        .into_iter()
        .max_by_key(|&((distance, group), count)| (Reverse(distance), count, group));
    best.map_or(0, |((_, group), _)| group)
}

fn quoted(message: &str) -> String {
    let shown = shorten(message, LONGEST_QUOTE);
    match shown.strip_suffix('…').filter(|_| shown != message) {
        Some(start) => format!("\"{start}\"…"),
        None => format!("\"{shown}\""),
    }
}

/// One for each prompt, class of answer and reaction.
fn add_reactions(
    uses: &[Use],
    behaviours: &mut Vec<Behaviour>,
    routes: &mut BTreeMap<usize, Vec<RouteStep>>,
) {
    let mut by_prompt: BTreeMap<&str, BTreeMap<Shape, Vec<&Use>>> = BTreeMap::new();
    for one in uses {
        let shapes = by_prompt.entry(&one.exchange.asked).or_default();
        shapes.entry(Shape::of(one.exchange)).or_default().push(one);
    }
    fn answers_of<'a>(uses: &[&Use<'a>]) -> Vec<&'a str> {
        uses.iter().filter_map(|one| one.exchange.answer.as_deref()).collect()
    }
    for (asked, shapes) in &by_prompt {
        for (shape, own) in shapes {
            let others = shapes.iter().filter(|(other, _)| *other != shape);
            let answers =
                Answers::new(&answers_of(own), others.flat_map(|(_, uses)| answers_of(uses)));
            let mut classes: BTreeMap<AnswerClass, Vec<&Use>> = BTreeMap::new();
            for one in own {
                let class = one.exchange.answer.as_deref().map(|answer| answers.class(answer));
                classes.entry(class.unwrap_or(AnswerClass::Nothing)).or_default().push(one);
            }
            for (class, members) in classes {
                let mut title = Answers::describe(&class, &answers_of(&members));
                if class != AnswerClass::Nothing {
                    title = format!("{} answered {title}", quoted(asked));
                }
                let mut reaction: Vec<String> =
                    shape.messages.iter().map(|message| quoted(message)).collect();
                if !shape.waits || reaction.is_empty() {
                    reaction.push(if shape.waits { "a wait" } else { "the end" }.to_owned());
                }
                for one in &members {
                    routes.entry(one.case).or_default()[one.step].reaction = behaviours.len();
                }
                behaviours.push(Behaviour::new(
                    &format!("{asked}\n{}\n{shape:?}", answers.label(&class)),
                    format!("{title}: {}", reaction.join(", ")),
                    owner(members.into_iter()),
                ));
            }
        }
    }
}

/// One for each message with values, and for each value if they are few.
fn add_messages(
    uses: &[Use],
    messages: &Messages,
    behaviours: &mut Vec<Behaviour>,
    routes: &mut BTreeMap<usize, Vec<RouteStep>>,
) {
    let mut by_message: BTreeMap<String, Vec<(&Use, String)>> = BTreeMap::new();
    for one in uses {
        for line in &one.exchange.lines {
            let message = template(line);
            if messages.varies(&message) {
                by_message.entry(message).or_default().push((one, words(line)));
            }
        }
    }
    for (message, lines) in by_message {
        let group = owner(lines.iter().map(|(one, _)| *one));
        let is_few =
            lines.iter().map(|(_, line)| line).collect::<BTreeSet<_>>().len() <= FEW_VALUES;
        let mut by_value: BTreeMap<(&str, &str), Vec<&Use>> = BTreeMap::new();
        for (one, line) in &lines {
            let value =
                if is_few { (one.exchange.asked.as_str(), line.as_str()) } else { ("", "") };
            by_value.entry(value).or_default().push(one);
        }
        for ((asked, line), members) in by_value {
            for one in members {
                routes.entry(one.case).or_default()[one.step]
                    .values
                    .push((message.clone(), behaviours.len()));
            }
            let title = match (line, asked) {
                ("", _) => format!("the values in {}", quoted(&message)),
                (_, "") => quoted(line),
                _ => format!("{} after {}", quoted(line), quoted(asked)),
            };
            behaviours.push(Behaviour::new(&format!("{message}\n{asked}\n{line}"), title, group));
        }
    }
}

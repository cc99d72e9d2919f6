//! Finds the slips of one step: where the program shows the right thing in its own way.

use super::departure::Scene;
use super::heard::HeardLine;
use super::rows::Row;
use super::suite::{DueLine, Wants};
use super::wording::Meaning;
use crate::compare::matcher::fits;
use crate::judge::messages::tokens::{DecimalMark, TokenClass, folded, tokens};
use crate::judge::record::RunEnd;
use crate::plan::Prompts;
use crate::prelude::*;
use crate::result::outcome::Slip;
use crate::result::slip::SlipKind;
use crate::text::words;

/// The slips of `scene`, and whether it has a prompt that is free to differ. In a step that
/// `is_astray`, a line more or less may follow from a fault, and is no slip.
pub fn in_step(scene: &Scene, is_astray: bool) -> (Vec<Slip>, bool) {
    let mut slips = Vec::new();
    let mut has_free_prompt = false;
    let is_unpaired = |row: &Row| matches!(row, Row::Missing(_) | Row::Extra(..));
    let mut index = 0;
    for run in scene.rows.chunk_by(|one, next| is_unpaired(one) && is_unpaired(next)) {
        let is_at_prompt = index + run.len() == scene.rows.len() && scene.due.next != Wants::End;
        let asks = |row: &Row| match row {
            Row::Paired { due, .. } | Row::Missing(due) => is_question(scene, due),
            Row::Moved { .. } | Row::Extra(..) => true,
        };
        if is_at_prompt && scene.plan.prompts == Prompts::Any && run.iter().all(asks) {
            has_free_prompt = true;
        } else {
            match *run {
                [Row::Paired { due, line, meaning, ref wrong }] if wrong.is_empty() => {
                    slips.extend(in_line(scene, due, line, meaning))
                }
                [Row::Moved { due, line }] => {
                    slips.push(slip(scene, SlipKind::Order, due, Some(line), index))
                }
                [Row::Paired { .. }] => {}
                _ if is_astray => {}
                _ => slips.extend(in_gap(scene, run, index)),
            }
        }
        index += run.len();
    }
    if matches!(scene.end, RunEnd::WaitedForEnter) && scene.due.next == Wants::End && !is_astray {
        slips.push(Slip {
            before: scene.dialogue_until(scene.step.range.end),
            ..Slip::new(SlipKind::WaitAtEnd, "")
        });
    }
    (slips, has_free_prompt)
}

fn is_question(scene: &Scene, due: &DueLine) -> bool {
    let message = &scene.suite.messages[due.message];
    message.is_prompt && !message.is_news
}

fn slip(
    scene: &Scene,
    kind: SlipKind,
    due: &DueLine,
    line: Option<&HeardLine>,
    index: usize,
) -> Slip {
    let (difference, start) = scene.difference(Some(due), line);
    let before =
        scene.dialogue_until(start.unwrap_or(scene.place_of(index)).min(scene.step.range.end));
    Slip {
        difference: Some(difference),
        before,
        ..Slip::new(kind, &scene.suite.messages[due.message].template)
    }
}

/// How `line`, which has the right values, differs from the `due` one.
fn in_line(scene: &Scene, due: &DueLine, line: &HeardLine, meaning: &Meaning) -> Option<Slip> {
    if let Some(kind) = line.displaced {
        return Some(slip(
            scene,
            kind,
            due,
            Some(line).filter(|_| kind != SlipKind::Late),
            usize::MAX,
        ));
    }
    let text = scene.heard.line(line);
    if text == due.text || fits(&due.pieces, text, &scene.plan.cases[scene.heard.case].compare) {
        return None;
    }
    let without_numbers = |text: &'_ str| {
        let all = tokens(text, DecimalMark::Point).into_iter();
        String::from_iter(
            all.filter(|one| one.class != TokenClass::Number && one.text != ",")
                .map(|one| one.text),
        )
    };
    let has_other_numbers = || {
        let numbers = |line: &'_ str| {
            String::from_iter(line.matches(|c: char| c.is_ascii_digit() || c == ',' || c == '.'))
        };
        numbers(text) != numbers(&due.text) && text.contains(|c: char| c.is_ascii_digit())
    };
    let kind = if meaning.is_unchecked {
        SlipKind::Unchecked
    } else if without_numbers(text) == without_numbers(&due.text)
        && has_other_numbers()
        && scene.suite.messages[due.message].has_values()
    {
        SlipKind::NumberFormat
    } else if line.reading.key == due.reading.key || is_typo(&due.text, text) {
        SlipKind::Typo
    } else {
        SlipKind::Reworded
    };
    Some(slip(scene, kind, due, Some(line), usize::MAX))
}

/// One edit for ten characters, from 2 to 8, and never more than a quarter of the message.
fn is_typo(due: &str, printed: &str) -> bool {
    let [due, printed] = [due, printed].map(|text| folded(&words(text)));
    let length = due.chars().count();
    let allowed = (length / 10).clamp(2, 8).min(length / 4);
    due.len().abs_diff(printed.len()) <= 4 * allowed
        && length <= 1000
        && strsim::osa_distance(&due, &printed) <= allowed
}

/// The slips of `rows` that have no partner and are only wording. They start at the row `index`.
fn in_gap(scene: &Scene, rows: &[Row], index: usize) -> Vec<Slip> {
    let mut missing = Vec::from_iter(
        rows.iter().filter_map(|row| if let Row::Missing(due) = *row { Some(due) } else { None }),
    );
    let mut own = Vec::from_iter(rows.iter().filter_map(|row| {
        if let Row::Extra(line, meant) = *row { Some((line, meant)) } else { None }
    }));
    let mut slips = Vec::new();
    if let Some(prompt) = missing.pop_if(|due| is_question(scene, due)) {
        let (line, meant) = own.pop().unzip();
        let form = scene.suite.messages[prompt.message].form;
        slips.push(match meant.flatten().and_then(|other| scene.suite.messages[other].form) {
            Some(first) if Some(first) == form => Slip {
                subject: scene.suite.messages[first].template.clone(),
                ..slip(scene, SlipKind::Order, prompt, line, index)
            },
            _ if line.is_some() => slip(scene, SlipKind::Reworded, prompt, line, index),
            _ => slip(scene, SlipKind::LeftOut, prompt, None, usize::MAX),
        });
        if missing.is_empty() && slips[0].kind == SlipKind::Reworded {
            return slips;
        }
    }
    let next = scene.rows[index + rows.len()..].iter().find_map(|row| match *row {
        Row::Paired { due, line, .. } => Some((due, line)),
        _ => None,
    });
    let first = match (missing.first(), own.first()) {
        (Some(due), Some((line, _))) => slip(scene, SlipKind::Reworded, due, Some(line), index),
        (Some(due), None) => slip(scene, SlipKind::LeftOut, due, next.map(|(_, line)| line), index),
        (None, Some((line, _))) => {
            let (difference, start) = scene.difference(None, Some(line));
            let place = next.map(|(due, _)| due).or(scene
                .due
                .lines
                .last()
                .filter(|_| scene.due.next != Wants::End));
            let subject = place.map_or("", |due| &scene.suite.messages[due.message].template);
            let before = scene.dialogue_until(start.unwrap_or(line.range.start));
            Slip { difference: Some(difference), before, ..Slip::new(SlipKind::OwnText, subject) }
        }
        (None, None) => return slips,
    };
    slips.insert(0, first);
    slips
}

//! Tells which slips are one: the same message, the same place, or the same text of the student's own.

use crate::files::Fingerprint;
use crate::prelude::*;
use crate::result::outcome::Judged;
use crate::result::slip::{Slip, SlipKind};
use crate::sets::Partition;
use crate::text::template;

/// Slips that are charged as one.
pub struct SlipSet<'a> {
    /// The same in every program that has it.
    pub key: String,
    /// Each with the index of its case among the judged ones.
    pub members: Vec<(usize, &'a Slip)>,
}

/// What slips must share to be one.
#[derive(PartialEq, Eq, Hash)]
enum Trait {
    Place(String),
    OwnText(String),
}

fn place(slip: &Slip) -> String {
    let message = template(&slip.expected);
    match slip.kind {
        SlipKind::Typo | SlipKind::Reworded => message,
        SlipKind::TextBefore => format!("before\n{message}"),
        SlipKind::TextAfter => format!("after\n{message}"),
        SlipKind::TextAtEnd | SlipKind::WaitAtEnd => "\nend".to_owned(),
        SlipKind::Spacing => "\nspacing".to_owned(),
        SlipKind::Named => format!("named\n{}", slip.expected),
    }
}

/// Its first line without values, and with a row of one mark as one, so that drawings are alike.
fn own_text(slip: &Slip) -> Option<String> {
    let line = slip
        .actual
        .lines()
        .next()
        .filter(|_| ![SlipKind::Typo, SlipKind::Named].contains(&slip.kind))?;
    let mut marks: Vec<char> = template(line).chars().filter(|&c| c != ' ').collect();
    marks.dedup();
    Some(marks.into_iter().collect())
}

/// In the order in which the cases first show them.
pub fn sets<'a>(judged: &[Judged<'a>]) -> Vec<SlipSet<'a>> {
    let mut slips = Vec::new();
    for (position, one) in judged.iter().enumerate() {
        slips.extend(one.outcome.slips.iter().map(|slip| (position, slip)));
    }
    let mut partition = Partition::new(slips.len());
    let mut first_with = HashMap::new();
    for (index, (_, slip)) in slips.iter().enumerate() {
        for shared in
            own_text(slip).map(Trait::OwnText).into_iter().chain([Trait::Place(place(slip))])
        {
            partition.join(index, *first_with.entry(shared).or_insert(index));
        }
    }
    let set = |indexes: Vec<usize>| SlipSet {
        key: format!("slip-{}", Fingerprint::default().add(place(slips[indexes[0]].1)).short(8)),
        members: indexes.into_iter().map(|index| slips[index]).collect(),
    };
    partition.sets().into_iter().map(set).collect()
}

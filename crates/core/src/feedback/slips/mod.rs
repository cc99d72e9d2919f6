//! Slips become findings, one for each that is charged.

use super::explain::{Explainer, quote};
use crate::files::Fingerprint;
use crate::plan::{Case, Script};
use crate::points::Points;
use crate::prelude::*;
use crate::result::outcome::{Difference, Judged, Verdict};
use crate::result::slip::{Slip, SlipKind};
use crate::result::{Fault, Finding};
use crate::score::SlipSet;
use crate::text::catalogue::{Lang, catalogue, say};
use crate::text::template;

catalogue!("messages.toml");

const QUOTED_TEXT: usize = 40;

/// The finding for slips that cost `cost` together.
pub fn finding(
    set: &SlipSet,
    cost: Points,
    judged: &[Judged],
    explainer: &Explainer,
    lang: Lang,
) -> Finding {
    let mut members: Vec<(&Case, &Slip)> =
        set.members.iter().map(|&(index, slip)| (judged[index].case, slip)).collect();
    let hidden = members.iter().all(|(case, _)| case.is_hidden());
    members.retain(|(case, _)| case.is_hidden() == hidden);
    let is_pair = |case: &Case| matches!(case.kind.script(), Some(Script::Pair { .. }));
    members
        .sort_by_key(|(case, slip)| (is_pair(case), slip.step, slip.kind != SlipKind::WaitAtEnd));
    let (case, slip) = members[0];
    let inputs = match case.kind.script() {
        Some(Script::Transcript(transcript)) => {
            transcript.inputs().take(slip.step).map(str::to_owned).collect()
        }
        Some(Script::Pair { inputs, .. }) => inputs.to_vec(),
        None => Vec::new(),
    };
    let mut finding = match slip.kind {
        SlipKind::Typo => explainer.slip(slip, inputs),
        _ => presentation(slip, inputs, lang),
    };
    let mut named = HashSet::new();
    for (case, _) in members.iter().filter(|(case, _)| named.insert(&case.name)) {
        finding.cases.push(case.name.clone());
    }
    finding.hidden = hidden;
    finding.signature = Fingerprint::default().add(&set.key).short(12);
    finding.cost = cost;
    let title = title(set.members[0].1);
    finding.faults.push(Fault {
        key: set.key.clone(),
        title,
        group: None,
        broke: cost,
        blocked: Points::ZERO,
    });
    finding
}

fn presentation(slip: &Slip, inputs: Vec<String>, lang: Lang) -> Finding {
    let first_line = slip.actual.lines().next().unwrap_or_default();
    let own = quote(first_line, QUOTED_TEXT, lang);
    let in_place_of = |expected: &str| {
        Some(Difference { expected: expected.trim().to_owned(), actual: first_line.to_owned() })
    };
    let (message, difference) = match slip.kind {
        SlipKind::Typo | SlipKind::Reworded if slip.actual.is_empty() => {
            (say!(lang, "left-out"), in_place_of(&slip.expected))
        }
        SlipKind::Typo | SlipKind::Reworded => {
            (say!(lang, "reworded"), in_place_of(&slip.expected))
        }
        SlipKind::TextBefore | SlipKind::TextAfter => {
            (say!(lang, "own-text", text = own), in_place_of(""))
        }
        SlipKind::TextAtEnd => (say!(lang, "own-text-at-end", text = own), in_place_of("")),
        SlipKind::WaitAtEnd => (say!(lang, "wait-at-end"), None),
        SlipKind::Spacing => (say!(lang, "spacing"), None),
        SlipKind::Named => (slip.actual.clone(), None),
    };
    Finding { kind: Verdict::Wording, message, inputs, difference, ..Default::default() }
}

/// For staff.
fn title(slip: &Slip) -> String {
    let message = template(&slip.expected);
    match slip.kind {
        SlipKind::Typo | SlipKind::Reworded => format!("the wording of \"{message}\""),
        SlipKind::TextBefore => format!("own text before \"{message}\""),
        SlipKind::TextAfter => format!("own text after \"{message}\""),
        SlipKind::TextAtEnd | SlipKind::WaitAtEnd => {
            "own text, or a wait for Enter, at the end".to_owned()
        }
        SlipKind::Spacing => "spaces and line breaks".to_owned(),
        SlipKind::Named => slip.expected.clone(),
    }
}

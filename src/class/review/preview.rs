//! What some decisions would do, before they are saved.

use std::collections::HashMap;

use serde::Serialize;

use crate::class::moves::ScoreMove;
use crate::class::overrides::{Decision, Overrides, Subject};
use crate::class::publish::Contents;
use crate::class::results::label;
use crate::class::standing::{Standing, Standings};
use crate::points::Points;
use crate::text::visible;

/// A student whom a fault's new cost passes by, since the score was set by hand.
#[derive(Serialize)]
pub struct KeptScore {
    pub id: String,
    /// The name and the id, safe to show.
    pub student: String,
    /// The score that was set by hand.
    pub score: Points,
    /// What the student would get without it.
    pub calculated: Points,
    /// The version of the decision that set it.
    pub seen: String,
}

/// A student who has fewer points to lose than a fault's new cost.
#[derive(Serialize)]
pub struct CappedCost {
    /// The name and the id, safe to show.
    pub student: String,
    /// What the fault costs this student.
    pub cost: Points,
}

/// Every score that saving would move, and those whom a new cost does not reach in full.
#[derive(Serialize)]
pub struct Preview {
    pub moves: Vec<ScoreMove>,
    pub kept: Vec<KeptScore>,
    pub capped: Vec<CappedCost>,
}

fn named(student: &Standing) -> String {
    visible::line(&label(&student.record.who.name, &student.record.who.id))
}

fn kept_score(before: &Standing, after: &Standing, overrides: &Overrides) -> Option<KeptScore> {
    let calculated = |student: &Standing| student.result.overridden.as_ref()?.automatic_score;
    let (earlier, now) = calculated(before).zip(calculated(after))?;
    let score = after.result.score.filter(|score| earlier != now && *score != now)?;
    let id = after.record.who.id.clone();
    let seen = overrides.version(&Subject::Score(id.clone()), &after.record.submission_tag());
    Some(KeptScore { id, student: named(after), score, calculated: now, seen })
}

fn capped_cost(student: &Standing, decisions: &[Decision]) -> Option<CappedCost> {
    let (mut wanted, mut charged) = (Points::ZERO, Points::ZERO);
    for decision in decisions {
        if let Decision::Cost { fault, cost, .. } = decision
            && let Some(own) = student.result.repriced.iter().find(|own| own.fault == *fault)
        {
            wanted += *cost;
            charged += own.cost;
        }
    }
    (charged < wanted).then(|| CappedCost { student: named(student), cost: charged })
}

impl Preview {
    /// `before` is the class without `decisions`, and `overrides` has them.
    pub(super) fn new(
        contents: &mut Contents,
        before: &Standings,
        decisions: &[Decision],
        overrides: &Overrides,
    ) -> Self {
        let after = contents.standings(overrides);
        let mut preview = Self { moves: Vec::new(), kept: Vec::new(), capped: Vec::new() };
        let by_id: HashMap<&String, &Standing> =
            before.students.iter().map(|old| (&old.record.who.id, old)).collect();
        for new in &after.students {
            let id = &new.record.who.id;
            let Some(old) = by_id.get(id).copied().or_else(|| before.group_of(id)) else {
                continue;
            };
            // Saving also publishes what was edited by hand, so moves count from what is published.
            let published = contents.earlier.students.get(&new.key());
            let from = published.filter(|_| contents.info.finished).cloned();
            let from = from.unwrap_or_else(|| old.snapshot());
            preview.moves.extend(ScoreMove::between(
                Some(&from),
                &new.snapshot(),
                contents.info.pass_mark,
            ));
            preview.kept.extend(kept_score(old, new, overrides));
            preview.capped.extend(capped_cost(new, decisions));
        }
        preview
    }
}

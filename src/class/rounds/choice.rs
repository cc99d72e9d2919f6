//! Makes the attempt that counts the one that an exercise's folder shows.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::history::{History, RoundInfo};
use crate::class::overrides::Overrides;
use crate::class::publish::{self, Contents};
use crate::class::store::{Earlier, Record, Store};
use crate::course::{Counting, Deadline, Round};
use crate::error::Result;
use crate::files::Fingerprint;
use crate::points::Points;
use crate::result::Status;

/// The name of a [`Chosen`] in an exercise's store.
pub const CHOSEN: &str = "chosen";

/// The latest choice of attempts for an exercise.
#[derive(Serialize, Deserialize)]
struct Chosen {
    /// A hash of all that the choice was made from.
    stamp: String,
    /// Those who have an attempt that might count and was never graded.
    ungraded: BTreeSet<String>,
}

/// An exercise's results, with the attempts that count.
pub struct Counted {
    pub published: Earlier,
    /// The keys of those who have an attempt that might count and was never graded.
    pub ungraded: BTreeSet<String>,
}

/// What the choice is made from, for every exercise of a round.
pub struct Choice<'a> {
    pub round: &'a Round,
    pub info: &'a RoundInfo,
    /// Each student's own deadline, by key.
    pub deadlines: &'a BTreeMap<&'a str, Deadline>,
    /// A hash of the three.
    pub stamp: String,
}

/// What attempts are compared by. A score set by hand is for one attempt, and chooses none.
fn earned(record: &Record, overrides: &Overrides) -> Option<Points> {
    if matches!(record.result.status, Status::NeedsReview | Status::Error) {
        return None;
    }
    let decided = overrides.apply(record, record.result.clone());
    let groups: Points = decided.groups.iter().map(|group| group.score).sum();
    let calculated = decided.overridden.map_or(decided.score, |set| set.automatic_score);
    Some(calculated.unwrap_or(groups.minus(decided.deductions)))
}

impl Choice<'_> {
    /// The tag that counts among those that `earned` knows, and whether it knows all that might.
    fn pick<'h>(
        &self,
        history: &'h History,
        exercise: &'h str,
        deadline: Option<&Deadline>,
        earned: impl Fn(&str) -> Option<Option<Points>>,
    ) -> (Option<&'h str>, bool) {
        let mut attempts: Vec<_> = history.at(exercise).collect();
        if self.round.counting == Counting::LastBeforeDeadline {
            attempts.sort_by_key(|(attempt, _)| {
                attempt.days_late(deadline).is_none_or(|days| days == 0)
            });
        }
        if self.round.counting != Counting::Best {
            let graded = attempts.iter().rposition(|(_, tag)| earned(tag).is_some());
            return (graded.map(|at| attempts[at].1), graded == attempts.len().checked_sub(1));
        }
        let graded: Vec<_> =
            attempts.iter().filter_map(|&(_, tag)| Some((tag, earned(tag)?))).collect();
        let after_penalty = |&&(tag, points): &&(&str, Option<Points>)| {
            let days = history
                .first_with(exercise, tag, deadline)
                .and_then(|first| first.days_late(deadline));
            points.map(|points| points.minus(self.round.late.penalty(points, days.unwrap_or(0))))
        };
        // The latest may be the best even if it has no score, so a person must see it.
        let unscored = graded.last().filter(|(_, points)| points.is_none());
        let best = unscored.or(graded.iter().max_by_key(after_penalty));
        (best.map(|(tag, _)| *tag), graded.len() == attempts.len())
    }

    fn choose(
        &self,
        store: &Store,
        exercise: &str,
        contents: &mut Contents,
    ) -> Result<(BTreeSet<String>, bool)> {
        let overrides = Overrides::of_folder(&store.folder, contents.info.max_score)?;
        let (mut ungraded, mut has_changed) = (BTreeSet::new(), false);
        for (key, history) in &self.info.students {
            let counting = contents.records.whole.get(key);
            let earned = |tag: &str| match counting.filter(|record| record.submission_tag() == tag)
            {
                Some(record) => Some(earned(record, &overrides)),
                None => Some(earned(&store.attempt(key, tag)?, &overrides)),
            };
            let (tag, knows_all) = self.pick(history, exercise, self.deadlines.get(&**key), earned);
            if !knows_all {
                ungraded.insert(key.clone());
            }
            if let Some(tag) =
                tag.filter(|tag| counting.is_some_and(|record| record.submission_tag() != *tag))
            {
                if !std::mem::replace(&mut has_changed, true) {
                    publish::withdraw(store, &contents.earlier)?;
                }
                contents
                    .records
                    .whole
                    .extend(store.bring_forward(key, tag)?.map(|record| (key.clone(), record)));
            }
        }
        Ok((ungraded, has_changed))
    }

    /// A hash of all that the choice in `store` is made from, and of the attempts that count there.
    fn stamp(&self, store: &Store, published: &Earlier) -> Result<String> {
        let mut stamp = Fingerprint::default().add(&self.stamp);
        if self.round.counting == Counting::Best {
            stamp = stamp.add(publish::decisions_hash(store)?);
        }
        let counting = published.students.values().filter_map(|one| one.submission.as_ref());
        Ok(counting.fold(stamp, Fingerprint::add).short(16))
    }

    /// Brings the exercise's folder up to date. `None` if a run there has not ended.
    pub fn count(&self, store: &Store, exercise: &str) -> Result<Option<Counted>> {
        let turn = store.take_turn()?;
        let published = if publish::is_current(store)? { store.published() } else { None };
        let is_published = published.is_some();
        if let Some((Chosen { stamp, ungraded }, published)) = store.aid(CHOSEN).zip(published)
            && stamp == self.stamp(store, &published)?
        {
            return Ok(Some(Counted { published, ungraded }));
        }
        let mut contents = Contents::of(store, &turn)?;
        if !contents.info.finished {
            return Ok(None);
        }
        let drawn = publish::drawn(store);
        let (ungraded, has_changed) = self.choose(store, exercise, &mut contents)?;
        if has_changed || !is_published {
            publish::class(store, &turn, contents, &drawn)?;
        }
        let Some(published) = store.published() else { return Ok(None) };
        let chosen = Chosen { stamp: self.stamp(store, &published)?, ungraded };
        store.save_aid(CHOSEN, &chosen)?;
        Ok(Some(Counted { published, ungraded: chosen.ungraded }))
    }
}

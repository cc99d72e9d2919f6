//! Adds to a download what other files tell of it: when work was handed in, and who shared it.

use std::collections::HashSet;

use super::Download;
use crate::class::identity::{IdSource, Identity};
use crate::class::sheet::{Matched, Sheet, letters_agree};
use crate::time::Time;

impl Download {
    /// Gives each hand-in of one member of a group to the whole group. `groups` has ids and groups.
    pub fn join_groups(&mut self, groups: &[(String, String)]) {
        for who in self.hand_ins.iter_mut().map(|hand_in| &mut hand_in.who) {
            let Some((_, own)) = groups.iter().find(|(id, _)| *id == who.id) else { continue };
            if who.members.is_empty()
                && (who.source != IdSource::CanvasUnclear || letters_agree(&who.name, own))
            {
                let members = groups.iter().filter(|(_, group)| group == own);
                who.members = members.map(|(id, _)| id.clone()).collect();
            }
        }
    }

    /// Dates the latest attempts by the worksheet, and then by the times that staff have `given`.
    /// Returns the given ids that are nobody's.
    pub fn add_times(
        &mut self,
        sheet: Option<&mut Sheet>,
        given: &[(String, Time)],
    ) -> Vec<String> {
        let class: Vec<&Identity> = self.hand_ins.iter().map(|hand_in| &hand_in.who).collect();
        let Matched { placements, listed, .. } =
            sheet.map(|sheet| sheet.place(&class)).unwrap_or_default();
        let lasting: HashSet<&String> = listed.values().flat_map(|one| &one.lasting_ids).collect();
        let mut unused: Vec<&String> = given.iter().map(|(id, _)| id).collect();
        for (place, hand_in) in self.hand_ins.iter_mut().enumerate() {
            let placement = placements.get(place);
            let on_sheet = placement
                .into_iter()
                .flat_map(|own| &own.rows)
                .flat_map(|row| &listed[row].lasting_ids);
            // Moodle's number may equal a stranger's student number.
            let is_clear = |id: &&String| {
                !matches!(hand_in.who.source, IdSource::Moodle(_)) || !lasting.contains(id)
            };
            let ids: Vec<&String> = on_sheet
                .chain(&hand_in.who.members)
                .chain([&hand_in.who.id].into_iter().filter(is_clear))
                .collect();
            let is_own = |id: &str| ids.iter().any(|own| own.eq_ignore_ascii_case(id));
            let own = given
                .iter()
                .filter(|(id, _)| is_own(id))
                .map(|(_, time)| *time)
                .max_by_key(|time| time.instant());
            unused.retain(|id| !is_own(id));
            hand_in.is_time_given = own.is_some();
            hand_in.dated.handed_in =
                own.or(hand_in.dated.handed_in).or(placement.and_then(|own| own.time));
        }
        unused.into_iter().cloned().collect()
    }

    /// Whether its course system takes late penalties of its own when it is given points.
    pub fn takes_penalties(&self) -> bool {
        ["Canvas", "A+"].contains(&self.system)
    }
}

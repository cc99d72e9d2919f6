//! Holds a program against what the reference has been seen to do.

use std::time::Duration;

use crate::assignment::Compare;
use crate::author::explore::{Road, Roads};
use crate::author::player::QuickRunner;
use crate::author::reference::went_well;
use crate::compare::Comparison;
use crate::error::Result;
use crate::run::{Ending, Partner};

/// What it takes to behave as the reference does.
#[derive(Clone, Copy)]
pub struct Imitation {
    /// What counts as the same text.
    pub compare: Compare,
    /// The reference ran in a resident throughout, so a program that the resident gives up on has
    /// crashed or is in a loop.
    pub must_be_quick: bool,
}

impl Imitation {
    fn is_same_text(self, expected: &str, actual: &str) -> Result<bool> {
        if expected == actual {
            return Ok(true);
        }
        let lines: Vec<_> =
            expected.split_inclusive('\n').map(|line| Ok(line.to_owned())).collect();
        let mut comparison = Comparison::of(Box::new(lines.into_iter()), self.compare);
        comparison.hear(actual.as_bytes())?;
        Ok(comparison.finish()?.is_none())
    }

    /// The CPU time that a program takes on a road, unless it differs from the reference there.
    pub fn time_if_alike(
        self,
        player: &mut QuickRunner,
        roads: &Roads,
        road: Road,
    ) -> Result<Option<Duration>> {
        let heard = player.play(&roads.arguments(road), &roads.inputs(road), self.must_be_quick)?;
        let Some((outputs, run)) = heard else { return Ok(None) };
        let last = roads.reaction(road);
        let ends_alike = match run.ending {
            Ending::Stopped => last.prompt.is_some(),
            Ending::Exited(code) => {
                last.prompt.is_none() && last.exit_code.is_none_or(|demanded| demanded == code)
            }
            _ => false,
        };
        let expected = roads.outputs(road);
        if !ends_alike || outputs.len() != expected.len() || !went_well(&run) {
            return Ok(None);
        }
        for (expected, actual) in expected.into_iter().zip(&outputs) {
            if !self.is_same_text(expected, actual)? {
                return Ok(None);
            }
        }
        Ok(Some(run.usage.cpu))
    }

    /// The first road of `list` on which a program differs from the reference.
    pub fn first_difference(
        self,
        player: &mut QuickRunner,
        roads: &Roads,
        list: &[Road],
    ) -> Result<Option<Road>> {
        for &road in list {
            if self.time_if_alike(player, roads, road)?.is_none() {
                return Ok(Some(road));
            }
        }
        Ok(None)
    }
}

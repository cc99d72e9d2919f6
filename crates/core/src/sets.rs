//! Things that are joined in pairs, and the sets that they then make.

use crate::prelude::*;
use indexmap::IndexMap;

/// The numbers from 0 up, each in one set.
pub struct Partition {
    /// For each number, a smaller one of its set, or itself.
    parents: Vec<usize>,
}

impl Partition {
    /// Each of `count` numbers alone.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    fn least(&self, mut member: usize) -> usize {
        while self.parents[member] != member {
            member = self.parents[member];
        }
        member
    }

    /// Makes one set of the sets of these two.
    pub fn join(&mut self, one: usize, other: usize) {
        let roots = [self.least(one), self.least(other)];
        self.parents[roots[0].max(roots[1])] = roots[0].min(roots[1]);
    }

    /// The sets, and the members of each, in order.
    pub fn sets(&self) -> Vec<Vec<usize>> {
        let mut sets: IndexMap<usize, Vec<usize>> = IndexMap::new();
        for member in 0..self.parents.len() {
            sets.entry(self.least(member)).or_default().push(member);
        }
        sets.into_values().collect()
    }
}

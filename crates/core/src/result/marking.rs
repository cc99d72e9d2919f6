//! What staff add to a result by hand: the criteria that it meets, and comments on its lines.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Graded, GroupResult};
use crate::points::Points;
use crate::prelude::*;

/// One thing that staff look for in a program, and whether they found it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CriterionResult {
    /// The name under which staff mark it.
    pub name: String,
    /// What the program should be like, for people.
    pub title: String,
    /// What meeting it is worth.
    pub points: Points,
    /// Null until staff have marked it.
    pub met: Option<bool>,
}

/// What staff wrote about one line of the program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Comment {
    /// The name of the file that the line is in.
    pub file: String,
    /// The line's number. Counting starts at 1.
    pub line: usize,
    /// The line's own text.
    pub source: String,
    /// The comment, which may have several lines.
    pub text: String,
    /// The points that it takes from the score.
    pub cost: Points,
}

impl GroupResult {
    /// Whether it has a criterion that staff have not marked.
    pub fn is_unmarked(&self) -> bool {
        self.criteria.iter().any(|criterion| criterion.met.is_none())
    }

    /// The points that it has lost. An unmarked group has lost none yet.
    pub fn lost(&self) -> Points {
        if self.is_unmarked() { Points::ZERO } else { self.max_score.minus(self.score) }
    }
}

impl Graded {
    /// The criteria of all the groups, in the author's order.
    pub fn criteria(&self) -> impl Iterator<Item = &CriterionResult> {
        self.groups.iter().flat_map(|group| &group.criteria)
    }

    /// The points that staff's comments take.
    pub fn cost_of_comments(&self) -> Points {
        self.comments.iter().map(|comment| comment.cost).sum()
    }
}

//! Points that staff add or take, on top of a score that regrades still move.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::class::MESSAGES;
use crate::points::Points;
use crate::result::{Graded, Status};
use crate::text::catalogue::{Lang, say};
use crate::text::visible;

/// A number of points to add, or with a minus sign to take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64", into = "f64")]
pub struct SignedPoints {
    size: Points,
    is_taken: bool,
}

/// One line of the sum that a student's score is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Adjustment {
    /// What is added, or taken if it is negative.
    pub points: SignedPoints,
    /// What the student reads about it.
    pub reason: String,
}

impl SignedPoints {
    /// Whether it neither adds nor takes.
    pub fn is_zero(self) -> bool {
        self.size.is_zero()
    }
}

impl TryFrom<f64> for SignedPoints {
    type Error = String;

    fn try_from(points: f64) -> Result<Self, String> {
        Ok(Self { size: Points::new(points.abs())?, is_taken: points < 0.0 })
    }
}

impl From<SignedPoints> for f64 {
    fn from(points: SignedPoints) -> Self {
        if points.is_taken { -points.size.as_f64() } else { points.size.as_f64() }
    }
}

impl FromStr for SignedPoints {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let taken = text.trim().strip_prefix(['-', '−']);
        Ok(Self { size: taken.unwrap_or(text).parse()?, is_taken: taken.is_some() })
    }
}

impl fmt::Display for SignedPoints {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", if self.is_taken { '-' } else { '+' }, self.size)
    }
}

impl Adjustment {
    /// `score` with all of `adjustments`. It may pass the maximum, and stops at zero.
    pub fn applied(adjustments: &[Self], score: Points) -> Points {
        let sizes = |is_taken| {
            let points = adjustments.iter().map(|one| one.points);
            points.filter(move |points| points.is_taken == is_taken).map(|points| points.size)
        };
        sizes(false).chain([score]).sum::<Points>().minus(sizes(true).sum())
    }

    /// What staff read in a table.
    pub fn remark(&self) -> String {
        format!("adjusted by {}: {}", self.points, self.reason)
    }

    /// What the student reads.
    pub fn line(&self, lang: Lang) -> String {
        let reason = visible::lines(&self.reason);
        say!(lang, "adjusted", points = lang.number(self.points), reason = reason)
    }

    /// `result` with `adjustments`. They wait for a score, unless nothing was handed in.
    pub fn added_to(adjustments: &[Self], mut result: Graded) -> Graded {
        let nothing = (result.status == Status::Missing).then_some(Points::ZERO);
        let Some(score) = result.score.or(nothing).filter(|_| !adjustments.is_empty()) else {
            return result;
        };
        for adjustment in adjustments {
            result.notes.extend(adjustment.line(result.lang).lines().map(str::to_owned));
        }
        with_score(result, Self::applied(adjustments, score))
    }
}

/// `result`, graded with `score` whatever kept it from having one.
pub fn with_score(result: Graded, score: Points) -> Graded {
    let pass_mark_reached = score >= result.pass_mark;
    Graded { status: Status::Graded, score: Some(score), pass_mark_reached, error: None, ..result }
}

//! Scores, kept in hundredths so that sums are exact.

use crate::prelude::*;
use alloc::borrow::Cow;
use core::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A score in whole hundredths, so that sums are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(u64);

impl Points {
    /// No points.
    pub const ZERO: Self = Self(0);

    /// The least step of a score.
    pub const HUNDREDTH: Self = Self(1);
    /// Half a point.
    pub const HALF: Self = Self(50);

    /// So many whole points.
    pub const fn whole(points: usize) -> Self {
        Self(points as u64 * 100)
    }

    /// An error says why the number cannot be a score.
    pub fn new(points: f64) -> Result<Self, String> {
        let hundredths = (points * 100.0).round();
        if (0.0..=1e11).contains(&hundredths) && (hundredths - points * 100.0).abs() < 1e-4 {
            Ok(Self(hundredths as u64))
        } else {
            Err(format!("{points} is not a score: write 0 or more, with two decimals at most"))
        }
    }

    /// The exact value.
    pub fn hundredths(self) -> u64 {
        self.0
    }

    /// For formats that want a number.
    pub fn as_f64(self) -> f64 {
        self.0 as f64 / 100.0
    }

    /// These points as a share of another maximum, rounded down: only full marks give full marks.
    pub fn rescale(self, from: Self, to: Self) -> Self {
        Self((u128::from(self.0) * u128::from(to.0) / u128::from(from.0.max(1))) as u64)
    }

    /// The step of the scores of an assignment that gives so many points.
    pub fn unit(self) -> Self {
        match self.0 {
            4000.. => Self::whole(1),
            1000.. => Self::HALF,
            _ => Self::HUNDREDTH,
        }
    }

    /// Whether it is a whole number of `unit`s.
    pub fn is_multiple_of(self, unit: Self) -> bool {
        self.0.is_multiple_of(unit.0)
    }

    /// The multiple of `unit` that is nearest to `points`.
    pub fn nearest(points: f64, unit: Self) -> Self {
        Self((points / unit.as_f64()).round() as u64 * unit.0)
    }

    /// What is taken from these points if `lost` of them are lost. What is left is rounded down to a
    /// multiple of `unit`, so that any loss costs something.
    pub fn loss_of(self, lost: f64, unit: Self) -> Self {
        if lost <= 1e-9 {
            return Self::ZERO;
        }
        // The slack keeps two thirds of 90 from being 59.
        let left = ((self.as_f64() - lost) / unit.as_f64() + 1e-7).floor().max(0.0) as u64 * unit.0;
        self.minus(Self(left))
    }

    /// For leaving a field out.
    pub fn is_zero(&self) -> bool {
        self.0 == 0
    }

    /// The difference, or zero.
    pub fn minus(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl core::ops::Add for Points {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl core::ops::AddAssign for Points {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl core::iter::Sum for Points {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        Self(points.map(|points| points.0).sum())
    }
}

impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.as_f64().to_string())
    }
}

impl core::str::FromStr for Points {
    type Err = String;

    /// Takes either decimal mark, as spreadsheets write them.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let thousands = text.rsplit_once([',', '.']).is_some_and(|(whole, decimals)| {
            decimals.len() == 3 && whole.len() <= 3 && !whole.starts_with('0')
        });
        if thousands {
            return Err(format!(
                "\"{text}\" can be read in two ways: write it without the separator"
            ));
        }
        let number = text.replace(',', ".").parse();
        Self::new(number.map_err(|_| format!("\"{text}\" is not a number"))?)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_multiple_of(100) {
            serializer.serialize_u64(self.0 / 100)
        } else {
            serializer.serialize_f64(self.as_f64())
        }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a number")]
        enum Written {
            Number(f64),
            Quoted(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Number(number) => Self::new(number),
            Written::Quoted(text) => text.parse(),
        }
        .map_err(de::Error::custom)
    }
}

impl JsonSchema for Points {
    fn schema_name() -> Cow<'static, str> {
        "Points".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "number", "minimum": 0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_failure_costs_something() {
        assert_eq!(Points::whole(50).loss_of(0.125, Points::whole(1)), Points::whole(1));
        assert_eq!(Points::whole(1).loss_of(1.0 / 3.0, Points::HUNDREDTH).to_string(), "0.34");
        assert_eq!(Points::whole(90).loss_of(90.0 / 3.0, Points::whole(1)), Points::whole(30));
        assert_eq!(Points::whole(50).loss_of(0.0, Points::HALF), Points::ZERO);
        let scaled = Points::whole(2999).rescale(Points::whole(3000), Points::whole(1));
        assert_eq!(scaled.to_string(), "0.99");
    }

    #[test]
    fn reads_either_decimal_mark_and_refuses_to_guess() {
        assert_eq!("7,5".parse(), Points::new(7.5));
        assert_eq!("10.00".parse(), Points::new(10.0));
        for bad in ["1,000", "-1", "NaN", "inf", "1.2345", ""] {
            assert!(bad.parse::<Points>().is_err(), "{bad}");
        }
    }
}

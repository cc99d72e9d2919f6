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

    /// A share, rounded down so that any failure costs something: to whole points where there
    /// are ten or more to give, and to hundredths otherwise.
    pub fn share(self, part: usize, whole: usize) -> Self {
        let exact = (u128::from(self.0) * part as u128 / whole.max(1) as u128) as u64;
        let unit = if self.0 >= 1000 && self.0.is_multiple_of(100) { 100 } else { 1 };
        Self(exact / unit * unit)
    }

    /// The same share of another maximum, rounded down: only full marks give full marks.
    pub fn rescale(self, from: Self, to: Self) -> Self {
        Self((u128::from(self.0) * u128::from(to.0) / u128::from(from.0.max(1))) as u64)
    }

    /// This share of it, rounded down as [`share`](Self::share) is.
    pub fn fraction(self, fraction: f64) -> Self {
        const PARTS: usize = 1_000_000;
        // Rounded up first, so that two thirds of 90 are 60 and not 59.
        self.share((fraction * PARTS as f64 - 1e-3).ceil() as usize, PARTS)
    }

    /// `count` parts that add up to it and are as equal as can be: whole points, if there are enough.
    pub fn split(self, count: usize) -> impl Iterator<Item = Self> {
        let count = count as u64;
        let unit = if self.0.is_multiple_of(100) && self.0 >= 100 * count { 100 } else { 1 };
        let units = self.0 / unit;
        (0..count).map(move |part| Self((units / count + u64::from(part < units % count)) * unit))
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
        assert_eq!(Points::whole(50).share(399, 400), Points::whole(49));
        assert_eq!(Points::whole(1).share(2, 3).to_string(), "0.66");
        assert_eq!(Points::whole(50).share(7, 7), Points::whole(50));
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

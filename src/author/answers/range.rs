//! Ranges of whole and decimal numbers, as an author writes them.

use crate::random::Random;
use crate::text::pattern;

/// Numbers are held as millionths, so that they are exact.
const ONE: i64 = 1_000_000;
const MOST_PLACES: u32 = 6;

/// The numbers from `low` to `high` that have `places` decimals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: i64,
    pub high: i64,
    pub places: u32,
}

/// A number's text in millionths.
pub fn number(text: &str) -> Option<i64> {
    let parts = pattern!(r"^(-?)(\d{1,12})(?:\.(\d{1,6}))?$").captures(text)?;
    let fraction = format!("{:0<6}", parts.get(3).map_or("", |digits| digits.as_str()));
    let size = parts[2].parse::<i64>().ok()? * ONE + fraction.parse::<i64>().ok()?;
    Some(if parts[1].is_empty() { size } else { -size })
}

/// The numbers in a text, in millionths.
pub fn numbers_in(text: &str) -> impl Iterator<Item = i64> {
    pattern!(r"-?\d+(\.\d+)?").find_iter(text).filter_map(|found| number(found.as_str()))
}

impl Range {
    /// `None` if the text is not written as a range. An error says why it is none.
    pub fn parse(text: &str) -> Option<Result<Self, String>> {
        let ends = pattern!(r"^(-?\d+(?:\.\d+)?)\s*\.\.=?\s*(-?\d+(?:\.\d+)?)$").captures(text)?;
        let places = |end: &str| end.split_once('.').map_or(0, |(_, digits)| digits.len() as u32);
        Some(match (number(&ends[1]), number(&ends[2])) {
            (Some(low), Some(high)) if low <= high => {
                Ok(Self { low, high, places: places(&ends[1]).max(places(&ends[2])) })
            }
            (Some(_), Some(_)) => {
                Err(format!("{text} holds no numbers. Put the smaller end first"))
            }
            _ => Err(format!(
                "{text} is too wide. An end may have 12 digits, and {MOST_PLACES} decimals"
            )),
        })
    }

    /// The range of one whole number.
    pub fn only(whole: i32) -> Self {
        let value = i64::from(whole) * ONE;
        Self { low: value, high: value, places: 0 }
    }

    /// The distance between neighbours.
    pub fn step(self) -> i64 {
        ONE / 10_i64.pow(self.places)
    }

    /// How many numbers the range holds.
    pub fn count(self) -> i64 {
        (self.high - self.low) / self.step() + 1
    }

    /// Whether the range holds the value.
    pub fn holds(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value) && value % self.step() == 0
    }

    /// The number of the range that is next to the value.
    pub fn nearest(self, value: i64) -> i64 {
        (value / self.step() * self.step()).clamp(self.low, self.high)
    }

    /// The value as one types it, with the range's decimals.
    pub fn spell(self, value: i64) -> String {
        let value = value / self.step() * self.step();
        let sign = if value < 0 { "-" } else { "" };
        let whole = value.abs() / ONE;
        match self.places as usize {
            0 => format!("{sign}{whole}"),
            places => format!("{sign}{whole}.{:0places$}", value.abs() % ONE / self.step()),
        }
    }

    /// The value as most people type it: 70 for 70.0, and 2.5 for 2.50.
    pub fn spell_short(self, value: i64) -> String {
        let full = self.spell(value);
        let short = if self.places > 0 { full.trim_end_matches('0') } else { &full };
        short.trim_end_matches('.').to_owned()
    }

    /// A number of the range that is 1, 2 or 5 times a power of ten, with which arithmetic is exact.
    pub fn roundest(self) -> Option<i64> {
        let powers = || (0..12).rev().map(|power| ONE * 10_i64.pow(power));
        let mut round =
            [1, 2, 5].into_iter().flat_map(|digit| powers().map(move |ten| digit * ten));
        round.find(|&value| self.holds(value))
    }

    /// A whole number well inside the range, which is what a person would try first.
    pub fn ordinary(self) -> Option<i64> {
        let near = self.low + (self.high - self.low) / 3;
        [10 * ONE, ONE]
            .into_iter()
            .map(|unit| (near / unit + 1) * unit)
            .find(|&value| self.holds(value) && value < self.high)
    }

    /// The edges, the numbers around zero and the middle.
    pub fn notable(self) -> Vec<i64> {
        let step = self.step();
        let middle = self.nearest(self.low / 2 + self.high / 2);
        let values = [self.low, self.high, 0, ONE, -ONE, step, -step, middle];
        let inner = [self.low + step, self.high - step];
        values.into_iter().chain(inner).filter(|&value| self.holds(value)).collect()
    }

    /// Any number of the range. Short and round ones come more often than by chance.
    pub fn draw(self, random: &mut Random) -> i64 {
        let steps = random.between(0, self.count() as u64 - 1) as i64;
        let value = self.low + steps * self.step();
        let shortened = match random.between(0, 5) {
            0 => value / 10_i64.pow(random.between(1, 4) as u32) / self.step() * self.step(),
            1 => value / ONE * ONE,
            _ => value,
        };
        if self.holds(shortened) { shortened } else { value }
    }

    /// The numbers that both hold, if there are any.
    pub fn shared_with(self, other: Self) -> Option<Self> {
        let mut shared = Self {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
            places: self.places.min(other.places),
        };
        shared.low += (-shared.low).rem_euclid(shared.step());
        shared.high -= shared.high.rem_euclid(shared.step());
        (shared.low <= shared.high).then_some(shared)
    }
}

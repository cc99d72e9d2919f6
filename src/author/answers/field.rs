//! The values that one place in an answer may take.

use indexmap::IndexSet;

use super::free_text;
use super::range::{Range, number};
use crate::assignment::generate::Answer;
use crate::random::Random;

/// The kinds of value that `skip` can take out of any field.
pub const SKIPPABLE: [&str; 5] = ["zero", "negative", "empty", "non-ascii", "spaces"];

const LARGEST_SMALL: u64 = 6;

/// One of the things that an author lists.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldPart {
    Numbers(Range),
    Keyword(String),
    AnyWord,
    AnyText,
}

impl FieldPart {
    /// An error says what is wrong with the answer.
    pub fn parse(answer: &Answer) -> Result<Self, String> {
        match answer {
            Answer::Number(whole) => Ok(Self::Numbers(Range::only(*whole))),
            Answer::Text(text) if text.contains(['\n', '\r']) => {
                Err("an answer has a line break. Give one line at a time".to_owned())
            }
            Answer::Text(text) if text == "<word>" => Ok(Self::AnyWord),
            Answer::Text(text) if text == "<text>" => Ok(Self::AnyText),
            Answer::Text(text) => match Range::parse(text) {
                Some(range) => range.map(Self::Numbers),
                None => Ok(Self::Keyword(text.clone())),
            },
        }
    }

    /// The values to try at the least.
    pub fn notable(&self) -> Vec<String> {
        match self {
            Self::Numbers(range) => {
                range.notable().into_iter().map(|value| range.spell(value)).collect()
            }
            Self::Keyword(word) => vec![word.clone()],
            Self::AnyWord => free_text::WORDS.map(str::to_owned).into(),
            Self::AnyText => {
                free_text::TEXTS.into_iter().chain(free_text::WORDS).map(str::to_owned).collect()
            }
        }
    }

    fn draw(&self, random: &mut Random, hints: &[i64]) -> String {
        match self {
            Self::Numbers(range) => {
                let nudge = random.pick(&[0, 0, 1, -1]).unwrap_or(&0) * range.step();
                let hints: Vec<i64> = hints
                    .iter()
                    .map(|hint| hint + nudge)
                    .filter(|&value| range.holds(value))
                    .collect();
                let favoured = match random.between(0, 7) {
                    0 => random.pick(&range.notable()).copied(),
                    1..=3 => random.pick(&hints).copied(),
                    _ => None,
                };
                let value = favoured.unwrap_or_else(|| range.draw(random));
                let is_short = range.places > 0 && random.between(0, 1) == 0;
                if is_short { range.spell_short(value) } else { range.spell(value) }
            }
            Self::Keyword(word) => word.clone(),
            Self::AnyWord => free_text::word(random),
            Self::AnyText => free_text::text(random),
        }
    }
}

/// What an author lists for one place, less what is skipped. It is never empty.
#[derive(Clone, Debug)]
pub struct Field {
    pub parts: Vec<FieldPart>,
    /// Values, and kinds from [`SKIPPABLE`].
    skipped: Vec<String>,
}

impl Field {
    /// An error says what is wrong with the answers.
    pub fn new(answers: &[Answer], skipped: &[String]) -> Result<Self, String> {
        let parts = answers.iter().map(FieldPart::parse).collect::<Result<_, _>>()?;
        let field = Self { parts, skipped: skipped.to_vec() };
        if field.notable().is_empty() {
            return Err("a field has no values. List some, or skip fewer".to_owned());
        }
        Ok(field)
    }

    /// Whether `skip` leaves the value in. A listed keyword always stays.
    pub fn allows(&self, value: &str) -> bool {
        let size = number(value);
        let rules_out = |skip: &String| match skip.as_str() {
            "zero" => size == Some(0),
            "negative" => size.is_some_and(|size| size < 0),
            "empty" => value.is_empty(),
            "non-ascii" => !value.is_ascii(),
            "spaces" => value.contains("  "),
            _ => skip == value || size.is_some() && number(skip) == size,
        };
        let is_listed =
            |part: &FieldPart| matches!(part, FieldPart::Keyword(word) if word == value);
        self.parts.iter().any(is_listed) || !self.skipped.iter().any(rules_out)
    }

    /// Whether the value is one of its numbers, spelt as it spells them.
    pub fn has_number(&self, value: &str) -> bool {
        let Some(size) = number(value) else { return false };
        self.allows(value)
            && self.ranges().any(|range| range.holds(size) && range.spell(size) == value)
    }

    /// Each keyword, each edge, and a selection of free text.
    pub fn notable(&self) -> Vec<String> {
        let values: IndexSet<String> = self.parts.iter().flat_map(FieldPart::notable).collect();
        values.into_iter().filter(|value| self.allows(value)).collect()
    }

    /// Any of the field's values. Numbers at and next to the `hints` come more often.
    pub fn draw(&self, random: &mut Random, hints: &[i64]) -> String {
        for _ in 0..50 {
            let part = &self.parts[random.between(0, self.parts.len() as u64 - 1) as usize];
            let value = part.draw(random, hints);
            if self.allows(&value) {
                return value;
            }
        }
        self.notable().swap_remove(0)
    }

    /// The field's numbers at and next to these.
    pub fn around(&self, numbers: &[i64]) -> Vec<String> {
        let mut values = IndexSet::new();
        for range in self.ranges() {
            for number in numbers {
                let near = [number - range.step(), *number, number + range.step()];
                values.extend(
                    near.into_iter()
                        .filter(|&near| range.holds(near))
                        .map(|near| range.spell(near)),
                );
            }
        }
        values.into_iter().filter(|value| self.allows(value)).collect()
    }

    /// The number in the middle of its widest range.
    pub fn middle(&self) -> Option<String> {
        let range = self.widest()?;
        Some(range.spell(range.nearest(range.low.midpoint(range.high))))
            .filter(|text| self.allows(text))
    }

    /// The number that `choose` takes from its widest range, as most people type it.
    pub fn chosen(&self, choose: fn(Range) -> Option<i64>) -> Option<String> {
        let range = self.widest()?;
        Some(range.spell_short(choose(range)?)).filter(|text| self.allows(text))
    }

    /// One of the first few whole numbers, or the nearest that it holds.
    pub fn draw_small(&self, random: &mut Random) -> Option<String> {
        let range = self.widest()?;
        let small = Range::only(random.between(1, LARGEST_SMALL) as i32).low;
        Some(range.spell(range.nearest(small))).filter(|text| self.allows(text))
    }

    /// The field's ranges and single numbers.
    pub fn ranges(&self) -> impl Iterator<Item = Range> {
        self.parts.iter().filter_map(|part| match part {
            FieldPart::Numbers(range) => Some(*range),
            _ => None,
        })
    }

    /// The range with the most numbers, if one has several.
    pub fn widest(&self) -> Option<Range> {
        self.ranges().filter(|range| range.count() > 1).max_by_key(|range| range.count())
    }

    /// The number halfway, if the two are in one range and are not neighbours.
    pub fn between(&self, one: &str, other: &str) -> Option<String> {
        let ends = [number(one)?, number(other)?];
        let range = self.ranges().find(|range| ends.iter().all(|&end| range.holds(end)))?;
        let middle = range.nearest(ends[0].midpoint(ends[1]));
        Some(range.spell(middle)).filter(|text| !ends.contains(&middle) && self.allows(text))
    }

    /// Values of the field that are plainer than this one.
    pub fn plainer(&self, value: &str) -> Vec<String> {
        let mut plainer = Vec::new();
        if let Some(size) = number(value)
            && let Some(range) = self.ranges().find(|range| range.holds(size))
        {
            let nearer = [0, size / 2, size - size.signum() * range.step()];
            plainer.extend(nearer.map(|near| range.spell(range.nearest(near))));
        } else if self.parts.contains(&FieldPart::AnyText) {
            let words: Vec<&str> = value.split(' ').collect();
            for left_out in 0..words.len() {
                plainer.push([&words[..left_out], &words[left_out + 1..]].concat().join(" "));
            }
        }
        plainer.retain(|text| text != value && self.allows(text));
        plainer
    }
}

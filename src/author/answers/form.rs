//! How the values of a legal answer are put together: one, several in a row, or a list.

use indexmap::IndexSet;

use super::field::Field;
use super::range::{Range, number};
use super::rows;
use crate::random::Random;

const LONG_LISTS: [usize; 6] = [4, 5, 5, 8, 12, 30];
/// How many lists it takes to have each length, and each order of up to three items.
const TELLING_LISTS: usize = 40;

/// The legal answers of one entry in the manifest.
#[derive(Clone, Debug)]
pub struct AnswerForm {
    pub fields: Vec<Field>,
    /// What stands between the fields.
    pub separator: String,
    /// If the answer is any number of such rows.
    pub list: Option<ListEnd>,
}

/// How a list is typed.
#[derive(Clone, Debug)]
pub struct ListEnd {
    /// What stands between its rows.
    pub separator: String,
    pub sentinel: String,
    pub may_be_empty: bool,
}

/// Whether two values are one, however a number is spelt.
fn is_same_value(one: &str, other: &str) -> bool {
    one == other || number(one).is_some_and(|size| number(other) == Some(size))
}

impl AnswerForm {
    /// The answer with these values, row after row.
    fn spell(&self, values: &[String]) -> String {
        let mut rows: Vec<String> =
            values.chunks(self.fields.len()).map(|row| row.join(&self.separator)).collect();
        match &self.list {
            None => rows.concat(),
            Some(list) => {
                rows.push(list.sentinel.clone());
                rows.join(&list.separator)
            }
        }
    }

    /// The reverse of `spell`. `None` where the text cannot be taken apart with certainty.
    fn values(&self, text: &str) -> Option<Vec<String>> {
        let mut rows = vec![text];
        if let Some(list) = &self.list {
            rows = text.split(&list.separator).collect();
            rows.pop().filter(|last| *last == list.sentinel)?;
        }
        let mut values = Vec::new();
        for row in rows {
            if self.fields.len() == 1 {
                values.push(row.to_owned());
            } else if row.split(&self.separator).count() == self.fields.len() {
                values.extend(row.split(&self.separator).map(str::to_owned));
            } else {
                return None;
            }
        }
        Some(values)
    }

    fn field(&self, place: usize) -> &Field {
        &self.fields[place % self.fields.len()]
    }

    fn repeated(&self, times: usize) -> Vec<Field> {
        (0..times).flat_map(|_| self.fields.clone()).collect()
    }

    /// The answers to try, the most telling first.
    pub fn answers(&self, random: &mut Random) -> Vec<String> {
        let mut sets = vec![rows::rows(&self.fields, random)];
        if let Some(list) = &self.list {
            sets[0].truncate(12);
            sets.push(if list.may_be_empty { vec![Vec::new()] } else { Vec::new() });
            for length in [3, 2] {
                let mut lists = rows::rows(&self.repeated(length), random);
                lists.truncate(length * 20);
                sets.push(lists);
            }
            sets.push(
                LONG_LISTS.map(|length| rows::drawn(&self.repeated(length), random, &[])).into(),
            );
        }
        // Lists of each length take turns, so that a small budget has some of each.
        let mut answers = IndexSet::new();
        for turn in 0..sets.iter().map(Vec::len).max().unwrap_or(0) {
            answers.extend(sets.iter().filter_map(|set| Some(self.spell(set.get(turn)?))));
        }
        answers.into_iter().collect()
    }

    /// How many of the first [`answers`](Self::answers) it takes to have each order and each edge.
    pub fn telling(&self) -> usize {
        if self.list.is_some() { TELLING_LISTS } else { rows::telling(&self.fields) }
    }

    /// The answer with a round number in each field of a range that has one.
    pub fn roundest(&self, text: &str) -> Option<String> {
        let mut values = self.values(text)?;
        for (place, value) in values.iter_mut().enumerate() {
            if let Some(round) = self.field(place).chosen(Range::roundest) {
                *value = round;
            }
        }
        Some(self.spell(&values))
    }

    /// For each field of a range: the answer with its lowest and with its highest number there.
    pub fn extremes(&self, text: &str) -> Vec<[String; 2]> {
        let values = self.values(text).unwrap_or_default();
        let with = |place: usize, choose| {
            let mut values = values.clone();
            values[place] = self.field(place).chosen(choose)?;
            Some(self.spell(&values))
        };
        let ends = |place| {
            Some([with(place, |range| Some(range.low))?, with(place, |range| Some(range.high))?])
        };
        (0..values.len()).filter_map(ends).collect()
    }

    /// Any legal answer. Numbers at and next to the `hints` come more often.
    pub fn draw(&self, random: &mut Random, hints: &[i64]) -> String {
        let rows = match &self.list {
            Some(list) => random.between(u64::from(!list.may_be_empty), 8) as usize,
            None => 1,
        };
        let mut hints = hints.to_vec();
        let mut values: Vec<String> = Vec::new();
        // Among small numbers, one is often the sum, the product or the hypotenuse of others.
        let is_small = self.fields.len() > 1 && random.between(0, 3) == 0;
        // Chance alone seldom makes three values equal.
        let repeats = self.fields.len() > 2 && !is_small && random.between(0, 5) == 0;
        for place in 0..rows * self.fields.len() {
            let field = self.field(place);
            if let Some(last) = values.last()
                && repeats
                && field.has_number(last)
                && random.between(0, 4) > 0
            {
                values.push(last.clone());
                continue;
            }
            let small = if is_small { field.draw_small(random) } else { None };
            let value = small.unwrap_or_else(|| field.draw(random, &hints));
            // This makes ties likely.
            hints.extend(number(&value));
            values.push(value);
        }
        self.spell(&values)
    }

    /// A legal answer on the way from one to the other, unless they are neighbours.
    pub fn between(&self, one: &str, other: &str) -> Option<String> {
        let mut values = self.values(one)?;
        let others = self.values(other).filter(|others| others.len() == values.len())?;
        let differing: Vec<usize> =
            (0..values.len()).filter(|&at| !is_same_value(&values[at], &others[at])).collect();
        let &first = differing.first()?;
        values[first] = match differing.len() {
            1 => self.field(first).between(&values[first], &others[first])?,
            _ => others[first].clone(),
        };
        Some(self.spell(&values))
    }

    /// Legal answers with a row less, or with one value plainer.
    pub fn plainer(&self, text: &str) -> Vec<String> {
        let Some(values) = self.values(text) else { return Vec::new() };
        let width = self.fields.len();
        let mut plainer = Vec::new();
        if self.list.as_ref().is_some_and(|list| list.may_be_empty || values.len() > width) {
            for start in (0..values.len()).step_by(width) {
                plainer.push(self.spell(&[&values[..start], &values[start + width..]].concat()));
            }
        }
        for place in 0..values.len() {
            for value in self.field(place).plainer(&values[place]) {
                let mut changed = values.clone();
                changed[place] = value;
                plainer.push(self.spell(&changed));
            }
        }
        plainer
    }
}

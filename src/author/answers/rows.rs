//! The rows of values to try in several fields: every order, every pattern of ties, the edges.

use indexmap::IndexSet;

use super::field::Field;
use super::range::Range;
use crate::random::Random;

/// Five numbers have 541 orders with ties. Beyond that, the later ones are drawn.
const MOST_ORDERED: usize = 5;
const MOST_CORNER_FIELDS: usize = 4;
const DRAWN_ROWS: usize = 24;

/// Where in a range the numbers of a row lie.
#[derive(Clone, Copy)]
enum Placing {
    Positive,
    AroundZero,
    Negative,
    AtEdges,
}

const PLACINGS: [Placing; 4] =
    [Placing::Positive, Placing::AroundZero, Placing::Negative, Placing::AtEdges];

/// Each way to rank `length` things, ties allowed. `[1, 0, 1]`: the second is below the others.
fn rankings(length: usize) -> Vec<Vec<usize>> {
    let mut rankings = Vec::new();
    for code in 0..length.pow(length as u32) {
        let ranks: Vec<usize> =
            (0..length).map(|at| code / length.pow(at as u32) % length).collect();
        if ranks.iter().all(|&rank| rank == 0 || ranks.contains(&(rank - 1))) {
            rankings.push(ranks);
        }
    }
    // Rows without ties come first, as they tell the most.
    rankings.sort_by_key(|ranks| std::cmp::Reverse(ranks.iter().max().copied()));
    rankings
}

/// `wanted` different numbers that the field allows, in rising order, if it has so many.
fn levels(
    field: &Field,
    range: Range,
    wanted: usize,
    placing: Placing,
    random: &mut Random,
) -> Option<Vec<i64>> {
    let side = match placing {
        Placing::Positive => Range { low: range.low.max(range.step()), ..range },
        Placing::Negative => Range { high: range.high.min(-range.step()), ..range },
        Placing::AroundZero | Placing::AtEdges => range,
    };
    let side = if side.low <= side.high && side.count() > wanted as i64 { side } else { range };
    let mut tried = match placing {
        Placing::AroundZero => vec![range.nearest(0)],
        Placing::AtEdges => vec![range.low, range.high],
        Placing::Positive | Placing::Negative => Vec::new(),
    };
    tried.extend((0..wanted * 20).map(|_| side.draw(random)));
    tried.retain(|&value| field.allows(&range.spell(value)));
    let different: IndexSet<i64> = tried.into_iter().collect();
    let mut levels: Vec<i64> = different.into_iter().take(wanted).collect();
    levels.sort_unstable();
    (levels.len() == wanted).then_some(levels)
}

/// A row with any values.
pub fn drawn(fields: &[Field], random: &mut Random, hints: &[i64]) -> Vec<String> {
    fields.iter().map(|field| field.draw(random, hints)).collect()
}

/// The fields whose numbers can be compared, and the numbers that they all hold.
fn comparable(fields: &[Field]) -> Option<(Vec<usize>, Range)> {
    let mut shared = fields.iter().find_map(Field::widest)?;
    let mut places = Vec::new();
    for (place, field) in fields.iter().enumerate() {
        let narrower = field.widest().and_then(|range| range.shared_with(shared));
        if let Some(narrower) = narrower.filter(|range| range.count() > 1) {
            shared = narrower;
            places.push(place);
        }
    }
    places.truncate(MOST_ORDERED);
    Some((places, shared))
}

/// One row for each ranking. Rounds differ in where the numbers lie, and in the other fields.
fn ranked(fields: &[Field], round: usize, random: &mut Random) -> Vec<Vec<String>> {
    let Some((places, shared)) = comparable(fields) else { return Vec::new() };
    let mut rows = Vec::new();
    for (number, ranks) in rankings(places.len()).into_iter().enumerate() {
        let wanted = ranks.iter().max().map_or(0, |highest| highest + 1);
        let placing = PLACINGS[(number + round) % PLACINGS.len()];
        let Some(levels) = levels(&fields[places[0]], shared, wanted, placing, random) else {
            continue;
        };
        let mut row = drawn(fields, random, &[]);
        for (value, field) in row.iter_mut().zip(fields) {
            if field.widest().is_none() {
                let notable = field.notable();
                value.clone_from(&notable[(number + round / PLACINGS.len()) % notable.len()]);
            }
        }
        for (&place, rank) in places.iter().zip(ranks) {
            row[place] = fields[place].widest().unwrap_or(shared).spell(levels[rank]);
        }
        rows.push(row);
    }
    rows
}

/// Each field at each of its notable values.
fn with_notable_values(fields: &[Field], random: &mut Random) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for (place, field) in fields.iter().enumerate() {
        for value in field.notable() {
            let mut row = drawn(fields, random, &[]);
            row[place] = value;
            rows.push(row);
        }
    }
    rows
}

/// The first fields at their lowest and highest, in every combination.
fn corners(fields: &[Field], random: &mut Random) -> Vec<Vec<String>> {
    let varied = fields.len().min(MOST_CORNER_FIELDS);
    let mut rows = Vec::new();
    for corner in 0..1_usize << varied {
        let mut row = drawn(fields, random, &[]);
        for place in 0..varied {
            if let Some(range) = fields[place].widest() {
                row[place] = range.spell([range.low, range.high][corner >> place & 1]);
            }
        }
        rows.push(row);
    }
    rows
}

/// Each field at and next to each of the `numbers`, once among plain values and once among any.
pub fn at_thresholds(fields: &[Field], numbers: &[i64], random: &mut Random) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for (place, field) in fields.iter().enumerate() {
        for value in field.around(numbers) {
            let mut plain = drawn(fields, random, &[]);
            for (own, field) in plain.iter_mut().zip(fields) {
                if let Some(middle) = field.middle() {
                    *own = middle;
                }
            }
            for mut row in [plain, drawn(fields, random, &[])] {
                row[place].clone_from(&value);
                rows.push(row);
            }
        }
    }
    rows
}

/// Where decimals may be typed: an ordinary row that has none, such as 70 for a weight.
fn without_decimals(fields: &[Field], random: &mut Random) -> Option<Vec<String>> {
    fields.iter().flat_map(Field::ranges).find(|range| range.places > 0)?;
    let mut ordinary =
        |field: &Field| field.chosen(Range::ordinary).unwrap_or_else(|| field.draw(random, &[]));
    Some(fields.iter().map(&mut ordinary).collect())
}

/// How many values the fields that are no ranges take by turns.
fn alternatives(fields: &[Field]) -> usize {
    let others = fields.iter().filter(|field| field.widest().is_none());
    others.map(|field| field.notable().len().min(6)).max().unwrap_or(1)
}

/// How many [`rows`] it takes to have each order of the numbers, and each notable value.
pub fn telling(fields: &[Field]) -> usize {
    let orders = comparable(fields).map_or(0, |(places, _)| rankings(places.len()).len());
    orders * alternatives(fields) + fields.iter().map(|field| field.notable().len()).sum::<usize>()
}

/// The rows to try, the most telling first.
pub fn rows(fields: &[Field], random: &mut Random) -> Vec<Vec<String>> {
    let mut rows = Vec::from_iter(without_decimals(fields, random));
    rows.extend(ranked(fields, 0, random));
    rows.extend(with_notable_values(fields, random));
    rows.extend(corners(fields, random));
    for round in 1..PLACINGS.len() * alternatives(fields) {
        rows.extend(ranked(fields, round, random));
    }
    rows.extend((0..DRAWN_ROWS).map(|_| drawn(fields, random, &[])));
    rows.retain(|row| row.iter().zip(fields).all(|(value, field)| field.allows(value)));
    rows.into_iter().collect::<IndexSet<_>>().into_iter().collect()
}

//! Finds the texts that are a few edits from another, without trying every one.

use crate::prelude::*;

/// Texts in order, so that those which start alike share the work, or are passed over together.
#[derive(Default)]
pub struct Lexicon(Vec<(Vec<char>, String)>);

/// The distances from the start of an entry to the starts of the text that are about as long.
pub struct Band {
    distances: Vec<usize>,
    /// The length of the entry's start.
    length: usize,
}

/// More than any distance that is asked for.
const FAR: usize = usize::MAX / 2;

impl Band {
    /// The distance to the first `length` characters of the text, which may be too far to tell.
    pub fn distance(&self, length: usize) -> usize {
        let index = (length + self.distances.len() / 2).checked_sub(self.length);
        index.and_then(|index| self.distances.get(index)).copied().unwrap_or(FAR)
    }

    /// The lengths for which [`distance`](Self::distance) can tell.
    pub fn lengths(&self) -> core::ops::RangeInclusive<usize> {
        let reach = self.distances.len() / 2;
        self.length.saturating_sub(reach)..=self.length + reach
    }
}

impl Lexicon {
    /// From each entry's spelling and its name.
    pub fn new(entries: impl Iterator<Item = (String, String)>) -> Self {
        let mut entries: Vec<_> =
            entries.map(|(text, name)| (text.chars().collect(), name)).collect();
        entries.sort();
        Self(entries)
    }

    /// Calls `found` with the name of each entry that is within `most` edits of some start of `text`.
    pub fn near<'a>(&'a self, text: &[char], most: usize, mut found: impl FnMut(&'a str, &Band)) {
        let mut bands = vec![next_band(&[], &[], text, most)];
        let mut previous: &[char] = &[];
        let mut rest = &self.0[..];
        while let Some((entry, name)) = rest.first() {
            let shared = entry.iter().zip(previous).take_while(|(a, b)| a == b).count();
            bands.truncate(shared + 1);
            previous = entry;
            let is_near = |bands: &[Band]| {
                bands[bands.len() - 1].distances.iter().any(|&edits| edits <= most)
            };
            while bands.len() <= entry.len() && is_near(&bands) {
                bands.push(next_band(&bands, entry, text, most));
            }
            if is_near(&bands) {
                found(name, &bands[entry.len()]);
                rest = &rest[1..];
            } else {
                let hopeless = &entry[..bands.len() - 1];
                rest = &rest[rest.partition_point(|(other, _)| other.starts_with(hopeless))..];
            }
        }
    }
}

/// One more row of the usual table, in which swapping two neighbours is one edit.
fn next_band(bands: &[Band], entry: &[char], text: &[char], most: usize) -> Band {
    let row = bands.len();
    let mut band = Band { distances: vec![FAR; 2 * most + 1], length: row };
    for column in band.lengths().take_while(|&column| column <= text.len()) {
        let mut edits = row.max(column);
        if row > 0 && column > 0 {
            let above = &bands[row - 1];
            edits = above.distance(column - 1) + usize::from(entry[row - 1] != text[column - 1]);
            edits = edits.min(above.distance(column) + 1).min(band.distance(column - 1) + 1);
        }
        if row > 1 && column > 1 && entry[row - 2..row] == [text[column - 1], text[column - 2]] {
            edits = edits.min(bands[row - 2].distance(column - 2) + 1);
        }
        band.distances[column + most - row] = edits;
    }
    band
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded::seeded(500))]

        #[test]
        fn it_finds_what_trying_every_entry_finds(
            entries in prop::collection::btree_set("[abc]{0,6}", 0..12),
            text in "[abc]{0,6}",
            most in 0..3usize,
        ) {
            let lexicon = Lexicon::new(entries.iter().map(|entry| (entry.clone(), entry.clone())));
            let mut found = BTreeSet::new();
            lexicon.near(&Vec::from_iter(text.chars()), most, |name, band| {
                found.extend(Some((name, band.distance(text.len()))).filter(|near| near.1 <= most));
            });
            let all = entries.iter().map(|entry| (entry.as_str(), strsim::osa_distance(entry, &text)));
            prop_assert_eq!(found, all.filter(|near| near.1 <= most).collect());
        }
    }
}

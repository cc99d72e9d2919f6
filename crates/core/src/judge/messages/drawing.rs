//! Finds the marks that a program draws with: the rows of pictures, and bars beside text.

use alloc::collections::{BTreeMap, BTreeSet};

use crate::prelude::*;

/// A mark that comes in so many layouts or lengths follows the input.
const LEAST_VARIETY: usize = 3;

/// The characters that a program draws pictures with, each with the reference's for the same.
#[derive(Clone, Default)]
pub struct Pens(BTreeMap<char, char>);

/// Whether `line` has nothing but marks, and letters that are used as marks.
fn is_drawn(line: &str) -> bool {
    let mut words = line.split(|c: char| !c.is_alphabetic());
    let has_a_word = words.any(|word| word.chars().zip(word.chars().skip(1)).any(|(a, b)| a != b));
    !has_a_word && !line.contains(|c: char| c.is_ascii_digit())
}

impl Pens {
    /// The characters that `lines` have in several layouts. Those of the `reference` count too, and
    /// the program's own ones stand for those that it does not use.
    pub fn of<'a>(lines: impl Iterator<Item = &'a str>, reference: Option<&Self>) -> Self {
        let mut layouts: BTreeMap<char, BTreeSet<Vec<usize>>> = BTreeMap::new();
        for line in lines.filter(|line| is_drawn(line)).collect::<BTreeSet<_>>() {
            let mut places: BTreeMap<char, Vec<usize>> = BTreeMap::new();
            for (column, mark) in line.chars().enumerate().filter(|(_, c)| !c.is_whitespace()) {
                places.entry(mark).or_default().push(column);
            }
            for (mark, columns) in places {
                layouts.entry(mark).or_default().insert(columns);
            }
        }
        let is_pen = |mark: &char| layouts[mark].len() >= LEAST_VARIETY;
        let own: Vec<char> = layouts.keys().copied().filter(is_pen).collect();
        let Some(Self(theirs)) = reference else {
            return Self(own.into_iter().map(|mark| (mark, mark)).collect());
        };
        let unused = theirs.keys().copied().filter(|mark| !layouts.contains_key(mark));
        let renamed = own.into_iter().filter(|mark| !theirs.contains_key(mark)).zip(unused);
        Self(theirs.clone().into_iter().chain(renamed).collect())
    }

    /// `line` as a row of a picture, in the reference's characters, if it is one.
    pub fn row(&self, line: &str) -> Option<String> {
        let is_row = line.contains(|c| self.0.contains_key(&c)) && is_drawn(line);
        let drawn = || line.chars().map(|c| self.0.get(&c).copied().unwrap_or(' '));
        is_row.then(|| drawn().collect::<String>().trim_end().to_owned())
    }
}

/// Whether the spaces of a picture's `row` are a part of the picture, and no mere separators.
pub fn has_layout(row: &str) -> bool {
    let gaps: BTreeSet<usize> =
        row.split(|c| c != ' ').map(str::len).filter(|&gap| gap > 0).collect();
    row.starts_with(' ') || gaps.len() > 1
}

/// The mark of the bar that `lines` have, which are all of one message. Each comes with the
/// texts that had been typed by then, whose marks are no bar.
pub fn bar_mark<'a>(lines: impl Iterator<Item = (&'a str, &'a [String])>) -> Option<char> {
    let lines: BTreeMap<&str, &[String]> = lines.collect();
    let mut repeated = BTreeSet::new();
    for (line, echoes) in &lines {
        let is_typed = |mark: char| echoes.iter().any(|echo| echo.contains(mark));
        let marks = || line.chars().filter(|c| !c.is_whitespace());
        let pairs = marks().zip(marks().skip(1));
        repeated.extend(
            pairs.filter(|(a, b)| a == b && !a.is_alphanumeric() && !is_typed(*a)).map(|(a, _)| a),
        );
    }
    let variety = |mark: char| {
        lines.keys().map(|line| line.matches(mark).count()).collect::<BTreeSet<_>>().len()
    };
    let varied = repeated.into_iter().map(|mark| (variety(mark), mark));
    varied.max().filter(|(variety, _)| *variety >= LEAST_VARIETY).map(|(_, mark)| mark)
}

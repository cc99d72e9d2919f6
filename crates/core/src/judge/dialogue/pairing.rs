//! Chooses which printed lines stand for which due ones, in a time in line with their number.

use core::cmp::Reverse;
use core::ops::Range;

use crate::prelude::*;

/// Of a longer step, lines are paired with those that are near their own place.
const BAND: usize = 40;
/// With up to so many lines too many or too few, every way to place those is tried.
const MOST_UNPAIRED: usize = 200;

/// What a pair of lines is worth in choosing how to align them.
#[derive(Clone, Copy, PartialEq)]
pub enum Worth {
    OtherMessage = 0,
    WrongValues = 2,
    Right = 5,
}

/// The index of a due line, which is a row, and of a printed one, which is a column.
type Pair = (usize, usize);

struct Table<'a> {
    height: usize,
    width: usize,
    worth: &'a dyn Fn(usize, usize) -> Worth,
}

/// The pairs that are worth the most, in order, of `height` due lines and `width` printed ones.
pub fn pairs(height: usize, width: usize, worth: impl Fn(usize, usize) -> Worth) -> Vec<Pair> {
    let start = (0..height.min(width)).take_while(|&at| worth(at, at) == Worth::Right).count();
    let worth = &|row, column| worth(start + row, start + column);
    let rest = Table { height: height - start, width: width - start, worth }.pairs();
    let rest = rest.into_iter().map(|(row, column)| (start + row, start + column));
    (0..start).map(|at| (at, at)).chain(rest).collect()
}

impl Table<'_> {
    fn pairs(&self) -> Vec<Pair> {
        let Self { height, width, worth } = *self;
        let unpaired = height.abs_diff(width);
        if unpaired <= MOST_UNPAIRED {
            return self.best_near(BAND + unpaired, |row| row);
        }
        // The lines that have no partner may be anywhere among right ones, last, first or spread evenly.
        let guesses = [
            self.right_in_order(),
            self.best_near(BAND, |row| row),
            self.best_near(BAND, |row| (row + width).saturating_sub(height)),
            self.best_near(BAND, |row| row * width / height.max(1)),
        ];
        let total = |pairs: &Vec<Pair>| -> usize {
            pairs.iter().map(|&(row, column)| worth(row, column) as usize).sum()
        };
        guesses.into_iter().min_by_key(|pairs| Reverse(total(pairs))).unwrap_or_default()
    }

    /// Pairs each line of the shorter side with the next one that it is right for.
    fn right_in_order(&self) -> Vec<Pair> {
        let (mut pairs, mut row, mut column) = (Vec::new(), 0, 0);
        while row < self.height && column < self.width {
            if (self.worth)(row, column) == Worth::Right {
                pairs.push((row, column));
                (row, column) = (row + 1, column + 1);
            } else if self.height > self.width {
                row += 1;
            } else {
                column += 1;
            }
        }
        pairs
    }

    /// The usual table, of only the columns within `reach` of where `guide` puts each row.
    fn best_near(&self, reach: usize, guide: impl Fn(usize) -> usize) -> Vec<Pair> {
        let columns = |row: usize| -> Range<usize> {
            guide(row).saturating_sub(reach)..(guide(row + 1) + reach).min(self.width)
        };
        // For each cell, the best total from there on, and whether its own pair is a part of that.
        let mut best: Vec<Vec<(u32, bool)>> = vec![Vec::new(); self.height + 1];
        let at = |best: &[Vec<(u32, bool)>], row: usize, column: usize| {
            let own = best[row].get(column.saturating_sub(columns(row).start));
            own.copied().unwrap_or_default()
        };
        for row in (0..self.height).rev() {
            best[row] = vec![(0, false); columns(row).len()];
            for column in columns(row).rev() {
                let worth = (self.worth)(row, column) as u32;
                let paired = worth + at(&best, row + 1, column + 1).0;
                let total =
                    paired.max(at(&best, row + 1, column).0).max(at(&best, row, column + 1).0);
                best[row][column - columns(row).start] = (total, worth > 0 && total == paired);
            }
        }
        let (mut pairs, mut row, mut column) = (Vec::new(), 0, 0);
        while row < self.height && column < self.width {
            if column < columns(row).start {
                column = columns(row).start;
            } else if at(&best, row, column).1 {
                pairs.push((row, column));
                (row, column) = (row + 1, column + 1);
            } else if at(&best, row + 1, column).0 >= at(&best, row, column + 1).0 {
                row += 1;
            } else {
                column += 1;
            }
        }
        pairs
    }
}

#[cfg(test)]
mod tests {
    use core::cell::Cell;

    use super::*;

    const DUE: i64 = 3000;

    /// How many right and wrong pairs there are, where the numbers below `DUE` were due.
    fn paired(printed: impl Iterator<Item = i64>) -> (usize, usize) {
        let printed = Vec::from_iter(printed);
        let looks = Cell::new(0);
        let is_right = |row: usize, column: usize| printed[column] == row as i64;
        let found = pairs(DUE as usize, printed.len(), |row, column| {
            looks.set(looks.get() + 1);
            if is_right(row, column) { Worth::Right } else { Worth::WrongValues }
        });
        assert!(looks.get() < 300 * DUE, "{} looks", looks.get());
        assert!(found.is_sorted_by(|one, next| one.0 < next.0 && one.1 < next.1));
        let right = found.iter().filter(|&&(row, column)| is_right(row, column)).count();
        (right, found.len() - right)
    }

    #[test]
    fn far_more_or_fewer_lines_are_paired_without_looking_at_every_pair() {
        let spoilt = |number: i64| if number % 100 == 1 { -1 } else { number };
        assert_eq!(paired((0..1000).map(spoilt)), (990, 10));
        assert_eq!(paired((2000..DUE).map(spoilt)), (990, 10));
        assert_eq!(paired((1..DUE).step_by(2).map(spoilt)), (1470, 30));
        assert_eq!(paired((-DUE..DUE).map(spoilt)), (2970, 30));
        assert_eq!(paired((0..2 * DUE).map(spoilt)), (2970, 30));
        assert_eq!(paired((1..55).map(|root| root * root)), (54, 0));
        assert_eq!(paired((0..1500).chain(-900..0).chain(1500..DUE)), (3000, 0));
        assert_eq!(paired(-1000..0), (0, 1000));
        assert_eq!(paired(0..0), (0, 0));
    }

    #[test]
    fn any_number_of_lines_may_come_where_none_is_due() {
        assert_eq!(pairs(0, 1000, |_, _| Worth::Right), []);
        assert_eq!(pairs(1, 1000, |_, _| Worth::Right), [(0, 0)]);
    }
}

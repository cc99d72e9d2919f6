//! Fills the wildcards of an expected line from a line that did not match it, so that what is left
//! is the real difference.

use crate::plan::transcript::Piece;
use crate::prelude::*;

/// Stands for a wildcard to which nothing in the output answers.
const ANYTHING: char = '…';
/// Beyond this many pairs of characters, no wildcard is filled.
const MOST_PAIRS: usize = 1 << 18;

/// The text that `pieces` allow which is nearest to `actual`.
pub fn fill(pieces: &[Piece], actual: &str) -> String {
    let mut wanted: Vec<Option<char>> = Vec::new();
    for piece in pieces {
        match piece {
            Piece::Text(_) | Piece::Like(_) => wanted.extend(piece.text().chars().map(Some)),
            Piece::AnyText | Piece::AnyLines => wanted.push(None),
        }
    }
    let found: Vec<char> = actual.chars().collect();
    if !wanted.contains(&None) || wanted.len() * found.len() > MOST_PAIRS {
        return wanted.iter().map(|c| c.unwrap_or(ANYTHING)).collect();
    }
    let edits = edits(&wanted, &found);
    let mut text = String::new();
    let mut used = 0;
    for (index, character) in wanted.iter().enumerate() {
        let Some(character) = *character else {
            // The shortest of the best, so that no more is passed over than must be.
            let ends = used..=found.len();
            let end = ends.min_by_key(|&end| edits[index + 1][end]).unwrap_or(used);
            text.extend(&found[used..end]);
            if end == used && edits[0][0] > 0 {
                text.push(ANYTHING);
            }
            used = end;
            continue;
        };
        text.push(character);
        while used < found.len() {
            let here = edits[index][used];
            if here == edits[index + 1][used + 1] + usize::from(found[used] != character) {
                used += 1;
                break;
            } else if here == edits[index + 1][used] + 1 {
                break;
            }
            used += 1;
        }
    }
    text
}

/// The edit distance between each two endings. A wildcard takes any text for nothing.
fn edits(wanted: &[Option<char>], found: &[char]) -> Vec<Vec<usize>> {
    let mut edits = vec![vec![0; found.len() + 1]; wanted.len() + 1];
    for row in (0..=wanted.len()).rev() {
        for column in (0..=found.len()).rev() {
            edits[row][column] = match (wanted.get(row), found.get(column)) {
                (None, _) => found.len() - column,
                (Some(wanted), None) => edits[row + 1][column] + usize::from(wanted.is_some()),
                (Some(None), Some(_)) => edits[row + 1][column].min(edits[row][column + 1]),
                (Some(Some(wanted)), Some(found)) => {
                    let replaced = edits[row + 1][column + 1] + usize::from(wanted != found);
                    replaced.min(edits[row + 1][column] + 1).min(edits[row][column + 1] + 1)
                }
            };
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_takes_what_the_program_printed_in_its_place() {
        let text = |text: &str| Piece::Text(text.to_owned());
        let pieces = [text("Hello "), Piece::AnyText, text(", good morning")];
        let filled = fill(&pieces, "Hello Ada, good mornin");
        assert_eq!(filled, "Hello Ada, good morning");
        assert_eq!(fill(&pieces, "Hello Ada, good night"), "Hello Ada, good morning");
        assert_eq!(fill(&pieces, ""), "Hello …, good morning");
    }
}

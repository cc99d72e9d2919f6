//! Boards side by side, cut down to the squares around a fault.

use std::ops::Range;

use super::game::Size;
use crate::report::text::plain;

/// Three boards of this many rows and columns fit a report of 80 columns.
const MOST_SHOWN: usize = 5;
const GAP: usize = 4;

fn span(around: usize, length: usize) -> Range<usize> {
    let start = around.saturating_sub(MOST_SHOWN / 2).min(length.saturating_sub(MOST_SHOWN));
    start..length.min(start + MOST_SHOWN)
}

/// Whether a picture leaves some of a board of this size out.
pub fn is_cut(size: Size) -> bool {
    size.rows.max(size.columns) > MOST_SHOWN
}

/// The part of each board that lies around `square`, under its label.
pub fn side_by_side(size: Size, square: usize, boards: &[(String, &[char])]) -> String {
    let rows = span(square / size.columns, size.rows);
    let columns = span(square % size.columns, size.columns);
    let mut lines = vec![String::new(); rows.len() + 2];
    for (label, board) in boards {
        let drawn = plain(&size.draw_part(board, rows.clone(), columns.clone()));
        let block = format!("{label}\n{drawn}");
        let width = block.lines().map(|line| line.chars().count()).max().unwrap_or(0) + GAP;
        for (line, part) in lines.iter_mut().zip(block.lines()) {
            *line += &format!("{part:width$}");
        }
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

//! Chooses the referee's commands from what a player sees.

use std::collections::{BTreeSet, VecDeque};

use serde::Deserialize;

use super::game::{CLOSED, FLAG, Size, is_open, number_on};
use crate::random::Random;

/// How the referee plays.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// Tries to win.
    Careful,
    /// Opens a mine as soon as it knows one.
    Reckless,
    /// Every other command names a square that is open.
    Repeating,
    /// Quits at once.
    Quitting,
    /// Quits at once, to compare the mines of one game with those of the next.
    Comparing,
    /// Puts some flags in the way of the spreading.
    Fenced,
    /// Tries to flag every square.
    Flagging,
    /// Starts with commands that make no sense.
    Clumsy,
}

/// The referee's side of one game.
pub struct Player {
    size: Size,
    style: Style,
    random: Random,
    planned: VecDeque<String>,
    turns: usize,
}

/// The closed squares whose contents one number alone gives away.
#[derive(Default)]
struct Deduced {
    mines: BTreeSet<usize>,
    safe: BTreeSet<usize>,
}

impl Player {
    /// A player who has seen nothing yet.
    pub fn new(size: Size, style: Style) -> Self {
        let mut random = Random::fresh();
        let mut squares: Vec<usize> = (0..size.squares()).collect();
        random.shuffle(&mut squares);
        Self { size, style, random, planned: opening(size, style, &squares).into(), turns: 0 }
    }

    /// The command to give on `board`.
    pub fn next(&mut self, board: &[char]) -> String {
        self.turns += 1;
        if let Some(planned) = self.planned.pop_front() {
            return planned;
        }
        // A program that never ends the game is told to.
        let Some(target) = self.target(board).filter(|_| self.turns <= 4 * board.len() + 20) else {
            return "quit".to_owned();
        };
        if self.style == Style::Repeating && self.turns.is_multiple_of(2) {
            let open: Vec<usize> = (0..board.len()).filter(|&at| is_open(board[at])).collect();
            if let Some(&square) = self.random.pick(&open) {
                let verb = if self.turns.is_multiple_of(4) { "flag" } else { "open" };
                return command(self.size, verb, square);
            }
        }
        command(self.size, if board[target] == FLAG { "flag" } else { "open" }, target)
    }

    /// The square to open next: a known one, or else a guess, or else one that has a flag.
    fn target(&mut self, board: &[char]) -> Option<usize> {
        let Deduced { mines, safe } = self.deduce(board);
        let known =
            Vec::from_iter(if self.style == Style::Reckless { mines.clone() } else { safe });
        let unknown = |symbol: char| -> Vec<usize> {
            (0..board.len()).filter(|at| board[*at] == symbol && !mines.contains(at)).collect()
        };
        let choices = [known, unknown(CLOSED), unknown(FLAG)];
        choices.iter().find_map(|squares| self.random.pick(squares).copied())
    }

    fn deduce(&self, board: &[char]) -> Deduced {
        let mut clues = Vec::new();
        for square in (0..board.len()).filter(|&square| is_open(board[square])) {
            let mut closed = self.size.neighbours(square);
            closed.retain(|&other| !is_open(board[other]));
            clues.push((number_on(board[square]), closed));
        }
        let mut known = Deduced::default();
        for (count, closed) in &clues {
            if *count == closed.len() {
                known.mines.extend(closed);
            }
        }
        for (count, closed) in &clues {
            if *count == closed.iter().filter(|square| known.mines.contains(square)).count() {
                known.safe.extend(closed.iter().filter(|square| !known.mines.contains(square)));
            }
        }
        known
    }
}

/// The commands that a style starts with, whatever the board. `squares` are all, in any order.
fn opening(size: Size, style: Style, squares: &[usize]) -> Vec<String> {
    let flag = |square: &usize| command(size, "flag", *square);
    let mut commands = Vec::new();
    match style {
        Style::Careful | Style::Reckless | Style::Repeating => {}
        Style::Quitting | Style::Comparing => commands.push("quit".to_owned()),
        Style::Fenced => commands.extend(squares.iter().take(4).map(flag)),
        Style::Flagging => {
            let first = squares[0];
            commands
                .extend(["flag", "open", "flag", "flag"].map(|verb| command(size, verb, first)));
            commands.extend(squares[1..].iter().map(flag));
            commands.extend([flag(&first), flag(&squares[squares.len() - 1])]);
        }
        Style::Clumsy => {
            for (row, column) in [(0, 1), (1, 0), (size.rows + 1, 1), (1, size.columns + 1)] {
                commands.extend(["open", "flag"].map(|verb| format!("{verb} {row} {column}")));
            }
            commands.extend(["dig 1 1", "open -1 1"].map(str::to_owned));
        }
    }
    commands
}

fn command(size: Size, verb: &str, square: usize) -> String {
    let (row, column) = size.place(square);
    format!("{verb} {row} {column}")
}

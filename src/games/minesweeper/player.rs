//! Chooses the referee's commands from what a player sees.

use std::collections::{BTreeSet, VecDeque};

use super::game::{CLOSED, FLAG, Size, is_open};
use crate::random::Random;

pub struct Player {
    size: Size,
    style: String,
    random: Random,
    planned: VecDeque<String>,
    turns: usize,
}

impl Player {
    /// `None` for an unknown style.
    pub fn new(size: Size, style: &str) -> Option<Self> {
        let mut player = Self {
            size,
            style: style.to_owned(),
            random: Random::fresh(),
            planned: VecDeque::new(),
            turns: 0,
        };
        let mut squares: Vec<usize> = (0..size.squares()).collect();
        player.random.shuffle(&mut squares);
        let on = |verb, square| command(size, verb, square);
        let (rows, columns) = (size.rows, size.columns);
        player.planned = match style {
            "careful" | "reckless" | "repeating" => Vec::new(),
            "quitting" => vec!["quit".to_owned()],
            "fenced" => squares.iter().take(4).map(|&square| on("flag", square)).collect(),
            "flagging" => {
                let first = ["flag", "open", "flag", "flag"].map(|verb| on(verb, squares[0]));
                let last = squares
                    .last()
                    .into_iter()
                    .flat_map(|&last| [on("flag", squares[0]), on("flag", last)]);
                first
                    .into_iter()
                    .chain(squares[1..].iter().map(|&square| on("flag", square)))
                    .chain(last)
                    .collect()
            }
            "clumsy" => {
                let outside = [(0, 1), (1, 0), (rows + 1, 1), (1, columns + 1)];
                let off_board = outside.iter().flat_map(|(row, column)| {
                    ["open", "flag"].map(|verb| format!("{verb} {row} {column}"))
                });
                off_board.chain(["dig 1 1", "open -1 1"].map(str::to_owned)).collect()
            }
            _ => return None,
        }
        .into();
        Some(player)
    }

    pub fn next(&mut self, board: &[char]) -> String {
        self.turns += 1;
        if let Some(planned) = self.planned.pop_front() {
            return planned;
        }
        let squares = |test: &dyn Fn(char) -> bool| {
            (0..board.len()).filter(|&square| test(board[square])).collect::<Vec<_>>()
        };
        let (mines, safe) = self.deduce(board);
        let known: Vec<usize> = if self.style == "reckless" {
            mines.iter().copied().collect()
        } else {
            safe.into_iter().collect()
        };
        let guesses: Vec<usize> = squares(&|square| square == CLOSED)
            .into_iter()
            .filter(|square| !mines.contains(square))
            .collect();
        let flagged: Vec<usize> = squares(&|square| square == FLAG)
            .into_iter()
            .filter(|square| !mines.contains(square))
            .collect();
        let choices = [known, guesses, flagged];
        let target = choices.iter().find_map(|squares| self.random.pick(squares).copied());
        match (target, self.random.pick(&squares(&is_open)).copied()) {
            // A program that never ends the game is told to.
            (None, _) => "quit".to_owned(),
            _ if self.turns > 4 * board.len() + 20 => "quit".to_owned(),
            (_, Some(open)) if self.style == "repeating" && self.turns.is_multiple_of(2) => {
                command(self.size, if self.turns % 4 == 2 { "open" } else { "flag" }, open)
            }
            (Some(square), _) => {
                command(self.size, if board[square] == FLAG { "flag" } else { "open" }, square)
            }
        }
    }

    /// The squares that one number alone shows to be mined, and those that it shows to be safe.
    fn deduce(&self, board: &[char]) -> (BTreeSet<usize>, BTreeSet<usize>) {
        let clues = || {
            (0..board.len()).filter(|&square| is_open(board[square])).map(|square| {
                let closed: Vec<usize> = self
                    .size
                    .neighbours(square)
                    .into_iter()
                    .filter(|&other| !is_open(board[other]))
                    .collect();
                (board[square].to_digit(10).unwrap_or(0) as usize, closed)
            })
        };
        let mines: BTreeSet<usize> = clues()
            .filter(|(count, closed)| *count == closed.len())
            .flat_map(|(_, closed)| closed)
            .collect();
        let satisfied = clues().filter(|(count, closed)| {
            *count == closed.iter().filter(|square| mines.contains(square)).count()
        });
        let safe = satisfied
            .flat_map(|(_, closed)| closed)
            .filter(|square| !mines.contains(square))
            .collect();
        (mines, safe)
    }
}

fn command(size: Size, verb: &str, square: usize) -> String {
    let (row, column) = size.place(square);
    format!("{verb} {row} {column}")
}

//! Console Minesweeper: the game that people play, and the referee that plays a student's.

mod evidence;
mod game;
mod picture;
mod player;
pub mod referee;
mod replay;
mod screen;

use std::io::{self, BufRead, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};

use self::game::{Command, Game, Size};
use super::ask;
use crate::random::Random;
use crate::report::text::plain;

crate::text::catalogue::catalogue!("messages.toml");

const SETUP_PROMPT: &str = "Rows, columns and percent of mines?";
const COMMAND_PROMPT: &str = "Command?";
const REFUSAL: &str = "Not allowed.";
const COMMANDS: &str = "The commands are: open ROW COLUMN, flag ROW COLUMN, and quit.";

/// The model solution. A person at a terminal also gets colours and help.
pub fn play(input: &mut impl BufRead, output: &mut impl Write) -> io::Result<()> {
    let is_for_a_person = io::stdout().is_terminal();
    let has_colours = is_for_a_person && AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    if is_for_a_person {
        writeln!(output, "Start with, say: 9 9 10. {COMMANDS}")?;
    }
    let (size, percent) = ask_for_a_board(input, output)?;
    let mut random = Random::fresh();
    let mines = (0..size.squares()).map(|_| random.between(1, 100) <= percent as u64);
    let mut game = Game::new(size, mines.collect());
    loop {
        let board = size.draw(&game.board());
        let board = if has_colours { board } else { plain(&board) };
        writeln!(output, "{board}Score: {}", game.score())?;
        if let Some(ending) = game.ending {
            return writeln!(output, "{}", ending.message());
        }
        if game.obey(Command::parse(&ask(COMMAND_PROMPT, input, output)?, size)) {
            continue;
        }
        if is_for_a_person {
            writeln!(output, "{REFUSAL} {COMMANDS}")?;
        } else {
            writeln!(output, "{REFUSAL}")?;
        }
    }
}

/// The size, and the percent of mines.
fn ask_for_a_board(input: &mut impl BufRead, output: &mut impl Write) -> io::Result<(Size, usize)> {
    loop {
        let answer = ask(SETUP_PROMPT, input, output)?;
        let numbers: Vec<usize> =
            answer.split_whitespace().map_while(|word| word.parse().ok()).collect();
        if let [rows @ 1..=30, columns @ 1..=30, percent @ 0..=99] = numbers[..] {
            return Ok((Size { rows, columns }, percent));
        }
        writeln!(output, "{REFUSAL} A side is 1 to 30 squares, and the percent 0 to 99.")?;
    }
}

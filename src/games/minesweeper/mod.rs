//! Console Minesweeper: the game that people play, and the referee that plays a student's.

mod game;
mod player;
pub mod referee;
mod screen;

use std::io::{self, BufRead, IsTerminal, Write};

use self::game::{Game, Size};
use super::ask;
use crate::random::Random;

crate::text::catalogue::catalogue!("messages.toml");

const SETUP_PROMPT: &str = "Rows, columns and percent of mines?";
const COMMAND_PROMPT: &str = "Command?";
const REFUSAL: &str = "Not allowed.";
const COMMANDS: &str = "The commands are: open ROW COLUMN, flag ROW COLUMN, and quit.";

pub fn play(input: &mut impl BufRead, output: &mut impl Write) -> io::Result<()> {
    let colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
        && io::stdout().is_terminal();
    if io::stdout().is_terminal() {
        writeln!(output, "Start with, say: 9 9 10. {COMMANDS}")?;
    }
    let (size, percent) = loop {
        let numbers: Vec<usize> = ask(SETUP_PROMPT, input, output)?
            .split_whitespace()
            .map_while(|word| word.parse().ok())
            .collect();
        match numbers[..] {
            [rows @ 1..=30, columns @ 1..=30, percent @ 0..=99] => {
                break (Size { rows, columns }, percent);
            }
            _ => writeln!(output, "{REFUSAL} A side is 1 to 30 squares, and the percent 0 to 99.")?,
        }
    };
    let mut random = Random::fresh();
    let mut game = Game::new(
        size,
        (0..size.squares()).map(|_| random.between(1, 100) <= percent as u64).collect(),
    );
    loop {
        writeln!(output, "{}Score: {}", size.draw(&game.board(), colour), game.score())?;
        if let Some(ending) = game.ending {
            return writeln!(output, "{}", ending.message());
        }
        if !game.obey(&ask(COMMAND_PROMPT, input, output)?) {
            let help = if io::stdout().is_terminal() { COMMANDS } else { "" };
            writeln!(output, "{}", format!("{REFUSAL} {help}").trim_end())?;
        }
    }
}

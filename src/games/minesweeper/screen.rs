//! Reads what a student's program shows after a command. Spacing and letter case are free.

use std::io::{self, BufRead};

use super::game::{BLANK, CLOSED, Ending, FLAG, MINE, Size};
use super::{COMMAND_PROMPT, REFUSAL};
use crate::text::pattern;

pub struct Screen {
    /// `None` if no whole board of the right size was drawn.
    pub board: Option<Vec<char>>,
    pub score: Option<usize>,
    pub refused: bool,
    pub ending: Option<Ending>,
    /// It asks for a command. Otherwise its output has ended.
    pub asks: bool,
}

/// All up to a question mark that ends `prompt`, or up to the end. Tells which it was.
pub fn read_until(prompt: &str, input: &mut impl BufRead) -> io::Result<(String, bool)> {
    let mut bytes = Vec::new();
    while input.read_until(b'?', &mut bytes)? > 0 {
        if bytes.to_ascii_lowercase().ends_with(prompt.to_lowercase().as_bytes()) {
            return Ok((String::from_utf8_lossy(&bytes).into_owned(), true));
        }
    }
    Ok((String::from_utf8_lossy(&bytes).into_owned(), false))
}

impl Screen {
    pub fn read(size: Size, input: &mut impl BufRead) -> io::Result<Self> {
        let (text, asks) = read_until(COMMAND_PROMPT, input)?;
        let says = |message: &str| {
            text.to_lowercase().contains(message.to_lowercase().trim_end_matches(['.', '!']))
        };
        let mut rows: Vec<Vec<char>> = Vec::new();
        for line in text.lines() {
            let words: Vec<&str> = line.split_whitespace().collect();
            let symbol = |word: &&str| {
                word.parse::<char>()
                    .ok()
                    .filter(|&c| [CLOSED, FLAG, MINE, BLANK].contains(&c) || c.is_ascii_digit())
            };
            let squares: Option<Vec<char>> = words
                .iter()
                .skip(1)
                .map(symbol)
                .map(|c| c.map(|c| if c == '0' { BLANK } else { c }))
                .collect();
            if let Some((number, squares)) = words
                .first()
                .and_then(|word| word.parse::<usize>().ok())
                .zip(squares.filter(|row| row.len() == size.columns))
            {
                // If it draws the board twice, the last one counts.
                rows.truncate(if number == 1 { 0 } else { rows.len() });
                rows.extend((number == rows.len() + 1).then_some(squares));
            }
        }
        Ok(Self {
            board: (rows.len() == size.rows).then(|| rows.concat()),
            score: pattern!(r"(?i)score:\s*(\d+)")
                .captures_iter(&text)
                .last()
                .and_then(|score| score[1].parse().ok()),
            refused: says(REFUSAL),
            ending: [Ending::Lost, Ending::Won, Ending::Quit]
                .into_iter()
                .find(|ending| says(ending.message())),
            asks,
        })
    }
}

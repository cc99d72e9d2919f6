//! The rules.

use anstyle::AnsiColor;

pub const CLOSED: char = '#';
pub const FLAG: char = 'F';
pub const MINE: char = '*';
pub const BLANK: char = '.';
const POINTS_PER_SQUARE: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub rows: usize,
    pub columns: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Won,
    Lost,
    Quit,
}

pub struct Game {
    size: Size,
    mines: Vec<bool>,
    squares: Vec<char>,
    pub ending: Option<Ending>,
}

pub fn is_open(square: char) -> bool {
    square == BLANK || square.is_ascii_digit()
}

impl Ending {
    pub fn message(self) -> &'static str {
        match self {
            Self::Won => "You won!",
            Self::Lost => "You lost!",
            Self::Quit => "You quit.",
        }
    }
}

impl Size {
    pub fn squares(self) -> usize {
        self.rows * self.columns
    }

    /// The row and the column, counted from 1.
    pub fn place(self, square: usize) -> (usize, usize) {
        (square / self.columns + 1, square % self.columns + 1)
    }

    pub fn neighbours(self, square: usize) -> Vec<usize> {
        let (row, column) = (square / self.columns, square % self.columns);
        let near = |at: usize, length: usize| at.saturating_sub(1)..(at + 2).min(length);
        let block = near(row, self.rows).flat_map(|row| {
            near(column, self.columns).map(move |column| row * self.columns + column)
        });
        block.filter(|&other| other != square).collect()
    }

    pub fn draw(self, board: &[char], colour: bool) -> String {
        let width = self.rows.max(self.columns).to_string().len();
        let symbol = |&square: &char| {
            let style = match square {
                _ if !colour => anstyle::Style::new(),
                CLOSED | BLANK => anstyle::Style::new().dimmed(),
                FLAG => AnsiColor::Yellow.on_default().bold(),
                '1' => AnsiColor::Cyan.on_default(),
                '2' => AnsiColor::Green.on_default(),
                MINE => AnsiColor::Red.on_default().bold(),
                _ => AnsiColor::Magenta.on_default(),
            };
            format!(" {style}{square:>width$}{style:#}")
        };
        let header: String =
            (1..=self.columns).map(|column| format!(" {column:>width$}")).collect();
        let rows = board.chunks(self.columns).zip(1..).map(|(row, number)| {
            format!("{number:>width$}{}\n", row.iter().map(symbol).collect::<String>())
        });
        format!("{:width$}{header}\n{}", "", rows.collect::<String>())
    }
}

impl Game {
    pub fn new(size: Size, mines: Vec<bool>) -> Self {
        Self { size, squares: vec![CLOSED; mines.len()], mines, ending: None }
    }

    pub fn score(&self) -> usize {
        POINTS_PER_SQUARE * self.squares.iter().filter(|&&square| is_open(square)).count()
    }

    /// What the player sees.
    pub fn board(&self) -> Vec<char> {
        self.squares
            .iter()
            .zip(&self.mines)
            .map(|(&square, &mine)| if mine && self.ending.is_some() { MINE } else { square })
            .collect()
    }

    /// Returns false if the command is not allowed, and then nothing changes.
    pub fn obey(&mut self, command: &str) -> bool {
        let words: Vec<&str> = command.split_whitespace().collect();
        let index = |word: &str, length: usize| {
            word.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < length)
        };
        let (verb, square) = match words[..] {
            ["quit"] => return self.ending.replace(Ending::Quit).is_none(),
            [verb, row, column] => {
                (verb, index(row, self.size.rows).zip(index(column, self.size.columns)))
            }
            _ => return false,
        };
        let Some(square) = square.map(|(row, column)| row * self.size.columns + column) else {
            return false;
        };
        let flags_left = self.squares.iter().filter(|&&square| square == FLAG).count()
            < self.mines.iter().filter(|&&mine| mine).count();
        match (verb, self.squares[square]) {
            ("flag", FLAG) => self.squares[square] = CLOSED,
            ("flag", CLOSED) if flags_left => self.squares[square] = FLAG,
            ("open", CLOSED) if self.mines[square] => self.ending = Some(Ending::Lost),
            ("open", CLOSED) => self.open(square),
            _ => return false,
        }
        true
    }

    fn open(&mut self, first: usize) {
        let mut spreading = vec![first];
        while let Some(square) = spreading.pop() {
            if self.squares[square] == CLOSED {
                let neighbours = self.size.neighbours(square);
                let count = neighbours.iter().filter(|&&other| self.mines[other]).count();
                self.squares[square] =
                    if count == 0 { BLANK } else { char::from(b'0' + count as u8) };
                spreading.extend(neighbours.into_iter().filter(|_| count == 0));
            }
        }
        if self.squares.iter().zip(&self.mines).all(|(&square, &mine)| mine || is_open(square)) {
            self.ending = Some(Ending::Won);
        }
    }
}

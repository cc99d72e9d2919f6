//! The rules.

use std::ops::Range;

use anstyle::{AnsiColor, Style};

/// A square that is not opened.
pub const CLOSED: char = '#';
/// A closed square with a flag.
pub const FLAG: char = 'F';
/// A mine, once the game is over.
pub const MINE: char = '*';
/// An open square with no mined neighbour.
pub const BLANK: char = '.';
const POINTS_PER_SQUARE: usize = 5;

/// The size of a board, whose squares are numbered row by row from 0.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub rows: usize,
    pub columns: usize,
}

/// How a game ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Won,
    Lost,
    Quit,
}

/// A line that a player typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Open(usize),
    Flag(usize),
    Quit,
    /// An unknown word, or a square off the board.
    Nonsense,
}

/// A board with its mines.
pub struct Game {
    size: Size,
    mines: Vec<bool>,
    squares: Vec<char>,
    pub ending: Option<Ending>,
}

/// Whether a symbol is that of an open square.
pub fn is_open(square: char) -> bool {
    square == BLANK || square.is_ascii_digit()
}

/// How many mined neighbours the symbol of an open square tells of.
pub fn number_on(square: char) -> usize {
    square.to_digit(10).unwrap_or(0) as usize
}

fn style_of(square: char) -> Style {
    match square {
        CLOSED | BLANK => Style::new().dimmed(),
        FLAG => AnsiColor::Yellow.on_default().bold(),
        '1' => AnsiColor::Cyan.on_default(),
        '2' => AnsiColor::Green.on_default(),
        MINE => AnsiColor::Red.on_default().bold(),
        _ => AnsiColor::Magenta.on_default(),
    }
}

impl Ending {
    /// Every ending.
    pub const ALL: [Self; 3] = [Self::Won, Self::Lost, Self::Quit];

    /// What the program prints last.
    pub fn message(self) -> &'static str {
        match self {
            Self::Won => "You won!",
            Self::Lost => "You lost!",
            Self::Quit => "You quit.",
        }
    }
}

impl Command {
    /// What `line` asks for on a board of `size`.
    pub fn parse(line: &str, size: Size) -> Self {
        let index = |word: &str, length: usize| {
            word.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < length)
        };
        let square = |row, column| {
            Some(index(row, size.rows)? * size.columns + index(column, size.columns)?)
        };
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["quit"] => Self::Quit,
            ["open", row, column] => square(row, column).map_or(Self::Nonsense, Self::Open),
            ["flag", row, column] => square(row, column).map_or(Self::Nonsense, Self::Flag),
            _ => Self::Nonsense,
        }
    }

    /// The square that it names, if that is on the board.
    pub fn square(self) -> Option<usize> {
        match self {
            Self::Open(square) | Self::Flag(square) => Some(square),
            Self::Quit | Self::Nonsense => None,
        }
    }
}

impl Size {
    /// How many squares there are.
    pub fn squares(self) -> usize {
        self.rows * self.columns
    }

    /// The row and the column, counted from 1.
    pub fn place(self, square: usize) -> (usize, usize) {
        (square / self.columns + 1, square % self.columns + 1)
    }

    /// The up to eight squares around one.
    pub fn neighbours(self, square: usize) -> Vec<usize> {
        let near = |at: usize, length: usize| at.saturating_sub(1)..(at + 2).min(length);
        let mut neighbours = Vec::new();
        for row in near(square / self.columns, self.rows) {
            for column in near(square % self.columns, self.columns) {
                neighbours.push(row * self.columns + column);
            }
        }
        neighbours.retain(|&other| other != square);
        neighbours
    }

    /// The whole board as the handout draws it, in colour.
    pub fn draw(self, board: &[char]) -> String {
        self.draw_part(board, 0..self.rows, 0..self.columns)
    }

    /// Draws some of the rows and columns of `board`, which count from 0.
    pub fn draw_part(self, board: &[char], rows: Range<usize>, columns: Range<usize>) -> String {
        let width = rows.end.max(columns.end).to_string().len();
        let mut out = " ".repeat(width);
        for column in columns.clone() {
            out += &format!(" {:>width$}", column + 1);
        }
        for row in rows {
            out += &format!("\n{:>width$}", row + 1);
            for &square in &board[row * self.columns..][columns.clone()] {
                let style = style_of(square);
                out += &format!(" {style}{square:>width$}{style:#}");
            }
        }
        out + "\n"
    }
}

impl Game {
    /// A game in which every square is closed.
    pub fn new(size: Size, mines: Vec<bool>) -> Self {
        Self { size, squares: vec![CLOSED; mines.len()], mines, ending: None }
    }

    /// A game that goes on from a board that was shown.
    pub fn resumed(size: Size, mines: Vec<bool>, board: &[char]) -> Self {
        let squares = board.iter().map(|&square| if square == MINE { CLOSED } else { square });
        Self { size, squares: squares.collect(), mines, ending: None }
    }

    /// The points for the squares that are open.
    pub fn score(&self) -> usize {
        POINTS_PER_SQUARE * self.squares.iter().filter(|&&square| is_open(square)).count()
    }

    /// What the player sees.
    pub fn board(&self) -> Vec<char> {
        let mut board = self.squares.clone();
        for (square, &mine) in board.iter_mut().zip(&self.mines) {
            if mine && self.ending.is_some() {
                *square = MINE;
            }
        }
        board
    }

    /// How many of a square's neighbours are mined.
    pub fn mines_around(&self, square: usize) -> usize {
        self.size.neighbours(square).into_iter().filter(|&other| self.mines[other]).count()
    }

    /// Returns false if the command is not allowed, and then nothing changes.
    pub fn obey(&mut self, command: Command) -> bool {
        let symbol = command.square().map(|square| self.squares[square]);
        match (command, symbol) {
            (Command::Quit, _) => self.ending = Some(Ending::Quit),
            (Command::Flag(square), Some(FLAG)) => self.squares[square] = CLOSED,
            (Command::Flag(square), Some(CLOSED)) if self.has_a_flag_left() => {
                self.squares[square] = FLAG
            }
            (Command::Open(square), Some(CLOSED)) if self.mines[square] => {
                self.ending = Some(Ending::Lost)
            }
            (Command::Open(square), Some(CLOSED)) => self.open(square),
            _ => return false,
        }
        true
    }

    fn has_a_flag_left(&self) -> bool {
        let flags = self.squares.iter().filter(|&&square| square == FLAG).count();
        flags < self.mines.iter().filter(|&&mine| mine).count()
    }

    fn open(&mut self, first: usize) {
        let mut spreading = vec![first];
        while let Some(square) = spreading.pop() {
            if self.squares[square] != CLOSED {
                continue;
            }
            match self.mines_around(square) {
                0 => {
                    self.squares[square] = BLANK;
                    spreading.extend(self.size.neighbours(square));
                }
                count => self.squares[square] = char::from(b'0' + count as u8),
            }
        }
        if self.squares.iter().zip(&self.mines).all(|(&square, &mine)| mine || is_open(square)) {
            self.ending = Some(Ending::Won);
        }
    }
}

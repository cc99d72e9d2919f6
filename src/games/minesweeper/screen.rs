//! Reads what a student's program shows after a command. Spacing and letter case are free, and
//! text of the student's own is set aside.

use std::io::{self, BufRead, Write};

use super::game::{BLANK, CLOSED, Ending, FLAG, MINE, Size, is_open};
use super::{COMMAND_PROMPT, REFUSAL, SETUP_PROMPT};
use crate::text::pattern;

/// The program's reaction to one input.
#[derive(Default)]
pub struct Screen {
    /// `None` if no whole board of the right size was drawn.
    pub board: Option<Vec<char>>,
    pub score: Option<usize>,
    pub refused: bool,
    pub ending: Option<Ending>,
    /// It asks for a command. Otherwise its output has ended.
    pub asks: bool,
}

/// What is known of how the program asks for a command.
#[derive(Clone, Copy, PartialEq)]
enum Asking {
    /// The first screen is still to come.
    Unknown,
    /// The first screen was taken to end with its score, so its prompt is still to come.
    PromptDue,
    AsInTheHandout,
    /// In other words or in none, so each screen is taken to end with its score.
    Otherwise,
}

/// The referee's end of the program's input and output.
pub struct Console<R, W> {
    size: Size,
    from_program: R,
    to_program: W,
    asking: Asking,
    has_asked_for_the_size: bool,
    /// The lines that the handout does not have.
    pub own_lines: Vec<String>,
}

impl Screen {
    /// Whether its board is that of a game that is over, whatever the program says.
    pub fn looks_over(&self) -> bool {
        self.board.as_ref().is_some_and(|board| {
            board.contains(&MINE) || board.iter().all(|&square| is_open(square))
        })
    }
}

/// A message as it is looked for: in lower case, and without its last mark.
fn words_of(message: &str) -> String {
    message.trim_end_matches(['.', '!', '?']).to_lowercase()
}

/// The number and the squares of a line that is a row of the board.
fn row(line: &str, size: Size) -> Option<(usize, Vec<char>)> {
    let mut words = line.split_whitespace();
    let number = words.next()?.parse().ok()?;
    let mut squares = Vec::new();
    for word in words {
        squares.push(match word.parse().ok()? {
            '0' => BLANK,
            symbol @ (CLOSED | FLAG | MINE | BLANK | '1'..='9') => symbol,
            _ => return None,
        });
    }
    (squares.len() == size.columns).then_some((number, squares))
}

impl<R: BufRead, W: Write> Console<R, W> {
    /// Waits for the program's first output, so that the size is typed after its question.
    pub fn open(size: Size, mut from_program: R, to_program: W) -> io::Result<Option<Self>> {
        if from_program.fill_buf()?.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            size,
            from_program,
            to_program,
            asking: Asking::Unknown,
            has_asked_for_the_size: false,
            own_lines: Vec::new(),
        }))
    }

    /// The handout's prompts that the program has done without.
    pub fn missing_prompts(&self) -> Vec<&'static str> {
        let mut missing = Vec::new();
        if !self.has_asked_for_the_size {
            missing.push(SETUP_PROMPT);
        }
        if self.asking == Asking::Otherwise {
            missing.push(COMMAND_PROMPT);
        }
        missing
    }

    /// If the program has gone, the screen that is missing says so.
    fn type_line(&mut self, line: &str) {
        let _ = writeln!(self.to_program, "{line}").and_then(|()| self.to_program.flush());
    }

    /// The next line, or the start of one that ends with the prompt. `None` at the end.
    fn next_piece(&mut self) -> io::Result<Option<String>> {
        let prompt = COMMAND_PROMPT.as_bytes();
        let mut piece = Vec::new();
        while let Some(&byte) = self.from_program.fill_buf()?.first() {
            self.from_program.consume(1);
            piece.push(byte);
            let last = &piece[piece.len().saturating_sub(prompt.len())..];
            if byte == b'\n' || last.eq_ignore_ascii_case(prompt) {
                break;
            }
        }
        Ok((!piece.is_empty()).then(|| String::from_utf8_lossy(&piece).into_owned()))
    }

    /// Types `line`, and reads the reaction.
    pub fn enter(&mut self, line: &str) -> io::Result<Screen> {
        self.type_line(line);
        let mut screen = Screen::default();
        let mut rows: Vec<Vec<char>> = Vec::new();
        while let Some(piece) = self.next_piece()? {
            if let Some((number, squares)) = row(&piece, self.size) {
                // If it draws the board twice, the last one counts.
                if number == 1 {
                    rows.clear();
                }
                if number == rows.len() + 1 {
                    rows.push(squares);
                }
                screen.board = (rows.len() == self.size.rows).then(|| rows.concat());
                if self.asking == Asking::PromptDue {
                    self.asking = Asking::Otherwise;
                }
            } else {
                self.take_text(&piece, &mut screen);
            }
            if piece.to_lowercase().ends_with(&COMMAND_PROMPT.to_lowercase()) {
                let was_due = self.asking == Asking::PromptDue;
                self.asking = Asking::AsInTheHandout;
                if !was_due {
                    return Ok(Screen { asks: true, ..screen });
                }
            }
            let is_whole = screen.board.is_some() && screen.score.is_some();
            let goes_on = screen.ending.is_none() && !screen.looks_over() && line != "quit";
            if is_whole && goes_on && self.asking != Asking::AsInTheHandout {
                if self.asking == Asking::Unknown {
                    self.asking = Asking::PromptDue;
                }
                return Ok(Screen { asks: true, ..screen });
            }
        }
        Ok(screen)
    }

    /// Reads a line that is no row of the board.
    fn take_text(&mut self, line: &str, screen: &mut Screen) {
        let lower = line.to_lowercase();
        self.has_asked_for_the_size |= lower.contains(&words_of(SETUP_PROMPT));
        // A greeting may well tell how the game is won and lost.
        let is_greeting = self.asking == Asking::Unknown && screen.board.is_none();
        let says = |message: &str| !is_greeting && lower.contains(&words_of(message));
        screen.refused |= says(REFUSAL);
        if let Some(score) = pattern!(r"score:\s*(\d+)").captures(&lower).filter(|_| !is_greeting) {
            screen.score = score[1].parse().ok();
        }
        if let Some(ending) = Ending::ALL.into_iter().find(|ending| says(ending.message())) {
            if screen.ending.is_none() {
                // For a program that keeps its window open until Enter is pressed.
                self.type_line("");
            }
            if screen.ending != Some(Ending::Lost) {
                screen.ending = Some(ending);
            }
        }
        let handouts_text = pattern!(
            r"(?i)(rows, columns and percent of mines|not allowed|you (won|lost|quit))[.!?:]*|command\?|score:\s*\d+|^[\s\d]+$|(\s+\d+)+\s*$"
        );
        let own = handouts_text.replace_all(line, "");
        if !own.trim().is_empty() {
            self.own_lines.push(own.trim().to_owned());
        }
    }
}

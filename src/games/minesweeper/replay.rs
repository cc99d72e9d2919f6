//! Checks each turn of a finished game against the mines that its last board revealed.
//!
//! A turn is replayed from the board that the program itself showed before it. So one fault does
//! not spoil the rest of the game, which still shows what the program does right.

use super::evidence::Behaviour::{self, *};
use super::evidence::{Contradiction, Observed};
use super::game::{BLANK, CLOSED, Command, Ending, FLAG, Game, MINE, Size, is_open, number_on};
use super::screen::Screen;
use super::{COMMAND_PROMPT, MESSAGES, REFUSAL, picture};
use crate::text::catalogue::{Lang, say};

/// One input, and the program's reaction to it.
pub struct Exchange {
    /// `None` for the size, which starts the game.
    pub command: Option<Command>,
    pub screen: Screen,
}

/// A turn, with what the rules make of it.
struct PlayedTurn<'a> {
    size: Size,
    lang: Lang,
    command: Option<Command>,
    allowed: bool,
    screen: &'a Screen,
    before: &'a [char],
    shown: &'a [char],
    /// The game as it should be after the command, and its board.
    game: Game,
    right: Vec<char>,
    /// The game's last board.
    last: &'a [char],
}

/// The behaviour that a command tries on `board`, as far as one can tell without the mines.
pub fn tried_by(command: Option<Command>, board: &[char]) -> Behaviour {
    match command {
        None => DrawsTheBoard,
        Some(Command::Quit) => Quits,
        Some(Command::Nonsense) => RefusesNonsense,
        Some(Command::Open(at) | Command::Flag(at)) if is_open(board[at]) => RefusesOpenSquares,
        Some(Command::Open(at)) if board[at] == FLAG => FlagBlocksOpening,
        Some(Command::Open(_)) => OpensOnlyWhatItShould,
        Some(Command::Flag(_)) => TogglesFlags,
    }
}

/// The behaviour that ends a game in this way.
pub fn behaviour_of(ending: Ending) -> Behaviour {
    match ending {
        Ending::Won => Wins,
        Ending::Lost => Loses,
        Ending::Quit => Quits,
    }
}

/// Adds what each exchange shows to `evidence`. Each has a board, and the last one is `last`.
pub fn replay(size: Size, lang: Lang, game: &[Exchange], last: &[char], evidence: &mut Observed) {
    let mines: Vec<bool> = last.iter().map(|&square| square == MINE).collect();
    let closed = vec![CLOSED; size.squares()];
    let mut before = &closed[..];
    for (input, Exchange { command, screen }) in (1..).zip(game) {
        let shown = screen.board.as_deref().unwrap_or(before);
        let mut game = Game::resumed(size, mines.clone(), before);
        let allowed = command.is_none_or(|command| game.obey(command));
        let right = game.board();
        let command = *command;
        let turn =
            PlayedTurn { size, lang, command, allowed, screen, before, shown, game, right, last };
        turn.judge(input, evidence);
        before = shown;
    }
}

impl PlayedTurn<'_> {
    fn judge(&self, input: usize, evidence: &mut Observed) {
        let wrong_number = self.wrong_number();
        let wrong_move = self.wrong_move();
        let opened = self.newly_open().count();
        if wrong_move.is_none() {
            evidence.hold(self.exercised());
            if self.newly_open().any(|square| self.right[square] != BLANK) {
                evidence.hold([CountsNeighbours]);
            }
        }
        // A wrong count makes the spreading wrong too, and a wrong move the score.
        match (wrong_number, wrong_move) {
            (Some(fault), None) => evidence.add(fault, input),
            (Some(fault), Some(_)) | (None, Some(fault)) => return evidence.add(fault, input),
            (None, None) => {}
        }
        match self.wrong_score() {
            Some(fault) => evidence.add(fault, input),
            None if opened > 0 => evidence.hold([KeepsTheScore]),
            None => {}
        }
    }

    fn squares(&self) -> std::ops::Range<usize> {
        0..self.size.squares()
    }

    fn newly_open(&self) -> impl Iterator<Item = usize> {
        self.squares().filter(|&at| is_open(self.right[at]) && !is_open(self.before[at]))
    }

    /// The behaviour that the command is about.
    fn subject(&self) -> Behaviour {
        match tried_by(self.command, self.before) {
            TogglesFlags if !self.allowed => LimitsFlags,
            OpensOnlyWhatItShould if self.game.ending == Some(Ending::Lost) => Loses,
            tried => tried,
        }
    }

    fn exercised(&self) -> Vec<Behaviour> {
        let mut behaviours = vec![self.subject()];
        behaviours.extend(self.game.ending.map(behaviour_of));
        if self.right.contains(&MINE) {
            behaviours.push(ShowsTheMines);
        }
        if self.newly_open().count() > 1 {
            behaviours.push(Spreads);
        }
        for blank in self.newly_open().filter(|&at| self.right[at] == BLANK) {
            if self.size.neighbours(blank).iter().any(|&other| self.before[other] == FLAG) {
                behaviours.push(FlagStopsSpreading);
            }
        }
        behaviours
    }

    fn name(&self, square: usize) -> String {
        let (row, column) = self.size.place(square);
        say!(self.lang, "square", row = row, column = column)
    }

    /// A fault, with a picture of the boards around `square`.
    fn fault_at(&self, square: usize, behaviour: Behaviour, message: String) -> Contradiction {
        let lang = self.lang;
        let boards = [
            (say!(lang, "shown"), self.shown),
            (say!(lang, "right"), &self.right[..]),
            (say!(lang, "at-end"), self.last),
        ];
        let mut message =
            format!("{message}\n{}", picture::side_by_side(self.size, square, &boards));
        if picture::is_cut(self.size) {
            message += &format!("\n{}", say!(lang, "part-of-the-board"));
        }
        behaviour.broken(message)
    }

    fn wrong_number(&self) -> Option<Contradiction> {
        let square = self.squares().find(|&at| {
            let is_safe = is_open(self.shown[at]) && self.last[at] != MINE;
            is_safe && number_on(self.shown[at]) != self.game.mines_around(at)
        })?;
        let message = say!(
            self.lang,
            "number",
            square = self.name(square),
            shown = number_on(self.shown[square]),
            right = self.game.mines_around(square)
        );
        Some(self.fault_at(square, CountsNeighbours, message))
    }

    /// Whether a square is closed, flagged or open as it should be, whatever its number.
    fn agrees(&self, square: usize) -> bool {
        let (shown, right) = (self.shown[square], self.right[square]);
        let drops_a_flag = self.game.ending.is_some() && right == FLAG && shown == CLOSED;
        shown == right || is_open(shown) && is_open(right) || drops_a_flag
    }

    fn wrong_move(&self) -> Option<Contradiction> {
        self.wrong_refusal()
            .or_else(|| self.wrong_result())
            .or_else(|| self.wrong_square())
            .or_else(|| self.wrong_message())
    }

    /// It obeyed what it should refuse, or refused what it should obey.
    fn wrong_refusal(&self) -> Option<Contradiction> {
        let lang = self.lang;
        let changed = self.squares().find(|&square| !self.agrees(square));
        let at = self.command.and_then(Command::square).or(changed).unwrap_or(0);
        let square = self.name(at);
        let message = match self.subject() {
            _ if self.allowed && !self.screen.refused => return None,
            TogglesFlags => say!(lang, "refused-flag", square = square, message = REFUSAL),
            OpensOnlyWhatItShould | Loses => {
                let message = say!(lang, "refused", square = square, message = REFUSAL);
                return Some(self.fault_at(at, OpensOnlyWhatItShould, message));
            }
            _ if self.allowed => say!(lang, "needless-refusal", message = REFUSAL),
            _ if changed.is_none() && self.screen.ending.is_none() => return None,
            LimitsFlags if self.shown[at] == FLAG => say!(lang, "too-many-flags", square = square),
            FlagBlocksOpening => say!(lang, "opened-flag", square = square),
            _ => say!(lang, "obeyed", message = REFUSAL),
        };
        Some(self.fault_at(at, self.subject(), message))
    }

    /// It won or lost where it should not, or did not where it should.
    fn wrong_result(&self) -> Option<Contradiction> {
        let lang = self.lang;
        let at = self.command.and_then(Command::square)?;
        let square = self.name(at);
        let is_left = |other: &usize| self.last[*other] != MINE && !is_open(self.shown[*other]);
        let left = self.squares().find(is_left);
        Some(match (self.game.ending, self.screen.ending) {
            (None, Some(Ending::Won)) => self.fault_at(left?, Wins, say!(lang, "early-win")),
            (None | Some(Ending::Won), Some(Ending::Lost)) => {
                self.fault_at(at, Loses, say!(lang, "false-loss", square = square))
            }
            (Some(Ending::Lost), ending) if self.screen.asks || ending == Some(Ending::Won) => {
                self.fault_at(at, Loses, say!(lang, "no-loss", square = square))
            }
            (Some(Ending::Won), None) if self.screen.asks && left.is_none() => {
                self.fault_at(at, Wins, say!(lang, "no-win"))
            }
            _ => return None,
        })
    }

    fn wrong_square(&self) -> Option<Contradiction> {
        let lang = self.lang;
        let wrong: Vec<usize> = self.squares().filter(|&square| !self.agrees(square)).collect();
        // A game that should have ended also lacks its mines, which is not the cause.
        let at = *wrong.iter().find(|&&at| self.right[at] != MINE).or(wrong.first())?;
        let square = self.name(at);
        let (right, shown) = (self.right[at], self.shown[at]);
        let is_named = self.command.and_then(Command::square) == Some(at);
        Some(match right {
            _ if is_open(right) && shown == CLOSED => {
                let behaviour = if is_named { OpensOnlyWhatItShould } else { Spreads };
                self.fault_at(at, behaviour, say!(lang, "not-opened", square = square))
            }
            FLAG if is_open(shown) => {
                self.fault_at(at, FlagStopsSpreading, say!(lang, "through-flag", square = square))
            }
            CLOSED if is_open(shown) => {
                self.fault_at(at, self.subject(), say!(lang, "opened", square = square))
            }
            _ => {
                let message = say!(lang, "symbol", square = square, shown = shown, right = right);
                self.fault_at(at, self.subject(), message)
            }
        })
    }

    /// The board is right, and what follows it is not.
    fn wrong_message(&self) -> Option<Contradiction> {
        let lang = self.lang;
        if self.game.ending != self.screen.ending {
            let due = self.game.ending.map_or(COMMAND_PROMPT, Ending::message);
            let behaviour = self.game.ending.map_or(self.subject(), behaviour_of);
            return Some(behaviour.broken(say!(lang, "ending", message = due)));
        }
        if !self.allowed && !self.screen.refused {
            return Some(self.subject().broken(say!(lang, "obeyed", message = REFUSAL)));
        }
        None
    }

    fn wrong_score(&self) -> Option<Contradiction> {
        let right = self.game.score();
        let message = match self.screen.score {
            Some(shown) if shown == right => return None,
            Some(shown) => say!(self.lang, "score", shown = shown, right = right),
            None => return Some(KeepsTheScore.broken(say!(self.lang, "no-score", right = right))),
        };
        let behaviour = if self.allowed { KeepsTheScore } else { self.subject() };
        Some(behaviour.broken(message))
    }
}

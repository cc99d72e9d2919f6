//! Plays a student's own random board, then replays the game on the mines that it revealed.
//! Every rejection is a contradiction, so a right program passes whatever its dice do.
//!
//! A case's input is `ROWS COLUMNS PERCENT STYLE GAMES`. Each game after the first is a new pass.

use std::fs;
use std::io::{self, BufRead, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::evidence::Behaviour::{self, *};
use super::evidence::{Contradiction, Observed};
use super::game::{CLOSED, Command, Ending, MINE, Size};
use super::player::{Player, Style};
use super::replay::{Exchange, behaviour_of, replay, tried_by};
use super::screen::{Console, Screen};
use super::{COMMAND_PROMPT, MESSAGES, SETUP_PROMPT, picture};
use crate::files::Fingerprint;
use crate::games::{feedback_lang, invalid};
use crate::run::referee::{ACCEPTS, REJECTS};
use crate::text::catalogue::{Lang, say};

/// A program may seed its generator with the clock's seconds, so a board may repeat for a while.
const SAME_BOARD_FOR: Duration = Duration::from_secs(3);
const PAUSE: Duration = Duration::from_millis(1100);
/// A game reports this many kinds of line of the student's own, and this much of each.
const MOST_OWN_LINES: usize = 3;
const QUOTED_CHARACTERS: usize = 40;

/// One pass of a case.
struct Pass<'a> {
    size: Size,
    percent: usize,
    style: Style,
    /// With this one.
    games_left: usize,
    /// What an earlier pass wants remembered.
    memory: &'a [&'a str],
    lang: Lang,
}

/// Referees one game by the Kattis protocol, and returns the exit code.
pub fn judge(arguments: &[String], input: impl BufRead, output: impl Write) -> io::Result<u8> {
    let [case, _, feedback, ..] = arguments else {
        return Err(invalid("give INPUT ANSWER FEEDBACK_FOLDER"));
    };
    let case = fs::read_to_string(case)?;
    let feedback = Path::new(feedback);
    let words: Vec<&str> = case.split_whitespace().collect();
    let pass =
        Pass::parse(&words).ok_or_else(|| invalid("a case is ROWS COLUMNS PERCENT STYLE GAMES"))?;
    let mut evidence = Observed::default();
    let mut memory = None;
    match Console::open(pass.size, input, output)? {
        None => {
            let message = say!(pass.lang, "no-question", prompt = SETUP_PROMPT);
            evidence.add(DrawsTheBoard.broken(message), 0);
        }
        Some(mut console) => {
            let game = pass.play(&mut console)?;
            memory = pass.assess(&game, &mut evidence);
            // Beside a fault, an unknown line may be a broken part of the game.
            if evidence.fault().is_none() {
                pass.add_slips(&console.missing_prompts(), &console.own_lines, &mut evidence);
            }
        }
    }
    fs::write(feedback.join("behaviours.txt"), evidence.listing())?;
    if let Some(fault) = evidence.fault() {
        fs::write(feedback.join("teammessage.txt"), &fault.message)?;
        return Ok(REJECTS as u8);
    }
    if let Some(memory) = memory {
        let games_left = pass.games_left.saturating_sub(1);
        let next = format!("{} {games_left} {memory}\n", words[..4].join(" "));
        fs::write(feedback.join("nextpass.in"), next)?;
    }
    Ok(ACCEPTS as u8)
}

impl<'a> Pass<'a> {
    fn parse(words: &'a [&'a str]) -> Option<Self> {
        let [rows, columns, percent, style, games, memory @ ..] = words else { return None };
        let side = |word: &str| word.parse().ok().filter(|side| *side > 0);
        Some(Self {
            size: Size { rows: side(rows)?, columns: side(columns)? },
            percent: percent.parse().ok()?,
            style: serde_json::from_value((*style).into()).ok()?,
            games_left: games.parse().ok()?,
            memory,
            lang: feedback_lang(),
        })
    }

    /// Plays until the game is over, or the program cannot be played on.
    fn play(&self, console: &mut Console<impl BufRead, impl Write>) -> io::Result<Vec<Exchange>> {
        let mut player = Player::new(self.size, self.style);
        let mut game = Vec::new();
        let mut line = format!("{} {} {}", self.size.rows, self.size.columns, self.percent);
        let mut command = None;
        loop {
            let screen = console.enter(&line)?;
            let goes_on = screen.asks && screen.ending.is_none() && command != Some(Command::Quit);
            let next = screen.board.as_ref().filter(|_| goes_on).map(|board| player.next(board));
            game.push(Exchange { command, screen });
            let Some(next) = next else { return Ok(game) };
            command = Some(Command::parse(&next, self.size));
            line = next;
        }
    }

    /// Judges a game. If another is due, returns what that one must remember.
    fn assess(&self, game: &[Exchange], evidence: &mut Observed) -> Option<String> {
        let end = &game.last()?.screen;
        let last = end.board.as_deref().unwrap_or_default();
        if game[0].screen.board.is_some() {
            evidence.hold([DrawsTheBoard]);
        }
        if let Some(fault) = self.unfinished(game).or_else(|| self.unrevealed(end, last)) {
            evidence.add(fault, game.len());
            return None;
        }
        if let Some(mine) = last.iter().position(|&square| square == MINE && self.percent == 0) {
            let board =
                picture::side_by_side(self.size, mine, &[(say!(self.lang, "at-end"), last)]);
            let message = format!("{}\n{board}", say!(self.lang, "on-empty"));
            evidence.add(NoMinesAtZeroPercent.broken(message), game.len());
        }
        // With nothing but mines, a game may as well be won before its first command.
        if end.ending != Some(Ending::Won) || last.iter().any(|&square| square != MINE) {
            replay(self.size, self.lang, game, last, evidence);
        }
        if evidence.fault().is_some() {
            return None;
        }
        evidence.hold(self.purposes());
        if self.style == Style::Comparing {
            return self.compare_with_earlier(last, evidence);
        }
        (self.games_left > 1).then(String::new)
    }

    /// The fault of a game that did not come to an end as any game must.
    fn unfinished(&self, game: &[Exchange]) -> Option<Contradiction> {
        let lang = self.lang;
        let (Exchange { command, screen }, earlier) = game.split_last()?;
        let before = earlier.last().and_then(|exchange| exchange.screen.board.as_deref());
        let tried = tried_by(*command, before.unwrap_or_default());
        let is_over = screen.looks_over() || *command == Some(Command::Quit);
        Some(match (&screen.board, screen.ending) {
            (_, Some(ending)) if screen.asks => {
                behaviour_of(ending).broken(say!(lang, "goes-on", message = ending.message()))
            }
            (None, Some(_)) => ShowsTheMines.broken(say!(lang, "no-last-board")),
            (Some(_), Some(_)) => return None,
            (Some(_), None) if screen.asks => Quits.broken(say!(lang, "no-quit")),
            // The replay tells which message it lacks.
            (Some(_), None) if is_over => return None,
            (None, None) if screen.asks || screen.score.is_some() => {
                let Size { rows, columns } = self.size;
                tried.broken(say!(lang, "no-board", rows = rows, columns = columns))
            }
            (_, None) => {
                let endings = Ending::ALL.map(|ending| format!("{:?}", ending.message()));
                let endings = endings.join(", ");
                tried.broken(say!(lang, "stops", endings = endings, prompt = COMMAND_PROMPT))
            }
        })
    }

    /// The fault of a last board with no mine, where there must be one.
    fn unrevealed(&self, end: &Screen, last: &[char]) -> Option<Contradiction> {
        let has_a_number = self.percent > 0 && last.iter().any(char::is_ascii_digit);
        let has_mines = has_a_number && last.contains(&CLOSED)
            || end.ending == Some(Ending::Lost)
            || self.style == Style::Comparing;
        (has_mines && !last.contains(&MINE))
            .then(|| ShowsTheMines.broken(say!(self.lang, "no-mines-shown")))
    }

    /// What a game is there to try. If nothing failed they count as held, since the program's own
    /// dice may have left no chance to try them.
    fn purposes(&self) -> Vec<Behaviour> {
        let mut purposes = match self.style {
            Style::Careful if self.percent > 0 => vec![CountsNeighbours],
            Style::Reckless => vec![Loses],
            Style::Repeating => vec![RefusesOpenSquares],
            Style::Fenced => vec![FlagStopsSpreading],
            Style::Flagging if self.percent > 0 => vec![TogglesFlags, FlagBlocksOpening],
            _ => Vec::new(),
        };
        if self.percent == 0 {
            purposes.push(NoMinesAtZeroPercent);
        }
        purposes
    }

    /// What the next pass must remember, if one is needed: this board, and when it was first seen.
    fn compare_with_earlier(&self, last: &[char], evidence: &mut Observed) -> Option<String> {
        let board = String::from_iter(last);
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let [earlier, first_seen] = self.memory else { return Some(format!("{board} {now}")) };
        if *earlier != board {
            evidence.hold([LaysNewMines]);
            return None;
        }
        // The extra pause covers the time between a program's start and the end of its pass.
        let age = now.saturating_sub(first_seen.parse().unwrap_or(now));
        if age >= (SAME_BOARD_FOR + PAUSE).as_millis() {
            evidence.add(LaysNewMines.broken(say!(self.lang, "same-board")), 2);
            return None;
        }
        std::thread::sleep(PAUSE);
        Some(format!("{board} {first_seen}"))
    }

    /// A prompt in other words is among the student's own lines, and is not charged twice.
    fn add_slips(&self, missing_prompts: &[&str], own_lines: &[String], evidence: &mut Observed) {
        let lang = self.lang;
        for line in own_lines {
            if evidence.slips.len() == MOST_OWN_LINES {
                break;
            }
            // Lines that start with the same word are taken to come from one statement.
            let mut words = line.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty());
            let name = Fingerprint::default().add(words.next().unwrap_or_default()).short(8);
            let text: String = line.chars().take(QUOTED_CHARACTERS).collect();
            let mut message = if text == *line {
                say!(lang, "own-line", text = text)
            } else {
                say!(lang, "own-long-line", text = text)
            };
            if let Some(prompt) = missing_prompts.first() {
                message += &format!(" {}", say!(lang, "no-prompt", prompt = prompt));
            }
            evidence.slips.entry(format!("own-line-{name}")).or_insert(message);
        }
        if let Some(prompt) = missing_prompts.first().filter(|_| own_lines.is_empty()) {
            evidence.slips.insert("no-prompt".to_owned(), say!(lang, "no-prompt", prompt = prompt));
        }
    }
}

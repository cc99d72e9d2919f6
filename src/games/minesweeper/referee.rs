//! Plays a student's own random board, then replays the game on the mines that it revealed.
//! Every rejection is a contradiction, so a right program passes whatever its dice do.
//!
//! A case's input is `ROWS COLUMNS PERCENT STYLE GAMES`. Each game after the first is a new pass.

use std::fs;
use std::io::{self, BufRead, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::MESSAGES;
use super::game::{CLOSED, Ending, FLAG, Game, MINE, Size, is_open};
use super::player::Player;
use super::screen::{Screen, read_until};
use super::{COMMAND_PROMPT, REFUSAL};
use crate::games::invalid;
use crate::run::referee::{ACCEPTS, REJECTS};
use crate::text::catalogue::{Lang, say};

/// A program may seed its generator with the clock's seconds, so a board may repeat for a while.
const SAME_BOARD_FOR: Duration = Duration::from_secs(3);
const PAUSE: Duration = Duration::from_millis(1100);

struct Match {
    size: Size,
    lang: Lang,
    commands: Vec<String>,
    screens: Vec<Screen>,
}

pub fn judge(
    arguments: &[String],
    input: &mut impl BufRead,
    output: &mut impl Write,
) -> io::Result<u8> {
    let [case, _, feedback, ..] = arguments else {
        return Err(invalid("give INPUT ANSWER FEEDBACK_FOLDER"));
    };
    let (case, feedback) = (fs::read_to_string(case)?, Path::new(feedback));
    let words: Vec<&str> = case.split_whitespace().collect();
    let bad_case = || invalid("a case is ROWS COLUMNS PERCENT STYLE GAMES");
    let number =
        |at: usize| words.get(at).and_then(|word| word.parse::<usize>().ok()).ok_or_else(bad_case);
    let (size, percent, games) =
        (Size { rows: number(0)?, columns: number(1)? }, number(2)?, number(4)?);
    let compares_boards = words[3] == "comparing";
    let player = Player::new(size, if compares_boards { "quitting" } else { words[3] })
        .ok_or_else(bad_case)?;
    let lang = if std::env::var("GRADER_LANG").is_ok_and(|lang| lang == "fi") {
        Lang::Fi
    } else {
        Lang::En
    };

    let mut played = Match { size, lang, commands: Vec::new(), screens: Vec::new() };
    let verdict =
        played.play(percent, player, input, output)?.and_then(|()| played.replay(percent));
    let next = verdict.and_then(|mines| match compares_boards {
        true => compare_with_earlier(&mines, &words[5..], lang),
        false => Ok((games > 1).then(String::new)),
    });
    match next {
        Err(reason) => fs::write(feedback.join("teammessage.txt"), reason).map(|()| REJECTS as u8),
        Ok(None) => Ok(ACCEPTS as u8),
        Ok(Some(memory)) => {
            let next = format!("{} {} {memory}\n", words[..4].join(" "), games.saturating_sub(1));
            fs::write(feedback.join("nextpass.in"), next).map(|()| ACCEPTS as u8)
        }
    }
}

/// What the next pass must remember, if one is needed: this board, and when it was first seen.
fn compare_with_earlier(
    mines: &[bool],
    memory: &[&str],
    lang: Lang,
) -> Result<Option<String>, String> {
    let board: String = mines.iter().map(|&mine| if mine { MINE } else { CLOSED }).collect();
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    match memory {
        [earlier, _] if *earlier != board => Ok(None),
        // The extra pause covers the time between a program's start and the end of its pass.
        [_, first]
            if now.saturating_sub(first.parse().unwrap_or(now))
                >= (SAME_BOARD_FOR + PAUSE).as_millis() =>
        {
            Err(say!(lang, "same-board"))
        }
        [_, first] => {
            std::thread::sleep(PAUSE);
            Ok(Some(format!("{board} {first}")))
        }
        _ => Ok(Some(format!("{board} {now}"))),
    }
}

impl Match {
    fn play(
        &mut self,
        percent: usize,
        mut player: Player,
        input: &mut impl BufRead,
        output: &mut impl Write,
    ) -> io::Result<Result<(), String>> {
        let (lang, Size { rows, columns }) = (self.lang, self.size);
        if !read_until("?", input)?.1 {
            return Ok(Err(say!(lang, "no-question", prompt = super::SETUP_PROMPT)));
        }
        let mut command = format!("{rows} {columns} {percent}");
        loop {
            // If the program has gone, the screen that is missing says so.
            let _ = writeln!(output, "{command}").and_then(|()| output.flush());
            let screen = Screen::read(self.size, input)?;
            let next = match (&screen.board, screen.ending, screen.asks) {
                (_, Some(ending), true) => {
                    return Ok(Err(say!(lang, "goes-on", message = ending.message())));
                }
                (_, None, false) => {
                    let endings = [Ending::Won, Ending::Lost, Ending::Quit]
                        .map(|ending| format!("{:?}", ending.message()))
                        .join(", ");
                    return Ok(Err(say!(
                        lang,
                        "stops",
                        endings = endings,
                        prompt = COMMAND_PROMPT
                    )));
                }
                (None, ..) => {
                    return Ok(Err(say!(lang, "no-board", rows = rows, columns = columns)));
                }
                (Some(_), None, true) if command == "quit" => {
                    return Ok(Err(say!(lang, "no-quit")));
                }
                (Some(board), None, true) => Some(player.next(board)),
                (Some(_), Some(_), false) => None,
            };
            self.commands.push(command);
            self.screens.push(screen);
            match next {
                Some(next) => command = next,
                None => return Ok(Ok(())),
            }
        }
    }

    /// The mines, if every screen agrees with them.
    fn replay(&self, percent: usize) -> Result<Vec<bool>, String> {
        let lang = self.lang;
        let last = self.screens.last().and_then(|screen| screen.board.clone()).unwrap_or_default();
        let mines: Vec<bool> = last.iter().map(|&square| square == MINE).collect();
        if percent == 0 && mines.contains(&true) {
            return Err(format!("{}\n{}", say!(lang, "on-empty"), self.size.draw(&last, false)));
        }
        // With nothing but mines, a game may as well be won before its first command.
        if !mines.contains(&false)
            && self.screens.last().is_some_and(|screen| screen.ending == Some(Ending::Won))
        {
            return Ok(mines);
        }
        let mut game = Game::new(self.size, mines.clone());
        for (turn, (command, screen)) in self.commands.iter().zip(&self.screens).enumerate() {
            let allowed = turn == 0 || game.obey(command);
            if let Some(fault) = self.contradiction(&game, screen, allowed, command) {
                let labels = [
                    say!(lang, "shown", command = command),
                    say!(lang, "right"),
                    say!(lang, "at-end"),
                ];
                let boards = [screen.board.clone().unwrap_or_default(), game.board(), last];
                return Err(format!("{fault}\n{}", self.side_by_side(&labels, &boards)));
            }
        }
        Ok(mines)
    }

    fn contradiction(
        &self,
        game: &Game,
        screen: &Screen,
        allowed: bool,
        command: &str,
    ) -> Option<String> {
        let (lang, right) = (self.lang, game.board());
        let shown = screen.board.as_deref().unwrap_or_default();
        let agrees = |square: usize| {
            shown[square] == right[square]
                || game.ending.is_some() && (right[square], shown[square]) == (FLAG, CLOSED)
        };
        let wrong_number = (0..right.len())
            .find(|&square| is_open(shown[square]) && is_open(right[square]) && !agrees(square));
        let wrong = wrong_number.or((0..right.len()).find(|&square| !agrees(square)));
        let words: Vec<&str> = command.split(' ').collect();
        let at = |square| {
            let (row, column) = self.size.place(square);
            say!(lang, "square", row = row, column = column)
        };
        let named = words.get(1).zip(words.get(2)).map_or(String::new(), |(row, column)| {
            say!(lang, "square", row = row, column = column)
        });
        if !allowed && (wrong.is_some() || screen.ending.is_some()) {
            return Some(match (words[0], wrong.map(|square| right[square])) {
                ("flag", Some(CLOSED)) if wrong.is_some_and(|square| at(square) == named) => {
                    say!(lang, "too-many-flags", square = named)
                }
                ("open", _)
                    if (0..right.len())
                        .any(|square| at(square) == named && right[square] == FLAG) =>
                {
                    say!(lang, "opened-flag", square = named)
                }
                _ => say!(lang, "obeyed", message = REFUSAL),
            });
        }
        if allowed && screen.refused {
            return Some(match words[0] {
                "flag" => say!(lang, "refused-flag", square = named, message = REFUSAL),
                _ => say!(lang, "refused", square = named, message = REFUSAL),
            });
        }
        match (game.ending, screen.ending) {
            (None, Some(Ending::Won)) if wrong_number.is_none() => {
                return Some(say!(lang, "early-win"));
            }
            (None | Some(Ending::Won), Some(Ending::Lost)) => {
                return Some(say!(lang, "false-loss", square = named));
            }
            (Some(Ending::Lost), None | Some(Ending::Won)) => {
                return Some(say!(lang, "no-loss", square = named));
            }
            (Some(Ending::Won), None)
                if (0..right.len()).all(|square| right[square] == MINE || agrees(square)) =>
            {
                return Some(say!(lang, "no-win"));
            }
            _ => {}
        }
        let wrong = wrong_number
            .or((0..right.len()).find(|&square| {
                !agrees(square) && (game.ending.is_none() || right[square] != MINE)
            }))
            .or(wrong);
        if let Some(square) = wrong {
            return Some(match (right[square], shown[square]) {
                (right, shown) if is_open(right) && is_open(shown) => {
                    let count = |square: char| square.to_digit(10).unwrap_or(0);
                    say!(
                        lang,
                        "number",
                        square = at(square),
                        shown = count(shown),
                        right = count(right)
                    )
                }
                (right, CLOSED) if is_open(right) => {
                    say!(lang, "not-opened", square = at(square))
                }
                (FLAG, shown) if is_open(shown) => {
                    say!(lang, "through-flag", square = at(square))
                }
                (CLOSED, shown) if is_open(shown) => {
                    say!(lang, "opened", square = at(square))
                }
                (right, shown) => {
                    say!(lang, "symbol", square = at(square), shown = shown, right = right)
                }
            });
        }
        if screen.score != Some(game.score()) {
            return Some(say!(
                lang,
                "score",
                shown = screen.score.map_or("?".to_owned(), |score| score.to_string()),
                right = game.score()
            ));
        }
        if game.ending != screen.ending {
            return Some(say!(
                lang,
                "ending",
                message = game.ending.map_or(COMMAND_PROMPT, Ending::message)
            ));
        }
        (!allowed && !screen.refused).then(|| say!(lang, "obeyed", message = REFUSAL))
    }

    fn side_by_side(&self, labels: &[String; 3], boards: &[Vec<char>; 3]) -> String {
        let columns =
            [0, 1, 2].map(|at| format!("{}\n{}", labels[at], self.size.draw(&boards[at], false)));
        let row = |line: usize| {
            let cell = |column: &String| {
                format!(
                    "{:1$}",
                    column.lines().nth(line).unwrap_or_default(),
                    column.lines().map(|line| line.chars().count()).max().unwrap_or(0) + 4
                )
            };
            columns.iter().map(cell).collect::<String>().trim_end().to_owned() + "\n"
        };
        (0..self.size.rows + 2).map(row).collect()
    }
}

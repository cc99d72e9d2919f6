//! The reference programs of the bundled assignments, and their referee, checker and generator.
//! Nothing else in `src` knows about a particular assignment.

mod bidding;
mod minesweeper;
mod tikkupeli;

use std::io::{self, BufRead, Write};
use std::process::ExitCode;

use crate::text::catalogue::Lang;

/// The games that people can play.
pub const NAMES: [&str; 3] = ["tikkupeli", "minesweeper", "bidding"];
/// A program that does nothing, which no assignment may let pass.
pub const EMPTY: &str = "empty";

/// Runs a bundled program on the standard streams. `None` if there is no such program.
pub fn play(name: &str, arguments: &[String]) -> Option<ExitCode> {
    let input = &mut io::stdin().lock();
    let output = &mut io::BufWriter::new(io::stdout().lock());
    let played = match name {
        "tikkupeli" => tikkupeli::play(input, output).map(|()| 0),
        "minesweeper" => minesweeper::play(input, output).map(|()| 0),
        "minesweeper-referee" => minesweeper::referee::judge(arguments, input, &mut *output),
        "bidding" => bidding::solve(input, output).map(|()| 0),
        "bidding-checker" => bidding::checker::check(arguments, input),
        "bidding-generator" => bidding::generate(arguments, output).map(|()| 0),
        EMPTY => Ok(0),
        _ => return None,
    };
    let flushed = output.flush();
    Some(match played {
        Ok(code) if code != 0 || flushed.is_ok() => code.into(),
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("{name}: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::FAILURE,
    })
}

/// The language in which the grader wants a referee's or a checker's messages.
fn feedback_lang() -> Lang {
    if std::env::var("GRADER_LANG").is_ok_and(|lang| lang == "fi") { Lang::Fi } else { Lang::En }
}

fn invalid(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message.into())
}

fn ask(prompt: &str, input: &mut impl BufRead, output: &mut impl Write) -> io::Result<String> {
    writeln!(output, "{prompt}")?;
    output.flush()?;
    let mut line = Vec::new();
    match input.read_until(b'\n', &mut line)? {
        0 => Err(invalid("the input ended before the game did")),
        _ => Ok(String::from_utf8_lossy(&line)
            .trim_start_matches('\u{feff}')
            .trim_end_matches(['\r', '\n'])
            .to_owned()),
    }
}

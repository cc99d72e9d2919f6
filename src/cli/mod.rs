//! The commands: arguments in, exit code out. Only this module prints.

mod author;
mod check;
mod doctor;
mod export;
mod grade;
mod handout;
mod options;
mod play;
mod reference;
mod review;
mod serve;
mod verify;
mod watch;

use std::io::Write;
use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{Parser, Subcommand};

use crate::error::{Doing, Error, Result};
use crate::report::text::{BAD, BOLD, defuse, paint};
use crate::text::catalogue::say;
use crate::text::visible;

crate::text::catalogue::catalogue!("messages.toml");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Success = 0,
    /// The program or the assignment fell short, or a submission needs a person's look.
    FellShort = 1,
    /// Wrong usage, or a broken assignment.
    BadRequest = 2,
    /// The grader could not do its job.
    Fault = 3,
    Interrupted = 130,
}

const EXAMPLES: &str = "\
Examples:
  grader handout tikkupeli                               Read the assignment
  grader check tikkupeli tikkupeli.py                    Check your own program
  grader grade tikkupeli submissions.zip --out results   Grade a class
  grader new my-exercise                                 Start an assignment

Exit codes: 0 passed, 1 fell short or needs a look, 2 wrong usage or a broken assignment,
3 the grader could not do its job and gave no score.";

/// Grades console programs by holding a conversation with them
#[derive(Parser)]
#[command(name = "grader", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check one program, and say what to fix
    Check(check::Check),
    /// Grade a class, from a course system's download or a folder
    Grade(grade::Grade),
    /// Review a graded class and settle it, in the browser or by command
    Review(review::Review),
    /// Let students check in a browser, and let A+ grade through this machine
    Serve(serve::Serve),
    /// Make a working assignment to start from
    New(author::New),
    /// Write cases by exploring the reference
    Generate(author::Generate),
    /// Check that an assignment is sound
    Verify(verify::Verify),
    /// Play the model solution, or your own program
    Play(play::Play),
    /// Show what an assignment asks for
    Handout(handout::Handout),
    /// Play with the reference, and save the game as a case
    Record(author::Record),
    /// Turn example runs that were pasted from a course page into cases
    Import(author::Import),
    /// Make a Gradescope autograder, or a copy of an assignment for students
    Export(export::Export),
    /// Join the results of a class that was graded in shards
    Merge(grade::Merge),
    /// Show what this machine offers, and how to get what is missing
    Doctor,
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
    /// Print the JSON Schema of a file that the grader reads or writes
    Schema { file: reference::Schema },
}

/// Runs the command that the arguments name.
pub fn main() -> ExitCode {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        Err(mistake) => match missing_verb(&mistake) {
            Some(error) => return ExitCode::from(complain(&error) as u8),
            None => mistake.exit(),
        },
    };
    let done = match command {
        Command::Check(check) => check.run(),
        Command::Grade(grade) => grade.run(),
        Command::Merge(merge) => merge.run(),
        Command::Review(review) => review.run(),
        Command::Serve(serve) => serve.run(),
        Command::Verify(verify) => verify.run(),
        Command::New(new) => new.run(),
        Command::Record(record) => record.run(),
        Command::Import(import) => import.run(),
        Command::Generate(generate) => generate.run(),
        Command::Export(export) => export.run(),
        Command::Play(play) => match play.run_bundled() {
            Some(code) => return code,
            None => play.run(),
        },
        Command::Handout(handout) => handout.run(),
        Command::Doctor => doctor::run(),
        Command::Completions { shell } => reference::completions(shell),
        Command::Man => reference::man(),
        Command::Schema { file } => reference::schema(file),
    };
    ExitCode::from(done.unwrap_or_else(|error| complain(&error)) as u8)
}

/// The error for `grader tikkupeli.py` and its like.
fn missing_verb(mistake: &clap::Error) -> Option<Error> {
    // A mistyped command gets the parser's own suggestion.
    let is_mistyped = mistake.get(ContextKind::SuggestedSubcommand).is_some();
    let words: Vec<String> =
        std::env::args_os().skip(1).take(2).map(|word| word.to_string_lossy().into()).collect();
    if mistake.kind() != ErrorKind::InvalidSubcommand || is_mistyped && !words[0].contains('.') {
        return None;
    }
    let lang = crate::text::locale_lang();
    let words: Vec<&str> =
        words.iter().map(String::as_str).filter(|word| !word.starts_with('-')).collect();
    let advice = check::meant::command("check", &words, lang)?;
    Some(Error::Usage(format!("{}\n{advice}", say!(lang, "no-command", word = words.first()?))))
}

fn complain(error: &Error) -> Exit {
    let message = defuse(&visible::lines(&error.to_string())).replace("\n::", "\n: :");
    note(&format!("{} {message}", paint(BAD.bold(), "error:")));
    match error {
        Error::Review { .. } => Exit::FellShort,
        Error::Usage(_) | Error::Author(_) | Error::Missing(_) => Exit::BadRequest,
        Error::Fault { .. } => Exit::Fault,
        Error::Interrupted => Exit::Interrupted,
    }
}

/// To standard output, with colours only where they are wanted. A closed pipe is no error.
fn print(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        written => written.doing("write to standard output"),
    }
}

/// A line to standard error. If that is closed, there is nowhere to say so.
fn note(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// Tells the user what an assignment's author probably did not mean.
fn warn(warnings: &[String]) {
    for warning in warnings {
        note(&format!("{} {}", paint(BOLD, "warning:"), defuse(&visible::line(warning))));
    }
}

//! An automated grader and transcript tester for console programs.
//!
//! The commands are the interface. This library exists for the binaries, and has their two entry
//! points alone. `docs/architecture.md` is the map of the code.

mod assignment;
mod author;
mod build;
mod class;
mod cli;
mod course;
mod error;
mod files;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod games;
mod interrupt;
mod language;
mod pipeline;
mod random;
mod report;
mod run;
#[cfg(test)]
#[path = "../tests/seeded/mod.rs"]
mod seeded;
mod serve;
mod submission;
mod text;
mod time;

use std::process::ExitCode;

use grader_core::{compare, feedback, judge, limits, points, result, score};

/// Runs the `grader` command with this process's arguments. It starts its own binary again as a
/// helper, so it must be the first thing that `main` does.
pub fn main() -> ExitCode {
    #[cfg(linux_kernel)]
    if std::env::args_os().nth(1).is_some_and(|argument| argument == run::keeper::ARGUMENT) {
        run::keeper::main();
    }
    cli::main()
}

/// Runs a bundled reference program on standard input and output.
pub fn play(name: &str) -> ExitCode {
    games::play(name, &[]).unwrap_or(ExitCode::FAILURE)
}

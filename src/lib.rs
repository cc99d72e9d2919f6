//! An automated grader and transcript tester for console programs.
//!
//! The commands are the interface. This library exists for the binaries, and has their two entry
//! points alone. `docs/architecture.md` is the map of the code.

mod assignment;
mod author;
mod build;
mod class;
mod cli;
mod compare;
mod error;
mod feedback;
mod files;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod games;
mod interrupt;
mod language;
mod limits;
mod pipeline;
mod points;
mod random;
mod report;
mod result;
mod run;
mod score;
mod sets;
mod submission;
mod text;

use std::process::ExitCode;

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

/// The same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    let default = Config::default();
    // With PROPTEST_CASES set, every run tries new cases.
    match std::env::var_os("PROPTEST_CASES") {
        Some(_) => Config { failure_persistence: None, ..default },
        None => Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..default },
    }
}

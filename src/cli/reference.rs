//! What the binary can say of itself: completions, the man page and JSON Schemas.

use clap::{CommandFactory, ValueEnum};
use schemars::schema_for;

use super::{Cli, Exit, print};
use crate::error::{Doing, Result};

/// A file that has a JSON Schema.
#[derive(Clone, Copy, ValueEnum)]
pub enum Schema {
    /// assignment.toml
    Manifest,
    /// The JSON of `grader check`
    Result,
    /// The results.json of `grader grade`
    Results,
}

fn finish(bytes: &[u8]) -> Result<Exit> {
    print(&String::from_utf8_lossy(bytes)).map(|()| Exit::Success)
}

/// Prints the completions for `shell`.
pub fn completions(shell: clap_complete::Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "grader", &mut script);
    finish(&script)
}

/// Prints one man page, with a section for each command.
pub fn man() -> Result<Exit> {
    let mut page = Vec::new();
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    clap_mangen::Man::new(command.clone()).render(&mut page).doing("write the man page")?;
    for subcommand in command.get_subcommands() {
        let man = clap_mangen::Man::new(subcommand.clone());
        let mut section = Vec::new();
        man.render_synopsis_section(&mut section)
            .and(man.render_options_section(&mut section))
            .doing("write the man page")?;
        page.extend(format!(".SH \"GRADER {}\"\n", subcommand.get_name().to_uppercase()).bytes());
        page.extend(String::from_utf8_lossy(&section).replace(".SH ", ".SS ").bytes());
    }
    finish(&page)
}

/// Prints the JSON Schema of `file`.
pub fn schema(file: Schema) -> Result<Exit> {
    let schema = match file {
        Schema::Manifest => crate::assignment::manifest_schema(),
        Schema::Result => schema_for!(crate::result::Graded),
        Schema::Results => schema_for!(crate::class::results::Results),
    };
    finish(crate::report::json(&schema)?.as_bytes())
}

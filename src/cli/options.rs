//! The options of the commands that run programs.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use crate::assignment::Assignment;
use crate::build::Builder;
use crate::error::Result;
use crate::pipeline::{self, Grader, Jobs};
use crate::run::{Sandbox, Settings};
use crate::text::catalogue::Lang;
use crate::text::json_name;

/// How programs are run.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// How many cases run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The language of the feedback [default: the assignment's, or else the locale's]
    #[arg(long, value_parser = lang_parser())]
    lang: Option<Lang>,
    /// The kind of sandbox
    #[arg(long, value_name = "KIND", default_value = "auto", env = "GRADER_SANDBOX")]
    sandbox: Sandbox,
    /// Run submissions with your own rights
    #[arg(long)]
    pub no_sandbox: bool,
    /// Do not ask the kernel when a program waits, as on macOS and Windows
    #[arg(long)]
    portable: bool,
    /// Take no short cut: start the program anew for each case
    #[arg(long)]
    cold: bool,
}

/// Reads `--lang`.
pub fn lang_parser() -> impl TypedValueParser<Value = Lang> {
    let names =
        [PossibleValue::new("en").help("English"), PossibleValue::new("fi").help("Finnish")];
    PossibleValuesParser::new(names).map(|name| if name == "fi" { Lang::Fi } else { Lang::En })
}

impl Running {
    /// The options that were given and can change a verdict or its wording, to give them again.
    pub fn words(&self) -> Vec<String> {
        let mut words = Vec::new();
        if let Some(lang) = self.lang {
            words.extend(["--lang".to_owned(), json_name(lang)]);
        }
        if let Some(kind) =
            self.sandbox.to_possible_value().filter(|_| self.sandbox != Sandbox::default())
        {
            words.extend(["--sandbox", kind.get_name()].map(str::to_owned));
        }
        for (is_given, flag) in [
            (self.no_sandbox, "--no-sandbox"),
            (self.portable, "--portable"),
            (self.cold, "--cold"),
        ] {
            if is_given {
                words.push(flag.to_owned());
            }
        }
        words
    }

    /// How many cases may run at once.
    pub fn jobs(&self) -> Jobs {
        Jobs::new(self.jobs)
    }

    /// The language of the feedback.
    pub fn lang(&self, assignment: Option<&Assignment>) -> Lang {
        self.lang
            .or(assignment.and_then(|assignment| assignment.lang))
            .unwrap_or_else(crate::text::locale_lang)
    }

    /// Finishes the assignment's plan, with a sandbox that keeps `hidden` from programs.
    pub fn builder(&self, assignment: Assignment, hidden: Vec<PathBuf>) -> Result<Builder> {
        let sandbox = if self.no_sandbox { Sandbox::Off } else { self.sandbox };
        let (portable, cold) = (self.portable, self.cold);
        let settings = Settings { sandbox, portable, cold, hidden, ..Default::default() };
        pipeline::prepare(assignment, settings, self.jobs())
    }

    /// The grader of `assignment`, with a sandbox that keeps `hidden` from programs.
    pub fn grader(&self, assignment: Assignment, hidden: Vec<PathBuf>) -> Result<Grader> {
        let lang = self.lang(Some(&assignment));
        Grader::new(self.builder(assignment, hidden)?, lang, self.jobs())
    }
}

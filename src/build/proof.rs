//! Before a program gets nothing at all, its language must be seen to work under the same sandbox
//! and limits. A broken compiler or runtime would otherwise be the student's zero.

use std::sync::PoisonError;

use super::builder::Builder;
use super::compile::Trust;
use super::places::mentions;
use super::program::{Built, LaunchMode};
use crate::error::{Error, Result};
use crate::files::{Blob, Tree, split_extension};
use crate::language::{self, Language};
use crate::run::{Ending, Executor, Job};
use crate::submission::{self, Accept};

impl Builder {
    /// Fails if even a program that does nothing fails in `language`. It is tried once.
    pub fn prove(&self, language: Option<&str>) -> Result<()> {
        let Some(name) = language else { return Ok(()) };
        let mut proofs = self.proofs.lock().unwrap_or_else(PoisonError::into_inner);
        proofs.entry(name.to_owned()).or_insert_with(|| self.try_out(name)).clone()
    }

    fn try_out(&self, name: &str) -> Result<()> {
        let settings = self.settings(Some(name));
        let built_in = language::support(Some(name)).settings();
        let complaint = if settings.minimal != built_in.minimal || !self.need_a_solution(&settings)
        {
            self.run_minimal(name, settings)?
        } else if settings.build != built_in.build
            && let Some(complaint) = self.run_minimal(name, settings)?
            && language::support(Some(name)).blames_command(&complaint)
        {
            Some(complaint)
        } else {
            // The most that can be tried is the language itself.
            match self.run_minimal(name, built_in.clone()) {
                Err(Error::Fault { kind: "missing-tool", .. }) => None,
                other => other?,
            }
        };
        let Some(complaint) = complaint else { return Ok(()) };
        let complaint = complaint.trim_end();
        if self.settings(Some(name)).build != built_in.build
            && matches!(self.run_minimal(name, built_in), Ok(None))
        {
            return Err(Error::Author(format!(
                "assignment.toml: with `languages.{name}.build`, even a program that does nothing {complaint}\nCorrect that line, or remove it: headers, sources and jars in files/ are found without one"
            )));
        }
        let advice = "Check the installation with `grader doctor`, and the assignment's limits";
        let message = format!(
            "{name} does not work here: even a program that does nothing {complaint}\n{advice}"
        );
        Err(Error::fault("broken-tool", message))
    }

    /// Whether the commands run code that expects something of the student's, as a driver does.
    fn need_a_solution(&self, settings: &Language) -> bool {
        let build = settings.build.as_deref().unwrap_or_default();
        let run = settings.run.as_deref().unwrap_or_default();
        let mut words = build.iter().chain(run).flat_map(|word| word.split_whitespace());
        let runs_other_code = words.any(|word| {
            let word = word.trim_start_matches("./");
            let is_named = |name: &String| name == word || split_extension(name).0 == word;
            // These options give an interpreter a script or a module to run.
            self.assignment.given.keys().any(is_named) || ["-c", "-e", "-m"].contains(&word)
        });
        runs_other_code || run.len() > 1 && !mentions(run, &["{file}", "{class}", "{out}/"])
    }

    /// What went wrong with the program that does nothing, if anything did.
    fn run_minimal(&self, name: &str, settings: Language) -> Result<Option<String>> {
        let row = self.settings(Some(name));
        let extension = row.extensions.iter().flatten().next();
        let Some((source, extension)) = settings.minimal.clone().zip(extension) else {
            return Ok(None);
        };
        let tree = Tree::from([(format!("Minimal.{extension}"), Blob::of(source))]);
        let languages = &self.assignment.languages;
        let found = submission::find(&tree, None, languages, Accept::KnownLanguages)?;
        let mut order = self.order(&found, Trust::Stranger);
        let build = settings.build.as_deref().unwrap_or_default();
        let builds_a_project = !mentions(build, &["{file}", "{sources}"]);
        order.settings = settings;
        Ok(match self.make_to_run(&order)? {
            // A tool such as `make` has started, and says what a lone file lacks.
            Built::Failed(complaint) if builds_a_project && !complaint.text.is_empty() => None,
            Built::Failed(complaint) => Some(format!("does not build:\n{}", complaint.text)),
            Built::Program(program) => {
                let launch = program.launch(LaunchMode::default());
                let (run, _) = Executor::new(&self.runner, launch)?.run_alone(Job::default())?;
                (run.ending != Ending::Exited(0)).then(|| run.complaint())
            }
        })
    }
}

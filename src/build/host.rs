//! Builds the programs of ours that run a submission inside them: a resident, or a tracer.

use std::sync::PoisonError;

use super::builder::Builder;
use super::compile::{Order, Product, Trust};
use super::program::Program;
use crate::error::Result;
use crate::files::{Blob, Tree};
use crate::language::{self, Host, Pauses, Sources};
use crate::run::{Launch, ResidentStart};

/// With fewer cases, a resident saves less than it costs.
const FEWEST_CASES: usize = 4;

impl Builder {
    /// Gives `launch` its language's resident, if it has one that builds here.
    pub(super) fn add_resident(&self, language: Option<&str>, launch: &mut Launch) -> Result<()> {
        if let Some(host) = language::support(language).resident()
            && self.assignment.cases.len() >= FEWEST_CASES
            && !self.runner.settings.cold
        {
            launch.resident = self.hosted(&host, language, launch)?.map(ResidentStart::Command);
        }
        Ok(())
    }

    /// `program` with its language's resident, for an author's search, which runs it far more
    /// often than the assignment has cases.
    pub fn with_resident(&self, program: &Program) -> Result<Program> {
        let mut program = program.clone();
        let language = program.language.as_deref();
        if let Some(host) = language::support(language).resident()
            && program.main.is_some()
            && program.launch.resident.is_none()
        {
            program.launch.resident =
                self.hosted(&host, language, &mut program.launch)?.map(ResidentStart::Command);
        }
        Ok(program)
    }

    /// The command that runs `launch` in `host`, which the launch may then read. A host works only
    /// with its language's built-in commands.
    pub(super) fn hosted(
        &self,
        host: &Host,
        language: Option<&str>,
        launch: &mut Launch,
    ) -> Result<Option<Vec<String>>> {
        let settings = self.settings(language);
        let built_in = language::support(language).settings();
        if settings.build != built_in.build || settings.run != built_in.run {
            return Ok(None);
        }
        self.hosted_as_built_in(host, language, launch)
    }

    /// The command that runs `launch`, which has its language's built-in command, in `host`.
    pub(super) fn hosted_as_built_in(
        &self,
        host: &Host,
        language: Option<&str>,
        launch: &mut Launch,
    ) -> Result<Option<Vec<String>>> {
        let files = Tree::from([(host.file.to_owned(), Blob::Bundled(host.source.as_bytes()))]);
        let order = Order {
            own: Sources { files, main: host.file.to_owned() },
            project: None,
            path: host.file,
            language,
            settings: language::support(language).settings(),
            harness_units: None,
            seed: None,
            trust: Trust::Author,
            pauses: Pauses::Real,
            limits: launch.limits,
        };
        // Many threads may get here at once, and one build is enough.
        let _alone = self.host_build.lock().unwrap_or_else(PoisonError::into_inner);
        let Product::Compiled(compiled) = self.compile(&order)? else { return Ok(None) };
        launch.readable.extend(compiled.out.clone());
        Ok(compiled.out.and_then(|out| (host.command)(&launch.command, &out)))
    }
}

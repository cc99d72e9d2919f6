//! What the builds of one command share. The other files of this module give it its jobs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::cache::Cache;
use super::program::Program;
use crate::assignment::Assignment;
use crate::error::{Error, Result};
use crate::files;
use crate::language::tool::Tool;
use crate::language::toolchain::Toolchain;
use crate::language::{self, Buffering, Language, Origin, Pauses, Setup};
use crate::run::{Executor, Launch, Runner};

/// So many pay for a compiler that stays running, even for our own hosts.
const MANY_SUBMISSIONS: usize = 8;

/// Makes the programs of one assignment.
pub struct Builder {
    /// The assignment, which no longer changes.
    pub assignment: Arc<Assignment>,
    /// What starts every process.
    pub runner: Arc<Runner>,
    /// The compilers and interpreters that have been found.
    pub toolchain: Toolchain,
    cache: OnceLock<Cache>,
    /// Where submissions are built, if their builds are not to be kept.
    pub(super) passing: Option<Cache>,
    helpers: OnceLock<Result<PathBuf>>,
    pub(super) host_build: Mutex<()>,
    #[cfg(linux_kernel)]
    pub(super) compilers: super::compilers::Compilers,
    /// For each language that has been tried, whether it works here.
    pub(super) proofs: Mutex<HashMap<String, Result<()>>>,
}

impl Builder {
    /// Nothing is looked for or opened until it is needed.
    pub fn new(assignment: Arc<Assignment>, runner: Arc<Runner>) -> Self {
        Self {
            assignment,
            runner,
            toolchain: Toolchain::default(),
            cache: OnceLock::new(),
            passing: None,
            helpers: OnceLock::new(),
            host_build: Mutex::default(),
            #[cfg(linux_kernel)]
            compilers: Default::default(),
            proofs: Mutex::default(),
        }
    }

    /// Makes the builds of submissions last only until [`forget_passing_builds`](Self::forget_passing_builds).
    pub fn with_passing_builds(self) -> Result<Self> {
        Ok(Self { passing: Some(Cache::at(self.runner.private_folder()?.keep())), ..self })
    }

    /// Removes those builds. No submission may be running.
    pub fn forget_passing_builds(&self) -> Result<()> {
        self.passing.as_ref().map_or(Ok(()), Cache::clear)
    }

    /// Says that about `count` submissions are to be built.
    pub fn expect_submissions(&self, count: usize) {
        if count >= MANY_SUBMISSIONS {
            #[cfg(linux_kernel)]
            self.compilers.expect_many();
        }
    }

    pub(super) fn cache(&self) -> &Cache {
        self.cache.get_or_init(|| Cache::open(self.runner.scratch()))
    }

    /// The folder of the files that the languages load into programs. It lasts as the runner does.
    pub(super) fn helpers(&self) -> Result<&Path> {
        let write = || {
            let folder = self.runner.private_folder()?.keep();
            files::write_tree(&language::helper_files(), &folder).map(|()| folder)
        };
        self.helpers.get_or_init(write).as_deref().map_err(Error::clone)
    }

    /// The assignment's settings for a language.
    pub(super) fn settings(&self, language: Option<&str>) -> Language {
        language.and_then(|name| self.assignment.languages.get(name)).cloned().unwrap_or_default()
    }

    /// Puts the real interpreter in the place of the command's first word, and readies it.
    pub(super) fn resolve(&self, launch: &mut Launch, settings: &Language) -> Result<Arc<Tool>> {
        let name = launch.command.first().map_or("", String::as_str);
        let advice = settings.install.as_deref().unwrap_or("Check the command's first word.");
        let tool = self.toolchain.require(name, advice)?;
        use_tool(launch, &tool);
        language::support(tool.language).prepare(launch, &tool, self.helpers()?);
        Ok(tool)
    }

    /// What becomes of the pauses of a solution.
    pub(super) fn pauses(&self) -> Pauses {
        if self.assignment.skip_sleep { Pauses::Skipped } else { Pauses::Real }
    }

    /// Gives a submission, the user's command or the reference what the assignment sets for them.
    pub(super) fn make_solution(&self, program: &mut Program) {
        program.pauses = self.pauses();
        program.launch.terminal = self.assignment.terminal;
    }

    /// For a compiler or a build script, whose output nobody converses with.
    pub(super) fn tool_executor(&self, mut launch: Launch) -> Result<Executor<'_>> {
        self.set_tool_environment(&mut launch)?;
        Executor::new(&self.runner, launch)
    }

    pub(super) fn set_tool_environment(&self, launch: &mut Launch) -> Result<()> {
        let setup = Setup {
            buffering: Buffering::Allowed,
            origin: Origin::Known,
            pauses: Pauses::Real,
            helpers: self.helpers()?,
        };
        language::set_environment(launch, &setup);
        Ok(())
    }
}

/// Makes `tool` the first word of the launch's command, with all that it needs.
pub(super) fn use_tool(launch: &mut Launch, tool: &Tool) {
    launch.command[0] = tool.path.to_string_lossy().into_owned();
    launch.readable.extend(tool.needs.iter().cloned());
    launch.environment.extend(tool.environment.iter().cloned());
}

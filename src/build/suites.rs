//! The drivers of a test file, ready to be started beside a program's files.

use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use super::builder::{Builder, use_tool};
use super::places::Places;
use super::program::Program;
use super::stand_in::StandIn;
use crate::error::{Error, Result};
use crate::files::{self, Blob, Fingerprint, HashFiles, Tree};
use crate::language::suites::{SuiteDrivers, SuiteSupport};
use crate::limits::{Limits, MEGABYTE};
use crate::run::{Ending, Job, Launch, Place};
use crate::text::decode;

/// What the drivers may say to each other. What a test prints is counted by its driver.
const MESSAGES: u64 = 128 * MEGABYTE;

/// What is started in a program's place to run a test file.
pub struct SuiteStandIns {
    /// It compiles the test file with the program, if the language needs that.
    pub compiler: Option<StandIn>,
    /// It runs the tests.
    pub tester: StandIn,
    /// It holds the program, if that can be kept apart from the tests.
    pub subject: Option<StandIn>,
}

impl Builder {
    /// The language of the test file `file`, and what runs it.
    pub fn suites_of(&self, file: &str) -> (&str, &'static dyn SuiteSupport) {
        self.assignment.languages.suites_of(file).expect("the loader takes no other test file")
    }

    /// A trusted program that stands for a solution, for listing the tests of `file` without one.
    pub fn stub(&self, file: &str) -> Result<Program> {
        let (language, suites) = self.suites_of(file);
        let main = self.assignment.file.clone().unwrap_or(suites.file_of("stub"));
        let mut files = self.assignment.given.clone();
        files.insert(main.clone(), Blob::of(suites.stub()));
        let limits = self.assignment.limits(Some(language));
        let launch = Launch::new(Vec::new(), Place::Fresh(files.clone()), limits);
        let mut program = Program::new(launch, Some(language), self.helpers()?);
        program.main = Some(main);
        program.sources = files;
        Ok(program)
    }

    /// The drivers of the test file `file`, beside the files of `program`.
    pub fn suite_drivers(&self, file: &str, program: &Program) -> Result<SuiteStandIns> {
        let (language, suites) = self.suites_of(file);
        if let Some(main) = &program.main
            && program.language.as_deref() != Some(language)
        {
            let reason = format!("this assignment tests code in {language}, and {main} is not");
            return Err(Error::review("no-program", reason));
        }
        let framework = suites.framework();
        if let Some(absent) = framework.as_ref().filter(|framework| framework.path.is_none()) {
            return Err(lacks(file, absent.name, absent.advice));
        }
        let drivers = suites.drivers(&self.interpreter(language));
        let out = self.built_drivers(&drivers, language)?;
        let settings = self.settings(Some(language));
        let place = |command: &[String], limits: Limits| {
            let limits = Limits { output: limits.output + MESSAGES, ..limits };
            let places = Places { main: "", sources: &[], out: &out, libraries: "", limits };
            let mut stand_in = self.stand_in(program, places.fill(command), limits)?;
            let launch = &mut stand_in.program.launch;
            self.resolve(launch, &settings)?;
            launch.readable.push(out.clone());
            launch.readable.extend(framework.iter().filter_map(|own| own.path.clone()));
            stand_in.program.language = Some(language.to_owned());
            Ok(stand_in)
        };
        let own = program.limits();
        let (cpu, wall) = (own.cpu + drivers.start_up, own.wall + drivers.start_up);
        Ok(SuiteStandIns {
            compiler: drivers
                .compiler
                .as_ref()
                .map(|line| place(line, Limits::TOOL))
                .transpose()?,
            tester: place(&drivers.tester, Limits { cpu, wall, ..own })?,
            subject: drivers.subject.as_ref().map(|line| place(line, own)).transpose()?,
        })
    }

    /// The folder in the cache that has the drivers, built.
    fn built_drivers(&self, drivers: &SuiteDrivers, language: &str) -> Result<PathBuf> {
        let advice = self.settings(Some(language)).install.unwrap_or_default();
        let tool = self.toolchain.require(&drivers.build[0], &advice)?;
        let sources = drivers.files.iter();
        let sources: Tree =
            sources.map(|(path, text)| (path.clone(), Blob::Bundled(text.as_bytes()))).collect();
        let installed = std::fs::metadata(&tool.path).and_then(|file| file.modified()).ok();
        let how = serde_json::json!([drivers.build, tool.path.to_string_lossy(), installed]);
        let key = Fingerprint::default().add(how.to_string()).add_tree(&sources)?.short(32);
        let build = |out: &Path| {
            files::write_tree(&sources, out)?;
            let mut launch =
                Launch::new(drivers.build.clone(), Place::Own(out.into()), Limits::TOOL);
            use_tool(&mut launch, &tool);
            let (run, output) = self.tool_executor(launch)?.run_alone(Job::default())?;
            if run.ending == Ending::Exited(0) {
                return Ok(());
            }
            let (complaint, output) = (run.complaint(), decode::output(&output));
            let message = format!(
                "test files cannot be run here: building their driver {complaint}\n{output}Check the installation with `grader doctor`"
            );
            Err(Error::fault("broken-tool", message))
        };
        // Many threads may get here at once, and one build is enough.
        let _alone = self.host_build.lock().unwrap_or_else(PoisonError::into_inner);
        self.cache().find_or_make(&key, build)
    }
}

/// The machine's fault, where the test file `file` needs `tool`.
pub fn lacks(file: &str, tool: &str, advice: &str) -> Error {
    Error::fault("missing-tool", format!("{file} needs `{tool}`, which is not installed. {advice}"))
}

//! Makes a program tell what it does, in its language's way.

use std::path::Path;

use tempfile::TempDir;

use super::builder::Builder;
use super::program::Program;
use crate::error::Result;
use crate::language::trace::Dialect;
use crate::language::{self, Pauses, Tracer};
use crate::run::{Ending, Job, Launch};

/// An environment variable cannot be of any length.
const MOST_FILES: usize = 40;

/// What can be learnt of a program beyond its verdicts.
#[derive(Default)]
pub struct Inspection {
    /// The program, writing the records of [`language::trace`] in the place of its output.
    pub traced: Option<Program>,
    /// What its compiler warns of.
    pub warnings: String,
    /// What `traced` was built into.
    pub folder: Option<TempDir>,
}

impl Builder {
    /// Whether one of a program's sources is not the staff's.
    pub fn is_students(&self, program: &Program, name: &str) -> bool {
        !self.assignment.given.contains_key(name) || program.main.as_deref() == Some(name)
    }

    /// Readies a copy of `program` for finding the lines of its findings. `needs_probes` is false
    /// where it is enough to know what each line prints, which may spare a build.
    pub fn inspect(&self, program: &Program, needs_probes: bool) -> Result<Inspection> {
        let mut traced = program.clone();
        traced.launch.resident = None;
        traced.launch.terminal = false;
        traced.pauses = Pauses::Skipped;
        let language = program.language.as_deref();
        let probes = language.and_then(Dialect::of).filter(|_| needs_probes);
        match language::support(language).tracer() {
            Some(Tracer::Loaded(load)) => {
                let is_own = |name: &&str| {
                    self.assignment.languages.of_file(name) == language
                        && self.is_students(program, name)
                };
                let names = program.main.iter().chain(program.sources.keys()).map(String::as_str);
                let files: Vec<&str> = names.filter(is_own).take(MOST_FILES).collect();
                load(&mut traced.launch, &files, self.helpers()?);
            }
            Some(Tracer::Host(host)) if program.standard => {
                let Some(command) = self.hosted(&host, language, &mut traced.launch)? else {
                    return Ok(Inspection::default());
                };
                traced.launch.command = command;
                if let Some(probed) = self.with_probes(&traced, probes, |_| {})? {
                    return Ok(probed);
                }
            }
            Some(Tracer::Rebuilt(adjust)) => {
                let probed = self.with_probes(&traced, probes, adjust)?;
                return probed.map_or_else(|| self.rebuild(traced, adjust), Ok);
            }
            Some(Tracer::WarningsOnly(adjust)) => {
                return Ok(Inspection { traced: None, ..self.rebuild(traced, adjust)? });
            }
            Some(Tracer::Host(_)) | None => return Ok(Inspection::default()),
        }
        Ok(Inspection { traced: Some(traced), ..Inspection::default() })
    }

    /// `None` if the program does not compile with probes in it.
    fn with_probes(
        &self,
        program: &Program,
        probes: Option<&Dialect>,
        adjust: fn(&mut Launch),
    ) -> Result<Option<Inspection>> {
        let Some(probes) = probes else { return Ok(None) };
        let probed = self.rebuild(program.clone(), |build| {
            adjust(build);
            probes.add_probes(build);
        })?;
        Ok(probed.traced.is_some().then_some(probed))
    }

    fn rebuild(
        &self,
        mut program: Program,
        adjust: impl FnOnce(&mut Launch),
    ) -> Result<Inspection> {
        let Some(mut build) = program.build.as_deref().cloned() else {
            return Ok(Inspection::default());
        };
        let folder = self.runner.private_folder()?;
        for out in std::mem::replace(&mut build.writable, vec![folder.path().to_owned()]) {
            move_folder(&mut build, &out, folder.path());
            move_folder(&mut program.launch, &out, folder.path());
        }
        program.launch.readable.push(folder.path().to_owned());
        adjust(&mut build);
        #[cfg(linux_kernel)]
        if let Some(language) = program.language.as_deref().filter(|_| !self.runner.settings.cold)
            && self.build_warm(language, &build, folder.path())?
        {
            return Ok(Inspection {
                traced: Some(program),
                warnings: String::new(),
                folder: Some(folder),
            });
        }
        let (run, _) = self.tool_executor(build)?.run_alone(Job::default())?;
        let traced = (run.ending == Ending::Exited(0)).then_some(program);
        Ok(Inspection { traced, warnings: run.stderr, folder: Some(folder) })
    }
}

fn move_folder(launch: &mut Launch, from: &Path, to: &Path) {
    for word in &mut launch.command {
        *word = word.replace(&*from.to_string_lossy(), &to.to_string_lossy());
    }
}

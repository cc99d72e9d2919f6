//! Makes programs of submissions, and of the user's own command.

use std::collections::HashMap;
use std::convert::Infallible;
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use super::cache::Cache;
use super::compile::Places;
use super::{BuildFailure, Program};
use crate::assignment::Assignment;
use crate::error::{Doing, Error, Result};
use crate::files::{Blob, Fingerprint, Tree};
use crate::language::toolchain::Toolchain;
use crate::language::{EXECUTABLE, Header, Language};
use crate::limits::Limits;
use crate::run::{Ending, Executor, Job, Launch, Place, Runner};
use crate::submission::{self, Found};

pub struct Builder<'a> {
    pub assignment: &'a Assignment,
    pub runner: &'a Runner,
    pub toolchain: Toolchain,
    cache: OnceLock<Cache>,
    /// For each language that has been tried, whether it works here.
    proofs: Mutex<HashMap<String, Result<()>>>,
}

impl<'a> Builder<'a> {
    pub fn new(assignment: &'a Assignment, runner: &'a Runner) -> Self {
        Self {
            assignment,
            runner,
            toolchain: Toolchain::default(),
            cache: OnceLock::new(),
            proofs: Mutex::default(),
        }
    }

    pub(super) fn cache(&self) -> &Cache {
        self.cache.get_or_init(|| Cache::open(self.runner.scratch()))
    }

    /// `command`, unless it is empty, is how the user wants it started.
    pub fn submission(
        &self,
        found: &Found,
        command: &[String],
    ) -> Result<Result<Program, BuildFailure>> {
        let limits = self.assignment.limits(found.language.as_deref());
        if !command.first().is_some_and(|first| first.ends_with("{file}")) {
            return self.make(found, command, true, limits);
        }
        // The file itself is to be run, so it needs a copy that may be.
        if Header::of(&found.files[&found.main]).is_none() {
            return Err(Error::review(
                "no-program",
                format!(
                    "{} cannot be run by itself. Put its interpreter first in the command",
                    found.path
                ),
            ));
        }
        let executable = Found { language: Some(EXECUTABLE.to_owned()), ..found.clone() };
        let mut built = self.make(&executable, &[], true, limits)?;
        built
            .iter_mut()
            .for_each(|program| program.launch.command.extend(command[1..].iter().cloned()));
        Ok(built)
    }

    /// Before a program gets nothing at all, its language must be seen to work under the same
    /// sandbox and limits. A broken compiler or runtime would otherwise be the student's zero.
    pub fn prove(&self, language: Option<&str>) -> Result<()> {
        let Some((name, row)) =
            language.and_then(|name| Some((name, self.assignment.languages.get(name)?)))
        else {
            return Ok(());
        };
        let Some((source, extension)) =
            row.minimal.as_ref().zip(row.extensions.iter().flatten().next())
        else {
            return Ok(());
        };
        let try_out = || {
            let tree = Tree::from([(format!("Minimal.{extension}"), Blob::of(source.clone()))]);
            let complaint = match self.submission(
                &submission::find(&tree, None, &self.assignment.languages, false)?,
                &[],
            )? {
                Err(BuildFailure(complaint)) => format!("does not build:\n{complaint}"),
                Ok(program) => {
                    match Executor::new(self.runner, program.launch(Default::default()))?
                        .run_alone(Job::default())?
                        .0
                    {
                        run if run.ending == Ending::Exited(0) => return Ok(()),
                        run => run.complaint(),
                    }
                }
            };
            let advice = "Check the installation with `grader doctor`, and the assignment's limits";
            Err(Error::fault(
                "broken-tool",
                format!(
                    "{name} does not work here: even a program that does nothing {}\n{advice}",
                    complaint.trim_end()
                ),
            ))
        };
        let mut proofs = self.proofs.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        proofs.entry(name.to_owned()).or_insert_with(try_out).clone()
    }

    pub(super) fn make(
        &self,
        found: &Found,
        command: &[String],
        confined: bool,
        limits: Limits,
    ) -> Result<Result<Program, BuildFailure>> {
        let row = found
            .language
            .as_deref()
            .and_then(|name| self.assignment.languages.get(name))
            .cloned()
            .unwrap_or_default();
        let mut found = found.clone();
        found.files.extend(self.assignment.given.clone());
        let out =
            match command.is_empty().then(|| self.build(&found, &row, confined)).transpose()? {
                Some(Err(failure)) => return Ok(Err(failure)),
                Some(Ok(out)) => out,
                None => None,
            };
        let template =
            if command.is_empty() { row.run.as_deref().unwrap_or_default() } else { command };
        let places = Places {
            main: &found.main,
            sources: &[&found.main],
            out: out.as_deref().unwrap_or(Path::new(".")),
            limits,
        };
        let mut launch =
            Launch::new(places.fill(template), Place::Fresh(found.files.clone()), limits);
        launch.confined = confined;
        launch.readable.extend(out.clone());
        if !template.first().is_some_and(|first| first.contains("{out}")) {
            self.resolve(&mut launch, &row)?;
        }
        (launch.unbuffered, launch.reads_ahead) =
            (row.unbuffered == Some(true), row.reads_ahead == Some(true));
        Ok(Ok(Program {
            launch,
            copy: None,
            standard: confined && command.is_empty(),
            language: found.language,
            sources: found.files,
        }))
    }

    /// Puts the real interpreter in the place of the command's first word.
    fn resolve(&self, launch: &mut Launch, row: &Language) -> Result<()> {
        let name = launch.command.first().cloned().unwrap_or_default();
        let tool = self
            .toolchain
            .require(&name, row.install.as_deref().unwrap_or("Check the command's first word."))?;
        launch.command[0] = tool.path.to_string_lossy().into_owned();
        launch.readable.extend(tool.needs.iter().cloned());
        if let Some(python) = &tool.python {
            let is_script = launch.command.get(1).is_some_and(|file| {
                !file.starts_with('-') && self.assignment.languages.of_file(file).is_some()
            });
            launch.warm = python.is_cpython && python.version >= (3, 8) && is_script;
            launch.environment.push(("PYTHONUSERBASE".to_owned(), python.user_base.clone()));
        }
        if tool.path.file_stem().is_some_and(|name| name == "node" || name == "nodejs") {
            self.preload_into_node(launch)?;
        }
        Ok(())
    }

    fn preload_into_node(&self, launch: &mut Launch) -> Result<()> {
        let (name, source) = ("grader-prelude.cjs", include_bytes!("prelude.cjs"));
        let write =
            |out: &Path| Blob::Bundled(source).write_to(&out.join(name)).map(Ok::<_, Infallible>);
        let Ok(folder) = self.cache().get(&Fingerprint::default().add(source).short(32), write)?;
        launch.command.insert(1, format!("--require={}", folder.join(name).display()));
        launch.readable.push(folder);
        Ok(())
    }

    /// The user's own command, in the current folder.
    pub fn own_command(&self, command: &[String]) -> Result<Program> {
        let here = std::env::current_dir().doing("find the current folder")?;
        let mut program = self.command(command, Place::Own(here), None)?;
        let languages = &self.assignment.languages;
        if let Some(name) = command[1..].iter().find(|word| {
            program.language.is_some() && languages.of_file(word) == program.language.as_deref()
        }) {
            let path = Path::new(name);
            if !path.is_file() {
                return Err(Error::bad_file(
                    path,
                    "there is no such file. Check the name, and the folder that you are in",
                ));
            }
            program
                .sources
                .insert(name.trim_start_matches("./").to_owned(), Blob::Disk(path.to_owned()));
        }
        let given = self.assignment.given.clone();
        if self.assignment.has_files() {
            let mut copy = submission::nearby(languages, self.assignment.folder.as_deref())?;
            // A file left by an earlier run must not pass for one that this run wrote.
            copy.retain(|name, _| {
                !self.assignment.cases.iter().any(|case| case.files.written.contains_key(name))
            });
            copy.extend(given.clone());
            // What the command names outside the copy is still where it was.
            for word in program.launch.command[1..]
                .iter_mut()
                .filter(|word| Path::new(word).exists() && !copy.contains_key(*word))
            {
                *word =
                    std::path::absolute(&word).doing("find a file")?.to_string_lossy().into_owned();
            }
            if !given.is_empty() {
                program.launch.place = Place::Fresh(copy.clone());
            }
            program.copy = Some(copy);
        }
        Ok(program)
    }

    pub(super) fn command(
        &self,
        command: &[String],
        place: Place,
        limits: Option<Limits>,
    ) -> Result<Program> {
        let languages = &self.assignment.languages;
        let language = languages.of_interpreter(&command[0]);
        let row = language.and_then(|name| languages.get(name)).cloned().unwrap_or_default();
        let mut launch = Launch::new(
            command.to_vec(),
            place,
            limits.unwrap_or(self.assignment.limits(language)),
        );
        self.resolve(&mut launch, &row)?;
        if language == Some("java") {
            launch.command.splice(
                1..1,
                ["-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8"].map(str::to_owned),
            );
        }
        (launch.unbuffered, launch.reads_ahead) =
            (row.unbuffered == Some(true), row.reads_ahead == Some(true));
        Ok(Program {
            launch,
            copy: None,
            standard: false,
            language: language.map(str::to_owned),
            sources: Tree::new(),
        })
    }
}

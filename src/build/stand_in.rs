//! A driver or a staff's command, started on a program's files in the place of the program.

use std::path::Path;

use tempfile::TempDir;

use super::builder::{Builder, use_tool};
use super::program::Program;
use crate::error::Result;
use crate::files::{self, Blob, ReadBlob, Tree, file_name, split_extension};
use crate::language::crash::Location;
use crate::language::{self, Sources};
use crate::limits::Limits;
use crate::run::{Launch, Place, SANDBOX_PATH};
use crate::submission;
use crate::text::pattern;

/// What is started in a program's place, with the program's confinement.
pub struct StandIn {
    pub program: Program,
    /// The main file, by the name that it was handed in with.
    pub main: String,
    /// A copy of it, by the name that the staff's code knows.
    pub known_as: String,
    _script: Option<TempDir>,
}

impl StandIn {
    /// The name by which the main file is imported.
    pub fn module(&self) -> String {
        split_extension(&self.known_as).0.replace('/', ".")
    }

    /// Puts it among `files`, and not among the program's own.
    pub fn among(mut self, files: Tree) -> Self {
        self.program.launch.place = Place::Fresh(files);
        self
    }

    /// The innermost line of `trace` that is the student's own.
    pub fn locate(&self, trace: &str) -> Option<Location> {
        let language = self.program.language.as_deref();
        self.as_handed_in(language::locate(language, trace, &self.program.sources))
    }

    /// `location`, with the name that the student gave its file.
    pub fn as_handed_in(&self, location: Option<Location>) -> Option<Location> {
        let mut location = location?;
        if location.file == self.known_as {
            location.file.clone_from(&self.main);
        }
        Some(location)
    }
}

impl Builder {
    /// The command that starts the interpreter of `language`.
    pub(super) fn interpreter(&self, language: &str) -> String {
        let settings = self.settings(Some(language));
        let built_in = language::support(Some(language)).settings();
        // An author's `run` may choose the interpreter, or start something else altogether.
        let is_interpreter = |word: &&String| {
            self.toolchain.find(word).is_some_and(|tool| tool.language == Some(language))
        };
        let chosen = settings.run.iter().flatten().next().filter(is_interpreter);
        chosen.or(built_in.run.iter().flatten().next()).cloned().unwrap_or_default()
    }

    /// The interpreter of `language` with the first of our `scripts`, beside the files of `program`.
    pub(super) fn script(
        &self,
        language: &str,
        scripts: &[(&str, &str)],
        program: &Program,
    ) -> Result<StandIn> {
        let folder = self.runner.private_folder()?;
        for (name, source) in scripts {
            Blob::of(*source).write_to(&folder.path().join(name))?;
        }
        let script = folder.path().join(scripts[0].0);
        let command = vec![self.interpreter(language), script.to_string_lossy().into_owned()];
        let mut stand_in = self.stand_in(program, command, program.limits())?;
        let launch = &mut stand_in.program.launch;
        self.resolve(launch, &self.settings(Some(language)))?;
        launch.resident = None;
        launch.readable.push(folder.path().to_owned());
        stand_in.program.language = Some(language.to_owned());
        stand_in._script = Some(folder);
        Ok(stand_in)
    }

    /// The staff's `command`, beside the files of `program` but for `left_out`. It may start
    /// `tools` by their names, and `{file}` in it is the main file.
    pub fn staff_command(
        &self,
        command: &[String],
        tools: &[String],
        left_out: Option<&str>,
        program: &Program,
    ) -> Result<StandIn> {
        let limits = self.assignment.command_limits(program.language.as_deref());
        let mut stand_in = self.stand_in(program, command.to_vec(), limits)?;
        let launch = &mut stand_in.program.launch;
        for word in &mut launch.command {
            *word = word.replace("{file}", &stand_in.known_as);
        }
        if let Some(name) = left_out
            && let Place::Fresh(files) = &mut launch.place
        {
            files.remove(name);
        }
        let advice = "The assignment's checks need it. Install it, and grade again.";
        let mut folders = Vec::new();
        for name in tools {
            let tool = self.toolchain.require(name, advice)?;
            launch.readable.extend(tool.needs.iter().cloned());
            launch.environment.extend(tool.environment.iter().cloned());
            folders.extend(tool.path.parent().map(Path::to_owned));
        }
        use_tool(launch, &*self.toolchain.require(&command[0], advice)?);
        if cfg!(unix) {
            let folders: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
            let path = [folders.join(":").as_str(), SANDBOX_PATH].join(":");
            launch.environment.push(("PATH".to_owned(), path.trim_start_matches(':').to_owned()));
        }
        Ok(stand_in)
    }

    /// `command`, beside the files of `program`.
    pub(super) fn stand_in(
        &self,
        program: &Program,
        command: Vec<String>,
        limits: Limits,
    ) -> Result<StandIn> {
        let mut sources = self.sources_of(program)?;
        let known_as = self.known_name(&sources.main);
        // A student's own file of that name is the one that the staff's code means.
        let is_students = |name: &String| !self.assignment.given.contains_key(name);
        if !sources.in_the_way(&known_as).iter().any(is_students) {
            let main = sources.files[&sources.main].clone();
            sources.replace(&known_as, main);
        }
        let mut launch = Launch::new(command, Place::Fresh(sources.files.clone()), limits);
        launch.confined = program.launch.confined;
        launch.unbuffered = true;
        let mut stand_in = program.clone();
        stand_in.launch = launch;
        stand_in.copy = None;
        stand_in.sources = sources.files;
        Ok(StandIn { program: stand_in, main: sources.main, known_as, _script: None })
    }

    /// The assignment's name for the main file. A name of a student's choosing is made harmless,
    /// since it goes into command lines.
    fn known_name(&self, main: &str) -> String {
        let languages = &self.assignment.languages;
        // A class in a package is already where its name says.
        let is_in_place = |wanted: &str| main.ends_with(&format!("/{wanted}"));
        match &self.assignment.file {
            Some(wanted)
                if languages.of_file(wanted) == languages.of_file(main) && !is_in_place(wanted) =>
            {
                wanted.clone()
            }
            _ => pattern!(r"^[^\w]|[^\w./-]").replace_all(main, "_").into_owned(),
        }
    }

    /// A command that names no source, such as the program that does nothing, is an empty file.
    pub fn sources_of(&self, program: &Program) -> Result<Sources> {
        let assignment = &*self.assignment;
        let mut files = Tree::new();
        if let Some(main) = &program.main {
            if matches!(program.launch.place, Place::Own(_)) || program.copy.is_some() {
                let near = submission::nearby(&assignment.languages, assignment.folder.as_deref())?;
                files = files::subtree(&near, files::parent(main));
                files.extend(assignment.given.clone());
                let name = file_name(main).to_owned();
                files.insert(name.clone(), program.sources[main].clone());
                return Ok(Sources { files, main: name });
            }
            return Ok(Sources { files: program.sources.clone(), main: main.clone() });
        }
        files.extend(assignment.given.clone());
        for word in &program.launch.command {
            let named = assignment.inventory.get(word);
            if let Some(blob) = named.filter(|_| assignment.languages.of_file(word).is_some()) {
                files.insert(file_name(word).to_owned(), blob.clone());
                return Ok(Sources { files, main: file_name(word).to_owned() });
            }
        }
        let extensions = self.settings(Some(assignment.calls_language().0)).extensions;
        let unnamed =
            format!("main.{}", extensions.unwrap_or_default().first().map_or("", String::as_str));
        let main = assignment.file.clone().unwrap_or(unnamed);
        files.insert(main.clone(), Blob::of(""));
        Ok(Sources { files, main })
    }
}

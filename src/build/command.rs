//! Makes a program of a command that the user or the author wrote.

use std::path::Path;

use super::builder::Builder;
use super::program::Program;
use crate::error::{Doing, Result, bad_file};
use crate::files::{Blob, Tree};
use crate::limits::Limits;
use crate::run::{Launch, Place};
use crate::submission;

impl Builder {
    /// The user's own command, in the current folder.
    pub fn own_command(&self, command: &[String]) -> Result<Program> {
        let here = std::env::current_dir().doing("find the current folder")?;
        let copy = if self.assignment.has_files() { Some(self.copy_of_here()?) } else { None };
        let mut words = command.to_vec();
        let mut place = Place::Own(here);
        if let Some(copy) = &copy {
            // What the command names outside the copy is still where it was.
            for word in &mut words[1..] {
                if Path::new(word).exists() && !copy.contains_key(word) {
                    let path = std::path::absolute(&word).doing("find a file")?;
                    *word = path.to_string_lossy().into_owned();
                }
            }
            if !self.assignment.given.is_empty() {
                place = Place::Fresh(copy.clone());
            }
        }
        let mut program = self.command(&words, place, None)?;
        program.copy = copy;
        program.seed = self.assignment.seed;
        self.make_solution(&mut program);
        let language = program.language.as_deref();
        let is_source = |word: &String| {
            language.is_some() && self.assignment.languages.of_file(word) == language
        };
        if let Some(index) = (1..command.len()).find(|&index| is_source(&command[index])) {
            let path = Path::new(&command[index]);
            if !path.is_file() {
                let advice = "Check the name, and the folder that you are in";
                return Err(bad_file(path, format!("there is no such file. {advice}")));
            }
            let name = command[index].trim_start_matches("./").to_owned();
            program.main = Some(name.clone());
            program.sources.insert(name, Blob::at(path.to_owned()));
            if let Some(tool) = self.toolchain.find(&command[0]) {
                program.plan_syntax_check(&tool, &words[index]);
            }
        }
        Ok(program)
    }

    fn copy_of_here(&self) -> Result<Tree> {
        let assignment = &*self.assignment;
        let mut copy = submission::nearby(&assignment.languages, assignment.folder.as_deref())?;
        // A file left by an earlier run must not pass for one that this run wrote.
        copy.retain(|name, _| {
            !assignment.cases.iter().any(|case| case.files.written.contains_key(name))
        });
        copy.extend(assignment.given.clone());
        Ok(copy)
    }

    /// A trusted command. Without `limits`, it gets a submission's.
    pub(super) fn command(
        &self,
        command: &[String],
        place: Place,
        limits: Option<Limits>,
    ) -> Result<Program> {
        let language = self.assignment.languages.of_interpreter(&command[0]);
        let settings = self.settings(language);
        let limits = limits.unwrap_or(self.assignment.limits(language));
        let mut launch = Launch::new(command.to_vec(), place, limits);
        self.resolve(&mut launch, &settings)?;
        launch.unbuffered = settings.unbuffered == Some(true);
        launch.reads_ahead = settings.reads_ahead == Some(true);
        Ok(Program::new(launch, language, self.helpers()?))
    }
}

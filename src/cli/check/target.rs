//! Finds the program that a student means.

use std::path::Path;

use super::meant;
use crate::assignment::Assignment;
use crate::cli::MESSAGES;
use crate::error::{Error, Result};
use crate::files::Tree;
use crate::pipeline::Grader;
use crate::submission::{self, Found};
use crate::text::catalogue::{Lang, say};

/// What the user named on the command line.
pub struct Target<'a> {
    /// The start of the command that they gave, such as `grader check tikkupeli`.
    pub invocation: String,
    /// Without it, the assignment's file in this folder is meant.
    pub submission: Option<&'a Path>,
    /// How to start the program, if the user says so.
    pub command: &'a [String],
}

impl Target<'_> {
    /// The program. Where there is none, the error has the command that was probably meant.
    pub fn find(&self, grader: &Grader) -> Result<Found> {
        let Some(path) = self.submission else {
            return grader.find(&self.files_here(&grader.assignment, grader.lang)?, self.command);
        };
        let advised = |error| self.with_advice(error, path, grader);
        let tree = submission::open(path, grader.assignment.folder.as_deref()).map_err(advised)?;
        let mut found = grader.find(&tree, self.command).map_err(advised)?;
        if path.is_file() && path.ends_with(&found.path) {
            found = grader.with_imports(found, path)?;
            found.path = path.to_string_lossy().into_owned();
        }
        Ok(found)
    }

    fn with_advice(&self, error: Error, path: &Path, grader: &Grader) -> Error {
        let Some(advice) = meant::file(&self.invocation, path, &grader.assignment, grader.lang)
        else {
            return error;
        };
        match error {
            Error::Usage(message) => Error::Usage(format!("{message}.\n{advice}")),
            Error::Review { kind, message } => Error::review(kind, format!("{message}.\n{advice}")),
            other => other,
        }
    }

    fn files_here(&self, assignment: &Assignment, lang: Lang) -> Result<Tree> {
        let mut tree = submission::nearby(&assignment.languages, assignment.folder.as_deref())?;
        let wanted = assignment.file.as_deref();
        let is_wanted = |path: &str| {
            assignment.languages.of_file(path).is_some()
                && wanted.is_none_or(|wanted| submission::has_name(path, wanted))
        };
        if let Some(wanted) = wanted.filter(|wanted| tree.contains_key(*wanted)) {
            // The one in this very folder is meant, whatever copies lie about.
            tree.retain(|path, _| path == wanted || !is_wanted(path));
        }
        if tree.keys().any(|path| is_wanted(path)) {
            return Ok(tree);
        }
        let missing = match wanted {
            Some(file) => say!(lang, "no-such-file-here", file = file),
            None => say!(lang, "no-program-here"),
        };
        let advice =
            meant::file(&self.invocation, Path::new(wanted.unwrap_or("-")), assignment, lang)
                .unwrap_or_else(|| say!(lang, "name-the-file", command = self.invocation));
        Err(Error::Missing(format!("{missing}\n{advice}")))
    }
}

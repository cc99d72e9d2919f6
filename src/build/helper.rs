//! An assignment's own programs: the reference, a referee, a checker or a generator.

use std::path::PathBuf;

use super::{BuildFailure, Builder, Program};
use crate::assignment::Helper;
use crate::error::{Doing, Error, Result};
use crate::files::{self, Fingerprint, Tree};
use crate::limits::Limits;
use crate::run::{Ending, Executor, Job, Launch, Place};
use crate::submission;

impl Builder<'_> {
    /// Without `limits`, it gets a submission's.
    pub fn helper(&self, role: &str, helper: &Helper, limits: Option<Limits>) -> Result<Program> {
        let mut files = self.assignment.inventory.named_by(helper);
        match helper {
            Helper::Command(words) => {
                let grader = std::env::current_exe().doing("find the grader's own binary")?;
                let mut words: Vec<String> = words
                    .iter()
                    .map(|word| word.replace("{grader}", &grader.to_string_lossy()))
                    .collect();
                let folder = self.assignment.folder.clone();
                if let Some(own) =
                    folder.as_ref().map(|folder| folder.join(&words[0])).filter(|own| own.is_file())
                {
                    words[0] = own.to_string_lossy().into_owned();
                }
                let needs_copy = role == "reference" && self.assignment.has_files();
                files.extend(self.assignment.given.clone());
                self.command(
                    &words,
                    folder.filter(|_| !needs_copy).map_or(Place::Fresh(files), Place::Own),
                    limits,
                )
            }
            Helper::Source(path) => {
                let broken = |cause: &dyn std::fmt::Display| {
                    Error::Author(format!("the {role} {path} cannot be built: {cause}"))
                };
                let inside = files::subtree(&files, path.trim_end_matches('/'));
                if inside.contains_key("run") || inside.contains_key("build") {
                    let run = self
                        .build_with_script(&inside)?
                        .map_err(|failure| broken(&failure.0))?
                        .join("run");
                    return self.command(
                        &[run.to_string_lossy().into_owned()],
                        Place::Fresh(inside),
                        limits,
                    );
                }
                let found = submission::find(&files, None, &self.assignment.languages, false)
                    .map_err(|cause| broken(&cause))?;
                let limits = limits.unwrap_or(self.assignment.limits(found.language.as_deref()));
                self.make(&found, &[], false, limits)?.map_err(|failure| broken(&failure.0))
            }
        }
    }

    /// A problem package's program may bring its own `build` and `run` scripts.
    fn build_with_script(&self, tree: &Tree) -> Result<Result<PathBuf, BuildFailure>> {
        self.cache().get(&Fingerprint::default().add("scripts").add_tree(tree)?.short(32), |out| {
            files::write_tree(tree, out)?;
            tree.keys().try_for_each(|name| files::make_executable(&out.join(name)))?;
            if tree.contains_key("build") {
                let launch = Launch::new(
                    vec![out.join("build").to_string_lossy().into_owned()],
                    Place::Own(out.to_owned()),
                    Limits::TOOL,
                );
                let (run, _) = Executor::new(self.runner, launch)?.run_alone(Job::default())?;
                if run.ending != Ending::Exited(0) || !out.join("run").is_file() {
                    return Ok(Err(BuildFailure(format!(
                        "its `build` must make `run`, and it {}",
                        run.complaint()
                    ))));
                }
            }
            Ok(Ok(()))
        })
    }
}

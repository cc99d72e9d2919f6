//! An assignment's own programs: the reference, a referee, a checker or a generator.

use std::fmt::Display;
use std::path::PathBuf;

use super::builder::Builder;
use super::compile::Trust;
use super::program::{Built, Program};
use crate::assignment::Helper;
use crate::error::{Doing, Error, Result};
use crate::files::{self, Fingerprint, HashFiles, Tree};
use crate::language::Pauses;
use crate::limits::Limits;
use crate::run::{Ending, Job, Launch, Place};
use crate::submission::{self, Accept};

/// What one of an assignment's own programs is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HelperRole {
    Reference,
    Referee,
    Checker,
    Generator,
    /// It does nothing, and must not pass.
    EmptyProgram,
}

impl From<&str> for HelperRole {
    fn from(name: &str) -> Self {
        match name {
            "reference" => Self::Reference,
            "referee" => Self::Referee,
            "checker" => Self::Checker,
            "generator" => Self::Generator,
            _ => Self::EmptyProgram,
        }
    }
}

impl Display for HelperRole {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Reference => "reference",
            Self::Referee => "referee",
            Self::Checker => "checker",
            Self::Generator => "generator",
            Self::EmptyProgram => "empty program",
        })
    }
}

/// Makes the author's error of the cause for which a program cannot be built.
type Broken<'a> = &'a dyn Fn(&dyn Display) -> Error;

impl Builder {
    /// One of the assignment's own programs. Without `limits`, it gets a submission's.
    pub fn helper(
        &self,
        role: impl Into<HelperRole>,
        helper: &Helper,
        limits: Option<Limits>,
    ) -> Result<Program> {
        let role = role.into();
        Ok(self.in_role(role, self.authors_program(role, helper, limits)?))
    }

    fn in_role(&self, role: HelperRole, mut program: Program) -> Program {
        if role == HelperRole::Reference {
            self.make_solution(&mut program);
            program.seed = self.assignment.seed;
        }
        program
    }

    fn authors_program(
        &self,
        role: HelperRole,
        helper: &Helper,
        limits: Option<Limits>,
    ) -> Result<Program> {
        let mut files = self.assignment.inventory.named_by(helper);
        match helper {
            Helper::Command(words) => {
                let needs_copy = role == HelperRole::Reference && self.assignment.has_files();
                files.extend(self.assignment.given.clone());
                let folder = self.assignment.folder.clone().filter(|_| !needs_copy);
                let place = folder.map_or(Place::Fresh(files), Place::Own);
                self.command(&self.authors_words(words)?, place, limits)
            }
            Helper::Source(path) => {
                let broken = |cause: &dyn Display| {
                    Error::Author(format!("the {role} {path} cannot be built: {cause}"))
                };
                let inside = files::subtree(&files, path.trim_end_matches('/'));
                if inside.contains_key("run") || inside.contains_key("build") {
                    let run = self.build_with_script(&inside, &broken)?.join("run");
                    let command = [run.to_string_lossy().into_owned()];
                    return self.command(&command, Place::Fresh(inside), limits);
                }
                self.build_source(role, &files, limits, &broken)
            }
        }
    }

    /// An author's command, which may name the grader or a program in the assignment's folder.
    fn authors_words(&self, words: &[String]) -> Result<Vec<String>> {
        let grader = std::env::current_exe().doing("find the grader's own binary")?;
        let grader = grader.to_string_lossy();
        let mut words: Vec<_> =
            words.iter().map(|word| word.replace("{grader}", &grader)).collect();
        if let Some(folder) = &self.assignment.folder
            && folder.join(&words[0]).is_file()
        {
            words[0] = folder.join(&words[0]).to_string_lossy().into_owned();
        }
        Ok(words)
    }

    /// An author's program whose files exist only in memory.
    pub fn trusted(&self, role: HelperRole, files: &Tree) -> Result<Program> {
        let broken =
            |cause: &dyn Display| Error::Author(format!("the {role} cannot be built: {cause}"));
        Ok(self.in_role(role, self.build_source(role, files, None, &broken)?))
    }

    fn build_source(
        &self,
        role: HelperRole,
        files: &Tree,
        limits: Option<Limits>,
        broken: Broken,
    ) -> Result<Program> {
        let found = match role {
            HelperRole::Reference => submission::find_solution(files, &self.assignment),
            _ => submission::find(files, None, &self.assignment.languages, Accept::KnownLanguages),
        };
        let found = found.map_err(|cause| broken(&cause))?;
        let mut order = self.order(&found, Trust::Author);
        if role != HelperRole::Reference {
            order.pauses = Pauses::Real;
            order.seed = None;
        }
        order.limits = limits.unwrap_or(order.limits);
        let is_solution = matches!(role, HelperRole::Reference | HelperRole::EmptyProgram);
        match if is_solution { self.make(&order)? } else { self.make_to_run(&order)? } {
            Built::Program(program) => Ok(*program),
            Built::Failed(complaint) => Err(broken(&complaint.text)),
        }
    }

    /// A problem package's program may bring its own `build` and `run` scripts.
    fn build_with_script(&self, tree: &Tree, broken: Broken) -> Result<PathBuf> {
        let key = Fingerprint::default().add("scripts").add_tree(tree)?.short(32);
        self.cache().find_or_make(&key, |out| {
            files::write_tree(tree, out)?;
            for name in tree.keys() {
                files::make_executable(&out.join(name))?;
            }
            if !tree.contains_key("build") {
                return Ok(());
            }
            let command = vec![out.join("build").to_string_lossy().into_owned()];
            let launch = Launch::new(command, Place::Own(out.to_owned()), Limits::TOOL);
            let (run, _) = self.tool_executor(launch)?.run_alone(Job::default())?;
            if run.ending == Ending::Exited(0) && out.join("run").is_file() {
                return Ok(());
            }
            Err(broken(&format!("its `build` must make `run`, and it {}", run.complaint())))
        })
    }
}

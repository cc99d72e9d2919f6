//! Runs a language's build command, in the sandbox if the code is a stranger's.

use std::path::Path;

use super::{BuildFailure, Builder, ready};
use crate::error::Result;
use crate::files::{self, Blob, Fingerprint, split_extension};
use crate::language::{EXECUTABLE, Language};
use crate::limits::{Limits, MEGABYTE};
use crate::run::{Ending, Executor, Isolation, Job, Launch, Place};
use crate::submission::Found;
use crate::text::{decode, pattern, shorten};

/// A build stays in the cache, so a student must not be able to fill the disk with it.
const LARGEST_BUILD: u64 = 64 * MEGABYTE;
const PRELUDE: &str = "grader-prelude.c";
const EXE: &str = if cfg!(windows) { "program.exe" } else { "program" };

/// What the places in a command stand for.
pub struct Places<'a> {
    pub main: &'a str,
    pub sources: &'a [&'a str],
    pub out: &'a Path,
    pub limits: Limits,
}

impl Places<'_> {
    /// A file's name is never searched for places, and never starts like an option.
    pub fn fill(&self, command: &[String]) -> Vec<String> {
        let as_path = |name: &str| {
            if name.starts_with(['-', '@']) { format!("./{name}") } else { name.to_owned() }
        };
        let value = |place: &regex_lite::Captures| match &place[1] {
            "file" => as_path(self.main),
            "class" => split_extension(self.main)
                .0
                .replace('/', ".")
                .trim_start_matches(['-', '@'])
                .to_owned(),
            "out" => self.out.to_string_lossy().into_owned(),
            "exe" => EXE.to_owned(),
            "prelude" => PRELUDE.to_owned(),
            "tmp" => "../tmp".to_owned(),
            "memory_mb" => (self.limits.memory / MEGABYTE).max(16).to_string(),
            "stack_mb" => (self.limits.memory / MEGABYTE / 8).clamp(1, 512).to_string(),
            _ => place[0].to_owned(),
        };
        let words = |word: &String| match word.as_str() {
            "{sources}" => self.sources.iter().map(|source| as_path(source)).collect(),
            _ => vec![pattern!(r"\{(\w+)\}").replace_all(word, value).into_owned()],
        };
        command.iter().flat_map(words).collect()
    }
}

impl Builder<'_> {
    /// The folder that holds the built program, or `None` if it needs no build.
    pub(super) fn build(
        &self,
        found: &Found,
        row: &Language,
        confined: bool,
    ) -> Result<Result<Option<std::path::PathBuf>, BuildFailure>> {
        let key = Fingerprint::default()
            .add(env!("CARGO_PKG_VERSION"))
            .add(&found.main)
            .add_tree(&found.files)?;
        let isolated = confined && self.runner.isolation != Isolation::None;
        if found.language.as_deref() == Some(EXECUTABLE) {
            ready::check(found, isolated)?;
            let copy =
                |out: &Path| ready::install(&found.files[&found.main], &out.join(EXE)).map(Ok);
            return Ok(self.cache().get(&key.short(32), copy)?.map(Some));
        }
        let Some(command) = row.build.as_ref().filter(|command| !command.is_empty()) else {
            return Ok(Ok(None));
        };
        let compiler =
            self.toolchain.require(&command[0], row.install.as_deref().unwrap_or_default())?;
        let installed =
            std::fs::metadata(&compiler.path).and_then(|metadata| metadata.modified()).ok();

        let key = key
            .add(format!("{command:?} {:?} {installed:?} {isolated}", compiler.path))
            .add(include_str!("prelude.c"));

        let main = row.main.as_deref().and_then(|main| regex_lite::Regex::new(main).ok());
        let is_module = |name: &str, blob: &Blob| {
            let starts = main
                .as_ref()
                .is_some_and(|main| blob.text().is_ok_and(|text| main.is_match(&text)));
            name != found.main
                && self.assignment.languages.of_file(name) == found.language.as_deref()
                && !starts
        };
        let modules = found
            .files
            .iter()
            .filter(|(name, blob)| is_module(name, blob))
            .map(|(name, _)| name.as_str());
        let all: Vec<&str> = [found.main.as_str()].into_iter().chain(modules).collect();
        let mut files = found.files.clone();
        files.insert(PRELUDE.to_owned(), Blob::Bundled(include_bytes!("prelude.c")));

        let attempt = |sources: &[&str], out: &Path| {
            let mut command =
                Places { main: &found.main, sources, out, limits: Limits::TOOL }.fill(command);
            command[0] = compiler.path.to_string_lossy().into_owned();
            let limits = Limits { output: 8 * MEGABYTE, ..Limits::TOOL };
            let mut launch = Launch::new(command, Place::Fresh(files.clone()), limits);
            (launch.confined, launch.readable, launch.writable) =
                (confined, compiler.needs.clone(), vec![out.to_owned()]);
            let (run, output) = Executor::new(self.runner, launch)?.run_alone(Job::default())?;
            let complaint = format!("{}{}", shorten(&decode::output(&output), 4000), run.stderr);
            self.runner.check_disk(&complaint)?;
            match run.ending {
                Ending::Exited(0) => Ok(Ok(())),
                Ending::Exited(_) => Ok(Err(BuildFailure(complaint))),
                ending => Ok(Err(BuildFailure(format!("{complaint}\nThe compiler {ending}.")))),
            }
        };
        let built = self.cache().get(&key.short(32), |out| {
            // The other files may be unrelated exercises, so they join only if something is missing.
            let mut outcome = attempt(&all[..1], out)?;
            let lacks = pattern!(
                r"(?i)undefined (reference|symbol)|cannot find symbol|symbol\(s\) not found"
            );
            let builtin = crate::language::Languages::built_in()
                .get(found.language.as_deref().unwrap_or_default())
                .is_some_and(|own| own.build == row.build);
            if all.len() > 1
                && outcome.as_ref().is_err_and(|failure| lacks.is_match(&failure.0) || !builtin)
            {
                outcome = attempt(&all, out)?;
            }
            let built = walkdir::WalkDir::new(out).into_iter().flatten();
            if built
                .filter_map(|entry| std::fs::symlink_metadata(entry.path()).ok())
                .map(|file| file.len())
                .sum::<u64>()
                > LARGEST_BUILD
            {
                return Ok(Err(BuildFailure(format!(
                    "The built program is over {} MB.",
                    LARGEST_BUILD / MEGABYTE
                ))));
            }
            if std::fs::symlink_metadata(out.join(EXE)).is_ok_and(|metadata| metadata.is_file()) {
                files::make_executable(&out.join(EXE))?;
            }
            Ok(outcome)
        })?;
        Ok(built.map(Some))
    }
}

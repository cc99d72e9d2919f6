//! A place to run one program again and again, one run at a time. Every process starts here.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::conversation::{Patience, converse};
use super::folder::Folder;
use super::{
    Collector, Isolation, Launch, Partner, Place, Process, Refusal, Run, Runner, portable,
};
use crate::error::{Doing, Result};
use crate::files::Tree;
use crate::text::pattern;

/// Where a sandboxed program finds commands, after those beside its own interpreter.
pub const SANDBOX_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// What differs between the runs of a program.
#[derive(Default)]
pub struct Job<'a> {
    pub args: &'a [String],
    /// Files to put beside the program, if it runs in a fresh folder.
    pub given: Option<&'a Tree>,
    /// Standard input. Without it, the partner gives the input.
    pub input: Option<&'a Path>,
}

pub struct Executor<'a> {
    runner: &'a Runner,
    launch: Launch,
    #[cfg(linux_kernel)]
    launcher: Option<super::linux::Launcher>,
    folder: Folder,
    /// The folder holds the program's own files and nothing else.
    fresh: bool,
}

impl<'a> Executor<'a> {
    pub fn new(runner: &'a Runner, launch: Launch) -> Result<Self> {
        Ok(Self {
            runner,
            launch,
            #[cfg(linux_kernel)]
            launcher: None,
            folder: Folder::new(runner.scratch())?,
            fresh: false,
        })
    }

    pub fn run(&mut self, job: Job, partner: &mut dyn Partner) -> Result<Run> {
        let patience = Patience::new(&self.launch, self.runner.knows_waits());
        let mut run = converse(&mut *self.start(job)?, partner, patience)?;
        if run.stderr.is_empty() {
            return Ok(run);
        }
        // The folder's name differs in every run, and means nothing to a student.
        let work = format!("{}{}", self.work().display(), std::path::MAIN_SEPARATOR);
        run.stderr = run.stderr.replace(&work, "");
        if self.isolation() != Isolation::None {
            run.refusals.extend(refused_read(&run.stderr, self.folder.root()));
        }
        Ok(run)
    }

    /// Runs with no input, and returns the output too.
    pub fn run_alone(&mut self, job: Job) -> Result<(Run, Vec<u8>)> {
        let mut output = Collector(Vec::new());
        Ok((self.run(job, &mut output)?, output.0))
    }

    pub(super) fn start(&mut self, job: Job) -> Result<Box<dyn Process + '_>> {
        crate::interrupt::check()?;
        let given = job.given.filter(|given| !given.is_empty());
        #[cfg(linux_kernel)]
        let untouched = self.launcher.as_mut().is_some_and(|launcher| !launcher.take_touched());
        #[cfg(not(linux_kernel))]
        let untouched = false;
        if let Place::Fresh(files) = &self.launch.place
            && !(self.fresh && untouched && given.is_none())
        {
            self.folder.reset(&[files, given.unwrap_or(&Tree::new())])?;
            self.fresh = given.is_none() && job.input.is_none();
        }
        let input = match job.input {
            // Through /dev/stdin, a program could write to the file that others read too.
            Some(path) if self.isolation() != Isolation::None => {
                Some(self.folder.copy_input(path)?)
            }
            path => path.map(Path::to_owned),
        };
        let input = input.map(|path| File::open(&path).on("read", &path)).transpose()?;
        #[cfg(linux_kernel)]
        if self.runner.supervised {
            if self.launcher.as_ref().is_none_or(|launcher| launcher.is_broken()) {
                let start = self.start_of();
                self.launcher = Some(super::linux::Launcher::new(
                    self.runner,
                    &self.launch,
                    &start,
                    &self.folder,
                )?);
                self.folder.keep_mount_points();
            }
            let launcher = self.launcher.as_mut().expect("a launcher was just made");
            return Ok(Box::new(launcher.start(job.args, input, &self.folder)?));
        }
        Ok(Box::new(portable::start(
            &self.launch,
            &self.start_of(),
            job.args,
            input,
            &self.folder,
        )?))
    }

    pub fn isolation(&self) -> Isolation {
        if self.launch.confined { self.runner.isolation } else { Isolation::None }
    }

    /// Whether the order of output and input can be judged.
    pub fn is_ordered(&self) -> bool {
        self.runner.knows_waits() && self.launch.unbuffered
    }

    pub fn reads_ahead(&self) -> bool {
        self.launch.reads_ahead
    }

    /// A file that the last run wrote.
    pub fn written(&self, name: &str) -> Option<PathBuf> {
        self.folder.written(name)
    }

    fn work(&self) -> PathBuf {
        match &self.launch.place {
            Place::Fresh(_) => self.folder.work(),
            Place::Own(folder) => folder.clone(),
        }
    }

    fn start_of(&self) -> Start {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let mut environment = BTreeMap::new();
        let inherited = std::env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        if self.launch.confined {
            let needed = ["PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "APPDATA", "SDKROOT"];
            let kept = |name: &str| {
                self.isolation() == Isolation::None && needed.contains(&&*name.to_uppercase())
            };
            environment.extend(inherited.filter(|(name, _)| kept(name)));
            if self.isolation() != Isolation::None {
                let own = Path::new(&self.launch.command[0]).parent().map(text).unwrap_or_default();
                environment.insert("PATH".to_owned(), format!("{own}:{SANDBOX_PATH}"));
            }
            environment.extend(
                ["HOME", "TMPDIR", "TEMP", "TMP"]
                    .map(|name| (name.to_owned(), text(&self.folder.tmp()))),
            );
        } else {
            // These would change what a program prints, or when.
            let unwanted = [
                "PYTHONUNBUFFERED",
                "PYTHONINSPECT",
                "LANGUAGE",
                "FORCE_COLOR",
                "CLICOLOR_FORCE",
                "TERM",
                "COLUMNS",
                "LINES",
                "JAVA_TOOL_OPTIONS",
            ];
            environment.extend(inherited.filter(|(name, _)| !unwanted.contains(&&**name)));
        }
        environment.retain(|name, _| !self.launch.unset.contains(name));
        let locale = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
        let fixed = [
            ("LANG", locale),
            ("LC_ALL", locale),
            ("PYTHONHASHSEED", "0"),
            ("PYTHONUTF8", "1"),
            ("PYTHONIOENCODING", "utf-8"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
        ];
        environment.extend(fixed.map(|(name, value)| (name.to_owned(), value.to_owned())));
        environment.extend(self.launch.environment.iter().cloned());
        Start { isolation: self.isolation(), work: self.work(), environment }
    }
}

/// Where and how a launcher starts the program.
pub(super) struct Start {
    #[cfg_attr(not(linux_kernel), expect(dead_code, reason = "only Linux has a sandbox"))]
    pub isolation: Isolation,
    pub work: PathBuf,
    pub environment: BTreeMap<String, String>,
}

/// Reads are not watched, which would slow every start. A runtime names the file that it missed.
fn refused_read(stderr: &str, own: &Path) -> Option<Refusal> {
    let complaint = pattern!(r"(?i)no such file|permission denied|EACCES|ENOENT");
    let line = stderr.lines().rev().find(|line| complaint.is_match(line))?;
    let path = pattern!(r#"(?:^|[\s'"])((?:\.\.)?/[^\s'":]+)"#).captures(line)?.get(1)?.as_str();
    (!Path::new(path).starts_with(own)).then(|| Refusal::Read(path.to_owned()))
}

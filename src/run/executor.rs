//! A place to run one program again and again, one run at a time. Every process starts here.

use std::fs::File;
use std::path::{Path, PathBuf};

use grader_core::plan::Visibility;

use super::conversation::{Patience, converse};
use super::rooms::Lease;
use super::start::{Start, work_folder};
use super::trace::{Recorder, Trace};
use super::{
    Collector, Ending, Isolation, Launch, Limit, Partner, Place, Process, Refusal, Run, Runner,
    Wait, portable,
};
use crate::error::{Doing, Result};
use crate::files::Tree;
use crate::limits::Limits;
use crate::text::pattern;

/// What differs between the runs of a program.
#[derive(Default)]
pub struct Job<'a> {
    pub args: &'a [String],
    /// Files to put beside the program, if it runs in a fresh folder.
    pub given: Option<&'a Tree>,
    /// Standard input. Without it, the partner gives the input.
    pub input: Option<&'a Path>,
}

/// One program's sandbox and folder.
pub struct Executor<'a> {
    runner: &'a Runner,
    launch: Launch,
    room: Lease<'a>,
    /// The folder holds the program's own files and nothing else.
    fresh: bool,
    /// The next run may leave out the option that keeps its runtime within the memory limit.
    starts_quickly: bool,
    /// Runs find the folder as the one before left it.
    keeps_folder: bool,
}

impl<'a> Executor<'a> {
    /// Nothing is set up before the first run.
    pub fn new(runner: &'a Runner, launch: Launch) -> Result<Self> {
        Ok(Self::inside(Lease::private(runner.scratch())?, runner, launch))
    }

    /// For a few runs. A warm start is then spared its sandbox and its runtime's start: it takes those
    /// that an earlier program had for cases of the same `visibility`, and compiles in each run.
    pub fn borrowed(runner: &'a Runner, launch: Launch, visibility: Visibility) -> Result<Self> {
        let Some(rest) = launch.without_program() else { return Self::new(runner, launch) };
        let room = runner.rooms.lend(format!("{visibility:?} {rest:?}"), runner.scratch())?;
        Ok(Self::inside(room, runner, launch))
    }

    fn inside(room: Lease<'a>, runner: &'a Runner, launch: Launch) -> Self {
        Self { runner, launch, room, fresh: false, starts_quickly: false, keeps_folder: false }
    }

    /// Runs `job` with a new partner, and gives the trace too, if that can serve other partners.
    /// The start is quick. A run that then goes over the memory limit is made again.
    pub fn trace<'j, P: Partner>(
        &mut self,
        job: impl Fn() -> Job<'j>,
        partner: impl Fn() -> P,
    ) -> Result<(P, Run, Option<Trace>)> {
        loop {
            let mut own = partner();
            let mut recorder = Recorder::new(&mut own);
            self.starts_quickly = true;
            let run = self.run(job(), &mut recorder);
            self.starts_quickly = false;
            let run = run?;
            let trace = recorder.finish(&run);
            if run.ending != Ending::Exceeded(Limit::Memory)
                || self.launch.memory_option.take().is_none()
            {
                return Ok((own, run, trace));
            }
        }
    }

    /// Starts the program, and lets `partner` talk with it until it ends.
    pub fn run(&mut self, job: Job, partner: &mut dyn Partner) -> Result<Run> {
        self.run_after(job, partner, |_| {})
    }

    fn run_after(
        &mut self,
        job: Job,
        partner: &mut dyn Partner,
        first: fn(&mut dyn Process),
    ) -> Result<Run> {
        let waits = if self.runner.knows_waits() { Wait::Known } else { Wait::Guessed };
        let patience = Patience::new(&self.launch, waits);
        let mut process = self.start(job)?;
        first(&mut *process);
        let mut run = converse(&mut *process, partner, patience)?;
        drop(process);
        #[cfg(unix)]
        {
            run.usage.shortage =
                self.runner.machine.shortage(&self.launch, &run, self.room.folder.root());
        }
        if self.launch.network_complaint.is_some_and(|complaint| !run.stderr.contains(complaint)) {
            run.refusals.remove(&Refusal::Network);
        }
        if run.stderr.is_empty() {
            return Ok(run);
        }
        // The folder's name differs in every run, and means nothing to a student.
        let work = format!("{}{}", self.work().display(), std::path::MAIN_SEPARATOR);
        run.stderr = run.stderr.replace(&work, "");
        if self.isolation() != Isolation::None {
            run.refusals.extend(refused_read(&run.stderr, self.room.folder.root()));
        }
        Ok(run)
    }

    /// From now on, each run finds the folder as the one before left it.
    pub fn keep_folder(&mut self) {
        self.keeps_folder = true;
        self.room.keep();
    }

    /// The limits of the runs to come.
    pub fn set_limits(&mut self, limits: Limits) {
        if limits != self.launch.limits {
            self.room.keep();
            #[cfg(linux_kernel)]
            self.room.launcher.take();
        }
        self.launch.limits = limits;
    }

    /// Runs with no input, and returns the output too.
    pub fn run_alone(&mut self, job: Job) -> Result<(Run, Vec<u8>)> {
        let mut output = Collector(Vec::new());
        // With its input closed from the start, it need not be searched for waits.
        Ok((self.run_after(job, &mut output, |process| process.close_input())?, output.0))
    }

    pub(super) fn start(&mut self, job: Job) -> Result<Box<dyn Process + '_>> {
        crate::interrupt::check()?;
        #[cfg(linux_kernel)]
        if self.runner.supervised && self.room.is_lent() {
            self.set_up_launcher()?;
        }
        let given = job.given.filter(|given| !given.is_empty());
        #[cfg(linux_kernel)]
        let untouched =
            self.room.launcher.as_mut().is_some_and(|launcher| !launcher.take_touched());
        #[cfg(not(linux_kernel))]
        let untouched = false;
        if let Place::Fresh(files) = &self.launch.place
            && !self.keeps_folder
            && !(self.fresh && untouched && given.is_none())
        {
            self.room.folder.reset(&[files, given.unwrap_or(&Tree::new())])?;
            self.fresh = given.is_none() && job.input.is_none();
        }
        let input = match job.input {
            // Through /dev/stdin, a program could write to the file that others read too.
            Some(path) if self.isolation() != Isolation::None => {
                Some(self.room.folder.copy_input(path)?)
            }
            path => path.map(Path::to_owned),
        };
        let input = input.map(|path| File::open(&path).on("read", &path)).transpose()?;
        #[cfg(linux_kernel)]
        if self.runner.supervised {
            if !self.room.is_lent() {
                self.set_up_launcher()?;
            }
            let super::rooms::Room { launcher, folder } = &mut *self.room;
            let launcher = launcher.as_mut().expect("a launcher was just made");
            let spawner = self.launch.spawner.iter().filter(|_| launcher.serves_any_program());
            let words = spawner.flat_map(|spawner| &spawner.program).chain(job.args);
            return Ok(Box::new(launcher.start(&Vec::from_iter(words.cloned()), input, folder)?));
        }
        Ok(Box::new(portable::start(
            &self.launch,
            &Start::new(&self.launch, self.isolation(), &self.room.folder),
            job.args,
            input,
            &self.room.folder,
        )?))
    }

    /// Makes a launcher, unless the one that is there will do.
    #[cfg(linux_kernel)]
    fn set_up_launcher(&mut self) -> Result<()> {
        let mut command = self.launch.command.clone();
        if self.starts_quickly {
            command.retain(|word| Some(word) != self.launch.memory_option.as_ref());
        }
        if self.room.launcher.as_ref().is_some_and(|launcher| launcher.can_start(&command)) {
            return Ok(());
        }
        let mut launch = Launch { command, ..self.launch.clone() };
        if self.room.is_lent() {
            // A runtime that other programs will get must start where no file of this one can reach it.
            self.room.launcher = None;
            self.room.folder.reset(&[])?;
            self.fresh = false;
            launch.spawner.iter_mut().for_each(|spawner| spawner.program.clear());
        }
        let start = Start::new(&launch, self.isolation(), &self.room.folder);
        self.room.launcher =
            Some(super::linux::Launcher::new(self.runner, &launch, &start, &self.room.folder)?);
        self.room.folder.keep_mount_points();
        Ok(())
    }

    /// The sandbox that this program gets.
    pub fn isolation(&self) -> Isolation {
        if self.launch.confined { self.runner.isolation } else { Isolation::None }
    }

    /// Whether the order of output and input can be judged.
    pub fn is_ordered(&self) -> bool {
        self.runner.knows_waits() && self.launch.unbuffered
    }

    /// Whether the runtime takes input before the program asks for it.
    pub fn reads_ahead(&self) -> bool {
        self.launch.reads_ahead
    }

    /// A file that the last run wrote.
    pub fn written(&self, name: &str) -> Option<PathBuf> {
        self.room.folder.written(name)
    }

    /// The folder that the program runs in.
    pub fn work(&self) -> PathBuf {
        work_folder(&self.launch, &self.room.folder)
    }
}

/// Reads are not watched, which would slow every start. A runtime names the file that it missed.
fn refused_read(stderr: &str, own: &Path) -> Option<Refusal> {
    let complaint = pattern!(r"(?i)no such file|permission denied|EACCES|ENOENT");
    let line = stderr.lines().rev().find(|line| complaint.is_match(line))?;
    let path = pattern!(r#"(?:^|[\s'"])((?:\.\.)?/[^\s'":]+)"#).captures(line)?.get(1)?.as_str();
    (!Path::new(path).starts_with(own)).then(|| Refusal::Read(path.to_owned()))
}

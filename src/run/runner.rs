//! What all the runs of one command share: the kind of sandbox, and a private scratch folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use super::Isolation;
use crate::error::{Doing, Error, Result};

const SCRATCH_PREFIX: &str = "grader-scratch-";

/// The kind of sandbox that the user asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Sandbox {
    /// The best that the machine offers
    #[default]
    Auto,
    /// Linux namespaces and seccomp
    Namespaces,
    /// Landlock and seccomp
    Landlock,
    #[value(skip)]
    Off,
}

/// How the user wants programs run.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub sandbox: Sandbox,
    /// Do not ask the kernel when a program waits.
    pub portable: bool,
    /// Take no short cut: every case gets a start and a run of its own.
    pub cold: bool,
    /// What no submission may read, wherever it is.
    pub hidden: Vec<PathBuf>,
    /// The names of programs that no submission may read or run.
    pub hidden_programs: Vec<String>,
}

/// This machine's way of running programs.
pub struct Runner {
    pub settings: Settings,
    pub isolation: Isolation,
    /// Whether programs start through the Linux launcher.
    pub supervised: bool,
    /// Why each way that was tried first did not work.
    pub obstacles: Vec<(Isolation, String)>,
    #[cfg(unix)]
    pub(super) machine: super::machine::Machine,
    pub(super) rooms: super::rooms::Rooms,
    _lock: File,
    scratch: TempDir,
}

impl Runner {
    /// Makes the scratch folder, and finds a sandbox that works.
    pub fn new(mut settings: Settings) -> Result<Self> {
        let temp = std::env::temp_dir();
        // The sandbox compares real paths. On Windows they have a prefix that compilers dislike.
        let temp = if cfg!(unix) {
            temp.canonicalize().on("use the temporary folder", &temp)?
        } else {
            temp
        };
        remove_abandoned(&temp);
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch =
            builder.prefix(SCRATCH_PREFIX).tempdir_in(&temp).on("make a folder in", &temp)?;
        let lock = File::create(scratch.path().join("lock")).on("write in", scratch.path())?;
        // Without locks, this folder only stays behind after a kill.
        let _ = lock.try_lock();
        settings.hidden.push(scratch.path().to_owned());
        let mut runner = Self {
            settings,
            isolation: Isolation::None,
            supervised: false,
            obstacles: Vec::new(),
            #[cfg(unix)]
            machine: super::machine::Machine::claim(),
            rooms: Default::default(),
            _lock: lock,
            scratch,
        };
        runner.choose_isolation();
        match (runner.settings.sandbox, runner.obstacles.first()) {
            (Sandbox::Namespaces | Sandbox::Landlock, Some((way, obstacle))) => {
                let message = format!(
                    "the {way} sandbox does not work here: {obstacle}. `grader doctor` shows what does"
                );
                Err(Error::fault("no-sandbox", message))
            }
            _ => Ok(runner),
        }
    }

    fn choose_isolation(&mut self) {
        let ways: &[Isolation] = match self.settings.sandbox {
            Sandbox::Auto => &[Isolation::Namespaces, Isolation::Landlock, Isolation::None],
            Sandbox::Namespaces => &[Isolation::Namespaces],
            Sandbox::Landlock => &[Isolation::Landlock],
            Sandbox::Off => &[Isolation::None],
        };
        for &way in ways {
            if way == Isolation::None && self.settings.portable {
                return;
            }
            #[cfg(linux_kernel)]
            let tried = super::linux::try_out(self, way).map_err(|error| error.to_string());
            #[cfg(not(linux_kernel))]
            let tried: Result<(), _> = Err("it needs Linux".to_owned());
            match tried {
                Ok(()) => {
                    self.isolation = way;
                    self.supervised = true;
                    return;
                }
                Err(obstacle) => self.obstacles.push((way, obstacle)),
            }
        }
    }

    /// Whether the kernel tells us when a program waits.
    pub fn knows_waits(&self) -> bool {
        self.supervised && !self.settings.portable
    }

    /// The folder that is removed when the command ends.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Only a write of our own can tell a full disk from a program that says that it is.
    pub fn check_disk(&self, stderr: &str) -> Result<()> {
        if !stderr.contains("No space left on device") {
            return Ok(());
        }
        let room = self.private_folder()?.path().with_extension("room");
        let written = fs::write(&room, vec![0; 4 << 20]).on("write", &room);
        let _ = fs::remove_file(&room);
        written
    }

    /// A folder that no submission can see, unless it is given it.
    pub fn private_folder(&self) -> Result<TempDir> {
        TempDir::new_in(self.scratch()).on("make a folder in", self.scratch())
    }
}

/// Removes the scratch folders of graders that were killed.
fn remove_abandoned(temp: &Path) {
    let entries = fs::read_dir(temp).into_iter().flatten().flatten();
    for entry in
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(SCRATCH_PREFIX))
    {
        let lock = entry.path().join("lock");
        let old = |metadata: fs::Metadata| {
            let age = metadata.modified().ok().and_then(|time| time.elapsed().ok());
            metadata.is_file() && age > Some(Duration::from_secs(10))
        };
        if fs::symlink_metadata(&lock).is_ok_and(old)
            && File::open(&lock).is_ok_and(|file| file.try_lock().is_ok())
        {
            // Another user's folder is not ours to remove.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

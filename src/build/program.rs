//! What a build gives: a program that can be launched, or the compiler's complaint.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::harnesses::Harnesses;
use crate::error::Result;
use crate::files::Tree;
use crate::language::crash::Location;
use crate::language::{self, Buffering, Origin, Pauses, Setup};
use crate::limits::Limits;
use crate::run::{Launch, Place};

/// How building a submission ended.
pub enum Built {
    Program(Box<Program>),
    Failed(Complaint),
}

/// Why a program does not compile, in its compiler's or interpreter's own words.
#[derive(Clone, Debug)]
pub struct Complaint {
    pub text: String,
    pub location: Option<Location>,
}

/// A submission, an author's program or the user's own command, ready to be started.
#[derive(Clone)]
pub struct Program {
    pub(super) launch: Launch,
    /// For the user's own command: a copy of their folder, if some case needs one.
    pub(super) copy: Option<Tree>,
    pub(super) origin: Origin,
    pub(super) pauses: Pauses,
    /// What its random numbers follow from, if they are fixed.
    pub(super) seed: Option<u32>,
    /// What has been built of it for calls.
    pub(super) harnesses: Arc<Harnesses>,
    /// The folder of the files that the languages load into programs.
    pub(super) helpers: PathBuf,
    /// The compiler's launch, if the language's built-in command made it.
    pub(super) build: Option<Arc<Launch>>,
    /// For an interpreted program.
    pub(super) syntax_check: Option<Arc<SyntaxCheck>>,
    pub language: Option<String>,
    /// It is a submission that is started by its language's own command.
    pub standard: bool,
    /// The files that a crash can point into.
    pub sources: Tree,
    /// Its main file among them.
    pub main: Option<String>,
}

/// How to ask an interpreter whether a program compiles, and its answer once it has been asked.
pub(super) struct SyntaxCheck {
    pub launch: Launch,
    pub answer: OnceLock<Result<Option<Complaint>>>,
}

/// What a case needs of the way in which a program is started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LaunchMode {
    /// Input is a file, and there are no turns.
    pub batch: bool,
    /// As on a contest's judge: it starts cold, flushes its own output and may recurse deeply.
    pub contest: bool,
    /// The case gives or expects files.
    pub files: bool,
}

impl LaunchMode {
    /// For a program whose input is a file.
    pub const BATCH: Self = Self { batch: true, contest: true, files: false };
}

impl Program {
    /// A program of which nothing is known but how it starts.
    pub(super) fn new(launch: Launch, language: Option<&str>, helpers: &Path) -> Self {
        let is_ready_made = language.is_none_or(|name| name == language::EXECUTABLE);
        Self {
            launch,
            copy: None,
            origin: if is_ready_made { Origin::ReadyMade } else { Origin::Known },
            pauses: Pauses::Real,
            seed: None,
            harnesses: Arc::default(),
            helpers: helpers.to_owned(),
            main: None,
            build: None,
            syntax_check: None,
            language: language.map(str::to_owned),
            standard: false,
            sources: Tree::new(),
        }
    }

    /// How to start it for cases of one mode.
    pub fn launch(&self, mode: LaunchMode) -> Launch {
        let mut launch = self.launch.clone();
        launch.batch = mode.batch;
        launch.deep_stack = mode.contest;
        launch.network_complaint = language::support(self.language.as_deref()).network_complaint();
        // A contest run is measured, and a case's files could hide a module that is preloaded.
        if mode != LaunchMode::default() {
            launch.spawner = None;
            launch.resident = None;
        }
        if let Some(copy) = self.copy.as_ref().filter(|_| mode.files) {
            launch.place = Place::Fresh(copy.clone());
        }
        let buffering = if mode.contest { Buffering::Allowed } else { Buffering::Off };
        let setup =
            Setup { buffering, origin: self.origin, pauses: self.pauses, helpers: &self.helpers };
        language::set_environment(&mut launch, &setup);
        if let Some(seed) = self.seed {
            language::support(self.language.as_deref()).start_seeded(
                &mut launch,
                seed,
                &self.helpers,
            );
        }
        launch
    }

    /// What one run of it may use.
    pub fn limits(&self) -> Limits {
        self.launch.limits
    }

    /// This program under other limits.
    pub fn with_limits(&self, limits: Limits) -> Self {
        let mut program = self.clone();
        program.launch.limits = limits;
        program
    }
}

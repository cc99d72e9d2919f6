//! Source files or a command become a [`Program`]: built once, and ready to be started.

mod builder;
pub mod cache;
mod compile;
mod helper;
mod ready;

use std::path::Path;

pub use self::builder::Builder;
use crate::files::Tree;
use crate::run::{Launch, Place};

#[derive(Clone)]
pub struct Program {
    launch: Launch,
    /// For the user's own command: a copy of their folder, if some case needs one.
    copy: Option<Tree>,
    pub language: Option<String>,
    /// It is a submission that is started by its language's own command.
    pub standard: bool,
    /// The files that a crash can point into.
    pub sources: Tree,
}

/// The compiler's complaint.
pub struct BuildFailure(pub String);

/// Cases of different kinds need a program started differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kind {
    /// Input is a file, and there are no turns.
    pub batch: bool,
    /// As on a contest's judge: it starts cold, flushes its own output and may recurse deeply.
    pub contest: bool,
    /// The case gives or expects files.
    pub files: bool,
}

impl Kind {
    pub const BATCH: Self = Self { batch: true, contest: true, files: false };
}

impl Program {
    pub fn launch(&self, kind: Kind) -> Launch {
        let mut launch = self.launch.clone();
        (launch.batch, launch.deep_stack) = (kind.batch, kind.contest);
        // A contest run is measured, and a case's files could hide a module that is preloaded.
        launch.warm &= kind == Kind::default();
        if let Some(copy) = self.copy.as_ref().filter(|_| kind.files) {
            launch.place = Place::Fresh(copy.clone());
        }
        if !kind.contest {
            let mut set = |name: &str, value: &str| {
                launch.environment.push((name.to_owned(), value.to_owned()))
            };
            set("PYTHONUNBUFFERED", "1");
            set("GRADER_UNBUFFERED", "1");
            let stdbuf = ["/usr/libexec/coreutils/libstdbuf.so", "/usr/lib/coreutils/libstdbuf.so"];
            let ready_made = self
                .language
                .as_deref()
                .is_none_or(|language| language == crate::language::EXECUTABLE);
            if let Some(library) =
                stdbuf.into_iter().find(|library| ready_made && Path::new(library).exists())
            {
                set("LD_PRELOAD", library);
                set("_STDBUF_O", "0");
            }
        }
        launch
    }
}

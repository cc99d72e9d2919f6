//! A binary, or a script that names its own interpreter. Its first bytes tell it, not its name.

use std::path::Path;

use super::crash::captured;
use super::settings::{Language, words};
use super::support::{Buffering, Origin, Setup, Support, set};
use crate::run::Launch;
use crate::text::pattern;

/// The name of this "language".
pub const EXECUTABLE: &str = "executable";

/// The library behind the `stdbuf` command.
const STDBUF: [&str; 2] =
    ["/usr/libexec/coreutils/libstdbuf.so", "/usr/lib/coreutils/libstdbuf.so"];

/// Programs that need no build and no interpreter of ours.
pub(super) struct Executable;

impl Support for Executable {
    fn name(&self) -> &'static str {
        EXECUTABLE
    }

    fn line_comment(&self) -> Option<&'static str> {
        None
    }

    fn settings(&self) -> Language {
        Language { extensions: Some(Vec::new()), run: words("{out}/{exe}"), ..Language::default() }
    }

    fn set_environment(&self, launch: &mut Launch, setup: &Setup) {
        if setup.buffering == Buffering::Off
            && setup.origin == Origin::ReadyMade
            && let Some(library) = STDBUF.into_iter().find(|library| Path::new(library).exists())
        {
            set(launch, "LD_PRELOAD", library);
            set(launch, "_STDBUF_O", "0");
        }
    }

    fn missing<'a>(&self, complaint: &'a str) -> Option<&'a str> {
        let lacks = pattern!(
            r"(?m)error while loading shared libraries: ([^:\s]+)|: ([^:\s]+): (?:command )?not found$"
        );
        // The screen is cleared with a command that other systems lack, and nothing depends on it.
        captured(lacks, complaint).filter(|name| !["cls", "clear", "pause"].contains(name))
    }
}

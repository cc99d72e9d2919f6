//! The Linux launcher. Three processes stand behind each executor:
//!
//! - the **keeper**, our own binary again, outside the sandbox. It ends everything below it when
//!   the grader goes away, however that happens;
//! - the **spawner**, inside the sandbox, which forks once for each case and reaps it. It is a
//!   Rust loop, or for a warm start the Python interpreter running `zygote.py`;
//! - the **case**. A seccomp filter hands some of its system calls to the grader's thread: that
//!   is how we know that it waits, and how its forks, signals and writes are watched.

mod broker;
mod case;
mod channel;
mod confine;
mod filter;
mod guard;
pub mod keeper;
mod launcher;
mod sys;
mod tree;
mod view;
mod waits;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use self::launcher::{Launcher, try_out};
use super::Isolation;

/// What the grader tells a new keeper.
#[derive(Serialize, Deserialize)]
struct Plan {
    isolation: Isolation,
    view: view::View,
    work: PathBuf,
    command: Vec<String>,
    environment: BTreeMap<String, String>,
    /// `command` is the zygote, which takes the spawner's place.
    warm: bool,
    watch_reads: bool,
    file_size: u64,
    stack: Option<u64>,
}

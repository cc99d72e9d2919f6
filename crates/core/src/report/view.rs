//! What a renderer is told besides the result, so that it need not ask the machine.

use alloc::collections::BTreeMap;

use crate::points::Points;
use crate::prelude::*;

/// Where there is no terminal to measure, a report is laid out for one of this size.
const USUAL_COLUMNS: usize = 80;
/// The rows that a report of one fault should fit in.
pub const USUAL_ROWS: usize = 40;

/// How a result is to be shown.
#[derive(Clone, Default)]
pub struct View {
    /// Every case and every finding, in full.
    pub verbose: bool,
    /// The terminal's width. Without it, sentences are left for the reader's program to break.
    pub columns: Option<usize>,
    pub replay: Option<Replay>,
    pub host: Host,
}

/// The commands with which a student can see a finding again.
#[derive(Clone)]
pub struct Replay {
    /// The command that gave the result, up to the place for `--case`.
    pub before: String,
    /// What comes after that place.
    pub after: String,
    /// The command that plays the program, if one can.
    pub play: Option<String>,
}

/// What the system that shows a report needs in it.
#[derive(Clone, Default)]
pub struct Host {
    /// The score on that system's own scale.
    pub grade: Option<Points>,
    /// A number that no program can guess, which fences its output off in a CI log.
    pub token: u128,
    /// The paths in the repository of the files that the result names.
    pub paths: BTreeMap<String, String>,
}

impl View {
    /// The width that a program's own text is broken to.
    pub fn width(&self) -> usize {
        self.columns.unwrap_or(USUAL_COLUMNS)
    }
}

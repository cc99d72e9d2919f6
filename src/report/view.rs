//! What a renderer is told besides the result, so that it need not ask the machine.

use crate::points::Points;

/// How a result is to be shown.
#[derive(Clone, Default)]
pub struct View {
    /// Every case and every finding, in full.
    pub verbose: bool,
    pub replay: Option<Replay>,
    pub host: Host,
}

/// The command that gave a result, in two parts.
#[derive(Clone)]
pub struct Replay {
    /// What comes before the place for `--case`.
    pub before: String,
    /// What comes after it.
    pub after: String,
}

/// What the system that shows a report needs in it.
#[derive(Clone, Default)]
pub struct Host {
    /// The score on that system's own scale.
    pub grade: Option<Points>,
    /// A number that no program can guess, which fences its output off in a CI log.
    pub token: u128,
}

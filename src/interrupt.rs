//! Ctrl-C. The handler only sets a flag, so that every run ends its processes and cleans up.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Doing, Error, Result};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on, Ctrl-C makes [`check`] fail.
pub fn catch() -> Result<()> {
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed)).doing("listen for Ctrl-C")
}

/// Fails once Ctrl-C has been pressed.
pub fn check() -> Result<()> {
    if INTERRUPTED.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
}

//! Stopping work: all of it at Ctrl-C, or one submission's alone. Either only sets a flag, so that
//! every run ends its processes and cleans up.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Doing, Error, Result};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// What can cancel the work that this thread is doing.
    static CURRENT: RefCell<Option<Cancel>> = const { RefCell::new(None) };
}

/// Stops the grading of one submission, from any thread. Its clones are the same switch.
#[derive(Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Makes [`check`] fail in all the work that is done [`within`](Self::within) this switch.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Does `work` on this thread, until it ends or is cancelled.
    pub fn within<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = CURRENT.replace(Some(self.clone()));
        let result = work();
        CURRENT.set(outer);
        result
    }
}

/// From now on, Ctrl-C makes [`check`] fail.
pub fn catch() -> Result<()> {
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed)).doing("listen for Ctrl-C")
}

/// Fails once Ctrl-C has been pressed, or this thread's work has been cancelled.
pub fn check() -> Result<()> {
    let is_cancelled = CURRENT
        .with_borrow(|current| current.as_ref().is_some_and(|own| own.0.load(Ordering::Relaxed)));
    if is_cancelled || INTERRUPTED.load(Ordering::Relaxed) {
        Err(Error::Interrupted)
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancelling_stops_only_the_work_within_that_switch() {
        let (own, other) = (Cancel::default(), Cancel::default());
        own.cancel();
        assert!(matches!(own.within(check), Err(Error::Interrupted)));
        assert!(other.within(check).is_ok());
        assert!(check().is_ok());
    }
}

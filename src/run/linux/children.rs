//! What a program asks to happen when a child of its own ends.

use std::fs::File;
use std::os::unix::fs::FileExt;

use super::sys::{Call, Listener};

/// What becomes of a child that ends.
#[derive(PartialEq)]
pub enum Ended {
    /// It stays until its parent reaps it.
    Kept,
    /// It vanishes, with its CPU time.
    Dropped,
}

/// Looks at a `sigaction` call for `SIGCHLD`, before it proceeds.
///
/// A signal interrupts a call that waits for us, even a `fork`, and shells take that for a failure.
/// So the handler is made to restart calls, as a `fork` is restarted outside the sandbox.
pub fn review_handler(call: &Call, listener: &Listener) -> Option<Ended> {
    let address = Some(call.arguments[1]).filter(|&address| address != 0)?;
    let memory =
        File::options().read(true).write(true).open(format!("/proc/{}/mem", call.thread)).ok()?;
    let word = |at: u64| {
        let mut bytes = [0; 8];
        memory.read_exact_at(&mut bytes, at).ok().map(|()| u64::from_ne_bytes(bytes))
    };
    let handler = word(address)?;
    let flags = word(address + 8)?;
    let is_ignored = handler == libc::SIG_IGN as u64;
    if !is_ignored && handler != libc::SIG_DFL as u64 && listener.is_waiting(call) {
        memory.write_all_at(&(flags | libc::SA_RESTART as u64).to_ne_bytes(), address + 8).ok()?;
    }
    let drops = is_ignored || flags & libc::SA_NOCLDWAIT as u64 != 0;
    Some(if drops { Ended::Dropped } else { Ended::Kept })
}

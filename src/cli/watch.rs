//! `--watch`: check again on each save.

use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::Exit;
use super::check::Check;
use crate::assignment::Assignment;
use crate::error::{Doing, Error, Result};

/// An editor saves in several steps, which count as one if they come within this time.
const SETTLE: Duration = Duration::from_millis(100);

pub fn repeat(
    check: &Check,
    assignment: &Assignment,
    mut run: impl FnMut() -> Result<()>,
) -> Result<Exit> {
    let named: Vec<&Path> = check
        .submission
        .as_deref()
        .into_iter()
        .chain(check.command.iter().map(Path::new).filter(|path| path.is_file()))
        .collect();
    let (sender, events) = mpsc::channel();
    // Without the mask, our own reading of the file would count as a change.
    let mut watcher =
        RecommendedWatcher::new(sender, Config::default().with_event_kinds(EventKindMask::CORE))
            .doing("watch for changes")?;
    // Folders are watched, since an editor may replace the file.
    for path in named.iter().copied().chain(named.is_empty().then_some(Path::new("."))) {
        let folder = if path.is_dir() {
            path
        } else {
            path.parent().filter(|parent| parent.is_dir()).unwrap_or(Path::new("."))
        };
        let deep = path.is_dir() && watcher.watch(folder, RecursiveMode::Recursive).is_ok();
        if !deep {
            watcher.watch(folder, RecursiveMode::NonRecursive).on("watch", folder)?;
        }
    }
    let matters = |path: &Path| {
        assignment.languages.of_file(&path.to_string_lossy()).is_some()
            || named.iter().any(|named| named.file_name() == path.file_name())
    };
    let mut changed = true;
    loop {
        let step = match events.recv_timeout(SETTLE) {
            Ok(event) => {
                changed |= event.is_ok_and(|event| event.paths.iter().any(|path| matters(path)));
                crate::interrupt::check()
            }
            Err(_) if std::mem::take(&mut changed) => run(),
            Err(_) => crate::interrupt::check(),
        };
        match step {
            Err(Error::Interrupted) => return Ok(Exit::Interrupted),
            other => other?,
        }
    }
}

//! `--watch`: do something again on each save.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify_debouncer_mini::notify::{RecursiveMode, Watcher};
use notify_debouncer_mini::{
    DebounceEventResult, DebouncedEventBatch, DebouncedEventKind, new_debouncer,
};

use crate::error::{Doing, Result};

/// An editor saves in several steps, which count as one if they come within this time.
const SETTLE: Duration = Duration::from_millis(100);

/// Calls `run` now and after each save, until it fails or the user presses Ctrl-C. A save counts
/// if it is of one of the `named` files, or of a file beside or in them that `is_source`.
pub fn repeat(
    named: &[&Path],
    is_source: impl Fn(&Path) -> bool,
    mut run: impl FnMut() -> Result<()>,
) -> Result<()> {
    let (sender, events) = mpsc::channel();
    // It reports no opening or reading, so a check does not start the next one.
    let mut debouncer = new_debouncer(SETTLE, sender).doing("watch for changes")?;
    if named.is_empty() {
        watch(debouncer.watcher(), Path::new("."))?;
    }
    for path in named {
        watch(debouncer.watcher(), path)?;
    }
    let matters = |path: &Path| {
        is_source(path) || named.iter().any(|named| named.file_name() == path.file_name())
    };
    loop {
        run()?;
        wait_for_save(&events, &matters)?;
    }
}

/// A file is watched through its folder, since an editor may replace it.
fn watch(watcher: &mut dyn Watcher, path: &Path) -> Result<()> {
    if !path.is_dir() {
        let folder = path.parent().filter(|parent| parent.is_dir()).unwrap_or(Path::new("."));
        return watcher.watch(folder, RecursiveMode::NonRecursive).on("watch", folder);
    }
    // A whole home folder may have more subfolders than the system will watch.
    if watcher.watch(path, RecursiveMode::Recursive).is_err() {
        watcher.watch(path, RecursiveMode::NonRecursive).on("watch", path)?;
    }
    Ok(())
}

fn wait_for_save(
    events: &Receiver<DebounceEventResult>,
    matters: &impl Fn(&Path) -> bool,
) -> Result<()> {
    loop {
        crate::interrupt::check()?;
        let saved = match events.recv_timeout(SETTLE) {
            Ok(Ok(DebouncedEventBatch::Events(events))) => events
                .iter()
                .any(|event| event.kind == DebouncedEventKind::Any && matters(&event.path)),
            Ok(Ok(DebouncedEventBatch::Rescan)) => true,
            _ => false,
        };
        if saved {
            // The saves that were made during one check need one more, not one each.
            while events.try_recv().is_ok() {}
            return Ok(());
        }
    }
}

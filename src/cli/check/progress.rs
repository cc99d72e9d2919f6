//! Shows that a slow check is getting on.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::MESSAGES;
use crate::text::catalogue::{Lang, say};

/// A check that is quicker than this shows nothing.
const PATIENCE: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);

/// Does `work`, which counts its finished cases up to `cases`. A terminal gets a bar meanwhile.
pub fn showing<T>(cases: usize, lang: Lang, work: impl FnOnce(&AtomicUsize) -> T) -> T {
    let done = &AtomicUsize::new(0);
    if !std::io::stderr().is_terminal() {
        return work(done);
    }
    std::thread::scope(|scope| {
        // Nothing is sent: the drawing stops when this end is dropped.
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let goes_on = |time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if !goes_on(PATIENCE) {
                return;
            }
            let style = ProgressStyle::with_template("{spinner} {msg} {pos}/{len} {wide_bar}");
            let bar = ProgressBar::new(cases as u64)
                .with_style(style.expect("a valid template"))
                .with_message(say!(lang, "checking"));
            loop {
                bar.set_position(done.load(Ordering::Relaxed) as u64);
                bar.tick();
                if !goes_on(REDRAW) {
                    return bar.finish_and_clear();
                }
            }
        });
        work(done)
    })
}

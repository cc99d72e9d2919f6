//! Shows on standard error that long work goes on, and how much of it is left.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// How often a log, which cannot be redrawn, gets a line.
const LOG_INTERVAL: Duration = Duration::from_secs(3);

/// The present stage of the work, and how many of its pieces are done.
pub struct Progress {
    bar: ProgressBar,
    last_logged: Mutex<Instant>,
}

impl Progress {
    /// Shows nothing until a stage begins.
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {msg}: {pos} of at most {len}{prefix}");
        let bar = ProgressBar::no_length()
            .with_style(style.expect("a valid template"))
            .with_finish(ProgressFinish::AndClear);
        Self { bar, last_logged: Mutex::new(Instant::now()) }
    }

    /// Names what is done from now on, which has at most so many pieces.
    pub fn begin(&self, stage: &'static str, pieces: usize) {
        self.bar.set_message(stage);
        self.bar.set_prefix("");
        self.bar.set_length(pieces as u64);
        self.bar.set_position(0);
    }

    /// Counts one more piece of the stage.
    pub fn advance(&self) {
        self.bar.inc(1);
        self.log();
    }

    /// Shows how many `runs` the reference has had, since one piece can take hundreds.
    pub fn note_runs(&self, runs: usize) {
        self.bar.set_prefix(format!(" (run {runs} of the reference)"));
        self.bar.tick();
        self.log();
    }

    fn log(&self) {
        if self.bar.is_hidden()
            && let Ok(mut last) = self.last_logged.lock()
            && last.elapsed() > LOG_INTERVAL
        {
            *last = Instant::now();
            let (stage, runs) = (self.bar.message(), self.bar.prefix());
            let (done, pieces) = (self.bar.position(), self.bar.length().unwrap_or_default());
            anstream::eprintln!("{stage}: {done} of at most {pieces}{runs}");
        }
    }
}

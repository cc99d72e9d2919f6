//! Shows on standard error that long work goes on.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// How often a log, which cannot be redrawn, gets a line.
const LOG_INTERVAL: Duration = Duration::from_secs(3);

/// The present stage of the work, and how many runs it has taken.
pub struct Progress {
    bar: ProgressBar,
    last_logged: Mutex<Instant>,
}

impl Progress {
    /// Shows nothing until a stage begins.
    pub fn new() -> Self {
        let style =
            ProgressStyle::with_template("{spinner} {msg}: {pos} done").expect("a valid template");
        let bar = ProgressBar::no_length()
            .with_style(style)
            .with_finish(indicatif::ProgressFinish::AndClear);
        Self { bar, last_logged: Mutex::new(Instant::now()) }
    }

    /// Names what is done from now on.
    pub fn begin(&self, stage: &'static str) {
        self.bar.set_message(stage);
        self.bar.set_position(0);
    }

    /// Counts one more piece of the work.
    pub fn advance(&self) {
        self.bar.inc(1);
        if self.bar.is_hidden()
            && let Ok(mut last) = self.last_logged.lock()
            && last.elapsed() > LOG_INTERVAL
        {
            *last = Instant::now();
            anstream::eprintln!("{}: {} done", self.bar.message(), self.bar.position());
        }
    }
}

//! What is wrong with the way that a run ended, whatever it printed.

use super::crash::{self, Kind};
use crate::files::Tree;
use crate::result::outcome::{Cause, Failure};
use crate::run::{Ending, Limit, Run};

/// What a run is judged with, beside its case's text.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub sources: &'a Tree,
    pub exit_code: Option<i32>,
}

/// An exit code alone is no crash: beginners end a program with `exit(1)`.
pub fn trouble(run: &Run, context: Context) -> Option<Failure> {
    let crash = || crash::read(&run.stderr);
    let cause = match run.ending {
        Ending::Stopped => return None,
        Ending::Exceeded(limit) => return Some(Failure::in_run(Cause::Exceeded(limit), run)),
        Ending::Exited(0) if context.exit_code.unwrap_or(0) == 0 => return None,
        Ending::Exited(code) if code != 0 && crash().is_some() => crash_cause(crash()?),
        Ending::Exited(actual) => {
            let expected = context.exit_code.filter(|&expected| expected != actual)?;
            return Some(Failure::in_run(Cause::ExitCode { expected, actual }, run));
        }
        Ending::Signalled(signal) => crash().map_or(Cause::Signalled(signal), crash_cause),
    };
    Some(Failure {
        location: crash::locate(&run.stderr, context.sources),
        ..Failure::in_run(cause, run)
    })
}

fn crash_cause(crash: crash::Crash) -> Cause {
    match crash.kind {
        Kind::Syntax => Cause::BuildFailed(crash.message),
        Kind::Memory => Cause::Exceeded(Limit::Memory),
        Kind::EndOfInput | Kind::Other => Cause::Crashed(crash.message),
    }
}

//! What is wrong with the way that a run ended, whatever it printed.

use super::matcher::fits;
use crate::plan::directives::Exit;
use crate::plan::transcript::{Piece, Transcript};
use crate::plan::{Compare, Mode};
use crate::prelude::*;
use crate::result::outcome::{Cause, Failure};
use crate::run::{CrashKind, CrashReport, Ending, LastWords, Limit, Run};

/// What a run is judged with, beside its case's text.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub last_words: &'a LastWords,
    pub exit_code: Option<i32>,
}

/// What a transcript asks of a run's end, beside its output and an exact exit code.
pub struct ExpectedEnd {
    stderr: Vec<String>,
    exit: Option<Exit>,
}

impl ExpectedEnd {
    /// How `transcript` expects the program to end.
    pub fn of(transcript: &Transcript) -> Self {
        Self { stderr: transcript.stderr.clone(), exit: transcript.exit }
    }

    /// Whether the transcript says nothing of a failing end.
    pub fn is_free(&self) -> bool {
        self.stderr.is_empty() && matches!(self.exit, None | Some(Exit::Code(0)))
    }

    /// What `run` left undone.
    pub fn cause_in(&self, run: &Run, compare: &Compare) -> Option<Cause> {
        let compare = Compare { mode: Mode::Lines, ..*compare };
        for wanted in &self.stderr {
            let mut pieces = vec![Piece::AnyLines, Piece::AnyText];
            for part in wanted.split("[..]") {
                pieces.extend([Piece::Text(part.to_owned()), Piece::AnyText]);
            }
            pieces.extend([Piece::Text("\n".to_owned()), Piece::AnyLines]);
            if !fits(&pieces, &format!("{}\n", run.stderr), &compare) {
                return Some(Cause::StderrLacks(wanted.replace("[..]", "…")));
            }
        }
        let succeeded = run.ending == Ending::Exited(0);
        (self.exit == Some(Exit::Failing) && succeeded).then_some(Cause::DidNotFail)
    }
}

/// A crash, a limit or a wrong exit code. A failing exit code alone is no crash: beginners end a
/// program with `exit(1)`.
pub fn trouble(run: &Run, context: Context) -> Option<Failure> {
    let crash = match run.ending {
        Ending::Stopped => return None,
        Ending::Exceeded(limit) => return Some(Failure::in_run(Cause::Exceeded(limit), run)),
        Ending::Exited(0) => None,
        Ending::Exited(_) | Ending::Signalled(_) => context.last_words.crash.clone(),
    };
    let cause = match (crash, run.ending) {
        (Some(crash), _) => crash_cause(crash),
        (None, Ending::Signalled(signal)) => Cause::Signalled(signal),
        (None, Ending::Exited(actual)) => {
            let expected = context.exit_code.filter(|&expected| expected != actual)?;
            return Some(Failure::in_run(Cause::ExitCode { expected, actual }, run));
        }
        (None, Ending::Stopped | Ending::Exceeded(_)) => return None,
    };
    let location = context.last_words.location.clone();
    Some(Failure { location, ..Failure::in_run(cause, run) })
}

fn crash_cause(crash: CrashReport) -> Cause {
    match crash.kind {
        CrashKind::Memory => Cause::Exceeded(Limit::Memory),
        CrashKind::Syntax | CrashKind::EndOfInput | CrashKind::Other => {
            Cause::Crashed(crash.message)
        }
    }
}

//! What an error, or the end of a driver's process, says of the submission.

use super::protocol::{Missing, Raised};
use crate::prelude::*;
use crate::result::outcome::{Activity, Cause, Failure};
use crate::run::{Ending, Limit, Run};

/// How alike a name must be to be taken for a misspelling.
const ALIKE: f64 = 0.7;

/// The submission raised `error` where it should not.
pub(super) fn raised(during: Activity, error: &Raised) -> Failure {
    let (cause, trace) = match &error.missing {
        Some(missing) => (missing.cause(), ""),
        None if error.is_about_arguments => (Cause::OtherArguments(error.line()), ""),
        None if error.is("SystemExit") => (Cause::EndedEarly, &*error.trace),
        None if error.is("EOFError") => (Cause::WantsMore, &*error.trace),
        None if error.is("MemoryError") => (Cause::Exceeded(Limit::Memory), &*error.trace),
        None => (Cause::Crashed(error.line()), &*error.trace),
    };
    Failure { stderr: trace.to_owned(), ..Failure::during(during, cause) }
}

/// The process of `run` ended in the middle of `during`.
pub(super) fn cut_short(during: Activity, run: &Run) -> Failure {
    let cause = match run.ending {
        Ending::Exited(_) => Cause::EndedEarly,
        Ending::Signalled(signal) => Cause::Signalled(signal),
        Ending::Stopped => Cause::WantsMore,
        Ending::Exceeded(limit) => Cause::Exceeded(limit),
    };
    Failure { stderr: run.stderr.clone(), ..Failure::during(during, cause) }
}

impl Raised {
    /// Whether it is of the class `name`, or of a subclass.
    pub(super) fn is(&self, name: &str) -> bool {
        self.types.iter().any(|own| own == name)
    }

    /// As a traceback ends.
    pub(super) fn line(&self) -> String {
        let name = self.types.first().map_or("", String::as_str);
        if self.message.is_empty() { name.to_owned() } else { format!("{name}: {}", self.message) }
    }
}

impl Missing {
    fn cause(&self) -> Cause {
        let plain = |name: &str| name.to_lowercase().replace('_', "");
        let likeness = |name: &&String| {
            strsim::normalized_damerau_levenshtein(&plain(&self.name), &plain(name))
        };
        let near = self.known.iter().filter(|name| name.len() < 200 && !name.starts_with("__"));
        let nearest = near.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let similar = nearest.filter(|name| likeness(name) >= ALIKE && **name != self.name);
        Cause::Missing { name: self.name.clone(), similar: similar.cloned() }
    }
}

//! What an error, or the end of a driver's process, says of the submission.

use super::protocol::{Meaning, Missing, Raised};
use crate::prelude::*;
use crate::result::outcome::{Activity, Cause, Failure};
use crate::run::{Ending, Limit, Run};

/// How alike a name must be to be taken for a misspelling.
const ALIKE: f64 = 0.7;

/// The submission raised `error` where it should not.
pub fn raised(during: Activity, error: &Raised) -> Failure {
    let (cause, trace) = match (&error.missing, error.meaning) {
        (Some(Missing { name, known }), _) => (missing(name, known), ""),
        (None, Some(Meaning::Arguments)) => (Cause::OtherArguments(error.line()), ""),
        (None, Some(Meaning::Exit)) => (Cause::EndedEarly, &*error.trace),
        (None, Some(Meaning::EndOfInput)) => (Cause::WantsMore, &*error.trace),
        (None, Some(Meaning::Memory)) => (Cause::Exceeded(Limit::Memory), &*error.trace),
        (None, Some(Meaning::Assertion) | None) => (Cause::Crashed(error.line()), &*error.trace),
    };
    Failure { stderr: trace.to_owned(), ..Failure::during(during, cause) }
}

/// The process of `run` ended in the middle of `during`.
pub fn cut_short(during: Activity, run: &Run) -> Failure {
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

/// The submission has no `name`. One of the names that it has, `known`, may be a misspelling of it.
pub fn missing(name: &str, known: &[String]) -> Cause {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let likeness =
        |other: &&String| strsim::normalized_damerau_levenshtein(&plain(name), &plain(other));
    let near = known.iter().filter(|other| other.len() < 200 && !other.starts_with("__"));
    let nearest = near.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let similar = nearest.filter(|other| likeness(other) >= ALIKE && *other != name);
    Cause::Missing { name: name.to_owned(), similar: similar.cloned() }
}

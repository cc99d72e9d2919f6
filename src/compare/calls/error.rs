//! What an error, or the end of a driver's process, says of the submission.

use super::protocol::{Missing, Raised};
use crate::result::calls::{Flaw, Reported, Subject};
use crate::result::outcome::{Cause, Difference, Failure, Turn};
use crate::run::{Ending, Limit, Run};

/// How alike a name must be to be taken for a misspelling.
const ALIKE: f64 = 0.7;

/// A failure of a call or a test, before it is placed in the student's files.
#[derive(Clone)]
pub struct Fault {
    pub subject: Subject,
    pub flaw: Flaw,
    /// What stood at the prompt before it.
    pub before: Vec<Turn>,
    pub difference: Option<Difference>,
    /// The runtime's trace of an error.
    pub trace: String,
}

impl Fault {
    pub(super) fn new(subject: Subject, flaw: Flaw) -> Self {
        Self { subject, flaw, before: Vec::new(), difference: None, trace: String::new() }
    }

    /// The submission raised `error` where it should not.
    pub(super) fn raised(subject: Subject, error: &Raised) -> Self {
        let (flaw, trace) = match &error.missing {
            Some(missing) => (missing.flaw(), ""),
            None if error.is_about_arguments => (Flaw::OtherArguments(error.line()), ""),
            None if error.is("SystemExit") => (Flaw::Exited, &*error.trace),
            None if error.is("EOFError") => (Flaw::WantsInput, &*error.trace),
            None if error.is("MemoryError") => (Flaw::Exceeded(Limit::Memory), &*error.trace),
            None => (Flaw::Raised(error.line()), &*error.trace),
        };
        Self { trace: trace.to_owned(), ..Self::new(subject, flaw) }
    }

    /// The process ended before `subject` did.
    pub(super) fn cut_short(subject: Subject, run: &Run) -> Self {
        let flaw = match run.ending {
            Ending::Exited(_) => Flaw::Exited,
            Ending::Signalled(signal) => Flaw::Signalled(signal),
            Ending::Stopped => Flaw::WantsInput,
            Ending::Exceeded(limit) => Flaw::Exceeded(limit),
        };
        Self { trace: run.stderr.clone(), ..Self::new(subject, flaw) }
    }

    /// As a case's failure, with what the sandbox refused `run`.
    pub fn failure(self, run: &Run) -> Failure {
        let reported = Reported { subject: self.subject, flaw: self.flaw };
        Failure {
            before: self.before,
            difference: self.difference,
            stderr: self.trace,
            ..Failure::in_run(Cause::Reported(Box::new(reported)), run)
        }
    }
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
    fn flaw(&self) -> Flaw {
        let plain = |name: &str| name.to_lowercase().replace('_', "");
        let likeness = |name: &&String| {
            strsim::normalized_damerau_levenshtein(&plain(&self.name), &plain(name))
        };
        let near = self.known.iter().filter(|name| name.len() < 200 && !name.starts_with("__"));
        let nearest = near.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let similar = nearest.filter(|name| likeness(name) >= ALIKE && **name != self.name);
        Flaw::Missing { name: self.name.clone(), similar: similar.cloned() }
    }
}

//! What kind of fault a failure shows. Failures with one symptom are one fault, in any program.

use super::outcome::{Activity, Cause, Failure};
use super::slip::SlipKind;
use crate::files::Fingerprint;
use crate::prelude::*;
use crate::run::Limit;
use crate::text::{json_name, template};

/// A kind of fault, with nothing in it that differs between two programs which have it. A message
/// or a prompt is given by its template, and `after` is the prompt that had just been answered.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symptom {
    /// The program does not compile.
    DoesNotBuild,
    /// The program ends without a word.
    PrintsNothing,
    /// The program reads answer after answer without a word.
    ReadsAhead,
    /// The program takes `answers` that it should turn down.
    Accepts { prompt: String, answers: Answers },
    /// The program turns down `answers` that it should take.
    Refuses { prompt: String, answers: Answers },
    /// The `message` has a wrong value. If it has several, `place` counts from 1.
    WrongValue { message: String, place: Option<usize> },
    /// One message comes in the place of another.
    Replaces { due: String, printed: String },
    /// The `message` is due, and does not come.
    LeavesOut { message: String },
    /// The `message` comes, and is not due.
    PrintsUndue { message: String },
    /// The program ends where it should print `due`, or wait.
    EndsEarly { after: Option<String>, due: Option<String> },
    /// The program waits where it should print `due`, if that is set, and end.
    GoesOn { after: Option<String>, due: Option<String> },
    /// The program asks another question than is due.
    AsksInstead { due: Option<String>, asked: Option<String> },
    /// A slip that the assignment does not forgive.
    Slip { kind: SlipKind, subject: String },
    /// The program crashes with this kind of `error`. A signal has none.
    Crashes { error: String, after: Option<String> },
    /// The program goes over a `limit`.
    Exceeds { limit: Limit, after: Option<String> },
    /// A referee or a checker found the behaviour of this name broken.
    Breaks(String),
    /// A referee or a checker said no, for a reason of this template.
    Rejected(String),
    /// Any other failure: the name of its cause, and the function, file or name that it is about.
    Other { during: &'static str, cause: String, subject: String },
}

/// A class of answers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answers {
    /// Answers of no particular class.
    Any,
    /// Numbers below this one.
    Below(String),
    /// Numbers above this one.
    Above(String),
    /// This number, which is the lowest that is allowed.
    Lowest(String),
    /// This number, which is the highest that is allowed.
    Highest(String),
    Zero,
    Negative,
    /// Numbers with decimals.
    Decimal,
    /// An empty line.
    Empty,
    /// A known word, with capital letters in it.
    Capitals,
    /// Text where a number is asked for.
    Text,
}

impl Answers {
    fn key(&self) -> String {
        match self {
            Self::Any => "any",
            Self::Below(_) => "below",
            Self::Above(_) => "above",
            Self::Lowest(_) => "lowest",
            Self::Highest(_) => "highest",
            Self::Zero => "zero",
            Self::Negative => "negative",
            Self::Decimal => "decimal",
            Self::Empty => "empty",
            Self::Capitals => "capitals",
            Self::Text => "text",
        }
        .to_owned()
    }
}

/// What of a message goes into a key, so that an author may mend its punctuation.
pub fn letters(message: &str) -> String {
    message.to_lowercase().replace(|c: char| !c.is_alphabetic(), "")
}

impl Symptom {
    /// The symptom of a failure that needs no other case to be understood.
    pub fn of(failure: &Failure) -> Self {
        let (during, subject) = match &failure.during {
            Activity::Running => ("running", ""),
            Activity::Loading => ("loading", ""),
            Activity::Call { function, source, .. } if function.is_empty() => {
                ("call", source.split('(').next().unwrap_or(source))
            }
            Activity::Call { function, .. } => ("call", function.as_str()),
            // The rounds of one test with different parameters fail for one reason.
            Activity::Test(name) => ("test", name.split('[').next().unwrap_or(name)),
            Activity::Command(name) => ("command", name.as_str()),
        };
        let other = |during, subject: &str| Self::Other {
            during,
            cause: failure.cause.name(),
            subject: subject.to_owned(),
        };
        match &failure.cause {
            Cause::BuildFailed(_) => Self::DoesNotBuild,
            Cause::Missing { name, .. } => other("", name),
            Cause::FileMissing(name) | Cause::FileDiffers(name) => other("", name),
            Cause::NoResult(_) => other("", ""),
            _ if failure.during != Activity::Running => other(during, subject),
            Cause::PrintedNothing => Self::PrintsNothing,
            Cause::Crashed(message) => Self::Crashes { error: error_name(message), after: None },
            Cause::Signalled(_) => Self::Crashes { error: String::new(), after: None },
            Cause::Exceeded(limit) => Self::Exceeds { limit: *limit, after: None },
            Cause::Rejected(reason) => {
                Self::Rejected(template(reason.lines().next().unwrap_or_default()))
            }
            _ => other(during, subject),
        }
    }

    /// This symptom, as one that comes after an answer to `prompt`.
    pub fn after(self, prompt: Option<String>) -> Self {
        match self {
            Self::Crashes { error, .. } => Self::Crashes { error, after: prompt },
            Self::Exceeds { limit, .. } => Self::Exceeds { limit, after: prompt },
            other => other,
        }
    }

    /// Whether it says nothing yet of the answers that bring it about.
    pub fn may_have_trigger(&self) -> bool {
        !matches!(
            self,
            Self::Accepts { .. }
                | Self::Refuses { .. }
                | Self::Slip { .. }
                | Self::PrintsNothing
                | Self::ReadsAhead
        )
    }

    /// The name under which staff decide about the fault, if the `trigger` answers bring it about.
    /// It is stored, so no word here may change.
    pub fn key(&self, trigger: Option<&Answers>) -> String {
        let some = |message: &Option<String>| letters(message.as_deref().unwrap_or_default());
        let (kind, parts) = match self {
            Self::Breaks(name) => return name.clone(),
            Self::DoesNotBuild => ("does-not-build", vec![]),
            Self::PrintsNothing => ("prints-nothing", vec![]),
            Self::ReadsAhead => ("reads-ahead", vec![]),
            Self::Accepts { prompt, answers } => ("accepts", vec![letters(prompt), answers.key()]),
            Self::Refuses { prompt, answers } => ("refuses", vec![letters(prompt), answers.key()]),
            Self::WrongValue { message, place } => {
                ("wrong-value", vec![letters(message), place.unwrap_or(0).to_string()])
            }
            Self::Replaces { due, printed } => ("replaces", vec![letters(due), letters(printed)]),
            Self::LeavesOut { message } => ("leaves-out", vec![letters(message)]),
            Self::PrintsUndue { message } => ("prints-undue", vec![letters(message)]),
            Self::EndsEarly { after, due } => ("ends-early", vec![some(after), some(due)]),
            Self::GoesOn { after, due } => ("goes-on", vec![some(after), some(due)]),
            Self::AsksInstead { due, asked } => ("asks-instead", vec![some(due), some(asked)]),
            Self::Slip { kind, subject } => ("slip", vec![json_name(kind), letters(subject)]),
            Self::Crashes { error, after } => ("crashes", vec![error.clone(), some(after)]),
            Self::Exceeds { limit, after } => ("exceeds", vec![json_name(limit), some(after)]),
            Self::Rejected(reason) => ("rejected", vec![letters(reason)]),
            Self::Other { during, cause, subject } => {
                (*during, vec![cause.clone(), subject.clone()])
            }
        };
        let parts = parts.into_iter().chain(trigger.map(Answers::key));
        format!("fault-{}", parts.fold(Fingerprint::default().add(kind), Fingerprint::add).short(8))
    }
}

/// `ValueError` of `ValueError: invalid literal`, and of `java.lang.ValueError`.
fn error_name(message: &str) -> String {
    let name = message.split(':').next().unwrap_or_default();
    if name.contains(' ') {
        template(name)
    } else {
        name.rsplit('.').next().unwrap_or(name).to_owned()
    }
}

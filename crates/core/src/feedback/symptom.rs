//! What failures of one cause have in common.

use crate::compare::messages::Messages;
use crate::files::Fingerprint;
use crate::prelude::*;
use crate::result::outcome::{Activity, Cause, Difference, Failure};
use crate::text::{shorten, template};

/// What a line of output is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineKind {
    Nothing,
    /// One of the assignment's messages, by its template.
    Message(String),
    /// The student's own text, by its template.
    Own(String),
}

/// How a failure looks, without the values of its case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symptom {
    DoesNotBuild,
    /// With the kind of error, and the line of the program.
    Crash(String, Option<usize>),
    /// A referee or a checker said no, with this template of a reason.
    Rejected(String),
    /// A call, a test or a command failed in this way.
    Reported(String),
    LeftOut(LineKind),
    Echo,
    /// Text that is none of the assignment's, such as debug output, is one fault wherever it is.
    OwnText(String),
    /// It is the same fault whether the program then waits or ends.
    Replaced {
        expected: LineKind,
        actual: LineKind,
        prompt: LineKind,
    },
    /// Something came where nothing should, or nothing where something should.
    Uneven {
        cause: Cause,
        expected: LineKind,
        actual: LineKind,
        prompt: LineKind,
    },
    /// With the line of the program.
    Other(Cause, Option<usize>),
}

/// Reads failures, and remembers what each line was.
pub struct SymptomReader<'a> {
    messages: &'a Messages,
    kinds: HashMap<&'a str, LineKind>,
}

impl<'a> SymptomReader<'a> {
    /// For the failures of one program.
    pub fn new(messages: &'a Messages) -> Self {
        Self { messages, kinds: HashMap::new() }
    }

    fn kind(&mut self, line: &'a str) -> LineKind {
        let identify = || match self.messages.identify(line) {
            _ if line.is_empty() => LineKind::Nothing,
            Some(message) => LineKind::Message(message.to_owned()),
            None => LineKind::Own(template(line)),
        };
        self.kinds.entry(line).or_insert_with(identify).clone()
    }

    /// The symptom of `failure`.
    pub fn read(&mut self, failure: &'a Failure) -> Symptom {
        let (expected, actual) = match &failure.difference {
            // The lines of a batch are data, not messages.
            Some(Difference { expected, actual }) if failure.line.is_none() => {
                (self.kind(expected), self.kind(actual))
            }
            _ => (LineKind::Nothing, LineKind::Nothing),
        };
        let line = failure.location.as_ref().map(|location| location.line);
        match (&failure.cause, &actual) {
            (Cause::BuildFailed(_), _) => Symptom::DoesNotBuild,
            (Cause::Missing { name, .. }, _) => Symptom::Reported(format!("missing {name}")),
            (cause, _) if failure.during != Activity::Running => {
                let subject = match &failure.during {
                    Activity::Running | Activity::Loading => "",
                    Activity::Call { function, .. } => function,
                    Activity::Test(name) => name.split('[').next().unwrap_or(name),
                    Activity::Command(command) => command,
                };
                Symptom::Reported(format!("{} {subject}", cause.verdict().name()))
            }
            (Cause::Crashed(message), _) => {
                Symptom::Crash(message.split(':').next().unwrap_or_default().to_owned(), line)
            }
            (Cause::Rejected(reason), _) => {
                Symptom::Rejected(template(reason.lines().next().unwrap_or_default()))
            }

            (Cause::LeftOut, _) => Symptom::LeftOut(expected),
            (Cause::WrongText, _) if failure.is_echo() => Symptom::Echo,
            (Cause::WrongText, LineKind::Own(text)) => Symptom::OwnText(
                failure.difference.as_ref().and_then(label).unwrap_or(text).to_owned(),
            ),
            (Cause::WrongText | Cause::WaitsEarly | Cause::WantsMore | Cause::EndedEarly, _) => {
                let prompt = match failure.reaction_to() {
                    Some((prompt, _)) if expected != actual && actual != LineKind::Nothing => {
                        self.kind(prompt)
                    }
                    _ => LineKind::Nothing,
                };
                if actual == LineKind::Nothing || expected == LineKind::Nothing {
                    Symptom::Uneven { cause: failure.cause.clone(), expected, actual, prompt }
                } else {
                    Symptom::Replaced { expected, actual, prompt }
                }
            }
            (other, _) => Symptom::Other(other.clone(), line),
        }
    }
}

/// The right start, such as `Result:`, of a line whose value is other text in each case.
fn label(difference: &Difference) -> Option<&str> {
    let label = &difference.expected[..=difference.expected.find([':', '='])?];
    difference.actual.starts_with(label).then_some(label)
}

impl LineKind {
    fn title(&self) -> String {
        match self {
            Self::Nothing => "nothing".to_owned(),
            Self::Message(message) => format!("\"{}\"", shorten(message, 200)),
            Self::Own(_) => "other text".to_owned(),
        }
    }
}

impl Symptom {
    /// For staff. It has nothing in it that differs between two programs with the same fault.
    pub fn title(&self) -> String {
        let after = |prompt: &LineKind| match prompt {
            LineKind::Message(_) => format!(", after {}", prompt.title()),
            LineKind::Nothing | LineKind::Own(_) => String::new(),
        };
        match self {
            Self::DoesNotBuild => "it does not compile".to_owned(),
            Self::Crash(error, _) => format!("it crashes with {error}"),
            Self::Rejected(reason) | Self::Reported(reason) => reason.clone(),
            Self::LeftOut(expected) => format!("it leaves out {}", expected.title()),
            Self::Echo => "it prints the input again".to_owned(),
            Self::OwnText(_) => "it prints text of its own".to_owned(),
            Self::Replaced { expected, actual, .. } if expected == actual => {
                format!("{} comes wrong", expected.title())
            }
            Self::Uneven {
                cause, expected: LineKind::Nothing, actual: LineKind::Nothing, ..
            } => cause.verdict().name(),
            Self::Replaced { expected, actual, prompt }
            | Self::Uneven { expected, actual, prompt, .. } => {
                format!(
                    "{} comes in place of {}{}",
                    actual.title(),
                    expected.title(),
                    after(prompt)
                )
            }
            Self::Other(Cause::FileMissing(name), _) => format!("it does not write {name}"),
            Self::Other(Cause::FileDiffers(name), _) => format!("{name} differs"),
            Self::Other(cause, _) => cause.verdict().name(),
        }
    }

    /// The `signature` of a finding whose example is a reaction to `answer`.
    pub fn signature(&self, answer: &str) -> String {
        Fingerprint::default().add(format!("{self:?}")).add(answer).short(12)
    }
}

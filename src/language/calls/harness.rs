//! A harness is a source that holds statements and no results, and is compiled with a submission.

use std::collections::BTreeMap;

use grader_core::plan::calls::Call;

use crate::language::crash::frames_in;
use crate::language::recipe::Sources;
use crate::language::support::Host;
use crate::text::pattern;

/// The number of a file of calls in its harness, and the index of a call in that file.
pub type CallId = (usize, usize);

/// A call that goes into a harness.
pub struct Statement<'a> {
    /// Which call it is.
    pub id: CallId,
    /// The call. Only its source and its outline may go in.
    pub call: &'a Call,
    /// The compiler has said that its last expression has no value.
    pub is_void: bool,
}

/// A submission with statements, ready to be built.
pub struct Harness {
    /// The submission's files and ours.
    pub sources: Sources,
    /// The sources that are built with the main one, whatever else is.
    pub units: Vec<String>,
    /// The command that builds them.
    pub build: Vec<String>,
    /// The command that starts what was built.
    pub run: Vec<String>,
    /// Whose each line of the statements' source is.
    pub listing: Listing,
}

/// What a compiler has against a statement.
#[derive(Clone, Debug, PartialEq)]
pub enum Objection {
    /// Nothing has this name.
    Missing(String),
    /// The function takes other arguments, in the compiler's words.
    Arguments(String),
    /// What it uses is declared in some other way, in the compiler's words.
    Declaration(String),
    /// No submission could make it compile, in the compiler's words.
    Syntax(String),
    /// It was taken for an expression with a value, and has none.
    Void,
}

impl std::fmt::Display for Objection {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Missing(name) => write!(formatter, "there is no `{name}`"),
            Self::Arguments(words) | Self::Declaration(words) | Self::Syntax(words) => {
                formatter.write_str(words)
            }
            Self::Void => formatter.write_str("it has no value"),
        }
    }
}

/// How a compiled language makes harnesses.
pub trait Harnessing: Sync {
    /// `program` with the statements of each file. Without `files`, it only shows whether the
    /// program compiles.
    fn harness(&self, program: &Sources, files: &[Vec<Statement>]) -> Harness;

    /// The program of ours that runs a harness, if that is not built into it.
    fn host(&self) -> Option<Host> {
        None
    }

    /// What one error of the compiler means, from the word after its place to its last line.
    fn objection(&self, error: &str) -> Objection;
}

/// A source that is being written, and the call that each of its lines belongs to.
pub struct Listing {
    /// The name by which the compiler knows it.
    pub(in crate::language) name: &'static str,
    pub(in crate::language) text: String,
    owners: Vec<Option<CallId>>,
}

impl Listing {
    /// An empty source of this name.
    pub(in crate::language) fn new(name: &'static str) -> Self {
        Self { name, text: String::new(), owners: Vec::new() }
    }

    /// Adds whole lines.
    pub(in crate::language) fn add(&mut self, owner: Option<CallId>, lines: &str) {
        self.text.extend([lines, "\n"]);
        self.owners.extend(lines.split('\n').map(|_| owner));
    }

    /// The first error in `complaint` for each call that has one.
    pub fn errors<'a>(&self, complaint: &'a str) -> BTreeMap<CallId, &'a str> {
        let start = pattern!(r"(?m)^(?:.*?:\d+:(?:\d+:)? (?:error: |warning: |(undefined ref)))");
        let starts = Vec::from_iter(start.captures_iter(complaint));
        let mut errors = BTreeMap::new();
        for (number, found) in starts.iter().enumerate() {
            let heading = found.get(0).expect("a match has a whole");
            let next = starts.get(number + 1).and_then(|next| next.get(0));
            let end = next.map_or(complaint.len(), |next| next.start());
            let frames = frames_in(&complaint[heading.start()..end]);
            let own = frames.iter().find(|frame| frame.file.ends_with(self.name));
            let owner = own.and_then(|frame| *self.owners.get(frame.line.checked_sub(1)?)?);
            if let Some(owner) = owner.filter(|_| !heading.as_str().ends_with("warning: ")) {
                let words = found.get(1).map_or(heading.end(), |words| words.start());
                errors.entry(owner).or_insert(&complaint[words..end]);
            }
        }
        errors
    }
}

//! The list of the built-in languages, and the questions that are put to one or to all of them.
//! Where a function takes a language, `None` or an author's own means that it may be any.

use super::authored::Authored;
use super::calls::CallSupport;
use super::crash::{Crash, Location, frames_in};
use super::header::Header;
use super::support::{FailedRun, Setup, Support};
use super::{c, executable, java, node, python, rust};
use crate::files::{Blob, Tree};
use crate::run::{CrashReport, Ending, LastWords, Launch, Run};
use crate::text::catalogue::Lang;

/// A new language is added here.
pub(super) const BUILT_IN: &[&dyn Support] = &[
    &python::Python,
    &c::Family::C,
    &c::Family::Cpp,
    &java::Java,
    &node::Node,
    &rust::Rust,
    &executable::Executable,
];

/// The module for a language's name.
pub fn support(language: Option<&str>) -> &'static dyn Support {
    BUILT_IN.iter().copied().find(|known| Some(known.name()) == language).unwrap_or(&Authored)
}

/// The name and the calls of `language`. Calls are Python's unless a language that has them is named.
pub fn calls_in(language: Option<&str>) -> (&'static str, &'static dyn CallSupport) {
    let named = support(language);
    named.calls().map_or((python::Python.name(), &python::Python), |calls| (named.name(), calls))
}

/// The languages whose runtime may be the one that a program of `language` runs on.
fn runtimes(language: Option<&str>) -> impl Iterator<Item = &'static dyn Support> {
    let own = support(language);
    let is_unknown = own.tools().is_empty();
    BUILT_IN.iter().copied().filter(move |known| is_unknown || known.name() == own.name())
}

/// What a runtime says of a crash. `None` if the program itself chose to write `stderr`.
pub fn read_crash<'a>(language: Option<&str>, stderr: &'a str) -> Option<Crash<'a>> {
    runtimes(language).find_map(|runtime| runtime.crash(stderr))
}

/// The innermost line of a trace that is in one of the student's files.
pub fn locate(language: Option<&str>, stderr: &str, sources: &Tree) -> Option<Location> {
    let mut frames = runtimes(language).flat_map(|runtime| runtime.frames(stderr));
    frames.find_map(|frame| frame.location(sources))
}

/// The line of a compiler's first error.
pub fn locate_build_error(complaint: &str, sources: &Tree) -> Option<Location> {
    let lines: Vec<&str> = complaint.lines().skip_while(|line| !line.contains("error")).collect();
    frames_in(&lines.join("\n")).iter().find_map(|frame| frame.location(sources))
}

/// What the runtime of `language` said of the end of `run`.
pub fn last_words(language: Option<&str>, run: &Run, sources: &Tree) -> LastWords {
    let stderr = &run.stderr;
    if stderr.is_empty() {
        return LastWords::default();
    }
    let crash = read_crash(language, stderr);
    LastWords {
        crash: crash.map(|crash| CrashReport { kind: crash.kind, message: crash.message() }),
        location: locate(language, stderr, sources),
        exit_message: match run.ending {
            Ending::Exited(code) => support(language).exit_message(stderr, code),
            Ending::Signalled(_) | Ending::Stopped | Ending::Exceeded(_) => None,
        },
    }
}

/// The module, header, library or command that a run's stderr or a compiler's complaint lacks.
/// The student may as well have misspelt it, so this is a reason to try again and no verdict.
pub fn missing_from_machine(complaint: &str) -> Option<&str> {
    BUILT_IN.iter().find_map(|language| language.missing(complaint))
}

/// Advice on a mistake that looks right in a student's own terminal.
pub fn advice(
    language: Option<&str>,
    symptom: FailedRun,
    stderr: &str,
    lang: Lang,
) -> Option<String> {
    match symptom {
        // Nothing in stderr bears out a guess at the language.
        FailedRun::StaysOpen => support(language).advice(symptom, stderr, lang),
        FailedRun::Other => {
            runtimes(language).find_map(|runtime| runtime.advice(symptom, stderr, lang))
        }
    }
}

/// Whether a file's `#!` line asks for a language that only shares its file names with ours.
pub fn is_other_dialect(header: &Header) -> bool {
    let Header::Script(interpreter) = header else { return false };
    BUILT_IN.iter().any(|language| language.is_other_dialect(interpreter))
}

/// Gives a launch the variables of every language.
pub fn set_environment(launch: &mut Launch, setup: &Setup) {
    for language in BUILT_IN {
        language.set_environment(launch, setup);
    }
}

/// The files that the languages load into programs.
pub fn helper_files() -> Tree {
    let files = BUILT_IN.iter().flat_map(|language| language.helper_files());
    files.map(|(name, text)| (name.to_string(), Blob::Bundled(text.as_bytes()))).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded::seeded(1000))]

        #[test]
        fn a_forged_trace_points_only_into_the_students_own_files(
            stderr in r#"(  File "|a\.py|ä|", line |:|0|2|99999999999999999999|\n|Error|    at |panicked at |\(|/){0,14}"#,
        ) {
            let sources = Tree::from([("a.py".to_owned(), Blob::of("one\ntwo"))]);
            prop_assert!(read_crash(None, &stderr).is_none_or(|crash| stderr.contains(&crash.message())));
            prop_assert!(locate(None, &stderr, &sources).is_none_or(|at| at.file == "a.py" && at.source.is_some() == (at.line == 2)));
        }
    }
}

//! Reads what runtimes and compilers write when a program fails.

use crate::files::{Tree, file_name};
use crate::result::outcome::Location;
use crate::text::{pattern, shorten};

#[derive(Debug, PartialEq)]
pub enum Kind {
    /// The program never started.
    Syntax,
    Memory,
    EndOfInput,
    Other,
}

pub struct Crash {
    pub kind: Kind,
    pub message: String,
}

/// `None` if `stderr` is only something that the program chose to write.
pub fn read(stderr: &str) -> Option<Crash> {
    let python = || {
        let frame = pattern!(r#"(?m)^  File ".*", line \d+.*\n(?:[ \t].*\n|…\n|\n)*(\S.*)"#)
            .captures_iter(stderr)
            .last()?;
        Some((frame.get(1)?.as_str(), !stderr.contains("Traceback (most recent call last)")))
    };
    let unreadable_python =
        || Some((pattern!(r"(?m)\ASyntaxError: .*").find(stderr)?.as_str(), true));
    let node = || {
        let error = pattern!(r"(?m)^(\w*(?:Error|Exception)\b.*)\n(?:.*\n){0,8}?\s+at (.*)")
            .captures(stderr)?;
        let compiling =
            pattern!(r"[cC]ompile|wrapSafe|ModuleLoader|new Script").is_match(&error[2]);
        Some((error.get(1)?.as_str(), error[1].starts_with("SyntaxError") && compiling))
    };
    let others = [
        pattern!(r#"Exception in thread ".*?" (.*)"#),
        pattern!(r"(?m)^Error: ((?:Could not find or load main|Main method).*)"),
        pattern!(r"panicked at .*:\n(.*)"),
        pattern!(r"(terminate called after throwing .*)"),
        pattern!(
            r"(Assertion .* failed|memory allocation of \d+ bytes failed|JavaScript heap out of memory)"
        ),
    ];
    let other = || {
        Some((others.iter().find_map(|pattern| pattern.captures(stderr)?.get(1))?.as_str(), false))
    };
    let (message, never_started) =
        python().or_else(unreadable_python).or_else(other).or_else(node)?;
    let kind = if never_started {
        Kind::Syntax
    } else if pattern!(
        r"MemoryError|bad_alloc|memory allocation of|out of memory|allocation failed"
    )
    .is_match(message)
    {
        Kind::Memory
    } else if pattern!(r"EOFError|NoSuchElementException|UnexpectedEof").is_match(message) {
        Kind::EndOfInput
    } else {
        Kind::Other
    };
    Some(Crash { kind, message: shorten(message.trim(), 300) })
}

/// The innermost line of a trace that is in one of the student's files.
pub fn locate(stderr: &str, sources: &Tree) -> Option<Location> {
    let python = pattern!(r#"File "(.*)", line (\d+)"#).captures_iter(stderr).collect::<Vec<_>>();
    let mut mentions = python
        .into_iter()
        .rev()
        .chain(pattern!(r"(?m)([^\n(:]+\.\w+):(\d+)").captures_iter(stderr));
    mentions.find_map(|mention| {
        let named = mention[1].replace('\\', "/");
        let is_it = |file: &&String| {
            let whole = named
                .strip_suffix(file.as_str())
                .is_some_and(|rest| rest.is_empty() || rest.ends_with(['/', ' ']));
            (whole && !pattern!(r"/lib/python\d").is_match(&named)) || named == file_name(file)
        };
        let file = sources.keys().find(is_it)?;
        let line: usize = mention[2].parse().ok()?;
        let text = sources[file].text().ok();
        let source = text.as_ref().and_then(|text| text.lines().nth(line.checked_sub(1)?));
        Some(Location {
            file: file.clone(),
            line,
            source: source.map(|source| shorten(source.trim(), 200)),
        })
    })
}

pub fn locate_build_error(complaint: &str, sources: &Tree) -> Option<Location> {
    let first_error =
        complaint.lines().skip_while(|line| !line.contains("error")).collect::<Vec<_>>().join("\n");
    locate(&first_error, sources)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::files::Blob;

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn a_forged_trace_points_only_into_the_students_own_files(
            stderr in r#"(  File "|a\.py|ä|", line |:|0|2|99999999999999999999|\n|Error|    at |panicked at |\(|/){0,14}"#,
        ) {
            let sources = Tree::from([("a.py".to_owned(), Blob::of("one\ntwo"))]);
            prop_assert!(read(&stderr).is_none_or(|crash| stderr.contains(&crash.message)));
            prop_assert!(locate(&stderr, &sources).is_none_or(|at| at.file == "a.py" && at.source.is_some() == (at.line == 2)));
        }
    }
}

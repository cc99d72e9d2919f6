//! The warnings that explain a wrong result. A build has none, so that it fails only on errors.

use super::prelude::{PRELUDE_NAME, PRELUDE_OBJECT};
use crate::files::Blob;
use crate::language::crash::Frame;
use crate::language::support::Mistake;
use crate::run::{Launch, Place};
use crate::text::catalogue::{Lang, catalogue, say};
use crate::text::pattern;

catalogue!("messages.toml");

const TRACE_HEADER: &str = "grader-trace.h";

/// Has a build warn of what `mistakes` reads.
pub(super) fn turn_on(build: &mut Launch) {
    build.command.retain(|word| !["-w", "-g1"].contains(&word.as_str()));
    // What is only a warning with `-w` must stay one.
    let options = "-Wreturn-type -Wuninitialized -Wmaybe-uninitialized -fpermissive \
                   -Wno-unused-result -fno-diagnostics-show-caret";
    build.command.extend(options.split(' ').map(str::to_owned));
}

/// Has a build warn, and make a program that tells where it prints and reads.
pub(super) fn turn_on_with_tracing(build: &mut Launch) {
    turn_on(build);
    // Its own code decides nothing that a student should see.
    build.command.retain(|word| ![PRELUDE_NAME, PRELUDE_OBJECT].contains(&word.as_str()));
    build.command.extend(["-include", TRACE_HEADER].map(str::to_owned));
    if let Place::Fresh(files) = &mut build.place {
        files.insert(TRACE_HEADER.to_owned(), Blob::Bundled(include_bytes!("trace.h")));
    }
}

/// The missing returns and the unset variables in a compiler's warnings.
pub(super) fn mistakes(warnings: &str, lang: Lang) -> Vec<Mistake<'_>> {
    let warning = pattern!(r"^(.+?):(\d+):(?:\d+:)? warning: (.*)");
    let unset = pattern!(r"[‘']([^’']+)[’'] (is|may be) (?:used )?uninitialized");
    let no_return = pattern!(r"no return statement|control reaches end|does not return a value");
    let mut mistakes: Vec<Mistake> = Vec::new();
    for found in warnings.lines().filter_map(|line| warning.captures(line)) {
        let note = match unset.captures(&found[3]) {
            Some(unset) if &unset[2] == "is" => say!(lang, "unset", name = &unset[1]),
            Some(unset) => say!(lang, "maybe-unset", name = &unset[1]),
            None if no_return.is_match(&found[3]) => say!(lang, "no-return"),
            None => continue,
        };
        let frame = found.get(1).zip(found[2].parse().ok());
        let frame = frame.map(|(file, line)| Frame { file: file.as_str(), line });
        if mistakes.iter().all(|earlier| earlier.note != note) {
            mistakes.push(Mistake { frame, note });
        }
    }
    mistakes
}

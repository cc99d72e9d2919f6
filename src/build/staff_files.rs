//! Puts the assignment's own files among a student's.

use std::collections::BTreeSet;

use super::builder::Builder;
use super::places::mentions;
use crate::files::{self, ReadBlob, file_name};
use crate::language::{Sources, support};
use crate::submission::Found;
use crate::text::catalogue::{Lang, catalogue, say};

catalogue!("messages.toml");

impl Builder {
    /// A note on each of the student's files whose place a different one of the staff's takes.
    pub fn notes_on_replaced(&self, found: &Found, lang: Lang) -> Vec<String> {
        let mut sources = self.named_for_commands(found, found.own());
        let mut notes = Vec::new();
        for (name, blob) in self.assignment.given.clone() {
            for (own_name, own) in sources.replace(&name, blob.clone()) {
                if own_name != name || own.text().ok() != blob.text().ok() {
                    notes.push(say!(lang, "replaced", name = own_name));
                }
            }
        }
        notes
    }

    /// The staff's libraries for `language`, each after the separator of a search path.
    pub(super) fn libraries(&self, language: Option<&str>) -> String {
        let names = self.assignment.given.keys();
        let libraries =
            BTreeSet::from_iter(names.filter_map(|name| support(language).library(name)));
        let separator = if cfg!(windows) { ";" } else { ":" };
        libraries.into_iter().flat_map(|library| [separator, library]).collect()
    }

    /// `sources` with the files that every case gets. The main file is never replaced.
    pub(super) fn with_staff_files(&self, found: &Found, sources: Sources) -> Sources {
        let mut sources = self.named_for_commands(found, sources);
        let mut of_cases = BTreeSet::new();
        for case in &self.assignment.cases {
            of_cases.extend(case.files.given.keys());
        }
        let is_interpreted = self.settings(found.language.as_deref()).build.is_none();
        for name in of_cases {
            let in_the_way = sources.in_the_way(name);
            if in_the_way.contains(&sources.main) && is_interpreted {
                sources.rename_main(&format!("own_{}", file_name(&sources.main)));
            }
            // A case's file is written over one of its name, but not over a folder.
            for other in in_the_way.iter().filter(|other| *other != name) {
                if *other != sources.main {
                    sources.files.remove(other);
                }
            }
        }
        for (name, blob) in self.assignment.given.clone() {
            sources.replace(&name, blob);
        }
        sources
    }

    /// Commands that are not told the student's file expect it under the assignment's name.
    fn named_for_commands(&self, found: &Found, mut sources: Sources) -> Sources {
        let language = found.language.as_deref();
        let settings = self.settings(language);
        let is_told = [settings.build, settings.run]
            .iter()
            .flatten()
            .any(|command| mentions(command, &["{file}", "{sources}", "{class}"]));
        if let Some(wanted) = self.assignment.file.as_deref()
            && !is_told
            && self.assignment.languages.of_file(wanted) == language
        {
            let name = files::join(files::parent(&sources.main), file_name(wanted));
            if sources.in_the_way(&name).is_empty() {
                sources.rename_main(&name);
            }
        }
        sources
    }
}

//! The language that an assignment's calls are in, and what its reference makes of their names.

use std::collections::BTreeSet;

use super::calls::CallsFile;
use super::{Assignment, Kind};
use crate::files::{ReadBlob, Tree};
use crate::language::calls::{CallDriver, CallSupport};
use crate::language::calls_in;

impl Assignment {
    /// The language of its calls: that of `file`, or else of the reference.
    pub fn calls_language(&self) -> (&'static str, &'static dyn CallSupport) {
        let of_reference = self.reference_files();
        let names = self.file.iter().chain(of_reference.keys());
        calls_in(names.filter_map(|name| self.languages.of_file(name)).next())
    }

    /// Whether it has calls, or will be given some, that are compiled with the submission.
    pub fn has_compiled_calls(&self) -> bool {
        let will_have = self.generate.as_ref().is_some_and(|table| !table.calls.is_empty());
        (will_have || self.cases.iter().any(|case| matches!(case.kind, Kind::Calls(_))))
            && matches!(self.calls_language().1.driver(), CallDriver::Compiled(_))
    }

    /// Whether a submission is started as a program, or may yet be, and so needs a main function.
    pub fn runs_programs(&self) -> bool {
        let will_run = match &self.generate {
            Some(table) => !table.has_only_calls(),
            None => self.cases.is_empty() && self.unlisted.is_empty(),
        };
        will_run || self.cases.iter().any(|case| case.kind.runs_program())
    }

    /// Reads a file of calls in its language. On failure, every mistake with its line number.
    pub fn parse_calls(&self, name: &str, source: &str) -> Result<CallsFile, Vec<(usize, String)>> {
        CallsFile::parse(name, source, self.calls_language().1)
    }

    /// The names in `file` that the reference defines, if it has a source. These mean the
    /// submission's own, though the language has something of the same name.
    pub fn defined_by_reference(&self, file: &CallsFile) -> Option<BTreeSet<String>> {
        let support = self.calls_language().1;
        let mut sources = self.reference_files();
        sources.retain(|name, _| self.languages.is_source(name));
        let texts = sources.values().map(|blob| blob.text().unwrap_or_default());
        let definitions = texts.flat_map(|text| support.definitions(&text));
        let names = definitions.filter(|own| own.is_global).map(|own| own.name);
        let is_used =
            |name: &String| file.calls.iter().any(|call| call.outline.uses.contains(name));
        (!sources.is_empty()).then(|| names.filter(is_used).collect())
    }

    fn reference_files(&self) -> Tree {
        self.reference.as_ref().map(|helper| self.inventory.named_by(helper)).unwrap_or_default()
    }
}

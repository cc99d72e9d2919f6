//! Java's short cut past the start of `javac`: one virtual machine compiles for many students.

use std::path::Path;

use crate::files::{Blob, Tree};
use crate::language::WarmBuild;

const FILE: &str = "Compiler.java";

/// `command` is `JAVAC OPTIONS... -d FOLDER SOURCES...`.
pub fn build(command: &[String], files: &Tree) -> Option<WarmBuild> {
    // The plain command takes classes from the course's library.
    if files.keys().any(|name| name.ends_with(".class") || name.ends_with(".jar")) {
        return None;
    }
    let (javac, words) = command.split_first()?;
    let java = std::fs::canonicalize(Path::new(javac)).ok()?.with_file_name("java");
    let mut start = vec![java.to_str()?.to_owned()];
    let mut arguments = Vec::new();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        match word.strip_prefix("-J") {
            Some(option) => start.push(option.to_owned()),
            None if word == "-d" => drop(words.next()),
            None => arguments.push(word.clone()),
        }
    }
    start.push(FILE.to_owned());
    let mut sources = files.clone();
    sources.retain(|name, _| name.ends_with(".java"));
    let own = Blob::of(include_str!("Compiler.java"));
    Some(WarmBuild {
        command: start,
        files: Tree::from([(FILE.to_owned(), own)]),
        arguments,
        sources,
    })
}

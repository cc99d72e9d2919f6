//! Rust.

use std::path::{Path, PathBuf};

use super::crash::{Crash, CrashKind, captured};
use super::recipe::{Recipe, Sources};
use super::settings::{Language, words};
use super::support::Support;
use super::tool::{Tool, ask};
use crate::files;
use crate::text::pattern;

/// One crate, built by `rustc` without Cargo.
pub(super) struct Rust;

impl Support for Rust {
    fn name(&self) -> &'static str {
        "rust"
    }

    fn settings(&self) -> Language {
        Language {
            extensions: words("rs"),
            main: Some(r"\bfn\s+main\s*\(".to_owned()),
            build: words(
                "rustc --edition=2021 -O -Awarnings -Cstrip=debuginfo --crate-name=program
                 -o {out}/{exe} {file}",
            ),
            run: words("{out}/{exe}"),
            minimal: Some("fn main() {}".to_owned()),
            install: Some("Install Rust from https://rustup.rs.".to_owned()),
            ..Language::default()
        }
    }

    fn tools(&self) -> &'static [&'static str] {
        &["rustc"]
    }

    fn resolve(&self, path: &Path, _: &str) -> Option<Tool> {
        let sysroot = PathBuf::from(ask(path, &["--print", "sysroot"])?.trim());
        Some(Tool::at(which::which(sysroot.join("bin/rustc")).unwrap_or(path.to_owned())))
    }

    fn imports(&self, path: &str, text: &str) -> Vec<String> {
        let mut paths = Vec::new();
        for found in pattern!(r"\bmod\s+(\w+)\s*;").captures_iter(text) {
            for folder in [files::parent(path), files::split_extension(path).0] {
                let module = files::join(folder, &found[1]);
                paths.extend([format!("{module}.rs"), format!("{module}/mod.rs")]);
            }
        }
        paths
    }

    /// The compiler finds the modules by itself.
    fn recipes<'a>(&self, own: &'a Sources, _: Option<&'a Sources>) -> Vec<Recipe<'a>> {
        vec![Recipe::alone(own)]
    }

    fn crash<'a>(&self, stderr: &'a str) -> Option<Crash<'a>> {
        let report = pattern!(r"panicked at .*:\n(.*)|(memory allocation of \d+ bytes failed)");
        let text = captured(report, stderr)?;
        let kind = if text.contains("memory allocation of") {
            CrashKind::Memory
        } else if text.contains("UnexpectedEof") {
            CrashKind::EndOfInput
        } else {
            CrashKind::Other
        };
        Some(Crash { kind, text })
    }
}

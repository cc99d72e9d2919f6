//! JavaScript on Node.

use std::path::Path;

use super::crash::{Crash, CrashKind, captured};
use super::settings::{Language, words};
use super::support::{FailedRun, Support};
use super::tool::{Tool, ask, is_shim};
use crate::files;
use crate::limits::MEGABYTE;
use crate::run::Launch;
use crate::text::catalogue::{Lang, catalogue, say};
use crate::text::pattern;

catalogue!("messages.toml");

const PRELUDE: &str = "node/grader-prelude.cjs";

/// CommonJS and ES modules, without packages.
pub(super) struct Node;

impl Support for Node {
    fn name(&self) -> &'static str {
        "javascript"
    }

    fn settings(&self) -> Language {
        Language {
            extensions: words("js mjs cjs"),
            run: words("node|nodejs --max-old-space-size={memory_mb} {file}"),
            unbuffered: Some(true),
            reads_ahead: Some(true),
            minimal: Some(String::new()),
            install: Some(
                "Install Node.js from https://nodejs.org or with your package manager \
                 (apt install nodejs)."
                    .to_owned(),
            ),
            ..Language::default()
        }
    }

    fn tools(&self) -> &'static [&'static str] {
        &["node", "nodejs"]
    }

    fn resolve(&self, path: &Path, _: &str) -> Option<Tool> {
        if is_shim(path) {
            return Some(Tool::at(ask(path, &["-p", "process.execPath"])?.trim().into()));
        }
        Some(Tool::at(path.to_owned()))
    }

    fn imports(&self, path: &str, text: &str) -> Vec<String> {
        let import = pattern!(r#"\b(?:require|import|from)\s*\(?\s*['"`]\./([^'"`\n]+)['"`]"#);
        // It says whether the files beside it are ES modules.
        let mut paths = vec!["package.json".to_owned()];
        for found in import.captures_iter(text) {
            let module = files::join(files::parent(path), &found[1]);
            paths.extend(
                ["", ".js", ".json", "/index.js"].map(|ending| format!("{module}{ending}")),
            );
        }
        paths
    }

    fn syntax_check(&self, file: &str) -> Option<Vec<String>> {
        Some(vec!["--check".to_owned(), file.to_owned()])
    }

    fn helper_files(&self) -> &'static [(&'static str, &'static str)] {
        &[(PRELUDE, include_str!("prelude.cjs"))]
    }

    fn prepare(&self, launch: &mut Launch, _: &Tool, helpers: &Path) {
        launch.command.insert(1, format!("--require={}", helpers.join(PRELUDE).display()));
        launch.readable.push(helpers.to_owned());
        // Any option for the engine makes Node compile its own modules again: a quarter of a short run.
        let heap = format!("--max-old-space-size={}", launch.limits.memory / MEGABYTE);
        launch.memory_option = launch.command.contains(&heap).then_some(heap);
    }

    fn crash<'a>(&self, stderr: &'a str) -> Option<Crash<'a>> {
        if let Some(text) = captured(pattern!("(JavaScript heap out of memory)"), stderr) {
            return Some(Crash { kind: CrashKind::Memory, text });
        }
        let thrown = pattern!(r"(?m)^(\w*(?:Error|Exception)\b.*)\n(?:.*\n){0,8}?\s+at ");
        let text = captured(thrown, stderr)?;
        let kind = if text.starts_with("SyntaxError") {
            CrashKind::Syntax
        } else if text.contains("allocation failed") || text.contains("out of memory") {
            CrashKind::Memory
        } else {
            CrashKind::Other
        };
        Some(Crash { kind, text })
    }

    fn missing<'a>(&self, complaint: &'a str) -> Option<&'a str> {
        captured(pattern!(r"Cannot find (?:module|package) '([^'./][^']*)'"), complaint)
    }

    fn advice(&self, symptom: FailedRun, _: &str, lang: Lang) -> Option<String> {
        (symptom == FailedRun::StaysOpen).then(|| say!(lang, "input-left-open"))
    }
}

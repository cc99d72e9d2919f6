//! Java.

mod arrange;
mod calls;
#[cfg(linux_kernel)]
mod compiler;
mod seed;
mod source;
mod suites;
mod warm;

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use super::braces::code;
use super::calls::CallSupport;
use super::crash::{Crash, CrashKind, Frame, captured};
use super::recipe::{Recipe, Sources};
use super::settings::{Language, words};
use super::suites::{SuiteSupport, Watch};
use super::support::{Clues, FailedRun, Host, Mistake, Setup, Support, Tracer};
use super::tool::{Tool, is_shim};
use crate::files::{ReadBlob, Tree, file_name, split_extension};
use crate::run::Launch;
use crate::text::catalogue::{Lang, catalogue, say};
use crate::text::pattern;

catalogue!("messages.toml");

/// Java 11 and later, built by `javac` without Maven or Gradle.
pub(super) struct Java;

/// `command`, which is `JAVA OPTIONS... -cp PATH CLASS`, with our `host` from `classes` around the class.
fn in_host(host: &str, command: &[String], classes: &Path) -> Option<Vec<String>> {
    let [start @ .., path, class] = command else { return None };
    let path = [classes.to_owned()].into_iter().chain(std::env::split_paths(path));
    let path = std::env::join_paths(path).ok()?;
    Some([start, &[path.to_str()?, host, class].map(str::to_owned)].concat())
}

impl Support for Java {
    fn name(&self) -> &'static str {
        "java"
    }

    fn settings(&self) -> Language {
        Language {
            extensions: words("java"),
            main: Some(r"\bvoid\s+main\s*\(".to_owned()),
            build: words(
                "javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx1g
                 -encoding UTF-8 -nowarn -proc:none -XDstringConcat=inline
                 -Xprefer:source -cp .{libraries} -sourcepath . -d {out} {sources}",
            ),
            run: words(
                "java -XX:+UseSerialGC -XX:-UsePerfData -Xshare:auto -Xss{stack_mb}m -Xms8m
                 -Xmx{memory_mb}m -XX:-OmitStackTraceInFastThrow -Xlog:disable -Djava.io.tmpdir={tmp}
                 -Duser.language=en -Duser.country=US -Dfile.encoding=UTF-8
                 -Dstdout.encoding=UTF-8 -Dsun.stdout.encoding=UTF-8 -cp {out}{libraries} {class}",
            ),
            minimal: Some("class Minimal { public static void main(String[] args) {} }".to_owned()),
            install: Some(
                "Install a Java development kit, 11 or later: apt install default-jdk, or \
                 https://adoptium.net."
                    .to_owned(),
            ),
            ..Language::default()
        }
    }

    fn tools(&self) -> &'static [&'static str] {
        &["java", "javac"]
    }

    fn resolve(&self, path: &Path, _: &str) -> Option<Tool> {
        // `javac` is slow to start, and has the version of `java`.
        let at = |own| Tool {
            tells_version: path.file_stem() == Some("java".as_ref()),
            ..Tool::at(own)
        };
        if !is_shim(path) {
            return Some(at(path.to_owned()));
        }
        let mut java = Command::new(path.with_file_name("java"));
        let answer = java.args(["-XshowSettings:properties", "-version"]).output().ok()?;
        let settings = String::from_utf8_lossy(&answer.stderr);
        let home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?;
        Some(at(Path::new(home).join("bin").join(path.file_stem()?)))
    }

    /// With a module's description, `javac` would want every class in a package.
    fn is_leftover(&self, path: &str) -> bool {
        path.ends_with(".class") || file_name(path) == "module-info.java"
    }

    fn library<'a>(&self, path: &'a str) -> Option<&'a str> {
        match split_extension(path).1 {
            "jar" => Some(path),
            "class" => Some("."),
            _ => None,
        }
    }

    fn fix_seed(&self, sources: &mut Sources, seed: u32) {
        seed::fix(sources, seed);
    }

    fn blames_command(&self, complaint: &str) -> bool {
        complaint.contains("Usage: javac")
    }

    fn calls(&self) -> Option<&'static dyn CallSupport> {
        Some(&Self)
    }

    /// A class of the same package is used without an import.
    fn imports(&self, _: &str, text: &str) -> Vec<String> {
        let code = code(text);
        let words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
        let classes: BTreeSet<&str> =
            words.filter(|word| word.starts_with(char::is_uppercase)).collect();
        classes.into_iter().map(|class| format!("{class}.java")).collect()
    }

    fn arrange(&self, tree: &Tree, path: &str) -> Sources {
        arrange::by_package(tree, path)
    }

    fn recipes<'a>(&self, own: &'a Sources, _: Option<&'a Sources>) -> Vec<Recipe<'a>> {
        let lacks_a_class = |complaint: &str| complaint.contains("cannot find symbol");
        vec![Recipe::alone(own), Recipe::with_modules(own, lacks_a_class)]
    }

    #[cfg(linux_kernel)]
    fn warm_build(&self, command: &[String], files: &Tree) -> Option<super::WarmBuild> {
        compiler::build(command, files)
    }

    fn prepare(&self, launch: &mut Launch, tool: &Tool, _: &Path) {
        if tool.path.file_stem().is_none_or(|name| name != "java") {
            return;
        }
        for property in ["-Dfile.encoding=", "-Dstdout.encoding="] {
            if !launch.command.iter().any(|word| word.starts_with(property)) {
                launch.command.insert(1, format!("{property}UTF-8"));
            }
        }
    }

    fn resident(&self) -> Option<Host> {
        Some(Host { file: "Host.java", source: warm::SOURCE, command: warm::resident })
    }

    fn set_environment(&self, launch: &mut Launch, _: &Setup) {
        launch.etc.push("java".to_owned());
        launch.unset.push("JAVA_TOOL_OPTIONS".to_owned());
    }

    /// The virtual machine tries to open a socket as soon as a program touches `java.nio`.
    fn network_complaint(&self) -> Option<&'static str> {
        Some("java.net.")
    }

    fn suites(&self) -> Option<&'static dyn SuiteSupport> {
        Some(&Self)
    }

    fn watched(&self, text: &str, watch: &Watch) -> Option<String> {
        suites::watched(text, watch)
    }

    fn tracer(&self) -> Option<Tracer> {
        let command =
            |command: &[String], classes: &Path| in_host("grader.Tracer", command, classes);
        Some(Tracer::Host(Host {
            file: "Tracer.java",
            source: include_str!("Tracer.java"),
            command,
        }))
    }

    fn mistakes<'a>(&self, evidence: &Clues<'a>, lang: Lang) -> Vec<Mistake<'a>> {
        let mut mistakes = Vec::new();
        for (file, blob) in evidence.sources.filter(|_| evidence.has_read).into_iter().flatten() {
            if file.ends_with(".java")
                && let Some((line, method)) =
                    source::rest_of_line_read(&blob.text().unwrap_or_default())
            {
                let note = say!(lang, "rest-of-line", method = method);
                mistakes.push(Mistake { frame: Some(Frame { file, line }), note });
            }
        }
        mistakes
    }

    fn crash<'a>(&self, stderr: &'a str) -> Option<Crash<'a>> {
        let report = pattern!(
            r#"(?m)Exception in thread ".*?" (.*)|^Error: ((?:Could not find or load main|Main method).*)"#
        );
        let text = captured(report, stderr)?;
        let kind = if text.contains("OutOfMemoryError") {
            CrashKind::Memory
        } else if text.contains("NoSuchElementException") {
            CrashKind::EndOfInput
        } else {
            CrashKind::Other
        };
        Some(Crash { kind, text })
    }

    fn missing<'a>(&self, complaint: &'a str) -> Option<&'a str> {
        let lacks = pattern!(r"error: package (\S+) does not exist|NoClassDefFoundError: (\S+)");
        captured(lacks, complaint)
    }

    fn advice(&self, _: FailedRun, stderr: &str, lang: Lang) -> Option<String> {
        let has_no_console =
            stderr.contains("NullPointerException") && stderr.contains("java.io.Console");
        has_no_console.then(|| say!(lang, "console"))
    }
}

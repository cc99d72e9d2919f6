//! C and C++.

mod calls;
mod coverage;
pub(super) mod prelude;
mod project;
mod warnings;
mod watch;

use std::path::Path;

use super::calls::CallSupport;
use super::coverage::Coverage;
use super::crash::{Crash, CrashKind, captured};
use super::recipe::{Recipe, Sources};
use super::settings::{Language, words};
use super::suites::Watch;
use super::support::{Buffering, Clues, Mistake, Pauses, Setup, Support, Tracer, set};
use super::tool::Tool;
use crate::files::{self, Blob, Tree, split_extension};
use crate::run::Launch;
use crate::text::catalogue::Lang;
use crate::text::pattern;

/// Two languages that differ only in their settings.
pub(super) enum Family {
    C,
    Cpp,
}

impl Support for Family {
    fn name(&self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Cpp => "cpp",
        }
    }

    fn settings(&self) -> Language {
        let options = "-O2 -g1 -pipe -w -pthread -idirafter . -o {out}/{exe} {sources} {prelude}";
        let elsewhere = "xcode-select --install on macOS, or MSYS2 on Windows.";
        let own = match self {
            Self::C => Language {
                extensions: words("c"),
                build: words(&format!("gcc|cc|clang {options} -lm")),
                unbuffered: Some(true),
                minimal: Some("int main(void) { return 0; }".to_owned()),
                install: Some(format!("Install a C compiler: apt install gcc, {elsewhere}")),
                ..Language::default()
            },
            Self::Cpp => Language {
                extensions: words("cpp cc cxx c++"),
                build: words(&format!("g++|c++|clang++ -std=gnu++20 {options}")),
                minimal: Some("#include <iostream>\nint main() {}".to_owned()),
                install: Some(format!("Install a C++ compiler: apt install g++, {elsewhere}")),
                ..Language::default()
            },
        };
        // A module's comment may mention main().
        let main = r#"(?m)\b(int|void)\s+main\s*\(|^[^/*"\n]*\bmain\s*\("#;
        Language { main: Some(main.to_owned()), run: words("{out}/{exe}"), ..own }
    }

    fn tools(&self) -> &'static [&'static str] {
        match self {
            Self::C => &["gcc", "cc", "clang"],
            Self::Cpp => &["g++", "c++", "clang++"],
        }
    }

    fn is_included(&self, path: &str) -> bool {
        project::is_header(path) || project::is_makefile(path)
    }

    /// A compiler would take a precompiled header for the header, however old it is.
    fn is_leftover(&self, path: &str) -> bool {
        path.ends_with(".gch")
    }

    /// A header stands for the module of its name too.
    fn imports(&self, path: &str, text: &str) -> Vec<String> {
        let extensions = self.settings().extensions.unwrap_or_default();
        let mut paths = Vec::new();
        for found in pattern!(r#"#[ \t]*include[ \t]*"(?:\./)?([^"\n]+)""#).captures_iter(text) {
            let header = files::join(files::parent(path), &found[1]);
            let stem = split_extension(&header).0;
            paths.extend(extensions.iter().map(|extension| format!("{stem}.{extension}")));
            paths.push(header);
        }
        paths
    }

    fn project_folder<'a>(&self, tree: &Tree, path: &'a str) -> Option<&'a str> {
        project::folder(tree, path)
    }

    fn recipes<'a>(&self, own: &'a Sources, project: Option<&'a Sources>) -> Vec<Recipe<'a>> {
        project::recipes(own, project)
    }

    fn build_files(&self, pauses: Pauses) -> Tree {
        prelude::files(pauses)
    }

    fn prelude_build(&self) -> Option<Vec<String>> {
        let mut build = self.settings().build?;
        build.truncate(build.iter().position(|word| word == "-o")?);
        build.extend(words(&format!("-c -o {{out}}/{} {{prelude}}", prelude::PRELUDE_OBJECT))?);
        Some(build)
    }

    fn fix_seed(&self, sources: &mut Sources, seed: u32) {
        let header = format!("#define GRADER_SEED {seed}\n{}", include_str!("seed.h"));
        sources.replace("grader-seed.h", Blob::of(header));
    }

    fn blames_command(&self, complaint: &str) -> bool {
        let of_driver = pattern!(r"(?m)^[\w+.-]+: (fatal )?error: (.*)");
        let mut said = of_driver.captures_iter(complaint);
        said.any(|found| !found[2].contains("ld returned") && !found[2].contains("linker command"))
            || complaint.contains(": cannot find ")
    }

    fn calls(&self) -> Option<&'static dyn CallSupport> {
        matches!(self, Self::C).then_some(&calls::CCalls)
    }

    fn coverage(
        &self,
        tool: &Tool,
        files: &Tree,
        folder: &Path,
    ) -> Option<Result<Box<dyn Coverage>, String>> {
        matches!(self, Self::C).then(|| coverage::instrument(&tool.path, files, folder))
    }

    fn set_environment(&self, launch: &mut Launch, setup: &Setup) {
        if setup.buffering == Buffering::Off {
            set(launch, "GRADER_UNBUFFERED", "1");
        }
    }

    fn watched(&self, text: &str, watch: &Watch) -> Option<String> {
        watch::watched(text, watch)
    }

    fn tracer(&self) -> Option<Tracer> {
        Some(match self {
            Self::C => Tracer::Rebuilt(warnings::turn_on_with_tracing),
            Self::Cpp => Tracer::WarningsOnly(warnings::turn_on),
        })
    }

    fn mistakes<'a>(&self, evidence: &Clues<'a>, lang: Lang) -> Vec<Mistake<'a>> {
        warnings::mistakes(evidence.warnings, lang)
    }

    fn crash<'a>(&self, stderr: &'a str) -> Option<Crash<'a>> {
        let report = pattern!(r"(terminate called after throwing .*|Assertion .* failed)");
        let text = captured(report, stderr)?;
        let kind = if text.contains("bad_alloc") { CrashKind::Memory } else { CrashKind::Other };
        Some(Crash { kind, text })
    }

    fn missing<'a>(&self, complaint: &'a str) -> Option<&'a str> {
        let lacks = pattern!(r"(?:cannot find|library not found for) (-l[^\s:]+)");
        project::missing_header(complaint).or(captured(lacks, complaint))
    }
}

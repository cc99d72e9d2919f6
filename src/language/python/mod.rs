//! Python.

mod calls;
mod coverage;
mod imports;
mod mistakes;
mod mutate;
mod suites;
mod traceback;
mod warm;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::calls::CallSupport;
use super::coverage::Coverage;
use super::crash::{Crash, Frame, captured};
use super::mutant::Mutant;
use super::settings::{Language, words};
use super::suites::{SuiteSupport, Watch};
use super::support::{Buffering, Clues, FailedRun, Mistake, Pauses, Setup, Support, Tracer, set};
use super::tool::{Tool, answer_of, holds_home};
use crate::files::{Tree, file_name, split_extension};
use crate::run::{Launch, ResidentStart};
use crate::text::catalogue::Lang;
use crate::text::pattern;

/// On Windows, `python3` is usually an advertisement for the Microsoft Store.
const INTERPRETERS: &str = if cfg!(windows) { "python|py|python3" } else { "python3|python|py" };

/// Python 3, in any implementation.
pub(super) struct Python;

/// Has every Python that the launch starts import our `sitecustomize`.
fn customize_site(launch: &mut Launch, helpers: &Path) {
    let mut folders = helpers.join("python").to_string_lossy().into_owned();
    if let Some(own) =
        std::env::var("PYTHONPATH").ok().filter(|own| !launch.confined && !own.is_empty())
    {
        folders = format!("{folders}{}{own}", if cfg!(windows) { ';' } else { ':' });
    }
    set(launch, "PYTHONPATH", &folders);
    launch.readable.push(helpers.to_owned());
}

impl Support for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn line_comment(&self) -> Option<&'static str> {
        Some("#")
    }

    fn settings(&self) -> Language {
        Language {
            extensions: words("py pyw py3"),
            run: words(&format!("{INTERPRETERS} {{file}}")),
            unbuffered: Some(true),
            minimal: Some(String::new()),
            install: Some(
                "Install Python 3 from https://www.python.org/downloads/ or with your package \
                 manager (apt install python3)."
                    .to_owned(),
            ),
            ..Language::default()
        }
    }

    fn tools(&self) -> &'static [&'static str] {
        &["python", "py", "pypy"]
    }

    fn resolve(&self, path: &Path, asked: &str) -> Option<Tool> {
        let mut describe = Command::new(path);
        describe.args(["-c", include_str!("describe.py")]);
        let answer = answer_of(describe.env_remove("PYTHONPATH").env("PYTHONIOENCODING", "utf-8"))?;
        let mut lines = answer.lines();
        let mut tool = Tool::at(PathBuf::from(lines.next()?));
        let (major, minor) = lines.next()?.split_once('.')?;
        let version = (major.parse().ok()?, minor.parse().ok()?);
        // Where `python` is still Python 2, a right program would fail for no fault of its own.
        let is_meant = asked.contains(['/', '\\']) || path.to_string_lossy().contains("python2");
        if version < (3, 0) && !is_meant {
            return None;
        }
        let is_cpython = lines.next()? == "True";
        tool.version = Some(version);
        tool.starts_warm = is_cpython && version >= (3, 8);
        tool.environment.push(("PYTHONUSERBASE".to_owned(), lines.next()?.to_owned()));
        let folders = lines.map(PathBuf::from);
        tool.needs.extend(folders.filter(|folder| folder.is_absolute() && !holds_home(folder)));
        Some(tool)
    }

    fn coverage(
        &self,
        tool: &Tool,
        files: &Tree,
        folder: &Path,
    ) -> Option<Result<Box<dyn Coverage>, String>> {
        Some(coverage::instrument(&tool.path, files, folder))
    }

    fn mutants(
        &self,
        tool: &Tool,
        files: &Tree,
        folder: &Path,
    ) -> Option<Result<Vec<Mutant>, String>> {
        Some(mutate::mutants(&tool.path, files, folder))
    }

    fn is_other_dialect(&self, interpreter: &str) -> bool {
        file_name(interpreter).starts_with("python2")
    }

    /// Python would believe a line that names the old encoding.
    fn converted(&self, text: String) -> String {
        let declaration = pattern!(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+");
        declaration.replace(&text, "${1}utf-8").into_owned()
    }

    fn imports(&self, path: &str, text: &str) -> Vec<String> {
        imports::paths(path, text)
    }

    fn helper_files(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("python/sitecustomize.py", include_str!("site/sitecustomize.py")),
            ("python/grader_pauses.py", include_str!("site/grader_pauses.py")),
            ("python/grader_seed.py", include_str!("site/grader_seed.py")),
            ("python/grader_trace.py", include_str!("site/grader_trace.py")),
        ]
    }

    fn calls(&self) -> Option<&'static dyn CallSupport> {
        Some(&Self)
    }

    fn syntax_check(&self, file: &str) -> Option<Vec<String>> {
        Some(["-c", include_str!("syntax_check.py"), file].map(str::to_owned).into())
    }

    fn prepare(&self, launch: &mut Launch, tool: &Tool, _: &Path) {
        let is_script = launch.command.get(1).is_some_and(|file| {
            !file.starts_with('-') && self.settings().has_extension(split_extension(file).1)
        });
        if tool.starts_warm && is_script {
            launch.spawner = Some(warm::spawner(launch));
            launch.resident = Some(ResidentStart::Fork(warm::resident(&launch.command)));
        }
    }

    fn set_environment(&self, launch: &mut Launch, setup: &Setup) {
        launch.etc.push("python".to_owned());
        // These would change what a program prints, or when.
        launch.unset.extend(["PYTHONUNBUFFERED", "PYTHONINSPECT"].map(str::to_owned));
        set(launch, "PYTHONHASHSEED", "0");
        set(launch, "PYTHONUTF8", "1");
        set(launch, "PYTHONIOENCODING", "utf-8");
        set(launch, "PYTHONDONTWRITEBYTECODE", "1");
        if setup.buffering == Buffering::Off {
            set(launch, "PYTHONUNBUFFERED", "1");
        }
        if setup.pauses == Pauses::Skipped {
            set(launch, "GRADER_SKIP_SLEEP", "1");
            customize_site(launch, setup.helpers);
        }
    }

    fn suites(&self) -> Option<&'static dyn SuiteSupport> {
        Some(&Self)
    }

    fn watched(&self, text: &str, watch: &Watch) -> Option<String> {
        suites::watched(text, watch)
    }

    fn start_seeded(&self, launch: &mut Launch, seed: u32, helpers: &Path) {
        set(launch, "GRADER_SEED", &seed.to_string());
        customize_site(launch, helpers);
    }

    fn tracer(&self) -> Option<Tracer> {
        Some(Tracer::Loaded(|launch, files, helpers| {
            // Without the script's own name, one warm start serves many programs.
            let script = launch.spawner.as_ref().map(|spawner| spawner.program[0].as_str());
            let names: BTreeSet<&str> =
                files.iter().map(|&file| if Some(file) == script { "." } else { file }).collect();
            let names = Vec::from_iter(names).join("\n");
            set(launch, "GRADER_TRACE", &names);
            customize_site(launch, helpers);
        }))
    }

    fn mistakes<'a>(&self, evidence: &Clues<'a>, lang: Lang) -> Vec<Mistake<'a>> {
        mistakes::printed_none(evidence, lang).into_iter().collect()
    }

    fn advice(&self, _: FailedRun, stderr: &str, lang: Lang) -> Option<String> {
        mistakes::needs_terminal(stderr, lang)
    }

    fn crash<'a>(&self, stderr: &'a str) -> Option<Crash<'a>> {
        traceback::crash(stderr)
    }

    fn frames<'a>(&self, trace: &'a str) -> Vec<Frame<'a>> {
        traceback::frames(trace)
    }

    fn exit_message(&self, stderr: &str, code: i32) -> Option<String> {
        traceback::exit_message(stderr, code)
    }

    fn missing<'a>(&self, complaint: &'a str) -> Option<&'a str> {
        let lacks = pattern!(
            r"No module named '?([\w.]+)|ImportError: (\S+): cannot open shared object file"
        );
        captured(lacks, complaint)
    }
}

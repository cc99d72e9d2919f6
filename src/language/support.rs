//! What the module of a language provides. Only its name and its settings are required.

mod literals;

use std::path::Path;

use super::calls::CallSupport;
use super::coverage::Coverage;
use super::crash::{Crash, Frame, frames_in};
use super::mutant::Mutant;
use super::recipe::{Recipe, Sources};
use super::settings::Language;
use super::suites::{SuiteSupport, Watch};
use super::tool::Tool;
use crate::files::{self, Tree};
use crate::run::Launch;
use crate::text::catalogue::Lang;

/// Whether a program's output may wait in a buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Buffering {
    /// The program flushes its own output, as on a contest's judge.
    Allowed,
    Off,
}

/// Who made the program that is started.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// The grader built it, or knows its interpreter.
    Known,
    /// A binary or a command, with nothing of ours in it.
    ReadyMade,
}

/// What becomes of a program's pauses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pauses {
    Real,
    /// They take no time, in the languages that can do that, and the clocks move on by as much.
    Skipped,
}

/// How a program is to run, whatever its language.
#[derive(Clone, Copy, Debug)]
pub struct Setup<'a> {
    pub buffering: Buffering,
    pub origin: Origin,
    pub pauses: Pauses,
    /// The folder of [`Support::helper_files`].
    pub helpers: &'a Path,
}

/// What a failed run did, as far as a language's advice depends on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FailedRun {
    /// It printed all that it should, and then waited instead of ending.
    StaysOpen,
    Other,
}

/// A program of ours that runs a submission inside it, and is built as one of its language is.
pub struct Host {
    pub file: &'static str,
    pub source: &'static str,
    /// Its command, from a program's own and from the folder that it was built into.
    pub command: fn(&[String], &Path) -> Option<Vec<String>>,
}

/// A build, for a compiler that stays running.
#[cfg(linux_kernel)]
pub struct WarmBuild {
    /// What starts that compiler, in a folder with `files`.
    pub command: Vec<String>,
    pub files: Tree,
    pub arguments: Vec<String>,
    /// Those of the program's files that a compiler could read.
    pub sources: Tree,
}

/// How a language's programs are made to write the records of [`super::trace`].
pub enum Tracer {
    /// The runtime loads it. This adjusts a launch, given the files to follow and the helpers' folder.
    Loaded(fn(&mut Launch, &[&str], &Path)),
    Host(Host),
    /// The program is built again, by a launch that this adjusts. The compiler may warn too.
    Rebuilt(fn(&mut Launch)),
    /// The program is built again only for the compiler's warnings.
    WarningsOnly(fn(&mut Launch)),
}

/// What is known of a finding, for naming its cause.
pub struct Clues<'a> {
    pub expected: &'a str,
    pub actual: &'a str,
    /// The source of the line at which it shows.
    pub line: Option<&'a str>,
    /// Whether the program had been given input by then.
    pub has_read: bool,
    /// The student's files. Only one finding of a program gets them and the warnings.
    pub sources: Option<&'a Tree>,
    pub warnings: &'a str,
}

/// A classic mistake that the evidence shows.
pub struct Mistake<'a> {
    pub frame: Option<Frame<'a>>,
    pub note: String,
}

/// One language. What a method leaves to its default needs nothing particular in that language.
pub trait Support: Sync {
    /// Its name in `[languages.NAME]` and in results.
    fn name(&self) -> &'static str;

    /// Its built-in row of the table.
    fn settings(&self) -> Language;

    /// What starts a comment in its sources, if its string literals can be read.
    fn line_comment(&self) -> Option<&'static str> {
        Some("//")
    }

    /// The string literals of a program's `sources`, unless they cannot be read.
    fn literals(&self, sources: &Tree) -> Option<Vec<String>> {
        literals::literals(self, sources)
    }

    /// The names of its compilers and interpreters, without a version.
    fn tools(&self) -> &'static [&'static str] {
        &[]
    }

    /// The real tool behind `path`, which was found for the command `asked`, if it works.
    fn resolve(&self, path: &Path, _asked: &str) -> Option<Tool> {
        Some(Tool::at(path.to_owned()))
    }

    /// Whether a `#!` line's interpreter runs another language under this one's file names.
    fn is_other_dialect(&self, _interpreter: &str) -> bool {
        false
    }

    /// Whether a file is no source and yet a part of one's build, such as a header.
    fn is_included(&self, _path: &str) -> bool {
        false
    }

    /// Whether a file is one that a build or an editor left, and that would mislead our own build.
    fn is_leftover(&self, _path: &str) -> bool {
        false
    }

    /// What `{libraries}` has for one of the staff's files, if that is a built library.
    fn library<'a>(&self, _path: &'a str) -> Option<&'a str> {
        None
    }

    /// A source's text after it was converted to UTF-8.
    fn converted(&self, text: String) -> String {
        text
    }

    /// The paths of the files that the source at `path` may import. They need not exist.
    fn imports(&self, _path: &str, _text: &str) -> Vec<String> {
        Vec::new()
    }

    /// The files of the program whose main file is `path` in `tree`.
    fn arrange(&self, tree: &Tree, path: &str) -> Sources {
        let files = files::subtree(tree, files::parent(path));
        Sources { files, main: files::file_name(path).to_owned() }
    }

    /// The folder of the project that the main file `path` is a part of, if it is in one.
    fn project_folder<'a>(&self, _tree: &Tree, _path: &'a str) -> Option<&'a str> {
        None
    }

    /// The ways to build a program, in the order in which they are tried.
    fn recipes<'a>(&self, own: &'a Sources, _project: Option<&'a Sources>) -> Vec<Recipe<'a>> {
        vec![Recipe::alone(own), Recipe::with_modules(own, |_| true)]
    }

    /// The files of ours that its `build` command names.
    fn build_files(&self, _pauses: Pauses) -> Tree {
        Tree::new()
    }

    /// What makes [`PRELUDE_OBJECT`](super::PRELUDE_OBJECT) of the `{prelude}` in its `build` command, once for all programs.
    fn prelude_build(&self) -> Option<Vec<String>> {
        None
    }

    /// Changes the sources that are built so that their random numbers follow from `seed`.
    fn fix_seed(&self, _sources: &mut Sources, _seed: u32) {}

    /// Has the runtime's random numbers follow from `seed`, where the sources need no change for that.
    fn start_seeded(&self, _launch: &mut Launch, _seed: u32, _helpers: &Path) {}

    /// Whether its compiler complains of the command that it was given, and not of a source.
    fn blames_command(&self, _complaint: &str) -> bool {
        false
    }

    /// How its functions are called from a `.calls` file, if they can be.
    fn calls(&self) -> Option<&'static dyn CallSupport> {
        None
    }

    /// The build that its built-in `command` makes of `files`, if a running compiler can do it.
    #[cfg(linux_kernel)]
    fn warm_build(&self, _command: &[String], _files: &Tree) -> Option<WarmBuild> {
        None
    }

    /// The arguments with which its interpreter only compiles `file`, and fails if it cannot.
    fn syntax_check(&self, _file: &str) -> Option<Vec<String>> {
        None
    }

    /// The files of ours that it loads into programs, by their paths in the helpers' folder.
    fn helper_files(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Adjusts a launch whose command starts with `tool`, which is one of this language's.
    fn prepare(&self, _launch: &mut Launch, _tool: &Tool, _helpers: &Path) {}

    /// The program that plays many of its cases in one process, if one must be built.
    fn resident(&self) -> Option<Host> {
        None
    }

    /// Sets its variables. Every program gets those of every language, since it may start another.
    fn set_environment(&self, _launch: &mut Launch, _setup: &Setup) {}

    /// What its runtime says of a crash. `None` if the program itself chose to write `stderr`.
    fn crash<'a>(&self, _stderr: &'a str) -> Option<Crash<'a>> {
        None
    }

    /// The places that a trace names, the innermost first.
    fn frames<'a>(&self, trace: &'a str) -> Vec<Frame<'a>> {
        frames_in(trace)
    }

    /// The text with which a program asked to end, if `stderr` and the exit code look like that.
    fn exit_message(&self, _stderr: &str, _code: i32) -> Option<String> {
        None
    }

    /// The module, header or library that a compiler or a runtime could not find.
    fn missing<'a>(&self, _complaint: &'a str) -> Option<&'a str> {
        None
    }

    /// A copy of a program that notes what it runs, made in an empty folder. An error says why not.
    fn coverage(
        &self,
        _tool: &Tool,
        _files: &Tree,
        _folder: &Path,
    ) -> Option<Result<Box<dyn Coverage>, String>> {
        None
    }

    /// A program with each small fault that can be made in it. The folder is an empty one to work in.
    fn mutants(
        &self,
        _tool: &Tool,
        _files: &Tree,
        _folder: &Path,
    ) -> Option<Result<Vec<Mutant>, String>> {
        None
    }

    /// How its test files are run, if they can be.
    fn suites(&self) -> Option<&'static dyn SuiteSupport> {
        None
    }

    /// A staff's source `text`, changed to tell whether it comes to its own end, if it is a driver.
    fn watched(&self, _text: &str, _watch: &Watch) -> Option<String> {
        None
    }

    /// Where its runtime tries the network unasked: what it writes when the program itself was refused.
    fn network_complaint(&self) -> Option<&'static str> {
        None
    }

    /// How to find the lines of a program's faults.
    fn tracer(&self) -> Option<Tracer> {
        None
    }

    /// The classic mistakes of its beginners that could have caused a finding.
    fn mistakes<'a>(&self, _evidence: &Clues<'a>, _lang: Lang) -> Vec<Mistake<'a>> {
        Vec::new()
    }

    /// Advice on a mistake that looks right in a student's own terminal.
    fn advice(&self, _symptom: FailedRun, _stderr: &str, _lang: Lang) -> Option<String> {
        None
    }
}

/// Gives a launch an environment variable.
pub(super) fn set(launch: &mut Launch, name: &str, value: &str) {
    launch.environment.push((name.to_owned(), value.to_owned()));
}

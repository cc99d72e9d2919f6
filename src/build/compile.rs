//! Runs a language's build command, in the sandbox if the code is a stranger's.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::builder::{Builder, use_tool};
use super::cache::Cache;
use super::places::{EXE, Places, mentions};
use super::program::Complaint;
use super::ready;
use crate::error::{Error, Result};
use crate::files::{
    self, Blob, Fingerprint, HashFiles, ReadBlob, Tree, file_name, split_extension,
};
use crate::language::tool::Tool;
use crate::language::{self, EXECUTABLE, Language, Method, Origin, Pauses, Recipe, Sources};
use crate::limits::{Limits, MEGABYTE};
use crate::run::{Ending, Isolation, Job, Launch, Place};
use crate::text::{decode, last_line, pattern, shorten};

/// A build stays in the cache, so a student must not be able to fill the disk with it.
const LARGEST_BUILD: u64 = 64 * MEGABYTE;
/// In bytes: what the names of the modules may add to a command line.
const LONGEST_SOURCE_LIST: usize = 24_000;

/// Whose code is built and run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Trust {
    Stranger,
    Author,
}

/// What is to be built, and how.
pub(super) struct Order<'a> {
    pub own: Sources,
    pub project: Option<Sources>,
    /// The main file as it was handed in.
    pub path: &'a str,
    pub language: Option<&'a str>,
    pub settings: Language,
    /// For a harness: the sources that are always built with the main one.
    pub harness_units: Option<&'a [String]>,
    pub trust: Trust,
    pub pauses: Pauses,
    /// What the program's random numbers are to follow from.
    pub seed: Option<u32>,
    /// For the program, not for its compiler.
    pub limits: Limits,
}

impl Order<'_> {
    /// Whether the assignment's own `build` line is used.
    pub fn has_authors_build(&self) -> bool {
        self.harness_units.is_none()
            && self.settings.build != language::support(self.language).settings().build
    }
}

/// How compiling ended.
pub(super) enum Product<'a> {
    Compiled(Box<Compiled<'a>>),
    Refused(Complaint),
}

/// A program's files, and what was made of them.
pub(super) struct Compiled<'a> {
    pub sources: &'a Sources,
    /// The folder of what was built.
    pub out: Option<PathBuf>,
    pub origin: Origin,
    /// The compiler's launch, if the language's built-in command made it.
    pub build: Option<Launch>,
}

impl<'a> Compiled<'a> {
    /// Sources that need no build.
    pub fn as_it_is(sources: &'a Sources) -> Self {
        Self { sources, out: None, origin: Origin::Known, build: None }
    }
}

/// A recipe, with all that goes into it.
struct Attempt<'a> {
    recipe: Recipe<'a>,
    /// The files for `{sources}`.
    inputs: Vec<&'a str>,
    key: String,
}

impl Builder {
    /// Tries the language's recipes in turn, unless one of them has been built before.
    pub(super) fn compile<'o>(&self, order: &'o Order) -> Result<Product<'o>> {
        if order.language == Some(EXECUTABLE) {
            return Ok(Product::Compiled(Box::new(self.install(order)?)));
        }
        let Some(name) = order.settings.build.as_ref().and_then(|command| command.first()) else {
            return Ok(Product::Compiled(Box::new(Compiled::as_it_is(&order.own))));
        };
        let advice = order.settings.install.as_deref().unwrap_or_default();
        let compiler = self.toolchain.require(name, advice)?;
        let attempts = self.attempts(order, &compiler)?;
        for attempt in &attempts {
            if let Some(out) = self.cache_for(order).find(&attempt.key) {
                return self.product(order, attempt, &compiler, out);
            }
        }
        // Our own command's last complaint, and that of a project's script.
        let mut ours: Option<Complaint> = None;
        let mut theirs = None;
        for attempt in &attempts {
            if ours.as_ref().is_some_and(|earlier| !(attempt.recipe.could_mend)(&earlier.text)) {
                continue;
            }
            let out = self.cache_for(order).begin()?;
            let Some(text) = self.try_to_build(order, attempt, &compiler, out.path())? else {
                let out = self.cache_for(order).keep(out, &attempt.key)?;
                return self.product(order, attempt, &compiler, out);
            };
            let location = language::locate_build_error(&text, &attempt.recipe.sources.files);
            match attempt.recipe.method {
                Method::Alone | Method::WithModules => ours = Some(Complaint { text, location }),
                Method::Script { .. } => theirs = Some(Complaint { text, location }),
            }
        }
        // What the student sees at home is best, unless it is only about their tools.
        let complaint = theirs.filter(|complaint| complaint.location.is_some()).or(ours);
        Ok(Product::Refused(complaint.expect("every language has a recipe for its own command")))
    }

    fn product<'o>(
        &self,
        order: &Order,
        attempt: &Attempt<'o>,
        compiler: &Tool,
        out: PathBuf,
    ) -> Result<Product<'o>> {
        let mut compiled = Compiled::as_it_is(attempt.recipe.sources);
        if matches!(attempt.recipe.method, Method::Script { .. }) {
            compiled.origin = Origin::ReadyMade;
        } else if !order.has_authors_build() {
            compiled.build = Some(self.launch_of(order, attempt, compiler, &out)?);
        }
        compiled.out = Some(out);
        Ok(Product::Compiled(Box::new(compiled)))
    }

    fn install<'o>(&self, order: &'o Order) -> Result<Compiled<'o>> {
        let blob = &order.own.files[&order.own.main];
        ready::check(blob, order.path, self.isolation(order))?;
        let key = Fingerprint::default().add(EXECUTABLE).add_blob(blob)?.short(32);
        let out =
            self.cache_for(order).find_or_make(&key, |out| ready::install(blob, &out.join(EXE)))?;
        Ok(Compiled { sources: &order.own, out: Some(out), origin: Origin::ReadyMade, build: None })
    }

    fn cache_for(&self, order: &Order) -> &Cache {
        let passing = self.passing.as_ref().filter(|_| order.trust == Trust::Stranger);
        passing.unwrap_or_else(|| self.cache())
    }

    fn isolation(&self, order: &Order) -> Isolation {
        if order.trust == Trust::Stranger { self.runner.isolation } else { Isolation::None }
    }

    fn attempts<'o>(&self, order: &'o Order, compiler: &Tool) -> Result<Vec<Attempt<'o>>> {
        let command = order.settings.build.as_deref().unwrap_or_default();
        let support = language::support(order.language);
        let is_authors = order.has_authors_build();
        let installed = std::fs::metadata(&compiler.path).and_then(|file| file.modified()).ok();
        let how =
            format!("{command:?} {:?} {installed:?} {}", compiler.path, self.isolation(order));
        let mut attempts: Vec<Attempt> = Vec::new();
        for mut recipe in support.recipes(&order.own, order.project.as_ref()) {
            let mut inputs = vec![recipe.sources.main.as_str()];
            inputs.extend(order.harness_units.into_iter().flatten().map(String::as_str));
            match recipe.method {
                Method::Script { .. } if is_authors => continue,
                Method::WithModules if mentions(command, &["{sources}"]) => {
                    let mut modules = self.modules(recipe.sources, order.language);
                    modules.retain(|module| !inputs.contains(module));
                    inputs.extend(modules);
                }
                _ => {}
            }
            if is_authors {
                // We cannot read what an author's own command complains of.
                recipe.could_mend = |_| true;
            }
            let script =
                if let Method::Script { script, .. } = recipe.method { script } else { "" };
            let key = Fingerprint::default()
                .add(env!("CARGO_PKG_VERSION"))
                .add(&how)
                .add(format!("{inputs:?} {:?}", recipe.environment))
                .add(script)
                .add_tree(&files_for(order, &recipe))?
                .short(32);
            if attempts.iter().all(|earlier| earlier.key != key) {
                attempts.push(Attempt { recipe, inputs, key });
            }
        }
        Ok(attempts)
    }

    /// The other sources of the language that have no main function. Of copies, one is enough.
    fn modules<'s>(&self, sources: &'s Sources, language: Option<&str>) -> Vec<&'s str> {
        let languages = &self.assignment.languages;
        let mut seen = BTreeSet::new();
        let mut room = LONGEST_SOURCE_LIST;
        let mut modules = Vec::new();
        for (name, blob) in &sources.files {
            if *name == sources.main || languages.of_file(name) != language {
                continue;
            }
            let text = blob.text().unwrap_or_default();
            let starts = language.and_then(|language| languages.has_main(language, &text));
            if starts != Some(true) && name.len() < room && seen.insert(text) {
                room -= name.len() + 1;
                modules.push(name.as_str());
            }
        }
        modules
    }

    /// Builds into `out`, or returns the complaint.
    fn try_to_build(
        &self,
        order: &Order,
        attempt: &Attempt,
        compiler: &Tool,
        out: &Path,
    ) -> Result<Option<String>> {
        let launch = self.launch_of(order, attempt, compiler, out)?;
        #[cfg(linux_kernel)]
        if let Some(language) = order.language
            && (order.trust == Trust::Stranger || self.compilers.expects_many())
            && !order.has_authors_build()
            && !self.runner.settings.cold
            && self.build_warm(language, &launch, out)?
        {
            return Ok(None);
        }
        let mut executor = self.tool_executor(launch)?;
        let (run, output) = executor.run_alone(Job::default())?;
        let output = decode::output(&output);
        let complaint = format!("{}{}", shorten(&output, 4000), without_objects(&run.stderr));
        self.runner.check_disk(&complaint)?;
        if let Some(shortage) = run.usage.shortage.filter(|_| run.ending != Ending::Exited(0)) {
            return Err(shortage.error());
        }
        let is_script = matches!(attempt.recipe.method, Method::Script { .. });
        match run.ending {
            Ending::Exited(0) => {}
            Ending::Exited(Method::UNCLEAR) if is_script => {
                let why = shorten(last_line(&output), 100);
                let advice = "Look at the submission, and grade a mended copy";
                return Err(Error::review("ambiguous", format!("{}: {why}. {advice}", order.path)));
            }
            Ending::Exited(_) => return Ok(Some(complaint)),
            ending => return Ok(Some(format!("{complaint}\nThe compiler {ending}."))),
        }
        if is_script {
            let Some(made) = executor.written(Method::PRODUCT) else { return Ok(Some(complaint)) };
            // It is the student's code that chose the file's permissions.
            files::make_executable(&made)?;
            Blob::at(made).write_to(&out.join(EXE))?;
        }
        if size_of_folder(out) > LARGEST_BUILD {
            return Ok(Some(format!("The built program is over {} MB.", LARGEST_BUILD / MEGABYTE)));
        }
        if std::fs::symlink_metadata(out.join(EXE)).is_ok_and(|metadata| metadata.is_file()) {
            files::make_executable(&out.join(EXE))?;
        }
        Ok(None)
    }

    fn launch_of(
        &self,
        order: &Order,
        attempt: &Attempt,
        compiler: &Tool,
        out: &Path,
    ) -> Result<Launch> {
        let Recipe { sources, method, environment, .. } = &attempt.recipe;
        let limits = Limits { output: 8 * MEGABYTE, ..Limits::TOOL };
        let libraries = &self.libraries(order.language);
        let places =
            Places { main: &sources.main, sources: &attempt.inputs, out, libraries, limits };
        let command = places.fill(order.settings.build.as_deref().unwrap_or_default());
        let mut launch =
            Launch::new(command, Place::Fresh(files_for(order, &attempt.recipe)), limits);
        launch.confined = order.trust == Trust::Stranger;
        launch.environment.clone_from(environment);
        use_tool(&mut launch, compiler);
        let Method::Script { tool: name, script } = *method else {
            launch.writable.push(out.to_owned());
            self.use_compiled_prelude(order, &mut launch)?;
            return Ok(launch);
        };
        // Whether it would have built cannot be told, so it is neither a zero nor our fault.
        let Some((shell, tool)) = self.toolchain.find("sh").zip(self.toolchain.find(name)) else {
            let message = format!("{} is built with `{name}`, which is not installed", order.path);
            return Err(Error::review("missing-tool", message + ". Install it, and grade again"));
        };
        let folder = compiler.path.parent().unwrap_or(&compiler.path).to_string_lossy();
        let stem = split_extension(file_name(&sources.main)).0;
        let words = ["sh", "-c", script, "sh", &tool.path.to_string_lossy(), &folder, stem];
        launch.command = words.map(str::to_owned).into();
        launch.readable.extend(tool.needs.iter().cloned());
        use_tool(&mut launch, &shell);
        Ok(launch)
    }
}

fn files_for(order: &Order, recipe: &Recipe) -> Tree {
    let mut sources = recipe.sources.clone();
    // A project's script would take our files for its own sources.
    if !matches!(recipe.method, Method::Script { .. }) {
        let support = language::support(order.language);
        for (name, blob) in support.build_files(order.pauses) {
            sources.replace(&name, blob);
        }
        if let Some(seed) = order.seed {
            support.fix_seed(&mut sources, seed);
        }
    }
    sources.files
}

/// A linker names the compiler's temporary files, which differ in every run and tell a student nothing.
fn without_objects(complaint: &str) -> Cow<'_, str> {
    pattern!(r"/[^:\n]*/tmp/[^/:\n]+\.o: ?").replace_all(complaint, "")
}

fn size_of_folder(folder: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter_map(|entry| std::fs::symlink_metadata(entry.path()).ok());
    files.map(|file| file.len()).sum()
}

//! Readies a program for calls: its language's driver is started in its place.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use super::builder::Builder;
use super::compile::{Order, Product, Trust};
use super::harnesses::Harnessed;
use super::places::Places;
use super::program::{Complaint, Program};
use super::stand_in::StandIn;
use crate::assignment::calls::{Call, CallsFile};
use crate::error::{Error, Result};
use crate::files::{Fingerprint, ReadBlob, Tree};
use crate::language::calls::{
    CallDriver, CallId, CallSupport, Definition, Harnessing, Objection, Statement,
};
use crate::language::crash::{Frame, Location};
use crate::language::{self, Language};
use crate::text::{pattern, shorten};

/// After this long, no more builds of one harness are tried.
const LONGEST_SIFTING: Duration = Duration::from_secs(300);

/// What runs the calls of some files on one program.
pub struct CallsDriver {
    /// What is started.
    pub stand_in: StandIn,
    /// For each of the files, the arguments that it is started with.
    pub arguments: Vec<Vec<String>>,
    /// The calls that do not compile with the program, and are not in its harness.
    pub objections: BTreeMap<CallId, Objection>,
}

impl Builder {
    /// The driver of `files` for `program`, or the complaint if the program does not compile.
    /// Nothing of any other file goes into it.
    pub fn calls_driver(
        &self,
        program: &Program,
        files: &[&CallsFile],
    ) -> Result<Result<CallsDriver, Complaint>> {
        let (language, support) = self.assignment.calls_language();
        if let Some(main) = &program.main
            && program.language.as_deref() != Some(language)
        {
            let reason = format!("this assignment calls code in {language}, and {main} is not");
            return Err(Error::review("no-program", reason));
        }
        let mut driver = match support.driver() {
            CallDriver::Script(scripts) => self.script_driver(program, files, scripts)?,
            CallDriver::Compiled(harnessing) => {
                match self.harness_driver(program, files, harnessing)? {
                    Ok(driver) => driver,
                    Err(complaint) => return self.prove(Some(language)).map(|()| Err(complaint)),
                }
            }
        };
        driver.stand_in.program.language = Some(language.to_owned());
        driver.stand_in.program.launch.resident = None;
        Ok(Ok(driver))
    }

    fn script_driver(
        &self,
        program: &Program,
        files: &[&CallsFile],
        scripts: &[(&str, &str)],
    ) -> Result<CallsDriver> {
        let language = self.assignment.calls_language().0;
        let mut stand_in = self.script(language, scripts, program)?;
        if self.assignment.calls_files().len() == 1 {
            // A warm start does not pay for one run.
            stand_in.program.launch.spawner = None;
        }
        let arguments_of = |file: &&CallsFile| {
            let names = self.assignment.defined_by_reference(file);
            let names = names.map(|names| Vec::from_iter(names).join(","));
            [stand_in.main.clone(), stand_in.module()].into_iter().chain(names).collect()
        };
        let arguments = files.iter().map(arguments_of).collect();
        Ok(CallsDriver { stand_in, arguments, objections: BTreeMap::new() })
    }

    fn harness_driver(
        &self,
        program: &Program,
        files: &[&CallsFile],
        harnessing: &dyn Harnessing,
    ) -> Result<Result<CallsDriver, Complaint>> {
        let key =
            files.iter().fold(Fingerprint::default(), |key, file| key.add(&file.source)).hex();
        let harnessed = program
            .harnesses
            .find_or_build(key, || self.build_harness(program, files, harnessing))?;
        let (out, run, main, objections) = match &*harnessed {
            Harnessed::Built { out, run, main, objections } => (out, run, main, objections.clone()),
            Harnessed::Refused { text, location } => {
                return Ok(Err(Complaint { text: text.clone(), location: location.clone() }));
            }
        };
        let language = Some(self.assignment.calls_language().0);
        let libraries = &self.libraries(language);
        let limits = program.limits();
        let command = Places { main, sources: &[], out, libraries, limits }.fill(run);
        let mut stand_in = self.stand_in(program, command, limits)?;
        let launch = &mut stand_in.program.launch;
        launch.readable.push(out.clone());
        if let Some(host) = harnessing.host() {
            let broken =
                || Error::fault("broken-tool", format!("{} does not compile here", host.file));
            launch.command =
                self.hosted_as_built_in(&host, language, launch)?.ok_or_else(broken)?;
            self.resolve(launch, &language::support(language).settings())?;
        }
        let arguments = (0..files.len()).map(|number| vec![number.to_string()]).collect();
        Ok(Ok(CallsDriver { stand_in, arguments, objections }))
    }

    /// Leaves out the statements that the compiler objects to, until the rest compile.
    fn build_harness(
        &self,
        program: &Program,
        files: &[&CallsFile],
        harnessing: &dyn Harnessing,
    ) -> Result<Harnessed> {
        let (language, support) = self.assignment.calls_language();
        let sources = self.sources_of(program)?;
        let mut sifting = Sifting { files, objections: BTreeMap::new(), void: BTreeSet::new() };
        // A function or a class of the library's must not stand in for one that was to be written.
        let defined = definitions(self, support, program);
        for name in
            files.iter().filter_map(|file| self.assignment.defined_by_reference(file)).flatten()
        {
            if !defined.iter().any(|(_, definition)| definition.name == name) {
                sifting.note_missing(&name);
            }
        }
        let compile = |statements: &[Vec<Statement>]| {
            let harness = harnessing.harness(&sources, statements);
            let order = Order {
                own: harness.sources.clone(),
                project: None,
                path: &sources.main,
                language: Some(language),
                settings: Language {
                    build: Some(harness.build.clone()),
                    ..self.settings(Some(language))
                },
                harness_units: Some(&harness.units),
                trust: if program.launch.confined { Trust::Stranger } else { Trust::Author },
                pauses: self.pauses(),
                seed: self.assignment.seed,
                limits: program.limits(),
            };
            let out = match self.compile(&order)? {
                Product::Compiled(compiled) => Ok(compiled.out.unwrap_or_default()),
                Product::Refused(complaint) => Err(complaint),
            };
            Ok::<_, Error>((harness, out))
        };
        let start = Instant::now();
        while start.elapsed() < LONGEST_SIFTING {
            let (harness, out) = compile(&sifting.statements())?;
            let complaint = match out {
                Ok(out) => {
                    let (run, main) = (harness.run, harness.sources.main);
                    return Ok(Harnessed::Built { out, run, main, objections: sifting.objections });
                }
                Err(complaint) => complaint,
            };
            let errors = harness.listing.errors(&complaint.text);
            if errors.is_empty() {
                // Without statements the complaint is plainer, if it comes at all.
                let bare = compile(&[])?.1;
                let compiles = bare.is_ok();
                let text = bare.err().unwrap_or(complaint).text;
                let location = language::locate_build_error(&text, &sources.files);
                if location.is_none() && compiles {
                    let why = shorten(text.trim(), 500);
                    let message =
                        format!("{} compiles, but not with the calls: {why}", sources.main);
                    return Err(Error::review("no-program", message));
                }
                return Ok(Harnessed::Refused { text, location });
            }
            let taken_as_void = sifting.void.clone();
            for (id, error) in errors {
                let objection = match harnessing.objection(error) {
                    Objection::Void if taken_as_void.contains(&id) => {
                        Objection::Declaration(error.to_owned())
                    }
                    objection => objection,
                };
                sifting.note(id, &objection);
            }
        }
        let message = format!("finding which calls compile with {} takes too long", sources.main);
        Err(Error::review("too-slow", message))
    }

    /// The names that `program` defines.
    pub fn defined_names(&self, program: &Program) -> Vec<String> {
        let all = definitions(self, self.assignment.calls_language().1, program);
        all.into_iter().map(|(_, definition)| definition.name).collect()
    }

    /// The line where `program` defines `name`, if only one of the student's does.
    pub fn definition_of(&self, program: &Program, name: &str) -> Option<Location> {
        let mut all = definitions(self, self.assignment.calls_language().1, program);
        all.retain(|(file, own)| own.name == name && self.is_students(program, file));
        // A class comes before its constructor, and a method's overloads are near each other.
        let (file, first) =
            all.first().filter(|first| all.iter().all(|other| other.0 == first.0))?;
        Frame { file, line: first.line }.location(&program.sources)
    }
}

impl Program {
    /// A program with the same confinement and no code at all.
    pub fn emptied(&self) -> Self {
        let mut empty = Self {
            main: None,
            sources: Tree::new(),
            harnesses: Default::default(),
            ..self.clone()
        };
        empty.launch.command.clear();
        empty
    }
}

/// What the sources of `program` define, each with its file.
fn definitions<'a>(
    builder: &Builder,
    support: &dyn CallSupport,
    program: &'a Program,
) -> Vec<(&'a str, Definition)> {
    let mut all = Vec::new();
    for (name, blob) in &program.sources {
        if builder.assignment.languages.is_source(name) {
            let own = support.definitions(&blob.text().unwrap_or_default());
            all.extend(own.into_iter().map(|definition| (name.as_str(), definition)));
        }
    }
    all
}

/// What is known so far of which calls compile with a program.
struct Sifting<'a> {
    files: &'a [&'a CallsFile],
    objections: BTreeMap<CallId, Objection>,
    void: BTreeSet<CallId>,
}

impl<'a> Sifting<'a> {
    fn calls(&self) -> impl Iterator<Item = (CallId, &'a Call)> + use<'a> {
        self.files.iter().enumerate().flat_map(|(number, file)| {
            file.calls.iter().enumerate().map(move |(index, call)| ((number, index), call))
        })
    }

    /// For each file, the statements that may compile. One that needs a variable which cannot be
    /// made is left out too, and fails as that variable's statement does.
    fn statements(&self) -> Vec<Vec<Statement<'a>>> {
        let mut left_out = BTreeSet::from_iter(self.objections.keys().copied());
        let mut statements = Vec::from_iter(self.files.iter().map(|_| Vec::new()));
        for (id @ (number, index), call) in self.calls() {
            let mut needed = self.files[number].needed_by(index);
            if left_out.contains(&id) || needed.any(|earlier| left_out.contains(&(number, earlier)))
            {
                left_out.insert(id);
            } else {
                statements[number].push(Statement { id, call, is_void: self.void.contains(&id) });
            }
        }
        statements
    }

    /// Takes in what the compiler said of one call. A compiler tells only so many errors at a time,
    /// so the calls that are sure to get the same one are not tried again.
    fn note(&mut self, id: CallId, objection: &Objection) {
        let (file, index) = (self.files[id.0], id.1);
        let stands_alone = file.needed_by(index).next().is_none();
        let own = shape(&file.calls[index].source);
        for (other, call) in self.calls().filter(|(other, _)| other.0 == id.0) {
            if other != id && !(stands_alone && shape(&call.source) == own) {
                continue;
            }
            if *objection == Objection::Void {
                self.void.insert(other);
            } else {
                self.objections.entry(other).or_insert_with(|| objection.clone());
            }
        }
    }

    /// The program defines no `name`, which calls use.
    fn note_missing(&mut self, name: &str) {
        for (id, call) in self.calls() {
            if call.outline.uses.iter().any(|used| used == name) {
                self.objections.entry(id).or_insert_with(|| Objection::Missing(name.to_owned()));
            }
        }
    }
}

/// A statement without what cannot matter to a compiler: its small numbers, and its strings' text.
fn shape(source: &str) -> String {
    let without_text = pattern!(r#""(\\.|[^"\\])*""#).replace_all(source, "\"\"");
    pattern!(r"-?\b[1-9]\d{0,8}\b").replace_all(&without_text, "1").into_owned()
}

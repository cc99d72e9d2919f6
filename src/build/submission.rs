//! Makes a program of the files that were found.

use std::path::Path;
use std::sync::Arc;

use super::builder::Builder;
use super::compile::{Compiled, Order, Product, Trust};
use super::places::Places;
use super::program::{Built, Complaint, Program};
use crate::error::{Error, Result};
use crate::language::{EXECUTABLE, Header, Language, Origin};
use crate::run::{Launch, Place};
use crate::submission::Found;

impl Builder {
    /// Builds a stranger's program. `command`, unless it is empty, is how the user wants it started.
    pub fn build(&self, found: &Found, command: &[String]) -> Result<Built> {
        let mut order = self.order(found, Trust::Stranger);
        let Some((first, arguments)) = command.split_first() else { return self.make(&order) };
        if !first.ends_with("{file}") {
            order.settings =
                Language { build: None, run: Some(command.to_vec()), ..order.settings };
            let compiled = Compiled::as_it_is(&order.own);
            return Ok(Built::Program(Box::new(self.program(&order, compiled)?)));
        }
        // The file itself is to be run, so it needs a copy that may be.
        if Header::of(&found.files[&found.main]).is_none() {
            let advice = "Put its interpreter first in the command";
            let message = format!("{} cannot be run by itself. {advice}", found.path);
            return Err(Error::review("no-program", message));
        }
        order.language = Some(EXECUTABLE);
        order.settings = self.settings(order.language);
        let mut built = self.make(&order)?;
        if let Built::Program(program) = &mut built {
            program.launch.command.extend_from_slice(arguments);
        }
        Ok(built)
    }

    /// What is to be built of `found`, with the staff's files among its own.
    pub(super) fn order<'f>(&self, found: &'f Found, trust: Trust) -> Order<'f> {
        let language = found.language.as_deref();
        Order {
            own: self.with_staff_files(found, found.own()),
            project: found.project.clone().map(|project| self.with_staff_files(found, project)),
            path: &found.path,
            language,
            settings: self.settings(language),
            harness_units: None,
            trust,
            pauses: self.pauses(),
            seed: self.assignment.seed,
            limits: self.assignment.limits(language),
        }
    }

    /// Compiles what needs it, and says how it starts.
    pub(super) fn make(&self, order: &Order) -> Result<Built> {
        // The staff's commands take the sources, which need not be a whole program.
        if !self.assignment.needs_build() {
            return Ok(Built::Program(Box::new(
                self.program(order, Compiled::as_it_is(&order.own))?,
            )));
        }
        // Each harness is built from the sources, which need no main function then.
        if self.assignment.has_compiled_calls() && !self.assignment.runs_programs() {
            let sources = order.project.as_ref().unwrap_or(&order.own);
            return Ok(Built::Program(Box::new(self.program(order, Compiled::as_it_is(sources))?)));
        }
        self.make_to_run(order)
    }

    /// Compiles a program that is to be started, whatever the assignment's cases are.
    pub(super) fn make_to_run(&self, order: &Order) -> Result<Built> {
        let compiled = match self.compile(order)? {
            Product::Compiled(compiled) => *compiled,
            Product::Refused(complaint) => return Ok(Built::Failed(complaint)),
        };
        let mut program = self.program(order, compiled)?;
        program.standard = order.trust == Trust::Stranger;
        // An author's `build` can succeed without making what their `run` starts.
        if !Path::new(&program.launch.command[0]).is_file() {
            let text = "The build did not make the program.".to_owned();
            return Ok(Built::Failed(Complaint { text, location: None }));
        }
        if program.standard {
            self.add_resident(order.language, &mut program.launch)?;
        }
        Ok(Built::Program(Box::new(program)))
    }

    fn program(&self, order: &Order, compiled: Compiled) -> Result<Program> {
        let Compiled { sources, out, origin, build } = compiled;
        let settings = &order.settings;
        let template = settings.run.as_deref().unwrap_or_default();
        let places = Places {
            main: &sources.main,
            sources: &[&sources.main],
            out: out.as_deref().unwrap_or(Path::new(".")),
            libraries: &self.libraries(order.language),
            limits: order.limits,
        };
        let place = Place::Fresh(sources.files.clone());
        let mut launch = Launch::new(places.fill(template), place, order.limits);
        launch.confined = order.trust == Trust::Stranger;
        launch.readable.extend(out);
        let is_ours = origin == Origin::Known || order.language == Some(EXECUTABLE);
        launch.unbuffered = is_ours && settings.unbuffered == Some(true);
        launch.reads_ahead = settings.reads_ahead == Some(true);
        let mut program = Program::new(launch, order.language, self.helpers()?);
        if origin == Origin::ReadyMade {
            program.origin = origin;
        }
        program.seed = order.seed;
        program.sources = sources.files.clone();
        program.build = build.map(Arc::new);
        program.main = Some(sources.main.clone());
        if order.trust == Trust::Stranger {
            self.make_solution(&mut program);
        }
        if !template.first().is_some_and(|first| first.contains("{out}")) {
            let tool = self.resolve(&mut program.launch, settings)?;
            program.plan_syntax_check(&tool, &sources.main);
        }
        Ok(program)
    }
}

//! Runs the staff's commands.

use indexmap::IndexMap;

use super::stand_in::Placed;
use crate::assignment::{Command, CommandLine, TestName};
use crate::build::{Builder, Program};
use crate::compare::suites::{Feeder, command_failure, junit_results, unreported};
use crate::error::Result;
use crate::files::{Blob, ReadBlob, Tree, file_name};
use crate::language::suites::Watch;
use crate::language::support;
use crate::limits::MEGABYTE;
use crate::result::outcome::{Activity, Cause, Failure, Outcome};
use crate::run::{Ending, Job, Run};

const LARGEST_REPORT: u64 = 16 * MEGABYTE;
/// Where the staff's drivers note that they began and ended.
const LOG: &str = ".driver-log";

/// The tests of a command's report, or why there is none.
pub(super) type Report = Result<IndexMap<String, Option<Failure>>, String>;

/// A command of the staff's, beside one program.
pub(super) struct Commanded<'a> {
    placed: Placed<'a>,
    /// The command's own files, in which its drivers keep a log.
    given: Tree,
    /// The JUnit XML file that it writes, if it writes one.
    report: Option<&'a str>,
}

impl<'a> Commanded<'a> {
    /// For the command `line`, whose group's files are `given`.
    pub fn new(
        builder: &'a Builder,
        program: &Program,
        line: &CommandLine,
        given: &Tree,
        report: Option<&'a str>,
    ) -> Result<Self> {
        // A report that was handed in must not pass for the command's.
        let stand_in = builder.staff_command(&line.started(), &line.tools(), report, program)?;
        let mut own =
            Self { placed: Placed::new(builder, stand_in)?, given: given.clone(), report };
        // Otherwise the command may be testing that the program exits.
        if report.is_some() || line.needs_every_success() {
            own.watch_drivers(builder, &line.words())?;
        }
        Ok(own)
    }

    /// Has the staff's sources keep the log. Those that every case gets are drivers only if they are named.
    fn watch_drivers(&mut self, builder: &Builder, command: &[String]) -> Result<()> {
        let assignment = &builder.assignment;
        let mut sources = assignment.given.clone();
        sources.retain(|path, _| command.iter().any(|word| word.trim_start_matches("./") == path));
        sources.extend(self.given.clone());
        let program = &self.placed.stand_in.program;
        let is_theirs =
            |path: &&String| !sources.contains_key(*path) && !assignment.given.contains_key(*path);
        let theirs =
            Vec::from_iter(program.sources.keys().filter(is_theirs).map(|path| file_name(path)));
        let log = self.placed.executor.work().join(LOG);
        for (file, blob) in &sources {
            let language = assignment.languages.of_file(file);
            let watch = Watch { file, command, log: &log.to_string_lossy(), theirs: &theirs };
            if language.is_some()
                && language == program.language.as_deref()
                && let Some(watched) = support(language).watched(&blob.text()?, &watch)
            {
                self.given.insert(file.clone(), Blob::of(watched));
                self.given.insert(LOG.to_owned(), Blob::of(""));
            }
        }
        Ok(())
    }

    /// Whether something other than a driver itself ended its process in the last run.
    fn was_cut_short(&self) -> Result<bool> {
        if !self.given.contains_key(LOG) {
            return Ok(false);
        }
        let Some(log) = self.placed.executor.written(LOG) else { return Ok(true) };
        let log = Blob::at(log).text()?;
        Ok(log.matches(Watch::BEGAN).count() > log.matches(Watch::ENDED).count())
    }

    fn run(&mut self, input: &str) -> Result<(Run, Vec<u8>)> {
        let mut feeder = Feeder::new(input);
        let job = Job { given: Some(&self.given), ..Job::default() };
        Ok((self.placed.executor.run(job, &mut feeder)?, feeder.output))
    }

    /// Runs the command of the group `name`, which passes by its exit code and its output.
    pub fn judge(mut self, name: &str, command: &Command) -> Result<(Run, Outcome)> {
        let (run, output) = self.run(&command.input)?;
        let failure = match command_failure(name, command, &run, &output) {
            None if self.was_cut_short()? => Some(ended_early(name)),
            failure => failure,
        };
        let outcome = self.placed.located(Outcome::of(failure), &run);
        Ok((run, outcome))
    }

    /// Runs a command that writes JUnit XML. Also returns its output.
    pub fn run_reporting(&mut self) -> Result<(Run, Vec<u8>, Report)> {
        let (run, output) = self.run("")?;
        let written = self.placed.executor.written(self.report.unwrap_or_default());
        let report = match written.map(Blob::at) {
            None => Err("it is not there".to_owned()),
            Some(file) if file.size() > LARGEST_REPORT => Err("it is too large".to_owned()),
            Some(file) => {
                file.text().map_err(|cause| cause.to_string()).and_then(|xml| junit_results(&xml))
            }
        };
        Ok((run, output, report))
    }

    /// Runs the command of the group `name`, and gives each of `tests` the outcome in its report.
    pub fn judge_report(mut self, name: &str, tests: &[TestName]) -> Result<(Run, Vec<Outcome>)> {
        let (run, output, report) = self.run_reporting()?;
        let report = report.unwrap_or_default();
        let has_exited = matches!(run.ending, Ending::Exited(_));
        let was_cut_short = self.was_cut_short()?;
        let failure = |test: &TestName| match report.get(&test.key) {
            _ if was_cut_short && has_exited => Some(ended_early(name)),
            Some(failure) if !was_cut_short => failure.clone(),
            _ => Some(unreported(name, &run, &output)),
        };
        let outcomes = tests
            .iter()
            .map(|test| self.placed.located(Outcome::of(failure(test)), &run))
            .collect();
        Ok((run, outcomes))
    }
}

fn ended_early(name: &str) -> Failure {
    Failure::during(Activity::Command(name.to_owned()), Cause::EndedEarly)
}

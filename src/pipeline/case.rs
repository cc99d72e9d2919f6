//! Runs one case of any kind, and records what the program did.

mod calls;
mod commands;
mod courier;
mod dialogues;
mod listing;

mod reported;
mod stand_in;
mod suites;
mod workflow;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

pub use self::dialogues::Replayed;
pub use self::listing::{Listed, list_tests};
use self::reported::Reporter;
use super::{Grader, written};
use crate::assignment::{Case, Conditions, Data, Form, Helper, Input, Kind, Script, Visibility};
use crate::build::{HelperRole, LaunchMode, Program};
use crate::compare::{Comparison, Context, trouble};
use crate::error::{Doing, Error, Result};
use crate::files::{self, Blob, ReadBlob};
use crate::judge::Recorded;
use crate::language;
use crate::limits::{Limits, MEGABYTE};
use crate::result::outcome::{Cause, Failure, Measured, Outcome};
use crate::run::{Collector, Ending, Executor, Job, LastWords, Run, Usage};

/// Up to so many cases, compiling a program in each run costs less than a runtime of its own.
const FEW_CASES: usize = 24;

/// One thread's executors for one program.
pub struct CaseRunner<'a> {
    pub(super) grader: &'a Grader,
    pub(super) program: &'a Program,
    pub(super) executors: Executors<'a>,
    pub(super) validators: Vec<Executor<'a>>,
    reporter: Reporter<'a>,
    /// What the last case that was judged used.
    pub last_usage: Usage,
}

/// A hidden case never runs in the sandbox of an open one.
#[derive(Default)]
pub(super) struct Executors<'a>(HashMap<(LaunchMode, Visibility), Executor<'a>>);

impl<'a> Executors<'a> {
    /// The executor that starts `program` as `case` needs it.
    pub fn for_case(
        &mut self,
        case: &Case,
        grader: &'a Grader,
        program: &Program,
    ) -> Result<&mut Executor<'a>> {
        let batch = matches!(case.kind, Kind::Batch(_) | Kind::Checked(_));
        let contest = case.conditions() == Conditions::Contest;
        let mode = LaunchMode { batch, contest, files: case.has_files() };
        Ok(match self.0.entry((mode, case.visibility)) {
            Entry::Occupied(executor) => executor.into_mut(),
            Entry::Vacant(place) => {
                let (runner, launch) = (&grader.builder.runner, program.launch(mode));
                place.insert(if grader.assignment.cases.len() <= FEW_CASES {
                    Executor::borrowed(runner, launch, case.visibility)?
                } else {
                    Executor::new(runner, launch)?
                })
            }
        })
    }
}

/// A run of `case`, whose input is the file `input` or else the partner's.
pub(super) fn job<'a>(case: &'a Case, input: Option<&'a Path>) -> Job<'a> {
    Job { args: case.args(), given: Some(&case.files.given), input }
}

impl<'a> CaseRunner<'a> {
    /// Nothing is started until a case needs it.
    pub fn new(grader: &'a Grader, program: &'a Program) -> Self {
        Self {
            grader,
            program,
            executors: Executors::default(),
            validators: Vec::new(),
            reporter: Reporter::default(),
            last_usage: Usage::default(),
        }
    }

    /// What the program's language makes of the end of `run`.
    fn last_words(&self, run: &Run) -> LastWords {
        language::last_words(self.program.language.as_deref(), run, &self.program.sources)
    }

    /// The crash, the limit or the wrong exit code that ended a `run` of `case`.
    pub(super) fn trouble(&self, case: &Case, run: &Run) -> Option<Failure> {
        trouble(run, Context { last_words: &self.last_words(run), exit_code: case.exit_code })
    }

    /// Runs the case with this index, and judges it by itself, with nothing learnt from other cases.
    pub fn judge(&mut self, index: usize) -> Result<Outcome> {
        let Grader { assignment, judge, .. } = self.grader;
        let mut recorded = vec![None; assignment.cases.len()];
        recorded[index] = Some(self.record(index)?);
        let literals = super::grade::literals_for(self.program, &recorded);
        let mut outcomes = judge.judge(assignment, &recorded, literals.as_deref()).outcomes;
        Ok(outcomes.swap_remove(index).unwrap_or_default())
    }

    /// Runs the case with this index.
    pub fn record(&mut self, index: usize) -> Result<Recorded> {
        let (grader, program) = (self.grader, self.program);
        let case = &grader.assignment.cases[index];
        let settled = |(run, outcome)| (run, Recorded::Settled(outcome));
        let own_run = |(run, outcome)| settled((Some(run), outcome));
        let (run, recorded) = match &case.kind {
            Kind::Dialogue(_) => {
                self.dialogue(index).map(|(run, recorded)| (Some(run), recorded))?
            }
            Kind::Batch(data) => own_run(self.compared(index, data)?),
            Kind::Checked(_) => own_run(self.checked(index)?),
            Kind::Refereed(_) => own_run(self.refereed(index)?),
            Kind::Calls(calls) => settled(self.reporter.calls(grader, program, case, calls)?),
            Kind::Test(test) => settled(self.reporter.test(grader, program, case, test)?),
            Kind::Command(command) => {
                settled(self.reporter.command(grader, program, case, command)?)
            }
        };
        self.last_usage = Usage::default();
        match run {
            Some(run) => self.conclude(case, &run, recorded),
            None => Ok(recorded),
        }
    }

    /// Adds what shows only after `run`. The machine's trouble is an error, and never a verdict.
    fn conclude(&mut self, case: &Case, run: &Run, mut recorded: Recorded) -> Result<Recorded> {
        self.last_usage = run.usage;
        if recorded.failure().is_none()
            && let Some(failure) = self.written_files(case, run)?
        {
            recorded.fail_afterwards(failure);
        }
        self.grader.builder.runner.check_disk(&run.stderr)?;
        if !recorded.is_flawless() {
            if let Some(shortage) = run.usage.shortage {
                return Err(shortage.error());
            }
            if let Some(complaint) = self.grader.builder.syntax_error(self.program, run)? {
                return Ok(Recorded::Settled(Outcome::of(Some(Failure {
                    stderr: complaint.text.clone(),
                    location: complaint.location,
                    ..Failure::new(Cause::BuildFailed(complaint.text))
                }))));
            }
        }
        if let (Recorded::Settled(outcome), Conditions::Contest) =
            (&mut recorded, case.conditions())
        {
            let rounded = |value: f64, scale: f64| (value * scale).round() / scale;
            let peak_memory_mb = rounded(run.usage.peak_memory as f64 / MEGABYTE as f64, 1e2);
            let cpu_seconds = rounded(run.usage.cpu.as_secs_f64(), 1e4);
            outcome.measured = Some(Measured { cpu_seconds, peak_memory_mb });
        }
        Ok(recorded)
    }

    fn compared(&mut self, index: usize, data: &Data) -> Result<(Run, Outcome)> {
        let grader = self.grader;
        let case = &grader.assignment.cases[index];
        let [input, _] = grader.case_files(index)?;
        let answer = written::answer_lines(&data.answer, data.form, &case.compare)?;
        let mut output = Comparison::of(answer, case.compare);
        let executor = self.executors.for_case(case, grader, self.program)?;
        let run = executor.run(job(case, Some(input)), &mut output)?;
        let failure = match self.trouble(case, &run) {
            Some(trouble) => Some(Failure { before: output.printed(), ..trouble }),
            None => output.finish()?.map(|failure| failure.seen_in(&run)),
        };
        Ok((run, Outcome::of(failure)))
    }

    fn checked(&mut self, index: usize) -> Result<(Run, Outcome)> {
        let grader = self.grader;
        let case = &grader.assignment.cases[index];
        let [input, _] = grader.case_files(index)?;
        let folder = grader.builder.runner.private_folder()?;
        let path = folder.path().join("output");
        let mut output = Collector(File::create(&path).on("write", &path)?);
        let executor = self.executors.for_case(case, grader, self.program)?;
        let run = executor.run(job(case, Some(input)), &mut output)?;
        let outcome = match self.trouble(case, &run) {
            Some(trouble) => Outcome::of(Some(trouble)),
            None => self.check(index, &run, &path)?,
        };
        Ok((run, outcome))
    }

    fn written_files(&mut self, case: &Case, run: &Run) -> Result<Option<Failure>> {
        for (name, expected) in &case.files.written {
            let path = if case.kind.runs_program() {
                self.executors.for_case(case, self.grader, self.program)?.written(name)
            } else {
                self.reporter.written(name)
            };
            let Some(path) = path.filter(|path| File::open(path).is_ok()) else {
                return Ok(Some(Failure::in_run(Cause::FileMissing(name.clone()), run)));
            };
            if let Some(failure) = written::difference(expected, &path, &case.compare)? {
                let cause = Cause::FileDiffers(name.clone());
                return Ok(Some(Failure { cause, before: Vec::new(), ..failure.seen_in(run) }));
            }
        }
        Ok(None)
    }
}

impl Grader {
    /// The input and the answer of a batch or refereed case, as clean files.
    pub fn case_files(&self, index: usize) -> Result<&[PathBuf; 2]> {
        let case = &self.assignment.cases[index];
        let make = || {
            let paths = ["in", "ans"].map(|extension| {
                self.builder.runner.scratch().join(format!("{index}.{extension}"))
            });
            if let Some(Data { input, answer, form, .. }) = case.kind.data() {
                match input {
                    Input::Stored(input) => self.store(input, *form, &paths[0])?,
                    Input::Printed(command) => self.generate_input(case, command, &paths[0])?,
                }
                if case.kind.has_validator() {
                    self.store(answer, *form, &paths[1])?;
                }
            } else if let Some(Script::Pair { inputs, .. }) = case.kind.script() {
                let lines: String = inputs.iter().map(|line| format!("{line}\n")).collect();
                files::replace(&paths[0], lines)?;
            }
            Ok(paths)
        };
        self.files[index].get_or_init(make).as_ref().map_err(Error::clone)
    }

    /// A pair's input as a clean file.
    pub fn input_file(&self, index: usize) -> Result<&Path> {
        Ok(&self.case_files(index)?[0])
    }

    fn store(&self, blob: &Blob, form: Form, path: &Path) -> Result<()> {
        if form == Form::Verbatim {
            return blob.write_to(path);
        }
        let mut file = BufWriter::new(File::create(path).on("write", path)?);
        for line in blob.lines()? {
            let line = line.doing("read a case")?;
            writeln!(file, "{}", line.strip_suffix('\n').unwrap_or(&line)).on("write", path)?;
        }
        file.flush().on("write", path)
    }

    fn generate_input(&self, case: &Case, command: &[String], path: &Path) -> Result<()> {
        let generator = self.builder.helper(
            HelperRole::Generator,
            &Helper::Command(command.to_vec()),
            Some(Limits::TOOL),
        )?;
        let launch = generator.launch(LaunchMode { contest: true, ..LaunchMode::default() });
        let mut output = Collector(BufWriter::new(File::create(path).on("write", path)?));
        let run = Executor::new(&self.builder.runner, launch)?.run(Job::default(), &mut output)?;
        output.0.flush().on("write", path)?;
        match run.ending {
            Ending::Exited(0) => Ok(()),
            _ => Err(Error::Author(format!(
                "{}.toml: the `input_from` command {}",
                case.name,
                run.complaint()
            ))),
        }
    }
}

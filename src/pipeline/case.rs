//! Runs one case of any kind, and has it judged.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::Grader;
use crate::assignment::Helper;
use crate::assignment::{Case, Check, Conditions, Data, Form, Input, Visibility};
use crate::build::{Kind, Program};
use crate::compare::{Comparison, Context, Follower, trouble};
use crate::error::{Doing, Error, Result};
use crate::files::{self, Blob};
use crate::limits::{Limits, MEGABYTE};
use crate::result::outcome::{Cause, Failure, Measured, Outcome};
use crate::run::{Collector, Ending, Executor, Job, Run, Usage};
use crate::text::decode::Cleaned;

/// One thread's executors for one program.
pub struct CaseRunner<'a> {
    pub(super) grader: &'a Grader<'a>,
    pub(super) program: &'a Program,
    pub(super) executors: Executors<'a>,
    pub(super) validators: Vec<Executor<'a>>,
    pub last_usage: Usage,
}

/// A hidden case never runs in the sandbox of an open one.
#[derive(Default)]
pub(super) struct Executors<'a>(HashMap<(Kind, Visibility), Executor<'a>>);

impl<'a> Executors<'a> {
    pub fn for_case(
        &mut self,
        case: &Case,
        grader: &'a Grader,
        program: &Program,
    ) -> Result<&mut Executor<'a>> {
        let batch = matches!(case.check, Check::Output(_) | Check::Checkers(_));
        let contest = case.conditions() == Conditions::Contest;
        let kind = Kind { batch, contest, files: case.has_files() };
        Ok(match self.0.entry((kind, case.visibility)) {
            Entry::Occupied(executor) => executor.into_mut(),
            Entry::Vacant(place) => {
                place.insert(Executor::new(grader.builder.runner, program.launch(kind))?)
            }
        })
    }
}

/// Lets a comparison take output as a file would.
struct Compared<R>(Comparison<R>);

impl<R: io::BufRead> Write for Compared<R> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.feed(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn job<'a>(case: &'a Case, input: Option<&'a Path>) -> Job<'a> {
    Job { args: case.args(), given: Some(&case.files.given), input }
}

impl<'a> CaseRunner<'a> {
    pub fn new(grader: &'a Grader<'a>, program: &'a Program) -> Self {
        Self {
            grader,
            program,
            executors: Executors::default(),
            validators: Vec::new(),
            last_usage: Usage::default(),
        }
    }

    pub(super) fn context(&self, case: &Case) -> Context<'a> {
        Context { sources: &self.program.sources, exit_code: case.exit_code }
    }

    pub fn judge(&mut self, index: usize) -> Result<Outcome> {
        let grader = self.grader;
        let case = &grader.assignment.cases[index];
        let (run, mut outcome) = match &case.check {
            Check::Transcript(_) | Check::Pair { .. } => self.dialogue(index)?,
            Check::Output(data) => self.compared(index, data)?,
            Check::Checkers(_) => self.checked(index)?,
            Check::Referee(_) => self.refereed(index)?,
        };
        self.last_usage = run.usage;
        if case.conditions() == Conditions::Contest {
            let rounded = |value: f64, scale: f64| (value * scale).round() / scale;
            let peak_memory_mb = rounded(run.usage.peak_memory as f64 / MEGABYTE as f64, 1e2);
            outcome.measured = Some(Measured {
                cpu_seconds: rounded(run.usage.cpu.as_secs_f64(), 1e4),
                peak_memory_mb,
            });
        }
        if outcome.failure.is_none() {
            outcome.failure = self.written_files(case, &run)?.map(Box::new);
        }
        grader.builder.runner.check_disk(&run.stderr)?;
        Ok(outcome)
    }

    fn dialogue(&mut self, index: usize) -> Result<(Run, Outcome)> {
        let grader = self.grader;
        let case = &grader.assignment.cases[index];
        let context = self.context(case);
        let dialogue = grader.dialogues[index].as_ref().expect("every script has a dialogue");
        let executor = self.executors.for_case(case, grader, self.program)?;
        let messages = grader.assignment.wording.map(|_| &grader.messages);
        let mut follower =
            Follower::new(dialogue, messages, executor.is_ordered(), executor.reads_ahead());
        let run = executor.run(job(case, None), &mut follower)?;
        let outcome = follower.outcome(&run, context, grader.verbose);
        Ok((run, outcome))
    }

    fn compared(&mut self, index: usize, data: &Data) -> Result<(Run, Outcome)> {
        let grader = self.grader;
        let case = &grader.assignment.cases[index];
        let [input, _] = grader.case_files(index)?;
        let mut output = Collector(comparison(&data.answer, data.form, case)?);
        let executor = self.executors.for_case(case, grader, self.program)?;
        let run = executor.run(job(case, Some(input)), &mut output)?;
        let difference = output.0.0.finish().doing("read an answer")?;
        let failure =
            trouble(&run, self.context(case)).or(difference.map(|failure| failure.seen_in(&run)));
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
        let failure = match trouble(&run, self.context(case)) {
            Some(trouble) => Some(trouble),
            None => self.check(index, &path)?.map(|failure| failure.seen_in(&run)),
        };
        Ok((run, Outcome::of(failure)))
    }

    fn written_files(&mut self, case: &Case, run: &Run) -> Result<Option<Failure>> {
        for (name, expected) in &case.files.written {
            let path = self.executors.for_case(case, self.grader, self.program)?.written(name);
            let Some(mut file) = path.and_then(|path| File::open(path).ok()) else {
                return Ok(Some(Failure::in_run(Cause::FileMissing(name.clone()), run)));
            };
            let mut compared = comparison(expected, Form::Text, case)?;
            io::copy(&mut file, &mut compared).doing("read a file that the program wrote")?;
            if let Some(Failure { difference, line, .. }) =
                compared.0.finish().doing("read an answer")?
            {
                return Ok(Some(Failure {
                    difference,
                    line,
                    ..Failure::in_run(Cause::FileDiffers(name.clone()), run)
                }));
            }
        }
        Ok(None)
    }
}

fn read(blob: &Blob, form: Form) -> Result<Box<dyn io::Read>> {
    Ok(match form {
        Form::Verbatim => blob.open()?,
        Form::Text => Box::new(Cleaned::new(blob.open()?).doing("read a case")?),
    })
}

fn comparison(
    answer: &Blob,
    form: Form,
    case: &Case,
) -> Result<Compared<impl io::BufRead + use<>>> {
    Ok(Compared(Comparison::new(
        BufReader::with_capacity(1 << 16, read(answer, form)?),
        case.compare,
    )))
}

impl Grader<'_> {
    /// The input and the answer of a batch or refereed case, as clean files.
    pub(super) fn case_files(&self, index: usize) -> Result<&[PathBuf; 2]> {
        let case = &self.assignment.cases[index];
        let make = || {
            let paths = ["in", "ans"].map(|extension| {
                self.builder.runner.scratch().join(format!("{index}.{extension}"))
            });
            if let Some(Data { input, answer, form, .. }) = case.check.data() {
                match input {
                    Input::Stored(input) => self.store(input, *form, &paths[0])?,
                    Input::Printed(command) => self.generate_input(case, command, &paths[0])?,
                }
                if case.check.has_judge() {
                    self.store(answer, *form, &paths[1])?;
                }
            }
            Ok(paths)
        };
        self.files[index].get_or_init(make).as_ref().map_err(Error::clone)
    }

    fn store(&self, blob: &Blob, form: Form, path: &Path) -> Result<()> {
        files::copy_to(read(blob, form)?, path)?;
        if form == Form::Verbatim {
            return Ok(());
        }
        let end_line = || {
            let mut file = File::options().read(true).append(true).open(path)?;
            let mut last = [b'\n'];
            if io::Seek::seek(&mut file, io::SeekFrom::End(-1)).is_ok() {
                io::Read::read_exact(&mut file, &mut last)?;
            }
            if last == [b'\n'] { Ok(()) } else { file.write_all(b"\n") }
        };
        end_line().on("write", path)
    }

    fn generate_input(&self, case: &Case, command: &[String], path: &Path) -> Result<()> {
        let generator = self.builder.helper(
            "generator",
            &Helper::Command(command.to_vec()),
            Some(Limits::TOOL),
        )?;
        let launch = generator.launch(Kind { contest: true, ..Kind::default() });
        let mut output = Collector(BufWriter::new(File::create(path).on("write", path)?));
        let run = Executor::new(self.builder.runner, launch)?.run(Job::default(), &mut output)?;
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

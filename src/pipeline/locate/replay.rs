//! Runs a case again with a traced program. All its input is there from the start, since the trace
//! tells when each line is read.

use std::time::Duration;

use crate::assignment::Kind;
use crate::build::{LaunchMode, Program};
use crate::error::{Error, Result};
use crate::files::{Blob, ReadBlob};
use crate::language::trace::{RECORD_END, StepKind, TracedStep};
use crate::limits::{Limits, MEGABYTE};
use crate::pipeline::Grader;
use crate::pipeline::case::{CaseRunner, job};
use crate::result::Finding;
use crate::result::outcome::{Cause, Verdict};
use crate::run::{Executor, Flow, Partner, Readiness, Reply, Wait};

const MOST_RECORDS: usize = 30_000;
/// No program that means to end reads so often after its input has.
const READS_PAST_THE_END: usize = 30;
const LONGEST: Duration = Duration::from_secs(2);

/// Whether the program goes on reading for ever once its input has ended.
pub(super) fn swallows_end_of_input(steps: &[TracedStep]) -> bool {
    steps.iter().filter(|step| step.is_read() && step.text.is_empty()).count() >= READS_PAST_THE_END
}

/// Replays the cases of one traced program.
pub(super) struct Replayer<'a> {
    grader: &'a Grader,
    program: Program,
    executor: Option<(LaunchMode, Executor<'a>)>,
}

impl<'a> Replayer<'a> {
    /// A replay gets tighter limits than a case, as it decides nothing.
    pub fn new(grader: &'a Grader, traced: &Program) -> Self {
        let own = traced.limits();
        let limits = Limits { cpu: LONGEST, wall: LONGEST, output: 8 * MEGABYTE, ..own };
        Self { grader, program: traced.with_limits(limits), executor: None }
    }

    /// The records of the case `index`, which `finding` shows. None, if it cannot be replayed.
    pub fn run(&mut self, index: usize, finding: &Finding) -> Result<Vec<String>> {
        let case = &self.grader.assignment.cases[index];
        let runner = &*self.grader.builder.runner;
        let folder = runner.private_folder()?;
        let typed = |lines: &[&str]| {
            let path = folder.path().join("input");
            let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
            Blob::of(text).write_to(&path).map(|()| path)
        };
        let input = match &case.kind {
            Kind::Dialogue(dialogue) => typed(&dialogue.script.inputs())?,
            // A program that does as it did before would hear the same from the referee.
            Kind::Refereed(_) => typed(&Vec::from_iter(finding.inputs.iter().map(String::as_str)))?,
            Kind::Batch(_) | Kind::Checked(_) => self.grader.case_files(index)?[0].clone(),
            // A driver and not the program's own start runs these.
            Kind::Calls(_) | Kind::Test(_) | Kind::Command(_) => return Ok(Vec::new()),
        };
        let mode = LaunchMode { files: case.has_files(), ..LaunchMode::default() };
        let executor = match &mut self.executor {
            Some((own, executor)) if *own == mode => executor,
            other => {
                let executor =
                    Executor::borrowed(runner, self.program.launch(mode), case.visibility)?;
                &mut other.insert((mode, executor)).1
            }
        };
        let mut listener = RecordKeeper::new(finding.kind, None);
        executor.run(job(case, Some(&input)), &mut listener)?;
        Ok(listener.records)
    }

    /// The records of a new game with the referee, if that rejects it for the reason that `finding`
    /// gives. This is for a program that plays differently each time.
    pub fn play_again(&self, index: usize, finding: &Finding) -> Result<Vec<String>> {
        let case = &self.grader.assignment.cases[index];
        let mode = LaunchMode { files: case.has_files(), ..LaunchMode::default() };
        let mut executor = Executor::new(&self.grader.builder.runner, self.program.launch(mode))?;
        let mut records = Vec::new();
        let rejection =
            CaseRunner::new(self.grader, &self.program).another_game(index, |referee| {
                let mut listener = RecordKeeper::new(finding.kind, Some(referee));
                let run = executor.run(job(case, None), &mut listener);
                records = listener.records;
                run
            });
        // Another game has other numbers.
        let words = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "");
        let is_alike = |reason: &str| {
            words(&finding.message).contains(&words(reason.lines().next().unwrap_or_default()))
        };
        match rejection {
            Ok(Some(Cause::Rejected(reason))) if is_alike(&reason) => Ok(records),
            Err(Error::Interrupted) => Err(Error::Interrupted),
            Ok(_) | Err(_) => Ok(Vec::new()),
        }
    }
}

/// Keeps the records, and stops the program once more of them could tell nothing.
struct RecordKeeper<'a> {
    /// The referee, who hears what the program prints and answers it.
    referee: Option<&'a mut dyn Partner>,
    kind: Verdict,
    records: Vec<String>,
    /// The start of a record.
    rest: Vec<u8>,
    empty_reads: usize,
}

impl<'a> RecordKeeper<'a> {
    fn new(kind: Verdict, referee: Option<&'a mut dyn Partner>) -> Self {
        Self { referee, kind, records: Vec::new(), rest: Vec::new(), empty_reads: 0 }
    }
}

impl Partner for RecordKeeper<'_> {
    fn hear(&mut self, output: &[u8]) -> Result<Flow> {
        for part in output.split_inclusive(|&byte| byte == RECORD_END) {
            self.rest.extend(part);
            if !part.ends_with(&[RECORD_END]) {
                break;
            }
            let record = String::from_utf8_lossy(&std::mem::take(&mut self.rest)).into_owned();
            let Some(step) = TracedStep::read(&record) else { continue };
            if let Some(referee) = self.referee.as_mut().filter(|_| step.event == StepKind::Printed)
            {
                referee.hear(step.text.as_bytes())?;
            }
            self.empty_reads += usize::from(step.is_read() && step.text.is_empty());
            let is_endless = step.event == StepKind::Busy
                && [Verdict::TimeLimit, Verdict::OutputLimit].contains(&self.kind);
            self.records.push(record);
            if is_endless
                || self.empty_reads >= READS_PAST_THE_END
                || self.records.len() >= MOST_RECORDS
            {
                return Ok(Flow::Stop);
            }
        }
        Ok(Flow::Continue)
    }

    fn readiness(&mut self) -> Readiness {
        Readiness::Due
    }

    fn answer(&mut self, wait: Wait) -> Result<Reply> {
        self.referee.as_mut().map_or(Ok(Reply::Close), |referee| referee.answer(wait))
    }
}

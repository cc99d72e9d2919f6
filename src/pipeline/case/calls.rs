//! Runs files of calls.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::assignment::calls::{Calls, CallsFile};
use crate::assignment::{Case, Compare, Kind, Prompts};
use crate::build::{Builder, CallsDriver, Complaint, HelperRole, LaunchMode, Program};
use crate::compare::calls::{Extent, Session, missing, with_results};
use crate::error::{Error, Result};
use crate::files::Tree;
use crate::language::calls::{CallDriver, Objection};
use crate::pipeline::Grader;
use crate::result::outcome::{Activity, Cause, Failure, Outcome, Slip, Turn};
use crate::run::{Executor, Job, Run};

/// Runs the calls of some files on one program, in one sandbox.
pub(super) struct Caller<'a> {
    builder: &'a Builder,
    // The sandbox ends before the driver's files are removed.
    executor: Executor<'a>,
    driver: CallsDriver,
    files: Vec<&'a CallsFile>,
    /// The number of the file that was last run, and what is known of it.
    last: Option<(usize, CallResults)>,
}

/// What is known of one file's calls, by their indexes.
#[derive(Default)]
struct CallResults {
    failures: BTreeMap<usize, Option<Failure>>,
    slips: BTreeMap<usize, Slip>,
    turns: BTreeMap<usize, Turn>,
    /// The calls that do not compile or that end the process, and those that need them.
    left_out: BTreeSet<usize>,
}

impl CallResults {
    /// The outcome of `calls`, once one has failed or all have passed.
    fn outcome(&self, calls: &Calls) -> Option<Outcome> {
        let mut outcome = Outcome::default();
        for index in calls.judged.clone() {
            outcome.dialogue.extend(self.turns.get(&index).cloned());
            let is_new = |slip: &&Slip| !outcome.slips.iter().any(|known| known.is_like(slip));
            let slip = self.slips.get(&index).filter(is_new).cloned();
            outcome.slips.extend(slip);
            if let Some(failure) = self.failures.get(&index)? {
                outcome.failure = Some(Box::new(failure.clone()));
                break;
            }
        }
        Some(outcome)
    }

    /// The call with this index cannot be run, and nor can those that use what it should have made.
    fn leave_out(&mut self, file: &CallsFile, index: usize, failure: &Failure) {
        let mut lost = BTreeSet::from([index]);
        for later in index..file.calls.len() {
            if later == index || file.needed_by(later).any(|needed| lost.contains(&needed)) {
                lost.insert(later);
                self.failures.entry(later).or_insert_with(|| Some(failure.clone()));
            }
        }
        self.left_out.extend(lost);
    }
}

impl<'a> Caller<'a> {
    /// For `case`, and for the other files of calls that may be seen by the same people.
    pub fn for_case(
        builder: &'a Builder,
        program: &Program,
        case: &Case,
    ) -> Result<Result<Self, Complaint>> {
        let alike =
            builder.assignment.cases.iter().filter(|other| other.visibility == case.visibility);
        let files = alike.filter_map(|other| match &other.kind {
            Kind::Calls(calls) if calls.judged.start == 0 => Some(&*calls.file),
            _ => None,
        });
        let caller = Self::new(builder, program, files.collect(), case.has_files())?;
        if let Ok(caller) = &caller {
            caller.check_objections()?;
        }
        Ok(caller)
    }

    fn new(
        builder: &'a Builder,
        program: &Program,
        files: Vec<&'a CallsFile>,
        has_files: bool,
    ) -> Result<Result<Self, Complaint>> {
        let driver = match builder.calls_driver(program, &files)? {
            Ok(driver) => driver,
            Err(complaint) => return Ok(Err(complaint)),
        };
        let mode = LaunchMode { files: has_files, ..LaunchMode::default() };
        let executor = Executor::new(&builder.runner, driver.stand_in.program.launch(mode))?;
        Ok(Ok(Self { builder, executor, driver, files, last: None }))
    }

    /// The outcome of the `calls` of `case`, and the last run for it, unless an earlier run told it.
    pub fn judge(&mut self, case: &Case, calls: &Calls) -> Result<(Option<Run>, Outcome)> {
        let number = self.files.iter().position(|file| std::ptr::eq(*file, &*calls.file));
        let number = number.expect("a caller has all the files of its cases");
        let known = self.last.take().filter(|(last, _)| *last == number);
        let mut results = known.map_or_else(|| self.uncompiled(number), |(_, results)| results);
        let mut run = None;
        // Each run settles at least one call.
        let outcome = loop {
            match results.outcome(calls) {
                Some(outcome) => break outcome,
                None => run = Some(self.run_file(number, case, calls, &mut results)?),
            }
        };
        self.last = Some((number, results));
        Ok((run, outcome))
    }

    /// A file that the last run wrote.
    pub fn written(&self, name: &str) -> Option<PathBuf> {
        self.executor.written(name)
    }

    /// The failures of those calls of a file that do not compile with the program.
    fn uncompiled(&self, number: usize) -> CallResults {
        let file = self.files[number];
        let session = whole_session(file);
        let mut results = CallResults::default();
        for (&(_, index), objection) in self.driver.objections.range((number, 0)..(number + 1, 0)) {
            let cause = match objection.clone() {
                Objection::Missing(name) => {
                    missing(&name, &self.builder.defined_names(&self.driver.stand_in.program))
                }
                Objection::Arguments(words) => Cause::OtherArguments(words),
                other => Cause::OtherDeclaration(other.to_string()),
            };
            results.leave_out(file, index, &self.located(session.unrunnable(index, cause)));
        }
        results
    }

    /// Runs a file once, and adds what came of each call to `results`.
    fn run_file(
        &mut self,
        number: usize,
        case: &Case,
        calls: &Calls,
        results: &mut CallResults,
    ) -> Result<Run> {
        let file = self.files[number];
        let is_whole = calls.judged.len() == file.calls.len();
        let extent = if is_whole { Extent::ToFirstFailure } else { Extent::ToLastCall };
        let prompts = self.builder.assignment.prompts;
        let mut session = Session::new(file, case.compare, prompts, extent, &results.left_out);
        let run = self.converse(number, &mut session, &case.files.given)?;
        let mut verdicts = Vec::from_iter(session.verdicts());
        let fatal = session.fatal_call(&run);
        if let Some(failure) = session.load_failure(&run) {
            self.builder.prove(self.driver.stand_in.program.language.as_deref())?;
            verdicts.extend(calls.judged.clone().map(|index| (index, Some(failure.clone()))));
        } else if let Some((index, failure)) = &fatal {
            verdicts.push((*index, Some(failure.clone())));
        } else if let Some((index, Some(failure))) =
            verdicts.iter_mut().find(|(_, failure)| failure.is_some())
            && self.passes_alone(number, case, &session.related_to(*index), *index)?
        {
            // The program keeps something from call to call, so the student needs those too.
            failure.before = session.shown_after(&Vec::from_iter(0..*index), *index);
        }
        if verdicts.iter().any(|(_, failure)| failure.is_some()) {
            self.check_syntax(file)?;
        }
        results.slips.append(&mut session.slips);
        for (index, failure) in verdicts {
            results.turns.entry(index).or_insert_with(|| session.turn(index));
            let failure = failure.map(|failure| seen_in(self.located(failure), &run));
            if let Some(failure) = &failure
                && fatal.as_ref().is_some_and(|(fatal, _)| *fatal == index)
            {
                results.leave_out(file, index, failure);
            }
            results.failures.entry(index).or_insert(failure);
        }
        Ok(run)
    }

    /// `failure` with the student's line that its trace points to. Without a trace, a call that
    /// could not be made or did not end points to the head of its function.
    fn located(&self, failure: Failure) -> Failure {
        let function = match (&failure.cause, &failure.during) {
            (Cause::Missing { similar, .. }, _) => similar.as_ref(),
            (
                Cause::OtherArguments(_)
                | Cause::OtherDeclaration(_)
                | Cause::Exceeded(_)
                | Cause::EndedEarly
                | Cause::Signalled(_)
                | Cause::WantsMore,
                Activity::Call { function, .. },
            ) => Some(function),
            _ => None,
        };
        let stand_in = &self.driver.stand_in;
        let head =
            || stand_in.as_handed_in(self.builder.definition_of(&stand_in.program, function?));
        Failure { location: stand_in.locate(&failure.stderr).or_else(head), ..failure }
    }

    /// Whether a call that failed passes when only the `related` calls come before it.
    fn passes_alone(
        &mut self,
        number: usize,
        case: &Case,
        related: &[usize],
        index: usize,
    ) -> Result<bool> {
        if related.len() == index {
            return Ok(false);
        }
        let file = self.files[number];
        let uncompiled = self.uncompiled(number).left_out;
        let is_needed = |other: &usize| *other == index || related.contains(other);
        let left_out =
            (0..file.calls.len()).filter(|other| !is_needed(other) || uncompiled.contains(other));
        let prompts = self.builder.assignment.prompts;
        let mut alone =
            Session::new(file, case.compare, prompts, Extent::ToFirstFailure, &left_out.collect());
        self.converse(number, &mut alone, &case.files.given)?;
        Ok(alone.verdicts().any(|(own, failure)| own == index && failure.is_none()))
    }

    /// The source of a file, with this program's results under the calls that have none.
    fn fill_in(&mut self, number: usize, given: &Tree) -> Result<String> {
        let file = self.files[number];
        self.check_syntax(file)?;
        let mut session = whole_session(file);
        let run = self.converse(number, &mut session, given)?;
        if session.load_failure(&run).is_some() {
            let why = format!("the reference does not load: it {}", run.complaint());
            return Err(mistake(file, 1, &why));
        }
        if let Some((index, _)) = session.fatal_call(&run) {
            let why = format!("the reference {}", run.complaint());
            return Err(mistake(file, file.calls[index].line, &why));
        }
        with_results(file, &session).map_err(|(line, why)| mistake(file, line, &why))
    }

    fn converse(&mut self, number: usize, session: &mut Session, given: &Tree) -> Result<Run> {
        let args = &self.driver.arguments[number];
        self.executor.run(Job { args, given: Some(given), input: None }, session)
    }

    /// A call that an interpreter cannot compile is the author's mistake. The submission is not
    /// loaded in this run, so it cannot pass its own failure off as one.
    fn check_syntax(&mut self, file: &CallsFile) -> Result<()> {
        if let CallDriver::Compiled(_) = self.builder.assignment.calls_language().1.driver() {
            return Ok(());
        }
        let mut session = whole_session(file);
        let run = self.executor.run(Job::default(), &mut session)?;
        if session.load_failure(&run).is_some() {
            let advice = "Check the installation with `grader doctor`, and the assignment's limits";
            let message =
                format!("calls cannot be run here: the driver {}\n{advice}", run.complaint());
            return Err(Error::fault("broken-tool", message));
        }
        match session.syntax_error() {
            Some((line, why)) => {
                Err(mistake(file, line, &format!("this call has a syntax error: {why}")))
            }
            None => Ok(()),
        }
    }

    /// A call that a compiler objects to is the author's mistake if no submission could mend it, or
    /// if it does not compile with the reference either.
    fn check_objections(&self) -> Result<()> {
        if self.driver.objections.is_empty() {
            return Ok(());
        }
        if self.builder.assignment.reference.is_some() {
            return Self::of_reference(self.builder, self.files.clone(), false).map(drop);
        }
        if !self
            .driver
            .objections
            .values()
            .any(|objection| matches!(objection, Objection::Syntax(_)))
        {
            return Ok(());
        }
        // A compiler quotes the submission, which could so pass its own error off as a call's.
        let alone =
            self.builder.calls_driver(&self.driver.stand_in.program.emptied(), &self.files)?;
        for ((number, index), objection) in alone.into_iter().flat_map(|driver| driver.objections) {
            if let Objection::Syntax(why) = objection {
                let file = self.files[number];
                let why = format!("this call has a syntax error: {why}");
                return Err(mistake(file, file.calls[index].line, &why));
            }
        }
        Ok(())
    }

    fn of_reference(
        builder: &'a Builder,
        files: Vec<&'a CallsFile>,
        has_files: bool,
    ) -> Result<Self> {
        let advice = "Add one, such as: reference = \"reference.py\"";
        let missing = || Error::Author(format!("assignment.toml names no reference. {advice}"));
        let helper = builder.assignment.reference.as_ref().ok_or_else(missing)?;
        let reference = builder.helper(HelperRole::Reference, helper, None)?;
        let caller = Self::new(builder, &reference, files, has_files)?.map_err(|complaint| {
            Error::Author(format!("the reference cannot be built: {}", complaint.text))
        })?;
        let Some((&(number, index), objection)) = caller.driver.objections.first_key_value() else {
            return Ok(caller);
        };
        let file = caller.files[number];
        let why = format!("this call does not compile with the reference: {objection}");
        Err(mistake(file, file.calls[index].line, &why))
    }
}

impl Grader {
    /// The sources of the `.calls` files, with the reference's results under the calls that have
    /// none. Each file comes with those that are put beside the program.
    pub fn fill_in_calls(builder: &Builder, files: &[(&CallsFile, &Tree)]) -> Result<Vec<String>> {
        let has_files = files.iter().any(|(_, given)| !given.is_empty());
        let mut caller = Caller::of_reference(
            builder,
            files.iter().map(|(file, _)| *file).collect(),
            has_files,
        )?;
        files.iter().enumerate().map(|(number, (_, given))| caller.fill_in(number, given)).collect()
    }
}

/// `failure` with what the sandbox refused `run`, and without our own part of its errors.
fn seen_in(failure: Failure, run: &Run) -> Failure {
    if failure.stderr == run.stderr {
        return failure.seen_in(run);
    }
    Failure { refusals: run.refusals.iter().cloned().collect(), ..failure }
}

fn mistake(file: &CallsFile, line: usize, why: &str) -> Error {
    Error::Author(format!("{}.calls:{line}: {why}", file.name))
}

fn whole_session(file: &CallsFile) -> Session<'_> {
    Session::new(file, Compare::default(), Prompts::Exact, Extent::ToLastCall, &BTreeSet::new())
}

//! Runs files of calls.

use std::collections::{BTreeMap, BTreeSet};

use super::stand_in::Placed;
use crate::assignment::calls::{Calls, CallsFile};
use crate::assignment::{Case, Compare, Prompts};
use crate::compare::calls::{Extent, Session, with_results};
use crate::error::{Error, Result};
use crate::files::Tree;
use crate::result::outcome::{Failure, Outcome, Turn};
use crate::run::{Job, Run};

/// What is known of one file's calls, by their indexes.
#[derive(Default)]
pub(super) struct CallResults {
    failures: BTreeMap<usize, Option<Failure>>,
    turns: BTreeMap<usize, Turn>,
    /// The calls that ended the process. Later runs leave them out.
    fatal: BTreeSet<usize>,
}

impl CallResults {
    /// The outcome of `calls`, once one has failed or all have passed.
    pub fn outcome(&self, calls: &Calls) -> Option<Outcome> {
        let mut outcome = Outcome::default();
        for index in calls.judged.clone() {
            outcome.dialogue.extend(self.turns.get(&index).cloned());
            if let Some(failure) = self.failures.get(&index)? {
                outcome.failure = Some(Box::new(failure.clone()));
                break;
            }
        }
        Some(outcome)
    }
}

impl Placed<'_> {
    /// Runs the file of `calls` once, and adds what came of each to `results`.
    pub fn run_calls(
        &mut self,
        case: &Case,
        calls: &Calls,
        prompts: Prompts,
        results: &mut CallResults,
    ) -> Result<Run> {
        let file = &*calls.file;
        let is_whole = calls.judged.len() == file.calls.len();
        let extent = if is_whole { Extent::ToFirstFailure } else { Extent::ToLastCall };
        let mut session = Session::new(file, case.compare, prompts, extent, &results.fatal);
        let run = self.converse(&mut session, &case.files.given)?;
        let mut verdicts = Vec::from_iter(session.verdicts());
        if let Some(failure) = session.load_failure(&run) {
            verdicts.extend(calls.judged.clone().map(|index| (index, Some(failure.clone()))));
        } else if let Some((index, failure)) = session.fatal_call(&run) {
            results.fatal.insert(index);
            verdicts.push((index, Some(failure)));
        }
        if verdicts.iter().any(|(_, failure)| failure.is_some()) {
            self.check_syntax(file)?;
        }
        if session.load_failure(&run).is_none()
            && session.fatal_call(&run).is_none()
            && let Some((index, Some(failure))) =
                verdicts.iter_mut().find(|(_, failure)| failure.is_some())
            && self.passes_alone(case, file, prompts, &session.related_to(*index), *index)?
        {
            // The program keeps something from call to call, so the student needs those too.
            failure.before = session.shown_after(&Vec::from_iter(0..*index), *index);
        }
        for (index, failure) in verdicts {
            results.turns.entry(index).or_insert_with(|| session.turn(index));
            let failure = failure.map(|failure| self.located(failure, &run));
            results.failures.entry(index).or_insert(failure);
        }
        Ok(run)
    }

    /// Whether a call that failed passes when only the `related` calls come before it.
    fn passes_alone(
        &mut self,
        case: &Case,
        file: &CallsFile,
        prompts: Prompts,
        related: &[usize],
        index: usize,
    ) -> Result<bool> {
        if related.len() == index {
            return Ok(false);
        }
        let is_needed = |other: &usize| *other == index || related.contains(other);
        let left_out = (0..file.calls.len()).filter(|other| !is_needed(other)).collect();
        let mut alone =
            Session::new(file, case.compare, prompts, Extent::ToFirstFailure, &left_out);
        self.converse(&mut alone, &case.files.given)?;
        Ok(alone.verdicts().any(|(own, failure)| own == index && failure.is_none()))
    }

    /// The source of `file`, with this program's results under the calls that have none.
    pub fn fill_in(&mut self, file: &CallsFile, given: &Tree) -> Result<String> {
        self.check_syntax(file)?;
        let mut session = whole_session(file);
        let run = self.converse(&mut session, given)?;
        let mistake = |line, why| Error::Author(format!("{}.calls:{line}: {why}", file.name));
        if session.load_failure(&run).is_some() {
            return Err(mistake(1, format!("the reference does not load: it {}", run.complaint())));
        }
        if let Some((index, _)) = session.fatal_call(&run) {
            return Err(mistake(
                file.calls[index].line,
                format!("the reference {}", run.complaint()),
            ));
        }
        with_results(file, &session).map_err(|(line, why)| mistake(line, why))
    }

    fn converse(&mut self, session: &mut Session, given: &Tree) -> Result<Run> {
        let args = [self.stand_in.main.clone(), self.stand_in.module()];
        self.executor.run(Job { args: &args, given: Some(given), input: None }, session)
    }

    /// A call that does not compile is the author's mistake. The submission is not loaded in this
    /// run, so it cannot pass its own failure off as one.
    fn check_syntax(&mut self, file: &CallsFile) -> Result<()> {
        let mut session = whole_session(file);
        let run = self.executor.run(Job::default(), &mut session)?;
        if session.load_failure(&run).is_some() {
            let advice = "Check the installation with `grader doctor`, and the assignment's limits";
            let message =
                format!("calls cannot be run here: the driver {}\n{advice}", run.complaint());
            return Err(Error::fault("broken-tool", message));
        }
        match session.syntax_error() {
            Some((line, why)) => Err(Error::Author(format!(
                "{}.calls:{line}: this call has a syntax error: {why}",
                file.name
            ))),
            None => Ok(()),
        }
    }
}

fn whole_session(file: &CallsFile) -> Session<'_> {
    Session::new(file, Compare::default(), Prompts::Exact, Extent::ToLastCall, &BTreeSet::new())
}

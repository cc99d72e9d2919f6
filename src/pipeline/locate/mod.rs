//! Points a finding at the lines of the program that caused it, and joins the findings of one line.
//! This comes after the verdict, and changes no verdict and no score.

mod clues;
mod replay;
mod spot;
mod trail;

use self::clues::SourceLines;
use self::replay::{Replayer, swallows_end_of_input};
use self::spot::Showing;
use self::trail::Trail;
use super::Grader;
use crate::assignment::Kind;
use crate::build::{Inspection, Program};
use crate::error::{Error, Result};
use crate::feedback;
use crate::language::trace::TracedStep;
use crate::language::{self, Clues};
use crate::result::outcome::Verdict;
use crate::result::{Finding, Graded};

/// A student mends the first faults first, and a replay is not free.
const MOST_REPLAYS: usize = 5;

/// Whether a line of the program could explain a finding that its student may see.
fn is_traceable(finding: &Finding) -> bool {
    !finding.hidden && ![Verdict::BuildFailed, Verdict::NotRun].contains(&finding.kind)
}

impl Grader {
    /// Adds lines and causes to the findings of `program`. Only an interruption is an error:
    /// whatever else goes wrong leaves a finding without them.
    pub(super) fn locate(&self, result: &mut Graded, program: &Program) -> Result<()> {
        if !result.findings.iter().any(is_traceable) {
            return Ok(());
        }
        match self.add_lines(result, program) {
            Err(Error::Interrupted) => Err(Error::Interrupted),
            Ok(()) | Err(_) => Ok(()),
        }
    }

    fn add_lines(&self, result: &mut Graded, program: &Program) -> Result<()> {
        let has_fault =
            result.findings.iter().any(|one| is_traceable(one) && one.kind != Verdict::Wording);
        let Inspection { traced, warnings, folder: _folder } =
            self.builder.inspect(program, has_fault)?;
        let mut replayer = traced.as_ref().map(|traced| Replayer::new(self, traced));
        let mut sources = program.sources.clone();
        sources.retain(|name, _| self.builder.is_students(program, name));
        let listing = SourceLines::of(&sources);
        let trail =
            Trail { sources: &sources, listing: &listing, tells_values: true, lang: self.lang };
        let mut is_first_fault = true;
        let mut suspects = vec![Vec::new(); result.findings.len()];
        let findings = result.findings.iter_mut().zip(&mut suspects);
        for (number, (finding, suspects)) in
            findings.filter(|(one, _)| is_traceable(one)).enumerate()
        {
            let index = self.shown_case(finding);
            let records = match (&mut replayer, index) {
                (Some(replayer), Some(index)) if number < MOST_REPLAYS => {
                    replayer.run(index, finding)?
                }
                _ => Vec::new(),
            };
            let steps = TracedStep::read_all(&records);
            let spot = Showing::of(finding, &steps);
            let is_refereed =
                |&index: &usize| matches!(self.assignment.cases[index].kind, Kind::Refereed(_));
            let was_random =
                spot.is_none() && !steps.is_empty() && finding.kind == Verdict::WrongOutput;
            let at_fault = match (&replayer, index.filter(is_refereed)) {
                (Some(replayer), Some(index)) if was_random => {
                    let records = replayer.play_again(index, finding)?;
                    let steps = TracedStep::read_all(&records);
                    Trail { tells_values: false, ..trail }.add(
                        finding,
                        &steps,
                        Showing::last_output(&steps),
                    )
                }
                _ => trail.add(finding, &steps, spot),
            };
            let input_ends = index.is_some_and(|index| {
                let kind = &self.assignment.cases[index].kind;
                !matches!(kind, Kind::Refereed(_)) && kind.transcript().is_none_or(|own| own.closes)
            });
            if input_ends && swallows_end_of_input(&steps) {
                finding.notes.push(trail.note_on_end_of_input(&steps));
            }
            let is_slip = finding.kind == Verdict::Wording;
            let takes_general_advice = is_first_fault && !is_slip;
            let difference = finding.difference.clone().unwrap_or_default();
            let line = finding.location.as_ref().and_then(|location| location.source.clone());
            let evidence = Clues {
                expected: &difference.expected,
                actual: &difference.actual,
                line: line.as_deref(),
                // What only the source shows cannot be tied to one finding, so it is said once.
                sources: takes_general_advice.then_some(&sources),
                warnings: if takes_general_advice { &warnings } else { "" },
                has_read: !finding.inputs.is_empty() || finding.typed.is_some(),
            };
            let support = language::support(program.language.as_deref());
            for mistake in support.mistakes(&evidence, self.lang) {
                finding.notes.push(trail.placed(mistake.frame, mistake.note));
            }
            if !is_slip {
                is_first_fault = false;
                *suspects = at_fault;
            }
        }
        feedback::join_by_line(result, suspects);
        Ok(())
    }

    fn shown_case(&self, finding: &Finding) -> Option<usize> {
        let name = finding.cases.first()?;
        self.assignment.cases.iter().position(|case| case.name == *name && !case.is_hidden())
    }
}

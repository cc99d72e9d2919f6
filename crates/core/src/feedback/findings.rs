//! Each fault and each slip becomes one finding, with the case that shows it best.

use core::cmp::Reverse;

use super::example::Ordinariness;
use super::explain::{Explainer, Runtime};
use super::joining::{absorb, fold};
use super::titles::Titler;
use super::{MESSAGES, slips};
use crate::judge::{FaultCases, Judgement, SlipSet};
use crate::plan::{Plan, Scoring};
use crate::points::Points;
use crate::prelude::*;
use crate::result::outcome::{Cause, Failure, Slip, Verdict};
use crate::result::slip::SlipKind;
use crate::result::symptom::Symptom;
use crate::result::{Fault, Finding};
use crate::text::catalogue::{Lang, say};

/// A report of dialogues has no more findings than this. The last of a kind tells of the rest.
const MOST_FINDINGS: usize = 8;
/// So many of them are kept for slips, if there are that many.
const ROOM_FOR_SLIPS: usize = 3;

/// Makes the findings of one program.
struct Finder<'a> {
    plan: &'a Plan,
    judgement: &'a Judgement,
    explainer: Explainer<'a>,
    titler: Titler<'a>,
    ordinariness: Ordinariness<'a>,
}

/// The findings that explain `judgement`, with no costs yet.
pub fn findings(plan: &Plan, judgement: &Judgement, runtime: Runtime, lang: Lang) -> Vec<Finding> {
    if judgement.faults.is_empty() && judgement.slips.is_empty() {
        return Vec::new();
    }
    let explainer = Explainer::new(plan, runtime, lang);
    let finder = Finder {
        plan,
        judgement,
        explainer,
        titler: Titler { plan, lang },
        ordinariness: Ordinariness::of(plan),
    };
    let mut faults: Vec<(usize, Finding)> = Vec::new();
    for (shown, finding) in judgement.faults.iter().flat_map(|fault| finder.of_fault(fault)) {
        // A referee may name several behaviours for one rejection.
        match faults.iter_mut().find(|(other, _)| *other == shown) {
            Some((_, earlier)) => absorb(earlier, finding),
            None => faults.push((shown, finding)),
        }
    }
    let is_dialogue = |shown: usize| plan.cases[shown].kind.runs_program();
    faults.sort_by_key(|(shown, finding)| {
        let place = if is_dialogue(*shown) {
            (finding.inputs.len(), Reverse(finding.cases.len()))
        } else {
            (0, Reverse(0))
        };
        (finding.hidden, place, *shown)
    });
    let mut slips: Vec<Finding> = judgement.slips.iter().map(|set| finder.of_slips(set)).collect();
    slips.sort_by_key(|finding| (finding.hidden, finding.inputs.len()));
    let has_only_dialogues = faults.iter().all(|(shown, _)| is_dialogue(*shown));
    let mut findings: Vec<Finding> = faults.into_iter().map(|(_, finding)| finding).collect();
    if has_only_dialogues {
        fold(&mut findings, MOST_FINDINGS - slips.len().min(ROOM_FOR_SLIPS), lang);
    }
    fold(&mut slips, MOST_FINDINGS.saturating_sub(findings.len()).max(ROOM_FOR_SLIPS), lang);
    let not_run = (0..plan.cases.len()).filter(|&case| !plan.cases[case].is_hidden());
    let count = not_run
        .filter(|&case| finder.failure(case).is_some_and(|failure| failure.cause == Cause::NotRun))
        .count();
    let limits = [Verdict::TimeLimit, Verdict::MemoryLimit, Verdict::OutputLimit, Verdict::Crashed];
    if let Some(finding) =
        findings.iter_mut().find(|one| count > 0 && !one.hidden && limits.contains(&one.kind))
    {
        finding.notes.push(say!(lang, "not-run", count = count));
    }
    findings.extend(slips);
    findings
}

/// A student sees no hidden finding, and must still be told where the points went.
pub fn hidden_note(findings: &[Finding], lang: Lang) -> Option<String> {
    let hidden = findings.iter().filter(|finding| finding.hidden);
    let points: Points = hidden.map(|finding| finding.cost.minus(finding.hidden_cost)).sum();
    (!points.is_zero()).then(|| say!(lang, "lost-in-hidden-cases", points = lang.number(points)))
}

impl<'a> Finder<'a> {
    fn failure(&self, case: usize) -> Option<&'a Failure> {
        self.judgement.outcomes[case].as_ref()?.failure.as_deref()
    }

    /// A finding for the open cases of `fault` and one for its hidden ones, each with the index of the case that it shows.
    fn of_fault(&self, fault: &FaultCases) -> Vec<(usize, Finding)> {
        let cases = &self.plan.cases;
        let mut members: Vec<(usize, &Failure)> =
            fault.cases.iter().filter_map(|&case| Some((case, self.failure(case)?))).collect();
        members.sort_by_cached_key(|&(case, failure)| {
            let (answers, odd, distance, length) = self.ordinariness.oddness(&failure.before);
            let is_elsewhere = !failure.reached_subject || cases[case].group != fault.groups[0];
            let oddness = cases[case].kind.runs_program().then_some((
                answers,
                odd,
                is_elsewhere,
                distance,
                length,
            ));
            (cases[case].is_hidden(), oddness, case)
        });
        // A program that cannot start fails in the same way for everyone, and shows no case.
        let is_secret =
            |case: usize| cases[case].is_hidden() && fault.symptom != Symptom::DoesNotBuild;
        let parts = members.chunk_by(|one, other| is_secret(one.0) == is_secret(other.0));
        parts.map(|part| (part[0].0, self.of_failures(fault, part, is_secret(part[0].0)))).collect()
    }

    /// The first of `members` is the one that is shown.
    fn of_failures(
        &self,
        fault: &FaultCases,
        members: &[(usize, &Failure)],
        hidden: bool,
    ) -> Finding {
        let (shown, failure) = members[0];
        let mut finding = Finding { hidden, ..self.explainer.finding(failure) };
        self.explainer.add_start(&mut finding, &self.plan.cases[shown], &failure.cause);
        let group = &self.plan.groups[fault.groups[0]];
        if self.takes_hint(fault, shown, failure) {
            finding.hint = group.hint.as_ref().map(|hint| hint.get(self.titler.lang).to_owned());
        }
        let title = self.titler.fault(&fault.key, &fault.symptom, fault.trigger.as_ref());
        let part = Fault::new(&fault.key, title, Some(&group.name));
        self.named(finding, part, members.iter().map(|&(case, _)| case))
    }

    /// A group's hint is about what is right to do, not about why a program cannot do anything.
    fn takes_hint(&self, fault: &FaultCases, shown: usize, failure: &Failure) -> bool {
        let case = &self.plan.cases[shown];
        let is_rule = self.plan.groups[fault.groups[0]].scoring == Scoring::Rules;
        match fault.symptom {
            Symptom::DoesNotBuild | Symptom::PrintsNothing | Symptom::ReadsAhead => false,
            Symptom::Crashes { .. } if fault.trigger.is_none() && fault.groups.len() > 1 => false,
            _ if case.kind.transcript().is_none() => is_rule || fault.groups.len() == 1,
            _ => failure.reached_subject || is_rule && failure.inputs().next().is_some(),
        }
    }

    fn of_slips(&self, set: &SlipSet) -> Finding {
        let cases = &self.plan.cases;
        let slip_of = |&(case, index): &(usize, usize)| {
            Some((case, &self.judgement.outcomes[case].as_ref()?.slips[index]))
        };
        let mut members: Vec<(usize, &Slip)> = set.members.iter().filter_map(slip_of).collect();
        members.sort_by_cached_key(|&(case, slip)| {
            (cases[case].is_hidden(), slip.kind, self.ordinariness.oddness(&slip.before), case)
        });
        let (shown, slip) = members[0];
        let has_lines = !matches!(slip.kind, SlipKind::Named);
        let mut finding = Finding {
            kind: Verdict::Wording,
            message: slips::sentence(slip, self.titler.lang),
            hidden: cases[shown].is_hidden(),
            inputs: slip.before.iter().filter_map(|turn| turn.input.clone()).collect(),
            dialogue: slip.before.clone(),
            difference: slip.difference.clone().filter(|_| has_lines),
            ..Finding::default()
        };
        if finding.inputs.last().is_some_and(|answer| slip.actual().trim() == answer) {
            finding.notes.push(say!(self.titler.lang, "note-echo"));
        }
        let title = self.titler.slip(&set.key, slip.kind, &slip.subject);
        self.named(
            finding,
            Fault::new(&set.key, title, None),
            members.iter().map(|&(case, _)| case),
        )
    }

    /// `finding` as the one of `fault`, with those of its `cases` that its reader may see.
    fn named(
        &self,
        mut finding: Finding,
        fault: Fault,
        cases: impl Iterator<Item = usize>,
    ) -> Finding {
        let mut seen = HashSet::new();
        let cases = cases.filter(|&case| seen.insert(case)).map(|case| &self.plan.cases[case]);
        finding.cases = cases
            .filter(|case| case.is_hidden() == finding.hidden)
            .map(|case| case.name.clone())
            .collect();
        finding.title.clone_from(&fault.title);
        finding.signature.clone_from(&fault.key);
        finding.faults.push(fault);
        finding
    }
}

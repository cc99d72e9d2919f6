//! Failures with one cause become one finding, with what they cost.

use core::cmp::Reverse;

use super::clusters::{Failed, clusters};
use super::costs::Ledger;
use super::explain::{Explainer, Runtime};
use super::slips;
use crate::compare::messages::Messages;
use crate::plan::{Plan, Script};
use crate::prelude::*;
use crate::result::Graded;
use crate::result::outcome::{Cause, Judged, Verdict};
use crate::score::{Rubric, Score};

/// Adds to `result` the findings that explain `score`.
pub fn explain(
    plan: &Plan,
    messages: &Messages,
    rubric: &Rubric,
    judged: &[Judged],
    score: &Score,
    runtime: Runtime,
    result: &mut Graded,
) {
    let lang = result.lang;
    let explainer = Explainer::new(plan, runtime, lang);
    let ledger = Ledger { plan, rubric, score, lang };
    let mut clusters = clusters(judged, messages, &score.blames);
    if clusters.iter().all(|cluster| cluster[0].failure.cause.verdict() == Verdict::BuildFailed) {
        // A program that cannot start fails in the same way for everyone, and shows no case.
        let mut all: Vec<Failed> = clusters.drain(..).flatten().collect();
        all.sort_by_key(|failed| (failed.case.is_hidden(), failed.culprit));
        clusters.extend(Some(all).filter(|all| !all.is_empty()));
    }
    let mut findings = Vec::new();
    for cluster in &clusters {
        let shown = &cluster[0];
        let mut finding = explainer.finding(shown.failure);
        finding.hidden = shown.case.is_hidden() && finding.kind != Verdict::BuildFailed;
        finding.signature =
            shown.symptom.signature(shown.failure.reaction_to().map_or("", |(_, answer)| answer));
        explainer.add_start(&mut finding, shown.case, &shown.failure.cause);
        let mut named = HashSet::new();
        for failed in cluster.iter().filter(|failed| failed.case.is_hidden() == finding.hidden) {
            if named.insert(failed.culprit.judged) {
                finding.cases.push(failed.case.name.clone());
            }
        }
        let blamed =
            score.blames.get(&shown.culprit).map(|&behaviour| rubric.behaviours[behaviour].group);
        let group = subject(cluster, blamed).filter(|_| !is_beyond_hints(cluster));
        let group = group.map(|group| &plan.groups[group]);
        finding.hint = group.and_then(|group| Some(group.hint.as_ref()?.get(lang).to_owned()));
        ledger.charge(&mut finding, cluster);
        findings.push(finding);
    }
    findings.sort_by_key(|finding| {
        (finding.hidden, finding.inputs.len(), Reverse(finding.cases.len()))
    });
    let limits = [Verdict::TimeLimit, Verdict::MemoryLimit, Verdict::OutputLimit, Verdict::Crashed];
    if let Some(finding) =
        findings.iter_mut().find(|finding| !finding.hidden && limits.contains(&finding.kind))
    {
        finding.notes.extend(ledger.not_run_note(judged));
    }
    findings.extend(
        score.slips.iter().map(|(set, cost)| slips::finding(set, *cost, judged, &explainer, lang)),
    );
    result.notes.extend(ledger.hidden_note(&findings));
    result.findings = findings;
}

/// A program that reads ahead, or crashes in the cases of several groups, has not misread one rule.
fn is_beyond_hints(cluster: &[Failed]) -> bool {
    let shown = &cluster[0];
    match shown.failure.cause {
        Cause::ReadsOn => shown.failure.inputs().next_back() != Some(""),
        Cause::Crashed(_) | Cause::Signalled(_) => {
            cluster.iter().any(|failed| failed.case.group != shown.case.group)
        }
        _ => false,
    }
}

/// The group whose hint fits the fault. Under rules it is the one that was `blamed`. Otherwise a
/// case that fails on the way to its subject does not show its own group's hint.
fn subject(cluster: &[Failed], blamed: Option<usize>) -> Option<usize> {
    let shown = &cluster[0];
    let is_at_start = shown.failure.inputs().next().is_none() && !shown.failure.reached_subject;
    if matches!(shown.failure.cause, Cause::BuildFailed(_) | Cause::PrintedNothing) {
        return None;
    }
    if blamed.is_some() {
        // The hint is about what is right to do, not about why a program cannot do anything.
        return blamed.filter(|_| !is_at_start || shown.case.kind.script().is_none());
    }
    let length = shown.failure.inputs().count();
    let on_subject = cluster
        .iter()
        .find(|failed| failed.failure.reached_subject && failed.failure.inputs().count() == length);
    let in_one_group = cluster.iter().all(|failed| {
        failed.case.group == shown.case.group
            && !matches!(failed.case.kind.script(), Some(Script::Transcript(_)))
    });
    Some(on_subject.or(in_one_group.then_some(shown))?.case.group)
}

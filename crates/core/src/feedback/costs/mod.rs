//! Says what each finding cost, and where. The score has decided that already.

use alloc::collections::{BTreeMap, BTreeSet};

use super::clusters::Failed;
use crate::files::Fingerprint;
use crate::plan::{Plan, Scoring};
use crate::points::Points;
use crate::prelude::*;
use crate::result::outcome::{Judged, Verdict};
use crate::result::{Fault, Finding};
use crate::score::{Reason, Rubric, Score};
use crate::text::catalogue::{Lang, catalogue, say};

catalogue!("messages.toml");

/// Adds the rules with these `titles` to the note on what `finding` kept from being tested.
pub fn note_what_was_blocked(finding: &mut Finding, titles: Vec<String>, lang: Lang) {
    let note =
        |titles: &[String]| say!(lang, "blocked", rules = format!("\"{}\"", titles.join("\", \"")));
    let outdated = note(&finding.blocked_rules);
    finding.notes.retain(|note| *note != outdated);
    for title in titles {
        if !finding.blocked_rules.contains(&title) {
            finding.blocked_rules.push(title);
        }
    }
    if !finding.blocked_rules.is_empty() {
        finding.notes.push(note(&finding.blocked_rules));
    }
}

/// Reads the charges of a score.
pub struct Ledger<'a> {
    pub plan: &'a Plan,
    pub rubric: &'a Rubric,
    pub score: &'a Score<'a>,
    pub lang: Lang,
}

impl Ledger<'_> {
    /// Gives `finding` the charges of the failures in `cluster`.
    pub fn charge(&self, finding: &mut Finding, cluster: &[Failed]) {
        let members: BTreeMap<_, _> =
            cluster.iter().map(|failed| (failed.culprit, failed)).collect();
        let mut blocked_rules = BTreeSet::new();
        for charge in &self.score.charges {
            let Some(failed) = members.get(&charge.culprit) else { continue };
            let group = &self.plan.groups[charge.group];
            let behaviour = match charge.reason {
                Reason::Broken(behaviour) => Some(behaviour),
                Reason::Failed => None,
                Reason::Blocked => self.score.blames.get(&charge.culprit).copied(),
            };
            let fault = self.fault_of(finding, behaviour, &cluster[0], failed.case.group);
            if charge.reason == Reason::Blocked {
                fault.blocked += charge.points;
            } else {
                fault.broke += charge.points;
            }
            finding.cost += charge.points;
            if group.is_hidden() {
                finding.hidden_cost += charge.points;
            } else if charge.reason == Reason::Blocked
                && group.scoring == Scoring::Rules
                && !charge.points.is_zero()
            {
                blocked_rules.insert(charge.group);
            }
        }
        if finding.kind != Verdict::BuildFailed && blocked_rules.len() < self.score.groups.len() {
            let groups = blocked_rules.iter().map(|&index| &self.plan.groups[index]);
            let titles = groups.map(|group| super::group_title(group, self.lang).to_owned());
            note_what_was_blocked(finding, titles.collect(), self.lang);
        }
    }

    /// Without a behaviour, a fault is known by its symptom, in each group whose cases it fails.
    fn fault_of<'f>(
        &self,
        finding: &'f mut Finding,
        behaviour: Option<usize>,
        shown: &Failed,
        group: usize,
    ) -> &'f mut Fault {
        let (key, title, group) = match behaviour.map(|index| &self.rubric.behaviours[index]) {
            Some(behaviour) => (behaviour.key.clone(), behaviour.title.clone(), behaviour.group),
            None => {
                let title = shown.symptom.title();
                (format!("fault-{}", Fingerprint::default().add(&title).short(8)), title, group)
            }
        };
        let group = Some(self.plan.groups[group].name.clone());
        let known =
            finding.faults.iter().position(|fault| fault.key == key && fault.group == group);
        match known {
            Some(index) => &mut finding.faults[index],
            None => finding.faults.push_mut(Fault {
                key,
                title,
                group,
                broke: Points::ZERO,
                blocked: Points::ZERO,
            }),
        }
    }

    /// What to add to the finding about a limit, if open cases were left out after it.
    pub fn not_run_note(&self, judged: &[Judged]) -> Option<String> {
        let is_left_out =
            |one: &&Judged| one.outcome.verdict() == Verdict::NotRun && !one.case.is_hidden();
        let count = judged.iter().filter(is_left_out).count();
        let mut groups =
            judged.iter().filter(is_left_out).map(|one| &self.plan.groups[one.case.group]);
        match count {
            0 => None,
            _ if groups.all(|group| group.scoring == Scoring::Rules) => {
                Some(say!(self.lang, "not-run-by-rules", count = count))
            }
            _ => Some(say!(self.lang, "not-run", count = count)),
        }
    }

    /// A student sees no hidden finding, and must still be told where the points went.
    pub fn hidden_note(&self, findings: &[Finding]) -> Option<String> {
        let hidden = findings.iter().filter(|finding| finding.hidden);
        let points: Points = hidden.map(|finding| finding.cost.minus(finding.hidden_cost)).sum();
        (!points.is_zero()).then(|| say!(self.lang, "lost-in-hidden-cases", points = points))
    }
}

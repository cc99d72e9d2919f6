//! A student's page: all that is needed to answer an appeal.

use std::collections::HashMap;

use askama::Template;

use super::marks::{Mark, sides};
use crate::class::overrides::{Overrides, Subject};
use crate::class::standing::Standing;
use crate::class::store::Origin;
use crate::error::{Doing, Result};
use crate::files::file_name;
use crate::points::Points;
use crate::result::outcome::{CaseLine, Location, Turn, Verdict};
use crate::result::{CaseResult, Fault, Finding, Graded, GroupResult, Repriced, Status};
use crate::text::{count, visible};

/// A line of the student's program.
struct SourceLine {
    text: String,
    /// The numbers of the findings that point at it.
    findings: Vec<usize>,
}

/// A line of a dialogue, safe to show.
enum Said {
    Output(String),
    Input(String),
}

#[derive(Template)]
#[template(path = "student.html")]
struct Page<'a> {
    standing: &'a Standing,
    result: &'a Graded,
    sources: &'a [(String, String)],
    overrides: &'a Overrides,
}

impl Page<'_> {
    fn mark(&self) -> Mark {
        Mark::of(self.standing)
    }

    fn concerns(&self) -> Vec<(String, &'static str)> {
        let mut concerns = Vec::new();
        let advice = match (self.result.status, self.standing.origin) {
            (Status::Graded | Status::Missing, _) => None,
            (_, Origin::Lost | Origin::Sheet) => Some(""),
            (Status::NeedsReview, _) => Some(
                "Mend the submission in the unpacked download and grade again, or set the score by hand.",
            ),
            (Status::Error, _) => {
                Some("This is not the student's doing. Mend the cause, and grade again.")
            }
        };
        if let (Some(advice), Some(error)) = (advice, &self.result.error) {
            concerns.push((error.message.clone(), advice));
        }
        concerns.extend(self.standing.warnings.iter().map(|one| (one.why.clone(), one.advice)));
        concerns
    }

    fn headline(&self) -> String {
        let Graded { max_score, pass_mark, .. } = self.result;
        match self.result.score {
            None => "No score".to_owned(),
            Some(score) if self.result.pass_mark_reached => {
                format!("{score} of {max_score}: reaches the pass mark, {pass_mark}")
            }
            Some(score) => format!("{score} of {max_score}: below the pass mark, {pass_mark}"),
        }
    }

    /// Why no program was run, unless a concern says it.
    fn why_not_run(&self) -> Option<&str> {
        let error = self.standing.record.result.error.as_ref()?;
        let is_a_concern = matches!(self.result.status, Status::NeedsReview | Status::Error);
        (!is_a_concern).then_some(&error.message)
    }

    fn percent(&self, group: &GroupResult) -> Points {
        group.score.rescale(group.max_score, Points::whole(100))
    }

    /// The numbers of the findings that broke a rule, or with `None`, that are slips.
    fn findings_in(&self, group: Option<&String>) -> Vec<usize> {
        let is_in =
            |finding: &Finding| finding.faults.iter().any(|fault| fault.group.as_ref() == group);
        (1..).zip(&self.result.findings).filter(|(_, one)| is_in(one)).map(|(at, _)| at).collect()
    }

    fn group_title(&self, fault: &Fault) -> Option<String> {
        let group =
            self.result.groups.iter().find(|group| Some(&group.name) == fault.group.as_ref());
        group.map(|group| visible::line(&group.title))
    }

    fn repricing(&self, fault: &Fault) -> Option<&Repriced> {
        self.result.repriced.iter().find(|repriced| repriced.fault == fault.key)
    }

    /// A result from before findings had costs has none to show.
    fn has_costs(&self) -> bool {
        self.result.findings.iter().any(|one| one.cost > Points::ZERO || !one.faults.is_empty())
    }

    /// The cases with something to tell beside "passed", and the numbers of their findings.
    fn notable_cases(&self) -> Vec<(&CaseResult, Vec<usize>)> {
        let mut findings: HashMap<&String, Vec<usize>> = HashMap::new();
        for (number, finding) in (1..).zip(&self.result.findings) {
            for case in &finding.cases {
                findings.entry(case).or_default().push(number);
            }
        }
        let is_notable = |case: &&CaseResult| {
            case.verdict != Verdict::Passed || case.measured.is_some() || !case.dialogue.is_empty()
        };
        let cases = self.result.cases.iter().filter(is_notable);
        cases.map(|case| (case, findings.remove(&case.name).unwrap_or_default())).collect()
    }

    fn passed_cases(&self) -> usize {
        self.result.cases.iter().filter(|case| case.verdict == Verdict::Passed).count()
    }

    /// The place among the sources of the file that a location is in.
    fn source_of(&self, location: &Location) -> Option<usize> {
        let names = || self.sources.iter().map(|(name, _)| name.as_str());
        let exact = names().position(|name| name == location.file);
        // The report may name the main file as it was handed in.
        let handed_in = self.result.program.as_ref().map(|program| file_name(&program.file));
        let is_main = !self.sources.is_empty() && handed_in == Some(file_name(&location.file));
        exact.or(is_main.then_some(0))
    }

    fn lines(&self, source: usize) -> Vec<SourceLine> {
        let line = |text: &str| SourceLine { text: code(text), findings: Vec::new() };
        let mut lines: Vec<SourceLine> = self.sources[source].1.lines().map(line).collect();
        for (number, finding) in (1..).zip(&self.result.findings) {
            let trail = finding.trail.iter().map(|step| &step.location);
            for location in finding.location.iter().chain(trail) {
                if self.source_of(location) == Some(source)
                    && let Some(line) = lines.get_mut(location.line.wrapping_sub(1))
                    && !line.findings.contains(&number)
                {
                    line.findings.push(number);
                }
            }
        }
        lines
    }

    fn score_subject(&self) -> Subject {
        Subject::Score(self.standing.record.who.id.clone())
    }

    fn look_subject(&self) -> Subject {
        Subject::LookedAt(self.standing.record.who.id.clone())
    }

    fn version(&self, subject: Subject) -> String {
        self.overrides.version(&subject, &self.standing.record.submission_tag())
    }

    fn is_decided(&self, subject: Subject) -> bool {
        self.overrides.has(&subject)
    }
}

fn dialogue(turns: &[Turn]) -> Vec<Said> {
    let line = |line| match line {
        CaseLine::Output(text) => Said::Output(visible::line(text)),
        CaseLine::Input(text) => Said::Input(visible::line(text)),
    };
    Turn::lines(turns).map(line).collect()
}

fn code(text: &str) -> String {
    visible::lines(&text.replace('\t', "    "))
}

fn points(points: &Points) -> String {
    format!("{points} point{}", if *points == Points::whole(1) { "" } else { "s" })
}

/// `result` is the whole one, after the decisions.
pub fn student(
    standing: &Standing,
    result: &Graded,
    sources: &[(String, String)],
    overrides: &Overrides,
) -> Result<String> {
    Page { standing, result, sources, overrides }.render().doing("draw a student's page")
}

//! One result as HTML, for staff or for its student: the score, the findings and the marked source.

mod source;
mod talk;

use askama::Template;

pub use self::talk::Talk;
use super::prose::prose;
use crate::points::Points;
use crate::report::{blocked_note, group_remarks, group_score};
use crate::result::{Fault, Finding, Graded, GroupCharge, GroupResult, Repriced, Status};
use crate::text::catalogue::{Lang, say};
use crate::text::visible;

crate::text::catalogue::catalogue!("messages.toml");

/// The style sheet of the three parts, with the colours and the cards of a page around them.
pub const RESULT_STYLE: &str = include_str!("result.css");

/// A result that a page shows in three parts, each of which it includes with `|safe`.
pub struct ResultView<'a> {
    result: &'a Graded,
    /// The program's file names and texts, the main file first.
    sources: &'a [(String, String)],
    /// The language of the labels.
    lang: Lang,
    /// Staff also see what each finding's cost is made of.
    is_for_staff: bool,
}

#[derive(Template)]
#[template(path = "result/score.html")]
struct ScorePart<'a> {
    view: &'a ResultView<'a>,
}

#[derive(Template)]
#[template(path = "result/findings.html")]
struct FindingsPart<'a> {
    view: &'a ResultView<'a>,
}

#[derive(Template)]
#[template(path = "result/sources.html")]
struct SourcesPart<'a> {
    view: &'a ResultView<'a>,
}

impl<'a> ResultView<'a> {
    /// A whole result, with labels in English.
    pub(super) fn for_staff(result: &'a Graded, sources: &'a [(String, String)]) -> Self {
        Self { is_for_staff: true, lang: Lang::En, ..Self::for_student(result, sources) }
    }

    /// A result that has been through [`Graded::for_student`], with labels in its own language.
    pub fn for_student(result: &'a Graded, sources: &'a [(String, String)]) -> Self {
        Self { result, sources, lang: result.lang, is_for_staff: false }
    }

    /// The score, what staff decided, and each group with the findings that cost it points.
    pub fn score(&self) -> impl Template {
        ScorePart { view: self }
    }

    /// Each finding, with its dialogue and its lines.
    pub fn findings(&self) -> impl Template {
        FindingsPart { view: self }
    }

    /// The program, with the findings' lines marked.
    pub fn sources(&self) -> impl Template {
        SourcesPart { view: self }
    }

    fn number(&self, points: &Points) -> String {
        self.lang.number(points)
    }

    fn headline(&self) -> String {
        let Self { result, lang, .. } = *self;
        let Some(score) = result.score else {
            let is_unmarked = result.status == Status::AwaitsMarking;
            return if is_unmarked { say!(lang, "unmarked") } else { say!(lang, "no-score") };
        };
        let [score, max, mark] =
            [score, result.max_score, result.pass_mark].map(|n| lang.number(n));
        match result.pass_mark_reached {
            _ if result.pass_mark > result.max_score => {
                say!(lang, "so-far", score = score, max = max)
            }
            true => say!(lang, "reached", score = score, max = max, mark = mark),
            false => say!(lang, "below", score = score, max = max, mark = mark),
        }
    }

    /// The headline's class in the style sheet.
    fn colour(&self) -> &'static str {
        match self.result.score {
            None => "look",
            Some(_) if self.result.pass_mark_reached => "good",
            Some(_) => "bad",
        }
    }

    /// A group's class in the style sheet.
    fn group_colour(&self, group: &GroupResult) -> &'static str {
        // A group that is worth no points has only its cases to tell by.
        let is_good = if group.max_score.is_zero() { group.passed } else { group.lost().is_zero() };
        match is_good {
            _ if group.is_unmarked() => "look",
            true => "good",
            false => "bad",
        }
    }

    /// Where a finding's cost was taken, if that was in more than one group.
    fn charges(&self, finding: &Finding) -> Option<String> {
        let charge = |charge: &GroupCharge| {
            let group = self.result.groups.iter().find(|group| group.name == charge.group)?;
            Some(format!("{} {}", group.title, self.number(&charge.points)))
        };
        let list = Vec::from_iter(finding.charges.iter().filter_map(charge));
        (list.len() > 1).then(|| say!(self.lang, "charges", list = list.join("; ")))
    }

    fn percent(&self, group: &GroupResult) -> Points {
        group.score.rescale(group.max_score, Points::whole(100))
    }

    fn numbers_of(&self, is_chosen: impl Fn(&Finding) -> bool) -> Vec<usize> {
        let numbered = (1..).zip(&self.result.findings);
        numbered.filter(|(_, finding)| is_chosen(finding)).map(|(number, _)| number).collect()
    }

    /// The numbers of the findings that cost a group points.
    fn findings_in(&self, group: &GroupResult) -> Vec<usize> {
        let is_in = |fault: &Fault| fault.group.as_ref() == Some(&group.name);
        let is_charged =
            |finding: &Finding| finding.charges.iter().any(|one| one.group == group.name);
        self.numbers_of(|finding| is_charged(finding) || finding.faults.iter().any(is_in))
    }

    /// The numbers of the findings that are slips.
    fn slips(&self) -> Vec<usize> {
        self.numbers_of(|finding| finding.faults.iter().any(|fault| fault.group.is_none()))
    }

    /// Links to the findings with these numbers.
    pub(super) fn links(&self, numbers: &[usize]) -> askama::filters::Safe<String> {
        let link = |number: &usize| {
            let label = say!(self.lang, "finding", number = number);
            format!(" <a class=\"to-finding\" href=\"#finding-{number}\">{label}</a>")
        };
        askama::filters::Safe(numbers.iter().map(link).collect())
    }

    fn group_title(&self, fault: &Fault) -> Option<&str> {
        let mut groups = self.result.groups.iter();
        groups.find(|group| Some(&group.name) == fault.group.as_ref()).map(|group| &*group.title)
    }

    fn repricing(&self, fault: &Fault) -> Option<&Repriced> {
        self.result.repriced.iter().find(|repriced| repriced.fault == fault.key)
    }

    /// What a finding costs. A result from before findings had costs has nothing to say.
    fn cost(&self, finding: &Finding) -> Option<String> {
        let is_priced = |one: &Finding| one.cost > Points::ZERO || !one.faults.is_empty();
        let has_costs = self.result.findings.iter().any(is_priced);
        has_costs.then(|| say!(self.lang, "cost", cost = self.number(&finding.cost)))
    }
}

/// A program's text, safe to show.
fn code(text: &str) -> String {
    visible::lines(&text.replace('\t', "    "))
}

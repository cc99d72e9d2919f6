//! Runs a function as a console program, and grades it.

use crate::compare::Context;
use crate::error::Result;
use crate::feedback::{self, Runtime};
use crate::judge::{Delivery, Judge, Keep, Recorded, Typist, derive_messages};
use crate::limits::Limits;
use crate::plan::transcript::{Step, Transcript};
use crate::plan::{
    Case, Dialogue, Group, Kind, Mode, Plan, Presentation, Scoring, Script, StoredMessage, Wording,
};
use crate::points::Points;
use crate::prelude::*;
use crate::result::{Graded, GroupResult};
use crate::run::{Ending, Flow, Partner, Readiness, Reply, Run, Wait};
use crate::score::{self, Decisions, Evidence};
use crate::text::catalogue::Lang;

/// A program's screen and keyboard. It notes the program's literals as they are used.
pub struct Console<'a> {
    partner: &'a mut dyn Partner,
    literals: &'a mut Vec<String>,
    is_stopped: bool,
}

/// A program returns `None` to end at once.
pub type Program<'a> = &'a dyn Fn(&mut Console) -> Option<()>;

impl Console<'_> {
    /// Prints `literal`, with a value in each `{}`.
    pub fn write(&mut self, literal: &str, values: &[&dyn ToString]) {
        self.note(literal);
        let text = values
            .iter()
            .fold(literal.to_owned(), |text, value| text.replacen("{}", &value.to_string(), 1));
        self.partner.hear(text.as_bytes()).unwrap();
    }

    /// [`write`](Self::write), and a line break.
    pub fn say(&mut self, literal: &str, values: &[&dyn ToString]) {
        self.write(literal, values);
        self.partner.hear(b"\n").unwrap();
    }

    /// Notes a literal that is not printed by itself.
    pub fn note(&mut self, literal: &str) {
        if !self.literals.iter().any(|known| known == literal) {
            self.literals.push(literal.to_owned());
        }
    }

    /// Prints `prompt`, and reads a line.
    pub fn ask(&mut self, prompt: &str) -> Option<String> {
        self.write(prompt, &[]);
        match self.partner.answer(Wait::Known).unwrap() {
            Reply::Send(line) => {
                Some(String::from_utf8(line).unwrap().trim_end_matches('\n').to_owned())
            }
            _ => {
                self.is_stopped = true;
                None
            }
        }
    }

    /// Asks for a whole number, and ends if it gets none.
    pub fn number(&mut self, prompt: &str) -> Option<i64> {
        self.ask(prompt)?.parse().ok()
    }
}

/// Types a list of answers, and writes the transcript.
struct Author<'a> {
    answers: core::str::Split<'a, char>,
    steps: Vec<Step>,
    output: String,
}

impl Partner for Author<'_> {
    fn hear(&mut self, output: &[u8]) -> Result<Flow> {
        self.output += str::from_utf8(output).unwrap();
        Ok(Flow::Continue)
    }

    fn readiness(&mut self) -> Readiness {
        Readiness::Due
    }

    fn answer(&mut self, _: Wait) -> Result<Reply> {
        let Some(answer) = self.answers.next() else { return Ok(Reply::Stop) };
        self.steps.push(Step::plain(&core::mem::take(&mut self.output), Some(answer)));
        Ok(Reply::line(answer))
    }
}

fn play(program: Program, partner: &mut dyn Partner, literals: &mut Vec<String>) -> Ending {
    let mut console = Console { partner, literals, is_stopped: false };
    program(&mut console);
    if console.is_stopped { Ending::Stopped } else { Ending::Exited(0) }
}

/// An assignment of 100 points under rules, as `generate` would make it. Each case is its
/// answers, with `|` between them. The cases take turns in `groups` groups.
pub fn assignment(reference: Program, cases: &[&str], groups: usize) -> Plan {
    let mut plan = Plan {
        presentation: Presentation::Lenient,
        wording: Some(Wording::usual(Points::whole(100))),
        ..Plan::default()
    };
    for group in 0..groups {
        plan.groups.push(Group {
            scoring: Scoring::Rules,
            ..Group::new(&format!("group{group}"), Points::whole(100 / groups))
        });
    }
    let mut literals = Vec::new();
    for (index, answers) in cases.iter().enumerate() {
        let mut author =
            Author { answers: answers.split('|'), steps: Vec::new(), output: String::new() };
        let stops = play(reference, &mut author, &mut literals) == Ending::Stopped;
        author.steps.push(Step::plain(&author.output, None));
        let script = Script::Transcript(Transcript { stops, ..Transcript::new(author.steps) });
        let mut case =
            Case::new((*answers).to_owned(), Kind::Dialogue(Dialogue { args: Vec::new(), script }));
        (case.group, case.compare.mode) = (index % groups, Mode::Lines);
        plan.cases.push(case);
    }
    let templates = derive_messages(&plan, Some(&literals));
    plan.messages =
        templates.into_iter().map(|template| StoredMessage { template, weight: 1.0 }).collect();
    plan
}

/// What grading a program gave.
pub struct Marked {
    pub result: Graded,
    pub evidence: Evidence,
    /// All that the program printed in each case that was not to the letter.
    pub printed: Vec<String>,
}

impl Marked {
    pub fn points(&self) -> f64 {
        self.result.score.unwrap().as_f64()
    }

    pub fn titles(&self) -> Vec<&str> {
        self.result.findings.iter().map(|finding| finding.title.as_str()).collect()
    }

    /// The points once staff have given the faults with these keys these costs.
    pub fn points_with(&self, costs: &[(&str, usize)]) -> f64 {
        let mut decisions = Decisions::default();
        decisions
            .costs
            .extend(costs.iter().map(|(key, cost)| ((*key).to_owned(), Points::whole(*cost))));
        score::score(&self.evidence, &decisions).total().as_f64()
    }
}

/// Grades `program`, and sees that the findings' costs add up to what its score lacks.
pub fn grade(plan: &Plan, program: Program) -> Marked {
    let judge = Judge::of(plan);
    let (mut literals, mut recorded, mut printed) = (Vec::new(), Vec::new(), Vec::new());
    for case in 0..plan.cases.len() {
        let mut typist =
            Typist::new(plan, &judge, case, Delivery { ordered: true, reads_ahead: false });
        let ending = play(program, &mut typist, &mut literals);
        let (stderr, usage, refusals) = Default::default();
        let run = Run { ending, stderr, usage, refusals, input_left: false };
        let own = typist.finish(
            &run,
            Context { last_words: &Default::default(), exit_code: None },
            Keep::Failures,
        );
        if let Recorded::Dialogue(run) = &own {
            printed.extend(run.turns.iter().map(|turn| turn.output.clone()));
        }
        recorded.push(Some(own));
    }
    let judgement = judge.judge(plan, &recorded, Some(&literals));
    let mut result = Graded::blank(plan, Lang::En, crate::run::Isolation::None);
    for group in &plan.groups {
        let (name, title) = (group.name.clone(), group.name.clone());
        result.groups.push(GroupResult {
            name,
            title,
            score: Points::ZERO,
            max_score: group.points,
            hidden: false,
            passed: true,
            hint: None,
            criteria: Vec::new(),
            only_deducts: false,
            takes_all: false,
        });
    }
    result.findings = feedback::findings(
        plan,
        &judgement,
        Runtime { limits: Limits::CASE, advice: &|_| None },
        Lang::En,
    );
    score::apply(&mut result, &judgement.evidence, &Decisions::default(), |_| String::new());
    let costs: Points = result.findings.iter().map(|finding| finding.cost).sum();
    assert_eq!(costs, result.max_score.minus(result.score.unwrap()), "{:#?}", result.findings);
    Marked { result, evidence: judgement.evidence, printed }
}

//! Turns the steps that explain a finding into lines of the program, with a note on each.

use super::clues::{History, SourceLines};
use super::spot::Showing;
use crate::files::{ReadBlob, Tree};
use crate::language::crash::{Frame, Location};
use crate::language::trace::{Doubt, StepKind, TracedStep, Variable};
use crate::result::{Finding, SourceNote};
use crate::text::catalogue::{Lang, catalogue, say};
use crate::text::shorten;

catalogue!("messages.toml");

/// The line at which a finding shows comes after these, if it is not among them.
const MOST_SUSPECTS: usize = 3;
const MOST_VALUES: usize = 3;
const LONGEST_LINE: usize = 200;
const LONGEST_VALUE: usize = 40;
const LONGEST_CONDITION: usize = 100;

/// Writes of the lines of one program.
#[derive(Clone, Copy)]
pub(super) struct Trail<'a> {
    /// The student's own files.
    pub sources: &'a Tree,
    pub listing: &'a SourceLines,
    /// The steps are of the run that the finding shows, so their values may be told.
    pub tells_values: bool,
    pub lang: Lang,
}

impl Trail<'_> {
    /// Gives `finding` its lines, the likeliest cause first, and returns that cause if it is more
    /// than the place where the finding shows. A line that its runtime named needs no replay.
    pub fn add(
        &self,
        finding: &mut Finding,
        steps: &[TracedStep],
        spot: Option<Showing>,
    ) -> Vec<Location> {
        let Some(spot) = spot else {
            let named = finding.location.clone();
            finding.trail.extend(named.and_then(|at| self.in_context(at, String::new())));
            return Vec::new();
        };
        let step = &steps[spot.index()];
        let difference = finding.difference.clone().unwrap_or_default();
        let mut lines: Vec<(Location, String)> = Vec::new();
        for index in History::new(steps, spot, self.listing).suspects(&difference) {
            let is_spot = index == spot.index();
            if lines.len() >= MOST_SUSPECTS && !is_spot {
                continue;
            }
            let Some(location) = self.own_line(&steps[index]) else { continue };
            let note = if is_spot {
                self.note_on_spot(spot, step)
            } else {
                self.note_on_clue(&steps[index])
            };
            match lines.iter_mut().find(|(shown, _)| shown.is_at(&location)) {
                Some((_, shown)) if is_spot => *shown = format!("{shown} {note}"),
                Some(_) => {}
                None => lines.push((location, note)),
            }
        }
        let cause = lines.first().map(|(location, _)| location.clone());
        finding.location = cause.clone().or(finding.location.take());
        finding.trail.extend(lines.into_iter().filter_map(|(at, note)| self.in_context(at, note)));
        let is_only_shown = |cause: &Location| {
            !matches!(spot, Showing::Looped(_))
                && self.own_line(step).is_some_and(|at| at.is_at(cause))
        };
        cause.filter(|cause| !is_only_shown(cause)).into_iter().collect()
    }

    /// Advice for a program that reads on for ever once its input has ended.
    pub fn note_on_end_of_input(&self, steps: &[TracedStep]) -> String {
        let read = steps.iter().rfind(|step| step.is_read()).and_then(TracedStep::place);
        self.placed(read, say!(self.lang, "swallows-end"))
    }

    /// `note`, after the place that it is about, if that is the student's.
    pub fn placed(&self, frame: Option<Frame>, note: String) -> String {
        match frame.and_then(|frame| frame.location(self.sources)) {
            Some(at) => say!(self.lang, "placed", file = at.file, line = at.line, note = note),
            None => note,
        }
    }

    /// The step's innermost line, or the caller's where a helper prints the caller's words.
    fn own_line(&self, step: &TracedStep) -> Option<Location> {
        let lines: Vec<Location> =
            step.stack.iter().filter_map(|frame| frame.location(self.sources)).collect();
        let quotes_it = |at: &&Location| {
            let quoted =
                at.source.as_deref().unwrap_or_default().split(['"', '\'']).skip(1).step_by(2);
            let mut words = quoted.flat_map(|text| text.split(|c: char| !c.is_alphabetic()));
            step.event == StepKind::Printed
                && words.any(|word| word.len() > 3 && step.text.contains(word))
        };
        lines.iter().find(quotes_it).or(lines.first()).filter(|at| at.source.is_some()).cloned()
    }

    /// The line and its neighbours.
    fn in_context(&self, location: Location, note: String) -> Option<SourceNote> {
        let text = self.sources.get(&location.file)?.text().ok()?;
        let line = |number: usize| {
            let line = text.lines().nth(number.checked_sub(1)?)?.trim_end();
            Some(shorten(line, LONGEST_LINE).replace('\t', "    ")).filter(|line| !line.is_empty())
        };
        Some(SourceNote {
            note,
            before: line(location.line - 1).into_iter().collect(),
            after: line(location.line + 1).into_iter().collect(),
            location: Location { source: Some(line(location.line)?), ..location },
        })
    }

    fn note_on_spot(&self, spot: Showing, step: &TracedStep) -> String {
        let lang = self.lang;
        match spot {
            Showing::Printed(_) | Showing::PrintedOften(_) => say!(lang, "printed"),
            Showing::AskedLate(_) => say!(lang, "asked-late"),
            Showing::Rejected(_) => say!(lang, "rejected"),
            Showing::Waited(_) => say!(lang, "waited"),
            Showing::Ended(_) => say!(lang, "ended"),
            Showing::Crashed(_) => say!(lang, "crashed", values = self.with(&step.seen)),
            Showing::Looped(_) => say!(lang, "looped", values = self.with(&step.seen)),
        }
    }

    fn note_on_clue<'s>(&self, step: &TracedStep<'s>) -> String {
        let lang = self.lang;
        let values = self.with(&step.seen);
        let condition = shorten(step.text, LONGEST_CONDITION);
        let set = step.set();
        let told = |first: &Variable<'s>| Variable {
            text: if self.tells_values { first.text } else { "" },
            ..*first
        };
        match (step.event, set.first().map(told).as_ref()) {
            (StepKind::Decided(false), _) => {
                say!(lang, "false", condition = condition, values = values)
            }
            (StepKind::Decided(true) | StepKind::Round, _) => {
                say!(lang, "true", condition = condition, values = values)
            }
            (StepKind::Exhausted, _) => say!(lang, "exhausted", values = values),
            (StepKind::Chose, _) => say!(lang, "chose", values = values),
            (StepKind::Lap, _) => say!(lang, "lap", values = self.with(&step.set())),
            (StepKind::Doubtful(doubt), _) => self.note_on_doubt(doubt),
            (_, Some(Variable { name, text: "" })) if name.ends_with("()") => {
                say!(lang, "returned-something", values = values)
            }
            (_, Some(Variable { name, text: "" })) => {
                say!(lang, "set-something", name = name.trim_start_matches('.'))
            }
            (_, Some(Variable { name, text })) if name.ends_with("()") => {
                say!(lang, "returned", value = shorten(text, LONGEST_VALUE), values = values)
            }
            (_, Some(_)) => say!(lang, "set", set = listed(&step.set()), values = values),
            (_, None) => String::new(),
        }
    }

    fn note_on_doubt(&self, doubt: Doubt) -> String {
        let lang = self.lang;
        match doubt {
            Doubt::AlwaysTrue => say!(lang, "always-true"),
            Doubt::NotCalled => say!(lang, "not-called"),
            Doubt::ResultIgnored => say!(lang, "result-ignored"),
            Doubt::TextAndNumber => say!(lang, "text-and-number"),
            Doubt::SameObject => say!(lang, "same-object"),
            Doubt::Assigns => say!(lang, "assigns"),
            Doubt::EmptyBody => say!(lang, "empty-body"),
            Doubt::DoesNothing => say!(lang, "idle"),
        }
    }

    /// ", with `a` = 1, `b` = 2", or nothing.
    fn with(&self, values: &[Variable]) -> String {
        match listed(values) {
            list if list.is_empty() || !self.tells_values => String::new(),
            list => say!(self.lang, "with", values = list),
        }
    }
}

fn listed(values: &[Variable]) -> String {
    let known = values.iter().filter(|value| !value.text.is_empty()).take(MOST_VALUES);
    let shown = |value: &Variable| {
        format!("`{}` = {}", shorten(value.name, LONGEST_VALUE), shorten(value.text, LONGEST_VALUE))
    };
    known.map(shown).collect::<Vec<_>>().join(", ")
}

//! Turns the steps that explain a finding into lines of the program, with a note on each.

use super::clues::History;
use super::spot::Spot;
use crate::files::{ReadBlob, Tree};
use crate::language::crash::{Frame, Location};
use crate::language::trace::{Event, Step, Value};
use crate::result::{Finding, SourceNote};
use crate::text::catalogue::{Lang, catalogue, say};
use crate::text::shorten;

catalogue!("messages.toml");

const MOST_LINES: usize = 3;
const MOST_VALUES: usize = 3;
const LONGEST_LINE: usize = 200;
const LONGEST_VALUE: usize = 40;
const LONGEST_CONDITION: usize = 100;

/// Writes of the lines of one program.
pub(super) struct Trail<'a> {
    /// The student's own files.
    pub sources: &'a Tree,
    pub lang: Lang,
}

impl Trail<'_> {
    /// Gives `finding` its lines, and returns those that are most likely at fault. One that its
    /// runtime named needs no replay.
    pub fn add(&self, finding: &mut Finding, steps: &[Step], spot: Option<Spot>) -> Vec<Location> {
        let Some(spot) = spot else {
            let named = finding.location.clone();
            finding.trail.extend(named.and_then(|at| self.in_context(at, String::new())));
            return Vec::new();
        };
        let step = &steps[spot.index()];
        let Some(location) = self.own_line(step) else { return Vec::new() };
        finding.trail.extend(self.in_context(location.clone(), self.note_on_spot(spot, step)));
        finding.location = Some(location);
        let difference = finding.difference.clone().unwrap_or_default();
        let clues = History::new(steps, spot).clues(spot, &difference, self.sources);
        for &index in clues.suspects.iter().chain(&clues.further) {
            let Some(location) = self.own_line(&steps[index]) else { continue };
            let note = self.note_on_clue(&steps[index]);
            let is_here = |shown: &&mut SourceNote| shown.location.is_at(&location);
            if let Some(shown) = finding.trail.iter_mut().find(is_here) {
                // The program may end on a decision, which is then what there is to say.
                if matches!(spot, Spot::Ended(_)) && shown.note == self.note_on_spot(spot, step) {
                    shown.note = format!("{note} {}", shown.note);
                }
            } else if finding.trail.len() < MOST_LINES {
                finding.trail.extend(self.in_context(location, note));
            }
        }
        let mut suspects: Vec<Location> =
            clues.suspects.iter().filter_map(|&index| self.own_line(&steps[index])).collect();
        if matches!(spot, Spot::Looped(_)) {
            suspects.extend(finding.location.clone());
        }
        suspects
    }

    /// Advice for a program that reads on for ever once its input has ended.
    pub fn note_on_end_of_input(&self, steps: &[Step]) -> String {
        let read = steps.iter().rfind(|step| step.is_read()).and_then(Step::place);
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
    fn own_line(&self, step: &Step) -> Option<Location> {
        let lines: Vec<Location> =
            step.stack.iter().filter_map(|frame| frame.location(self.sources)).collect();
        let quotes_it = |at: &&Location| {
            let quoted =
                at.source.as_deref().unwrap_or_default().split(['"', '\'']).skip(1).step_by(2);
            let mut words = quoted.flat_map(|text| text.split(|c: char| !c.is_alphabetic()));
            step.event == Event::Printed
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

    fn note_on_spot(&self, spot: Spot, step: &Step) -> String {
        let lang = self.lang;
        match spot {
            Spot::Printed(_) | Spot::PrintedOften(_) => say!(lang, "printed"),
            Spot::Waited(_) => say!(lang, "waited"),
            Spot::Ended(_) => say!(lang, "ended"),
            Spot::Crashed(_) => say!(lang, "crashed", values = self.with(&step.seen)),
            Spot::Looped(_) => say!(lang, "looped", values = self.with(&step.seen)),
        }
    }

    fn note_on_clue(&self, step: &Step) -> String {
        let lang = self.lang;
        let values = self.with(&step.seen);
        let condition = shorten(step.text, LONGEST_CONDITION);
        match (step.event, step.set().first()) {
            (Event::Decided(false), _) => {
                say!(lang, "false", condition = condition, values = values)
            }
            (Event::Decided(true) | Event::Round, _) => {
                say!(lang, "true", condition = condition, values = values)
            }
            (_, Some(Value { name, text: "" })) => say!(lang, "set-something", name = name),
            (_, Some(Value { name, text })) if name.ends_with("()") => {
                say!(lang, "returned", value = shorten(text, LONGEST_VALUE), values = values)
            }
            (_, Some(_)) => say!(lang, "set", set = listed(&step.set()), values = values),
            (_, None) => say!(lang, "idle"),
        }
    }

    /// ", with `a` = 1, `b` = 2", or nothing.
    fn with(&self, values: &[Value]) -> String {
        match listed(values) {
            list if list.is_empty() => list,
            list => say!(self.lang, "with", values = list),
        }
    }
}

fn listed(values: &[Value]) -> String {
    let known = values.iter().filter(|value| !value.text.is_empty()).take(MOST_VALUES);
    let shown = |value: &Value| {
        format!("`{}` = {}", shorten(value.name, LONGEST_VALUE), shorten(value.text, LONGEST_VALUE))
    };
    known.map(shown).collect::<Vec<_>>().join(", ")
}

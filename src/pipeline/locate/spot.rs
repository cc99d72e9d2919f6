//! Finds the step of a replay at which a finding shows. The replay must have printed what the
//! judged run did, so a program that behaves differently each time gets no line.

use std::collections::{BTreeMap, BTreeSet};

use anstream::adapter::strip_str;

use crate::language::crash::Frame;
use crate::language::trace::{StepKind, TracedStep};
use crate::result::Finding;
use crate::result::outcome::Verdict;

/// A loop that has gone round this often, with no input, is taken to be the endless one.
const ENDLESS_ROUNDS: usize = 20;

/// The step at which a finding shows, by its index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Showing {
    Printed(usize),
    /// The text came more than once, so the line is known but not what led there.
    PrintedOften(usize),
    Waited(usize),
    /// The program waited for an answer, and printed its question afterwards.
    AskedLate(usize),
    /// The last thing that was printed before a referee said no.
    Rejected(usize),
    Ended(usize),
    Crashed(usize),
    Looped(usize),
}

/// A text without its white space and escape codes, which each way to compare treats differently.
pub(super) fn squeezed(text: &str) -> String {
    strip_str(text).flat_map(str::split_whitespace).collect()
}

/// All that a replay printed, squeezed.
struct ReplayOutput {
    text: String,
    /// For each step, how much had been printed when it was over.
    ends: Vec<usize>,
}

impl ReplayOutput {
    fn of(steps: &[TracedStep]) -> Self {
        let mut output = Self { text: String::new(), ends: Vec::new() };
        for step in steps {
            if step.event == StepKind::Printed {
                output.text += &squeezed(step.text);
            }
            output.ends.push(output.text.len());
        }
        output
    }

    /// The step that printed the byte `at`.
    fn step_at(&self, at: usize) -> usize {
        self.ends.partition_point(|&end| end <= at)
    }
}

impl Showing {
    /// `None` unless the replay bears the finding out.
    pub fn of(finding: &Finding, steps: &[TracedStep]) -> Option<Self> {
        let output = ReplayOutput::of(steps);
        let before: String = finding.dialogue.iter().map(|turn| squeezed(&turn.output)).collect();
        let actual =
            finding.difference.as_ref().map_or("", |both| both.actual.trim_end_matches('…'));
        let seen = before.clone() + &squeezed(actual);
        // Of a long game, the finding has only the last turns.
        let has_seen = |index: &usize| {
            let printed = &output.text[..output.ends[*index]];
            if finding.cut_turns > 0 { printed.ends_with(&seen) } else { printed == seen }
        };
        let given = finding.inputs.iter().map(|input| input.lines().count().max(1)).sum();
        let ending = steps.iter().position(|step| step.event == StepKind::Ended);
        let ended = || ending.filter(has_seen).map(Self::Ended);
        let waited = || {
            let wait = waiting_step(steps, given).filter(has_seen)?;
            let is_late = is_question_next(finding, &output.text[output.ends[wait]..]);
            Some(if is_late { Self::AskedLate(wait) } else { Self::Waited(wait) })
        };
        let rejected = || {
            let end = waiting_step(steps, given).or(ending)?;
            let is_replayed = !seen.is_empty() && output.text[..output.ends[end]].contains(&seen);
            Self::last_output(&steps[..end]).filter(|_| is_replayed)
        };
        let printed = || printing_step(finding, steps, &output, &before, actual);
        match finding.kind {
            Verdict::Crashed => crashing_step(finding, steps).map(Self::Crashed),
            Verdict::TimeLimit | Verdict::OutputLimit => endless_loop(steps).map(Self::Looped),
            Verdict::EndedEarly => ended(),
            Verdict::WantsMoreInput => waited().or_else(printed),
            // A slip with no text is a wait for Enter, or a line that is left out.
            Verdict::Wording => {
                printed().or_else(|| waited().filter(|spot| matches!(spot, Self::AskedLate(_))))
            }
            // A checker's no comes with no dialogue, and says nothing of where the fault is.
            Verdict::WrongOutput if finding.dialogue.is_empty() && finding.difference.is_none() => {
                None
            }
            Verdict::WrongOutput if finding.difference.is_none() => {
                rejected().or_else(waited).or_else(ended)
            }
            Verdict::WrongOutput if actual.is_empty() => waited().or_else(ended),
            Verdict::WrongOutput => printed(),
            _ => None,
        }
    }

    /// The last output of a game that a referee rejected, unless the program read after it.
    pub fn last_output(steps: &[TracedStep]) -> Option<Self> {
        let is_exchange = |step: &TracedStep| {
            step.event == StepKind::Printed || step.is_read() && !step.text.is_empty()
        };
        let last = steps.iter().rposition(is_exchange)?;
        (steps[last].event == StepKind::Printed).then_some(Self::Rejected(last))
    }

    /// The index of its step.
    pub fn index(self) -> usize {
        match self {
            Self::Printed(index)
            | Self::PrintedOften(index)
            | Self::Waited(index)
            | Self::AskedLate(index)
            | Self::Rejected(index)
            | Self::Ended(index)
            | Self::Crashed(index)
            | Self::Looped(index) => index,
        }
    }
}

/// Whether the text that `finding` lacks is a question, with which the `later` output starts.
fn is_question_next(finding: &Finding, later: &str) -> bool {
    let missing = finding.difference.as_ref().map(|both| squeezed(&both.expected));
    missing.is_some_and(|missing| missing.ends_with(['?', ':', '>']) && later.starts_with(&missing))
}

/// The read that wants more than `given` lines.
fn waiting_step(steps: &[TracedStep], given: usize) -> Option<usize> {
    let mut lines = 0;
    for (index, step) in steps.iter().enumerate().filter(|(_, step)| step.is_read()) {
        if lines >= given || step.event == StepKind::ReadAll {
            return Some(index);
        }
        lines += step.text.matches('\n').count();
    }
    None
}

/// The step that printed the first wrong character of `actual`, which came after `before`.
fn printing_step(
    finding: &Finding,
    steps: &[TracedStep],
    output: &ReplayOutput,
    before: &str,
    actual: &str,
) -> Option<Showing> {
    let wanted = squeezed(actual);
    let follows = !finding.dialogue.is_empty()
        && output.text.strip_prefix(before).is_some_and(|rest| rest.starts_with(&wanted));
    if wanted.is_empty() {
        let last_output = finding.dialogue.last().map_or("", |turn| &turn.output);
        let is_in_a_line =
            last_output.rsplit('\n').next().is_some_and(|line| !line.trim().is_empty());
        let find = if is_in_a_line && actual.ends_with('\n') { line_break } else { blank_line };
        return find(steps, output, before.len()).filter(|_| follows && !actual.is_empty());
    }
    let expected = finding.difference.as_ref().map_or("", |both| &both.expected);
    let offset = wrong_offset(actual, expected).min(wanted.len() - 1);
    if follows {
        return Some(Showing::Printed(output.step_at(before.len() + offset)));
    }
    let starts = output.text.match_indices(&wanted).map(|(start, _)| start + offset);
    let mut candidates: Vec<usize> = starts.map(|at| output.step_at(at)).collect();
    if let Some(position) = finding.position {
        let lines = lines_of(steps);
        let spans = |index: &usize| (lines[*index]..=lines[*index + 1]).contains(&position.line);
        if candidates.iter().any(spans) {
            candidates.retain(spans);
        }
    }
    match &candidates[..] {
        [only] => Some(Showing::Printed(*only)),
        // Each of them is text of the student's own.
        [first, ..] if finding.kind == Verdict::Wording && expected.is_empty() => {
            Some(Showing::PrintedOften(*first))
        }
        [first, others @ ..]
            if others.iter().all(|other| steps[*other].is_on_line_of(&steps[*first])) =>
        {
            Some(Showing::PrintedOften(*first))
        }
        _ => None,
    }
}

/// Where `actual`, once squeezed, first differs. Wrong spacing belongs to the text before it.
fn wrong_offset(actual: &str, expected: &str) -> usize {
    let own = squeezed(actual);
    let other = squeezed(expected);
    let common = |a: &str, b: &str| {
        a.chars().zip(b.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    };
    if own != other {
        return common(&own, &other);
    }
    squeezed(&actual[..common(actual, expected)]).len().saturating_sub(1)
}

/// The line of the output that each step starts on, and lastly the one that they end on.
fn lines_of(steps: &[TracedStep]) -> Vec<u64> {
    let mut lines = vec![1];
    for step in steps {
        let breaks =
            if step.event == StepKind::Printed { step.text.matches('\n').count() } else { 0 };
        lines.push(lines[lines.len() - 1] + breaks as u64);
    }
    lines
}

/// The step that ended the line after `at` bytes of squeezed output.
fn line_break(steps: &[TracedStep], output: &ReplayOutput, at: usize) -> Option<Showing> {
    let ends_it = |&index: &usize| {
        let step = &steps[index];
        let is_there = |(end, _)| output.ends[index] - squeezed(&step.text[end..]).len() == at;
        step.event == StepKind::Printed && step.text.match_indices('\n').any(is_there)
    };
    (0..steps.len()).find(ends_it).map(Showing::Printed)
}

/// The step that made an empty line after `at` bytes of squeezed output, if only one did.
fn blank_line(steps: &[TracedStep], output: &ReplayOutput, at: usize) -> Option<Showing> {
    let mut line_is_empty = true;
    let mut makers = Vec::new();
    for (index, step) in
        steps.iter().enumerate().filter(|(_, step)| step.event == StepKind::Printed)
    {
        let mut printed = output.ends[index] - squeezed(step.text).len();
        for line in step.text.split_inclusive('\n') {
            printed += squeezed(line).len();
            line_is_empty &= line.trim().is_empty();
            if line.ends_with('\n') {
                makers.extend((line_is_empty && printed == at).then_some(index));
                line_is_empty = true;
            }
        }
    }
    makers.dedup();
    if let [only] = makers[..] { Some(Showing::Printed(only)) } else { None }
}

/// The last exception on the line that the runtime named.
fn crashing_step(finding: &Finding, steps: &[TracedStep]) -> Option<usize> {
    let location = finding.location.as_ref()?;
    let place = Some(Frame { file: &location.file, line: location.line });
    steps.iter().rposition(|step| step.event == StepKind::Raised && step.place() == place)
}

/// The latest round of the loop that never let the program out.
fn endless_loop(steps: &[TracedStep]) -> Option<usize> {
    let busy = steps.iter().position(|step| step.event == StepKind::Busy)?;
    let start = steps[..busy].iter().rposition(TracedStep::is_read).map_or(0, |read| read + 1);
    let mut rounds: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    let mut left = BTreeSet::new();
    for (index, step) in steps.iter().enumerate().take(busy).skip(start) {
        match step.event {
            StepKind::Round => rounds.entry(step.place()).or_default().push(index),
            StepKind::Decided(false) => drop(left.insert(step.place())),
            _ => {}
        }
    }
    rounds.retain(|place, rounds| rounds.len() >= ENDLESS_ROUNDS && !left.contains(place));
    // An outer loop comes before those inside it.
    rounds.into_values().next()?.pop()
}

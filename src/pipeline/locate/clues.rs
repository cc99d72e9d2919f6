//! Ranks the steps of a replay by how likely each is to be the cause of a finding. Suspicion
//! starts where the finding shows, and flows back to the steps that gave it its values and to the
//! decisions that led there, losing some at each link.

use std::collections::{BTreeMap, HashMap};

use super::spot::{Showing, squeezed};
use crate::files::{ReadBlob, Tree};
use crate::language::crash::Frame;
use crate::language::trace::{Doubt, StepKind, TracedStep, Variable};
use crate::result::outcome::Difference;
use crate::text::pattern;

/// Shorter words of the expected text could be in any line of a program.
const SHORTEST_PHRASE: usize = 4;
/// A long message may be written over several lines.
const LONGEST_PHRASE: usize = 24;
/// Only so many steps before the finding are looked at, and only so many are followed further.
const LONGEST_HISTORY: usize = 1500;
const MOST_FOLLOWED: usize = 150;
/// Less suspicion than this is none.
const LEAST: f32 = 0.12;
/// What is left of the suspicion after a link that surely bears on a step, and one that may.
const SURE_LINK: f32 = 0.85;
const LOOSE_LINK: f32 = 0.65;
/// The suspicion of a line that needs no other to explain it.
const EVIDENT: f32 = 3.0;

/// The lines of the student's files.
pub(super) struct SourceLines(HashMap<String, Vec<String>>);

impl SourceLines {
    /// Reads the `sources`.
    pub fn of(sources: &Tree) -> Self {
        let lines = |text: String| text.lines().map(str::to_owned).collect();
        let files = sources.iter().map(|(name, blob)| (name.clone(), blob.text().map(lines)));
        Self(files.map(|(name, lines)| (name, lines.unwrap_or_default())).collect())
    }

    fn line(&self, frame: Frame) -> &str {
        let line = self.0.get(frame.file).and_then(|lines| lines.get(frame.line.checked_sub(1)?));
        line.map_or("", String::as_str)
    }

    /// The lines of the branch that a decision did not take.
    fn skipped_by(&self, step: &TracedStep) -> &[String] {
        let lines = step.place().and_then(|place| self.0.get(place.file));
        let skipped = step.skipped.start().saturating_sub(1)..*step.skipped.end();
        lines.and_then(|lines| lines.get(skipped)).unwrap_or_default()
    }
}

/// How the suspicion is shared out at the step where a finding shows.
struct Suspicion {
    /// For that step's own line.
    own: f32,
    /// For the values that it saw.
    values: f32,
    /// For the decisions that led to it.
    decisions: f32,
}

/// A replay up to the step at which a finding shows.
pub(super) struct History<'a> {
    steps: &'a [TracedStep<'a>],
    listing: &'a SourceLines,
    spot: Showing,
    /// The first step that is looked at.
    start: usize,
    /// The first step after the latest input.
    turn: usize,
    /// The suspicion that has reached each step, and is still to be passed on.
    reached: BTreeMap<usize, f32>,
}

impl<'a> History<'a> {
    /// The steps that led to `spot`.
    pub fn new(steps: &'a [TracedStep<'a>], spot: Showing, listing: &'a SourceLines) -> Self {
        let end = spot.index();
        let start = end.saturating_sub(LONGEST_HISTORY);
        let turn = steps[..end].iter().rposition(TracedStep::is_read).map_or(0, |read| read + 1);
        Self { steps, listing, spot, start, turn: turn.max(start), reached: BTreeMap::new() }
    }

    /// The steps that may be the cause, the likeliest first. The spot's is among them.
    pub fn suspects(mut self, difference: &Difference) -> Vec<usize> {
        let end = self.spot.index();
        let skipping = self.skipping(&difference.expected);
        let shares = self.shares(difference, skipping.is_some());
        let mut ranked = vec![(end, shares.own)];
        if !matches!(self.spot, Showing::PrintedOften(_)) {
            self.start_from(end, &shares, &difference.actual, &difference.expected);
            self.reach(skipping, shares.decisions * 1.2);
            if skipping.is_none() && lacks_output(difference) {
                self.reach(self.printing_loop(), 1.0);
            }
        }
        for _ in 0..MOST_FOLLOWED {
            let Some((index, suspicion)) = self.reached.pop_last() else { break };
            // That a decision skipped the expected text says more than its looks do.
            let likelihood =
                self.likelihood(index).max(if skipping == Some(index) { 0.8 } else { 0.0 });
            ranked.push((index, suspicion * likelihood));
            self.follow(index, suspicion);
        }
        let mut doubted = Vec::new();
        for at in (self.start..end).rev() {
            let place = self.steps[at].place();
            if !matches!(self.steps[at].event, StepKind::Doubtful(_)) || doubted.contains(&place) {
                continue;
            }
            doubted.push(place);
            let on_line = ranked.iter().filter(|(index, _)| self.steps[*index].place() == place);
            let suspicion = on_line.map(|(_, suspicion)| *suspicion).fold(0.0, f32::max);
            // A result may be ignored for good reason, but the other doubts are always mistakes.
            let is_mistake = self.steps[at].event != StepKind::Doubtful(Doubt::ResultIgnored);
            ranked.push((at, suspicion * 2.0 + if is_mistake { 0.7 } else { 0.2 }));
        }
        ranked.retain(|&(index, suspicion)| index == end || suspicion >= LEAST);
        ranked.sort_by(|one, other| other.1.total_cmp(&one.1).then(other.0.cmp(&one.0)));
        ranked.into_iter().map(|(index, _)| index).collect()
    }

    fn shares(&self, difference: &Difference, is_expected_skipped: bool) -> Suspicion {
        let step = &self.steps[self.spot.index()];
        let (own, values, decisions) = match self.spot {
            Showing::Crashed(_) | Showing::Looped(_) | Showing::AskedLate(_) => (EVIDENT, 1.0, 0.7),
            Showing::PrintedOften(_) => (EVIDENT, 0.0, 0.0),
            Showing::Waited(_) | Showing::Ended(_) => (0.45, 0.0, 1.0),
            Showing::Rejected(_) => (0.4, 0.9, 0.9),
            Showing::Printed(_) => {
                let lines = step.stack.iter().map(|&frame| self.listing.line(frame));
                let wrong = wrong_word(&difference.actual, &difference.expected);
                let is_written_out = !wrong.is_empty()
                    && !wrong.contains(char::is_numeric)
                    && lines.clone().any(|line| line.contains(wrong));
                let is_computed = !is_written_out && !step.seen.is_empty();
                match (is_computed, is_same_message(difference)) {
                    (true, true) if lines.clone().any(computes) => (0.95, 1.0, 0.4),
                    (true, true) => (0.5, 1.0, 0.4),
                    _ if is_expected_skipped => (0.5, 0.2, 1.0),
                    (true, false) => (0.7, 0.8, 0.9),
                    (false, true) => (1.3, 0.2, 1.0),
                    (false, false) => (0.75, 0.2, 1.0),
                }
            }
        };
        Suspicion { own, values, decisions }
    }

    /// Passes the suspicion on from the step at which the finding shows.
    fn start_from(&mut self, end: usize, shares: &Suspicion, actual: &str, expected: &str) {
        // A referee does not say which of the lines is wrong.
        let first = if matches!(self.spot, Showing::Rejected(_)) { self.turn } else { end };
        let wrong = wrong_word(actual, expected);
        let is_wrong =
            |value: &Variable| !wrong.is_empty() && value.text.trim_matches(['\'', '"']) == wrong;
        for index in
            (first..=end).filter(|&at| at == end || self.steps[at].event == StepKind::Printed)
        {
            let seen = &self.steps[index].seen;
            for value in seen {
                let is_bystander = !is_wrong(value) && seen.iter().any(is_wrong);
                self.follow_value(
                    index,
                    value,
                    shares.values * if is_bystander { 0.4 } else { 1.0 },
                );
            }
        }
        self.reach(self.guard(end), shares.decisions);
        self.follow_exits(end, shares.decisions);
        let mut share = shares.decisions * SURE_LINK;
        for index in (self.turn..end).rev().filter(|&at| self.steps[at].is_decision()).take(4) {
            self.reach(Some(index), share);
            share *= LOOSE_LINK;
        }
    }

    fn reach(&mut self, index: Option<usize>, suspicion: f32) {
        if let Some(index) = index.filter(|_| suspicion >= LEAST) {
            let known = self.reached.entry(index).or_default();
            *known = known.max(suspicion);
        }
    }

    fn last(&self, before: usize, test: impl Fn(&TracedStep) -> bool) -> Option<usize> {
        (self.start..before).rev().find(|&index| test(&self.steps[index]))
    }

    /// Passes a step's suspicion on to what it depends on.
    fn follow(&mut self, index: usize, suspicion: f32) {
        let step = &self.steps[index];
        if step.event == StepKind::Typed {
            return;
        }
        // A step that only hands a value on takes none of the blame, and so passes on all.
        let link = if self.likelihood(index) < 0.7 { 0.97 } else { SURE_LINK };
        for value in &step.seen {
            self.follow_value(index, value, suspicion * link);
        }
        let link = if step.is_decision() { LOOSE_LINK * 1.1 } else { link };
        self.reach(self.guard(index), suspicion * link);
        if !step.is_decision() {
            self.follow_exits(index, suspicion);
        }
    }

    /// To the step that set a value which `user` saw, and to those that might have changed it since.
    fn follow_value(&mut self, user: usize, value: &Variable, mut suspicion: f32) {
        let origin = self.last(user, |step| step.set().iter().any(|set| set.may_be(value)));
        let since = origin.map_or(self.start, |origin| origin + 1)..user;
        let spot = &self.steps[self.spot.index()];
        let was_printed_rightly = self.steps[since.start..self.spot.index()].iter().any(|step| {
            step.event == StepKind::Printed
                && !step.is_on_line_of(spot)
                && !value.text.is_empty()
                && step.seen.contains(value)
        });
        if was_printed_rightly {
            suspicion *= LOOSE_LINK;
        }
        self.reach(origin, suspicion);
        let name = value.own_name();
        let mut met = Vec::new();
        for index in since.rev() {
            let step = &self.steps[index];
            if step.event == StepKind::Doubtful(Doubt::ResultIgnored) {
                let bears_on_it = step.seen.iter().any(|seen| seen.may_be(value));
                self.reach(Some(index).filter(|_| bears_on_it), suspicion);
            } else if step.is_decision() && !met.contains(&step.place()) {
                met.push(step.place());
                let skips_a_change =
                    self.listing.skipped_by(step).iter().any(|line| changes(line, name));
                self.reach(Some(index).filter(|_| skips_a_change), suspicion * SURE_LINK);
            }
        }
    }

    /// To the latest decision that could have left the loop or the function before this step.
    fn follow_exits(&mut self, index: usize, suspicion: f32) {
        let leaves = |line: &String| pattern!(r"\b(return|break|continue|exit)\b").is_match(line);
        let nearest = (self.start..index).rev().take_while(|&at| !self.steps[at].is_read());
        let mut decisions = nearest.filter(|&at| self.steps[at].is_decision()).take(3);
        let exit =
            decisions.find(|&at| self.listing.skipped_by(&self.steps[at]).iter().any(leaves));
        // A function's result follows from the returns that it passed by.
        let is_result = self.steps[index].set().iter().any(|set| set.name.ends_with("()"));
        self.reach(exit, suspicion * if is_result { SURE_LINK } else { LOOSE_LINK });
    }

    /// The decision or the loop that a step is inside.
    fn guard(&self, index: usize) -> Option<usize> {
        let inner = &self.steps[index];
        inner.stack.iter().find_map(|frame| {
            self.last(index, |step| {
                let is_own_last_round = inner.is_decision() && step.is_on_line_of(inner);
                step.is_decision()
                    && !is_own_last_round
                    && step.place().is_some_and(|place| place.file == frame.file)
                    && step.extent.contains(&frame.line)
            })
        })
    }

    /// How often a step of this kind is the one that is wrong, as against those around it.
    fn likelihood(&self, index: usize) -> f32 {
        let step = &self.steps[index];
        let line = step.place().map_or("", |place| self.listing.line(place));
        match step.event {
            StepKind::Typed if matches!(self.spot, Showing::Crashed(_)) => 0.9,
            StepKind::Typed if computes(line) => 0.6,
            StepKind::Passed if pattern!(r"\w ?[-+*/%] ?\w").is_match(line) => 0.9,
            StepKind::Typed | StepKind::Passed => 0.15,
            StepKind::Set if step.seen.is_empty() => 0.65,
            StepKind::Set if computes(line) => 1.0,
            StepKind::Set => 0.4,
            StepKind::Lap | StepKind::Exhausted | StepKind::Doubtful(_) => 0.85,
            _ if is_at_its_limit(step) => 1.3,
            // A flag or a call only hands on what was decided elsewhere, and a menu is seldom wrong.
            _ if pattern!(r"^(not |!)?[\w.]+(\(.*\))?$").is_match(step.text) => 0.4,
            _ if pattern!(r#"^\w+ *[=!]= *["'][^"']*["']$"#).is_match(step.text) => 0.45,
            _ => 1.0,
        }
    }

    /// The end of the latest loop that would have printed more in another round.
    fn printing_loop(&self) -> Option<usize> {
        let prints =
            |line: &String| pattern!(r"\b(print\w*|puts|putchar|write)\s*\(").is_match(line);
        (self.turn..self.spot.index()).rev().find(|&at| {
            let step = &self.steps[at];
            let line = step.place().map_or("", |place| self.listing.line(place));
            matches!(step.event, StepKind::Exhausted | StepKind::Decided(false))
                && pattern!(r"^\W*(for|while)\b").is_match(line)
                && self.listing.skipped_by(step).iter().any(prints)
        })
    }

    /// The decision whose other branch has the expected text in it, and least else.
    fn skipping(&self, expected: &str) -> Option<usize> {
        let expected = expected.lines().find(|line| !line.trim().is_empty())?;
        let parts = expected.split(|character: char| character.is_numeric() || character == '…');
        let longest = parts.max_by_key(|part| part.len())?;
        let words: Vec<&str> = longest.split_whitespace().collect();
        // A word at either end may be a value.
        let inner = [words.get(1..), words.get(..words.len().saturating_sub(1))];
        let shorter =
            inner.into_iter().flatten().filter(|words| !words.is_empty()).map(<[_]>::concat);
        [squeezed(expected), words.concat()].into_iter().chain(shorter).find_map(|phrase| {
            let phrase: String = phrase.chars().take(LONGEST_PHRASE).collect();
            let mut known = HashMap::new();
            let mut skips_it = |step: &TracedStep| {
                let has_it = |line: &String| squeezed(line).contains(&phrase);
                *known
                    .entry(step.skipped.clone())
                    .or_insert_with(|| self.listing.skipped_by(step).iter().any(has_it))
            };
            let decisions = (self.turn..self.spot.index()).rev();
            decisions
                .filter(|&at| phrase.len() >= SHORTEST_PHRASE && skips_it(&self.steps[at]))
                .min_by_key(|&at| self.listing.skipped_by(&self.steps[at]).len())
        })
    }
}

/// The word or the number of `actual` in which it first differs from `expected`.
fn wrong_word<'a>(actual: &'a str, expected: &str) -> &'a str {
    let word = pattern!(r"-?\d+(\.\d+)?|[^\s\d.,:;!?]+");
    let mut others = word.find_iter(expected).map(|other| other.as_str());
    word.find_iter(actual)
        .map(|own| own.as_str())
        .find(|own| others.next() != Some(own))
        .unwrap_or("")
}

/// Whether the two texts have at least half their words in common, or have no words.
fn is_same_message(difference: &Difference) -> bool {
    let words = |text: &str| -> Vec<String> {
        let line = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let words = line.split(|character: char| !character.is_alphabetic());
        words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let (expected, actual) = (words(&difference.expected), words(&difference.actual));
    let shared = expected.iter().filter(|word| actual.contains(word)).count();
    !difference.expected.trim().is_empty() && shared * 2 >= expected.len().max(actual.len())
}

/// Whether the program printed less than it should: another line came, or a shorter one.
fn lacks_output(difference: &Difference) -> bool {
    let length = |text: &str| text.split_whitespace().count();
    !difference.expected.trim().is_empty()
        && (!is_same_message(difference)
            || length(&difference.actual) < length(&difference.expected))
}

/// Whether a line works something out, and does not only copy, join or print values.
fn computes(line: &str) -> bool {
    // What stands in the holes of a formatted text is code, up to its format.
    let holes = pattern!(r"\{([^{}:]*)").captures_iter(line).map(|hole| hole[1].to_owned());
    let code =
        pattern!(r#"\+?\s*("[^"]*"|'[^']*')\s*\+?|#.*|^[^=]*\]\s*=\s"#).replace_all(line, " ");
    let operation = pattern!(
        r"[-+*/%^<>\[]|[=!]=|\.([a-z]\w*)\(|\b(len|round|sum|min|max|abs|sorted|if|and|or)\b"
    );
    let is_output = |method: &str| {
        method.starts_with("print") || method.starts_with("next") || method == "parseInt"
    };
    holes.chain([code.into_owned()]).any(|code| {
        let mut operations = operation.captures_iter(&code);
        operations.any(|found| !found.get(1).is_some_and(|method| is_output(method.as_str())))
    })
}

/// Whether a line gives the variable `name` a value, or changes a part of it.
fn changes(line: &str, name: &str) -> bool {
    let change =
        pattern!(r"^(\[.*\])*\s*([-+*/%]{0,2}=[^=]|\+\+|--|\.(app|add|rem|pop|put|ins|cle))");
    line.match_indices(name).any(|(at, _)| {
        !line[..at].ends_with(|before: char| before.is_alphanumeric() || before == '_')
            && change.is_match(&line[at + name.len()..])
    })
}

/// Whether a decision orders two numbers that are equal, so that `<` for `<=` would turn it.
fn is_at_its_limit(step: &TracedStep) -> bool {
    let number = |word: &str| -> Option<f64> {
        let value = step.seen.iter().find(|value| value.name == word);
        value.map_or(word, |value| value.text).parse().ok()
    };
    let order = pattern!(r"([\w.]+)\s*[<>]=?\s*([\w.]+)");
    let mut rest = step.text;
    while let Some(sides) = order.captures(rest) {
        if number(&sides[1]).is_some_and(|left| number(&sides[2]) == Some(left)) {
            return true;
        }
        rest = &rest[sides.get(2).map_or(rest.len(), |right| right.start())..];
    }
    false
}

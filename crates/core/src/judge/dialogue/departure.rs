//! Says what is wrong with one step: where it shows, and what kind of fault it is.

use super::answers;
use super::heard::{Heard, HeardLine, HeardStep};
use super::rows::Row;
use super::suite::{DueLine, DueStep, SlotRole, Suite, Wants};
use super::wording::Phrasing;
use crate::compare::{position_on_screen, wildcards};
use crate::judge::record::RunEnd;
use crate::plan::Plan;
use crate::prelude::*;
use crate::result::outcome::{Cause, Difference, Failure, Slip, Turn, Typed};
use crate::result::slip::SlipKind;
use crate::result::symptom::Symptom;
use crate::text::shorten;

/// How many more characters of the printed line are kept than the expected one has.
const MORE_CHARACTERS: usize = 200;

/// One step of one run, beside what was due.
pub struct Scene<'a> {
    /// The cases, and what is forgiven.
    pub plan: &'a Plan,
    /// What is due in all of them.
    pub suite: &'a Suite,
    /// What the program's texts mean.
    pub phrasing: &'a Phrasing,
    /// The run.
    pub heard: &'a Heard<'a>,
    /// How many steps came before this one.
    pub number: usize,
    /// What the program printed in it.
    pub step: &'a HeardStep,
    /// What was due in it.
    pub due: &'a DueStep,
    /// The lines of both. There are none if the output is as due.
    pub rows: &'a [Row<'a>],
    /// What the program did next.
    pub end: &'a RunEnd,
}

impl<'a> Scene<'a> {
    /// How many steps of the case come after this one.
    pub fn steps_left(&self) -> usize {
        self.suite.cases[self.heard.case].len() - self.number - 1
    }

    fn is_whole_pair(&self) -> bool {
        self.suite.cases[self.heard.case].len() == 1
    }

    /// What the program wanted at the end of the step, unless it crashed or hit a limit.
    pub fn wants(&self) -> Option<Wants> {
        let prompt = self.phrasing.prompts_in(self.suite, &self.step.lines).first().copied();
        match self.end {
            RunEnd::Failed(_) => None,
            RunEnd::Ended => Some(Wants::End),
            RunEnd::WaitedForEnter if self.due.next == Wants::End && prompt.is_none() => {
                Some(Wants::End)
            }
            _ if self.due.next != Wants::End
                && (self.step.is_as_due
                    || self.phrasing.asks_as_due(self.suite, self.due, &self.step.lines)) =>
            {
                Some(self.due.next)
            }
            RunEnd::Waited | RunEnd::WaitedForEnter => {
                Some(prompt.map_or(Wants::Input, Wants::Answer))
            }
        }
    }

    /// Whether the program then waits for the answer that the case has next, or ends where the case does.
    pub fn goes_as_due(&self) -> bool {
        self.wants() == Some(self.due.next)
    }

    /// The dialogue up to the byte `end` of the output.
    pub fn dialogue_until(&self, end: usize) -> Vec<Turn> {
        self.heard.dialogue_until(end, self.number, self.is_whole_pair())
    }

    /// Where the row with this index is in the output. A missing line is where the next one starts.
    pub fn place_of(&self, index: usize) -> usize {
        self.line_from(index).map_or(self.step.range.end, |line| line.range.start)
    }

    fn line_from(&self, index: usize) -> Option<&'a HeardLine> {
        self.rows.get(index..)?.iter().find_map(|row| match *row {
            Row::Paired { line, .. } | Row::Extra(line, _) => {
                Some(line).filter(|line| line.displaced != Some(SlipKind::Late))
            }
            Row::Missing(_) | Row::Moved { .. } => None,
        })
    }

    /// The two lines as a report shows them, and where the printed one starts. In a pair, prompts
    /// that are right and have been answered are no part of the line that differs.
    pub fn difference(
        &self,
        due: Option<&DueLine>,
        line: Option<&HeardLine>,
    ) -> (Difference, Option<usize>) {
        let mut actual = line.map_or("", |line| self.heard.line(line));
        let filled = due.map_or(String::new(), |due| wildcards::fill(&due.pieces, actual));
        let mut expected = filled.as_str();
        let mut start = line.map(|line| line.range.start);
        if let Some(line) = line.filter(|_| self.is_whole_pair()) {
            let inside =
                self.heard.marks.iter().filter_map(|(mark, _)| mark.checked_sub(line.range.start));
            let is_answered = |&length: &usize| {
                actual.get(..length).is_some_and(|prompts| expected.starts_with(prompts))
            };
            let length = inside.filter(is_answered).max().unwrap_or(0);
            (expected, actual, start) =
                (&expected[length..], &actual[length..], Some(line.range.start + length));
        }
        let actual = shorten(actual, expected.chars().count() + MORE_CHARACTERS);
        (Difference { expected: expected.to_owned(), actual }, start)
    }

    /// The first run of rows that are not paired and that matters, by the index of its first row.
    fn first_gap(&self) -> Option<(usize, &'a [Row<'a>])> {
        let is_unpaired = |row: &Row| matches!(row, Row::Missing(_) | Row::Extra(..));
        let by_news = self.rows.iter().position(|row| row.is_departure(self.suite));
        let first = by_news.or_else(|| self.rows.iter().rposition(is_unpaired))?;
        if !is_unpaired(&self.rows[first]) {
            return Some((first, &self.rows[first..=first]));
        }
        let start =
            self.rows[..first].iter().rposition(|row| !is_unpaired(row)).map_or(0, |at| at + 1);
        let length = self.rows[start..].iter().take_while(|row| is_unpaired(row)).count();
        Some((start, &self.rows[start..start + length]))
    }

    /// The expected line and the printed one that show the departure best.
    fn culprits(&self) -> (Option<&'a DueLine>, Option<&'a HeardLine>) {
        let gap = self.first_gap().map_or(&[][..], |(_, rows)| rows);
        if let [Row::Paired { due, line, .. }] = gap {
            return (Some(due), Some(line));
        }
        let is_lost =
            !self.goes_as_due() || !self.rows.iter().any(|row| row.is_departure(self.suite));
        let rank = |message: Option<usize>| match message.map(|own| &self.suite.messages[own]) {
            Some(message) if message.is_news => 0,
            Some(message) if message.is_prompt && is_lost => 1,
            _ => 2,
        };
        let missing = gap
            .iter()
            .filter_map(|row| if let Row::Missing(due) = *row { Some(due) } else { None });
        let extra = gap.iter().filter_map(|row| {
            if let Row::Extra(line, own) = *row { Some((line, own)) } else { None }
        });
        let line = extra.min_by_key(|&(_, own)| rank(own));
        let due = missing.min_by_key(|due| rank(Some(due.message)));
        // A missing greeting is not what an extra verdict came in place of.
        let due = due.filter(|due| is_lost || rank(Some(due.message)) == 0);
        (due, line.map(|(line, _)| line))
    }

    fn is_silent(&self) -> bool {
        self.heard.text[self.step.range.clone()].trim().is_empty()
    }

    /// The departure of this step, with the dialogue up to it.
    pub fn failure(&self) -> Failure {
        let (due, line) = self.culprits();
        let after_gap =
            self.first_gap().and_then(|(start, rows)| self.line_from(start + rows.len()));
        let has_ended = matches!(self.end, RunEnd::Ended);
        let waits_at_the_end = self.due.next == Wants::End && !self.goes_as_due();
        let cause = match (due, line) {
            (Some(_), Some(_)) => Cause::WrongText,
            (Some(_), None) if after_gap.is_some() => Cause::LeftOut,
            (None, Some(_)) if !waits_at_the_end && (self.goes_as_due() || !has_ended) => {
                Cause::ExtraLine
            }
            _ if has_ended && self.heard.text.trim().is_empty() => Cause::PrintedNothing,
            _ if has_ended => Cause::EndedEarly,
            (Some(_), None) if self.is_silent() => Cause::ReadsOn,
            (Some(_), None) if !waits_at_the_end => Cause::WaitsEarly,
            _ => Cause::WantsMore,
        };
        if let RunEnd::Failed(trouble) = self.end {
            let flooded = line.filter(|_| matches!(trouble.cause, Cause::Exceeded(_)));
            return self.placed(
                (**trouble).clone(),
                due.filter(|_| line.is_none() || flooded.is_some()),
                flooded,
            );
        }
        let line = line.or(after_gap.filter(|_| cause == Cause::LeftOut));
        self.placed(self.with_remarks(cause), due, line)
    }

    /// The failure that `slip` is, where it is not forgiven.
    pub fn failure_of(&self, slip: Slip) -> Failure {
        let cause = match slip.kind {
            SlipKind::WaitAtEnd => Cause::WantsMore,
            SlipKind::OwnText => Cause::ExtraLine,
            SlipKind::Late => Cause::WaitsEarly,
            SlipKind::LeftOut
                if slip.difference.as_ref().is_some_and(|both| !both.actual.is_empty()) =>
            {
                Cause::LeftOut
            }
            SlipKind::LeftOut
                if matches!(self.end, RunEnd::Ended) && self.heard.text.trim().is_empty() =>
            {
                Cause::PrintedNothing
            }
            SlipKind::LeftOut if matches!(self.end, RunEnd::Ended) => Cause::EndedEarly,
            SlipKind::LeftOut if self.is_silent() => Cause::ReadsOn,
            SlipKind::LeftOut => Cause::WaitsEarly,
            _ => Cause::WrongText,
        };
        self.completed(Failure {
            before: slip.before,
            difference: slip.difference,
            ..self.with_remarks(cause)
        })
    }

    fn with_remarks(&self, cause: Cause) -> Failure {
        let run = self.heard.run;
        Failure {
            stderr: run.stderr.clone(),
            refusals: run.refusals.clone(),
            ..Failure::new(cause)
        }
    }

    fn placed(&self, failure: Failure, due: Option<&DueLine>, line: Option<&HeardLine>) -> Failure {
        let (difference, start) = self.difference(due, line);
        let before = self.dialogue_until(start.unwrap_or(self.step.range.end));
        let difference = Some(difference).filter(|both| both.expected != both.actual);
        self.completed(Failure { before, difference, ..failure })
    }

    /// Adds where the difference is on the screen, and what else was typed.
    fn completed(&self, mut failure: Failure) -> Failure {
        if let (Some((last, earlier)), Some(both)) =
            (failure.before.split_last(), &failure.difference)
        {
            let compare = &self.plan.cases[self.heard.case].compare;
            let common = both
                .actual
                .chars()
                .zip(both.expected.chars())
                .take_while(|&(found, wanted)| compare.takes(wanted, found));
            let offset =
                last.output.len() + common.map(|(found, _)| found.len_utf8()).sum::<usize>();
            let start: usize = failure.before.iter().map(|turn| turn.output.len()).sum();
            let mut position =
                position_on_screen(earlier, &format!("{}{}", last.output, both.actual), offset);
            let rest = self.heard.text.get(start..self.step.range.end).unwrap_or_default();
            position.lines_after = rest.lines().count().saturating_sub(1) as u64;
            failure.position = Some(position);
        }
        if self.is_whole_pair() && failure.inputs().count() < self.heard.marks.len() {
            let lines: Vec<String> = self.heard.run.inputs().map(str::to_owned).collect();
            failure.typed = Some(Typed { total: lines.len() as u64, lines });
        }
        failure.reached_subject =
            self.steps_left() == 0 && self.plan.cases[self.heard.case].kind.transcript().is_some();
        failure
    }

    fn template(&self, message: usize) -> String {
        self.suite.messages[message].template.clone()
    }

    fn prompt(&self, wants: Wants) -> Option<String> {
        if let Wants::Answer(prompt) = wants { Some(self.template(prompt)) } else { None }
    }

    /// What kind of fault the departure of this step is.
    pub fn symptom(&self) -> Symptom {
        let after = self.prompt(self.due.before);
        let Some(wants) = self.wants() else {
            let RunEnd::Failed(trouble) = self.end else {
                unreachable!("only a failed run wants nothing")
            };
            return Symptom::of(trouble).after(after);
        };
        if self.heard.text.trim().is_empty()
            && (wants == Wants::End || self.heard.run.inputs().nth(1).is_some())
        {
            return if wants == Wants::End { Symptom::PrintsNothing } else { Symptom::ReadsAhead };
        }
        let (due, line) = self.culprits();
        let is_news = |message: &usize| self.suite.messages[*message].is_news;
        let meant = line.and_then(|line| self.phrasing.meanings(&line.reading.key).first());
        let printed = meant.map(|meaning| meaning.message).filter(is_news);
        let missing = due.map(|due| due.message).filter(is_news);
        if let Some((_, [Row::Paired { due, wrong, .. }])) = self.first_gap() {
            let message = &self.suite.messages[due.message];
            let judged = |slots: &[super::suite::Slot]| {
                slots.iter().filter(|slot| slot.role != SlotRole::Wording).count()
            };
            let place =
                (judged(&message.slots) > 1 && !message.has_list && !message.key.is_empty())
                    .then(|| judged(&message.slots[..wrong[0]]) + 1);
            return Symptom::WrongValue { message: message.template.clone(), place };
        }
        if let Some(symptom) = answers::misjudged(self.suite, self.due, wants, printed) {
            return symptom;
        }
        match (missing.map(|own| self.template(own)), printed.map(|own| self.template(own))) {
            (Some(due), Some(printed)) => Symptom::Replaces { due, printed },
            (due, _) if wants == Wants::End && self.due.next != Wants::End => {
                Symptom::EndsEarly { after, due: due.or(self.prompt(self.due.next)) }
            }
            (due, _) if self.due.next == Wants::End && wants != Wants::End => {
                Symptom::GoesOn { after, due }
            }
            (Some(due), None) if line.is_some() => {
                Symptom::Replaces { due, printed: String::new() }
            }
            (Some(message), None) => Symptom::LeavesOut { message },
            (None, Some(message)) => Symptom::PrintsUndue { message },
            (None, None) => {
                Symptom::AsksInstead { due: self.prompt(self.due.next), asked: self.prompt(wants) }
            }
        }
    }
}

//! Judges one call: what it printed, apart from what it returned or raised.

use super::error;
use super::protocol::{Done, Ended, Raised, Returned};
use super::values::{same, same_kind};
use crate::compare::matcher::fits;
use crate::plan::calls::{Call, Expected, Last, Notation, Value};
use crate::plan::transcript::{Step, Transcript};
use crate::plan::{Compare, Prompts, SlipKind};
use crate::prelude::*;
use crate::result::outcome::{Activity, Cause, Difference, Failure, Slip, TypedValue};
use crate::text::shorten;

/// How much of a value or a line is kept with a failure.
const KEPT: usize = 600;

/// What became of a call.
pub struct Answer {
    /// What it printed before each input, and after the last.
    pub printed: Vec<String>,
    pub done: Done,
}

/// What counts as the same.
#[derive(Clone, Copy)]
pub struct Standard {
    pub compare: Compare,
    pub prompts: Prompts,
}

struct CallCheck<'a> {
    call: &'a Call,
    expected: &'a Expected,
    printed: &'a [String],
    done: &'a Done,
    standard: Standard,
    notation: &'a dyn Notation,
}

/// What is wrong with `answer`, if anything.
pub fn failure(
    call: &Call,
    answer: &Answer,
    standard: Standard,
    notation: &dyn Notation,
) -> Option<Failure> {
    let Answer { printed, done } = answer;
    CallCheck { call, expected: &call.expected, printed, done, standard, notation }.verdict()
}

/// The slip of a call that failed only by printing, although it is there for its value or its error.
pub fn debug_print(
    call: &Call,
    answer: &Answer,
    standard: Standard,
    notation: &dyn Notation,
) -> Option<Slip> {
    let [printed] = &answer.printed[..] else { return None };
    let gives_something = match &answer.done.result {
        Ended::Value(value) => value.text() != notation.nothing(),
        Ended::Error(_) => true,
        // Its value goes into a variable, which later calls look at.
        Ended::Statement => !call.outline.makes.is_empty(),
        Ended::WantsInput | Ended::Syntax { .. } => false,
    };
    let silent = CallCheck {
        call,
        expected: &call.expected,
        printed: &[String::new()],
        done: &answer.done,
        standard,
        notation,
    };
    if !gives_something || silent.verdict().is_some() {
        return None;
    }
    let line = printed.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let difference = Difference { expected: String::new(), actual: shorten(line, KEPT) };
    Some(Slip { difference: Some(difference), ..Slip::new(SlipKind::OwnText, silent.function()) })
}

impl CallCheck<'_> {
    fn verdict(&self) -> Option<Failure> {
        let nothing = Returned {
            literal: Some(self.notation.nothing().into()),
            shown: None,
            type_name: String::new(),
        };
        match &self.done.result {
            Ended::Error(error) => self.raised(error),
            Ended::WantsInput | Ended::Syntax { .. } => Some(self.failure(Cause::WantsMore)),
            _ if self.printed.len() < self.expected.above.steps.len() => {
                Some(self.failure(Cause::LeftInput))
            }
            _ if self.expected.last == Last::Error => {
                let expected = self.expected.last_text.replace(": [..]", "");
                Some(self.failure(Cause::WrongError { expected, actual: None }))
            }
            Ended::Statement if self.prints(&self.expected.whole, "") => None,
            Ended::Statement if self.expected.last == Last::Value(Value::Nothing) => {
                self.returned(&nothing)
            }
            Ended::Statement => self.wrong_print(&self.expected.whole, ""),
            Ended::Value(value) => self.returned(value),
        }
    }

    fn function(&self) -> &str {
        self.done.function.as_ref().unwrap_or(&self.call.outline.function)
    }

    fn during(&self) -> Activity {
        Activity::Call {
            source: self.call.source.clone(),
            function: self.function().to_owned(),
            skipped: self.done.skipped,
        }
    }

    fn failure(&self, cause: Cause) -> Failure {
        Failure::during(self.during(), cause)
    }

    fn differing(&self, cause: Cause, expected: &str, actual: &str) -> Option<Failure> {
        let difference =
            Difference { expected: shorten(expected, KEPT), actual: shorten(actual, KEPT) };
        Some(Failure { difference: Some(difference), ..self.failure(cause) })
    }

    /// Each step of `expected` with what was printed in it. `more` counts as printed at the end.
    fn steps<'e>(&self, expected: &'e Transcript, more: &str) -> Vec<(&'e Step, String)> {
        let printed = self.printed.iter().cloned().chain(core::iter::repeat(String::new()));
        let mut steps: Vec<_> = expected.steps.iter().zip(printed).collect();
        if let Some((_, last)) = steps.last_mut() {
            last.push_str(more);
        }
        steps
    }

    fn step_fits(&self, step: &Step, text: &str) -> bool {
        let compare = &self.standard.compare;
        if fits(&step.output, text, compare) {
            return true;
        }
        // A free prompt is the last line before an input.
        let above = |text: &str| text[..text.trim_end().rfind('\n').unwrap_or(0)].to_owned();
        step.input.is_some()
            && self.standard.prompts == Prompts::Any
            && self.line_fits(&above(&step.text()), &above(text))
    }

    fn prints(&self, expected: &Transcript, more: &str) -> bool {
        self.printed.len() == expected.steps.len()
            && self.steps(expected, more).iter().all(|(step, text)| self.step_fits(step, text))
    }

    /// The first line that differs, unless all that was printed is right.
    fn wrong_print(&self, expected: &Transcript, more: &str) -> Option<Failure> {
        let steps = self.steps(expected, more);
        let (step, text) = steps.iter().find(|(step, text)| !self.step_fits(step, text))?;
        let wanted = step.text();
        let mut wanted_lines = wanted.lines();
        let mut lines = text.lines();
        loop {
            let (expected, actual) = match (wanted_lines.next(), lines.next()) {
                (None, None) => return self.differing(Cause::WrongText, &wanted, text),
                (Some(one), Some(other)) if self.line_fits(one, other) => continue,
                (one, other) => (one.unwrap_or_default(), other.unwrap_or_default()),
            };
            return self.differing(Cause::WrongText, expected, actual);
        }
    }

    fn line_fits(&self, expected: &str, actual: &str) -> bool {
        let actual = if actual.is_empty() { String::new() } else { format!("{actual}\n") };
        fits(&Expected::pieces(expected), &actual, &self.standard.compare)
    }

    fn raised(&self, error: &Raised) -> Option<Failure> {
        let expected = self.expected;
        let (name, message) =
            expected.last_text.split_once(':').unwrap_or((&expected.last_text, ""));
        let is_named = matches!(expected.last, Last::Error | Last::Text)
            && error.is(name.rsplit('.').next().unwrap_or(name));
        let is_any = ["", "[..]", "..."].contains(&message.trim());
        if is_named && (is_any || self.line_fits(message.trim_start(), &error.message)) {
            if self.printed.len() < expected.above.steps.len() {
                return Some(self.failure(Cause::LeftInput));
            }
            return self.wrong_print(&expected.above, "");
        }
        let failure = error::raised(self.during(), error);
        if !is_named
            && (expected.last != Last::Error || !matches!(failure.cause, Cause::Crashed(_)))
        {
            return Some(failure);
        }
        let cause = Cause::WrongError {
            expected: expected.last_text.replace(": [..]", ""),
            actual: Some(shorten(&error.line(), KEPT)),
        };
        if is_named {
            return self.differing(cause, &expected.last_text, &error.line());
        }
        Some(Failure { cause, ..failure })
    }

    fn returned(&self, returned: &Returned) -> Option<Failure> {
        let expected = self.expected;
        let actual = returned.literal.as_deref().and_then(|text| self.notation.literal(text));
        let is_nothing = actual == Some(Value::Nothing);
        let is_text_of_lines = actual.is_none() && returned.text().contains('\n');
        let wanted = match &expected.last {
            // Its last line may look like a value.
            Last::Value(_) | Last::ValueOrPrinted(_) if is_text_of_lines => {
                return self.shown(returned, None);
            }
            Last::ValueOrPrinted(_) if is_nothing => return self.wrong_print(&expected.whole, ""),
            Last::Value(wanted) | Last::ValueOrPrinted(wanted) => wanted,
            Last::AnyValue if is_nothing && self.prints(&expected.whole, "") => return None,
            Last::AnyValue => return self.wrong_print(&expected.above, ""),
            Last::Text | Last::Error if is_nothing => return self.wrong_print(&expected.whole, ""),
            Last::Text | Last::Error => return self.shown(returned, actual.as_ref()),
        };
        let compare = &self.standard.compare;
        if actual.as_ref().is_some_and(|actual| same(wanted, actual, compare)) {
            return self.wrong_print(&expected.above, "");
        }
        if *wanted == Value::Nothing && self.returns_its_print(actual.as_ref(), &expected.above) {
            return Some(self.failure(Cause::ReturnedInstead));
        }
        if is_nothing && self.printed_the_value(wanted) {
            return self.differing(
                Cause::PrintedInstead,
                &expected.last_text,
                self.notation.nothing(),
            );
        }
        if let Some(change) = &self.done.change
            && self.notation.literal(&change.was).is_some_and(|was| same(wanted, &was, compare))
        {
            let cause = Cause::ChangedArgument(change.variable.clone());
            let during = Activity::Call {
                source: change.source.clone(),
                function: change.function.clone(),
                skipped: None,
            };
            return Some(Failure {
                during,
                ..self.differing(cause, &change.was, returned.text())?
            });
        }
        let text = shorten(&expected.last_text.replace('\n', ""), KEPT);
        let given = shorten(returned.text(), KEPT);
        let wanted_type = self.notation.type_name(wanted);
        let is_same_kind = match &actual {
            Some(actual) => same_kind(wanted, actual) || *wanted == Value::Nothing,
            None => returned.type_name == wanted_type || *wanted == Value::Null,
        };
        let cause = if is_nothing {
            Cause::ReturnedNothing { expected: text.clone() }
        } else if is_same_kind {
            Cause::WrongValue { expected: text.clone(), actual: given }
        } else {
            Cause::WrongType {
                expected: TypedValue { value: text.clone(), kind: wanted_type.to_owned() },
                actual: TypedValue { value: given, kind: shorten(&returned.type_name, KEPT) },
            }
        };
        self.differing(cause, &text, returned.text())
    }

    /// No literal is expected, so the value must show itself as the last lines are written.
    fn shown(&self, returned: &Returned, actual: Option<&Value>) -> Option<Failure> {
        let expected = self.expected;
        if self.prints(&expected.whole, &format!("{}\n", returned.text())) {
            return None;
        }
        if self.returns_its_print(actual, &expected.whole) {
            return Some(self.failure(Cause::ReturnedInstead));
        }
        let wanted = if self.prints(&expected.whole, "") {
            self.notation.nothing()
        } else if self.prints(&expected.above, "") {
            &expected.last_text
        } else {
            return self.wrong_print(&expected.whole, "");
        };
        let actual = shorten(returned.text(), KEPT);
        let cause = Cause::WrongValue { expected: shorten(wanted, KEPT), actual };
        self.differing(cause, wanted, returned.text())
    }

    /// Whether `printed` would be right, had the call printed the value that it returned.
    fn returns_its_print(&self, actual: Option<&Value>, printed: &Transcript) -> bool {
        let text = match (actual, &self.done.result) {
            (Some(Value::Str(text)), _) => string(text),
            (_, Ended::Value(returned)) => returned.text().to_owned(),
            _ => return false,
        };
        !self.prints(printed, "") && self.prints(printed, &format!("{text}\n"))
    }

    fn printed_the_value(&self, wanted: &Value) -> bool {
        let printed = self.printed.last().map_or("", |text| text.trim_end());
        if let Value::Str(text) = wanted {
            return !text.is_empty() && printed.ends_with(string(text).trim_end());
        }
        let line = printed.lines().last().unwrap_or_default();
        let endings = [line, line.rsplit(' ').next().unwrap_or(line)];
        let mut values = endings.into_iter().filter_map(|text| self.notation.literal(text));
        values.any(|value| same(wanted, &value, &self.standard.compare))
    }
}

fn string(code_points: &[u32]) -> String {
    code_points.iter().filter_map(|&point| char::from_u32(point)).collect()
}

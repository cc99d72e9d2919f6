//! Writes down what the reference did in each call, in the form that a `.calls` file has.

use super::call::Answer;
use super::protocol::{Ended, Meaning};
use super::session::Session;
use crate::plan::calls::{Call, CallsFile, Expected, Last, Notation};
use crate::plan::transcript::{Step, Transcript};
use crate::prelude::*;
use crate::text::pattern;

/// The source of `file`, with the results of `session` under the calls that have none. On failure,
/// the line of a call whose result cannot be written, and why.
pub fn with_results(file: &CallsFile, session: &Session) -> Result<String, (usize, String)> {
    let mut lines: Vec<String> = file.source.lines().map(str::to_owned).collect();
    for (&index, answer) in session.answers.iter().rev() {
        let call = &file.calls[index];
        if call.expected.is_given() {
            continue;
        }
        let mut result = result_of(call, answer, file.notation).map_err(|why| (call.line, why))?;
        // A file must show that it has its results, and the last call is there to be checked.
        let is_last = index + 1 == file.calls.len();
        if result.is_empty() && is_last && !call.checks_something() {
            result = file.notation.nothing().to_owned();
        }
        let prompt = &lines[call.line - 1];
        let indent = prompt[..prompt.len() - prompt.trim_start().len()].to_owned();
        lines.splice(
            call.result_lines.clone(),
            result.lines().map(|line| format!("{indent}{line}")),
        );
    }
    Ok(lines.join("\n") + "\n")
}

fn result_of(call: &Call, answer: &Answer, notation: &dyn Notation) -> Result<String, String> {
    let inputs = call.expected.whole.inputs().map(Some).chain([None]);
    let steps = answer.printed.iter().zip(inputs).map(|(text, input)| Step::plain(text, input));
    let printed = Transcript::new(steps.collect()).source(None);
    let printed = printed.trim_end();
    let last_line = printed.lines().last().unwrap_or_default();
    let reading = Expected::reading_of(last_line, notation);
    let last =
        match &answer.done.result {
            Ended::WantsInput => return Err(
                "the reference asks for more input. Write each line under the call, <<like this>>"
                    .to_owned(),
            ),
            Ended::Syntax { message, .. } => return Err(message.clone()),
            _ if answer.printed.len() < call.expected.whole.steps.len() => {
                return Err("the reference does not read all of this call's input".to_owned());
            }
            Ended::Error(error)
                if error.missing.is_some() || error.meaning == Some(Meaning::Arguments) =>
            {
                return Err(format!("the reference cannot be called so: {}", error.line()));
            }
            Ended::Error(error)
                if error.meaning == Some(Meaning::Assertion) && call.outline.asserts =>
            {
                return Err("this does not hold for the reference".to_owned());
            }
            // The wording of a message is seldom a part of the task.
            Ended::Error(error) => {
                let line = format!("{}: [..]", error.types.first().map_or("", String::as_str));
                match notation.trace_heading().filter(|_| !notation.is_error(&line)) {
                    Some(heading) => format!("{heading}\n{line}"),
                    None => line,
                }
            }
            Ended::Value(value) if value.literal.as_deref() != Some(notation.nothing()) => {
                let plain = value.literal.clone().filter(|text| notation.literal(text).is_some());
                plain.unwrap_or_else(|| notation.with_wildcards(value.text()))
            }
            _ if printed.is_empty() => String::new(),
            // A statement gives no value, so what looks like one is taken as printed.
            Ended::Statement
                if matches!(reading, Last::Value(_)) && last_line != notation.nothing() =>
            {
                String::new()
            }
            // Unmarked, these would be read as a value, an error or a comment.
            _ if reading != Last::Text
                || last_line.starts_with('#')
                || last_line.starts_with(notation.comment())
                || last_line.ends_with([']', ')', '}']) =>
            {
                notation.nothing().to_owned()
            }
            _ => String::new(),
        };
    let has_heading = notation.trace_heading().is_some_and(|heading| printed.contains(heading));
    if has_heading || pattern!(r"(?m)^\s*>>>|\A\.\.\. ").is_match(printed) {
        return Err("the reference prints a line that looks like a prompt's own. Write the result by hand, with [..] in its place".to_owned());
    }
    Ok(if printed.is_empty() { last } else { format!("{printed}\n{last}") })
}

//! Writes down what the reference did in each call, in the form that a `.calls` file has.

use super::call::Answer;
use super::protocol::Ended;
use super::session::Session;
use crate::plan::calls::{Call, CallsFile, Expected};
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
        let mut result = result_of(call, answer).map_err(|why| (call.line, why))?;
        // A file must show that it has its results, and the last call is there to be checked.
        let is_last = index + 1 == file.calls.len();
        if result.is_empty() && is_last && !call.checks_something() {
            result = "None".to_owned();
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

fn result_of(call: &Call, answer: &Answer) -> Result<String, String> {
    let inputs = call.expected.whole.inputs().map(Some).chain([None]);
    let steps = answer.printed.iter().zip(inputs).map(|(text, input)| Step::plain(text, input));
    let printed = Transcript::new(steps.collect()).source(None);
    let printed = printed.trim_end();
    let last_line = printed.lines().last().unwrap_or_default();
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
            Ended::Error(error) if error.missing.is_some() || error.is_about_arguments => {
                return Err(format!("the reference cannot be called so: {}", error.line()));
            }
            Ended::Error(error) if error.is("AssertionError") && call.checks_something() => {
                return Err("this does not hold for the reference".to_owned());
            }
            // The wording of a message is seldom a part of the task.
            Ended::Error(error) => {
                match format!("{}: [..]", error.types.first().map_or("", String::as_str)) {
                    line if Expected::is_not_printed(&line) => line,
                    line => format!("Traceback (most recent call last):\n{line}"),
                }
            }
            Ended::Value(value) if value.literal.as_deref() != Some("None") => {
                let text = value.literal.as_deref().unwrap_or(value.text());
                pattern!(r"<.* at 0x[0-9a-fA-F]+>").replace_all(text, "[..]").into_owned()
            }
            _ if printed.is_empty() => String::new(),
            // Unmarked, these would be read as a value, an error or a comment.
            _ if Expected::is_not_printed(last_line)
                || last_line.starts_with('#')
                || last_line.ends_with([']', ')', '}']) =>
            {
                "None".to_owned()
            }
            _ => String::new(),
        };
    if pattern!(r"(?m)^\s*>>>|\A\.\.\. |^Traceback \(").is_match(printed) {
        return Err("the reference prints a line that looks like a prompt's own. Write the result by hand, with [..] in its place".to_owned());
    }
    Ok(if printed.is_empty() { last } else { format!("{printed}\n{last}") })
}

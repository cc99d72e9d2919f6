//! The lines after a call: what it prints and reads, and how it ends.

use super::notation::Notation;
use super::value::Value;
use crate::plan::transcript::{Piece, Step, Transcript};
use crate::prelude::*;
use crate::text::pattern;

const BLANK_LINE: &str = "<BLANKLINE>";
/// The driver describes no longer value.
const LONGEST_VALUE: usize = 190_000;

/// What should come of a call. The text alone does not tell a printed line from a value's
/// description or an error, so both readings are kept.
pub struct Expected {
    /// All the lines, as printed text.
    pub whole: Transcript,
    /// What is printed before `last`.
    pub above: Transcript,
    pub last: Last,
    /// `last` as it was written.
    pub last_text: String,
    /// All the lines as they were written.
    pub text: String,
}

/// What the end of a call's lines is.
#[derive(Clone, Debug, PartialEq)]
pub enum Last {
    /// The call returns this.
    Value(Value),
    /// The call returns this, or prints it as the last of a column of such lines.
    ValueOrPrinted(Value),
    /// It returns anything.
    AnyValue,
    /// It raises this.
    Error,
    /// It prints this, returns an object that is shown so, or raises an error of this name.
    Text,
}

type Mistakes = Vec<(usize, String)>;

impl Expected {
    /// On failure, the mistakes with their lines among `lines`, from 1.
    pub(super) fn parse(lines: &[&str], notation: &dyn Notation) -> Result<Self, Mistakes> {
        let (printed, start, last) = split(lines, notation)?;
        let last_text = lines[start..].join("\n").trim_end().to_owned();
        let above = transcript(&lines[..printed])?;
        let whole = match last {
            Last::Value(_) | Last::ValueOrPrinted(_) => {
                if last_text.len() > LONGEST_VALUE {
                    let advice = "Check a part of it, or its length";
                    return Err(vec![(start + 1, format!("this value is too long. {advice}"))]);
                }
                // A string may have what would be a marker.
                let mut whole = above.clone();
                let step = whole.steps.last_mut().expect("a transcript has a last step");
                step.output.extend(Step::plain(&format!("{last_text}\n"), None).output);
                whole
            }
            Last::Error => above.clone(),
            Last::AnyValue | Last::Text => transcript(lines)?,
        };
        let text = lines.iter().map(|line| format!("{line}\n")).collect();
        Ok(Self { whole, above, last, last_text, text })
    }

    /// Whether anything is written but inputs.
    pub fn is_given(&self) -> bool {
        self.text.lines().any(|line| !pattern!(r"^<<.*>>\s*$").is_match(line))
    }

    /// A part of what is written, with its wildcards and without its inputs.
    pub fn pieces(text: &str) -> Vec<Piece> {
        let lines: Vec<&str> = text.lines().collect();
        match transcript(&lines) {
            Ok(mut parsed) if parsed.steps.len() == 1 => parsed.steps.remove(0).output,
            _ => Step::plain(&format!("{text}\n"), None).output,
        }
    }

    /// What `line` would be taken for, as the last one under a call.
    pub fn reading_of(line: &str, notation: &dyn Notation) -> Last {
        split(&[line], notation).map_or(Last::Text, |(_, _, last)| last)
    }
}

/// How many lines are printed, where the last part starts, and what it is.
fn split(lines: &[&str], notation: &dyn Notation) -> Result<(usize, usize, Last), Mistakes> {
    let heading = notation.trace_heading().map(|heading| heading.trim_end_matches(':'));
    let is_heading = |line: &&str| heading.is_some_and(|heading| line.starts_with(heading));
    if let Some(header) = lines.iter().position(is_heading) {
        let is_error = |index: &usize| lines[*index].starts_with(char::is_alphabetic);
        let missing = || vec![(header + 1, "the traceback must end with an error".to_owned())];
        return Ok((
            header,
            (header + 1..lines.len()).find(is_error).ok_or_else(missing)?,
            Last::Error,
        ));
    }
    let Some(line) = lines.last().map(|line| line.trim_end()) else {
        return Ok((0, 0, Last::Text));
    };
    let index = lines.len() - 1;
    // A value is never indented, unless it goes on from the line above.
    let literal = |line: &str| {
        notation.literal(line).filter(|_| !line.starts_with(' ') && !line.contains("[..]"))
    };
    if let Some(value) = literal(line) {
        let in_column = value != Value::Nothing && index > 0 && literal(lines[index - 1]).is_some();
        let last = if in_column { Last::ValueOrPrinted(value) } else { Last::Value(value) };
        return Ok((index, index, last));
    }
    for start in
        (0..index).rev().filter(|&start| lines[start].starts_with(['[', '(', '{'])).take(50)
    {
        if let Some(value) = notation.literal(&lines[start..].join("\n")) {
            return Ok((start, start, Last::Value(value)));
        }
    }
    let last = match line {
        "[..]" => Last::AnyValue,
        _ if notation.is_error(line) => Last::Error,
        _ => Last::Text,
    };
    Ok((index, index, last))
}

fn transcript(lines: &[&str]) -> Result<Transcript, Mistakes> {
    let mut source = String::new();
    for line in lines {
        source += if line.trim_end() == BLANK_LINE { "" } else { line };
        source += "\n";
    }
    let transcript = Transcript::from_source(&crate::plan::transcript::quote_directives(&source))?;
    if transcript.stops || transcript.closes || transcript.exit.is_some() {
        let mistake =
            "[[stop]], [[eof]] and [[fails]] are for whole programs. Remove it from the call";
        return Err(vec![(lines.len(), mistake.to_owned())]);
    }
    Ok(transcript)
}

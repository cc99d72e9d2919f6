//! The `.calls` format: a session at an interpreter's prompt, as a handout prints it.

mod expected;
mod notation;
mod value;

use alloc::sync::Arc;
use core::ops::Range;

pub use self::expected::{Expected, Last};
pub use self::notation::{Notation, Outline};
pub use self::value::Value;
use crate::prelude::*;

const PROMPT: &str = ">>>";
const CONTINUATION: &str = "...";

/// A `.calls` file. Its calls share their state.
pub struct CallsFile {
    /// Its path without the ending.
    pub name: String,
    /// Its whole text.
    pub source: String,
    /// The notation of its language.
    pub notation: &'static dyn Notation,
    /// Its statements, in order.
    pub calls: Vec<Call>,
}

/// The calls of a file that one case is judged by. Those before them are run first.
pub struct Calls {
    pub file: Arc<CallsFile>,
    pub judged: Range<usize>,
}

/// One statement, and what should come of it.
pub struct Call {
    /// The line of the file that it starts on, from 1.
    pub line: usize,
    /// The statement, without prompts.
    pub source: String,
    /// What the statement has to do with the others.
    pub outline: Outline,
    /// What the lines under it say.
    pub expected: Expected,
    /// The lines of the file that hold what is expected, from 0.
    pub result_lines: Range<usize>,
}

impl CallsFile {
    /// On failure, every mistake with its line number.
    pub fn parse(
        name: &str,
        source: &str,
        notation: &'static dyn Notation,
    ) -> Result<Self, Vec<(usize, String)>> {
        let lines: Vec<&str> = source.lines().collect();
        let is_start = |index: &usize| lines[*index].trim_start().starts_with(PROMPT);
        let mut starts: Vec<usize> = (0..lines.len()).filter(is_start).collect();
        starts.push(lines.len());
        let mut mistakes = Vec::new();
        let is_stray =
            |line: &&str| !line.trim().is_empty() && !is_comment(line.trim_start(), notation);
        if let Some(index) = lines[..starts[0]].iter().position(is_stray) {
            let advice = format!("start a call with `{PROMPT} `, or a comment with `# `");
            mistakes.push((index + 1, format!("this line belongs to no call: {advice}")));
        }
        let mut calls = Vec::new();
        for bounds in starts.windows(2) {
            match read_call(&lines[bounds[0]..bounds[1]], bounds[0], notation) {
                Ok(call) => calls.extend(call),
                Err(more) => mistakes.extend(more),
            }
        }
        if calls.is_empty() && mistakes.is_empty() {
            mistakes.push((1, format!("it has no calls. Write one as `{PROMPT} double(2)`")));
        }
        if !mistakes.is_empty() {
            return Err(mistakes);
        }
        Ok(Self { name: name.to_owned(), source: source.to_owned(), notation, calls })
    }

    /// The earlier calls that make what the one with this index uses.
    pub fn needed_by(&self, index: usize) -> impl Iterator<Item = usize> {
        let outline = &self.calls[index].outline;
        let maker_of = move |name: &String| {
            self.calls[..index].iter().rposition(|call| call.outline.makes.contains(name))
        };
        let last = index.checked_sub(1).filter(|_| outline.uses_last_value);
        outline.uses.iter().filter_map(maker_of).chain(last)
    }

    /// The calls in stretches that each end with one that checks something.
    pub fn stretches(&self) -> Vec<Range<usize>> {
        let mut stretches = Vec::new();
        let mut start = 0;
        for (index, call) in self.calls.iter().enumerate() {
            if call.checks_something() || index + 1 == self.calls.len() {
                stretches.push(start..index + 1);
                start = index + 1;
            }
        }
        stretches
    }
}

impl Call {
    /// Whether it is there for more than making things ready.
    pub fn checks_something(&self) -> bool {
        self.expected.is_given() || self.outline.asserts
    }

    /// The statement as it stands at the prompt.
    pub fn at_prompt(&self) -> String {
        format!("{PROMPT} {}\n", self.source.replace('\n', &format!("\n{CONTINUATION} ")))
    }
}

fn is_comment(line: &str, notation: &dyn Notation) -> bool {
    ["#", "[[#", notation.comment()].iter().any(|start| line.starts_with(start))
}

/// `block` runs from one prompt to the next, from the line `offset`. `None` if it is only a comment.
fn read_call(
    block: &[&str],
    offset: usize,
    notation: &dyn Notation,
) -> Result<Option<Call>, Vec<(usize, String)>> {
    let indent = &block[0][..block[0].len() - block[0].trim_start().len()];
    let lines: Vec<&str> =
        block.iter().map(|line| line.strip_prefix(indent).unwrap_or(line)).collect();
    let mut source = lines[0][PROMPT.len()..].trim().to_owned();
    let mut start = 1;
    while let Some(more) = lines.get(start).and_then(|line| line.strip_prefix(CONTINUATION)) {
        // Alone, the dots end a block that has begun, and otherwise stand for any lines.
        let ends_block = more.trim().is_empty() && (start > 1 || notation.opens_block(&source));
        if !ends_block && (!more.starts_with(' ') || more.trim().is_empty()) {
            break;
        }
        source = format!("{source}\n{}", more.strip_prefix(' ').unwrap_or(more));
        start += 1;
    }
    let end = start + result_length(&lines[start..], notation);
    if source
        .lines()
        .all(|line| line.trim().is_empty() || line.trim_start().starts_with(notation.comment()))
    {
        let mistake = (offset + start + 1, "this result follows no call".to_owned());
        return if end > start { Err(vec![mistake]) } else { Ok(None) };
    }
    let expected = Expected::parse(&lines[start..end], notation).map_err(|mistakes| {
        Vec::from_iter(mistakes.into_iter().map(|(line, why)| (offset + start + line, why)))
    })?;
    Ok(Some(Call {
        line: offset + 1,
        source: source.trim_end().to_owned(),
        outline: notation.outline(&source),
        expected,
        result_lines: offset + start..offset + end,
    }))
}

/// Without the blank lines at the end, and the comments that a blank line sets apart.
fn result_length(lines: &[&str], notation: &dyn Notation) -> usize {
    // A row of `#` alone is a part of a drawing.
    let is_remark = |line: &str| is_comment(line, notation) && line.contains(char::is_alphabetic);
    let mut length = lines.len();
    for (index, line) in lines.iter().enumerate().rev() {
        if line.trim().is_empty() || line.starts_with("[[#") && length == index + 1 {
            length = index;
        } else if !is_remark(line) {
            break;
        }
    }
    length
}

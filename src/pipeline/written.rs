//! Holds a file that a program wrote against the one that it should have.

use std::path::Path;

use crate::assignment::{Compare, Form, Mode};
use crate::compare::{AnswerLines, Comparison};
use crate::error::{Doing, Result};
use crate::files::{Blob, ReadBlob};
use crate::result::outcome::Failure;
use crate::run::Partner;
use crate::text::decode;

/// The lines of a case's stored file, as a [`Comparison`] takes them.
pub fn answer_lines(answer: &Blob, form: Form, compare: &Compare) -> Result<AnswerLines> {
    let lines = match (form, compare.mode) {
        (_, Mode::Bytes) => decode::verbatim_lines(answer.open()?),
        (Form::Verbatim, _) => decode::output_lines(answer.open()?),
        (Form::Text, _) => answer.lines()?,
    };
    Ok(Box::new(lines.map(|line| line.doing("read an answer"))))
}

/// A file with the expected bytes always passes. A text file may also differ as the case's way of comparing allows.
pub fn difference(expected: &Blob, written: &Path, compare: &Compare) -> Result<Option<Failure>> {
    let compared = |compare: Compare| {
        let mut comparison = Comparison::of(answer_lines(expected, Form::Text, &compare)?, compare);
        let mut file = Blob::at(written.to_owned()).open()?;
        loop {
            let chunk = file.fill_buf().on("read", written)?;
            let length = chunk.len();
            if length == 0 {
                return comparison.finish();
            }
            comparison.hear(chunk)?;
            file.consume(length);
        }
    };
    match compared(Compare { mode: Mode::Bytes, ..Default::default() })? {
        Some(_) if is_text(expected)? => compared(*compare),
        by_bytes => Ok(by_bytes),
    }
}

fn is_text(file: &Blob) -> Result<bool> {
    let is_binary = |c: char| c.is_control() && !c.is_whitespace() && c != '\x1b';
    for line in file.lines()? {
        if line.doing("read an answer")?.contains(is_binary) {
            return Ok(false);
        }
    }
    Ok(true)
}

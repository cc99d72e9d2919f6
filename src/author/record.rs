//! A live game with the reference becomes a case.

use std::io::{self, BufRead, Write};
use std::path::PathBuf;

use super::oracle::{explore, went_well};
use crate::assignment::Assignment;
use crate::assignment::transcript::{Step, Transcript};
use crate::error::{Doing, Error, Result};
use crate::files;
use crate::run::{Ending, Runner};
use crate::text::decode;

pub fn transcript(outputs: &[String], inputs: &[String], stops: bool) -> Transcript {
    let step = |(number, output): (usize, &String)| {
        Step::plain(output, inputs.get(number).map(String::as_str))
    };
    Transcript { steps: outputs.iter().enumerate().map(step).collect(), stops }
}

/// The end of the person's input stops the case while the program waits.
pub fn record(assignment: &Assignment, runner: &Runner, name: &str) -> Result<PathBuf> {
    let path = super::new_case_path(assignment, name)?;
    let show = |output: &str| {
        io::stdout()
            .write_all(output.as_bytes())
            .and_then(|()| io::stdout().flush())
            .doing("show the output")
    };
    let mut inputs = Vec::new();
    let (outputs, run) =
        explore(&mut super::reference_executor(assignment, runner)?, |_, output| {
            show(output)?;
            let mut line = Vec::new();
            io::stdin().lock().read_until(b'\n', &mut line).doing("read your input")?;
            let input = decode::output(&line).lines().next().map(str::to_owned);
            inputs.extend(input.clone());
            Ok(input)
        })?;
    if !went_well(&run) {
        return Err(Error::Author(format!(
            "nothing was recorded: after {inputs:?}, the reference {}",
            run.complaint()
        )));
    }
    let stops = run.ending == Ending::Stopped;
    show(outputs.last().filter(|_| !stops).map_or("\n", String::as_str))?;
    files::replace(&path, transcript(&outputs, &inputs, stops).source(None))?;
    Ok(path)
}

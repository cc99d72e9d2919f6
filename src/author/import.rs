//! Reads example runs that were pasted from a course page, where line breaks and the marks on
//! the input are lost. The reference shows which words were its output; the rest were input.

use super::folder::{new_case_path, own_folder};
use super::reference::{self, converse, transcript, went_well};
use crate::assignment::transcript::Transcript;
use crate::build::Builder;
use crate::error::{Error, Result};
use crate::files;
use crate::run::{Ending, Executor, Job};
use crate::text::shorten;

const MOST_WORDS_IN_AN_INPUT: usize = 12;
const MOST_TRIES: usize = 3000;

/// The texts that stand before and after each run, if any do.
pub struct Markers<'a> {
    pub start: Option<&'a str>,
    pub end: Option<&'a str>,
}

/// `text` after `output`, if it starts with it but for white space.
fn after<'a>(text: &'a str, output: &str) -> Option<&'a str> {
    output
        .chars()
        .filter(|c| !c.is_whitespace())
        .try_fold(text, |text, character| text.trim_start().strip_prefix(character))
}

struct InputSearch<'a, 'b> {
    executor: &'b mut Executor<'a>,
    tries: usize,
    /// Where the text and the reference parted, on the road that got furthest.
    furthest: (usize, String),
}

impl InputSearch<'_, '_> {
    /// Goes on from `inputs`, with `text` to account for. Returns the run, and the text after it.
    fn follow<'t>(
        &mut self,
        inputs: &mut Vec<String>,
        text: &'t str,
    ) -> Result<Option<(Transcript, &'t str)>> {
        self.tries += 1;
        let (outputs, run) =
            converse(self.executor, Job::default(), |step, _| Ok(inputs.get(step).cloned()))?;
        let last = outputs.get(inputs.len()).map_or("", String::as_str);
        let Some(rest) = after(text, last).filter(|_| went_well(&run)) else {
            if text.len() < self.furthest.0 && (went_well(&run) || self.furthest.1.is_empty()) {
                let [wanted, printed] = [text.trim(), last.trim()].map(|text| shorten(text, 100));
                self.furthest = (
                    text.len(),
                    format!(
                        "after the inputs {inputs:?}, the text has {wanted:?}, but the reference printed {printed:?}"
                    ),
                );
            }
            return Ok(None);
        };
        let stops = run.ending == Ending::Stopped;
        if !stops || rest.trim().is_empty() {
            return Ok(Some((transcript(&outputs, inputs, &run), rest)));
        }
        let rest = rest.trim_start();
        let ends = rest
            .split_whitespace()
            .map(|word| word.as_ptr() as usize - rest.as_ptr() as usize + word.len());
        let mut ends: Vec<usize> = ends
            .take(MOST_WORDS_IN_AN_INPUT)
            .take_while(|&end| !rest[..end].contains('\n'))
            .collect();
        // An empty answer leaves no trace. Twice in a row with no output between, it would never end.
        if !last.trim().is_empty() || inputs.last().is_none_or(|input| !input.is_empty()) {
            ends.insert(1, 0);
        }
        for end in ends {
            inputs.push(rest[..end].to_owned());
            let found =
                if self.tries < MOST_TRIES { self.follow(inputs, &rest[end..])? } else { None };
            inputs.pop();
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }
}

/// Returns each new case's name and inputs. Nothing is written unless every run is understood.
pub fn import(
    builder: &Builder,
    text: &str,
    markers: Markers,
    group: &str,
) -> Result<Vec<(String, Vec<String>)>, Error> {
    let assignment = &*builder.assignment;
    own_folder(assignment)?;
    let mut executor = reference::executor(builder, &reference::program(builder)?)?;
    let opening = converse(&mut executor, Job::default(), |_, _| Ok(None))?.0.concat();
    let mut pieces: Vec<&str> =
        markers.start.map_or(vec![text], |start| text.split(start).skip(1).collect());
    if let Some(end) = markers.end {
        pieces = pieces
            .iter()
            .flat_map(|piece| piece.split(end).take(piece.matches(end).count().max(1)))
            .collect();
    }
    let mut runs: Vec<Transcript> = Vec::new();
    for mut piece in pieces {
        // Without a marker, a run starts where the reference's first words stand.
        let find_start = |piece: &str| match markers.start {
            Some(_) => Some(0),
            None => piece
                .char_indices()
                .map(|(at, _)| at)
                .find(|&at| !opening.trim().is_empty() && after(&piece[at..], &opening).is_some()),
        };
        while let Some(start) = find_start(piece).filter(|_| !piece.trim().is_empty()) {
            let mut search = InputSearch {
                executor: &mut executor,
                tries: 0,
                furthest: (usize::MAX, String::new()),
            };
            let mismatch = |what: &str| {
                Error::Usage(format!(
                    "run {} does not match the reference: {what}. Correct the text or the reference",
                    runs.len() + 1
                ))
            };
            let (run, rest) = search
                .follow(&mut Vec::new(), &piece[start..])?
                .ok_or_else(|| mismatch(&search.furthest.1))?;
            if markers.start.and(markers.end).is_some() && !rest.trim().is_empty() {
                return Err(mismatch(&format!(
                    "the reference ends before {:?}",
                    shorten(rest.trim(), 100)
                )));
            }
            runs.push(run);
            piece = if markers.start.is_some() { "" } else { rest };
        }
    }
    if runs.is_empty() {
        let opening = shorten(opening.trim(), 100);
        return Err(Error::Usage(format!(
            "no run was found. The reference starts with {opening:?}. If runs have markers around them, give --start and --end"
        )));
    }
    let names = (1..).map(|number| format!("{group}/{number}"));
    let free_names = names.filter(|name| !assignment.cases.iter().any(|case| case.name == *name));
    let mut written = Vec::new();
    for (run, name) in runs.iter().zip(free_names) {
        files::replace(&new_case_path(assignment, &name)?, run.source(None))?;
        written.push((name, run.inputs().map(str::to_owned).collect()));
    }
    Ok(written)
}

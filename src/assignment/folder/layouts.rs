//! Pairs as other tools keep them, such as `input/input00.txt` with `output/output00.txt`.

use std::collections::BTreeMap;

use crate::files::{self, split_extension};
use crate::text::pattern;

/// The endings that say nothing of what a file is for.
const NEUTRAL_ENDINGS: [&str; 3] = ["", "txt", "dat"];

/// The paths of a pair's two files.
pub struct PairPaths {
    pub input: String,
    pub answer: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PairSide {
    Input,
    /// Where both exist, a file that is called expected wins over one that is called output.
    Expected,
    Output,
    Unmarked,
}

fn side_of(word: &str) -> Option<PairSide> {
    match word.to_lowercase().replace(['_', '-', ' '], "").as_str() {
        "in" | "inp" | "input" | "inputs" | "stdin" => Some(PairSide::Input),
        "out" | "output" | "outputs" | "stdout" => Some(PairSide::Output),
        "ans" | "answer" | "answers" | "exp" | "expected" | "expectedoutput"
        | "expectedoutputs" | "sol" => Some(PairSide::Expected),
        _ => None,
    }
}

/// Which side a file is, and its path without the words that say so.
fn classify(path: &str) -> Option<(PairSide, String)> {
    let (stem, ending) = split_extension(files::file_name(path));
    let mut side = PairSide::Unmarked;
    let mut parts = Vec::new();
    for folder in files::parent(path).split_terminator('/') {
        match side_of(folder) {
            Some(said) => side = said,
            None => parts.push(folder.to_owned()),
        }
    }
    let word = pattern!(
        r"(?i)(?:^|[_. -]|(\d))(expected[_ -]?output|expected|answer|std(?:in|out)|input|output|in|out|ans)(?:$|[_. -]|(\d))"
    );
    let mut stem = stem.to_owned();
    if let Some(found) = word.captures(&stem) {
        side = side_of(&found[2])?;
        stem = word.replace(&stem, "${1}_${3}").trim_matches('_').to_owned();
    }
    match side_of(ending) {
        Some(said) => side = said,
        None if ending == "a" => side = PairSide::Expected,
        // As in `input.1`.
        None if ending.parse::<u32>().is_ok() => stem += ending,
        None if NEUTRAL_ENDINGS.contains(&ending.to_lowercase().as_str()) => {}
        None => return None,
    }
    if !stem.is_empty() {
        parts.push(stem);
    }
    Some((side, if parts.is_empty() { "1".to_owned() } else { parts.join("/") }))
}

/// The whole pairs among `paths`, by the names of their cases.
pub fn pairs<'a>(paths: impl Iterator<Item = &'a str>) -> BTreeMap<String, PairPaths> {
    let mut found: BTreeMap<String, BTreeMap<PairSide, Vec<&str>>> = BTreeMap::new();
    for path in paths {
        if let Some((side, name)) = classify(path) {
            found.entry(name).or_default().entry(side).or_default().push(path);
        }
    }
    let mut pairs = BTreeMap::new();
    for (name, sides) in found {
        let input = sides.get(&PairSide::Input).or(sides.get(&PairSide::Unmarked));
        let answer = sides.get(&PairSide::Expected).or(sides.get(&PairSide::Output));
        // Where two files could be one side, a person would have to guess too.
        if let (Some([input]), Some([answer])) =
            (input.map(Vec::as_slice), answer.map(Vec::as_slice))
        {
            pairs.insert(
                name,
                PairPaths { input: (*input).to_owned(), answer: (*answer).to_owned() },
            );
        }
    }
    pairs
}

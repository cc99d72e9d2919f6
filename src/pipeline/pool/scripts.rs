//! What each dialogue case types, and which cases are the beginnings of others.

use crate::assignment::{self, Assignment, Case, Visibility};
use crate::run::Reply;

/// All that a program can see of a case. Cases whose scripts begin alike run alike that far.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Script {
    pub visibility: Visibility,
    pub args: Vec<String>,
    /// What a right program gets at its waits.
    pub replies: Vec<Reply>,
    /// The case ends at the wait after them.
    pub stops: bool,
}

impl Script {
    fn of(case: &Case) -> Option<Self> {
        let written = case.kind.script().filter(|_| !case.has_files())?;
        let replies = written.inputs().into_iter().map(Reply::line).collect();
        let mut script =
            Self { visibility: case.visibility, args: case.args().to_vec(), replies, stops: false };
        match written {
            assignment::Script::Transcript(transcript) => {
                script.replies.extend(transcript.closes.then_some(Reply::Close));
                script.stops = transcript.stops;
            }
            assignment::Script::Pair { .. } => script.replies.push(Reply::Close),
        }
        Some(script)
    }

    /// Whether it starts as `other` does, and then gives all of that one's replies first.
    fn begins(&self, other: &Self) -> bool {
        self.visibility == other.visibility
            && self.args == other.args
            && self.replies.starts_with(&other.replies)
    }
}

/// The scripts of an assignment's cases.
pub struct Scripts {
    by_case: Vec<Option<Script>>,
    /// The cases that have one, each just before those that it is the beginning of.
    sorted: Vec<usize>,
}

impl Scripts {
    /// Only a stored dialogue with no files has one.
    pub fn of(assignment: &Assignment) -> Self {
        let by_case: Vec<_> = assignment.cases.iter().map(Script::of).collect();
        let mut sorted: Vec<usize> =
            (0..by_case.len()).filter(|&case| by_case[case].is_some()).collect();
        sorted.sort_by_key(|&case| &by_case[case]);
        Self { by_case, sorted }
    }

    /// The script of a case.
    pub fn get(&self, case: usize) -> Option<&Script> {
        self.by_case[case].as_ref()
    }

    /// Groups the `wanted` cases that one run can serve. The first of each is the one to run.
    /// Cases with the same input stay apart: an author repeats a case to try a random program again.
    pub fn families(&self, wanted: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let mut families: Vec<Vec<usize>> = Vec::new();
        let mut longer: Option<&Script> = None;
        for &case in self.sorted.iter().rev().filter(|&&case| wanted(case)) {
            let Some(script) = self.get(case) else { continue };
            let is_beginning = longer.is_some_and(|longer| {
                longer.replies.len() > script.replies.len() && longer.begins(script)
            });
            match families.last_mut() {
                Some(family) if is_beginning && script.stops => family.push(case),
                _ => families.push(vec![case]),
            }
            longer = Some(script);
        }
        families.retain(|family| family.len() > 1);
        families
    }
}

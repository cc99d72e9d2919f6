//! The report for staff: an index, and a page for each student. The templates escape every value.

use std::collections::HashMap;

use askama::Template;

use super::results::{Results, Student};
use super::store::{Record, key};
use crate::error::{Doing, Result};
use crate::points::Points;
use crate::report::{diff, text};
use crate::result::outcome::{CaseLine, Turn, Verdict};
use crate::result::{CaseResult, Graded, Status};
use crate::text::visible;

const BARS: u64 = 12;
const MOST_FAULTS: usize = 12;

struct Bar {
    from: Points,
    students: usize,
    percent: usize,
    passes: bool,
}

#[derive(Template)]
#[template(path = "index.html")]
struct Index<'a> {
    results: &'a Results,
    by_id: HashMap<&'a str, &'a Student>,
    scores: Vec<Points>,
}

impl Index<'_> {
    fn count(&self, test: fn(&Student) -> bool) -> usize {
        self.results.students.iter().filter(|student| test(student)).count()
    }

    fn figures(&self) -> [(String, &'static str); 5] {
        [
            (self.results.students.len().to_string(), "students"),
            (self.count(|student| student.pass_mark_reached).to_string(), "reached the pass mark"),
            (
                self.scores.get(self.scores.len() / 2).map_or("–".to_owned(), Points::to_string),
                "median score",
            ),
            (self.count(needs_a_look).to_string(), "need a look"),
            (
                self.count(|student| student.status == Status::Missing).to_string(),
                "handed in nothing",
            ),
        ]
    }

    fn bars(&self) -> Vec<Bar> {
        let max = self.results.max_score;
        let bar_of =
            |score: &Points| (score.hundredths() * BARS / max.hundredths().max(1)).min(BARS - 1);
        let counts: Vec<usize> = (0..BARS)
            .map(|bar| self.scores.iter().filter(|score| bar_of(score) == bar).count())
            .collect();
        let tallest = counts.iter().copied().max().unwrap_or(0).max(1);
        let bar = |(bar, students): (usize, usize)| {
            let from = Points::whole(bar).rescale(Points::whole(BARS as usize), max);
            Bar {
                from,
                students,
                percent: students * 100 / tallest,
                passes: from >= self.results.pass_mark,
            }
        };
        counts.into_iter().enumerate().map(bar).collect()
    }

    fn pass_percent(&self) -> Points {
        self.results.pass_mark.rescale(self.results.max_score, Points::whole(100))
    }

    fn name(&self, id: &str) -> String {
        visible::line(self.by_id.get(id).map_or(id, |student| &student.name))
    }
}

fn needs_a_look(student: &Student) -> bool {
    matches!(student.status, Status::NeedsReview | Status::Error) || !student.warnings.is_empty()
}

/// A word for the row, and the class that colours it.
fn standing(student: &Student) -> (&'static str, &'static str) {
    match student.status {
        Status::Error => ("error", "look"),
        _ if needs_a_look(student) => ("needs review", "look"),
        Status::Graded if student.pass_mark_reached => ("passed", "good"),
        Status::Graded => ("below the mark", "bad"),
        Status::Missing | Status::NeedsReview => ("missing", "faint"),
    }
}

pub fn index(results: &Results) -> Result<String> {
    let mut scores: Vec<Points> =
        results.students.iter().filter_map(|student| student.score).collect();
    scores.sort();
    let by_id = results.students.iter().map(|student| (student.id.as_str(), student)).collect();
    Index { results, by_id, scores }.render().doing("draw the report")
}

#[derive(Template)]
#[template(path = "student.html")]
struct Page<'a> {
    record: &'a Record,
    result: &'a Graded,
    sources: &'a [(String, String)],
}

impl Page<'_> {
    /// The cases with something to tell beside "passed".
    fn notable_cases(&self) -> Vec<&CaseResult> {
        self.result
            .cases
            .iter()
            .filter(|case| {
                case.verdict != Verdict::Passed
                    || case.measured.is_some()
                    || !case.dialogue.is_empty()
            })
            .collect()
    }
}

/// Each line, and whether it is an input.
fn dialogue(turns: &[Turn]) -> Vec<(String, bool)> {
    let line = |line| match line {
        CaseLine::Output(text) => (visible::line(text), false),
        CaseLine::Input(text) => (visible::line(text), true),
    };
    Turn::lines(turns).map(line).collect()
}

/// The expected line and the actual one, in runs that differ or do not.
fn sides(
    difference: &crate::result::outcome::Difference,
) -> Vec<(&'static str, Vec<(String, bool)>)> {
    let runs = |glyphs: Vec<diff::Glyph>| {
        glyphs
            .chunk_by(|a, b| a.differs == b.differs)
            .map(|run| (run.iter().map(|glyph| &*glyph.text).collect(), run[0].differs))
            .collect()
    };
    ["expected", "actual"].into_iter().zip(diff::glyphs(difference).map(runs)).collect()
}

fn code(text: &str) -> String {
    visible::lines(&text.replace('\t', "    "))
}

pub fn student(record: &Record, result: &Graded, sources: &[(String, String)]) -> Result<String> {
    Page { record, result, sources }.render().doing("draw a student's page")
}

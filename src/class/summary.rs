//! What the terminal says when a class is graded: what needs attention, and where things are.

use std::collections::HashMap;
use std::path::Path;

use super::moves::{Crossing, ScoreMove};
use super::publish::{Published, SheetCopy};
use super::results::Student;
use super::review::Preview;
use crate::report::text::{BAD, BOLD, defuse, paint};
use crate::result::Status;
use crate::text::{count, shorten, visible};

/// No more students than this are named under one heading.
pub const MOST_LISTED: usize = 12;

/// `heading` and the first `most` of `lines`, if there are any.
pub fn section(heading: &str, style: anstyle::Style, lines: &[String], most: usize) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let mut out = format!("\n{}\n", paint(style, format_args!("{heading} ({})", lines.len())));
    for line in lines.iter().take(most) {
        out += &format!("  - {}\n", defuse(&visible::line(&shorten(line, 300))));
    }
    if lines.len() > most {
        out += &format!("  and {} more, in the report\n", lines.len() - most);
    }
    out
}

/// Every score that moves, those that cross the pass mark apart. No report keeps these, so none
/// is left out.
pub fn moves(moves: &[ScoreMove]) -> String {
    let lines: Vec<String> = moves.iter().map(ScoreMove::line).collect();
    let crossing = |way| -> Vec<String> {
        let crossed = moves.iter().filter(|one| one.crossing == Some(way));
        crossed.map(|one| one.student.clone()).collect()
    };
    section("Scores that moved", BOLD, &lines, usize::MAX)
        + &section("Now reach the pass mark", BOLD, &crossing(Crossing::Up), usize::MAX)
        + &section(
            "No longer reach the pass mark",
            BAD.bold(),
            &crossing(Crossing::Down),
            usize::MAX,
        )
}

/// Those whom a fault's new cost does not reach in full.
pub fn exceptions(preview: &Preview) -> String {
    let kept = preview.kept.iter().map(|kept| {
        format!(
            "{}: {} by hand, and {} after `undo score`",
            kept.student, kept.score, kept.calculated
        )
    });
    let capped =
        preview.capped.iter().map(|capped| format!("{}: loses {}", capped.student, capped.cost));
    section("Keep a score that was set by hand", BAD.bold(), &Vec::from_iter(kept), usize::MAX)
        + &section(
            "Have fewer points to lose than this cost",
            BOLD,
            &Vec::from_iter(capped),
            usize::MAX,
        )
}

fn attention(published: &Published) -> String {
    let students = &published.results.students;
    let remarks = |test: fn(&Student) -> bool| -> Vec<String> {
        let chosen = students.iter().filter(|student| test(student));
        chosen.map(|student| format!("{}: {}", student.label(), student.remark())).collect()
    };
    let failed = remarks(|student| student.status == Status::Error);
    let unsettled = remarks(|student| {
        student.status == Status::NeedsReview
            || student.status != Status::Error && !student.warnings.is_empty()
    });
    [
        ("Could not be graded, through no fault of their own", &failed),
        ("Need a person's look", &unsettled),
        ("Overrides that match nobody", &published.unknown_overrides),
        ("Before you upload, a warning", &published.results.warnings),
    ]
    .map(|(heading, lines)| section(heading, BAD.bold(), lines, MOST_LISTED))
    .concat()
}

fn files(published: &Published, folder: &Path) -> String {
    let path = |name: &str| folder.join(name).display().to_string();
    let mut out = format!("\nReport:    {}\n", path("index.html"));
    match &published.sheet {
        SheetCopy::Filled { name, rows } => {
            out += &format!("Upload:    {} ({} filled in)\n", path(name), count(*rows, "row"));
        }
        SheetCopy::Removed { name } => {
            out += &format!("Grades:    {}\n", path("grades.csv"));
            out += &format!(
                "Removed:   {}, of an earlier run. Add --gradebook to fill it in again\n",
                path(name)
            );
        }
        SheetCopy::None => out += &format!("Grades:    {}\n", path("grades.csv")),
    }
    out + &format!("Feedback:  {}\n", path("feedback.zip"))
}

/// `folder` is the results folder, as the user named it.
pub fn summary(published: &Published, folder: &Path) -> String {
    let results = &published.results;
    let students = || results.students.iter();
    let headline = format!(
        "{} of {} graded. {} reached the pass mark, {} of {}.",
        students().filter(|student| student.score.is_some()).count(),
        count(results.students.len(), "student"),
        students().filter(|student| student.pass_mark_reached).count(),
        results.pass_mark,
        results.max_score
    );
    let missing: Vec<String> =
        students().filter(|student| student.handed_in_nothing).map(Student::label).collect();
    let unmarked = students().filter(|student| student.status == Status::AwaitsMarking);
    let unmarked: Vec<String> = unmarked.map(Student::label).collect();
    let late: Vec<String> = students().filter(|student| student.late).map(Student::label).collect();
    let labels: HashMap<&String, String> = students().map(|one| (&one.id, one.label())).collect();
    let named = |ids: &Vec<String>| Vec::from_iter(ids.iter().map(|id| &*labels[id])).join(", ");
    let copies: Vec<String> = results.copies.iter().map(named).collect();
    [
        format!("{}\n", paint(BOLD, headline)),
        moves(&published.moves),
        section(
            "Faults that this version of the grader names anew",
            BOLD,
            &published.carried,
            usize::MAX,
        ),
        attention(published),
        section(
            "Await marking in `grader review`, and have no grade yet",
            BAD.bold(),
            &unmarked,
            MOST_LISTED,
        ),
        section("Handed in nothing", BOLD, &missing, MOST_LISTED),
        section("Handed in late", BOLD, &late, MOST_LISTED),
        section("The same but for comments and white space", BOLD, &copies, MOST_LISTED),
        files(published, folder),
    ]
    .concat()
}

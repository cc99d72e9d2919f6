//! What the terminal says when a class is graded: what needs attention, and where things are.

use std::collections::HashMap;
use std::path::Path;

use super::publish::Published;
use super::results::Student;
use crate::report::text::{BAD, BOLD, defuse, paint};
use crate::result::Status;
use crate::text::{count, shorten, visible};

const MOST_LISTED: usize = 12;

fn who(student: &Student) -> String {
    if student.id == student.name || student.name.is_empty() {
        student.id.clone()
    } else {
        format!("{} ({})", student.name, student.id)
    }
}

fn section(heading: &str, style: anstyle::Style, lines: &[String]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let listed: String = lines
        .iter()
        .take(MOST_LISTED)
        .map(|line| format!("  - {}\n", defuse(&visible::line(&shorten(line, 300)))))
        .collect();
    let more = if lines.len() > MOST_LISTED {
        format!("  and {} more, in the report\n", lines.len() - MOST_LISTED)
    } else {
        String::new()
    };
    format!("\n{}\n{listed}{more}", paint(style, format_args!("{heading} ({})", lines.len())))
}

pub fn summary(published: &Published, folder: &Path) -> String {
    let results = &published.results;
    let students = || results.students.iter();
    let graded = students().filter(|student| student.score.is_some()).count();
    let passed = students().filter(|student| student.pass_mark_reached).count();
    let line = format!(
        "{graded} of {} graded. {passed} reached the pass mark, {} of {}.",
        count(results.students.len(), "student"),
        results.pass_mark,
        results.max_score
    );
    let mut out = format!("{}\n", paint(BOLD, line));

    let remarks = |test: &dyn Fn(&Student) -> bool| {
        students()
            .filter(|student| test(student))
            .map(|student| format!("{}: {}", who(student), student.remark()))
            .collect::<Vec<_>>()
    };
    out += &section(
        "Could not be graded, through no fault of their own",
        BAD.bold(),
        &remarks(&|student| student.status == Status::Error),
    );
    out += &section(
        "Need a person's look",
        BAD.bold(),
        &remarks(&|student| {
            student.status == Status::NeedsReview
                || student.status != Status::Error && !student.warnings.is_empty()
        }),
    );
    out += &section("Overrides that match nobody", BAD.bold(), &published.unknown_overrides);
    out += &section(
        "Handed in nothing",
        BOLD,
        &students()
            .filter(|student| student.status == Status::Missing)
            .map(who)
            .collect::<Vec<_>>(),
    );
    let before: HashMap<&String, &Student> =
        published.before.iter().map(|student| (&student.id, student)).collect();
    let shown = |student: &Student| {
        student.score.map_or(student.status.to_string(), |score| score.to_string())
    };
    let moved = students().filter_map(|student| match before.get(&student.id) {
        Some(old) if old.score != student.score => {
            Some(format!("{}: {} -> {}", who(student), shown(old), shown(student)))
        }
        None if !before.is_empty() && student.score.is_some() => {
            Some(format!("{}: new -> {}", who(student), shown(student)))
        }
        _ => None,
    });
    out += &section("Scores that moved", BOLD, &moved.collect::<Vec<_>>());
    out += &section(
        "The same but for comments and white space",
        BOLD,
        &results.copies.iter().map(|ids| ids.join(", ")).collect::<Vec<_>>(),
    );

    out += &format!("\nReport:    {}\n", folder.join("index.html").display());
    out += &match &published.sheet {
        Some((name, rows)) => format!(
            "Upload:    {} ({} filled in)\n",
            folder.join(name).display(),
            count(*rows, "row")
        ),
        None => format!("Grades:    {}\n", folder.join("grades.csv").display()),
    };
    out + &format!("Feedback:  {}\n", folder.join("feedback.zip").display())
}

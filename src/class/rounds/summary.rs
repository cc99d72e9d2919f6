//! What the terminal says of a course: what needs attention in a round, and where things are.

use std::path::Path;

use super::score::RoundScore;
use super::totals::{FILE, Progress, Totals};
use crate::class::results::label;
use crate::class::summary::{MOST_LISTED, moves, section};
use crate::points::Points;
use crate::report::text::{BAD, BOLD, paint};
use crate::text::{count, visible};

fn named(score: &RoundScore) -> String {
    label(&score.student.name, score.student.id())
}

fn unsettled(score: &RoundScore) -> Option<String> {
    let waiting = score.exercises.iter().filter(|exercise| exercise.points.is_none());
    let mut reasons = score.warnings.clone();
    if reasons.is_empty() && score.points.is_none() {
        reasons.extend(waiting.map(|exercise| format!("{}: {}", exercise.name, exercise.status)));
    }
    (!reasons.is_empty()).then(|| format!("{}: {}", named(score), reasons.join("; ")))
}

fn late(score: &RoundScore) -> Option<String> {
    let days =
        score.exercises.iter().map(|exercise| exercise.days_late).max().filter(|&days| days > 0)?;
    let penalty: Points = score.exercises.iter().map(|exercise| exercise.penalty).sum();
    Some(format!("{}: {}, -{penalty}", named(score), count(days as usize, "day")))
}

fn of_round(totals: &Totals, place: usize, folder: &Path) -> String {
    let round = &totals.rounds[place];
    if round.progress != Progress::Graded {
        return format!(
            "{} has no results yet. Its decisions are saved, and will count once it is graded.\n",
            round.name
        );
    }
    let scores = totals.scores(place);
    let headline = format!(
        "{}: {} of {} graded. {} reached the pass mark, {} of {}.",
        round.name,
        scores.clone().filter(|score| score.has_work && score.points.is_some()).count(),
        count(scores.clone().count(), "student"),
        scores
            .clone()
            .filter(|score| score.has_work && score.points >= Some(round.pass_mark))
            .count(),
        round.pass_mark,
        round.max_points
    );
    let lines =
        |line: fn(&RoundScore) -> Option<String>| Vec::from_iter(scores.clone().filter_map(line));
    let path = |name: &str| folder.join(&round.name).join(name).display().to_string();
    let grades = match &round.sheet {
        Some((name, rows)) => {
            format!("Upload:    {} ({} filled in)", path(name), count(*rows, "row"))
        }
        None => format!("Grades:    {}", path("grades.csv")),
    };
    [
        format!("{}\n", paint(BOLD, headline)),
        moves(&round.moves),
        section("Need a person's look", BAD.bold(), &lines(unsettled), MOST_LISTED),
        section(
            "Before you upload, a warning",
            BAD.bold(),
            &[&round.concerns[..], &round.notices].concat(),
            MOST_LISTED,
        ),
        section(
            "Handed in nothing",
            BOLD,
            &lines(|score| (!score.has_work).then(|| named(score))),
            MOST_LISTED,
        ),
        section("Handed in late", BOLD, &lines(late), MOST_LISTED),
        format!("\n{grades}\nFeedback:  {}\n", path("feedback.zip")),
    ]
    .concat()
}

/// Tells of the round that is `named`, and of any other in which points moved. `folder` is the
/// results folder, as the user named it.
pub fn summary(totals: &Totals, named: Option<&str>, folder: &Path) -> String {
    let is_news = |&place: &usize| {
        Some(&*totals.rounds[place].name) == named || !totals.rounds[place].moves.is_empty()
    };
    let mut rounds: Vec<String> = (0..totals.rounds.len())
        .filter(is_news)
        .map(|place| of_round(totals, place, folder))
        .collect();
    if rounds.is_empty() {
        rounds.push(format!(
            "{}: {}.\n",
            visible::line(&totals.title),
            count(totals.students.len(), "student")
        ));
    }
    format!(
        "{}Totals:    {}\n{}",
        rounds.join("\n"),
        folder.join(FILE).display(),
        section("In the totals, a warning", BAD.bold(), &totals.warnings, MOST_LISTED)
    )
}

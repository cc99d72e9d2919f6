//! The one feedback file that a student gets for a round: the sum, and then each exercise's own.

use std::path::Path;

use super::history::RoundInfo;
use super::score::RoundScore;
use crate::class::MESSAGES;
use crate::class::student_files::feedback_path;
use crate::course::{Round, weighted};
use crate::error::{Doing, Result};
use crate::points::Points;
use crate::report::text::defuse;
use crate::result::Status;
use crate::text::catalogue::say;
use crate::text::visible;

/// The feedback for `score`, in a round of `max_points` whose results are in `folder`.
pub fn text(
    folder: &Path,
    round: &Round,
    info: &RoundInfo,
    max_points: Points,
    score: &RoundScore,
) -> Result<String> {
    let lang = info.lang;
    let (name, max) = (&round.name, lang.number(max_points));
    let headline = match score.points {
        Some(points) => {
            say!(lang, "round-points", round = name, points = lang.number(points), max = max)
        }
        None => say!(lang, "round-waits", round = name),
    };
    let mut lines = vec![headline, String::new()];
    let mut details = String::new();
    for (exercise, own) in round.exercises.iter().zip(&score.exercises) {
        let about = &info.exercises[&exercise.name];
        let (title, max) =
            (visible::line(&about.title), lang.number(weighted(about.max_score, exercise.weight)));
        lines.push(match own.points {
            _ if own.status == Status::Missing => {
                say!(lang, "exercise-skipped", title = title, max = max, file = exercise.file)
            }
            Some(points) => format!("  {title}: {} / {max}", lang.number(points)),
            None => say!(lang, "exercise-waits", title = title),
        });
        if let Some(time) = &own.handed_in {
            lines.push(say!(
                lang,
                "late-penalty",
                time = time,
                days = own.days_late,
                penalty = lang.number(own.penalty)
            ));
        }
        if let Some(key) = own.key.as_ref().filter(|_| own.status != Status::Missing) {
            let path = folder.join(&exercise.name).join(feedback_path(key));
            // One whose record is lost has no feedback.
            if path.is_file() {
                details += &format!(
                    "\n{}\n\n{}",
                    "=".repeat(72),
                    std::fs::read_to_string(&path).on("read", &path)?
                );
            }
        }
    }
    if let Some((points, reason)) = &score.set_by_hand {
        lines.push(say!(
            lang,
            "round-set-by-hand",
            points = lang.number(points),
            reason = visible::line(reason)
        ));
    }
    lines.extend(score.adjustments.iter().map(|one| format!("  {}", one.line(lang))));
    lines.extend(score.extended_to.iter().map(|time| say!(lang, "extended", time = time)));
    Ok(defuse(&(lines.join("\n") + "\n")) + &details)
}

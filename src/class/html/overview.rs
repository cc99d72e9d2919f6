//! `index.html`: the scores, the common faults, the decisions and the list of students.

use std::collections::HashMap;
use std::path::Path;

use askama::Template;

use super::badge::Badge;
use super::chart::{self, Bar};
use super::prose::prose;
use super::result::Talk;
use super::{decisions, list, write_index};
use crate::class::common_faults::CommonFault;
use crate::class::identity::key;
use crate::class::overrides::Overrides;
use crate::class::results::{Results, Student};
use crate::class::rounds::CourseResults;
use crate::class::standing::Standing;
use crate::error::Result;
use crate::points::Points;
use crate::text::catalogue::Lang;
use crate::text::visible;

#[derive(Template)]
#[template(path = "index.html")]
struct Overview<'a> {
    results: &'a Results,
    class: &'a [Standing],
    by_id: HashMap<&'a str, &'a Standing>,
    faults: &'a [CommonFault<'a>],
    overrides: &'a Overrides,
    /// The class's scores, in ascending order.
    scores: Vec<Points>,
    /// The assignment is an exercise of a course, whose page is two folders up.
    is_in_course: bool,
}

/// "5", or "5 to 12".
fn range(points: impl Iterator<Item = Points> + Clone) -> String {
    let least = points.clone().min().unwrap_or_default();
    let most = points.max().unwrap_or_default();
    if least == most { least.to_string() } else { format!("{least} to {most}") }
}

impl Overview<'_> {
    const ROOT: &'static str = "";
    const SCRIPTS: [&'static str; 5] = ["class", "page", "view", "overview", "controls"];

    /// Each figure, its label, and the filter of the list that shows those students.
    fn figures(&self) -> Vec<(String, &'static str, &'static str)> {
        let tags: Vec<&str> = self.class.iter().flat_map(list::tags).collect();
        let counted = |label, filter| {
            (tags.iter().filter(|tag| **tag == filter).count().to_string(), label, filter)
        };
        let median =
            chart::median(&self.scores).map_or("–".to_owned(), |score| score.to_string());
        let mut figures = vec![
            counted("students", "all"),
            counted("reached the pass mark", "passed"),
            counted("below the pass mark", "below"),
            (median, "median score", "graded"),
            counted("need a look", "needs-look"),
            counted("handed in nothing", "missing"),
        ];
        figures.extend(self.has_unmarked().then(|| counted("await marking", "unmarked")));
        figures
    }

    fn has_unmarked(&self) -> bool {
        self.class.iter().any(Standing::awaits_marking)
    }

    fn bars(&self) -> Vec<Bar> {
        chart::bars(&self.scores, self.results.max_score, self.results.pass_mark)
    }

    fn rows(&self) -> impl Iterator<Item = (&Student, Badge)> {
        self.results.students.iter().zip(self.class.iter().map(Badge::of))
    }

    fn name(&self, id: &str) -> String {
        visible::line(self.by_id.get(id).map_or(id, |student| &student.record.who.name))
    }

    fn cost(&self, fault: &CommonFault) -> String {
        range(fault.losses.values().map(|loss| loss.broke))
    }

    fn blocked(&self, fault: &CommonFault) -> Option<String> {
        let blocked = fault.losses.values().map(|loss| loss.blocked);
        blocked.clone().any(|points| points > Points::ZERO).then(|| range(blocked))
    }
}

/// Writes the overview. `results.students` and `class` are in the same order.
pub fn write_overview(
    folder: &Path,
    results: &Results,
    class: &[Standing],
    faults: &[CommonFault],
    overrides: &Overrides,
) -> Result<()> {
    let mut scores: Vec<Points> =
        results.students.iter().filter_map(|student| student.score).collect();
    scores.sort();
    let by_id = class.iter().map(|student| (student.record.who.id.as_str(), student)).collect();
    let is_in_course = folder.ancestors().nth(2).and_then(CourseResults::existing).is_some();
    let overview = Overview { results, class, by_id, faults, overrides, scores, is_in_course };
    write_index(folder, &overview, &list::script(class, &results.students, faults, overrides))
}

#[derive(Template)]
#[template(path = "unfinished.html")]
struct UnfinishedPage<'a> {
    title: &'a str,
}

impl UnfinishedPage<'_> {
    const ROOT: &'static str = "";
    const SCRIPTS: [&'static str; 0] = [];
}

/// Writes a page that stands in the overview's place during a run, and after one that was stopped.
pub fn write_unfinished(folder: &Path, title: &str) -> Result<()> {
    write_index(
        folder,
        &UnfinishedPage { title },
        &list::script(&[], &[], &[], &Overrides::default()),
    )
}

//! `index.html`, and the style and scripts that all the pages share.

use std::collections::HashMap;
use std::path::Path;

use askama::Template;
use serde::Serialize;

use super::chart::{self, Bar};
use super::marks::{Mark, sides};
use crate::class::common_faults::CommonFault;
use crate::class::identity::key;
use crate::class::overrides::{Overrides, Subject};
use crate::class::results::{Results, Student, label};
use crate::class::standing::Standing;
use crate::error::{Doing, Result};
use crate::files;
use crate::points::Points;
use crate::result::Status;
use crate::text::visible;

const SHARED: [(&str, &str); 5] = [
    ("style.css", include_str!("style.css")),
    ("view.js", include_str!("view.js")),
    ("overview.js", include_str!("overview.js")),
    ("student.js", include_str!("student.js")),
    ("controls.js", "// `grader review` serves the controls in this file's place.\n"),
];

/// One decision, in the list of them all.
struct Decided {
    /// As the server reads a [`Subject`].
    about: &'static str,
    name: String,
    version: String,
    /// The student's page, if it is about one.
    page: Option<String>,
    subject: String,
    what: String,
}

#[derive(Template)]
#[template(path = "index.html")]
struct Overview<'a> {
    results: &'a Results,
    class: &'a [Standing],
    by_id: HashMap<&'a str, &'a Standing>,
    faults: &'a [CommonFault<'a>],
    overrides: &'a Overrides,
    /// In ascending order.
    scores: Vec<Points>,
}

/// "5", or "5 to 12".
fn range(points: impl Iterator<Item = Points> + Clone) -> String {
    let least = points.clone().min().unwrap_or_default();
    let most = points.max().unwrap_or_default();
    if least == most { least.to_string() } else { format!("{least} to {most}") }
}

impl Overview<'_> {
    /// The figure, its label, and the filter of the list that shows those students.
    fn figures(&self) -> [(String, &'static str, &'static str); 5] {
        let count = |test: fn(&Standing) -> bool| {
            self.class.iter().filter(|student| test(student)).count().to_string()
        };
        let median =
            chart::median(&self.scores).map_or("–".to_owned(), |score| score.to_string());
        [
            (self.class.len().to_string(), "students", "all"),
            (count(|student| student.result.pass_mark_reached), "reached the pass mark", "passed"),
            (median, "median score", "graded"),
            (count(Standing::needs_a_look), "need a look", "needs-look"),
            (
                count(|student| student.result.status == Status::Missing),
                "handed in nothing",
                "missing",
            ),
        ]
    }

    fn bars(&self) -> Vec<Bar> {
        chart::bars(&self.scores, self.results.max_score, self.results.pass_mark)
    }

    fn rows(&self) -> impl Iterator<Item = (&Student, Mark)> {
        self.results.students.iter().zip(self.class.iter().map(Mark::of))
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

    fn is_decided(&self, fault: &CommonFault) -> bool {
        fault.parts.iter().any(|part| self.overrides.faults.contains_key(part.key))
    }

    fn fault_version(&self, key: &str) -> String {
        self.overrides.version(&Subject::Fault(key.to_owned()), "")
    }

    fn about_student(&self, subject: Subject, about: &'static str, what: String) -> Decided {
        let student = self.by_id.get(subject.name());
        let tag = student.map(|student| student.record.submission_tag()).unwrap_or_default();
        Decided {
            about,
            name: subject.name().to_owned(),
            version: self.overrides.version(&subject, &tag),
            page: student.map(|student| student.key()),
            subject: match student {
                Some(student) => label(&student.record.who.name, &student.record.who.id),
                None => format!("{} (matches nobody)", subject.name()),
            },
            what,
        }
    }

    /// Marks of having looked are on the students' own pages, unless there is no such student.
    fn decisions(&self) -> Vec<Decided> {
        let mut decisions = Vec::new();
        for (key, entry) in &self.overrides.faults {
            let part =
                self.faults.iter().flat_map(|fault| &fault.parts).find(|part| part.key == key);
            decisions.push(Decided {
                about: "fault",
                name: key.clone(),
                version: self.fault_version(key),
                page: None,
                subject: part
                    .map_or(format!("{key} (nobody has it)"), |part| part.title.to_owned()),
                what: format!("costs {}. {}", entry.cost, entry.note),
            });
        }
        for (id, entry) in &self.overrides.students {
            let is_outdated =
                self.by_id.get(id.as_str()).is_some_and(|one| one.result.overridden.is_none());
            let state = if is_outdated { " (outdated, not applied)" } else { "" };
            let what = format!("score {}{state}. {}", entry.score, entry.reason);
            decisions.push(self.about_student(Subject::Score(id.clone()), "score", what));
        }
        for id in self.overrides.looked_at.keys().filter(|id| !self.by_id.contains_key(id.as_str()))
        {
            let what = "looked at".to_owned();
            decisions.push(self.about_student(Subject::LookedAt(id.clone()), "looked-at", what));
        }
        decisions
    }
}

/// What the list is filtered and sorted by. A student's page needs it too, to find the next one.
#[derive(Serialize)]
struct Row {
    key: String,
    name: String,
    id: String,
    score: Option<Points>,
    status: &'static str,
    note: String,
    /// The filters that it passes.
    tags: Vec<&'static str>,
}

fn row(standing: &Standing, student: &Student) -> Row {
    let is_graded = student.score.is_some();
    let filters = [
        ("graded", is_graded),
        ("passed", student.pass_mark_reached),
        ("below", is_graded && !student.pass_mark_reached),
        ("needs-look", standing.needs_a_look()),
        ("missing", student.status == Status::Missing),
        ("late", student.late),
        ("decided", student.overridden.is_some() || !student.repriced.is_empty()),
        ("looked-at", student.looked_at),
    ];
    Row {
        key: standing.key(),
        name: visible::line(&student.name),
        id: visible::line(&student.id),
        score: student.score,
        status: Mark::of(standing).word(),
        note: visible::line(&student.remark()),
        tags: filters.into_iter().filter(|(_, passes)| *passes).map(|(tag, _)| tag).collect(),
    }
}

fn class_script(results: &Results, class: &[Standing], faults: &[CommonFault]) -> String {
    let students: Vec<Row> = class
        .iter()
        .zip(&results.students)
        .map(|(standing, student)| row(standing, student))
        .collect();
    let fault = |fault: &CommonFault| {
        let mut names: Vec<&str> = fault.parts.iter().map(|part| part.key).collect();
        names.push(fault.name());
        serde_json::json!({
            "names": names,
            "title": visible::line(&fault.title()),
            "students": Vec::from_iter(fault.losses.keys()),
        })
    };
    let faults: Vec<_> = faults.iter().map(fault).collect();
    format!("const CLASS = {};\n", serde_json::json!({ "students": students, "faults": faults }))
}

fn write_shared(folder: &Path) -> Result<()> {
    for (name, text) in SHARED {
        files::replace(&folder.join("report").join(name), text)?;
    }
    Ok(())
}

/// `results.students` and `class` are in the same order.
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
    let overview = Overview { results, class, by_id, faults, overrides, scores };
    write_shared(folder)?;
    files::replace(&folder.join("report/class.js"), class_script(results, class, faults))?;
    files::replace(&folder.join("index.html"), overview.render().doing("draw the report")?)
}

#[derive(Template)]
#[template(path = "unfinished.html")]
struct Unfinished<'a> {
    title: &'a str,
}

/// Stands in the overview's place while a run is under way, and after one that was stopped.
pub fn write_unfinished(folder: &Path, title: &str) -> Result<()> {
    write_shared(folder)?;
    files::replace(
        &folder.join("report/class.js"),
        "const CLASS = { students: [], faults: [] };\n",
    )?;
    files::replace(
        &folder.join("index.html"),
        Unfinished { title }.render().doing("draw the report")?,
    )
}

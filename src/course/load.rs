//! Reads and checks `course.toml`. Every mistake is told at once, each with its line.

use std::collections::HashSet;
use std::path::Path;

use indexmap::IndexMap;
use jiff::tz::{Offset, TimeZone};
use serde::Deserialize;
use toml::Spanned;

use super::deadline::{Counting, Deadline, Late};
use super::{Course, Exercise, Round};
use crate::assignment::{bundled_file, bundled_names};
use crate::error::{Error, Result};
use crate::files::{self, Blob, ReadBlob};
use crate::points::Points;
use crate::text::{pattern, settings, suggest};
use crate::time::Time;

/// The name of the file that makes a folder a course.
pub const FILE: &str = "course.toml";
const FORMAT: u32 = 1;
/// A round and an exercise each name a folder of the results, where these names are taken.
const TAKEN_NAMES: [&str; 4] = ["store", "report", "feedback", "students"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenCourse {
    #[serde(rename = "format")]
    _format: Option<u32>,
    title: Option<String>,
    timezone: Option<Spanned<String>>,
    roster: Option<Spanned<String>>,
    late: Option<Spanned<Late>>,
    #[serde(default)]
    attempt: Counting,
    #[serde(default)]
    grades: IndexMap<Spanned<String>, Points>,
    failing_grade: Option<String>,
    #[serde(default)]
    rounds: IndexMap<Spanned<String>, WrittenRound>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRound {
    exercises: Vec<Spanned<String>>,
    deadline: Option<Spanned<Time>>,
    late: Option<Spanned<Late>>,
    attempt: Option<Counting>,
    weight: Option<Points>,
    #[serde(default)]
    weights: IndexMap<Spanned<String>, Points>,
    #[serde(default)]
    must_pass: bool,
    pass_mark: Option<Points>,
}

/// One reading of a course, with the mistakes found so far.
struct Loader<'a> {
    /// The course, as the user named it.
    argument: &'a str,
    source: &'a str,
    zone: Option<TimeZone>,
    mistakes: Vec<String>,
}

/// A file under a bundled name, or else on the disk.
fn file_at(path: &str) -> Option<Blob> {
    bundled_file(path)
        .or_else(|| Path::new(path).is_file().then(|| Blob::at(Path::new(path).to_owned())))
}

/// The `file` of an assignment. A later round's may be unfinished, so no more of it is read.
fn file_of(location: &str) -> Option<String> {
    let manifest = file_at(&format!("{location}/assignment.toml"))?.text().ok()?;
    let manifest: toml::Table = settings::parse("", &manifest).ok()?;
    Some(manifest.get("file")?.as_str()?.to_owned())
}

impl Course {
    /// The course that `argument` names: a bundled one, a folder or its `course.toml`.
    /// `None` if it names no course, and so may name an assignment.
    pub fn open(argument: &str) -> Result<Option<Self>> {
        let argument = match Path::new(argument) {
            path if path.ends_with(FILE) && path.is_file() => {
                path.parent().and_then(Path::to_str).filter(|top| !top.is_empty()).unwrap_or(".")
            }
            _ => argument,
        };
        let path = format!("{argument}/{FILE}");
        let Some(file) = file_at(&path) else { return Ok(None) };
        let source = file.text()?;
        let refusal = |mistakes: &str| {
            Error::Author(format!("the course {argument} cannot be used:\n  {mistakes}"))
        };
        settings::check_format(&source, FORMAT)
            .map_err(|cause| refusal(&format!("{path}: {cause}")))?;
        let written: WrittenCourse =
            settings::parse(&path, &source).map_err(|mistake| refusal(&mistake))?;
        let mut loader = Loader { argument, source: &source, zone: None, mistakes: Vec::new() };
        let mut course = loader.course(&written);
        if bundled_file(&path).is_none() {
            course.folder = Path::new(argument).canonicalize().ok();
        }
        let name = course.folder.as_deref().and_then(Path::file_name);
        course.name = name.map_or(argument.to_owned(), |name| name.to_string_lossy().into_owned());
        course.title = written.title.unwrap_or_else(|| course.name.clone());
        match loader.mistakes.is_empty() {
            true => Ok(Some(course)),
            false => Err(refusal(&loader.mistakes.join("\n  "))),
        }
    }

    /// [`open`](Self::open)s a course, and refuses `rounds` for anything else.
    pub fn open_with(argument: &str, rounds: &[String]) -> Result<Option<Self>> {
        match Self::open(argument)? {
            None if !rounds.is_empty() => Err(Error::Usage(format!(
                "--round is for a course, and {argument} has no {FILE}. Leave it out"
            ))),
            course => Ok(course),
        }
    }

    /// The text of `course.toml` for students: with only `rounds`, and without the roster.
    pub fn source_for_students(&self, rounds: &[&Round]) -> Result<String> {
        let mut document: toml_edit::DocumentMut =
            self.source.parse().map_err(|cause| Error::Author(format!("{FILE}: {cause}")))?;
        document.remove("roster");
        if let Some(written) =
            document.get_mut("rounds").and_then(toml_edit::Item::as_table_like_mut)
        {
            for left_out in
                self.rounds.iter().filter(|one| rounds.iter().all(|kept| kept.name != one.name))
            {
                written.remove(&left_out.name);
            }
        }
        Ok(document.to_string())
    }
}

impl Loader<'_> {
    fn refuse<T>(&mut self, at: &Spanned<T>, mistake: String) {
        let file = format!("{}/{FILE}", self.argument);
        self.mistakes.push(settings::located(&file, self.source, at.span().start, &mistake));
    }

    fn course(&mut self, written: &WrittenCourse) -> Course {
        if let Some(name) = &written.timezone {
            self.zone = TimeZone::get(name.get_ref()).ok();
            if self.zone.is_none() {
                self.refuse(
                    name,
                    "this machine knows no such time zone. Write it like \"Europe/Helsinki\""
                        .to_owned(),
                );
            }
        }
        let roster = written.roster.as_ref().map(|name| {
            let path = Path::new(self.argument).join(name.get_ref());
            if !path.is_file() {
                self.refuse(name, format!("there is no such file. Put it beside {FILE}"));
            }
            path
        });
        if written.rounds.is_empty() {
            let mistake = "it has no rounds. Add [rounds.week1] with exercises = [\"FOLDER\"]";
            self.mistakes.push(format!("{}/{FILE}: {mistake}", self.argument));
        }
        let late = written.late.as_ref().map_or(Late::NOT_TAKEN, |late| self.late(late));
        let mut names = HashSet::new();
        let mut rounds = Vec::new();
        for (name, round) in &written.rounds {
            self.check_name(name, name.get_ref(), &mut names);
            if !pattern!(r"^[^-./\\:\s][^./\\:]*$").is_match(name.get_ref()) {
                self.refuse(
                    name,
                    "a round's name also names a folder. Use letters, digits, - and _".to_owned(),
                );
            }
            rounds.push(self.round(name, round, late, written.attempt));
        }
        Course {
            name: String::new(),
            title: String::new(),
            folder: None,
            source: self.source.to_owned(),
            roster,
            rounds,
            grades: self.grades(&written.grades),
            failing_grade: written.failing_grade.clone().unwrap_or("fail".to_owned()),
        }
    }

    /// `names` are those that stand beside `name` in the results folder.
    fn check_name(&mut self, at: &Spanned<String>, name: &str, names: &mut HashSet<String>) {
        if TAKEN_NAMES.contains(&&*name.to_lowercase()) {
            self.refuse(
                at,
                format!("the results folder needs the name `{name}` for itself. Choose another"),
            );
        } else if !names.insert(name.to_lowercase()) {
            self.refuse(at, format!("`{name}` is named twice. Remove or rename one"));
        }
    }

    fn grades(&mut self, written: &IndexMap<Spanned<String>, Points>) -> Vec<(String, Points)> {
        let mut grades: Vec<(String, Points)> = Vec::new();
        for (grade, limit) in written {
            if let Some((other, _)) = grades.iter().find(|(_, other)| other == limit) {
                self.refuse(
                    grade,
                    format!("the grade {other} has the same limit. Give each grade its own"),
                );
            }
            grades.push((grade.get_ref().clone(), *limit));
        }
        grades.sort_by_key(|(_, limit)| *limit);
        grades
    }

    fn late(&mut self, late: &Spanned<Late>) -> Late {
        if late.get_ref().per_day > Points::whole(100) {
            self.refuse(late, "`per_day` is a percent. Write a number from 0 to 100".to_owned());
        }
        *late.get_ref()
    }

    fn deadline(&mut self, written: &Spanned<Time>) -> Deadline {
        let time = *written.get_ref();
        let zone = self.zone.clone().or(time.offset().map(TimeZone::fixed));
        let deadline = time.in_zone(zone.as_ref().unwrap_or(&TimeZone::UTC));
        if zone.is_none() {
            let advice =
                "Add an offset such as +02:00, or put timezone = \"Europe/Helsinki\" at the top";
            self.refuse(written, format!("the deadline is in no time zone. {advice}"));
        } else if time.offset().is_some_and(|own| own != deadline.offset() && own != Offset::UTC) {
            let offset = deadline.strftime("%:z");
            self.refuse(
                written,
                format!("the course's time zone is at {offset} on that day. Leave the offset out"),
            );
        }
        Deadline(deadline)
    }

    /// `late` and `counting` are the course's, for a round that has none of its own.
    fn round(
        &mut self,
        name: &Spanned<String>,
        written: &WrittenRound,
        late: Late,
        counting: Counting,
    ) -> Round {
        if written.exercises.is_empty() {
            self.refuse(
                name,
                "the round has no exercises. Name their folders in `exercises`".to_owned(),
            );
        }
        if let (Some(late), None) = (&written.late, &written.deadline) {
            self.refuse(
                late,
                "the round has no deadline to be late for. Add `deadline`".to_owned(),
            );
        }
        let mut names = HashSet::new();
        let mut exercises: Vec<Exercise> =
            written.exercises.iter().map(|path| self.exercise(path, &mut names)).collect();
        for (name, weight) in &written.weights {
            let is_named = |one: &&mut Exercise| [&one.name, &one.path].contains(&name.get_ref());
            if let Some(exercise) = exercises.iter_mut().find(is_named) {
                exercise.weight = *weight;
            } else {
                let advice = suggest(name.get_ref(), exercises.iter().map(|one| one.name.as_str()));
                self.refuse(
                    name,
                    format!("the round has no exercise `{}`. {advice}", name.get_ref()),
                );
            }
        }
        // Exercises that ask for the same file are told apart by their folders.
        let asked: Vec<String> = exercises.iter().map(|one| one.file.to_lowercase()).collect();
        for Exercise { name, file, .. } in &mut exercises {
            if asked.iter().filter(|other| **other == file.to_lowercase()).count() > 1 {
                *file = format!("{name}/{}", files::file_name(file));
            }
        }
        Round {
            name: name.get_ref().clone(),
            exercises,
            deadline: written.deadline.as_ref().map(|time| self.deadline(time)),
            late: written.late.as_ref().map_or(late, |own| self.late(own)),
            counting: written.attempt.unwrap_or(counting),
            weight: written.weight.unwrap_or(Points::whole(1)),
            must_pass: written.must_pass,
            pass_mark: written.pass_mark,
        }
    }

    fn exercise(&mut self, written: &Spanned<String>, names: &mut HashSet<String>) -> Exercise {
        let path = written.get_ref().replace('\\', "/");
        let path = path.trim_start_matches("./").trim_end_matches('/');
        let name = files::file_name(path);
        self.check_name(written, name, names);
        let mut location = format!("{}/{path}", self.argument.trim_end_matches('/'));
        let is_there = Path::new(&location).is_dir()
            || bundled_file(&format!("{location}/assignment.toml")).is_some();
        if path.split('/').any(|part| ["", ".", ".."].contains(&part)) {
            self.refuse(
                written,
                format!("`{path}` is not inside the course's folder. Move it there, or link to it"),
            );
        } else if !is_there && bundled_names().any(|bundled| bundled == path) {
            location = path.to_owned();
        } else if !is_there {
            let folders = Path::new(self.argument).read_dir().into_iter().flatten().flatten();
            let folders: Vec<String> = folders
                .filter(|entry| entry.path().is_dir())
                .map(|entry| entry.file_name().to_string_lossy().into_owned())
                .collect();
            let advice = suggest(path, folders.iter().map(String::as_str));
            self.refuse(written, format!("there is no folder `{path}` beside {FILE}. {advice}"));
        }
        Exercise {
            name: name.to_owned(),
            path: path.to_owned(),
            file: file_of(&location).unwrap_or(name.to_owned()),
            location,
            weight: Points::whole(1),
        }
    }
}

//! The exercises that are in service, and following the changes to their files.

mod edition;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use tokio::sync::watch;
use walkdir::WalkDir;

pub use self::edition::Edition;
use super::state::{StateFolder, typed_name};
use crate::course::Course;
use crate::error::{Error, Result};
use crate::files::Fingerprint;
use crate::interrupt;
use crate::run::{Isolation, Runner, Settings};

/// How often the files are looked at. Unlike events, looking also works on a network drive, and
/// through a link that is moved to a new release.
const LOOK_EVERY: Duration = Duration::from_secs(1);

/// All that is served at one time.
#[derive(Default)]
pub struct Offering {
    /// The course's title. A lone assignment has none.
    pub title: Option<String>,
    /// Each round's name, with the names of its exercises.
    pub rounds: Vec<(String, Vec<String>)>,
    /// The exercises that work, by name.
    pub editions: HashMap<String, Arc<Edition>>,
    /// What no program may read: the course, every exercise, and the server's own folder.
    pub secrets: Vec<PathBuf>,
    /// How many of the course's and the exercises' latest changes could not be used.
    pub refused_changes: usize,
}

/// Which exercises there are, before any is loaded.
#[derive(Default)]
struct Syllabus {
    title: Option<String>,
    /// The course's folder, unless it is bundled.
    folder: Option<PathBuf>,
    rounds: Vec<(String, Vec<String>)>,
    /// Each exercise's name and location, those of the rounds that are not served too.
    locations: Vec<(String, String)>,
}

/// Loads the exercises, and loads them again when they change.
pub struct Stocker {
    /// The course or the assignment, as the user named it.
    served: String,
    chosen_rounds: Vec<String>,
    running: Settings,
    log: fn(&str),
    syllabus: Syllabus,
    /// The stamp of all the files when they were last loaded.
    loaded: String,
    /// For each exercise whose latest files were refused, their stamp.
    refused: HashMap<String, String>,
}

/// A hash that changes when a file in `folder` does. A bundled assignment changes with the grader.
fn stamp(folder: &str) -> String {
    let is_a_tools =
        |name: &str| name.starts_with('.') && name != ".github" || name == "__pycache__";
    let walk = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !is_a_tools(&entry.file_name().to_string_lossy())
    });
    let mut files = Vec::new();
    for entry in walk.flatten().filter(|entry| entry.file_type().is_file()) {
        let Ok(file) = std::fs::metadata(entry.path()) else { continue };
        let changed = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let changed = changed.unwrap_or_default().as_nanos();
        files.push(format!("{} {} {changed}", entry.path().display(), file.len()));
    }
    files.sort();
    Fingerprint::default().add(env!("CARGO_PKG_VERSION")).add(files.join("\n")).short(16)
}

impl Syllabus {
    fn of(served: &str, chosen_rounds: &[String]) -> Result<Self> {
        let Some(course) = Course::open_with(served, chosen_rounds)? else {
            let name = typed_name(served);
            let rounds = vec![(String::new(), vec![name.clone()])];
            return Ok(Self {
                rounds,
                locations: vec![(name, served.to_owned())],
                ..Self::default()
            });
        };
        let rounds = course.chosen_rounds(chosen_rounds)?.into_iter().map(|round| {
            (round.name.clone(), round.exercises.iter().map(|one| one.name.clone()).collect())
        });
        let locations = course.exercises().map(|one| (one.name.clone(), one.location.clone()));
        let (rounds, locations) = (rounds.collect(), locations.collect());
        Ok(Self { title: Some(course.title), folder: course.folder, rounds, locations })
    }
}

impl Offering {
    /// Whether the exercise is meant to be served, whether or not it works.
    pub fn lists(&self, name: &str) -> bool {
        self.rounds.iter().flat_map(|(_, names)| names).any(|own| own == name)
    }
}

impl Stocker {
    /// Fails if the machine has no sandbox, or the course cannot be read.
    pub fn new(served: &str, rounds: &[String], running: &Settings, log: fn(&str)) -> Result<Self> {
        if Runner::new(running.clone())?.isolation == Isolation::None {
            let message = "this machine has no sandbox, and a server runs strangers' programs only in one. `grader doctor` shows what is missing";
            return Err(Error::fault("no-sandbox", message));
        }
        Ok(Self {
            served: served.to_owned(),
            chosen_rounds: rounds.to_vec(),
            running: running.clone(),
            log,
            syllabus: Syllabus::of(served, rounds)?,
            loaded: String::new(),
            refused: HashMap::new(),
        })
    }

    /// Loads every exercise. One that is broken keeps no other from being served.
    pub fn first_offering(&mut self, state: &StateFolder) -> Result<Offering> {
        self.loaded = self.whole_stamp();
        let (offering, mut errors) = self.restock(state, &Offering::default());
        interrupt::check()?;
        let last = errors.pop_if(|_| offering.editions.is_empty());
        for (name, error) in errors {
            (self.log)(&format!("{name} is not in service: {error}"));
        }
        last.map_or(Ok(offering), |(_, error)| Err(error))
    }

    /// Until Ctrl-C, puts each change into `offering` once the files have stopped changing.
    pub fn follow_changes(mut self, state: &StateFolder, offering: &watch::Sender<Arc<Offering>>) {
        let mut seen = self.loaded.clone();
        while interrupt::check().is_ok() {
            std::thread::sleep(LOOK_EVERY);
            let before = std::mem::replace(&mut seen, self.whole_stamp());
            if seen != before || seen == self.loaded {
                continue;
            }
            self.loaded = seen.clone();
            let syllabus = Syllabus::of(&self.served, &self.chosen_rounds);
            let course_error = syllabus.map(|syllabus| self.syllabus = syllabus).err();
            let old = offering.borrow().clone();
            let (mut new, errors) = self.restock(state, &old);
            new.refused_changes += usize::from(course_error.is_some());
            let is_new = |edition: &&Arc<Edition>| {
                old.editions.get(&edition.name).is_none_or(|old| old.stamp != edition.stamp)
            };
            let new = Arc::new(new);
            offering.send_replace(new.clone());
            for edition in new.editions.values().filter(is_new) {
                (self.log)(&format!("{} has changed, and the change is in service", edition.name));
            }
            let course_error = course_error.map(|error| ("the course".to_owned(), error));
            for (name, error) in course_error.into_iter().chain(errors) {
                (self.log)(&format!("the change to {name} is not in service: {error}"));
            }
        }
    }

    fn whole_stamp(&self) -> String {
        let real = |path: &str| Path::new(path).canonicalize().unwrap_or_default();
        let top = real(&self.served);
        let locations = self.syllabus.locations.iter().map(|(_, location)| location);
        let outside = locations.filter(|location| !real(location).starts_with(&top));
        outside.chain([&self.served]).map(|folder| stamp(folder)).collect()
    }

    /// Loads the exercises that differ from `old`'s. Where that fails, `old`'s stays.
    fn restock(&mut self, state: &StateFolder, old: &Offering) -> (Offering, Vec<(String, Error)>) {
        let Syllabus { title, folder, rounds, locations } = &self.syllabus;
        let mut new =
            Offering { title: title.clone(), rounds: rounds.clone(), ..Offering::default() };
        let folders = locations.iter().map(|(_, location)| PathBuf::from(location));
        new.secrets = folders.chain(folder.clone()).chain([state.path.clone()]).collect();
        let mut errors = Vec::new();
        for (name, location) in Vec::from_iter(locations.iter().filter(|(name, _)| new.lists(name)))
        {
            let (now, mut edition) = (stamp(location), old.editions.get(name).cloned());
            let is_current = |edition: &Arc<Edition>| edition.stamp == now;
            if !edition.as_ref().is_some_and(is_current) && self.refused.get(name) != Some(&now) {
                match Edition::load(name, location, now.clone(), &state.copies(), &self.running) {
                    Ok(loaded) => {
                        self.log_warnings(&loaded);
                        self.refused.remove(name);
                        edition = Some(Arc::new(loaded));
                    }
                    Err(error) => {
                        self.refused.insert(name.clone(), now.clone());
                        errors.push((name.clone(), error));
                    }
                }
            }
            new.refused_changes += usize::from(!edition.as_ref().is_some_and(is_current));
            new.secrets.extend(edition.iter().flat_map(|edition| edition.secrets.clone()));
            new.editions.extend(edition.map(|edition| (name.clone(), edition)));
        }
        (new, errors)
    }

    fn log_warnings(&self, edition: &Edition) {
        let closed = edition.open.as_ref().err().map(|why| format!("it has no self-check: {why}"));
        for warning in edition.whole.warnings.iter().chain(&closed) {
            (self.log)(&format!("warning: {}: {warning}", edition.name));
        }
    }
}

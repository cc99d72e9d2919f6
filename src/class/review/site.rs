//! What the review answers to a request that has been let in: the report's files, and decisions.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::claims::Claims;
use super::decide::{Proposal, ReviewedClass, SaveOutcome};
use crate::class::rounds::CourseResults;
use crate::class::{html, overrides};
use crate::error::{Error, Result};
use crate::text::visible;

/// The report of one assignment, or of a course with a folder for each round and exercise.
pub struct Site {
    /// The results folder, with no links in its path.
    folder: PathBuf,
    course: Option<CourseResults>,
    claims: Mutex<Claims>,
}

/// A tab that asks about marking.
#[derive(Deserialize)]
struct Marker {
    /// A name that the tab has made up.
    tab: String,
    /// The assistant's name, if not that of this machine's user.
    by: Option<String>,
    /// The key of the student whose page it shows. It is empty on the overview.
    key: String,
}

fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(body).map_err(|cause| Error::Usage(format!("not saved: {cause}")))
}

/// The folder in `parent` whose name is spelt `segment` in an address. No path is made of a request.
fn subfolder(parent: &Path, segment: &str) -> Option<PathBuf> {
    let mut entries = parent.read_dir().ok()?.flatten();
    let is_named = |entry: &std::fs::DirEntry| {
        html::in_address(&entry.file_name().to_string_lossy()) == segment
    };
    entries
        .find(is_named)
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .map(|entry| entry.path())
}

impl Site {
    /// `folder` is the results folder of an assignment or of a course.
    pub fn open(folder: &Path) -> Result<Self> {
        let course = CourseResults::existing(folder);
        let folder = match &course {
            Some(course) => course.folder().to_owned(),
            None => ReviewedClass::open(folder)?.folder().to_owned(),
        };
        Ok(Self { folder, course, claims: Mutex::default() })
    }

    /// The results folder that `path` leads into, and the rest of the path.
    pub(super) fn locate<'a>(&self, path: &'a str) -> (PathBuf, &'a str) {
        let in_exercise = || {
            let (round, rest) = path.split_once('/').filter(|_| self.course.is_some())?;
            let (exercise, rest) = rest.split_once('/')?;
            Some((subfolder(&subfolder(&self.folder, round)?, exercise)?, rest))
        };
        in_exercise().unwrap_or((self.folder.clone(), path))
    }

    fn course_at(&self, folder: &Path) -> Option<&CourseResults> {
        self.course.as_ref().filter(|_| folder == self.folder)
    }

    /// Brings the pages of `folder` up to date, since an overrides file may be edited by hand.
    pub(super) fn catch_up(&self, folder: &Path) -> Result<()> {
        if let Some(course) = self.course_at(folder) {
            return course.refresh().map(drop);
        }
        let review = ReviewedClass::open(folder)?;
        if review.is_behind()? {
            CourseResults::changing(folder, || review.catch_up())?;
        }
        Ok(())
    }

    /// Does what a page of `folder` asks for. `None` if there is no such request.
    pub(super) fn answer(
        &self,
        folder: &Path,
        request: &str,
        body: &[u8],
    ) -> Option<Result<Value>> {
        Some(match (self.course_at(folder), request) {
            (Some(course), "save") => decide_about_round(course, body),
            (None, "preview") => preview(folder, body),
            (None, "save") => save(folder, body),
            (None, "claim") => read(body).map(|marker| self.claim(folder, marker)),
            (None, "next-unmarked") => {
                read(body).and_then(|marker| self.next_unmarked(folder, marker))
            }
            _ => return None,
        })
    }

    /// Notes which student a tab has open, and tells who else has.
    fn claim(&self, folder: &Path, Marker { tab, by, key }: Marker) -> Value {
        let mut claims = self.claims.lock().unwrap_or_else(PoisonError::into_inner);
        let page = (folder.to_owned(), key);
        let answer = json!({ "other": claims.holder(&page, &tab).map(visible::line) });
        claims.take(page, &tab, &by.unwrap_or_else(overrides::user_name));
        answer
    }

    /// Gives a tab the next student who awaits marking and is open in no other tab.
    fn next_unmarked(&self, folder: &Path, Marker { tab, by, key }: Marker) -> Result<Value> {
        let unmarked = ReviewedClass::open(folder)?.unmarked_after(&key)?;
        let mut claims = self.claims.lock().unwrap_or_else(PoisonError::into_inner);
        let mut pages = unmarked.iter().map(|key| (folder.to_owned(), key.clone()));
        let free = pages.find(|page| claims.holder(page, &tab).is_none());
        let answer = json!({ "key": free.as_ref().map(|(_, key)| key), "left": unmarked.len() });
        if let Some(page) = free {
            claims.take(page, &tab, &by.unwrap_or_else(overrides::user_name));
        }
        Ok(answer)
    }
}

fn preview(folder: &Path, body: &[u8]) -> Result<Value> {
    let mut preview = ReviewedClass::open(folder)?.preview(&read::<Vec<Proposal>>(body)?)?;
    for one in &mut preview.moves {
        one.student = visible::line(&one.student);
    }
    Ok(json!(preview))
}

fn save(folder: &Path, body: &[u8]) -> Result<Value> {
    let (review, changes) = (ReviewedClass::open(folder)?, read::<Vec<Proposal>>(body)?);
    Ok(match CourseResults::changing(folder, || review.save(&changes))? {
        SaveOutcome::Published(published) => json!({ "moved": published.moves.len() }),
        SaveOutcome::Waiting => json!({ "waiting": true }),
    })
}

fn decide_about_round(course: &CourseResults, body: &[u8]) -> Result<Value> {
    #[derive(Deserialize)]
    struct RoundChange {
        round: String,
        #[serde(flatten)]
        change: Proposal,
    }
    let [RoundChange { round, change }] = read(body)?;
    let by = change.by.unwrap_or_else(overrides::user_name);
    let totals = course.decide(&round, vec![change.decision], &by)?;
    Ok(json!({ "moved": totals.rounds.iter().map(|round| round.moves.len()).sum::<usize>() }))
}

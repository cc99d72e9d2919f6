//! Makes, previews and undoes decisions, and publishes the class again. No program runs.

use std::path::Path;

use serde::Deserialize;

use super::complete::completed;
use super::preview::Preview;
use crate::class::common_faults;
use crate::class::identity::key;
use crate::class::overrides::{self, Decision, Overrides, Subject};
use crate::class::publish::{self, Contents, Published};
use crate::class::standing::Standings;
use crate::class::store::{Store, Turn};
use crate::class::student_files::{self, Drawn};
use crate::error::{Error, Result, bad_file};
use crate::files;
use crate::text::{count, suggest, visible};

/// A decision, and what its maker was looking at.
#[derive(Deserialize)]
pub struct Proposal {
    #[serde(flatten)]
    pub decision: Decision,
    /// The [`Overrides::version`] of its subject on the page that it came from.
    pub seen: Option<String>,
    /// Who makes it, if not the user of this machine.
    pub by: Option<String>,
}

/// What saving a decision led to.
pub enum SaveOutcome {
    Published(Box<Published>),
    /// A run is under way or was stopped. It applies the decision when it finishes.
    Waiting,
}

/// A results folder that is open for decisions. Others may have it open too.
pub struct ReviewedClass {
    store: Store,
}

/// The overrides file with some changes in it, not yet written.
struct Draft {
    source: String,
    overrides: Overrides,
    /// The class without the changes.
    before: Standings,
}

/// The submission that a decision is about. Refuses one about nobody.
fn submission_tag(decision: &Decision, class: &Standings, overrides: &Overrides) -> Result<String> {
    let subject = decision.subject();
    let name = subject.name();
    let is_undo = matches!(decision, Decision::Undo { .. });
    if is_undo && !overrides.has(&subject) {
        return Err(Error::Usage(format!("there is no such decision about {name} to undo")));
    }
    if let Subject::Fault(_) = subject {
        if is_undo || class.fault_keys().contains(name) {
            return Ok(String::new());
        }
        let advice = "`grader review RESULTS faults` lists the faults and their keys";
        return Err(Error::Usage(format!("nobody has the fault {name}. {advice}")));
    }
    if matches!(decision, Decision::Extend { .. }) {
        let advice = "Name the results folder of a whole course";
        return Err(Error::Usage(format!(
            "only a round of a course has a deadline to extend. {advice}"
        )));
    }
    let may_be_a_member = matches!(subject, Subject::Score(_) | Subject::Adjustments(_));
    match class.find(name).or(class.group_of(name).filter(|_| may_be_a_member)) {
        Some(student) => Ok(student.record.submission_tag()),
        None if is_undo => Ok(String::new()),
        None => {
            let ids = class.students.iter().map(|student| student.record.who.id.as_str());
            Err(Error::Usage(format!("there is no student {name}. {}", suggest(name, ids))))
        }
    }
}

impl ReviewedClass {
    /// Refuses a folder that no run has made.
    pub fn open(folder: &Path) -> Result<Self> {
        let advice = "it is not a results folder. Name the --out folder of `grader grade`";
        Ok(Self { store: Store::existing(folder)?.ok_or_else(|| bad_file(folder, advice))? })
    }

    /// The results folder.
    pub fn folder(&self) -> &Path {
        &self.store.folder
    }

    fn contents(&self, turn: &Turn) -> Result<Contents> {
        Contents::of(&self.store, turn)
    }

    fn publish(&self, turn: &Turn, contents: Contents, drawn: &Drawn) -> Result<SaveOutcome> {
        if !contents.info.finished {
            return Ok(SaveOutcome::Waiting);
        }
        let info = contents.info.clone();
        let published = publish::class(&self.store, turn, contents, drawn)?;
        self.store.save_info(&info)?;
        Ok(SaveOutcome::Published(Box::new(published)))
    }

    /// Writes every file again, with what was edited by hand.
    pub fn refresh(&self) -> Result<SaveOutcome> {
        let turn = self.store.take_turn()?;
        self.publish(&turn, self.contents(&turn)?, &Drawn::new())
    }

    /// Whether the overrides file has been edited since the reports were written.
    pub fn is_behind(&self) -> Result<bool> {
        Ok(!publish::is_current(&self.store)?)
    }

    /// The keys of the others who await marking, from the student with this key on and round again.
    pub fn unmarked_after(&self, key: &str) -> Result<Vec<String>> {
        let mut contents = self.contents(&self.store.take_turn()?)?;
        let overrides = Overrides::of_folder(self.folder(), contents.info.max_score)?;
        let mut class = contents.standings(&overrides).students;
        let start = class.iter().position(|student| student.key() == key).unwrap_or(0);
        class.rotate_left(start);
        class.retain(|student| student.awaits_marking() && student.group.is_none());
        Ok(class.iter().map(|student| student.key()).filter(|other| other != key).collect())
    }

    /// Writes the files that an edit of the overrides file has outdated.
    pub fn catch_up(&self) -> Result<SaveOutcome> {
        let turn = self.store.take_turn()?;
        self.publish(&turn, self.contents(&turn)?, &publish::drawn(&self.store))
    }

    fn draft(&self, contents: &mut Contents, changes: &[Proposal]) -> Result<Draft> {
        let path = self.folder().join(overrides::FILE);
        let max_score = contents.info.max_score;
        let mut source = overrides::read_source(self.folder())?;
        let current = Overrides::parse(&source, &path, max_score)?;
        let before = contents.standings(&current);
        for Proposal { decision, seen, by } in changes {
            let decision = match before.find(decision.subject().name()) {
                Some(student) => completed(decision.clone(), student, &self.store)?,
                None => decision.clone(),
            };
            let subject = decision.subject();
            let tag = submission_tag(&decision, &before, &current)?;
            if seen.as_ref().is_some_and(|seen| *seen != current.version(&subject, &tag)) {
                let message = "this page is out of date: somebody has decided this, or a later submission was graded. Nothing was saved. Reload the page";
                return Err(Error::review("out-of-date", message));
            }
            let by = by.clone().unwrap_or_else(overrides::user_name);
            source = overrides::edited(&source, &decision, &tag, &by)
                .map_err(|cause| bad_file(&path, cause))?;
        }
        let overrides = Overrides::parse(&source, Path::new("not saved"), max_score)?;
        Ok(Draft { source, overrides, before })
    }

    /// What these changes would do. Nothing is written.
    pub fn preview(&self, changes: &[Proposal]) -> Result<Preview> {
        let mut contents = self.contents(&self.store.take_turn()?)?;
        let Draft { overrides, before, .. } = self.draft(&mut contents, changes)?;
        let decisions: Vec<Decision> =
            changes.iter().map(|change| change.decision.clone()).collect();
        Ok(Preview::new(&mut contents, &before, &decisions, &overrides))
    }

    /// Writes all of the changes or none, and then the reports that they touch.
    pub fn save(&self, changes: &[Proposal]) -> Result<SaveOutcome> {
        let turn = self.store.take_turn()?;
        let mut contents = self.contents(&turn)?;
        let draft = self.draft(&mut contents, changes)?;
        let drawn = publish::drawn(&self.store);
        if contents.info.finished {
            publish::withdraw(&self.store, &contents.earlier)?;
        }
        files::replace(&self.folder().join(overrides::FILE), draft.source)?;
        self.publish(&turn, contents, &drawn)
    }

    /// Drops a student from the store, with any score.
    pub fn forget(&self, id: &str) -> Result<SaveOutcome> {
        let turn = self.store.take_turn()?;
        let mut contents = self.contents(&turn)?;
        if !contents.info.finished {
            let advice = "a run is under way or was stopped. Let `grader grade` finish first";
            return Err(bad_file(self.folder(), advice));
        }
        let key = key(id);
        if contents.info.roll.remove(&key).is_none() {
            return Err(Error::Usage(format!("the store holds no student {id}")));
        }
        contents.records.whole.remove(&key);
        student_files::withdraw(&self.store, &key)?;
        self.store.remove_student(&key)?;
        self.publish(&turn, contents, &Drawn::new())
    }

    /// The class's faults and their keys, as the terminal shows them.
    pub fn list_faults(&self) -> Result<String> {
        let mut contents = self.contents(&self.store.take_turn()?)?;
        let overrides = Overrides::of_folder(self.folder(), contents.info.max_score)?;
        let class = contents.standings(&overrides);
        let mut list = String::new();
        for fault in common_faults::of(&class.students) {
            let students = count(fault.losses.len(), "student");
            list += &format!("{students}, {} points in all: {}\n", fault.cost(), fault.title());
            for part in &fault.parts {
                list += &format!("    {}\n", crate::text::shell_word(part.key));
            }
        }
        Ok(if list.is_empty() {
            "No faults were found.\n".to_owned()
        } else {
            visible::lines(&list)
        })
    }
}

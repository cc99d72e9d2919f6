//! Writes a round's files from its exercises' folders. Each is of the latest run and the latest
//! decisions, or is not there.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::choice::{Choice, Counted};
use super::feedback;
use super::history::{ROUND, RoundInfo};
use super::people::{self, Known, Person};
use super::score::{RoundScore, Scorer, extension};
use crate::class::identity::key;
use crate::class::overrides::Overrides;
use crate::class::publish::{self, Filled};
use crate::class::sheet::{Mark, Sheet};
use crate::class::store::Store;
use crate::class::student_files::feedback_path;
use crate::class::warning::{Warning, WarningKind};
use crate::class::{copies, exports};
use crate::course::{Deadline, Round, weighted};
use crate::error::{Doing, Result};
use crate::files::{self, Fingerprint};
use crate::points::Points;

/// The name of the latest [`RoundResult`] in the round's store.
const SCORES: &str = "scores";
/// The name of the hash of all that the round's files were drawn from, while they are whole.
const DRAWN: &str = "drawn";

/// A round's decisions may come before its maximum is known.
pub const NO_MAXIMUM: Points = Points::whole(1_000_000_000);

/// A whole round, as it was last published.
#[derive(Serialize, Deserialize)]
pub struct RoundResult {
    pub max_points: Points,
    pub pass_mark: Points,
    /// In the order of their ids.
    pub students: Vec<RoundScore>,
    /// The ids in the round's decisions that are nobody's in this round.
    pub strangers: BTreeSet<String>,
    /// What a person must settle that is no one student's.
    pub concerns: Vec<String>,
    /// What staff should know before they upload.
    pub notices: Vec<String>,
    /// The name of the filled-in sheet, and how many rows were filled in.
    pub sheet: Option<(String, usize)>,
}

/// One round's folder, and what it is published by.
pub struct RoundFolder<'a> {
    pub store: Store,
    pub round: &'a Round,
    pub roster: &'a [Known],
}

impl RoundFolder<'_> {
    /// What the round's runs have stored, if there has been one.
    pub fn info(&self) -> Result<Option<RoundInfo>> {
        self.store.essential(ROUND)
    }

    /// The round's own decisions.
    pub fn overrides(&self) -> Result<Overrides> {
        Overrides::of_folder(&self.store.folder, NO_MAXIMUM)
    }

    /// The round as it was last published, which may be out of date.
    pub fn last_result(&self) -> Option<RoundResult> {
        self.store.aid(SCORES)
    }

    /// The store of one of the round's exercises.
    pub fn exercise(&self, name: &str) -> Result<Option<Store>> {
        Store::existing(&self.store.folder.join(name))
    }

    /// Removes the files that speak for the whole round, the one to upload first.
    pub fn withdraw(&self) -> Result<()> {
        if let Some((name, _)) = self.last_result().and_then(|last| last.sheet) {
            self.store.withdraw_filled(&name)?;
        }
        ["feedback.zip", "grades.csv", &format!("store/{DRAWN}")]
            .into_iter()
            .try_for_each(|name| self.store.remove(name))
    }

    fn own_stamp(&self) -> Result<Fingerprint> {
        let rules = serde_json::to_vec(&(self.round, self.roster)).doing("write JSON")?;
        Ok(Fingerprint::default().add(rules).add(self.store.checksum_of(ROUND)))
    }

    /// Changes whenever the round's files would.
    fn stamp(&self) -> Result<String> {
        let mut stamp = self.own_stamp()?.add(publish::decisions_hash(&self.store)?);
        for exercise in &self.round.exercises {
            if let Some(store) = self.exercise(&exercise.name)? {
                stamp =
                    stamp.add(publish::decisions_hash(&store)?).add(publish::drawn_hash(&store));
            }
        }
        Ok(stamp.short(16))
    }

    /// The round's result, if its files are up to date.
    pub fn current_result(&self) -> Result<Option<RoundResult>> {
        let is_current = self.store.aid(DRAWN) == Some(self.stamp()?);
        Ok(if is_current { self.last_result() } else { None })
    }

    /// A group has the latest deadline that any of its members has.
    fn deadlines<'p>(
        &self,
        people: &'p [Person],
        overrides: &Overrides,
    ) -> BTreeMap<&'p str, Deadline> {
        let mut deadlines: BTreeMap<&str, Deadline> = BTreeMap::new();
        for person in people {
            let extended =
                extension(self.round, overrides, person.own_ids.iter().chain(&person.group_ids));
            let Some(own) = extended.or(self.round.deadline.clone()) else { continue };
            for hand_in in &person.hand_ins {
                if deadlines.get(&**hand_in).is_none_or(|other| *other < own) {
                    deadlines.insert(hand_in, own.clone());
                }
            }
        }
        deadlines
    }

    /// Every exercise's results. `None` if one has not been graded to its end.
    fn counted(
        &self,
        info: &RoundInfo,
        deadlines: &BTreeMap<&str, Deadline>,
    ) -> Result<Option<Vec<Counted>>> {
        let stamp = self.own_stamp()?.add(serde_json::to_vec(deadlines).doing("write JSON")?).hex();
        let choice = Choice { round: self.round, info, deadlines, stamp };
        let count = |name: &String| match self.exercise(name)? {
            Some(store) if info.exercises.contains_key(name) => choice.count(&store, name),
            _ => Ok(None),
        };
        self.round.exercises.iter().map(|exercise| count(&exercise.name)).collect()
    }

    fn write_feedback(
        &self,
        scorer: &Scorer,
        people: &[Person],
        result: &RoundResult,
    ) -> Result<()> {
        let folder = &self.store.folder;
        let text = |score: &RoundScore| {
            feedback::text(folder, self.round, scorer.info, result.max_points, score)
        };
        let (mut written, mut addressed) = (HashSet::new(), HashSet::new());
        let mut zip = exports::FeedbackZip::default();
        for (person, score) in
            people.iter().zip(&result.students).filter(|(_, score)| score.has_work)
        {
            let (key, own) = (key(person.known.id()), text(score)?);
            files::replace(&folder.join(feedback_path(&key)), &own)?;
            written.insert(format!("{key}.txt"));
            match &person.group_feedback_file {
                // What staff decided about one member is not for the others to read.
                Some(name) if addressed.insert(name) => {
                    let group = scorer.score(&Person { own_ids: Vec::new(), ..person.clone() });
                    zip.add(&key, std::slice::from_ref(name), text(&group)?.as_bytes())?;
                }
                Some(_) => {}
                None => zip.add(&key, &person.feedback_files, own.as_bytes())?,
            }
        }
        copies::keep_only(&folder.join("feedback"), |name| written.contains(name))?;
        zip.write(folder)
    }

    fn write_grades(&self, students: &[RoundScore]) -> Result<()> {
        let names = self.round.exercises.iter().map(|exercise| &*exercise.name);
        let header =
            ["id", "name"].into_iter().chain(names).chain(["points", "without_penalty", "note"]);
        let row = |score: &RoundScore| {
            let points = score
                .exercises
                .iter()
                .map(|exercise| exercise.points)
                .chain([score.points, score.without_penalty]);
            let person = [score.student.id().to_owned(), score.student.name.clone()];
            let by_hand = score.set_by_hand.iter().map(|(_, reason)| format!("override: {reason}"));
            let notes = by_hand
                .chain(score.adjustments.iter().map(|one| one.remark()))
                .chain(score.warnings.clone());
            person
                .into_iter()
                .chain(points.map(exports::points_cell))
                .chain([Vec::from_iter(notes).join("; ")])
                .collect::<Vec<_>>()
        };
        exports::write_table(
            &self.store.folder.join("grades.csv"),
            header,
            students.iter().map(row),
        )
    }

    /// Fills in the sheet, and adds what staff should know of it to `result`.
    fn fill(
        &self,
        sheet: &Sheet,
        has_penalties: bool,
        people: &[Person],
        result: &mut RoundResult,
    ) -> Result<Filled> {
        let mark = |(person, own): (&Person, &RoundScore)| {
            let row = person.row.filter(|&row| own.has_work && sheet.excuse(row).is_none())?;
            let score = if has_penalties { own.points } else { own.without_penalty }?;
            Some(Mark { row, score, max_score: result.max_points })
        };
        let marks: Vec<Mark> = people.iter().zip(&result.students).filter_map(mark).collect();
        result.notices.extend(sheet.notice_of_extra_points(&marks));
        result.sheet = Some((sheet.settings.copy_name.clone(), marks.len()));
        Filled::expect(&self.store, sheet, &marks)
    }

    /// Writes every file of the round. `None` if its latest run has not ended.
    pub fn publish(&self) -> Result<Option<RoundResult>> {
        self.withdraw()?;
        let Some(info) = self.info()?.filter(|info| info.finished) else { return Ok(None) };
        let overrides = self.overrides()?;
        let mut sheet = info.sheet.as_ref().map(|kept| self.store.sheet(kept)).transpose()?;
        let (mut people, notices) =
            people::of(&self.round.name, &info, sheet.as_mut(), self.roster);
        let strangers = add_strangers(&mut people, &overrides);
        if let Some(sheet) = &sheet {
            for person in people.iter_mut().filter(|person| !person.hand_ins.is_empty()) {
                person.warnings.extend(person.row.and_then(|row| closed_row(sheet, row)));
            }
        }
        let deadlines = self.deadlines(&people, &overrides);
        let Some(counted) = self.counted(&info, &deadlines)? else { return Ok(None) };
        let scorer = Scorer {
            round: self.round,
            info: &info,
            overrides: &overrides,
            deadlines: &deadlines,
            counted: &counted,
        };
        let exercises =
            || self.round.exercises.iter().map(|one| (&info.exercises[&one.name], one.weight));
        let pass_marks = exercises().map(|(about, weight)| weighted(about.pass_mark, weight));
        let concerns = self.round.exercises.iter().zip(&counted).flat_map(|(exercise, counted)| {
            counted.published.concerns.iter().map(|concern| format!("{}: {concern}", exercise.name))
        });
        let mut result = RoundResult {
            max_points: exercises().map(|(about, weight)| weighted(about.max_score, weight)).sum(),
            pass_mark: self.round.pass_mark.unwrap_or(pass_marks.sum()),
            students: people.iter().map(|person| scorer.score(person)).collect(),
            strangers,
            concerns: concerns.collect(),
            notices,
            sheet: None,
        };
        let by_sheet = sheet.as_ref().filter(|sheet| sheet.is_canvas()).map(|_| "Canvas");
        let system = info.penalising_system.as_deref().or(by_sheet);
        let has_penalties = self.round.late.on_sheet.unwrap_or(system.is_none());
        if !has_penalties && result.students.iter().any(|own| own.points != own.without_penalty) {
            let advice = match sheet {
                Some(_) => {
                    "so the sheet has none of ours. If it takes none, set `on_sheet = true` in `late`"
                }
                None => "so give it the column without_penalty of grades.csv",
            };
            let system = system.unwrap_or("The course system");
            result.notices.push(format!("{system} takes its own late penalties, {advice}"));
        }
        let filled = sheet
            .as_ref()
            .map(|sheet| self.fill(sheet, has_penalties, &people, &mut result))
            .transpose()?;
        // Before the files that it names, so that they can be withdrawn whatever stops this.
        self.store.save_aid(SCORES, &result)?;
        self.write_feedback(&scorer, &people, &result)?;
        self.write_grades(&result.students)?;
        filled.map(|filled| filled.write(&self.store)).transpose()?;
        self.store.save_aid(DRAWN, &self.stamp()?)?;
        Ok(Some(result))
    }
}

fn closed_row(sheet: &Sheet, row: usize) -> Option<Warning> {
    let why = match sheet.excuse(row) {
        Some(excuse) => format!("the grade sheet says {excuse}, which was left as it is"),
        None if sheet.is_locked(row) => {
            "the grade sheet says that this grade cannot be changed, so Moodle will skip it"
                .to_owned()
        }
        None => return None,
    };
    Some(Warning::plain(WarningKind::ClosedRow, why))
}

/// Adds those whom only a decision names, since other rounds may know them. Returns their ids.
fn add_strangers(people: &mut Vec<Person>, overrides: &Overrides) -> BTreeSet<String> {
    let known: HashSet<&String> =
        people.iter().flat_map(|one| one.own_ids.iter().chain(&one.group_ids)).collect();
    let named = overrides
        .students
        .keys()
        .chain(overrides.adjustments.keys())
        .chain(overrides.extensions.keys());
    let strangers: BTreeSet<String> = named.filter(|id| !known.contains(id)).cloned().collect();
    people.extend(strangers.iter().map(|id| Person {
        known: Known { ids: vec![id.clone()], name: String::new() },
        own_ids: vec![id.clone()],
        ..Person::default()
    }));
    strangers
}

//! Where each student stands: the store's records, laid against the sheet and the decisions.

use std::collections::HashSet;

use super::identity::Identity;
use super::overrides::{Adjustment, Overrides, with_score};
use super::results::Student;
use super::sheet::{Absent, Mark, Matched, Member, Placement, Sheet};
use super::store::{Earlier, Origin, Presence, Record, Records, RunInfo, Snapshot};
use super::warning::{Warning, WarningKind};
use crate::error::Error;
use crate::result::{Graded, Overridden, Status};
use crate::text::natural_key;

/// One row of every report of the class.
pub struct Standing {
    pub record: Record,
    pub origin: Origin,
    /// The record's brief result, after the decisions.
    pub result: Graded,
    pub placement: Placement,
    /// Beside the result's own error.
    pub warnings: Vec<Warning>,
    /// The warnings that staff have recorded as dealt with.
    pub settled: Vec<Warning>,
    pub looked_at: bool,
    /// The points that staff added or took, a member's group's first.
    pub adjustments: Vec<Adjustment>,
    /// The group's record, for a member who has a score apart from the group's.
    pub group: Option<Box<Record>>,
    /// The submission that a score set by hand was first applied to.
    set_for: Option<String>,
}

/// A result of `record` after the decisions about its submission.
fn decided(record: &Record, result: Graded, overrides: &Overrides) -> Graded {
    Adjustment::added_to(&overrides.adjustments_of(&record.who.id), overrides.apply(record, result))
}

impl Standing {
    /// As far as the download and the decisions tell.
    pub fn new(record: Record, origin: Origin, info: &RunInfo, overrides: &Overrides) -> Self {
        let result = decided(&record, record.result.clone(), overrides);
        let mut warnings = Vec::new();
        if let Some(setback) = &record.setback {
            let why = format!("the score is an earlier run's: {setback}");
            let advice = "Mend the cause, and grade again.";
            warnings.push(Warning { kind: WarningKind::EarlierScore, why, advice });
        } else if origin == Origin::Stored && record.grading != info.grading {
            warnings.push(Warning {
                kind: WarningKind::EarlierScore,
                why: "the score is from other cases or settings or an older grader, and this download lacks the submission".to_owned(),
                advice: "Grade a download that has it.",
            });
        }
        if info.roll.get(&record.who.key()) == Some(&Presence::Newer) {
            let why = "the download has an older submission than the one graded before, so the newer one stays. To go back to the older, add --allow-older";
            warnings.push(Warning::plain(WarningKind::Download, why.to_owned()));
        }
        let caution = record.who.caution.clone();
        warnings.extend(caution.map(|why| Warning::plain(WarningKind::Download, why)));
        let outdated = overrides.outdated(&record).into_iter();
        warnings.extend(outdated.map(|why| Warning::plain(WarningKind::OutdatedDecision, why)));
        Self {
            placement: Placement::of_download(&record.who),
            looked_at: overrides.is_looked_at(&record),
            adjustments: overrides.adjustments_of(&record.who.id),
            group: None,
            set_for: None,
            settled: Vec::new(),
            record,
            origin,
            result,
            warnings,
        }
    }

    /// `result`, which is the record's or a member's group's, after all decisions about this row.
    pub fn decide(&self, result: Graded, overrides: &Overrides) -> Graded {
        let Some(group) = &self.group else { return decided(&self.record, result, overrides) };
        let mut result = decided(group, result, overrides);
        let id = &self.record.who.id;
        let is_current = |named: &String| *named == group.submission_tag();
        if let Some(entry) = overrides
            .students
            .get(id)
            .filter(|entry| entry.submission.as_ref().is_none_or(is_current))
        {
            let overridden =
                Overridden { reason: entry.reason.clone(), automatic_score: result.score };
            result = Graded { overridden: Some(overridden), ..with_score(result, entry.score) };
        }
        Adjustment::added_to(&overrides.adjustments_of(id), result)
    }

    /// Gives a member of this group a row of their own.
    fn set_apart(&mut self, member: Member, info: &RunInfo, overrides: &Overrides) -> Self {
        let Member { id, name, row } = member;
        let is_own = |file: &mut String| file.contains(&format!("_{id}_assignsubmission_"));
        let placement = Placement {
            rows: row.into_iter().filter(|row| self.placement.rows.remove(row)).collect(),
            feedback_files: self.placement.feedback_files.extract_if(.., is_own).collect(),
            late: self.is_late(),
            ..Placement::default()
        };
        let who = Identity { id, name, ..Default::default() };
        // The class's faults and copies are counted for the group alone.
        let record = Record { who, likeness: None, joined_source: None, ..self.record.clone() };
        let mut member = Self::new(record, Origin::Sheet, info, overrides);
        member.group = Some(Box::new(self.record.clone()));
        member.result =
            Graded { findings: Vec::new(), ..member.decide(self.record.result.clone(), overrides) };
        member.adjustments.splice(..0, self.adjustments.clone());
        Self { placement, ..member }
    }

    /// An entry that names no submission still holds after a later one, but not in silence.
    fn notice_resubmission(&mut self, earlier: &Earlier, overrides: &Overrides) {
        let before = earlier.students.get(&self.key()).and_then(|before| before.by_hand.as_ref());
        let entry = overrides.students.get(&self.record.who.id);
        let Some((before, entry)) = before.zip(entry) else { return };
        if entry.submission.is_some()
            || entry.score != before.score
            || entry.reason != before.reason
        {
            return;
        }
        self.set_for = Some(before.submission_tag.clone());
        if before.submission_tag != self.record.submission_tag() {
            let warning = "the override may be outdated: it was set before the latest submission. Set the score again, or undo it";
            self.warnings.push(Warning::plain(WarningKind::OutdatedDecision, warning.to_owned()));
        }
    }

    fn place(&mut self, mut placement: Placement, sheet: &Sheet) {
        for why in std::mem::take(&mut placement.warnings) {
            let advice = "Enter the grade in the course system by hand, or correct the sheet and grade again.";
            self.warnings.push(Warning { kind: WarningKind::NotOnSheet, why, advice });
        }
        if self.result.score.is_some() {
            for excuse in placement.rows.iter().filter_map(|&row| sheet.excuse(row)) {
                let why = format!("the grade sheet says {excuse}, which was left as it is");
                let advice = "If the score should count, enter it in the course system by hand.";
                self.warnings.push(Warning { kind: WarningKind::ClosedRow, why, advice });
            }
            if placement.rows.iter().any(|&row| sheet.is_locked(row)) {
                self.warnings.push(Warning {
                    kind: WarningKind::ClosedRow,
                    why: "the grade sheet says that this grade cannot be changed, so Moodle will skip it".to_owned(),
                    advice: "Unlock the grade in Moodle's gradebook, or enter it there by hand.",
                });
            }
        }
        self.placement = placement;
    }

    /// A score that has been taken back may have gone to the course system, and come back on the sheet.
    fn notice_withdrawn_score(&mut self, earlier: &Earlier, sheet: &Sheet) {
        let had_score =
            earlier.students.get(&self.key()).is_some_and(|before| before.score.is_some());
        let mut grades = self.placement.rows.iter().map(|&row| sheet.grade(row));
        if had_score
            && self.result.score.is_none()
            && let Some(grade) = grades.find(|grade| !grade.is_empty())
        {
            let why = format!("there is no score any more, but the grade sheet still says {grade}");
            self.warnings.push(Warning {
                kind: WarningKind::WithdrawnScore,
                why,
                advice: "Remove it in the course system, unless it should stay.",
            });
        }
    }

    /// What was dealt with for one score must be dealt with again for another.
    fn set_settled_aside(&mut self, overrides: &Overrides) {
        let entry = overrides.settled.get(&self.record.who.id);
        if let Some(entry) = entry.filter(|entry| entry.score == self.result.score) {
            let is_settled = |warning: &Warning| {
                warning.can_be_settled() && entry.warnings.contains(&warning.kind)
            };
            (self.settled, self.warnings) =
                std::mem::take(&mut self.warnings).into_iter().partition(is_settled);
        }
    }

    /// Whether there was no submission, whatever score staff have given since.
    pub fn handed_in_nothing(&self) -> bool {
        self.record.result.status == Status::Missing
    }

    /// The name of the student's files.
    pub fn key(&self) -> String {
        self.record.who.key()
    }

    /// By the download, or by the sheet.
    pub fn is_late(&self) -> bool {
        self.record.who.late || self.placement.late
    }

    /// Whether there is anything to hand back.
    pub fn has_feedback(&self) -> bool {
        self.origin == Origin::Stored || self.result.score.is_some()
    }

    /// The grader or the machine failed this student.
    pub fn is_our_fault(&self) -> bool {
        self.result.status == Status::Error
            || self.record.setback.is_some() && self.result.overridden.is_none()
    }

    /// Staff have yet to mark a group of the program by hand.
    pub fn awaits_marking(&self) -> bool {
        self.result.status == Status::AwaitsMarking
    }

    /// Something is unsettled.
    pub fn needs_a_look(&self) -> bool {
        matches!(self.result.status, Status::NeedsReview | Status::Error)
            || !self.warnings.is_empty()
    }

    /// The row of `results.json`.
    pub fn student(&self) -> Student {
        let result = &self.result;
        Student {
            id: self.record.who.id.clone(),
            name: self.record.who.name.clone(),
            status: result.status,
            score: result.score,
            max_score: result.max_score,
            pass_mark_reached: result.pass_mark_reached,
            program: result.program.clone(),
            isolation: result.isolation,
            submission: self.record.submission.clone(),
            details: (self.origin == Origin::Stored)
                .then(|| format!("students/{}.json", self.key())),
            error: result.error.clone(),
            overridden: result.overridden.clone(),
            repriced: result.repriced.clone(),
            adjustments: self.adjustments.clone(),
            late: self.is_late(),
            handed_in_nothing: self.handed_in_nothing(),
            looked_at: self.looked_at,
            warnings: self.warnings.iter().map(|warning| warning.why.clone()).collect(),
        }
    }

    /// What to remember until the next time.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::new(&self.record, self.origin, &self.result);
        let error = self.result.error.iter().filter(|_| self.result.status != Status::Missing);
        let warnings = self.warnings.iter().map(|warning| &warning.why);
        snapshot.concerns = error.map(|error| &error.message).chain(warnings).cloned().collect();
        snapshot.is_our_fault = self.is_our_fault();
        snapshot.adjustments = self.adjustments.clone();
        if let (Some(by_hand), Some(tag)) = (&mut snapshot.by_hand, &self.set_for) {
            by_hand.submission_tag = tag.clone();
        }
        snapshot
    }
}

/// A whole class, in the order of its ids.
pub struct Standings {
    pub students: Vec<Standing>,
    /// What staff should know before they upload.
    pub notices: Vec<String>,
}

fn without_score(who: Identity, why: &Error, info: &RunInfo) -> Record {
    let blank = Graded {
        title: info.title.clone(),
        max_score: info.max_score,
        pass_mark: info.pass_mark,
        ..Graded::unknown(&info.assignment, Default::default())
    };
    Record::without_submission(who, blank.failed(why))
}

fn lost(key: &str, info: &RunInfo, earlier: &Earlier) -> Record {
    let before = earlier.students.get(key);
    let unnamed = || Identity { id: key.to_owned(), name: key.to_owned(), ..Default::default() };
    let who = before.map_or_else(unnamed, |before| before.who.clone());
    let message = format!(
        "store/{key}.record is missing or damaged. Grade a download that has the submission, set the score by hand, or drop the student with `grader review RESULTS forget`"
    );
    let record = without_score(who, &Error::fault("lost-record", message), info);
    Record { submission: before.and_then(|before| before.submission.clone()), ..record }
}

impl Standings {
    /// Everyone whom the store holds or should hold, and everyone on the sheet.
    pub fn new(
        records: &Records,
        info: &RunInfo,
        earlier: &Earlier,
        overrides: &Overrides,
        mut sheet: Option<&mut Sheet>,
    ) -> Self {
        let standing = |record, origin| Standing::new(record, origin, info, overrides);
        let mut students: Vec<Standing> =
            records.whole.values().map(|record| standing(record.clone(), Origin::Stored)).collect();
        for key in info.roll.keys().filter(|key| !records.whole.contains_key(*key)) {
            students.push(standing(lost(key, info, earlier), Origin::Lost));
        }
        let mut notices = Vec::new();
        if let Some(sheet) = sheet.as_deref_mut() {
            let class: Vec<&Identity> = students.iter().map(|one| &one.record.who).collect();
            let Matched { placements, absent, notices: of_sheet, .. } = sheet.place(&class);
            notices = of_sheet;
            for (student, placement) in students.iter_mut().zip(placements) {
                student.place(placement, sheet);
            }
            for Absent { who, why, placement } in absent {
                let mut student = standing(without_score(who, &why, info), Origin::Sheet);
                student.place(placement, sheet);
                students.push(student);
            }
            for student in &mut students {
                student.notice_withdrawn_score(earlier, sheet);
            }
        }
        let has_own_score = |member: &Member| {
            overrides.students.contains_key(&member.id)
                || overrides.adjustments.contains_key(&member.id)
        };
        let mut ids: HashSet<String> =
            students.iter().map(|one| one.record.who.id.clone()).collect();
        for group in 0..students.len() {
            for member in students[group].placement.members.clone() {
                if has_own_score(&member) && ids.insert(member.id.clone()) {
                    let member = students[group].set_apart(member, info, overrides);
                    students.push(member);
                }
            }
        }
        for student in &mut students {
            student.notice_resubmission(earlier, overrides);
            student.set_settled_aside(overrides);
        }
        students.sort_by_cached_key(|student| natural_key(&student.record.who.id));
        let mut class = Self { students, notices };
        let extra_points =
            sheet.and_then(|sheet| sheet.notice_of_extra_points(&class.marks(sheet)));
        class.notices.extend(extra_points);
        class
    }

    /// The group that has a member with this id.
    pub fn group_of(&self, id: &str) -> Option<&Standing> {
        self.students
            .iter()
            .find(|group| group.placement.members.iter().any(|member| member.id == id))
    }

    /// The student with this id.
    pub fn find(&self, id: &str) -> Option<&Standing> {
        self.students.iter().find(|student| student.record.who.id == id)
    }

    /// The key of every fault that somebody has.
    pub fn fault_keys(&self) -> HashSet<&str> {
        let findings = self.students.iter().flat_map(|student| &student.result.findings);
        findings.flat_map(|finding| &finding.faults).map(|fault| fault.key.as_str()).collect()
    }

    /// The ids and the faults in the decisions that are nobody's.
    pub fn unknown_in(&self, overrides: &Overrides) -> Vec<String> {
        let ids: HashSet<&String> = self.students.iter().map(|one| &one.record.who.id).collect();
        let faults = self.fault_keys();
        let named = overrides
            .students
            .keys()
            .chain(overrides.looked_at.keys())
            .chain(overrides.adjustments.keys())
            .chain(overrides.extensions.keys())
            .chain(overrides.marks.keys())
            .chain(overrides.comments.keys())
            .chain(overrides.settled.keys());
        let mut unknown: Vec<String> = named.filter(|id| !ids.contains(id)).cloned().collect();
        for key in overrides.faults.keys().filter(|key| !faults.contains(key.as_str())) {
            unknown.push(format!("the fault {key}"));
        }
        unknown
    }

    /// The scores that go on the sheet.
    pub fn marks(&self, sheet: &Sheet) -> Vec<Mark> {
        let mut marks = Vec::new();
        for Standing { result, placement, .. } in &self.students {
            let Some(score) = result.score else { continue };
            for &row in placement.rows.iter().filter(|&&row| sheet.excuse(row).is_none()) {
                marks.push(Mark { row, score, max_score: result.max_score });
            }
        }
        marks
    }
}

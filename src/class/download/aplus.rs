//! A+: `[exerciseN_]ID[+ID]_fileN_submissionN`, with the true names in `info.csv`.

use std::collections::{BTreeMap, HashMap};

use super::claim::{Claim, Reading, read_all};
use crate::class::identity::IdSource;
use crate::error::{Error, Result};
use crate::submission::archive::Entry;
use crate::text::pattern;

const LIST: &str = "info.csv";
/// What A+ writes for a student who has no id.
const NO_ID: &str = "None";

/// What a file's name and its row of the list say.
struct File<'a> {
    /// Only in the download of a whole course.
    exercise: Option<&'a str>,
    exercise_title: &'a str,
    ids: &'a str,
    submitters: &'a str,
    time: &'a str,
    number: &'a str,
    original_name: &'a str,
}

impl<'a> File<'a> {
    fn of(path: &'a str, rows: &HashMap<&str, regex_lite::Captures<'a>>) -> Option<Self> {
        let parts =
            pattern!(r"^(?:exercise(\d+)_)?([^/]+)_file\d+_submission(\d+)$").captures(path)?;
        let field = |number| Some(rows.get(path)?.get(number)?.as_str());
        let exercise = parts.get(1).map(|exercise| exercise.as_str());
        let ids = parts.get(2)?.as_str();
        // A course's list has the exercise's id and title after the names.
        let rest = field(4).unwrap_or(ids);
        let split = exercise.and_then(|exercise| rest.split_once(&format!(",{exercise},")));
        let (submitters, exercise_title) = split.unwrap_or((rest, ""));
        Some(Self {
            exercise,
            exercise_title,
            ids,
            submitters,
            time: field(2).unwrap_or_default(),
            number: parts.get(3)?.as_str(),
            original_name: field(3).unwrap_or(path),
        })
    }

    fn claim(&self) -> Claim {
        let members: Vec<&str> = self.ids.split('+').collect();
        let id = if !members.contains(&NO_ID) || self.submitters == self.ids {
            self.ids.to_owned()
        } else if members.len() == 1 {
            self.submitters.to_owned()
        } else {
            format!("{} {}", self.ids, self.submitters)
        };
        let mut claim = Claim::new(IdSource::Listed, &id, self.submitters, self.original_name);
        claim.time = self.time.parse().ok();
        claim.number = self.number.parse().unwrap_or_default();
        claim.origin = String::new();
        if members.len() > 1 {
            claim.who.members = members.into_iter().map(str::to_owned).collect();
        }
        claim
    }
}

/// Refuses to guess which of a course's exercises is to be graded.
fn check_choice(exercises: &BTreeMap<&str, &str>, chosen: &[String]) -> Result<()> {
    let problem = match chosen.iter().find(|id| !exercises.contains_key(id.as_str())) {
        Some(unknown) => format!("no exercise {unknown}"),
        None if chosen.is_empty() && exercises.len() > 1 => {
            format!("{} exercises", exercises.len())
        }
        _ => return Ok(()),
    };
    let advice = if exercises.is_empty() {
        "--exercise is for the download of a whole A+ course. Leave it out".to_owned()
    } else {
        let listed: Vec<String> =
            exercises.iter().map(|(id, title)| format!("{id} ({title})")).collect();
        format!("Name each that is to be graded with --exercise: {}", listed.join(", "))
    };
    Err(Error::Usage(format!("the download holds {problem}. {advice}")))
}

/// `chosen` are the ids of the exercises to read in a whole course's download.
pub fn read(entries: &[Entry], chosen: &[String]) -> Result<Vec<Reading>> {
    let list = match entries.iter().find(|entry| entry.path == LIST) {
        Some(list) => list.text()?,
        None => String::new(),
    };
    // It is written without quoting, so the fields are found from both ends.
    let row = pattern!(r"(?m)^([^,]+),[^,]*,([^,]*),(.*?)(?:,\d+(?:,\d+(?:,(.*),[^,]*,\d+)?)?)?$");
    let rows: HashMap<&str, regex_lite::Captures> =
        row.captures_iter(&list).filter_map(|row| Some((row.get(1)?.as_str(), row))).collect();
    let exercises = entries
        .iter()
        .filter_map(|entry| File::of(&entry.path, &rows))
        .filter_map(|file| Some((file.exercise?, file.exercise_title)))
        .collect();
    check_choice(&exercises, chosen)?;
    let is_chosen =
        |file: &File| chosen.is_empty() || chosen.iter().any(|id| file.exercise == Some(id));
    Ok(read_all(entries, Some(LIST), |entry| match File::of(&entry.path, &rows) {
        Some(file) if !is_chosen(&file) => Reading::Skipped,
        file => file.map(|file| file.claim()).into(),
    }))
}

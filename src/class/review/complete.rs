//! Checks a decision against the student whom it is about, and fills in what only the store knows.

use crate::class::overrides::{Decision, FileLine, Subject};
use crate::class::standing::Standing;
use crate::class::store::{Origin, Store};
use crate::error::{Error, Result};
use crate::text::{count, suggest};

/// `decision` as it is written into the overrides file.
pub fn completed(mut decision: Decision, student: &Standing, store: &Store) -> Result<Decision> {
    let id = &student.record.who.id;
    match &mut decision {
        Decision::Settle { settled, .. } => {
            let warnings = student.warnings.iter().chain(&student.settled);
            settled.warnings =
                warnings.filter(|one| one.can_be_settled()).map(|one| one.kind).collect();
            settled.warnings.dedup();
            settled.score = student.result.score;
            if settled.warnings.is_empty() {
                return Err(Error::Usage(format!(
                    "{id} has no warning to settle. A student who has no score needs one, and an outdated decision is made again or undone"
                )));
            }
        }
        Decision::Mark { met, not_met, .. } => *not_met = criteria_not_met(met, student)?,
        Decision::Comment { place, source, .. } => {
            *source = find_line(place, &sources(student, store)?)?
        }
        Decision::Undo { subject: Subject::Comment(_, place) } if place.file.is_empty() => {
            find_line(place, &sources(student, store)?)?;
        }
        _ => {}
    }
    Ok(decision)
}

fn require_own_submission(student: &Standing) -> Result<()> {
    let id = &student.record.who.id;
    match &student.group {
        Some(group) => Err(Error::Usage(format!(
            "{id} handed in with a group. Mark the group, {}",
            group.who.id
        ))),
        None if student.origin == Origin::Stored && !student.result.groups.is_empty() => Ok(()),
        None => {
            Err(Error::Usage(format!("{id} has no program to mark. Set the score with `score`")))
        }
    }
}

fn criteria_not_met(met: &[String], student: &Standing) -> Result<Vec<String>> {
    require_own_submission(student)?;
    let names: Vec<&str> = student.result.criteria().map(|criterion| &*criterion.name).collect();
    if names.is_empty() {
        let advice = "Give a group `criteria` in assignment.toml, and grade the class again";
        return Err(Error::Usage(format!("the assignment has nothing to mark by hand. {advice}")));
    }
    if let Some(unknown) = met.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(Error::Usage(format!(
            "there is no criterion `{unknown}`. {}",
            suggest(unknown, names)
        )));
    }
    Ok(names.into_iter().map(str::to_owned).filter(|name| !met.contains(name)).collect())
}

fn sources(student: &Standing, store: &Store) -> Result<Vec<(String, String)>> {
    require_own_submission(student)?;
    Ok(store.details(&student.key())?.sources)
}

/// The text of the line at `place`, which gets the main file's name if it has none.
fn find_line(place: &mut FileLine, sources: &[(String, String)]) -> Result<String> {
    let found = sources.iter().find(|(name, _)| place.file.is_empty() || *name == place.file);
    let Some((name, text)) = found else {
        let advice = suggest(&place.file, sources.iter().map(|(name, _)| name.as_str()));
        return Err(Error::Usage(format!("the submission has no file `{}`. {advice}", place.file)));
    };
    place.file.clone_from(name);
    let too_far =
        || Error::Usage(format!("{name} has only {}", count(text.lines().count(), "line")));
    Ok(crate::text::shorten(text.lines().nth(place.line - 1).ok_or_else(too_far)?, 200))
}

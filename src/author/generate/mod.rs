//! Writes cases, and the answers of cases, from the reference.

mod calls;
mod exploration;
mod imitation;
pub mod messages;
mod outputs;
mod strengthening;

pub use self::exploration::follow_seeds;
use self::exploration::{Explored, explore};
use self::outputs::Refresh;
use self::strengthening::Strengthening;
use super::answers::PromptKinds;
use super::case_files::{CaseOrigin, GeneratedFiles};
use super::explore::{Explorer, Vocabulary};
use super::player::ResidentHome;
use super::progress::Progress;
use super::reference;
use super::selection::Groups;
use crate::assignment::generate::Generate;
use crate::error::{Error, Result};
use crate::pipeline::Grader;
use crate::text::pattern;

/// The prompts of a `[generate]` table whose groups can all be folders.
pub fn checked_prompts(settings: &Generate) -> Result<PromptKinds> {
    for group in settings.groups() {
        if !pattern!(r"^[^./\\:][^/\\:]*$").is_match(group)
            || ["files", "submissions"].contains(&group)
        {
            return Err(Error::Author(format!(
                "assignment.toml: \"{group}\" cannot be a group's folder. Use a plain name"
            )));
        }
    }
    PromptKinds::of(settings)
}

/// The cases that exploring gives now, without those that measuring the reference would add.
pub fn explored_cases(
    grader: &Grader,
    settings: &Generate,
    progress: &Progress,
) -> Result<GeneratedFiles> {
    let prompts = checked_prompts(settings)?;
    let mut files = GeneratedFiles::default();
    if !settings.has_only_calls() {
        let mut home = ResidentHome::default();
        let mut explorer = Explorer::of_reference(&grader.builder, &mut home, &prompts, progress)?;
        files = explore(&mut explorer, settings)?.files;
    }
    calls::add(grader, settings, &mut files)?;
    Ok(files)
}

/// Writes the cases, and says what it did.
fn write_cases(grader: &Grader, settings: &Generate, progress: &Progress) -> Result<String> {
    let prompts = checked_prompts(settings)?;
    let (mut files, mut account) = if settings.has_only_calls() {
        Default::default()
    } else {
        dialogues(grader, settings, &prompts, progress)?
    };
    account.extend(calls::add(grader, settings, &mut files)?);
    account.push(files.write(&grader.assignment, GeneratedFiles::marked_in(&grader.assignment)?)?);
    Ok(account.join("\n"))
}

/// Explores the reference and measures it. The lines tell what was found.
fn dialogues(
    grader: &Grader,
    settings: &Generate,
    prompts: &PromptKinds,
    progress: &Progress,
) -> Result<(GeneratedFiles, Vec<String>)> {
    let mut home = ResidentHome::default();
    let mut explorer = Explorer::of_reference(&grader.builder, &mut home, prompts, progress)?;
    let Explored { roads, mut files, mut account } = explore(&mut explorer, settings)?;
    if !roads.is_empty() {
        let most_cases = settings.most_cases();
        let mut strengthening = Strengthening {
            grader,
            explorer: &mut explorer,
            progress,
            suite: roads,
            most_cases,
            added: Vec::new(),
        };
        account.extend(strengthening.run()?);
        let added = strengthening.added;
        let vocabulary = Vocabulary::of(&explorer.roads, prompts);
        let groups = Groups::new(&explorer, &vocabulary, settings.ending_group.as_deref());
        for (road, purpose) in &added {
            files.add(&explorer.roads, *road, groups.of(*road), CaseOrigin::Added(purpose));
        }
    }
    Ok((files, account))
}

/// Does what the assignment calls for, and returns an account of it.
pub fn generate(grader: &Grader, progress: &Progress) -> Result<String> {
    let assignment = &*grader.assignment;
    super::folder::own_folder(assignment)?;
    let reference = reference::program(&grader.builder)?;
    // Beside a table, a pair is likely the handout's, which the reference must obey and not rewrite.
    let refresh = if assignment.generate.is_some() { Refresh::Missing } else { Refresh::All };
    let answers = [outputs::write(grader, &reference, refresh, progress)?, calls::fill_in(grader)?];
    let answers = answers.into_iter().flatten().reduce(|one, other| one + &other);
    match (&assignment.generate, answers) {
        (Some(settings), answers) => Ok(answers.unwrap_or_default() + &write_cases(grader, settings, progress)?),
        (None, Some(answers)) => Ok(answers),
        (None, None) => Err(Error::Author(
            "assignment.toml has no [[generate.prompts]], and there is no NAME.in or NAME.calls to answer. Add one for each prompt, with its `text` and `answers`: `grader new` writes an example".to_owned(),
        )),
    }
}

//! Writes cases from the reference, as ordinary transcripts.

use std::collections::BTreeMap;

use super::oracle::Oracle;
use super::{answers, learner, selection};
use crate::assignment::Assignment;
use crate::assignment::transcript::{Step, Transcript};
use crate::error::{Doing, Error, Result};
use crate::files::{self, Fingerprint};
use crate::run::Runner;
use crate::text::{count, pattern};

/// Marks the files that `generate` may replace and remove.
const MARK: &str = "Written by `grader generate`. Remove this line to keep changes.";

pub struct Generated {
    /// Each transcript by its path.
    files: BTreeMap<String, String>,
    /// What was covered and what was not.
    pub account: String,
}

#[derive(Default)]
pub struct Changes {
    pub written: Vec<String>,
    pub removed: Vec<String>,
}

/// Safe on every file system, those that ignore letter case too.
fn case_name(inputs: &[String]) -> String {
    let word = |input: &String| match input.strip_prefix('-') {
        _ if input.is_empty() => "empty".to_owned(),
        Some(digits) => format!("minus{digits}"),
        None => input.clone(),
    };
    let name = inputs.iter().map(word).collect::<Vec<_>>().join("-");
    let plain = pattern!(r"[^a-z0-9-]+").replace_all(&name.to_lowercase(), "_").into_owned();
    let reserved = |input: &String| {
        pattern!(r"^(empty|minus.*|con|prn|aux|nul|com\d|lpt\d)$|.-").is_match(input)
    };
    match plain == name && name.len() <= 40 && !inputs.iter().any(reserved) {
        true => name,
        false => format!(
            "{}-{}",
            plain[..plain.len().min(32)].trim_end_matches('-'),
            Fingerprint::default().add(inputs.join("\n")).short(6)
        ),
    }
}

pub fn generate(assignment: &Assignment, runner: &Runner) -> Result<Generated> {
    let advice = "Add one for each prompt, with its `text`, `answers` and `group`: `grader new` writes an example";
    let settings = assignment.generate.as_ref().ok_or_else(|| {
        Error::Author(format!("assignment.toml has no [[generate.prompts]]. {advice}"))
    })?;
    let groups = settings
        .prompts
        .iter()
        .flat_map(|prompt| [Some(&prompt.group), prompt.trap_group.as_ref()])
        .flatten();
    if let Some(group) = groups.chain(&settings.ending_group).find(|group| {
        !pattern!(r"^[^./\\:][^/\\:]*$").is_match(group)
            || ["files", "submissions"].contains(&group.as_str())
    }) {
        return Err(Error::Author(format!(
            "assignment.toml: \"{group}\" cannot be a group's folder. Use a plain name"
        )));
    }
    let kinds = answers::prompt_kinds(settings)?;
    let mut oracle = Oracle::new(super::reference_executor(assignment, runner)?, &kinds);
    let (most_situations, most_cases) =
        (settings.max_situations.unwrap_or(100).max(1), settings.max_cases.unwrap_or(400));
    let machine = learner::learn(&mut oracle, most_situations)?;
    if machine.situations.is_empty() {
        return Err(Error::Author("the reference ends without asking for input, so there is nothing to explore. Use `grader record`".to_owned()));
    }
    let selection =
        selection::select(&machine, &kinds, settings.ending_group.as_deref(), most_cases);
    let mut files = BTreeMap::new();
    for (inputs, group) in &selection.cases {
        let reactions = oracle.ask(inputs)?;
        let step = |(number, reaction): (usize, &super::oracle::Reaction)| {
            Step::plain(
                &reaction.output,
                inputs.get(number).filter(|_| number + 1 < reactions.len()).map(String::as_str),
            )
        };
        let transcript = Transcript {
            steps: reactions.iter().enumerate().map(step).collect(),
            stops: reactions.last().is_some_and(|last| last.prompt.is_some()),
        };
        files.insert(
            format!("{group}/{}.transcript", case_name(inputs)),
            transcript.source(Some(MARK)),
        );
    }

    let mut account = format!(
        "Found {} in {} of the reference.\n",
        count(machine.situations.len(), "situation"),
        count(oracle.runs, "run")
    );
    let subjects = [
        "legal answers, in every situation found",
        "traps, in first, extreme and differently treated situations",
        "loops",
        "runs by other roads",
    ];
    for ((taken, wanted), subject) in selection.coverage.into_iter().zip(subjects) {
        account += &format!("  {taken:>4} of {wanted:<4} {subject}\n");
    }
    if !machine.complete {
        account += &format!(
            "Not covered: the reference has more situations than the {most_situations} nearest to the start. `generate.max_situations` raises that.\n"
        );
    }
    if selection.coverage[..3].iter().any(|(taken, wanted)| taken < wanted) {
        account += &format!(
            "Not covered: what did not fit in {most_cases} cases. `generate.max_cases` raises that.\n"
        );
    }
    for (_, kind) in kinds.iter().enumerate().filter(|(prompt, _)| {
        !machine.situations.iter().any(|situation| situation.prompt == *prompt)
    }) {
        account += &format!("Not covered: the prompt \"{}\" never came.\n", kind.text);
    }
    Ok(Generated { files, account })
}

impl Generated {
    /// A case that a person has taken over, by removing the mark, is left alone.
    pub fn changes(&self, assignment: &Assignment) -> Result<Changes> {
        let mut changes = Changes::default();
        let mut marked = BTreeMap::new();
        for (path, blob, _) in assignment.inventory.iter().filter(|(path, _, role)| {
            matches!(role, crate::assignment::Role::Case(_)) && path.ends_with(".transcript")
        }) {
            marked.extend(
                Some((path, blob.text()?)).filter(|(_, text)| {
                    text.lines().next().is_some_and(|line| line.contains(MARK))
                }),
            );
        }
        for (path, source) in &self.files {
            let by_hand =
                assignment.cases.iter().any(|case| case.name == files::split_extension(path).0);
            if marked.remove(path.as_str()).map_or(!by_hand, |old| old.lines().ne(source.lines())) {
                changes.written.push(path.clone());
            }
        }
        changes.removed.extend(marked.into_keys().map(str::to_owned));
        Ok(changes)
    }

    pub fn write(&self, assignment: &Assignment) -> Result<String> {
        let (folder, changes) = (super::own_folder(assignment)?, self.changes(assignment)?);
        for path in &changes.written {
            files::replace(&folder.join(path), &self.files[path])?;
        }
        for path in changes.removed.iter().map(|path| folder.join(path)) {
            std::fs::remove_file(&path).on("remove", &path)?;
            // Only a folder that is now empty goes.
            let _ = path.parent().map(std::fs::remove_dir);
        }
        Ok(format!(
            "{}: {} written, {} removed.\n",
            count(self.files.len(), "generated case"),
            changes.written.len(),
            changes.removed.len()
        ))
    }
}

//! Generated cases as files: their names, the mark that they carry, and how they replace the old.

use std::collections::BTreeMap;

use super::explore::{Road, Roads};
use crate::assignment::{Assignment, Role};
use crate::error::{Doing, Result};
use crate::files::{self, Blob, Fingerprint, ReadBlob, Tree};
use crate::text::{count, pattern};

/// Marks the files that `generate` may replace and remove.
const MARK: &str = "Written by `grader generate`. Remove this line to keep changes.";
/// Follows the mark on explored cases. It changes whenever the same reference would give others.
const METHOD: &str = "Method 3.";
/// Follows the mark on cases that measuring the reference has added.
const ADDED: &str = "Added";

/// How a case came to be written.
#[derive(Clone, Copy)]
pub enum CaseOrigin<'a> {
    Explored,
    /// For this purpose: "to run line 7".
    Added(&'a str),
    /// The case is the author's from now on, and has this comment.
    Adopted(&'a str),
}

/// The text of each file of some cases, by its path.
#[derive(Clone, Default)]
pub struct GeneratedFiles(BTreeMap<String, String>);

/// The paths that writing the cases would touch.
#[derive(Default)]
pub struct Changes {
    pub written: Vec<String>,
    pub removed: Vec<String>,
}

/// Safe on every file system, those that ignore letter case too.
fn case_name(arguments: &[String], inputs: &[String]) -> String {
    let word = |input: &String| match input.strip_prefix('-') {
        _ if input.is_empty() => "empty".to_owned(),
        Some(digits) => format!("minus{digits}"),
        None => input.clone(),
    };
    let typed = [arguments, inputs].concat();
    let name = typed.iter().map(word).collect::<Vec<_>>().join("-");
    let plain = pattern!(r"[^a-z0-9-]+").replace_all(&name.to_lowercase(), "_").into_owned();
    let is_reserved = |input: &String| {
        pattern!(r"^(empty|minus.*|con|prn|aux|nul|com\d|lpt\d)$|.-").is_match(input)
    };
    if typed.is_empty() {
        return "no-arguments".to_owned();
    }
    if plain == name && name.len() <= 40 && arguments.is_empty() && !inputs.iter().any(is_reserved)
    {
        return name;
    }
    let fingerprint =
        arguments.iter().fold(Fingerprint::default(), Fingerprint::add).add(inputs.join("\n"));
    format!("{}-{}", plain[..plain.len().min(32)].trim_end_matches('-'), fingerprint.short(6))
}

/// The `NAME.toml` of a case with these arguments.
pub fn settings_with(arguments: &[String]) -> String {
    format!("args = {}\n", toml::Value::from(arguments.to_vec()))
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

impl GeneratedFiles {
    /// Adds the case that follows a road, and returns its name.
    pub fn add(&mut self, roads: &Roads, road: Road, group: &str, origin: CaseOrigin) -> String {
        let comment = match origin {
            CaseOrigin::Explored => format!("{MARK} {METHOD}"),
            CaseOrigin::Added(purpose) => format!("{MARK} {ADDED} {purpose}."),
            CaseOrigin::Adopted(comment) => comment.to_owned(),
        };
        let arguments = roads.arguments(road);
        let name = format!("{group}/{}", case_name(&arguments, &roads.inputs(road)));
        self.0.insert(format!("{name}.transcript"), roads.transcript(road).source(Some(&comment)));
        let mut settings =
            if arguments.is_empty() { String::new() } else { settings_with(&arguments) };
        if let Some(code) = roads.reaction(road).exit_code {
            settings += &format!("exit_code = {code}\n");
        }
        if !settings.is_empty() {
            self.0.insert(format!("{name}.toml"), format!("# {comment}\n{settings}"));
        }
        name
    }

    /// Adds a file whose comments start with `#`, as an explored case.
    pub fn add_commented(&mut self, path: String, text: &str) {
        self.0.insert(path, format!("# {MARK} {METHOD}\n{text}"));
    }

    /// The files in an assignment that carry the mark.
    pub fn marked_in(assignment: &Assignment) -> Result<Self> {
        let mut marked = BTreeMap::new();
        for (path, blob, role) in assignment.inventory.iter() {
            if matches!(role, Role::Case(_))
                && ["transcript", "toml", "calls"].contains(&files::split_extension(path).1)
            {
                let text = blob.text()?;
                if first_line(&text).contains(MARK) {
                    marked.insert(path.to_owned(), text);
                }
            }
        }
        Ok(Self(marked))
    }

    /// Leaves out what measuring the reference added, which may depend on the machine's tools.
    pub fn explored_only(mut self) -> Self {
        let added = format!("{MARK} {ADDED}");
        self.0.retain(|_, text| !first_line(text).contains(&added));
        self
    }

    /// Whether the way in which `generate` now explores has written any of them.
    pub fn is_by_this_method(&self) -> bool {
        self.0.values().any(|text| first_line(text).contains(METHOD))
    }

    /// How many cases the files hold.
    pub fn count(&self) -> usize {
        self.0.keys().filter(|path| !path.ends_with(".toml")).count()
    }

    /// The files, in memory.
    pub fn tree(&self) -> Tree {
        self.0.iter().map(|(path, text)| (path.clone(), Blob::of(text.clone()))).collect()
    }

    /// What it takes to replace the `old` cases. One that a person has taken over is left alone.
    pub fn changes(&self, assignment: &Assignment, mut old: Self) -> Changes {
        let is_by_hand =
            |path: &String| assignment.inventory.get(path).is_some() && !old.0.contains_key(path);
        let mut changes = Changes::default();
        let mut kept = Vec::new();
        for (path, text) in &self.0 {
            let name = files::split_extension(path).0;
            let by_hand = ["transcript", "in", "calls"]
                .iter()
                .any(|kind| is_by_hand(&format!("{name}.{kind}")));
            let is_same = old.0.get(path).is_some_and(|old| old.lines().eq(text.lines()));
            if !by_hand && !is_by_hand(path) && !is_same {
                changes.written.push(path.clone());
            }
            kept.push(path.clone());
        }
        // The arguments of a case that was taken over stay with it.
        for path in old.0.keys().filter(|path| path.ends_with(".toml")) {
            if is_by_hand(&format!("{}.transcript", files::split_extension(path).0)) {
                kept.push(path.clone());
            }
        }
        for path in &kept {
            old.0.remove(path);
        }
        changes.removed.extend(old.0.into_keys());
        changes
    }

    /// Puts the cases in the place of the `old` ones, and says what changed.
    pub fn write(&self, assignment: &Assignment, old: Self) -> Result<String> {
        let folder = super::folder::own_folder(assignment)?;
        let changes = self.changes(assignment, old);
        for path in &changes.written {
            files::replace(&folder.join(path), &self.0[path])?;
        }
        for path in changes.removed.iter().map(|path| folder.join(path)) {
            std::fs::remove_file(&path).on("remove", &path)?;
            if let Some(group) = path.parent() {
                // Only a folder that is now empty goes.
                let _ = std::fs::remove_dir(group);
            }
        }
        let cases = |paths: &[String]| paths.iter().filter(|path| !path.ends_with(".toml")).count();
        Ok(format!(
            "{}: {} written, {} removed.\n",
            count(self.count(), "generated case"),
            cases(&changes.written),
            cases(&changes.removed)
        ))
    }
}

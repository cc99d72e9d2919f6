//! Kattis problem packages, legacy and 2025-09. What we cannot honour is refused by name.

mod data;
mod problem;

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::inventory::names;
use super::{Assignment, Group, Helper, Role, SampleRules, Scoring, Visibility};
use crate::error::Result;
use crate::files::{ReadBlob, Tree, subtree};
use crate::points::Points;

/// The file that marks a package.
pub const FILE: &str = "problem.yaml";
/// The folders of `data/` that hold cases. The others test the validators.
const SAMPLE: &str = "sample";
const SECRET: &str = "secret";
/// What contestants are given. The sample cases have been claimed by then.
const HANDOUTS: [&str; 4] = ["statement", "problem_statement", "attachments", "data/sample"];

type Settings = Map<String, Value>;

/// Fills in an assignment from a package's files.
struct Reader<'a> {
    assignment: &'a mut Assignment,
    tree: Tree,
    mistakes: Vec<String>,
}

/// Fills in `assignment`, and returns the package's mistakes.
pub fn load(assignment: &mut Assignment) -> Result<Vec<String>> {
    let tree = assignment.inventory.with_role(&Role::Unknown);
    let mut reader = Reader { assignment, tree, mistakes: Vec::new() };
    let problem = reader.yaml(FILE)?;
    let kinds = reader.problem(&problem);
    reader.choose_judges(&kinds);
    let flags = words(problem.get("validator_flags"));
    let samples = reader.cases(SAMPLE, &flags)?;
    let secrets = reader.cases(SECRET, &flags)?;

    // A pass-fail problem is worth one point, which any failed secret case loses.
    let group = |name, points| Group { scoring: Scoring::AllOrNothing, ..Group::new(name, points) };
    if !samples.is_empty() {
        let points = if secrets.is_empty() { Points::whole(1) } else { Points::ZERO };
        reader.assignment.add_group(group(SAMPLE, points), samples);
    }
    if !secrets.is_empty() {
        let visibility = Visibility::Staff;
        reader
            .assignment
            .add_group(Group { visibility, ..group(SECRET, Points::whole(1)) }, secrets);
    }
    let inventory = &mut reader.assignment.inventory;
    inventory.claim(Role::Settings, |path| {
        [FILE, "data/testdata.yaml", "data/test_group.yaml"].contains(&path)
    });
    inventory.claim(Role::Handout, |path| HANDOUTS.iter().any(|folder| names(folder, path)));
    Ok(reader.mistakes)
}

/// A list of words, or a string of them.
fn words(value: Option<&Value>) -> Vec<String> {
    match value {
        None | Some(Value::Null) => Vec::new(),
        Some(Value::String(text)) => text.split_whitespace().map(str::to_owned).collect(),
        Some(Value::Array(items)) => {
            items.iter().map(|item| item.as_str().map_or(item.to_string(), str::to_owned)).collect()
        }
        Some(other) => vec![other.to_string()],
    }
}

impl Reader<'_> {
    fn choose_judges(&mut self, kinds: &BTreeSet<String>) {
        let custom = kinds.contains("custom");
        let interactive = kinds.contains("interactive");
        let mut validators =
            if custom || !self.is_legacy() { self.validators() } else { Vec::new() };
        if validators.is_empty() && (interactive || custom || kinds.contains("multi-pass")) {
            self.mistakes
                .push(format!("{FILE}: it needs an output validator, and the package has none"));
        } else if interactive && validators.len() > 1 {
            self.unsupported("output_validators", "more than one interactive validator");
        }
        for word in validators.iter().flat_map(Helper::words) {
            self.assignment.inventory.claim(Role::Judge, |path| names(word, path));
        }
        if interactive {
            self.assignment.referee = validators.pop();
        } else {
            self.assignment.checkers = validators;
        }
    }

    fn is_legacy(&self) -> bool {
        self.assignment.sample_rules == SampleRules::LegacyContest
    }

    fn unsupported(&mut self, file: &str, feature: &str) {
        let mistake = format!(
            "{file}: {feature} is not supported. Only pass-fail problems without it can be graded"
        );
        if !self.mistakes.contains(&mistake) {
            self.mistakes.push(mistake);
        }
    }

    fn yaml(&mut self, file: &str) -> Result<Settings> {
        let Some(blob) = self.tree.get(file) else { return Ok(Settings::new()) };
        let parsed = serde_saphyr::from_str::<Option<Settings>>(&blob.text()?);
        let mut settings = parsed
            .unwrap_or_else(|cause| {
                self.mistakes.push(format!("{file}: {cause}"));
                None
            })
            .unwrap_or_default();
        settings.retain(|_, value| !value.is_null());
        Ok(settings)
    }

    fn validators(&self) -> Vec<Helper> {
        if !self.is_legacy() && !subtree(&self.tree, "output_validator").is_empty() {
            return vec![Helper::Source("output_validator".to_owned())];
        }
        let inside = subtree(&self.tree, "output_validators");
        let names: BTreeSet<&str> =
            inside.keys().filter_map(|path| path.split('/').next()).collect();
        names.into_iter().map(|name| Helper::Source(format!("output_validators/{name}"))).collect()
    }
}

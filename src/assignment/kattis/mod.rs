//! Kattis problem packages, legacy and 2025-09. What we cannot honour is refused by name.

mod data;
mod problem;

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::manifest::{GroupSettings, Helper, Scoring};
use super::{Assignment, Source};
use crate::error::Result;
use crate::files::{Tree, subtree};
use crate::points::Points;

pub const FILE: &str = "problem.yaml";

type Settings = Map<String, Value>;

struct Reader {
    tree: Tree,
    mistakes: Vec<String>,
}

pub fn load(source: Source) -> Result<Result<Assignment, Vec<String>>> {
    let mut reader = Reader { tree: source.tree.clone(), mistakes: Vec::new() };
    let problem = reader.yaml(FILE)?;
    let (mut manifest, package, kinds) = reader.problem(&problem);
    let custom = !package.legacy || kinds.contains("custom");
    let validators = if custom { reader.validators(package.legacy) } else { Vec::new() };
    let interactive = kinds.contains("interactive");
    if validators.is_empty() && (interactive || kinds.contains("custom") || package.multi_pass) {
        reader
            .mistakes
            .push(format!("{FILE}: it needs an output validator, and the package has none"));
    } else if interactive && validators.len() > 1 {
        reader.unsupported("output_validators", "more than one interactive validator");
    }
    let flags = words(problem.get("validator_flags"));
    let cases = reader.cases(&flags, interactive, !validators.is_empty())?;
    for (group, _) in &cases {
        // A pass-fail problem is worth one point, which any failed case loses.
        let settings = GroupSettings {
            scoring: Scoring::AllOrNothing,
            points: Some(Points::whole(1)),
            ..Default::default()
        };
        manifest.groups.insert(group.clone(), settings);
    }
    if manifest.groups.len() > 1 {
        manifest
            .groups
            .entry("sample".to_owned())
            .and_modify(|sample| sample.points = Some(Points::ZERO));
    }
    manifest.referee = validators.first().filter(|_| interactive).cloned();
    let mut assignment = Assignment::empty(source, manifest);
    assignment.checkers = if interactive { Vec::new() } else { validators };
    assignment.package = Some(package);
    assignment.arrange(cases);
    Ok(if reader.mistakes.is_empty() { Ok(assignment) } else { Err(reader.mistakes) })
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

impl Reader {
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

    fn validators(&self, legacy: bool) -> Vec<Helper> {
        if !legacy && !subtree(&self.tree, "output_validator").is_empty() {
            return vec![Helper::Source("output_validator".to_owned())];
        }
        let inside = subtree(&self.tree, "output_validators");
        let names: BTreeSet<&str> =
            inside.keys().filter_map(|path| path.split('/').next()).collect();
        names.into_iter().map(|name| Helper::Source(format!("output_validators/{name}"))).collect()
    }
}

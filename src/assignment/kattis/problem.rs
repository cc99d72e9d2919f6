//! `problem.yaml`: the kind of problem, and its limits.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{FILE, Reader, Settings, words};
use crate::assignment::{DerivedLimit, SampleRules};
use crate::files::subtree;
use crate::text::catalogue::Localized;
use crate::text::suggest;

/// Keys that describe the problem and change no verdict.
const DESCRIPTIVE: [&str; 12] = [
    "name",
    "uuid",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "keywords",
    "author",
    "credits",
    "version",
    "embargo_until",
    "allow_file_writing",
];
/// Limits on tools and authors, for which our own generous ones stand in.
const TOOL_LIMITS: [&str; 8] = [
    "code",
    "compilation_time",
    "compilation_memory",
    "validation_time",
    "validation_memory",
    "validation_output",
    "validation_passes",
    "time_safety_margin",
];

impl Reader<'_> {
    /// Returns the words that say what kind of problem it is.
    pub(super) fn problem(&mut self, problem: &Settings) -> BTreeSet<String> {
        self.assignment.limit_settings.memory_mb = Some(2048.0);
        self.assignment.limit_settings.output_mb = Some(8.0);
        let version = words(problem.get("problem_format_version")).join(" ");
        let legacy = ["", "legacy", "legacy-icpc"].contains(&&*version);
        if !legacy && !["2025-09", "2023-07-draft", "2023-07"].contains(&&*version) {
            self.unsupported(FILE, &format!("the format version `{version}`"));
        }
        self.assignment.sample_rules =
            if legacy { SampleRules::LegacyContest } else { SampleRules::Contest };
        let mut derived =
            DerivedLimit { multiplier: if legacy { 5.0 } else { 2.0 }, resolution: 1.0 };
        let read = ["problem_format_version", "type", "validation", "validator_flags", "limits"];
        for (key, value) in problem {
            match key.as_str() {
                "name" => {
                    let name = value.as_str().or(value["en"].as_str());
                    self.assignment.plan.title = name.map(|name| Localized::Any(name.to_owned()));
                }
                "limits" => self.limits(value, &mut derived),
                "languages" if words(Some(value)) == ["all"] => {}
                "grading" | "scoring" | "languages" | "constants" | "libraries" => {
                    self.unsupported(FILE, &format!("`{key}`"))
                }
                key if DESCRIPTIVE.contains(&key) || read.contains(&key) => {}
                key => self.mistakes.push(format!(
                    "{FILE}: unknown key `{key}`. {}",
                    suggest(key, DESCRIPTIVE.into_iter().chain(read))
                )),
            }
        }
        let kinds: BTreeSet<String> =
            [words(problem.get("type")), words(problem.get("validation"))]
                .concat()
                .into_iter()
                .collect();
        for kind in &kinds {
            if !["pass-fail", "default", "custom", "interactive", "multi-pass"].contains(&&**kind) {
                self.unsupported(FILE, &format!("the problem type `{kind}`"));
            }
        }
        if kinds.contains("multi-pass") && !kinds.contains("interactive") {
            self.unsupported(FILE, "`multi-pass` without `interactive`");
        }
        for folder in ["include", "graders", "static_validator"] {
            if !subtree(&self.tree, folder).is_empty() {
                self.unsupported(folder, &format!("the folder `{folder}`"));
            }
        }
        if self.assignment.limit_settings.cpu.is_none() {
            self.assignment.derived_limit = Some(derived);
        }
        kinds
    }

    fn limits(&mut self, limits: &Value, derived: &mut DerivedLimit) {
        for (key, value) in limits.as_object().into_iter().flatten() {
            let value = if key == "time_multipliers" {
                value.get("ac_to_time_limit").unwrap_or(&Value::Null)
            } else {
                value
            };
            if value.is_null() || TOOL_LIMITS.contains(&&**key) {
                continue;
            }
            let Some(number) = value.as_f64().filter(|number| *number > 0.0 && *number <= 1e6)
            else {
                self.mistakes.push(format!("{FILE}: `limits.{key}` must be a number above 0"));
                continue;
            };
            match key.as_str() {
                "time_limit" => self.assignment.limit_settings.cpu = Some(number),
                "time_multiplier" | "time_multipliers" => derived.multiplier = number,
                "time_resolution" => derived.resolution = number,
                "memory" => self.assignment.limit_settings.memory_mb = Some(number),
                "output" => self.assignment.limit_settings.output_mb = Some(number),
                _ => self.unsupported(FILE, &format!("`limits.{key}`")),
            }
        }
    }
}

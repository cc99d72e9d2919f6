//! Kattis problem packages, legacy and 2025-09. What we cannot honour is refused by name.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::manifest::{GroupSettings, Helper, Manifest, Mode, Scoring};
use super::{Assignment, Case, Compare, Input, Package, Script, Source};
use crate::error::Result;
use crate::files::{self, Blob, Tree, subtree};
use crate::points::Points;
use crate::text::catalogue::Localized;
use crate::text::suggest;

pub const FILE: &str = "problem.yaml";

type Settings = Map<String, Value>;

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

    fn problem(&mut self, problem: &Settings) -> (Manifest, Package, BTreeSet<String>) {
        let mut manifest = Manifest { batch: true, exit_code: Some(0), ..Default::default() };
        manifest.limits.memory_mb = Some(2048.0);
        manifest.limits.output_mb = Some(8.0);
        let version = words(problem.get("problem_format_version")).join(" ");
        let legacy = ["", "legacy", "legacy-icpc"].contains(&&*version);
        if !legacy && !["2025-09", "2023-07-draft", "2023-07"].contains(&&*version) {
            self.unsupported(FILE, &format!("the format version `{version}`"));
        }
        let time_multiplier = Some(if legacy { 5.0 } else { 2.0 });
        let mut package =
            Package { legacy, time_multiplier, time_resolution: 1.0, multi_pass: false };
        let read = ["problem_format_version", "type", "validation", "validator_flags", "limits"];
        for (key, value) in problem {
            match key.as_str() {
                "name" => {
                    let name = value.as_str().or(value["en"].as_str());
                    manifest.title = name.map(|name| Localized::Any(name.to_owned()));
                }
                "limits" => self.limits(value, &mut manifest, &mut package),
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
        package.multi_pass = kinds.contains("multi-pass");
        if package.multi_pass && !kinds.contains("interactive") {
            self.unsupported(FILE, "`multi-pass` without `interactive`");
        }
        for folder in ["include", "graders", "static_validator"] {
            if !subtree(&self.tree, folder).is_empty() {
                self.unsupported(folder, &format!("the folder `{folder}`"));
            }
        }
        (manifest, package, kinds)
    }

    fn limits(&mut self, limits: &Value, manifest: &mut Manifest, package: &mut Package) {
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
                "time_limit" => manifest.limits.cpu = Some(number),
                "time_multiplier" | "time_multipliers" => package.time_multiplier = Some(number),
                "time_resolution" => package.time_resolution = number,
                "memory" => manifest.limits.memory_mb = Some(number),
                "output" => manifest.limits.output_mb = Some(number),
                _ => self.unsupported(FILE, &format!("`limits.{key}`")),
            }
        }
        if manifest.limits.cpu.is_some() {
            package.time_multiplier = None;
        }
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

    fn cases(
        &mut self,
        flags: &[String],
        interactive: bool,
        custom: bool,
    ) -> Result<Vec<(String, Case)>> {
        let data = subtree(&self.tree, "data");
        let mut cases = Vec::new();
        for (path, input) in data.iter().filter(|(path, _)| !path.contains(".files/")) {
            let Some((name, (group, _))) = path.strip_suffix(".in").zip(path.split_once('/'))
            else {
                continue;
            };
            // The other folders test the validators, and samples of a dialogue may be for show.
            let answer = data.get(&format!("{name}.ans")).cloned();
            if !["sample", "secret"].contains(&group)
                || interactive && group == "sample" && answer.is_none()
            {
                continue;
            }
            let Some(answer) = answer.or(interactive.then(|| Blob::of(""))) else {
                self.mistakes
                    .push(format!("data/{name}.ans is missing. Add it, with the right answer"));
                continue;
            };
            let settings = self.case_settings(name)?;
            let own_flags =
                settings.get("output_validator_args").or(settings.get("output_validator_flags"));
            let judge_flags = [flags, &words(own_flags)].concat();
            let input = Input::Stored(input.clone());
            let case = Case {
                name: name.to_owned(),
                group: 0,
                script: if interactive {
                    Script::Refereed { input, answer }
                } else {
                    Script::Batch { input, answer }
                },
                compare: if custom {
                    Compare::default()
                } else {
                    self.default_validator(name, &judge_flags)
                },
                args: words(settings.get("args")),
                exit_code: Some(0),
                given: subtree(&data, &format!("{name}.files")),
                written: Tree::new(),
                judge_flags,
            };
            cases.push((group.to_owned(), case));
        }
        Ok(cases)
    }

    /// A case's own settings over those of the folders that it is in.
    fn case_settings(&mut self, name: &str) -> Result<Settings> {
        const HARMLESS: [&str; 11] = [
            "output_validator_args",
            "output_validator_flags",
            "args",
            "input_validator_args",
            "input_validator_flags",
            "input_visualizer_args",
            "output_visualizer_args",
            "on_reject",
            "full_feedback",
            "hint",
            "description",
        ];
        let mut sources = vec![format!("data/{name}.yaml")];
        let mut folder = name;
        while !folder.is_empty() {
            folder = files::parent(folder);
            sources.extend(
                ["testdata.yaml", "test_group.yaml"]
                    .map(|file| format!("data/{}", files::join(folder, file))),
            );
        }
        let mut settings = Settings::new();
        for file in sources.iter().rev() {
            for (key, value) in self.yaml(file)? {
                if !HARMLESS.contains(&&*key) {
                    self.unsupported(file, &format!("`{key}`"));
                }
                settings.insert(key, value);
            }
        }
        Ok(settings)
    }

    fn default_validator(&mut self, name: &str, flags: &[String]) -> Compare {
        let mut compare =
            Compare { mode: Mode::Words, ignore_ascii_case: true, ..Default::default() };
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            match flag.as_str() {
                "case_sensitive" => compare.ignore_ascii_case = false,
                "space_change_sensitive" => compare.mode = Mode::Exact,
                "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                    let tolerance = flags.next().and_then(|number| number.parse().ok());
                    if tolerance.is_none() {
                        self.mistakes.push(format!(
                            "data/{name}: the validator flag `{flag}` needs a number after it"
                        ));
                    }
                    if !flag.contains("relative") {
                        compare.absolute_tolerance = tolerance;
                    }
                    if !flag.contains("absolute") {
                        compare.relative_tolerance = tolerance;
                    }
                }
                _ => self.unsupported(FILE, &format!("the validator flag `{flag}`")),
            }
        }
        compare
    }
}

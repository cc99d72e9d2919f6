//! The mistakes in an assignment that no single key or file shows.

use std::collections::HashMap;

use super::manifest::{FILE, Manifest};
use crate::assignment::calls::Call;
use crate::assignment::{Assignment, Helper, LimitSettings, Scoring};
use crate::language::{Language, PLACEHOLDERS};
use crate::points::Points;
use crate::text::{pattern, suggest};

/// The settings that are out of range, or contradict each other.
pub fn settings(manifest: &Manifest, assignment: &Assignment) -> Vec<String> {
    let mut mistakes = Vec::new();
    limits(&manifest.limits, "limits", &mut mistakes);
    for (name, specific) in &manifest.limits.language {
        limits(specific, &format!("limits.language.{name}"), &mut mistakes);
        if assignment.languages.get(name).is_none() {
            mistakes.push(format!(
                "there is no language `{name}`. {}",
                suggest(name, assignment.languages.names())
            ));
        }
        if !specific.language.is_empty() {
            mistakes.push(format!("`limits.language.{name}` cannot have languages of its own"));
        }
    }
    for (name, row) in
        assignment.languages.iter().filter(|(name, _)| manifest.languages.contains_key(*name))
    {
        language(name, row, &mut mistakes);
    }
    for (key, tolerance) in
        [("tolerance", manifest.tolerance), ("relative_tolerance", manifest.relative_tolerance)]
    {
        if tolerance.is_some_and(|tolerance| !(0.0..f64::INFINITY).contains(&tolerance)) {
            mistakes.push(format!("`{key}` must be a number from 0 up, such as 1e-6"));
        }
    }
    if manifest.referee.is_some() && (manifest.checker.is_some() || manifest.batch) {
        mistakes
            .push("a `referee` gives the verdict alone: remove `checker` and `batch`".to_owned());
    }
    let mut shares =
        manifest.groups.values().map(|group| group.least_loss).chain([manifest.least_loss]);
    if shares.any(|share| share.is_some_and(|share| !(0.0..=1.0).contains(&share))) {
        mistakes.push(
            "`least_loss` is a share of a rule's points: write a number from 0 to 1".to_owned(),
        );
    }
    mistakes.extend(special_groups(manifest));
    // A judge that reports on behaviours may report slips too.
    let names_behaviours = manifest.groups.values().any(|group| !group.behaviours.is_empty());
    if manifest.wording.is_some() && (manifest.has_judge() || manifest.batch) && !names_behaviours {
        mistakes.push(
            "`wording` applies to dialogues, not with `batch`, `checker` or `referee`: remove it"
                .to_owned(),
        );
    }
    for (key, helper) in [
        ("reference", &manifest.reference),
        ("referee", &manifest.referee),
        ("checker", &manifest.checker),
    ] {
        match helper {
            Some(Helper::Command(words)) if words.is_empty() => {
                mistakes.push(format!("`{key}` needs a command"))
            }
            Some(helper @ Helper::Source(path))
                if assignment.inventory.named_by(helper).is_empty() =>
            {
                let advice = r#"Put it there, or give a command as a list: ["PROGRAM", "FILE"]"#;
                mistakes.push(format!(
                    "the {key} `{path}` is not in the assignment's folder. {advice}"
                ));
            }
            _ => {}
        }
    }
    mistakes.into_iter().map(|mistake| format!("{FILE}: {mistake}")).collect()
}

/// The mistakes in groups that are marked by hand, or only take points away.
fn special_groups(manifest: &Manifest) -> Vec<String> {
    let mut mistakes = Vec::new();
    let mut owners = HashMap::new();
    for (name, group) in &manifest.groups {
        if group.only_deducts && group.scoring == Some(Scoring::Rules) {
            mistakes.push(format!(
                "the group `{name}` only deducts, so it cannot be a rule. Remove its `scoring`"
            ));
        }
        let given = [
            ("points", group.points.is_some()),
            ("scoring", group.scoring.is_some()),
            ("hidden", group.hidden),
        ];
        for (key, _) in given.iter().filter(|(_, is_given)| *is_given && !group.criteria.is_empty())
        {
            mistakes.push(format!("the group `{name}` earns the points of the criteria that are met, and students see them. Remove its `{key}`"));
        }
        for criterion in group.criteria.keys() {
            if let Some(other) = owners.insert(criterion, name) {
                mistakes.push(format!("the groups `{other}` and `{name}` both have a criterion `{criterion}`. Rename one"));
            }
        }
    }
    mistakes
}

fn limits(limits: &LimitSettings, table: &str, mistakes: &mut Vec<String>) {
    let values = [
        ("cpu", limits.cpu),
        ("wall", limits.wall),
        ("memory_mb", limits.memory_mb),
        ("output_mb", limits.output_mb),
        ("disk_mb", limits.disk_mb),
        ("processes", limits.processes.map(|count| count as f64)),
    ];
    for (key, value) in values {
        if value.is_some_and(|value| !(value > 0.0 && value <= 1e6)) {
            mistakes.push(format!("`{table}.{key}` must be more than 0 and at most 1000000"));
        }
    }
}

fn language(name: &str, row: &Language, mistakes: &mut Vec<String>) {
    if row.extensions.is_none() || row.run.as_ref().is_none_or(Vec::is_empty) {
        mistakes.push(format!("`languages.{name}` needs `extensions` and a `run` command"));
    }
    if row.extensions.iter().flatten().any(|extension| extension.contains('.')) {
        mistakes.push(format!("write `languages.{name}.extensions` without the dot"));
    }
    if let Some(Err(cause)) = row.main.as_deref().map(regex_lite::Regex::new) {
        mistakes.push(format!("`languages.{name}.main` is not a regular expression: {cause}"));
    }
    let names_out = |command: &Vec<String>| command.iter().any(|word| word.contains("{out}"));
    if row.run.iter().any(names_out) && !row.build.iter().all(names_out) {
        mistakes.push(format!(
            "`languages.{name}.build` must leave the program in {{out}}, which is all that is kept of a build. Write, for example, \"-o\", \"{{out}}/{{exe}}\""
        ));
    }
    for word in row.build.iter().chain(&row.run).flatten() {
        for place in pattern!(r"\{(\w+)\}")
            .captures_iter(word)
            .filter(|place| !PLACEHOLDERS.contains(&&place[1]))
        {
            mistakes.push(format!(
                "`languages.{name}` has the unknown {}. {}",
                &place[0],
                suggest(&place[1], PLACEHOLDERS)
            ));
        }
    }
}

/// What is still lacking before anyone can be graded.
pub fn gaps(assignment: &Assignment) -> Vec<String> {
    if assignment.cases.is_empty() && !assignment.has_unlisted_tests() {
        let advice =
            "Add NAME.in with NAME.out, NAME.transcript or NAME.calls, or run `grader generate`";
        return vec![format!("it has no cases. {advice}")];
    }
    let mut mistakes = Vec::new();
    for name in &assignment.unanswered {
        let advice = "Add it, with what the program should print";
        let or_generate =
            if assignment.reference.is_some() { ", or run `grader generate`" } else { "" };
        mistakes.push(format!("{name}.out is missing. {advice}{or_generate}"));
    }
    for file in assignment.calls_files() {
        if !file.calls.iter().any(Call::checks_something) && !writes_files(assignment, &file.name) {
            let advice = "Write each call's result under it, or name a `reference` and run `grader generate`";
            mistakes.push(format!("{}.calls has no results. {advice}", file.name));
        }
    }
    let has_cases = |index: usize| {
        assignment.cases.iter().any(|case| case.group == index)
            || assignment.unlisted.iter().any(|tests| tests.group == assignment.groups[index].name)
    };
    let groups = || assignment.groups.iter().enumerate();
    for (_, group) in
        groups().filter(|(index, group)| has_cases(*index) && !group.criteria.is_empty())
    {
        mistakes.push(format!("{FILE}: the group `{}` has both cases and criteria. Give the criteria a group of their own", group.name));
    }
    for (_, group) in
        groups().filter(|(index, group)| !has_cases(*index) && group.criteria.is_empty())
    {
        let name = &group.name;
        let others =
            groups().filter(|(index, _)| has_cases(*index)).map(|(_, group)| group.name.as_str());
        mistakes.push(format!(
            "{FILE}: the group `{name}` has no cases in a folder {name}/. {}",
            suggest(name, others)
        ));
    }
    if !assignment.has_unlisted_tests() {
        mistakes.extend(points(assignment));
    }
    mistakes
}

fn writes_files(assignment: &Assignment, name: &str) -> bool {
    assignment.cases.iter().any(|case| case.name == name && !case.files.written.is_empty())
}

/// What is wrong with the points, once every case is known.
pub fn points(assignment: &Assignment) -> Vec<String> {
    let mut mistakes = Vec::new();
    let pass_mark = assignment.pass_mark();
    let max_score = assignment.max_score();
    if max_score == Points::ZERO {
        mistakes.push(format!(
            "{FILE}: every group is worth 0 points, or only deducts. Give one of them `points`"
        ));
    } else if pass_mark > max_score {
        mistakes.push(format!("{FILE}: the pass mark is {pass_mark}, but the groups add up to {max_score}. Lower it, or add points"));
    }
    mistakes
}

//! What an author probably did not mean: settings that change nothing, and files that are not read.

use super::find::PARTS;
use super::manifest::{FILE, Manifest};
use crate::assignment::{Assignment, Case, Kind, Prompts, Scoring, Script};
use crate::files::split_extension;
use crate::text::pattern;

/// How many unread files are named.
const NAMED_FILES: usize = 6;

/// One sentence for each.
pub fn of(manifest: &Manifest, assignment: &Assignment) -> Vec<String> {
    let mut warnings = Vec::new();
    if !assignment.cases.is_empty() || assignment.has_unlisted_tests() {
        for (key, reason) in idle_settings(manifest, assignment) {
            warnings.push(format!("{FILE}: `{key}` applies to no case, since {reason}. Remove it"));
        }
    }
    if let Some(file) = manifest.file.as_ref().filter(|file| assignment.given.contains_key(*file)) {
        warnings.push(format!(
            "files/{file} is not used, since students hand in their own {file}. If it is for them to start from, name it handout-{file}"
        ));
    }
    warnings.extend(unread_cases(manifest, assignment));
    warnings
}

/// Each key that is set and can change nothing, with the reason.
fn idle_settings(
    manifest: &Manifest,
    assignment: &Assignment,
) -> Vec<(&'static str, &'static str)> {
    let any = |test: fn(&Case) -> bool| assignment.cases.iter().any(test);
    let compares = any(|case| {
        let is_staffs = matches!(case.kind, Kind::Test(_) | Kind::Command(_));
        !case.kind.has_validator() && !is_staffs || !case.files.written.is_empty()
    });
    let has_calls = any(|case| matches!(case.kind, Kind::Calls(_)));
    let has_dialogues = any(|case| case.kind.script().is_some());
    let has_transcripts = any(|case| case.kind.transcript().is_some());
    let has_pairs = any(|case| case.kind.data().is_some());
    let by_rules = assignment.groups.iter().any(|group| group.scoring == Scoring::Rules);
    let judged = if manifest.has_judge() {
        "the checker or the referee compares in its own way"
    } else {
        "tests and commands compare in their own way"
    };
    let compares_numbers = compares && any(may_expect_a_number);
    let no_numbers = if compares { "no expected output has a number" } else { judged };
    let no_pairs = "it is for NAME.in files, and there are none";
    let no_dialogues = if has_pairs {
        "it is for dialogues, and every pair is so large that it runs as a batch"
    } else {
        "it is for dialogues, and there are none"
    };
    let least_loss = manifest.least_loss.is_some() && !by_rules
        || assignment.groups.iter().any(|group| {
            let settings = manifest.groups.get(&group.name);
            group.scoring != Scoring::Rules && settings.is_some_and(|own| own.least_loss.is_some())
        });
    let idle = [
        ("compare", manifest.compare.is_some() && !compares && !reads_bytes(manifest), judged),
        ("ignore_case", manifest.ignore_case && !compares, judged),
        ("normalize_unicode", manifest.normalize_unicode && !compares, judged),
        ("tolerance", manifest.tolerance.is_some() && !compares_numbers, no_numbers),
        (
            "relative_tolerance",
            manifest.relative_tolerance.is_some() && !compares_numbers,
            no_numbers,
        ),
        (
            "wording",
            manifest.wording.is_some() && !has_dialogues && !manifest.has_judge(),
            no_dialogues,
        ),
        (
            "prompts",
            manifest.prompts == Prompts::Any && !has_transcripts && !has_calls,
            "only a transcript shows where the prompts are",
        ),
        ("each_call", manifest.each_call == Some(true) && !has_calls, "there is no NAME.calls"),
        ("batch", manifest.batch && !has_pairs, no_pairs),
        ("checker", manifest.checker.is_some() && !has_pairs, no_pairs),
        ("referee", manifest.referee.is_some() && !has_pairs, no_pairs),
        ("least_loss", least_loss, "it is for groups with `scoring = \"rules\"`"),
    ];
    idle.into_iter().filter(|(_, is_idle, _)| *is_idle).map(|(key, _, why)| (key, why)).collect()
}

/// `bytes` also says how the input is given, whoever compares.
fn reads_bytes(manifest: &Manifest) -> bool {
    manifest.compare == Some(crate::assignment::Mode::Bytes)
}

fn may_expect_a_number(case: &Case) -> bool {
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    let in_dialogue = match case.kind.script() {
        Some(Script::Transcript(transcript)) => {
            transcript.steps.iter().any(|step| has_digit(&step.text()))
        }
        Some(Script::Pair { expected, .. }) => has_digit(expected),
        None => true,
    };
    in_dialogue || !case.files.written.is_empty()
}

fn looks_like_a_case(path: &str) -> bool {
    let extension = split_extension(path).1.to_lowercase();
    let named_so = pattern!(
        r"(?i)(^|[/_. -]|\d)(in|inputs?|stdin|out|outputs?|stdout|expected|answers?)([_ -]?\d+)?(\.(txt|dat)$|/[^.]*(\.txt)?$|$)"
    );
    let other_endings =
        ["inp", "input", "stdin", "output", "stdout", "expected", "exp", "sol", "a"];
    extension != "toml" && PARTS.contains(&extension.as_str())
        || other_endings.contains(&extension.as_str())
        || strsim::osa_distance(&extension, "transcript") <= 2
        || named_so.is_match(path)
}

fn unread_cases(manifest: &Manifest, assignment: &Assignment) -> Option<String> {
    let mut unknown = manifest.possible_cases(&assignment.inventory);
    unknown.retain(|path, _| looks_like_a_case(path));
    let named: Vec<&str> = unknown.keys().take(NAMED_FILES).map(String::as_str).collect();
    let more = match unknown.len() - named.len() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let advice = "A case is NAME.in with NAME.out, or NAME.transcript. Data for the program goes in files/, and `ignore` names other files";
    match named[..] {
        [] => None,
        [one] => Some(format!("{one} looks like a case, and is not read. {advice}")),
        _ => {
            Some(format!("{}{more} look like cases, and are not read. {advice}", named.join(", ")))
        }
    }
}
